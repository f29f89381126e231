// A model as a frame draws it.
#pragma once
#include "model/model.h"
#include "record/look.h"

/// Gives the caller one reference, or leaves `look` alone if the model has nothing to draw.
static inline carom_status carom_look_of_model(const carom_model_info *model, carom_look **look,
                                               carom_error *error) {
    _Static_assert(sizeof(carom_rgba) == sizeof(carom_model_color), "both are four bytes of sRGB");
    if (model->triangle_count == 0) return CAROM_OK;
    return carom_look_create(carom_points_from(model->vertices, model->vertex_count),
                             model->triangles, (const carom_rgba *)model->colors,
                             model->triangle_count, look, error);
}
