// A touch between a mover and a blocker, and what it asks of the mover's velocity.
//
// Seams are dealt with here. Two pieces that touch are parted by more than one plane: besides the
// plane of their nearest points, every face of either that the other clears to within a seam.
// Keeping out of any one of those is enough, so a mover takes whichever it heads into least. On a
// tiled floor that is always a tile's top, never its side.
#pragma once
#include "world/obstacle.h"

/// Pieces nearer than this hold a mover back.
#define CAROM_TOUCHING (2 * CAROM_SKIN)
#define CAROM_MOST_FACES 6
/// The cosine of 30 degrees: normals farther apart belong to different faces.
#define CAROM_SAME_FACE 0.8660254037844386
/// The cosine of about 2 degrees: planes nearer than this to parallel may be flush.
#define CAROM_PARALLEL 0.9994

/// One piece of a mover, near one piece of an obstacle.
typedef struct {
    size_t obstacle;                   ///< In the scratch's `obstacles`.
    carom_convex own, piece;           ///< Relative to the mover's position.
    carom_gap gap;                     ///< With the mover as `a`.
    carom_vec faces[CAROM_MOST_FACES]; ///< The other planes that part them, facing the mover.
    size_t face_count;
    size_t sides;  ///< How many of those, from the first, are known to be faces of `piece`.
    double seam;   ///< The obstacle's.
    unsigned held; ///< A bit for each of `faces` that is the plane of a contact of the mover's.
    bool passable; ///< It asks nothing: a crushed mover is too deep in the pusher to be held by it.

    // What the solver made of it.
    bool blocking, bounced;
    bool underfoot; ///< A walker goes over it.
    carom_vec plane;
} carom_touch;

/// Which of an obstacle's velocities a mover's is set against.
typedef enum { CAROM_AT_NOW, CAROM_AT_TRAVEL, CAROM_AT_END } carom_moment;

/// What a velocity is held to.
typedef struct {
    carom_moment moment;
    bool forced;      ///< Pushers, and the movers that they shove, make it get out of their way.
    carom_vec shove;  ///< To this extent, it need not mind movers that can be shoved in turn.
    bool overbearing; ///< It need not mind those at all.
} carom_terms;

/// Fills in `faces`, `sides` and `held`, which start empty, for pieces that are touching.
void carom_touch_add_planes(carom_touch *touch, const carom_mover *mover,
                            const carom_obstacle *obstacle);

/// Gives the touch of a triangle the face of a neighbour, if that parts them too. The rim of an
/// upright triangle may be all that shows of the next tile, and has no face for the floor that it
/// is flush with.
void carom_touch_borrow(carom_touch *touch, carom_vec face);

/// Notes in `held` that the mover is on a surface with this normal.
void carom_touch_keep_to(carom_touch *touch, carom_vec surface);

/// How far the mover's piece is clear of the other along `plane`, which faces the mover.
double carom_touch_clearance(const carom_touch *touch, carom_vec plane);
/// How fast the two close, by the plane that they close least by.
double carom_touch_closing(const carom_touch *touch, carom_vec relative, carom_vec *plane);
/// The one of the touch's planes that is nearest to `direction`.
carom_vec carom_touch_plane_toward(const carom_touch *touch, carom_vec direction);
/// By how much `velocity` fails the touch, or 0 if it does not. If it does, the touch asks that
/// `dot(velocity, *plane)` be at least `*least`.
double carom_touch_excess(const carom_touch *touch, const carom_obstacle *obstacle,
                          const carom_terms *terms, carom_vec velocity, carom_vec *plane,
                          double *least);

/// The terms that a mover's travel has been fitted to.
static inline carom_terms carom_terms_of(const carom_plan *plan) {
    return (carom_terms){.moment = CAROM_AT_TRAVEL, .forced = !plan->jammed, .shove = plan->shove};
}

static inline bool carom_touch_holds(const carom_touch *touch) {
    return touch->gap.distance <= CAROM_TOUCHING && !touch->passable;
}

/// Whether the piece is a triangle, and the mover clears neither side of it.
static inline bool carom_touch_is_rim(const carom_touch *touch) {
    return touch->piece.core == CAROM_CORE_TRIANGLE && touch->sides == 0;
}

/// Whether the pieces are inside each other by more than rounding.
static inline bool carom_touch_is_inside(const carom_touch *touch) {
    return touch->gap.distance < -CAROM_NOISE;
}

/// Whether they are inside each other by more than a seam.
static inline bool carom_touch_is_deep(const carom_touch *touch) {
    return touch->gap.distance < -touch->seam;
}

static inline double carom_speed_rounding(carom_vec velocity) {
    return CAROM_STILL + 1e-14 * (fabs(velocity.x) + fabs(velocity.y) + fabs(velocity.z));
}
