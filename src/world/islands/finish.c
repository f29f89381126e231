// The end of a pass for one island.
#include "base/sort.h"
#include "world/islands/planning.h"
#include "world/movement/depenetration.h"
#include "world/movement/hits.h"
#include "world/movement/obstacles.h"
#include "world/movement/response.h"

/// Nearly always the second sweep finds nothing to do. This only makes sure that a pass ends.
enum { MOST_SWEEPS = 8 };

static bool touches_pusher(const carom_contact_set *set) {
    for (size_t i = 0; i < set->count; i++)
        if (carom_obstacle_at(set, &set->items[i])->pusher) return true;
    return false;
}

static bool is_embedded(const carom_contact_set *set) {
    for (size_t i = 0; i < set->count; i++)
        if (carom_is_embedded(&set->items[i])) return true;
    return false;
}

/// Rises whenever the mover or its ground moves.
static size_t moves_so_far(const carom_island *island, const carom_mover *mover) {
    carom_actor ground = mover->ground.actor;
    const carom_mover *under =
        carom_actor_is_null(ground) ? NULL : carom_island_mover(island, ground.index);
    return mover->track->points.count + (under ? under->track->points.count : 0);
}

static bool is_in_the_open(const carom_walker *w) {
    const carom_persistent_contacts *contacts = &w->mover->collider.contacts;
    if (contacts->count == 0) return w->set->count == 0;
    return w->mover->movement == CAROM_WALK
               ? carom_is_on_plain_ground(w)
               : carom_is_on_one_face(w->mover, w->set, contacts->items[0].contact.normal);
}

static void finish(carom_island_solver *solver, carom_mover *mover) {
    carom_island *island = &solver->island;
    carom_contact_set *set = &solver->set;
    carom_collider *collider = &mover->collider;
    bool inside = false, pinned = false;
    mover->in_the_open = !mover->waiting;
    if (carom_mover_is_blockable(mover) && !mover->out_of_range &&
        (collider->grazed || collider->contacts.count > 0 || mover->waiting ||
         collider->entrapment.stuck || carom_mover_is_crushed(mover))) {
        carom_collide(island, mover, set);
        if (is_embedded(set)) {
            // One that had no way out may have one from where it has got to.
            bool moved = !carom_equal(mover->position, mover->track->points.items[0].position);
            if (!collider->entrapment.stuck ||
                ((moved || touches_pusher(set)) && !carom_mover_is_crushed(mover)))
                carom_depenetrate(island, mover, set);
        } else if (carom_deepest_candidate(set)) {
            carom_leave_seams(island, mover, set);
        }
        carom_walker walker = carom_walker_of(solver, mover);
        mover->next = solver->plans.items;
        if (mover->movement == CAROM_WALK) carom_walk_finish(&walker);
        carom_contacts_refresh(island, mover, set);
        carom_contacts_add_flush(island, mover, set);
        mover->in_the_open &= is_in_the_open(&walker);
        inside = is_embedded(set);
        pinned = (carom_deepest_candidate(set) || mover->plan.jammed) && touches_pusher(set);
    }
    collider->entrapment.stuck = inside;
    if (!pinned) collider->entrapment.crusher = (carom_actor){0};
    carom_name_ground(island->actors, mover);
    if (!carom_is(carom_body_at(island->actors, mover->slot), CAROM_IS_CHILD))
        carom_track_cover_end(mover->track, island->actors, mover->slot);
    mover->reach = carom_bounds_union(mover->reach, mover->track->covered);
    carom_member_of(solver, mover)->finished_at = moves_so_far(island, mover);
}

static bool is_lower(const void *context, const void *first, const void *second) {
    (void)context;
    const carom_mover *a = *(carom_mover *const *)first, *b = *(carom_mover *const *)second;
    double above = (carom_dot(a->position, carom_up_of(a)) + carom_feet_of(a)) -
                   (carom_dot(b->position, carom_up_of(b)) + carom_feet_of(b));
    return above != 0 ? above < 0 : a->collider.id < b->collider.id;
}

void carom_finish_island(carom_island_solver *solver, const uint32_t *indices, size_t count) {
    carom_island *island = &solver->island;
    carom_mover_list *order = &solver->round;
    if (island->worker->out_of_memory) return;
    island->now = island->pass->duration;
    for (size_t i = 0; i < count; i++) {
        carom_mover *mover = &island->movers->items[indices[i]];
        carom_mover_advance(island, mover);
        carom_contacts_age(mover);
        (void)CAROM_KEEP(island->worker, order, mover);
    }
    // From the bottom up, so that a walker is put down on what has been put down already. But a
    // round one may hang below what it stands on, and a shove may move one that is finished.
    carom_sort(order->items, order->count, sizeof *order->items, is_lower, NULL);
    bool busy = true;
    for (int sweep = 0; busy && sweep < MOST_SWEEPS; sweep++) {
        busy = false;
        for (size_t i = 0; i < order->count; i++) {
            carom_mover *mover = order->items[i];
            if (sweep > 0 &&
                carom_member_of(solver, mover)->finished_at == moves_so_far(island, mover))
                continue;
            finish(solver, mover);
            busy = count > 1;
        }
    }
    for (size_t i = 0; i < order->count; i++) carom_end_creep(island, order->items[i], false);
    order->count = island->disturbed.count = 0;
}
