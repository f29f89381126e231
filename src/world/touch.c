#include "world/touch.h"
#include "base/sort.h"
#include "world/scratch.h"

/// How far a piece's box is grown to find its touches: the contact distance, and room for padding.
static const double NEARBY = CAROM_CONTACT_RELEASE + CAROM_SEAM;
/// A face that leans farther than this from the true normal is tried only on simple pieces.
static const double FACE_LEAN = 0.99;
enum { SIMPLE_FACE_COUNT = 64 };

carom_vec carom_touch_plane_toward(const carom_touch *touch, carom_vec direction) {
    carom_vec best = touch->face_count > 0 ? touch->faces[0] : touch->gap.normal;
    for (size_t i = 1; i < touch->face_count; i++)
        if (carom_dot(touch->faces[i], direction) > carom_dot(best, direction))
            best = touch->faces[i];
    return best;
}

double carom_touch_closing(const carom_touch *touch, carom_vec relative, carom_vec *plane) {
    // The true normal can let a mover pass, but a face is what stops it: near a seam the true
    // normal leans, and would deflect it.
    *plane = touch->gap.normal;
    double closing = -carom_dot(relative, *plane);
    if (closing <= carom_speed_rounding(relative)) return closing;
    *plane = carom_touch_plane_toward(touch, relative);
    return -carom_dot(relative, *plane);
}

double carom_touch_excess(const carom_touch *touch, const carom_obstacle *obstacle,
                          const carom_terms *terms, carom_vec velocity, carom_vec *plane,
                          double *least) {
    const carom_motion *motion = &obstacle->motion;
    carom_vec theirs = terms->moment == CAROM_AT_NOW      ? motion->now
                       : terms->moment == CAROM_AT_TRAVEL ? motion->travel
                                                          : motion->end;
    double rounding = carom_speed_rounding(velocity);
    if (carom_touch_closing(touch, carom_sub(velocity, theirs), plane) <= rounding) return 0;

    // A blocker that draws away is a wall at its speed, and one that comes on is a still wall.
    double oncoming = carom_dot(theirs, *plane);
    double insisted = obstacle->pusher ? oncoming : 0;
    *least = carom_least(0, oncoming);
    if (obstacle->mover) {
        insisted = carom_least(oncoming, carom_dot(obstacle->mover->plan.shove, *plane));
        if (!obstacle->mover->plan.jammed)
            *least = terms->overbearing ? -INFINITY
                                        : carom_least(*least, carom_dot(terms->shove, *plane));
    }
    if (terms->forced && insisted > 0) *least = insisted;
    double excess = *least - carom_dot(velocity, *plane);
    return excess > rounding ? excess : 0;
}

/// Adds the faces of `piece` that `other` clears. `side` turns their normals toward the mover.
static void add_faces(carom_touch *touch, const carom_convex *piece, const carom_convex *other,
                      double side, double seam) {
    size_t count = carom_convex_face_count(piece);
    double lean = count > SIMPLE_FACE_COUNT ? FACE_LEAN : -0.5;
    for (size_t i = 0; i < count && touch->face_count < CAROM_MOST_FACES; i++) {
        carom_vec outward = carom_convex_face_normal(piece, i);
        carom_vec plane = side < 0 ? carom_negate(outward) : outward;
        if (carom_is_zero(plane) || carom_dot(plane, touch->gap.normal) < lean) continue;
        double clearance = -carom_convex_extent(other, carom_negate(outward)) -
                           carom_convex_extent(piece, outward);
        if (clearance < -seam) continue;
        if (touch->face_count == 0 || !carom_equal(carom_touch_plane_toward(touch, plane), plane))
            touch->faces[touch->face_count++] = plane;
    }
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
    return touch->gap.distance >= -obstacle->seam &&
           one_way_blocks(a, touch, &obstacle->placed, theirs, 1) &&
           one_way_blocks(a, touch, &self, mine, -1) &&
           carom_pair_gap(&self, &obstacle->placed).distance >= -obstacle->seam;
}

