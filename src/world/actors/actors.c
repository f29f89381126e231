#include "world/actors/actors.h"
#include "base/aligned.h"
#include "world/actors/family.h"
#include "world/actors/lifetime.h"

enum { LIST_FLAGS = CAROM_IS_AWAKE | CAROM_IS_CHANGED | CAROM_IS_UNREPORTED };

bool carom_actors_init(carom_actors *actors, const carom_allocator *allocator) {
    *actors = (carom_actors){.allocator = allocator,
                             .first_free = CAROM_NO_SLOT,
                             .first_dead = CAROM_NO_SLOT,
                             .next_expiry = INFINITY};
    if (!CAROM_RESERVE_ZEROED(allocator, &actors->extras, 1)) return false;
    carom_actor_def defaults = carom_actor_def_default();
    actors->extras.items[actors->extras.count++] =
        (carom_extras){.traits = carom_traits_of(&defaults),
                       .expiry = INFINITY,
                       .first_child = CAROM_NO_SLOT,
                       .next_sibling = CAROM_NO_SLOT,
                       .previous_sibling = CAROM_NO_SLOT};
    return true;
}

void carom_actors_free(carom_actors *actors) {
    const carom_allocator *memory = actors->allocator;
    for (size_t i = 0; i < actors->bodies.count; i++) carom_shape_release(actors->details[i].shape);
    for (size_t i = 0; i < actors->extras.capacity; i++)
        carom_free(memory, actors->extras.items[i].ignore.items);
    carom_interned_free(&actors->interned, memory);
    carom_aligned_free(memory, actors->bodies.items);
    carom_aligned_free(memory, actors->details);
    void *blocks[] = {actors->extras.items, actors->awake.items,      actors->changed.items,
                      actors->moving.items, actors->unreported.items, actors->mortals.items,
                      actors->swings.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) carom_free(memory, blocks[i]);
}

bool carom_actors_grow(carom_actors *actors, size_t slots) {
    const carom_allocator *memory = actors->allocator;
    size_t old = actors->bodies.capacity;
    if (slots <= old) return true;
    carom_slots *lists[] = {&actors->awake, &actors->changed, &actors->moving, &actors->unreported};
    for (size_t i = 0; i < CAROM_COUNT_OF(lists); i++)
        if (!CAROM_RESERVE(memory, lists[i], slots)) return false;
    if (!CAROM_ALIGNED_GROW(memory, actors->details, old, slots) ||
        !CAROM_ALIGNED_GROW(memory, actors->bodies.items, old, slots))
        return false;
    actors->bodies.capacity = slots;
    return true;
}

bool carom_actors_reserve_copy(carom_actors *to, const carom_actors *from) {
    if (!CAROM_RESERVE_ZEROED(to->allocator, &to->extras, from->extras.count)) return false;
    for (size_t i = 0; i < from->extras.count; i++)
        if (!CAROM_RESERVE(to->allocator, &to->extras.items[i].ignore,
                           from->extras.items[i].ignore.count))
            return false;
    return CAROM_RESERVE(to->allocator, &to->mortals, from->mortals.count) &&
           CAROM_RESERVE(to->allocator, &to->swings, from->swings.count) &&
           CAROM_RESERVE(to->allocator, &to->interned, from->interned.count);
}

/// All but the `ignore` list, which each entry owns.
static void assign_extras(carom_extras *to, const carom_extras *from) {
    memcpy(to, from, offsetof(carom_extras, ignore));
    CAROM_COPY(&to->ignore, &from->ignore);
}

void carom_actors_copy(carom_actors *to, const carom_actors *from) {
    for (size_t i = from->bodies.count; i < to->bodies.count; i++)
        carom_shape_release(to->details[i].shape);
    for (size_t i = 0; i < from->bodies.count; i++) {
        // In a rollback nearly every slot keeps its shape, which spares two atomic counts.
        carom_shape *old = i < to->bodies.count ? to->details[i].shape : NULL;
        to->details[i] = from->details[i];
        if (old == from->details[i].shape) continue;
        carom_shape_retain(from->details[i].shape);
        carom_shape_release(old);
    }
    for (size_t i = 0; i < from->extras.count; i++)
        assign_extras(&to->extras.items[i], &from->extras.items[i]);
    to->extras.count = from->extras.count;
    CAROM_COPY(&to->bodies, &from->bodies);
    CAROM_COPY(&to->awake, &from->awake);
    CAROM_COPY(&to->changed, &from->changed);
    CAROM_COPY(&to->unreported, &from->unreported);
    CAROM_COPY(&to->mortals, &from->mortals);
    CAROM_COPY(&to->swings, &from->swings);
    carom_interned_copy(&to->interned, &from->interned);
    to->prioritised = from->prioritised;
    to->first_free = from->first_free;
    to->first_free_extras = from->first_free_extras;
    to->first_dead = from->first_dead;
    to->last_dead = from->last_dead;
    to->last_id = from->last_id;
    to->alive = from->alive;
    to->stale = from->stale;
    to->next_expiry = from->next_expiry;
}

