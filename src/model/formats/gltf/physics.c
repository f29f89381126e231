#include "model/formats/gltf/gltf.h"

enum { SIDES = 32, ARCS = 8 }; // Of the hull that stands for a round shape.

static const json_t *shape_of(const json_t *owner) {
    const json_t *index = carom_gltf_member(owner, "shape");
    return json_number_value(index) < 0 ? NULL : index;
}

carom_gltf_physics carom_gltf_physics_of(const json_t *node) {
    const json_t *body = carom_gltf_extension(node, "OMI_physics_body");
    const json_t *collider = carom_gltf_member(body, "collider");
    const json_t *trigger = carom_gltf_member(body, "trigger");
    const json_t *members = json_object_get(trigger, "nodes");
    const char *type = carom_json_member_text(body, "type"); // The older form.
    bool senses = strcmp(type, "trigger") == 0;
    return (carom_gltf_physics){
        .solid = carom_gltf_member(body, "motion") || (type[0] && !senses) ||
                 (collider && !shape_of(collider)),
        .trigger = senses || (trigger && (!shape_of(trigger) || json_array_size(members) > 0)),
        .members = json_array_size(members) > 0 ? members : NULL,
        .collider_shape = shape_of(collider),
        .trigger_shape = shape_of(trigger),
        .own_shape = shape_of(carom_gltf_extension(node, "OMI_physics_shape"))};
}

static carom_status read_length(carom_gltf *gltf, const json_t *about, const char *key,
                                double *length) {
    const json_t *member = carom_gltf_member(about, key);
    if (!member) return CAROM_OK;
    *length = json_number_value(member);
    if (json_is_number(member) && *length >= 0) return CAROM_OK;
    return CAROM_GLTF_DAMAGED(gltf, member, "a physics shape's '%s' is not a length", key);
}

/// Adds a circle about Y, as faces that only carry its points to a hull.
static carom_status add_ring(carom_scene *scene, double radius, double y) {
    for (int i = 0; i < SIDES; i++) {
        double sine = 0, cosine = 0;
        carom_sin_cos_degrees(360.0 * i / SIDES, &sine, &cosine);
        CAROM_TRY(carom_scene_add_vertex(scene, (carom_vec){radius * cosine, y, radius * sine},
                                         CAROM_NO_COLOR));
        uint32_t last = (uint32_t)scene->vertices.count - 1;
        if (i >= 2)
            CAROM_TRY(carom_scene_add_triangle(
                scene, (uint32_t[]){last - (uint32_t)i, last - 1, last}, CAROM_NO_COLOR));
    }
    return CAROM_OK;
}

/// A cylinder or a tapered capsule, as a hull. `height` is between the middles of its two ends.
static carom_status add_lathed(carom_scene *scene, const double radii[2], double height,
                               bool capped, carom_collider *collider) {
    collider->volume = CAROM_VOLUME_HULL;
    CAROM_TRY(carom_scene_begin_piece(scene, &collider->piece));
    CAROM_TRY(carom_scene_set_material(scene, CAROM_NO_NAME));
    for (int end = 0, arcs = capped ? ARCS : 0; end < 2; end++) {
        for (int arc = -arcs; arc <= arcs; arc++) {
            double sine = 0, cosine = 0;
            carom_sin_cos_degrees(90.0 * arc / ARCS, &sine, &cosine);
            CAROM_TRY(
                add_ring(scene, radii[end] * cosine, (end - 0.5) * height + radii[end] * sine));
        }
    }
    return CAROM_OK;
}

static carom_status read_round(carom_gltf *gltf, const json_t *about, const char *type,
                               carom_scene *scene, carom_collider *collider) {
    bool capsule = strcmp(type, "capsule") == 0, sphere = strcmp(type, "sphere") == 0;
    // With one radius a capsule's height includes its caps. With one for each end it does not.
    bool by_ends =
        carom_gltf_member(about, "radiusTop") || carom_gltf_member(about, "radiusBottom");
    double radii[2] = {0.5, 0.5}, height = capsule && by_ends ? 1 : 2;
    CAROM_TRY(read_length(gltf, about, "radius", &radii[0]));
    radii[1] = radii[0];
    CAROM_TRY(read_length(gltf, about, "radiusBottom", &radii[0]));
    CAROM_TRY(read_length(gltf, about, "radiusTop", &radii[1]));
    CAROM_TRY(read_length(gltf, about, "height", &height));
    if (!sphere && (!capsule || radii[0] != radii[1]))
        return add_lathed(scene, radii, height, capsule, collider);
    double width = 2 * radii[0];
    collider->volume = sphere ? CAROM_VOLUME_SPHERE : CAROM_VOLUME_CAPSULE;
    collider->size = (carom_vec){width, sphere ? width : by_ends ? height + width : height, width};
    return CAROM_OK;
}

carom_status carom_gltf_collider(carom_gltf *gltf, const json_t *reference, carom_scene *scene,
                                 carom_collider *collider, const json_t **mesh) {
    carom_gltf listed = *gltf;
    listed.root = (json_t *)carom_gltf_extension(gltf->root, "OMI_physics_shape");
    const json_t *shape = NULL;
    if (carom_gltf_item(&listed, "shapes", reference, &shape, NULL) != CAROM_OK)
        return CAROM_GLTF_DAMAGED(gltf, reference,
                                  "it refers to a physics shape that is not there");
    gltf->place = shape;
    const char *type = carom_json_member_text(shape, "type");
    const json_t *about = carom_gltf_member(shape, type) ? carom_gltf_member(shape, type) : shape;
    *collider = (carom_collider){CAROM_VOLUME_BOX, CAROM_NO_INDEX, CAROM_VEC_ZERO};
    if (strcmp(type, "box") == 0) {
        double size[3] = {1, 1, 1};
        CAROM_TRY(carom_gltf_reals(gltf, about, "size", size, 3));
        collider->size = (carom_vec){fabs(size[0]), fabs(size[1]), fabs(size[2])};
        return CAROM_OK;
    }
    if (strcmp(type, "sphere") == 0 || strcmp(type, "capsule") == 0 ||
        strcmp(type, "cylinder") == 0)
        return read_round(gltf, about, type, scene, collider);
    bool convex = strcmp(type, "convex") == 0 || strcmp(type, "hull") == 0;
    collider->volume = convex ? CAROM_VOLUME_HULL : CAROM_VOLUME_MESH;
    *mesh = carom_gltf_member(about, "mesh");
    bool known = convex || strcmp(type, "trimesh") == 0;
    if (known && *mesh) return CAROM_OK;
    return CAROM_GLTF_FAIL_AT(gltf, shape, "a physics shape of type '%s' %s",
                              carom_word_show(carom_word_of(type)).text,
                              known ? "has no 'mesh'" : "is not supported");
}
