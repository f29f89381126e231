// Deciding who takes part in a pass: each awake actor, and the sleepers that it may affect.
#include "world/broadphase/clearance.h"
#include "world/islands/planning.h"
#include "world/movement/schedule.h"

/// A walker's `delta` is level, so a new fat box gets this many times that above and below, for the
/// slopes ahead.
static const double STRIDES_OF_SLOPE = 6;

/// How far a body in a jam is likely to be shoved, in strides of what shoves it.
static const double STRIDES_OF_SHOVE = 2;

void carom_unmark_all(const carom_planner *planner) {
    carom_slots *marked = &planner->islands->marked;
    while (marked->count > 0)
        carom_set_flag(carom_edit_body(planner->actors, marked->items[--marked->count]),
                       CAROM_IS_MARKED, false);
}

void carom_wake_blocked(carom_actors *actors, const carom_broadphase *broad, uint32_t slot) {
    carom_edges edges = carom_edges_of(&broad->cache, slot);
    for (size_t i = 0; i < edges.count; i++) {
        carom_body *other = carom_edit_body(actors, edges.items[i].other);
        if (edges.items[i].response != CAROM_BLOCK || !carom_can_be_blocked(other)) continue;
        carom_set_flag(other, CAROM_IS_IN_THE_OPEN, false);
        carom_wake(actors, edges.items[i].other);
    }
}

/// The actor's bounds, grown so that they hold its turning and its parabola if they go straight.
static carom_bounds curved_bounds(const carom_planner *p, uint32_t slot) {
    const carom_body *body = carom_body_at(p->actors, slot);
    if (!carom_pass_is_tick(p->pass) || carom_is(body, CAROM_IS_CHILD))
        return carom_body_bounds(body);
    carom_bounds box = body->box;
    if (carom_is(body, CAROM_IS_SPINNING))
        carom_turning_box(p->actors, slot, p->pass->duration, &box);
    return carom_bounds_swept(carom_bounds_moved(box, body->position),
                              carom_sag(p->actors, slot, p->pass->duration));
}

carom_bounds carom_claim_of(const carom_planner *p, uint32_t slot) {
    const carom_body *body = carom_body_at(p->actors, slot);
    carom_vec delta = body->delta;
    if (carom_pass_is_tick(p->pass) && carom_is(body, CAROM_IS_BORNE)) {
        const carom_mover_memory *memory = carom_memory_of(p->movers, slot);
        delta = carom_add_scaled(delta, carom_add(memory->carry, memory->shove), p->pass->duration);
    }
    return carom_predict_reach(curved_bounds(p, slot), delta, carom_gait_of(p->actors, slot));
}

bool carom_add_member(const carom_planner *planner, uint32_t slot, carom_bounds claim) {
    carom_islands *islands = planner->islands;
    size_t index = planner->movers->count;
    if (!CAROM_RESERVE(islands->allocator, &islands->members, index + 1) ||
        !carom_movers_add(planner->movers, planner->actors, slot))
        return false;
    carom_member *member = &islands->members.items[index];
    member->claim = claim;
    member->pusher = carom_is(carom_body_at(planner->actors, slot), CAROM_IS_PUSHER);
    member->grouped = member->done = false;
    return true;
}

static void grow_fat_box(const carom_planner *p, uint32_t slot, carom_bounds reach) {
    const carom_body *body = carom_body_at(p->actors, slot);
    if (carom_is(body, CAROM_IS_SOLID) &&
        carom_detail_at(p->actors, slot)->movement == CAROM_WALK) {
        double slope = STRIDES_OF_SLOPE * carom_least(carom_length(body->delta),
                                                      carom_length(carom_bounds_size(body->box)));
        reach = carom_bounds_stretched(reach, slope, slope, carom_gait_of(p->actors, slot).up);
    }
    carom_proxy_move(p->broad, p->actors, p->pass->clock, slot, reach, body->delta);
}

