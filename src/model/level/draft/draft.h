// What every reader of levels fills: actors and warnings, and the shapes that instances share.
#pragma once
#include "base/arena.h"
#include "model/asset.h"
#include "model/level.h"

#define CAROM_MAX_WARNINGS 100
#define CAROM_MAX_LEVEL_PARTS 1000000 ///< Brushes or tiles, in one actor.

/// Zero it, and set `scene`.
typedef struct {
    carom_scene *scene; ///< The files, options and placement. Errors name its line.
    const char *format;
    CAROM_ARRAY(carom_level_actor) actors;
    CAROM_ARRAY(const char *) warnings;
    carom_arena texts; ///< Of both. The load fails in the end if this has.
} carom_level_draft;

/// Quake's .map, as TrenchBroom saves it, with standard or Valve faces.
carom_status carom_quake_read(carom_level_draft *draft);
/// Tiled's orthogonal maps, as XML or as JSON, with their tilesets and templates.
carom_status carom_tiled_read(carom_level_draft *draft);
/// A model as a level: groups into actors the tree that the scene has been read with.
carom_status carom_nodes_to_actors(carom_level_draft *draft);

/// Copies the text, and retains the rest. Empty text counts as NULL.
carom_status carom_level_add(carom_level_draft *draft, carom_level_actor actor);
/// Past CAROM_MAX_WARNINGS it says only that there are more.
carom_status carom_level_warn(carom_level_draft *draft, const char *path, size_t line,
                              const char *format, ...) CAROM_PRINTF(4, 5);
void carom_level_draft_free(carom_level_draft *draft);

/// Passes on a status of the core's, with its `cause` as a fault of the file at the current line.
carom_status carom_level_check(const carom_level_draft *draft, carom_status status,
                               const carom_error *cause);
/// Makes an empty scene ready for the faces of one model, in carom's units and axes.
carom_status carom_level_begin_model(const carom_level_draft *draft, carom_scene *looks);
/// Frees the scene, and passes on a `status` that is a failure. Leaves `model` alone if there was
/// no face.
carom_status carom_level_end_model(const carom_level_draft *draft, carom_scene *looks,
                                   carom_status status, carom_model **model);

/// A muted colour from the name of a material whose texture is not at hand, to tell it from others.
carom_model_color carom_material_tint(carom_word name);

/// It holds a reference to the shape or the model, if any.
typedef struct {
    carom_part part;
    carom_model *model;
    bool known; ///< It was asked for before. If not it is empty, for the caller to fill.
} carom_made;

/// Things that have been made, each under a key that says all that it was made from. All zero is
/// empty.
typedef struct {
    CAROM_ARRAY(carom_made) made;
    carom_table by_key;
    carom_buffer key; ///< Of the next to be asked for.
} carom_shared;

/// Adds a vector to a key, coarsely enough that rounding seldom tells two instances apart.
void carom_key_add_vec(carom_buffer *key, carom_vec vec);
/// Gives the place for the key, which it then empties. That lasts until the next call.
carom_status carom_shared_find(carom_shared *shared, carom_made **made);
void carom_shared_free(carom_shared *shared);
