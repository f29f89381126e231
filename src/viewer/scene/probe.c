#include "viewer/scene/probe.h"
#include "base/hash.h"
#include "math/linear.h"
#include "record/rebuild.h"
#include "script/query/why_text.h"
#include "viewer/ui/line.h"

typedef struct {
    const carom_frame *frame;
    uint64_t a, b;
} pair;

bool carom_is_or_carries(const carom_frame *frame, uint64_t ancestor, uint64_t id) {
    // The count ends a loop of parents, which only a forged recording could hold.
    for (size_t steps = 0; id != ancestor && steps < frame->actors.count; steps++) {
        const carom_frame_actor *actor = carom_frame_find(frame, id);
        if (!actor || !actor->parent) break;
        id = actor->parent;
    }
    return id == ancestor;
}

static bool is_in_families(const void *context, const carom_frame_actor *actor) {
    const pair *two = context;
    return carom_is_or_carries(two->frame, actor->motion.id, two->a) ||
           carom_is_or_carries(two->frame, actor->motion.id, two->b);
}

carom_verdict carom_probe_why(const carom_frame *frame, uint64_t a, uint64_t b) {
    carom_verdict verdict = {0};
    const carom_frame_actor *first = carom_frame_find(frame, a),
                            *second = carom_frame_find(frame, b);
    carom_rebuilt rebuilt;
    carom_error error = {.message = "one of them is destroyed, or not yet spawned, at this tick"};
    if (!first || !second ||
        carom_rebuild(frame, is_in_families, &(pair){frame, a, b}, &rebuilt, &error) != CAROM_OK) {
        (void)snprintf(verdict.text, sizeof verdict.text, "%s", error.message);
        return verdict;
    }
    const carom_actor handles[] = {carom_rebuilt_handle(&rebuilt, a),
                                   carom_rebuilt_handle(&rebuilt, b)};
    carom_line first_name = carom_name_of(frame, a), second_name = carom_name_of(frame, b);
    const char *const names[] = {first_name.text, second_name.text};
    const char *const layers[] = {carom_frame_layer_name(frame, first->layer),
                                  carom_frame_layer_name(frame, second->layer)};
    carom_why why = carom_world_why(rebuilt.world, handles[0], handles[1]);
    carom_why_text(rebuilt.world, handles, names, layers, &why, verdict.text, sizeof verdict.text);
    verdict.measured = why.measured;
    verdict.separation = why.separation;
    carom_rebuilt_release(&rebuilt);
    return verdict;
}

static bool is_in_tree(const void *context, const carom_frame_actor *actor) {
    bool wants_static = *(const carom_tree_kind *)context == CAROM_TREE_STATIC;
    return actor->shape && actor->enabled && (actor->type == CAROM_STATIC) == wants_static;
}

uint64_t carom_likeness_of(const carom_frame_actor *actor) {
    carom_quat turn = actor->motion.rotation;
    uint64_t hash = actor->shape ? carom_shape_describe(actor->shape)->hash : 0;
    hash = carom_hash_vec(carom_hash_vec(hash, actor->motion.position), actor->scale);
    return carom_hash_vec(hash, (carom_vec){turn.x, turn.y, turn.z});
}

static void take_box(void *context, carom_bounds box, int depth) {
    carom_tree_view *tree = context;
    (void)CAROM_APPEND(NULL, &tree->boxes, (carom_tree_box){box, depth});
    if (depth > tree->depth) tree->depth = depth;
}

void carom_probe_tree(const carom_frame *frame, carom_tree_kind kind, carom_tree_view *tree) {
    uint64_t hash = 1;
    for (size_t i = 0; i < frame->actors.count; i++)
        if (is_in_tree(&kind, &frame->actors.items[i]))
            hash = carom_hash_word(hash, carom_likeness_of(&frame->actors.items[i]));
    if (hash == tree->hash) return;
    tree->hash = hash;
    tree->boxes.count = 0;
    tree->depth = 0;
    carom_rebuilt rebuilt;
    if (carom_rebuild(frame, is_in_tree, &kind, &rebuilt, NULL) != CAROM_OK) return;
    // The world puts new actors in its trees only when a query or a step needs them.
    carom_actor_list found;
    (void)carom_world_query_point(rebuilt.world, CAROM_VEC_ZERO, NULL, &found, NULL);
    carom_world_walk_tree(rebuilt.world, kind, take_box, tree);
    carom_rebuilt_release(&rebuilt);
}