/// Measures the mover's piece, moved by `offset`, against `piece`. False if they are no touch.
static bool measure(const approach *a, const carom_convex *piece, carom_vec offset,
                    carom_touch *touch) {
    const carom_obstacle *obstacle = a->obstacle;
    touch->own = a->own;
    touch->own.center = carom_add(a->own.center, offset);
    touch->gap = carom_convex_gap(&touch->own, piece);
    if (touch->gap.distance > CAROM_CONTACT_RELEASE) return false;
    touch->piece = *piece;
    touch->face_count = 0;
    touch->blocking = touch->bounced = touch->underfoot = false;
    bool inside = touch->gap.distance < -obstacle->seam;
    if (!inside && touch->gap.distance <= CAROM_TOUCHING) {
        // Two movers must list their planes alike, or a tie could let each pass by a different one.
        bool first = obstacle->mover && a->mover->id < obstacle->mover->id;
        if (first) add_faces(touch, &touch->own, piece, -1, obstacle->seam);
        add_faces(touch, piece, &touch->own, 1, obstacle->seam);
        if (!first) add_faces(touch, &touch->own, piece, -1, obstacle->seam);
    }
    const carom_footing *footing = &a->mover->footing;
    touch->passable =
        inside && obstacle->pusher &&
        carom_actor_equal(footing->crusher, carom_handle_at(a->scratch->world, obstacle->slot)) &&
        carom_dot(footing->crush_normal, touch->gap.normal) < CAROM_SAME_FACE;
    return !obstacle->one_way || one_ways_block(a, touch, offset);
}

/// Takes up one of the mover's pieces, and returns its box.
static carom_bounds take_own(approach *a, size_t index) {
    a->own = a->mover->pieces.items[index];
    a->own.radius += a->obstacle->pad;
    return carom_convex_bounds(&a->own);
}

static double keep_touch(void *context, const carom_convex *piece, double limit) {
    const approach *a = context;
    carom_scratch *scratch = a->scratch;
    if (!CAROM_RESERVE(&scratch->world->allocator, &scratch->touches, scratch->touches.count + 1)) {
        scratch->out_of_memory = true;
        return -1;
    }
    carom_touch *touch = &scratch->touches.items[scratch->touches.count];
    touch->obstacle = scratch->obstacles.count - 1;
    scratch->touches.count += measure(a, piece, CAROM_VEC_ZERO, touch);
    carom_nearby_note(&scratch->nearby, &touch->gap);
    return limit;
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

void carom_gather(carom_scratch *scratch, carom_mover *mover, carom_vec position) {
    carom_bounds region = carom_mover_sweep(mover, position, CAROM_VEC_ZERO);
    scratch->obstacles.count = scratch->touches.count = 0;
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
        for (size_t i = 0; i < mover->pieces.count; i++)
            carom_nearby_visit(scratch, mover, &obstacle, position,
                               carom_bounds_grown(take_own(&a, i), CAROM_CONTACT_RELEASE),
                               CAROM_VEC_ZERO, CAROM_CONTACT_RELEASE, keep_touch, &a);
    }
    carom_sort(scratch->touches.items, scratch->touches.count, sizeof(carom_touch), touch_precedes,
               scratch->obstacles.items);
}

static double meet_piece(void *context, const carom_convex *piece, double limit) {
    approach *a = context;
    // The full path is cast whatever the limit, so that no bit depends on the order of pieces.
    double fraction = carom_convex_cast(&a->own, a->delta, piece, a->gap, 1);
    limit = carom_least(limit, a->fraction);
    if (fraction > limit) return limit;
    carom_touch touch;
    if (!measure(a, piece, carom_scale(a->delta, fraction), &touch) || touch.passable) return limit;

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
    for (size_t i = 0; i < mover->pieces.count; i++)
        carom_nearby_visit(scratch, mover, obstacle, position,
                           carom_bounds_grown(take_own(&a, i), CAROM_TOUCHING), a.delta, gap,
                           meet_piece, &a);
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
