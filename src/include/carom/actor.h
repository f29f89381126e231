// Actors: spawning, reading, changing and destroying them.
#pragma once
#include "carom/shape.h"
#include "carom/world.h"

CAROM_BEGIN_C

/// A handle. All zero is no actor. A destroyed actor can be read through its handle until its
/// CAROM_EVENT_GONE has been passed; after that every call treats the handle as stale.
/// A new actor's `index` is a freed one, or the highest so far plus one, so it can index an array.
typedef struct {
    uint32_t index, generation;
} carom_actor;

/// Borrowed from the world, until the next call that returns a list or steps it.
typedef struct {
    const carom_actor *items;
    size_t count;
} carom_actor_list;

typedef enum { CAROM_STATIC, CAROM_DYNAMIC } carom_actor_type;

/// Weakest first. A pair's response is the weaker of its two actors'.
typedef enum { CAROM_IGNORE, CAROM_OVERLAP, CAROM_BLOCK } carom_response;

/// What a dynamic actor does when blocked.
typedef enum { CAROM_STOP, CAROM_SLIDE, CAROM_BOUNCE, CAROM_WALK, CAROM_PUSH } carom_movement;

/// A movement for what an actor touches: CAROM_STOP, CAROM_SLIDE or CAROM_BOUNCE.
typedef struct {
    const char *material; ///< The name that it applies to, or NULL.
    uint32_t layer;       ///< The layer that it applies to, or CAROM_NO_INDEX.
    carom_movement movement;
} carom_movement_rule;

typedef struct {
    const carom_movement_rule *items;
    size_t count; ///< At most CAROM_MAX_MOVEMENT_RULES.
} carom_movement_rules;

#define CAROM_MAX_MOVEMENT_RULES 256

/// A world axis along which nothing but a teleport moves an actor.
typedef enum { CAROM_LOCK_NONE, CAROM_LOCK_X, CAROM_LOCK_Y, CAROM_LOCK_Z } carom_lock;

/// An actor's response to each layer, one bit a layer. It ignores layers that are in neither set,
/// and blocks those that are in both. A child that is no pusher only overlaps where it would block,
/// but it stops the casts of layers that are in both.
typedef struct {
    uint64_t block, overlap;
} carom_collision;

/// All that can be set on an actor. Start from `carom_actor_def_default`.
typedef struct {
    carom_actor_type type;
    carom_shape *shape; ///< The world retains it. NULL gives a pivot, which collides with nothing.

    // With a parent, these six are in the parent's frame.
    carom_vec position;
    carom_quat rotation;
    carom_vec scale; ///< Negative mirrors; zero is an error.
    carom_vec velocity, acceleration;
    carom_vec spin; ///< An axis whose length is degrees a second.

    uint32_t layer; ///< Below CAROM_MAX_LAYERS.
    carom_collision collision;
    carom_actor_list ignore; ///< Never collides with these or their children. The world copies it.

    carom_movement movement;
    double bounciness, friction;
    double step_height, max_slope;
    carom_vec one_way; ///< A local direction: it blocks only what comes from there. Zero: all.

    carom_actor parent; ///< Spawning with one, or setting one, makes the actor dynamic.
    double lifetime;    ///< Seconds left until it is destroyed, or INFINITY.
    bool enabled;
    void *user; ///< The caller's own.

    double priority; ///< Of two movers, the higher shoves the lower for as long as that has room.
    /// Of its surface, where its shape names none; or NULL. The world keeps a copy for good.
    const char *material;
    /// The first rule for the material touched, or else for the other's layer, takes the place of
    /// `movement`. The world keeps a copy for good.
    carom_movement_rules movement_rules;
    carom_vec surface_velocity; ///< Local. Its surface carries and drags as if it moved so.
    carom_vec carried_velocity; ///< What a walker has from its ground, or has kept from it.
    carom_vec walk_up;          ///< The direction that ground, steps and slopes are judged by.
    carom_lock lock;
} carom_actor_def;

