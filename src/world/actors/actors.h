// Every actor of a world, and the lists that say which need attention. Slot numbers and the order
// of each list are accidents: results follow ids alone.
#pragma once
#include "shape/pair.h"
#include "world/actors/body.h"
#include "world/actors/interned.h"

typedef struct {
    const carom_allocator *allocator;
    CAROM_ARRAY(carom_body) bodies;
    carom_detail *details; ///< With the count and capacity of `bodies`.
    CAROM_ARRAY(carom_extras) extras;
    uint32_t first_free, first_free_extras;
    uint32_t first_dead, last_dead; ///< Destroyed but not yet gone, in order.
    uint64_t last_id;
    size_t alive, stale;
    carom_interned interned;
    bool prioritised; ///< Some actor has had a `priority`.

    // Each of these four has room for every slot, so adding to one cannot fail.
    carom_slots awake;      ///< May move in the next tick, and is not coasting.
    carom_slots changed;    ///< Its pairs must be tested again before the next tick's movement.
    carom_slots moving;     ///< Travels in this pass, and is not coasting.
    carom_slots unreported; ///< Differs from when `carom_world_changed` was last called.

    CAROM_ARRAY(carom_swing) swings; ///< Of the pass under way or, between passes, of the last.

    CAROM_ARRAY(carom_actor) mortals; ///< Those with a lifetime.
    double next_expiry;               ///< No lifetime ends before this.
} carom_actors;

/// False when out of memory. It may be freed either way.
bool carom_actors_init(carom_actors *actors, const carom_allocator *allocator);
void carom_actors_free(carom_actors *actors);
/// Makes room for so many slots. False when out of memory.
bool carom_actors_grow(carom_actors *actors, size_t slots);
bool carom_actors_reserve_copy(carom_actors *to, const carom_actors *from);
void carom_actors_copy(carom_actors *to, const carom_actors *from);
const char *carom_actors_validate(const carom_actors *actors);

/// The slot that the next actor will take. If none is free, there must be room for another.
uint32_t carom_slot_next(carom_actors *actors);
/// Takes that slot, for an enabled static pivot with the next id.
void carom_slot_take(carom_actors *actors);
/// Frees all that the actor owns, and makes its handle stale.
void carom_slot_free(carom_actors *actors, uint32_t slot);
/// Gives the actor extras of its own, which may move all the others. False when out of memory.
bool carom_slot_add_extras(carom_actors *actors, uint32_t slot);
/// Brings the flags up to date with the fields.
void carom_slot_classify(carom_actors *actors, uint32_t slot);
/// Brings the box and inradius up to date with the shape, rotation and scale.
void carom_slot_measure(carom_actors *actors, uint32_t slot);
/// Reads every field but `carried_velocity`, which movement keeps.
void carom_slot_def(const carom_actors *actors, carom_clock clock, uint32_t slot,
                    carom_actor_def *def);

/// A place on an actor's surface.
typedef struct {
    uint32_t part, triangle;
    carom_vec normal; ///< Outward, in world space.
} carom_spot;

/// The material at a spot on `shape`, which the actor has or has had; or NULL.
const char *carom_material_at(const carom_actors *actors, uint32_t slot, const carom_shape *shape,
                              carom_spot spot);

/// Fails with CAROM_STALE unless the handle can be used.
carom_status carom_check_handle(const carom_actors *actors, carom_actor actor, carom_error *error);

static inline const carom_body *carom_body_at(const carom_actors *actors, uint32_t slot) {
    return &actors->bodies.items[slot];
}

static inline const carom_detail *carom_detail_at(const carom_actors *actors, uint32_t slot) {
    return &actors->details[slot];
}

static inline const carom_extras *carom_extras_at(const carom_actors *actors, uint32_t slot) {
    return &actors->extras.items[actors->details[slot].extras];
}

static inline const carom_traits *carom_traits_at(const carom_actors *actors, uint32_t slot) {
    return &carom_extras_at(actors, slot)->traits;
}

static inline carom_body *carom_edit_body(carom_actors *actors, uint32_t slot) {
    return &actors->bodies.items[slot];
}

static inline carom_detail *carom_edit_detail(carom_actors *actors, uint32_t slot) {
    return &actors->details[slot];
}

/// NULL if it has none of its own.
static inline carom_extras *carom_edit_extras(carom_actors *actors, uint32_t slot) {
    uint32_t index = actors->details[slot].extras;
    return index ? &actors->extras.items[index] : NULL;
}

/// NULL if it has none.
static inline const carom_swing *carom_swing_of(const carom_actors *actors, uint32_t slot) {
    uint32_t index = actors->details[slot].mover;
    return index < actors->swings.count &&
                   actors->swings.items[index].id == carom_body_at(actors, slot)->id
               ? &actors->swings.items[index]
               : NULL;
}

