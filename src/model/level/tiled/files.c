// The files that a map names, each read once, and the tiles of its tilesets.
#include "model/level/tiled/map.h"

static carom_status read_anchor(const json_t *json, carom_tileset *tileset) {
    const char *alignment = carom_json_member_text(json, "objectalignment");
    tileset->anchor = (carom_vec){0, 1, 0};
    if (alignment[0] && strcmp(alignment, "unspecified") != 0)
        tileset->anchor = (carom_vec){strstr(alignment, "left")    ? 0
                                      : strstr(alignment, "right") ? 1
                                                                   : 0.5,
                                      strstr(alignment, "top")      ? 0
                                      : strstr(alignment, "bottom") ? 1
                                                                    : 0.5,
                                      0};
    const json_t *offset = json_object_get(json, "tileoffset");
    CAROM_TRY(carom_tiled_number(&tileset->file->document, offset, "x", &tileset->offset.x));
    return carom_tiled_number(&tileset->file->document, offset, "y", &tileset->offset.y);
}

static carom_status read_tileset(carom_tiled_map *map, const carom_tiled_file *file,
                                 const json_t *json, const carom_tileset **result) {
    carom_tileset *tileset = carom_arena_take(&map->arena, 1, sizeof *tileset);
    if (!tileset || !CAROM_APPEND(NULL, &map->tilesets, tileset)) return CAROM_NO_MEMORY;
    *tileset = (carom_tileset){.file = file, .json = json};
    *result = tileset;
    const json_t *tiles = json_object_get(json, "tiles");
    if (json_object_size(tiles) > 0 || json_object_get(json, "tileproperties"))
        return CAROM_TILED_FAIL(&file->document, json, NULL,
                                "this tileset is in the JSON of Tiled 1.1 or older; save it again");
    for (size_t i = 0; i < json_array_size(tiles); i++) {
        uint32_t id = 0;
        CAROM_TRY(carom_tiled_whole(&file->document, json_array_get(tiles, i), "id", &id));
        CAROM_TRY(carom_table_set(&tileset->tiles, (carom_word){(const char *)&id, sizeof id}, i));
    }
    return read_anchor(json, tileset);
}

static carom_status add_file(carom_tiled_map *map, const char *path, carom_tiled_file **file) {
    *file = carom_arena_take(&map->arena, 1, sizeof **file);
    if (!*file || !CAROM_APPEND(NULL, &map->files, *file)) return CAROM_NO_MEMORY;
    **file =
        (carom_tiled_file){.document = {.path = path, .error = map->draft->scene->input.error}};
    return CAROM_OK;
}

/// Reads the file that the member `key` of an object names, or finds it and leaves `fresh` false.
static carom_status open_named(carom_tiled_map *map, const carom_tiled_file *owner,
                               const json_t *json, const char *key, const char *kind,
                               carom_tiled_file **file, bool *fresh) {
    const carom_input_file *named =
        carom_input_add_beside(&map->draft->scene->input, owner->document.path,
                               carom_word_of(carom_json_member_text(json, key)));
    if (!named) return CAROM_NO_MEMORY;
    carom_word path = carom_word_of(named->path);
    size_t known = carom_table_find(&map->files_by_path, path);
    if (known < map->files.count) {
        *file = map->files.items[known];
        if (((*file)->tileset != NULL) == (strcmp(kind, "tileset") == 0)) return CAROM_OK;
    }
    *fresh = true;
    CAROM_TRY(carom_table_set(&map->files_by_path, path, map->files.count));
    CAROM_TRY(add_file(map, named->path, file));
    carom_error cause;
    carom_status status = carom_input_load(named, &(*file)->document.file, &cause);
    if (status == CAROM_INVALID)
        return CAROM_TILED_FAIL(&owner->document, json, key, "it needs the %s %s", kind,
                                cause.message);
    CAROM_TRY(status);
    return carom_tiled_parse(&(*file)->document, kind);
}

static carom_status use_tileset(carom_tiled_map *map, carom_tiled_file *user, const json_t *json) {
    carom_tileset_use use = {1, NULL};
    CAROM_TRY(carom_tiled_whole(&user->document, json, "firstgid", &use.first_gid));
    if (json_object_get(json, "source")) {
        carom_tiled_file *file = NULL;
        bool fresh = false;
        CAROM_TRY(open_named(map, user, json, "source", "tileset", &file, &fresh));
        if (fresh) CAROM_TRY(read_tileset(map, file, file->document.root, &file->tileset));
        use.tileset = file->tileset;
    } else {
        CAROM_TRY(read_tileset(map, user, json, &use.tileset));
    }
    return CAROM_APPEND(NULL, &user->uses, use) ? CAROM_OK : CAROM_NO_MEMORY;
}