/// Names the members of a def that `carom_actor_set` applies.
typedef enum {
    CAROM_FIELD_TYPE = 1 << 0,
    CAROM_FIELD_SHAPE = 1 << 1,
    CAROM_FIELD_POSITION = 1 << 2,
    CAROM_FIELD_ROTATION = 1 << 3,
    CAROM_FIELD_SCALE = 1 << 4,
    CAROM_FIELD_VELOCITY = 1 << 5,
    CAROM_FIELD_ACCELERATION = 1 << 6,
    CAROM_FIELD_SPIN = 1 << 7,
    CAROM_FIELD_LAYER = 1 << 8,
    CAROM_FIELD_COLLISION = 1 << 9,
    CAROM_FIELD_IGNORE = 1 << 10,
    CAROM_FIELD_MOVEMENT = 1 << 11,
    CAROM_FIELD_BOUNCINESS = 1 << 12,
    CAROM_FIELD_FRICTION = 1 << 13,
    CAROM_FIELD_STEP_HEIGHT = 1 << 14,
    CAROM_FIELD_MAX_SLOPE = 1 << 15,
    CAROM_FIELD_ONE_WAY = 1 << 16,
    CAROM_FIELD_PARENT = 1 << 17,
    CAROM_FIELD_LIFETIME = 1 << 18,
    CAROM_FIELD_ENABLED = 1 << 19,
    CAROM_FIELD_USER = 1 << 20,
    CAROM_FIELD_PRIORITY = 1 << 21,
    CAROM_FIELD_MATERIAL = 1 << 22,
    CAROM_FIELD_MOVEMENT_RULES = 1 << 23,
    CAROM_FIELD_SURFACE_VELOCITY = 1 << 24,
    CAROM_FIELD_CARRIED_VELOCITY = 1 << 25,
    CAROM_FIELD_WALK_UP = 1 << 26,
    CAROM_FIELD_LOCK = 1 << 27,
} carom_field;

/// What the world works out about an actor.
typedef struct {
    uint64_t id; ///< 1, 2, ... in spawn order, never reused.
    bool alive;
    carom_transform transform; ///< In world space.
    carom_bounds bounds;       ///< In world space; a point for a pivot.
    carom_actor ground;        ///< What it stands on, or no actor.
    carom_vec ground_normal;
    const char *ground_material; ///< May be NULL. Borrowed until the ground next changes.
    bool has_goal;               ///< It is travelling to a position:
    carom_vec goal;              ///< this one, in its parent's frame if it has a parent.
    double turn_left;            ///< Degrees that it has yet to turn, to a pose.
} carom_actor_state;

/// A blocking contact, as one of its two actors sees it.
typedef struct {
    carom_actor other;
    carom_vec point;
    carom_vec normal;        ///< Toward the actor that was asked.
    uint32_t part, triangle; ///< Of the other's shape: from 0, or CAROM_NO_INDEX.
    const char *material;    ///< Of the other's surface there, or NULL.
} carom_contact;

/// Borrowed, as a `carom_actor_list` is.
typedef struct {
    const carom_contact *items;
    size_t count;
} carom_contact_list;

/// All of an actor that a tick can change. Its lists are borrowed, as a `carom_actor_list` is.
typedef struct {
    uint64_t id;
    bool alive, enabled;
    /// Until `carom_world_changed` next lists it, each tick adds `velocity * (1 / tick_rate)` to
    /// its position, with no fused multiply-add, and changes nothing else here.
    bool coasting;
    carom_transform transform; ///< In world space.
    carom_vec velocity, carried_velocity;
    carom_actor ground;
    carom_vec ground_normal;
    const char *ground_material;
    carom_contact_list contacts; ///< As `carom_actor_contacts`, but none for a static actor.
    const carom_vec *corners;    ///< As `carom_actor_path`, but none for a static actor.
    size_t corner_count;
} carom_actor_travel;

static inline bool carom_actor_is_null(carom_actor actor) {
    return actor.generation == 0;
}

