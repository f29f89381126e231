// A map's place in the world, and its tree of layers.
#include "model/level/tiled/map.h"

static carom_status read_layers(carom_tiled_map *map, const json_t *owner,
                                const carom_tiled_layer *group);

static carom_status read_layer(carom_tiled_map *map, const json_t *json, carom_tiled_layer *layer) {
    const carom_tiled_document *document = &map->main->document;
    carom_vec offset = CAROM_VEC_ZERO;
    bool visible = true;
    CAROM_TRY(carom_tiled_properties(document, json, layer->data));
    CAROM_TRY(carom_tiled_number(document, json, "offsetx", &offset.x));
    CAROM_TRY(carom_tiled_number(document, json, "offsety", &offset.y));
    carom_tiled_flag(json, "visible", &visible);
    layer->offset = carom_add(layer->offset, offset);
    layer->visible &= visible;
    carom_word name = carom_word_of(layer->name);
    layer->collidable |= carom_word_is(name, "collision") || carom_word_is(name, "collisions");
    carom_tiled_flag(layer->data, "collidable", &layer->collidable);

    const char *type = carom_json_member_text(json, "type");
    if (strcmp(type, "tilelayer") == 0) return carom_tiled_add_tiles(map, layer, json);
    if (strcmp(type, "group") == 0) return read_layers(map, json, layer);
    const json_t *objects = json_object_get(json, "objects");
    for (size_t i = 0; i < json_array_size(objects); i++)
        CAROM_TRY(carom_tiled_add_object(map, layer, json_array_get(objects, i)));
    return CAROM_OK;
}

/// Both parsers have limited how deep groups go.
static carom_status read_layers(carom_tiled_map *map, const json_t *owner,
                                const carom_tiled_layer *group) {
    const json_t *layers = json_object_get(owner, "layers");
    for (size_t i = 0; i < json_array_size(layers); i++) {
        const json_t *json = json_array_get(layers, i);
        carom_tiled_layer layer = *group;
        layer.group = group->name;
        layer.name = carom_json_member_text(json, "name");
        layer.class_name = carom_json_member_text(json, "class");
        layer.data = json_object();
        carom_status status = layer.data ? read_layer(map, json, &layer) : CAROM_NO_MEMORY;
        json_decref(layer.data);
        CAROM_TRY(status);
    }
    return CAROM_OK;
}

static carom_status read_map(carom_tiled_map *map) {
    CAROM_TRY(carom_tiled_open(map));
    const carom_tiled_document *document = &map->main->document;
    CAROM_TRY(carom_tiled_number(document, document->root, "tilewidth", &map->cell.x));
    CAROM_TRY(carom_tiled_number(document, document->root, "tileheight", &map->cell.y));
    if (!(map->cell.x >= 1 && map->cell.y >= 1))
        return CAROM_TILED_FAIL(document, document->root, "tilewidth",
                                "the map needs a 'tilewidth' and a 'tileheight' of 1 or more");
    CAROM_TRY(carom_tiled_cells_check(document));
    // With Z up the map lies flat, as for a game seen from above.
    carom_model_options options = map->draft->scene->options;
    bool flat = options.up == CAROM_UP_Z;
    map->turn = carom_quat_from_axis((carom_vec){1, 0, 0}, flat ? -90 : 0);
    map->scale = (carom_vec){options.scale.x / map->cell.x,
                             -(flat ? options.scale.z : options.scale.y) / map->cell.x,
                             flat ? options.scale.y : options.scale.z};
    return read_layers(map, document->root, &(carom_tiled_layer){.visible = true});
}

carom_status carom_tiled_read(carom_level_draft *draft) {
    carom_tiled_map map = {.draft = draft};
    carom_status status = read_map(&map);
    carom_tiled_map_free(&map);
    return status;
}
