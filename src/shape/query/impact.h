// Keeping the first of the impacts that a ray or a shape cast finds, whatever order they come in.
#pragma once
#include "shape/convex/cast.h"
#include "shape/kinds/heightfield.h"
#include "shape/query/caster.h"
#include "shape/query/overlap.h"

/// How far past the ends of a cast, in metres, it looks to tell an internal edge from a slope.
#define CAROM_LOOK_AHEAD 1.0
/// Normals whose Y differs by less than this are equally level.
#define CAROM_SAME_SLOPE 1e-9

static inline carom_impact carom_no_impact(void) {
    return (carom_impact){.fraction = INFINITY, .part = CAROM_NO_INDEX, .triangle = CAROM_NO_INDEX};
}

static inline carom_impact carom_impact_inside(carom_vec point, uint32_t part) {
    return (carom_impact){.point = point, .part = part, .triangle = CAROM_NO_INDEX, .inside = true};
}

/// Starting inside comes before any hit. Returns the limit from here on.
static inline double carom_impact_offer(carom_impact *best, carom_impact found, double limit) {
    bool first =
        found.part != best->part ? found.part < best->part : found.triangle < best->triangle;
    if (found.inside != best->inside) first = found.inside;
    if (found.fraction != best->fraction) first = found.fraction < best->fraction;
    if (first) *best = found;
    return carom_least(limit, best->fraction);
}

/// Moves the impact on `target` from `origin` into the world. False if there was none.
static inline bool carom_impact_finish(carom_impact best, const carom_shape *target,
                                       carom_vec origin, carom_vec delta, carom_impact *impact) {
    if (isinf(best.fraction)) return false;
    if (best.inside)
        best.normal = carom_square(delta) < DBL_MIN ? (carom_vec){0, 1, 0}
                                                    : carom_negate(carom_normalized(delta));
    if (best.part != CAROM_NO_INDEX) target = target->compound.parts[best.part].shape;
    if (target->info.kind == CAROM_SHAPE_HEIGHTFIELD &&
        best.triangle >= carom_field_triangle_count(target))
        best.triangle = CAROM_NO_INDEX; // A wall.
    best.point = carom_add(best.point, origin);
    *impact = best;
    return true;
}

/// Whether a cast gains more than rounding on a surface over its whole length.
static inline bool carom_heads_into(carom_vec delta, carom_vec normal) {
    const double clearly = 1e-3; // Radians: a very short cast is judged by its direction.
    return -carom_dot(delta, normal) > carom_least(CAROM_NOISE, clearly * carom_largest(delta));
}

/// A cast that starts on a flat piece is taken to be on top. Zero for a wall, which has no top.
static inline carom_vec carom_top_side(carom_vec normal) {
    return fabs(normal.y) > CAROM_SAME_SLOPE ? carom_times_sign(normal, normal.y) : CAROM_VEC_ZERO;
}

/// The normal of a mesh's triangle if that is the outside of a shell: straight behind its middle is
/// the back of another. Else zero. A cast that runs along it is taken to be on that side.
carom_vec carom_mesh_outside(const carom_placed *leaf, uint32_t triangle);

/// Notes a surface that the cast starts on and runs along. The normal is rounded coarsely, so that
/// the sum is exact in any order.
static inline void carom_caster_runs_along(carom_caster *caster, carom_vec normal) {
    const carom_vec coarse = carom_splat(0x1.8p22);
    caster->away = carom_add(caster->away, carom_sub(carom_add(normal, coarse), coarse));
}

/// Takes `a` to where it first touches `b`. False if that is past `limit`, or if it is not heading
/// in. If it starts inside, that is the impact.
static inline bool carom_impact_find(const carom_convex *a, carom_vec delta, const carom_convex *b,
                                     double limit, carom_approach *approach, carom_impact *impact) {
    // A cast that ends on a surface reaches it, whichever way the fraction rounds.
    double reach = limit == 1 ? 1 + CAROM_ROUNDING : limit;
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

// As `carom_caster_cast`, with no regard to internal edges.
bool carom_caster_cast_ray(carom_caster *caster, const carom_placed *target, double limit,
                           carom_impact *impact);
bool carom_caster_cast_shape(carom_caster *caster, const carom_placed *target, double limit,
                             carom_impact *impact);

// A ray of some length against the triangles of a leaf. In the space that the leaf is placed in,
// and the impact given in, the ray starts at `start`, or else at the origin.
bool carom_ray_at_mesh(carom_caster *caster, const carom_placed *leaf, const carom_vec *start,
                       double limit, carom_impact *impact);
bool carom_ray_at_terrain(carom_caster *caster, const carom_placed *leaf, double limit,
                          carom_impact *impact);
