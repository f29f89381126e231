#include "model/formats/gltf/accessor.h"
#include "math/linear.h"
#include "model/input/binary.h"
#include "model/scene/scene.h"

#define MAX_ITEM_SIZE (16 * sizeof(float))

static const struct {
    const char *name;
    size_t width;
} item_types[] = {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};

size_t carom_gltf_size_of(size_t type) {
    static const size_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    return type - CAROM_GLTF_BYTE < CAROM_COUNT_OF(sizes) ? sizes[type - CAROM_GLTF_BYTE] : 0;
}

double carom_gltf_value(const carom_gltf_array *array, size_t item, size_t component) {
    CAROM_ASSERT(item < array->count && component < array->width);
    size_t size = carom_gltf_size_of(array->type);
    const char *at = array->start + item * array->stride + component * size;
    if (array->type == CAROM_GLTF_FLOAT) return carom_binary_real(at, sizeof(float), false);
    double whole = (double)carom_binary_whole(at, size, false);
    double range = (double)(UINT64_C(1) << 8 * size);
    if (array->type != CAROM_GLTF_BYTE && array->type != CAROM_GLTF_SHORT)
        return array->normalized ? whole / (range - 1) : whole;
    if (whole >= range / 2) whole -= range;
    return array->normalized ? carom_most(whole / (range / 2 - 1), -1) : whole;
}

carom_vec carom_gltf_vec(const carom_gltf_array *array, size_t item, size_t first) {
    return (carom_vec){carom_gltf_value(array, item, first),
                       carom_gltf_value(array, item, first + 1),
                       carom_gltf_value(array, item, first + 2)};
}

static carom_status read_type(carom_gltf *gltf, const json_t *about, carom_gltf_array *array) {
    CAROM_TRY(carom_gltf_whole(gltf, about, "componentType", &array->type));
    if (carom_gltf_size_of(array->type) > 0) return CAROM_OK;
    return CAROM_GLTF_DAMAGED(gltf, about, "%zu is not a 'componentType'", array->type);
}

/// Finds the items of an array in the view of `owner`: an accessor, or its sparse indices or
/// values.
static carom_status locate(carom_gltf *gltf, const json_t *owner, carom_gltf_array *array) {
    carom_gltf_view view;
    size_t offset = 0, item = array->width * carom_gltf_size_of(array->type);
    CAROM_TRY(carom_gltf_view_of(gltf, owner, &view));
    CAROM_TRY(carom_gltf_whole(gltf, owner, "byteOffset", &offset));
    if (view.stride == 0) // Version 1 has it here.
        CAROM_TRY(carom_gltf_whole(gltf, owner, "byteStride", &view.stride));
    array->stride = view.stride > 0 ? view.stride : item;
    uint64_t span = array->count > 0 ? (uint64_t)(array->count - 1) * array->stride + item : 0;
    if (offset > view.bytes.length || span > view.bytes.length - offset)
        return CAROM_GLTF_FAIL_AT(gltf, owner,
                                  "it is damaged, or cut off: an accessor does not fit its buffer");
    array->start = view.bytes.start + offset;
    return CAROM_OK;
}

/// Copies an array, packed tight, with the items that `sparse` replaces.
static carom_status patch(carom_gltf *gltf, const json_t *sparse, const carom_gltf_array *array,
                          carom_buffer *copy) {
    const json_t *indices = json_object_get(sparse, "indices");
    carom_gltf_array places = {.width = 1}, values = *array;
    CAROM_TRY(carom_gltf_whole(gltf, sparse, "count", &places.count));
    values.count = places.count;
    CAROM_TRY(read_type(gltf, indices, &places));
    CAROM_TRY(locate(gltf, indices, &places));
    CAROM_TRY(locate(gltf, json_object_get(sparse, "values"), &values));
    size_t item = array->width * carom_gltf_size_of(array->type);
    CAROM_TRY(carom_gltf_reserve(copy, array->count * item));
    for (size_t i = 0; array->stride > 0 && i < array->count; i++)
        memcpy(copy->bytes + i * item, array->start + i * array->stride, item);
    for (size_t i = 0; i < places.count; i++) {
        double place = carom_gltf_value(&places, i, 0);
        if (!(place >= 0 && place < (double)array->count))
            return CAROM_GLTF_DAMAGED(gltf, indices, "a sparse index is out of range");
        memcpy(copy->bytes + (size_t)place * item, values.start + i * values.stride, item);
    }
    return CAROM_OK;
}

carom_status carom_gltf_accessor(carom_gltf *gltf, const json_t *reference, size_t width,
                                 carom_gltf_array *array) {
    static const char zeros[MAX_ITEM_SIZE] = {0};
    *array = (carom_gltf_array){0};
    if (!reference) return CAROM_OK;
    const json_t *about = NULL;
    size_t index = 0;
    CAROM_TRY(carom_gltf_item(gltf, "accessors", reference, &about, &index));
    CAROM_TRY(carom_gltf_whole(gltf, about, "count", &array->count));
    if (array->count > CAROM_MAX_VERTICES)
        return CAROM_GLTF_FAIL_AT(gltf, about,
                                  "an accessor has %zu items; the limit is %d triangles",
                                  array->count, CAROM_MAX_TRIANGLES);
    if (!carom_gltf_member(about, "count"))
        return CAROM_GLTF_DAMAGED(gltf, about, "accessor %zu has no 'count'", index);
    const char *wanted = "vector";
    for (size_t i = 0; i < CAROM_COUNT_OF(item_types); i++) {
        if (strcmp(carom_json_member_text(about, "type"), item_types[i].name) == 0)
            array->width = item_types[i].width;
        if (width == item_types[i].width) wanted = item_types[i].name;
    }
    if (array->width == 0 || (width > 0 && array->width != width))
        return CAROM_GLTF_DAMAGED(gltf, about, "accessor %zu is no %s", index, wanted);
    CAROM_TRY(read_type(gltf, about, array));
    array->normalized = json_is_true(json_object_get(about, "normalized"));
    array->start = zeros;
    if (carom_gltf_member(about, "bufferView")) CAROM_TRY(locate(gltf, about, array));

    const json_t *sparse = carom_gltf_member(about, "sparse");
    if (!sparse) return CAROM_OK;
    if (!gltf->sparse[index].bytes) CAROM_TRY(patch(gltf, sparse, array, &gltf->sparse[index]));
    array->start = gltf->sparse[index].bytes;
    array->stride = array->width * carom_gltf_size_of(array->type);
    return CAROM_OK;
}
