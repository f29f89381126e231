// Spawning, changing and destroying actors. A change is checked, then memory is reserved for it,
// and only then is it made. Queries see it at once; its events wait for the next step.
#include "world/actors/family.h"
#include "world/actors/lifetime.h"
#include "world/actors/rules.h"
#include "world/world.h"

enum {
    POSE_FIELDS = CAROM_FIELD_POSITION | CAROM_FIELD_ROTATION,
    TRANSFORM_FIELDS = POSE_FIELDS | CAROM_FIELD_SCALE
};

/// A change on its way to an actor.
typedef struct {
    uint32_t slot;
    uint64_t fields;
    carom_actor_def def;    ///< Whole: the fields that do not change are there too.
    carom_transform placed; ///< In world space.
} change;

void carom_world_def_at(const carom_world *world, uint32_t slot, carom_actor_def *def) {
    carom_slot_def(&world->actors, world->clock, slot, def);
    def->carried_velocity = carom_memory_of(&world->movers, slot)->carry;
}

bool carom_actor_get(const carom_world *world, carom_actor actor, carom_actor_def *def) {
    if (!carom_body_of(&world->actors, actor)) return false;
    carom_world_def_at(world, actor.index, def);
    return true;
}

static carom_transform local_transform(const carom_actor_def *def) {
    return (carom_transform){def->position, def->rotation, def->scale};
}

/// Works out the world transform of a change whose def is whole.
static void place(const carom_actors *actors, change *c) {
    c->def.rotation = carom_quat_normalized(c->def.rotation);
    c->placed = local_transform(&c->def);
    if (c->def.lock != CAROM_LOCK_NONE) {
        carom_vec locked = carom_locked_axis(c->def.lock);
        c->def.velocity = carom_without(c->def.velocity, locked);
        c->def.carried_velocity = carom_without(c->def.carried_velocity, locked);
    }
    if (!carom_body_of(actors, c->def.parent)) return;
    if (c->fields & CAROM_FIELD_PARENT) c->def.type = CAROM_DYNAMIC;
    carom_transform parent = carom_transform_at(actors, c->def.parent.index);
    c->placed = carom_transform_under(&parent, &c->placed);
}

static bool is_pose(uint64_t fields) {
    return fields && !(fields & ~(uint64_t)POSE_FIELDS);
}

static bool is_teleport(const change *c) {
    return c->fields != CAROM_ALL_FIELDS && (c->fields & TRANSFORM_FIELDS);
}

static bool needs_extras(const change *c) {
    const carom_actor_def *def = &c->def;
    return is_teleport(c) || !carom_fields_are_default(def, c->fields & CAROM_TRAIT_FIELDS) ||
           def->lifetime != INFINITY || def->ignore.count > 0 || !carom_actor_is_null(def->parent);
}

static bool intern_name(carom_actors *actors, const char **name) {
    if (!*name) return true;
    *name = carom_intern(&actors->interned, actors->allocator, *name, strlen(*name) + 1);
    return *name;
}

/// Has the def point to the world's own copies. False when out of memory.
static bool intern_fields(carom_actors *actors, change *c) {
    carom_movement_rules *rules = &c->def.movement_rules;
    if ((c->fields & CAROM_FIELD_MATERIAL) && !intern_name(actors, &c->def.material)) return false;
    if (rules->count == 0) rules->items = NULL;
    if (!(c->fields & CAROM_FIELD_MOVEMENT_RULES) || rules->count == 0) return true;
    carom_movement_rule own[CAROM_MAX_MOVEMENT_RULES];
    memcpy(own, rules->items, rules->count * sizeof *own);
    for (size_t i = 0; i < rules->count; i++)
        if (!intern_name(actors, &own[i].material)) return false;
    rules->items =
        carom_intern(&actors->interned, actors->allocator, own, rules->count * sizeof *own);
    return rules->items;
}

/// The tree that the actor's proxy is to be in.
static carom_proxy_tree tree_for(carom_proxy_tree old, const change *c) {
    const carom_actor_def *def = &c->def;
    if (!def->enabled || !def->shape) return CAROM_NO_TREE;
    if (def->type == CAROM_STATIC) return CAROM_STATICS;
    // A cast searches the moving sensors only for layers that they are known to block, so a new
    // blocker leaves them at once. Other changes between the two trees wait for the next pass, but
    // for a new proxy's.
    if (def->collision.block &&
        (old != CAROM_MOVING_SENSORS || (c->fields & CAROM_FIELD_COLLISION)))
        return CAROM_DYNAMICS;
    if (old == CAROM_DYNAMICS || old == CAROM_MOVING_SENSORS) return old;
    return carom_actor_is_null(def->parent) && !carom_is_zero(def->velocity) ? CAROM_MOVING_SENSORS
                                                                             : CAROM_DYNAMICS;
}

