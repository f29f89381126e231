// The outlines of objects, and the shapes that are made by giving them depth.
#include "model/level/tiled/map.h"

enum { SIDES_A_QUARTER = 8 }; // Of an ellipse.

typedef CAROM_ARRAY(carom_part) part_list;

static carom_status add_point(carom_tiled_map *map, const carom_affine *to, double x, double y) {
    carom_vec point = carom_affine_apply(to, (carom_vec){x, y, 0});
    return CAROM_APPEND(NULL, &map->points, point) ? CAROM_OK : CAROM_NO_MEMORY;
}

/// A rectangle whose corners are quarters of an ellipse with those radii, which may be zero.
static carom_status add_rounded(carom_tiled_map *map, const carom_affine *to, carom_vec size,
                                carom_vec radii) {
    for (int quarter = 0, steps = radii.x != 0 ? SIDES_A_QUARTER : 0; quarter < 4; quarter++) {
        double x = quarter == 0 || quarter == 3 ? size.x - radii.x : radii.x;
        double y = quarter < 2 ? size.y - radii.y : radii.y;
        bool runs_on = quarter % 2 ? 2 * radii.y == size.y : 2 * radii.x == size.x;
        for (int step = 0; step <= steps - runs_on; step++) {
            double sine = 0, cosine = 0;
            carom_sin_cos_degrees(90 * (quarter + (double)step / SIDES_A_QUARTER), &sine, &cosine);
            CAROM_TRY(add_point(map, to, x + radii.x * cosine, y + radii.y * sine));
        }
    }
    return CAROM_OK;
}

/// The JSON has a list of points, and the XML text such as "0,0 8,0 8,4".
static carom_status add_listed(carom_tiled_map *map, const carom_tiled_object *object,
                               const carom_affine *to) {
    const char *key = object->form == CAROM_TILED_POLYGON ? "polygon" : "polyline";
    const json_t *list = json_object_get(object->outlined, key);
    size_t first = map->points.count;
    double pair[2] = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        CAROM_TRY(carom_tiled_number(object->document, json_array_get(list, i), "x", &pair[0]));
        CAROM_TRY(carom_tiled_number(object->document, json_array_get(list, i), "y", &pair[1]));
        CAROM_TRY(add_point(map, to, pair[0], pair[1]));
    }
    const char *at = carom_json_member_text(list, "points");
    while (*(at += strspn(at, " "))) {
        carom_word x = {at, strcspn(at, ", ")}, y = {at + x.length + (at[x.length] == ','), 0};
        y.length = strcspn(y.start, " ");
        if (!carom_word_number(x, &pair[0]) || !carom_word_number(y, &pair[1]))
            return CAROM_TILED_FAIL(object->document, list, NULL, "'%s' is not a point such as 8,4",
                                    carom_word_show((carom_word){at, strcspn(at, " ")}).text);
        CAROM_TRY(add_point(map, to, pair[0], pair[1]));
        at = y.start + y.length;
    }
    if (map->points.count - first <= CAROM_MAX_POLYGON_POINTS) return CAROM_OK;
    return CAROM_TILED_FAIL(object->document, object->outlined, key,
                            "the %s has %zu points; the limit is %d", key,
                            map->points.count - first, CAROM_MAX_POLYGON_POINTS);
}

carom_status carom_tiled_outline(carom_tiled_map *map, const carom_tiled_object *object,
                                 const carom_affine *to) {
    carom_outline outline = {object->form, map->points.count, 0};
    carom_vec size = object->size, radii = CAROM_VEC_ZERO;
    if (object->form == CAROM_TILED_POLYGON || object->form == CAROM_TILED_POLYLINE) {
        CAROM_TRY(add_listed(map, object, to));
    } else if (object->form == CAROM_TILED_POINT || (size.x == 0 && size.y == 0)) {
        return CAROM_OK;
    } else if (size.x == 0 || size.y == 0) {
        outline.form = CAROM_TILED_POLYLINE;
        CAROM_TRY(add_point(map, to, 0, 0));
        CAROM_TRY(add_point(map, to, size.x, size.y));
    } else {
        if (object->form == CAROM_TILED_ELLIPSE) radii = carom_scale(size, 0.5);
        if (object->form == CAROM_TILED_CAPSULE)
            radii = carom_splat(carom_least(size.x, size.y) / 2);
        CAROM_TRY(add_rounded(map, to, size, radii));
    }
    outline.count = map->points.count - outline.first;
    return outline.count < 2 || CAROM_APPEND(NULL, &map->outlines, outline) ? CAROM_OK
                                                                            : CAROM_NO_MEMORY;
}

carom_vec carom_tiled_stretch(const carom_tile *tile, carom_vec box) {
    carom_vec stretch = {box.x / tile->size.x, box.y / tile->size.y, 1};
    if (strcmp(carom_json_member_text(tile->tileset->json, "fillmode"), "preserve-aspect-fit") == 0)
        stretch.x = stretch.y = carom_least(stretch.x, stretch.y);
    return stretch;
}

