#include "world/ground.h"
#include "world/holds.h"
#include "world/scratch.h"

/// Of the walkable faces that hold the contact point, the one nearest the contact's normal.
static bool find_face(const carom_touch *touch, double limit, carom_ground *ground) {
    size_t count = carom_convex_face_count(&touch->piece);
    ground->face = ground->slope;
    // A round surface has no faces, and on any peak the walker's own flat sole will do.
    if (count == 0 || ground->slope.y > CAROM_PARALLEL) return ground->slope.y >= limit;
    double best = 0;
    for (size_t i = 0; i < count; i++) {
        carom_vec face = carom_convex_face_normal(&touch->piece, i);
        double agreement = carom_dot(face, ground->slope);
        if (face.y < limit || agreement <= best ||
            carom_convex_extent(&touch->piece, face) - carom_dot(touch->gap.point_b, face) >
                CAROM_SEAM)
            continue;
        best = agreement;
        ground->face = face;
    }
    return best > 0;
}

bool carom_judge_ground(const carom_mover *mover, const carom_touch *touch, carom_ground *ground) {
    *ground = (carom_ground){.touch = touch, .slope = carom_touch_plane_toward(touch, CAROM_UP)};
    double limit = mover->ground_limit;
    if (touch->passable || ground->slope.y < CAROM_LEAST_SUPPORT ||
        !find_face(touch, limit, ground))
        return false;
    double sunk = carom_dot(touch->gap.point_b, ground->face) +
                  carom_convex_extent(&touch->own, carom_negate(ground->face));
    ground->rise = sunk / ground->face.y;
    bool low = ground->rise <= mover->traits->step_height + CAROM_SEAM;
    ground->gentle = low && ground->slope.y >= limit;
    return low || ground->slope.y >= limit;
}

carom_ground carom_find_ground(carom_scratch *scratch, const carom_mover *mover, double gap) {
    carom_ground best = {0};
    double best_score = -INFINITY;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        carom_touch *touch = &scratch->touches.items[i];
        carom_ground ground;
        if (touch->gap.distance > gap || !carom_judge_ground(mover, touch, &ground)) continue;
        touch->underfoot = ground.gentle;
        // What it really touches comes first, then the ground that it had, then the flattest.
        uint32_t slot = carom_obstacle_at(scratch, touch)->slot;
        bool same = carom_actor_equal(mover->footing.ground, carom_handle_at(scratch->world, slot));
        double score = 4 * carom_touch_holds(touch) + 2 * same + ground.slope.y;
        if (score <= best_score) continue;
        best_score = score;
        best = ground;
    }
    return best;
}

/// The velocity of a pusher at the point that the walker stands on. Its turning is spread over the
/// pass, so that a walker that stands still ends the pass exactly on the same spot.
static carom_vec carry_of(const carom_scratch *scratch, const carom_mover *mover,
                          const carom_obstacle *obstacle) {
    const carom_mover *pusher = carom_mover_of(scratch->world, obstacle->slot);
    if (!obstacle->pusher || !pusher) return CAROM_VEC_ZERO;
    if (pusher->turns == 0) return obstacle->motion.travel;
    const carom_waypoint *start = &pusher->path.items[0];
    carom_quat turn = carom_quat_multiply(pusher->rotation, carom_quat_inverse(start->rotation));
    carom_vec feet = carom_bounds_center(mover->box);
    feet.y = mover->box.min.y;
    carom_vec arm = carom_sub(carom_add(mover->path.items[0].position, feet), start->position);
    // A surface tilts in steps, and then lifts the walker or is snapped down to.
    carom_vec swing = carom_level(carom_sub(carom_quat_rotate(turn, arm), arm));
    return carom_add_scaled(obstacle->motion.travel, swing, 1 / scratch->world->pass.duration);
}

void carom_stand_on(carom_scratch *scratch, carom_mover *mover, const carom_ground *ground,
                    carom_vec velocity) {
    const carom_obstacle *obstacle = carom_obstacle_at(scratch, ground->touch);
    carom_holds_note(scratch, mover, ground->touch, ground->face, velocity, 0);
    mover->footing.ground = carom_handle_at(scratch->world, obstacle->slot);
    mover->footing.ground_normal = ground->face;
    mover->footing.carry = carry_of(scratch, mover, obstacle);
    mover->lifted = mover->roamed = 0;
    carom_holds_anchor(mover);
}