const char *carom_actors_validate(const carom_actors *actors) {
    size_t alive = 0, awake = 0;
    for (uint32_t slot = 0; slot < actors->bodies.count; slot++) {
        const carom_body *body = carom_body_at(actors, slot);
        const carom_detail *detail = carom_detail_at(actors, slot);
        alive += carom_is(body, CAROM_IS_ALIVE);
        awake += carom_is(body, CAROM_IS_AWAKE);
        if (body->flags & (CAROM_HAS_MOVER | CAROM_IS_MARKED)) return "an actor is still in a pass";
        if (!isfinite(carom_dot(body->position, detail->velocity))) return "a number is not finite";
        if (carom_is(body, CAROM_IS_COLLIDABLE) !=
            (carom_is(body, CAROM_IS_ALIVE | CAROM_IS_ENABLED) && detail->shape))
            return "a flag is out of date";
        uint32_t parent = carom_parent_of(actors, slot);
        if (parent != CAROM_NO_SLOT &&
            !carom_is(carom_body_at(actors, parent), CAROM_IS_ALIVE | CAROM_IS_PARENT))
            return "a child has no parent";
        if (parent != CAROM_NO_SLOT && carom_root_of(actors, slot) != carom_root_of(actors, parent))
            return "a child's root is out of date";
    }
    return alive == actors->alive && awake == actors->awake.count ? NULL : "a count is wrong";
}

uint32_t carom_slot_next(carom_actors *actors) {
    if (actors->first_free != CAROM_NO_SLOT) return actors->first_free;
    uint32_t slot = actors->first_free = (uint32_t)actors->bodies.count++;
    actors->bodies.items[slot] = (carom_body){.generation = 1};
    actors->details[slot] = (carom_detail){.next = CAROM_NO_SLOT};
    return slot;
}

void carom_slot_take(carom_actors *actors) {
    carom_body *body = carom_edit_body(actors, actors->first_free);
    carom_detail *detail = carom_edit_detail(actors, actors->first_free);
    actors->first_free = detail->next;
    actors->alive++;
    body->flags |= CAROM_IS_USED | CAROM_IS_ALIVE | CAROM_IS_ENABLED;
    body->id = ++actors->last_id & (UINT64_MAX >> 8);
    detail->rotation = CAROM_QUAT_IDENTITY;
    detail->scale = carom_splat(1);
    detail->next = CAROM_NO_SLOT;
}

void carom_slot_free(carom_actors *actors, uint32_t slot) {
    carom_body *body = carom_edit_body(actors, slot);
    carom_detail *detail = carom_edit_detail(actors, slot);
    carom_shape_release(detail->shape);
    carom_extras *extras = carom_edit_extras(actors, slot);
    if (extras) {
        CAROM_RELEASE(actors->allocator, &extras->ignore);
        extras->next_sibling = actors->first_free_extras; // Free entries are listed through this.
        actors->first_free_extras = detail->extras;
    }
    *body = (carom_body){.flags = body->flags & LIST_FLAGS,
                         .generation = body->generation == UINT32_MAX ? 1 : body->generation + 1};
    *detail = (carom_detail){.next = actors->first_free};
    actors->first_free = slot;
}

bool carom_slot_add_extras(carom_actors *actors, uint32_t slot) {
    if (actors->details[slot].extras) return true;
    uint32_t index = actors->first_free_extras;
    if (index)
        actors->first_free_extras = actors->extras.items[index].next_sibling;
    else if (CAROM_RESERVE_ZEROED(actors->allocator, &actors->extras, actors->extras.count + 1))
        index = (uint32_t)actors->extras.count++;
    else
        return false;
    assign_extras(&actors->extras.items[index], &actors->extras.items[0]);
    actors->details[slot].extras = index;
    return true;
}

