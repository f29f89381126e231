// One round of the soak: who is in it, and what the judge knows of each over the last tick.
// Positions are relative to the scene's origin, but for those in `before`.
#pragma once
#include "soak/level.h"

enum { RUNNERS = 30, PUSHERS = 6, TRIGGERS = 4, MOVERS = RUNNERS + PUSHERS + TRIGGERS, SITES = 3 };

/// Deeper than this is inside: an edge may stand out by a seam.
#define INSIDE 1.001e-4
/// A contact ends at a wider gap than this.
#define RELEASE 1.001e-3

typedef struct {
    carom_transform transform;
    solid body;
    carom_actor ground;
} pose;

/// A runner (which can be blocked), a pusher or a trigger.
typedef struct {
    carom_actor actor;
    solid shape;
    carom_actor_def before; ///< As the tick began, after it was steered.
    pose start, end;
    carom_bounds swept; ///< Holds all that it passed through, with a centimetre to spare.
    double travel;      ///< The length of its origin's path.
    double snap;        ///< The most that its path dropped at once.

    carom_vec heading;
    carom_vec keyframed;       ///< The spin that `pose_to` gives it, tick by tick.
    bool posed;                ///< It moves by `pose_to`.
    bool resized, has_way_out; ///< In this tick.
    bool driven; ///< A pusher or a higher runner may have moved it, perhaps through others.
    bool crushed_by[PUSHERS], overlaps[TRIGGERS];
    bool spent; ///< It is to be replaced, so that one fault counts once.
} mover;

/// Fault, and what is printed for it.
#define SOAK_FAULTS(X)                                                                             \
    X(NOT_FINITE, "is not finite")                                                                 \
    X(THROUGH, "went through a surface")                                                           \
    X(ESCAPED, "left a closed room")                                                               \
    X(IN_LEVEL, "is inside the level")                                                             \
    X(IN_RUNNER, "is inside another")                                                              \
    X(IN_PUSHER, "is inside a pusher, with no crush")                                              \
    X(FAR_SIDE, "is on the far side of a pusher")                                                  \
    X(ONE_WAY, "sank into a one-way deck")                                                         \
    X(ROOMY_CRUSH, "was crushed with room to spare")                                               \
    X(NO_WAY_OUT, "grew and did not take a way out")                                               \
    X(OFF_PLANE, "moved along its locked axis")                                                    \
    X(HOVERS, "is clear of its ground")                                                            \
    X(STUCK, "is stuck")                                                                           \
    X(OUTRUNS, "outran its steering")                                                              \
    X(OUTRUNS_DECK, "outran its steering on a deck")                                               \
    X(OPPOSES, "went against its steering")                                                        \
    X(SNAPPED, "was snapped down more than a step")                                                \
    X(OUT_OF_TURN, "had a begin or an end out of turn")                                            \
    X(WRONG_OVERLAP, "has overlap events that do not match where it is")

#define SOAK_FAULT_NAME(name, text) FAULT_##name,
typedef enum { SOAK_FAULTS(SOAK_FAULT_NAME) FAULT_KINDS } fault_kind;

/// Sums over the rounds of one scene.
typedef struct {
    const char *scene;
    size_t actor_ticks, paces, hits, overlaps, crushes, faults[FAULT_KINDS];
} tally;

typedef struct {
    scene scene;
    test_rng rng;
    unsigned number;
    const level *level;
    tally *tally;
    bool throng;            ///< All the runners press toward the first site.
    carom_vec sites[SITES]; ///< Points on the ground round which the movers gather.
    mover movers[MOVERS];   ///< Runners, then pushers, then triggers.
} soak_round;

static inline bool is_crushed(const mover *m) {
    for (int i = 0; i < PUSHERS; i++)
        if (m->crushed_by[i]) return true;
    return false;
}

/// `v`, less its part along the mover's locked axis.
static inline carom_vec in_plane(const mover *m, carom_vec v) {
    carom_lock lock = m->before.lock;
    return V(lock == CAROM_LOCK_X ? 0 : v.x, lock == CAROM_LOCK_Y ? 0 : v.y,
             lock == CAROM_LOCK_Z ? 0 : v.z);
}

static inline bool is_one_way(const mover *m) {
    return !carom_is_zero(m->before.one_way);
}
