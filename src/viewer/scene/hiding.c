#include "viewer/scene/hiding.h"

/// It ends a loop of parents, which only a forged recording could hold.
#define MOST_ANCESTORS 1000

carom_group carom_group_of_actor(uint64_t id) {
    return (carom_group){CAROM_BY_ID, id};
}

carom_group carom_group_of_name(const char *name) {
    return (carom_group){CAROM_BY_NAME, carom_text_digest(0, name)};
}

carom_group carom_group_of_layer(const char *layer) {
    return (carom_group){CAROM_BY_LAYER, carom_text_digest(0, layer)};
}

carom_group carom_namesakes_of(const carom_frame_actor *actor) {
    return carom_group_of_name(carom_frame_is_named(actor) ? actor->name : "");
}

bool carom_groups_have(const carom_map *groups, carom_group group) {
    return carom_map_get(groups, group.by, group.key) != 0;
}

void carom_groups_toggle(carom_map *groups, carom_group group) {
    if (!carom_map_remove(groups, group.by, group.key))
        (void)carom_map_put(groups, group.by, group.key, 1);
}

static bool cover(const carom_map *groups, const carom_frame *frame,
                  const carom_frame_actor *actor) {
    for (int i = 0; groups->count > 0 && actor && i < MOST_ANCESTORS; i++) {
        if (carom_groups_have(groups, carom_group_of_actor(actor->motion.id)) ||
            carom_groups_have(groups, carom_namesakes_of(actor)) ||
            carom_groups_have(groups,
                              carom_group_of_layer(carom_frame_layer_name(frame, actor->layer))))
            return true;
        actor = actor->parent ? carom_frame_find(frame, actor->parent) : NULL;
    }
    return false;
}

bool carom_hiding_hides(const carom_hiding *hiding, const carom_frame *frame,
                        const carom_frame_actor *actor) {
    return cover(&hiding->hidden, frame, actor) ||
           (hiding->isolated.count > 0 && !cover(&hiding->isolated, frame, actor));
}

void carom_hiding_clear(carom_hiding *hiding) {
    carom_map_clear(&hiding->hidden);
    carom_map_clear(&hiding->isolated);
}
