// The bodies, colliders and triggers of OMI_physics_body, with the shapes of OMI_physics_shape.
#pragma once
#include "model/formats/gltf/gltf.h"

/// What a node says of itself.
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
