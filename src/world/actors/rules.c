#include "world/actors/rules.h"
#include "world/actors/family.h"

static const double LEAST_SCALE = 1e-9;
/// How far the components of a scale may differ, as a ratio, and still count as uniform.
static const double SCALE_ROUNDING = 1e-9;

/// The least of `walk_up`, as a sine, that a lock must leave.
static const double LEAST_UP = 1e-3;

static carom_status check_scale(carom_vec scale, carom_error *error) {
    if (carom_smallest_part(carom_vec_abs(scale)) >= LEAST_SCALE) return CAROM_OK;
    return CAROM_FAIL(error, CAROM_INVALID,
                      "scale is (%g, %g, %g); no part of it may be zero, or nearer zero than %g",
                      scale.x, scale.y, scale.z, LEAST_SCALE);
}

carom_status carom_check_fields(const carom_actors *actors, const carom_actor_def *def,
                                uint64_t fields, carom_error *error) {
    CAROM_TRY(carom_fields_check(def, fields, error));
    if (fields & CAROM_FIELD_SCALE) CAROM_TRY(check_scale(def->scale, error));
    if ((fields & CAROM_FIELD_WALK_UP) && carom_is_zero(def->walk_up))
        return CAROM_FAIL(error, CAROM_INVALID, "walk_up is zero; it must be a direction");
    if ((fields & CAROM_FIELD_PARENT) && !carom_actor_is_null(def->parent) &&
        !carom_is_alive(actors, def->parent))
        return CAROM_FAIL(error, CAROM_STALE, "parent has been destroyed");
    return CAROM_OK;
}

static carom_status refuse_static(const char *deed, carom_error *error) {
    return CAROM_FAIL(error, CAROM_INVALID, "a static actor cannot %s; give it type = \"dynamic\"",
                      deed);
}

carom_status carom_check_movable(const carom_actors *actors, carom_actor actor, const char *deed,
                                 carom_error *error) {
    CAROM_TRY(carom_check_handle(actors, actor, error));
    if (carom_is(carom_body_at(actors, actor.index), CAROM_IS_DYNAMIC)) return CAROM_OK;
    return refuse_static(deed, error);
}

static carom_status check_static(const carom_actors *actors, uint32_t slot,
                                 const carom_actor_def *def, carom_error *error) {
    if (!carom_is_zero(def->velocity)) return refuse_static("have a velocity", error);
    if (!carom_is_zero(def->acceleration)) return refuse_static("have an acceleration", error);
    if (!carom_is_zero(def->spin)) return refuse_static("have a spin", error);
    if (!carom_actor_is_null(def->parent))
        return CAROM_FAIL(error, CAROM_INVALID, "a child cannot be static; clear its parent first");

    const carom_body *body = carom_body_at(actors, slot);
    if (!carom_is(body, CAROM_IS_USED) || carom_is(body, CAROM_IS_DYNAMIC)) return CAROM_OK;
    carom_transform old = carom_transform_at(actors, slot);
    if (!carom_equal(old.position, def->position))
        return refuse_static("take a new position", error);
    if (!carom_quat_identical(old.rotation, def->rotation))
        return refuse_static("take a new rotation", error);
    if (!carom_equal(old.scale, def->scale)) return refuse_static("take a new scale", error);
    return CAROM_OK;
}

/// `whose` names the actor: itself, or a child that would inherit the scale.
static carom_status check_scaled(const carom_shape *shape, carom_vec scale, const char *whose,
                                 carom_error *error) {
    CAROM_TRY(check_scale(scale, error));
    CAROM_TRY(carom_check_vec(scale, CAROM_MAX_SCALE, "scale", error));
    if (!shape) return CAROM_OK;
    const carom_shape_info *info = carom_shape_describe(shape);
    carom_vec factor = carom_vec_abs(scale);
    double unevenness = fabs(factor.x - factor.y) + fabs(factor.x - factor.z);
    if (info->round && unevenness > SCALE_ROUNDING * factor.x)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "%s would be (%g, %g, %g), but spheres and capsules scale uniformly only",
                          whose, scale.x, scale.y, scale.z);
    carom_vec growth = carom_vec_most(carom_sub(factor, carom_splat(1)), CAROM_VEC_ZERO);
    if (carom_is_zero(growth)) return CAROM_OK;
    carom_bounds with_origin = carom_bounds_union(info->bounds, (carom_bounds){0});
    return carom_check_vec(carom_mul(carom_bounds_size(with_origin), factor), CAROM_MAX_COORDINATE,
                           "the shape's size after scale: size", error);
}

static carom_status check_descendants(const carom_actors *actors, uint32_t slot, carom_vec scale,
                                      carom_error *error) {
    carom_vec old = carom_detail_at(actors, slot)->scale;
    if (!carom_is(carom_body_at(actors, slot), CAROM_IS_PARENT) || carom_equal(old, scale))
        return CAROM_OK;
    carom_vec ratio = {scale.x / old.x, scale.y / old.y, scale.z / old.z};
    for (uint32_t child = carom_next_descendant(actors, slot, slot); child != CAROM_NO_SLOT;
         child = carom_next_descendant(actors, slot, child)) {
        const carom_detail *detail = carom_detail_at(actors, child);
        CAROM_TRY(
            check_scaled(detail->shape, carom_mul(detail->scale, ratio), "a child's scale", error));
    }
    return CAROM_OK;
}

