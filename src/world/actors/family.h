// Parents and children. Every member of a family has extras. No walk here recurses, so a family
// may be as deep as it likes.
#pragma once
#include "base/aligned.h"
#include "math/rotation.h"
#include "shape/kinds/layout.h"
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

/// As `carom_next_descendant`, passing over the descendants of `slot`.
static inline uint32_t carom_skip_descendants(const carom_actors *actors, uint32_t top,
                                              uint32_t slot) {
    for (; slot != top; slot = carom_extras_at(actors, slot)->parent.index) {
        uint32_t sibling = carom_extras_at(actors, slot)->next_sibling;
        if (sibling != CAROM_NO_SLOT) return sibling;
    }
    return CAROM_NO_SLOT;
}

/// Walks from `top` over all its descendants, parents first. CAROM_NO_SLOT follows the last.
static inline uint32_t carom_next_descendant(const carom_actors *actors, uint32_t top,
                                             uint32_t slot) {
    uint32_t child = carom_extras_at(actors, slot)->first_child;
    return child != CAROM_NO_SLOT ? child : carom_skip_descendants(actors, top, slot);
}

/// Asks for the child that is so many places on from `slot`, with its extras from one member to
/// before another. It is a guess: a family is most often spawned, and posed, in one run.
#define CAROM_FETCH_SIBLING(actors, slot, places, first, end)                                      \
    carom_fetch_sibling(actors, slot, places, offsetof(carom_extras, first),                       \
                        offsetof(carom_extras, end))
static inline __attribute__((always_inline)) void carom_fetch_sibling(const carom_actors *actors,
                                                                      uint32_t slot, int places,
                                                                      size_t first, size_t end) {
    uint32_t other = slot + (uint32_t)places,
             extras = carom_detail_at(actors, slot)->extras + (uint32_t)places;
    if (other >= actors->bodies.count || extras >= actors->extras.count) return;
    carom_fetch(carom_body_at(actors, other), sizeof(carom_body));
    carom_fetch(carom_detail_at(actors, other), sizeof(carom_detail));
    carom_fetch((const char *)&actors->extras.items[extras] + first,
                end - first + CAROM_CACHE_LINE / 2);
}

/// Whether it is a trigger child that is a ball or a capsule, as most that are posed are.
static inline bool carom_is_round_child(const carom_body *body, const carom_detail *detail) {
    return carom_is_trigger_child(body) && detail->shape &&
           carom_is_round_piece(&detail->shape->info);
}

/// Such a child's box, from its axis alone.
static inline carom_bounds carom_round_box(const carom_shape_info *info, carom_quat rotation,
                                           double scale) {
    // The rotation is so near to unit length that this divides by its square.
    double length =
        (info->height / 2 - info->radius) * fabs(scale) * (2 - carom_quat_square(rotation));
    carom_vec half = carom_add_scaled(carom_splat(info->radius * fabs(scale)),
                                      carom_vec_abs(carom_quat_up(rotation)), length);
    return (carom_bounds){carom_negate(half), half};
}

void carom_family_attach(carom_actors *actors, uint32_t child, uint32_t parent);
/// Takes the child out of its parent's list; its own `parent` is the caller's to change.
void carom_family_detach(carom_actors *actors, uint32_t child);

/// A parent's transform, made ready to place many children.
typedef struct {
    carom_transform transform;
    carom_mat basis;
    carom_vec mirrors; ///< The signs that its scale gives to the parts of a child's rotation.
} carom_parent_frame;

carom_parent_frame carom_parent_frame_of(const carom_transform *parent);

/// A child's rotation in world space.
static inline carom_quat carom_rotation_in(const carom_parent_frame *frame, carom_quat local) {
    carom_vec signs = frame->mirrors;
    return carom_quat_product(
        frame->transform.rotation,
        (carom_quat){local.x * signs.x, local.y * signs.y, local.z * signs.z, local.w});
}

/// As `carom_spin_under`.
static inline carom_vec carom_spin_in(const carom_parent_frame *frame, carom_vec spin) {
    carom_vec factors = carom_mul(spin, frame->mirrors);
    carom_vec scale = frame->transform.scale;
    return carom_mat_apply(
        &frame->basis, (carom_vec){factors.x / scale.x, factors.y / scale.y, factors.z / scale.z});
}

/// As `carom_transform_under`.
static inline carom_transform carom_transform_in(const carom_parent_frame *frame,
                                                 const carom_transform *local) {
    return (carom_transform){
        carom_add(carom_mat_apply(&frame->basis, local->position), frame->transform.position),
        carom_rotation_in(frame, local->rotation), carom_mul(frame->transform.scale, local->scale)};
}

/// A child's world transform. Scales multiply axis by axis, so a child is never skewed.
carom_transform carom_transform_under(const carom_transform *parent, const carom_transform *local);
/// The inverse: the local transform that gives `placed` under `parent`.
carom_transform carom_transform_within(const carom_transform *parent,
                                       const carom_transform *placed);
/// A child's spin in world space.
carom_vec carom_spin_under(const carom_transform *parent, carom_vec spin);
