// The base colours of an OBJ's material libraries. Colours are a courtesy: a library that is
// missing, broken or refused gives fewer of them, and no error.
#pragma once
#include "model/scene/scene.h"

typedef struct {
    size_t start, length; ///< Of its name, in `names`.
    carom_model_color color;
} carom_material;

/// All zero is empty.
typedef struct {
    CAROM_ARRAY(carom_material) materials;
    carom_buffer names;
} carom_materials;

/// Reads the libraries that the rest of an `mtllib` line names.
carom_status carom_materials_read(carom_materials *materials, carom_input *input,
                                  carom_scanner *line);
/// No colour if there is no such material.
carom_model_color carom_materials_find(const carom_materials *materials, carom_word name);
void carom_materials_free(carom_materials *materials);
