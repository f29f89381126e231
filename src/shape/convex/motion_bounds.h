// Bounds on how fast the points of one moving piece go, and turn aside, relative to another.
//
// The bounds are taken in a frame that spins steadily, which is usually that of one of the pieces.
// That piece is then at rest however large it is, and so is whatever rides on it. They are also
// taken along a direction, so a coin that spins flat on a floor is at rest along the floor's
// normal.
#pragma once
#include "shape/convex/moving.h"

/// How a piece turns about its pivot, as seen from a frame.
typedef struct {
    carom_vec spin;    ///< Less that of the frame.
    double precession; ///< How fast the frame sees `spin` change.
    double arm;        ///< The farthest that a point of the core is from the pivot.
    double swing;      ///< The most speed that `spin` gives such a point, at time 0.
    // For an `aabb`, the above are of its centre, and these are of a corner relative to that.
    carom_vec own_spin;
    double swell, swell_speed;
} carom_rotor;

typedef struct {
    carom_vec spin;
    carom_vec offset, velocity, acceleration; ///< Of the pivot of `a`, from that of `b`, at time 0.
    carom_rotor rotors[2];
} carom_frame;

/// Over some span of time, no point of the core of `a` exceeds these relative to one of `b`.
typedef struct {
    double speed;
    double travel;       ///< From where it is in the middle of the span.
    double acceleration; ///< In size.
    double outward;      ///< The same with its sign, so it may be negative.
} carom_motion_bounds;

/// The same motion of the same piece, put so that its bounds are least: the pivot is as near the
/// piece as it can be, and a spin that moves nothing is zero.
carom_moving carom_moving_simplified(const carom_moving *moving);

carom_frame carom_frame_of(const carom_moving *a, const carom_moving *b, carom_vec spin);

/// Within `reach` seconds of `time`, either way. The bounds are along `direction`, which is of unit
/// length and from then on turns with the frame; or if that is NULL, along any.
carom_motion_bounds carom_frame_bounds(const carom_frame *frame, double time, double reach,
                                       const carom_vec *direction);
