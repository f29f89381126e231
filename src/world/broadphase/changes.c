#include "world/broadphase/changes.h"
#include "world/actors/family.h"
#include "world/actors/path.h"

static inline __attribute__((always_inline)) void
teleport(const carom_changes *changes, uint32_t slot, const carom_transform *placed) {
    carom_extras *extras = carom_edit_extras(changes->actors, slot);
    if (extras) {
        carom_teleport *last = &extras->teleport;
        if (last->tick != changes->clock->tick + 1) {
            last->tick = changes->clock->tick + 1;
            last->from = carom_body_at(changes->actors, slot)->position;
            last->from_rotation = carom_detail_at(changes->actors, slot)->rotation;
        }
        last->to = placed->position;
        last->to_rotation = placed->rotation;
    }
    carom_write_transform(changes->actors, slot, placed);
}

void carom_teleport_actor(const carom_changes *changes, uint32_t slot,
                          const carom_transform *placed) {
    teleport(changes, slot, placed);
}

static void enlist(carom_actors *actors, uint32_t slot, bool teleported) {
    carom_edit_body(actors, slot)->flags |= CAROM_IS_FRESH | (teleported ? CAROM_IS_TELEPORTED : 0);
    carom_enlist(actors, &actors->changed, CAROM_IS_CHANGED, slot);
    carom_note_unreported(actors, slot);
}

void carom_announce(const carom_changes *changes, uint32_t slot, bool teleported) {
    carom_slot_measure(changes->actors, slot);
    carom_proxy_reset(changes->broad, changes->actors, *changes->clock, slot);
    carom_set_flag(carom_edit_body(changes->actors, slot), CAROM_IS_ONLY_POSED, false);
    enlist(changes->actors, slot, teleported);
}

static void enlist_posed(carom_actors *actors, uint32_t slot) {
    carom_body *body = carom_edit_body(actors, slot);
    if (!carom_is(body, CAROM_IS_CHANGED)) {
        body->flags |= CAROM_IS_ONLY_POSED;
        carom_edit_extras(actors, slot)->stray = 0;
    }
    enlist(actors, slot, true);
}

/// At least how far any point of the actor goes, in being moved by `swing` and turned to `b`.
static double stray_to(const carom_actors *actors, uint32_t slot, carom_vec swing, carom_quat b) {
    carom_quat a = carom_detail_at(actors, slot)->rotation;
    carom_quat turn = carom_quat_multiply(b, carom_quat_inverse(a));
    // The sine of half the angle is at least the angle over pi.
    double angle = CAROM_PI * carom_length((carom_vec){turn.x, turn.y, turn.z});
    return carom_length(swing) + carom_turning_stray(actors, slot, angle);
}

static inline __attribute__((always_inline)) void pose(const carom_changes *changes, uint32_t slot,
                                                       const carom_transform *placed) {
    carom_actors *actors = changes->actors;
    carom_vec swing = carom_sub(placed->position, carom_body_at(actors, slot)->position);
    carom_edit_extras(actors, slot)->stray += carom_has_many_pairs(changes->broad, slot)
                                                  ? stray_to(actors, slot, swing, placed->rotation)
                                                  : INFINITY;
    teleport(changes, slot, placed);
    carom_body *body = carom_edit_body(actors, slot);
    const carom_detail *detail = carom_detail_at(actors, slot);
    if (carom_is_round_child(body, detail))
        body->box = carom_round_box(&detail->shape->info, placed->rotation, placed->scale.y);
    else
        carom_slot_measure(actors, slot);
    if (carom_proxy_misses(changes->broad, slot, carom_standing_reach(actors, slot)))
        carom_proxy_follow_pose(changes->broad, actors, *changes->clock, slot, swing);
}

void carom_announce_pose(const carom_changes *changes, uint32_t slot,
                         const carom_transform *placed) {
    enlist_posed(changes->actors, slot);
    pose(changes, slot, placed);
}

void carom_mark_stale(carom_actors *actors, uint32_t top, bool also_top) {
    uint32_t slot = also_top ? top : carom_next_descendant(actors, top, top);
    while (slot != CAROM_NO_SLOT) {
        carom_body *body = carom_edit_body(actors, slot);
        if (carom_is(body, CAROM_IS_STALE)) {
            slot = carom_skip_descendants(actors, top, slot);
            continue;
        }
        body->flags |= CAROM_IS_STALE;
        actors->stale++;
        enlist_posed(actors, slot);
        if (slot == top && !carom_is(body, CAROM_IS_PARENT)) return;
        slot = carom_next_descendant(actors, top, slot);
    }
}

static carom_parent_frame frame_at(const carom_actors *actors, uint32_t slot) {
    carom_transform transform = carom_transform_at(actors, slot);
    return carom_parent_frame_of(&transform);
}

static inline __attribute__((always_inline)) void
settle_in(const carom_changes *changes, uint32_t slot, const carom_parent_frame *frame) {
    carom_actors *actors = changes->actors;
    carom_transform placed = carom_transform_in(frame, &carom_extras_at(actors, slot)->local);
    pose(changes, slot, &placed);
    carom_set_flag(carom_edit_body(actors, slot), CAROM_IS_STALE, false);
    actors->stale--;
}

void carom_settle_stale(const carom_changes *changes, uint32_t slot) {
    carom_actors *actors = changes->actors;
    // On the way up, each stale ancestor's `next` is left pointing the way back down.
    for (uint32_t up;
         carom_is(carom_body_at(actors, up = carom_parent_of(actors, slot)), CAROM_IS_STALE);
         slot = up)
        carom_edit_detail(actors, up)->next = slot;
    while (slot != CAROM_NO_SLOT) {
        carom_parent_frame frame = frame_at(actors, carom_parent_of(actors, slot));
        settle_in(changes, slot, &frame);
        carom_detail *detail = carom_edit_detail(actors, slot);
        slot = detail->next;
        detail->next = CAROM_NO_SLOT;
    }
}

void carom_settle_all_stale(const carom_changes *changes) {
    const carom_actors *actors = changes->actors;
    carom_parent_frame frame = {0};
    uint32_t framed = CAROM_NO_SLOT;
    // All are among the changed, and most often the last of them, with siblings side by side.
    for (size_t i = actors->changed.count; i > 0 && actors->stale > 0; i--) {
        uint32_t slot = actors->changed.items[i - 1];
        if (!carom_is(carom_body_at(actors, slot), CAROM_IS_STALE)) continue;
        CAROM_FETCH_SIBLING(actors, slot, -3, parent, ignore);
        uint32_t parent = carom_extras_at(actors, slot)->parent.index;
        if (parent != framed) {
            carom_settle(changes, parent);
            frame = frame_at(actors, framed = parent);
        }
        settle_in(changes, slot, &frame);
    }
}
