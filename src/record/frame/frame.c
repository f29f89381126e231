#include "record/frame.h"
#include "base/hash.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const carom_type_words[] = {"static", "dynamic", NULL};
const char *const carom_movement_words[] = {"stop", "slide", "bounce", "walk", "push", NULL};
const char *const carom_reason_words[] = {"moved", "destroyed", "changed", NULL};
const char *const carom_event_words[] = {"overlap_end", "overlap_begin", "hit",  "crush",
                                         "arrive",      "out_of_range",  "gone", NULL};
const char *const carom_query_words[] = {"raycast",     "sweep",     "query_shape", "query_point",
                                         "query_floor", "height_at", NULL};
const char *const carom_shape_words[] = {"box",  "aabb",        "sphere",   "capsule", "hull",
                                         "mesh", "heightfield", "compound", NULL};

uint64_t carom_text_digest(uint64_t digest, const char *text) {
    for (text = carom_frame_text(text); *text; text++)
        digest = carom_hash_word(digest, (uint8_t)*text);
    return digest;
}

carom_frame_actor carom_frame_actor_default(uint64_t id) {
    carom_frame_actor actor = CAROM_FRAME_ACTOR_DEFAULTS;
    actor.motion.id = id;
    return actor;
}

static int compare_id(const void *id, const void *actor) {
    uint64_t wanted = *(const uint64_t *)id, own = ((const carom_frame_actor *)actor)->motion.id;
    return (wanted > own) - (wanted < own);
}

const carom_frame_actor *carom_frame_find(const carom_frame *frame, uint64_t id) {
    if (frame->actors.count == 0) return NULL;
    return bsearch(&id, frame->actors.items, frame->actors.count, sizeof *frame->actors.items,
                   compare_id);
}

carom_transform carom_frame_transform(const carom_frame_actor *actor) {
    return (carom_transform){actor->motion.position, actor->motion.rotation, actor->scale};
}

const char *carom_frame_name(const char *name, uint64_t id, carom_spare_name *spare) {
    if (name && *name) return name;
    (void)snprintf(spare->text, sizeof spare->text, "actor%" PRIu64, id);
    return spare->text;
}

bool carom_frame_is_own_name(const char *name, uint64_t id) {
    static const char stem[] = "actor";
    if (!name || !*name) return false;
    if (strncmp(name, stem, sizeof stem - 1) != 0) return true;
    const char *digit = name + strlen(name);
    for (; id > 0; id /= 10)
        if (*--digit != (char)('0' + id % 10)) return true;
    return digit != name + sizeof stem - 1;
}

const char *carom_frame_layer_name(const carom_frame *frame, uint32_t layer) {
    return layer < frame->layers.count ? carom_frame_text(frame->layers.items[layer]) : "default";
}

carom_frame_event carom_frame_event_of(const carom_world *world, const carom_event *event) {
    carom_frame_event made = {event->kind,
                              event->reason,
                              event->tick,
                              event->time,
                              carom_actor_id(world, event->a),
                              carom_actor_id(world, event->b),
                              .point = event->point,
                              .normal = event->normal,
                              .speed = event->speed,
                              .depth = event->depth};
    if (event->kind != CAROM_EVENT_HIT && event->kind != CAROM_EVENT_CRUSH) return made;
    made.a_surface = carom_frame_surface_of(event->part_a, event->triangle_a,
                                            carom_event_material(world, event, event->a));
    made.b_surface = carom_frame_surface_of(event->part_b, event->triangle_b,
                                            carom_event_material(world, event, event->b));
    return made;
}
