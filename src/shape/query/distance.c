// The gap between two whole shapes.
#include "shape/kinds/descend.h"
#include "shape/query/overlap.h"

typedef struct {
    const carom_placed *inner;
    carom_convex piece;
    carom_search search;
    carom_gap best;
    bool improved;       ///< `best` is from `piece`.
    uint64_t best_inner; ///< Part, then triangle.
} nearest;

static double search_limit(const nearest *self) {
    return carom_most(self->best.distance, 0) + CAROM_PRECISION;
}

/// Outer pieces come in a fixed order, so a tie with an earlier one is lost.
static void offer(nearest *self, carom_gap gap, uint32_t part, uint32_t triangle) {
    uint64_t inner = (uint64_t)part << 32 | triangle;
    bool wins_tie = self->improved && inner < self->best_inner;
    if (gap.distance > self->best.distance || (gap.distance == self->best.distance && !wins_tie))
        return;
    self->best = gap;
    self->improved = true;
    self->best_inner = inner;
}

static double measure_piece(void *context, const carom_convex *other, double limit) {
    nearest *self = context;
    if (carom_bounds_gap(self->search.box, carom_convex_bounds(other)) > limit) return limit;
    offer(self, carom_convex_gap(&self->piece, other), other->part, other->triangle);
    return carom_least(limit, search_limit(self));
}

/// The shortest way so far from a buried point to the surface round it.
typedef struct {
    carom_convex point;
    carom_vec way;
    double length;
    uint32_t triangle;
} way_out;

static double shorten(void *context, const carom_convex *face, double limit) {
    way_out *out = context;
    carom_bounds start = {out->point.center, out->point.center};
    if (carom_bounds_gap(start, carom_convex_bounds(face)) > limit) return limit;
    carom_gap gap = carom_convex_gap(&out->point, face);
    if (gap.distance < out->length ||
        (gap.distance == out->length && face->triangle < out->triangle))
        *out = (way_out){out->point, carom_negate(gap.normal), gap.distance, face->triangle};
    return carom_least(limit, out->length + CAROM_PRECISION);
}

/// A buried piece is as deep as it lies along the shortest way out for its middle.
static void measure_burial(nearest *self, const carom_placed *leaf, uint32_t part) {
    const carom_convex *piece = &self->piece;
    carom_vec middle = carom_convex_middle(piece);
    carom_overhead overhead;
    bool covered = carom_terrain_covers(leaf, middle, 0, &overhead);
    if (!covered && !carom_volume_holds(leaf, middle)) return;
    way_out out = {{.core = CAROM_CORE_POINT, .center = middle}, .length = INFINITY};
    double most = covered ? carom_length(overhead.rise) + CAROM_OVERLAP_DEPTH : INFINITY;
    carom_search_leaf(leaf, part,
                      &(carom_search){{middle, middle}, CAROM_VEC_ZERO, most, true, NULL}, shorten,
                      &out);
    // So near the surface, the side that the middle is on is lost in rounding.
    if (out.length < CAROM_OVERLAP_DEPTH || out.length == INFINITY) {
        if (!covered) return;
        out.way = overhead.normal;
        out.length = carom_dot(overhead.rise, overhead.normal);
    }
    carom_vec lowest = carom_add(piece->center, carom_core_support(piece, carom_negate(out.way)));
    lowest = carom_add_scaled(lowest, out.way, -piece->radius);
    double distance = carom_dot(carom_sub(lowest, middle), out.way) - out.length;
    carom_vec above = carom_add_scaled(lowest, out.way, -distance);
    offer(self, (carom_gap){distance, out.way, lowest, above}, part, CAROM_NO_INDEX);
}

static double measure_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    nearest *self = context;
    if (carom_placed_has_interior(leaf)) measure_burial(self, leaf, part);
    carom_search search = self->search;
    search.limit = carom_least(limit, search_limit(self));
    return carom_search_leaf(leaf, part, &search, measure_piece, self);
}

static double measure_outer(nearest *self, const carom_convex *piece) {
    self->piece = *piece;
    self->improved = false;
    self->search =
        (carom_search){carom_convex_bounds(piece), CAROM_VEC_ZERO, search_limit(self), true, NULL};
    carom_search_leaves(self->inner, &self->search, measure_leaf, self);
    return search_limit(self);
}

carom_gap carom_piece_gap(const carom_convex *piece, const carom_placed *shape, double limit,
                          uint32_t *part) {
    nearest self = {shape, .best.distance = limit};
    measure_outer(&self, piece);
    if (!self.improved) self.best.distance = INFINITY;
    *part = (uint32_t)(self.best_inner >> 32);
    return self.best;
}

static double visit_outer(void *context, const carom_moving *piece,
                          __attribute__((unused)) double limit) {
    return measure_outer(context, &piece->piece);
}

/// At most the distance from a box to the pieces of a shape.
typedef struct {
    carom_search search;
    double distance;
} lower_bound;

static double bound_piece(void *context, const carom_convex *piece, double limit) {
    lower_bound *self = context;
    self->distance =
        carom_least(self->distance, carom_bounds_gap(self->search.box, carom_convex_bounds(piece)));
    return self->distance == 0 ? -1 : carom_least(limit, self->distance + CAROM_PRECISION);
}

static double bound_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    carom_search search = ((const lower_bound *)context)->search;
    search.limit = limit;
    return carom_search_leaf(leaf, part, &search, bound_piece, context);
}

static double rank_branch(void *context, const carom_convex *box, double limit) {
    const nearest *self = context;
    lower_bound bound = {{carom_convex_bounds(box), CAROM_VEC_ZERO, limit, true, NULL}, INFINITY};
    carom_search_leaves(self->inner, &bound.search, bound_leaf, &bound);
    if (bound.distance == 0 || !carom_placed_buries(self->inner, box->center, 0, NULL))
        return bound.distance;
    // It is wholly buried. Such boxes rank just above zero, with the deepest first.
    uint32_t part = 0;
    carom_convex center = {.core = CAROM_CORE_POINT, .center = box->center};
    double depth = 1.5 * carom_length(carom_bounds_size(bound.search.box)) -
                   carom_piece_gap(&center, self->inner, INFINITY, &part).distance;
    return depth < -self->best.distance ? INFINITY : CAROM_PRECISION / (1 + depth);
}

/// Each in turn is the outer, since either may be buried in the other.
static void measure_surfaces(nearest *self, const carom_pairing *pair) {
    carom_descent descent = {rank_branch, visit_outer, self,
                             .terrains = carom_both_have_terrain(&pair->outer, &pair->inner)};
    self->inner = &pair->outer;
    double limit = carom_placed_descend(&pair->inner, &descent, INFINITY);
    self->best = carom_gap_reversed(self->best);
    self->inner = &pair->inner;
    carom_placed_descend(&pair->outer, &descent, limit);
}

carom_gap carom_pair_gap(const carom_placed *a, const carom_placed *b) {
    carom_pairing pair = carom_pairing_of(a, b);
    nearest self = {&pair.inner, .best.distance = INFINITY};
    bool surfaces = pair.outer.shape->info.surface;
    if (surfaces) measure_surfaces(&self, &pair);
    for (size_t i = 0; !surfaces && i < carom_leaf_count(pair.outer.shape); i++) {
        carom_convex piece = carom_piece_at(&pair.outer, i);
        measure_outer(&self, &piece);
    }
    self.best.point_a = carom_add(self.best.point_a, pair.origin);
    self.best.point_b = carom_add(self.best.point_b, pair.origin);
    return pair.swapped ? carom_gap_reversed(self.best) : self.best;
}
