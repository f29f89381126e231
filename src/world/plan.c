#include "world/plan.h"
#include "world/broad.h"
#include "world/children.h"
#include "world/coast.h"
#include "world/grouping.h"
#include "world/links.h"
#include "world/schedule.h"
#include "world/survey.h"

static const double STRIDES_OF_SLOPE = 6;

/// A guess at where an actor that may be deflected will look. A wrong guess costs only time: the
/// actor's island is moved again.
static carom_bounds likely_reach(const carom_world *world, uint32_t slot, carom_bounds straight) {
    const carom_body *body = carom_body_at(world, slot);
    double margin =
        carom_least(carom_length(body->delta), carom_length(carom_bounds_size(body->box)));
    if (carom_detail_at(world, slot)->movement != CAROM_WALK)
        return carom_bounds_grown(straight, margin + CAROM_REACH_MARGIN);
    carom_bounds reach = carom_bounds_grown(straight, margin + 2 * CAROM_REACH_MARGIN);
    double step = carom_extras_at(world, slot)->step_height;
    reach.min.y -= step + margin;
    reach.max.y += step;
    if (carom_bounds_enclose(carom_broad_fat(world, slot), reach)) return reach;
    // Its `delta` is level, so a new fat box needs room for the slopes ahead.
    reach.min.y -= STRIDES_OF_SLOPE * margin;
    reach.max.y += STRIDES_OF_SLOPE * margin;
    return reach;
}

/// Sets an actor off in a straight line, and covers that with its fat box.
static bool aim(carom_world *world, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    if (!carom_is(body, CAROM_IS_ALIVE | CAROM_IS_DYNAMIC)) return true;
    if (!carom_is(body, CAROM_IS_ENABLED)) return true;
    carom_enlist(world, &world->moving, CAROM_IS_MOVING, slot);
    if (carom_is(body, CAROM_IS_CHILD)) return true;

    if (!world->pass.manual)
        body->delta = carom_free_travel(world, slot);
    else if (slot == world->pass.slot)
        body->delta = world->pass.delta;
    bool leaves = carom_is_past_edge(carom_add(body->position, body->delta));
    if (leaves)
        body->delta =
            carom_scale(body->delta, carom_least(carom_room_for(body->position, body->delta), 1));
    carom_bounds reach =
        carom_bounds_swept(carom_bounds_moved(body->box, body->position), body->delta);
    if (carom_is(body, CAROM_IS_SOLID)) reach = likely_reach(world, slot, reach);
    carom_broad_cover(world, slot, reach, body->delta);
    if (!leaves && !carom_is(body, CAROM_IS_INTRICATE) && !world->pass.manual) return true;
    return carom_mover_add(world, slot);
}

static bool leans_on(const carom_world *world, uint32_t sleeper, uint32_t slot) {
    const carom_extras *extras = carom_extras_at(world, sleeper);
    for (size_t i = 0; i < extras->holds.count; i++)
        if (extras->holds.items[i].contact.other.index == slot) return true;
    return extras->footing.stuck;
}

/// Wakes all that a pusher could shove, through any number of others.
static bool wake_shovable(carom_world *world, uint32_t pusher) {
    carom_slots *found = &world->search;
    size_t next = found->count;
    if (!CAROM_APPEND(&world->allocator, found, pusher)) return false;
    for (; next < found->count; next++) {
        const carom_body *body = carom_body_at(world, found->items[next]);
        for (size_t i = 0; i < body->links.count; i++) {
            uint32_t slot = body->links.items[i].other;
            carom_body *other = carom_body_at(world, slot);
            if (body->links.items[i].response != CAROM_BLOCK || !carom_can_be_blocked(other) ||
                carom_is(other, CAROM_IS_MARKED))
                continue;
            if (!CAROM_APPEND(&world->allocator, found, slot)) return false;
            other->flags |= CAROM_IS_MARKED;
            carom_wake(world, slot);
            if (!world->pass.manual || carom_is(other, CAROM_IS_MOVING)) continue;
            // It joins a manual move with no motion of its own, and with its changes not yet
            // settled.
            carom_broad_review(world, slot);
            if (!aim(world, slot)) return false;
        }
    }
    return true;
}

/// Gives a mover to each moving actor that has a blocker, and wakes the sleepers that it may
/// affect.
static bool engage(carom_world *world) {
    bool whole = true;
    for (size_t i = 0; whole && i < world->moving.count; i++) {
        uint32_t slot = world->moving.items[i];
        const carom_body *body = carom_body_at(world, slot);
        if (!carom_has_blocker(body)) continue;
        whole = body->mover || carom_mover_add(world, slot);
        if (carom_is(body, CAROM_IS_PUSHER)) whole = whole && wake_shovable(world, slot);
        for (size_t k = 0; !world->pass.manual && k < body->links.count; k++) {
            uint32_t other = body->links.items[k].other;
            uint32_t flags = carom_body_at(world, other)->flags;
            if ((flags & (CAROM_IS_DYNAMIC | CAROM_IS_AWAKE)) == CAROM_IS_DYNAMIC &&
                body->links.items[k].response == CAROM_BLOCK && leans_on(world, other, slot))
                carom_wake(world, other);
        }
    }
    carom_unmark_search(world);
    return whole;
}

bool carom_plan_paths(carom_world *world) {
    bool manual = world->pass.manual;
    if (manual ? !aim(world, world->pass.slot) : !carom_coast_begin(world)) return false;
    // Waking an actor or growing a fat box can bring in more, so this goes round until neither
    // does.
    size_t aimed = 0;
    do {
        for (; !manual && aimed < world->awake.count; aimed++)
            if (!aim(world, world->awake.items[aimed])) return false;
        if (!carom_survey(world) || !engage(world)) return false;
        if (!manual && aimed < world->awake.count) continue;
        if (!carom_move_islands(world, true)) return false;
        if (world->unlinked.count == 0 && !carom_move_islands(world, false)) return false;
    } while (world->unlinked.count > 0 || (!manual && aimed < world->awake.count));
    return carom_plan_children(world) && carom_survey(world);
}
