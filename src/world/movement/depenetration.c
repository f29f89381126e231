#include "world/movement/depenetration.h"
#include "world/movement/hits.h"
#include "world/movement/priority.h"
#include "world/movement/way_out.h"

enum { LONGEST_CHAIN = 32, MOST_SHOVED = 16 };

/// A depth as the shapes really are, with no padding; 0 if the mover is only passing a seam.
static double depth_of(const carom_contact_set *set, const carom_candidate *candidate,
                       double deep) {
    const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
    double depth = deep - carom_seam_padding(obstacle);
    return depth > carom_seam_depth(obstacle) ? depth : 0;
}

bool carom_needs_depenetration(const carom_island *island, const carom_mover *mover,
                               const carom_contact_set *set) {
    // It is for a lower mover to get out, unless that has no way.
    for (size_t i = 0; i < set->count; i++) {
        const carom_obstacle *obstacle = carom_obstacle_at(set, &set->items[i]);
        if (carom_is_embedded(&set->items[i]) &&
            (!obstacle->yields ||
             carom_island_mover(island, obstacle->actor.index)->collider.entrapment.stuck))
            return true;
    }
    // Travel takes nothing under a terrain; only a change can put it there.
    const carom_obstacle *terrain = NULL;
    return island->now == 0 && !carom_is_zero(carom_buried_depth(
                                   set, mover, carom_mover_position(island, mover), &terrain));
}

/// Only what is inside at the start of a pass began inside: later, something has turned into it.
static void note_entry(carom_island *island, carom_mover *mover, const carom_contact_set *set,
                       const carom_candidate *candidate, carom_vec normal, double deep) {
    double depth = depth_of(set, candidate, deep);
    if (depth > 0)
        carom_note_hit(island, mover, set, candidate, normal,
                       carom_motion_left(island, mover, &mover->plan.own).now,
                       island->now == 0 ? depth : 0);
}

/// Notes a contact for the deepest candidate with each actor, where the mover is.
static void note_entries_within(carom_island *island, carom_mover *mover,
                                const carom_contact_set *set) {
    const carom_candidate *deepest = NULL;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        if (!deepest || candidate->gap.distance < deepest->gap.distance) deepest = candidate;
        if (i + 1 < set->count && candidate[1].obstacle == candidate->obstacle) continue;
        if (!deepest->passable)
            note_entry(island, mover, set, deepest, deepest->gap.normal, -deepest->gap.distance);
        deepest = NULL;
    }
}

/// Takes the way out that was last found, and notes a contact with each surface that the mover has
/// come out of.
static void take_way_out(carom_island *island, carom_mover *mover, carom_contact_set *set,
                         carom_vec way) {
    carom_mover_jump(island, mover, way);
    carom_collide(island, mover, set);
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        if (!carom_is_touching(candidate) ||
            !carom_was_entered(island, carom_obstacle_at(set, candidate)->actor.index))
            continue;
        carom_vec normal = carom_plane_left_by(candidate, way);
        note_entry(island, mover, set, candidate, normal,
                   carom_dot(way, normal) - candidate->gap.distance);
    }
}

/// Lists the movers that can be shoved and that the mover is now inside.
static size_t list_in_way(carom_island *island, carom_mover *mover, carom_contact_set *set,
                          carom_mover **in_way) {
    size_t count = 0;
    carom_collide(island, mover, set);
    for (size_t i = 0; i < set->count && count < MOST_SHOVED; i++) {
        const carom_candidate *candidate = &set->items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
        carom_mover *other =
            obstacle->mover ? carom_island_mover(island, obstacle->actor.index) : NULL;
        if (other && !other->firm && carom_is_penetrating(candidate) &&
            (count == 0 || in_way[count - 1] != other))
            in_way[count++] = other;
    }
    return count;
}

static bool is_inside_mover(carom_island *island, carom_mover *mover, carom_contact_set *set) {
    carom_collide(island, mover, set);
    for (size_t i = 0; i < set->count; i++)
        if (carom_obstacle_at(set, &set->items[i])->mover && carom_is_embedded(&set->items[i]))
            return true;
    return false;
}

/// Shifts the mover out of a pusher, or out of a mover that has been shoved along `onward`, and
/// those in its way in turn. One that cannot go stays firm, and the mover tries again round
/// it. Each mover becomes firm once, so this ends.
static bool shove(carom_island *island, carom_mover *mover, carom_contact_set *set,
                  carom_vec onward, int chain) {
    mover->firm = CAROM_KEEP(island->worker, &island->shoved, mover);
    carom_mover_advance(island, mover);
    carom_vec start = mover->position;
    while (mover->firm && chain < LONGEST_CHAIN) {
        carom_vec way;
        bool found = carom_find_way_out(island, mover, start, CAROM_PAST_SHOVABLE, false, &way);
        if (!found || carom_dot(way, onward) < 0) return false;

        mover->position = carom_add(start, way);
        carom_mover *in_way[MOST_SHOVED];
        size_t count = list_in_way(island, mover, set, in_way);
        bool clear = true;
        for (size_t i = 0; i < count && clear; i++)
            clear = in_way[i]->firm || shove(island, in_way[i], set, way, chain + 1);
        // One may have become firm without moving, when another tried to shove it.
        clear = clear && (count == 0 || !is_inside_mover(island, mover, set));
        if (clear)
            return CAROM_KEEP(island->worker, &island->shifts, (carom_shift){mover, start, way});
        mover->position = start;
    }
    return false;
}

