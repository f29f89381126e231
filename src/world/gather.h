// Looking round a mover for its touches, and ahead of it for the next.
#pragma once
#include "world/touch.h"

/// Fills the scratch with the touches, to within CAROM_CONTACT_RELEASE, that the mover would have
/// at `position`, in an order that depends on ids alone.
void carom_gather(carom_scratch *scratch, carom_mover *mover, carom_vec position);
/// Whether a walker that is `ahead` of `position` would have its head in one of the blockers near
/// `position`. It keeps the scratch's touches.
bool carom_is_in_ceiling(carom_scratch *scratch, carom_mover *mover, carom_vec position,
                         carom_vec ahead);

/// The region in which the mover finds its touches, as it goes from `position` by `delta`.
carom_bounds carom_mover_sweep(const carom_mover *mover, carom_vec position, carom_vec delta);
/// How long the mover can go from `position` at `velocity` before the obstacle asks something of
/// it, or INFINITY if that is over `seconds`. It stops `gap` short.
double carom_time_to(carom_scratch *scratch, carom_mover *mover, carom_vec position,
                     carom_vec velocity, double seconds, const carom_obstacle *obstacle,
                     double gap);
/// The share of `delta`, from 0 to 1, that the mover can go from `position` with all else still.
double carom_probe(carom_scratch *scratch, carom_mover *mover, carom_vec position, carom_vec delta);