carom_status carom_tiled_outline_tile(carom_tiled_map *map, const carom_tile *tile, carom_vec box,
                                      uint32_t flips, const carom_affine *to) {
    carom_vec stretch = carom_tiled_stretch(tile, box);
    carom_affine fit =
        carom_affine_from(carom_scale(carom_sub(box, carom_mul(tile->size, stretch)), 0.5),
                          CAROM_QUAT_IDENTITY, stretch);
    carom_affine flip = CAROM_AFFINE_IDENTITY;
    if (flips & CAROM_TILED_FLIP_DIAGONAL) {
        flip.linear = (carom_mat){{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
        box = (carom_vec){box.y, box.x, 0};
    }
    carom_vec mirror = {flips & CAROM_TILED_FLIP_X ? 1 : 0, flips & CAROM_TILED_FLIP_Y ? 1 : 0, 0};
    carom_affine mirrored = carom_affine_from(carom_mul(box, mirror), CAROM_QUAT_IDENTITY,
                                              carom_add_scaled(carom_splat(1), mirror, -2));
    flip = carom_affine_compose(&flip, &fit);
    flip = carom_affine_compose(&mirrored, &flip);
    flip = carom_affine_compose(to, &flip);
    for (size_t i = 0; i < json_array_size(tile->shapes); i++) {
        carom_tiled_object object;
        CAROM_TRY(carom_tiled_object_read(map, tile->tileset->file, json_array_get(tile->shapes, i),
                                          &object, NULL));
        carom_affine placed = carom_affine_from(
            object.position, carom_quat_from_axis((carom_vec){0, 0, 1}, object.rotation),
            carom_splat(1));
        placed = carom_affine_compose(&flip, &placed);
        CAROM_TRY(carom_tiled_outline(map, &object, &placed));
    }
    return CAROM_OK;
}

/// Takes the reference.
static carom_status add_part(part_list *parts, carom_shape *shape) {
    if (CAROM_APPEND(NULL, parts, (carom_part){.shape = shape, .rotation = CAROM_QUAT_IDENTITY}))
        return CAROM_OK;
    carom_shape_release(shape);
    return CAROM_NO_MEMORY;
}

/// A wall with no thickness along each edge.
static carom_status add_walls(const carom_vec *points, size_t count, bool closed, double depth,
                              part_list *parts, carom_error *error) {
    for (size_t i = 0; i + !closed < count; i++) {
        carom_vec a = points[i], b = points[(i + 1) % count];
        const carom_vec corners[] = {{a.x, a.y, -depth / 2},
                                     {b.x, b.y, -depth / 2},
                                     {b.x, b.y, depth / 2},
                                     {a.x, a.y, depth / 2}};
        carom_shape *shape = NULL;
        if (carom_equal(a, b)) continue;
        CAROM_TRY(carom_shape_hull(NULL, carom_points_from(corners, 4), &shape, error));
        CAROM_TRY(add_part(parts, shape));
    }
    return CAROM_OK;
}

static carom_status add_solid(carom_tiled_map *map, const json_t *user, carom_outline outline,
                              part_list *parts, carom_error *error) {
    const carom_vec *at = map->points.items + outline.first;
    carom_points points = carom_points_from(at, outline.count);
    double depth = fabs(map->scale.z);
    carom_bounds box;
    CAROM_TRY(carom_bounds_of(points, &box, error));
    if (outline.form == CAROM_TILED_POLYLINE)
        return add_walls(at, outline.count, false, depth, parts, error);
    box.min.z = -depth / 2, box.max.z = depth / 2;
    bool is_box = outline.form == CAROM_TILED_RECTANGLE &&
                  carom_is_axial(carom_sub(at[1], at[0])) &&
                  carom_is_axial(carom_sub(at[2], at[1]));
    carom_shape *shape = NULL;
    carom_status status = is_box ? carom_shape_box(NULL, box, &shape, error)
                                 : carom_shape_polygon(NULL, points, depth, &shape, error);
    if (status != CAROM_INVALID || is_box)
        return status == CAROM_OK ? add_part(parts, shape) : status;
    CAROM_TRY(CAROM_TILED_WARN(map, map->main, user,
                               "only the edges of a polygon collide, since %s", error->message));
    return add_walls(at, outline.count, true, depth, parts, error);
}

static carom_status make_shape(carom_tiled_map *map, const json_t *user, carom_shape **shape) {
    part_list parts = {0};
    carom_error cause;
    carom_status status = CAROM_OK;
    for (size_t i = 0; i < map->outlines.count && status == CAROM_OK; i++)
        status = add_solid(map, user, map->outlines.items[i], &parts, &cause);
    if (status == CAROM_OK && parts.count == 1) *shape = carom_shape_retain(parts.items[0].shape);
    if (status == CAROM_OK && parts.count > 1)
        status = carom_shape_compound(NULL, parts.items, parts.count, shape, &cause);
    for (size_t i = 0; i < parts.count; i++) carom_shape_release(parts.items[i].shape);
    CAROM_RELEASE(NULL, &parts);
    if (status != CAROM_INVALID) return status;
    return CAROM_TILED_FAIL(&map->main->document, user, NULL, "%s", cause.message);
}

carom_status carom_tiled_shape(carom_tiled_map *map, const json_t *user, carom_shape **shape) {
    for (size_t i = 0; i < map->outlines.count; i++) {
        const size_t head[] = {map->outlines.items[i].form, map->outlines.items[i].count};
        carom_buffer_add_bytes(&map->shapes.key, head, sizeof head);
        for (size_t k = 0; k < head[1]; k++)
            carom_key_add_vec(&map->shapes.key,
                              map->points.items[map->outlines.items[i].first + k]);
    }
    carom_made *made = NULL;
    CAROM_TRY(carom_shared_find(&map->shapes, &made));
    if (!made->known) CAROM_TRY(make_shape(map, user, &made->part.shape));
    map->outlines.count = map->points.count = 0;
    *shape = made->part.shape;
    return CAROM_OK;
}

carom_vec carom_tiled_place(const carom_tiled_map *map, carom_vec point) {
    return carom_quat_rotate(map->turn, carom_mul(point, map->scale));
}

carom_status carom_tiled_add(carom_tiled_map *map, const json_t *user, carom_level_actor actor) {
    if (!carom_in_range(actor.transform.position) || map->draft->actors.count == CAROM_MAX_NODES)
        map->draft->scene->input.line = carom_tiled_line(&map->main->document, user, NULL);
    return carom_level_add(map->draft, actor);
}
