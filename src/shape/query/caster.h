// A ray or a swept convex shape, made ready once and then cast at any number of shapes.
//
// The edges of every piece count as part of it, so that nothing slips down the seam between two.
// A caster with no thickness that runs along a floor would then catch on each internal edge. So it
// notes the surfaces that it starts on and runs along, and if there are any it is cast a second
// time, in which only what stands out from them by CAROM_SEAM can stop it.
#pragma once
#include "shape/pair.h"

typedef struct {
    carom_vec from, delta;
    bool ray;
    bool outside;       ///< A ray that passes over the parts that it starts inside.
    bool lifted;        ///< This is the second cast.
    carom_vec away;     ///< The sum of the normals of the surfaces that it runs along.
    carom_convex piece; ///< Unless it is a ray; relative to `from`.
    carom_bounds box;   ///< Round the piece.
} carom_caster;

static inline void carom_caster_of_ray(carom_caster *caster, carom_vec from, carom_vec delta) {
    caster->from = from;
    caster->delta = delta;
    caster->ray = true;
    caster->outside = false;
    caster->lifted = false;
    caster->away = CAROM_VEC_ZERO;
}

/// The shape is convex. A point makes a ray.
void carom_caster_of_shape(carom_caster *caster, const carom_placed *shape, carom_vec delta);

/// Where it first meets the target, within `limit` times `delta`.
bool carom_caster_cast(carom_caster *caster, const carom_placed *target, double limit,
                       carom_impact *impact);
/// The same with the second cast included, for a caster that has no other target.
bool carom_caster_cast_alone(carom_caster *caster, const carom_placed *target, double limit,
                             carom_impact *impact);

/// Call it after casting at every shape that it starts on. If true, the impacts so far are
/// void, and it must be cast again.
static inline bool carom_caster_lift(carom_caster *caster) {
    const double cancelled = 1e-6; // Between two opposed faces, there is no way to lift it.
    if (caster->lifted || carom_dot(caster->away, caster->away) < cancelled) return false;
    return caster->lifted = true;
}
