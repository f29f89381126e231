// Finding the pieces of a moving shape that a moving piece may meet. The search runs in the shape's
// own frame, where it is as narrow for a large shape as for a small one. There the probe's path is
// cut into slices that are nearly straight, and each is searched as a box on a chord.
#include "shape/convex/motion_bounds.h"
#include "shape/kinds/search.h"
#include "shape/kinds/swept.h"

enum { MOST_SLICES = 1024 };

typedef struct {
    carom_sweep sweep;
    carom_search search;
    double from, to; ///< The slice.
    double latest;
    carom_visit_moving visit;
    void *context;
} slice_visitor;

/// Returns the fraction of the slice that is still of interest.
static double offer(slice_visitor *self, const carom_moving *piece, double limit) {
    double latest = self->visit(self->context, piece, self->from, self->to);
    if (latest >= self->latest) return limit;
    self->latest = latest;
    if (latest < self->from) return -1;
    return carom_least(limit, (latest - self->from) / (self->to - self->from) + CAROM_ROUNDING);
}

static double visit_triangle(void *context, const carom_convex *piece, double limit) {
    slice_visitor *self = context;
    return offer(self, &(carom_moving){*piece, self->sweep, false}, limit);
}

static double visit_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    slice_visitor *self = context;
    if (carom_is_piece(leaf->shape)) {
        carom_moving piece = carom_leaf_moving(leaf, part, &self->sweep);
        return offer(self, &piece, limit);
    }
    self->search.limit = limit;
    return carom_search_leaf(leaf, part, &self->search, visit_triangle, self);
}

/// The box round the probe at that time, once the shape's motion has been taken back from both.
static carom_bounds box_at(const carom_moving *probe, const carom_sweep *sweep, double time) {
    carom_convex piece = carom_moving_at(probe, time);
    carom_sweep since = carom_sweep_from(sweep, time);
    carom_sweep_frame(&since, -time, &piece.center, &piece.axes);
    return carom_convex_bounds(&piece);
}

/// How far, along each axis of those boxes, a point of the probe strays from its chord.
static carom_vec sag_of(const carom_frame *frame, const slice_visitor *slice) {
    double reach = (slice->to - slice->from) / 2, time = slice->from + reach;
    carom_vec sag = frame->acceleration;
    if (!carom_is_zero(frame->spin) || !carom_is_zero(frame->rotors[0].spin)) {
        carom_mat axes = carom_mat_from(carom_sweep_rotation(&slice->sweep, time), carom_splat(1));
        sag = (carom_vec){carom_frame_bounds(frame, time, reach, &axes.x).acceleration,
                          carom_frame_bounds(frame, time, reach, &axes.y).acceleration,
                          carom_frame_bounds(frame, time, reach, &axes.z).acceleration};
    }
    return carom_scale(carom_vec_abs(sag), reach * reach / 2);
}

/// So many that the sag adds little to the size of the box.
static int slice_count(const carom_frame *frame, carom_bounds box, double from, double to) {
    const double share = 1.0 / 16, at_least = 0.005; // Of the box, and in metres.
    double reach = (to - from) / 2;
    double sag =
        carom_frame_bounds(frame, from + reach, reach, NULL).acceleration * reach * reach / 2;
    double allowed = carom_largest(carom_bounds_size(box)) * share + at_least;
    return (int)carom_least(sqrt(sag / allowed) + 1, MOST_SLICES);
}

double carom_placed_pieces_swept(const carom_placed *placed, const carom_sweep *sweep,
                                 carom_vec origin, const carom_moving *probe, double from,
                                 double to, carom_visit_moving visit, void *context) {
    carom_placed near = carom_placed_from(placed, origin);
    slice_visitor self = {
        carom_sweep_relative_to(sweep, origin), .from = from, to, to, visit, context};
    if (carom_is_piece(placed->shape)) {
        visit_leaf(&self, &near, CAROM_NO_INDEX, 1);
        return self.latest;
    }
    carom_moving simple = carom_moving_simplified(probe);
    carom_frame frame = carom_frame_of(&simple, &(carom_moving){.sweep = self.sweep}, sweep->spin);
    double swell = carom_is_zero(sweep->spin) ? 0 : carom_placed_swell(placed);
    carom_bounds start = box_at(&simple, &self.sweep, from);
    int slices = slice_count(&frame, start, from, to);
    for (int slice = 1; slice <= slices && self.from <= self.latest; slice++) {
        self.to = slice == slices ? to : from + (to - from) * slice / slices;
        carom_bounds end = box_at(&simple, &self.sweep, self.to);
        carom_vec center = carom_bounds_center(start);
        carom_vec size = carom_vec_most(carom_bounds_size(start), carom_bounds_size(end));
        carom_vec half =
            carom_add_scaled(carom_add(sag_of(&frame, &self), carom_splat(swell)), size, 0.5);
        self.search = (carom_search){{carom_sub(center, half), carom_add(center, half)},
                                     carom_sub(carom_bounds_center(end), center),
                                     1,
                                     false,
                                     &simple.piece};
        carom_search whole = self.search;
        carom_search_leaves(&near, &whole, visit_leaf, &self);
        self.from = self.to;
        start = end;
    }
    return self.latest;
}
