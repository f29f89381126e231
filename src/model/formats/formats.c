// Picks the reader for a file.
#include "model/formats/formats.h"
#include "model/formats/gltf/gltf.h"

typedef struct {
    const char *extension, *name;
    carom_status (*read)(carom_scene *scene, carom_buffer *file);
} file_format;

static const file_format *format_of(const char *path) {
    static const file_format formats[] = {
        {".obj", "OBJ", carom_obj_read},  {".gltf", "glTF", carom_gltf_read},
        {".glb", "GLB", carom_gltf_read}, {".fbx", "FBX", carom_fbx_read},
        {".stl", "STL", carom_stl_read},  {".ply", "PLY", carom_ply_read}};
    for (size_t i = 0; i < CAROM_COUNT_OF(formats); i++)
        if (carom_has_extension(path, formats[i].extension)) return &formats[i];
    return NULL;
}

bool carom_is_model(const char *path) {
    return format_of(path) != NULL;
}

carom_status carom_scene_read(carom_scene *scene, const char **format) {
    const file_format *found = format_of(scene->input.path);
    carom_buffer file = {0};
    CAROM_TRY(carom_scene_begin(scene, carom_role_of(CAROM_NO_NAME, CAROM_NO_NAME), false));
    CAROM_TRY(carom_scene_open(scene, &file));
    carom_status status =
        found ? found->read(scene, &file)
              : CAROM_SCENE_FAIL(scene,
                                 "unknown format; a model's name ends in .obj, .gltf, .glb, .fbx, "
                                 ".stl or .ply, and world:load also takes .map, .tmx and .tmj");
    carom_buffer_free(&file);
    scene->input.line = 0;
    if (found) *format = found->name;
    return status;
}
