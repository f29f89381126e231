// Casting a convex shape at any other.
#include "shape/query/impact.h"

typedef struct {
    carom_caster *caster;
    carom_impact best;
    uint32_t touched; ///< The lowest part that it starts flush with, if `any_touched`.
    bool any_touched;
    const carom_placed *leaf; ///< Whose pieces are being searched.
} shape_cast;

static bool searches(const shape_cast *self, carom_shape_kind kind) {
    return self->leaf->shape->info.kind == kind;
}

/// A piece with a smaller inradius than this is too thin to graze an edge by all of CAROM_SEAM.
static const double THIN = 4 * CAROM_SEAM;

/// Whether a move of under `allowance` would let `a` pass `b` on all of its way from the fraction
/// `first` to `last`. `*aside` is a guess at the direction of that move, which this puts right.
static bool clears_by(double allowance, const carom_convex *a, carom_vec delta,
                      const carom_convex *b, double first, double last, carom_vec *aside) {
    carom_convex start = carom_convex_moved(a, delta, first);
    carom_vec path = carom_scale(delta, last - first);
    double needed = a->radius + b->radius - allowance;
    return carom_core_separation(&start, b, *aside) + carom_least(carom_dot(path, *aside), 0) >=
               needed ||
           carom_core_swept_gap(&start, path, b, aside) >= needed;
}

/// Whether a piece that has just touched another would graze it by under CAROM_SEAM, as at an
/// internal edge.
static bool grazes(const carom_convex *a, carom_vec delta, const carom_convex *b,
                   carom_approach approach, carom_vec normal) {
    double length = carom_length(delta);
    if (length < sqrt(DBL_MIN)) return false;
    double sine = -carom_dot(delta, normal) / length;
    if ((a->radius + b->radius) * sine * sine > 2 * CAROM_SEAM) return false;
    // The allowance must be small beside the piece, or it could slip down between two others.
    double inradius = carom_convex_inradius(a);
    double allowance =
        inradius > CAROM_OVERLAP_DEPTH ? carom_least(CAROM_SEAM, inradius / 4) : CAROM_SEAM;
    double first = approach.fraction - CAROM_LOOK_AHEAD / length;
    double last = approach.fraction + 1 + CAROM_LOOK_AHEAD / length;
    if (carom_approach_advance(a, delta, b, -allowance, last, &approach)) return false;
    // It is never deep at any one moment, but nor is a thin piece that cuts through another.
    carom_vec aside = approach.gap.normal;
    if (!clears_by(allowance, a, delta, b, first, last, &aside)) return false;
    if (carom_convex_width(a, aside) < 4 * allowance) return false;
    // Coming down on a face, however gently, is a hit.
    const double same = 1 - 1e-12;
    carom_vec face = carom_convex_nearest_face(b, normal);
    return carom_dot(approach.gap.normal, normal) < 0.5 || carom_dot(face, normal) < same ||
           !carom_heads_into(delta, face);
}

/// For a piece too thin to graze internal edges, which starts on `other`. Notes the surface if it
/// runs along it, and corrects whether it is a `hit` if it is so flat that it could be on either
/// side.
static bool start_thin_piece(const shape_cast *self, const carom_convex *other, bool hit,
                             carom_impact *found) {
    carom_caster *caster = self->caster;
    carom_gap gap = carom_convex_gap(&caster->piece, other);
    bool in_terrain = searches(self, CAROM_SHAPE_HEIGHTFIELD);
    carom_vec normal = in_terrain ? carom_convex_face_normal(other, 0) : gap.normal;
    double width = carom_convex_width(&caster->piece, normal);
    bool sideless = width + carom_convex_width(other, normal) <= CAROM_NOISE;
    bool along = !carom_heads_into(caster->delta, normal) &&
                 !carom_heads_into(carom_negate(caster->delta), normal);
    if (sideless && !in_terrain) {
        // It must also be free to be lifted off the side that it runs along.
        bool sided = (along || caster->lifted) && searches(self, CAROM_SHAPE_MESH);
        carom_vec outside =
            sided ? carom_mesh_outside(self->leaf, other->triangle) : CAROM_VEC_ZERO;
        bool faces = fabs(carom_dot(outside, normal)) > 1 - CAROM_SAME_SLOPE;
        normal = faces ? outside : carom_top_side(normal);
    }
    if (width >= 2 * THIN || carom_is_zero(normal)) return hit;
    bool enters = carom_heads_into(caster->delta, normal);
    if (along) carom_caster_runs_along(caster, normal);
    if (!sideless) return hit;
    *found = (carom_impact){0, gap.point_b, normal, other->part, other->triangle, false};
    return enters;
}

