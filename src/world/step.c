// The two passes: a tick, and one actor's manual move. Each tests what has changed, plans every
// path, finds the overlaps along them and makes room for the events. Only then, when nothing can
// fail, does it move any actor.
#include "world/actors/family.h"
#include "world/actors/rules.h"
#include "world/movement/schedule.h"
#include "world/world.h"

typedef struct {
    carom_world *world;
    carom_actors *actors;
    const carom_pass *pass;
    carom_sensor_pass sensors;
} step;

static step step_of(carom_world *world, const carom_pass *pass) {
    return (step){world,
                  &world->actors,
                  pass,
                  {&world->sensors,
                   {&world->actors, &world->movers.tracks, pass},
                   &world->broad,
                   &world->queue,
                   &world->threads}};
}

static bool update_pairs(const step *s) {
    return carom_broadphase_update_pairs(&s->world->broad, s->actors, s->pass, &s->world->threads);
}

/// Brings pairs and overlaps up to date with the changes since the last tick.
static bool apply_changes(const step *s) {
    carom_actors *actors = s->actors;
    carom_broadphase *broad = &s->world->broad;
    carom_slots *changed = &actors->changed;
    carom_settle_all(&s->world->queries.changes);
    if (!carom_broadphase_sort_proxies(broad, actors, s->pass)) return false;
    for (size_t i = 0; i < changed->count; i++) {
        uint32_t slot = changed->items[i];
        bool posed = carom_is(carom_body_at(actors, slot), CAROM_IS_ONLY_POSED);
        if (!posed || carom_is(carom_body_at(actors, slot), CAROM_IS_SOLID))
            carom_wake_blocked(actors, broad, slot);
        if (!posed) carom_pairs_refilter(&broad->cache, actors, slot);
    }
    if (!update_pairs(s)) return false;
    for (size_t i = 0; i < changed->count; i++) {
        if (carom_is(carom_body_at(actors, changed->items[i]), CAROM_IS_SOLID))
            carom_wake_blocked(actors, broad, changed->items[i]);
        if (carom_edges_of(&broad->cache, changed->items[i]).count > 0 &&
            !carom_sensors_test_changed(&s->sensors, changed->items[i]))
            return false;
    }
    for (uint32_t slot = actors->first_dead; slot != CAROM_NO_SLOT;
         slot = carom_detail_at(actors, slot)->next)
        if (!carom_sensors_test_changed(&s->sensors, slot)) return false;
    return true;
}

/// The same for one actor and its children alone. Other changes may yet be undone before the tick.
static bool apply_family_changes(const step *s, uint32_t top) {
    carom_broadphase *broad = &s->world->broad;
    carom_settle_all(&s->world->queries.changes);
    if (!carom_broadphase_sort_proxies(broad, s->actors, s->pass) || !update_pairs(s)) return false;
    carom_wake_blocked(s->actors, broad, top);
    for (uint32_t slot = top; slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(s->actors, top, slot)) {
        carom_pairs_refilter(&broad->cache, s->actors, slot);
        if (!carom_sensors_test_changed(&s->sensors, slot)) return false;
    }
    return true;
}

static void disable(const step *s, uint32_t slot) {
    carom_proxy_set_tree(&s->world->broad, slot, CAROM_NO_TREE, (carom_bounds){0});
    carom_set_flag(carom_edit_body(s->actors, slot),
                   CAROM_IS_ENABLED | CAROM_IS_COLLIDABLE | CAROM_IS_ONLY_POSED, false);
    carom_edit_detail(s->actors, slot)->velocity = CAROM_VEC_ZERO;
    carom_enlist(s->actors, &s->actors->changed, CAROM_IS_CHANGED, slot);
}

/// What held it may have gone from under it late in the pass.
static bool has_lost_support(const carom_mover *mover) {
    size_t contacts = mover->collider.contacts.count;
    return !carom_is_zero(mover->acceleration) &&
           ((contacts == 0 && !mover->collider.entrapment.stuck) ||
            contacts < mover->memory->contacts.count ||
            !carom_actor_equal(mover->ground.actor, mover->memory->ground.actor));
}

