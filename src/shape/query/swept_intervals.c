// When two shapes overlap along any two sweeps, by the rule in overlap.h.
//
// Each piece of one shape is traced against the whole of the other. First come the times at which
// it is deep in some piece, and if it is small, the times at which it touches one. Between those it
// is wholly in or out of any heightfield or volume, so one moment tells. While a small piece only
// touches, it may be in a seam, and the still test tells. The clock here runs from 0 to 1.
#include "base/sort.h"
#include "shape/convex/motion_bounds.h"
#include "shape/kinds/descend.h"
#include "shape/query/interval_list.h"
#include "shape/query/overlap.h"

/// The start or the end of a time for which the piece touches one of the other shape's.
typedef struct {
    double time;
    bool starts;
} touch_mark;

/// A shape and its sweep, relative to the pair's origin.
typedef struct {
    carom_placed placed;
    carom_sweep sweep;
} side;

typedef struct {
    carom_interval_list list;
    double level;    ///< Of the gap between pieces that overlap.
    side own, other; ///< The pieces of the first are traced against the second.
    bool reversed;   ///< `own` is `b`.
    bool second_run; ///< The other way round has been done.

    const carom_moving *piece;
    bool small; ///< Its middle may be on either side of a surface that it is not deep in.
    CAROM_ARRAY(touch_mark) marks;
    const carom_moving *met;
} tracer;

static void record(const tracer *self, double enter, double leave, carom_vec point,
                   uint32_t other_part) {
    uint32_t own_part = self->piece->piece.part;
    carom_interval_list_add(&self->list, (carom_interval){enter, leave, .point = point,
                                                          self->reversed ? other_part : own_part,
                                                          self->reversed ? own_part : other_part});
}

static void record_overlap(void *context, double enter, double leave, carom_vec point) {
    const tracer *self = context;
    record(self, enter, leave, point, self->met->piece.part);
}

static void trace_depth(tracer *self, double from, double to) {
    carom_moving_intervals(self->piece, self->met, self->level, CAROM_INTERVAL_TOLERANCE, from, to,
                           record_overlap, self);
}

static void trace_touch(void *context, double enter, double leave, carom_vec point) {
    tracer *self = context;
    const carom_convex *piece = &self->piece->piece, *met = &self->met->piece;
    const carom_allocator *allocator = self->list.allocator;
    if (!carom_is_piece(self->other.placed.shape) &&
        !(CAROM_APPEND(allocator, &self->marks, (touch_mark){enter, true}) &&
          CAROM_APPEND(allocator, &self->marks, (touch_mark){leave, false})))
        *self->list.failed = true;
    trace_depth(self, enter, leave);
    if (self->second_run || carom_part_has_interior(&self->own.placed, piece->part) ||
        carom_part_has_interior(&self->other.placed, met->part) || !carom_convex_is_thin(met))
        return;
    double time = carom_moving_crossing(self->piece, self->met, enter, leave, &point);
    if (time <= leave) record(self, time, time, point, met->part);
}

/// The interval that holds all of that time, or NULL.
static const carom_interval *cover_of(const carom_intervals *intervals, double from, double to) {
    for (size_t i = intervals->count; i-- > 0;)
        if (intervals->items[i].enter <= from)
            return intervals->items[i].leave >= to ? &intervals->items[i] : NULL;
    return NULL;
}

static double trace_pair(void *context, const carom_moving *met, double from, double to) {
    tracer *self = context;
    const carom_interval *cover = cover_of(self->list.intervals, from, to);
    if (cover && cover->enter < from) return INFINITY;
    if (cover) to = from; // It can add no time, but its part may be the one to name.
    self->met = met;
    if (self->small &&
        (!carom_is_piece(self->other.placed.shape) || carom_convex_is_thin(&met->piece)))
        carom_moving_intervals(self->piece, met, CAROM_ABUTTING, CAROM_OVERLAP_DEPTH / 2, from, to,
                               trace_touch, self);
    else
        trace_depth(self, from, to);
    return *self->list.failed ? -1 : INFINITY;
}

static carom_vec middle_at(const tracer *self, double time) {
    return carom_sweep_point(&self->piece->sweep, carom_convex_middle(&self->piece->piece), time);
}

static carom_placed side_at(const side *shape, double time) {
    return carom_placed_after(&shape->placed, &shape->sweep, time);
}

/// For a time in which the piece keeps clear of every surface.
static void trace_burial(const tracer *self, double from, double to) {
    carom_placed other = side_at(&self->other, (from + to) / 2);
    uint32_t part = 0;
    if (carom_placed_buries(&other, middle_at(self, (from + to) / 2), 0, &part))
        record(self, from, to, middle_at(self, from), part);
}

