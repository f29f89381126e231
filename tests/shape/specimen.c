#include "specimen.h"
#include "trial.h"

enum { GRID = 3, GRID_SAMPLES = GRID * GRID, HULL_POINTS = 5, MOST_PARTS = 3 };

static carom_quat some_rotation(test_rng *rng) {
    if (test_below(rng, 3) == 0) return test_rotation(rng);
    return test_below(rng, 2) ? CAROM_QUAT_IDENTITY : carom_quat_from_euler(grid_vec(rng, 2, 90));
}

static carom_shape *some_mesh(test_rng *rng) {
    static const uint32_t triangles[] = {0, 1, 3, 4, 4, 2, 1, 3, 4, 1, 2, 4, 3, 4, 6, 4, 5, 8};
    carom_vec vertices[GRID_SAMPLES];
    double roughness = PICK(rng, 0, 0.5, 0.3); // No float holds the last.
    for (int i = 0; i < GRID_SAMPLES; i++) {
        int row = i / GRID;
        vertices[i] = (carom_vec){i % GRID - 1, roughness * grid_vec(rng, 2, 1).y, row - 1};
    }
    carom_shape *shape = NULL;
    assert_ok(carom_shape_mesh(NULL, carom_points_from(vertices, GRID_SAMPLES), triangles,
                               CAROM_COUNT_OF(triangles) / 3, &shape, NULL));
    return shape;
}

static carom_shape *some_leaf(test_rng *rng, carom_shape_kind kind) {
    carom_shape *shape = NULL;
    carom_vec points[GRID_SAMPLES];
    double heights[GRID_SAMPLES];
    double size = PICK(rng, 1, 1, 1, 0.001);
    for (int i = 0; i < GRID_SAMPLES; i++) {
        points[i] = grid_vec(rng, 2, size / 2);
        heights[i] = points[i].y / size;
    }
    carom_bounds box = {carom_vec_least(points[0], points[1]),
                        carom_vec_most(points[0], points[1])};
    double radius = PICK(rng, 0, 0.25, 0.5, 0.5) * size;
    carom_vec extent = {4, PICK(rng, 0, 1, 1), 2};
    switch (kind) {
    case CAROM_SHAPE_BOX: assert_ok(carom_shape_box(NULL, box, &shape, NULL)); break;
    case CAROM_SHAPE_AABB: assert_ok(carom_shape_aabb(NULL, box, &shape, NULL)); break;
    case CAROM_SHAPE_SPHERE: assert_ok(carom_shape_sphere(NULL, radius, &shape, NULL)); break;
    case CAROM_SHAPE_CAPSULE:
        assert_ok(carom_shape_capsule(NULL, radius, 2 * size, &shape, NULL));
        break;
    case CAROM_SHAPE_HULL:
        assert_ok(carom_shape_hull(NULL, carom_points_from(points, HULL_POINTS), &shape, NULL));
        break;
    case CAROM_SHAPE_HEIGHTFIELD:
        assert_ok(carom_shape_heightfield(NULL, heights, GRID, GRID, extent, &shape, NULL));
        break;
    default: shape = some_mesh(rng);
    }
    return shape;
}

static carom_shape *some_compound(test_rng *rng, bool surfaces) {
    carom_part parts[MOST_PARTS];
    size_t count = 1 + test_below(rng, MOST_PARTS);
    for (size_t i = 0; i < count; i++) {
        parts[i] = (carom_part){some_leaf(rng, test_below(rng, surfaces ? 7 : 5))};
        parts[i].position = grid_vec(rng, 2, 0.5);
        parts[i].rotation = some_rotation(rng);
    }
    carom_shape *shape = NULL;
    assert_ok(carom_shape_compound(NULL, parts, count, &shape, NULL));
    for (size_t i = 0; i < count; i++) carom_shape_release(parts[i].shape);
    return shape;
}

/// A part of a specimen, on its way to becoming bodies.
typedef struct {
    specimen *made;
    carom_vec offset;
    carom_part part;
    uint32_t index;
} placing;

static wide place(const placing *how, carom_vec local) {
    const carom_transform *transform = &how->made->transform;
    wide v = wide_step(widen(how->part.position), wide_turn(how->part.rotation, widen(local)), 1);
    v = (wide){v.x * transform->scale.x, v.y * transform->scale.y, v.z * transform->scale.z};
    return wide_step(widen(how->offset), wide_turn(transform->rotation, v), 1);
}

static body *add_body(const placing *how, const carom_vec *points, int count, uint32_t triangle) {
    specimen *made = how->made;
    wide placed[6];
    for (int i = 0; i < count; i++) placed[i] = place(how, points[i]);
    made->aligned[made->count] = false;
    made->parts[made->count] = how->index;
    made->triangles[made->count] = triangle;
    made->bodies[made->count] = body_of_points(placed, count);
    return &made->bodies[made->count++];
}

static void add_box(const placing *how, carom_bounds box, bool aligned) {
    carom_vec middle = carom_lerp(box.min, box.max, 0.5);
    const carom_vec faces[3] = {{box.max.x, middle.y, middle.z},
                                {middle.x, box.max.y, middle.z},
                                {middle.x, middle.y, box.max.z}};
    wide center = place(how, middle);
    wide axes[3];
    for (int i = 0; i < 3; i++) axes[i] = wide_step(place(how, faces[i]), center, -1);
    int index = how->made->count;
    body *added = add_body(how, NULL, 0, CAROM_NO_INDEX);
    *added = how->made->unaligned[index] = body_of_box(center, axes);
    if (aligned) *added = body_round_box(added);
    how->made->aligned[index] = aligned;
}

