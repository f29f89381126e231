#include "shape/query/caster.h"
#include "shape/query/impact.h"

void carom_caster_of_shape(carom_caster *caster, const carom_placed *shape, carom_vec delta) {
    CAROM_ASSERT(shape->shape->info.convex);
    carom_caster_of_ray(caster, shape->position, delta);
    carom_placed centred = {shape->shape, CAROM_VEC_ZERO, shape->basis, false};
    caster->piece = carom_piece_at(&centred, 0);
    caster->box = carom_convex_bounds(&caster->piece);
    caster->ray = caster->piece.radius == 0 && carom_is_zero(carom_bounds_size(caster->box));
    if (caster->ray) caster->from = carom_add(caster->from, caster->box.min);
}

static inline bool cast_plainly(carom_caster *caster, const carom_placed *target, double limit,
                                carom_impact *impact) {
    return caster->ray ? carom_caster_cast_ray(caster, target, limit, impact)
                       : carom_caster_cast_shape(caster, target, limit, impact);
}

/// Whether `impact` is more than an internal edge: a copy of the cast, raised by CAROM_SEAM off the
/// surfaces that it runs along, must hit too. May move `impact` on to what that copy hits.
static __attribute__((noinline)) bool stands_out(const carom_caster *caster,
                                                 const carom_placed *target, double limit,
                                                 carom_impact *impact) {
    double length = carom_length(caster->delta);
    if (length < sqrt(DBL_MIN)) return true;
    carom_vec lift =
        carom_scale(carom_normalized(carom_across(caster->away, caster->delta)), CAROM_SEAM);
    // From the rim of a mesh, a ray down the side hits the top, which is the more level.
    if (impact->fraction == 0 && impact->triangle != CAROM_NO_INDEX &&
        impact->normal.y * CAROM_SEAM > fabs(lift.y))
        return true;
    carom_caster raised = *caster;
    carom_impact met;
    raised.delta = lift;
    if (cast_plainly(&raised, target, 1, &met)) return true;
    raised.from = carom_add(caster->from, lift);
    raised.delta = caster->delta;
    lift = carom_sub(raised.from, caster->from); // As rounding left it.
    // The raised copy meets a ramp later than the cast does.
    if (!cast_plainly(&raised, target, 1 + CAROM_LOOK_AHEAD / length, &met)) return false;
    if (met.inside || (met.part == impact->part && met.triangle == impact->triangle)) return true;
    // Back down the side that the copy met, to the cast's own line.
    double back = carom_dot(lift, met.normal) / carom_dot(caster->delta, met.normal);
    if ((met.fraction + back - impact->fraction) * length <= CAROM_OVERLAP_DEPTH) return true;
    met.fraction += back;
    met.point = carom_add_scaled(carom_sub(met.point, lift), caster->delta, back);
    if ((met.fraction - limit) * length > (limit == 1 ? CAROM_NOISE : 0)) return false;
    met.fraction = carom_least(met.fraction, limit);
    *impact = met;
    return true;
}

bool carom_caster_cast(carom_caster *caster, const carom_placed *target, double limit,
                       carom_impact *impact) {
    if (!caster->lifted) return cast_plainly(caster, target, limit, impact);
    carom_caster spare = *caster; // The lift must stay the same for every target.
    return cast_plainly(&spare, target, limit, impact) &&
           (impact->inside || stands_out(caster, target, limit, impact));
}

bool carom_caster_cast_alone(carom_caster *caster, const carom_placed *target, double limit,
                             carom_impact *impact) {
    return carom_caster_cast(caster, target, limit, impact) &&
           (!carom_caster_lift(caster) || carom_caster_cast(caster, target, limit, impact));
}

bool carom_pair_sweep(const carom_placed *a, carom_vec delta, const carom_placed *b, double limit,
                      carom_impact *impact) {
    carom_caster caster;
    carom_caster_of_shape(&caster, a, delta);
    return carom_caster_cast_alone(&caster, b, limit, impact);
}

bool carom_placed_raycast(const carom_placed *placed, carom_vec from, carom_vec delta, double limit,
                          carom_impact *impact) {
    carom_caster caster;
    carom_caster_of_ray(&caster, from, delta);
    return carom_caster_cast_alone(&caster, placed, limit, impact);
}
