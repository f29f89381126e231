// When two shapes overlap along a path: the union of their pieces' intervals, by the rule in
// overlap.h. The still test has the last word at each end, so that paths laid end to end agree.
#include "shape/convex/interval.h"
#include "shape/query/overlap.h"
#include <string.h>

/// The tail of an array from `first` on, whose intervals are in order and apart.
typedef struct {
    const carom_allocator *allocator;
    carom_intervals *intervals;
    size_t first;
    double slack; ///< Spans that are this near are one.
    bool *failed; ///< Out of memory.
} interval_list;

/// One piece moving against a whole shape.
typedef struct {
    interval_list list;
    const carom_convex *piece;
    carom_vec delta;
    double level;
    bool reversed;             ///< The piece is of `b`, and `delta` is the opposite of the path.
    bool thin;                 ///< It may cross a surface, or lie in a seam.
    const carom_placed *whole; ///< The compound that the piece is of, whose seams count; or NULL.
    bool near;                 ///< Some piece or heightfield was within its reach.
    carom_search search;
    uint32_t terrain; ///< The part being searched, if `in_terrain`.
    bool in_terrain;
} piece_path;

static bool starts_first(const carom_interval *a, const carom_interval *b) {
    if (a->enter != b->enter) return a->enter < b->enter;
    if (a->part_a != b->part_a) return a->part_a < b->part_a;
    if (a->part_b != b->part_b) return a->part_b < b->part_b;
    if (a->point.x != b->point.x) return a->point.x < b->point.x;
    return a->point.y != b->point.y ? a->point.y < b->point.y : a->point.z < b->point.z;
}

/// Makes `interval` the item at `at`, in place of those from there up to `end`.
static void splice(const interval_list *list, size_t at, size_t end, carom_interval interval) {
    carom_intervals *intervals = list->intervals;
    if (!CAROM_RESERVE(list->allocator, intervals, intervals->count + 1)) {
        *list->failed = true;
        return;
    }
    memmove(&intervals->items[at + 1], &intervals->items[end],
            (intervals->count - end) * sizeof interval);
    intervals->count = intervals->count + 1 - (end - at);
    intervals->items[at] = interval;
}

static void add(const interval_list *list, carom_interval interval) {
    const carom_interval *items = list->intervals->items;
    size_t end = list->intervals->count;
    while (end > list->first && items[end - 1].enter > interval.leave + list->slack) end--;
    size_t at = end;
    for (; at > list->first && items[at - 1].leave + list->slack >= interval.enter; at--) {
        double leave = carom_most(interval.leave, items[at - 1].leave);
        if (starts_first(&items[at - 1], &interval)) interval = items[at - 1];
        interval.leave = leave;
    }
    splice(list, at, end, interval);
}

static void record(const piece_path *self, carom_interval interval, uint32_t other_part) {
    if (self->reversed)
        interval.point = carom_add_scaled(interval.point, self->delta, -interval.enter);
    interval.part_a = self->reversed ? other_part : self->piece->part;
    interval.part_b = self->reversed ? self->piece->part : other_part;
    add(&self->list, interval);
}

static void trace_seams(const piece_path *model, const carom_placed *shape);

static double trace_piece(void *context, const carom_convex *other, double limit) {
    piece_path *self = context;
    self->near = true;
    carom_interval interval = {0};
    bool met = carom_convex_interval(self->piece, self->delta, other, self->level, &interval);
    if (!met && self->thin && !self->in_terrain && carom_convex_is_thin(other))
        met = carom_convex_crossing(self->piece, self->delta, other, &interval);
    if (met) record(self, interval, other->part);
    if (self->whole && !(met && interval.leave - interval.enter == 1) &&
        carom_convex_is_thin(other))
        trace_seams(&(piece_path){self->list, other, carom_negate(self->delta),
                                  .reversed = !self->reversed},
                    self->whole);
    return *self->list.failed ? -1 : limit;
}

static bool trace_under(void *context, double enter, double leave) {
    piece_path *self = context;
    carom_vec point = carom_add_scaled(carom_convex_middle(self->piece), self->delta, enter);
    record(self, (carom_interval){enter, leave, .point = point}, self->terrain);
    return !*self->list.failed;
}

