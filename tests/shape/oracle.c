#include "oracle.h"

wide widen(carom_vec v) {
    return (wide){v.x, v.y, v.z};
}

wide wide_step(wide a, wide b, long double factor) {
    return (wide){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static long double dot(wide a, wide b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static wide cross(wide a, wide b) {
    return (wide){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

wide wide_turn(carom_quat rotation, wide v) {
    wide axis = {rotation.x, rotation.y, rotation.z};
    long double twice = 2 / (dot(axis, axis) + (long double)rotation.w * rotation.w);
    wide once = cross(axis, v);
    return wide_step(wide_step(v, once, twice * rotation.w), cross(axis, once), twice);
}

body body_of_points(const wide *points, int count) {
    body shape = {.vertex_count = count};
    for (int i = 0; i < count; i++) {
        shape.vertices[i] = points[i];
        for (int j = 0; j < i; j++)
            shape.directions[shape.direction_count++] = wide_step(points[i], points[j], -1);
    }
    return shape;
}

body body_of_box(wide center, const wide axes[3]) {
    body shape = {.directions = {axes[0], axes[1], axes[2]}, 8, 3};
    for (int i = 0; i < 8; i++) {
        shape.vertices[i] = center;
        for (int j = 0; j < 3; j++)
            shape.vertices[i] = wide_step(shape.vertices[i], axes[j], i >> j & 1 ? 1 : -1);
    }
    return shape;
}

body body_round_box(const body *box) {
    wide half = {0, 0, 0};
    for (const wide *axis = box->directions; axis < box->directions + 3; axis++)
        half = wide_step(half, (wide){fabsl(axis->x), fabsl(axis->y), fabsl(axis->z)}, 1);
    wide center =
        wide_step(box->vertices[0], wide_step(box->vertices[7], box->vertices[0], -1), 0.5);
    return body_of_box(center, (wide[]){{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}});
}

body body_moved(body shape, carom_vec delta, double fraction) {
    for (int i = 0; i < shape.vertex_count; i++)
        shape.vertices[i] = wide_step(shape.vertices[i], widen(delta), fraction);
    return shape;
}

body body_swept(body shape, carom_vec delta, double fraction) {
    for (int i = 0; i < shape.vertex_count; i++)
        shape.vertices[shape.vertex_count + i] =
            wide_step(shape.vertices[i], widen(delta), fraction);
    shape.vertex_count *= 2;
    shape.directions[shape.direction_count++] = widen(delta);
    return shape;
}

static long double furthest(const body *shape, wide direction) {
    long double most = -INFINITY;
    for (int i = 0; i < shape->vertex_count; i++) {
        long double along = dot(shape->vertices[i], direction);
        if (along > most) most = along;
    }
    return most;
}

double oracle_extent(const body *shape, carom_vec direction) {
    return (double)(furthest(shape, widen(direction)) + shape->radius);
}

double oracle_separation(const body *a, const body *b, carom_vec normal) {
    wide back = {-normal.x, -normal.y, -normal.z};
    return (double)(-furthest(a, back) - furthest(b, widen(normal)) - a->radius - b->radius);
}

/// Every vertex of one body less every vertex of the other.
typedef struct {
    wide points[BODY_VERTICES * BODY_VERTICES];
    int count;
    int spoilers[2]; ///< The last points to rule out a direction, which often rule out the next.
    long double best;
} differences;

static void try_direction(differences *all, wide direction) {
    long double square = dot(direction, direction);
    if (square == 0) return;
    long double needed = all->best * fabsl(all->best) * square;
    long double least = INFINITY;
    for (int i = -2; i < all->count; i++) {
        long double along = dot(all->points[i < 0 ? all->spoilers[i + 2] : i], direction);
        if (along < least) least = along;
        if (along * fabsl(along) > needed) continue;
        if (i >= 0) all->spoilers[1] = all->spoilers[0], all->spoilers[0] = i;
        return;
    }
    all->best = least / sqrtl(square);
}

double oracle_gap(const body *a, const body *b) {
    differences all;
    all.count = all.spoilers[0] = all.spoilers[1] = 0;
    all.best = -INFINITY;
    for (int i = 0; i < a->vertex_count; i++)
        for (int j = 0; j < b->vertex_count; j++)
            all.points[all.count++] = wide_step(a->vertices[i], b->vertices[j], -1);
    // Two spare directions give a difference that is only a point or a line some normal.
    wide edges[2 * BODY_DIRECTIONS + 2] = {{1, 0, 0}, {0, 1, 0}};
    int count = 2;
    for (int i = 0; i < a->direction_count; i++) edges[count++] = a->directions[i];
    for (int i = 0; i < b->direction_count; i++) edges[count++] = b->directions[i];
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++) try_direction(&all, cross(edges[i], edges[j]));
    bool may_be_apart = all.best > -1e-9;
    for (int i = 0; i < all.count && may_be_apart; i++) {
        try_direction(&all, all.points[i]);
        for (int j = 2; j < count; j++)
            try_direction(&all, cross(cross(edges[j], all.points[i]), edges[j]));
    }
    return (double)(all.best - a->radius - b->radius);
}

double oracle_point_gap(carom_vec point, const body *shape) {
    body dot_there = {.vertices = {widen(point)}, .vertex_count = 1};
    return oracle_gap(&dot_there, shape);
}
