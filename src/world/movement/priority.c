#include "world/movement/priority.h"

bool carom_outranks(const carom_mover *higher, const carom_mover *lower) {
    if (carom_priority_of(higher) <= carom_priority_of(lower) || higher->plan.huddled ||
        lower->refusals > CAROM_COUNT_OF(lower->refused) ||
        (carom_mover_walks(higher) && higher->ground.actor.index == lower->slot))
        return false;
    for (size_t i = 0; i < lower->refusals; i++)
        if (lower->refused[i] == higher->slot) return false;
    return true;
}

bool carom_yields_to(const carom_mover *lower, const carom_mover *higher) {
    return carom_outranks(higher, lower) && !lower->plan.jammed && carom_mover_is_blockable(lower);
}

void carom_refuse(carom_mover *lower, const carom_mover *higher) {
    if (lower->refusals < CAROM_COUNT_OF(lower->refused))
        lower->refused[lower->refusals] = higher->slot;
    lower->refusals++;
}

void carom_rank_obstacle(const carom_mover *mover, const carom_mover *other,
                         carom_obstacle *obstacle) {
    obstacle->yields = carom_yields_to(other, mover);
    obstacle->outranks = carom_outranks(other, mover);
    obstacle->jammed |= carom_priority_of(other) >= mover->plan.force;
    if (other->plan.force <= carom_priority_of(mover)) obstacle->shove = (carom_motion){0};
}

static bool pushes(const carom_contact_set *set, const carom_candidate *candidate,
                   carom_moment moment) {
    const carom_terms terms = {.moment = moment, .forced = true, .only_pushes = true};
    carom_plane plane;
    return carom_violation(candidate, carom_obstacle_at(set, candidate), &terms, CAROM_VEC_ZERO,
                           &plane) > 0;
}

void carom_rank_set(const carom_island *island, const carom_mover *mover, carom_contact_set *set) {
    double force = mover->plan.huddled ? mover->plan.force : -INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
        if (!carom_is_touching(candidate) ||
            !(pushes(set, candidate, CAROM_AT_NOW) || pushes(set, candidate, CAROM_AT_END)))
            continue;
        const carom_mover *other =
            obstacle->mover ? carom_island_mover(island, obstacle->actor.index) : NULL;
        if (!other) force = INFINITY;
        if (other && obstacle->outranks) force = carom_most(force, carom_priority_of(other));
        if (other && !carom_is_still(obstacle->shove)) force = carom_most(force, other->plan.force);
    }
    set->force = force == -INFINITY ? INFINITY : force;
    for (size_t i = 0; i < set->obstacles.count; i++) {
        carom_obstacle *obstacle = &set->obstacles.items[i];
        if (!obstacle->mover) continue;
        const carom_mover *other = carom_island_mover(island, obstacle->actor.index);
        obstacle->jammed = other->plan.jammed || carom_priority_of(other) >= set->force;
    }
}
