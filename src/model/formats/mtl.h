// The base colours and textures of an OBJ's material libraries. Colours are a courtesy: a library
// that is missing, broken or refused gives fewer of them, and no error.
#pragma once
#include "model/scene/scene.h"

typedef struct {
    carom_model_color color;
    const char *library; ///< The path of the one that it is in.
    char *image;         ///< What that calls its texture, or NULL.
} carom_material;

/// All zero is empty.
typedef struct {
    CAROM_ARRAY(carom_material) materials;
    carom_table by_name;
} carom_materials;

/// Reads the libraries that the rest of an `mtllib` line names.
carom_status carom_materials_read(carom_materials *materials, carom_input *input,
                                  carom_scanner *line);
/// Gives the scene's next faces that name and colour, and sets the texture, which may be NULL.
carom_status carom_materials_use(const carom_materials *materials, carom_word name,
                                 carom_scene *scene, const carom_texture **texture);
void carom_materials_free(carom_materials *materials);