carom_status carom_tiled_open(carom_tiled_map *map) {
    carom_tiled_file *file = NULL;
    CAROM_TRY(add_file(map, map->draft->scene->input.path, &file));
    map->main = file;
    CAROM_TRY(carom_scene_open(map->draft->scene, &file->document.file));
    CAROM_TRY(carom_tiled_parse(&file->document, "map"));
    const json_t *root = file->document.root, *tilesets = json_object_get(root, "tilesets");
    const char *orientation = "orthogonal";
    carom_tiled_text(root, "orientation", &orientation);
    if (strcmp(orientation, "orthogonal") != 0)
        return CAROM_TILED_FAIL(&file->document, root, "orientation",
                                "the map is %s, and only orthogonal maps are supported",
                                carom_word_show(carom_word_of(orientation)).text);
    for (size_t i = 0; i < json_array_size(tilesets); i++)
        CAROM_TRY(use_tileset(map, file, json_array_get(tilesets, i)));
    return CAROM_OK;
}

carom_status carom_tiled_template(carom_tiled_map *map, const carom_tiled_file *owner,
                                  const json_t *object, const carom_tiled_file **file) {
    carom_tiled_file *opened = NULL;
    bool fresh = false;
    CAROM_TRY(open_named(map, owner, object, "template", "template", &opened, &fresh));
    *file = opened;
    const json_t *tileset = json_object_get(opened->document.root, "tileset");
    return fresh && tileset ? use_tileset(map, opened, tileset) : CAROM_OK;
}

/// An image is an element of the XML, and three members in the JSON.
static carom_status read_image(const carom_tiled_document *document, const json_t *owner,
                               const char **name, carom_vec *size) {
    const json_t *element = json_object_get(owner, "image");
    carom_tiled_text(owner, "image", name);
    carom_tiled_text(element, "source", name);
    CAROM_TRY(carom_tiled_number(document, owner, "imagewidth", &size->x));
    CAROM_TRY(carom_tiled_number(document, owner, "imageheight", &size->y));
    CAROM_TRY(carom_tiled_number(document, element, "width", &size->x));
    return carom_tiled_number(document, element, "height", &size->y);
}

/// Finds the tile's size, and its mean colour if its image is there.
static carom_status read_picture(carom_tiled_map *map, const json_t *json, uint32_t id,
                                 carom_tile *tile) {
    const carom_tiled_document *document = &tile->tileset->file->document;
    const json_t *set = tile->tileset->json;
    const char *name = "";
    carom_vec image = CAROM_VEC_ZERO, corner = CAROM_VEC_ZERO;
    uint32_t columns = 0;
    double margin = 0, spacing = 0;
    CAROM_TRY(carom_tiled_number(document, set, "tilewidth", &tile->size.x));
    CAROM_TRY(carom_tiled_number(document, set, "tileheight", &tile->size.y));
    CAROM_TRY(carom_tiled_whole(document, set, "columns", &columns));
    CAROM_TRY(carom_tiled_number(document, set, "margin", &margin));
    CAROM_TRY(carom_tiled_number(document, set, "spacing", &spacing));
    bool own = json_object_get(json, "image") != NULL;
    CAROM_TRY(read_image(document, own ? json : set, &name, &image));
    if (own && image.x > 0 && image.y > 0) tile->size = image;
    if (!own && columns > 0) {
        uint32_t row = id / columns;
        corner = (carom_vec){margin + id % columns * (tile->size.x + spacing),
                             margin + row * (tile->size.y + spacing), 0};
    }
    const char *const keys[] = {"x", "y", "width", "height"}; // A part of its own image.
    double *values[] = {&corner.x, &corner.y, &tile->size.x, &tile->size.y};
    for (size_t i = 0; own && i < CAROM_COUNT_OF(keys); i++)
        CAROM_TRY(carom_tiled_number(document, json, keys[i], values[i]));
    if (!(tile->size.x > 0 && tile->size.y > 0)) tile->size = map->cell;

    carom_scene *scene = map->draft->scene;
    const carom_texture *texture =
        carom_texture_load(&scene->textures, &scene->input, document->path, carom_word_of(name));
    if (!texture || !(image.x > 0 && image.y > 0)) return CAROM_OK;
    carom_uv low = {corner.x / image.x, corner.y / image.y};
    carom_uv high = {low.u + tile->size.x / image.x, low.v + tile->size.y / image.y};
    carom_vec halves[2];
    bool lower = carom_texture_mean(texture, (carom_uv[]){low, high, {low.u, high.v}}, &halves[0]);
    bool upper = carom_texture_mean(texture, (carom_uv[]){low, high, {high.u, low.v}}, &halves[1]);
    if (lower || upper)
        tile->color = carom_color_from(carom_lerp(halves[!lower], halves[upper], 0.5), 1);
    return CAROM_OK;
}

