#include "model/formats/gltf/document.h"
#include "model/input/binary.h"
#include "model/input/scanner.h"

#define GLB_HEADER_SIZE 20 ///< With that of the first chunk, which is the JSON.
#define CHUNK_HEADER_SIZE 8

const json_t *carom_gltf_member(const json_t *object, const char *key) {
    const json_t *member = json_object_get(object, key);
    return json_is_null(member) ? NULL : member;
}

const json_t *carom_gltf_extension(const json_t *object, const char *name) {
    return carom_gltf_member(json_object_get(object, "extensions"), name);
}

size_t carom_gltf_count(const carom_gltf *gltf, const char *list) {
    return json_array_size(json_object_get(gltf->root, list));
}

static bool is_whole(const json_t *value) {
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

carom_status carom_gltf_item(carom_gltf *gltf, const char *list, const json_t *reference,
                             const json_t **item, size_t *index) {
    const json_t *number =
        json_is_string(reference)
            ? json_object_get(json_object_get(gltf->ids, list), json_string_value(reference))
            : reference;
    size_t found = is_whole(number) ? (size_t)json_number_value(number) : SIZE_MAX;
    *item = json_array_get(json_object_get(gltf->root, list), found);
    if (index) *index = found;
    if (!json_is_object(*item))
        return CAROM_GLTF_DAMAGED(gltf, reference ? reference : gltf->place,
                                  "it refers to one of its %s that is not there", list);
    gltf->place = *item;
    return CAROM_OK;
}

carom_status carom_gltf_whole(carom_gltf *gltf, const json_t *object, const char *key,
                              size_t *value) {
    const json_t *member = carom_gltf_member(object, key);
    if (!member) return CAROM_OK;
    if (!is_whole(member))
        return CAROM_GLTF_DAMAGED(gltf, member, "a '%s' is not a whole number from 0 to %u", key,
                                  UINT32_MAX);
    *value = (size_t)json_number_value(member);
    return CAROM_OK;
}

carom_status carom_gltf_reals(carom_gltf *gltf, const json_t *object, const char *key,
                              double *values, size_t count) {
    const json_t *member = carom_gltf_member(object, key);
    for (size_t i = 0; member && i < count; i++) {
        if (json_array_size(member) != count || !json_is_number(json_array_get(member, i)))
            return CAROM_GLTF_DAMAGED(gltf, member, "a '%s' is not a list of %zu numbers", key,
                                      count);
        values[i] = json_number_value(json_array_get(member, i));
    }
    return CAROM_OK;
}

carom_status carom_gltf_list(carom_gltf *gltf, const json_t *object, const char *key,
                             const json_t **list) {
    const json_t *member = carom_gltf_member(object, key);
    if (member && !json_is_array(member))
        return CAROM_GLTF_DAMAGED(gltf, member, "a '%s' is not a list", key);
    if (member) *list = member;
    return CAROM_OK;
}

/// Narrows `text` from a whole GLB to its JSON, and finds the binary data after that.
static carom_status split_glb(carom_gltf *gltf, carom_word *text) {
    const char *file = text->start;
    if (text->length < GLB_HEADER_SIZE)
        return CAROM_INPUT_FAIL(gltf->input, "it is cut off inside its header");
    uint64_t end = GLB_HEADER_SIZE + carom_binary_whole(file + 12, 4, false);
    uint64_t declared = carom_binary_whole(file + 8, 4, false);
    if (declared < end) declared = end;
    if (text->length < declared)
        return CAROM_INPUT_FAIL(gltf->input, "it is cut off after %zu of its %llu bytes",
                                text->length, (unsigned long long)declared);
    bool chunked = carom_binary_whole(file + 4, 4, false) > 1;
    uint64_t start = (end + 3) / 4 * 4 + (chunked ? CHUNK_HEADER_SIZE : 0);
    if (start < text->length) gltf->binary = (carom_word){file + start, text->length - start};
    *text = (carom_word){file + GLB_HEADER_SIZE, end - GLB_HEADER_SIZE};
    return CAROM_OK;
}

static carom_status check_extension(carom_gltf *gltf, const char *name) {
    static const char *const known[] = {
        "KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_mesh_quantization",
        "EXT_mesh_gpu_instancing",    "KHR_binary_glTF",         "OMI_physics_body",
        "OMI_physics_shape",          "GODOT_single_root"};
    static const char *const only_looks[] = {"_texture", "_material", "_lights", "_technique"};
    for (size_t i = 0; i < CAROM_COUNT_OF(known); i++)
        if (strcmp(name, known[i]) == 0) return CAROM_OK;
    for (size_t i = 0; i < CAROM_COUNT_OF(only_looks); i++)
        if (strstr(name, only_looks[i])) return CAROM_OK;
    return CAROM_INPUT_FAIL(gltf->input, "the %s %s is not supported; export without it",
                            strstr(name, "compression") ? "compression" : "extension",
                            carom_word_show(carom_word_of(name)).text);
}

/// Turns a dictionary of version 1 into an array, and notes the index of each id.
static bool number_items(carom_gltf *gltf, const char *list) {
    json_t *dictionary = json_object_get(gltf->root, list), *item = NULL;
    if (!json_is_object(dictionary)) return true;
    json_t *items = json_array(), *ids = json_object();
    const char *id = NULL;
    int failures = 0;
    json_object_foreach(dictionary, id, item) {
        failures += json_object_set_new(ids, id, json_real((double)json_array_size(items)));
        failures += json_array_append(items, item);
    }
    failures += json_object_set_new(gltf->ids, list, ids);
    return json_object_set_new(gltf->root, list, items) == 0 && failures == 0;
}

carom_status carom_gltf_open(carom_gltf *gltf, carom_input *input, carom_buffer *file) {
    static const char *const lists[] = {"scenes",    "nodes",       "meshes",  "materials",
                                        "accessors", "bufferViews", "buffers", "skins"};
    *gltf = (carom_gltf){.input = input, .ids = json_object()};
    CAROM_TRY(carom_input_decode(file));
    carom_word text = carom_past_mark(file);
    bool binary = strncmp(text.start, "glTF", 4) == 0;
    if (binary) CAROM_TRY(split_glb(gltf, &text));
    size_t blanks = strspn(text.start, " \t\r\n");
    if (blanks >= text.length || text.start[blanks] != '{')
        return CAROM_INPUT_FAIL(input, "this is not a glTF or GLB file");
    if (!binary) gltf->text = text;
    CAROM_TRY(carom_json_parse(text, input->path, !binary, &gltf->root, input->error));
    const json_t *asset = carom_gltf_member(gltf->root, "asset");
    if (!asset) return CAROM_INPUT_FAIL(input, "this JSON is not a glTF: it has no 'asset'");
    const char *version = carom_json_member_text(asset, "version");
    if (version[0] > '2')
        return CAROM_INPUT_FAIL(input, "glTF version %s is not supported; export version 2",
                                carom_word_show(carom_word_of(version)).text);
    const json_t *required = json_object_get(gltf->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++)
        if (json_is_string(json_array_get(required, i)))
            CAROM_TRY(check_extension(gltf, json_string_value(json_array_get(required, i))));
    for (size_t i = 0; i < CAROM_COUNT_OF(lists); i++)
        if (!number_items(gltf, lists[i])) return CAROM_NO_MEMORY;
    size_t buffers = carom_gltf_count(gltf, "buffers"),
           accessors = carom_gltf_count(gltf, "accessors");
    size_t views = carom_gltf_count(gltf, "bufferViews");
    gltf->buffers = carom_allocate(NULL, buffers + accessors + 2 * views, sizeof *gltf->buffers);
    if (!gltf->buffers) return CAROM_NO_MEMORY;
    gltf->sparse = gltf->buffers + buffers;
    gltf->meshopt = gltf->sparse + accessors;
    gltf->draco = gltf->meshopt + views;
    gltf->end = gltf->draco + views;
    return CAROM_OK;
}

void carom_gltf_close(carom_gltf *gltf) {
    for (carom_buffer *at = gltf->buffers; at != gltf->end; at++) carom_buffer_free(at);
    carom_free(NULL, gltf->buffers);
    json_decref(gltf->root);
    json_decref(gltf->ids);
}
