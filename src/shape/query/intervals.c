// When two shapes overlap along a path: the union of their pieces' stretches, by the rule in
// overlap.h. The still test has the last word at each end, so that paths laid end to end agree.
#include "shape/convex/aligned.h"
#include "shape/convex/stretch.h"
#include "shape/query/overlap.h"
#include <string.h>

/// The spans from `first` to the end of the array, in order and apart. Those before are not its.
typedef struct {
    const carom_allocator *allocator;
    carom_intervals *spans;
    size_t first;
    double slack; ///< Spans that are this near are one.
    bool *failed; ///< Out of memory.
} span_list;

/// One piece moving against a whole shape.
typedef struct {
    span_list list;
    const carom_convex *piece;
    carom_vec delta;
    double level;
    bool reversed;             ///< The piece is of `b`, and `delta` is the opposite of the path.
    bool thin;                 ///< It may cross a surface, or lie in a join.
    const carom_placed *whole; ///< The compound that the piece is of, whose joins count; or NULL.
    bool near;                 ///< Some piece or heightfield was within its reach.
    carom_search search;
    uint32_t terrain; ///< The part being searched, if `in_terrain`.
    bool in_terrain;
} passage;

static bool starts_first(const carom_interval *a, const carom_interval *b) {
    if (a->enter != b->enter) return a->enter < b->enter;
    if (a->part_a != b->part_a) return a->part_a < b->part_a;
    if (a->part_b != b->part_b) return a->part_b < b->part_b;
    if (a->point.x != b->point.x) return a->point.x < b->point.x;
    return a->point.y != b->point.y ? a->point.y < b->point.y : a->point.z < b->point.z;
}

/// Makes `span` the item at `at`, in place of those from there up to `end`.
static void splice(const span_list *list, size_t at, size_t end, carom_interval span) {
    carom_intervals *spans = list->spans;
    if (!CAROM_RESERVE(list->allocator, spans, spans->count + 1)) {
        *list->failed = true;
        return;
    }
    memmove(&spans->items[at + 1], &spans->items[end], (spans->count - end) * sizeof span);
    spans->count = spans->count + 1 - (end - at);
    spans->items[at] = span;
}

static void add(const span_list *list, carom_interval span) {
    const carom_interval *items = list->spans->items;
    size_t end = list->spans->count;
    while (end > list->first && items[end - 1].enter > span.leave + list->slack) end--;
    size_t at = end;
    for (; at > list->first && items[at - 1].leave + list->slack >= span.enter; at--) {
        double leave = carom_most(span.leave, items[at - 1].leave);
        if (starts_first(&items[at - 1], &span)) span = items[at - 1];
        span.leave = leave;
    }
    splice(list, at, end, span);
}

static void record(const passage *self, carom_interval span, uint32_t other_part) {
    if (self->reversed) span.point = carom_add_scaled(span.point, self->delta, -span.enter);
    span.part_a = self->reversed ? other_part : self->piece->part;
    span.part_b = self->reversed ? self->piece->part : other_part;
    add(&self->list, span);
}

static void pass_joins(const passage *model, const carom_placed *shape);

static double pass_piece(void *context, const carom_convex *other, double limit) {
    passage *self = context;
    self->near = true;
    carom_interval span = {0};
    bool met = carom_convex_stretch(self->piece, self->delta, other, self->level, &span);
    if (!met && self->thin && !self->in_terrain && carom_convex_is_thin(other))
        met = carom_convex_crossing(self->piece, self->delta, other, &span);
    if (met) record(self, span, other->part);
    if (self->whole && !(met && span.leave - span.enter == 1) && carom_convex_is_thin(other))
        pass_joins(
            &(passage){self->list, other, carom_negate(self->delta), .reversed = !self->reversed},
            self->whole);
    return *self->list.failed ? -1 : limit;
}

static bool pass_under(void *context, double enter, double leave) {
    passage *self = context;
    carom_vec point = carom_add_scaled(carom_convex_middle(self->piece), self->delta, enter);
    record(self, (carom_interval){enter, leave, .point = point}, self->terrain);
    return !*self->list.failed;
}