/// Gives an actor the path that it takes if nothing is in its way.
static bool aim(const carom_planner *p, uint32_t slot) {
    carom_body *body = carom_edit_body(p->actors, slot);
    bool tick = carom_pass_is_tick(p->pass);
    if (!carom_is(body, CAROM_IS_ALIVE | CAROM_IS_DYNAMIC | CAROM_IS_ENABLED)) return true;
    carom_enlist(p->actors, &p->actors->moving, CAROM_IS_MOVING, slot);
    if (carom_is(body, CAROM_IS_CHILD)) return true;

    if (tick)
        body->delta = carom_free_travel(p->actors, slot, p->pass->duration);
    else if (slot == p->pass->slot)
        body->delta = p->pass->delta;
    bool leaves = carom_is_out_of_range(carom_add(body->position, body->delta));
    if (leaves)
        body->delta =
            carom_scale(body->delta, carom_least(carom_room_for(body->position, body->delta), 1));
    carom_bounds reach = carom_is(body, CAROM_IS_SOLID)
                             ? carom_claim_of(p, slot)
                             : carom_bounds_swept(curved_bounds(p, slot), body->delta);
    if (carom_proxy_misses(p->broad, slot, reach)) grow_fat_box(p, slot, reach);
    // The claim of one that was carried or shoved need not hold its free flight.
    return (tick && !leaves && !(body->flags & (CAROM_NEEDS_MOVER | CAROM_IS_BORNE))) ||
           carom_add_member(p, slot, reach);
}

/// Wakes all that a pusher or a higher mover could shove, through any number of others.
static bool wake_shovable(const carom_planner *p, uint32_t pusher) {
    carom_slots *found = &p->islands->marked;
    size_t next = found->count;
    if (!CAROM_APPEND(p->islands->allocator, found, pusher)) return false;
    for (; next < found->count; next++) {
        carom_edges edges = carom_edges_of(&p->broad->cache, found->items[next]);
        for (size_t i = 0; i < edges.count; i++) {
            uint32_t slot = edges.items[i].other;
            carom_body *other = carom_edit_body(p->actors, slot);
            if (edges.items[i].response != CAROM_BLOCK || !carom_can_be_blocked(other) ||
                carom_is(other, CAROM_IS_MARKED))
                continue;
            if (!CAROM_APPEND(p->islands->allocator, found, slot)) return false;
            other->flags |= CAROM_IS_MARKED;
            carom_wake(p->actors, slot);
            if (carom_pass_is_tick(p->pass) || carom_is(other, CAROM_IS_MOVING)) continue;
            // It comes into a manual move with no motion of its own, and with pairs that may be out
            // of date.
            carom_pairs_refilter(&p->broad->cache, p->actors, slot);
            if (!aim(p, slot)) return false;
        }
    }
    return true;
}

static bool leans_on(const carom_mover_memory *sleeper, uint32_t slot) {
    for (size_t i = 0; i < sleeper->contacts.count; i++)
        if (sleeper->contacts.items[i].contact.other.index == slot) return true;
    return sleeper->entrapment.stuck;
}

static void wake_leaners(const carom_planner *p, uint32_t slot, carom_edges edges) {
    for (size_t i = 0; i < edges.count; i++) {
        uint32_t other = edges.items[i].other;
        if (edges.items[i].response == CAROM_BLOCK &&
            (carom_body_at(p->actors, other)->flags & (CAROM_IS_DYNAMIC | CAROM_IS_AWAKE)) ==
                CAROM_IS_DYNAMIC &&
            leans_on(carom_memory_of(p->movers, other), slot))
            carom_wake(p->actors, other);
    }
}

/// Whether it wakes those that lean on it as soon as it is woken itself. In a heap that would wake
/// them all, so there it does only once it has moved, a tick late.
static bool wakes_at_once(const carom_planner *p, uint32_t slot) {
    return carom_detail_at(p->actors, slot)->movement == CAROM_WALK ||
           carom_memory_of(p->movers, slot)->heaped_until < p->pass->end;
}

static bool has_blocker(carom_edges edges) {
    for (size_t i = 0; i < edges.count; i++)
        if (edges.items[i].response == CAROM_BLOCK) return true;
    return false;
}

static bool outranks_blocker(const carom_actors *actors, uint32_t slot, carom_edges edges) {
    for (size_t i = 0; actors->prioritised && i < edges.count; i++)
        if (edges.items[i].response == CAROM_BLOCK &&
            carom_can_be_blocked(carom_body_at(actors, edges.items[i].other)) &&
            carom_traits_at(actors, edges.items[i].other)->priority <
                carom_traits_at(actors, slot)->priority)
            return true;
    return false;
}

