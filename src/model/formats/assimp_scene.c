// Flattens Assimp's tree of nodes, in the child. Assimp's own flattening would erase the names that
// mark collision. Transforms are composed in double precision.
#include "model/formats/assimp_scene.h"
#include "model/formats/fbx_lod.h"
#include "model/scene/affine.h"
#include <string.h>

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
static void put_placement(carom_message *reply, const struct aiScene *scene) {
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
    carom_put_bytes(reply, &(carom_fbx_placement){metres_per_unit, axes},
                    sizeof(carom_fbx_placement));
}

/// The bytes of a material's property, if it has at least `size`; else NULL.
static const char *property(const struct aiMaterial *material, const char *key, size_t size) {
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *found = material->mProperties[i];
        if (strcmp(found->mKey.data, key) == 0 && found->mDataLength >= size) return found->mData;
    }
    return NULL;
}

static carom_model_color color_of(const struct aiMaterial *material) {
    // Assimp adds a material for meshes that have none. A text property starts with its length.
    const char *name = property(material, "?mat.name", sizeof(uint32_t) + 1);
    float rgb[3];
    const char *diffuse = property(material, "$clr.diffuse", sizeof rgb);
    if (!diffuse || (name && strcmp(name + sizeof(uint32_t), AI_DEFAULT_MATERIAL_NAME) == 0))
        return CAROM_NO_COLOR;
    memcpy(rgb, diffuse, sizeof rgb);
    // White under a texture says only that the texture has the colours.
    if (rgb[0] == 1 && rgb[1] == 1 && rgb[2] == 1 && property(material, "$tex.file", 0))
        return CAROM_NO_COLOR;
    return carom_color_from((carom_vec){rgb[0], rgb[1], rgb[2]}, 1);
}

/// Counts every instance, or those that are drawn, and stops soon after it passes the limit.
static size_t triangles_under(const struct aiScene *scene, const struct aiNode *node,
                              bool only_drawn) {
    carom_word name = carom_word_of(node->mName.data);
    if (carom_prunes(name)) return 0;
    size_t count = 0;
    for (unsigned i = 0; i < node->mNumMeshes && count <= CAROM_MAX_TRIANGLES; i++) {
        const struct aiMesh *mesh = scene->mMeshes[node->mMeshes[i]];
        if (only_drawn && !carom_role_of(name, carom_word_of(mesh->mName.data)).drawn) continue;
        for (unsigned k = 0; k < mesh->mNumFaces; k++)
            if (mesh->mFaces[k].mNumIndices > 2) count += mesh->mFaces[k].mNumIndices - 2;
    }
    for (unsigned i = 0; i < node->mNumChildren && count <= CAROM_MAX_TRIANGLES; i++)
        count += triangles_under(scene, node->mChildren[i], only_drawn);
    return count;
}

/// Leaves each LOD group the child that draws the most triangles, and those that draw none, such as
/// its collision.
static void drop_coarse_levels(const struct aiScene *scene, struct aiNode *node) {
    for (unsigned i = 0; i < node->mNumChildren; i++) drop_coarse_levels(scene, node->mChildren[i]);
    size_t mark = strlen(CAROM_LOD_MARK), most = 0;
    char *name = node->mName.data;
    if (strncmp(name, CAROM_LOD_MARK, mark) != 0) return;
    memmove(name, name + mark, strlen(name + mark) + 1);
    struct aiNode *finest = NULL;
    unsigned kept = 0;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        size_t count = triangles_under(scene, node->mChildren[i], true);
        if (count == 0) node->mChildren[kept++] = node->mChildren[i];
        if (count <= most) continue;
        most = count;
        finest = node->mChildren[i];
    }
    if (finest) node->mChildren[kept++] = finest;
    node->mNumChildren = kept;
}

static void put_mesh(carom_message *reply, const struct aiScene *scene, const struct aiMesh *mesh,
                     const carom_affine *world) {
    carom_fbx_mesh about = {mesh->mNumVertices, mesh->mNumFaces, CAROM_NO_COLOR};
    if (mesh->mMaterialIndex < scene->mNumMaterials)
        about.color = color_of(scene->mMaterials[mesh->mMaterialIndex]);
    carom_put_bytes(reply, &about, sizeof about);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D at = mesh->mVertices[i];
        const struct aiColor4D *tint = mesh->mColors[0] ? &mesh->mColors[0][i] : NULL;
        carom_fbx_vertex vertex = {
            carom_affine_apply(world, (carom_vec){at.x, at.y, at.z}),
            tint ? carom_color_from((carom_vec){tint->r, tint->g, tint->b}, 1) : CAROM_NO_COLOR};
        carom_put_bytes(reply, &vertex, sizeof vertex);
    }
    bool mirrored = carom_affine_mirrors(world);
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        uint32_t count = mesh->mFaces[i].mNumIndices;
        carom_put_bytes(reply, &count, sizeof count);
        for (uint32_t k = 0; k < count; k++)
            carom_put_bytes(reply, &mesh->mFaces[i].mIndices[mirrored && k > 0 ? count - k : k],
                            sizeof(uint32_t));
    }
}

static void put_node(carom_message *reply, const struct aiScene *scene, const struct aiNode *node,
                     const carom_affine *world) {
    if (carom_prunes(carom_word_of(node->mName.data))) return;
    if (node->mNumMeshes > 0) {
        carom_put_text(reply, node->mName.data);
        carom_put_text(reply, scene->mMeshes[node->mMeshes[0]]->mName.data);
        carom_put_number(reply, node->mNumMeshes);
    }
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        put_mesh(reply, scene, scene->mMeshes[node->mMeshes[i]], world);
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const struct aiMatrix4x4 *m = &node->mChildren[i]->mTransformation;
        carom_affine local = {{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                              {m->a4, m->b4, m->c4}};
        carom_affine placed = carom_affine_compose(world, &local);
        put_node(reply, scene, node->mChildren[i], &placed);
    }
}

carom_status carom_assimp_flatten(carom_input *input, const struct aiScene *scene,
                                  carom_message *reply) {
    put_placement(reply, scene);
    if (!scene->mRootNode) return CAROM_OK;
    drop_coarse_levels(scene, scene->mRootNode);
    if (triangles_under(scene, scene->mRootNode, false) > CAROM_MAX_TRIANGLES)
        return CAROM_INPUT_FAIL(input, "its instances have more triangles than the limit of %d",
                                CAROM_MAX_TRIANGLES);
    // The root of an FBX has no transform. From 5.4 Assimp gives it one, for the axes and units.
    put_node(reply, scene, scene->mRootNode, &CAROM_AFFINE_IDENTITY);
    return CAROM_OK;
}
