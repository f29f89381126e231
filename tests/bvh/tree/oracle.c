#include "oracle.h"
#include <stdlib.h>

scene *scene_create(uint64_t seed, uint32_t count) {
    scene *s = calloc(1, sizeof *s);
    assert_non_null(s);
    s->rng = test_rng_from(seed);
    s->layout = (layout)(seed % LAYOUT_COUNT);
    s->count = count;
    return s;
}

static carom_vec whole_vec(test_rng *rng, uint32_t below) {
    double x = test_below(rng, below), y = test_below(rng, below);
    return (carom_vec){x, y, test_below(rng, below)};
}

carom_bounds scene_random_box(scene *s) {
    test_rng *rng = &s->rng;
    carom_vec at = test_vec(rng, 20), size = carom_vec_abs(test_vec(rng, 3));
    switch (s->layout) {
    case LAYOUT_GRID:
        at = carom_sub(whole_vec(rng, 12), carom_splat(6));
        size = whole_vec(rng, 3);
        break;
    case LAYOUT_PLANE: at.y = size.y = 0; break;
    case LAYOUT_LINE: at.y = at.z = size.x = size.y = size.z = 0; break;
    case LAYOUT_HEAP: at = size = carom_splat(0.1); break;
    case LAYOUT_SIZES:
        at = carom_scale(at, 50);
        size = carom_scale(size, pow(10, test_between(rng, -2.5, 2.5)));
        if (test_below(rng, 50) == 0) at.y -= size.y = 2e7;
        break;
    case LAYOUT_EDGE: at = carom_add(at, (carom_vec){1e7, -1e7, 1e7}); break;
    case LAYOUT_TINY:
        at = carom_scale(at, 1e-6);
        size = carom_scale(size, 1e-6);
        break;
    default: break;
    }
    return (carom_bounds){at, carom_add(at, size)};
}

static carom_bounds random_probe(scene *s) {
    carom_bounds box = scene_random_box(s);
    carom_bounds other = s->count > 0 ? s->boxes[test_below(&s->rng, s->count)] : box;
    switch (test_below(&s->rng, 5)) {
    case 0: return (carom_bounds){box.min, box.min};
    case 1: return (carom_bounds){other.max, other.max};
    case 2: return carom_bounds_union(box, other);
    default: return box;
    }
}

typedef enum { QUERY, CAST, NEAREST } kind;

typedef struct {
    scene *scene;
    kind kind;
    carom_bounds box;
    carom_vec delta;
    bool closest; ///< Each report shortens the limit.
    bool seen[SCENE_ROOM];
} search;

#define AXES(v)                                                                                    \
    { (v).x, (v).y, (v).z }

/// When the search first touches `box`, or how far away that is; NaN for never.
static double reached_at(const search *f, carom_bounds box) {
    const double min[] = AXES(box.min), max[] = AXES(box.max), delta[] = AXES(f->delta);
    const double from[] = AXES(f->box.min), to[] = AXES(f->box.max);
    long double enter = 0, leave = INFINITY, squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        long double ahead = (long double)min[axis] - to[axis];
        long double behind = (long double)max[axis] - from[axis];
        long double gap = ahead > 0 ? ahead : behind < 0 ? behind : 0;
        squared += gap * gap;
        if (delta[axis] == 0) {
            if (gap != 0) leave = -1;
            continue;
        }
        long double first = (delta[axis] > 0 ? ahead : behind) / delta[axis];
        long double last = (delta[axis] > 0 ? behind : ahead) / delta[axis];
        if (first > enter) enter = first;
        if (last < leave) leave = last;
    }
    if (f->kind == NEAREST) return sqrt((double)squared);
    return enter <= leave ? (double)enter : NAN;
}

static double magnitude(carom_bounds box) {
    return carom_length(box.min) + carom_length(box.max);
}

static double note(void *context, uint32_t item, double limit) {
    search *f = context;
    scene *s = f->scene;
    if (item >= s->count || !s->present[item] || f->seen[item])
        fail_msg("seed %d: item %u is absent or came twice", (int)s->rng.seed, item);
    f->seen[item] = true;
    double rounding = 2e-6 * (magnitude(s->boxes[item]) + fmin(magnitude(f->box), 1e9)) + 1e-10;
    if (!(reached_at(f, carom_bounds_grown(s->boxes[item], rounding)) <= limit))
        fail_msg("seed %d: item %u is out of reach", (int)s->rng.seed, item);
    double at = reached_at(f, s->boxes[item]);
    return f->closest && at < limit ? at : limit;
}