/// Whether a plane with this normal parts the pieces, once `a` has moved by `offset`.
static bool parts(const carom_convex *a, carom_vec offset, const carom_convex *b,
                  carom_vec normal) {
    return carom_convex_extent(a, carom_negate(normal)) + carom_convex_extent(b, normal) <=
           carom_dot(offset, normal) + CAROM_NOISE;
}

/// A tip that comes down on an edge has many normals. So that it does not show where two tiles
/// meet, this takes a face of `b` if one is among them, and else the one that opposes the cast.
static carom_vec seamless_normal(const carom_convex *a, carom_vec delta, const carom_convex *b,
                                 const carom_impact *found) {
    enum { MOST_FACES = 64 };
    size_t count = carom_convex_face_count(b);
    if (a->radius + b->radius > 0 || count > MOST_FACES) return found->normal;
    carom_vec offset = carom_scale(delta, found->fraction);
    carom_vec best = CAROM_VEC_ZERO;
    double nearest = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        carom_vec face = carom_convex_face_normal(b, i);
        double agreement = carom_dot(face, found->normal);
        if (agreement > 1 - CAROM_SAME_SLOPE) return found->normal;
        if (agreement <= nearest || !carom_heads_into(delta, face) || !parts(a, offset, b, face))
            continue;
        nearest = agreement;
        best = face;
    }
    if (!carom_is_zero(best)) return best;
    carom_vec back = carom_normalized(carom_sub(CAROM_VEC_ZERO, delta));
    return b->core == CAROM_CORE_TRIANGLE && parts(a, offset, b, back) ? back : found->normal;
}

static double cast_at_piece(void *context, const carom_convex *other, double limit) {
    shape_cast *self = context;
    const carom_convex *piece = &self->caster->piece;
    carom_vec delta = self->caster->delta;
    carom_approach approach;
    carom_impact found = carom_no_impact();
    bool hit = carom_impact_find(piece, delta, other, limit, &approach, &found) &&
               (found.inside || !grazes(piece, delta, other, approach, found.normal));
    if (hit && !found.inside) found.normal = seamless_normal(piece, delta, other, &found);
    if (approach.start <= CAROM_ABUTTING) {
        if (!self->any_touched || other->part < self->touched) self->touched = other->part;
        self->any_touched = true;
        if (fabs(approach.start) <= CAROM_NOISE && carom_convex_inradius(piece) < THIN)
            hit = start_thin_piece(self, other, hit, &found);
    }
    return hit ? carom_impact_offer(&self->best, found, limit) : limit;
}

static double cast_at_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    shape_cast *self = context;
    const carom_caster *caster = self->caster;
    self->leaf = leaf;
    if (searches(self, CAROM_SHAPE_HEIGHTFIELD)) {
        carom_vec middle = carom_convex_middle(&caster->piece);
        if (carom_terrain_covers(leaf, middle, CAROM_OVERLAP_DEPTH, NULL))
            return carom_impact_offer(&self->best, carom_impact_inside(middle, part), limit);
    }
    return carom_search_leaf(
        leaf, part, &(carom_search){caster->box, caster->delta, limit, false, &caster->piece},
        cast_at_piece, self);
}

bool carom_caster_cast_shape(carom_caster *caster, const carom_placed *target, double limit,
                             carom_impact *impact) {
    carom_placed near = carom_placed_from(target, caster->from);
    shape_cast self = {.caster = caster, .best = carom_no_impact()};
    carom_search_leaves(&near, &(carom_search){caster->box, caster->delta, limit, false, NULL},
                        cast_at_leaf, &self);
    if (self.any_touched && !self.best.inside && carom_convex_in_seam(&caster->piece, &near))
        self.best = carom_impact_inside(carom_convex_middle(&caster->piece), self.touched);
    return carom_impact_finish(self.best, target->shape, caster->from, caster->delta, impact);
}
