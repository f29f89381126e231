// Blockers as a mover finds them: where each is at this moment, and how it is moving.
#pragma once
#include "world/mover.h"

/// A blocker, as one mover finds it at one moment.
typedef struct {
    uint32_t slot;
    const carom_body *body;
    carom_mover *mover; ///< NULL if it is still, or a pusher.
    bool pusher;
    bool one_way; ///< It or the mover has a one-way rule.
    bool frozen;  ///< It counts as still, and cannot be shoved.
    carom_placed placed;
    carom_motion motion;
    double until; ///< It keeps that motion until then, unless it is blocked.
    double pad;   ///< Added to the mover's pieces, so that even a point has some thickness.
    double seam; ///< Less than CAROM_SEAM for a very thin mover, which would else fall into cracks.
} carom_obstacle;

/// Steps through the blockers of a mover whose boxes are near `region`. Start `*cursor` at 0.
/// With `moving`, that is anywhere on the rest of their paths; else now, and they count as still.
bool carom_next_obstacle(const carom_scratch *scratch, carom_mover *mover, carom_bounds region,
                         bool moving, size_t *cursor, carom_obstacle *obstacle);
void carom_obstacle_of(const carom_scratch *scratch, const carom_mover *mover, uint32_t slot,
                       carom_obstacle *obstacle);
/// A box round where the mover goes from now on, if nothing stops it.
carom_bounds carom_mover_course(const carom_scratch *scratch, const carom_mover *mover);
/// The velocity of a pusher under the mover's feet; zero for any other obstacle. Its turning is
/// spread over the pass, so that what it carries ends the pass exactly on the same spot.
carom_vec carom_obstacle_carry(const carom_scratch *scratch, const carom_mover *mover,
                               const carom_obstacle *obstacle);
