// Spawning, reading and changing actors. A change is checked, then memory is reserved for it, and
// only then is it made. Queries see it at once; its events wait for the next step.
#include "world/broad.h"
#include "world/death.h"
#include "world/family.h"
#include "world/roam.h"
#include "world/rules.h"
#include "world/slots.h"
#include <string.h>

enum { TRANSFORM_FIELDS = CAROM_FIELD_POSITION | CAROM_FIELD_ROTATION | CAROM_FIELD_SCALE };

/// A change on its way to an actor.
typedef struct {
    uint32_t slot;
    uint64_t fields;
    carom_actor_def def;    ///< Whole: the fields that do not change are there too.
    carom_transform placed; ///< In world space.
    carom_actor *ignore;    ///< The world's copy of a new list.
} change;

bool carom_actor_get(const carom_world *world, carom_actor actor, carom_actor_def *def) {
    const carom_body *body = carom_body_of(world, actor);
    if (!body) return false;
    const carom_detail *detail = carom_detail_at(world, actor.index);
    const carom_extras *extras = carom_extras_at(world, actor.index);
    carom_transform local =
        carom_is(body, CAROM_IS_CHILD) ? extras->local : carom_transform_at(world, actor.index);
    *def = (carom_actor_def){
        .type = carom_is(body, CAROM_IS_DYNAMIC) ? CAROM_DYNAMIC : CAROM_STATIC,
        .shape = detail->shape,
        .position = local.position,
        .rotation = local.rotation,
        .scale = local.scale,
        .velocity = body->velocity,
        .acceleration = extras->acceleration,
        .spin = extras->spin,
        .layer = body->layer,
        .collision = body->collision,
        .ignore = {extras->ignore, extras->ignore_count},
        .movement = detail->movement,
        .bounciness = extras->bounciness,
        .friction = extras->friction,
        .step_height = extras->step_height,
        .max_slope = extras->max_slope,
        .one_way = extras->one_way,
        .parent = extras->parent,
        .lifetime = carom_lifetime_of(world, actor.index),
        .enabled = carom_is(body, CAROM_IS_ENABLED),
        .user = detail->user,
    };
    return true;
}

static carom_transform local_transform(const carom_actor_def *def) {
    return (carom_transform){def->position, def->rotation, def->scale};
}

/// Lays the named fields of `def` over the change, and works out its world transform.
static void overlay(const carom_world *world, change *c, const carom_actor_def *def) {
    carom_fields_copy(&c->def, def, c->fields);
    c->def.rotation = carom_quat_normalized(c->def.rotation);
    c->placed = local_transform(&c->def);
    if (!carom_body_of(world, c->def.parent)) return;
    if (c->fields & CAROM_FIELD_PARENT) c->def.type = CAROM_DYNAMIC;
    carom_transform parent = carom_transform_at(world, c->def.parent.index);
    c->placed = carom_transform_under(&parent, &c->placed);
}

static bool needs_extras(const carom_world *world, const carom_actor_def *def) {
    const carom_extras *usual = &world->default_extras;
    return !carom_is_zero(def->acceleration) || !carom_is_zero(def->spin) ||
           !carom_is_zero(def->one_way) || def->bounciness != usual->bounciness ||
           def->friction != usual->friction || def->step_height != usual->step_height ||
           def->max_slope != usual->max_slope || def->lifetime != INFINITY ||
           def->ignore.count > 0 || !carom_actor_is_null(def->parent);
}

static bool is_filed(const carom_actor_def *def) {
    return def->enabled && def->shape;
}

/// Puts the actor in the index that it now belongs in, or in none. False when out of memory.
static bool refile(carom_world *world, const change *c, bool filed) {
    const carom_actor_def *def = &c->def;
    carom_body *body = carom_body_at(world, c->slot);
    bool dynamic = def->type == CAROM_DYNAMIC;
    // A cast that sees only blockers does not search the roamers.
    bool leaves = carom_is(body, CAROM_IS_DYNAMIC) != dynamic ||
                  (carom_is(body, CAROM_IS_ROAMING) && def->collision.block);
    if (filed && carom_is(body, CAROM_IS_FILED) && !leaves) return true;
    // The next pass would move a roamer to its own index, so that is spared.
    bool roams = dynamic && !def->collision.block && carom_actor_is_null(def->parent) &&
                 !carom_is_zero(def->velocity);
    int home = roams ? CAROM_INDEX_ROAMING : dynamic ? CAROM_INDEX_DYNAMIC : CAROM_INDEX_STATIC;
    carom_bounds here = {c->placed.position, c->placed.position};
    if (filed && !carom_dynamic_tree_insert(world->indexes[home], c->slot, here)) return false;
    carom_broad_unfile(world, c->slot);
    carom_set_flag(body, CAROM_IS_FILED, filed);
    carom_set_flag(body, CAROM_IS_ROAMING, filed && roams);
    return true;
}

