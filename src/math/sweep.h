// Rigid motion along a parabola, with steady turning. Times are in seconds.
#pragma once
#include "math/linear.h"

/// A point `x` is at `pivot + velocity t + acceleration t^2 / 2 + R(spin t)(x - pivot)` at time
/// `t`, which may be negative. All zero is at rest.
typedef struct {
    carom_vec velocity, acceleration;
    carom_vec spin;  ///< Radians a second, about its own direction.
    carom_vec pivot; ///< At time 0, in the same space as what it moves.
} carom_sweep;

/// How far the pivot has gone.
static inline carom_vec carom_sweep_travel(const carom_sweep *sweep, double time) {
    return carom_scale(carom_add_scaled(sweep->velocity, sweep->acceleration, time / 2), time);
}

/// The same motion, with its clock started at `time`.
static inline carom_sweep carom_sweep_from(const carom_sweep *sweep, double time) {
    return (carom_sweep){carom_add_scaled(sweep->velocity, sweep->acceleration, time),
                         sweep->acceleration, sweep->spin,
                         carom_add(sweep->pivot, carom_sweep_travel(sweep, time))};
}

/// The same motion, for what is given relative to `origin`.
static inline carom_sweep carom_sweep_relative_to(const carom_sweep *sweep, carom_vec origin) {
    return (carom_sweep){sweep->velocity, sweep->acceleration, sweep->spin,
                         carom_sub(sweep->pivot, origin)};
}

/// How far it has turned.
carom_quat carom_sweep_rotation(const carom_sweep *sweep, double time);

/// Where the point that starts at `point` has got to.
carom_vec carom_sweep_point(const carom_sweep *sweep, carom_vec point, double time);

/// The velocity of the point that is at `point` at that time, as a point of contact is.
static inline carom_vec carom_sweep_velocity(const carom_sweep *sweep, carom_vec point,
                                             double time) {
    carom_sweep now = carom_sweep_from(sweep, time);
    return carom_add(now.velocity, carom_cross(now.spin, carom_sub(point, now.pivot)));
}

/// Moves a frame, which is an origin and its axes, to where it is at that time, and returns the
/// rotation. What lies along a spin about X, Y or Z keeps its bits, so flush faces stay flush.
carom_mat carom_sweep_frame(const carom_sweep *sweep, double time, carom_vec *origin,
                            carom_mat *axes);

/// The smallest box round `carom_sweep_travel` from time 0 to `seconds`.
carom_bounds carom_sweep_travel_bounds(const carom_sweep *sweep, double seconds);

/// The turning of a sweep over some time, made ready to bound many points.
typedef struct {
    carom_vec axis; ///< Of unit length, or zero.
    double angle, sine, cosine;
} carom_arc;

carom_arc carom_sweep_arc(const carom_sweep *sweep, double seconds);
/// The smallest box, to rounding, round all that `arm` points at as it turns.
carom_bounds carom_arc_bounds(const carom_arc *arc, carom_vec arm);
