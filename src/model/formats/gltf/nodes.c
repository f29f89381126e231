// A glTF as a level's tree: its nodes with their extras and physics, and each mesh once.
#include "model/formats/gltf/gltf.h"

/// Of the nodes that are out of range, this many are given their lines, which are slow to find.
#define MOST_FAR_NODES 16

/// What a node hands down. Each index is of the scene's nodes, or is CAROM_NO_INDEX.
typedef struct {
    uint32_t node;
    uint32_t body;           ///< The nearest, which takes meshes.
    uint32_t solid, trigger; ///< The nearest that take colliders, and triggers that none lists.
} lineage;

typedef struct {
    carom_gltf *gltf;
    const carom_gltf_tree *tree;
    carom_scene *scene;
    lineage *lineages;   ///< For each node of `tree`.
    uint32_t *listed_by; ///< For each node of `tree`: the trigger that lists it, or 0.
    carom_table pieces;  ///< By the address of a mesh.
    carom_table shapes;  ///< By the index of a physics shape: a node that has it.
    size_t far_nodes;
} reader;

static carom_scene_node *node_at(const reader *r, uint32_t index) {
    return &r->scene->tree->nodes.items[index];
}

/// Adds a mesh to a piece, once it is known not to pass the limit.
static carom_status add_mesh(reader *r, const json_t *mesh, const json_t *skin,
                             const carom_affine *world, uint32_t *piece) {
    double triangles = (double)r->scene->triangle_count;
    CAROM_TRY(carom_gltf_count_mesh(r->gltf, mesh, &triangles));
    r->gltf->place = mesh;
    CAROM_TRY(carom_scene_check_count(r->scene, triangles, CAROM_MAX_TRIANGLES, "triangles"));
    CAROM_TRY(carom_scene_begin_piece(r->scene, piece));
    return carom_gltf_add_mesh(r->gltf, r->tree, mesh, skin, world, r->scene);
}

static carom_status shared_piece(reader *r, const json_t *reference, uint32_t *piece) {
    const json_t *mesh = NULL;
    size_t index = 0;
    CAROM_TRY(carom_gltf_item(r->gltf, "meshes", reference, &mesh, &index));
    carom_word key = {(const char *)&index, sizeof index};
    size_t known = carom_table_find(&r->pieces, key);
    *piece = known == CAROM_ABSENT ? CAROM_NO_INDEX : (uint32_t)known;
    if (known != CAROM_ABSENT) return CAROM_OK;
    CAROM_TRY(add_mesh(r, mesh, NULL, &CAROM_AFFINE_IDENTITY, piece));
    return carom_table_set(&r->pieces, key, *piece);
}

static carom_status read_piece(reader *r, const carom_gltf_node *from, carom_scene_node *node) {
    const json_t *one = carom_gltf_member(from->json, "mesh"), *mesh = NULL, *skin = NULL;
    const json_t *several = json_object_get(from->json, "meshes"); // Version 1.
    for (size_t i = 0; i < json_array_size(several); i++) {
        CAROM_TRY(carom_gltf_item(r->gltf, "meshes", json_array_get(several, i), &mesh, NULL));
        CAROM_TRY(add_mesh(r, mesh, NULL, &CAROM_AFFINE_IDENTITY, &node->piece));
    }
    const json_t *bones = carom_gltf_member(from->json, "skin");
    if (!one || !bones) return one ? shared_piece(r, one, &node->piece) : CAROM_OK;
    CAROM_TRY(carom_gltf_item(r->gltf, "meshes", one, &mesh, NULL));
    CAROM_TRY(carom_gltf_item(r->gltf, "skins", bones, &skin, NULL));
    node->world = CAROM_AFFINE_IDENTITY; // Its joints place it.
    node->placeless = true;
    return add_mesh(r, mesh, skin, &from->world, &node->piece);
}

/// The node's `extras`, over those of its mesh.
static carom_status add_node(reader *r, const carom_gltf_node *from, uint32_t parent,
                             uint32_t *index) {
    const json_t *reference = carom_gltf_member(from->json, "mesh"), *mesh = NULL;
    if (reference) CAROM_TRY(carom_gltf_item(r->gltf, "meshes", reference, &mesh, NULL));
    carom_scene_node *node = NULL;
    *index = (uint32_t)r->scene->tree->nodes.count;
    r->gltf->place = from->json;
    CAROM_TRY(carom_scene_add_node(r->scene, carom_word_of(from->name),
                                   carom_word_of(carom_json_member_text(mesh, "name")), parent,
                                   &node));
    node->world = from->world;
    if (!carom_in_range(carom_mat_apply(&r->scene->placement, from->world.offset)) &&
        r->far_nodes++ < MOST_FAR_NODES)
        node->line = carom_json_line(r->gltf->text, r->gltf->root, from->json);
    json_t *extras[] = {json_object_get(mesh, "extras"), json_object_get(from->json, "extras")};
    for (size_t i = 0; i < CAROM_COUNT_OF(extras); i++) {
        if (json_object_size(extras[i]) == 0) continue;
        if (!node->data) node->data = json_object();
        if (json_object_update(node->data, extras[i]) != 0) return CAROM_NO_MEMORY;
    }
    return CAROM_OK;
}

