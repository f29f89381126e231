// Sweeping a convex shape against any other.
#include "shape/impact.h"

typedef struct {
    carom_convex piece;
    carom_search search;
    carom_impact best;
    uint32_t touched; ///< The lowest part that it starts flush with, if `any_touched`.
    bool any_touched;
    bool in_terrain; ///< The pieces being searched are of a heightfield.
} sweep;

bool carom_impact_find(const carom_convex *a, carom_vec delta, const carom_convex *b, double limit,
                       carom_approach *approach, carom_impact *impact) {
    // A cast that ends on a surface reaches it, whichever way the fraction rounds.
    double reach = limit == 1 ? 1 + CAROM_ROUNDING : limit;
    approach->fraction = INFINITY;
    if (!carom_approach_begin(a, delta, b, 0, reach, approach) ||
        !carom_approach_advance(a, delta, b, 0, reach, approach))
        return false;
    const carom_gap *gap = &approach->gap;
    *impact = (carom_impact){carom_least(approach->fraction, limit),
                             gap->point_b,
                             gap->normal,
                             b->part,
                             b->triangle,
                             approach->fraction == 0 && gap->distance < -CAROM_OVERLAP_DEPTH};
    if (impact->inside || carom_heads_into(delta, gap->normal)) return true;
    // Sharp cores that touch have many normals, and the one that stopped them is among those.
    impact->normal = approach->plane;
    return a->radius + b->radius <= CAROM_NOISE && carom_heads_into(delta, impact->normal);
}

/// Whether a piece that has just touched another would only brush past it, less deep than a seam.
static bool brushes_past(const carom_convex *a, carom_vec delta, const carom_convex *b,
                         carom_approach approach, carom_vec normal) {
    double length = carom_length(delta);
    double sine = -carom_dot(delta, normal) / length;
    if ((a->radius + b->radius) * sine * sine > 2 * CAROM_SEAM) return false;
    // A seam must be small beside the piece, or it could slip down the join between two others.
    double inradius = carom_convex_inradius(a);
    double seam =
        inradius > CAROM_OVERLAP_DEPTH ? carom_least(CAROM_SEAM, inradius / 4) : CAROM_SEAM;
    const double look_ahead = 1; // Metres past the length of the cast.
    double limit = approach.fraction + 1 + look_ahead / length;
    if (carom_approach_advance(a, delta, b, -seam, limit, &approach)) return false;
    carom_vec clear = approach.gap.normal;
    if (carom_convex_width(a, clear) < 4 * seam) return false;
    // Coming down on a face, however gently, is a hit.
    const double same = 1 - 1e-12;
    carom_vec face = carom_convex_nearest_face(b, normal);
    return carom_dot(clear, normal) < 0.5 || carom_dot(face, normal) < same ||
           !carom_heads_into(delta, face);
}

/// A flat piece that starts on a heightfield is as much under its triangle as on top. It is on top.
static bool sinks(const sweep *self, const carom_convex *ground, carom_vec point,
                  carom_impact *impact) {
    carom_vec up = carom_convex_face_normal(ground, 0);
    *impact = (carom_impact){0, point, up, ground->part, ground->triangle, false};
    return carom_heads_into(self->search.delta, up);
}

static double sweep_piece(void *context, const carom_convex *other, double limit) {
    sweep *self = context;
    carom_vec delta = self->search.delta;
    carom_approach approach;
    carom_impact found;
    bool hit = carom_impact_find(&self->piece, delta, other, limit, &approach, &found);
    if (approach.fraction == 0 && approach.gap.distance <= 2 * CAROM_OVERLAP_DEPTH) {
        if (!self->any_touched || other->part < self->touched) self->touched = other->part;
        self->any_touched = true;
        if (self->in_terrain && approach.gap.distance <= CAROM_NOISE &&
            carom_convex_width(&self->piece, carom_convex_face_normal(other, 0)) <= CAROM_NOISE)
            return sinks(self, other, approach.gap.point_b, &found)
                       ? carom_impact_offer(&self->best, found, limit)
                       : limit;
    }
    if (!hit || (!found.inside && brushes_past(&self->piece, delta, other, approach, found.normal)))
        return limit;
    return carom_impact_offer(&self->best, found, limit);
}

static carom_impact inside(const sweep *self, uint32_t part) {
    return (carom_impact){.point = carom_convex_middle(&self->piece),
                          .part = part,
                          .triangle = CAROM_NO_INDEX,
                          .inside = true};
}

static double sweep_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    sweep *self = context;
    self->in_terrain = leaf->shape->info.kind == CAROM_SHAPE_HEIGHTFIELD;
    if (self->in_terrain &&
        carom_terrain_covers(leaf, carom_convex_middle(&self->piece), CAROM_OVERLAP_DEPTH, NULL))
        return carom_impact_offer(&self->best, inside(self, part), limit);
    carom_search search = self->search;
    search.limit = limit;
    return carom_search_leaf(leaf, part, &search, sweep_piece, self);
}

bool carom_pair_sweep(const carom_placed *a, carom_vec delta, const carom_placed *b, double limit,
                      carom_impact *impact) {
    CAROM_ASSERT(a->shape->info.convex);
    carom_placed mover = {a->shape, CAROM_VEC_ZERO, a->basis};
    carom_convex piece = carom_piece_at(&mover, 0);
    if (piece.core == CAROM_CORE_POINT && piece.radius == 0)
        return carom_placed_raycast(b, carom_add(a->position, piece.center), delta, limit, impact);
    carom_placed target = carom_placed_from(b, a->position);
    sweep self = {
        piece, {carom_convex_bounds(&piece), delta, limit, false}, carom_no_impact(), 0, false,
        false};
    carom_search_leaves(&target, &self.search, sweep_leaf, &self);
    if (self.any_touched && !self.best.inside && carom_convex_in_join(&self.piece, &target))
        self.best = inside(&self, self.touched);
    return carom_impact_finish(self.best, b->shape, a->position, delta, impact);
}
