// Jams: islands on which many movers press on each other. Exact times cost too much there, since
// each change of course has the neighbours look again, without end. So a jam is solved once a tick.
//
// Each pair of pieces that may meet gets one separating plane. Bodies that go straight, and end the
// tick on their own sides of their planes, are there all the way, so none can enter or cross
// another. First walkers are carried with their ground. Then the shoves are found, which makes room
// for every pusher. Last, each body in turn takes the move nearest to its wish that its planes
// allow. The move that it had always suits them, so there is always an answer.
//
// A body that has more to do than slide, such as to bounce, climb a step or meet a wall, keeps only
// its carry and shove. The islands then move it in exact time, with the rest of the jam parked.
#pragma once
#include "math/plane_solver.h"
#include "world/movement/mover.h"

/// A driver that has to move in exact time must not touch those that it has shoved.
#define CAROM_JAM_BERTH (CAROM_SEAM / 2)

enum { CAROM_TALLEST_JAM_STACK = 256 }; ///< Of riders that go with the body at the bottom.

/// Movers do not fit in the processor's cache, so all that a body's neighbours read is here.
typedef struct carom_jam_body {
    carom_vec move;        ///< Its travel as it stands. It suits all of its planes.
    uint32_t first, count; ///< Its planes, in `sides`.
    uint32_t depth;        ///< How many planes from a pusher it is, or CAROM_NO_INDEX.
    uint32_t pressed;      ///< The last of the `sweeps` in which a pusher moved it.
    uint8_t setbacks;      ///< How often its carry has been cut.
    carom_lock lock;
    bool irregular; ///< Planes will not do: it is very fast, inside something, or meets a one-way
                    ///< rule.
    bool squeezed;  ///< In a large jam: it has no room, so it meets its pusher in exact time.
    bool packed;    ///< It touches another dynamic actor.
    bool driver;    ///< It shoves lower bodies.
    bool hindered;  ///< For a driver: those have too little room.
    bool pending;   ///< A search has yet to get to it.
    bool deferred;  ///< It has had its turn, and is not `solved`.
    bool solved;    ///< Its `move` is all that it does in this tick.
    bool turned;    ///< It has, in exact time, and its `pieces` are as they end.
    carom_actor actor;
    double priority;
    double force; ///< Its move shoves those that have a lower priority than this.
    carom_vec start;
    const carom_convex *pieces;
    uint32_t piece_count;
    carom_mover *mover;
    const struct carom_jam_body
        *under; ///< What it stands on, if anything in the jam is carried or shoved.
    carom_bounds claim;
    carom_vec wish;   ///< Its own travel if nothing were in its way.
    carom_vec drive;  ///< As much of that as it may shove lower bodies by,
    carom_vec driven; ///< and the move that those have made room for.
    carom_vec carry,
        carried;     ///< The travel of a walker's ground, and as much of that as it has room for.
    carom_vec shove; ///< What pushers add to that. It starts as the last tick's.
    carom_vec velocity; ///< At the end of the tick, once it is `solved`.
} carom_jam_body;

/// Asks that `dot(normal, move of a - move of b)` be at least `least`.
typedef struct {
    carom_vec normal;
    double least;
    uint32_t a, b;       ///< Bodies, in order of id. `b` is CAROM_NO_INDEX for a fixture.
    double gap;          ///< Between the pieces, at the start of the tick.
    carom_vec point;     ///< On the other's piece then, from the position of `a`.
    uint32_t own, other; ///< Indices of the pieces: in their colliders, or in `fixtures`.
    bool widened;        ///< `least` keeps a lower body clear of a driver's exact path.
    bool settled;        ///< It has been fitted to how the two move.
    bool blocks[2];      ///< It holds `a` back, or `b`.
} carom_jam_plane;

/// A piece of something that the jam cannot move: a static, a sleeper or a pusher.
typedef struct {
    carom_convex piece; ///< Where it is at the end of the tick, from the start of its plane's `a`.
    carom_vec travel;   ///< Of the point that touches.
    uint32_t slot;
} carom_jam_fixture;

/// Working memory, for one island at a time.
typedef struct {
    carom_island *island;
    CAROM_ARRAY(carom_jam_body) bodies; ///< Past them is one that never moves.
    CAROM_ARRAY(carom_convex) pieces;   ///< Copies of theirs.
    CAROM_ARRAY(carom_jam_plane) planes;
    CAROM_ARRAY(carom_jam_fixture) fixtures;
    carom_slots sides; ///< Twice the index of a plane, plus 1 for its `b`; body by body.
    carom_slots order; ///< Bodies, each after those that shove it or that it presses on.
    carom_slots stack;
    carom_slots places; ///< By the index of a mover, that of its body.
    size_t touching;    ///< Pairs of bodies.
    uint32_t sweeps;    ///< Of the search for shoves.
    double push;        ///< The farthest that a pusher or a driver comes at a body.
} carom_jam;

/// Whether it would take too long to solve it all in exact time when it has no room.
static inline bool carom_jam_is_large(const carom_jam *jam) {
    return jam->bodies.count >= 40;
}

void carom_jam_free(carom_jam *jam, const carom_allocator *allocator);

