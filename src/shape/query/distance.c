// The gap between two whole shapes.
#include "shape/query/overlap.h"

typedef struct {
    carom_convex piece;
    carom_search search;
    carom_gap best;
    uint32_t best_outer;
    uint64_t best_inner; ///< Part, then triangle.
} nearest;

static double search_limit(const nearest *self) {
    return carom_most(self->best.distance, 0) + CAROM_PRECISION;
}

/// Outer pieces come in order, so a tie with an earlier one is lost.
static void offer(nearest *self, carom_gap gap, uint32_t part, uint32_t triangle) {
    uint64_t inner = (uint64_t)part << 32 | triangle;
    bool wins_tie = self->piece.part == self->best_outer && inner < self->best_inner;
    if (gap.distance > self->best.distance || (gap.distance == self->best.distance && !wins_tie))
        return;
    self->best = gap;
    self->best_outer = self->piece.part;
    self->best_inner = inner;
}

static double measure_piece(void *context, const carom_convex *other, double limit) {
    nearest *self = context;
    offer(self, carom_convex_gap(&self->piece, other), other->part, other->triangle);
    return carom_least(limit, search_limit(self));
}

/// The shortest way so far from a point under a heightfield to its surface or walls.
typedef struct {
    carom_convex point;
    carom_vec way;
    double length;
    uint32_t triangle;
} way_out;

static double shorten(void *context, const carom_convex *face, double limit) {
    way_out *out = context;
    carom_gap gap = carom_convex_gap(&out->point, face);
    if (gap.distance < out->length ||
        (gap.distance == out->length && face->triangle < out->triangle))
        *out = (way_out){out->point, carom_negate(gap.normal), gap.distance, face->triangle};
    return carom_least(limit, out->length + CAROM_PRECISION);
}

/// A piece under a heightfield is as deep as it lies along the shortest way out for its middle.
static void measure_burial(nearest *self, const carom_placed *leaf, uint32_t part) {
    const carom_convex *piece = &self->piece;
    carom_vec middle = carom_convex_middle(piece);
    carom_overhead overhead;
    if (!carom_terrain_covers(leaf, middle, 0, &overhead)) return;
    way_out out = {{.core = CAROM_CORE_POINT, .center = middle}, .length = INFINITY};
    double most = carom_length(overhead.rise) + CAROM_OVERLAP_DEPTH;
    carom_search_leaf(leaf, part,
                      &(carom_search){{middle, middle}, CAROM_VEC_ZERO, most, true, NULL}, shorten,
                      &out);
    // So near the surface, the side that the middle is on is lost in rounding.
    if (out.length < CAROM_OVERLAP_DEPTH || out.length == INFINITY) {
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
    if (leaf->shape->info.kind == CAROM_SHAPE_HEIGHTFIELD) measure_burial(self, leaf, part);
    carom_search search = self->search;
    search.limit = carom_least(limit, search_limit(self));
    return carom_search_leaf(leaf, part, &search, measure_piece, self);
}

carom_gap carom_pair_gap(const carom_placed *a, const carom_placed *b) {
    carom_pairing pair = carom_pairing_of(a, b);
    nearest self = {.best.distance = INFINITY};
    for (size_t i = 0; i < carom_leaf_count(pair.outer.shape); i++) {
        self.piece = carom_piece_at(&pair.outer, i);
        self.search = (carom_search){carom_convex_bounds(&self.piece), CAROM_VEC_ZERO,
                                     search_limit(&self), true, NULL};
        carom_search_leaves(&pair.inner, &self.search, measure_leaf, &self);
    }
    self.best.point_a = carom_add(self.best.point_a, pair.origin);
    self.best.point_b = carom_add(self.best.point_b, pair.origin);
    return pair.swapped ? carom_gap_reversed(self.best) : self.best;
}
