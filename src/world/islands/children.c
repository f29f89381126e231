// The paths of children, which follow from their parents' and block nothing.
#include "world/actors/family.h"
#include "world/islands/planning.h"

/// Appends the child's place in the world, given where it and its parent are on their own paths.
static void add_waypoint(carom_island_solver *solver, carom_mover *mover, const carom_legs *legs,
                         bool leap) {
    const carom_actors *actors = solver->island.actors;
    carom_transform parent = {legs->a.at.position, legs->a.at.rotation,
                              carom_detail_at(actors, mover->extras->parent.index)->scale};
    carom_transform local = {legs->b.at.position, legs->b.at.rotation, mover->extras->local.scale};
    carom_transform placed = carom_transform_under(&parent, &local);
    carom_placed shape = carom_posed(actors, mover->slot, placed.position, placed.rotation);
    if (leap && shape.shape) mover->collider.box = carom_placed_reach(&shape);
    mover->track->covered = carom_bounds_union(
        mover->track->covered, carom_bounds_moved(mover->collider.box, placed.position));
    (void)CAROM_KEEP(
        solver->island.worker, &solver->waypoints,
        (carom_waypoint){placed.position, placed.rotation, legs->a.at.time, .leap = leap});
}

/// Turns the mover's path from its parent's frame into the world's.
static void compose(carom_island_solver *solver, carom_mover *mover) {
    const carom_island *island = &solver->island;
    const carom_body *body = carom_body_at(island->actors, mover->slot);
    const carom_paths paths = {island->actors, &island->movers->tracks, island->pass};
    carom_path parent, local;
    carom_path_of(&paths, mover->extras->parent.index, &parent);
    carom_path_of(&paths, mover->slot, &local);
    carom_legs legs = carom_legs_of(&parent, &local);
    mover->collider.box = body->box;
    mover->track->covered = carom_body_bounds(body);
    solver->waypoints.count = 0;
    add_waypoint(solver, mover, &legs, false);
    for (carom_leg leg; carom_legs_next(&legs, &leg);) add_waypoint(solver, mover, &legs, leg.leap);
    carom_waypoints spare = mover->track->points;
    mover->track->points = solver->waypoints;
    solver->waypoints = spare;
}

static bool plan_child(const carom_planner *p, uint32_t slot) {
    carom_enlist(p->actors, &p->actors->moving, CAROM_IS_MOVING, slot);
    uint32_t index = (uint32_t)p->movers->count;
    if (!carom_add_member(p, slot)) return false;
    carom_mover *mover = &p->movers->items[index];
    carom_island_solver *solver = carom_solver_for(p, 0);
    carom_move_island(solver, &index, 1);
    if (!solver->island.worker->out_of_memory) compose(solver, mover);
    if (!carom_threads_succeeded(p->threads)) return false;
    const carom_track *track = mover->track;
    carom_vec travel = carom_sub(track->points.items[track->points.count - 1].position,
                                 track->points.items[0].position);
    if (carom_proxy_misses(p->broad, slot, track->covered))
        carom_proxy_move(p->broad, p->actors, p->pass->clock, slot, track->covered, travel);
    return true;
}

static bool plan_family(const carom_planner *p, uint32_t root) {
    const carom_actors *actors = p->actors;
    for (uint32_t slot = carom_next_descendant(actors, root, root); slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(actors, root, slot)) {
        uint32_t flags = carom_body_at(actors, slot)->flags |
                         carom_body_at(actors, carom_parent_of(actors, slot))->flags;
        if ((flags & CAROM_IS_MOVING) && !plan_child(p, slot)) return false;
    }
    return true;
}

/// Plans the actor's whole family, unless that is done. Each ancestor is marked on the way up, so
/// that no later climb passes it again.
static bool climb(const carom_planner *p, uint32_t slot) {
    for (;; slot = carom_parent_of(p->actors, slot)) {
        carom_body *body = carom_edit_body(p->actors, slot);
        if (carom_is(body, CAROM_IS_MARKED)) return true;
        if (!CAROM_APPEND(p->islands->allocator, &p->islands->marked, slot)) return false;
        body->flags |= CAROM_IS_MARKED;
        if (!carom_is(body, CAROM_IS_CHILD)) return plan_family(p, slot);
    }
}

bool carom_plan_children(const carom_planner *planner) {
    const carom_slots *moving = &planner->actors->moving;
    bool whole = true;
    for (size_t i = 0, count = moving->count; whole && i < count; i++)
        if (carom_body_at(planner->actors, moving->items[i])->flags &
            (CAROM_IS_CHILD | CAROM_IS_PARENT))
            whole = climb(planner, moving->items[i]);
    carom_unmark_all(planner);
    return whole;
}
