#include "world/escape.h"
#include "world/exit.h"
#include "world/gather.h"
#include "world/holds.h"
#include "world/scratch.h"

enum { LONGEST_CHAIN = 32, MOST_SHOVED = 16 };

/// How deep the touch is, as the shapes really are; 0 if that is no more than a seam.
static double depth_of(const carom_scratch *scratch, const carom_touch *touch, double deep) {
    double depth = deep - carom_obstacle_at(scratch, touch)->pad;
    return depth > touch->seam ? depth : 0;
}

static carom_vec here(const carom_scratch *scratch, const carom_mover *mover) {
    return carom_mover_position(mover, scratch->now);
}

bool carom_is_embedded(const carom_scratch *scratch, const carom_mover *mover) {
    const carom_touch *deepest = carom_deepest_touch(scratch);
    if (deepest && carom_touch_is_deep(deepest)) return true;
    // Travel takes nothing under a terrain; only a change can put it there.
    uint32_t terrain = CAROM_NO_SLOT;
    return scratch->now == 0 &&
           !carom_is_zero(carom_buried_depth(scratch, mover, here(scratch, mover), &terrain));
}

/// Only what is inside at the start of a pass began inside: later, something has turned into it.
static void note_entry(carom_scratch *scratch, carom_mover *mover, const carom_touch *touch,
                       carom_vec normal, double deep) {
    double depth = depth_of(scratch, touch, deep);
    if (depth > 0)
        carom_holds_note(scratch, mover, touch, normal, carom_mover_velocity(scratch, mover),
                         scratch->now == 0 ? depth : 0);
}

/// Notes a contact for the deepest touch with each actor, where the mover is.
static void note_entries_within(carom_scratch *scratch, carom_mover *mover) {
    const carom_touch *deepest = NULL;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (!deepest || touch->gap.distance < deepest->gap.distance) deepest = touch;
        if (i + 1 < scratch->touches.count && touch[1].obstacle == touch->obstacle) continue;
        if (!deepest->passable)
            note_entry(scratch, mover, deepest, deepest->gap.normal, -deepest->gap.distance);
        deepest = NULL;
    }
}

void carom_take_exit(carom_scratch *scratch, carom_mover *mover, carom_vec exit) {
    carom_mover_jump(scratch, mover, exit);
    carom_gather(scratch, mover, here(scratch, mover));
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (!carom_touch_holds(touch) ||
            !carom_was_entered(scratch, carom_obstacle_at(scratch, touch)->slot))
            continue;
        carom_vec normal = carom_touch_plane_toward(touch, exit);
        // A rim under the surface that the mover came out of has no face of its own to show.
        carom_vec way = carom_normalized(exit);
        if (carom_touch_is_rim(touch) && carom_touch_clearance(touch, way) >= -touch->seam)
            normal = way;
        note_entry(scratch, mover, touch, normal, carom_dot(exit, normal) - touch->gap.distance);
    }
}

/// Lists the movers that can be shoved and that the mover is now inside.
static size_t list_in_way(carom_scratch *scratch, carom_mover *mover, carom_mover **in_way) {
    size_t count = 0;
    carom_gather(scratch, mover, mover->position);
    for (size_t i = 0; i < scratch->touches.count && count < MOST_SHOVED; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        carom_mover *other = carom_obstacle_at(scratch, touch)->mover;
        if (other && !other->firm && carom_touch_is_inside(touch) &&
            (count == 0 || in_way[count - 1] != other))
            in_way[count++] = other;
    }
    return count;
}

