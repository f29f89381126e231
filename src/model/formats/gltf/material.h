// A glTF material's name, base colour and texture. Colours are a courtesy: a material or an image
// that is missing or broken gives none, and no error.
#pragma once
#include "model/formats/gltf/document.h"
#include "model/scene/scene.h"

/// How a primitive's vertices lie on its texture.
typedef struct {
    char attribute[24];
    carom_affine transform; ///< Of X and Y.
} carom_gltf_mapping;

/// Gives the scene's next faces the material of a primitive. Sets `mapping` if it has a texture.
carom_status carom_gltf_use_material(carom_gltf *gltf, const json_t *primitive, carom_scene *scene,
                                     carom_gltf_mapping *mapping);
/// From linear light.
carom_model_color carom_gltf_color(carom_vec light, double alpha);