static double pass_leaf(void *context, const carom_placed *leaf, uint32_t part,
                        __attribute__((unused)) double limit) {
    passage *self = context;
    self->in_terrain = leaf->shape->info.kind == CAROM_SHAPE_HEIGHTFIELD;
    if (self->in_terrain) {
        self->near = true;
        self->terrain = part;
        carom_terrain_stretches(leaf, carom_convex_middle(self->piece), self->delta, -self->level,
                                pass_under, self);
    }
    return carom_search_leaf(leaf, part, &self->search, pass_piece, self);
}

static void pass(passage *self, const carom_placed *shape) {
    self->search = (carom_search){carom_convex_bounds(self->piece), self->delta, 1, false, NULL};
    carom_search_leaves(shape, &self->search, pass_leaf, self);
}

/// Replaces the two lists that start at `first` and `second` with what they have in common.
static void intersect(const span_list *list, size_t first, size_t second) {
    carom_intervals *spans = list->spans;
    size_t end = spans->count;
    for (size_t i = first, j = second; i < second && j < end;) {
        carom_interval p = spans->items[i];
        carom_interval q = spans->items[j];
        carom_interval both = starts_first(&p, &q) ? q : p;
        both.leave = carom_least(p.leave, q.leave);
        if (both.enter < both.leave) splice(list, spans->count, spans->count, both);
        if (p.leave < q.leave)
            i++;
        else
            j++;
    }
    memmove(&spans->items[first], &spans->items[end],
            (spans->count - end) * sizeof(carom_interval));
    spans->count -= end - first;
}

/// Adds the spans over which a thin piece touches the shape under every nudge. They are worked out
/// past the end of the list.
static void pass_joins(const passage *model, const carom_placed *shape) {
    carom_intervals *spans = model->list.spans;
    size_t first = spans->count;
    for (int corner = 0; corner < CAROM_NUDGES; corner++) {
        carom_convex nudged = carom_convex_moved(model->piece, carom_nudge(corner), 1);
        passage self = {model->list, &nudged, model->delta, CAROM_NOISE,
                        .reversed = model->reversed};
        self.list.first = spans->count;
        pass(&self, shape);
        if (corner > 0) intersect(&self.list, first, self.list.first);
        if (spans->count == first) return;
    }
    // The list grows by at most one for each that it takes, so it never overruns the next.
    size_t end = spans->count;
    spans->count = first;
    for (size_t i = first; i < end && !*model->list.failed; i++) add(&model->list, spans->items[i]);
}

static bool covers_path(const carom_intervals *spans) {
    return spans->count == 1 && spans->items[0].enter == 0 && spans->items[0].leave == 1;
}

/// Whether any two pieces came near enough to be tested.
static bool pass_pairing(const span_list *list, const carom_pairing *pair, carom_vec delta) {
    bool near = false;
    for (size_t i = 0; i < carom_leaf_count(pair->outer.shape) && !*list->failed; i++) {
        carom_convex piece = carom_piece_at(&pair->outer, i);
        passage self = {*list,
                        &piece,
                        pair->swapped ? carom_negate(delta) : delta,
                        -CAROM_OVERLAP_DEPTH,
                        pair->swapped,
                        carom_convex_is_thin(&piece),
                        .whole = carom_is_piece(pair->outer.shape) ? NULL : &pair->outer};
        pass(&self, &pair->inner);
        if (self.thin && self.near && !covers_path(list->spans)) pass_joins(&self, &pair->inner);
        near = near || self.near;
    }
    return near;
}

/// Opens the list at one end of the path, 0 or 1, where the still test finds an overlap. The
/// stretches can miss that only by rounding.
static inline void open_at(const span_list *list, double end, carom_vec point) {
    carom_intervals *spans = list->spans;
    carom_interval *span = spans->count > 0 ? &spans->items[end == 0 ? 0 : spans->count - 1] : NULL;
    if (!span || (end == 0 ? span->enter : 1 - span->leave) > list->slack) {
        add(list, (carom_interval){end, end, .point = point, CAROM_NO_INDEX, CAROM_NO_INDEX});
        if (*list->failed) return;
        span = &spans->items[end == 0 ? 0 : spans->count - 1];
    }
    *(end == 0 ? &span->enter : &span->leave) = end;
    *(end == 0 ? &span->open_at_start : &span->open_at_end) = true;
}

/// Adds the only span of a convex pair, whose point is relative to `origin`.
static inline void add_alone(const span_list *list, carom_interval *span, carom_vec origin) {
    span->point = carom_add(span->point, origin);
    if (!CAROM_APPEND(list->allocator, list->spans, *span)) *list->failed = true;
}