static double trace_leaf(void *context, const carom_placed *leaf, uint32_t part,
                         __attribute__((unused)) double limit) {
    piece_path *self = context;
    self->in_terrain = leaf->shape->info.kind == CAROM_SHAPE_HEIGHTFIELD;
    if (self->in_terrain) {
        self->near = true;
        self->terrain = part;
        carom_terrain_intervals(leaf, carom_convex_middle(self->piece), self->delta, -self->level,
                                trace_under, self);
    }
    return carom_search_leaf(leaf, part, &self->search, trace_piece, self);
}

static void trace(piece_path *self, const carom_placed *shape) {
    self->search = (carom_search){carom_convex_bounds(self->piece), self->delta, 1, false, NULL};
    carom_search_leaves(shape, &self->search, trace_leaf, self);
}

/// Replaces the two lists that start at `first` and `second` with what they have in common.
static void intersect(const interval_list *list, size_t first, size_t second) {
    carom_intervals *intervals = list->intervals;
    size_t end = intervals->count;
    for (size_t i = first, j = second; i < second && j < end;) {
        carom_interval p = intervals->items[i];
        carom_interval q = intervals->items[j];
        carom_interval both = starts_first(&p, &q) ? q : p;
        both.leave = carom_least(p.leave, q.leave);
        if (both.enter < both.leave) splice(list, intervals->count, intervals->count, both);
        if (p.leave < q.leave)
            i++;
        else
            j++;
    }
    memmove(&intervals->items[first], &intervals->items[end],
            (intervals->count - end) * sizeof(carom_interval));
    intervals->count -= end - first;
}

/// Adds the intervals over which a thin piece touches the shape under every nudge. They are worked
/// out past the end of the list.
static void trace_seams(const piece_path *model, const carom_placed *shape) {
    carom_intervals *intervals = model->list.intervals;
    size_t first = intervals->count;
    for (int corner = 0; corner < CAROM_NUDGES; corner++) {
        carom_convex nudged = carom_convex_moved(model->piece, carom_nudge(corner), 1);
        piece_path self = {model->list, &nudged, model->delta, CAROM_NOISE,
                           .reversed = model->reversed};
        self.list.first = intervals->count;
        trace(&self, shape);
        if (corner > 0) intersect(&self.list, first, self.list.first);
        if (intervals->count == first) return;
    }
    // The list grows by at most one for each that it takes, so it never overruns the next.
    size_t end = intervals->count;
    intervals->count = first;
    for (size_t i = first; i < end && !*model->list.failed; i++)
        add(&model->list, intervals->items[i]);
}

static bool covers_path(const carom_intervals *intervals) {
    return intervals->count == 1 && intervals->items[0].enter == 0 &&
           intervals->items[0].leave == 1;
}

/// Whether any two pieces came near enough to be tested.
static bool trace_pairing(const interval_list *list, const carom_pairing *pair, carom_vec delta) {
    bool near = false;
    for (size_t i = 0; i < carom_leaf_count(pair->outer.shape) && !*list->failed; i++) {
        carom_convex piece = carom_piece_at(&pair->outer, i);
        piece_path self = {*list,
                           &piece,
                           pair->swapped ? carom_negate(delta) : delta,
                           -CAROM_OVERLAP_DEPTH,
                           pair->swapped,
                           carom_convex_is_thin(&piece),
                           .whole = carom_is_piece(pair->outer.shape) ? NULL : &pair->outer};
        trace(&self, &pair->inner);
        if (self.thin && self.near && !covers_path(list->intervals))
            trace_seams(&self, &pair->inner);
        near = near || self.near;
    }
    return near;
}

/// Opens the list at one end of the path, 0 or 1, where the still test finds an overlap. The
/// intervals can miss that only by rounding.
static inline void open_at(const interval_list *list, double end, carom_vec point) {
    carom_intervals *intervals = list->intervals;
    carom_interval *interval =
        intervals->count > 0 ? &intervals->items[end == 0 ? 0 : intervals->count - 1] : NULL;
    if (!interval || (end == 0 ? interval->enter : 1 - interval->leave) > list->slack) {
        add(list, (carom_interval){end, end, .point = point, CAROM_NO_INDEX, CAROM_NO_INDEX});
        if (*list->failed) return;
        interval = &intervals->items[end == 0 ? 0 : intervals->count - 1];
    }
    *(end == 0 ? &interval->enter : &interval->leave) = end;
    *(end == 0 ? &interval->open_at_start : &interval->open_at_end) = true;
}

