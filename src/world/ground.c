#include "world/ground.h"
#include "shape/convex/core.h"
#include "world/gather.h"
#include "world/holds.h"
#include "world/scratch.h"

/// A round walker hangs below the stair that it is on, so it meets the next more than a step above
/// its feet. It may keep to an edge that is this many steps above them.
static const double STAIR_SLACK = 1.5;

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
        if (face.y < limit ||
            carom_convex_extent(&touch->piece, face) - carom_dot(touch->gap.point_b, face) >
                CAROM_SEAM)
            continue;
        // Where the contact is flatter than a face that leans its way, it is rounding a crest.
        ground->on_slope |= face.y <= ground->slope.y && agreement > face.y * ground->slope.y;
        if (agreement <= best) continue;
        best = agreement;
        ground->face = face;
    }
    return best > 0;
}

/// Whether the touch can be stood on.
static inline __attribute__((always_inline)) bool
judge(const carom_mover *mover, const carom_touch *touch, carom_ground *ground) {
    *ground = (carom_ground){.touch = touch, .slope = carom_touch_plane_toward(touch, CAROM_UP)};
    double limit = mover->ground_limit;
    if (touch->passable || ground->slope.y < CAROM_LEAST_SUPPORT) return false;
    if (touch->sides > 0 && ground->slope.y >= limit &&
        carom_equal(ground->slope, touch->faces[0])) {
        // It is square on a face, as it nearly always is.
        ground->face = ground->slope;
        ground->gentle = true;
        ground->on_slope = ground->slope.y < 1;
        return true;
    }
    double feet = -carom_convex_extent(&touch->own, carom_negate(CAROM_UP));
    if (find_face(touch, limit, ground)) {
        // A round walker touches a slope above its feet, and a flat sole on a ridge reaches under
        // the plane of the face. Neither is a step.
        double under = carom_dot(touch->gap.point_b, ground->face) +
                       carom_convex_extent(&touch->own, carom_negate(ground->face));
        if (!ground->on_slope)
            ground->rise = carom_least(under / ground->face.y, touch->gap.point_b.y - feet);
    } else {
        // A solid that is low as a whole, such as a log, is a step however steep its sides are.
        if (touch->piece.core == CAROM_CORE_TRIANGLE) return false;
        ground->face = CAROM_UP;
        ground->rise = carom_convex_extent(&touch->piece, CAROM_UP) - feet;
    }
    double step = mover->traits->step_height + CAROM_SEAM;
    bool walkable = ground->slope.y >= limit;
    ground->gentle = walkable && ground->rise <= step;
    return walkable || ground->rise <= step * (carom_mover_walks(mover) ? STAIR_SLACK : 1);
}

/// In a mesh, the far side of a crest is another triangle, whose edge looks like that of a step.
static void share_crest(carom_scratch *scratch, const carom_mover *mover,
                        const carom_touch *crest) {
    for (size_t i = 0; i < scratch->touches.count; i++) {
        carom_touch *touch = &scratch->touches.items[i];
        touch->underfoot |= carom_distance(touch->gap.point_b, crest->gap.point_b) <= CAROM_SEAM &&
                            carom_touch_plane_toward(touch, CAROM_UP).y >= mover->ground_limit;
    }
}

carom_ground carom_find_ground(carom_scratch *scratch, const carom_mover *mover, double gap) {
    carom_ground best = {0};
    double best_score = -INFINITY;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        carom_touch *touch = &scratch->touches.items[i];
        carom_ground ground;
        if (touch->gap.distance > gap || !judge(mover, touch, &ground)) continue;
        touch->underfoot = ground.gentle;
        // What it really touches comes first, then the ground that it had, then the flattest, and
        // of two that are as flat the near side of a crest.
        uint32_t slot = carom_obstacle_at(scratch, touch)->slot;
        bool same = carom_actor_equal(mover->footing.ground, carom_handle_at(scratch->world, slot));
        double score = 4 * carom_touch_holds(touch) + 2 * same + ground.slope.y +
                       (ground.on_slope ? 1 - CAROM_PARALLEL : 0);
        if (score <= best_score) continue;
        best_score = score;
        best = ground;
    }
    if (best.on_slope && scratch->touches.count > 1) share_crest(scratch, mover, best.touch);
    return best;
}

