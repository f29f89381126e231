// When two shapes overlap along a straight path: the union of their pieces' intervals, by the rule
// in overlap.h. The still test has the last word at each end, so that paths laid end to end agree.
#include "shape/convex/interval.h"
#include "shape/query/interval_list.h"
#include "shape/query/overlap.h"

/// One piece moving against a whole shape.
typedef struct {
    carom_interval_list list;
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

static void record(const piece_path *self, carom_interval interval, uint32_t other_part) {
    if (self->reversed)
        interval.point = carom_add_scaled(interval.point, self->delta, -interval.enter);
    interval.part_a = self->reversed ? other_part : self->piece->part;
    interval.part_b = self->reversed ? self->piece->part : other_part;
    carom_interval_list_add(&self->list, interval);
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
        if (corner > 0) carom_interval_list_intersect(&self.list, first, self.list.first);
        if (intervals->count == first) return;
    }
    // The list grows by at most one for each that it takes, so it never overruns the next.
    size_t end = intervals->count;
    intervals->count = first;
    for (size_t i = first; i < end && !*model->list.failed; i++)
        carom_interval_list_add(&model->list, intervals->items[i]);
}

/// Whether any two pieces came near enough to be tested.
static bool trace_pairing(const carom_interval_list *list, const carom_pairing *pair,
                          carom_vec delta) {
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
        if (self.thin && self.near && !carom_intervals_cover_path(list->intervals))
            trace_seams(&self, &pair->inner);
        near = near || self.near;
    }
    return near;
}

/// Adds the only interval of a convex pair, whose point is relative to `origin`.
static inline void add_alone(const carom_interval_list *list, carom_interval *interval,
                             carom_vec origin) {
    interval->point = carom_add(interval->point, origin);
    if (!CAROM_APPEND(list->allocator, list->intervals, *interval)) *list->failed = true;
}

/// False, having done nothing, unless both are aligned and are thick enough to overlap.
static bool trace_aligned(const carom_interval_list *list, const carom_placed *a, carom_vec end,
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
    if (carom_aligned_within(&first, shift, &second, level))
        carom_interval_list_open(list, 0, a->position);
    if (carom_aligned_within(&first, carom_sub(end, b->position), &second, level))
        carom_interval_list_open(list, 1, end);
    return true;
}

static void trace_convex(const carom_interval_list *list, const carom_placed *a, carom_vec end,
                         const carom_placed *b) {
    carom_pairing pair = carom_pairing_of(a, b);
    carom_convex piece = carom_piece_at(&pair.outer, 0);
    carom_convex other = carom_piece_at(&pair.inner, 0);
    carom_vec delta = carom_sub(end, a->position);
    carom_bounds reach = carom_bounds_swept(carom_convex_bounds(&piece), delta);
    if (!carom_bounds_overlap(carom_bounds_grown(reach, CAROM_OVERLAP_DEPTH),
                              carom_convex_bounds(&other)))
        return;
    carom_placed moved = {a->shape, end, a->basis, a->solid};
    bool at_start = carom_pair_overlaps(a, b);
    bool at_end = carom_is_zero(delta) ? at_start : carom_pair_overlaps(&moved, b);
    carom_interval interval = {.leave = 1, .part_a = CAROM_NO_INDEX, .part_b = CAROM_NO_INDEX};
    if (at_start && at_end) interval.point = carom_convex_gap(&piece, &other).point_b;
    if ((at_start && at_end) ||
        carom_convex_interval(&piece, delta, &other, -CAROM_OVERLAP_DEPTH, &interval) ||
        (carom_convex_is_thin(&piece) && carom_convex_crossing(&piece, delta, &other, &interval)))
        add_alone(list, &interval, pair.origin);
    if (at_start) carom_interval_list_open(list, 0, a->position);
    if (at_end) carom_interval_list_open(list, 1, end);
}

static void trace_any(const carom_interval_list *list, const carom_placed *a, carom_vec end,
                      const carom_placed *b) {
    carom_pairing pair = carom_pairing_of(a, b);
    carom_vec delta = carom_sub(end, a->position);
    if (!trace_pairing(list, &pair, delta) || *list->failed) return;
    for (size_t i = 0; i < list->intervals->count; i++)
        list->intervals->items[i].point = carom_add(list->intervals->items[i].point, pair.origin);
    carom_placed moved = {a->shape, end, a->basis, a->solid};
    bool at_start = carom_pair_overlaps(a, b);
    if (at_start) carom_interval_list_open(list, 0, a->position);
    if (carom_is_zero(delta) ? at_start : carom_pair_overlaps(&moved, b))
        carom_interval_list_open(list, 1, end);
}

bool carom_pair_intervals(const carom_allocator *allocator, const carom_placed *a, carom_vec delta,
                          const carom_placed *b, carom_intervals *intervals) {
    if (carom_has_volume(a) || carom_has_volume(b) || carom_both_have_surface(a, b))
        return carom_pair_intervals_swept(allocator, a, &(carom_sweep){.velocity = delta}, b,
                                          &(carom_sweep){0}, 1, intervals);
    // Far from the origin the end is rounded, and the path is the one that leads there.
    carom_vec end = carom_add(a->position, delta);
    bool failed = false;
    carom_interval_list list =
        carom_interval_list_of(allocator, intervals, carom_largest(delta), &failed);
    if (!carom_is_piece(a->shape) || !carom_is_piece(b->shape))
        trace_any(&list, a, end, b);
    else if (!trace_aligned(&list, a, end, b))
        trace_convex(&list, a, end, b);
    return !failed;
}