/// False, having done nothing, unless both are aligned and are thick enough to overlap.
static bool pass_aligned(const span_list *list, const carom_placed *a, carom_vec end,
                         const carom_placed *b) {
    const double level = -CAROM_OVERLAP_DEPTH;
    carom_aligned first;
    carom_aligned second;
    if (!carom_aligned_from_shape(a, &first) || !carom_aligned_from_shape(b, &second)) return false;
    carom_vec half = carom_add(first.half, second.half);
    double thinnest = carom_smallest_part(half);
    if (thinnest + first.radius + second.radius <= 2 * CAROM_OVERLAP_DEPTH) return false;
    carom_vec shift = carom_sub(a->position, b->position);
    carom_interval span = {.part_a = CAROM_NO_INDEX, .part_b = CAROM_NO_INDEX};
    if (carom_aligned_stretch(&first, shift, carom_sub(end, a->position), &second, level, &span))
        add_alone(list, &span, b->position);
    if (carom_aligned_within(&first, shift, &second, level)) open_at(list, 0, a->position);
    if (carom_aligned_within(&first, carom_sub(end, b->position), &second, level))
        open_at(list, 1, end);
    return true;
}

static void pass_convex(const span_list *list, const carom_placed *a, carom_vec end,
                        const carom_placed *b) {
    carom_pairing pair = carom_pairing_of(a, b);
    carom_convex piece = carom_piece_at(&pair.outer, 0);
    carom_convex other = carom_piece_at(&pair.inner, 0);
    carom_vec delta = carom_sub(end, a->position);
    carom_bounds reach = carom_bounds_swept(carom_convex_bounds(&piece), delta);
    if (!carom_bounds_overlap(carom_bounds_grown(reach, CAROM_OVERLAP_DEPTH),
                              carom_convex_bounds(&other)))
        return;
    carom_placed moved = {a->shape, end, a->basis};
    bool at_start = carom_pair_overlaps(a, b);
    bool at_end = carom_is_zero(delta) ? at_start : carom_pair_overlaps(&moved, b);
    carom_interval span = {.leave = 1, .part_a = CAROM_NO_INDEX, .part_b = CAROM_NO_INDEX};
    if (at_start && at_end) span.point = carom_convex_gap(&piece, &other).point_b;
    if ((at_start && at_end) ||
        carom_convex_stretch(&piece, delta, &other, -CAROM_OVERLAP_DEPTH, &span) ||
        (carom_convex_is_thin(&piece) && carom_convex_crossing(&piece, delta, &other, &span)))
        add_alone(list, &span, pair.origin);
    if (at_start) open_at(list, 0, a->position);
    if (at_end) open_at(list, 1, end);
}

static void pass_any(const span_list *list, const carom_placed *a, carom_vec end,
                     const carom_placed *b) {
    carom_pairing pair = carom_pairing_of(a, b);
    carom_vec delta = carom_sub(end, a->position);
    if (!pass_pairing(list, &pair, delta) || *list->failed) return;
    for (size_t i = 0; i < list->spans->count; i++)
        list->spans->items[i].point = carom_add(list->spans->items[i].point, pair.origin);
    carom_placed moved = {a->shape, end, a->basis};
    bool at_start = carom_pair_overlaps(a, b);
    if (at_start) open_at(list, 0, a->position);
    if (carom_is_zero(delta) ? at_start : carom_pair_overlaps(&moved, b)) open_at(list, 1, end);
}

bool carom_pair_intervals(const carom_allocator *allocator, const carom_placed *a, carom_vec delta,
                          const carom_placed *b, carom_intervals *spans) {
    spans->count = 0;
    // Far from the origin the end is rounded, and the path is the one that leads there.
    carom_vec end = carom_add(a->position, delta);
    bool failed = false;
    double slack = 2 * CAROM_NOISE / carom_most(carom_largest(delta), 2 * CAROM_NOISE);
    span_list list = {allocator, spans, 0, slack, &failed};
    if (!carom_is_piece(a->shape) || !carom_is_piece(b->shape))
        pass_any(&list, a, end, b);
    else if (!pass_aligned(&list, a, end, b))
        pass_convex(&list, a, end, b);
    return !failed;
}
