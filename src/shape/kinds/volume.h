// The inside of a closed mesh. Positions are relative to an origin, as in search.h.
//
// A mesh is closed if, once vertices at one place are welded, each edge has an even number of
// triangles. Winding plays no part. Each connected shell holds the points from which a ray crosses
// it an odd number of times. Shells that cut through each other are united, and one that lies
// within another is a cavity.
#pragma once
#include "shape/kinds/search.h"

/// Sets `info.closed` of a mesh whose clusters are built, and finds its shells if so.
carom_status carom_volume_build(carom_shape *shape, carom_error *error);

static inline bool carom_has_volume(const carom_placed *placed) {
    return placed->solid && placed->shape->info.closed;
}

/// Whether the leaf is a volume that holds the point. On its surface, either answer may come.
bool carom_volume_holds(const carom_placed *leaf, carom_vec point);
/// Whether a ray from a point, in a closed mesh's own space, crosses an odd number of the triangles
/// of the shells that `counts` accepts. It need go no farther than out of `bounds`.
bool carom_volume_parity(const carom_shape *shape, carom_vec point, carom_bounds bounds,
                         bool (*counts)(const carom_shell *shell, const carom_shell *given),
                         const carom_shell *given);
