// Models and levels, kept by path and options for as long as their files stay as they were.
#include "model/asset.h"
#include <string.h>

typedef struct {
    carom_asset *asset;
    carom_asset_reader *read;
    bool wanted; ///< Since the last trim.
} entry;

struct carom_model_cache {
    CAROM_ARRAY(entry) entries;
};

void *carom_asset_create(size_t size, carom_scene *scene, void (*empty)(carom_asset *asset)) {
    carom_asset *made = carom_allocate(NULL, 1, size);
    char *path = made ? strdup(scene->input.path) : NULL;
    if (!path) {
        carom_free(NULL, made);
        return NULL;
    }
    *made = (carom_asset){1, *scene, path, NULL, empty};
    *scene = (carom_scene){0};
    for (size_t i = 0; i < made->scene.input.files.count && !made->warning; i++) {
        const carom_input_file *file = &made->scene.input.files.items[i];
        if (!file->refusal) continue;
        carom_error warning;
        carom_error_at(&warning, path, 0, "loaded without %.200s: %s", file->path, file->refusal);
        made->warning = strdup(warning.message);
    }
    return made;
}

void carom_asset_release(carom_asset *asset) {
    if (!asset || --asset->references > 0) return;
    asset->empty(asset);
    carom_scene_free(&asset->scene);
    carom_free(NULL, asset->path);
    carom_free(NULL, asset->warning);
    carom_free(NULL, asset);
}

carom_model_cache *carom_model_cache_create(void) {
    return carom_allocate(NULL, 1, sizeof(carom_model_cache));
}

void carom_model_cache_destroy(carom_model_cache *cache) {
    if (!cache) return;
    for (size_t i = 0; i < cache->entries.count; i++)
        carom_asset_release(cache->entries.items[i].asset);
    CAROM_RELEASE(NULL, &cache->entries);
    carom_free(NULL, cache);
}

static entry *find(carom_model_cache *cache, carom_asset_reader *read, const carom_scene *wanted) {
    for (size_t i = 0; cache && i < cache->entries.count; i++) {
        entry *kept = &cache->entries.items[i];
        carom_model_options options = kept->asset->scene.options;
        if (kept->read == read && options.up == wanted->options.up &&
            carom_equal(options.scale, wanted->options.scale) &&
            strcmp(kept->asset->path, wanted->input.path) == 0)
            return kept;
    }
    return NULL;
}

/// Whether none of its files has changed, and `observer` refuses the same ones.
static bool is_current(const carom_asset *asset, const carom_file_observer *observer) {
    for (size_t i = 0; i < asset->scene.input.files.count; i++)
        if (!carom_input_is_current(&asset->scene.input.files.items[i], observer)) return false;
    return true;
}

static void drop(carom_model_cache *cache, entry *dropped) {
    carom_asset_release(dropped->asset);
    *dropped = cache->entries.items[--cache->entries.count];
}

carom_status carom_asset_load(carom_model_cache *cache, carom_asset_reader *read, carom_scene scene,
                              carom_asset **asset) {
    entry *found = find(cache, read, &scene);
    if (found && is_current(found->asset, scene.input.observer)) {
        found->wanted = true;
        *asset = found->asset;
        found->asset->references++;
        return CAROM_OK;
    }
    if (found) drop(cache, found);
    carom_input input = scene.input;
    carom_status status = read(&scene, asset);
    carom_scene_free(&scene);
    if (status == CAROM_NO_MEMORY)
        carom_error_set(input.error, status, "%s: out of memory", input.path);
    if (status == CAROM_OK && cache &&
        CAROM_APPEND(NULL, &cache->entries, (entry){*asset, read, true}))
        (*asset)->references++;
    return status;
}

void carom_model_cache_trim(carom_model_cache *cache) {
    for (size_t i = cache ? cache->entries.count : 0; i-- > 0;) {
        entry *kept = &cache->entries.items[i];
        bool needed = kept->wanted || kept->asset->references > 1;
        kept->wanted = false;
        if (!needed) drop(cache, kept);
    }
}
