// What a caller tells a scene, and gets from it.
#pragma once
#include "carom/base.h"
#include "carom/vec.h"

typedef enum {
    CAROM_UP_FILE, ///< The axis that the file declares, or Y if it declares none.
    CAROM_UP_Y,
    CAROM_UP_Z, ///< The file's +Z becomes +Y, and its +Y becomes -Z.
} carom_up_axis;

typedef struct {
    carom_vec scale;  ///< Along carom's axes, after `up` and the file's units. Negative mirrors.
    carom_up_axis up; ///< Takes the place of the axis that the file declares.
} carom_model_options;

#define CAROM_MODEL_OPTIONS_DEFAULT ((carom_model_options){{1, 1, 1}, CAROM_UP_FILE})

/// In sRGB. An alpha of 0 means that the file gives no colour.
typedef struct {
    uint8_t red, green, blue, alpha;
} carom_model_color;

/// The drawn triangles of one node, or of one instance of it.
typedef struct {
    char *name; ///< As in the file; may be empty.
    size_t first_triangle, triangle_count;
    bool collides; ///< Its name makes it a part of the authored collision too.
} carom_model_mesh;
