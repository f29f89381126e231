// A model: picks the reader for a file, keeps what it read, and builds shapes from that on demand.
#include "model/model.h"
#include "model/formats/formats.h"
#include "model/formats/gltf/gltf.h"
#include <string.h>

const char *const carom_volume_names[CAROM_VOLUME_COUNT + 1] = {
    "aabb", "box", "sphere", "capsule", "hull", "mesh", "authored", NULL};

struct carom_model {
    carom_model_info info;
    size_t references;
    carom_scene scene; ///< Finished. Of its input, only `files` is still valid.
    carom_shape *shapes[CAROM_VOLUME_COUNT];
    carom_sphere sphere;
    bool has_sphere;
    carom_error warning;
};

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

static carom_status read_scene(carom_scene *scene, const file_format *format) {
    carom_error cause;
    carom_vec scale = scene->options.scale;
    if (carom_check_vec(scale, INFINITY, "scale", &cause) != CAROM_OK)
        return CAROM_SCENE_FAIL(scene, "%s", cause.message);
    if (scale.x == 0 || scale.y == 0 || scale.z == 0)
        return CAROM_SCENE_FAIL(scene, "scale is 0; it must not be zero on any axis");
    carom_scene_place(scene, 1, NULL);
    CAROM_TRY(carom_scene_begin(scene, carom_role_of(CAROM_NO_NAME, CAROM_NO_NAME), false));
    carom_buffer file = {0};
    CAROM_TRY(carom_input_load(carom_input_add(&scene->input, scene->input.path), &file,
                               scene->input.error));
    carom_status status =
        format
            ? format->read(scene, &file)
            : CAROM_SCENE_FAIL(scene, "unknown format; a model's name ends in .obj, .gltf, .glb, "
                                      ".fbx, .stl or .ply");
    carom_buffer_free(&file);
    scene->input.line = 0;
    if (status != CAROM_OK || scene->triangle_count > 0) return status;
    return CAROM_SCENE_FAIL(scene,
                            "it has no triangles; it is cut off, or holds only points, lines, "
                            "curves or meshes tagged noimp or navmesh");
}

static carom_points points_of(const carom_model *model) {
    return carom_points_from(model->scene.looks.vertices, model->scene.looks.vertex_count);
}

static carom_status describe(carom_model *model, const char *format) {
    const carom_scene *scene = &model->scene;
    bool drawn = scene->meshes.count > 0;
    carom_model_info *info = &model->info;
    *info = (carom_model_info){.path = scene->input.files.items[0].path,
                               .format = format,
                               .options = scene->options,
                               .vertices = scene->looks.vertices,
                               .triangles = scene->looks.corners.items,
                               .colors = scene->colors.items,
                               .meshes = scene->meshes.items,
                               .vertex_count = drawn ? scene->looks.vertex_count : 0,
                               .triangle_count = drawn ? scene->looks.corners.count / 3 : 0,
                               .mesh_count = scene->meshes.count,
                               .authored_count = scene->parts.count};
    for (size_t i = 0; i < scene->input.files.count && !info->warning; i++) {
        const carom_input_file *file = &scene->input.files.items[i];
        if (!file->refusal) continue;
        carom_error_at(&model->warning, info->path, 0, "loaded without %.200s: %s", file->path,
                       file->refusal);
        info->warning = model->warning.message;
    }
    return carom_bounds_of(points_of(model), &info->bounds, NULL);
}

carom_status carom_model_load(const char *path, const carom_model_options *options,
                              const carom_file_observer *observer, carom_model **model,
                              carom_error *error) {
    carom_model *made = carom_model_retain(carom_allocate(NULL, 1, sizeof *made));
    if (!made) return CAROM_FAIL_MEMORY(error);
    made->scene.input = (carom_input){.path = path, .observer = observer, .error = error};
    made->scene.options = options ? *options : CAROM_MODEL_OPTIONS_DEFAULT;
    const file_format *format = format_of(path);
    carom_status status = read_scene(&made->scene, format);
    if (status == CAROM_OK)
        status = carom_scene_finish(&made->scene) ? describe(made, format->name) : CAROM_NO_MEMORY;
    if (status == CAROM_NO_MEMORY) carom_error_set(error, status, "%s: out of memory", path);
    if (status == CAROM_OK)
        *model = made;
    else
        carom_model_release(made);
    return status;
}

