// How an actor is stored: in a slot, split by how often a tick reads each part.
#pragma once
#include "base/memory.h"
#include "carom/carom.h"
#include "world/pairs.h"

#define CAROM_NO_SLOT UINT32_MAX

typedef CAROM_ARRAY(uint32_t) carom_slots;

enum {
    CAROM_IS_USED = 1 << 0, ///< The slot holds an actor, alive or not yet gone.
    CAROM_IS_ALIVE = 1 << 1,
    CAROM_IS_ENABLED = 1 << 2,
    CAROM_IS_DYNAMIC = 1 << 3,
    CAROM_IS_FILED = 1 << 4,       ///< In an index: alive, enabled and with a shape.
    CAROM_IS_BOXY = 1 << 5,        ///< Its box is its exact shape, and is not flat.
    CAROM_IS_SOLID = 1 << 6,       ///< It blocks some layer.
    CAROM_IS_PUSHER = 1 << 7,      ///< Dynamic, with no parent, and nothing stops it.
    CAROM_IS_CHOOSY = 1 << 8,      ///< Layers and types are not enough to give its responses.
    CAROM_IS_ACCELERATED = 1 << 9, ///< Its acceleration is not zero.
    CAROM_IS_INTRICATE = 1 << 10,  ///< Even with nothing in its way, it needs a mover.
    CAROM_IS_CHILD = 1 << 11,
    CAROM_IS_PARENT = 1 << 12,
    CAROM_IS_ONE_WAY = 1 << 13,

    CAROM_IS_TELEPORTED = 1 << 14, ///< Since its overlaps were last settled.
    CAROM_IS_FRESH = 1 << 15,      ///< Changed since it last travelled.
    CAROM_IS_HELD = 1 << 16,       ///< An event that waits for the next delivery names it.
    CAROM_IS_MORTAL = 1 << 17,     ///< In `mortals`.
    CAROM_IS_MOVING = 1 << 18,     ///< In `moving`, or set off on a course.
    CAROM_IS_MARKED = 1 << 19,     ///< For one search at a time.

    // These four outlive the actor, because its slot stays in the list.
    CAROM_IS_AWAKE = 1 << 20,    ///< In `awake`.
    CAROM_IS_CHANGED = 1 << 21,  ///< In `changed`.
    CAROM_IS_UNLINKED = 1 << 22, ///< In `unlinked`.
    CAROM_IS_ALTERED = 1 << 23,  ///< In `altered`.

    /// Since it was last set or moved in any other way, it has coasted with no acceleration.
    CAROM_IS_STEADY = 1 << 24,
    CAROM_IS_ROAMING = 1 << 25, ///< Filed among the roamers: see roam.h.
};

/// What a tick reads of every moving actor and its neighbours: two cache lines for where it is and
/// goes, and one for who it is.
typedef struct {
    _Alignas(64) carom_vec position; ///< In world space.
    carom_vec delta; ///< Its travel in this pass, unless it has a mover; zero unless it is moving.
    uint32_t flags;
    uint32_t mover; ///< One more than its index in `movers` during a pass; else 0.
    carom_vec velocity;
    carom_bounds box; ///< Relative to `position`.
    uint64_t id;
    uint32_t generation;
    uint16_t layer;
    uint16_t loneliness; ///< How many of a roamer's fat boxes in a row met nothing.
    carom_links links;
    carom_collision collision;
    carom_link few_links[CAROM_FEW_LINKS]; ///< Where `links` keeps them, while they fit.
} carom_body;

/// What an actor is filed under: it holds all of its travel for some ticks.
typedef struct {
    float min[3], max[3];
} carom_fat_box;

/// An actor's course is one of these, or CAROM_COURSE_OVER plus the ticks for which it has been set
/// off: see coast.h. One whose course is over is awake.
enum { CAROM_NO_COURSE, CAROM_COURSE_OVER };

/// A blocking contact, kept by the actor that was blocked.
typedef struct {
    carom_contact contact;
    bool ground;   ///< It lasts for as long as the walker keeps its ground.
    bool parted;   ///< It has opened only because the mover went straight past a curve.
    uint8_t grace; ///< For how many more ends of a pass it may stay parted.
    bool recent;   ///< It began at this very moment.
} carom_hold;

typedef CAROM_ARRAY(carom_hold) carom_holds;

/// What one tick's movement hands on to the next.
typedef struct {
    carom_actor ground;
    carom_vec ground_normal;
    carom_vec carry;     ///< The velocity of the ground that a walker last stood on.
    carom_vec shove;     ///< What pushers were moving it at.
    carom_actor crusher; ///< No actor unless it is crushed.
    carom_vec crush_normal;
    bool stuck;   ///< Inside a blocker, with no way out.
    bool seeking; ///< On its way to `goal`.
} carom_footing;

typedef struct carom_nearby carom_nearby;

/// What most actors leave at the defaults.
typedef struct {
    carom_vec acceleration, spin, one_way;
    double bounciness, friction, step_height, max_slope;
    double expiry; ///< The world's time at which it is destroyed; after that, what it had left.
    carom_vec goal;
    double goal_speed;
    carom_actor *ignore;
    size_t ignore_count;
    carom_actor parent;
    carom_transform local; ///< Only with a parent.
    uint32_t first_child, next_sibling, previous_sibling;
    carom_footing footing;
    carom_holds holds;
    carom_nearby *nearby; ///< NULL until it has moved near a mesh or heightfield.
    uint32_t last_mover;  ///< Where its mover was in the last pass in which it had one.
} carom_extras;

/// What a tick reads only of actors that meet.
typedef struct {
    carom_shape *shape;
    carom_quat rotation; ///< In world space, as `scale` is.
    carom_vec scale;
    carom_extras *extras; ///< NULL until it needs them.
    void *user;
    double girth; ///< The inradius of its thinnest piece, if it can be blocked; else INFINITY.
    carom_movement movement;
    uint32_t next; ///< In the list of free slots, or of the destroyed.
} carom_detail;

/// Whether it has all of the flags.
static inline bool carom_is(const carom_body *body, uint32_t flags) {
    return (body->flags & flags) == flags;
}

static inline void carom_set_flag(carom_body *body, uint32_t flag, bool on) {
    body->flags = on ? body->flags | flag : body->flags & ~flag;
}

static inline void carom_leave_pass(carom_body *body) {
    body->flags &= ~(uint32_t)CAROM_IS_MOVING;
    body->delta = CAROM_VEC_ZERO;
    body->mover = 0;
}
