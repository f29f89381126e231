// The two passes: a tick, and one actor's manual move. Each settles changes, plans every path,
// finds the overlaps along them and makes room for the events. Only then, when nothing can fail,
// does it move any actor.
#include "world/broad.h"
#include "world/coast.h"
#include "world/death.h"
#include "world/family.h"
#include "world/links.h"
#include "world/nearby.h"
#include "world/overlaps.h"
#include "world/plan.h"
#include "world/queue.h"
#include "world/roam.h"
#include "world/rules.h"
#include "world/scratch.h"
#include "world/slots.h"
#include "world/survey.h"

/// Brings links and overlaps up to date with the changes since the last tick.
static bool settle_changes(carom_world *world) {
    const carom_slots *changed = &world->changed;
    if (!carom_roam_sort_out(world)) return false;
    for (size_t i = 0; i < changed->count; i++) {
        carom_links_wake(world, changed->items[i]);
        carom_broad_review(world, changed->items[i]);
    }
    if (!carom_survey(world)) return false;
    for (size_t i = 0; i < changed->count; i++) {
        carom_links_wake(world, changed->items[i]);
        if (!carom_overlaps_settle(world, changed->items[i])) return false;
    }
    for (uint32_t slot = world->queue.first_dead, fetched = 0; slot != CAROM_NO_SLOT;
         slot = carom_detail_at(world, slot)->next, fetched--) {
        if (fetched == 0) fetched = carom_dead_fetch(world, slot);
        if (!carom_overlaps_settle(world, slot)) return false;
    }
    for (size_t i = 0; i < changed->count; i++)
        carom_set_flag(carom_body_at(world, changed->items[i]),
                       CAROM_IS_CHANGED | CAROM_IS_TELEPORTED, false);
    world->changed.count = 0;
    return true;
}

/// The same for one actor and its children alone. Other changes may yet be undone before the tick.
static bool settle_family(carom_world *world, uint32_t top) {
    if (!carom_roam_sort_out(world) || !carom_survey(world)) return false;
    carom_links_wake(world, top);
    for (uint32_t slot = top; slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(world, top, slot)) {
        carom_broad_review(world, slot);
        if (!carom_overlaps_settle(world, slot)) return false;
    }
    return true;
}

static void strand(carom_world *world, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    carom_broad_unfile(world, slot);
    carom_set_flag(body, CAROM_IS_ENABLED, false);
    body->velocity = CAROM_VEC_ZERO;
    carom_enlist(world, &world->changed, CAROM_IS_CHANGED, slot);
}

static void keep_footing(const carom_world *world, carom_mover *mover, carom_extras *extras) {
    carom_footing old = extras->footing;
    carom_holds spare = extras->holds;
    extras->holds = mover->holds;
    mover->holds = spare;
    extras->footing = mover->footing;
    carom_nearby_commit(mover, extras);
    extras->last_mover = (uint32_t)(mover - world->movers.items);
    if (!world->pass.manual) return;
    extras->footing.seeking = old.seeking;
    extras->footing.carry = old.carry;
}

/// Takes the actor to the end of its mover's path. Returns whether it was at rest throughout.
static bool commit_mover(carom_world *world, carom_mover *mover) {
    uint32_t slot = mover->slot;
    carom_body *body = carom_body_at(world, slot);
    carom_detail *detail = carom_detail_at(world, slot);
    const carom_waypoint *end = &mover->path.items[mover->path.count - 1];
    bool turned = !carom_quat_identical(detail->rotation, end->rotation);
    bool moved = turned || !carom_equal(body->position, end->position);
    bool was_still = carom_is_zero(body->velocity);
    world->stats.moved += moved && !world->pass.manual;
    body->position = end->position;
    detail->rotation = end->rotation;
    detail->extras->local.position = mover->position;
    detail->extras->local.rotation = mover->rotation;
    if (!world->pass.manual && carom_is(body, CAROM_IS_ENABLED))
        body->velocity = mover->plan.motion.end;
    keep_footing(world, mover, detail->extras);
    carom_slot_classify(world, slot);
    if (turned) carom_slot_measure(world, slot);
    if (mover->stranded) strand(world, slot);
    return !moved && was_still && carom_is_zero(body->velocity) && mover->turns == 0 &&
           !mover->footing.seeking && !mover->waiting;
}

static bool commit_straight(carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    carom_fly(world, slot);
    world->stats.moved += !carom_is_zero(body->delta);
    return !carom_is(body, CAROM_IS_ACCELERATED) && carom_is_zero(body->velocity);
}

static void commit_events_and_courses(carom_world *world) {
    if (world->pass.manual) {
        carom_queue_commit(world);
        return;
    }
    carom_queue_open(world);
    carom_coast_commit(world, carom_queue_commit);
}

