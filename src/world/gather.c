#include "world/gather.h"
#include "base/sort.h"
#include "shape/convex/core.h"
#include "world/nearby.h"
#include "world/scratch.h"

/// How far a piece's box is grown to find its touches: the contact distance, and room for padding.
static const double NEARBY = CAROM_CONTACT_RELEASE + CAROM_SEAM;

/// A mover that is stuck deep in a thin piece may be nearest to leaving it by the side. It is held
/// by the face that its centre is over instead, so that it cannot sink through.
static void keep_side(carom_touch *touch, const carom_mover *mover, carom_vec offset) {
    carom_convex center = {.core = CAROM_CORE_POINT,
                           .center = carom_add(carom_bounds_center(mover->box), offset)};
    carom_gap gap = carom_convex_gap(&center, &touch->piece);
    carom_vec face = carom_convex_nearest_face(&touch->piece, gap.normal);
    if (gap.distance > 0 && carom_dot(face, gap.normal) > CAROM_PARALLEL) touch->gap.normal = face;
}

/// The pieces of one obstacle, met by one piece of a mover.
typedef struct {
    carom_scratch *scratch;
    carom_mover *mover;
    const carom_obstacle *obstacle;
    carom_vec position, velocity;
    carom_convex own;
    carom_vec delta; ///< Of a cast: the mover's, as the obstacle sees it.
    double gap, fraction;
    bool roofed;
} approach;

static bool holds_contact(const carom_mover *mover, uint32_t slot) {
    for (size_t i = 0; i < mover->holds.count; i++)
        if (mover->holds.items[i].contact.other.index == slot) return true;
    return false;
}

/// Whether the one-way rule of the actor at `placed`, if it has one, lets the touch block.
/// `side` is 1 for the obstacle's rule and -1 for the mover's own.
static bool one_way_blocks(const approach *a, carom_touch *touch, const carom_placed *placed,
                           carom_vec one_way, double side) {
    if (carom_is_zero(one_way)) return true;
    carom_vec front = carom_scale(carom_normalized(carom_mat_apply(&placed->basis, one_way)), side);
    carom_vec plane = carom_touch_plane_toward(touch, front);
    double facing = carom_dot(plane, front);
    bool arrives = carom_dot(carom_sub(a->velocity, a->obstacle->motion.travel), front) < 0;
    touch->faces[0] = plane;
    touch->face_count = 1;
    touch->sides = 0;
    return facing > CAROM_PARALLEL ||
           (facing > CAROM_ONE_WAY_LEAN && (arrives || holds_contact(a->mover, a->obstacle->slot)));
}

static bool one_ways_block(const approach *a, carom_touch *touch, carom_vec offset) {
    const carom_world *world = a->scratch->world;
    const carom_obstacle *obstacle = a->obstacle;
    carom_vec theirs = carom_extras_at(world, obstacle->slot)->one_way;
    carom_vec mine = a->mover->traits->one_way;
    carom_placed self =
        carom_posed(world, a->mover->slot, carom_add(a->position, offset), a->mover->rotation);
    return !carom_touch_is_deep(touch) && one_way_blocks(a, touch, &obstacle->placed, theirs, 1) &&
           one_way_blocks(a, touch, &self, mine, -1) &&
           carom_pair_gap(&self, &obstacle->placed).distance >= -obstacle->seam;
}

/// A triangle borrows the faces of the mover's contacts. As the mover lands it has none yet, so one
/// that may be the side of a tile borrows the face that it is landing on.
static void borrow_landings(carom_touch *touch, const carom_mover *mover,
                            const carom_obstacle *obstacle) {
    const double upright = 0.1;
    if (mover->landing_count == 0 || touch->piece.core != CAROM_CORE_TRIANGLE ||
        !carom_touch_holds(touch) || carom_touch_is_deep(touch) || obstacle->mover ||
        obstacle->one_way)
        return;
    carom_vec normal = carom_convex_face_normal(&touch->piece, 0);
    for (size_t i = 0; i < mover->landing_count; i++)
        if (fabs(carom_dot(normal, mover->landings[i])) < upright)
            carom_touch_borrow(touch, mover->landings[i]);
}

