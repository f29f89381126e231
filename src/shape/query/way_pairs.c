// A placed shape as the convex pieces that a way out must end clear of.
#include "shape/kinds/terrain.h"
#include "shape/kinds/volume.h"
#include "shape/query/way_out.h"

typedef struct {
    const carom_pair_request *request;
    const carom_convex *own;
    carom_barriers barriers;
    carom_search search;
    carom_barrier barrier; ///< Of the leaf that is being searched.
} reporter;

static double report_piece(void *context, const carom_convex *piece, double limit) {
    const reporter *self = context;
    self->request->visit(self->request->context,
                         &(carom_piece_pair){self->own, piece, self->barrier});
    return limit;
}

static double shrink_ball(void *context, const carom_convex *face, double limit) {
    carom_convex *ball = context;
    carom_convex center = {.core = CAROM_CORE_POINT, .center = ball->center};
    ball->radius = carom_least(ball->radius, carom_convex_gap(&center, face).distance);
    return carom_least(limit, ball->radius + CAROM_PRECISION);
}

/// The interior of a heightfield or volume has no pieces. The largest ball in it round the middle
/// of a buried piece stands in for them.
static void report_interior(reporter *self, const carom_placed *leaf, uint32_t part) {
    carom_vec middle = carom_add(carom_convex_middle(self->own), self->request->from);
    carom_overhead overhead;
    bool covered = carom_terrain_covers(leaf, middle, 0, &overhead);
    if (!covered && !carom_volume_holds(leaf, middle)) return;
    carom_convex ball = {CAROM_CORE_POINT, covered ? carom_length(overhead.rise) : INFINITY,
                         .center = middle};
    carom_search_leaf(leaf, part,
                      &(carom_search){{middle, middle}, CAROM_VEC_ZERO, ball.radius, true, NULL},
                      shrink_ball, &ball);
    self->barrier = CAROM_BARS_NOTHING;
    report_piece(self, &ball, 1);
}

static double report_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    reporter *self = context;
    bool terrain = leaf->shape->info.kind == CAROM_SHAPE_HEIGHTFIELD;
    bool still = carom_is_zero(self->request->delta);
    bool volume = carom_has_volume(leaf);
    if (still && (terrain || volume)) report_interior(self, leaf, part);
    self->barrier = terrain ? self->barriers.terrain : self->barriers.mesh;
    if (volume || carom_is_piece(leaf->shape)) self->barrier = self->barriers.solid;
    if (still || self->barrier != CAROM_BARS_NOTHING)
        carom_search_leaf(leaf, part, &self->search, report_piece, self);
    return limit;
}

void carom_report_pairs(const carom_pair_request *request, const carom_convex *own,
                        const carom_placed *shape, carom_barriers barriers) {
    carom_bounds box = carom_bounds_moved(carom_convex_bounds(own), request->from);
    reporter self = {
        request, own, barriers,
        .search = {carom_bounds_grown(box, CAROM_SKIN), request->delta, 1, false, NULL}};
    carom_search_leaves(shape, &self.search, report_leaf, &self);
}
