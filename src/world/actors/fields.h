// The one table of actor fields. It gives their defaults, limits, storage and hash; and, through
// carom/field.h, their Lua bindings, their place in recordings and their rows in the inspector.
//
// To add a field, give it a member and a bit in carom/actor.h, and a TRAIT row at the end here.
#pragma once
#include "base/error.h"
#include "carom/field.h"

/// For velocities, accelerations and spins: past any use, yet far from overflow when squared.
#define CAROM_MAX_RATE 1e12
#define CAROM_MAX_SCALE 1e9

/// A row is: member, bit, kind, limit, choices, whether a change can alter what the actor overlaps
/// or is blocked by, and the default. A TRAIT is stored as it is given, in `carom_traits`. An OWN
/// field has storage of its own.
// clang-format off
#define CAROM_ACTOR_FIELDS(OWN, TRAIT)                                                             \
    OWN(type, TYPE, CHOICE, CAROM_DYNAMIC, type_names, true, CAROM_STATIC)                         \
    OWN(shape, SHAPE, SHAPE, 0, NULL, true, NULL)                                                  \
    OWN(position, POSITION, VECTOR, CAROM_MAX_COORDINATE, NULL, true, {0, 0, 0})                   \
    OWN(rotation, ROTATION, ROTATION, CAROM_MAX_RATE, NULL, true, {0, 0, 0, 1})                    \
    OWN(scale, SCALE, VECTOR, CAROM_MAX_SCALE, NULL, true, {1, 1, 1})                              \
    OWN(velocity, VELOCITY, VECTOR, CAROM_MAX_RATE, NULL, false, {0, 0, 0})                        \
    TRAIT(acceleration, ACCELERATION, VECTOR, CAROM_MAX_RATE, NULL, false, {0, 0, 0})              \
    TRAIT(spin, SPIN, VECTOR, CAROM_MAX_RATE, NULL, false, {0, 0, 0})                              \
    OWN(layer, LAYER, LAYER, CAROM_MAX_LAYERS - 1, NULL, true, 0)                                  \
    OWN(collision, COLLISION, COLLISION, 0, NULL, true, {UINT64_MAX, 0})                           \
    OWN(ignore, IGNORE, ACTORS, 0, NULL, true, {NULL, 0})                                          \
    OWN(movement, MOVEMENT, CHOICE, CAROM_PUSH, movement_names, true, CAROM_SLIDE)                 \
    TRAIT(bounciness, BOUNCINESS, NUMBER, 100, NULL, false, 1)                                     \
    TRAIT(friction, FRICTION, NUMBER, CAROM_MAX_RATE, NULL, false, 0)                              \
    TRAIT(step_height, STEP_HEIGHT, NUMBER, CAROM_MAX_COORDINATE, NULL, false, 0.3)                \
    TRAIT(max_slope, MAX_SLOPE, NUMBER, 90, NULL, false, 45)                                       \
    TRAIT(one_way, ONE_WAY, VECTOR, CAROM_MAX_RATE, NULL, true, {0, 0, 0})                         \
    OWN(parent, PARENT, ACTOR, 0, NULL, true, {0, 0})                                              \
    OWN(lifetime, LIFETIME, NUMBER, INFINITY, NULL, false, INFINITY)                               \
    OWN(enabled, ENABLED, FLAG, 0, NULL, true, true)                                               \
    OWN(user, USER, POINTER, 0, NULL, false, NULL)                                                 \
    TRAIT(priority, PRIORITY, SIGNED, CAROM_MAX_RATE, NULL, false, 0)                              \
    TRAIT(material, MATERIAL, NAME, 0, NULL, false, NULL)                                          \
    TRAIT(movement_rules, MOVEMENT_RULES, RULES, 0, NULL, false, {NULL, 0})                        \
    TRAIT(surface_velocity, SURFACE_VELOCITY, VECTOR, CAROM_MAX_RATE, NULL, true, {0, 0, 0})       \
    OWN(carried_velocity, CARRIED_VELOCITY, VECTOR, CAROM_MAX_RATE, NULL, false, {0, 0, 0})        \
    TRAIT(walk_up, WALK_UP, VECTOR, CAROM_MAX_RATE, NULL, false, {0, 1, 0})                        \
    TRAIT(lock, LOCK, CHOICE, CAROM_LOCK_Z, lock_names, false, CAROM_LOCK_NONE)

#define CAROM_NO_ROW(...)
#define CAROM_ROW_BIT(member, NAME, ...) | (uint64_t)CAROM_FIELD_##NAME
#define CAROM_ROW_PAIR_BIT(member, NAME, kind, most, choices, pairs, ...)                          \
    | ((pairs) ? (uint64_t)CAROM_FIELD_##NAME : 0)
#define CAROM_ROW_MEMBER(member, ...) __typeof__(((carom_actor_def *)NULL)->member) member;
// clang-format on

#define CAROM_ALL_FIELDS (0 CAROM_ACTOR_FIELDS(CAROM_ROW_BIT, CAROM_ROW_BIT))
#define CAROM_TRAIT_FIELDS (0 CAROM_ACTOR_FIELDS(CAROM_NO_ROW, CAROM_ROW_BIT))
#define CAROM_PAIR_FIELDS (0 CAROM_ACTOR_FIELDS(CAROM_ROW_PAIR_BIT, CAROM_ROW_PAIR_BIT))

/// The fields that most actors leave at their defaults.
typedef struct {
    CAROM_ACTOR_FIELDS(CAROM_NO_ROW, CAROM_ROW_MEMBER)
} carom_traits;

/// Of unit length, or zero if nothing is locked.
static inline carom_vec carom_locked_axis(carom_lock lock) {
    return (carom_vec){lock == CAROM_LOCK_X, lock == CAROM_LOCK_Y, lock == CAROM_LOCK_Z};
}

carom_traits carom_traits_of(const carom_actor_def *def);
void carom_traits_to_def(const carom_traits *traits, carom_actor_def *def);

/// Each of these acts on the members that `fields` names.
void carom_fields_copy(carom_actor_def *to, const carom_actor_def *from, uint64_t fields);
bool carom_fields_are_default(const carom_actor_def *def, uint64_t fields);
/// Checks each against its own limit.
carom_status carom_fields_check(const carom_actor_def *def, uint64_t fields, carom_error *error);

carom_status carom_check_rotation(carom_quat rotation, carom_error *error);