/// Moves the mover out of a pusher, or out of a mover that has been shoved along `onward`, and
/// shoves those in its way in turn. One that cannot go stays firm, and the mover tries again round
/// it. Each mover becomes firm once, so this ends.
static bool shove(carom_scratch *scratch, carom_mover *mover, carom_vec onward, int chain) {
    mover->firm = CAROM_KEEP(scratch, &scratch->shoved, mover);
    carom_mover_advance(scratch, mover);
    carom_vec start = mover->position;
    while (mover->firm && chain < LONGEST_CHAIN) {
        carom_vec exit;
        scratch->shoving = true;
        bool found = carom_find_exit(scratch, mover, start, false, &exit);
        scratch->shoving = false;
        if (!found || carom_dot(exit, onward) < 0) return false;

        mover->position = carom_add(start, exit);
        carom_mover *in_way[MOST_SHOVED];
        size_t count = list_in_way(scratch, mover, in_way);
        bool clear = true;
        for (size_t i = 0; i < count && clear; i++)
            clear = in_way[i]->firm || shove(scratch, in_way[i], exit, chain + 1);
        mover->position = start;
        if (!clear) continue;
        if (count > 0) { // Those that it shoved have had `entered` since.
            carom_gather(scratch, mover, start);
            carom_note_entered(scratch);
        }
        carom_take_exit(scratch, mover, exit);
        return true;
    }
    return false;
}

static bool shove_all(carom_scratch *scratch, carom_mover *mover) {
    bool freed = shove(scratch, mover, CAROM_VEC_ZERO, 0);
    for (size_t i = 0; i < scratch->shoved.count; i++) scratch->shoved.items[i]->firm = false;
    scratch->shoved.count = 0;
    return freed;
}

/// The deepest touch that is well inside a pusher, or NULL.
static const carom_touch *inside_pusher(const carom_scratch *scratch) {
    const carom_touch *deepest = NULL;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (carom_obstacle_at(scratch, touch)->pusher &&
            depth_of(scratch, touch, -touch->gap.distance) > 0 &&
            (!deepest || touch->gap.distance < deepest->gap.distance))
            deepest = touch;
    }
    return deepest;
}

/// Whether all that the mover is inside are newcomers that have yet to try for themselves.
static bool shares_the_work(const carom_scratch *scratch) {
    for (size_t i = 0; i < scratch->entered.count; i++) {
        const carom_body *body = carom_body_at(scratch->world, scratch->entered.items[i]);
        const carom_mover *other = carom_mover_of(scratch->world, scratch->entered.items[i]);
        if (!other || !other->blockable || other->last_escape >= 0 ||
            !carom_is(body, CAROM_IS_FRESH))
            return false;
    }
    return scratch->now == 0;
}

static bool step_out(carom_scratch *scratch, carom_mover *mover) {
    carom_vec exit;
    if (!carom_find_exit(scratch, mover, here(scratch, mover), true, &exit)) return false;
    if (!shares_the_work(scratch)) {
        carom_take_exit(scratch, mover, exit);
        return true;
    }
    // Two newcomers go half way each, so that it does not matter which was spawned first.
    carom_gather(scratch, mover, here(scratch, mover));
    note_entries_within(scratch, mover);
    carom_mover_jump(scratch, mover, carom_scale(exit, 0.5));
    carom_gather(scratch, mover, here(scratch, mover));
    return true;
}

void carom_escape(carom_scratch *scratch, carom_mover *mover) {
    const carom_touch *pushed = inside_pusher(scratch);
    uint32_t flags = carom_body_at(scratch->world, mover->slot)->flags;
    bool placed = pushed &&
                  ((flags | carom_obstacle_at(scratch, pushed)->body->flags) & CAROM_IS_FRESH) &&
                  scratch->now == 0 && !carom_mover_is_crushed(mover);
    bool freed = false;
    mover->last_escape = scratch->now;
    // What a pusher has run into goes only the way that it is pushed.
    if (!pushed || placed)
        freed = step_out(scratch, mover);
    else if (!pushed->passable)
        freed = shove_all(scratch, mover);
    mover->footing.stuck = !freed;
    if (freed) return;

    carom_gather(scratch, mover, here(scratch, mover));
    note_entries_within(scratch, mover);
    pushed = inside_pusher(scratch);
    if (pushed)
        carom_holds_crush(scratch, mover, pushed, pushed->gap.normal, -pushed->gap.distance);
}
