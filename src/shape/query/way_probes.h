// The questions that the search for a way out asks of its pairs. The moves that leave one pair
// overlapping are a convex set, and so are those that one pair bars. So what holds of a pair at the
// corners of a cone of directions holds throughout the cone.
#pragma once
#include "math/plane_solver.h"
#include "shape/query/way_out.h"

typedef struct {
    const carom_way_query *query;
    size_t effort; ///< Grows with each question, and with each pair that it finds overlapping.
} carom_way_probe;

/// The directions between some corners, all of unit length. With one corner it is a ray.
typedef struct {
    carom_vec axis, corners[3];
    int count;
} carom_cone;

/// Of the pairs that overlap after the move `at`, finds the separating plane that `at` fails most.
/// Each pair's plane is that of its gap after the move `anchor`. Returns by how much it fails, or 0
/// if the shape is clear there.
double carom_probe_plane(carom_way_probe *probe, carom_vec at, carom_vec anchor,
                         carom_plane *plane);
/// Given that no move in the cone that is shorter than `radius` is clear, a length of which one
/// more pair proves the same. For a ray, it is `radius` only if the shape is clear there.
double carom_probe_cone(carom_way_probe *probe, const carom_cone *cone, double radius);
/// Whether one pair bars every move in the cone that is at least `radius` long.
bool carom_probe_barred(carom_way_probe *probe, const carom_cone *cone, double radius);
