#include "shape/query/depth.h"
#include "shape/query/overlap.h"
#include "shape/query/way_out.h"

/// Added to the radius of pieces, so that no thin one fits in a seam between flush parts.
static const double PADDING = 2 * CAROM_OVERLAP_DEPTH;

typedef struct {
    carom_pairing pair;
    double padding;
    carom_barrier meshes;
    const carom_pair_request *request;
    carom_convex own;
} pair_source;

static double shrink_ball(void *context, const carom_convex *face, double limit) {
    carom_convex *ball = context;
    carom_convex center = {.core = CAROM_CORE_POINT, .center = ball->center};
    ball->radius = carom_least(ball->radius, carom_convex_gap(&center, face).distance);
    return carom_least(limit, ball->radius + CAROM_PRECISION);
}

/// The interior of a heightfield or volume has no pieces. The largest ball in it round the middle
/// of a buried piece stands in for them.
static void report_interior(const pair_source *self, const carom_placed *leaf, uint32_t part) {
    const carom_pair_request *request = self->request;
    carom_vec middle = carom_add(carom_convex_middle(&self->own), request->from);
    carom_overhead overhead;
    if (!carom_terrain_covers(leaf, middle, 0, &overhead)) return;
    carom_convex ball = {CAROM_CORE_POINT, carom_length(overhead.rise), .center = middle};
    carom_search_leaf(leaf, part,
                      &(carom_search){{middle, middle}, CAROM_VEC_ZERO, ball.radius, true, NULL},
                      shrink_ball, &ball);
    request->visit(request->context, &(carom_piece_pair){&self->own, &ball, CAROM_BARS_NOTHING});
}

static double report_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    const pair_source *self = context;
    bool interior = leaf->shape->info.kind == CAROM_SHAPE_HEIGHTFIELD;
    bool bars = !interior && leaf->shape->info.surface && self->meshes != CAROM_BARS_NOTHING;
    // Only barriers are looked for along a path.
    if (!bars && !carom_is_zero(self->request->delta)) return limit;
    if (interior) report_interior(self, leaf, part);
    carom_report_pairs(self->request, &self->own, leaf, CAROM_VEC_ZERO, CAROM_BARS_NOTHING,
                       bars ? self->meshes : CAROM_BARS_NOTHING);
    return limit;
}

static void each_pair(void *context, const carom_pair_request *request) {
    pair_source *self = context;
    self->request = request;
    for (size_t i = 0; i < carom_leaf_count(self->pair.outer.shape); i++) {
        self->own = carom_piece_at(&self->pair.outer, i);
        self->own.radius += self->padding;
        carom_bounds box = carom_bounds_moved(carom_convex_bounds(&self->own), request->from);
        carom_search_leaves(&self->pair.inner, &(carom_search){box, request->delta, 1, false, NULL},
                            report_leaf, self);
    }
}

static double padding_of(const carom_pairing *pair) {
    const carom_placed *placed = &pair->outer;
    if (carom_leaf_count(placed->shape) > 1 && pair->inner.shape->info.surface) return PADDING;
    for (size_t i = 0; i < carom_leaf_count(placed->shape); i++) {
        carom_convex piece = carom_piece_at(placed, i);
        if (carom_convex_is_thin(&piece)) return PADDING;
    }
    return 0;
}

/// `normal` is the way out of the deepest piece, for the pairing's `outer`.
static bool find_way(const carom_pairing *pair, carom_vec normal, carom_vec *way) {
    pair_source source = {*pair, padding_of(pair), .meshes = CAROM_BARS_MIDDLE};
    carom_way_query query = {.each_pair = each_pair,
                             .context = &source,
                             .middle = carom_bounds_center(carom_placed_reach(&pair->outer)),
                             .hint = normal,
                             .near = 4 * CAROM_MAX_COORDINATE};
    if (!carom_shortest_way_out(&query, way)) {
        source.meshes = CAROM_BARS_NOTHING;
        if (!carom_shortest_way_out(&query, way)) return false;
    }
    if (source.padding > 0) { // Half the padding changes the way by half of what none would.
        source.padding /= 2;
        carom_vec change = carom_sub(carom_shortened_way_out(&query, *way), *way);
        *way = carom_add_scaled(*way, change, carom_length(change) < CAROM_SEAM ? 2 : 1);
    }
    return !carom_is_zero(*way);
}

carom_gap carom_pair_distance(const carom_placed *a, const carom_placed *b) {
    carom_gap gap = carom_pair_gap(a, b);
    if (gap.distance > CAROM_OVERLAP_DEPTH || (a->shape->info.convex && b->shape->info.convex) ||
        (a->shape->info.surface && b->shape->info.surface) || !carom_pair_overlaps(a, b))
        return gap;
    carom_pairing pair = carom_pairing_of(a, b);
    carom_vec way;
    if (!find_way(&pair, pair.swapped ? carom_negate(gap.normal) : gap.normal, &way)) return gap;
    pair.outer.position = way;
    carom_vec touch = carom_add(carom_pair_gap(&pair.outer, &pair.inner).point_b, pair.origin);
    gap = (carom_gap){-carom_length(way), carom_normalized(way), carom_sub(touch, way), touch};
    return pair.swapped ? carom_gap_reversed(gap) : gap;
}
