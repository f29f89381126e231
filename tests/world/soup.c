#include "soup.h"
#include "support/test.h"

enum { COLUMNS = 64 };

static carom_bounds around(const carom_vec *points, size_t count, double margin) {
    carom_bounds box = {points[0], points[0]};
    for (const carom_vec *p = points; p < points + count; p++) {
        box.min = (carom_vec){fmin(box.min.x, p->x - margin), fmin(box.min.y, p->y - margin),
                              fmin(box.min.z, p->z - margin)};
        box.max = (carom_vec){fmax(box.max.x, p->x + margin), fmax(box.max.y, p->y + margin),
                              fmax(box.max.z, p->z + margin)};
    }
    return box;
}

void soup_add(soup *s, const carom_shape *shape, const carom_transform *transform) {
    static const uint32_t box_indices[] = {0, 1, 2, 1, 2, 3, 4, 5, 6, 5, 6, 7, 0, 1, 4, 1, 4, 5,
                                           2, 3, 6, 3, 6, 7, 0, 2, 4, 2, 4, 6, 1, 3, 5, 3, 5, 7};
    const carom_shape_info *info = carom_shape_describe(shape);
    bool mesh = info->kind == CAROM_SHAPE_MESH;
    carom_vec box_corners[8];
    carom_bounds_corners(info->bounds, NULL, box_corners);
    for (size_t i = 0; i < (mesh ? info->triangle_count : 12); i++) {
        soup_triangle t;
        for (size_t k = 0; k < 3; k++)
            t.corners[k] =
                carom_transform_point(transform, mesh ? info->vertices[info->triangles[3 * i + k]]
                                                      : box_corners[box_indices[3 * i + k]]);
        t.box = around(t.corners, 3, 0);
        s->box = s->triangles.count == 0
                     ? t.box
                     : around((carom_vec[]){s->box.min, s->box.max, t.box.min, t.box.max}, 4, 0);
        carom_vec twice_area = carom_cross(carom_sub(t.corners[1], t.corners[0]),
                                           carom_sub(t.corners[2], t.corners[0]));
        if (carom_length(twice_area) > 1e-12) assert_true(CAROM_APPEND(NULL, &s->triangles, t));
    }
}

typedef struct {
    int x0, x1, z0, z1;
} patch;

static int column(double value, double least, double most) {
    return (int)fmin(fmax((value - least) / (most - least) * COLUMNS, 0), COLUMNS - 1);
}

static patch patch_of(const soup *s, carom_bounds box) {
    return (patch){column(box.min.x, s->box.min.x, s->box.max.x),
                   column(box.max.x, s->box.min.x, s->box.max.x),
                   column(box.min.z, s->box.min.z, s->box.max.z),
                   column(box.max.z, s->box.min.z, s->box.max.z)};
}

void soup_file(soup *s) {
    s->columns = carom_allocate(NULL, (size_t)COLUMNS * COLUMNS, sizeof *s->columns);
    for (uint32_t i = 0; i < s->triangles.count; i++) {
        patch p = patch_of(s, s->triangles.items[i].box);
        for (int x = p.x0; x <= p.x1; x++)
            for (int z = p.z0; z <= p.z1; z++)
                assert_true(CAROM_APPEND(NULL, &s->columns[x * COLUMNS + z], i));
    }
}

void soup_free(soup *s) {
    for (int i = 0; s->columns && i < COLUMNS * COLUMNS; i++) CAROM_RELEASE(NULL, &s->columns[i]);
    carom_free(NULL, s->columns);
    CAROM_RELEASE(NULL, &s->triangles);
    *s = (soup){0};
}

typedef bool (*triangle_test)(const carom_vec *corners, const void *subject);

static bool passes(const soup_triangle *t, carom_bounds box, triangle_test test,
                   const void *subject) {
    return carom_bounds_overlap(t->box, box) && test(t->corners, subject);
}

static bool any_triangle(const soup *s, carom_bounds box, triangle_test test, const void *subject) {
    if (!carom_bounds_overlap(s->box, box)) return false;
    for (size_t i = 0; !s->columns && i < s->triangles.count; i++)
        if (passes(&s->triangles.items[i], box, test, subject)) return true;
    patch p = patch_of(s, box);
    for (int x = p.x0; s->columns && x <= p.x1; x++)
        for (int at = x * COLUMNS + p.z0; at <= x * COLUMNS + p.z1; at++)
            for (size_t i = 0; i < s->columns[at].count; i++)
                if (passes(&s->triangles.items[s->columns[at].items[i]], box, test, subject))
                    return true;
    return false;
}

static carom_vec normal_of(const carom_vec *t) {
    return carom_normalized(carom_cross(carom_sub(t[1], t[0]), carom_sub(t[2], t[0])));
}

