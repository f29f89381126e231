#include "soak/level.h"

static void add(level *l, carom_shape *shape, carom_vec position, carom_quat rotation) {
    carom_actor_def def = fixed(shape, position);
    def.rotation = rotation;
    soup_add(&l->surface, shape, &(carom_transform){position, rotation, def.scale});
    assert_true(CAROM_APPEND(NULL, &l->pieces, def));
}

static level empty_room(scene *s) {
    const carom_vec axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    level l = {.closed = true};
    for (int i = 0; i < 6; i++) {
        carom_vec size = carom_add_scaled(V(32, 32, 32), axes[i / 2], 0.02 - 32);
        carom_vec at = carom_add_scaled(V(0, ROOM - 0.01, 0), axes[i / 2], i % 2 ? ROOM : -ROOM);
        add(&l, box(s, size.x, size.y, size.z), at, CAROM_QUAT_IDENTITY);
    }
    return l;
}

static carom_vec on_the_floor(test_rng *rng) {
    return carom_mul(test_vec(rng, ROOM), V(1, 0, 1));
}

level level_of_wedges(scene *s, test_rng *rng) {
    level l = empty_room(s);
    // Slabs that lean into the floor and into each other make wedges of every angle.
    for (int i = 0; i < 12; i++) {
        carom_vec at = on_the_floor(rng);
        at.y = test_between(rng, 0, 1);
        add(&l, i % 2 ? box(s, 6, 0.3, 6) : grid_mesh(s, 5, 5), at,
            carom_quat_from_euler(test_vec(rng, i % 3 ? 25 : 90)));
    }
    soup_index(&l.surface);
    return l;
}

/// A patch 8 m square: a mesh whose corners are shaken, or a heightfield of flat cells.
static carom_shape *bumps(scene *s, test_rng *rng) {
    enum { SIDE = 13, CORNERS = SIDE * SIDE };
    double height = test_between(rng, 0.05, 0.6), heights[CORNERS], waves[2 * SIDE];
    const carom_shape_info *grid = carom_shape_describe(grid_mesh(s, SIDE - 1, SIDE - 1));
    carom_vec corners[CORNERS];
    for (int i = 0; i < 2 * SIDE; i++) waves[i] = test_between(rng, -0.2, 0.5);
    for (int i = 0; i < CORNERS; i++) {
        heights[i] = waves[i % SIDE] + waves[SIDE + i / SIDE];
        carom_vec shaken = carom_add(grid->vertices[i], test_vec(rng, 0.45));
        corners[i] = carom_mul(carom_add(shaken, V(-6, 0.3, -6)), V(0.67, height, 0.67));
    }
    carom_shape *shape = NULL;
    if (test_below(rng, 3) == 0)
        assert_ok(
            carom_shape_heightfield(NULL, heights, SIDE, SIDE, V(8, height, 8), &shape, NULL));
    else
        assert_ok(carom_shape_mesh(NULL, carom_points_from(corners, CORNERS), grid->triangles,
                                   grid->triangle_count, &shape, NULL));
    return scene_keep(s, shape);
}

static carom_shape *rock(scene *s, test_rng *rng) {
    carom_vec points[10], size = carom_add(V(0.9, 0.6, 0.9), test_vec(rng, 0.5));
    for (int i = 0; i < 10; i++) points[i] = carom_mul(test_direction(rng), size);
    carom_shape *shape = NULL;
    assert_ok(carom_shape_hull(NULL, carom_points_from(points, 10), &shape, NULL));
    return scene_keep(s, shape);
}

typedef enum { LEDGE, ROCK, STAIRS, CREASE, OVERHANG, FEATURES } feature;

static void add_feature(level *l, scene *s, test_rng *rng, feature kind) {
    carom_vec at = on_the_floor(rng);
    double yaw = test_below(rng, 3) ? test_between(rng, 0, 360) : 0;
    double share = test_between(rng, 0, 1), other = test_between(rng, 0, 1);
    carom_quat turn = carom_quat_from_euler(V(0, yaw, 0));
    if (kind == LEDGE)
        add(l, box(s, 1 + 2 * other, 0.02 + 1.6 * share, 2), at,
            test_below(rng, 2) ? turn : carom_quat_from_euler(V(20 * other, yaw, 8 * share)));
    for (int i = 0; kind == ROCK && i < 3; i++) {
        carom_vec spot = carom_add_scaled(at, on_the_floor(rng), 0.15);
        add(l, rock(s, rng), spot, turn);
    }
    for (int i = 1; kind == STAIRS && i <= 6; i++) {
        double tread = 0.12 + 0.4 * other, rise = 0.05 + 0.35 * share;
        add(l, box(s, tread, 2 * i * rise, 2),
            carom_add(at, carom_quat_rotate(turn, V(i * tread, 0, 0))), turn);
    }
    for (int i = 0; kind == CREASE && i < 2; i++)
        add(l, box(s, 2.5, 0.1, 3), carom_add(at, V(0, 0.2, 0)),
            carom_quat_from_euler(V(30 * other, yaw, i ? -20 - 60 * share : 30 + 45 * other)));
    if (kind == OVERHANG)
        add(l, box(s, 3, 0.2, 2), carom_add(at, V(0, 0.6 + 1.5 * share, 0)),
            carom_quat_from_euler(V(0, yaw, 60 * other * other)));
}

/// The same surface, with every piece's triangles in one mesh.
static level merged(scene *s, level from) {
    CAROM_ARRAY(carom_vec) corners = {0};
    CAROM_ARRAY(uint32_t) indices = {0};
    for (uint32_t i = 0; i < 3 * from.surface.triangles.count; i++) {
        carom_vec corner = from.surface.triangles.items[i / 3].corners[i % 3];
        assert_true(CAROM_APPEND(NULL, &corners, corner));
        assert_true(CAROM_APPEND(NULL, &indices, i));
    }
    carom_shape *mesh = NULL;
    assert_ok(carom_shape_mesh(NULL, carom_points_from(corners.items, corners.count), indices.items,
                               indices.count / 3, &mesh, NULL));
    CAROM_RELEASE(NULL, &corners);
    CAROM_RELEASE(NULL, &indices);
    level_free(&from);
    level l = level_of_shape(scene_keep(s, mesh));
    l.closed = true;
    return l;
}

level level_of_rough_ground(scene *s, test_rng *rng) {
    level l = empty_room(s);
    add(&l, bumps(s, rng), V(4, 0, 4), CAROM_QUAT_IDENTITY);
    add(&l, bumps(s, rng), V(-4, 0, -4), CAROM_QUAT_IDENTITY);
    for (int i = 0; i < 4 * FEATURES; i++) add_feature(&l, s, rng, (feature)(i % FEATURES));
    if (test_below(rng, 2)) return merged(s, l);
    soup_index(&l.surface);
    return l;
}

level level_of_shape(carom_shape *shape) {
    level l = {0};
    add(&l, shape, CAROM_VEC_ZERO, CAROM_QUAT_IDENTITY);
    soup_index(&l.surface);
    return l;
}

void level_free(level *l) {
    CAROM_RELEASE(NULL, &l->pieces);
    soup_free(&l->surface);
}
