// A model file, read into triangles to draw and shapes to collide with.
//
// A model's geometry never changes, and is in metres with +Y up: the file's node transforms, units
// and up axis, then the options, are already applied. Shapes are built on first use, so use a model
// from one thread at a time. An error's text is `path:line: cause`, or `path: cause`.
#pragma once
#include "carom/shape.h"
#include "model/fit/geometry.h"
#include "model/formats/heights/height_image.h"
#include "model/scene/types.h"

typedef struct carom_model carom_model;
/// Keeps models and levels between runs, so that a reload reads only the files that changed.
typedef struct carom_model_cache carom_model_cache;

/// "aabb" to "authored", then NULL.
extern const char *const carom_volume_names[CAROM_VOLUME_COUNT + 1];

/// Pointers last as the model does.
typedef struct {
    const char *path;   ///< As it was given.
    const char *format; ///< "OBJ", "glTF", "GLB", "FBX", "STL" or "PLY".
    carom_model_options options;
    carom_input_files files; ///< Its own, and then any other that it read or looked for.
    const char *warning;     ///< Names a refused file that it could do without; or NULL.

    // What is drawn. A file of nothing but collision has no vertex and no triangle.
    const carom_vec *vertices;
    const uint32_t *triangles;       ///< Three indices each, anticlockwise from the front.
    const carom_model_color *colors; ///< One for each triangle, or NULL if none has a colour.
    const carom_model_mesh *meshes;  ///< They share out the triangles, in order.
    size_t vertex_count, triangle_count, mesh_count;
    carom_bounds bounds; ///< Round what is drawn or, if nothing is, round the collision.

    size_t authored_count; ///< Parts of authored collision; 0 if it has none.
} carom_model_info;

/// Gives the caller one reference. `cache`, `options` and `observer` may be NULL. A cache gives the
/// same model again while the path, the options and each file's inode, size and time are unchanged.
/// `observer` is told of its files either way.
carom_status carom_model_load(carom_model_cache *cache, const char *path,
                              const carom_model_options *options,
                              const carom_file_observer *observer, carom_model **model,
                              carom_error *error);
/// Both accept NULL. `carom_model_retain` returns its argument.
carom_model *carom_model_retain(carom_model *model);
void carom_model_release(carom_model *model);

const carom_model_info *carom_model_describe(const carom_model *model);
/// The smallest sphere round all that `bounds` is round.
carom_sphere carom_model_sphere(carom_model *model);

/// Lends a shape that lasts as the model does; retain it to keep it longer. A box that is turned,
/// or a sphere or capsule that is turned or off-centre, is a compound of one part. Fails for
/// authored collision if there is none.
carom_status carom_model_shape(carom_model *model, carom_volume volume, carom_shape **shape,
                               carom_error *error);

/// Returns NULL when out of memory.
carom_model_cache *carom_model_cache_create(void);
/// Accepts NULL. Models that others hold live on.
void carom_model_cache_destroy(carom_model_cache *cache);
/// Lets go of each model that nobody else holds and that was not asked for since the last trim.
void carom_model_cache_trim(carom_model_cache *cache);
