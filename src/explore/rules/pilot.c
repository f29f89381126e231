#include "explore/rules/pilot.h"
#include "math/linear.h"

static const double ARRIVED = 1e-4;    ///< Metres.
static const double LEAST_GAIN = 0.05; ///< Of a full stride, for a tick to count as progress.
static const double SPARE_SECONDS = 3; ///< Of steering, beyond twice what the distance needs.
static const double LONGEST_FALL = 30; ///< Seconds.
enum { STALLED_TICKS = 3 };            ///< Climbing a step may take up two.

carom_action carom_action_toward(carom_vec point, bool jump) {
    return (carom_action){round(point.x * 1000) / 1000 + 0.0, round(point.z * 1000) / 1000 + 0.0,
                          jump ? CAROM_JUMPS : 0, 0};
}

bool carom_pilot_steer(carom_pilot *pilot, const carom_gait *gait, double tick_rate,
                       const carom_sighting *seen) {
    const carom_action *action = &pilot->action;
    carom_vec goal = {action->x, seen->feet.y, gait->flat ? seen->feet.z : action->z};
    double stride = gait->speed / tick_rate, distance = carom_distance(seen->feet, goal);
    bool grounded = !carom_actor_is_null(seen->ground), arrived = distance < ARRIVED;
    if (pilot->tick == 0) {
        double ticks = action->ticks + 2 * distance / stride + SPARE_SECONDS * tick_rate;
        pilot->last_steered_tick = (uint32_t)carom_least(ticks, INT32_MAX);
    } else if (pilot->tick > action->ticks && pilot->tick <= pilot->last_steered_tick) {
        double gain = carom_level_distance(pilot->last, goal) - distance;
        if (action->keys & CAROM_TURNS && (distance < stride / 2 || gain < LEAST_GAIN * stride))
            return false;
        pilot->stalled = seen->stands && gain < LEAST_GAIN * stride ? pilot->stalled + 1 : 0;
        if (pilot->stalled == STALLED_TICKS) pilot->last_steered_tick = pilot->tick - 1;
    }
    bool steers = pilot->tick <= pilot->last_steered_tick;
    // With no ground, as in a groove, it has to show that it stays when it is let go.
    bool wedged = seen->stands && pilot->tick > pilot->last_steered_tick + STALLED_TICKS;
    if (pilot->tick > 0 && ((grounded && (arrived || !steers)) || wedged)) return false;
    if (pilot->tick > pilot->last_steered_tick + LONGEST_FALL * tick_rate) return false;

    pilot->jump = pilot->tick == 0 && action->keys & CAROM_JUMPS && grounded;
    pilot->heading = CAROM_VEC_ZERO;
    if (steers && !arrived && pilot->tick >= action->ticks)
        pilot->heading = carom_scale(carom_sub(goal, seen->feet), 1 / carom_most(distance, stride));
    pilot->last = seen->feet;
    pilot->tick++;
    return true;
}
