// A level: picks the reader for a file, and keeps the actors that it made.
#include "model/formats/formats.h"
#include "model/level/draft/draft.h"

struct carom_level {
    carom_asset asset;
    carom_level_draft draft;
    carom_level_info info;
};

typedef struct {
    const char *extension, *name;
    carom_status (*read)(carom_level_draft *draft);
} level_format;

static const level_format *format_of(const char *path) {
    static const level_format formats[] = {{".map", "Quake map", carom_quake_read},
                                           {".tmx", "Tiled map", carom_tiled_read},
                                           {".tmj", "Tiled map", carom_tiled_read},
                                           {".json", "Tiled map", carom_tiled_read}};
    for (size_t i = 0; i < CAROM_COUNT_OF(formats); i++)
        if (carom_has_extension(path, formats[i].extension)) return &formats[i];
    return NULL;
}

bool carom_is_level(const char *path) {
    return format_of(path) || carom_is_model(path);
}

static carom_status read_nodes(carom_level_draft *draft) {
    carom_node_tree tree = {0};
    draft->scene->tree = &tree;
    carom_status status = carom_scene_read(draft->scene, &draft->format);
    if (status == CAROM_OK) status = carom_nodes_to_actors(draft);
    draft->scene->tree = NULL;
    carom_node_tree_free(&tree);
    return status;
}

static void empty(carom_asset *asset) {
    carom_level_draft_free(&((carom_level *)asset)->draft);
}

/// Takes over the draft, and of its scene only the files and the options.
static carom_status keep(carom_level_draft *draft, carom_asset **asset) {
    carom_scene files = {.input = draft->scene->input, .options = draft->scene->options};
    if (draft->texts.failed || !CAROM_RESERVE(NULL, &draft->warnings, draft->warnings.count + 1))
        return CAROM_NO_MEMORY;
    carom_level *level = carom_asset_create(sizeof *level, &files, empty);
    if (!level) return CAROM_NO_MEMORY;
    draft->scene->input = (carom_input){0};
    if (level->asset.warning) draft->warnings.items[draft->warnings.count++] = level->asset.warning;
    level->draft = *draft;
    level->info = (carom_level_info){level->asset.path,
                                     draft->format,
                                     draft->actors.items,
                                     draft->warnings.items,
                                     draft->actors.count,
                                     draft->warnings.count,
                                     level->asset.scene.input.files};
    *asset = &level->asset;
    return CAROM_OK;
}

static carom_status load(carom_scene *scene, carom_asset **asset) {
    const level_format *format = format_of(scene->input.path);
    carom_level_draft draft = {.scene = scene, .format = format ? format->name : NULL};
    carom_status status = format ? format->read(&draft) : read_nodes(&draft);
    scene->input.line = 0;
    if (status == CAROM_OK && draft.actors.count == 0)
        status = CAROM_SCENE_FAIL(scene, "it has no objects%s",
                                  format ? ""
                                         : "; it is cut off, or holds only points, lines or nodes "
                                           "tagged noimp or navmesh");
    if (status == CAROM_OK) status = keep(&draft, asset);
    if (status != CAROM_OK) carom_level_draft_free(&draft);
    return status;
}

carom_status carom_level_load(carom_model_cache *cache, const char *path,
                              const carom_model_options *options,
                              const carom_file_observer *observer, carom_level **level,
                              carom_error *error) {
    carom_asset *asset = NULL;
    CAROM_TRY(
        carom_asset_load(cache, load, carom_scene_for(path, options, observer, error), &asset));
    *level = (carom_level *)asset;
    return CAROM_OK;
}

void carom_level_release(carom_level *level) {
    carom_asset_release((carom_asset *)level);
}

const carom_level_info *carom_level_describe(const carom_level *level) {
    return &level->info;
}
