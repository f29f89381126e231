// Objects: their templates, and the actors that they become.
#include "model/level/tiled/map.h"

enum { MOST_TEMPLATES = 16 }; // In a chain. Tiled itself makes none longer than one.

static carom_status apply(carom_tiled_map *map, const carom_tiled_file *file, const json_t *json,
                          int depth, carom_tiled_object *object, json_t *data) {
    const carom_tiled_document *document = &file->document;
    if (carom_json_member_text(json, "template")[0]) {
        const carom_tiled_file *base = NULL;
        if (depth == MOST_TEMPLATES)
            return CAROM_TILED_FAIL(document, json, "template",
                                    "this template is made from itself, in a cycle");
        CAROM_TRY(carom_tiled_template(map, file, json, &base));
        CAROM_TRY(apply(map, base, json_object_get(base->document.root, "object"), depth + 1,
                        object, data));
    }
    carom_tiled_text(json, "name", &object->name);
    carom_tiled_class(json, &object->class_name);
    carom_tiled_flag(json, "visible", &object->visible);
    const char *const keys[] = {"x", "y", "width", "height", "rotation"};
    double *values[] = {&object->position.x, &object->position.y, &object->size.x, &object->size.y,
                        &object->rotation};
    for (size_t i = 0; i < CAROM_COUNT_OF(keys); i++)
        CAROM_TRY(carom_tiled_number(document, json, keys[i], values[i]));
    static const char *const forms[] = {"", "ellipse", "capsule", "polygon", "polyline", "point"};
    for (carom_tiled_form form = CAROM_TILED_ELLIPSE; form <= CAROM_TILED_POINT; form++) {
        bool given = false;
        carom_tiled_flag(json, forms[form], &given);
        if (given) object->form = form, object->document = document, object->outlined = json;
    }
    uint32_t gid = 0;
    CAROM_TRY(carom_tiled_whole(document, json, "gid", &gid));
    if (gid & ~CAROM_TILED_FLAGS) {
        object->flips = gid & (CAROM_TILED_FLIP_X | CAROM_TILED_FLIP_Y);
        CAROM_TRY(carom_tiled_tile(map, file, json, gid, &object->tile));
    }
    return data ? carom_tiled_properties(document, json, data) : CAROM_OK;
}

carom_status carom_tiled_object_read(carom_tiled_map *map, const carom_tiled_file *file,
                                     const json_t *json, carom_tiled_object *object, json_t *data) {
    *object = (carom_tiled_object){.name = "", .class_name = "", .visible = true};
    CAROM_TRY(apply(map, file, json, 0, object, data));
    const carom_tile *tile = object->tile;
    if (!tile) return CAROM_OK;
    object->form = CAROM_TILED_RECTANGLE;
    if (object->size.x == 0 && object->size.y == 0) object->size = tile->size;
    if (!object->class_name[0]) object->class_name = tile->class_name;
    return !data || json_object_update_missing(data, tile->data) == 0 ? CAROM_OK : CAROM_NO_MEMORY;
}

/// A tile object hangs from its anchor, and the others from their top left.
static carom_vec top_left(const carom_tiled_object *object) {
    const carom_tile *tile = object->tile;
    if (!tile) return CAROM_VEC_ZERO;
    return carom_sub(carom_mul(tile->tileset->offset, carom_tiled_stretch(tile, object->size)),
                     carom_mul(tile->tileset->anchor, object->size));
}

/// The middle of the bounds of the outlines so far, once they are turned.
static carom_vec middle_of(const carom_tiled_map *map, carom_quat turn) {
    carom_bounds bounds = {carom_splat(INFINITY), carom_splat(-INFINITY)};
    for (size_t i = 0; i < map->points.count; i++) {
        carom_vec point = carom_quat_rotate(turn, map->points.items[i]);
        bounds = carom_bounds_union(bounds, (carom_bounds){point, point});
    }
    return map->points.count > 0 ? carom_bounds_center(bounds) : CAROM_VEC_ZERO;
}

/// Sets the actor's transform and shape, and says whether that is a tile's own collision.
static carom_status shape_object(carom_tiled_map *map, const json_t *json,
                                 const carom_tiled_object *object, carom_level_actor *actor,
                                 bool *authored) {
    // An actor takes the object's turn, unless a stretched map would shear it.
    bool keeps_angles = map->scale.x == -map->scale.y;
    carom_quat turn =
        carom_quat_from_axis((carom_vec){0, 0, -1}, keeps_angles ? object->rotation : 0);
    carom_affine to_metres = carom_affine_from(CAROM_VEC_ZERO, CAROM_QUAT_IDENTITY, map->scale);
    carom_affine turned = carom_affine_from(
        CAROM_VEC_ZERO,
        carom_quat_from_axis((carom_vec){0, 0, 1}, keeps_angles ? 0 : object->rotation),
        carom_splat(1));
    carom_affine to = carom_affine_compose(&to_metres, &turned);
    to.offset = carom_mat_apply(&to.linear, top_left(object));
    CAROM_TRY(carom_tiled_outline(map, object, &to));
    carom_vec middle = middle_of(map, turn);
    to.offset = carom_sub(to.offset, carom_quat_rotate(carom_quat_inverse(turn), middle));
    actor->transform.position =
        carom_add(carom_tiled_place(map, object->position), carom_quat_rotate(map->turn, middle));
    actor->transform.rotation = carom_quat_multiply(map->turn, turn);

    map->outlines.count = map->points.count = 0;
    if (object->tile)
        CAROM_TRY(carom_tiled_outline_tile(map, object->tile, object->size, object->flips, &to));
    *authored = map->outlines.count > 0;
    if (!*authored) CAROM_TRY(carom_tiled_outline(map, object, &to));
    return carom_tiled_shape(map, json, &actor->shape);
}

static carom_status add_object(carom_tiled_map *map, const carom_tiled_layer *layer,
                               const json_t *json, json_t *data) {
    carom_tiled_object object;
    CAROM_TRY(carom_tiled_object_read(map, map->main, json, &object, data));
    object.position = carom_add(object.position, layer->offset);
    const char *name = object.name[0] ? object.name : object.class_name;
    carom_level_actor actor = {.name = name[0]          ? name
                                       : layer->name[0] ? layer->name
                                                        : "object",
                               .class_name = object.class_name,
                               .parent = layer->name,
                               .material = object.tile ? object.tile->class_name : NULL,
                               .transform = CAROM_TRANSFORM_IDENTITY,
                               .color = object.tile ? object.tile->color : CAROM_NO_COLOR,
                               .data = data};
    CAROM_TRY(carom_tiled_whole(&map->main->document, json, "id", &actor.id));
    bool blocks = false;
    CAROM_TRY(shape_object(map, json, &object, &actor, &blocks));
    blocks |= layer->collidable;
    carom_tiled_flag(data, "collidable", &blocks);
    actor.collision = blocks ? CAROM_BLOCK : name[0] ? CAROM_OVERLAP : CAROM_IGNORE;
    actor.hidden = actor.collision == CAROM_IGNORE && !(object.visible && layer->visible);
    return carom_tiled_add(map, json, actor);
}

carom_status carom_tiled_add_object(carom_tiled_map *map, const carom_tiled_layer *layer,
                                    const json_t *json) {
    json_t *data = json_object();
    carom_status status = data ? add_object(map, layer, json, data) : CAROM_NO_MEMORY;
    json_decref(data);
    return status;
}
