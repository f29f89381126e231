// What every reader of levels fills: actors and warnings, and the shapes that instances share.
#pragma once
#include "model/asset.h"
#include "model/level.h"

#define CAROM_MAX_WARNINGS 100
#define CAROM_MAX_LEVEL_PARTS 1000000 ///< Brushes or tiles, in one actor.

/// Zero it, and set `scene`.
typedef struct {
    carom_scene *scene; ///< The files, options and placement. Errors name its line.
    const char *format;
    CAROM_ARRAY(carom_level_actor) actors;
    CAROM_ARRAY(char *) warnings;
} carom_level_draft;

/// Copies the text, and retains the rest. Empty text counts as NULL.
carom_status carom_level_add(carom_level_draft *draft, carom_level_actor actor);
/// Past CAROM_MAX_WARNINGS it says only that there are more.
carom_status carom_level_warn(carom_level_draft *draft, const carom_error *warning);
void carom_level_draft_free(carom_level_draft *draft);

/// Passes on a status of the core's, with its `cause` as a fault of the file at the current line.
carom_status carom_level_check(const carom_level_draft *draft, carom_status status,
                               const carom_error *cause);
/// Makes an empty scene ready for the faces of one model, in carom's units and axes.
carom_status carom_level_begin_model(const carom_level_draft *draft, carom_scene *looks);
/// Frees the scene. Leaves `model` alone if there was no face.
carom_status carom_level_end_model(const carom_level_draft *draft, carom_scene *looks,
                                   carom_model **model);

/// A muted colour from the name of a material whose texture is not at hand, to tell it from others.
carom_model_color carom_material_tint(carom_word name);

/// Things that have been made, each under a key that says all that it was made from.
typedef struct {
    carom_part part; ///< It holds a reference to the shape, if any.
    carom_model *model;
} carom_made;

/// All zero is empty.
typedef struct {
    CAROM_ARRAY(carom_made) made;
    carom_table by_key;
} carom_shared;

/// Adds a vector to a key, coarsely enough that rounding seldom tells two instances apart.
void carom_key_add_vec(carom_buffer *key, carom_vec vec);
bool carom_shared_find(const carom_shared *shared, const carom_buffer *key, carom_made *made);
/// Takes over the references, even if it fails.
carom_status carom_shared_keep(carom_shared *shared, const carom_buffer *key, carom_made made);
void carom_shared_free(carom_shared *shared);
