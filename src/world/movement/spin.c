#include "world/movement/spin.h"
#include "world/movement/hits.h"

/// A mover that is leaving what stops its spin tries again once they are this far apart. That is
/// still the same contact.
static const double ROOM_TO_TRY = CAROM_CONTACT_RELEASE / 2;

void carom_plan_spin(carom_island *island, carom_mover *mover, const carom_contact_set *set) {
    carom_plan *plan = mover->next;
    double wait = 0;
    plan->spin = mover->spin;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        if (carom_yields_to_spin(carom_obstacle_at(set, candidate))) continue;
        // It waits for a turning surface that it has drifted into to push it out.
        if (candidate->gap.distance < -CAROM_DRIFT && !carom_is_zero(candidate->swing) &&
            !candidate->passable)
            plan->spin = CAROM_VEC_ZERO;
        carom_vec relative = carom_sub(
            plan->path.now,
            carom_surface_velocity(candidate, carom_obstacle_at(set, candidate), CAROM_AT_NOW));
        if (!carom_is_touching(candidate) ||
            !carom_blocks_spin(candidate, relative, mover->spin, CAROM_VEC_ZERO))
            continue;
        plan->spin = CAROM_VEC_ZERO;
        carom_vec normal = carom_plane_toward(candidate, candidate->gap.normal);
        carom_note_hit(island, mover, set, candidate, normal, plan->path.now, 0);
        double leaving = carom_dot(relative, normal);
        wait = carom_most(wait, leaving > CAROM_STILL ? ROOM_TO_TRY / leaving : INFINITY);
    }
    if (wait > 0) plan->until = carom_least(plan->until, island->now + wait);
}
