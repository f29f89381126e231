// An entity of a map as it was written, and the actors that it becomes.
#pragma once
#include "model/level/draft/draft.h"
#include "model/level/quake/brush.h"

typedef struct {
    size_t line, first_face, face_count;
} carom_map_brush;

typedef struct {
    size_t line;
    json_t *keys; ///< Every value is text.
    CAROM_ARRAY(carom_map_brush) brushes;
    CAROM_ARRAY(carom_brush_face) faces;
} carom_map_entity;

/// `groups` is an object that this fills, from the id of each of TrenchBroom's groups and layers to
/// its name, or to false if it is omitted from export.
carom_status carom_map_entity_add(carom_level_draft *draft, const carom_map_entity *entity,
                                  json_t *groups);