void carom_slot_classify(carom_actors *actors, uint32_t slot) {
    carom_body *body = carom_edit_body(actors, slot);
    const carom_detail *detail = carom_detail_at(actors, slot);
    const carom_extras *extras = carom_extras_at(actors, slot);
    bool child = !carom_actor_is_null(extras->parent);
    bool pusher = carom_is(body, CAROM_IS_DYNAMIC) && detail->movement == CAROM_PUSH;
    carom_set_flag(body, CAROM_IS_COLLIDABLE,
                   carom_is(body, CAROM_IS_ALIVE | CAROM_IS_ENABLED) && detail->shape);
    carom_set_flag(body, CAROM_IS_CHILD, child);
    carom_set_flag(body, CAROM_IS_PARENT, extras->first_child != CAROM_NO_SLOT);
    carom_set_flag(body, CAROM_IS_PUSHER, pusher);
    carom_set_flag(body, CAROM_IS_SOLID, body->collision.block != 0 && (!child || pusher));
    carom_set_flag(body, CAROM_NEEDS_FULL_FILTER, child || pusher || extras->ignore.count > 0);
    carom_set_flag(body, CAROM_IS_ONE_WAY, !carom_is_zero(extras->traits.one_way));
    carom_set_flag(body, CAROM_IS_ACCELERATED, !carom_is_zero(extras->traits.acceleration));
    const carom_goal *goal = &extras->goal;
    carom_set_flag(body, CAROM_IS_SPINNING,
                   !carom_is_zero(extras->traits.spin) || goal->turn.active);
    bool pulled_off_plane =
        extras->traits.lock != CAROM_LOCK_NONE &&
        carom_dot(extras->traits.acceleration, carom_locked_axis(extras->traits.lock)) != 0;
    carom_set_flag(body, CAROM_NEEDS_MOVER,
                   child || detail->movement == CAROM_WALK || carom_is(body, CAROM_IS_SPINNING) ||
                       goal->travel.active || pulled_off_plane ||
                       carom_is(body, CAROM_IS_IN_CONTACT));
}

static bool note_inradius(void *context, const carom_convex *piece) {
    double *least = context;
    *least = carom_least(*least, carom_convex_inradius(piece));
    return true;
}

static bool is_aligned_box(const carom_placed *placed, carom_bounds box) {
    carom_shape_kind kind = carom_shape_describe(placed->shape)->kind;
    if (carom_smallest_part(carom_bounds_size(box)) < CAROM_SLOP) return false;
    return kind == CAROM_SHAPE_AABB ||
           (kind == CAROM_SHAPE_BOX && carom_is_aligned(&placed->basis));
}

void carom_slot_measure(carom_actors *actors, uint32_t slot) {
    carom_body *body = carom_edit_body(actors, slot);
    carom_detail *detail = carom_edit_detail(actors, slot);
    body->box = (carom_bounds){0};
    carom_set_flag(body, CAROM_IS_ALIGNED_BOX, false);
    detail->inradius = INFINITY;
    if (!detail->shape) return;
    if (carom_is_round_child(body, detail)) {
        body->box = carom_round_box(&detail->shape->info, detail->rotation, detail->scale.y);
        return;
    }
    carom_placed placed = carom_placed_at(actors, slot);
    body->box = carom_placed_reach(&placed);
    carom_set_flag(body, CAROM_IS_ALIGNED_BOX, is_aligned_box(&placed, body->box));
    if (carom_is(body, CAROM_IS_SOLID) && carom_can_be_blocked(body))
        carom_placed_pieces(&placed, placed.position, carom_bounds_grown(body->box, CAROM_SLOP),
                            note_inradius, &detail->inradius);
}

void carom_slot_def(const carom_actors *actors, carom_clock clock, uint32_t slot,
                    carom_actor_def *def) {
    const carom_body *body = carom_body_at(actors, slot);
    const carom_detail *detail = carom_detail_at(actors, slot);
    const carom_extras *extras = carom_extras_at(actors, slot);
    carom_transform local = carom_local_transform_at(actors, slot);
    // Member by member, since clearing the whole struct first takes as long as all the rest.
    def->type = carom_is(body, CAROM_IS_DYNAMIC) ? CAROM_DYNAMIC : CAROM_STATIC;
    def->shape = detail->shape;
    def->position = local.position;
    def->rotation = local.rotation;
    def->scale = local.scale;
    def->velocity = detail->velocity;
    def->layer = body->layer;
    def->collision = body->collision;
    def->ignore = (carom_actor_list){extras->ignore.items, extras->ignore.count};
    def->movement = detail->movement;
    def->parent = extras->parent;
    def->lifetime = carom_lifetime_of(actors, clock, slot);
    def->enabled = carom_is(body, CAROM_IS_ENABLED);
    def->user = detail->user;
    carom_traits_to_def(&extras->traits, def);
}

const char *carom_material_at(const carom_actors *actors, uint32_t slot, const carom_shape *shape,
                              carom_spot spot) {
    const char *name = NULL;
    if (shape && (spot.part & spot.triangle) != CAROM_NO_INDEX) {
        carom_transform transform = carom_transform_at(actors, slot);
        name =
            carom_shape_material_facing(shape, spot.part, spot.triangle, &transform, spot.normal);
    }
    return name ? name : carom_traits_at(actors, slot)->material;
}

carom_status carom_check_handle(const carom_actors *actors, carom_actor actor, carom_error *error) {
    if (carom_body_of(actors, actor)) return CAROM_OK;
    return CAROM_FAIL(error, CAROM_STALE, "the actor has been destroyed, or is of another world");
}
