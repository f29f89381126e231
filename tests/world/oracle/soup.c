#include "oracle/soup.h"

enum { LEAF = 4 };

static carom_vec normal_of(const carom_vec *t) {
    return carom_cross(carom_sub(t[1], t[0]), carom_sub(t[2], t[0]));
}

static carom_bounds box_of(const carom_vec *t) {
    return box_including(box_including((carom_bounds){t[0], t[0]}, t[1]), t[2]);
}

static carom_vec corner_of(const carom_shape_info *info, size_t triangle, size_t k) {
    static const uint32_t of_box[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                      2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    if (info->kind == CAROM_SHAPE_BOX) {
        uint32_t i = of_box[3 * triangle + k];
        carom_vec min = info->bounds.min, max = info->bounds.max;
        return V(i & 1 ? max.x : min.x, i & 2 ? max.y : min.y, i & 4 ? max.z : min.z);
    }
    if (info->kind != CAROM_SHAPE_HEIGHTFIELD)
        return info->vertices[info->triangles[3 * triangle + k]];
    static const size_t of_cell[] = {0, 2, 1, 1, 2, 3};
    size_t cell = triangle / 2, i = of_cell[triangle % 2 * 3 + k];
    size_t x = cell % (info->columns - 1) + i % 2, z = cell / (info->columns - 1) + i / 2;
    return carom_mul(info->size, V((double)x / (double)(info->columns - 1) - 0.5,
                                   info->heights[z * info->columns + x],
                                   (double)z / (double)(info->rows - 1) - 0.5));
}

static void add_triangle(soup *s, const carom_transform *transform, carom_vec a, carom_vec b,
                         carom_vec c) {
    soup_triangle t = {.corners = {carom_transform_point(transform, a),
                                   carom_transform_point(transform, b),
                                   carom_transform_point(transform, c)},
                       .piece = s->pieces};
    if (carom_length(normal_of(t.corners)) > 1e-12)
        assert_true(CAROM_APPEND(NULL, &s->triangles, t));
}

/// A heightfield is solid underneath, so each edge on its rim has a wall below it.
static void add_wall(soup *s, const carom_shape_info *info, const carom_transform *transform,
                     carom_vec a, carom_vec b) {
    if ((a.x != b.x || fabs(a.x) != info->size.x / 2) &&
        (a.z != b.z || fabs(a.z) != info->size.z / 2))
        return;
    double foot = info->bounds.min.y - 2;
    add_triangle(s, transform, a, V(a.x, foot, a.z), b);
    add_triangle(s, transform, b, V(a.x, foot, a.z), V(b.x, foot, b.z));
}

void soup_add(soup *s, const carom_shape *shape, const carom_transform *transform) {
    const carom_shape_info *info = carom_shape_describe(shape);
    size_t count = info->kind == CAROM_SHAPE_BOX ? 12 : info->triangle_count;
    if (info->kind == CAROM_SHAPE_HEIGHTFIELD) count = 2 * (info->columns - 1) * (info->rows - 1);
    for (size_t i = 0; i < count; i++) {
        const carom_vec t[] = {corner_of(info, i, 0), corner_of(info, i, 1), corner_of(info, i, 2)};
        add_triangle(s, transform, t[0], t[1], t[2]);
        for (size_t k = 0; info->kind == CAROM_SHAPE_HEIGHTFIELD && k < 3; k++)
            add_wall(s, info, transform, t[k], t[(k + 1) % 3]);
    }
    s->pieces++;
}

static carom_vec sum_of(const soup_triangle *t) {
    return carom_add(t->corners[0], carom_add(t->corners[1], t->corners[2]));
}

/// Sorts by the middles' places along an axis, stably, so that every C library gives one order.
static void sort_along(soup_triangle *t, soup_triangle *spare, size_t count, carom_vec axis) {
    if (count < 2) return;
    size_t half = count / 2, left = 0, right = half;
    sort_along(t, spare, half, axis);
    sort_along(t + half, spare, count - half, axis);
    for (size_t i = 0; i < count; i++) {
        bool from_left = right == count || (left < half && carom_dot(sum_of(&t[left]), axis) <=
                                                               carom_dot(sum_of(&t[right]), axis));
        spare[i] = t[from_left ? left++ : right++];
    }
    for (size_t i = 0; i < count; i++) t[i] = spare[i];
}

static void split(soup *s, size_t node, soup_triangle *t, size_t count, soup_triangle *spare) {
    carom_bounds box = box_of(t->corners), middles = {sum_of(t), sum_of(t)};
    for (size_t i = 1; i < count; i++) {
        box = box_union(box, box_of(t[i].corners));
        middles = box_including(middles, sum_of(&t[i]));
    }
    s->boxes[node] = box;
    if (count <= LEAF) return;
    carom_vec size = carom_sub(middles.max, middles.min);
    double longest = greater(size.x, greater(size.y, size.z));
    sort_along(t, spare, count, V(size.x == longest, size.y == longest, size.z == longest));
    split(s, 2 * node, t, count / 2, spare);
    split(s, 2 * node + 1, t + count / 2, count - count / 2, spare);
}

void soup_index(soup *s) {
    size_t count = s->triangles.count;
    soup_triangle *spare = carom_allocate(NULL, count, sizeof *spare);
    s->boxes = carom_allocate(NULL, 2 * count + 2, sizeof *s->boxes);
    split(s, 1, s->triangles.items, count, spare);
    carom_free(NULL, spare);
}

void soup_free(soup *s) {
    carom_free(NULL, s->boxes);
    CAROM_RELEASE(NULL, &s->triangles);
    *s = (soup){0};
}

typedef struct {
    const soup *soup;
    carom_bounds box;
    soup_visitor visit;
    const void *context;
} search;

static bool descend(const search *s, size_t node, const soup_triangle *t, size_t count) {
    if (!boxes_meet(&s->soup->boxes[node], &s->box)) return false;
    if (count > LEAF)
        return descend(s, 2 * node, t, count / 2) ||
               descend(s, 2 * node + 1, t + count / 2, count - count / 2);
    for (size_t i = 0; i < count; i++) {
        carom_bounds box = box_of(t[i].corners);
        if (boxes_meet(&box, &s->box) && s->visit(&t[i], s->context)) return true;
    }
    return false;
}

bool soup_search(const soup *s, carom_bounds box, soup_visitor visit, const void *context) {
    return descend(&(search){s, box, visit, context}, 1, s->triangles.items, s->triangles.count);
}

static bool is_crossed(const soup_triangle *triangle, const void *context) {
    const carom_vec *t = triangle->corners, *ends = context;
    carom_vec normal = normal_of(t);
    double from = carom_dot(carom_sub(ends[0], t[0]), normal);
    double to = carom_dot(carom_sub(ends[1], t[0]), normal);
    if ((from < 0) == (to < 0)) return false;
    carom_vec p = carom_lerp(ends[0], ends[1], from / (from - to));
    normal = carom_normalized(normal);
    for (int i = 0; i < 3; i++) {
        carom_vec edge = carom_sub(t[(i + 1) % 3], t[i]);
        if (carom_dot(carom_cross(edge, carom_sub(p, t[i])), normal) < -1e-12) return false;
    }
    return true;
}

bool soup_crossed(const soup *s, carom_vec from, carom_vec to) {
    const carom_vec ends[] = {from, to};
    carom_bounds box = box_including((carom_bounds){from, from}, to);
    if (!boxes_meet(&box, &s->boxes[1])) return false;
    if (carom_distance(from, to) < 4) return soup_search(s, box, is_crossed, ends);
    // The box round a long line would hold too much of the level.
    carom_vec middle = carom_lerp(from, to, 0.5);
    return soup_crossed(s, from, middle) || soup_crossed(s, middle, to);
}

typedef struct {
    const solid *body;
    double gap;
} probe;

static bool is_nearer(const soup_triangle *triangle, const void *context) {
    const probe *p = context;
    solid flat;
    solid_set_triangle(&flat, triangle->corners);
    return solid_gap(p->body, &flat, p->gap) <= p->gap;
}

bool soup_nearer(const soup *s, const solid *body, double gap) {
    return soup_search(s, box_grown(body->box, gap), is_nearer, &(probe){body, gap});
}