/// Adds the only interval of a convex pair, whose point is relative to `origin`.
static inline void add_alone(const interval_list *list, carom_interval *interval,
                             carom_vec origin) {
    interval->point = carom_add(interval->point, origin);
    if (!CAROM_APPEND(list->allocator, list->intervals, *interval)) *list->failed = true;
}

/// False, having done nothing, unless both are aligned and are thick enough to overlap.
static bool trace_aligned(const interval_list *list, const carom_placed *a, carom_vec end,
                          const carom_placed *b) {
    const double level = -CAROM_OVERLAP_DEPTH;
    carom_aligned first;
    carom_aligned second;
    if (!carom_aligned_from_shape(a, &first) || !carom_aligned_from_shape(b, &second)) return false;
    carom_vec half = carom_add(first.half, second.half);
    double thinnest = carom_smallest_part(half);
    if (thinnest + first.radius + second.radius <= 2 * CAROM_OVERLAP_DEPTH) return false;
    carom_vec shift = carom_sub(a->position, b->position);
    carom_interval interval = {.part_a = CAROM_NO_INDEX, .part_b = CAROM_NO_INDEX};
    if (carom_aligned_interval(&first, shift, carom_sub(end, a->position), &second, level,
                               &interval))
        add_alone(list, &interval, b->position);
    if (carom_aligned_within(&first, shift, &second, level)) open_at(list, 0, a->position);
    if (carom_aligned_within(&first, carom_sub(end, b->position), &second, level))
        open_at(list, 1, end);
    return true;
}

static void trace_convex(const interval_list *list, const carom_placed *a, carom_vec end,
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
    carom_interval interval = {.leave = 1, .part_a = CAROM_NO_INDEX, .part_b = CAROM_NO_INDEX};
    if (at_start && at_end) interval.point = carom_convex_gap(&piece, &other).point_b;
    if ((at_start && at_end) ||
        carom_convex_interval(&piece, delta, &other, -CAROM_OVERLAP_DEPTH, &interval) ||
        (carom_convex_is_thin(&piece) && carom_convex_crossing(&piece, delta, &other, &interval)))
        add_alone(list, &interval, pair.origin);
    if (at_start) open_at(list, 0, a->position);
    if (at_end) open_at(list, 1, end);
}

static void trace_any(const interval_list *list, const carom_placed *a, carom_vec end,
                      const carom_placed *b) {
    carom_pairing pair = carom_pairing_of(a, b);
    carom_vec delta = carom_sub(end, a->position);
    if (!trace_pairing(list, &pair, delta) || *list->failed) return;
    for (size_t i = 0; i < list->intervals->count; i++)
        list->intervals->items[i].point = carom_add(list->intervals->items[i].point, pair.origin);
    carom_placed moved = {a->shape, end, a->basis};
    bool at_start = carom_pair_overlaps(a, b);
    if (at_start) open_at(list, 0, a->position);
    if (carom_is_zero(delta) ? at_start : carom_pair_overlaps(&moved, b)) open_at(list, 1, end);
}

bool carom_pair_intervals(const carom_allocator *allocator, const carom_placed *a, carom_vec delta,
                          const carom_placed *b, carom_intervals *intervals) {
    intervals->count = 0;
    // Far from the origin the end is rounded, and the path is the one that leads there.
    carom_vec end = carom_add(a->position, delta);
    bool failed = false;
    double slack = 2 * CAROM_NOISE / carom_most(carom_largest(delta), 2 * CAROM_NOISE);
    interval_list list = {allocator, intervals, 0, slack, &failed};
    if (!carom_is_piece(a->shape) || !carom_is_piece(b->shape))
        trace_any(&list, a, end, b);
    else if (!trace_aligned(&list, a, end, b))
        trace_convex(&list, a, end, b);
    return !failed;
}