/// Gives a node a shape, as a part of `body`, or as a body of its own if that is CAROM_NO_INDEX.
static carom_status add_collider(reader *r, uint32_t index, const json_t *shape, uint32_t body,
                                 bool trigger) {
    carom_scene_node *node = node_at(r, index);
    node->body = body == CAROM_NO_INDEX ? index : body;
    node->trigger = trigger;
    node->has_collider = true;
    double number = json_is_number(shape) ? json_number_value(shape) : -1;
    carom_word key = {(const char *)&number, sizeof number};
    size_t known = carom_table_find(&r->shapes, key);
    if (known != CAROM_ABSENT) {
        node->collider = node_at(r, (uint32_t)known)->collider;
        return CAROM_OK;
    }
    const json_t *mesh = NULL;
    CAROM_TRY(carom_gltf_collider(r->gltf, shape, r->scene, &node->collider, &mesh));
    if (mesh) CAROM_TRY(shared_piece(r, mesh, &node->collider.piece));
    return carom_table_set(&r->shapes, key, index);
}

static void list_members(reader *r, const json_t *members, uint32_t trigger) {
    for (size_t i = 0, index = 0; i < json_array_size(members); i++) {
        const json_t *member = NULL;
        if (carom_gltf_item(r->gltf, "nodes", json_array_get(members, i), &member, &index) ==
                CAROM_OK &&
            r->tree->by_index[index] != CAROM_NO_INDEX)
            r->listed_by[r->tree->by_index[index]] = trigger + 1;
    }
}

static carom_status read_physics(reader *r, size_t place, lineage *own) {
    const carom_gltf_node *from = &r->tree->nodes.items[place];
    carom_gltf_physics physics = carom_gltf_physics_of(from->json);
    if (physics.own_shape) {
        bool senses = physics.trigger || (!physics.solid && own->body != CAROM_NO_INDEX &&
                                          node_at(r, own->body)->trigger);
        *(senses ? &physics.trigger_shape : &physics.collider_shape) = physics.own_shape;
    }
    node_at(r, own->node)->body = own->body;
    if (physics.solid) {
        own->solid = node_at(r, own->node)->body = own->node;
        own->trigger = CAROM_NO_INDEX;
    }
    if (physics.collider_shape)
        CAROM_TRY(add_collider(r, own->node, physics.collider_shape, own->solid, false));
    // An actor either blocks or overlaps, so a node that does both needs a twin.
    uint32_t sensor = own->node;
    if ((physics.solid || physics.collider_shape) && (physics.trigger || physics.trigger_shape))
        CAROM_TRY(add_node(r, from, own->node, &sensor));
    uint32_t owner = r->listed_by[place] ? r->listed_by[place] - 1 : own->trigger;
    if (physics.trigger) {
        owner = node_at(r, sensor)->body = sensor;
        node_at(r, sensor)->trigger = true;
        own->trigger = physics.members ? CAROM_NO_INDEX : sensor;
        list_members(r, physics.members, sensor);
    }
    if (physics.trigger_shape)
        CAROM_TRY(add_collider(r, sensor, physics.trigger_shape, owner, true));
    own->body = node_at(r, own->node)->body;
    return CAROM_OK;
}

/// Each instance of the node's mesh is a node. Outside a body they all take its place.
static carom_status read_copies(reader *r, const carom_gltf_node *from, const lineage *own) {
    carom_gltf_copies copies;
    CAROM_TRY(carom_gltf_copies_read(r->gltf, from, &copies));
    r->gltf->place = from->json;
    CAROM_TRY(
        carom_scene_check_count(r->scene, (double)copies.count, CAROM_MAX_NODES, "instances"));
    carom_scene_node first = *node_at(r, own->node);
    if (first.placeless ||
        !(copies.translations.start || copies.rotations.start || copies.scales.start))
        return CAROM_OK;
    node_at(r, own->node)->piece = CAROM_NO_INDEX;
    for (size_t copy = 0; copy < copies.count; copy++) {
        uint32_t index = own->node;
        if (copy > 0 || own->body != CAROM_NO_INDEX)
            CAROM_TRY(
                add_node(r, from, own->body != CAROM_NO_INDEX ? own->node : first.parent, &index));
        carom_scene_node *node = node_at(r, index);
        node->world = carom_gltf_place_copy(from, &copies, copy);
        node->piece = first.piece;
        node->body = own->body;
    }
    return CAROM_OK;
}

static carom_status read_node(reader *r, size_t place) {
    const carom_gltf_node *from = &r->tree->nodes.items[place];
    lineage own = {CAROM_NO_INDEX, CAROM_NO_INDEX, CAROM_NO_INDEX, CAROM_NO_INDEX};
    if (from->parent != CAROM_NO_INDEX) own = r->lineages[from->parent];
    bool pruned = (from->parent != CAROM_NO_INDEX && own.node == CAROM_NO_INDEX) ||
                  carom_prunes(carom_word_of(from->name));
    r->lineages[place].node = CAROM_NO_INDEX;
    if (pruned) return CAROM_OK;
    CAROM_TRY(add_node(r, from, own.node, &own.node));
    CAROM_TRY(read_piece(r, from, node_at(r, own.node)));
    CAROM_TRY(read_physics(r, place, &own));
    r->lineages[place] = own;
    return node_at(r, own.node)->piece == CAROM_NO_INDEX ? CAROM_OK : read_copies(r, from, &own);
}

carom_status carom_gltf_read_nodes(carom_gltf *gltf, const carom_gltf_tree *tree,
                                   carom_scene *scene) {
    size_t count = tree->nodes.count;
    reader r = {gltf, tree, scene, carom_allocate(NULL, count, sizeof *r.lineages),
                .listed_by = carom_allocate(NULL, count, sizeof *r.listed_by)};
    carom_status status = r.lineages && r.listed_by ? CAROM_OK : CAROM_NO_MEMORY;
    for (size_t i = 0; i < count && status == CAROM_OK; i++) status = read_node(&r, i);
    carom_free(NULL, r.lineages);
    carom_free(NULL, r.listed_by);
    carom_table_free(&r.pieces);
    carom_table_free(&r.shapes);
    return status;
}
