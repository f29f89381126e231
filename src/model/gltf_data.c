// The numbers of a glTF: from an accessor, through its view, to the bytes of a buffer.
#include "model/binary.h"
#include "model/gltf.h"
#include <limits.h>

/// Where the items of an accessor lie, or the indices or values of its sparse part.
typedef struct {
    const char *start;
    size_t stride, size; ///< The bytes from item to item, and in one component.
    size_t type;
} run;

static carom_gltf_list list_of(carom_import_job *job, const char *root, const char *key) {
    carom_gltf_list list = {.key = key};
    const char *array = carom_json_member(root, key);
    for (const char *item = carom_json_first(array); item; item = carom_json_next(item))
        carom_import_need(job, CAROM_APPEND(NULL, &list.values, item));
    if (list.values.count > 0) list.close = carom_json_end(array) - 1;
    return list;
}

carom_gltf carom_gltf_open(carom_import_job *job) {
    carom_gltf gltf = {.job = job};
    char *json = job->bytes.data;
    if (job->format == CAROM_IMPORT_GLB) {
        size_t used = CAROM_GLB_HEADER_SIZE + carom_binary_whole(json + 12, 4, false);
        gltf.chunk = (carom_contents){json + used, job->bytes.size - used};
        json += CAROM_GLB_HEADER_SIZE;
    }
    const char *root = strchr(json, '{');
    gltf.nodes = list_of(job, root, "nodes");
    gltf.meshes = list_of(job, root, "meshes");
    gltf.skins = list_of(job, root, "skins");
    gltf.accessors = list_of(job, root, "accessors");
    gltf.views = list_of(job, root, "bufferViews");
    gltf.buffers = list_of(job, root, "buffers");
    gltf.loaded = carom_import_allocate(job, gltf.buffers.values.count, sizeof *gltf.loaded);
    return gltf;
}

const char *carom_gltf_item(const carom_gltf *gltf, const carom_gltf_list *list, size_t index) {
    if (index >= list->values.count)
        carom_import_fail(gltf->job, 0,
                          "it is damaged: it refers to one of its %s that is not there", list->key);
    return list->values.items[index];
}

static carom_contents decode_base64(carom_import_job *job, const char *at, const char *end) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    carom_contents bytes = {carom_import_allocate(job, (size_t)(end - at), 1), 0};
    for (unsigned bits = 0, held = 0; at < end; at++) {
        const char *digit = *at ? strchr(digits, *at) : NULL;
        if (!digit) continue;
        bits = bits << 6 | (unsigned)(digit - digits);
        held += 6;
        if (held >= 8) bytes.data[bytes.size++] = (char)(bits >> (held -= 8));
    }
    return bytes;
}

static carom_contents load_buffer(const carom_gltf *gltf, const char *uri) {
    const size_t chunk_header = 8;
    if (!uri && gltf->chunk.size >= chunk_header)
        return (carom_contents){gltf->chunk.data + chunk_header, gltf->chunk.size - chunk_header};
    if (uri && carom_json_is(uri, "\"data:")) {
        const char *end = carom_json_end(uri), *comma = memchr(uri, ',', (size_t)(end - uri));
        return decode_base64(gltf->job, comma ? comma : end, end);
    }
    char name[PATH_MAX];
    if (!carom_json_string(uri, name, sizeof name))
        carom_import_fail(gltf->job, 0, "it is damaged: a buffer names no file");
    return carom_import_read(gltf->job, name);
}

/// `owner` names a view, and an offset into it.
static run run_of(carom_gltf *gltf, const char *owner, size_t type, size_t width, size_t count) {
    const size_t sizes[] = {1, 1, 2, 2, 0, 4, 4}, first_type = 5120;
    size_t size = type - first_type < CAROM_COUNT_OF(sizes) ? sizes[type - first_type] : 0;
    const char *view =
        carom_gltf_item(gltf, &gltf->views, carom_json_whole(owner, "bufferView", SIZE_MAX));
    size_t buffer = carom_json_whole(view, "buffer", SIZE_MAX);
    const char *about = carom_gltf_item(gltf, &gltf->buffers, buffer);
    carom_contents *bytes = &gltf->loaded[buffer];
    if (!bytes->data) *bytes = load_buffer(gltf, carom_json_member(about, "uri"));

    size_t stride = carom_json_whole(view, "byteStride", 0);
    if (stride == 0) stride = width * size;
    uint64_t start = carom_json_whole(view, "byteOffset", 0),
             length = carom_json_whole(view, "byteLength", 0);
    uint64_t offset = carom_json_whole(owner, "byteOffset", 0);
    uint64_t span = count > 0 ? (uint64_t)(count - 1) * stride + width * size : 0;
    if (size == 0 || start + length > bytes->size || offset + span > length)
        carom_import_fail(gltf->job, 0,
                          "it is damaged, or cut off: an accessor does not fit its buffer");
    return (run){bytes->data + start + offset, stride, size, type};
}

static double component(const run *from, size_t item, size_t index, bool normalized) {
    const char *at = from->start + item * from->stride + index * from->size;
    if (from->type == CAROM_GLTF_FLOAT) return carom_binary_real(at, from->size, false);
    double whole = (double)carom_binary_whole(at, from->size, false);
    double range = (double)((uint64_t)1 << 8 * from->size);
    if (from->type % 2 == 1) return normalized ? whole / (range - 1) : whole; // It is unsigned.
    if (whole >= range / 2) whole -= range;
    return normalized ? carom_most(whole / (range / 2 - 1), -1) : whole;
}

/// Puts each item in its own place in `floats`, or else in the one that `places` gives.
static void fill(carom_gltf *gltf, const char *accessor, const char *owner, const run *places,
                 size_t count, size_t width, float *floats) {
    bool normalized = carom_json_is(carom_json_member(accessor, "normalized"), "true");
    double room = (double)carom_json_whole(accessor, "count", 0);
    run values = run_of(gltf, owner, carom_json_whole(accessor, "componentType", 0), width, count);
    for (size_t i = 0; i < count; i++) {
        double place = places ? component(places, i, 0, false) : (double)i;
        if (!(place >= 0 && place < room))
            carom_import_fail(gltf->job, 0, "it is damaged: a sparse index is out of range");
        for (size_t k = 0; k < width; k++)
            floats[(size_t)place * width + k] = (float)component(&values, i, k, normalized);
    }
}

float *carom_gltf_floats(carom_gltf *gltf, size_t accessor, size_t width, size_t *count) {
    const char *about = carom_gltf_item(gltf, &gltf->accessors, accessor);
    if (!carom_json_is(carom_json_member(about, "type"), width == 3 ? "\"VEC3\"" : "\"VEC4\""))
        carom_import_fail(gltf->job, 0, "it is damaged: accessor %zu is no VEC%zu", accessor,
                          width);
    *count = carom_json_whole(about, "count", 0);
    float *floats = carom_import_allocate(gltf->job, *count, width * sizeof *floats);
    if (carom_json_member(about, "bufferView"))
        fill(gltf, about, about, NULL, *count, width, floats);
    const char *sparse = carom_json_member(about, "sparse");
    if (!sparse) return floats;
    const char *indices = carom_json_member(sparse, "indices");
    size_t changed = carom_json_whole(sparse, "count", 0);
    run places = run_of(gltf, indices, carom_json_whole(indices, "componentType", 0), 1, changed);
    fill(gltf, about, carom_json_member(sparse, "values"), &places, changed, width, floats);
    return floats;
}
