// Flattens Assimp's tree of nodes into messages. Assimp's own flattening would erase the names that
// mark collision, and it applies no units or axes. Transforms are composed in double precision.
#include "model/import.h"
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    carom_mat linear;
    carom_vec offset;
} affine;

typedef struct {
    carom_vec sum;
    double weight;
} blend;

static carom_vec moved(const affine *by, carom_vec point) {
    return carom_add(carom_mat_apply(&by->linear, point), by->offset);
}

static affine composed(const affine *outer, const struct aiMatrix4x4 *m) {
    return (affine){{carom_mat_apply(&outer->linear, (carom_vec){m->a1, m->b1, m->c1}),
                     carom_mat_apply(&outer->linear, (carom_vec){m->a2, m->b2, m->c2}),
                     carom_mat_apply(&outer->linear, (carom_vec){m->a3, m->b3, m->c3})},
                    moved(outer, (carom_vec){m->a4, m->b4, m->c4})};
}

static affine world_of(const struct aiNode *node) {
    if (!node) return (affine){CAROM_MAT_IDENTITY, {0, 0, 0}};
    affine parent = world_of(node->mParent);
    return composed(&parent, &node->mTransformation);
}

static const struct aiNode *node_named(const struct aiNode *node, const char *name) {
    const struct aiNode *found = strcmp(node->mName.data, name) == 0 ? node : NULL;
    for (unsigned i = 0; i < node->mNumChildren && !found; i++)
        found = node_named(node->mChildren[i], name);
    return found;
}

static double setting(const struct aiScene *scene, const char *key, double otherwise) {
    const struct aiMetadata *data = scene->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &data->mValues[i];
        if (strcmp(data->mKeys[i].data, key) != 0) continue;
        if (entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT) return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
    }
    return otherwise;
}

static carom_vec declared_axis(const struct aiScene *scene, const char *key, const char *sign_key) {
    double axis = setting(scene, key, -1);
    return carom_scale((carom_vec){axis == 0, axis == 1, axis == 2},
                       setting(scene, sign_key, 1) < 0 ? -1 : 1);
}

/// An FBX gives its unit in centimetres, and which of its axes point right, up and to the viewer.
static void send_fbx_placement(carom_import_job *job, const struct aiScene *scene) {
    carom_vec right = declared_axis(scene, "CoordAxis", "CoordAxisSign");
    carom_vec up = declared_axis(scene, "UpAxis", "UpAxisSign");
    carom_vec front = declared_axis(scene, "FrontAxis", "FrontAxisSign");
    if (carom_dot(carom_cross(right, up), front) == 0) {
        if (up.z == 0) up = (carom_vec){0, 1, 0};
        right = (carom_vec){1, 0, 0};
        front = carom_cross(right, up);
    }
    carom_mat axes = {{right.x, up.x, front.x}, {right.y, up.y, front.y}, {right.z, up.z, front.z}};
    double centimetres = setting(scene, "UnitScaleFactor", 1);
    double metres_per_unit = (centimetres > 0 ? centimetres : 1) / 100;
    carom_import_send(job, CAROM_IMPORT_PLACE, &metres_per_unit, sizeof metres_per_unit);
    carom_import_append(job, &axes, sizeof axes);
}

static double srgb_from_linear(double light) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * carom_exp(carom_log(light) / 2.4) - 0.055;
}

static carom_model_color color_from(const carom_import_job *job, const float rgb[3], double alpha) {
    if (job->format == CAROM_IMPORT_FBX)
        return carom_color_from((carom_vec){rgb[0], rgb[1], rgb[2]}, alpha);
    return carom_color_from(
        (carom_vec){srgb_from_linear(rgb[0]), srgb_from_linear(rgb[1]), srgb_from_linear(rgb[2])},
        alpha);
}

/// The bytes of a material's property, if it has at least `size`; else NULL.
static const char *property(const struct aiMaterial *material, const char *key, size_t size) {
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *found = material->mProperties[i];
        if (strcmp(found->mKey.data, key) == 0 && found->mDataLength >= size) return found->mData;
    }
    return NULL;
}