/// A column under each triangle, deeper than any test goes.
static void add_columns(const placing *how, const carom_shape_info *info) {
    static const int corners[2][3] = {{0, 1, GRID}, {1, GRID, GRID + 1}};
    how->made->terrain = true;
    for (int triangle = 0; triangle < 2 * (GRID - 1) * (GRID - 1); triangle++) {
        int cell = triangle / 2;
        carom_vec points[6];
        for (int i = 0; i < 3; i++) {
            int sample = cell / (GRID - 1) * GRID + cell % (GRID - 1) + corners[triangle % 2][i];
            int row = sample / GRID;
            carom_vec unit = {sample % GRID / (GRID - 1.0) - 0.5, info->heights[sample],
                              row / (GRID - 1.0) - 0.5};
            points[i] = carom_mul(unit, info->size);
            points[i + 3] = carom_sub(points[i], (carom_vec){0, 4096, 0});
        }
        body *column = add_body(how, points, 6, triangle);
        column->directions[3] = wide_step(column->vertices[3], column->vertices[0], -1);
        column->direction_count = 4;
    }
}

static void add_bodies(const placing *how) {
    const carom_shape_info *info = carom_shape_describe(how->part.shape);
    if (info->round) {
        double half = info->height / 2 - info->radius;
        const carom_vec ends[2] = {{0, -half, 0}, {0, half, 0}};
        add_body(how, ends, 2, CAROM_NO_INDEX)->radius =
            info->radius * fabs(how->made->transform.scale.x);
    } else if (info->kind == CAROM_SHAPE_HULL) {
        add_body(how, info->vertices, (int)info->vertex_count, CAROM_NO_INDEX);
    } else if (info->kind == CAROM_SHAPE_HEIGHTFIELD) {
        add_columns(how, info);
    } else if (info->kind != CAROM_SHAPE_MESH) {
        add_box(how, info->bounds, info->kind == CAROM_SHAPE_AABB);
    }
    for (size_t i = 0; info->kind == CAROM_SHAPE_MESH && i < info->triangle_count; i++) {
        const uint32_t *index = &info->triangles[3 * i];
        const carom_vec corners[3] = {info->vertices[index[0]], info->vertices[index[1]],
                                      info->vertices[index[2]]};
        if (index[0] != index[1]) add_body(how, corners, 3, i);
    }
}

void specimen_make(test_rng *rng, carom_shape_kind kind, bool surfaces, carom_vec origin,
                   specimen *made) {
    made->shape =
        kind == CAROM_SHAPE_COMPOUND ? some_compound(rng, surfaces) : some_leaf(rng, kind);
    const carom_shape_info *info = carom_shape_describe(made->shape);
    carom_vec scale = {1, 1, 1};
    if (test_below(rng, 2)) {
        scale.x = PICK(rng, -1, 0.5, 2);
        scale.y = info->round ? fabs(scale.x) : PICK(rng, -2, 1, 0.5);
        scale.z = info->round ? -scale.x : PICK(rng, -0.5, 1, 3);
    }
    carom_vec position =
        carom_add(origin, test_below(rng, 2) ? grid_vec(rng, 2, 0.5) : test_vec(rng, 1.5));
    made->transform = (carom_transform){position, some_rotation(rng), scale};
    made->placed = carom_place(made->shape, &made->transform);
    made->count = 0;
    made->terrain = false;
    placing how = {made,
                   carom_sub(position, origin),
                   {made->shape, .rotation = CAROM_QUAT_IDENTITY},
                   CAROM_NO_INDEX};
    if (kind != CAROM_SHAPE_COMPOUND) add_bodies(&how);
    for (how.index = 0; how.index < info->part_count; how.index++) {
        how.part = info->parts[how.index];
        add_bodies(&how);
    }
}

void specimen_make_volume(test_rng *rng, specimen *made) {
    const carom_shape_info *hull = carom_shape_describe(made->shape);
    if (oracle_gap(&made->bodies[0], &made->bodies[0]) > -1e-5) return;
    uint32_t triangles[6 * HULL_POINTS];
    for (size_t i = 0; i < 3 * hull->triangle_count; i += 3) {
        bool flipped = test_below(rng, 2);
        for (size_t j = 0; j < 3; j++)
            triangles[i + j] = hull->triangles[i + (flipped ? 2 - j : j)];
    }
    carom_shape *mesh = NULL;
    assert_ok(carom_shape_mesh(NULL, carom_points_from(hull->vertices, hull->vertex_count),
                               triangles, hull->triangle_count, &mesh, NULL));
    carom_shape_release(made->shape);
    made->placed.shape = made->shape = mesh;
    made->placed.solid = true;
}

void specimen_move(specimen *made, carom_vec delta) {
    carom_vec to = carom_add(made->placed.position, delta);
    delta = carom_sub(to, made->placed.position);
    made->transform.position = made->placed.position = to;
    for (int i = 0; i < made->count; i++) {
        made->bodies[i] = body_moved(made->bodies[i], delta, 1);
        if (made->aligned[i]) made->unaligned[i] = body_moved(made->unaligned[i], delta, 1);
    }
}

double specimen_body_gap(const body *shape, const specimen *b, double enough) {
    for (int i = 0; i < b->count; i++) enough = fmin(enough, oracle_gap(shape, &b->bodies[i]));
    return enough;
}

double specimen_gap(const specimen *a, carom_vec delta, double fraction, const specimen *b) {
    double least = INFINITY;
    for (int i = 0; i < a->count; i++) {
        body moved = body_moved(a->bodies[i], delta, fraction);
        least = specimen_body_gap(&moved, b, least);
    }
    return least;
}
