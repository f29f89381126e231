// Looking ahead of a mover, along its true path and the obstacle's, for the moment it is blocked.
#pragma once
#include "world/contact/narrow_phase.h"

/// How the mover goes on from its probe's position and velocity, to the end of the pass.
typedef struct {
    carom_vec acceleration;
    carom_vec spin;       ///< Radians a second, about its position; zero if that changes nothing.
    double seconds;       ///< To the end of the pass.
    carom_terms now, end; ///< What its velocity has been fitted to, at those two moments.
} carom_trajectory;

/// How long the mover can go before the obstacle blocks its travel or its turning, or INFINITY if
/// that is over `seconds`. It stops CAROM_SKIN short.
double carom_time_of_impact(const carom_probe *probe, const carom_trajectory *trajectory,
                            const carom_obstacle *obstacle, double seconds);
