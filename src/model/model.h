// A model file, read into triangles to draw and shapes to collide with.
//
// A model's geometry never changes, and is in metres with +Y up: the file's node transforms, units
// and up axis, then the options, are already applied. Shapes are built on first use, so use a model
// from one thread at a time. An error's text is `path:line: cause`, or `path: cause`.
#pragma once
#include "carom/shape.h"

typedef struct carom_model carom_model;

typedef enum {
    CAROM_UP_FILE, ///< The axis that the file declares, or Y if it declares none.
    CAROM_UP_Y,
    CAROM_UP_Z, ///< The file's +Z becomes +Y, and its +Y becomes -Z.
} carom_up_axis;

typedef struct {
    carom_vec scale;  ///< Along carom's axes, after `up` and the file's units. Negative mirrors.
    carom_up_axis up; ///< Takes the place of the axis that the file declares.
} carom_model_options;

#define CAROM_MODEL_OPTIONS_DEFAULT ((carom_model_options){{1, 1, 1}, CAROM_UP_FILE})

typedef enum {
    CAROM_VOLUME_AABB,
    CAROM_VOLUME_BOX,
    CAROM_VOLUME_SPHERE,
    CAROM_VOLUME_CAPSULE,
    CAROM_VOLUME_HULL,
    CAROM_VOLUME_MESH,
    CAROM_VOLUME_AUTHORED, ///< The collision that the artist put in the file.
    CAROM_VOLUME_COUNT,
} carom_volume;

/// "aabb" to "authored", then NULL.
extern const char *const carom_volume_names[CAROM_VOLUME_COUNT + 1];

/// In sRGB. An alpha of 0 means that the file gives no colour.
typedef struct {
    uint8_t red, green, blue, alpha;
} carom_model_color;

/// Pointers last as the model does.
typedef struct {
    const char *path;   ///< As it was given.
    const char *format; ///< "OBJ", "glTF", "GLB", "FBX", "STL" or "PLY".
    carom_model_options options;

    // What is drawn. A file of nothing but collision has no vertex and no triangle.
    const carom_vec *vertices;
    const uint32_t *triangles;       ///< Three indices each, anticlockwise from the front.
    const carom_model_color *colors; ///< One for each triangle, or NULL if none has a colour.
    size_t vertex_count, triangle_count;
    carom_bounds bounds; ///< Round what is drawn or, if nothing is, round the collision.

    size_t authored_count; ///< Parts of authored collision; 0 if it has none.
} carom_model_info;

/// Is told the path of each file that a load reads or looks for, before it does, whether or not the
/// load succeeds: a change to any of them may change the result. The path lasts for the call.
typedef struct {
    void (*visit)(void *context, const char *path); ///< May be NULL.
    void *context;
    /// May be NULL. Is asked first, and returns NULL or why the file may not be read. That text
    /// lasts until the next call, and fails the load as `path: text`, with the file untouched.
    const char *(*refuse)(void *context, const char *path);
} carom_file_observer;

/// Gives the caller one reference. `options` and `observer` may be NULL.
carom_status carom_model_load(const char *path, const carom_model_options *options,
                              const carom_file_observer *observer, carom_model **model,
                              carom_error *error);
/// Both accept NULL. `carom_model_retain` returns its argument.
carom_model *carom_model_retain(carom_model *model);
void carom_model_release(carom_model *model);

const carom_model_info *carom_model_describe(const carom_model *model);
/// The smallest sphere round all that `bounds` is round.
carom_sphere carom_model_sphere(carom_model *model);
/// The model's own file, then any other that it read or looked for, then NULL.
const char *carom_model_file(const carom_model *model, size_t index);
/// Whether none of those files has changed since it was read.
bool carom_model_is_current(const carom_model *model);
/// Whether anyone but the caller holds a reference.
bool carom_model_is_shared(const carom_model *model);

/// Lends a shape that lasts as the model does; retain it to keep it longer. A box that is turned,
/// or a sphere or capsule that is turned or off-centre, is a compound of one part. Fails for
/// authored collision if there is none.
carom_status carom_model_shape(carom_model *model, carom_volume volume, carom_shape **shape,
                               carom_error *error);

/// Keeps models between runs, so that a reload reads only the files that changed.
typedef struct carom_model_cache carom_model_cache;

/// Returns NULL when out of memory.
carom_model_cache *carom_model_cache_create(void);
/// Accepts NULL. Models that others hold live on.
void carom_model_cache_destroy(carom_model_cache *cache);
/// As `carom_model_load`, but gives the same model again while the path, the options and each
/// file's inode, size and time are unchanged. `observer` is told of its files either way. A NULL
/// `cache` keeps nothing.
carom_status carom_model_cache_load(carom_model_cache *cache, const char *path,
                                    const carom_model_options *options,
                                    const carom_file_observer *observer, carom_model **model,
                                    carom_error *error);
/// Lets go of each model that nobody else holds and that was not asked for since the last trim.
void carom_model_cache_trim(carom_model_cache *cache);

/// The samples of a greyscale image, from 0 to 1, in rows from the top.
typedef struct {
    double *heights;
    size_t columns, rows;
} carom_height_image;

typedef enum { CAROM_ENDIAN_UNSTATED, CAROM_LITTLE_ENDIAN, CAROM_BIG_ENDIAN } carom_byte_order;

/// What a raw heightmap has no header to say. All zero: a square, little-endian, whose name or
/// length gives its bits.
typedef struct {
    size_t columns;
    size_t bits; ///< 8 or 16 for whole numbers, or 32 for floats.
    carom_byte_order byte_order;
} carom_raw_layout;

/// Reads an 8- or 16-bit PNG or PGM; a JPEG, BMP or TGA; or a raw .r8, .r16, .r32 or .raw. Colour
/// counts by its brightness. `layout` and `observer` may be NULL.
carom_status carom_height_image_load(const char *path, const carom_raw_layout *layout,
                                     const carom_file_observer *observer, carom_height_image *image,
                                     carom_error *error);
/// Leaves the image empty. All zero is empty.
void carom_height_image_free(carom_height_image *image);
