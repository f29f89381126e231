// The short way through a tick for an actor that spins in place with nothing near. Its box holds
// its whole turn, so each tick only turns its rotation.
#include "world/broadphase/clearance.h"
#include "world/sensors/sensors.h"

/// One that has something near tries again after this many ticks.
enum { TICKS_BETWEEN_TRIES = 8 };

static bool only_spins(const carom_actors *actors, uint32_t slot) {
    const uint32_t needed = CAROM_IS_ALIVE | CAROM_IS_ENABLED | CAROM_IS_SPINNING;
    const uint32_t barred = CAROM_IS_CHILD | CAROM_IS_PARENT | CAROM_IS_ACCELERATED |
                            CAROM_IS_FRESH | CAROM_IS_IN_CONTACT | CAROM_IS_BORNE;
    if ((carom_body_at(actors, slot)->flags & (needed | barred)) != needed) return false;
    const carom_detail *detail = carom_detail_at(actors, slot);
    const carom_goal *goal = &carom_extras_at(actors, slot)->goal;
    return carom_is_zero(detail->velocity) && detail->movement != CAROM_WALK &&
           !goal->travel.active && !goal->turn.active;
}

/// Gives the actor the box of its whole turn, if nothing is near that.
static bool claim_room(const carom_sensor_pass *pass, carom_actors *actors, uint32_t slot) {
    carom_body *body = carom_edit_body(actors, slot);
    if (!carom_is(body, CAROM_IS_COLLIDABLE)) return true;
    if (!carom_only_overlaps_statics(pass->broad, actors, slot)) return false;
    carom_placed placed =
        carom_posed(actors, slot, CAROM_VEC_ZERO, carom_detail_at(actors, slot)->rotation);
    carom_sweep turn = {.spin = carom_scale(carom_direction(carom_spin_of(actors, slot)), 7)};
    carom_bounds box = carom_bounds_grown(carom_placed_swept_reach(&placed, &turn, 1), CAROM_SLOP);
    carom_bounds reach = carom_bounds_moved(box, body->position);
    if (!carom_pairs_stand_clear(pass->broad, actors, slot, reach)) return false;
    // Its fat box must hold any claim that its mover would have made, which is looser.
    if (carom_is(body, CAROM_IS_SOLID))
        reach = carom_bounds_grown(reach, carom_largest(carom_bounds_size(box)) / 4 +
                                              4 * CAROM_CONTACT_RELEASE);
    if (carom_proxy_misses(pass->broad, slot, carom_bounds_grown(reach, CAROM_CONTACT_RELEASE)))
        carom_proxy_move(pass->broad, actors, pass->paths.pass->clock, slot, reach, CAROM_VEC_ZERO);
    body->box = box;
    carom_set_flag(body, CAROM_IS_ALIGNED_BOX, false);
    return true;
}

static bool spins_alone(const carom_body *body) {
    return carom_is(body, CAROM_IS_COASTING | CAROM_IS_SPINNING);
}

bool carom_spinners_begin(const carom_sensor_pass *pass, carom_actors *actors) {
    carom_sensors *sensors = pass->sensors;
    size_t kept = 0;
    for (size_t i = 0; i < sensors->spinners.count; i++)
        if (spins_alone(carom_body_at(actors, sensors->spinners.items[i].slot)))
            sensors->spinners.items[kept++] = sensors->spinners.items[i];
    sensors->spinners.count = kept;

    bool whole = true;
    kept = 0;
    for (size_t i = 0; i < actors->awake.count; i++) {
        uint32_t slot = actors->awake.items[i];
        carom_body *body = carom_edit_body(actors, slot);
        if ((pass->paths.pass->clock.tick + body->id) % TICKS_BETWEEN_TRIES != 0 ||
            !only_spins(actors, slot) ||
            !(whole = whole && CAROM_RESERVE(sensors->allocator, &sensors->spinners,
                                             sensors->spinners.count + 1)) ||
            !claim_room(pass, actors, slot)) {
            actors->awake.items[kept++] = slot;
            continue;
        }
        body->flags = (body->flags & ~(uint32_t)CAROM_IS_AWAKE) | CAROM_IS_COASTING;
        const carom_sweep spin = {.spin = carom_spin_of(actors, slot)};
        sensors->spinners.items[sensors->spinners.count++] =
            (carom_spinner){carom_sweep_rotation(&spin, pass->paths.pass->duration), slot};
    }
    actors->awake.count = kept;
    return whole;
}

size_t carom_spinners_commit(const carom_sensors *sensors, carom_actors *actors) {
    size_t turned = 0;
    for (size_t i = 0; i < sensors->spinners.count; i++) {
        const carom_spinner *spinner = &sensors->spinners.items[i];
        if (!spins_alone(carom_body_at(actors, spinner->slot))) continue;
        carom_quat *rotation = &carom_edit_detail(actors, spinner->slot)->rotation, old = *rotation;
        *rotation = carom_quat_normalized(carom_quat_multiply(spinner->turn, old));
        turned += !carom_quat_identical(*rotation, old);
        carom_note_unreported(actors, spinner->slot);
    }
    return turned;
}
