#include "world/actors/rules.h"
#include "world/actors/family.h"

static const double LEAST_SCALE = 1e-9;
/// How far the components of a scale may differ, as a ratio, and still count as uniform.
static const double SCALE_ROUNDING = 1e-9;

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

carom_status carom_check_actor(const carom_actors *actors, uint32_t slot,
                               const carom_actor_def *def, const carom_transform *placed,
                               carom_error *error) {
    if (def->type == CAROM_STATIC) CAROM_TRY(check_static(actors, slot, def, error));
    if (would_loop(actors, slot, def->parent))
        return CAROM_FAIL(error, CAROM_INVALID,
                          "parent would make a cycle: an actor cannot be its own ancestor");
    if (def->type == CAROM_DYNAMIC && def->movement != CAROM_PUSH && def->shape &&
        carom_shape_describe(def->shape)->surface)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "a mesh or heightfield may move only with movement = \"push\"; set that, "
                          "or use a hull for its shape");
    CAROM_TRY(carom_check_vec(placed->position, CAROM_MAX_COORDINATE, "world position", error));
    CAROM_TRY(check_scaled(def->shape, placed->scale, "scale", error));
    return check_descendants(actors, slot, placed->scale, error);
}
