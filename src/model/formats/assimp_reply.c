// Reads what the child made of an FBX into a scene: each instance for a model, or a level's tree.
#include "model/formats/assimp_scene.h"

typedef CAROM_ARRAY(carom_word) blocks;

typedef struct {
    carom_fbx_material about;
    carom_word name, file;
} material;

typedef struct {
    carom_scene *scene;
    carom_message *reply;
    blocks images, meshes;
    CAROM_ARRAY(material) materials;
    carom_table pieces; ///< By the list of their meshes.
} reader;

static carom_status cut_off(carom_scene *scene) {
    return CAROM_SCENE_FAIL(scene, "Assimp's answer is cut off; the file may be damaged");
}

static carom_status take(carom_scene *scene, carom_message *from, void *value, size_t size) {
    const void *bytes = carom_get_bytes(from, size);
    if (!bytes) return cut_off(scene);
    memcpy(value, bytes, size);
    return CAROM_OK;
}

static carom_status take_blocks(reader *r, blocks *list) {
    for (uint64_t left = carom_get_number(r->reply); left > 0; left--) {
        size_t size = carom_get_number(r->reply);
        carom_word block = {carom_get_bytes(r->reply, size), size};
        if (!block.start) return cut_off(r->scene);
        if (!CAROM_APPEND(NULL, list, block)) return CAROM_NO_MEMORY;
    }
    return CAROM_OK;
}

static carom_status take_materials(reader *r) {
    for (uint64_t left = carom_get_number(r->reply); left > 0; left--) {
        material read;
        CAROM_TRY(take(r->scene, r->reply, &read.about, sizeof read.about));
        read.name = carom_word_of(carom_get_text(r->reply));
        read.file = carom_word_of(carom_get_text(r->reply));
        if (!CAROM_APPEND(NULL, &r->materials, read)) return CAROM_NO_MEMORY;
    }
    return CAROM_OK;
}

/// A texture takes the place of the diffuse colour.
static carom_status use_material(reader *r, const carom_fbx_mesh *mesh) {
    carom_scene *scene = r->scene;
    material used = {.about.image = CAROM_NO_INDEX};
    if (mesh->material < r->materials.count) used = r->materials.items[mesh->material];
    carom_word key = {(const char *)&used.about.image, sizeof used.about.image};
    scene->texture = NULL;
    if (mesh->has_uvs && used.about.image >= r->images.count)
        scene->texture =
            carom_texture_load(&scene->textures, &scene->input, scene->input.path, used.file);
    else if (mesh->has_uvs && !carom_texture_known(&scene->textures, key, &scene->texture))
        scene->texture =
            carom_texture_decode(&scene->textures, key, r->images.items[used.about.image]);
    scene->color = scene->texture ? CAROM_NO_COLOR : used.about.color;
    return carom_scene_set_material(scene, used.name);
}

static carom_status take_face(carom_scene *scene, carom_message *from, size_t first,
                              bool mirrored) {
    uint32_t count = 0;
    CAROM_TRY(take(scene, from, &count, sizeof count));
    const char *corners = carom_get_bytes(from, count * sizeof count);
    if (!corners && count > 0) return cut_off(scene);
    for (uint32_t i = 0, index = 0; i < count; i++) {
        memcpy(&index, corners + sizeof index * (mirrored && i > 0 ? count - i : i), sizeof index);
        if (index >= scene->vertices.count - first)
            return CAROM_SCENE_FAIL(scene, "vertex index %u is out of range", index);
        CAROM_TRY(carom_scene_add_corner(scene, first + index));
    }
    return carom_scene_end_face(scene);
}

