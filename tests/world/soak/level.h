// The static part of a soak's scene: a real level from a file, or a generated one.
#pragma once
#include "oracle/soup.h"

typedef struct {
    CAROM_ARRAY(carom_actor_def) pieces; ///< In the order of the soup's.
    soup surface;
    bool closed; ///< A room round (0, 0, 0), which nothing can leave.
} level;

/// A closed room's floor is at 0, and it reaches this far in X and Z, both ways.
#define ROOM 8.0

/// The scene owns the shapes of these two.
level level_of_wedges(scene *s, test_rng *rng);
/// Uneven ground with ledges, rocks, stairs, creases and overhangs: as solids, or as one mesh.
level level_of_rough_ground(scene *s, test_rng *rng);
/// Borrows the shape.
level level_of_shape(carom_shape *shape);
void level_free(level *l);
