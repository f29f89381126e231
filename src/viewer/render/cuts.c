#include "viewer/render/cuts.h"
#include "math/linear.h"

#define GROUND_COSINE 0.5 ///< A surface that faces up by more than this is ground, not a wall.

static bool is_in_hole(const carom_peephole *hole, const carom_lens *lens, carom_vec point,
                       carom_vec normal) {
    carom_vec out = carom_sub(point, hole->center), axis = carom_lens_sight(lens, hole->center);
    bool is_ground = normal.y > GROUND_COSINE && carom_dot(normal, out) <= 0;
    if (is_ground || (point.y < hole->sill && lens->eye.y > hole->sill)) return false;
    return carom_dot(out, axis) < 0 && carom_length(carom_cross(out, axis)) < hole->radius;
}

bool carom_cuts_remove(const carom_cuts *cuts, const carom_lens *lens, carom_vec point,
                       carom_vec normal) {
    bool removed = carom_dot(point, cuts->normal) > cuts->offset;
    for (int i = 0; i < CAROM_PEEPHOLES; i++)
        removed |= is_in_hole(&cuts->holes[i], lens, point, normal);
    return removed;
}
