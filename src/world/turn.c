#include "world/turn.h"
#include "world/escape.h"
#include "world/exit.h"
#include "world/gather.h"
#include "world/holds.h"
#include "world/scratch.h"

/// Turns the mover by `turn`, unless that leaves it inside a blocker with no way out.
static bool try_turn(carom_scratch *scratch, carom_mover *mover, carom_quat turn) {
    carom_quat before = mover->rotation;
    carom_vec exit = CAROM_VEC_ZERO;
    carom_mover_orient(scratch, mover, carom_quat_normalized(carom_quat_multiply(turn, before)));
    if (mover->blockable) carom_gather(scratch, mover, mover->position);
    bool inside = mover->blockable && carom_deepest_touch(scratch);
    if (inside && !carom_find_exit(scratch, mover, mover->position, false, &exit)) {
        carom_mover_orient(scratch, mover, before);
        return false;
    }
    carom_mover_leap(scratch, mover);
    if (inside) carom_take_exit(scratch, mover, exit);
    return true;
}

void carom_turn(carom_scratch *scratch, carom_mover *mover) {
    mover->turns_left--;
    if (try_turn(scratch, mover, mover->turn)) return;
    // It is wedged, so it goes as far as it can, by halves, and rests on what stops it.
    carom_vec spin = mover->traits->spin;
    double degrees = carom_length(spin) * scratch->world->pass.duration / mover->turns;
    double least = CAROM_TOUCHING / carom_length(carom_bounds_size(mover->box)) * 180 / CAROM_PI;
    bool room = try_turn(scratch, mover, carom_quat_from_axis(spin, 2 * least));
    while (room && degrees > least) {
        degrees /= 2;
        try_turn(scratch, mover, carom_quat_from_axis(spin, degrees));
    }
    carom_gather(scratch, mover, mover->position);
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (touch->gap.distance < CAROM_SEAM)
            carom_holds_note(scratch, mover, touch, touch->gap.normal,
                             carom_mover_velocity(scratch, mover), 0);
    }
}