static bool note_touch(void *context, uint32_t item) {
    return note(context, item, 0) == 0;
}

static void check_none_missed(const search *f, double limit) {
    const scene *s = f->scene;
    for (uint32_t item = 0; item < s->count; item++)
        if (s->present[item] && !f->seen[item] && reached_at(f, s->boxes[item]) <= limit)
            fail_msg("seed %d: item %u was missed", (int)s->rng.seed, item);
}

void check_query(scene *s) {
    search f = {.scene = s, .kind = QUERY, .box = random_probe(s)};
    if (test_below(&s->rng, 8) == 0) f.box.min.y = -INFINITY;
    if (test_below(&s->rng, 20) == 0)
        f.box = (carom_bounds){carom_splat(-INFINITY), carom_splat(INFINITY)};
    assert_true(s->tree ? carom_tree_query(s->tree, f.box, note_touch, &f)
                        : carom_dynamic_tree_query(s->dynamic, f.box, note_touch, &f));
    check_none_missed(&f, 0);
}

static bool note_pairs(void *context, const uint32_t *boxes, const uint32_t *items, size_t count) {
    for (size_t i = 0; i < count; i++) note_touch((search *)context + boxes[i], items[i]);
    return true;
}

void check_query_many(scene *s) {
    enum { MOST = 150 };
    uint32_t count = test_below(&s->rng, test_below(&s->rng, 10) ? 4 : MOST);
    search *searches = calloc(count + 1, sizeof *searches);
    carom_bounds boxes[MOST];
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = random_probe(s);
        searches[i] = (search){.scene = s, .kind = QUERY, .box = boxes[i]};
    }
    assert_true(carom_dynamic_tree_query_many(s->dynamic, boxes, count, note_pairs, searches));
    for (uint32_t i = 0; i < count; i++) check_none_missed(&searches[i], 0);
    free(searches);
}

static double awkward(test_rng *rng, double value) {
    const double factors[] = {0, -0.0, 1e-320, 1e-45, 1e-20, 1, 1, 1, 1, 1, 1, 1};
    return value * factors[test_below(rng, CAROM_COUNT_OF(factors))];
}

void check_cast(scene *s) {
    test_rng *rng = &s->rng;
    search f = {.scene = s, .kind = CAST, .box = random_probe(s)};
    f.closest = test_below(rng, 2);
    if (test_below(rng, 8) == 0) f.box = carom_bounds_moved(f.box, test_vec(rng, 1e7));
    carom_vec to_corner = carom_sub(random_probe(s).min, f.box.max);
    f.delta.x = awkward(rng, to_corner.x);
    f.delta.y = awkward(rng, to_corner.y);
    f.delta.z = awkward(rng, to_corner.z);
    const double scales[] = {1, 1, 1, 1e-200, 1e-9, 1e9, 1e200},
                 limits[] = {0, 0.5, 1, 1, INFINITY};
    double scale = scales[test_below(rng, CAROM_COUNT_OF(scales))];
    double limit = fmin(limits[test_below(rng, CAROM_COUNT_OF(limits))] / scale, 1e300);
    f.delta = carom_scale(f.delta, scale);
    double last = s->tree ? carom_tree_cast(s->tree, &f.box, &f.delta, limit, note, &f)
                          : carom_dynamic_tree_cast(s->dynamic, f.box, f.delta, limit, note, &f);
    assert_true(f.closest ? last <= limit : last == limit);
    check_none_missed(&f, last);
}

void check_nearest(scene *s) {
    search f = {.scene = s, .kind = NEAREST, .box = random_probe(s)};
    f.closest = test_below(&s->rng, 2);
    const double limits[] = {0, 1e-6, 1, 5, INFINITY};
    double limit = limits[test_below(&s->rng, CAROM_COUNT_OF(limits))];
    double last = carom_tree_nearest(s->tree, f.box, limit, note, &f);
    assert_true(f.closest ? last <= limit : last == limit);
    check_none_missed(&f, last);
}

const carom_kernels *kernels_for(uint64_t turn) {
    return turn % 2 ? carom_kernels_portable() : carom_kernels_best();
}

void tree_stats_node(void *context, carom_bounds box, int depth) {
    tree_stats *s = context;
    if (depth > s->depth) s->depth = depth;
    s->entered += carom_bounds_enclose(box, (carom_bounds){s->point, s->point});
}
