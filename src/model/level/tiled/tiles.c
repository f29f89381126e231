// A tile layer as one actor, with a part for each tile. If any tile blocks, the others are only
// drawn.
#include "model/level/tiled/map.h"

#define NAME_SIZE sizeof "-77108864,-77108864"

/// What one gid is, on this layer.
typedef struct {
    const carom_tile *tile;
    carom_shape *shape; ///< In metres from the top left of its cell.
    bool blocks;
} stamp;

typedef struct {
    carom_tiled_map *map;
    const json_t *json;
    carom_tiled_cells cells; ///< Once stamped, each `gid` is an index of `stamps`.
    CAROM_ARRAY(stamp) stamps;
    carom_table by_gid;
    carom_shape *square;
    size_t blocking;
    bool colored;
} builder;

/// A tile's image stands on the bottom left of its cell, and may be larger than that.
static carom_status make_stamp(builder *b, uint32_t gid, bool collidable, stamp *made) {
    carom_tiled_map *map = b->map;
    CAROM_TRY(carom_tiled_tile(map, map->main, b->json, gid, &made->tile));
    const carom_tile *tile = made->tile;
    const char *sized_by = carom_json_member_text(tile->tileset->json, "tilerendersize");
    carom_vec box = strcmp(sized_by, "grid") == 0 ? map->cell : tile->size;
    carom_vec corner = carom_mul(tile->tileset->offset, carom_tiled_stretch(tile, box));
    corner.y += map->cell.y - (gid & CAROM_TILED_FLIP_DIAGONAL ? box.x : box.y);
    carom_affine to =
        carom_affine_from(carom_mul(corner, map->scale), CAROM_QUAT_IDENTITY, map->scale);
    CAROM_TRY(carom_tiled_outline_tile(map, tile, box, gid, &to));
    CAROM_TRY(carom_tiled_shape(map, b->json, &made->shape));
    made->blocks = collidable || made->shape;
    carom_tiled_flag(tile->data, "collidable", &made->blocks);
    if (!made->shape) made->shape = b->square;
    b->colored |= tile->color.alpha > 0;
    return CAROM_OK;
}

static carom_status stamp_cells(builder *b, bool collidable) {
    carom_tiled_map *map = b->map;
    carom_affine to_metres = carom_affine_from(CAROM_VEC_ZERO, CAROM_QUAT_IDENTITY, map->scale);
    CAROM_TRY(carom_tiled_outline(map, &(carom_tiled_object){.size = map->cell}, &to_metres));
    CAROM_TRY(carom_tiled_shape(map, b->json, &b->square));
    size_t parts = 0;
    for (carom_tiled_cell *cell = b->cells.items; cell < b->cells.items + b->cells.count; cell++) {
        carom_word key = {(const char *)&cell->gid, sizeof cell->gid};
        size_t index = carom_table_find(&b->by_gid, key);
        if (index >= b->stamps.count) {
            stamp made = {0};
            index = b->stamps.count;
            CAROM_TRY(make_stamp(b, cell->gid, collidable, &made));
            if (!CAROM_APPEND(NULL, &b->stamps, made)) return CAROM_NO_MEMORY;
            CAROM_TRY(carom_table_set(&b->by_gid, key, index));
        }
        cell->gid = (uint32_t)index;
        b->blocking += b->stamps.items[index].blocks;
        size_t pieces = carom_shape_describe(b->stamps.items[index].shape)->part_count;
        parts += pieces > 0 ? pieces : 1;
    }
    map->part_count += parts;
    if (parts <= CAROM_MAX_LEVEL_PARTS && map->part_count <= CAROM_MAX_MAP_TILES) return CAROM_OK;
    return CAROM_TILED_FAIL(
        &map->main->document, b->json, NULL,
        "the layer's tiles have %zu convex shapes; the limit is %d, and %d in a map", parts,
        CAROM_MAX_LEVEL_PARTS, CAROM_MAX_MAP_TILES);
}

static carom_vec corner_of(const carom_tiled_map *map, const carom_tiled_cell *cell) {
    return carom_mul((carom_vec){cell->column, cell->row, 0}, carom_mul(map->cell, map->scale));
}

static carom_status make_shape(const builder *b, carom_shape **shape) {
    size_t count = b->blocking > 0 ? b->blocking : b->cells.count, made = 0;
    carom_part *parts = carom_allocate(NULL, count, sizeof *parts + NAME_SIZE);
    if (!parts) return CAROM_NO_MEMORY;
    char *name = (char *)(parts + count);
    for (const carom_tiled_cell *cell = b->cells.items; made < count; cell++) {
        const stamp *from = &b->stamps.items[cell->gid];
        if (b->blocking > 0 && !from->blocks) continue;
        parts[made++] =
            (carom_part){.shape = from->shape,
                         .position = corner_of(b->map, cell),
                         .rotation = CAROM_QUAT_IDENTITY,
                         .name = name,
                         .material = from->tile->class_name[0] ? from->tile->class_name : NULL};
        name += snprintf(name, NAME_SIZE, "%d,%d", (int)cell->column, (int)cell->row) + 1;
    }
    carom_error cause;
    carom_status status = carom_shape_compound(NULL, parts, count, shape, &cause);
    carom_free(NULL, parts);
    if (status != CAROM_INVALID) return status;
    return CAROM_TILED_FAIL(&b->map->main->document, b->json, NULL, "%s", cause.message);
}