static bool overlaps_at(const tracer *self, double time) {
    carom_convex piece = carom_moving_at(self->piece, time);
    carom_placed own = side_at(&self->own, time), other = side_at(&self->other, time);
    return carom_piece_overlaps(&piece, &own, &other);
}

/// The time nearest to `outside` at which it still overlaps, as it does at `inside`.
static double edge_between(const tracer *self, double inside, double outside) {
    const double fine_enough = carom_least(self->list.slack / 10, 1e-8);
    while (fabs(outside - inside) > carom_most(fine_enough, CAROM_ROUNDING)) {
        double middle = (inside + outside) / 2;
        *(overlaps_at(self, middle) ? &inside : &outside) = middle;
    }
    return inside;
}

/// For a time in which it touches the same pieces. It can pass into or out of a seam or a solid
/// only just after one touch starts, or just before one ends.
static void trace_contact(const tracer *self, double from, double to) {
    const double times[3] = {from, (from + to) / 2, to};
    bool before = overlaps_at(self, from);
    for (int i = 0; i < 2; i++) {
        bool after = overlaps_at(self, times[i + 1]);
        if (before || after) {
            double enter = before ? times[i] : edge_between(self, times[i + 1], times[i]);
            double leave = after ? times[i + 1] : edge_between(self, times[i], times[i + 1]);
            carom_convex piece = carom_moving_at(self->piece, enter);
            carom_placed other = side_at(&self->other, enter);
            uint32_t part = 0;
            carom_vec point = carom_piece_gap(&piece, &other, INFINITY, &part).point_b;
            record(self, enter, leave, point, part);
        }
        before = after;
    }
}

/// Narrows a time to the first part of it that no interval holds. False if there is none.
static bool first_uncovered(const carom_intervals *intervals, double *from, double *to) {
    for (size_t i = 0; i < intervals->count && intervals->items[i].enter < *to; i++) {
        if (intervals->items[i].enter > *from)
            *to = intervals->items[i].enter;
        else
            *from = carom_most(*from, intervals->items[i].leave);
    }
    return *from < *to;
}

static bool mark_precedes(__attribute__((unused)) const void *context, const void *a,
                          const void *b) {
    const touch_mark *first = a, *second = b;
    return first->time < second->time;
}

/// Goes through the times that are left between the intervals and the marks.
static void trace_rest(tracer *self) {
    bool has_interior = carom_placed_has_interior(&self->other.placed);
    if (!has_interior && self->marks.count == 0) return;
    carom_sort(self->marks.items, self->marks.count, sizeof(touch_mark), mark_precedes, NULL);
    int touches = 0;
    double from = 0;
    for (size_t i = 0;; i++) {
        double end = i < self->marks.count ? self->marks.items[i].time : 1, to = end;
        while (first_uncovered(self->list.intervals, &from, &to)) {
            if (touches > 0)
                trace_contact(self, from, to);
            else if (has_interior)
                trace_burial(self, from, to);
            from = to;
            to = end;
        }
        if (i == self->marks.count) return;
        touches += self->marks.items[i].starts ? 1 : -1;
    }
}

static double search_near(const tracer *self, carom_moving probe, carom_visit_moving visit,
                          void *context) {
    probe.piece.radius += CAROM_ABUTTING;
    return carom_placed_pieces_swept(&self->other.placed, &self->other.sweep, CAROM_VEC_ZERO,
                                     &probe, 0, 1, visit, context);
}

typedef struct {
    carom_vec normal;
    double height;
} plane;

static double stop_if_in_front(void *context, const carom_moving *met,
                               __attribute__((unused)) double from,
                               __attribute__((unused)) double to) {
    const plane *floor = context;
    return met->aabb || carom_convex_extent(&met->piece, floor->normal) > floor->height ? -1
                                                                                        : INFINITY;
}

/// Whether the piece starts flush with the other shape, and only slides on a plane that all the
/// pieces near it are behind. Then it never overlaps, however many of those it touches on the way.
static bool only_slides(const tracer *self) {
    carom_convex piece = carom_moving_at(self->piece, 0);
    uint32_t part = 0;
    carom_gap gap = carom_piece_gap(&piece, &self->other.placed, CAROM_NOISE, &part);
    if (fabs(gap.distance) > CAROM_NOISE) return false;
    carom_moving own = carom_moving_simplified(self->piece), other = {.sweep = self->other.sweep};
    carom_frame frame = carom_frame_of(&own, &other, other.sweep.spin);
    plane floor = {gap.normal,
                   2 * CAROM_NOISE - carom_convex_extent(&piece, carom_negate(gap.normal))};
    return carom_frame_bounds(&frame, 0, 1, &gap.normal).travel <= CAROM_NOISE &&
           search_near(self, own, stop_if_in_front, &floor) >= 0 && !overlaps_at(self, 0);
}

