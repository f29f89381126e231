// Finding the actor that one frame has and the other lacks, among those that are new in a tick.
//
// Ids are no help, and an added actor may well have moved others. So the new actors are counted by
// name, by name and shape, and by those and place. The one that is spare in most of these is
// blamed.
#include "base/hash.h"
#include "record/diff/structs.h"

enum { LIKENESSES = 3 };

typedef CAROM_SPAN(carom_frame_actor) actor_span;

static actor_span new_actors(const carom_frame *frame, uint64_t newest) {
    size_t old = frame->actors.count;
    while (old > 0 && frame->actors.items[old - 1].motion.id > newest) old--;
    if (old == frame->actors.count) return (actor_span){0};
    return (actor_span){frame->actors.items + old, frame->actors.count - old};
}

static uint64_t fingerprint(const carom_frame_actor *actor, uint64_t likeness) {
    uint64_t hash = carom_text_digest(0, carom_frame_is_named(actor) ? actor->name : NULL);
    if (likeness >= 1 && actor->shape)
        hash = carom_hash_word(hash, carom_shape_digest(actor->shape));
    return likeness >= 2 ? carom_hash_vec(hash, actor->motion.position) : hash;
}

static void count(carom_map *counts, actor_span actors) {
    for (size_t i = 0; i < actors.count; i++) {
        for (uint64_t likeness = 0; likeness < LIKENESSES; likeness++) {
            uint64_t key = fingerprint(&actors.items[i], likeness);
            carom_map_put(counts, key, likeness, carom_map_get(counts, key, likeness) + 1);
        }
    }
}

static const carom_frame_actor *find_spare(actor_span more, actor_span fewer) {
    carom_map in_more = {0}, in_fewer = {0};
    count(&in_more, more);
    count(&in_fewer, fewer);
    const carom_frame_actor *spare = more.items;
    for (uint64_t i = 0, best = 0; i < more.count && best < LIKENESSES; i++) {
        uint64_t likeness = 0;
        for (; likeness < LIKENESSES; likeness++) {
            uint64_t key = fingerprint(&more.items[i], likeness);
            if (carom_map_get(&in_more, key, likeness) <= carom_map_get(&in_fewer, key, likeness))
                break;
        }
        if (likeness <= best) continue;
        best = likeness;
        spare = &more.items[i];
    }
    carom_map_clear(&in_more);
    carom_map_clear(&in_fewer);
    return spare;
}

bool carom_frames_differ_in_spawns(const carom_frame *a, const carom_frame *b, uint64_t newest,
                                   carom_frame_difference *found) {
    const actor_span spawned[] = {new_actors(a, newest), new_actors(b, newest)};
    if (spawned[0].count == spawned[1].count) return false;
    bool in_b = spawned[1].count > spawned[0].count;
    const carom_frame_actor *added = find_spare(spawned[in_b], spawned[!in_b]);
    carom_report_difference(found, "alive", "", "");
    carom_blame_actor(found, "actor", added->name, added->motion.id);
    carom_text_add(found->values[!in_b], "false: there is no such actor");
    carom_text_add(found->values[in_b], "true: it was added");
    if (*carom_frame_text(added->source))
        carom_text_add(found->values[in_b], " at %.160s", added->source);
    size_t others = spawned[in_b].count - spawned[!in_b].count - 1;
    if (others > 0) carom_text_add(found->values[in_b], ", with %zu more", others);
    return true;
}
