// Models kept by path and options, for as long as their files stay as they were.
#include "model/input/input.h"
#include "model/model.h"
#include <string.h>

typedef struct {
    carom_model *model;
    bool wanted; ///< Since the last trim.
} entry;

struct carom_model_cache {
    CAROM_ARRAY(entry) entries;
};

carom_model_cache *carom_model_cache_create(void) {
    return carom_allocate(NULL, 1, sizeof(carom_model_cache));
}

void carom_model_cache_destroy(carom_model_cache *cache) {
    if (!cache) return;
    for (size_t i = 0; i < cache->entries.count; i++)
        carom_model_release(cache->entries.items[i].model);
    CAROM_RELEASE(NULL, &cache->entries);
    carom_free(NULL, cache);
}

static entry *find(carom_model_cache *cache, const char *path, carom_model_options options) {
    for (size_t i = 0; i < cache->entries.count; i++) {
        const carom_model_info *info = carom_model_describe(cache->entries.items[i].model);
        if (info->options.up == options.up && carom_equal(info->options.scale, options.scale) &&
            strcmp(info->path, path) == 0)
            return &cache->entries.items[i];
    }
    return NULL;
}

static void drop(carom_model_cache *cache, entry *dropped) {
    carom_model_release(dropped->model);
    *dropped = cache->entries.items[--cache->entries.count];
}

carom_status carom_model_cache_load(carom_model_cache *cache, const char *path,
                                    const carom_model_options *options,
                                    const carom_file_observer *observer, carom_model **model,
                                    carom_error *error) {
    entry *found =
        cache ? find(cache, path, options ? *options : CAROM_MODEL_OPTIONS_DEFAULT) : NULL;
    if (found && carom_model_is_current(found->model, observer)) {
        found->wanted = true;
        *model = carom_model_retain(found->model);
        return CAROM_OK;
    }
    if (found) drop(cache, found);
    CAROM_TRY(carom_model_load(path, options, observer, model, error));
    if (cache && CAROM_APPEND(NULL, &cache->entries, (entry){*model, true}))
        carom_model_retain(*model);
    return CAROM_OK;
}

void carom_model_cache_trim(carom_model_cache *cache) {
    for (size_t i = cache ? cache->entries.count : 0; i-- > 0;) {
        entry *kept = &cache->entries.items[i];
        bool needed = kept->wanted || carom_model_is_shared(kept->model);
        kept->wanted = false;
        if (!needed) drop(cache, kept);
    }
}