static bool would_loop(const carom_actors *actors, uint32_t slot, carom_actor parent) {
    if (carom_actor_is_null(parent)) return false;
    if (!carom_is(carom_body_at(actors, slot), CAROM_IS_PARENT)) return parent.index == slot;
    for (uint32_t up = parent.index; up != CAROM_NO_SLOT; up = carom_parent_of(actors, up))
        if (up == slot) return true;
    return false;
}

carom_status carom_check_spin(carom_vec spin, double tick_rate, carom_error *error) {
    double most = 360.0 * CAROM_MAX_TURNS_PER_TICK * tick_rate;
    if (carom_length(spin) <= most) return CAROM_OK;
    return CAROM_FAIL(error, CAROM_INVALID,
                      "spin is %g degrees a second, and at %g ticks a second the limit is %g "
                      "(%d turns a tick); lower it, or raise tick_rate",
                      carom_length(spin), tick_rate, most, CAROM_MAX_TURNS_PER_TICK);
}

/// Checks the fields that apply to only some kinds of movement.
static carom_status check_movement(const carom_actors *actors, const carom_actor_def *def,
                                   uint64_t fields, carom_error *error) {
    bool child = !carom_actor_is_null(def->parent), walks = def->movement == CAROM_WALK;
    if (def->type == CAROM_DYNAMIC && !child && def->movement != CAROM_PUSH && def->shape &&
        carom_shape_describe(def->shape)->surface)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "a mesh or heightfield may move only with movement = \"push\"; set that, "
                          "or use a hull for its shape");
    if (def->movement > CAROM_BOUNCE && def->movement_rules.count > 0)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "a movement table holds only \"stop\", \"slide\" and \"bounce\"; "
                          "write movement = \"%s\" on its own",
                          walks ? "walk" : "push");
    if (!carom_is_zero(def->carried_velocity) && (!walks || child || def->type == CAROM_STATIC))
        return CAROM_FAIL(error, CAROM_INVALID,
                          "only a walker has a carried_velocity; set velocity instead, or make it "
                          "dynamic with movement = \"walk\"");
    if (def->lock == CAROM_LOCK_NONE) return CAROM_OK;
    if ((fields & (CAROM_FIELD_PARENT | CAROM_FIELD_LOCK)) && carom_is_alive(actors, def->parent) &&
        carom_traits_at(actors, carom_root_of(actors, def->parent.index))->lock != def->lock)
        return CAROM_FAIL(
            error, CAROM_INVALID,
            "a child goes where its parent does; give its root the same lock, or take "
            "the lock off the child");
    carom_vec up = carom_direction(def->walk_up);
    if ((walks || !carom_fields_are_default(def, CAROM_FIELD_WALK_UP)) &&
        carom_length(carom_without(up, carom_locked_axis(def->lock))) < LEAST_UP)
        return CAROM_FAIL(
            error, CAROM_INVALID,
            "walk_up is along the locked axis \"%c\", so it could never step or fall; "
            "lock another axis, change walk_up, or use movement = \"slide\"",
            'x' + (int)def->lock - CAROM_LOCK_X);
    return CAROM_OK;
}

static bool has_pusher_below(const carom_actors *actors, uint32_t top) {
    if (!carom_is(carom_body_at(actors, top), CAROM_IS_PARENT)) return false;
    for (uint32_t slot = carom_next_descendant(actors, top, top); slot != CAROM_NO_SLOT;
         slot = carom_next_descendant(actors, top, slot))
        if (carom_is(carom_body_at(actors, slot), CAROM_IS_PUSHER)) return true;
    return false;
}

/// Nothing stops a child pusher, so nothing may stop its root.
static carom_status check_child_pushers(const carom_actors *actors, uint32_t slot,
                                        const carom_actor_def *def, carom_error *error) {
    bool child = carom_is_alive(actors, def->parent), pushes = def->movement == CAROM_PUSH;
    if (!(child && pushes) && !has_pusher_below(actors, slot)) return CAROM_OK;
    if (child
            ? !carom_can_be_blocked(carom_body_at(actors, carom_root_of(actors, def->parent.index)))
            : pushes || def->type == CAROM_STATIC || !carom_actor_is_null(def->parent))
        return CAROM_OK;
    return CAROM_FAIL(
        error, CAROM_INVALID,
        "a child with movement = \"push\" needs a root that nothing stops; give the "
        "root movement = \"push\" or make it static, or leave \"push\" off the child to "
        "make it a trigger");
}

carom_status carom_check_actor(const carom_actors *actors, uint32_t slot,
                               const carom_actor_def *def, uint64_t fields,
                               const carom_transform *placed, carom_error *error) {
    if (def->type == CAROM_STATIC) CAROM_TRY(check_static(actors, slot, def, error));
    if ((fields & CAROM_FIELD_PARENT) && would_loop(actors, slot, def->parent))
        return CAROM_FAIL(error, CAROM_INVALID,
                          "parent would make a cycle: an actor cannot be its own ancestor");
    if (fields & (CAROM_FIELD_PARENT | CAROM_FIELD_TYPE | CAROM_FIELD_MOVEMENT))
        CAROM_TRY(check_child_pushers(actors, slot, def, error));
    CAROM_TRY(check_movement(actors, def, fields, error));
    CAROM_TRY(carom_check_vec(placed->position, CAROM_MAX_COORDINATE, "world position", error));
    CAROM_TRY(check_scaled(def->shape, placed->scale, "scale", error));
    return check_descendants(actors, slot, placed->scale, error);
}
