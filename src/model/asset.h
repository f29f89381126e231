// What models and levels share: the files that they came from, their holders, and the cache.
#pragma once
#include "model/model.h"
#include "model/scene/scene.h"

/// The first member of a model or a level.
typedef struct carom_asset carom_asset;
struct carom_asset {
    size_t references;
    carom_scene scene; ///< Of its input, only `files` is still valid.
    char *path;
    char *warning;                     ///< Names a refused file that it could do without; or NULL.
    void (*empty)(carom_asset *asset); ///< Frees what the other members hold.
};

/// Zeroed room of that size with one reference, which takes the scene over and leaves it empty.
/// NULL when out of memory.
void *carom_asset_create(size_t size, carom_scene *scene, void (*empty)(carom_asset *asset));
/// Accepts NULL.
void carom_asset_release(carom_asset *asset);

/// Reads the file of an empty scene. Its status alone tells that it ran out of memory.
typedef carom_status carom_asset_reader(carom_scene *scene, carom_asset **asset);
/// Gives a reference to what `read` made of the same files and options before, or else calls it.
carom_status carom_asset_load(carom_model_cache *cache, carom_asset_reader *read, carom_scene scene,
                              carom_asset **asset);

/// Finishes a scene that has a triangle, and takes it over. `format` must be static.
carom_status carom_model_create(carom_scene *scene, const char *format, carom_model **model);
