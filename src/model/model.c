// A model: picks the reader for a file, keeps what it read, and builds shapes from that on demand.
#include "model/model.h"
#include "model/fit/geometry.h"
#include "model/formats/formats.h"
#include "model/formats/gltf/gltf.h"
#include <string.h>

const char *const carom_volume_names[CAROM_VOLUME_COUNT + 1] = {
    "aabb", "box", "sphere", "capsule", "hull", "mesh", "authored", NULL};

typedef struct {
    char *name;
    carom_volume volume;
    carom_geometry geometry;
} authored_part;

struct carom_model {
    carom_model_info info;
    size_t references;
    carom_input input;     ///< Only its `files` are kept.
    carom_geometry fitted; ///< What is drawn or, if nothing is, all of the collision.
    carom_model_color *colors;
    carom_model_mesh *meshes;
    authored_part *parts;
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

static carom_status check_options(carom_scene *scene) {
    carom_error cause;
    carom_vec scale = scene->options.scale;
    if (carom_check_vec(scale, INFINITY, "scale", &cause) != CAROM_OK)
        return CAROM_SCENE_FAIL(scene, "%s", cause.message);
    if (scale.x == 0 || scale.y == 0 || scale.z == 0)
        return CAROM_SCENE_FAIL(scene, "scale is 0; it must not be zero on any axis");
    return CAROM_OK;
}

static carom_status read_scene(carom_scene *scene, const file_format *format) {
    CAROM_TRY(check_options(scene));
    carom_scene_place(scene, 1, NULL);
    CAROM_TRY(carom_scene_begin(scene, carom_role_of(CAROM_NO_NAME, CAROM_NO_NAME), false));
    carom_buffer file = {0};
    CAROM_TRY(carom_input_load(carom_input_add(&scene->input, scene->input.path), &file, scene->input.error));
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

static bool gather(const carom_scene *scene, carom_indices *triangles, uint32_t *spare,
                   carom_geometry *geometry) {
    carom_indices taken = *triangles;
    *triangles = (carom_indices){0};
    return carom_geometry_gather(scene->vertices.items, taken.items, taken.count / 3, spare,
                                 geometry);
}

/// Stands the collision in for the looks of a model that has none.
static bool merge_parts(carom_scene *scene) {
    if (!CAROM_RESERVE(NULL, &scene->triangles, 3 * scene->triangle_count)) return false;
    for (size_t i = 0; i < scene->parts.count; i++) {
        const carom_indices *read = &scene->parts.items[i].triangles;
        for (size_t k = 0; k < read->count; k++)
            scene->triangles.items[scene->triangles.count++] = read->items[k];
    }
    return true;
}

static bool take_parts(carom_model *model, carom_scene *scene, uint32_t *spare) {
    model->parts = carom_allocate(NULL, scene->parts.count, sizeof *model->parts);
    for (size_t i = 0; model->parts && i < scene->parts.count; i++) {
        carom_scene_part *read = &scene->parts.items[i];
        if (read->triangles.count == 0) continue;
        authored_part *part = &model->parts[model->info.authored_count++];
        part->name = read->name;
        read->name = NULL;
        part->volume = read->volume;
        if (!gather(scene, &read->triangles, spare, &part->geometry)) return false;
    }
    return model->parts != NULL;
}

static bool take_scene(carom_model *model, carom_scene *scene) {
    bool drawn = scene->triangles.count > 0;
    uint32_t *spare = carom_allocate(NULL, scene->vertices.count, sizeof *spare);
    bool taken = spare && (drawn || merge_parts(scene)) &&
                 gather(scene, &scene->triangles, spare, &model->fitted) &&
                 take_parts(model, scene, spare);
    carom_free(NULL, spare);
    if (!taken) return false;
    const carom_geometry *fitted = &model->fitted;
    if (scene->colors.count > 0) {
        model->colors = carom_allocate(NULL, fitted->triangle_count, sizeof *model->colors);
        if (!model->colors) return false;
        memcpy(model->colors, scene->colors.items, scene->colors.count * sizeof *model->colors);
    }
    carom_model_info *info = &model->info;
    model->input.files = scene->input.files;
    scene->input = (carom_input){0};
    info->meshes = model->meshes = carom_scene_take_meshes(scene, &info->mesh_count);
    info->path = model->input.files.items[0].path;
    for (size_t i = 0; i < model->input.files.count && !info->warning; i++) {
        const carom_input_file *file = &model->input.files.items[i];
        if (!file->refusal) continue;
        carom_error_at(&model->warning, info->path, 0, "loaded without %.200s: %s", file->path,
                       file->refusal);
        info->warning = model->warning.message;
    }
    info->options = scene->options;
    info->vertices = fitted->vertices;
    info->triangles = fitted->triangles;
    info->colors = model->colors;
    info->vertex_count = drawn ? fitted->vertex_count : 0;
    info->triangle_count = drawn ? fitted->triangle_count : 0;
    return carom_bounds_of(carom_points_from(fitted->vertices, fitted->vertex_count), &info->bounds,
                           NULL) == CAROM_OK;
}

carom_status carom_model_load(const char *path, const carom_model_options *options,
                              const carom_file_observer *observer, carom_model **model,
                              carom_error *error) {
    carom_scene scene = {.input = {.path = path, .observer = observer, .error = error},
                         .options = options ? *options : CAROM_MODEL_OPTIONS_DEFAULT};
    const file_format *format = format_of(path);
    carom_status status = read_scene(&scene, format);
    carom_model *made =
        status == CAROM_OK ? carom_model_retain(carom_allocate(NULL, 1, sizeof *made)) : NULL;
    if (status == CAROM_OK && !(made && take_scene(made, &scene))) status = CAROM_NO_MEMORY;
    carom_scene_free(&scene);
    if (status != CAROM_OK) {
        carom_model_release(made);
        if (status == CAROM_NO_MEMORY) carom_error_set(error, status, "%s: out of memory", path);
        return status;
    }
    made->info.format = format->name;
    *model = made;
    return CAROM_OK;
}

carom_model *carom_model_retain(carom_model *model) {
    if (model) model->references++;
    return model;
}

void carom_model_release(carom_model *model) {
    if (!model || --model->references > 0) return;
    for (size_t i = 0; i < CAROM_VOLUME_COUNT; i++) carom_shape_release(model->shapes[i]);
    for (size_t i = 0; i < model->info.authored_count; i++) {
        carom_free(NULL, model->parts[i].name);
        carom_geometry_free(&model->parts[i].geometry);
    }
    for (size_t i = 0; i < model->info.mesh_count; i++) carom_free(NULL, model->meshes[i].name);
    carom_input_free(&model->input);
    carom_free(NULL, model->meshes);
    carom_geometry_free(&model->fitted);
    carom_free(NULL, model->parts);
    carom_free(NULL, model->colors);
    carom_free(NULL, model);
}

const carom_model_info *carom_model_describe(const carom_model *model) {
    return &model->info;
}

carom_sphere carom_model_sphere(carom_model *model) {
    carom_points points = carom_points_from(model->fitted.vertices, model->fitted.vertex_count);
    if (!model->has_sphere)
        model->has_sphere = carom_sphere_of(points, &model->sphere, NULL) == CAROM_OK;
    return model->sphere;
}

const char *carom_model_file(const carom_model *model, size_t index) {
    return index < model->input.files.count ? model->input.files.items[index].path : NULL;
}

bool carom_model_is_current(const carom_model *model, const carom_file_observer *observer) {
    for (size_t i = 0; i < model->input.files.count; i++)
        if (!carom_input_is_current(&model->input.files.items[i], observer)) return false;
    return true;
}

bool carom_model_is_shared(const carom_model *model) {
    return model->references > 1;
}

static carom_status build_fitted(const carom_model *model, carom_volume volume, carom_shape **shape,
                                 carom_error *error) {
    carom_part part;
    CAROM_TRY(carom_geometry_fit(&model->fitted, volume, &part, error));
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
        status = carom_geometry_fit(&model->parts[i].geometry, model->parts[i].volume, &parts[i],
                                    &cause);
        parts[i].name = model->parts[i].name;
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