static void commit_paths(carom_world *world) {
    bool manual = world->pass.manual;
    for (size_t i = 0; i < world->moving.count; i++) {
        uint32_t slot = world->moving.items[i];
        carom_body *body = carom_body_at(world, slot);
        carom_mover *mover = carom_mover_of(world, slot);
        bool resting = mover ? commit_mover(world, mover) : commit_straight(world, slot);
        carom_leave_pass(body);
        carom_set_flag(body, CAROM_IS_FRESH, false);
        carom_note_altered(world, slot);
        carom_roam_review(world, slot);
        if (resting && !manual && !carom_should_roam(body)) {
            carom_broad_shrink(world, slot);
            carom_renew_chases(world, slot);
        } else {
            carom_wake(world, slot);
        }
    }
    world->last_movers = world->movers.count;
}

/// The join has not settled these, and they may not roam in the next pass.
static void unsettle_roamers(carom_world *world, const carom_slots *slots) {
    for (size_t i = 0; i < slots->count; i++)
        if (carom_is(carom_body_at(world, slots->items[i]), CAROM_IS_ROAMING | CAROM_IS_FRESH))
            carom_enlist(world, &world->changed, CAROM_IS_CHANGED, slots->items[i]);
}

static void abandon_paths(carom_world *world) {
    for (size_t i = 0; i < world->moving.count; i++) {
        carom_leave_pass(carom_body_at(world, world->moving.items[i]));
        carom_renew_chases(world, world->moving.items[i]);
    }
    unsettle_roamers(world, &world->awake);
    unsettle_roamers(world, &world->coasting);
}

static bool run_pass(carom_world *world) {
    world->last_movers = 0;
    bool whole =
        carom_plan_paths(world) && carom_overlaps_follow(world) && carom_queue_prepare(world);
    if (whole && world->pass.manual)
        whole = CAROM_RESERVE(&world->allocator, &world->found_events, world->queue.tickets.count);
    if (whole) {
        commit_events_and_courses(world);
        commit_paths(world);
    } else {
        abandon_paths(world);
    }
    world->moving.count = world->movers.count = 0;
    for (uint32_t i = 0; i < world->threads; i++) world->scratch[i].raised.count = 0;
    return whole;
}

carom_status carom_world_step(carom_world *world, carom_error *error) {
    for (carom_event unread; world->queue.delivering;) carom_world_next_event(world, &unread);
    world->pass = (carom_pass){.duration = 1 / world->tick_rate};
    world->stats = (carom_stats){0};
    for (uint32_t i = 0; i < world->threads; i++) world->scratch[i].pairs_tested = 0;
    if (!settle_changes(world) || !run_pass(world)) return CAROM_FAIL_MEMORY(error);

    world->tick++;
    world->stats.actors = world->alive;
    world->stats.events = world->queue.ready.count;
    for (uint32_t i = 0; i < world->threads; i++)
        world->stats.pairs_tested += world->scratch[i].pairs_tested;
    return CAROM_OK;
}

/// Lends out one actor's hits among the held events from `first` on. The pass has made room for
/// them.
static carom_event_list list_hits(carom_world *world, size_t first, uint64_t id) {
    const carom_raised_list *held = &world->queue.held;
    size_t count = 0;
    for (size_t i = first; i < held->count; i++)
        if (held->items[i].event.kind == CAROM_EVENT_HIT &&
            (held->items[i].id_a == id || held->items[i].id_b == id))
            world->found_events.items[count++] = held->items[i].event;
    return (carom_event_list){world->found_events.items, count};
}

carom_status carom_actor_move(carom_world *world, carom_actor actor, carom_vec delta,
                              carom_event_list *hits, carom_error *error) {
    CAROM_TRY(carom_check_movable(world, actor, "move", error));
    CAROM_TRY(carom_check_vec(delta, 2 * CAROM_MAX_COORDINATE, "delta", error));
    const carom_body *body = carom_body_at(world, actor.index);
    CAROM_TRY(carom_check_vec(carom_add(body->position, delta), CAROM_MAX_COORDINATE,
                              "the position after the move: position", error));
    size_t first = world->queue.held.count;
    bool whole = true;
    if (carom_is(body, CAROM_IS_ALIVE | CAROM_IS_ENABLED)) {
        world->pass = (carom_pass){1, true, actor.index, delta};
        world->queue.moved_by_hand = true;
        whole = settle_family(world, actor.index) && run_pass(world);
        world->pass.manual = false;
    }
    if (!whole) return CAROM_FAIL_MEMORY(error);
    if (hits) *hits = list_hits(world, first, body->id);
    return CAROM_OK;
}
