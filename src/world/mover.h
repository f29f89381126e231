// A mover: the working copy of an actor whose path in this pass may be more than one straight line.
// The actor itself is not touched until the pass commits, so a mover can always start again.
#pragma once
#include "world/path.h"

/// Speeds below this, in metres a second, are rounding.
#define CAROM_STILL 1e-7
/// A contact whose normal has less Y than this is a wall, whatever face it is on.
#define CAROM_LEAST_SUPPORT 0.02
#define CAROM_MOST_LANDINGS 3
#define CAROM_UP ((carom_vec){0, 1, 0})

/// Motion from some moment to the end of the pass.
typedef struct {
    carom_vec now;    ///< The true velocity at that moment.
    carom_vec travel; ///< The velocity that it goes at: in free flight, the parabola's chord.
    carom_vec end;    ///< The true velocity at the end.
} carom_motion;

typedef struct {
    carom_motion motion; ///< Only `travel` includes a shove, or the ground's velocity.
    carom_vec shove;     ///< The least velocity that gets it out of the way of pushers.
    bool jammed;         ///< It has no room to be shoved, for the rest of the pass.
} carom_plan;

struct carom_mover {
    uint32_t slot;
    bool grouped; ///< It is in the world's `members`.
    bool done;    ///< Its path is sound.
    uint64_t id;
    carom_bounds claim;
    size_t first_blocker, blocker_count; ///< In the world's `blockers`.
    const carom_extras *traits;

    // Starting again clears all from here to the arrays.
    carom_movement movement;
    carom_vec acceleration;
    double ground_limit; ///< The least Y of a normal that it can stand on.
    bool blockable;      ///< Something that blocks it is near.

    // A child's are in its parent's frame.
    double since; ///< When it was at `position` and began `plan`.
    carom_vec position;
    carom_quat rotation;
    carom_bounds box;
    carom_plan plan, next;
    carom_footing footing;

    carom_quat turn; ///< One step of its spin.
    int turns, turns_left;
    int responses;      ///< How often a touch has held it back in this pass.
    int impacts;        ///< How often it has expected one to.
    int steps;          ///< How often it has stepped up.
    double last_escape; ///< When it last tried to get out of a blocker, or -1.
    carom_vec denied;   ///< What it was steered into its contacts by, at the start of the pass.
    double sunk;        ///< How far a walker that stands on an edge is below the face of that edge.
    double lifted;      ///< How far a walker is above the ground, in the middle of a step.
    carom_vec roamed;   ///< How far a walker has gone over its ground since it last stood on it.
    bool waiting;       ///< It moves no more in this pass.
    bool stranded;      ///< It reached the edge of the world.
    bool grazed;        ///< It may have passed over a seam.
    bool firm;          ///< It is being shoved, or cannot be.
    bool in_round, disturbed; ///< It is in the scratch's `round`; in its `disturbed`.
    bool replanned;           ///< It has a `next` plan.
    bool due_impact;          ///< It is next looked at for an impact, not for its schedule.
    double due;               ///< When that is.

    /// The faces that it touched, with no contact yet, when it last looked round.
    carom_vec landings[CAROM_MOST_LANDINGS];
    size_t landing_count;

    size_t finished_at; ///< How many waypoints it and its ground had when it was finished.

    uint32_t level;       ///< The blocker whose pieces it lists, or CAROM_NO_SLOT.
    carom_nearby *nearby; ///< That list, once it is needed: the actor's, or `spare`.

    carom_bounds covered; ///< By its path.
    carom_bounds reach;   ///< All that it has looked at, which must be in its claim and fat box.

    // These stay last: starting again empties them but keeps their memory.
    CAROM_ARRAY(carom_convex) pieces; ///< Its shape, relative to its position.
    carom_waypoints path;
    carom_holds holds;
    carom_raised_list raised;
    carom_nearby *spare;
};

/// NULL if the actor has none.
static inline carom_mover *carom_mover_of(const carom_world *world, uint32_t slot) {
    uint32_t mover = carom_body_at(world, slot)->mover;
    return mover ? &world->movers.items[mover - 1] : NULL;
}

static inline uint32_t carom_mover_blocker(const carom_world *world, const carom_mover *mover,
                                           size_t index) {
    return world->blockers.items[mover->first_blocker + index];
}

static inline carom_vec carom_mover_position(const carom_mover *mover, double time) {
    return carom_add_scaled(mover->position, mover->plan.motion.travel, time - mover->since);
}

static inline bool carom_mover_walks(const carom_mover *mover) {
    return mover->movement == CAROM_WALK && !carom_actor_is_null(mover->footing.ground);
}

static inline bool carom_mover_is_crushed(const carom_mover *mover) {
    return !carom_actor_is_null(mover->footing.crusher);
}

/// Whether gravity, and not its goal, decides its height.
static inline bool carom_mover_falls(const carom_mover *mover) {
    return mover->movement == CAROM_WALK && mover->acceleration.y != 0;
}

static inline carom_vec carom_level(carom_vec v) {
    return (carom_vec){v.x, 0, v.z};
}

static inline carom_vec carom_upward(double distance) {
    return (carom_vec){0, distance, 0};
}

/// Free flight from `velocity` for `seconds`.
static inline carom_motion carom_flight(carom_vec velocity, carom_vec acceleration,
                                        double seconds) {
    return (carom_motion){velocity, carom_add_scaled(velocity, acceleration, seconds / 2),
                          carom_add_scaled(velocity, acceleration, seconds)};
}

/// Gives an actor that has its `delta` a mover, which may move every other mover in memory. False
/// when out of memory.
bool carom_mover_add(carom_world *world, uint32_t slot);
void carom_movers_free(carom_world *world);

// The rest act at the scratch's `now`, and note there if memory runs out.

/// Puts the mover where its actor is at the start of the pass, in free flight.
void carom_mover_start(carom_scratch *scratch, carom_mover *mover);
/// Its own true velocity.
carom_vec carom_mover_velocity(const carom_scratch *scratch, const carom_mover *mover);
/// Ends the current leg of its path, and goes on by `plan`.
void carom_mover_follow(carom_scratch *scratch, carom_mover *mover, const carom_plan *plan);
/// Moves it by `delta` in no time, along a swept line.
void carom_mover_jump(carom_scratch *scratch, carom_mover *mover, carom_vec delta);
/// Gives it a rotation on trial. `carom_mover_leap` then puts that on its path.
void carom_mover_orient(carom_scratch *scratch, carom_mover *mover, carom_quat rotation);
void carom_mover_leap(carom_scratch *scratch, carom_mover *mover);
/// Brings `position` and `since`, and its path, up to now.
void carom_mover_advance(carom_scratch *scratch, carom_mover *mover);
/// Adds an event to the mover's own list.
void carom_mover_raise(carom_scratch *scratch, carom_mover *mover, carom_raised raised);
