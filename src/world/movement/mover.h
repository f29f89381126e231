// A mover: the working copy of an actor whose path in this pass may be more than one straight line.
// The actor itself is not touched until the pass commits, so a mover can always start again.
#pragma once
#include "world/actors/path.h"
#include "world/contact/narrow_phase.h"
#include "world/events/raised.h"

/// A contact whose normal has less height than this is a wall, whatever face it is on.
#define CAROM_LEAST_SUPPORT 0.02

/// A gap that closes like scissors shoots out what is in it. Past this many times the speed of
/// the pusher, it crushes instead.
#define CAROM_MOST_LEVERAGE 20

/// How far seams may move a walker aside in one pass.
#define CAROM_MOST_NUDGE (0.75 * CAROM_SLOP)

/// How a mover goes on from some moment.
typedef struct {
    carom_motion own;   ///< Its `velocity`, as its actor will have it.
    carom_motion path;  ///< How it really moves: up slopes, carried and shoved.
    carom_motion carry; ///< The ground's, that a walker stands on or last stood on.
    carom_motion shove; ///< The least that gets it out of the way of pushers.
    carom_motion borne; ///< The part of `path` that is none of its doing, and that riders share.
    carom_vec spin;     ///< Radians a second; zero while it has no room.
    double force;       ///< Its shove moves those that have a lower priority than this.
    double until;       ///< It must be looked at again by then.
    bool jammed;        ///< It has no room to be shoved, until the pass ends or a pusher meets it.
    bool huddled; ///< Its `shove` was found for its whole huddle, and is not its own to change.
} carom_plan;

typedef struct {
    carom_actor actor; ///< What it stands on, or no actor.
    carom_vec normal;
    uint32_t part, triangle;
} carom_ground_state;

/// What one pass's movement of an actor hands on to the next. All zero is a fresh start.
typedef struct {
    carom_ground_state ground;
    carom_vec up;        ///< What that was judged by.
    carom_vec carry;     ///< A walker's `carried_velocity`.
    carom_vec drift;     ///< The same, as no script can change it.
    carom_vec shove;     ///< What pushers were moving it at.
    double heaped_until; ///< The world's time until which it counts as part of a heap.
    carom_entrapment entrapment;
    carom_persistent_contacts contacts;
    carom_triangle_cache triangles;
} carom_mover_memory;

typedef struct {
    uint32_t slot;
    const carom_extras *extras;
    carom_mover_memory *memory; ///< As the last pass left it.
    carom_track *track;
    size_t first_blocker, blocker_count; ///< In the `blockers` of all movers.
    carom_raised_list raised;

    carom_plan *next; ///< What it has decided on, and follows once its whole round has decided.

    // Starting again clears all from here to the collider.
    carom_movement movement;
    carom_vec acceleration;
    carom_vec spin;           ///< Radians a second.
    bool turns;               ///< That moves its surface, which a sphere's does not.
    carom_bounds turning_box; ///< Its box, grown to hold all of its turning in this pass.
    double ground_limit;      ///< The least height of a normal that it can stand on.
    bool travelling, turning; ///< To its goal.
    double turn_left;         ///< Seconds of that, as of `since`.

    // A child's are in its parent's frame.
    double since; ///< When it was at `position` and began `plan`.
    carom_vec position;
    carom_quat rotation;
    carom_plan plan;
    carom_vec curve; ///< The acceleration of its path.

    carom_ground_state ground;
    uint32_t
        rides; ///< The ground that its plan goes with, or CAROM_NO_SLOT if it has none or `lags`.
    bool lags; ///< It has failed to go with its ground, at some time in this pass.
    carom_vec strayed; ///< How far a walker has gone over its ground since it last stood on it.
    double nudged;     ///< How far seams have moved it aside.
    carom_vec denied;  ///< What it was steered into its contacts by, at the start of the pass.
    bool pressing;     ///< It began the pass steered into one of its contacts.
    bool
        slipped; ///< A walker has lost its ground and slid down a slope, and has none in this pass.
    bool dragged; ///< By friction, on something that can carry it.
    double heaped_until;
    double contacts_time;      ///< When its contacts were last refreshed.
    double last_depenetration; ///< When it last tried to get out of a blocker, or -1.
    bool waiting;              ///< It moves no more in this pass,
    double waits_until;        ///< unless a huddle has to shove it after this time.
    bool out_of_range;         ///< It has reached the limit of the world.
    bool firm;                 ///< It is being shoved, or cannot be.
    bool contested;            ///< It asks for its huddle to be shoved as a whole.
    bool cornered;             ///< That has found no room, and is not tried again in this pass.
    bool lifted_over_lip;      ///< To find room, which is done once in a pass.
    bool in_the_open;          ///< It has ended the pass so: see CAROM_IS_IN_THE_OPEN.
    bool parked;       ///< To the others it is still at its `position`, as an actor that sleeps is.
    bool disturbed;    ///< It is in the island's `disturbed`.
    uint64_t clear_of; ///< The id of a blocker that its newest plan cannot meet, or 0.
    uint32_t refused[3], refusals; ///< Higher movers that it has no room for. Past these, all.
    carom_bounds reach;            ///< All that it has looked at.

    carom_collider collider; ///< It is started by itself.
} carom_mover;