/// Whether the point is over the triangle, edges included.
static bool over(const carom_vec *t, carom_vec normal, carom_vec p) {
    for (int i = 0; i < 3; i++)
        if (carom_dot(carom_cross(carom_sub(t[(i + 1) % 3], t[i]), carom_sub(p, t[i])), normal) <
            -1e-12)
            return false;
    return true;
}

static bool is_crossed(const carom_vec *t, const void *subject) {
    const carom_vec *ends = subject;
    carom_vec normal = normal_of(t);
    double from = carom_dot(carom_sub(ends[0], t[0]), normal);
    double to = carom_dot(carom_sub(ends[1], t[0]), normal);
    return (from < 0) != (to < 0) &&
           over(t, normal, carom_lerp(ends[0], ends[1], from / (from - to)));
}

bool soup_crossed(const soup *s, carom_vec from, carom_vec to) {
    const carom_vec ends[] = {from, to};
    return any_triangle(s, around(ends, 2, 0), is_crossed, ends);
}

static double to_segment(carom_vec p, carom_vec a, carom_vec b) {
    carom_vec edge = carom_sub(b, a);
    double along = carom_dot(carom_sub(p, a), edge) / fmax(carom_dot(edge, edge), 1e-300);
    return carom_distance(p, carom_lerp(a, b, fmin(fmax(along, 0), 1)));
}

static double between_segments(const carom_vec *ends, carom_vec a, carom_vec b) {
    double least = fmin(fmin(to_segment(ends[0], a, b), to_segment(ends[1], a, b)),
                        fmin(to_segment(a, ends[0], ends[1]), to_segment(b, ends[0], ends[1])));
    carom_vec along = carom_sub(ends[1], ends[0]);
    carom_vec across = carom_cross(along, carom_sub(b, a));
    double share = carom_dot(carom_cross(carom_sub(a, ends[0]), carom_sub(b, a)), across) /
                   fmax(carom_dot(across, across), 1e-300);
    return fmin(least, to_segment(carom_lerp(ends[0], ends[1], fmin(fmax(share, 0), 1)), a, b));
}

static bool meets_capsule(const carom_vec *t, const blob *b) {
    const carom_vec ends[] = {carom_sub(b->center, b->half), carom_add(b->center, b->half)};
    carom_vec normal = normal_of(t);
    for (int i = 0; i < 2; i++)
        if (fabs(carom_dot(carom_sub(ends[i], t[0]), normal)) < b->radius &&
            over(t, normal, ends[i]))
            return true;
    for (int i = 0; i < 3; i++)
        if (between_segments(ends, t[i], t[(i + 1) % 3]) < b->radius) return true;
    return is_crossed(t, ends);
}

/// By separating axes, with `radius` as a margin along each.
static bool meets_box(const carom_vec *t, const blob *b) {
    carom_vec axes[13] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, normal_of(t)};
    for (int i = 0; i < 9; i++)
        axes[4 + i] =
            carom_normalized(carom_cross(axes[i / 3], carom_sub(t[(i + 1) % 3], t[i % 3])));
    for (const carom_vec *n = axes; n < axes + 13; n++) {
        double reach = fabs(n->x) * b->half.x + fabs(n->y) * b->half.y + fabs(n->z) * b->half.z;
        double at[3];
        for (int k = 0; k < 3; k++) at[k] = carom_dot(carom_sub(t[k], b->center), *n);
        double apart = fmax(fmin(at[0], fmin(at[1], at[2])), -fmax(at[0], fmax(at[1], at[2])));
        if (!carom_is_zero(*n) && apart - reach >= b->radius) return false;
    }
    return true;
}

static bool meets_blob(const carom_vec *t, const void *subject) {
    const blob *b = subject;
    return b->half.x > 0 ? meets_box(t, b) : meets_capsule(t, b);
}

bool soup_nearer(const soup *s, blob b, double gap) {
    const carom_vec ends[] = {carom_sub(b.center, b.half), carom_add(b.center, b.half)};
    b.radius += gap;
    return any_triangle(s, around(ends, 2, fmax(b.radius, 0)), meets_blob, &b);
}

double blob_gap(blob a, blob b) {
    carom_vec p = carom_sub(a.center, b.center);
    carom_vec q =
        carom_sub((carom_vec){fabs(p.x), fabs(p.y), fabs(p.z)}, carom_add(a.half, b.half));
    double outside = carom_length((carom_vec){fmax(q.x, 0), fmax(q.y, 0), fmax(q.z, 0)});
    return outside + fmin(fmax(q.x, fmax(q.y, q.z)), 0) - a.radius - b.radius;
}