bool carom_has_headroom(carom_scratch *scratch, carom_mover *mover, carom_vec position,
                        const carom_ground *ground) {
    if (ground->rise <= CAROM_SEAM) return true;
    // The front of its sole has this far to go to be over the edge.
    const carom_touch *touch = ground->touch;
    carom_vec ahead = carom_normalized(carom_level(carom_negate(ground->slope)));
    carom_vec lowest = carom_add_scaled(carom_negate(CAROM_UP), ahead, 1e-6);
    carom_vec sole = carom_add(touch->own.center, carom_core_support(&touch->own, lowest));
    double way = carom_most(0, carom_dot(carom_sub(touch->gap.point_b, sole), ahead));
    position.y += ground->rise;
    return !carom_is_in_ceiling(scratch, mover, position, carom_scale(ahead, way));
}

/// Whether the walker has something lower than the touch to stand on.
static bool stands_below(const carom_scratch *scratch, const carom_mover *mover,
                         const carom_touch *touch) {
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_gap *gap = &scratch->touches.items[i].gap;
        if (gap->normal.y >= mover->ground_limit &&
            gap->point_b.y < touch->gap.point_b.y - CAROM_SEAM &&
            carom_dot(gap->normal, touch->gap.normal) < CAROM_PARALLEL)
            return true;
    }
    return false;
}

void carom_refuse_cramped_steps(carom_scratch *scratch, carom_mover *mover, carom_vec velocity) {
    for (size_t i = 0; i < scratch->touches.count; i++) {
        carom_touch *touch = &scratch->touches.items[i];
        carom_ground ground;
        if (touch->underfoot && carom_touch_holds(touch) &&
            carom_dot(velocity, touch->gap.normal) < 0 && stands_below(scratch, mover, touch) &&
            judge(mover, touch, &ground))
            touch->underfoot = carom_has_headroom(
                scratch, mover, carom_mover_position(mover, scratch->now), &ground);
    }
}

void carom_stand_on(carom_scratch *scratch, carom_mover *mover, const carom_ground *ground,
                    carom_vec velocity) {
    const carom_obstacle *obstacle = carom_obstacle_at(scratch, ground->touch);
    carom_holds_note(scratch, mover, ground->touch, ground->face, velocity, 0);
    mover->footing.ground = carom_handle_at(scratch->world, obstacle->slot);
    mover->footing.ground_normal = ground->face;
    mover->footing.carry = carom_obstacle_carry(scratch, mover, obstacle);
    mover->lifted = 0;
    mover->roamed = CAROM_VEC_ZERO;
    mover->sunk = ground->rise;
    carom_holds_anchor(mover);
}

/// Makes the flattest contact the ground, if its normal has more Y than `least`.
static void name_flattest(carom_mover *mover, double least) {
    mover->footing.ground = (carom_actor){0};
    for (size_t i = 0; i < mover->holds.count; i++) {
        const carom_contact *contact = &mover->holds.items[i].contact;
        if (contact->normal.y <= least || mover->holds.items[i].parted) continue;
        least = contact->normal.y;
        mover->footing.ground = contact->other;
        mover->footing.ground_normal = contact->normal;
    }
}

void carom_name_ground(carom_mover *mover) {
    const carom_motion *motion = &mover->plan.motion;
    if (mover->movement != CAROM_WALK) {
        name_flattest(mover, mover->ground_limit);
    } else if (!carom_mover_walks(mover) && mover->acceleration.y < 0 &&
               fabs(motion->travel.y) + fabs(motion->end.y) <= CAROM_STILL) {
        // It hangs in a groove between steep slopes, and must stand there to be able to jump out.
        name_flattest(mover, CAROM_LEAST_SUPPORT);
        mover->footing.ground_normal = CAROM_UP;
    }
}