static bool text_property_is(const struct aiMaterial *material, const char *key, const char *text) {
    const char *data = property(material, key, sizeof(uint32_t) + strlen(text) + 1);
    return data && strcmp(data + sizeof(uint32_t), text) == 0;
}

static carom_model_color base_color(const carom_import_job *job, const struct aiScene *scene,
                                    unsigned index) {
    // Assimp adds a material for meshes that have none: last in a glTF, and by name in an FBX.
    if (index + (job->format != CAROM_IMPORT_FBX) >= scene->mNumMaterials) return CAROM_NO_COLOR;
    const struct aiMaterial *material = scene->mMaterials[index];
    float rgb[3];
    const char *diffuse = property(material, "$clr.diffuse", sizeof rgb);
    if (!diffuse || text_property_is(material, "?mat.name", AI_DEFAULT_MATERIAL_NAME))
        return CAROM_NO_COLOR;
    memcpy(rgb, diffuse, sizeof rgb);
    // White under a texture says only that the texture has the colours.
    if (rgb[0] == 1 && rgb[1] == 1 && rgb[2] == 1 && property(material, "$tex.file", 0))
        return CAROM_NO_COLOR;
    float alpha = 1;
    const char *opacity = property(material, "$mat.opacity", sizeof alpha);
    if (opacity && text_property_is(material, "$mat.gltf.alphaMode", "BLEND"))
        memcpy(&alpha, opacity, sizeof alpha);
    return color_from(job, rgb, alpha);
}

static carom_vec vertex_of(const struct aiMesh *mesh, unsigned index) {
    return (carom_vec){mesh->mVertices[index].x, mesh->mVertices[index].y,
                       mesh->mVertices[index].z};
}

/// In glTF, a skinned mesh is placed by its joints and not by its own node. NULL if it has none.
static blend *skin(carom_import_job *job, const struct aiScene *scene, const struct aiMesh *mesh) {
    if (job->format == CAROM_IMPORT_FBX || mesh->mNumBones == 0) return NULL;
    blend *blends = carom_import_allocate(job, mesh->mNumVertices, sizeof *blends);
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        const struct aiNode *joint = node_named(scene->mRootNode, bone->mName.data);
        affine world = world_of(joint);
        affine pose = composed(&world, &bone->mOffsetMatrix);
        for (unsigned k = 0; joint && k < bone->mNumWeights; k++) {
            struct aiVertexWeight pull = bone->mWeights[k];
            if (pull.mVertexId >= mesh->mNumVertices) continue;
            blend *to = &blends[pull.mVertexId];
            to->sum = carom_add_scaled(to->sum, moved(&pose, vertex_of(mesh, pull.mVertexId)),
                                       pull.mWeight);
            to->weight += pull.mWeight;
        }
    }
    return blends;
}

static void send_vertices(carom_import_job *job, const struct aiScene *scene,
                          const struct aiMesh *mesh, const affine *world) {
    blend *blends = skin(job, scene, mesh);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        carom_vec position = blends && blends[i].weight > 0
                                 ? carom_scale(blends[i].sum, 1 / blends[i].weight)
                                 : moved(world, vertex_of(mesh, i));
        const struct aiColor4D *tint = mesh->mColors[0] ? &mesh->mColors[0][i] : NULL;
        carom_model_color color =
            tint ? color_from(job, (float[]){tint->r, tint->g, tint->b}, 1) : CAROM_NO_COLOR;
        carom_import_send(job, CAROM_IMPORT_VERTEX, &position, sizeof position);
        carom_import_append(job, &color, sizeof color);
    }
    carom_free(NULL, blends);
}

static void send_faces(carom_import_job *job, const struct aiMesh *mesh, bool mirrored) {
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        uint32_t count = mesh->mFaces[i].mNumIndices;
        carom_import_send(job, CAROM_IMPORT_FACE, &count, sizeof count);
        for (uint32_t k = 0; k < count; k++) {
            uint32_t index = mesh->mFaces[i].mIndices[mirrored && k > 0 ? count - k : k];
            carom_import_append(job, &index, sizeof index);
        }
    }
}

