#include "oracle/solid.h"

static void find_box(solid *s) {
    s->box = (carom_bounds){s->corners[0], s->corners[0]};
    for (int i = 1; i < s->corner_count; i++) s->box = box_including(s->box, s->corners[i]);
    s->box = box_grown(s->box, s->radius);
}

solid solid_box(carom_vec middle, carom_vec half) {
    solid s = {SOLID_BOX,
               8,
               3,
               3,
               .faces = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
               .edges = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (int i = 0; i < 8; i++) {
        carom_vec signs = {i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1};
        s.corners[i] = carom_add(middle, carom_mul(half, signs));
    }
    find_box(&s);
    return s;
}

solid solid_capsule(double radius, double half) {
    solid s = {SOLID_BALL, 1, .radius = radius};
    if (half > 0)
        s = (solid){SOLID_CAPSULE,
                    2,
                    0,
                    1,
                    radius,
                    .edges = {{0, 1, 0}},
                    .corners = {{0, -half, 0}, {0, half, 0}}};
    find_box(&s);
    return s;
}

solid solid_prism(double radius, double half) {
    solid s = {SOLID_HULL, 16, 5, 5, .faces[4] = {0, 1, 0}, .edges[4] = {0, 1, 0}};
    for (int i = 0; i < 16; i++) {
        double sine, cosine;
        carom_sin_cos_degrees(45 * (i % 8), &sine, &cosine);
        s.corners[i] = V(radius * cosine, i < 8 ? -half : half, radius * sine);
    }
    for (int i = 0; i < 4; i++) {
        s.edges[i] = carom_sub(s.corners[i + 1], s.corners[i]);
        s.faces[i] = carom_cross(s.edges[i], V(0, 1, 0));
    }
    find_box(&s);
    return s;
}

solid solid_tetrahedron(const carom_vec corners[4]) {
    solid s = {SOLID_HULL, 4, 4};
    for (int i = 0; i < 4; i++) {
        s.corners[i] = corners[i];
        s.faces[i] = carom_cross(carom_sub(corners[(i + 1) % 4], corners[i]),
                                 carom_sub(corners[(i + 2) % 4], corners[i]));
        for (int k = 0; k < i; k++) s.edges[s.edge_count++] = carom_sub(corners[i], corners[k]);
    }
    find_box(&s);
    return s;
}

void solid_set_triangle(solid *s, const carom_vec corners[3]) {
    s->kind = SOLID_HULL;
    s->corner_count = s->edge_count = 3;
    s->face_count = 1;
    s->radius = 0;
    for (int i = 0; i < 3; i++) {
        s->corners[i] = corners[i];
        s->edges[i] = carom_sub(corners[(i + 1) % 3], corners[i]);
    }
    s->faces[0] = carom_cross(s->edges[0], s->edges[1]);
    find_box(s);
}

carom_shape *solid_shape(scene *s, const solid *from) {
    if (from->kind == SOLID_BALL) return ball(s, from->radius);
    if (from->kind == SOLID_CAPSULE) return capsule(s, from->radius, 2 * from->box.max.y);
    carom_shape *shape = NULL;
    carom_points corners = carom_points_from(from->corners, (size_t)from->corner_count);
    assert_ok(from->kind == SOLID_BOX ? carom_shape_box(NULL, from->box, &shape, NULL)
                                      : carom_shape_hull(NULL, corners, &shape, NULL));
    return scene_keep(s, shape);
}

static carom_vec combine(const carom_vec *axes, carom_vec v) {
    return carom_add_scaled(carom_add_scaled(carom_scale(axes[0], v.x), axes[1], v.y), axes[2],
                            v.z);
}

void solid_place(solid *placed, const solid *from, const carom_transform *transform) {
    double x = transform->rotation.x, y = transform->rotation.y, z = transform->rotation.z;
    double w = transform->rotation.w, scale = transform->scale.x;
    const carom_vec axes[] = {{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                              {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                              {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
    placed->kind = from->kind;
    placed->corner_count = from->corner_count;
    placed->face_count = from->face_count;
    placed->edge_count = from->edge_count;
    placed->radius = from->radius * fabs(scale);
    for (int i = 0; i < from->face_count; i++) placed->faces[i] = combine(axes, from->faces[i]);
    for (int i = 0; i < from->edge_count; i++) placed->edges[i] = combine(axes, from->edges[i]);
    for (int i = 0; i < from->corner_count; i++)
        placed->corners[i] =
            carom_add_scaled(transform->position, combine(axes, from->corners[i]), scale);
    find_box(placed);
}

solid solid_shifted(const solid *from, carom_vec offset) {
    solid s = *from;
    for (int i = 0; i < s.corner_count; i++) s.corners[i] = carom_add(s.corners[i], offset);
    find_box(&s);
    return s;
}

double solid_reach(const solid *s) {
    double reach = 0;
    for (int i = 0; i < s->corner_count; i++) reach = greater(reach, carom_length(s->corners[i]));
    return reach + s->radius;
}

typedef struct {
    double least, most;
} span;

static span shadow(const solid *s, carom_vec axis) {
    span along = {INFINITY, -INFINITY};
    for (int i = 0; i < s->corner_count; i++) {
        double at = carom_dot(s->corners[i], axis);
        along = (span){lesser(along.least, at), greater(along.most, at)};
    }
    return along;
}

double solid_lowest(const solid *s, carom_vec direction) {
    return shadow(s, direction).least - s->radius;
}

typedef struct {
    const solid *a, *b;
    double widest, enough;
} search;

/// Returns whether the search can stop.
static bool try_axis(search *s, carom_vec axis) {
    double length = carom_length(axis);
    if (length < 1e-100) return false;
    span a = shadow(s->a, axis), b = shadow(s->b, axis);
    double apart = greater(a.least - b.most, b.least - a.most) / length;
    s->widest = greater(s->widest, apart - s->a->radius - s->b->radius);
    return s->widest > s->enough;
}

/// The axes from a corner to a corner, and squarely to an edge through it.
static bool try_corners(search *s, carom_vec between) {
    const solid *both[] = {s->a, s->b};
    for (int k = 0; k < 2; k++)
        for (const carom_vec *e = both[k]->edges; e < both[k]->edges + both[k]->edge_count; e++)
            if (try_axis(s, carom_cross(*e, carom_cross(between, *e)))) return true;
    return try_axis(s, between);
}

double solid_gap(const solid *a, const solid *b, double enough) {
    search s = {a, b, -INFINITY, enough};
    for (int i = 0; i < b->face_count; i++)
        if (try_axis(&s, b->faces[i])) return s.widest;
    for (int i = 0; i < a->face_count; i++)
        if (try_axis(&s, a->faces[i])) return s.widest;
    for (int i = 0; i < a->edge_count; i++)
        for (int k = 0; k < b->edge_count; k++)
            if (try_axis(&s, carom_cross(a->edges[i], b->edges[k]))) return s.widest;
    if (a->radius + b->radius == 0) return s.widest;
    for (int i = 0; i < a->corner_count; i++)
        for (int k = 0; k < b->corner_count; k++)
            if (try_corners(&s, carom_sub(a->corners[i], b->corners[k]))) return s.widest;
    // Balls with one centre have given no axis so far.
    try_axis(&s, V(1, 0, 0));
    return s.widest;
}