/// Does all that can fail. The last step moves the proxy, and so commits the actor to the change.
static bool reserve(carom_world *world, change *c, bool alive) {
    carom_actors *actors = &world->actors;
    const carom_actor_def *def = &c->def;
    if (!intern_fields(actors, c) ||
        (!carom_is_zero(def->carried_velocity) && !carom_memory_reserve(&world->movers, c->slot)) ||
        (needs_extras(c) && !carom_slot_add_extras(actors, c->slot)) ||
        (carom_body_of(actors, def->parent) && !carom_slot_add_extras(actors, def->parent.index)) ||
        (def->lifetime != INFINITY &&
         !CAROM_RESERVE(actors->allocator, &actors->mortals, actors->mortals.count + 1)) ||
        (def->ignore.count > 0 &&
         !CAROM_RESERVE(actors->allocator, &carom_edit_extras(actors, c->slot)->ignore,
                        def->ignore.count)))
        return false;
    carom_proxy_tree old = world->broad.proxies[c->slot].tree;
    carom_proxy_tree tree = alive ? tree_for(old, c) : CAROM_NO_TREE;
    return tree == old ||
           carom_proxy_set_tree(&world->broad, c->slot, tree,
                                (carom_bounds){c->placed.position, c->placed.position});
}

static void write_extras(carom_world *world, const change *c, carom_extras *extras) {
    carom_actors *actors = &world->actors;
    const carom_actor_def *def = &c->def;
    const carom_body *body = carom_body_at(actors, c->slot);
    extras->traits = carom_traits_of(def);
    extras->local = local_transform(def);
    if (c->fields & CAROM_FIELD_LIFETIME)
        carom_lifetime_set(actors, world->clock, c->slot, def->lifetime);
    if (c->fields & CAROM_FIELD_IGNORE) CAROM_COPY(&extras->ignore, &def->ignore);
    if ((c->fields & CAROM_FIELD_PARENT) && carom_is(body, CAROM_IS_ALIVE)) {
        if (carom_is(body, CAROM_IS_CHILD)) carom_family_detach(actors, c->slot);
        if (!carom_actor_is_null(def->parent)) {
            carom_end_coast(actors, def->parent.index);
            carom_family_attach(actors, c->slot, def->parent.index);
        }
    }
    extras->parent = def->parent;
    actors->prioritised |= def->priority != 0;
    bool stops = (c->fields & CAROM_FIELD_PARENT) || def->type == CAROM_STATIC;
    if (stops || (c->fields & CAROM_FIELD_VELOCITY)) extras->goal.travel.active = false;
    if (stops || (c->fields & (CAROM_FIELD_SPIN | CAROM_FIELD_ROTATION)))
        extras->goal.turn.active = false;
}

static void update_descendants(carom_world *world, uint32_t top, bool teleported) {
    carom_actors *actors = &world->actors;
    for (uint32_t slot = carom_next_descendant(actors, top, top); slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(actors, top, slot)) {
        carom_settle(&world->queries.changes, slot);
        const carom_extras *extras = carom_extras_at(actors, slot);
        carom_transform parent = carom_transform_at(actors, extras->parent.index);
        carom_transform placed = carom_transform_under(&parent, &extras->local);
        if (teleported)
            carom_teleport_actor(&world->queries.changes, slot, &placed);
        else
            carom_write_transform(actors, slot, &placed);
        carom_announce(&world->queries.changes, slot, teleported);
    }
}

