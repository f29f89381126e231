#include "scene.h"

enum { MOST_SHAPES = 256, SAMPLES = FLOOR_SIDE + 1 };

static carom_shape *shapes[MOST_SHAPES];
static size_t shape_count;

static carom_shape **next(void) {
    assert_true(shape_count < MOST_SHAPES);
    return &shapes[shape_count++];
}

static carom_shape *made(carom_status status) {
    assert_ok(status);
    return shapes[shape_count - 1];
}

int scene_clear(__attribute__((unused)) void **state) {
    for (; shape_count > 0; shapes[shape_count] = NULL) carom_shape_release(shapes[--shape_count]);
    return 0;
}

static carom_bounds centred(double x, double y, double z) {
    return (carom_bounds){{-x / 2, -y / 2, -z / 2}, {x / 2, y / 2, z / 2}};
}

carom_shape *box_of(double x, double y, double z) {
    return made(carom_shape_box(NULL, centred(x, y, z), next(), NULL));
}

carom_shape *aabb_of(double x, double y, double z) {
    return made(carom_shape_aabb(NULL, centred(x, y, z), next(), NULL));
}

carom_shape *ball_of(double radius) {
    return made(carom_shape_sphere(NULL, radius, next(), NULL));
}

carom_shape *capsule_of(double radius, double height) {
    return made(carom_shape_capsule(NULL, radius, height, next(), NULL));
}

carom_shape *hull_of(const carom_vec *points, size_t count) {
    return made(carom_shape_hull(NULL, carom_points_from(points, count), next(), NULL));
}

carom_shape *mesh_of(const carom_vec *vertices, size_t vertex_count, const uint32_t *triangles,
                     size_t triangle_count) {
    return made(carom_shape_mesh(NULL, carom_points_from(vertices, vertex_count), triangles,
                                 triangle_count, next(), NULL));
}

const uint32_t box_triangles[36] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                    2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};

carom_shape *box_mesh_of(double x, double y, double z) {
    carom_vec corners[8];
    carom_bounds_corners(centred(x, y, z), NULL, corners);
    return mesh_of(corners, 8, box_triangles, 12);
}

carom_shape *field_of(const double *heights, size_t columns, size_t rows, carom_vec size) {
    return made(carom_shape_heightfield(NULL, heights, columns, rows, size, next(), NULL));
}

carom_shape *compound_of(const carom_part *parts, size_t count) {
    return made(carom_shape_compound(NULL, parts, count, next(), NULL));
}

carom_shape *floor_of(floor_kind kind, double bump) {
    double heights[SAMPLES * SAMPLES];
    carom_vec vertices[SAMPLES * SAMPLES];
    uint32_t triangles[2 * FLOOR_SIDE * FLOOR_SIDE][3];
    carom_part tiles[FLOOR_SIDE * FLOOR_SIDE];
    carom_shape *tile = box_of(1, 1, 1);
    size_t count = 0;
    for (uint32_t i = 0; i < SAMPLES * SAMPLES; i++) {
        uint32_t row = i / SAMPLES;
        heights[i] = i % 2 * bump;
        vertices[i] = VEC(i % SAMPLES - FLOOR_SIDE / 2.0, heights[i], row - FLOOR_SIDE / 2.0);
        if (row == FLOOR_SIDE || i % SAMPLES == FLOOR_SIDE) continue;
        tiles[count] = (carom_part){tile, carom_add(vertices[i], VEC(0.5, -0.5, 0.5))};
        // The two halves are wound opposite ways, which must make no difference.
        const uint32_t halves[6] = {i, i + SAMPLES, i + 1, i + 1, i + SAMPLES + 1, i + SAMPLES};
        for (int j = 0; j < 6; j++) triangles[2 * count + j / 3][j % 3] = halves[j];
        count++;
    }
    if (kind == FLOOR_COMPOUND) return compound_of(tiles, count);
    if (kind == FLOOR_MESH)
        return mesh_of(vertices, CAROM_COUNT_OF(vertices), triangles[0], 2 * count);
    return field_of(heights, SAMPLES, SAMPLES, VEC(FLOOR_SIDE, 1, FLOOR_SIDE));
}

carom_placed at(const carom_shape *shape, carom_vec position) {
    return posed(shape, position, CAROM_VEC_ZERO, VEC(1, 1, 1));
}

carom_placed posed(const carom_shape *shape, carom_vec position, carom_vec degrees,
                   carom_vec scale) {
    return carom_place(shape, &(carom_transform){position, carom_quat_from_euler(degrees), scale});
}

tally walk(carom_placed a, carom_vec delta, int steps, carom_placed b) {
    tally count = {0};
    carom_intervals intervals = {0};
    bool open = carom_pair_overlaps(&a, &b);
    for (int step = 0; step < steps; step++) {
        assert_true(carom_pair_intervals(NULL, &a, delta, &b, &intervals));
        assert_int_equal(intervals.count > 0 && intervals.items[0].open_at_start, open);
        for (size_t i = 0; i < intervals.count; i++) {
            carom_interval interval = intervals.items[i];
            if (!interval.open_at_start && count.begins++ == 0)
                count.first_begin = step + interval.enter;
            if (!interval.open_at_end) count.ends++, count.last_end = step + interval.leave;
            open = interval.open_at_end;
        }
        a.position = carom_add(a.position, delta);
        assert_int_equal(carom_pair_overlaps(&a, &b), open);
    }
    CAROM_RELEASE(NULL, &intervals);
    return count;
}