/// Does all that can fail. The last step files the actor, and so commits it to the change.
static bool reserve(carom_world *world, change *c, bool alive) {
    const carom_actor_def *def = &c->def;
    if (needs_extras(world, def) && !carom_slot_extras(world, c->slot)) return false;
    if (carom_body_of(world, def->parent) && !carom_slot_extras(world, def->parent.index))
        return false;
    if (def->lifetime != INFINITY &&
        !CAROM_RESERVE(&world->allocator, &world->mortals, world->mortals.count + 1))
        return false;
    if ((c->fields & CAROM_FIELD_IGNORE) && def->ignore.count > 0) {
        c->ignore = carom_allocate(&world->allocator, def->ignore.count, sizeof *c->ignore);
        if (!c->ignore) return false;
        memcpy(c->ignore, def->ignore.items, def->ignore.count * sizeof *c->ignore);
    }
    if (refile(world, c, alive && is_filed(def))) return true;
    carom_free(&world->allocator, c->ignore);
    return false;
}

static void write_lifetime(carom_world *world, const change *c, carom_extras *extras) {
    carom_body *body = carom_body_at(world, c->slot);
    extras->expiry = c->def.lifetime;
    if (!carom_is(body, CAROM_IS_ALIVE)) return;
    extras->expiry += carom_world_time(world);
    world->next_expiry = carom_least(world->next_expiry, extras->expiry);
    if (c->def.lifetime == INFINITY || carom_is(body, CAROM_IS_MORTAL)) return;
    body->flags |= CAROM_IS_MORTAL;
    world->mortals.items[world->mortals.count++] = carom_handle_at(world, c->slot);
}

static void write_extras(carom_world *world, const change *c, carom_extras *extras) {
    const carom_actor_def *def = &c->def;
    const carom_body *body = carom_body_at(world, c->slot);
    extras->acceleration = def->acceleration;
    extras->spin = def->spin;
    extras->one_way = def->one_way;
    extras->bounciness = def->bounciness;
    extras->friction = def->friction;
    extras->step_height = def->step_height;
    extras->max_slope = def->max_slope;
    extras->local = local_transform(def);
    if (c->fields & CAROM_FIELD_LIFETIME) write_lifetime(world, c, extras);
    if (c->fields & CAROM_FIELD_IGNORE) {
        carom_free(&world->allocator, extras->ignore);
        extras->ignore = c->ignore;
        extras->ignore_count = def->ignore.count;
    }
    if ((c->fields & CAROM_FIELD_PARENT) && carom_is(body, CAROM_IS_ALIVE)) {
        if (carom_is(body, CAROM_IS_CHILD)) carom_family_leave(world, c->slot);
        if (!carom_actor_is_null(def->parent)) carom_family_join(world, c->slot, def->parent.index);
    }
    extras->parent = def->parent;

    if (c->fields & (CAROM_FIELD_VELOCITY | CAROM_FIELD_PARENT)) extras->footing.seeking = false;
    if (c->fields & CAROM_FIELD_POSITION) extras->footing.carry = CAROM_VEC_ZERO;
    if (def->type == CAROM_STATIC || !def->enabled) {
        bool seeking = extras->footing.seeking && def->type == CAROM_DYNAMIC;
        extras->footing = (carom_footing){.seeking = seeking};
        extras->holds.count = 0;
    }
}

static void write_transform(carom_world *world, uint32_t slot, const carom_transform *placed) {
    carom_body_at(world, slot)->position = placed->position;
    carom_detail_at(world, slot)->rotation = placed->rotation;
    carom_detail_at(world, slot)->scale = placed->scale;
}

/// Refiles a changed actor, and has its pairs looked at before the next movement.
static void announce(carom_world *world, uint32_t slot, bool teleported) {
    carom_body *body = carom_body_at(world, slot);
    carom_slot_measure(world, slot);
    carom_broad_place(world, slot);
    body->flags |= CAROM_IS_FRESH | (teleported ? CAROM_IS_TELEPORTED : 0);
    carom_enlist(world, &world->changed, CAROM_IS_CHANGED, slot);
    carom_note_altered(world, slot);
}

static void update_descendants(carom_world *world, uint32_t top, bool teleported) {
    for (uint32_t slot = carom_next_descendant(world, top, top); slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(world, top, slot)) {
        const carom_extras *extras = carom_extras_at(world, slot);
        carom_transform parent = carom_transform_at(world, extras->parent.index);
        carom_transform placed = carom_transform_under(&parent, &extras->local);
        write_transform(world, slot, &placed);
        announce(world, slot, teleported);
    }
}

static void write(carom_world *world, const change *c) {
    carom_body *body = carom_body_at(world, c->slot);
    carom_detail *detail = carom_detail_at(world, c->slot);
    const carom_actor_def *def = &c->def;
    carom_shape_retain(def->shape);
    carom_shape_release(detail->shape);
    detail->shape = def->shape;
    detail->movement = def->movement;
    detail->user = def->user;
    body->velocity = def->velocity;
    body->layer = (uint16_t)def->layer;
    body->collision = def->collision;
    carom_set_flag(body, CAROM_IS_DYNAMIC, def->type == CAROM_DYNAMIC);
    carom_set_flag(body, CAROM_IS_ENABLED, def->enabled);
    if (detail->extras) write_extras(world, c, detail->extras);
    bool teleported = c->fields & TRANSFORM_FIELDS;
    if (teleported) write_transform(world, c->slot, &c->placed);
    carom_slot_classify(world, c->slot);
    if (!carom_is(body, CAROM_IS_ALIVE)) return;

    carom_wake(world, c->slot);
    carom_roam_review(world, c->slot);
    carom_note_altered(world, c->slot);
    if (c->fields & CAROM_PAIR_FIELDS) announce(world, c->slot, teleported);
    if (teleported || (c->fields & CAROM_FIELD_PARENT))
        update_descendants(world, c->slot, teleported);
}