/// Takes the actor to the end of its mover's path. Returns whether it was at rest throughout.
static bool commit_mover(const step *s, carom_mover *mover) {
    uint32_t slot = mover->slot;
    carom_body *body = carom_edit_body(s->actors, slot);
    carom_detail *detail = carom_edit_detail(s->actors, slot);
    carom_extras *extras = carom_edit_extras(s->actors, slot);
    const carom_waypoint *end = &mover->track->points.items[mover->track->points.count - 1];
    bool turned = !carom_quat_identical(detail->rotation, end->rotation);
    bool moved = turned || !carom_equal(body->position, end->position);
    // One that is held by its contacts may still shift by rounding.
    bool shifted = moved && (turned || mover->collider.contacts.count == 0 ||
                             carom_distance(body->position, end->position) > 2 * CAROM_NOISE);
    bool was_still = carom_is_zero(detail->velocity) && !has_lost_support(mover);
    body->position = end->position;
    detail->rotation = end->rotation;
    if (extras) {
        extras->local.position = mover->position;
        extras->local.rotation = mover->rotation;
    }
    if (carom_pass_is_tick(s->pass)) {
        s->world->stats.moved += moved;
        if (carom_is(body, CAROM_IS_ENABLED)) {
            detail->velocity = mover->plan.own.end;
            if (extras) carom_goal_commit(mover, s->pass, &extras->goal);
        }
    }
    carom_set_flag(body, CAROM_IS_IN_CONTACT, mover->collider.contacts.count > 0);
    carom_set_flag(body, CAROM_IS_IN_THE_OPEN, mover->in_the_open);
    carom_mover_commit(mover, s->pass);
    carom_set_flag(body, CAROM_IS_BORNE,
                   !carom_is_zero(mover->memory->carry) || !carom_is_zero(mover->memory->shove));
    carom_slot_classify(s->actors, slot);
    if (turned) carom_slot_measure(s->actors, slot);
    if (mover->out_of_range) disable(s, slot);
    return !shifted && was_still && carom_is_zero(detail->velocity) && carom_is_zero(mover->spin) &&
           !mover->travelling && !mover->turning && !mover->waiting;
}

static bool commit_straight(const step *s, uint32_t slot) {
    const carom_body *body = carom_body_at(s->actors, slot);
    carom_integrate(s->actors, slot, s->pass->duration);
    s->world->stats.moved += !carom_is_zero(body->delta);
    return !carom_is(body, CAROM_IS_ACCELERATED) &&
           carom_is_zero(carom_detail_at(s->actors, slot)->velocity);
}

/// Ends its goal. Returns whether it has turned.
static bool commit_swing(carom_actors *actors, const carom_swing *swing) {
    carom_detail *detail = carom_edit_detail(actors, swing->slot);
    carom_extras *extras = carom_edit_extras(actors, swing->slot);
    carom_goal *goal = &extras->goal;
    CAROM_FETCH_SIBLING(actors, swing->slot, 3, goal, local.scale);
    if (goal->travel.active) extras->local.position = goal->travel.position;
    if (goal->turn.active) extras->local.rotation = goal->turn.rotation;
    goal->travel.active = goal->turn.active = false;
    carom_set_flag(carom_edit_body(actors, swing->slot), CAROM_IS_SPINNING, false);
    detail->velocity = CAROM_VEC_ZERO;
    if (carom_quat_identical(detail->rotation, swing->rotation)) return false;
    detail->rotation = swing->rotation;
    carom_slot_measure(actors, swing->slot);
    return true;
}

static void commit_rider(const step *s, uint32_t slot) {
    carom_body *body = carom_edit_body(s->actors, slot);
    const carom_swing *swing = s->actors->swings.count > 0 ? carom_swing_of(s->actors, slot) : NULL;
    bool turned = swing && commit_swing(s->actors, swing);
    s->world->stats.moved +=
        carom_pass_is_tick(s->pass) && (turned || !carom_equal(body->position, body->destination));
    body->position = body->destination;
    carom_leave_pass(body);
    carom_set_flag(body, CAROM_IS_FRESH, false);
    carom_note_unreported(s->actors, slot);
    // A manual move makes no swept box, so it must take part in the next tick to get one.
    if (!carom_pass_is_tick(s->pass)) carom_wake(s->actors, slot);
}

