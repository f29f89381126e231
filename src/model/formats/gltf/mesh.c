// A glTF mesh as faces of a scene: placed or skinned, and coloured.
#include "model/formats/gltf/gltf.h"
#include "model/formats/gltf/primitive.h"

typedef struct {
    carom_affine pose; ///< From the mesh's space to the file's.
    bool in_scene;
} joint;

/// Four joints for each vertex, and how much each pulls it.
typedef struct {
    carom_gltf_array joints, weights;
} influence_set;

typedef struct {
    carom_gltf *gltf;
    carom_scene *scene;
    const json_t *user; ///< The node or mesh to blame for a vertex that is out of range.
    const carom_affine *world;
    CAROM_ARRAY(joint) joints;
    carom_gltf_primitive primitive; ///< The one being added, which the rest belong to.
    carom_gltf_array colors, uvs;
    carom_gltf_mapping mapping;
    CAROM_ARRAY(influence_set) influences;
} mesher;

static carom_status pose_joints(mesher *m, const carom_gltf_tree *tree, const json_t *skin) {
    const json_t *list = NULL, *node = NULL;
    CAROM_TRY(carom_gltf_list(m->gltf, skin, "joints", &list));
    if (!list) return CAROM_OK;
    carom_gltf_array unbind;
    CAROM_TRY(
        carom_gltf_accessor(m->gltf, carom_gltf_member(skin, "inverseBindMatrices"), 16, &unbind));
    if (unbind.start && unbind.count < json_array_size(list))
        return CAROM_GLTF_DAMAGED(m->gltf, skin,
                                  "a skin has fewer inverse bind matrices than joints");
    for (size_t i = 0, index = 0; i < json_array_size(list); i++) {
        CAROM_TRY(carom_gltf_item(m->gltf, "nodes", json_array_get(list, i), &node, &index));
        joint made = {CAROM_AFFINE_IDENTITY, tree->by_index[index] != CAROM_NO_INDEX};
        if (unbind.start)
            made.pose =
                (carom_affine){{carom_gltf_vec(&unbind, i, 0), carom_gltf_vec(&unbind, i, 4),
                                carom_gltf_vec(&unbind, i, 8)},
                               carom_gltf_vec(&unbind, i, 12)};
        if (made.in_scene)
            made.pose =
                carom_affine_compose(&tree->nodes.items[tree->by_index[index]].world, &made.pose);
        if (!CAROM_APPEND(NULL, &m->joints, made)) return CAROM_NO_MEMORY;
    }
    return CAROM_OK;
}

static carom_status read_influences(mesher *m) {
    for (m->influences.count = 0; m->joints.count > 0;) {
        carom_line joints = carom_format("JOINTS_%zu", m->influences.count);
        carom_line weights = carom_format("WEIGHTS_%zu", m->influences.count);
        influence_set set;
        CAROM_TRY(carom_gltf_attribute(m->gltf, &m->primitive, joints.text, 4, &set.joints));
        CAROM_TRY(carom_gltf_attribute(m->gltf, &m->primitive, weights.text, 4, &set.weights));
        if (!set.joints.start || !set.weights.start) break;
        if (set.joints.count < m->primitive.positions.count ||
            set.weights.count < m->primitive.positions.count)
            return CAROM_GLTF_DAMAGED(m->gltf, m->primitive.json,
                                      "a mesh has fewer joints or weights than vertices");
        set.joints.normalized = false;
        if (!CAROM_APPEND(NULL, &m->influences, set)) return CAROM_NO_MEMORY;
    }
    return CAROM_OK;
}

/// A vertex that no joint pulls goes with its node.
static carom_vec place_vertex(const mesher *m, size_t vertex) {
    carom_vec local = carom_gltf_vec(&m->primitive.positions, vertex, 0), sum = CAROM_VEC_ZERO;
    double total = 0;
    for (size_t i = 0; i < 4 * m->influences.count; i++) {
        const influence_set *set = &m->influences.items[i / 4];
        double index = carom_gltf_value(&set->joints, vertex, i % 4);
        double weight = carom_gltf_value(&set->weights, vertex, i % 4);
        if (!(weight > 0 && index >= 0 && index < (double)m->joints.count)) continue;
        const joint *pulling = &m->joints.items[(size_t)index];
        if (!pulling->in_scene) continue;
        sum = carom_add_scaled(sum, carom_affine_apply(&pulling->pose, local), weight);
        total += weight;
    }
    return total > 0 ? carom_scale(sum, 1 / total) : carom_affine_apply(m->world, local);
}

