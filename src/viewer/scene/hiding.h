// Which actors the user has hidden, or picked out to be shown alone.
#pragma once
#include "record/containers/map.h"
#include "record/frame.h"

/// One actor, or all that have a name or are on a layer, spawned yet or not.
typedef struct {
    enum { CAROM_BY_ID, CAROM_BY_NAME, CAROM_BY_LAYER } by;
    uint64_t key;
} carom_group;

/// All zero hides nothing.
typedef struct {
    carom_map hidden;
    carom_map isolated; ///< Unless it is empty, all the rest are hidden too.
} carom_hiding;

carom_group carom_group_of_actor(uint64_t id);
/// "" stands for the actors that have no name of their own.
carom_group carom_group_of_name(const char *name);
carom_group carom_group_of_layer(const char *layer);
/// The group of its name.
carom_group carom_namesakes_of(const carom_frame_actor *actor);

bool carom_groups_have(const carom_map *groups, carom_group group);
void carom_groups_toggle(carom_map *groups, carom_group group);

/// A child is hidden or isolated with its parent.
bool carom_hiding_hides(const carom_hiding *hiding, const carom_frame *frame,
                        const carom_frame_actor *actor);
/// Shows everything again.
void carom_hiding_clear(carom_hiding *hiding);
