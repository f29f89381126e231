#include "shape/query/depth.h"
#include "shape/query/overlap.h"
#include "shape/query/way_out.h"

/// Added to the radius of pieces, so that no thin one fits in a seam between flush parts.
static const double PADDING = 2 * CAROM_OVERLAP_DEPTH;

/// Of two surfaces, the pieces of one are all tried at each step, so they must be few.
enum { MOST_SURFACE_PIECES = 256 };

typedef struct {
    const carom_pairing *pair;
    double padding;
    carom_barriers barriers;
    const carom_pair_request *request;
} pair_source;

static bool each_piece(const carom_placed *placed, carom_visit_piece visit, void *context) {
    carom_bounds all = {carom_splat(-INFINITY), carom_splat(INFINITY)};
    return carom_placed_pieces(placed, CAROM_VEC_ZERO, all, visit, context);
}

static bool report_pairs_of(void *context, const carom_convex *piece) {
    const pair_source *self = context;
    carom_convex own = *piece;
    own.radius += self->padding;
    carom_report_pairs(self->request, &own, &self->pair->inner, self->barriers);
    return true;
}

static void each_pair(void *context, const carom_pair_request *request) {
    pair_source *self = context;
    self->request = request;
    each_piece(&self->pair->outer, report_pairs_of, self);
}

static bool is_thick(void *context, const carom_convex *piece) {
    (void)context;
    return !carom_convex_is_thin(piece);
}

static double padding_of(const carom_pairing *pair) {
    bool seams = carom_leaf_count(pair->outer.shape) > 1 && pair->inner.shape->info.surface;
    return seams || !each_piece(&pair->outer, is_thick, NULL) ? PADDING : 0;
}

static bool count_down(void *context, const carom_convex *piece) {
    (void)piece;
    int *left = context;
    return --*left >= 0;
}

/// Infinite for a heightfield.
static double size_of(const carom_placed *placed) {
    if (carom_has_terrain(placed->shape)) return INFINITY;
    return carom_length(carom_bounds_size(carom_placed_reach(placed)));
}

/// Of two surfaces the smaller must be the outer, since it may be inside the other. False if that
/// one has too many pieces.
static bool pair_up(const carom_placed *a, const carom_placed *b, carom_pairing *pair) {
    *pair = carom_pairing_of(a, b);
    if (!carom_both_have_surface(a, b)) return true;
    if (size_of(b) < size_of(a)) {
        *pair = carom_pairing_of(b, a);
        pair->swapped = true;
    }
    return !carom_has_terrain(pair->outer.shape) &&
           each_piece(&pair->outer, count_down, &(int){MOST_SURFACE_PIECES});
}

/// `normal` is the way out of the deepest piece, for the pairing's `outer`.
static bool find_way(const carom_pairing *pair, carom_vec normal, carom_vec *way) {
    pair_source source = {pair, padding_of(pair), {.mesh = CAROM_BARS_MIDDLE}, NULL};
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
    carom_pairing pair;
    if (gap.distance > CAROM_OVERLAP_DEPTH || (a->shape->info.convex && b->shape->info.convex) ||
        !carom_pair_overlaps(a, b) || !pair_up(a, b, &pair))
        return gap;
    carom_vec way;
    if (!find_way(&pair, pair.swapped ? carom_negate(gap.normal) : gap.normal, &way)) return gap;
    pair.outer.position = way;
    carom_vec touch = carom_add(carom_pair_gap(&pair.outer, &pair.inner).point_b, pair.origin);
    gap = (carom_gap){-carom_length(way), carom_normalized(way), carom_sub(touch, way), touch};
    return pair.swapped ? carom_gap_reversed(gap) : gap;
}
