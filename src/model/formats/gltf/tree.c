// The nodes of a glTF's default scene. The walk keeps its own stack, since a chain may be long.
#include "model/formats/gltf/gltf.h"

/// Nodes that share their children can describe a tree of any size in a few lines.
#define MAX_REPEATED_NODES 1000000

typedef struct {
    size_t index, depth;
    uint32_t parent;
} visit;

typedef CAROM_ARRAY(visit) visit_stack;

static carom_status read_transform(carom_gltf *gltf, const json_t *node, carom_affine *local) {
    if (carom_gltf_member(node, "matrix")) {
        double m[16] = {0};
        CAROM_TRY(carom_gltf_reals(gltf, node, "matrix", m, 16));
        *local = (carom_affine){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                                {m[12], m[13], m[14]}};
        return CAROM_OK;
    }
    double move[3] = {0}, turn[4] = {0, 0, 0, 1}, size[3] = {1, 1, 1};
    CAROM_TRY(carom_gltf_reals(gltf, node, "translation", move, 3));
    CAROM_TRY(carom_gltf_reals(gltf, node, "rotation", turn, 4));
    CAROM_TRY(carom_gltf_reals(gltf, node, "scale", size, 3));
    *local = carom_affine_from((carom_vec){move[0], move[1], move[2]},
                               (carom_quat){turn[0], turn[1], turn[2], turn[3]},
                               (carom_vec){size[0], size[1], size[2]});
    return CAROM_OK;
}

/// Pushes the nodes that `owner` lists, so that the first is on top.
static carom_status push_list(carom_gltf *gltf, const json_t *owner, const char *key, visit next,
                              visit_stack *stack) {
    const json_t *list = NULL, *node = NULL;
    CAROM_TRY(carom_gltf_list(gltf, owner, key, &list));
    for (size_t i = json_array_size(list); i-- > 0;) {
        CAROM_TRY(carom_gltf_item(gltf, "nodes", json_array_get(list, i), &node, &next.index));
        if (!CAROM_APPEND(NULL, stack, next)) return CAROM_NO_MEMORY;
    }
    return CAROM_OK;
}

/// `depths` has room for each node's latest depth, and `path` for the node now at each depth.
static carom_status walk(carom_gltf *gltf, visit_stack *stack, size_t *depths, size_t *path,
                         carom_gltf_tree *tree) {
    const json_t *nodes = json_object_get(gltf->root, "nodes");
    size_t count = json_array_size(nodes);
    while (stack->count > 0) {
        visit next = stack->items[--stack->count];
        const json_t *json = json_array_get(nodes, next.index);
        if (tree->by_index[next.index] != CAROM_NO_INDEX && depths[next.index] < next.depth &&
            path[depths[next.index]] == next.index)
            return CAROM_GLTF_DAMAGED(gltf, json, "a node is below itself, in a cycle");
        depths[next.index] = next.depth;
        path[next.depth] = next.index;
        if (tree->nodes.count + stack->count > count + MAX_REPEATED_NODES)
            return CAROM_GLTF_FAIL_AT(gltf, json,
                                      "its nodes are repeated more than the limit of %d times",
                                      MAX_REPEATED_NODES);
        carom_gltf_node node = {json, carom_json_member_text(json, "name"), next.parent,
                                CAROM_AFFINE_IDENTITY};
        CAROM_TRY(read_transform(gltf, json, &node.world));
        if (next.parent != CAROM_NO_INDEX)
            node.world = carom_affine_compose(&tree->nodes.items[next.parent].world, &node.world);
        uint32_t place = (uint32_t)tree->nodes.count;
        if (!CAROM_APPEND(NULL, &tree->nodes, node)) return CAROM_NO_MEMORY;
        if (tree->by_index[next.index] == CAROM_NO_INDEX) tree->by_index[next.index] = place;
        CAROM_TRY(push_list(gltf, json, "children", (visit){0, next.depth + 1, place}, stack));
    }
    return CAROM_OK;
}

carom_status carom_gltf_tree_read(carom_gltf *gltf, carom_gltf_tree *tree) {
    size_t count = carom_gltf_count(gltf, "nodes");
    tree->by_index = carom_allocate(NULL, count, sizeof *tree->by_index);
    if (!tree->by_index) return CAROM_NO_MEMORY;
    for (size_t i = 0; i < count; i++) tree->by_index[i] = CAROM_NO_INDEX;
    const json_t *chosen = carom_gltf_member(gltf->root, "scene");
    const json_t *scene = json_array_get(json_object_get(gltf->root, "scenes"), 0);
    if (chosen) CAROM_TRY(carom_gltf_item(gltf, "scenes", chosen, &scene, NULL));
    if (!scene)
        return CAROM_INPUT_FAIL(gltf->input, "it has no scene, so nothing places its meshes");
    size_t *depths = carom_allocate(NULL, 2 * count, sizeof *depths);
    if (!depths) return CAROM_NO_MEMORY;
    visit_stack stack = {0};
    carom_status status =
        push_list(gltf, scene, "nodes", (visit){.parent = CAROM_NO_INDEX}, &stack);
    if (status == CAROM_OK) status = walk(gltf, &stack, depths, depths + count, tree);
    carom_free(NULL, depths);
    CAROM_RELEASE(NULL, &stack);
    return status;
}

void carom_gltf_tree_free(carom_gltf_tree *tree) {
    CAROM_RELEASE(NULL, &tree->nodes);
    carom_free(NULL, tree->by_index);
}

carom_status carom_gltf_copies_read(carom_gltf *gltf, const carom_gltf_node *node,
                                    carom_gltf_copies *copies) {
    const json_t *attributes =
        json_object_get(carom_gltf_extension(node->json, "EXT_mesh_gpu_instancing"), "attributes");
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    carom_gltf_array *arrays[] = {&copies->translations, &copies->rotations, &copies->scales};
    size_t count = SIZE_MAX;
    for (size_t i = 0; i < CAROM_COUNT_OF(names); i++) {
        CAROM_TRY(carom_gltf_accessor(gltf, carom_gltf_member(attributes, names[i]),
                                      arrays[i] == &copies->rotations ? 4 : 3, arrays[i]));
        if (!arrays[i]->start) continue;
        if (count != SIZE_MAX && count != arrays[i]->count)
            return CAROM_GLTF_DAMAGED(gltf, attributes,
                                      "the attributes of some instances differ in number");
        count = arrays[i]->count;
    }
    copies->count = count == SIZE_MAX ? 1 : count;
    return CAROM_OK;
}

carom_affine carom_gltf_place_copy(const carom_gltf_node *node, const carom_gltf_copies *copies,
                                   size_t copy) {
    carom_quat turn = CAROM_QUAT_IDENTITY;
    if (copies->rotations.start) {
        carom_vec axis = carom_gltf_vec(&copies->rotations, copy, 0);
        turn = (carom_quat){axis.x, axis.y, axis.z, carom_gltf_value(&copies->rotations, copy, 3)};
    }
    carom_affine local = carom_affine_from(
        copies->translations.start ? carom_gltf_vec(&copies->translations, copy, 0)
                                   : CAROM_VEC_ZERO,
        turn, copies->scales.start ? carom_gltf_vec(&copies->scales, copy, 0) : carom_splat(1));
    return carom_affine_compose(&node->world, &local);
}
