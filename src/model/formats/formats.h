// The readers of model files, but for glTF's. Each may replace `file` with a decoded copy.
#pragma once
#include "model/scene/scene.h"

carom_status carom_obj_read(carom_scene *scene, carom_buffer *file);
carom_status carom_stl_read(carom_scene *scene, carom_buffer *file);
carom_status carom_ply_read(carom_scene *scene, carom_buffer *file);
carom_status carom_fbx_read(carom_scene *scene, carom_buffer *file);
