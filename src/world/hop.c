#include "world/hop.h"
#include "shape/convex/core.h"
#include "world/gather.h"
#include "world/scratch.h"

/// The way over the touch, off a surface that the mover is at. Zero if it is no seam in the way.
static carom_vec way_over(const carom_scratch *scratch, const carom_mover *mover,
                          const carom_touch *touch) {
    const carom_obstacle *obstacle = carom_obstacle_at(scratch, touch);
    if (touch->seam == CAROM_SEAM || obstacle->mover || !carom_touch_holds(touch))
        return CAROM_VEC_ZERO;
    carom_vec relative = carom_sub(mover->plan.motion.travel, obstacle->motion.travel);
    carom_vec plane;
    if (carom_touch_closing(touch, relative, &plane) <= carom_speed_rounding(relative))
        return CAROM_VEC_ZERO;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *near = &scratch->touches.items[i];
        carom_vec surface = carom_convex_nearest_face(&near->piece, near->gap.normal);
        if (carom_is_zero(surface)) continue;
        double gap = carom_least(carom_touch_clearance(near, surface), CAROM_SKIN);
        if (gap < -near->seam) continue;
        double clearance = carom_touch_clearance(touch, surface);
        if (clearance < -touch->seam && gap - clearance < CAROM_SEAM)
            return carom_scale(surface, CAROM_SKIN - clearance);
    }
    return CAROM_VEC_ZERO;
}

void carom_hop_seam(carom_scratch *scratch, carom_mover *mover) {
    carom_vec hop = CAROM_VEC_ZERO;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        carom_vec way = way_over(scratch, mover, &scratch->touches.items[i]);
        if (carom_dot(way, way) > carom_dot(hop, hop)) hop = way;
    }
    if (carom_is_zero(hop)) return;
    carom_vec position = carom_mover_position(mover, scratch->now);
    if (carom_probe(scratch, mover, position, hop) < 1) return;
    carom_mover_jump(scratch, mover, hop);
    carom_gather(scratch, mover, mover->position);
}
