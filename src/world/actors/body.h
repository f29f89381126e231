// How an actor is stored: in a slot, split by how often a tick reads each part.
#pragma once
#include "math/tolerance.h"
#include "world/actors/fields.h"
#include "world/actors/pass.h"

/// Metres. Two lengths this near are the same to a user: results are promised to this accuracy.
#define CAROM_SLOP 1e-4

typedef CAROM_ARRAY(uint32_t) carom_slots;

enum {
    CAROM_IS_USED = 1 << 0, ///< The slot holds an actor, alive or not yet gone.
    CAROM_IS_ALIVE = 1 << 1,
    CAROM_IS_ENABLED = 1 << 2,
    CAROM_IS_DYNAMIC = 1 << 3,

    // These follow from its fields.
    CAROM_IS_COLLIDABLE = 1 << 4,     ///< Alive, enabled and with a shape.
    CAROM_IS_ALIGNED_BOX = 1 << 5,    ///< Its `box` is its exact shape, and is not flat.
    CAROM_IS_SOLID = 1 << 6,          ///< It blocks some layer, and is no child unless a pusher.
    CAROM_IS_PUSHER = 1 << 7,         ///< Dynamic, and nothing stops it.
    CAROM_NEEDS_FULL_FILTER = 1 << 8, ///< Layers and types are not enough to give its responses.
    CAROM_NEEDS_MOVER = 1 << 9,       ///< Even with nothing in its way, its path is not plain.
    CAROM_IS_ACCELERATED = 1 << 10,
    CAROM_IS_CHILD = 1 << 11,
    CAROM_IS_PARENT = 1 << 12,
    CAROM_IS_ONE_WAY = 1 << 13,
    CAROM_IS_SPINNING = 1 << 14,

    CAROM_IS_TELEPORTED = 1 << 15, ///< Since its overlaps were last tested.
    CAROM_IS_FRESH = 1 << 16,      ///< Spawned or changed since it last travelled.
    CAROM_IS_STEADY = 1 << 17,     ///< Since then, it has only coasted at one velocity.
    CAROM_IS_IN_CONTACT = 1 << 18, ///< Its last pass left it with blocking contacts.
    CAROM_IS_BORNE = 1 << 19,      ///< Its last pass left it carried or shoved.
    CAROM_IS_PINNED = 1 << 20,     ///< An event that waits for the next delivery names it.
    CAROM_IS_MORTAL = 1 << 21,     ///< In `mortals`.
    CAROM_IS_MOVING = 1 << 22,     ///< In `moving`, or coasting along.
    CAROM_HAS_MOVER = 1 << 23,     ///< In this pass. Its path is then the mover's, not `delta`.
    CAROM_IS_MARKED = 1 << 24,     ///< For one graph search at a time.
    /// It takes a short way through its ticks, and is not awake: see sensors.h. One that spins has
    /// the `box` of its whole turn.
    CAROM_IS_COASTING = 1 << 28,
    CAROM_IS_STALE = 1 << 29,      ///< A child whose world transform is out of date: see changes.h.
    CAROM_IS_ONLY_POSED = 1 << 30, ///< It is changed, but only in its position and rotation.

    // These three outlive the actor, because its slot stays in the list.
    CAROM_IS_AWAKE = 1 << 25,      ///< In `awake`.
    CAROM_IS_CHANGED = 1 << 26,    ///< In `changed`.
    CAROM_IS_UNREPORTED = 1 << 27, ///< In `unreported`.
};

/// One more flag: its last pass left it touching nothing but one still face, and nothing that
/// blocks it has been changed since.
#define CAROM_IS_IN_THE_OPEN (1U << 31)

/// All that filtering a pair and comparing its boxes reads: two cache lines.
typedef struct {
    _Alignas(64) carom_vec position; ///< In world space.
    union {
        carom_vec delta;       ///< Its unblocked travel in this pass; zero unless it moves.
        carom_vec destination; ///< Or, if it rides, where the pass leaves it.
    };
    uint64_t id : 56;
    uint64_t layer : 8;
    uint32_t flags, generation;
    carom_bounds box; ///< Relative to `position`.
    carom_collision collision;
} carom_body;

