// The path that an actor takes through a pass, and two paths side by side.
#pragma once
#include "world/actors/actors.h"

/// An actor follows a waypoint's sweep to the next. If the two share a time, it goes there in a
/// straight line, in no time.
typedef struct {
    carom_vec position;
    carom_quat rotation;
    double time;
    carom_sweep sweep; ///< With its clock started here.
} carom_waypoint;

/// A rotation after so many seconds of `spin`, in radians a second.
carom_quat carom_turned(carom_quat rotation, carom_vec spin, double seconds);
/// The steady spin that leads from one rotation to another in that time, the shorter way round.
carom_vec carom_spin_between(carom_quat from, carom_quat to, double seconds);
/// Where a waypoint's sweep has led by `time`.
carom_waypoint carom_waypoint_at(const carom_waypoint *point, double time);

typedef CAROM_ARRAY(carom_waypoint) carom_waypoints;

/// What a mover leaves behind it: its path through a pass.
typedef struct {
    uint64_t id; ///< Whose it is.
    carom_waypoints points;
    carom_bounds covered; ///< By its shape on the way.
} carom_track;

/// The tracks of the pass under way or, between passes, of the last. Those past `count` keep their
/// memory for reuse.
typedef CAROM_ARRAY(carom_track) carom_tracks;

/// Has `covered` hold the box that the actor will have at the end, which is loose round some
/// shapes that have turned.
void carom_track_cover_end(carom_track *track, const carom_actors *actors, uint32_t slot);
void carom_tracks_free(carom_tracks *tracks, const carom_allocator *allocator);
bool carom_tracks_reserve_copy(carom_tracks *to, const carom_allocator *allocator,
                               const carom_tracks *from);
void carom_tracks_copy(carom_tracks *to, const carom_tracks *from);

/// Where every actor goes in a pass.
typedef struct {
    const carom_actors *actors;
    const carom_tracks *tracks;
    const carom_pass *pass;
} carom_paths;

/// How far an actor that is not blocked goes in so many seconds.
static inline carom_vec carom_free_travel(const carom_actors *actors, uint32_t slot,
                                          double seconds) {
    carom_vec velocity = carom_detail_at(actors, slot)->velocity;
    if (carom_is(carom_body_at(actors, slot), CAROM_IS_ACCELERATED))
        velocity =
            carom_add_scaled(velocity, carom_traits_at(actors, slot)->acceleration, seconds / 2);
    return carom_scale(velocity, seconds);
}

/// How far it is from the chord of its parabola, half way; zero unless it is moving.
static inline carom_vec carom_sag(const carom_actors *actors, uint32_t slot, double seconds) {
    if (!carom_is(carom_body_at(actors, slot), CAROM_IS_ACCELERATED | CAROM_IS_MOVING))
        return CAROM_VEC_ZERO;
    return carom_scale(carom_traits_at(actors, slot)->acceleration, -seconds * seconds / 8);
}

/// In radians a second.
static inline carom_vec carom_spin_of(const carom_actors *actors, uint32_t slot) {
    const carom_extras *extras = carom_extras_at(actors, slot);
    return extras->goal.turn.active ? extras->goal.turn.spin
                                    : carom_scale(extras->traits.spin, CAROM_PI / 180);
}

/// A box round all that a placed shape covers on a sweep. Both it and the shape's own `box` are
/// relative to where the shape starts.
carom_bounds carom_turning_reach(const carom_placed *placed, carom_bounds box,
                                 const carom_sweep *sweep, double seconds);
/// Whether its spin moves its surface. If so, `box` gets all that it covers in turning for so long,
/// relative to its position. It has no parent.
bool carom_turning_box(const carom_actors *actors, uint32_t slot, double seconds,
                       carom_bounds *box);

/// At least how far any point of the actor's surface goes, as it turns by so many radians about its
/// position.
double carom_turning_stray(const carom_actors *actors, uint32_t slot, double angle);

/// Takes an actor with no mover to the end of its path.
static inline void carom_integrate(carom_actors *actors, uint32_t slot, double seconds) {
    carom_body *body = carom_edit_body(actors, slot);
    body->position = carom_add(body->position, body->delta);
    if (!carom_is(body, CAROM_IS_ACCELERATED)) return;
    carom_vec *velocity = &carom_edit_detail(actors, slot)->velocity;
    *velocity = carom_add_scaled(*velocity, carom_traits_at(actors, slot)->acceleration, seconds);
}

/// At least two waypoints, from time 0 to the end of the pass. Never copy one.
typedef struct {
    const carom_waypoint *points;
    size_t count;
    carom_waypoint straight[2];
    /// A rider has its carrier's waypoints, moved by `offset` and with this `rotation`; else NULL.
    const carom_quat *rotation;
    carom_vec offset;
    const carom_swing *swing; ///< A rider's, if it has one,
    double duration;          ///< and how long that takes.
} carom_path;

/// An interval over which each of two actors keeps to one sweep; or an instant in which either
/// jumps.
typedef struct {
    carom_waypoint a, b; ///< Where each starts.
    carom_vec delta_a, delta_b;
    double from, to;
} carom_leg;

typedef struct {
    const carom_path *path;
    const carom_waypoint *next, *end;
    carom_waypoint at;
} carom_path_cursor;

typedef struct {
    carom_path_cursor a, b;
} carom_legs;

/// Any actor's path, moving or not. It lasts until a mover is added or changed.
void carom_path_of(const carom_paths *paths, uint32_t slot, carom_path *path);
/// A box round all that the actor covers if nothing is in its way, and it does not turn.
carom_bounds carom_flight_bounds(const carom_paths *paths, uint32_t slot);
/// A box round all that the actor covers on its path.
carom_bounds carom_path_bounds(const carom_paths *paths, uint32_t slot);
/// A box round its travel from where it starts, if it does not turn. It leaves out a swing.
carom_bounds carom_path_travel(const carom_paths *paths, uint32_t slot);

/// All that a rider's shape covers, relative to its seat. `swing` may be NULL.
static inline carom_bounds carom_swing_reach(const carom_body *body, const carom_swing *swing) {
    return swing ? carom_bounds_swept(carom_bounds_grown(body->box, swing->stray), swing->shift)
                 : body->box;
}

/// How far an actor gets from where it starts, at the most.
typedef struct {
    carom_bounds travel; ///< Of its position.
    double turning;      ///< How far its turning takes any point of its surface besides.
} carom_sway;

carom_sway carom_path_sway(const carom_paths *paths, uint32_t slot);
/// At least how far any point of its surface gets from where it starts.
double carom_path_stray(const carom_paths *paths, uint32_t slot);

carom_legs carom_legs_of(const carom_path *a, const carom_path *b);
/// Gives the next leg, or returns false after the last.
bool carom_legs_next(carom_legs *legs, carom_leg *leg);