static size_t triangles_in(const struct aiMesh *mesh) {
    size_t count = 0;
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices > 2) count += mesh->mFaces[i].mNumIndices - 2;
    return count;
}

/// Gives the node's name as the file has it, and returns its instances.
static carom_import_copies identify(const carom_import_job *job, const struct aiNode *node,
                                    const char **name) {
    char *colon = NULL;
    size_t number = strtoul(node->mName.data, &colon, 10);
    bool numbered = *colon == ':' && number < job->node_count;
    *name = numbered ? colon + 1 : node->mName.data;
    return numbered ? job->copies[number] : (carom_import_copies){.count = 1};
}

static carom_vec vec_at(const float *floats) {
    return (carom_vec){floats[0], floats[1], floats[2]};
}

static affine instance_of(const affine *node, const carom_import_copies *copies, size_t index) {
    const float *turn =
        copies->rotations ? &copies->rotations[4 * index] : (const float[]){0, 0, 0, 1};
    carom_mat local =
        carom_mat_from(carom_quat_normalized((carom_quat){turn[0], turn[1], turn[2], turn[3]}),
                       copies->scales ? vec_at(&copies->scales[3 * index]) : carom_splat(1));
    return (affine){{carom_mat_apply(&node->linear, local.x),
                     carom_mat_apply(&node->linear, local.y),
                     carom_mat_apply(&node->linear, local.z)},
                    moved(node, copies->translations ? vec_at(&copies->translations[3 * index])
                                                     : CAROM_VEC_ZERO)};
}

/// Counts every instance, and stops soon after it passes the limit.
static size_t triangles_under(const carom_import_job *job, const struct aiScene *scene,
                              const struct aiNode *node, size_t count) {
    size_t copies = identify(job, node, &(const char *){0}).count;
    for (unsigned i = 0; i < node->mNumMeshes && count <= CAROM_MAX_TRIANGLES; i++)
        count += copies * triangles_in(scene->mMeshes[node->mMeshes[i]]);
    for (unsigned i = 0; i < node->mNumChildren; i++)
        count = triangles_under(job, scene, node->mChildren[i], count);
    return count;
}

static void send_meshes(carom_import_job *job, const struct aiScene *scene,
                        const struct aiNode *node, const char *name, const affine *world) {
    bool mirrored = carom_dot(carom_cross(world->linear.x, world->linear.y), world->linear.z) < 0;
    bool begun = false;
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        if (triangles_in(mesh) == 0) continue;
        if (!begun) carom_import_send_text(job, CAROM_IMPORT_NODE, name);
        begun = true;
        carom_model_color color = base_color(job, scene, mesh->mMaterialIndex);
        carom_import_send(job, CAROM_IMPORT_MESH, &color, sizeof color);
        send_vertices(job, scene, mesh, world);
        send_faces(job, mesh, mirrored);
    }
}

static void send_node(carom_import_job *job, const struct aiScene *scene, const struct aiNode *node,
                      const affine *parent) {
    affine world = composed(parent, &node->mTransformation);
    const char *name = NULL;
    carom_import_copies copies = identify(job, node, &name);
    for (size_t i = 0; node->mNumMeshes > 0 && i < copies.count; i++) {
        affine placed = instance_of(&world, &copies, i);
        send_meshes(job, scene, node, *name ? name : scene->mMeshes[node->mMeshes[0]]->mName.data,
                    &placed);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        send_node(job, scene, node->mChildren[i], &world);
}

void carom_import_send_scene(carom_import_job *job, const struct aiScene *scene) {
    if (!scene->mRootNode) return;
    if (triangles_under(job, scene, scene->mRootNode, 0) > CAROM_MAX_TRIANGLES)
        carom_import_fail(job, 0, "its instances have more triangles than the limit of %d",
                          CAROM_MAX_TRIANGLES);
    if (job->format == CAROM_IMPORT_FBX) send_fbx_placement(job, scene);
    affine identity = world_of(NULL);
    send_node(job, scene, scene->mRootNode, &identity);
}