carom_status carom_actor_spawn(carom_world *world, const carom_actor_def *def, carom_actor *actor,
                               carom_error *error) {
    if (world->alive >= CAROM_MAX_ACTORS)
        return CAROM_FAIL(error, CAROM_INVALID, "the world has %zu actors; the limit is %d",
                          world->alive, CAROM_MAX_ACTORS);
    CAROM_TRY(carom_check_fields(world, def, CAROM_ALL_FIELDS, error));
    if (!carom_slot_reserve(world)) return CAROM_FAIL_MEMORY(error);
    change c = {.slot = world->first_free, .fields = CAROM_ALL_FIELDS};
    overlay(world, &c, def);
    CAROM_TRY(carom_check_actor(world, c.slot, &c.def, &c.placed, error));
    if (!reserve(world, &c, true)) return CAROM_FAIL_MEMORY(error);
    carom_slot_take(world);
    write(world, &c);
    if (actor) *actor = carom_handle_at(world, c.slot);
    return CAROM_OK;
}

/// Makes the changes that a new type or parent brings with it, before the named fields are laid on.
static void imply(const carom_world *world, change *c, const carom_actor_def *def) {
    if ((c->fields & CAROM_FIELD_TYPE) && def->type == CAROM_STATIC)
        c->def.velocity = c->def.acceleration = c->def.spin = CAROM_VEC_ZERO;
    if (!(c->fields & CAROM_FIELD_PARENT)) return;
    carom_transform local = carom_transform_at(world, c->slot);
    if (!carom_actor_is_null(def->parent)) {
        carom_transform parent = carom_transform_at(world, def->parent.index);
        local = carom_transform_within(&parent, &local);
    }
    c->def.position = local.position;
    c->def.rotation = local.rotation;
    c->def.scale = local.scale;
}

/// The write that scripts make every tick.
static carom_status steer(carom_world *world, uint32_t slot, carom_vec velocity,
                          carom_error *error) {
    CAROM_TRY(carom_check_vec(velocity, CAROM_MAX_RATE, "velocity", error));
    carom_body *body = carom_body_at(world, slot);
    if (carom_is(body, CAROM_IS_INTRICATE) && carom_extras_at(world, slot)->footing.seeking) {
        carom_detail_at(world, slot)->extras->footing.seeking = false;
        carom_slot_classify(world, slot);
    }
    if (!carom_equal(body->velocity, velocity)) carom_wake(world, slot);
    body->velocity = velocity;
    carom_roam_review(world, slot);
    carom_note_altered(world, slot);
    return CAROM_OK;
}

carom_status carom_actor_set(carom_world *world, carom_actor actor, const carom_actor_def *def,
                             uint64_t fields, carom_error *error) {
    CAROM_TRY(carom_check_handle(world, actor, error));
    const carom_body *body = carom_body_at(world, actor.index);
    if (fields == CAROM_FIELD_VELOCITY && carom_is(body, CAROM_IS_DYNAMIC))
        return steer(world, actor.index, def->velocity, error);

    CAROM_TRY(carom_check_fields(world, def, fields, error));
    change c = {.slot = actor.index, .fields = fields};
    carom_actor_get(world, actor, &c.def);
    imply(world, &c, def);
    overlay(world, &c, def);
    CAROM_TRY(carom_check_actor(world, c.slot, &c.def, &c.placed, error));
    if (!reserve(world, &c, carom_is(body, CAROM_IS_ALIVE))) return CAROM_FAIL_MEMORY(error);
    write(world, &c);
    return CAROM_OK;
}

carom_status carom_actor_move_to(carom_world *world, carom_actor actor, carom_vec position,
                                 double speed, carom_error *error) {
    CAROM_TRY(carom_check_movable(world, actor, "move", error));
    CAROM_TRY(carom_check_vec(position, CAROM_MAX_COORDINATE, "position", error));
    CAROM_TRY(carom_check_number(speed, 0, CAROM_MAX_RATE, "speed", error));
    if (speed == 0) return CAROM_FAIL(error, CAROM_INVALID, "speed is 0; it must be above 0");
    carom_extras *extras = carom_slot_extras(world, actor.index);
    if (!extras) return CAROM_FAIL_MEMORY(error);
    extras->goal = position;
    extras->goal_speed = speed;
    extras->footing.seeking = true;
    carom_slot_classify(world, actor.index);
    carom_wake(world, actor.index);
    return CAROM_OK;
}
