#include "model/formats/gltf/document.h"
#include "model/formats/gltf/gltf.h"

static double srgb_from_linear(double light) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * carom_exp(carom_log(light) / 2.4) - 0.055;
}

carom_model_color carom_gltf_color(carom_vec light, double alpha) {
    return carom_color_from((carom_vec){srgb_from_linear(light.x), srgb_from_linear(light.y),
                                        srgb_from_linear(light.z)},
                            alpha);
}

static const carom_texture *load_texture(carom_gltf *gltf, const json_t *use, carom_scene *scene) {
    const json_t *about = NULL, *image = NULL;
    size_t index = 0;
    if (carom_gltf_item(gltf, "textures", json_object_get(use, "index"), &about, NULL) !=
            CAROM_OK ||
        carom_gltf_item(gltf, "images", json_object_get(about, "source"), &image, &index) !=
            CAROM_OK)
        return NULL;
    const carom_texture *texture = NULL;
    carom_word key = {(const char *)&index, sizeof index};
    if (carom_texture_known(&scene->textures, key, &texture)) return texture;
    carom_buffer file = {0};
    carom_gltf_view view = {0};
    const char *uri = carom_json_member_text(image, "uri");
    if (uri[0] && carom_gltf_read_uri(gltf, uri, &file) == CAROM_OK)
        view.bytes = (carom_word){file.bytes, file.length};
    if (!uri[0] && carom_gltf_view_of(gltf, image, &view) != CAROM_OK) view.bytes.length = 0;
    texture = carom_texture_decode(&scene->textures, key, view.bytes);
    carom_buffer_free(&file);
    return texture;
}

static void read_mapping(carom_gltf *gltf, const json_t *use, carom_gltf_mapping *mapping) {
    const json_t *moved = carom_gltf_extension(use, "KHR_texture_transform");
    size_t set = 0;
    double offset[2] = {0}, scale[2] = {1, 1};
    (void)carom_gltf_whole(gltf, use, "texCoord", &set);
    (void)carom_gltf_whole(gltf, moved, "texCoord", &set);
    (void)carom_gltf_reals(gltf, moved, "offset", offset, 2);
    (void)carom_gltf_reals(gltf, moved, "scale", scale, 2);
    double degrees = json_number_value(json_object_get(moved, "rotation")) * 180 / CAROM_PI;
    (void)snprintf(mapping->attribute, sizeof mapping->attribute, "TEXCOORD_%u", (unsigned)set);
    mapping->transform = carom_affine_from((carom_vec){offset[0], offset[1], 0},
                                           carom_quat_from_axis((carom_vec){0, 0, -1}, degrees),
                                           (carom_vec){scale[0], scale[1], 1});
}

carom_status carom_gltf_use_material(carom_gltf *gltf, const json_t *primitive, carom_scene *scene,
                                     carom_gltf_mapping *mapping) {
    const json_t *material = NULL;
    (void)carom_gltf_item(gltf, "materials", json_object_get(primitive, "material"), &material,
                          NULL);
    const json_t *common = carom_gltf_extension(material, "KHR_materials_common");
    const struct {
        const json_t *owner;
        const char *factor, *texture;
    } models[] = {
        {carom_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness"), "diffuseFactor",
         "diffuseTexture"},
        {json_object_get(common ? common : material, "values"), "diffuse", "diffuse"}, // Version 1.
        {json_object_get(material, "pbrMetallicRoughness"), "baseColorFactor", "baseColorTexture"}};
    size_t used = 0;
    while (!models[used].owner && used + 1 < CAROM_COUNT_OF(models)) used++;
    const json_t *use = carom_gltf_member(models[used].owner, models[used].texture);
    scene->texture = load_texture(gltf, use, scene);
    if (scene->texture) read_mapping(gltf, use, mapping);

    double rgba[4] = {1, 1, 1, 1};
    bool colored =
        json_is_object(material) &&
        carom_gltf_reals(gltf, models[used].owner, models[used].factor, rgba, 4) == CAROM_OK;
    carom_vec rgb = {rgba[0], rgba[1], rgba[2]};
    // White under a texture says only that the texture has the colours.
    if (use && !scene->texture && carom_equal(rgb, carom_splat(1))) colored = false;
    bool blends = strcmp(carom_json_member_text(material, "alphaMode"), "BLEND") == 0;
    scene->color = colored ? carom_gltf_color(rgb, blends ? rgba[3] : 1) : CAROM_NO_COLOR;
    return carom_scene_set_material(scene, carom_word_of(carom_json_member_text(material, "name")));
}
