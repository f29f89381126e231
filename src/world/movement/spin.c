#include "world/movement/spin.h"
#include "world/movement/depenetration.h"
#include "world/movement/hits.h"
#include "world/movement/way_out.h"

/// Turns the mover by `turn`, unless that leaves it inside a blocker with no way out.
static bool try_turn(carom_island *island, carom_mover *mover, carom_contact_set *set,
                     carom_quat turn) {
    carom_quat before = mover->rotation;
    carom_vec way = CAROM_VEC_ZERO;
    carom_mover_orient(island, mover, carom_quat_normalized(carom_quat_multiply(turn, before)));
    if (carom_mover_is_blockable(mover)) carom_collide(island, mover, set);
    bool inside = carom_mover_is_blockable(mover) && carom_deepest_candidate(set);
    if (inside && !carom_find_way_out(island, mover, mover->position, 0, false, &way)) {
        carom_mover_orient(island, mover, before);
        return false;
    }
    carom_mover_leap(island, mover);
    if (inside) carom_take_way_out(island, mover, set, way);
    return true;
}

void carom_turn(carom_island *island, carom_mover *mover, carom_contact_set *set) {
    mover->turns_left--;
    if (try_turn(island, mover, set, mover->turn)) return;
    // It is wedged, so it goes as far as it can, by halves, and rests on what stops it.
    carom_vec spin = mover->extras->traits.spin;
    double degrees = carom_length(spin) * island->pass->duration / mover->turns;
    double least =
        CAROM_TOUCHING / carom_length(carom_bounds_size(mover->collider.box)) * 180 / CAROM_PI;
    bool room = try_turn(island, mover, set, carom_quat_from_axis(spin, 2 * least));
    while (room && degrees > least) {
        degrees /= 2;
        try_turn(island, mover, set, carom_quat_from_axis(spin, degrees));
    }
    carom_collide(island, mover, set);
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        if (candidate->gap.distance < CAROM_SLOP)
            carom_note_hit(island, mover, set, candidate, candidate->gap.normal,
                           carom_mover_velocity(island, mover), 0);
    }
}
