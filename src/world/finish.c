#include "world/finish.h"
#include "base/sort.h"
#include "world/escape.h"
#include "world/exit.h"
#include "world/gather.h"
#include "world/ground.h"
#include "world/holds.h"
#include "world/scratch.h"
#include "world/walk.h"

/// Nearly always the second sweep finds nothing to do. This only makes sure that a pass ends.
enum { MOST_SWEEPS = 8 };

static bool touches_pusher(const carom_scratch *scratch) {
    for (size_t i = 0; i < scratch->touches.count; i++)
        if (carom_obstacle_at(scratch, &scratch->touches.items[i])->pusher) return true;
    return false;
}

/// Rises whenever the mover or its ground moves.
static size_t moves_so_far(const carom_world *world, const carom_mover *mover) {
    carom_actor ground = mover->footing.ground;
    const carom_mover *under =
        carom_actor_is_null(ground) ? NULL : carom_mover_of(world, ground.index);
    return mover->path.count + (under ? under->path.count : 0);
}

/// Lifts the mover off any seam that it has passed over, and takes stock of its contacts.
static void finish(carom_scratch *scratch, carom_mover *mover) {
    carom_footing *footing = &mover->footing;
    bool inside = false;
    bool pinned = false;
    if (mover->blockable && !mover->stranded &&
        (mover->grazed || mover->holds.count > 0 || mover->waiting || footing->stuck ||
         carom_mover_is_crushed(mover))) {
        carom_gather(scratch, mover, mover->position);
        if (carom_deepest_touch(scratch) && !footing->stuck) carom_escape(scratch, mover);
        if (mover->movement == CAROM_WALK) carom_walk_finish(scratch, mover);
        carom_holds_refresh(scratch, mover);
        inside = carom_deepest_touch(scratch) != NULL;
        pinned = (inside || mover->plan.jammed) && touches_pusher(scratch);
    }
    footing->stuck = inside;
    footing->shove = mover->plan.shove;
    if (!pinned) footing->crusher = (carom_actor){0};
    carom_name_ground(mover);
    mover->reach = carom_bounds_union(mover->reach, mover->covered);
    mover->finished_at = moves_so_far(scratch->world, mover);
}

static bool is_lower(const void *context, const void *first, const void *second) {
    (void)context;
    const carom_mover *a = *(carom_mover *const *)first;
    const carom_mover *b = *(carom_mover *const *)second;
    double above = (a->position.y + a->box.min.y) - (b->position.y + b->box.min.y);
    return above != 0 ? above < 0 : a->id < b->id;
}

void carom_finish(carom_scratch *scratch, const uint32_t *members, size_t count) {
    const carom_world *world = scratch->world;
    carom_mover_list *order = &scratch->round;
    scratch->now = world->pass.duration;
    for (size_t i = 0; i < count; i++) {
        carom_mover *mover = &world->movers.items[members[i]];
        carom_mover_advance(scratch, mover);
        carom_holds_age(mover);
        (void)CAROM_KEEP(scratch, order, mover);
    }
    // From the bottom up, so that a walker is put down on what has been put down already. But a
    // round one may hang below what it stands on, and a shove may move one that is finished.
    carom_sort(order->items, order->count, sizeof *order->items, is_lower, NULL);
    bool busy = true;
    for (int sweep = 0; busy && sweep < MOST_SWEEPS; sweep++) {
        busy = false;
        for (size_t i = 0; i < order->count; i++) {
            carom_mover *mover = order->items[i];
            if (sweep > 0 && mover->finished_at == moves_so_far(world, mover)) continue;
            finish(scratch, mover);
            busy = count > 1;
        }
    }
    order->count = scratch->disturbed.count = 0;
}