/// Whether the pusher moves, and has yet to get its path.
static bool is_pending(const carom_planner *p, uint32_t pusher) {
    const carom_body *body = carom_body_at(p->actors, pusher);
    return carom_is(body, CAROM_IS_MOVING) &&
           !(carom_is(body, CAROM_HAS_MOVER) &&
             p->islands->members.items[carom_detail_at(p->actors, pusher)->mover].done);
}

/// Whether its free flight comes near a blocker, or a blocker's path. Failing that it needs a mover
/// only if another's claim meets its own. A mover changes rounding, so the answer must not depend
/// on which distant pairs are cached. `*undecided` is set if a pusher's path has to come first.
static bool may_be_blocked(const carom_planner *p, uint32_t slot, carom_edges edges,
                           bool *undecided) {
    // A mover looks through its list more quickly than the level's tree can be searched. But one
    // that may coast instead must get the same bits either way.
    if (carom_coasts_only_alone(carom_body_at(p->actors, slot)) &&
        carom_triangle_cache_has_pieces_at(&carom_memory_of(p->movers, slot)->triangles,
                                           carom_body_at(p->actors, slot)->position))
        return true;
    const carom_paths paths = {p->actors, &p->movers->tracks, p->pass};
    carom_bounds own =
        carom_bounds_grown(carom_flight_bounds(&paths, slot), 4 * CAROM_CONTACT_RELEASE);
    for (size_t i = 0; i < edges.count; i++) {
        if (edges.items[i].response != CAROM_BLOCK) continue;
        uint32_t other = edges.items[i].other;
        const carom_body *body = carom_body_at(p->actors, other);
        bool pusher = carom_is(body, CAROM_IS_PUSHER);
        if (pusher && is_pending(p, other))
            *undecided = true;
        else if (!carom_is(body, CAROM_IS_DYNAMIC)
                     ? !carom_is_clear_of(p->actors, other, own)
                     : carom_bounds_overlap(
                           own, (pusher ? carom_path_bounds : carom_flight_bounds)(&paths, other)))
            return true;
    }
    return false;
}

/// About the farthest that any point of the actor goes.
static double stride_of(const carom_planner *p, uint32_t slot) {
    const carom_body *body = carom_body_at(p->actors, slot);
    carom_bounds start = carom_body_bounds(body), swept = curved_bounds(p, slot);
    if (carom_is(body, CAROM_IS_PUSHER | CAROM_HAS_MOVER) && !is_pending(p, slot))
        swept = p->movers->tracks.items[carom_detail_at(p->actors, slot)->mover].covered;
    return carom_most(carom_length(body->delta),
                      carom_most(carom_largest(carom_sub(swept.min, start.min)),
                                 carom_largest(carom_sub(swept.max, start.max))));
}

/// A jam is moved again whenever one of its bodies leaves its claim. So when many may be shoved,
/// those that are `marked` claim the room for that from the start.
static void claim_room_for_shoves(const carom_planner *p, double stride) {
    const carom_slots *marked = &p->islands->marked;
    for (size_t i = 0; marked->count >= CAROM_SMALLEST_JAM && i < marked->count; i++) {
        uint32_t slot = marked->items[i];
        const carom_body *body = carom_body_at(p->actors, slot);
        if (!carom_is(body, CAROM_IS_MARKED | CAROM_HAS_MOVER)) continue;
        carom_member *member = &p->islands->members.items[carom_detail_at(p->actors, slot)->mover];
        if (member->done) continue;
        double room =
            carom_least(STRIDES_OF_SHOVE * stride, carom_largest(carom_bounds_size(body->box)));
        member->claim =
            carom_bounds_union(member->claim, carom_bounds_grown(carom_body_bounds(body), room));
        if (carom_proxy_misses(p->broad, slot, member->claim))
            carom_proxy_move(
                p->broad, p->actors, p->pass->clock, slot, member->claim,
                carom_scale(carom_memory_of(p->movers, slot)->shove, p->pass->duration));
    }
}