static void write(carom_world *world, const change *c) {
    carom_actors *actors = &world->actors;
    carom_body *body = carom_edit_body(actors, c->slot);
    carom_detail *detail = carom_edit_detail(actors, c->slot);
    const carom_actor_def *def = &c->def;
    carom_end_coast(actors, c->slot);
    carom_shape_retain(def->shape);
    carom_shape_release(detail->shape);
    detail->shape = def->shape;
    detail->movement = def->movement;
    detail->user = def->user;
    detail->velocity = def->velocity;
    body->layer = (uint8_t)def->layer;
    body->collision = def->collision;
    carom_set_flag(body, CAROM_IS_DYNAMIC, def->type == CAROM_DYNAMIC);
    carom_set_flag(body, CAROM_IS_ENABLED, def->enabled);
    if (detail->extras) write_extras(world, c, carom_edit_extras(actors, c->slot));
    carom_memory_set_carry(&world->movers, c->slot, def->carried_velocity);
    if (def->type == CAROM_STATIC || !def->enabled) {
        carom_memory_clear(&world->movers, c->slot);
        carom_set_flag(body, CAROM_IS_IN_CONTACT, false);
    }
    bool teleported = c->fields & TRANSFORM_FIELDS;
    bool posed = is_pose(c->fields) && carom_is(body, CAROM_IS_ALIVE | CAROM_IS_DYNAMIC);
    if (!posed && is_teleport(c))
        carom_teleport_actor(&world->queries.changes, c->slot, &c->placed);
    else if (!posed && teleported)
        carom_write_transform(actors, c->slot, &c->placed);
    carom_slot_classify(actors, c->slot);
    if (!carom_is(body, CAROM_IS_ALIVE)) return;

    carom_wake(actors, c->slot);
    carom_proxy_review(&world->broad, actors, c->slot);
    carom_note_unreported(actors, c->slot);
    if (c->fields & CAROM_FIELD_PRIORITY) carom_wake_blocked(actors, &world->broad, c->slot);
    if (posed) {
        carom_announce_pose(&world->queries.changes, c->slot, &c->placed);
        carom_mark_stale(actors, c->slot, false);
        return;
    }
    if (c->fields & CAROM_PAIR_FIELDS) carom_announce(&world->queries.changes, c->slot, teleported);
    if (teleported || (c->fields & CAROM_FIELD_PARENT))
        update_descendants(world, c->slot, teleported);
}

carom_status carom_actor_spawn(carom_world *world, const carom_actor_def *def, carom_actor *actor,
                               carom_error *error) {
    carom_actors *actors = &world->actors;
    if (actors->alive >= CAROM_MAX_ACTORS)
        return CAROM_FAIL(error, CAROM_INVALID, "the world has %zu actors; the limit is %d",
                          actors->alive, CAROM_MAX_ACTORS);
    CAROM_TRY(carom_check_fields(actors, def, CAROM_ALL_FIELDS, error));
    CAROM_TRY(carom_check_spin(def->spin, world->clock.rate, error));
    // The arrays that go by slot are most of a world's memory, so they grow by a little at a time.
    size_t slots = actors->bodies.count;
    if (actors->first_free == CAROM_NO_SLOT && slots == actors->bodies.capacity &&
        !carom_world_grow(world, slots + slots / 16 + 16))
        return CAROM_FAIL_MEMORY(error);
    if (carom_is_alive(actors, def->parent))
        carom_settle(&world->queries.changes, def->parent.index);
    change c = {.slot = carom_slot_next(actors), .fields = CAROM_ALL_FIELDS, .def = *def};
    place(actors, &c);
    CAROM_TRY(carom_check_actor(actors, c.slot, &c.def, c.fields, &c.placed, error));
    if (!reserve(world, &c, true)) return CAROM_FAIL_MEMORY(error);
    carom_slot_take(actors);
    write(world, &c);
    if (actor) *actor = carom_handle_at(actors, c.slot);
    return CAROM_OK;
}

/// Makes the changes that some fields bring with them, before the named fields are laid on.
static void imply(const carom_actors *actors, change *c, const carom_actor_def *def) {
    if ((c->fields & CAROM_FIELD_TYPE) && def->type == CAROM_STATIC)
        c->def.velocity = c->def.acceleration = c->def.spin = CAROM_VEC_ZERO;
    bool new_movement = c->fields & CAROM_FIELD_MOVEMENT;
    if (new_movement && def->movement > CAROM_BOUNCE)
        c->def.movement_rules = (carom_movement_rules){0};
    if ((c->fields & (CAROM_FIELD_POSITION | CAROM_FIELD_PARENT)) ||
        ((c->fields & CAROM_FIELD_TYPE) && def->type == CAROM_STATIC) ||
        (new_movement && def->movement != CAROM_WALK))
        c->def.carried_velocity = CAROM_VEC_ZERO;
    if (!(c->fields & CAROM_FIELD_PARENT)) return;
    if (carom_extras_at(actors, c->slot)->goal.travel.active) c->def.velocity = CAROM_VEC_ZERO;
    carom_transform local = carom_transform_at(actors, c->slot);
    if (!carom_actor_is_null(def->parent)) {
        carom_transform parent = carom_transform_at(actors, def->parent.index);
        local = carom_transform_within(&parent, &local);
    }
    c->def.position = local.position;
    c->def.rotation = local.rotation;
    c->def.scale = local.scale;
}