static carom_status draw_triangles(carom_scene *looks, const carom_vec *vertices,
                                   size_t vertex_count, const uint32_t *corners, size_t count,
                                   carom_vec offset) {
    uint32_t first = (uint32_t)looks->vertices.count;
    for (size_t i = 0; i < vertex_count; i++)
        CAROM_TRY(carom_scene_add_vertex(looks, carom_add(vertices[i], offset), CAROM_NO_COLOR));
    for (size_t i = 0; i < 3 * count; i++) {
        CAROM_TRY(carom_scene_add_corner(looks, first + corners[i]));
        if (i % 3 == 2) CAROM_TRY(carom_scene_end_face(looks));
    }
    return CAROM_OK;
}

/// With `flat`, only its back, so that it hides nothing that passes.
static carom_status draw_box(carom_scene *looks, carom_bounds box, bool flat) {
    static const uint32_t triangles[] = {4, 5, 7, 4, 7, 6, 0, 2, 3, 0, 3, 1, 0, 1, 5, 0, 5, 4,
                                         2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    carom_vec corners[8];
    if (flat) box.max.z = box.min.z;
    carom_bounds_corners(box, NULL, corners);
    return draw_triangles(looks, corners, 8, triangles, flat ? 2 : 12, CAROM_VEC_ZERO);
}

static carom_status draw_shape(carom_scene *looks, const carom_shape *shape, carom_vec offset) {
    const carom_shape_info *info = carom_shape_describe(shape);
    for (size_t i = 0; i < info->part_count; i++)
        CAROM_TRY(
            draw_shape(looks, info->parts[i].shape, carom_add(offset, info->parts[i].position)));
    if (info->kind == CAROM_SHAPE_BOX)
        return draw_box(looks, carom_bounds_moved(info->bounds, offset), false);
    return draw_triangles(looks, info->vertices, info->vertex_count, info->triangles,
                          info->triangle_count, offset);
}

static carom_model_color dimmed(carom_model_color color) {
    carom_vec rgb =
        color.alpha > 0 ? (carom_vec){color.red, color.green, color.blue} : carom_splat(160);
    return carom_color_from(carom_scale(rgb, 0.45 / UINT8_MAX), 1);
}

/// A row of squares that look alike is drawn as one.
static carom_status draw(const builder *b, carom_scene *looks) {
    carom_bounds square = carom_shape_describe(b->square)->bounds;
    const carom_tiled_cell *end = b->cells.items + b->cells.count;
    for (const carom_tiled_cell *cell = b->cells.items; cell < end; cell++) {
        const stamp *from = &b->stamps.items[cell->gid];
        carom_vec corner = corner_of(b->map, cell);
        looks->color = from->blocks ? from->tile->color : dimmed(from->tile->color);
        if (from->blocks && from->shape != b->square) {
            CAROM_TRY(draw_shape(looks, from->shape, corner));
            continue;
        }
        while (cell + 1 < end && cell[1].gid == cell->gid && cell[1].row == cell->row &&
               cell[1].column == cell->column + 1)
            cell++;
        CAROM_TRY(draw_box(looks,
                           carom_bounds_union(carom_bounds_moved(square, corner),
                                              carom_bounds_moved(square, corner_of(b->map, cell))),
                           !from->blocks));
    }
    return CAROM_OK;
}

static carom_status build(builder *b, bool collidable, carom_level_actor *actor) {
    carom_tiled_map *map = b->map;
    CAROM_TRY(carom_tiled_cells_read(&map->main->document, b->json, &b->cells));
    if (b->cells.count == 0) return CAROM_OK;
    CAROM_TRY(stamp_cells(b, collidable));
    CAROM_TRY(make_shape(b, &actor->shape));
    if (b->blocking == 0 || (b->blocking == b->cells.count && !b->colored)) return CAROM_OK;
    carom_scene looks;
    carom_status status = carom_level_begin_model(map->draft, &looks);
    if (status == CAROM_OK) status = draw(b, &looks);
    return carom_level_end_model(map->draft, &looks, status, &actor->model);
}

carom_status carom_tiled_add_tiles(carom_tiled_map *map, const carom_tiled_layer *layer,
                                   const json_t *json) {
    carom_level_actor actor = {
        .name = layer->name[0]         ? layer->name
                : layer->class_name[0] ? layer->class_name
                                       : "tiles",
        .class_name = layer->class_name,
        .parent = layer->group,
        .transform = {carom_tiled_place(map, layer->offset), map->turn, carom_splat(1)},
        .data = layer->data};
    builder b = {.map = map, .json = json};
    carom_status status = build(&b, layer->collidable, &actor);
    actor.collision =
        b.blocking > 0 || (layer->collidable && !actor.shape) ? CAROM_BLOCK : CAROM_IGNORE;
    actor.hidden = !layer->visible && actor.collision == CAROM_IGNORE;
    if (status == CAROM_OK) status = carom_tiled_add(map, json, actor);
    carom_shape_release(actor.shape);
    carom_model_release(actor.model);
    CAROM_RELEASE(NULL, &b.cells);
    CAROM_RELEASE(NULL, &b.stamps);
    carom_table_free(&b.by_gid);
    return status;
}
