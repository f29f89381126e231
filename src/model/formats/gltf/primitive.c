#include "model/formats/gltf/primitive.h"
#include "model/formats/gltf/document.h"
#include "model/formats/gltf/draco_decode.h"
#include "model/input/isolate.h"
#include <string.h>

#define DRACO "KHR_draco_mesh_compression"

typedef CAROM_ARRAY(carom_gltf_view) view_list;

static void add_bytes(void *buffer, const void *bytes, size_t size) {
    carom_buffer_add_bytes(buffer, bytes, size);
}

/// The request has each view's length and bytes, and the reply those of its mesh. The length is 0
/// for one that is damaged.
static carom_status decode_views(carom_input *input, carom_message *request, carom_message *reply) {
    (void)input;
    carom_buffer mesh = {0};
    while (request->read < request->bytes.length) {
        size_t length = carom_get_number(request);
        const char *packed = carom_get_bytes(request, length);
        carom_buffer_clear(&mesh);
        if (!carom_draco_decode(packed, length, add_bytes, &mesh)) mesh.length = 0;
        if (mesh.failed) return CAROM_NO_MEMORY;
        carom_put_number(reply, mesh.length);
        carom_put_bytes(reply, mesh.bytes, mesh.length);
    }
    return CAROM_OK;
}

CAROM_DECODER(carom_draco_decoder, decode_views);

/// Lists each view under Draco once, and marks it by giving it an empty decoded mesh.
static carom_status list_views(carom_gltf *gltf, view_list *views) {
    const json_t *meshes = json_object_get(gltf->root, "meshes");
    for (size_t i = 0; i < json_array_size(meshes); i++) {
        const json_t *primitives = json_object_get(json_array_get(meshes, i), "primitives");
        for (size_t k = 0; k < json_array_size(primitives); k++) {
            const json_t *draco = carom_gltf_extension(json_array_get(primitives, k), DRACO);
            carom_gltf_view view;
            if (draco) CAROM_TRY(carom_gltf_view_of(gltf, draco, &view));
            if (!draco || gltf->draco[view.index].bytes) continue;
            CAROM_TRY(carom_gltf_reserve(&gltf->draco[view.index], 0));
            if (!CAROM_APPEND(NULL, views, view)) return CAROM_NO_MEMORY;
        }
    }
    return CAROM_OK;
}

/// All of a file's meshes are decoded at once, so that they share one child process.
static carom_status decode_all(carom_gltf *gltf) {
    view_list views = {0};
    carom_message request = {0}, reply = {0};
    carom_status status = list_views(gltf, &views);
    for (size_t i = 0; i < views.count && status == CAROM_OK; i++) {
        carom_put_number(&request, views.items[i].bytes.length);
        carom_put_bytes(&request, views.items[i].bytes.start, views.items[i].bytes.length);
    }
    if (status == CAROM_OK)
        status = carom_isolate(gltf->input, "Draco", &carom_draco_decoder, &request, &reply);
    for (size_t i = 0; i < views.count && status == CAROM_OK; i++) {
        carom_buffer *mesh = &gltf->draco[views.items[i].index];
        size_t length = carom_get_number(&reply);
        const void *bytes = carom_get_bytes(&reply, length);
        if (bytes) carom_buffer_add_bytes(mesh, bytes, length);
        if (mesh->failed) status = CAROM_NO_MEMORY;
    }
    CAROM_RELEASE(NULL, &views);
    carom_buffer_free(&reply.bytes);
    return status;
}

/// Finds an array in a decoded mesh. It keeps `normalized`, which only the accessor states.
static carom_status find_decoded(carom_gltf *gltf, carom_word mesh, size_t id, size_t width,
                                 carom_gltf_array *array) {
    carom_draco_array found;
    for (size_t at = 0; mesh.length - at >= sizeof found;) {
        memcpy(&found, mesh.start + at, sizeof found);
        at += sizeof found;
        size_t stride = found.width * carom_gltf_size_of(found.type);
        if (stride == 0 || found.count > (mesh.length - at) / stride) break;
        if (found.id == id && (width == 0 || found.width == width)) {
            *array = (carom_gltf_array){mesh.start + at, found.count, found.width,
                                        stride,          found.type,  array->normalized};
            return CAROM_OK;
        }
        at += found.count * stride;
    }
    return CAROM_GLTF_DAMAGED(gltf, gltf->place, "a mesh under Draco compression does not unpack");
}

