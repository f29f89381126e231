// What a walker's surroundings look like to casts, which cost far less than ticks. They only
// suggest moves: the mover decides what can be done.
#pragma once
#include "explore/players/walker.h"

#define CAROM_MOST_LANDINGS 16 ///< One for each direction.

/// Floor or a target that a flight might get to, if nothing were in its way.
typedef struct {
    carom_vec point;
    double reach; ///< Of a pivot.
    bool is_floor, tried;
} carom_goal;

typedef CAROM_ARRAY(carom_goal) carom_goal_list;

/// The level normal of the wall that most stands in the way of the walker's `heading`, if any does.
bool carom_survey_wall(const carom_walker_player *self, carom_vec heading, carom_vec *normal);
/// Whether that wall, seen from `feet`, ends or opens at a height that a jump might reach.
bool carom_survey_top(const carom_walker_player *self, carom_vec feet, carom_vec normal);
/// Looks over the square of the walker, which stands in it. Returns how much of it is floor, from 0
/// to 1. If the walker could drop through some part, it sets `found`, and `hole` to the very point.
double carom_survey_square(const carom_walker_player *self, bool *found, carom_vec *hole);
/// How far a running jump goes, from one's middle to one's middle, if it ends `rise` higher.
double carom_jump_range(const carom_walker_player *self, double rise);
/// Whether the archive lacks that floor; or with `clear`, has it as no suspect.
bool carom_is_worth_landing_on(const carom_walker_player *self, carom_vec floor, bool clear);
/// The nearest floor in each direction that a jump from `feet` might reach, and that is worth
/// landing on. Returns how many there are.
size_t carom_survey_landings(const carom_walker_player *self, carom_vec feet, bool clear,
                             carom_vec landings[CAROM_MOST_LANDINGS]);
/// Whether that target has yet to be touched; or in an attack, is in `reach`.
bool carom_is_worth_aiming_at(const carom_walker_player *self, uint32_t target);
/// Adds all that is worth flying to from the visit's cell, where the walker is, whether or not it
/// is in sight. False when out of memory.
bool carom_survey_goals(const carom_walker_player *self, carom_goal_list *goals);

/// Whether a cast has hit floor that the actor, whose shape this is, has room to stand on.
bool carom_is_standing_room(carom_world *world, const carom_rules *rules, carom_actor actor,
                            const carom_shape *shape, const carom_hit *hit);
