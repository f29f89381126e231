#include "shape/query/depth.h"
#include "shape/query/overlap.h"
#include "shape/query/way_out.h"

/// Added to the radius of pieces, so that no thin one fits in a seam between flush parts.
static const double PADDING = 2 * CAROM_OVERLAP_DEPTH;

typedef struct {
    const carom_pairing *pair;
    double padding;
    carom_barriers barriers;
} pair_source;

static void each_pair(void *context, const carom_pair_request *request) {
    const pair_source *self = context;
    for (size_t i = 0; i < carom_leaf_count(self->pair->outer.shape); i++) {
        carom_convex own = carom_piece_at(&self->pair->outer, i);
        own.radius += self->padding;
        carom_report_pairs(request, &own, &self->pair->inner, self->barriers);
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
    pair_source source = {pair, padding_of(pair), {.mesh = CAROM_BARS_MIDDLE}};
    carom_way_query query = {.each_pair = each_pair,
                             .context = &source,
                             .middle = carom_bounds_center(carom_placed_reach(&pair->outer)),
                             .hint = normal,
                             .near = 4 * CAROM_MAX_COORDINATE};
    if (!carom_shortest_way_out(&query, way)) {
        source.barriers.mesh = CAROM_BARS_NOTHING;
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