carom_status carom_gltf_attribute(carom_gltf *gltf, const carom_gltf_primitive *primitive,
                                  const char *name, size_t width, carom_gltf_array *array) {
    const json_t *reference =
        carom_gltf_member(json_object_get(primitive->json, "attributes"), name);
    const json_t *ids = json_object_get(carom_gltf_extension(primitive->json, DRACO), "attributes");
    if (!reference || !carom_gltf_member(ids, name))
        return carom_gltf_accessor(gltf, reference, width, array);
    const json_t *accessor = NULL;
    size_t id = 0;
    CAROM_TRY(carom_gltf_item(gltf, "accessors", reference, &accessor, NULL));
    CAROM_TRY(carom_gltf_whole(gltf, ids, name, &id));
    array->normalized = json_is_true(json_object_get(accessor, "normalized"));
    return find_decoded(gltf, primitive->draco, id, width, array);
}

static carom_status read_indices(carom_gltf *gltf, carom_gltf_primitive *primitive) {
    const json_t *draco = carom_gltf_extension(primitive->json, DRACO);
    if (!draco) {
        CAROM_TRY(carom_gltf_accessor(gltf, carom_gltf_member(primitive->json, "indices"), 1,
                                      &primitive->indices));
        primitive->indices.normalized = false;
        return CAROM_OK;
    }
    carom_gltf_view view;
    CAROM_TRY(carom_gltf_view_of(gltf, draco, &view));
    const carom_buffer *mesh = &gltf->draco[view.index];
    if (!mesh->bytes) CAROM_TRY(decode_all(gltf));
    primitive->draco = (carom_word){carom_buffer_string(mesh), mesh->length};
    primitive->mode = CAROM_GLTF_TRIANGLES; // Draco gives a strip as triangles too.
    return find_decoded(gltf, primitive->draco, CAROM_DRACO_INDICES, 1, &primitive->indices);
}

carom_status carom_gltf_primitive_read(carom_gltf *gltf, const json_t *json,
                                       carom_gltf_primitive *primitive) {
    *primitive = (carom_gltf_primitive){.json = json, .mode = CAROM_GLTF_TRIANGLES};
    CAROM_TRY(carom_gltf_whole(gltf, json, "mode", &primitive->mode));
    if (primitive->mode > CAROM_GLTF_TRIANGLE_FAN)
        return CAROM_GLTF_DAMAGED(gltf, json, "%zu is not a primitive's 'mode'", primitive->mode);
    const json_t *attributes = json_object_get(json, "attributes");
    if (!json_is_object(attributes))
        return CAROM_GLTF_DAMAGED(gltf, json, "a primitive has no 'attributes'");
    if (primitive->mode < CAROM_GLTF_TRIANGLES || !carom_gltf_member(attributes, "POSITION"))
        return CAROM_OK;
    CAROM_TRY(read_indices(gltf, primitive));
    CAROM_TRY(carom_gltf_attribute(gltf, primitive, "POSITION", 3, &primitive->positions));
    size_t corners =
        primitive->indices.start ? primitive->indices.count : primitive->positions.count;
    if (corners >= 3)
        primitive->triangle_count =
            primitive->mode == CAROM_GLTF_TRIANGLES ? corners / 3 : corners - 2;
    return CAROM_OK;
}

double carom_gltf_corner(const carom_gltf_primitive *primitive, size_t triangle, size_t corner) {
    size_t at = 3 * triangle + corner;
    if (primitive->mode == CAROM_GLTF_TRIANGLE_FAN) at = corner == 0 ? 0 : triangle + corner;
    if (primitive->mode == CAROM_GLTF_TRIANGLE_STRIP) // Every second triangle runs the other way.
        at = triangle + (triangle % 2 == 1 && corner < 2 ? 1 - corner : corner);
    return primitive->indices.start ? carom_gltf_value(&primitive->indices, at, 0) : (double)at;
}
