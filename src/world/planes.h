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
} carom_planes;

static inline void carom_planes_start(carom_planes *set, carom_vec wanted, double rounding) {
    set->wanted = set->nearest = wanted;
    set->rounding = rounding;
    set->count = 0;
}

/// Adds a plane that `nearest` fails, and finds `nearest` again. False if the set is full, or if
/// no vector suits all of its planes.
bool carom_planes_add(carom_planes *set, carom_plane plane);