static carom_status add_mesh(reader *r, carom_word block, const carom_affine *world) {
    carom_scene *scene = r->scene;
    carom_message from = {.bytes = {.bytes = (char *)block.start, .length = block.length}};
    carom_fbx_mesh mesh;
    CAROM_TRY(take(scene, &from, &mesh, sizeof mesh));
    CAROM_TRY(use_material(r, &mesh));
    size_t first = scene->vertices.count;
    for (uint32_t i = 0; i < mesh.vertex_count; i++) {
        carom_fbx_vertex vertex;
        CAROM_TRY(take(scene, &from, &vertex, sizeof vertex));
        carom_vec local = {vertex.position[0], vertex.position[1], vertex.position[2]};
        CAROM_TRY(carom_scene_add_vertex(scene, carom_affine_apply(world, local), vertex.color));
        if (scene->texture)
            CAROM_TRY(
                carom_scene_set_uv(scene, first + i, (carom_uv){vertex.uv[0], 1 - vertex.uv[1]}));
    }
    for (uint32_t i = 0; i < mesh.face_count; i++)
        CAROM_TRY(take_face(scene, &from, first, carom_affine_mirrors(world)));
    return CAROM_OK;
}

static carom_status add_meshes(reader *r, carom_word indices, const carom_affine *world) {
    for (size_t at = 0; at < indices.length; at += sizeof(uint32_t)) {
        uint32_t index = 0;
        memcpy(&index, indices.start + at, sizeof index);
        if (index >= r->meshes.count) return cut_off(r->scene);
        CAROM_TRY(add_mesh(r, r->meshes.items[index], world));
    }
    return CAROM_OK;
}

static carom_status take_node(reader *r, carom_word name) {
    carom_scene *scene = r->scene;
    carom_word geometry = carom_word_of(carom_get_text(r->reply));
    const char *properties = carom_get_text(r->reply);
    carom_fbx_node about;
    CAROM_TRY(take(scene, r->reply, &about, sizeof about));
    carom_word meshes = {NULL, about.mesh_count * sizeof(uint32_t)};
    meshes.start = carom_get_bytes(r->reply, meshes.length);
    if (!meshes.start && meshes.length > 0) return cut_off(scene);
    if (!scene->tree) {
        if (meshes.start) CAROM_TRY(carom_scene_begin(scene, carom_role_of(name, geometry), false));
        return add_meshes(r, meshes, &about.world);
    }
    // The tree starts with a node that is not the file's.
    bool has_parent = about.parent < scene->tree->nodes.count - 1;
    carom_scene_node *node = NULL;
    CAROM_TRY(carom_scene_add_node(scene, name, geometry,
                                   has_parent ? about.parent + 1 : CAROM_NO_INDEX, &node));
    node->world = about.world;
    if (properties) node->data = json_loads(properties, JSON_DECODE_INT_AS_REAL, NULL);
    if (!meshes.start) return CAROM_OK;
    size_t known = carom_table_find(&r->pieces, meshes);
    if (known != CAROM_ABSENT) {
        node->piece = (uint32_t)known;
        return CAROM_OK;
    }
    CAROM_TRY(carom_scene_begin_piece(scene, &node->piece));
    CAROM_TRY(carom_table_set(&r->pieces, meshes, node->piece));
    return add_meshes(r, meshes, &CAROM_AFFINE_IDENTITY);
}

static carom_status take_all(reader *r) {
    carom_fbx_placement placement;
    CAROM_TRY(take(r->scene, r->reply, &placement, sizeof placement));
    carom_scene_place(r->scene, placement.metres_per_unit, &placement.axes);
    CAROM_TRY(take_blocks(r, &r->images));
    CAROM_TRY(take_materials(r));
    CAROM_TRY(take_blocks(r, &r->meshes));
    for (const char *name = NULL; (name = carom_get_text(r->reply));)
        CAROM_TRY(take_node(r, carom_word_of(name)));
    return CAROM_OK;
}

carom_status carom_assimp_take(carom_scene *scene, carom_message *reply) {
    reader r = {.scene = scene, .reply = reply};
    carom_status status = take_all(&r);
    CAROM_RELEASE(NULL, &r.images);
    CAROM_RELEASE(NULL, &r.meshes);
    CAROM_RELEASE(NULL, &r.materials);
    carom_table_free(&r.pieces);
    return status;
}
