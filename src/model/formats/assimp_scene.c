// Flattens Assimp's tree of nodes, in the child. Assimp's own flattening would erase the names that
// mark collision. Transforms are composed in double precision.
#include "model/formats/assimp_scene.h"
#include "platform/text.h"
#include <stdlib.h>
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
static const char *property(const struct aiMaterial *material, const char *key, unsigned use,
                            size_t size) {
    for (unsigned i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *found = material->mProperties[i];
        if (strcmp(found->mKey.data, key) == 0 && found->mSemantic == use &&
            found->mDataLength >= size)
            return found->mData;
    }
    return NULL;
}

/// A text property starts with its length.
static const char *text_property(const struct aiMaterial *material, const char *key, unsigned use) {
    const char *bytes = property(material, key, use, sizeof(uint32_t) + 1);
    return bytes ? bytes + sizeof(uint32_t) : NULL;
}

static void put_material(carom_message *reply, const struct aiScene *scene,
                         const struct aiMaterial *material) {
    const char *name = text_property(material, "?mat.name", aiTextureType_NONE);
    const char *file = text_property(material, "$tex.file", aiTextureType_DIFFUSE);
    // Assimp adds a material for meshes that have none.
    bool made_up = name && strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0;
    carom_fbx_material about = {CAROM_NO_COLOR, CAROM_NO_INDEX};
    float rgb[3];
    const char *diffuse = property(material, "$clr.diffuse", aiTextureType_NONE, sizeof rgb);
    if (diffuse && !made_up) {
        memcpy(rgb, diffuse, sizeof rgb);
        // White under a texture says only that the texture has the colours.
        if (!file || rgb[0] != 1 || rgb[1] != 1 || rgb[2] != 1)
            about.color = carom_color_from((carom_vec){rgb[0], rgb[1], rgb[2]}, 1);
    }
    for (unsigned i = 0; file && i < scene->mNumTextures; i++)
        if (strcmp(scene->mTextures[i]->mFilename.data, file) == 0 ||
            (file[0] == '*' && strtoul(file + 1, NULL, 10) == i))
            about.image = i;
    carom_put_bytes(reply, &about, sizeof about);
    carom_put_text(reply, made_up ? NULL : name);
    carom_put_text(reply, file);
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

static void put_mesh(carom_message *reply, const struct aiMesh *mesh) {
    const struct aiVector3D *uvs = mesh->mTextureCoords[0];
    carom_fbx_mesh about = {mesh->mNumVertices, mesh->mNumFaces, mesh->mMaterialIndex, uvs != NULL};
    size_t size = sizeof about + mesh->mNumVertices * sizeof(carom_fbx_vertex);
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        size += (1 + (size_t)mesh->mFaces[i].mNumIndices) * sizeof(uint32_t);
    carom_put_number(reply, size);
    carom_put_bytes(reply, &about, sizeof about);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D at = mesh->mVertices[i];
        const struct aiColor4D *tint = mesh->mColors[0] ? &mesh->mColors[0][i] : NULL;
        carom_fbx_vertex vertex = {
            {at.x, at.y, at.z},
            {uvs ? uvs[i].x : 0, uvs ? uvs[i].y : 0},
            tint ? carom_color_from((carom_vec){tint->r, tint->g, tint->b}, 1) : CAROM_NO_COLOR};
        carom_put_bytes(reply, &vertex, sizeof vertex);
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++) {
        uint32_t count = mesh->mFaces[i].mNumIndices;
        carom_put_bytes(reply, &count, sizeof count);
        carom_put_bytes(reply, mesh->mFaces[i].mIndices, count * sizeof count);
    }
}

/// Assimp gives a node's custom properties among those of FBX's own that it has no use for.
static bool is_custom(const char *key) {
    static const char *const starts[] = {"IsNull",        "DefaultAttributeIndex",
                                         "InheritType",   "RotationActive",
                                         "RotationOrder", "RotationM",
                                         "ScalingM",      "TranslationM",
                                         "PreferedAngle", "Visibility",
                                         "Lcl ",          "MaxHandle",
                                         "currentUVSet",  "lockInfluenceWeights",
                                         "filmboxTypeID", "mr displacement"};
    for (size_t i = 0; i < CAROM_COUNT_OF(starts); i++)
        if (strncmp(key, starts[i], strlen(starts[i])) == 0) return false;
    return true;
}

