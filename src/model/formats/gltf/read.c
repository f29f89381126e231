// A glTF as one model: each instance of each node's mesh, in the role that their names give it.
#include "model/formats/gltf/gltf.h"

typedef struct {
    const carom_gltf_node *node;
    const json_t *mesh, *skin;
    carom_role role;
    carom_gltf_copies copies;
} placed_mesh;

typedef struct {
    carom_gltf gltf;
    carom_gltf_tree tree;
    CAROM_ARRAY(placed_mesh) meshes;
    double triangle_count;
} reader;

static carom_status list_mesh(reader *r, const carom_gltf_node *node, const json_t *reference) {
    placed_mesh placed = {.node = node};
    CAROM_TRY(carom_gltf_item(&r->gltf, "meshes", reference, &placed.mesh, NULL));
    placed.role = carom_role_of(carom_word_of(node->name),
                                carom_word_of(carom_json_member_text(placed.mesh, "name")));
    double triangles = 0;
    if (placed.role.drawn || placed.role.collides)
        CAROM_TRY(carom_gltf_count_mesh(&r->gltf, placed.mesh, &triangles));
    if (triangles == 0) return CAROM_OK;
    const json_t *skin = carom_gltf_member(node->json, "skin");
    if (skin) CAROM_TRY(carom_gltf_item(&r->gltf, "skins", skin, &placed.skin, NULL));
    CAROM_TRY(carom_gltf_copies_read(&r->gltf, node, &placed.copies));
    r->triangle_count += triangles * (double)placed.copies.count;
    if (r->triangle_count > CAROM_MAX_TRIANGLES)
        return CAROM_GLTF_FAIL_AT(&r->gltf, node->json,
                                  "its instances have more triangles than the limit of %d",
                                  CAROM_MAX_TRIANGLES);
    return CAROM_APPEND(NULL, &r->meshes, placed) ? CAROM_OK : CAROM_NO_MEMORY;
}

/// All are listed before any is added, so that too many triangles are refused at once.
static carom_status list_meshes(reader *r) {
    const carom_gltf_node *nodes = r->tree.nodes.items;
    for (size_t i = 0, pruned = SIZE_MAX; i < r->tree.nodes.count; i++) {
        // What is below a node comes straight after it, and has it or a later node as its parent.
        if (nodes[i].parent != CAROM_NO_INDEX && nodes[i].parent >= pruned) continue;
        pruned = carom_prunes(carom_word_of(nodes[i].name)) ? i : SIZE_MAX;
        if (pruned == i) continue;
        const json_t *one = carom_gltf_member(nodes[i].json, "mesh");
        if (one) CAROM_TRY(list_mesh(r, &nodes[i], one));
        const json_t *several = json_object_get(nodes[i].json, "meshes"); // Version 1.
        for (size_t k = 0; k < json_array_size(several); k++)
            CAROM_TRY(list_mesh(r, &nodes[i], json_array_get(several, k)));
    }
    return CAROM_OK;
}

static carom_status read_model(reader *r, carom_scene *scene, carom_buffer *file) {
    CAROM_TRY(carom_gltf_open(&r->gltf, &scene->input, file));
    CAROM_TRY(carom_gltf_tree_read(&r->gltf, &r->tree));
    if (scene->tree) return carom_gltf_read_nodes(&r->gltf, &r->tree, scene);
    CAROM_TRY(list_meshes(r));
    for (size_t i = 0; i < r->meshes.count; i++) {
        const placed_mesh *placed = &r->meshes.items[i];
        bool goes_on = i > 0 && placed[-1].node == placed->node && placed->node->name[0];
        for (size_t copy = 0; copy < placed->copies.count; copy++) {
            carom_affine world = carom_gltf_place_copy(placed->node, &placed->copies, copy);
            r->gltf.place = placed->node->json;
            if (!goes_on) CAROM_TRY(carom_scene_begin(scene, placed->role, false));
            CAROM_TRY(
                carom_gltf_add_mesh(&r->gltf, &r->tree, placed->mesh, placed->skin, &world, scene));
        }
    }
    return CAROM_OK;
}

carom_status carom_gltf_read(carom_scene *scene, carom_buffer *file) {
    reader r = {0};
    carom_status status = read_model(&r, scene, file);
    if (status == CAROM_INVALID && r.gltf.place)
        carom_input_add_line(&scene->input,
                             carom_json_line(r.gltf.text, r.gltf.root, r.gltf.place));
    CAROM_RELEASE(NULL, &r.meshes);
    carom_gltf_tree_free(&r.tree);
    carom_gltf_close(&r.gltf);
    return status;
}
