// Giving an actor a goal: a place to travel to, or a pose to reach in a given time.
#include "world/actors/family.h"
#include "world/actors/rules.h"
#include "world/world.h"

/// The actor's goal, to be written; or NULL when out of memory.
static carom_goal *edit_goal(carom_world *world, uint32_t slot) {
    if (!carom_slot_add_extras(&world->actors, slot)) return NULL;
    carom_note_unreported(&world->actors, slot);
    carom_wake(&world->actors, slot);
    return &carom_edit_extras(&world->actors, slot)->goal;
}

static void head_for(carom_world *world, uint32_t slot, carom_travel travel) {
    carom_edit_extras(&world->actors, slot)->goal.travel = travel;
    carom_memory_set_carry(&world->movers, slot, CAROM_VEC_ZERO);
}

carom_status carom_actor_move_near(carom_world *world, carom_actor actor, carom_vec position,
                                   double speed, double within, carom_error *error) {
    CAROM_TRY(carom_check_movable(&world->actors, actor, "move", error));
    CAROM_TRY(carom_check_vec(position, CAROM_MAX_COORDINATE, "position", error));
    CAROM_TRY(carom_check_number(speed, 0, CAROM_MAX_RATE, "speed", error));
    CAROM_TRY(carom_check_number(within, 0, CAROM_MAX_COORDINATE, "within", error));
    if (speed == 0) return CAROM_FAIL(error, CAROM_INVALID, "speed is 0; it must be above 0");
    if (!edit_goal(world, actor.index)) return CAROM_FAIL_MEMORY(error);
    head_for(world, actor.index, (carom_travel){true, position, speed, within, 0});
    carom_slot_classify(&world->actors, actor.index);
    return CAROM_OK;
}

carom_status carom_actor_move_to(carom_world *world, carom_actor actor, carom_vec position,
                                 double speed, carom_error *error) {
    return carom_actor_move_near(world, actor, position, speed, 0, error);
}

carom_status carom_actor_pose_to(carom_world *world, carom_actor actor, const carom_vec *position,
                                 const carom_quat *rotation, double seconds, carom_error *error) {
    carom_actors *actors = &world->actors;
    CAROM_TRY(carom_check_movable(actors, actor, "take a pose", error));
    CAROM_FETCH_SIBLING(actors, actor.index, 2, goal, local.scale);
    CAROM_TRY(carom_check_number(seconds, 0, CAROM_MAX_RATE, "seconds", error));
    if (!position && !rotation)
        return CAROM_FAIL(error, CAROM_INVALID, "a pose needs a position, a rotation or both");
    double tick = 1 / world->clock.rate;
    if (seconds == 0) seconds = tick;
    carom_transform now = carom_local_transform_at(actors, actor.index);
    carom_travel travel = {0};
    carom_turn turn = {0};
    if (position) {
        CAROM_TRY(carom_check_vec(*position, CAROM_MAX_COORDINATE, "position", error));
        travel = (carom_travel){true, *position, carom_distance(*position, now.position) / seconds,
                                0, seconds};
        CAROM_TRY(carom_check_number(travel.speed, 0, CAROM_MAX_RATE, "the pose's speed", error));
    }
    if (rotation) {
        CAROM_TRY(carom_check_rotation(*rotation, error));
        turn = (carom_turn){true, carom_quat_normalized(*rotation), .seconds = seconds};
        turn.spin = carom_spin_between(now.rotation, turn.rotation, seconds);
        // The shorter way round is half a turn at most.
        if (seconds < tick &&
            carom_check_spin(carom_scale(turn.spin, 180 / CAROM_PI), world->clock.rate, NULL))
            return CAROM_FAIL(error, CAROM_INVALID,
                              "a pose in %g seconds turns at over the limit of %d turns a tick; "
                              "give it longer",
                              seconds, CAROM_MAX_TURNS_PER_TICK);
    }
    carom_goal *goal = edit_goal(world, actor.index);
    if (!goal) return CAROM_FAIL_MEMORY(error);
    if (position) head_for(world, actor.index, travel);
    carom_body *body = carom_edit_body(actors, actor.index);
    if (rotation) goal->turn = turn;
    if (rotation && carom_is(body, CAROM_IS_SPINNING))
        carom_edit_extras(actors, actor.index)->traits.spin = CAROM_VEC_ZERO;
    body->flags |= CAROM_NEEDS_MOVER | (rotation ? CAROM_IS_SPINNING : 0);
    return CAROM_OK;
}
