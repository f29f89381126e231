// What the child that runs Assimp sends back: a `carom_fbx_placement`, then four lists, each after
// its length.
//
//   images     the size and bytes of each that the file holds
//   materials  a `carom_fbx_material`, its name, and its texture's file or NULL
//   meshes     the size of what follows; a `carom_fbx_mesh`, its vertices, and then its faces, each
//              a `uint32_t` count and that many indices
//   nodes      (this list has no length, and ends with the reply) the node's name, its geometry's
//              name and its properties as JSON; a `carom_fbx_node`, and its meshes' indices
#pragma once
#include "model/scene/scene.h"
#include "platform/message.h"
#include <assimp/scene.h>

typedef struct {
    double metres_per_unit;
    carom_mat axes; ///< From the file's to carom's.
} carom_fbx_placement;

typedef struct {
    carom_model_color color;
    uint32_t image; ///< Or CAROM_NO_INDEX.
} carom_fbx_material;

typedef struct {
    uint32_t vertex_count, face_count, material, has_uvs;
} carom_fbx_mesh;

typedef struct {
    float position[3], uv[2];
    carom_model_color color;
} carom_fbx_vertex;

typedef struct {
    carom_affine world;
    uint32_t parent; ///< An earlier node, or CAROM_NO_INDEX.
    uint32_t mesh_count;
} carom_fbx_node;

/// Starts the name of Assimp's node for a marked group.
#define CAROM_LOD_MARK "Level::"

/// Marks each group in place. An object is named "Model::name", and Assimp drops the prefix only
/// if it is that one. `version` is as in 7400 for FBX 7.4. False when out of memory.
bool carom_fbx_mark_lod_groups(carom_word file, bool binary, unsigned long version);
/// In the child.
carom_status carom_assimp_flatten(carom_input *input, const struct aiScene *scene,
                                  carom_message *reply);
/// In the parent, which trusts nothing in the reply.
carom_status carom_assimp_take(carom_scene *scene, carom_message *reply);
