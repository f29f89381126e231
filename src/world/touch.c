#include "world/touch.h"
#include "shape/convex/core.h"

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

double carom_touch_clearance(const carom_touch *touch, carom_vec plane) {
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
           carom_touch_clearance(touch, carom_normalized(aside)) >= -touch->seam;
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

/// Whether one of the first `count` planes is that near to `plane`.
static bool has_plane(const carom_touch *touch, size_t count, carom_vec plane, double cosine) {
    for (size_t i = 0; i < count; i++)
        if (carom_dot(touch->faces[i], plane) > cosine) return true;
    return false;
}

static void add_plane(carom_touch *touch, carom_vec plane, double lean) {
    if (touch->face_count == CAROM_MOST_FACES || carom_is_zero(plane) ||
        carom_dot(plane, touch->gap.normal) < lean)
        return;
    if (has_plane(touch, touch->face_count, plane, 1 - 1e-14)) return;
    if (carom_touch_clearance(touch, plane) >= -touch->seam)
        touch->faces[touch->face_count++] = plane;
}

/// Adds the faces of `piece` that the other piece clears. `side` turns them toward the mover.
static void add_faces(carom_touch *touch, const carom_convex *piece, double side) {
    size_t count = carom_convex_face_count(piece);
    double lean = count > SIMPLE_FACE_COUNT ? FACE_LEAN : ANY_LEAN;
    // The faces of a box or a triangle come in opposite pairs.
    bool paired = piece->core != CAROM_CORE_HULL;
    for (size_t i = 0; i < count; i += paired ? 2 : 1) {
        carom_vec plane = carom_times_sign(carom_convex_face_normal(piece, i), side);
        add_plane(touch, plane, lean);
        if (paired) add_plane(touch, carom_negate(plane), lean);
    }
}

void carom_touch_borrow(carom_touch *touch, carom_vec face) {
    if (!has_plane(touch, touch->sides, face, CAROM_PARALLEL)) add_plane(touch, face, ANY_LEAN);
}

// Each contact holds only the plane nearest its own. A side of the mover that is nearly parallel
// to a wall parts it from the next tile as well, but would steer it off the wall.
void carom_touch_keep_to(carom_touch *touch, carom_vec surface) {
    double nearest = CAROM_PARALLEL;
    unsigned bit = 0;
    for (size_t i = 0; i < touch->face_count; i++) {
        double agreement = carom_dot(touch->faces[i], surface);
        if (agreement <= nearest) continue;
        nearest = agreement;
        bit = 1U << i;
    }
    touch->held |= bit;
}

void carom_touch_add_planes(carom_touch *touch, const carom_mover *mover,
                            const carom_obstacle *obstacle) {
    // Two movers must list their planes alike, or a tie could let each pass by a different one.
    bool first = obstacle->mover && mover->id < obstacle->mover->id;
    bool round = touch->own.core < CAROM_CORE_TRIANGLE;
    if (first && !round) add_faces(touch, &touch->own, -1);
    add_faces(touch, &touch->piece, 1);
    if (!obstacle->mover) touch->sides = touch->face_count;
    if (!obstacle->mover && touch->piece.core == CAROM_CORE_TRIANGLE)
        for (size_t i = 0; i < mover->holds.count; i++)
            carom_touch_borrow(touch, mover->holds.items[i].contact.normal);
    if (!first && !round) add_faces(touch, &touch->own, -1);
    for (size_t i = 0; !obstacle->mover && i < mover->holds.count; i++)
        carom_touch_keep_to(touch, mover->holds.items[i].contact.normal);
}
