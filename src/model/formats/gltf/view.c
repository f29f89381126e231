#include "model/formats/gltf/document.h"
#include "model/input/binary.h"
#include "model/input/scanner.h"
#include <ctype.h>
#include <meshoptimizer.h>
#include <stdlib.h>
#include <string.h>

#define MESHOPT_MAX_STRIDE 256
#define MESHOPT_MAX_RATIO 1024 ///< No stream unpacks to more than this many times its length.

carom_status carom_gltf_reserve(carom_buffer *buffer, size_t size) {
    char *zeros = carom_allocate(NULL, size + 1, 1);
    if (zeros) *buffer = (carom_buffer){zeros, size, size + 1, false};
    return zeros ? CAROM_OK : CAROM_NO_MEMORY;
}

/// Undoes the escapes of a URI, where %20 is a space.
static carom_status unescape(const char *at, carom_buffer *plain) {
    CAROM_TRY(carom_gltf_reserve(plain, strlen(at)));
    for (plain->length = 0; *at; at++) {
        bool escaped =
            at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
        plain->bytes[plain->length++] =
            escaped ? (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at;
        if (escaped) at += 2;
    }
    return CAROM_OK;
}

static carom_status read_data_uri(carom_gltf *gltf, const char *uri, carom_buffer *buffer) {
    static const char encoding[] = ";base64,";
    const char *data = uri + strcspn(uri, ",");
    data += *data == ',';
    CAROM_TRY(unescape(data, buffer));
    const char *stated = strstr(uri, encoding);
    if (!stated || stated + strlen(encoding) != data) return CAROM_OK;
    if (carom_base64_decode(buffer)) return CAROM_OK;
    carom_buffer_free(buffer);
    return CAROM_GLTF_DAMAGED(gltf, gltf->place, "a buffer's data is not base64");
}

/// Some exporters write a name such as "a%20b.bin" without escaping it, so that is tried second.
static carom_status read_file_uri(carom_gltf *gltf, const char *uri, carom_buffer *buffer) {
    carom_buffer name = {0};
    CAROM_TRY(unescape(uri, &name));
    const carom_input_file *file =
        carom_input_add_beside(gltf->input, gltf->input->path, carom_word_of(name.bytes));
    carom_buffer_free(&name);
    carom_error cause;
    if (carom_input_load(file, buffer, &cause) == CAROM_OK) return CAROM_OK;
    file = carom_input_add_beside(gltf->input, gltf->input->path, carom_word_of(uri));
    if (carom_input_load(file, buffer, NULL) == CAROM_OK) return CAROM_OK;
    return CAROM_INPUT_FAIL(gltf->input, "it needs %s", cause.message);
}

carom_status carom_gltf_read_uri(carom_gltf *gltf, const char *uri, carom_buffer *buffer) {
    return strncmp(uri, "data:", 5) == 0 ? read_data_uri(gltf, uri, buffer)
                                         : read_file_uri(gltf, uri, buffer);
}

/// The bytes that `range` picks out by its `buffer`, `byteOffset` and `byteLength`.
static carom_status read_range(carom_gltf *gltf, const json_t *range, carom_word *bytes) {
    const json_t *reference = json_object_get(range, "buffer"), *about = NULL;
    size_t index = 0;
    CAROM_TRY(carom_gltf_item(gltf, "buffers", reference, &about, &index));
    const char *uri = carom_json_member_text(about, "uri");
    // Version 1 knows the GLB's own buffer by its id.
    bool named_own =
        strstr(carom_json_member_text(range, "buffer"), "binary_glTF") && gltf->binary.start;
    carom_word all = gltf->binary;
    if (uri[0] && !named_own) {
        carom_buffer *buffer = &gltf->buffers[index];
        if (!buffer->bytes) CAROM_TRY(carom_gltf_read_uri(gltf, uri, buffer));
        all = (carom_word){buffer->bytes, buffer->length};
    }
    if (!all.start) return CAROM_GLTF_DAMAGED(gltf, about, "buffer %zu names no file", index);
    size_t offset = 0;
    CAROM_TRY(carom_gltf_whole(gltf, range, "byteOffset", &offset));
    size_t length = offset < all.length ? all.length - offset : 0;
    CAROM_TRY(carom_gltf_whole(gltf, range, "byteLength", &length));
    if (offset > all.length || length > all.length - offset)
        return CAROM_GLTF_FAIL_AT(gltf, range,
                                  "it is damaged, cut off or beside the wrong buffer: a view does "
                                  "not fit the %zu bytes of buffer %zu",
                                  all.length, index);
    *bytes = (carom_word){all.start + offset, length};
    return CAROM_OK;
}

/// The library asserts on the sizes that it is given, so each is checked first.
static bool decode_meshopt(const json_t *about, carom_word packed, size_t count, size_t stride,
                           void *out) {
    const char *mode = carom_json_member_text(about, "mode"),
               *filter = carom_json_member_text(about, "filter");
    const unsigned char *in = (const unsigned char *)packed.start;
    bool index_sized = stride == 2 || stride == 4;
    if (strcmp(mode, "TRIANGLES") == 0)
        return index_sized && count % 3 == 0 &&
               meshopt_decodeIndexBuffer(out, count, stride, in, packed.length) == 0;
    if (strcmp(mode, "INDICES") == 0)
        return index_sized &&
               meshopt_decodeIndexSequence(out, count, stride, in, packed.length) == 0;
    if (strcmp(mode, "ATTRIBUTES") != 0 || stride == 0 || stride % 4 != 0 ||
        meshopt_decodeVertexBuffer(out, count, stride, in, packed.length) != 0)
        return false;
    if (strcmp(filter, "OCTAHEDRAL") == 0 && stride <= 8)
        meshopt_decodeFilterOct(out, count, stride);
    else if (strcmp(filter, "QUATERNION") == 0 && stride == 8)
        meshopt_decodeFilterQuat(out, count, stride);
    else if (strcmp(filter, "EXPONENTIAL") == 0)
        meshopt_decodeFilterExp(out, count, stride);
    else
        return filter[0] == '\0' || strcmp(filter, "NONE") == 0;
    return true;
}

static carom_status unpack_meshopt(carom_gltf *gltf, const json_t *about, carom_buffer *unpacked) {
    carom_word packed;
    size_t count = 0, stride = 0;
    CAROM_TRY(read_range(gltf, about, &packed));
    CAROM_TRY(carom_gltf_whole(gltf, about, "count", &count));
    CAROM_TRY(carom_gltf_whole(gltf, about, "byteStride", &stride));
    bool plausible = stride <= MESHOPT_MAX_STRIDE &&
                     (uint64_t)count * stride <= (uint64_t)packed.length * MESHOPT_MAX_RATIO;
    if (plausible) CAROM_TRY(carom_gltf_reserve(unpacked, count * stride));
    if (plausible && decode_meshopt(about, packed, count, stride, unpacked->bytes)) return CAROM_OK;
    carom_buffer_free(unpacked);
    return CAROM_GLTF_DAMAGED(gltf, about, "a view under meshopt compression does not unpack");
}

carom_status carom_gltf_view_of(carom_gltf *gltf, const json_t *owner, carom_gltf_view *view) {
    const json_t *about = NULL;
    *view = (carom_gltf_view){0};
    CAROM_TRY(carom_gltf_item(gltf, "bufferViews", json_object_get(owner, "bufferView"), &about,
                              &view->index));
    CAROM_TRY(carom_gltf_whole(gltf, about, "byteStride", &view->stride));
    const json_t *meshopt = carom_gltf_extension(about, "EXT_meshopt_compression");
    if (!meshopt) return read_range(gltf, about, &view->bytes);
    carom_buffer *unpacked = &gltf->meshopt[view->index];
    if (!unpacked->bytes) CAROM_TRY(unpack_meshopt(gltf, meshopt, unpacked));
    view->bytes = (carom_word){unpacked->bytes, unpacked->length};
    return CAROM_OK;
}
