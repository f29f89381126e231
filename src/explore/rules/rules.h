// What an exploration looks for, and the input that it plays with.
#pragma once
#include "base/memory.h"
#include "carom/carom.h"

#define CAROM_MOST_EXPLORED_KEYS 32
#define CAROM_PIVOT_REACH 1.0 ///< Metres within which a pivot counts as touched.

/// A piece of input. In a script's game it holds `keys`, one bit each, for `ticks`. In a level it
/// may jump, waits for `ticks`, and then heads for `x` and `z`: see pilot.h.
typedef struct {
    double x, z;
    uint32_t keys, ticks;
} carom_action;

/// The `keys` of a level's action.
enum {
    CAROM_JUMPS = 1,
    CAROM_TURNS = 2, ///< The next begins as soon as it is at the point, even in the air.
};

typedef CAROM_ARRAY(carom_action) carom_route;

/// An actor in `reach` or `avoid`.
typedef struct {
    const char *name;
    carom_actor actor; ///< No actor: any of that name that is spawned later.
    uint64_t id;
    carom_bounds bounds; ///< At the start.
    bool avoid;
    bool required; ///< It is a finding if it is never touched.
    bool pivot;
} carom_target;

/// How a level's walker moves, in metres and seconds.
typedef struct {
    double speed, jump_speed;
    bool flat; ///< It is locked to Z.
} carom_gait;

typedef struct {
    carom_bounds bounds;
    bool given_bounds; ///< If not, they are round the statics, and what is over a floor is inside.
    double cell;
    carom_vec size; ///< Of the actor's box.
    double step_height, max_slope;
    uint32_t layer;
    bool has_one_ways; ///< At the start.
    CAROM_ARRAY(carom_target) targets;
    uint32_t key_count; ///< 0 in a level.
    carom_gait gait;    ///< In a level.
} carom_rules;

/// The box round every static that has a shape. Fails if there is none.
carom_status carom_bound_statics(carom_world *world, carom_bounds *bounds, carom_error *error);
/// Fills in the actor's figures, and the defaults of `cell`, if it is 0, and of `bounds`.
carom_status carom_rules_measure(carom_rules *rules, carom_world *world, carom_actor actor,
                                 carom_error *error);
/// Adds the actor, unless it is there already on the same side. False when out of memory.
bool carom_rules_add_target(carom_rules *rules, const carom_world *world, carom_target target);

/// The middle of the bottom of a box.
static inline carom_vec carom_feet_of(carom_bounds box) {
    return (carom_vec){(box.min.x + box.max.x) / 2, box.min.y, (box.min.z + box.max.z) / 2};
}

static inline carom_vec carom_raised_by(carom_vec point, double height) {
    return (carom_vec){point.x, point.y + height, point.z};
}

static inline double carom_level_distance(carom_vec a, carom_vec b) {
    return carom_length((carom_vec){a.x - b.x, 0, a.z - b.z});
}

static inline carom_vec carom_heading_to(carom_vec from, carom_vec to) {
    return carom_normalized((carom_vec){to.x - from.x, 0, to.z - from.z});
}

static inline double carom_actor_width(const carom_rules *rules) {
    return rules->size.x > rules->size.z ? rules->size.x : rules->size.z;
}