/// Finds the planes of `bodies`, which are in order of id.
/// False if the jam cannot be solved this way.
bool carom_jam_find_planes(carom_jam *jam);
/// The `carry` of a mover that has just started.
carom_vec carom_jam_carry_of(const carom_island *island, const carom_mover *mover);
/// Gives each body what it can have of that, with no other moved by it.
void carom_jam_carry(carom_jam *jam);
/// Gives each body its shove. False if there seems to be no room.
bool carom_jam_shove(carom_jam *jam);
/// Gives each body its own move, or leaves it unsolved. False if one cannot be left so.
bool carom_jam_slide(carom_jam *jam);
/// Once every `move` is final, brings the contacts of a body that is solved or shoved up to date,
/// and raises its hits.
void carom_jam_note_contacts(const carom_jam *jam, const carom_jam_body *body);

/// Once every `move` is final, cuts the `drive` of each driver that has shoved a body out of a way
/// that it did not then take. Returns whether there is one.
bool carom_jam_curb_drivers(carom_jam *jam, bool altogether);

/// At the end of a pass, stops a body of a heap that is only creeping, and is not gathering speed.
void carom_end_creep(const carom_island *island, carom_mover *mover, bool in_jam);

/// Takes another plane for the pair, if the two would miss each other in going by `relative`, and
/// it suits how they are `going` as it is.
void carom_jam_settle_plane(carom_jam *jam, carom_jam_plane *plane, carom_vec relative,
                            carom_vec going);
/// The normal of the fixture that a walker is square on, or NULL.
const carom_vec *carom_jam_ground_of(const carom_jam *jam, const carom_jam_body *body);
/// The gap between the plane's pieces, once `a` has gone by `relative` to the other.
carom_gap carom_jam_gap(const carom_jam *jam, const carom_jam_plane *plane, carom_vec relative);

/// A plane as one of its bodies sees it.
typedef struct {
    carom_jam_plane *plane;
    bool second;             ///< The body is its `b`.
    carom_vec normal;        ///< Toward the body.
    carom_jam_body *other;   ///< NULL for a fixture.
    const carom_vec *theirs; ///< The other's move, which for a fixture is zero.
} carom_jam_side;

/// It has no branch, since which side of a plane a body is on cannot be predicted.
static inline carom_jam_side carom_jam_side_of(const carom_jam *jam, const carom_jam_body *body,
                                               uint32_t index) {
    uint32_t side = jam->sides.items[body->first + index], second = side % 2;
    carom_jam_plane *plane = &jam->planes.items[side / 2];
    size_t other = plane->b ^ ((plane->a ^ plane->b) & -second), count = jam->bodies.count;
    carom_jam_body *bodies = jam->bodies.items;
    if (!bodies) __builtin_unreachable();
    return (carom_jam_side){plane, second, carom_scale(plane->normal, 1 - 2 * (int)second),
                            other < count ? &bodies[other] : NULL,
                            &bodies[other < count ? other : count].move};
}

static inline carom_vec carom_jam_unlocked(const carom_jam_body *body, carom_vec v) {
    return body->lock ? carom_without(v, carom_locked_axis(body->lock)) : v;
}

/// How a mover that has just started goes by itself.
static inline carom_motion carom_jam_own_motion(const carom_mover *mover) {
    const carom_plan *plan = &mover->plan;
    if (!carom_mover_walks(mover)) return plan->own;
    return (carom_motion){carom_level(plan->own.now, carom_up_of(mover)),
                          carom_level(plan->own.end, carom_up_of(mover))};
}

/// Whether the jam has done any of the body's motion for it.
static inline bool carom_jam_bears(const carom_jam_body *body) {
    return !carom_is_zero(body->shove) || !carom_is_zero(body->carry);
}

/// Whether the body is part of the jam, and not just near it.
static inline bool carom_jam_holds(const carom_jam_body *body) {
    return body->packed || carom_jam_bears(body);
}

/// Whether a driver that has given way goes neither back nor farther than it wished to.
static inline bool carom_jam_is_within_wish(const carom_jam_body *body, carom_vec own) {
    double length = carom_length(body->wish);
    return carom_dot(own, body->wish) >= -CAROM_SLOP / 2 * length &&
           carom_length(own) <= length + CAROM_NOISE;
}

/// How far the body is from failing the plane with this move.
static inline double carom_jam_slack(const carom_jam_side *side, carom_vec move) {
    return carom_dot(side->normal, carom_sub(move, *side->theirs)) - side->plane->least;
}

/// Whether a carry or a shove may fail the plane by so much. That never adds up from tick to tick.
static inline bool carom_jam_may_give(const carom_jam_plane *plane, double lack) {
    const double give = CAROM_SEAM / 5;
    return lack <= CAROM_NOISE || lack <= carom_least(give, plane->gap + give);
}

/// The move nearest to its `carry` plus `wish` that suits the body's planes, but for those with
/// lower bodies if it is `overbearing`. If `ground` is not NULL, the wish is level and the move
/// follows that slope. It marks the planes that block. False if nothing suits them.
bool carom_jam_fit(carom_jam *jam, carom_jam_body *body, carom_vec wish, const carom_vec *ground,
                   bool overbearing, carom_vec *move);