static void commit_paths(const step *s) {
    carom_actors *actors = s->actors;
    for (size_t i = 0; i < actors->moving.count; i++) {
        uint32_t slot = actors->moving.items[i];
        if (carom_rides(carom_body_at(actors, slot))) {
            commit_rider(s, slot);
            continue;
        }
        carom_mover *mover = carom_mover_of(&s->world->movers, actors, slot);
        if (mover) carom_mover_fetch_results(&s->world->movers, mover);
        bool resting = mover ? commit_mover(s, mover) : commit_straight(s, slot);
        carom_leave_pass(carom_edit_body(actors, slot));
        carom_set_flag(carom_edit_body(actors, slot), CAROM_IS_FRESH, false);
        carom_note_unreported(actors, slot);
        carom_proxy_review(&s->world->broad, actors, slot);
        if (resting && carom_pass_is_tick(s->pass) && !carom_moves_as_sensor(actors, slot))
            carom_proxy_shrink(&s->world->broad, actors, s->pass->clock, slot);
        else
            carom_wake(actors, slot);
    }
}

static void commit_events(const carom_sensor_pass *pass) {
    carom_sensors_commit_pairs(pass);
    carom_queue_commit(pass->queue, pass->paths.actors, pass->paths.pass);
}

/// An actor's slot and pairs are kept while a deferred event, from `first` on, names it.
static void pin_deferred(const step *s, size_t first, bool pinned) {
    const carom_raised_list *deferred = &s->world->queue.deferred;
    for (size_t i = first; i < deferred->count; i++) {
        const carom_event *event = &deferred->items[i].event;
        carom_set_flag(carom_edit_body(s->actors, event->a.index), CAROM_IS_PINNED, pinned);
        if (!carom_actor_is_null(event->b))
            carom_set_flag(carom_edit_body(s->actors, event->b.index), CAROM_IS_PINNED, pinned);
    }
}

/// Moving sensors that have changed meet each other only in the sweep and prune, and they may be
/// moving sensors no longer by the next pass.
static void keep_changed(const step *s, const carom_slots *slots) {
    for (size_t i = 0; i < slots->count; i++)
        if (carom_is(carom_body_at(s->actors, slots->items[i]), CAROM_IS_FRESH) &&
            carom_is_moving_sensor(&s->world->broad, slots->items[i]))
            carom_enlist(s->actors, &s->actors->changed, CAROM_IS_CHANGED, slots->items[i]);
}

/// A manual move has no sweep and prune, so the moving sensors that it shoves search for their
/// pairs.
static bool pair_shoved_sensors(const step *s) {
    for (size_t i = 0; i < s->actors->moving.count; i++)
        if (!carom_proxy_leave_sensors(&s->world->broad, s->actors->moving.items[i])) return false;
    return update_pairs(s);
}

static bool raise_arrivals_of_swings(const step *s) {
    const carom_actors *actors = s->actors;
    carom_raised_list *list = &s->world->queue.outboxes[0].list;
    if (!CAROM_RESERVE(actors->allocator, list, list->count + actors->swings.count)) return false;
    // Children that were sent to a pose are in `moving` in the order of the calls, which is most
    // often the order that their events are sorted into.
    for (size_t i = 0; actors->swings.count > 0 && i < actors->moving.count; i++) {
        uint32_t slot = actors->moving.items[i];
        if (!carom_swing_of(actors, slot)) continue;
        carom_raised *raised = &list->items[list->count++];
        *raised = carom_raise(actors, s->pass, CAROM_EVENT_ARRIVE, slot, CAROM_NO_SLOT,
                              s->pass->duration);
        raised->order = CAROM_ORDER_MOVEMENT;
    }
    return true;
}

/// Plans every path and raises every event. False when out of memory.
static bool plan(const step *s) {
    carom_world *world = s->world;
    world->movers.tracks.count = s->actors->swings.count = 0;
    if (!carom_plan_paths(&(carom_planner){&world->islands, s->actors, &world->broad,
                                           &world->movers, &world->threads, s->pass}) ||
        (!carom_pass_is_tick(s->pass) && !pair_shoved_sensors(s)))
        return false;
    if (carom_pass_is_tick(s->pass)) carom_sensors_close_changes(&s->sensors, s->actors);
    if (!carom_sensors_find_overlaps(&s->sensors) || !raise_arrivals_of_swings(s)) return false;
    for (size_t i = 0; i < world->movers.count; i++) {
        const carom_raised_list *raised = &world->movers.items[i].raised;
        for (size_t k = 0; k < raised->count; k++)
            if (!CAROM_APPEND(&world->allocator, &world->queue.outboxes[0].list, raised->items[k]))
                return false;
    }
    return carom_queue_prepare(&world->queue, s->pass);
}