/// Gives a mover to each moving actor that may be blocked, and wakes the sleepers that it may
/// affect.
static bool add_blockable(const carom_planner *p, bool *undecided) {
    bool whole = true;
    double stride = 0;
    size_t aimed = p->actors->awake.count;
    for (size_t i = 0; whole && i < p->actors->moving.count; i++) {
        uint32_t slot = p->actors->moving.items[i];
        const carom_body *body = carom_body_at(p->actors, slot);
        carom_edges edges = carom_edges_of(&p->broad->cache, slot);
        if (!carom_is(body, CAROM_IS_SOLID) || !has_blocker(edges)) continue;
        if (!(body->flags & (CAROM_HAS_MOVER | CAROM_IS_CHILD)) &&
            (!carom_pass_is_tick(p->pass) || carom_is(body, CAROM_IS_PUSHER) ||
             may_be_blocked(p, slot, edges, undecided)))
            whole = carom_add_member(p, slot, carom_claim_of(p, slot));
        if (carom_is(body, CAROM_IS_PUSHER) || outranks_blocker(p->actors, slot, edges)) {
            whole = whole && wake_shovable(p, slot);
            stride = carom_most(stride, stride_of(p, slot));
        }
        if (carom_pass_is_tick(p->pass) && wakes_at_once(p, slot)) wake_leaners(p, slot, edges);
    }
    // A whole stack wakes at once, and not a layer each time round.
    const carom_slots *awake = &p->actors->awake;
    for (size_t i = aimed; carom_pass_is_tick(p->pass) && i < awake->count; i++)
        if (wakes_at_once(p, awake->items[i]))
            wake_leaners(p, awake->items[i], carom_edges_of(&p->broad->cache, awake->items[i]));
    if (whole) claim_room_for_shoves(p, stride);
    carom_unmark_all(p);
    return whole;
}

static bool update_pairs(const carom_planner *p) {
    return carom_broadphase_update_pairs(p->broad, p->actors, p->pass, p->threads);
}

/// Those that are awake in a manual move wait for the next tick.
static size_t count_to_aim(const carom_planner *p) {
    return carom_pass_is_tick(p->pass) ? p->actors->awake.count : 0;
}

/// Plans the paths of the awake actors, of which so many have been `aimed`. Waking an actor or
/// growing a fat box can bring in more, so this goes round until neither does.
static bool plan_awake(const carom_planner *planner, size_t *aimed, bool first) {
    for (bool again = true; again;) {
        for (; *aimed < count_to_aim(planner); ++*aimed)
            if (!aim(planner, planner->actors->awake.items[*aimed])) return false;
        bool undecided = false;
        if (!update_pairs(planner) || !add_blockable(planner, &undecided)) return false;
        if (*aimed < count_to_aim(planner) || planner->broad->move_buffer.count > 0) continue;
        if (!carom_move_islands(planner, true)) return false;
        // The children of pushers and statics may be pushers, which wake others in turn.
        size_t count = planner->movers->count;
        if (first && !carom_plan_children(planner, false)) return false;
        first = false;
        if (undecided || planner->movers->count > count) continue;
        if (!carom_move_islands(planner, false)) return false;
        again = planner->broad->move_buffer.count > 0 || *aimed < count_to_aim(planner);
    }
    return true;
}

bool carom_plan_paths(const carom_planner *planner) {
    if (!carom_pass_is_tick(planner->pass) && !aim(planner, planner->pass->slot)) return false;
    size_t aimed = 0;
    // Before the pairs are updated, since one that has begun to fall may lose them.
    for (size_t i = 0, count = count_to_aim(planner); i < count; i++) {
        uint32_t slot = planner->actors->awake.items[i];
        if (carom_is(carom_body_at(planner->actors, slot), CAROM_IS_SOLID) &&
            !wakes_at_once(planner, slot))
            wake_leaners(planner, slot, carom_edges_of(&planner->broad->cache, slot));
    }
    // A child's new pair may wake an actor that was spinning by itself.
    return plan_awake(planner, &aimed, true) && carom_plan_children(planner, true) &&
           update_pairs(planner) &&
           (aimed == count_to_aim(planner) || plan_awake(planner, &aimed, false));
}
