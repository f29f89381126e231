// The nearest vector to a wanted one that lies on the right side of a few planes. Velocities and
// ways out of a blocker are both found this way.
#pragma once
#include "carom/vec.h"
#include <stddef.h>

#define CAROM_MOST_PLANES 16

/// Asks that `dot(v, normal)` be at least `least`. The normal is of unit length.
typedef struct {
    carom_vec normal;
    double least;
} carom_plane;

typedef struct {
    carom_vec wanted, nearest;
    double rounding; ///< A plane may be missed by this much.
    carom_plane planes[CAROM_MOST_PLANES];
    size_t count;
} carom_plane_solver;

static inline void carom_plane_solver_start(carom_plane_solver *solver, carom_vec wanted,
                                            double rounding) {
    solver->wanted = solver->nearest = wanted;
    solver->rounding = rounding;
    solver->count = 0;
}

/// Adds a plane that `nearest` fails, and finds `nearest` again. False if the solver is full, or if
/// no vector suits all of its planes.
bool carom_plane_solver_add(carom_plane_solver *solver, carom_plane plane);