static void trace_piece(tracer *self, const carom_moving *piece) {
    self->piece = piece;
    self->small = carom_convex_inradius(&piece->piece) <= 2 * CAROM_INTERVAL_TOLERANCE;
    // Of a piece that is not small, the first run has found all but burial in a surface's solid.
    if (self->second_run && !self->small && !self->other.placed.shape->info.surface) return;
    if (self->small && !carom_is_piece(self->other.placed.shape) && only_slides(self)) return;
    self->marks.count = 0;
    if (search_near(self, *piece, trace_pair, self) >= 0) trace_rest(self);
}

static double stop_at_once(__attribute__((unused)) void *context,
                           __attribute__((unused)) const carom_moving *piece,
                           __attribute__((unused)) double from, __attribute__((unused)) double to) {
    return -1;
}

static double rank_branch(void *context, const carom_convex *box,
                          __attribute__((unused)) double limit) {
    tracer *self = context;
    bool matters =
        search_near(self, (carom_moving){*box, self->own.sweep, false}, stop_at_once, NULL) < 0 ||
        carom_placed_buries(&self->other.placed, box->center, 0, NULL);
    return matters ? 0 : INFINITY;
}

static bool is_done(const tracer *self) {
    return *self->list.failed || carom_intervals_cover_path(self->list.intervals);
}

static double visit_piece(void *context, const carom_moving *piece, double limit) {
    trace_piece(context, piece);
    return is_done(context) ? -1 : limit;
}

static void trace_descent(tracer *self) {
    carom_descent descent = {rank_branch, visit_piece, self, self->own.sweep,
                             carom_both_have_terrain(&self->own.placed, &self->other.placed)};
    if (!is_done(self)) carom_placed_descend(&self->own.placed, &descent, 0);
}

static void trace_pairing(tracer *self) {
    const carom_shape *outer = self->own.placed.shape;
    if (outer->info.surface) trace_descent(self);
    for (size_t i = 0; !outer->info.surface && i < carom_leaf_count(outer); i++) {
        carom_moving piece =
            carom_placed_moving_piece(&self->own.placed, &self->own.sweep, CAROM_VEC_ZERO, i);
        trace_piece(self, &piece);
    }
    if (carom_is_piece(outer)) return; // It has no seams and nothing to be buried in.
    side inner = self->other;
    self->other = self->own;
    self->own = inner;
    self->reversed = !self->reversed;
    self->second_run = true;
    trace_descent(self);
}

/// On a clock that takes `seconds` to go from 0 to 1, and relative to `origin`.
static carom_sweep rescaled(const carom_sweep *sweep, double seconds, carom_vec origin) {
    carom_vec spin = carom_scale(sweep->spin, seconds);
    return (carom_sweep){carom_scale(sweep->velocity, seconds),
                         carom_scale(sweep->acceleration, seconds * seconds), spin,
                         carom_is_zero(spin) ? CAROM_VEC_ZERO : carom_sub(sweep->pivot, origin)};
}

bool carom_pair_intervals_swept(const carom_allocator *allocator, const carom_placed *a,
                                const carom_sweep *sweep_a, const carom_placed *b,
                                const carom_sweep *sweep_b, double seconds,
                                carom_intervals *intervals) {
    carom_pairing pair = carom_pairing_of(a, b);
    carom_sweep own = rescaled(pair.swapped ? sweep_b : sweep_a, seconds, pair.origin);
    carom_sweep other = rescaled(pair.swapped ? sweep_a : sweep_b, seconds, pair.origin);
    double length = carom_largest(carom_sub(own.velocity, other.velocity)) +
                    carom_largest(carom_sub(own.acceleration, other.acceleration)) +
                    carom_largest(own.spin) + carom_largest(other.spin); // At about a metre out.
    bool failed = false, at_start = carom_pair_overlaps(a, b);
    // The level leans toward the still test, so that a depth which stays just at it stays as it is.
    double lean = at_start ? CAROM_PRECISION : -CAROM_PRECISION;
    tracer self = {carom_interval_list_of(allocator, intervals, length, &failed),
                   lean - CAROM_OVERLAP_DEPTH,
                   {pair.outer, own},
                   {pair.inner, other},
                   .reversed = pair.swapped};
    trace_pairing(&self);
    CAROM_RELEASE(allocator, &self.marks);
    if (failed) return false;
    for (size_t i = 0; i < intervals->count; i++)
        intervals->items[i].point = carom_add(intervals->items[i].point, pair.origin);
    carom_placed end_a = carom_placed_after(a, sweep_a, seconds);
    carom_placed end_b = carom_placed_after(b, sweep_b, seconds);
    if (at_start) carom_interval_list_open(&self.list, 0, a->position);
    if (carom_pair_overlaps(&end_a, &end_b))
        carom_interval_list_open(&self.list, 1, end_a.position);
    return !failed;
}
