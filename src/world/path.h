// The path that an actor takes through a pass, and two paths side by side.
#pragma once
#include "world/state.h"

/// An actor goes in a straight line from one waypoint to the next, in no time if the two share a
/// time. Its rotation changes only in a leap, which has no path.
typedef struct {
    carom_vec position;
    carom_quat rotation;
    double time;
    carom_vec velocity; ///< From here on.
    bool leap;          ///< It got here by one.
} carom_waypoint;

typedef CAROM_ARRAY(carom_waypoint) carom_waypoints;

/// At least two waypoints, from time 0 to the end of the pass. Never copy one.
typedef struct {
    const carom_waypoint *points;
    size_t count;
    carom_waypoint straight[2];
} carom_path;

/// A stretch over which both of two actors go straight.
typedef struct {
    carom_waypoint a, b; ///< Where each starts.
    carom_vec delta_a, delta_b;
    double from, to;
    bool leap; ///< One has just leapt to its start, and neither moves.
} carom_leg;

typedef struct {
    const carom_waypoint *next, *end;
    carom_waypoint at;
} carom_path_cursor;

typedef struct {
    carom_path_cursor a, b;
} carom_legs;

/// Any actor's path, moving or not. It lasts until a mover is added or changed.
void carom_path_of(const carom_world *world, uint32_t slot, carom_path *path);
/// A box round all that the actor covers on its path.
carom_bounds carom_path_bounds(const carom_world *world, uint32_t slot);

carom_legs carom_legs_of(const carom_path *a, const carom_path *b);
/// Gives the next leg, or returns false after the last.
bool carom_legs_next(carom_legs *legs, carom_leg *leg);
