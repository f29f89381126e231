#include "record/frame.h"
#include <inttypes.h>
#include <stdio.h>

carom_frame_actor carom_frame_actor_default(uint64_t id) {
    carom_actor_def def = carom_actor_def_default();
    return (carom_frame_actor){
        .motion = {.id = id, .rotation = def.rotation},
        .scale = def.scale,
        .visible = true,
        .enabled = def.enabled,
        .type = def.type,
        .movement = def.movement,
        .collision = def.collision,
        .bounciness = def.bounciness,
        .friction = def.friction,
        .step_height = def.step_height,
        .max_slope = def.max_slope,
        .expires = INFINITY,
    };
}

const carom_frame_actor *carom_frame_find(const carom_frame *frame, uint64_t id) {
    size_t low = 0, high = frame->actors.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const carom_frame_actor *actor = &frame->actors.items[middle];
        if (actor->motion.id == id) return actor;
        if (actor->motion.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

carom_transform carom_frame_transform(const carom_frame_actor *actor) {
    return (carom_transform){actor->motion.position, actor->motion.rotation, actor->scale};
}

const char *carom_frame_name(const char *name, uint64_t id, carom_spare_name *spare) {
    if (name && *name) return name;
    (void)snprintf(spare->text, sizeof spare->text, "actor%" PRIu64, id);
    return spare->text;
}

const char *carom_frame_event_name(carom_event_kind kind) {
    switch (kind) {
    case CAROM_EVENT_OVERLAP_END: return "overlap_end";
    case CAROM_EVENT_OVERLAP_BEGIN: return "overlap_begin";
    case CAROM_EVENT_HIT: return "hit";
    case CAROM_EVENT_CRUSH: return "crush";
    case CAROM_EVENT_ARRIVE: return "arrive";
    case CAROM_EVENT_OUT_OF_RANGE: return "out_of_range";
    case CAROM_EVENT_GONE: break;
    }
    return "gone";
}

const char *carom_frame_reason_name(carom_end_reason reason) {
    if (reason == CAROM_END_MOVED) return "moved";
    return reason == CAROM_END_DESTROYED ? "destroyed" : "changed";
}
