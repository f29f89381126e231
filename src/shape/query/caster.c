#include "shape/query/caster.h"
#include "shape/query/impact.h"

void carom_caster_of_shape(carom_caster *shot, const carom_placed *shape, carom_vec delta) {
    CAROM_ASSERT(shape->shape->info.convex);
    carom_caster_of_ray(shot, shape->position, delta);
    carom_placed centred = {shape->shape, CAROM_VEC_ZERO, shape->basis};
    shot->piece = carom_piece_at(&centred, 0);
    shot->box = carom_convex_bounds(&shot->piece);
    shot->ray = shot->piece.radius == 0 && carom_is_zero(carom_bounds_size(shot->box));
    if (shot->ray) shot->from = carom_add(shot->from, shot->box.min);
}

static inline bool cast_plainly(carom_caster *shot, const carom_placed *target, double limit,
                                carom_impact *impact) {
    return shot->ray ? carom_ray_cast(shot, target, limit, impact)
                     : carom_sweep_cast(shot, target, limit, impact);
}

/// Judges the `impact` of a shot by a twin that flies a seam clear of the surfaces under it.
static __attribute__((noinline)) bool stands_out(const carom_caster *shot,
                                                 const carom_placed *target, double limit,
                                                 carom_impact *impact) {
    double length = carom_length(shot->delta);
    if (length < sqrt(DBL_MIN)) return true;
    carom_vec lift =
        carom_scale(carom_normalized(carom_across(shot->away, shot->delta)), CAROM_SEAM);
    // From the rim of a mesh, a ray down the side hits the top, which is the more level.
    if (impact->fraction == 0 && impact->triangle != CAROM_NO_INDEX &&
        impact->normal.y * CAROM_SEAM > fabs(lift.y))
        return true;
    carom_caster twin = *shot;
    carom_impact met;
    twin.delta = lift;
    if (cast_plainly(&twin, target, 1, &met)) return true;
    twin.from = carom_add(shot->from, lift);
    twin.delta = shot->delta;
    lift = carom_sub(twin.from, shot->from); // As rounding left it.
    // The twin meets a ramp later than the shot does.
    if (!cast_plainly(&twin, target, 1 + CAROM_LOOK_AHEAD / length, &met)) return false;
    if (met.inside || (met.part == impact->part && met.triangle == impact->triangle)) return true;
    // Back down the side that the twin met, to the shot's own line.
    double back = carom_dot(lift, met.normal) / carom_dot(shot->delta, met.normal);
    if ((met.fraction + back - impact->fraction) * length <= CAROM_OVERLAP_DEPTH) return true;
    met.fraction += back;
    met.point = carom_add_scaled(carom_sub(met.point, lift), shot->delta, back);
    if ((met.fraction - limit) * length > (limit == 1 ? CAROM_NOISE : 0)) return false;
    met.fraction = carom_least(met.fraction, limit);
    *impact = met;
    return true;
}

bool carom_caster_cast(carom_caster *shot, const carom_placed *target, double limit,
                       carom_impact *impact) {
    if (!shot->lifted) return cast_plainly(shot, target, limit, impact);
    carom_caster spare = *shot; // The lift must stay the same for every target.
    return cast_plainly(&spare, target, limit, impact) &&
           (impact->inside || stands_out(shot, target, limit, impact));
}

bool carom_caster_cast_alone(carom_caster *shot, const carom_placed *target, double limit,
                             carom_impact *impact) {
    return carom_caster_cast(shot, target, limit, impact) &&
           (!carom_caster_lift(shot) || carom_caster_cast(shot, target, limit, impact));
}

bool carom_pair_sweep(const carom_placed *a, carom_vec delta, const carom_placed *b, double limit,
                      carom_impact *impact) {
    carom_caster shot;
    carom_caster_of_shape(&shot, a, delta);
    return carom_caster_cast_alone(&shot, b, limit, impact);
}

bool carom_placed_raycast(const carom_placed *placed, carom_vec from, carom_vec delta, double limit,
                          carom_impact *impact) {
    carom_caster shot;
    carom_caster_of_ray(&shot, from, delta);
    return carom_caster_cast_alone(&shot, placed, limit, impact);
}