typedef CAROM_ARRAY(carom_mover *) carom_mover_list;

/// A mover's `position` has been changed on trial, and its path does not show that yet.
typedef struct {
    carom_mover *mover;
    carom_vec from, way;
} carom_shift;

/// All the movers of a pass, and what their actors remember between passes.
typedef struct {
    const carom_allocator *allocator;
    carom_mover *items; ///< Up to the capacity, each keeps its arrays for reuse.
    size_t count, capacity;
    carom_tracks tracks; ///< One for each.
    double flight_time;  ///< For how long actors with no track flew in the last pass.
    carom_slots blockers;
    CAROM_ARRAY(carom_mover_memory *) memories; ///< By slot, up to the capacity. May be NULL.
} carom_movers;

/// The movers that one thread is taking through the pass together, as each of them sees it.
typedef struct {
    carom_worker *worker;
    const carom_actors *actors;
    const carom_pass *pass;
    carom_movers *movers;       ///< It writes only its own, and reads the paths of pushers.
    double now;                 ///< Seconds into the pass.
    carom_mover_list disturbed; ///< Those that have changed course, unknown to their neighbours.
    bool pushers_parked; ///< They count as still, where the pass leaves them, and no belt carries.

    // Working memory.
    carom_contact_set trial; ///< For places that a mover only tries.
    carom_slots entered;
    carom_mover_list shoved;
    CAROM_ARRAY(carom_shift) shifts;
    double max_slope, ground_limit; ///< Of the last mover to start.
} carom_island;

void carom_movers_free(carom_movers *movers);
bool carom_movers_reserve_copy(carom_movers *to, const carom_movers *from);
void carom_movers_copy(carom_movers *to, const carom_movers *from);
/// Gives an actor a mover, which may move every other mover in memory. False when out of memory.
bool carom_movers_add(carom_movers *movers, carom_actors *actors, uint32_t slot);
/// A crowd does not fit in the processor's cache. This asks for the memory of the movers at the
/// `next` three indices, each as far as its pointers have come.
void carom_movers_fetch(const carom_movers *movers, const carom_actors *actors,
                        const uint32_t *next);
/// Asks for what committing the movers after this one will read.
void carom_mover_fetch_results(const carom_movers *movers, const carom_mover *mover);
/// Has the actor remember the end of its mover's pass.
void carom_mover_commit(carom_mover *mover, const carom_pass *pass);

/// All zero if the actor has never had a mover.
const carom_mover_memory *carom_memory_of(const carom_movers *movers, uint32_t slot);
/// False when out of memory.
bool carom_memory_reserve(carom_movers *movers, uint32_t slot);
/// Unless `carry` is zero, the actor's memory must have been reserved.
void carom_memory_set_carry(carom_movers *movers, uint32_t slot, carom_vec carry);
/// Forgets the actor's ground and contacts.
void carom_memory_clear(carom_movers *movers, uint32_t slot);
void carom_memory_free(carom_movers *movers, uint32_t slot);

/// NULL if the actor has none.
static inline carom_mover *carom_mover_of(carom_movers *movers, const carom_actors *actors,
                                          uint32_t slot) {
    if (!carom_is(carom_body_at(actors, slot), CAROM_HAS_MOVER)) return NULL;
    return &movers->items[carom_detail_at(actors, slot)->mover];
}

/// NULL too if it is parked.
static inline carom_mover *carom_island_mover(const carom_island *island, uint32_t slot) {
    carom_mover *mover = carom_mover_of(island->movers, island->actors, slot);
    return mover && !mover->parked ? mover : NULL;
}

static inline uint32_t carom_blocker_at(const carom_island *island, const carom_mover *mover,
                                        size_t index) {
    return island->movers->blockers.items[mover->first_blocker + index];
}

static inline double carom_time_left(const carom_island *island) {
    return island->pass->duration - island->now;
}

/// Whether something that blocks it is near.
static inline bool carom_mover_is_blockable(const carom_mover *mover) {
    return mover->blocker_count > 0;
}

/// Where it is at the island's `now`.
static inline carom_vec carom_mover_position(const carom_island *island, const carom_mover *mover) {
    double seconds = island->now - mover->since;
    return carom_add_scaled(mover->position,
                            carom_add_scaled(mover->plan.path.now, mover->curve, seconds / 2),
                            seconds);
}

