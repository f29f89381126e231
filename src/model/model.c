// A model: keeps what was read from a file, and builds shapes from that on demand.
#include "model/asset.h"
#include "model/formats/formats.h"

const char *const carom_volume_names[CAROM_VOLUME_COUNT + 1] = {
    "aabb", "box", "sphere", "capsule", "hull", "mesh", "authored", NULL};

struct carom_model {
    carom_asset asset; ///< Its scene is finished.
    carom_model_info info;
    carom_shape *shapes[CAROM_VOLUME_COUNT];
    carom_sphere sphere;
    bool has_sphere;
};

static carom_points points_of(const carom_model *model) {
    return carom_points_from(model->asset.scene.looks.vertices,
                             model->asset.scene.looks.vertex_count);
}

static carom_status describe(carom_model *model, const char *format) {
    const carom_scene *scene = &model->asset.scene;
    bool drawn = scene->meshes.count > 0;
    carom_model_info *info = &model->info;
    *info = (carom_model_info){.path = model->asset.path,
                               .format = format,
                               .options = scene->options,
                               .files = scene->input.files,
                               .warning = model->asset.warning,
                               .vertices = scene->looks.vertices,
                               .triangles = scene->looks.corners.items,
                               .colors = scene->colors.items,
                               .meshes = scene->meshes.items,
                               .vertex_count = drawn ? scene->looks.vertex_count : 0,
                               .triangle_count = drawn ? scene->looks.corners.count / 3 : 0,
                               .mesh_count = scene->meshes.count,
                               .authored_count = scene->parts.count};
    return carom_bounds_of(points_of(model), &info->bounds, NULL);
}

static void empty(carom_asset *asset) {
    carom_model *model = (carom_model *)asset;
    for (size_t i = 0; i < CAROM_VOLUME_COUNT; i++) carom_shape_release(model->shapes[i]);
}

carom_status carom_model_create(carom_scene *scene, const char *format, carom_model **model) {
    carom_model *made = carom_asset_create(sizeof *made, scene, empty);
    if (!made) return CAROM_NO_MEMORY;
    carom_status status =
        carom_scene_finish(&made->asset.scene) ? describe(made, format) : CAROM_NO_MEMORY;
    if (status == CAROM_OK)
        *model = made;
    else
        carom_model_release(made);
    return status;
}

static carom_status load(carom_scene *scene, carom_asset **asset) {
    const char *format = NULL;
    CAROM_TRY(carom_scene_read(scene, &format));
    if (scene->triangle_count == 0)
        return CAROM_SCENE_FAIL(scene,
                                "it has no triangles; it is cut off, or holds only points, lines, "
                                "curves or meshes tagged noimp or navmesh");
    carom_model *model = NULL;
    CAROM_TRY(carom_model_create(scene, format, &model));
    *asset = &model->asset;
    return CAROM_OK;
}

carom_status carom_model_load(carom_model_cache *cache, const char *path,
                              const carom_model_options *options,
                              const carom_file_observer *observer, carom_model **model,
                              carom_error *error) {
    carom_asset *asset = NULL;
    CAROM_TRY(
        carom_asset_load(cache, load, carom_scene_for(path, options, observer, error), &asset));
    *model = (carom_model *)asset;
    return CAROM_OK;
}

carom_model *carom_model_retain(carom_model *model) {
    if (model) model->asset.references++;
    return model;
}

void carom_model_release(carom_model *model) {
    carom_asset_release((carom_asset *)model);
}

const carom_model_info *carom_model_describe(const carom_model *model) {
    return &model->info;
}

carom_sphere carom_model_sphere(carom_model *model) {
    if (!model->has_sphere)
        model->has_sphere = carom_sphere_of(points_of(model), &model->sphere, NULL) == CAROM_OK;
    return model->sphere;
}

static carom_status build_fitted(const carom_model *model, carom_volume volume, carom_shape **shape,
                                 carom_error *error) {
    carom_part part;
    CAROM_TRY(carom_geometry_fit(&model->asset.scene.looks, &model->asset.scene.materials, volume,
                                 &part, error));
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
        const carom_scene_part *read = &model->asset.scene.parts.items[i];
        status = carom_geometry_fit(&read->geometry, &model->asset.scene.materials, read->volume,
                                    &parts[i], &cause);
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