/// The write that scripts make every tick.
static __attribute__((noinline)) carom_status steer(carom_world *world, uint32_t slot,
                                                    carom_vec velocity, carom_error *error) {
    CAROM_TRY(carom_check_vec(velocity, CAROM_MAX_RATE, "velocity", error));
    carom_actors *actors = &world->actors;
    carom_detail *detail = carom_edit_detail(actors, slot);
    carom_end_coast(actors, slot);
    const carom_extras *extras = carom_extras_at(actors, slot);
    if (extras->traits.lock != CAROM_LOCK_NONE)
        velocity = carom_without(velocity, carom_locked_axis(extras->traits.lock));
    if (extras->goal.travel.active) {
        carom_edit_extras(actors, slot)->goal.travel.active = false;
        carom_slot_classify(actors, slot);
    }
    if (!carom_equal(detail->velocity, velocity)) carom_wake(actors, slot);
    detail->velocity = velocity;
    carom_proxy_review(&world->broad, actors, slot);
    carom_note_unreported(actors, slot);
    return CAROM_OK;
}

/// Whether the fields need no check but this to be written to a child that is no pusher.
static inline bool is_plain_pose(const carom_actors *actors, uint32_t parent,
                                 const carom_actor_def *def, uint64_t fields) {
    if ((fields & CAROM_FIELD_ROTATION) && !carom_quat_is_unit(def->rotation)) return false;
    if (!(fields & CAROM_FIELD_POSITION)) return true;
    const carom_body *body = carom_body_at(actors, parent);
    carom_vec arm = carom_vec_abs(carom_mul(carom_detail_at(actors, parent)->scale, def->position));
    return !carom_is(body, CAROM_IS_STALE) && carom_in_range(def->position) &&
           carom_largest(body->position) + (arm.x + arm.y + arm.z) < CAROM_MAX_COORDINATE - 1;
}

static carom_status check_pose(carom_world *world, uint32_t parent, const carom_actor_def *def,
                               uint64_t fields, carom_error *error) {
    CAROM_TRY(carom_check_fields(&world->actors, def, fields, error));
    if (!(fields & CAROM_FIELD_POSITION)) return CAROM_OK;
    carom_settle(&world->queries.changes, parent);
    if (is_plain_pose(&world->actors, parent, def, CAROM_FIELD_POSITION)) return CAROM_OK;
    carom_transform frame = carom_transform_at(&world->actors, parent);
    return carom_check_vec(carom_transform_point(&frame, def->position), CAROM_MAX_COORDINATE,
                           "world position", error);
}

static __attribute__((noinline)) carom_status outdate(carom_actors *actors, uint32_t slot) {
    CAROM_FETCH_SIBLING(actors, slot, 2, parent, local.scale);
    carom_mark_stale(actors, slot, true);
    return CAROM_OK;
}

static __attribute__((noinline)) carom_status pose_with_checks(carom_world *world, uint32_t slot,
                                                               const carom_actor_def *def,
                                                               uint64_t fields,
                                                               carom_error *error) {
    carom_extras *extras = carom_edit_extras(&world->actors, slot);
    CAROM_TRY(check_pose(world, extras->parent.index, def, fields, error));
    if (fields & CAROM_FIELD_POSITION) extras->local.position = def->position;
    if (fields & CAROM_FIELD_ROTATION)
        extras->local.rotation = carom_quat_normalized(def->rotation);
    return outdate(&world->actors, slot);
}

/// The writes that scripts make every tick to animate a child that is no pusher.
static inline __attribute__((always_inline)) carom_status
pose_child(carom_world *world, uint32_t slot, const carom_actor_def *def, uint64_t fields,
           carom_error *error) {
    carom_actors *actors = &world->actors;
    carom_extras *extras = &actors->extras.items[carom_detail_at(actors, slot)->extras];
    if (!is_plain_pose(actors, extras->parent.index, def, fields))
        return pose_with_checks(world, slot, def, fields, error);
    if (fields & CAROM_FIELD_POSITION) extras->local.position = def->position;
    if (fields & CAROM_FIELD_ROTATION) extras->local.rotation = def->rotation;
    return carom_is(carom_body_at(actors, slot), CAROM_IS_STALE) ? CAROM_OK : outdate(actors, slot);
}

