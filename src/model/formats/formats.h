// The readers of model files, but for glTF's. Each may replace `file` with a decoded copy.
#pragma once
#include "model/scene/scene.h"

/// Reads the scene's file by the reader that its extension picks, and names that `format`.
carom_status carom_scene_read(carom_scene *scene, const char **format);
/// Whether the name has the extension of a model, and so such a reader.
bool carom_is_model(const char *path);

carom_status carom_obj_read(carom_scene *scene, carom_buffer *file);
carom_status carom_stl_read(carom_scene *scene, carom_buffer *file);
carom_status carom_ply_read(carom_scene *scene, carom_buffer *file);
carom_status carom_fbx_read(carom_scene *scene, carom_buffer *file);
