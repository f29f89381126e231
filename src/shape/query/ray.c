// A ray against the leaves of a shape.
#include "shape/query/impact.h"

typedef struct {
    carom_caster *caster;
    carom_impact best;
    uint32_t touched; ///< The lowest convex part that it starts flush with, or CAROM_NO_INDEX.
} ray;

static const carom_convex point = {.core = CAROM_CORE_POINT};

/// Whether the ray passes through the box round a leaf's placed bounds.
static bool meets_bounds(carom_vec delta, const carom_placed *leaf) {
    carom_bounds box = carom_bounds_mapped(&leaf->basis, leaf->shape->info.bounds);
    carom_aligned round = {carom_add(leaf->position, carom_bounds_center(box)),
                           carom_add_scaled(carom_splat(CAROM_SEAM), carom_bounds_size(box), 0.5),
                           0};
    const carom_aligned start = {CAROM_VEC_ZERO, CAROM_VEC_ZERO, 0};
    carom_interval interval;
    return carom_aligned_interval(&start, CAROM_VEC_ZERO, delta, &round, 0, &interval);
}

/// The faces of a piece that a ray starts on: more than one at an edge or a corner.
typedef struct {
    const carom_convex *piece;
    double depth; ///< Of the start in the piece, or 0.
    bool flat;
    carom_vec entered; ///< The most level of those that it heads into, or zero.
    bool leaves;       ///< It heads out through one.
} start_faces;

static bool starts_on(const start_faces *start, size_t face, carom_vec *normal) {
    *normal = carom_convex_face_normal(start->piece, face);
    return !carom_is_zero(*normal) &&
           carom_convex_extent(start->piece, *normal) <= start->depth + CAROM_NOISE;
}

static bool beats_entered(const start_faces *start, carom_vec normal) {
    return carom_is_zero(start->entered) ||
           fabs(normal.y) > fabs(start->entered.y) + CAROM_SAME_SLOPE;
}

/// Also notes the faces that the ray runs along, unless it heads into one that is at least as
/// level. So from the rim of a box, a ray down the side hits the top, and one across the top hits
/// nothing.
static start_faces start_faces_of(carom_caster *caster, const carom_convex *piece, double gap) {
    start_faces start = {piece, carom_most(-gap, 0), carom_convex_is_thin(piece), CAROM_VEC_ZERO,
                         false};
    carom_vec normal, back = carom_negate(caster->delta), along = CAROM_VEC_ZERO;
    carom_shortlist faces = carom_convex_faces_at(piece, CAROM_VEC_ZERO, fabs(gap) + CAROM_NOISE);
    size_t count = 0;
    for (size_t i = 0; i < faces.count; i++) {
        if (!starts_on(&start, carom_shortlist_at(faces, i), &normal)) continue;
        start.leaves |= carom_heads_into(back, normal);
        if (carom_heads_into(caster->delta, normal) && beats_entered(&start, normal))
            start.entered = normal;
    }
    for (size_t i = 0; i < faces.count; i++) {
        if (!starts_on(&start, carom_shortlist_at(faces, i), &normal) ||
            carom_heads_into(back, normal) || !beats_entered(&start, normal))
            continue;
        along = carom_add(along, start.flat ? carom_top_side(normal) : normal);
        count++;
    }
    // Along an edge, a piece fills half as much of the space round the ray as along a face.
    if (count > 0) carom_caster_runs_along(caster, carom_scale(along, 1 / (double)count));
    return start;
}

static double start_inside(ray *self, uint32_t part, double limit) {
    if (self->caster->outside) return limit;
    return carom_impact_offer(&self->best, carom_impact_inside(CAROM_VEC_ZERO, part), limit);
}

static double cast_at_convex(ray *self, const carom_placed *leaf, uint32_t part, double limit) {
    carom_vec delta = self->caster->delta;
    if (leaf->shape->info.kind == CAROM_SHAPE_HULL && limit <= 1 && !meets_bounds(delta, leaf))
        return limit;
    carom_convex piece = carom_leaf_piece(leaf, part);
    carom_approach approach;
    carom_impact found;
    bool hit = carom_impact_find(&point, delta, &piece, limit, &approach, &found);
    if (approach.start <= CAROM_ABUTTING && part < self->touched) self->touched = part;
    if (hit && found.inside) return start_inside(self, part, limit);
    if (approach.start <= CAROM_NOISE && carom_square(delta) >= DBL_MIN) {
        // At an edge, the gap's normal is only one of several.
        start_faces start = start_faces_of(self->caster, &piece, approach.start);
        if (!start.flat && (start.leaves || !carom_is_zero(start.entered))) {
            carom_vec at = carom_scale(start.entered, carom_convex_extent(&piece, start.entered));
            found = (carom_impact){0, at, start.entered, part, CAROM_NO_INDEX, false};
            hit = !start.leaves;
        }
    }
    return hit ? carom_impact_offer(&self->best, found, limit) : limit;
}

static double cast_at_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    ray *self = context;
    if (carom_is_piece(leaf->shape)) return cast_at_convex(self, leaf, part, limit);
    if (carom_terrain_covers(leaf, CAROM_VEC_ZERO, CAROM_OVERLAP_DEPTH, NULL))
        return start_inside(self, part, limit);
    if (carom_square(self->caster->delta) < DBL_MIN) return limit;
    carom_impact found;
    bool hit = leaf->shape->info.kind == CAROM_SHAPE_MESH
                   ? carom_ray_at_mesh(self->caster, leaf, &CAROM_VEC_ZERO, limit, &found)
                   : carom_ray_at_terrain(self->caster, leaf, limit, &found);
    found.part = part;
    return hit ? carom_impact_offer(&self->best, found, limit) : limit;
}

static __attribute__((noinline)) bool cast_at_leaves(carom_caster *caster,
                                                     const carom_placed *target, double limit,
                                                     carom_impact *impact) {
    carom_placed near = carom_placed_from(target, caster->from);
    ray self = {caster, carom_no_impact(), CAROM_NO_INDEX};
    carom_bounds start = {carom_splat(-CAROM_ABUTTING), carom_splat(CAROM_ABUTTING)};
    carom_search_leaves(&near, &(carom_search){start, caster->delta, limit, false, NULL},
                        cast_at_leaf, &self);
    if (self.touched != CAROM_NO_INDEX && !self.best.inside && !caster->outside &&
        carom_convex_in_seam(&point, &near))
        self.best = carom_impact_inside(CAROM_VEC_ZERO, self.touched);
    return carom_impact_finish(self.best, target->shape, caster->from, caster->delta, impact);
}

bool carom_caster_cast_ray(carom_caster *caster, const carom_placed *target, double limit,
                           carom_impact *impact) {
    if (target->shape->info.kind != CAROM_SHAPE_MESH)
        return cast_at_leaves(caster, target, limit, impact);
    // To a ray, a lone mesh has no inside and no parts to choose between.
    return carom_square(caster->delta) >= DBL_MIN &&
           carom_ray_at_mesh(caster, target, &caster->from, limit, impact);
}