/// Fills in a touch that has its `own`, which is the mover's piece moved by `offset`, and its
/// `gap`. False if it blocks nothing, because of a one-way rule.
static bool describe(const approach *a, const carom_convex *piece, carom_vec offset,
                     carom_touch *touch) {
    const carom_obstacle *obstacle = a->obstacle;
    touch->piece = *piece;
    touch->face_count = touch->sides = 0;
    touch->held = 0;
    touch->blocking = touch->bounced = touch->underfoot = false;
    touch->seam = obstacle->seam;
    bool inside = carom_touch_is_deep(touch);
    if (!inside && touch->gap.distance <= CAROM_TOUCHING)
        carom_touch_add_planes(touch, a->mover, obstacle);
    if (inside && a->mover->footing.stuck && !a->scratch->escaping && !obstacle->pusher)
        keep_side(touch, a->mover, offset);
    const carom_footing *footing = &a->mover->footing;
    touch->passable =
        inside && obstacle->pusher &&
        carom_actor_equal(footing->crusher, carom_handle_at(a->scratch->world, obstacle->slot)) &&
        carom_dot(footing->crush_normal, touch->gap.normal) < CAROM_SAME_FACE;
    return !obstacle->one_way || one_ways_block(a, touch, offset);
}

/// Takes up one of the mover's pieces, to find what comes `within` some distance of it.
static carom_vicinity take_own(approach *a, size_t index, double within) {
    a->own = a->mover->pieces.items[index];
    a->own.radius += a->obstacle->pad;
    carom_bounds box = a->mover->pieces.count == 1 ? a->mover->box : carom_convex_bounds(&a->own);
    return (carom_vicinity){
        a->obstacle, a->position, &a->own,
        carom_bounds_grown(box, a->obstacle->pad + carom_most(within, CAROM_TOUCHING)), within};
}

static void keep_touch(void *context, const carom_convex *piece, const carom_gap *gap) {
    const approach *a = context;
    carom_scratch *scratch = a->scratch;
    if (!CAROM_RESERVE(&scratch->world->allocator, &scratch->touches, scratch->touches.count + 1)) {
        scratch->out_of_memory = true;
        return;
    }
    carom_touch *touch = &scratch->touches.items[scratch->touches.count];
    touch->obstacle = scratch->obstacles.count - 1;
    touch->own = a->own;
    touch->gap = *gap;
    scratch->touches.count += describe(a, piece, CAROM_VEC_ZERO, touch);
}

static bool touch_precedes(const void *context, const void *first, const void *second) {
    const carom_obstacle *obstacles = context;
    const carom_touch *a = first;
    const carom_touch *b = second;
    if (a->obstacle != b->obstacle)
        return obstacles[a->obstacle].body->id < obstacles[b->obstacle].body->id;
    if (a->own.part != b->own.part) return a->own.part < b->own.part;
    if (a->piece.part != b->piece.part) return a->piece.part < b->piece.part;
    return a->piece.triangle < b->piece.triangle;
}

static void note_landing(carom_mover *mover, carom_vec face) {
    for (size_t i = 0; i < mover->landing_count; i++)
        if (carom_dot(mover->landings[i], face) > CAROM_PARALLEL) return;
    if (mover->landing_count < CAROM_MOST_LANDINGS) mover->landings[mover->landing_count++] = face;
}

/// Finds the faces that the mover touches and has no contact with yet, and lends them.
static void find_landings(carom_scratch *scratch, carom_mover *mover) {
    carom_touch *touches = scratch->touches.items;
    for (size_t i = 0; i < scratch->touches.count; i++)
        if (touches[i].sides > 0 && !touches[i].held) note_landing(mover, touches[i].faces[0]);
    for (size_t i = 0; i < scratch->touches.count; i++)
        borrow_landings(&touches[i], mover, carom_obstacle_at(scratch, &touches[i]));
}

void carom_gather(carom_scratch *scratch, carom_mover *mover, carom_vec position) {
    carom_bounds region = carom_mover_sweep(mover, position, CAROM_VEC_ZERO);
    scratch->obstacles.count = scratch->touches.count = 0;
    mover->landing_count = 0;
    carom_obstacle obstacle;
    approach a = {.scratch = scratch,
                  .mover = mover,
                  .obstacle = &obstacle,
                  .position = position,
                  .velocity = mover->plan.motion.travel};
    for (size_t cursor = 0;
         carom_next_obstacle(scratch, mover, region, true, &cursor, &obstacle);) {
        if (!CAROM_KEEP(scratch, &scratch->obstacles, obstacle)) break;
        scratch->pairs_tested++;
        for (size_t i = 0; i < mover->pieces.count; i++) {
            carom_vicinity vicinity = take_own(&a, i, CAROM_CONTACT_RELEASE);
            carom_nearby_gaps(scratch, mover, &vicinity, keep_touch, &a);
        }
    }
    if (scratch->touches.count < 2) return;
    carom_sort(scratch->touches.items, scratch->touches.count, sizeof(carom_touch), touch_precedes,
               scratch->obstacles.items);
    find_landings(scratch, mover);
}

