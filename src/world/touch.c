#include "world/touch.h"
#include "base/sort.h"
#include "shape/core.h"
#include "world/scratch.h"

/// How far a piece's box is grown to find its touches: the contact distance, and room for padding.
static const double NEARBY = CAROM_CONTACT_RELEASE + CAROM_SEAM;
/// A face that leans farther than this from the true normal is tried only on simple pieces.
static const double FACE_LEAN = 0.99;
static const double ANY_LEAN = -0.5;
enum { SIMPLE_FACE_COUNT = 64 };

/// Ties go by axis, which is the same from both sides of a pair and whichever was spawned first.
static bool is_nearer(carom_vec a, carom_vec b, carom_vec direction) {
    double lead = carom_dot(a, direction) - carom_dot(b, direction);
    if (lead != 0) return lead > 0;
    return fabs(a.y) != fabs(b.y) ? fabs(a.y) > fabs(b.y) : fabs(a.x) > fabs(b.x);
}

carom_vec carom_touch_plane_toward(const carom_touch *touch, carom_vec direction) {
    carom_vec best = touch->face_count > 0 ? touch->faces[0] : touch->gap.normal;
    for (size_t i = 1; i < touch->face_count; i++)
        if (is_nearer(touch->faces[i], best, direction)) best = touch->faces[i];
    return best;
}

/// How far the mover's piece is clear of the other along `plane`, which faces the mover.
static double clearance_along(const carom_touch *touch, carom_vec plane) {
    return -carom_convex_extent(&touch->own, carom_negate(plane)) -
           carom_convex_extent(&touch->piece, plane);
}

/// Whether the mover only clips the piece, by less than a seam, if it goes straight on.
static bool grazes(const carom_touch *touch, carom_vec relative) {
    carom_vec normal = touch->gap.normal;
    double along = carom_dot(normal, relative) / carom_dot(relative, relative);
    carom_vec aside = carom_add_scaled(normal, relative, -along);
    // Head on, what is left of the normal is rounding.
    return carom_length(aside) > 1e-6 &&
           clearance_along(touch, carom_normalized(aside)) >= -touch->seam;
}

double carom_touch_closing(const carom_touch *touch, carom_vec relative, carom_vec *plane) {
    // The true normal can let a mover pass, but a face is what stops it: near a seam the true
    // normal leans, and would deflect it.
    double rounding = carom_speed_rounding(relative);
    *plane = touch->gap.normal;
    double closing = -carom_dot(relative, *plane);
    if (closing <= rounding) return closing;
    *plane = carom_touch_plane_toward(touch, relative);
    closing = -carom_dot(relative, *plane);
    if (closing <= rounding) return closing;
    if (!touch->held) return grazes(touch, relative) ? 0 : closing;
    // A mover that is stopped anyway keeps to the surface that it is on.
    closing = INFINITY;
    for (size_t i = 0; i < touch->face_count; i++) {
        if (!(touch->held >> i & 1) || -carom_dot(relative, touch->faces[i]) >= closing) continue;
        *plane = touch->faces[i];
        closing = -carom_dot(relative, *plane);
    }
    return closing;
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

static bool has_plane(const carom_touch *touch, carom_vec plane, double cosine) {
    return touch->face_count > 0 &&
           carom_dot(carom_touch_plane_toward(touch, plane), plane) > cosine;
}

static void add_plane(carom_touch *touch, carom_vec plane, double lean) {
    if (touch->face_count == CAROM_MOST_FACES || carom_is_zero(plane) ||
        carom_dot(plane, touch->gap.normal) < lean)
        return;
    if (has_plane(touch, plane, 1 - 1e-14)) return;
    if (clearance_along(touch, plane) >= -touch->seam) touch->faces[touch->face_count++] = plane;
}

/// Adds the faces of `piece` that the other piece clears. `side` turns them toward the mover.
static void add_faces(carom_touch *touch, const carom_convex *piece, double side) {
    size_t count = carom_convex_face_count(piece);
    for (size_t i = 0; i < count; i++) {
        carom_vec outward = carom_convex_face_normal(piece, i);
        add_plane(touch, side < 0 ? carom_negate(outward) : outward,
                  count > SIMPLE_FACE_COUNT ? FACE_LEAN : ANY_LEAN);
    }
}

static void add_planes(carom_touch *touch, const carom_mover *mover,
                       const carom_obstacle *obstacle) {
    // Two movers must list their planes alike, or a tie could let each pass by a different one.
    bool first = obstacle->mover && mover->id < obstacle->mover->id;
    if (first) add_faces(touch, &touch->own, -1);
    add_faces(touch, &touch->piece, 1);
    if (!first) add_faces(touch, &touch->own, -1);
    // The rim of an upright triangle may be all that shows of the next tile, and has no face for
    // the floor that it is flush with. The mover's contacts supply that plane.
    bool borrows = !obstacle->mover && touch->piece.core == CAROM_CORE_TRIANGLE;
    for (size_t i = 0; i < mover->holds.count && !obstacle->mover; i++) {
        carom_vec plane = mover->holds.items[i].contact.normal;
        if (borrows && !has_plane(touch, plane, CAROM_PARALLEL)) add_plane(touch, plane, ANY_LEAN);
        for (size_t k = 0; k < touch->face_count; k++)
            if (carom_dot(touch->faces[k], plane) > CAROM_PARALLEL) touch->held |= 1U << k;
    }
}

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
    touch->own = carom_convex_moved(&a->own, offset, 1);
    touch->gap = carom_convex_gap(&touch->own, piece);
    if (touch->gap.distance > CAROM_CONTACT_RELEASE) return false;
    touch->piece = *piece;
    touch->face_count = 0;
    touch->held = 0;
    touch->blocking = touch->bounced = touch->underfoot = false;
    bool inside = touch->gap.distance < -obstacle->seam;
    touch->seam = obstacle->seam;
    if (!inside && touch->gap.distance <= CAROM_TOUCHING) add_planes(touch, a->mover, obstacle);
    if (inside && a->mover->footing.stuck && !a->scratch->escaping && !obstacle->pusher)
        keep_side(touch, a->mover, offset);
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
