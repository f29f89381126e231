// All the air that a walker can get to in one flight.
//
// It has full control in the air, so that is a flood which spreads at its speed while it rises and
// falls. The flood is swept a step at a time, with casts of a slightly smaller capsule, and only
// toward goals that are still within range. It errs on the hopeful side: the mover decides.
#pragma once
#include "explore/players/survey.h"
#include "record/containers/map.h"

#define CAROM_NO_NODE UINT32_MAX

typedef struct {
    carom_vec feet;
    double rise;    ///< Metres a second.
    double seconds; ///< Since the take-off.
    uint32_t parent;
    uint16_t steps;
    bool bumped; ///< Its head has hit a ceiling.
} carom_air_node;

/// Zero it, set the first group of members, and add a node for each take-off.
typedef struct {
    const carom_walker_player *walker;
    carom_goal_list *goals;

    CAROM_ARRAY(carom_air_node) nodes;
    size_t spread; ///< How many of them it has spread from.
    carom_map filled;
    bool failed; ///< Memory ran out.
} carom_flood;

/// Spreads until it comes to a goal that has not been tried, and returns that; or NULL. It sets
/// `last` to the node that is at the goal.
carom_goal *carom_flood_spread(carom_flood *flood, uint32_t *last);
/// The earliest node before `last` from which a straight flight to it is clear.
uint32_t carom_flood_last_turn(const carom_flood *flood, uint32_t last);
void carom_flood_free(carom_flood *flood);