static void note_roof(void *context, const carom_convex *piece, const carom_gap *gap) {
    // The edges of the next stairs may lean over a round walker too, but less, or lower down.
    const double overhead = -0.5;
    approach *a = context;
    a->roofed |= gap->distance < -CAROM_TOUCHING - a->obstacle->pad && gap->normal.y < overhead &&
                 gap->point_b.y > a->mover->box.min.y + a->mover->traits->step_height;
    (void)piece;
}

bool carom_is_in_ceiling(carom_scratch *scratch, carom_mover *mover, carom_vec position,
                         carom_vec ahead) {
    // To look ahead for more actors would take it out of its claim at every stair.
    carom_bounds region = carom_mover_sweep(mover, position, CAROM_VEC_ZERO);
    region.min.y = carom_least(region.min.y + mover->traits->step_height, region.max.y);
    carom_obstacle obstacle;
    approach a = {.mover = mover, .obstacle = &obstacle, .position = carom_add(position, ahead)};
    for (size_t at = 0; carom_next_obstacle(scratch, mover, region, false, &at, &obstacle);) {
        for (size_t i = 0; !obstacle.one_way && i < mover->pieces.count; i++) {
            carom_vicinity vicinity = take_own(&a, i, 0);
            carom_nearby_gaps(scratch, mover, &vicinity, note_roof, &a);
        }
    }
    return a.roofed;
}

static double meet_piece(void *context, const carom_convex *piece, double limit) {
    approach *a = context;
    // The full path is cast whatever the limit, so that no bit depends on the order of pieces.
    double fraction = carom_convex_cast(&a->own, a->delta, piece, a->gap, 1);
    limit = carom_least(limit, a->fraction);
    if (fraction > limit) return limit;
    carom_vec offset = carom_scale(a->delta, fraction);
    carom_touch touch;
    touch.own = carom_convex_moved(&a->own, offset, 1);
    touch.gap = carom_convex_gap(&touch.own, piece);
    if (touch.gap.distance > CAROM_CONTACT_RELEASE || !describe(a, piece, offset, &touch) ||
        touch.passable)
        return limit;
    // Looking ahead must allow all that looking round did, or the mover would be stopped for ever.
    borrow_landings(&touch, a->mover, a->obstacle);

    carom_terms terms = carom_terms_of(&a->mover->plan);
    if (a->obstacle->frozen) terms.shove = CAROM_VEC_ZERO;
    carom_vec plane;
    double least = 0;
    if (carom_touch_excess(&touch, a->obstacle, &terms, a->velocity, &plane, &least) == 0) {
        a->mover->grazed = true;
        return limit;
    }
    a->fraction = fraction;
    return fraction;
}

double carom_time_to(carom_scratch *scratch, carom_mover *mover, carom_vec position,
                     carom_vec velocity, double seconds, const carom_obstacle *obstacle,
                     double gap) {
    approach a = {.scratch = scratch,
                  .mover = mover,
                  .obstacle = obstacle,
                  .position = position,
                  .velocity = velocity,
                  .delta = carom_scale(carom_sub(velocity, obstacle->motion.travel), seconds),
                  .gap = gap,
                  .fraction = INFINITY};
    if (carom_is_zero(a.delta)) return INFINITY;
    for (size_t i = 0; i < mover->pieces.count; i++) {
        carom_vicinity vicinity = take_own(&a, i, gap);
        carom_nearby_along(scratch, mover, &vicinity, a.delta, meet_piece, &a);
    }
    return a.fraction * seconds;
}

carom_bounds carom_mover_sweep(const carom_mover *mover, carom_vec position, carom_vec delta) {
    return carom_bounds_grown(carom_bounds_swept(carom_bounds_moved(mover->box, position), delta),
                              NEARBY);
}

double carom_probe(carom_scratch *scratch, carom_mover *mover, carom_vec position,
                   carom_vec delta) {
    carom_bounds region = carom_mover_sweep(mover, position, delta);
    double share = 1;
    carom_obstacle obstacle;
    for (size_t cursor = 0; carom_next_obstacle(scratch, mover, region, false, &cursor, &obstacle);)
        share = carom_least(
            share, carom_time_to(scratch, mover, position, delta, 1, &obstacle, CAROM_SKIN));
    return share;
}
