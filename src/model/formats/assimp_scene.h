// What the child that runs Assimp sends back: a `carom_fbx_placement`, then each node with meshes.
// A node is its name, its geometry's name, a count, and that many meshes.
#pragma once
#include "model/scene/scene.h"
#include "platform/message.h"
#include <assimp/scene.h>

typedef struct {
    double metres_per_unit;
    carom_mat axes; ///< From the file's to carom's.
} carom_fbx_placement;

/// Its vertices follow, then its faces: each a `uint32_t` count, and that many indices.
typedef struct {
    uint32_t vertex_count, face_count;
    carom_model_color color;
} carom_fbx_mesh;

typedef struct {
    carom_vec position; ///< In the scene's space.
    carom_model_color color;
} carom_fbx_vertex;

carom_status carom_assimp_flatten(carom_input *input, const struct aiScene *scene,
                                  carom_message *reply);