static carom_uv map_vertex(const mesher *m, size_t vertex) {
    carom_vec read = {carom_gltf_value(&m->uvs, vertex, 0), carom_gltf_value(&m->uvs, vertex, 1),
                      0};
    carom_vec mapped = carom_affine_apply(&m->mapping.transform, read);
    return (carom_uv){mapped.x, mapped.y};
}

/// Primitives may share one long array of vertices, so only those in use are added. `added` has,
/// for each, 0 or one more than its index in the scene.
static carom_status add_faces(mesher *m, uint32_t *added) {
    const carom_gltf_primitive *primitive = &m->primitive;
    bool mirrored =
        carom_affine_mirrors(m->influences.count > 0 ? &m->joints.items[0].pose : m->world);
    bool colored = m->colors.width >= 3 && m->colors.count >= primitive->positions.count;
    for (size_t i = 0; i < primitive->triangle_count; i++) {
        for (size_t corner = 0; corner < 3; corner++) {
            double index = carom_gltf_corner(primitive, i, mirrored ? (3 - corner) % 3 : corner);
            if (!(index >= 0 && index < (double)primitive->positions.count))
                return CAROM_GLTF_FAIL_AT(
                    m->gltf, primitive->json,
                    "a vertex index is out of range: %.15g, in a mesh of %zu vertices", index,
                    primitive->positions.count);
            size_t vertex = (size_t)index;
            if (added[vertex] == 0) {
                carom_model_color color =
                    colored ? carom_gltf_color(carom_gltf_vec(&m->colors, vertex, 0), 1)
                            : CAROM_NO_COLOR;
                CAROM_TRY(carom_scene_add_vertex(m->scene, place_vertex(m, vertex), color));
                added[vertex] = (uint32_t)m->scene->vertices.count;
                if (m->scene->texture)
                    CAROM_TRY(
                        carom_scene_set_uv(m->scene, added[vertex] - 1, map_vertex(m, vertex)));
            }
            CAROM_TRY(carom_scene_add_corner(m->scene, added[vertex] - 1));
        }
        CAROM_TRY(carom_scene_end_face(m->scene));
    }
    return CAROM_OK;
}

static carom_status add_primitive(mesher *m, const json_t *json) {
    CAROM_TRY(carom_gltf_primitive_read(m->gltf, json, &m->primitive));
    if (m->primitive.triangle_count == 0) return CAROM_OK;
    CAROM_TRY(carom_gltf_attribute(m->gltf, &m->primitive, "COLOR_0", 0, &m->colors));
    m->colors.normalized = true;
    CAROM_TRY(read_influences(m));
    CAROM_TRY(carom_gltf_use_material(m->gltf, json, m->scene, &m->mapping));
    if (m->scene->texture && (carom_gltf_attribute(m->gltf, &m->primitive, m->mapping.attribute, 2,
                                                   &m->uvs) != CAROM_OK ||
                              m->uvs.count < m->primitive.positions.count))
        m->scene->texture = NULL;
    m->gltf->place = m->user;
    uint32_t *added = carom_allocate(NULL, m->primitive.positions.count, sizeof *added);
    carom_status status = added ? add_faces(m, added) : CAROM_NO_MEMORY;
    carom_free(NULL, added);
    return status;
}

carom_status carom_gltf_count_mesh(carom_gltf *gltf, const json_t *mesh, double *triangles) {
    const json_t *primitives = NULL;
    CAROM_TRY(carom_gltf_list(gltf, mesh, "primitives", &primitives));
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        carom_gltf_primitive primitive;
        CAROM_TRY(carom_gltf_primitive_read(gltf, json_array_get(primitives, i), &primitive));
        *triangles += (double)primitive.triangle_count;
    }
    return CAROM_OK;
}

carom_status carom_gltf_add_mesh(carom_gltf *gltf, const carom_gltf_tree *tree, const json_t *mesh,
                                 const json_t *skin, const carom_affine *world,
                                 carom_scene *scene) {
    const json_t *primitives = NULL;
    CAROM_TRY(carom_gltf_list(gltf, mesh, "primitives", &primitives));
    mesher m = {.gltf = gltf, .scene = scene, .user = gltf->place, .world = world};
    carom_status status = pose_joints(&m, tree, skin);
    for (size_t i = 0; i < json_array_size(primitives) && status == CAROM_OK; i++)
        status = add_primitive(&m, json_array_get(primitives, i));
    CAROM_RELEASE(NULL, &m.joints);
    CAROM_RELEASE(NULL, &m.influences);
    return status;
}
