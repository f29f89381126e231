// glTF and GLB, versions 1 and 2: a document's JSON, its tree of nodes, and its meshes.
//
// Only what is used is checked, so a fault in a texture or an animation is no error. Buffers are
// read, and unpacked, when a mesh first needs them.
#pragma once
#include "model/formats/gltf/accessor.h"
#include "model/scene/affine.h"
#include "model/scene/scene.h"

/// A node of the default scene. One that the file gives two parents comes twice.
typedef struct {
    const json_t *json; ///< With its `extras` and `extensions`.
    const char *name;   ///< Empty if it has none.
    uint32_t parent;    ///< An earlier node, or CAROM_NO_INDEX.
    carom_affine world; ///< From its own space to the file's.
} carom_gltf_node;

/// It points into its document.
typedef struct {
    CAROM_ARRAY(carom_gltf_node) nodes; ///< In the file's order, each before all that is below it.
    uint32_t *by_index; ///< For each of the file's `nodes`: its place here, or CAROM_NO_INDEX.
} carom_gltf_tree;

/// Fills a tree that is all zero. Free it even after a failure.
carom_status carom_gltf_tree_read(carom_gltf *gltf, carom_gltf_tree *tree);
void carom_gltf_tree_free(carom_gltf_tree *tree);

/// The instances of a node's mesh within that node: one, unless an extension lists them.
typedef struct {
    size_t count;
    carom_gltf_array translations, rotations, scales; ///< Any may be absent.
} carom_gltf_copies;

carom_status carom_gltf_copies_read(carom_gltf *gltf, const carom_gltf_node *node,
                                    carom_gltf_copies *copies);
/// From the mesh's space to the file's.
carom_affine carom_gltf_place_copy(const carom_gltf_node *node, const carom_gltf_copies *copies,
                                   size_t copy);

/// Adds to `triangles` those that `carom_gltf_add_mesh` would add.
carom_status carom_gltf_count_mesh(carom_gltf *gltf, const json_t *mesh, double *triangles);
/// Adds the faces of one of `meshes` to the scene's current node. It is placed by `world`, or, if
/// `skin` is not NULL, by that skin's joints. The document's `place` is blamed for a bad vertex.
carom_status carom_gltf_add_mesh(carom_gltf *gltf, const carom_gltf_tree *tree, const json_t *mesh,
                                 const json_t *skin, const carom_affine *world, carom_scene *scene);

/// Fills the tree of a scene that is read as a level.
carom_status carom_gltf_read_nodes(carom_gltf *gltf, const carom_gltf_tree *tree,
                                   carom_scene *scene);
/// Reads the default scene. It may replace `file` with a decoded copy.
carom_status carom_gltf_read(carom_scene *scene, carom_buffer *file);

/// How a primitive's vertices lie on its texture.
typedef struct {
    char attribute[24];
    carom_affine transform; ///< Of X and Y.
} carom_gltf_mapping;

/// Gives the scene's next faces the material of a primitive. Sets `mapping` if it has a texture.
/// Colours are a courtesy: a material or image that is missing or broken gives none, and no error.
carom_status carom_gltf_use_material(carom_gltf *gltf, const json_t *primitive, carom_scene *scene,
                                     carom_gltf_mapping *mapping);
/// From linear light.
carom_model_color carom_gltf_color(carom_vec light, double alpha);

/// What a node says of itself, by OMI_physics_body and with the shapes of OMI_physics_shape.
typedef struct {
    bool solid, trigger;          ///< It is a body of that kind, whatever is above it.
    const json_t *members;        ///< The nodes that such a trigger lists as its own, or NULL.
    const json_t *collider_shape; ///< Each of these is an index, or NULL.
    const json_t *trigger_shape;
    const json_t *own_shape; ///< The older form, which takes its kind from the body above.
} carom_gltf_physics;

carom_gltf_physics carom_gltf_physics_of(const json_t *node);
/// Reads one of the file's shapes. If that is one of `meshes`, sets `mesh` to the reference, and
/// the caller gives the collider its piece.
carom_status carom_gltf_collider(carom_gltf *gltf, const json_t *reference, carom_scene *scene,
                                 carom_collider *collider, const json_t **mesh);