carom_model *carom_model_retain(carom_model *model) {
    if (model) model->references++;
    return model;
}

void carom_model_release(carom_model *model) {
    if (!model || --model->references > 0) return;
    for (size_t i = 0; i < CAROM_VOLUME_COUNT; i++) carom_shape_release(model->shapes[i]);
    carom_scene_free(&model->scene);
    carom_free(NULL, model);
}

const carom_model_info *carom_model_describe(const carom_model *model) {
    return &model->info;
}

carom_sphere carom_model_sphere(carom_model *model) {
    if (!model->has_sphere)
        model->has_sphere = carom_sphere_of(points_of(model), &model->sphere, NULL) == CAROM_OK;
    return model->sphere;
}

const char *carom_model_file(const carom_model *model, size_t index) {
    return index < model->scene.input.files.count ? model->scene.input.files.items[index].path
                                                  : NULL;
}

bool carom_model_is_current(const carom_model *model, const carom_file_observer *observer) {
    for (size_t i = 0; i < model->scene.input.files.count; i++)
        if (!carom_input_is_current(&model->scene.input.files.items[i], observer)) return false;
    return true;
}

bool carom_model_is_shared(const carom_model *model) {
    return model->references > 1;
}

static carom_status build_fitted(const carom_model *model, carom_volume volume, carom_shape **shape,
                                 carom_error *error) {
    carom_part part;
    CAROM_TRY(carom_geometry_fit(&model->scene.looks, volume, &part, error));
    if (carom_is_zero(part.position) &&
        carom_is_zero((carom_vec){part.rotation.x, part.rotation.y, part.rotation.z})) {
        *shape = part.shape;
        return CAROM_OK;
    }
    carom_status status = carom_shape_compound(NULL, &part, 1, shape, error);
    carom_shape_release(part.shape);
    return status;
}

static carom_status build_authored(const carom_model *model, carom_shape **shape,
                                   carom_error *error) {
    size_t count = model->info.authored_count;
    if (count == 0)
        return CAROM_FAIL(
            error, CAROM_INVALID,
            "it has no authored collision: no mesh's name starts with UBX_, USP_, UCP_ "
            "or UCX_, or ends with -col, -colonly, -convcol or -convcolonly");
    carom_part *parts = carom_allocate(NULL, count, sizeof *parts);
    if (!parts) return CAROM_FAIL_MEMORY(error);
    carom_status status = CAROM_OK;
    for (size_t i = 0; i < count && status == CAROM_OK; i++) {
        carom_error cause;
        const carom_scene_part *read = &model->scene.parts.items[i];
        status = carom_geometry_fit(&read->geometry, read->volume, &parts[i], &cause);
        parts[i].name = read->name;
        if (status != CAROM_OK)
            carom_error_set(error, status, "part '%s': %s", parts[i].name, cause.message);
    }
    if (status == CAROM_OK) status = carom_shape_compound(NULL, parts, count, shape, error);
    for (size_t i = 0; i < count; i++) carom_shape_release(parts[i].shape);
    carom_free(NULL, parts);
    return status;
}

carom_status carom_model_shape(carom_model *model, carom_volume volume, carom_shape **shape,
                               carom_error *error) {
    CAROM_ASSERT(volume < CAROM_VOLUME_COUNT);
    carom_shape **kept = &model->shapes[volume];
    if (!*kept) {
        carom_error cause;
        carom_status status = volume == CAROM_VOLUME_AUTHORED
                                  ? build_authored(model, kept, &cause)
                                  : build_fitted(model, volume, kept, &cause);
        if (status != CAROM_OK)
            return CAROM_FAIL(error, status, "%s: %s", model->info.path, cause.message);
    }
    *shape = *kept;
    return CAROM_OK;
}