static inline bool carom_actor_equal(carom_actor a, carom_actor b) {
    return a.index == b.index && a.generation == b.generation;
}

/// An enabled static pivot on layer 0 that blocks every layer.
carom_actor_def carom_actor_def_default(void);
/// `actor` may be NULL.
carom_status carom_actor_spawn(carom_world *world, const carom_actor_def *def, carom_actor *actor,
                               carom_error *error);
/// Destroys the actor and its children. Does nothing if it is destroyed already. Needs no memory.
void carom_actor_destroy(carom_world *world, carom_actor actor);

/// Reads every field. `shape` and `ignore` are borrowed until the actor next changes; `ignore` may
/// hold stale handles. Returns false, and leaves `def` alone, if the handle is stale.
bool carom_actor_get(const carom_world *world, carom_actor actor, carom_actor_def *def);
/// Applies the members of `def` that `fields`, a union of `carom_field`, names, and reads no other.
/// A new transform is a teleport. A new velocity cancels the travel to a goal, and a new spin or
/// rotation the turn to one. A new parent keeps
/// the world transform. Making an actor static clears its motion. A destroyed actor takes the
/// values, to no effect.
carom_status carom_actor_set(carom_world *world, carom_actor actor, const carom_actor_def *def,
                             uint64_t fields, carom_error *error);
/// Returns false, and leaves `state` alone, if the handle is stale.
bool carom_actor_get_state(const carom_world *world, carom_actor actor, carom_actor_state *state);
/// The id, or 0 if the handle is stale.
uint64_t carom_actor_id(const carom_world *world, carom_actor actor);
/// The def's `user`, or NULL if the handle is stale.
void *carom_actor_user(const carom_world *world, carom_actor actor);
bool carom_actor_alive(const carom_world *world, carom_actor actor);

/// Travels to `position` over the coming ticks, stops exactly there and raises CAROM_EVENT_ARRIVE.
carom_status carom_actor_move_to(carom_world *world, carom_actor actor, carom_vec position,
                                 double speed, carom_error *error);

/// The same, but it stops and arrives as soon as it is `within` that distance.
carom_status carom_actor_move_near(carom_world *world, carom_actor actor, carom_vec position,
                                   double speed, double within, carom_error *error);
/// Travels and turns steadily, the shorter way round, so as to have this pose after `seconds`, or
/// after one tick if that is 0. Then it stops and raises CAROM_EVENT_ARRIVE. A child's pose is
/// local. One of the two may be NULL, and that part of its motion goes on as it was.
carom_status carom_actor_pose_to(carom_world *world, carom_actor actor, const carom_vec *position,
                                 const carom_quat *rotation, double seconds, carom_error *error);

/// Every live actor, by id.
carom_status carom_world_actors(carom_world *world, carom_actor_list *actors, carom_error *error);
/// The live actors, in no fixed order, that may differ from when this was last called: those
/// spawned or set, and those that were not at rest in a tick, but not those that were `coasting`
/// then and have only gone on doing so. It lets a copy of the world be kept up to date at the cost
/// of what changes course. After `carom_world_copy` it is every live actor.
carom_status carom_world_changed(carom_world *world, carom_actor_list *changed, carom_error *error);
carom_status carom_actor_get_travel(carom_world *world, carom_actor actor,
                                    carom_actor_travel *travel, carom_error *error);
/// The corners of the actor's path in the world's last step or move, without its two ends: none
/// if it went straight. A curve has enough to follow it within 1 mm. Borrowed, as a
/// `carom_actor_list` is.
carom_status carom_actor_path(carom_world *world, carom_actor actor, carom_points *corners,
                              carom_error *error);
/// The actors, by id, for which a begin has been read from the queue and its end has not.
carom_status carom_actor_overlapping(carom_world *world, carom_actor actor,
                                     carom_actor_list *others, carom_error *error);
/// Its blocking contacts as of its last movement, by the other's id.
carom_status carom_actor_contacts(carom_world *world, carom_actor actor,
                                  carom_contact_list *contacts, carom_error *error);

CAROM_END_C