/// Nobody is moved unless the first, which is `depth` inside a pusher, gets free.
static bool shove_all(carom_island *island, carom_mover *mover, carom_contact_set *set,
                      double depth) {
    bool freed = shove(island, mover, set, CAROM_VEC_ZERO, 0);
    const carom_shift *shifts = island->shifts.items;
    // A gap that has crushed it must not shoot it out after all.
    if (freed && carom_mover_is_crushed(mover))
        freed = carom_length(shifts[island->shifts.count - 1].way) <= CAROM_MOST_LEVERAGE * depth;
    for (size_t i = 0; i < island->shifts.count; i++) shifts[i].mover->position = shifts[i].from;
    // The first to be shoved was the last to get clear.
    for (size_t i = island->shifts.count; freed && i-- > 0;) {
        carom_collide(island, shifts[i].mover, set);
        carom_note_entered(island, set);
        take_way_out(island, shifts[i].mover, set, shifts[i].way);
    }
    for (size_t i = 0; i < island->shoved.count; i++) island->shoved.items[i]->firm = false;
    if (freed && island->shifts.count > 1) carom_collide(island, mover, set);
    island->shoved.count = island->shifts.count = 0;
    return freed;
}

/// The deepest candidate that is well inside a pusher, or NULL.
static const carom_candidate *inside_pusher(const carom_contact_set *set) {
    const carom_candidate *deepest = NULL;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        if (carom_obstacle_at(set, candidate)->pusher &&
            depth_of(set, candidate, -candidate->gap.distance) > 0 &&
            (!deepest || candidate->gap.distance < deepest->gap.distance))
            deepest = candidate;
    }
    return deepest;
}

/// Whether all that the mover is inside are newcomers that have yet to try for themselves.
static bool shares_the_work(const carom_island *island, const carom_mover *mover) {
    for (size_t i = 0; i < island->entered.count; i++) {
        const carom_body *body = carom_body_at(island->actors, island->entered.items[i]);
        const carom_mover *other = carom_island_mover(island, island->entered.items[i]);
        if (!other || !carom_mover_is_blockable(other) || other->last_depenetration >= 0 ||
            carom_priority_of(other) != carom_priority_of(mover) || !carom_is(body, CAROM_IS_FRESH))
            return false;
    }
    return island->now == 0;
}

static bool step_out(carom_island *island, carom_mover *mover, carom_contact_set *set) {
    carom_vec way;
    if (!carom_find_way_out(island, mover, carom_mover_position(island, mover), 0, true, &way))
        return false;
    if (!shares_the_work(island, mover)) {
        take_way_out(island, mover, set, way);
        return true;
    }
    // Two newcomers go half way each, so that it does not matter which was spawned first.
    carom_collide(island, mover, set);
    note_entries_within(island, mover, set);
    carom_mover_jump(island, mover, carom_scale(way, 0.5));
    carom_collide(island, mover, set);
    return true;
}

/// Whether it touches other movers, and they all give way to it.
static bool touches_only_lower(const carom_contact_set *set) {
    for (size_t i = 0; i < set->count; i++) {
        const carom_obstacle *obstacle = carom_obstacle_at(set, &set->items[i]);
        if (obstacle->mover && !obstacle->yields) return false;
    }
    return carom_touches_mover(set);
}

void carom_leave_seams(carom_island *island, carom_mover *mover, carom_contact_set *set) {
    // Out of a narrow wedge the way is long, and it is no harm to stay.
    const double longest = 4 * CAROM_SEAM;
    const carom_obstacle *entered = carom_obstacle_at(set, carom_deepest_candidate(set));
    carom_vec way;
    if (!carom_find_way_out(island, mover, mover->position, 0, false, &way) ||
        carom_length(way) > longest)
        return;
    double aside = carom_length(carom_level(way, carom_up_of(mover)));
    // Under a rider the way is sideways, but a deck that tilts will lift them both in the next
    // pass.
    if (entered->turns && carom_mover_walks(mover) &&
        carom_actor_equal(entered->actor, mover->ground.actor) &&
        carom_height(way, carom_up_of(mover)) < mover->ground_limit * carom_length(way))
        return;
    // A walker may need as much again, to be put back on its ground.
    double spare = (CAROM_MOST_NUDGE - mover->nudged) / 2;
    bool stands =
        mover->movement == CAROM_WALK && !(carom_actor_is_null(mover->ground.actor) &&
                                           carom_actor_is_null(mover->memory->ground.actor));
    if (stands && aside > spare) way = carom_scale(way, spare / aside);
    mover->nudged += carom_least(aside, spare);
    carom_mover_jump(island, mover, way);
    carom_collide(island, mover, set);
}

void carom_depenetrate(carom_island *island, carom_mover *mover, carom_contact_set *set) {
    const carom_candidate *pushed = inside_pusher(set);
    uint32_t flags = carom_body_at(island->actors, mover->slot)->flags;
    bool placed =
        pushed &&
        ((flags |
          carom_body_at(island->actors, carom_obstacle_at(set, pushed)->actor.index)->flags) &
         CAROM_IS_FRESH) &&
        island->now == 0 && !carom_mover_is_crushed(mover);
    bool freed = false;
    mover->last_depenetration = island->now;
    // What a pusher has run into goes only the way that it is pushed, and not in a pass that has
    // found it no room.
    if (!pushed || placed)
        freed = step_out(island, mover, set) ||
                (!pushed && touches_only_lower(set) && shove_all(island, mover, set, INFINITY));
    else if (!pushed->passable && !(mover->plan.jammed && carom_mover_is_crushed(mover)))
        freed = shove_all(island, mover, set, -pushed->gap.distance);
    mover->collider.entrapment.stuck = !freed;
    if (freed) return;

    carom_collide(island, mover, set);
    note_entries_within(island, mover, set);
    pushed = inside_pusher(set);
    if (pushed)
        carom_note_crush(island, mover, set, pushed, pushed->gap.normal, -pushed->gap.distance);
}