static json_t *value_of(const struct aiMetadataEntry *entry) {
    const struct aiVector3D *vector = entry->mData;
    carom_buffer text = {0};
    switch (entry->mType) {
    case AI_BOOL: return json_boolean(*(const bool *)entry->mData);
    case AI_INT32: return json_integer(*(const int32_t *)entry->mData);
    case AI_FLOAT: return json_real(*(const float *)entry->mData);
    case AI_DOUBLE: return json_real(*(const double *)entry->mData);
    case AI_AIVECTOR3D: return json_pack("[fff]", vector->x, vector->y, vector->z);
    case AI_AISTRING: carom_buffer_add(&text, ((const struct aiString *)entry->mData)->data); break;
    default: return NULL;
    }
    json_t *value =
        carom_text_decode(&text, CAROM_UTF8) ? json_string(carom_buffer_string(&text)) : NULL;
    carom_buffer_free(&text);
    return value;
}

static void put_properties(carom_message *reply, const struct aiMetadata *data) {
    json_t *object = json_object();
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        const char *key = data->mKeys[i].data;
        json_t *value = is_custom(key) ? value_of(&data->mValues[i]) : NULL;
        // 3ds Max keeps them all as one text, which Assimp gives even if there is none.
        if (strcmp(key, "UserProperties") != 0 || json_string_length(value) > 0)
            (void)json_object_set(object, key, value);
        json_decref(value);
    }
    char *text = json_object_size(object) > 0 ? json_dumps(object, JSON_COMPACT) : NULL;
    carom_put_text(reply, text);
    free(text);
    json_decref(object);
}

/// Puts the nodes below one. Those that Assimp adds for pivots only pass on their transforms.
static void put_children(carom_message *reply, const struct aiScene *scene,
                         const struct aiNode *above, carom_fbx_node place, uint32_t *count) {
    for (unsigned i = 0; i < above->mNumChildren; i++) {
        const struct aiNode *node = above->mChildren[i];
        if (carom_prunes(carom_word_of(node->mName.data))) continue;
        const struct aiMatrix4x4 *m = &node->mTransformation;
        carom_affine local = {{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                              {m->a4, m->b4, m->c4}};
        carom_fbx_node about = {carom_affine_compose(&place.world, &local), place.parent,
                                node->mNumMeshes};
        if (node->mNumMeshes > 0 || !strstr(node->mName.data, "_$AssimpFbx$_")) {
            carom_put_text(reply, node->mName.data);
            carom_put_text(
                reply, node->mNumMeshes > 0 ? scene->mMeshes[node->mMeshes[0]]->mName.data : "");
            put_properties(reply, node->mMetaData);
            carom_put_bytes(reply, &about, sizeof about);
            carom_put_bytes(reply, node->mMeshes, node->mNumMeshes * sizeof(uint32_t));
            about.parent = (*count)++;
        }
        put_children(reply, scene, node, about, count);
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
    carom_put_number(reply, scene->mNumTextures);
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        // An image that is still a file has no height, and its size as its width.
        const struct aiTexture *image = scene->mTextures[i];
        bool packed = image->mHeight == 0 && image->mWidth > 0;
        carom_put_number(reply, packed ? image->mWidth : 1);
        carom_put_bytes(reply, packed ? (const void *)image->pcData : "",
                        packed ? image->mWidth : 1);
    }
    carom_put_number(reply, scene->mNumMaterials);
    for (unsigned i = 0; i < scene->mNumMaterials; i++)
        put_material(reply, scene, scene->mMaterials[i]);
    carom_put_number(reply, scene->mNumMeshes);
    for (unsigned i = 0; i < scene->mNumMeshes; i++) put_mesh(reply, scene->mMeshes[i]);
    // The root of an FBX has no transform. From 5.4 Assimp gives it one, for the axes and units.
    put_children(reply, scene, scene->mRootNode,
                 (carom_fbx_node){CAROM_AFFINE_IDENTITY, CAROM_NO_INDEX, 0}, &(uint32_t){0});
    return CAROM_OK;
}