static __attribute__((noinline)) carom_status set_any(carom_world *world, carom_actor actor,
                                                      const carom_actor_def *def, uint64_t fields,
                                                      carom_error *error) {
    const carom_actors *actors = &world->actors;
    CAROM_TRY(carom_check_handle(actors, actor, error));
    const carom_body *body = carom_body_at(actors, actor.index);
    CAROM_TRY(carom_check_fields(actors, def, fields, error));
    carom_settle(&world->queries.changes, actor.index);
    if ((fields & CAROM_FIELD_PARENT) && carom_is_alive(actors, def->parent))
        carom_settle(&world->queries.changes, def->parent.index);
    if (fields & CAROM_FIELD_SPIN) CAROM_TRY(carom_check_spin(def->spin, world->clock.rate, error));
    change c = {.slot = actor.index, .fields = fields};
    carom_world_def_at(world, actor.index, &c.def);
    imply(actors, &c, def);
    carom_fields_copy(&c.def, def, fields);
    place(actors, &c);
    CAROM_TRY(carom_check_actor(actors, c.slot, &c.def, c.fields, &c.placed, error));
    if (!reserve(world, &c, carom_is(body, CAROM_IS_ALIVE))) return CAROM_FAIL_MEMORY(error);
    write(world, &c);
    return CAROM_OK;
}

// The longer ways are kept out of line, so that the short ones do not pay for their frames.
carom_status carom_actor_set(carom_world *world, carom_actor actor, const carom_actor_def *def,
                             uint64_t fields, carom_error *error) {
    const carom_body *body = carom_body_of(&world->actors, actor);
    if (body && fields == CAROM_FIELD_VELOCITY && carom_is(body, CAROM_IS_DYNAMIC))
        return steer(world, actor.index, def->velocity, error);
    if (!body || !carom_is_trigger_child(body) ||
        (body->flags & (CAROM_IS_ALIVE | CAROM_IS_SPINNING)) != CAROM_IS_ALIVE)
        return set_any(world, actor, def, fields, error);
    switch (fields) {
    case CAROM_FIELD_POSITION:
        return pose_child(world, actor.index, def, CAROM_FIELD_POSITION, error);
    case CAROM_FIELD_ROTATION:
        return pose_child(world, actor.index, def, CAROM_FIELD_ROTATION, error);
    case POSE_FIELDS: return pose_child(world, actor.index, def, POSE_FIELDS, error);
    default: return set_any(world, actor, def, fields, error);
    }
}

/// Takes the actor out of play. Its slot and pairs stay until its last events have been read.
static void retire(carom_world *world, uint32_t slot) {
    carom_actors *actors = &world->actors;
    // Pairs that only overlap can be left as they are, since no pass tests the dead.
    bool may_block = !carom_is_moving_sensor(&world->broad, slot) ||
                     (carom_body_at(actors, slot)->flags & (CAROM_IS_CHANGED | CAROM_IS_SOLID));
    if (may_block) carom_wake_blocked(actors, &world->broad, slot);
    carom_end_coast(actors, slot);
    carom_proxy_set_tree(&world->broad, slot, CAROM_NO_TREE, (carom_bounds){0});
    carom_dead_add(actors, world->clock, slot);
    if (may_block) carom_pairs_refilter(&world->broad.cache, actors, slot);
    world->delivery.first_safe = SIZE_MAX;
}

void carom_actor_destroy(carom_world *world, carom_actor actor) {
    carom_actors *actors = &world->actors;
    if (!carom_is_alive(actors, actor)) return;
    uint32_t top = actor.index;
    for (uint32_t slot = top; slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(actors, top, slot))
        carom_settle(&world->queries.changes, slot);
    if (carom_is(carom_body_at(actors, top), CAROM_IS_CHILD)) carom_family_detach(actors, top);
    for (uint32_t slot = top; slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(actors, top, slot))
        retire(world, slot);
    // The dead are freed one by one, so none may lead to another.
    for (uint32_t slot = top; slot != CAROM_NO_SLOT; slot = carom_detail_at(actors, slot)->next) {
        carom_extras *extras = carom_edit_extras(actors, slot);
        if (extras) extras->first_child = CAROM_NO_SLOT;
    }
}

carom_status carom_world_changed(carom_world *world, carom_actor_list *changed,
                                 carom_error *error) {
    carom_actors *actors = &world->actors;
    carom_queries *queries = &world->queries;
    size_t most = world->replaced ? actors->alive : actors->unreported.count;
    if (!CAROM_RESERVE(actors->allocator, &queries->found_actors, most))
        return CAROM_FAIL_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0; i < actors->unreported.count; i++) {
        uint32_t slot = actors->unreported.items[i];
        carom_set_flag(carom_edit_body(actors, slot), CAROM_IS_UNREPORTED, false);
        if (carom_is(carom_body_at(actors, slot), CAROM_IS_ALIVE))
            queries->found_actors.items[count++] = carom_handle_at(actors, slot);
    }
    actors->unreported.count = 0;
    *changed = (carom_actor_list){queries->found_actors.items, count};
    if (world->replaced) CAROM_TRY(carom_world_actors(world, changed, error));
    world->replaced = false;
    return CAROM_OK;
}
