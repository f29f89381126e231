// A contact set: all that one mover touches, or nearly does, at one place and moment. The narrow
// phase fills it and the velocity solver marks it. Nothing in this folder writes to an actor.
#pragma once
#include "shape/convex/core.h"
#include "world/actors/actors.h"
#include "world/contact/upright.h"

/// Pieces nearer than this hold a mover back.
#define CAROM_TOUCHING (2 * CAROM_SKIN)
/// How far a mover may drift to or from a turning surface that it follows, before it is set right.
#define CAROM_DRIFT (0.3 * CAROM_SLOP)
/// Speeds below this, in metres a second, are rounding.
#define CAROM_STILL 1e-7
/// The cosine of 30 degrees: normals farther apart belong to different faces.
#define CAROM_SAME_FACE 0.8660254037844386
/// The cosine of about 2 degrees: planes nearer than this to parallel may be flush.
#define CAROM_PARALLEL 0.9994

enum { CAROM_MOST_SEPARATORS = 6 };

/// A velocity that changes steadily from some moment to the end of the pass. If it heads into a
/// plane at neither end, it never does, so a whole parabola is solved by solving those two.
typedef struct {
    carom_vec now, end;
} carom_motion;

typedef enum { CAROM_AT_NOW, CAROM_MIDWAY, CAROM_AT_END } carom_moment;

/// A blocker, as one mover finds it at one moment.
typedef struct {
    carom_actor actor;
    uint64_t id;
    bool dynamic, pusher;
    bool mover;                ///< It is moving, and can be blocked in turn. If so:
    bool jammed;               ///< it has no room to be shoved,
    carom_motion shove;        ///< or it is being shoved at this velocity.
    carom_motion carry, borne; ///< Its ground's velocity, and as much of that as it is getting.
    bool rider;                ///< It stands on the mover.
    bool in_step; ///< It rides the mover or its deck, and so will be carried just as the mover is.
    bool yields, outranks; ///< By priority, it gives way to the mover, or the mover to it.
    bool frozen;           ///< It counts as still, and cannot be shoved.
    bool one_way;          ///< It or the mover has a one-way rule.
    carom_vec front;       ///< Its own `one_way`.
    carom_placed placed;
    carom_motion motion;
    carom_sweep sweep; ///< The same, with its spin, about a pivot in world space.
    bool turns;        ///< That spin moves its surface, which a sphere's does not.
    double until;      ///< It keeps that motion until then, unless it is blocked.
    double inradius;   ///< Of the thinnest piece of either that can be blocked.
} carom_obstacle;

/// The planes that separate two pieces, besides that of their nearest points. Only
/// what is behind internal_edges.h looks inside.
typedef struct {
    carom_vec normals[CAROM_MOST_SEPARATORS]; ///< Facing the mover.
    size_t count;
    size_t faces;  ///< How many of those, from the first, are faces of the obstacle's piece.
    unsigned held; ///< A bit for each that is the plane of one of the mover's contacts.
    double seam;   ///< How far a plane may fail to separate them.
} carom_separators;

/// A contact candidate: one piece of a mover, near one piece of an obstacle.
typedef struct {
    size_t obstacle;         ///< An index into the set's `obstacles`.
    carom_convex own, piece; ///< Relative to the mover's position.
    carom_gap gap;           ///< With the mover as `a`.
    carom_separators separators;
    carom_vec swing; ///< The velocity that the obstacle's spin gives the point that touches.
    bool leaving;    ///< They are moving apart, so it says nothing of later velocities.
    bool passable; ///< It asks nothing: a crushed mover is too deep in the pusher to be held by it.
    bool underfoot; ///< A walker goes over it.
    bool dull;      ///< A movement rule says that the mover does not bounce off it.

    // What the solver made of it.
    bool blocking, bounced;
    carom_vec normal; ///< Of the plane that blocked.
} carom_candidate;

typedef struct {
    carom_candidate *items; ///< In an order that depends on ids alone.
    size_t count, capacity;
    CAROM_ARRAY(carom_obstacle) obstacles;
    carom_vec up; ///< The mover's, as its `lock` is.
    carom_lock lock;
    double force; ///< What shoves the mover moves all that have a lower priority than this.
} carom_contact_set;

/// A blocking contact that lasts from pass to pass. The actor that was blocked keeps it.
typedef struct {
    carom_contact contact; ///< With no `material`.
    uint32_t own_part;
    bool ground;   ///< It lasts for as long as the walker keeps its ground.
    bool parted;   ///< It has opened only because the mover left a curve by the tangent.
    uint8_t grace; ///< For how many more ends of a pass it may stay parted.
    bool recent;   ///< It began at this very moment.
} carom_persistent_contact;