/// The rest of what every actor has.
typedef struct {
    _Alignas(64) carom_shape *shape;
    carom_quat rotation; ///< In world space, as `scale` is.
    carom_vec scale;
    carom_vec velocity;
    void *user;
    double inradius; ///< Of its thinnest piece, if it can be blocked; else INFINITY.
    carom_movement movement;
    uint32_t extras;  ///< An index into `extras`. Entry 0, the defaults, is shared.
    uint32_t mover;   ///< The index of its mover and path, or its swing, when it last had one.
    uint32_t next;    ///< In the list of free slots, or of the destroyed.
    uint32_t root;    ///< Of a child's family.
    uint32_t carrier; ///< The ancestor whose path a child followed when it last rode.
} carom_detail;

/// A place that an actor is on its way to. A child's is in its parent's frame.
typedef struct {
    bool active;
    carom_vec position;
    double speed, within;
    double seconds; ///< That are left before it may arrive, for a pose.
} carom_travel;

/// A rotation that an actor is turning to, likewise.
typedef struct {
    bool active;
    carom_quat rotation;
    carom_vec spin; ///< Radians a second.
    double seconds; ///< Of turning that are left.
} carom_turn;

/// An actor arrives when the last of the two that was active ends.
typedef struct {
    carom_travel travel;
    carom_turn turn;
} carom_goal;

/// A rider's own motion, on top of its carrier's: to a pose that is due as the tick ends.
typedef struct {
    uint64_t id;         ///< Whose it is.
    carom_vec shift;     ///< In world space, as the rest are.
    carom_vec spin;      ///< Radians a second.
    carom_quat rotation; ///< At the end.
    double stray;        ///< How far turning takes any point of its surface, at the most.
    uint32_t slot;
} carom_swing;

/// An actor's last teleport, for `carom_world_why`. Those of one tick count as one.
typedef struct {
    uint64_t tick; ///< From 1, or 0 if there has been none.
    carom_vec from, to;
    carom_quat from_rotation, to_rotation;
} carom_teleport;

/// What most actors leave at the defaults.
typedef struct {
    carom_traits traits;
    double expiry; ///< The world's time at which it is destroyed; after that, what it had left.
    carom_goal goal;
    // All that posing a child touches lies together, from here to `ignore`.
    carom_actor parent;
    uint32_t first_child, next_sibling, previous_sibling;
    double stray;          ///< While it is only posed: no point of it has gone farther than this.
    carom_transform local; ///< Only with a parent.
    carom_teleport teleport;
    CAROM_ARRAY(carom_actor) ignore;
} carom_extras;

/// Whether it has all of the flags.
static inline bool carom_is(const carom_body *body, uint32_t flags) {
    return (body->flags & flags) == flags;
}

static inline void carom_set_flag(carom_body *body, uint32_t flag, bool on) {
    body->flags = on ? body->flags | flag : body->flags & ~flag;
}

static inline bool carom_can_be_blocked(const carom_body *body) {
    return (body->flags & (CAROM_IS_DYNAMIC | CAROM_IS_PUSHER)) == CAROM_IS_DYNAMIC;
}

/// Whether it coasts only while it has no cached pair. Near a blocker it could do so for only a
/// tick, which is not worth a second look at that.
static inline bool carom_coasts_only_alone(const carom_body *body) {
    return carom_is(body, CAROM_IS_SOLID | CAROM_IS_ACCELERATED);
}

/// Whether it overlaps where it would block.
static inline bool carom_is_trigger_child(const carom_body *body) {
    return (body->flags & (CAROM_IS_CHILD | CAROM_IS_PUSHER)) == CAROM_IS_CHILD;
}

/// Whether it is a child that this pass takes along its carrier's path, with no mover of its own.
static inline bool carom_rides(const carom_body *body) {
    return (body->flags & (CAROM_IS_CHILD | CAROM_IS_MOVING | CAROM_HAS_MOVER)) ==
           (CAROM_IS_CHILD | CAROM_IS_MOVING);
}

/// Whether its path in this pass is free flight by its `delta`, or none.
static inline bool carom_has_plain_path(const carom_body *body) {
    return !carom_is(body, CAROM_HAS_MOVER) && !carom_rides(body);
}

static inline void carom_leave_pass(carom_body *body) {
    carom_set_flag(body, CAROM_IS_MOVING | CAROM_HAS_MOVER | CAROM_IS_COASTING, false);
    body->delta = CAROM_VEC_ZERO;
}