static inline bool carom_mover_walks(const carom_mover *mover) {
    return mover->movement == CAROM_WALK && !carom_actor_is_null(mover->ground.actor);
}

static inline bool carom_mover_is_crushed(const carom_mover *mover) {
    return !carom_actor_is_null(mover->collider.entrapment.crusher);
}

static inline carom_vec carom_up_of(const carom_mover *mover) {
    return mover->collider.gait.up;
}

/// `v`, less its part along the mover's locked axis.
static inline carom_vec carom_unlocked(const carom_mover *mover, carom_vec v) {
    carom_lock lock = mover->extras->traits.lock;
    return lock ? carom_without(v, carom_locked_axis(lock)) : v;
}

/// The cosine of a surface's slope, as the mover feels it. A locked one feels only the slope within
/// its plane.
static inline double carom_flatness_for(const carom_mover *mover, carom_vec normal) {
    double height = carom_dot(normal, carom_up_of(mover));
    if (!mover->extras->traits.lock || fabs(height) < CAROM_LEAST_SUPPORT) return height;
    carom_vec within = carom_unlocked(mover, normal);
    return carom_is_zero(within) ? height : height / carom_length(within);
}

/// The height of its lowest point, from its position.
static inline double carom_feet_of(const carom_mover *mover) {
    const carom_collider *collider = &mover->collider;
    if (collider->gait.up.y == 1) return collider->box.min.y;
    double depth = collider->pieces.count > 0 ? -INFINITY : 0;
    for (size_t i = 0; i < collider->pieces.count; i++)
        depth = carom_most(depth, carom_convex_extent(&collider->pieces.items[i],
                                                      carom_negate(collider->gait.up)));
    return -depth;
}

/// Whether gravity, and not its goal, decides its height.
static inline bool carom_mover_falls(const carom_mover *mover) {
    return mover->movement == CAROM_WALK &&
           carom_height(mover->acceleration, carom_up_of(mover)) != 0;
}

/// From its `position`, and as far as that is up to the mover.
static inline carom_vec carom_way_to_goal(const carom_mover *mover) {
    carom_vec way =
        carom_unlocked(mover, carom_sub(mover->extras->goal.travel.position, mover->position));
    return carom_mover_falls(mover) ? carom_level(way, carom_up_of(mover)) : way;
}

/// The terms that a plan's path has been fitted to.
static inline carom_terms carom_terms_of(const carom_plan *plan, carom_moment moment) {
    return (carom_terms){.moment = moment,
                         .forced = !plan->jammed,
                         .shove = carom_motion_at(&plan->shove, moment),
                         .carry = carom_motion_at(&plan->carry, moment),
                         .borne = carom_motion_at(&plan->borne, moment)};
}

/// Whether a plan that starts now fails any candidate. It marks those that the mover is leaving.
bool carom_plan_is_blocked(const carom_plan *plan, carom_contact_set *set);

/// Free flight from `velocity` for `seconds`.
static inline carom_motion carom_flight(carom_vec velocity, carom_vec acceleration,
                                        double seconds) {
    return (carom_motion){velocity, carom_add_scaled(velocity, acceleration, seconds)};
}

// The rest act at the island's `now`. Its worker notes if memory runs out.

/// Puts the mover where its actor is at the start of the pass, in free flight.
void carom_mover_start(carom_island *island, carom_mover *mover);
/// What is left of one of the motions of its plan.
carom_motion carom_motion_left(const carom_island *island, const carom_mover *mover,
                               const carom_motion *motion);
/// Makes what is left of its whole plan its `next`.
void carom_mover_continue(const carom_island *island, carom_mover *mover);
/// How it goes on, about its position.
carom_sweep carom_mover_sweep(const carom_island *island, const carom_mover *mover);
carom_quat carom_mover_rotation(const carom_island *island, const carom_mover *mover);
/// Ends the current leg of its path, and goes on by `plan`.
void carom_mover_follow(carom_island *island, carom_mover *mover, const carom_plan *plan);
/// Takes a mover that has just started to the end of the pass, in a straight line by `delta`.
void carom_mover_go_straight(carom_island *island, carom_mover *mover, carom_vec delta);
/// Moves it by `delta` in no time, along a swept line.
void carom_mover_jump(carom_island *island, carom_mover *mover, carom_vec delta);
/// Brings its position, rotation, collider, plan and path up to now.
void carom_mover_advance(carom_island *island, carom_mover *mover);
/// Adds an event to the mover's own list.
void carom_mover_raise(carom_island *island, carom_mover *mover, carom_raised raised);