typedef CAROM_ARRAY(carom_persistent_contact) carom_persistent_contacts;

static inline void carom_contact_set_free(carom_contact_set *set,
                                          const carom_allocator *allocator) {
    CAROM_RELEASE(allocator, &set->obstacles);
    CAROM_RELEASE(allocator, set);
}

static inline const carom_obstacle *carom_obstacle_at(const carom_contact_set *set,
                                                      const carom_candidate *candidate) {
    return &set->obstacles.items[candidate->obstacle];
}

static inline bool carom_is_touching(const carom_candidate *candidate) {
    double gap = candidate->gap.distance;
    return (gap <= CAROM_TOUCHING ||
            (gap <= CAROM_TOUCHING + CAROM_DRIFT && !carom_is_zero(candidate->swing))) &&
           !candidate->passable;
}

static inline bool carom_touches_mover(const carom_contact_set *set) {
    for (size_t i = 0; i < set->count; i++)
        if (carom_is_touching(&set->items[i]) && carom_obstacle_at(set, &set->items[i])->mover)
            return true;
    return false;
}

/// Whether the pieces are inside each other by more than rounding.
static inline bool carom_is_penetrating(const carom_candidate *candidate) {
    return candidate->gap.distance < -CAROM_NOISE;
}

/// The deepest of those that are, or NULL.
static inline const carom_candidate *carom_deepest_candidate(const carom_contact_set *set) {
    const carom_candidate *deepest = NULL;
    for (size_t i = 0; i < set->count; i++)
        if (carom_is_penetrating(&set->items[i]) &&
            (!deepest || set->items[i].gap.distance < deepest->gap.distance))
            deepest = &set->items[i];
    return deepest;
}

static inline double carom_speed_rounding(carom_vec velocity) {
    return CAROM_STILL + 1e-14 * (fabs(velocity.x) + fabs(velocity.y) + fabs(velocity.z));
}

/// Zero in place of a velocity that is only rounding.
static inline carom_vec carom_unless_still(carom_vec velocity) {
    return carom_length(velocity) < CAROM_STILL / 2 ? CAROM_VEC_ZERO : velocity;
}

/// Whether it has a say in the velocity at that moment.
static inline bool carom_constrains(const carom_candidate *candidate, carom_moment moment) {
    return carom_is_touching(candidate) && !(moment == CAROM_AT_END && candidate->leaving);
}

/// `moment` is one of its two ends.
static inline carom_vec *carom_velocity_at(carom_motion *motion, carom_moment moment) {
    return moment == CAROM_AT_NOW ? &motion->now : &motion->end;
}

static inline carom_vec carom_motion_at(const carom_motion *motion, carom_moment moment) {
    return moment == CAROM_AT_NOW   ? motion->now
           : moment == CAROM_AT_END ? motion->end
                                    : carom_lerp(motion->now, motion->end, 0.5);
}

static inline carom_motion carom_motion_sum(carom_motion a, carom_motion b) {
    return (carom_motion){carom_add(a.now, b.now), carom_add(a.end, b.end)};
}

static inline bool carom_is_steady(carom_motion motion) {
    return carom_equal(motion.now, motion.end);
}

static inline bool carom_is_still(carom_motion motion) {
    return carom_is_zero(motion.now) && carom_is_zero(motion.end);
}

/// A lower mover makes room for the mover's spin, unless a greater force is shoving it.
static inline bool carom_yields_to_spin(const carom_obstacle *obstacle) {
    return obstacle->yields && carom_is_still(obstacle->shove);
}

static inline bool carom_set_is_static(const carom_contact_set *set) {
    for (size_t i = 0; i < set->obstacles.count; i++)
        if (set->obstacles.items[i].dynamic) return false;
    return true;
}

/// Whether every obstacle keeps its velocity.
static inline bool carom_set_is_steady(const carom_contact_set *set) {
    for (size_t i = 0; i < set->obstacles.count; i++)
        if (!carom_is_steady(set->obstacles.items[i].motion) ||
            !carom_is_steady(set->obstacles.items[i].shove))
            return false;
    return true;
}

/// The velocity of the obstacle's point that touches.
static inline carom_vec carom_surface_velocity(const carom_candidate *candidate,
                                               const carom_obstacle *obstacle,
                                               carom_moment moment) {
    return carom_add(carom_motion_at(&obstacle->motion, moment), candidate->swing);
}
