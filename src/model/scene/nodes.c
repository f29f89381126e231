// The part of a scene that only a level has: its nodes and their pieces.
#include "model/scene/scene.h"

carom_status carom_scene_add_node(carom_scene *scene, carom_word name, carom_word mesh_name,
                                  uint32_t parent, carom_scene_node **node) {
    carom_node_tree *tree = scene->tree;
    if (tree->nodes.count == CAROM_MAX_NODES)
        return CAROM_SCENE_FAIL(scene, "it has more objects than the limit of %d", CAROM_MAX_NODES);
    if (!CAROM_APPEND(NULL, &tree->nodes,
                      (carom_scene_node){carom_word_copy(name), carom_word_copy(mesh_name), parent,
                                         CAROM_NO_INDEX, CAROM_AFFINE_IDENTITY,
                                         .body = CAROM_NO_INDEX}))
        return CAROM_NO_MEMORY;
    *node = &tree->nodes.items[tree->nodes.count - 1];
    return (*node)->name && (*node)->mesh_name ? CAROM_OK : CAROM_NO_MEMORY;
}

carom_status carom_scene_begin_piece(carom_scene *scene, uint32_t *piece) {
    if (*piece == CAROM_NO_INDEX) *piece = scene->tree->piece_count++;
    scene->drawn = true;
    carom_run_of_triangles run = {*piece, scene->looks.corners.count / 3};
    return CAROM_APPEND(NULL, &scene->tree->runs, run) ? CAROM_OK : CAROM_NO_MEMORY;
}

void carom_node_tree_free(carom_node_tree *tree) {
    for (size_t i = 0; i < tree->nodes.count; i++) {
        carom_free(NULL, tree->nodes.items[i].name);
        carom_free(NULL, tree->nodes.items[i].mesh_name);
        json_decref(tree->nodes.items[i].data);
    }
    CAROM_RELEASE(NULL, &tree->nodes);
    CAROM_RELEASE(NULL, &tree->runs);
    carom_table_free(&tree->by_name);
}