/// Sets `exists` to false if the tileset says that it has no such tile, as after one is deleted.
static carom_status read_tile(carom_tiled_map *map, uint32_t id, carom_tile *tile, bool *exists) {
    const carom_tileset *tileset = tile->tileset;
    const json_t *json = json_array_get(
        json_object_get(tileset->json, "tiles"),
        carom_table_find(&tileset->tiles, (carom_word){(const char *)&id, sizeof id}));
    uint32_t count = 0;
    CAROM_TRY(carom_tiled_whole(&tileset->file->document, tileset->json, "tilecount", &count));
    // A collection of images lists each of its tiles, and their ids may have gaps.
    const json_t *first = json_array_get(json_object_get(tileset->json, "tiles"), 0);
    *exists = json || (!json_object_get(first, "image") && (count == 0 || id < count));
    tile->shapes = json_object_get(json_object_get(json, "objectgroup"), "objects");
    tile->class_name = "";
    carom_tiled_class(json, &tile->class_name);
    tile->data = json_object();
    if (!tile->data) return CAROM_NO_MEMORY;
    CAROM_TRY(carom_tiled_properties(&tileset->file->document, json, tile->data));
    return read_picture(map, json, id, tile);
}

carom_status carom_tiled_tile(carom_tiled_map *map, const carom_tiled_file *file,
                              const json_t *user, uint32_t gid, const carom_tile **tile) {
    gid &= ~CAROM_TILED_FLAGS;
    const uintptr_t key[] = {(uintptr_t)file, gid};
    size_t known = carom_table_find(&map->tiles_by_id, (carom_word){(const char *)key, sizeof key});
    if (known < map->tiles.count) {
        *tile = map->tiles.items[known];
        return CAROM_OK;
    }
    carom_tileset_use best = {0};
    for (size_t i = 0; i < file->uses.count; i++)
        if (file->uses.items[i].first_gid <= gid && file->uses.items[i].first_gid >= best.first_gid)
            best = file->uses.items[i];
    if (!best.tileset)
        return CAROM_TILED_FAIL(&file->document, user, "gid", "no tileset has the tile %u", gid);
    carom_tile *made = carom_arena_take(&map->arena, 1, sizeof *made);
    if (!made || !CAROM_APPEND(NULL, &map->tiles, made)) return CAROM_NO_MEMORY;
    *made = (carom_tile){.tileset = best.tileset};
    *tile = made;
    bool exists = true;
    CAROM_TRY(read_tile(map, gid - best.first_gid, made, &exists));
    if (!exists)
        CAROM_TRY(CAROM_TILED_WARN(
            map, file, user,
            "the tileset '%s' has no tile %u, so that has no shape or class of its own",
            carom_word_show(carom_word_of(carom_json_member_text(best.tileset->json, "name"))).text,
            gid - best.first_gid));
    return carom_table_set(&map->tiles_by_id, (carom_word){(const char *)key, sizeof key},
                           map->tiles.count - 1);
}

void carom_tiled_map_free(carom_tiled_map *map) {
    for (size_t i = 0; i < map->tiles.count; i++) json_decref(map->tiles.items[i]->data);
    for (size_t i = 0; i < map->tilesets.count; i++)
        carom_table_free(&map->tilesets.items[i]->tiles);
    for (size_t i = 0; i < map->files.count; i++) {
        carom_buffer_free(&map->files.items[i]->document.file);
        json_decref(map->files.items[i]->document.root);
        CAROM_RELEASE(NULL, &map->files.items[i]->uses);
    }
    carom_arena_clear(&map->arena);
    CAROM_RELEASE(NULL, &map->tiles);
    CAROM_RELEASE(NULL, &map->tilesets);
    CAROM_RELEASE(NULL, &map->files);
    CAROM_RELEASE(NULL, &map->outlines);
    CAROM_RELEASE(NULL, &map->points);
    carom_table_free(&map->files_by_path);
    carom_table_free(&map->tiles_by_id);
    carom_shared_free(&map->shapes);
}