/// Moves the actors if the pass is `whole`, and else abandons it.
static carom_status end_pass(const step *s, bool whole, carom_error *error) {
    carom_world *world = s->world;
    if (whole) {
        commit_paths(s);
    } else {
        for (size_t i = 0; i < s->actors->moving.count; i++)
            carom_leave_pass(carom_edit_body(s->actors, s->actors->moving.items[i]));
        keep_changed(s, &s->actors->awake);
        keep_changed(s, &world->sensors.moving);
        // It may hold the path of a steady actor that was blocked, and next time is not.
        carom_forecast_forget(world->sensors.forecast);
        world->movers.tracks.count = s->actors->swings.count = 0;
    }
    world->movers.flight_time = whole && carom_pass_is_tick(s->pass) ? s->pass->duration : 0;
    s->actors->moving.count = world->movers.count = 0;
    carom_queue_end_pass(&world->queue);
    return whole ? CAROM_OK : CAROM_FAIL_MEMORY(error);
}

carom_status carom_world_step(carom_world *world, carom_error *error) {
    for (carom_event unread; world->queue.delivering;) carom_world_next_event(world, &unread);
    const carom_pass pass = carom_tick_pass(world->clock);
    const step s = step_of(world, &pass);
    world->stats = (carom_stats){0};
    for (uint32_t i = 0; i < world->threads.count; i++) world->threads.workers[i].pairs_tested = 0;
    if (!apply_changes(&s)) return CAROM_FAIL_MEMORY(error);
    if (!carom_coast_begin(&s.sensors, s.actors) || !carom_spinners_begin(&s.sensors, s.actors) ||
        !plan(&s))
        return end_pass(&s, false, error);

    pin_deferred(&s, 0, false);
    world->delivery.first_safe = world->queue.deferred.count;
    world->delivery.moved_manually = false;
    world->stats.moved = carom_coast_commit(&s.sensors, s.actors, commit_events);
    world->stats.moved += carom_spinners_commit(&world->sensors, s.actors);
    world->stats.actors = world->actors.alive;
    world->stats.events = world->queue.ready.count;
    for (uint32_t i = 0; i < world->threads.count; i++)
        world->stats.pairs_tested += world->threads.workers[i].pairs_tested;
    world->clock.tick++;
    return end_pass(&s, true, error);
}

/// Lends out one actor's hits among the deferred events from `first` on. There is room for them.
static carom_event_list list_hits(carom_world *world, size_t first, uint64_t id) {
    const carom_raised_list *deferred = &world->queue.deferred;
    size_t count = 0;
    for (size_t i = first; i < deferred->count; i++)
        if (deferred->items[i].event.kind == CAROM_EVENT_HIT &&
            (deferred->items[i].id_a == id || deferred->items[i].id_b == id))
            world->queries.found_events.items[count++] = deferred->items[i].event;
    return (carom_event_list){world->queries.found_events.items, count};
}

static carom_status move_manually(carom_world *world, uint32_t slot, carom_vec delta,
                                  carom_error *error) {
    const carom_pass pass = carom_manual_pass(world->clock, slot, delta);
    const step s = step_of(world, &pass);
    size_t first = world->queue.deferred.count;
    world->delivery.moved_manually = true;
    carom_end_coast(s.actors, slot);
    if (!apply_family_changes(&s, slot)) return CAROM_FAIL_MEMORY(error);
    bool whole = plan(&s) && CAROM_RESERVE(&world->allocator, &world->queries.found_events,
                                           world->queue.keys.count);
    if (whole) commit_events(&s.sensors);
    pin_deferred(&s, first, true);
    return end_pass(&s, whole, error);
}

carom_status carom_actor_move(carom_world *world, carom_actor actor, carom_vec delta,
                              carom_event_list *hits, carom_error *error) {
    CAROM_TRY(carom_check_movable(&world->actors, actor, "move", error));
    CAROM_TRY(carom_check_vec(delta, 2 * CAROM_MAX_COORDINATE, "delta", error));
    carom_settle(&world->queries.changes, actor.index);
    const carom_body *body = carom_body_at(&world->actors, actor.index);
    delta =
        carom_without(delta, carom_locked_axis(carom_traits_at(&world->actors, actor.index)->lock));
    CAROM_TRY(carom_check_vec(carom_add(body->position, delta), CAROM_MAX_COORDINATE,
                              "the position after the move: position", error));
    size_t first = world->queue.deferred.count;
    if (carom_is(body, CAROM_IS_ALIVE | CAROM_IS_ENABLED))
        CAROM_TRY(move_manually(world, actor.index, delta, error));
    if (hits) *hits = list_hits(world, first, body->id);
    return CAROM_OK;
}