static inline carom_actor carom_handle_at(const carom_actors *actors, uint32_t slot) {
    return (carom_actor){slot, carom_body_at(actors, slot)->generation};
}

/// NULL if the handle is stale.
static inline const carom_body *carom_body_of(const carom_actors *actors, carom_actor actor) {
    if (actor.index >= actors->bodies.count) return NULL;
    const carom_body *body = carom_body_at(actors, actor.index);
    return body->generation == actor.generation && carom_is(body, CAROM_IS_USED) ? body : NULL;
}

/// 0 if the handle is stale.
static inline uint64_t carom_id_of(const carom_actors *actors, carom_actor actor) {
    const carom_body *body = carom_body_of(actors, actor);
    return body ? body->id : 0;
}

static inline bool carom_is_alive(const carom_actors *actors, carom_actor actor) {
    const carom_body *body = carom_body_of(actors, actor);
    return body && carom_is(body, CAROM_IS_ALIVE);
}

static inline carom_bounds carom_body_bounds(const carom_body *body) {
    return carom_bounds_moved(body->box, body->position);
}

static inline carom_transform carom_transform_at(const carom_actors *actors, uint32_t slot) {
    const carom_detail *detail = carom_detail_at(actors, slot);
    return (carom_transform){carom_body_at(actors, slot)->position, detail->rotation,
                             detail->scale};
}

static inline void carom_write_transform(carom_actors *actors, uint32_t slot,
                                         const carom_transform *placed) {
    carom_edit_body(actors, slot)->position = placed->position;
    carom_edit_detail(actors, slot)->rotation = placed->rotation;
    carom_edit_detail(actors, slot)->scale = placed->scale;
}

/// `carom_material_at`, for the shape that it has now.
static inline const char *carom_present_material(const carom_actors *actors, uint32_t slot,
                                                 carom_spot spot) {
    return carom_material_at(actors, slot, carom_detail_at(actors, slot)->shape, spot);
}

/// In its parent's frame, if it has a parent.
static inline carom_transform carom_local_transform_at(const carom_actors *actors, uint32_t slot) {
    return carom_is(carom_body_at(actors, slot), CAROM_IS_CHILD)
               ? carom_extras_at(actors, slot)->local
               : carom_transform_at(actors, slot);
}

static inline bool carom_is_round_piece(const carom_shape_info *info) {
    return info->kind == CAROM_SHAPE_SPHERE || info->kind == CAROM_SHAPE_CAPSULE;
}

/// `v`, less its part along an `axis` that is of unit length or zero.
static inline carom_vec carom_without(carom_vec v, carom_vec axis) {
    return carom_add_scaled(v, axis, -carom_dot(v, axis));
}

/// The actor's shape, at its own scale but at any place.
static inline carom_placed carom_posed(const carom_actors *actors, uint32_t slot,
                                       carom_vec position, carom_quat rotation) {
    const carom_detail *detail = carom_detail_at(actors, slot);
    carom_vec scale = detail->scale;
    carom_placed placed = {.shape = detail->shape,
                           .position = position,
                           .basis = {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}},
                           .solid = false};
    if (rotation.x != 0 || rotation.y != 0 || rotation.z != 0)
        placed.basis = carom_mat_from(rotation, scale);
    return placed;
}

static inline carom_placed carom_placed_at(const carom_actors *actors, uint32_t slot) {
    return carom_posed(actors, slot, carom_body_at(actors, slot)->position,
                       carom_detail_at(actors, slot)->rotation);
}

/// Adds the slot to one of the lists that have room for all, unless `flag` says it is there.
static inline void carom_enlist(carom_actors *actors, carom_slots *list, uint32_t flag,
                                uint32_t slot) {
    carom_body *body = carom_edit_body(actors, slot);
    if (body->flags & flag) return;
    body->flags |= flag;
    list->items[list->count++] = slot;
}

static inline void carom_note_unreported(carom_actors *actors, uint32_t slot) {
    carom_set_flag(carom_edit_body(actors, slot), CAROM_IS_STEADY, false);
    carom_enlist(actors, &actors->unreported, CAROM_IS_UNREPORTED, slot);
}

/// Wakes the actor if it is coasting. Whoever changes an actor must call this first.
static inline void carom_end_coast(carom_actors *actors, uint32_t slot) {
    carom_body *body = carom_edit_body(actors, slot);
    if (!carom_is(body, CAROM_IS_COASTING)) return;
    carom_leave_pass(body);
    if (carom_is(body, CAROM_IS_SPINNING)) carom_slot_measure(actors, slot);
    carom_enlist(actors, &actors->awake, CAROM_IS_AWAKE, slot);
}

static inline void carom_wake(carom_actors *actors, uint32_t slot) {
    carom_end_coast(actors, slot);
    if (carom_is(carom_body_at(actors, slot), CAROM_IS_DYNAMIC))
        carom_enlist(actors, &actors->awake, CAROM_IS_AWAKE, slot);
}
