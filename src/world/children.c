#include "world/children.h"
#include "world/broad.h"
#include "world/family.h"
#include "world/island.h"
#include "world/scratch.h"

/// Appends the child's place in the world, given where it and its parent are on their own paths.
static void add_waypoint(carom_scratch *scratch, carom_mover *mover, const carom_legs *legs,
                         bool leap) {
    const carom_world *world = scratch->world;
    carom_transform parent = {legs->a.at.position, legs->a.at.rotation,
                              carom_detail_at(world, mover->traits->parent.index)->scale};
    carom_transform local = {legs->b.at.position, legs->b.at.rotation, mover->traits->local.scale};
    carom_transform placed = carom_transform_under(&parent, &local);
    carom_placed shape = carom_posed(world, mover->slot, placed.position, placed.rotation);
    if (leap && shape.shape) mover->box = carom_placed_reach(&shape);
    mover->covered =
        carom_bounds_union(mover->covered, carom_bounds_moved(mover->box, placed.position));
    (void)CAROM_KEEP(
        scratch, &scratch->waypoints,
        (carom_waypoint){placed.position, placed.rotation, legs->a.at.time, .leap = leap});
}

/// Turns the mover's path from its parent's frame into the world's.
static void compose(carom_scratch *scratch, carom_mover *mover) {
    const carom_body *body = carom_body_at(scratch->world, mover->slot);
    carom_path parent;
    carom_path local;
    carom_path_of(scratch->world, mover->traits->parent.index, &parent);
    carom_path_of(scratch->world, mover->slot, &local);
    carom_legs legs = carom_legs_of(&parent, &local);
    mover->box = body->box;
    mover->covered = carom_bounds_moved(body->box, body->position);
    scratch->waypoints.count = 0;
    add_waypoint(scratch, mover, &legs, false);
    for (carom_leg leg; carom_legs_next(&legs, &leg);)
        add_waypoint(scratch, mover, &legs, leg.leap);
    carom_waypoints spare = mover->path;
    mover->path = scratch->waypoints;
    scratch->waypoints = spare;
}

static bool plan_child(carom_world *world, uint32_t slot) {
    carom_enlist(world, &world->moving, CAROM_IS_MOVING, slot);
    if (!carom_mover_add(world, slot)) return false;
    uint32_t index = (uint32_t)world->movers.count - 1;
    carom_mover *mover = &world->movers.items[index];
    carom_island_move(world->scratch, &index, 1);
    if (!world->scratch->out_of_memory) compose(world->scratch, mover);
    if (!carom_scratch_recover(world)) return false;
    carom_vec end = mover->path.items[mover->path.count - 1].position;
    carom_broad_cover(world, slot, mover->covered, carom_sub(end, mover->path.items[0].position));
    return true;
}

static bool plan_family(carom_world *world, uint32_t root) {
    for (uint32_t slot = carom_next_descendant(world, root, root); slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(world, root, slot)) {
        uint32_t flags = carom_body_at(world, slot)->flags |
                         carom_body_at(world, carom_parent_of(world, slot))->flags;
        if ((flags & CAROM_IS_MOVING) && !plan_child(world, slot)) return false;
    }
    return true;
}

/// Plans the actor's whole family, unless that is done. Each ancestor is marked on the way up, so
/// that no later climb passes it again.
static bool climb(carom_world *world, uint32_t slot) {
    for (;;) {
        carom_body *body = carom_body_at(world, slot);
        if (carom_is(body, CAROM_IS_MARKED)) return true;
        if (!CAROM_APPEND(&world->allocator, &world->search, slot)) return false;
        body->flags |= CAROM_IS_MARKED;
        if (!carom_is(body, CAROM_IS_CHILD)) return plan_family(world, slot);
        slot = carom_parent_of(world, slot);
    }
}

bool carom_plan_children(carom_world *world) {
    bool whole = true;
    for (size_t i = 0, count = world->moving.count; whole && i < count; i++)
        if (carom_body_at(world, world->moving.items[i])->flags &
            (CAROM_IS_CHILD | CAROM_IS_PARENT))
            whole = climb(world, world->moving.items[i]);
    carom_unmark_search(world);
    return whole;
}
