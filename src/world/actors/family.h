// Parents and children. Every member of a family has extras. No walk here recurses, so a family
// may be as deep as it likes.
#pragma once
#include "world/actors/actors.h"

/// CAROM_NO_SLOT if it has no parent, or is destroyed.
static inline uint32_t carom_parent_of(const carom_actors *actors, uint32_t slot) {
    return carom_is(carom_body_at(actors, slot), CAROM_IS_CHILD | CAROM_IS_ALIVE)
               ? carom_extras_at(actors, slot)->parent.index
               : CAROM_NO_SLOT;
}

static inline uint32_t carom_root_of(const carom_actors *actors, uint32_t slot) {
    return carom_is(carom_body_at(actors, slot), CAROM_IS_CHILD | CAROM_IS_ALIVE)
               ? carom_detail_at(actors, slot)->root
               : slot;
}

/// Walks from `top` over all its descendants, parents first. CAROM_NO_SLOT follows the last.
uint32_t carom_next_descendant(const carom_actors *actors, uint32_t top, uint32_t slot);
/// The same, passing over the descendants of `slot`.
uint32_t carom_skip_descendants(const carom_actors *actors, uint32_t top, uint32_t slot);

void carom_family_attach(carom_actors *actors, uint32_t child, uint32_t parent);
/// Takes the child out of its parent's list; its own `parent` is the caller's to change.
void carom_family_detach(carom_actors *actors, uint32_t child);

/// A child's world transform. Scales multiply axis by axis, so a child is never skewed.
carom_transform carom_transform_under(const carom_transform *parent, const carom_transform *local);
/// The inverse: the local transform that gives `placed` under `parent`.
carom_transform carom_transform_within(const carom_transform *parent,
                                       const carom_transform *placed);
/// A child's spin in world space.
carom_vec carom_spin_under(const carom_transform *parent, carom_vec spin);
