// Keeping the first of the impacts that a ray or a sweep finds, whatever order they come in.
#pragma once
#include "shape/cast.h"
#include "shape/heightfield.h"
#include "shape/overlap.h"

static inline carom_impact carom_no_impact(void) {
    return (carom_impact){.fraction = INFINITY, .part = CAROM_NO_INDEX, .triangle = CAROM_NO_INDEX};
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

/// Takes `a` to where it first touches `b`. False if that is past `limit`, or if it is not heading
/// in. If it starts inside, that is the impact.
bool carom_impact_find(const carom_convex *a, carom_vec delta, const carom_convex *b, double limit,
                       carom_approach *approach, carom_impact *impact);
