// A level: a file read as a list of actors to spawn, in the file's order. It never changes, and is
// in metres with +Y up, as a model is. An error's text is `path:line: cause`, or `path: cause`.
#pragma once
#include "carom/actor.h"
#include "model/model.h"
#include <jansson.h>

typedef struct carom_level carom_level;

/// Any pointer but `name` may be NULL. Instances have the very same shape and model.
typedef struct {
    const char *name, *class_name, *parent, *material;
    uint32_t id;               ///< What the file's properties know it by, or 0.
    carom_transform transform; ///< In world space.
    carom_shape *shape;
    carom_model *model;
    carom_response collision;
    carom_model_color color;
    bool hidden;
    json_t *data; ///< An object of its custom properties.
} carom_level_actor;

/// "ignore", "overlap" or "block".
static inline const char *carom_level_collision_name(const carom_level_actor *actor) {
    return actor->collision == CAROM_BLOCK ? "block" : actor->collision ? "overlap" : "ignore";
}

/// Pointers last as the level does.
typedef struct {
    const char *path;
    const char *format; ///< A model's, or "Quake map" or "Tiled map".
    const carom_level_actor *actors;
    const char *const *warnings; ///< What was left out, and why.
    size_t actor_count, warning_count;
    carom_input_files files; ///< As a model's.
} carom_level_info;

/// Whether the name has the extension of a level or a model.
bool carom_is_level(const char *path);
/// Gives the caller one reference. `cache`, `options` and `observer` may be NULL, and work as they
/// do for a model.
carom_status carom_level_load(carom_model_cache *cache, const char *path,
                              const carom_model_options *options,
                              const carom_file_observer *observer, carom_level **level,
                              carom_error *error);
/// Accepts NULL. Shapes and models that others have retained live on.
void carom_level_release(carom_level *level);

const carom_level_info *carom_level_describe(const carom_level *level);
