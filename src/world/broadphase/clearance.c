#include "world/broadphase/clearance.h"
#include "shape/convex/core.h"

/// Beyond the distance at which a blocker gives an actor a mover.
static const double CLEARANCE = 5 * CAROM_CONTACT_RELEASE;

/// A triangle that is near the box is tried by its plane alone, which is far quicker than its gap.
static bool is_apart(void *box, const carom_convex *piece) {
    if (piece->core != CAROM_CORE_TRIANGLE) return carom_convex_gap(box, piece).distance > 0;
    carom_vec normal = carom_triangle_normal(&piece->axes);
    return fabs(carom_dot(carom_add(piece->center, piece->axes.x), normal)) >
           carom_core_reach(box, normal);
}

bool carom_is_clear_of(const carom_actors *actors, uint32_t slot, carom_bounds box) {
    const carom_body *body = carom_body_at(actors, slot);
    if (!carom_bounds_overlap(box, carom_body_bounds(body))) return true;
    if (carom_is(body, CAROM_IS_ALIGNED_BOX)) return false;
    carom_vec middle = carom_bounds_center(box), half = carom_scale(carom_bounds_size(box), 0.5);
    carom_convex piece = {CAROM_CORE_BOX, .axes = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
    carom_placed placed = carom_placed_at(actors, slot);
    return carom_placed_pieces(&placed, middle, (carom_bounds){carom_negate(half), half}, is_apart,
                               &piece) &&
           carom_is_zero(carom_placed_rise(&placed, middle));
}

static double ticks_to_close(double gap, double stride) {
    if (gap <= 0) return 0;
    return stride > 0 ? gap / stride : INFINITY;
}

/// At most the strides of `delta` after which the boxes first touch.
static double ticks_apart(carom_bounds moving, carom_vec delta, carom_bounds still) {
    carom_vec ahead = carom_sub(still.min, moving.max), behind = carom_sub(moving.min, still.max);
    return carom_greatest_part(carom_vec_most(
        (carom_vec){ticks_to_close(ahead.x, delta.x), ticks_to_close(ahead.y, delta.y),
                    ticks_to_close(ahead.z, delta.z)},
        (carom_vec){ticks_to_close(behind.x, -delta.x), ticks_to_close(behind.y, -delta.y),
                    ticks_to_close(behind.z, -delta.z)}));
}

uint8_t carom_ticks_unblocked(const carom_broadphase *broad, const carom_actors *actors,
                              uint32_t slot, carom_bounds reach, carom_vec delta, uint8_t most) {
    reach = carom_bounds_grown(reach, CLEARANCE);
    carom_edges edges = carom_edges_of(&broad->cache, slot);
    for (size_t i = 0; i < edges.count && most > 0; i++) {
        if (edges.items[i].response != CAROM_BLOCK) continue;
        const carom_body *other = carom_body_at(actors, edges.items[i].other);
        if (carom_is(other, CAROM_IS_DYNAMIC)) return 0;
        double ticks = ceil(ticks_apart(reach, delta, carom_body_bounds(other)));
        if (ticks >= most) continue;
        // Each look at a shape is to serve as many ticks as it can.
        while (most > ticks &&
               !carom_is_clear_of(actors, edges.items[i].other,
                                  carom_bounds_swept(reach, carom_scale(delta, most - 1))))
            most /= 4;
        if (most < ticks) most = (uint8_t)ticks;
    }
    return most;
}

bool carom_only_overlaps_statics(const carom_broadphase *broad, const carom_actors *actors,
                                 uint32_t slot) {
    carom_edges edges = carom_edges_of(&broad->cache, slot);
    for (size_t i = 0; i < edges.count; i++)
        if (edges.items[i].response == CAROM_BLOCK ||
            carom_is(carom_body_at(actors, edges.items[i].other), CAROM_IS_DYNAMIC))
            return false;
    return true;
}

bool carom_pairs_stand_clear(const carom_broadphase *broad, const carom_actors *actors,
                             uint32_t slot, carom_bounds box) {
    box = carom_bounds_grown(box, CLEARANCE);
    carom_edges edges = carom_edges_of(&broad->cache, slot);
    for (size_t i = 0; i < edges.count; i++) {
        uint32_t other = edges.items[i].other;
        if (edges.items[i].response != CAROM_IGNORE && !carom_is_clear_of(actors, other, box))
            return false;
    }
    return true;
}
