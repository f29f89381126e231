// Bringing an actor's box and proxy up to date with a change, and having its pairs looked at before
// the next movement.
//
// A new position or rotation only marks the actor's descendants as stale, so that posing a whole
// family costs the same for each member however deep it is. Whoever reads a child's transform, box
// or proxy must settle it first. A stale actor's descendants are all stale.
#pragma once
#include "world/broadphase/broadphase.h"

typedef struct {
    carom_actors *actors;
    carom_broadphase *broad;
    const carom_clock *clock;
} carom_changes;

/// Gives an actor a new transform in world space. If it has extras, they note the teleport.
void carom_teleport_actor(const carom_changes *changes, uint32_t slot,
                          const carom_transform *placed);
/// Follows any change to what a living actor collides with.
void carom_announce(const carom_changes *changes, uint32_t slot, bool teleported);
/// Does both for a living actor with extras, of which only the position and rotation change.
void carom_announce_pose(const carom_changes *changes, uint32_t slot,
                         const carom_transform *placed);
/// Marks all of the actor's descendants as stale, and if `also_top` the actor, which is a child.
void carom_mark_stale(carom_actors *actors, uint32_t top, bool also_top);

void carom_settle_stale(const carom_changes *changes, uint32_t slot);
void carom_settle_all_stale(const carom_changes *changes);

/// Brings the actor and its ancestors up to date.
static inline void carom_settle(const carom_changes *changes, uint32_t slot) {
    if (carom_is(carom_body_at(changes->actors, slot), CAROM_IS_STALE))
        carom_settle_stale(changes, slot);
}

static inline void carom_settle_all(const carom_changes *changes) {
    if (changes->actors->stale > 0) carom_settle_all_stale(changes);
}
