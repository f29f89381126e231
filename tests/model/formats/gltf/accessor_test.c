// The numbers of a glTF: quantized, sparse, compressed and instanced.
#include "scratch.h"
#include <meshoptimizer.h>
#include <string.h>

/// Its members are at the offsets 0, 32, 48, 60, 76, 108, 132, 148 and 172.
static const struct {
    int16_t shorts[4][4]; ///< A tetrahedron, with a spare number after each vertex.
    int8_t bytes[4][4];
    uint8_t indices[12], joints[16];
    uint16_t weights[4][4];
    float translations[2][3];
    int16_t rotations[2][4];
    float scales[2][3];
    uint8_t sparse[4];
} data = {{{0, 0, 0, 9}, {-32768, 0, 0, 9}, {0, 32767, 0, 9}, {0, 0, 3, 9}},
          {{0, 0, 0, 9}, {1, 0, 0, 9}, {0, 2, 0, 9}, {0, 0, -3, 9}},
          {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2},
          {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0},
          {{13107, 52428}, {13107, 52428}, {13107, 52428}, {13107, 52428}},
          {{10, 0, 0}, {0, 20, 0}},
          {{0, 0, 0, 32767}, {0, 0, 23170, 23170}},
          {{2, 2, 2}, {1, 1, -1}},
          {3, 200}};

#define SHORTS "'bufferView': 1, 'count': 4, 'componentType': "
#define BYTES "'bufferView': 2, 'count': 4, 'componentType': "
#define SPARSE(offset)                                                                             \
    ", 'sparse': {'count': 1, 'values': {'bufferView': 0, 'byteOffset': 56}, "                     \
    "'indices': {'bufferView': 0, 'byteOffset': " #offset ", 'componentType': 5121}}"
#define PLAIN "'nodes': [{'mesh': 0}]"
#define INSTANCED(attributes)                                                                      \
    "'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {" attributes "}}}"

/// `positions` is the inside of an accessor. Mesh 0 is plain, and mesh 1 has joints.
static draft *json_of(const char *uri, const char *positions, const char *rest) {
    static draft json;
    json.size = 0;
    draft_print(
        &json,
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}], "
        "'extensionsRequired': ['KHR_mesh_quantization', 'EXT_mesh_gpu_instancing'], "
        "'buffers': [{%s'byteLength': 176}], 'bufferViews': [{'buffer': 0, 'byteLength': 176}, "
        "{'buffer': 0, 'byteLength': 32, 'byteStride': 8}, "
        "{'buffer': 0, 'byteOffset': 32, 'byteLength': 16, 'byteStride': 4}], "
        "'accessors': [{%s, 'type': 'VEC3'}",
        uri, positions);
    const int accessors[][4] = {{48, 5121, 12, 1}, {60, 5121, 4, 4},  {76, 5123, 4, 4},
                                {108, 5126, 2, 3}, {132, 5122, 2, 4}, {148, 5126, 2, 3}};
    for (size_t i = 0; i < CAROM_COUNT_OF(accessors); i++) {
        const int *one = accessors[i];
        draft_print(&json,
                    ", {'bufferView': 0, 'byteOffset': %d, 'componentType': %d, 'count': %d, "
                    "'type': '%s', 'normalized': %s}",
                    one[0], one[1], one[2],
                    one[3] == 1   ? "SCALAR"
                    : one[3] == 3 ? "VEC3"
                                  : "VEC4",
                    one[1] == 5122 || one[1] == 5123 ? "true" : "false");
    }
    draft_print(&json,
                ", {'count': 6000000, 'componentType': 5126, 'type': 'VEC3'}], "
                "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}, "
                "{'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 3}, "
                "'indices': 1}]}], %s}",
                rest);
    draft_double_quotes(&json);
    return &json;
}

static const char *glb_of(const char *positions, const char *rest) {
    draft file = {0};
    draft_glb(&file, json_of("", positions, rest), &data, sizeof data);
    return scratch_bytes("model.glb", file.data, file.size);
}

static void assert_loads(const char *path, carom_bounds bounds) {
    carom_model *model = load(path, NULL);
    assert_bounds(carom_model_describe(model)->bounds, bounds, 1e-6);
    carom_model_release(model);
}

TEST(quantized_positions_of_every_type_have_the_values_that_the_format_defines) {
    static const struct {
        const char *positions;
        carom_bounds bounds;
    } cases[] = {
        {BYTES "5120", {{0, 0, -3}, {1, 2, 0}}},
        {BYTES "5121", {{0, 0, 0}, {1, 2, 253}}},
        {SHORTS "5122", {{-32768, 0, 0}, {0, 32767, 3}}},
        {SHORTS "5123", {{0, 0, 0}, {32768, 32767, 3}}},
        {BYTES "5120, 'normalized': true", {{0, 0, -3 / 127.0}, {1 / 127.0, 2 / 127.0, 0}}},
        {BYTES "5121, 'normalized': true", {{0, 0, 0}, {1 / 255.0, 2 / 255.0, 253 / 255.0}}},
        {SHORTS "5122, 'normalized': true", {{-1, 0, 0}, {0, 1, 3 / 32767.0}}},
        {SHORTS "5123, 'normalized': true",
         {{0, 0, 0}, {32768 / 65535.0, 32767 / 65535.0, 3 / 65535.0}}},
        {BYTES "5120" SPARSE(172), {{0, 0, 0}, {3, 2, 3}}},
    };
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++)
        assert_loads(glb_of(cases[i].positions, PLAIN), cases[i].bounds);
}

TEST(the_buffer_may_be_a_file_of_any_name_or_lie_in_the_json) {
    const carom_bounds want = {{0, 0, -3}, {1, 2, 0}};
    scratch_bytes("é 😀.bin", &data, sizeof data);
    const char *uri = "'uri': '.\\/\\u00e9%20\\ud83d\\ude00.bin', ";
    assert_loads(scratch_text("a.gltf", json_of(uri, BYTES "5120", PLAIN)->data), want);
    assert_rejected(scratch_text("a.gltf", json_of("'uri': 'no.bin', ", BYTES "5120", PLAIN)->data),
                    ":1: it needs ");

    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t bytes[sizeof data + 2] = {0};
    memcpy(bytes, &data, sizeof data);
    draft embedded = {0};
    draft_print(&embedded, "'uri': 'data:application/octet-stream;base64,");
    for (size_t bit = 0; bit < 8 * sizeof data; bit += 6)
        draft_print(&embedded, "%c",
                    digits[(bytes[bit / 8] << 8 | bytes[bit / 8 + 1]) >> (10 - bit % 8) & 63]);
    draft_print(&embedded, "=', ");
    assert_loads(scratch_text("a.gltf", json_of(embedded.data, BYTES "5120", PLAIN)->data), want);
}

TEST(quantized_weights_share_a_vertex_between_its_joints) {
    // A fifth of the first joint's 10 m along X, and four fifths of the second's 10 m along Y.
    assert_loads(
        glb_of(
            BYTES "5120",
            "'skins': [{'joints': [1, 2]}], 'nodes': [{'mesh': 1, 'skin': 0, 'children': [1, 2]}, "
            "{'translation': [10, 0, 0]}, {'translation': [0, 10, 0]}]"),
        (carom_bounds){{2, 8, -3}, {3, 10, 0}});
}

TEST(instances_are_placed_within_their_node_face_out_and_are_each_a_part) {
    carom_model *model = load(
        glb_of(BYTES "5120", "'nodes': [{'name': 'rock-convcol', 'mesh': 0, 'translation': [100, "
                             "0, 0], 'children': [1], " INSTANCED(
                                 "'TRANSLATION': 4, 'ROTATION': 5, 'SCALE': 6") "}, {'mesh': 0}]"),
        NULL);
    assert_int_equal(carom_model_describe(model)->triangle_count, 12); // Its child comes once.
    assert_near(enclosed_volume(model), 8 + 1 + 1, 1e-6);
    const carom_shape_info *authored = shape_of(model, CAROM_VOLUME_AUTHORED);
    const carom_bounds want[] = {{{110, 0, -6}, {112, 4, 0}}, {{98, 20, 0}, {100, 21, 3}}};
    assert_int_equal(authored->part_count, 2);
    for (size_t i = 0; i < 2; i++) {
        assert_string_equal(authored->parts[i].name, "rock");
        assert_bounds(carom_shape_describe(authored->parts[i].shape)->bounds, want[i], 1e-6);
    }
    carom_model_release(model);
    assert_loads(glb_of(BYTES "5120", "'nodes': [{'mesh': 0, " INSTANCED("'TRANSLATION': 4") "}]"),
                 (carom_bounds){{0, 0, -3}, {11, 22, 0}});
}

TEST(numbers_that_do_not_add_up_are_rejected_with_their_cause) {
    static const char *const cases[][3] = {
        {BYTES "5120, 'byteOffset': 2", PLAIN, ": it is damaged, or cut off: an accessor does not"},
        {BYTES "5120, 'byteOffset': -4", PLAIN, ": it is damaged: a 'byteOffset' is not a whole"},
        {BYTES "5124", PLAIN, ": it is damaged: 5124 is not a 'componentType'"},
        {"'bufferView': 3, 'count': 4, 'componentType': 5120", PLAIN,
         ": it is damaged: it refers to one of its bufferViews"},
        {BYTES "5120" SPARSE(173), PLAIN, ": it is damaged: a sparse index is out of range"},
        {BYTES "5120", "'nodes': [{'mesh': 0, " INSTANCED("'ROTATION': 4") "}]",
         ": it is damaged: accessor 4 is no VEC4"},
        {BYTES "5120", "'nodes': [{'mesh': 0, " INSTANCED("'TRANSLATION': 0, 'SCALE': 6") "}]",
         ": it is damaged: the attributes of some instances differ"},
        {BYTES "5120", "'nodes': [{'mesh': 0, " INSTANCED("'SCALE': 7") "}]",
         ": its instances have more triangles than the limit"},
    };
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++)
        assert_rejected(glb_of(cases[i][0], cases[i][1]), cases[i][2]);
}

static const char *packed_glb(const char *views, const char *primitive, const void *bytes,
                              size_t size) {
    draft json = {0}, file = {0};
    draft_print(&json,
                "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], " PLAIN ", "
                "'extensionsRequired': ['EXT_meshopt_compression', 'KHR_draco_mesh_compression'], "
                "'buffers': [{'byteLength': %zu}, {'byteLength': 72}], %s, "
                "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1%s}]}]}",
                size, views, primitive);
    draft_double_quotes(&json);
    draft_glb(&file, &json, bytes, size);
    return scratch_bytes("packed.glb", file.data, file.size);
}

static void assert_tetrahedron(const char *path) {
    carom_model *model = load(path, NULL);
    assert_int_equal(carom_model_describe(model)->triangle_count, 4);
    assert_bounds(carom_model_describe(model)->bounds, (carom_bounds){{0, 0, 0}, {1, 2, 3}}, 0);
    assert_near(enclosed_volume(model), 1, 1e-12);
    carom_model_release(model);
}

TEST(meshopt_is_unpacked_in_each_mode_and_with_a_filter) {
    const float vertices[] = {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3};
    const unsigned indices[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    for (int variant = 0; variant < 3; variant++) {
        bool other = variant == 1, damaged = variant == 2;
        unsigned char packed[1024] = {0}, filtered[sizeof vertices];
        meshopt_encodeVertexVersion(0);
        // The exponential filter stores a whole number and a power of two, which is 0 here.
        for (size_t i = 0; i < 12; i++) memcpy(filtered + 4 * i, &(uint32_t){vertices[i]}, 4);
        size_t first = meshopt_encodeVertexBuffer(packed, 512,
                                                  other ? (const void *)filtered : vertices, 4, 12);
        size_t second = (other ? meshopt_encodeIndexSequence
                               : meshopt_encodeIndexBuffer)(packed + 512, 512, indices, 12);
        draft views = {0};
        draft_print(
            &views,
            "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'}, "
            "{'bufferView': 1, 'componentType': 5123, 'count': 12, 'type': 'SCALAR'}], "
            "'bufferViews': [{'buffer': 1, 'byteLength': 48, 'extensions': "
            "{'EXT_meshopt_compression': "
            "{'buffer': 0, 'byteLength': %zu, 'byteStride': 12, 'count': 4, 'mode': 'ATTRIBUTES', "
            "'filter': '%s'}}}, "
            "{'buffer': 1, 'byteOffset': 48, 'byteLength': 24, 'extensions': "
            "{'EXT_meshopt_compression': "
            "{'buffer': 0, 'byteOffset': 512, 'byteLength': %zu, 'byteStride': 2, 'count': 12, "
            "'mode': '%s'}}}]",
            first - damaged, other ? "EXPONENTIAL" : "NONE", second,
            other ? "INDICES" : "TRIANGLES");
        const char *path = packed_glb(views.data, "", packed, sizeof packed);
        if (damaged)
            assert_rejected(path,
                            ": it is damaged: a view under meshopt compression does not unpack");
        else
            assert_tetrahedron(path);
    }
}

TEST(draco_is_unpacked) {
    // The tetrahedron, from `draco_encoder -qp 0 -cl 10`.
    char packed[] =
        "\x44\x52\x41\x43\x4f\x02\x02\x01\x01\x00\x00\x00\x04\x04\x00\x03\x00\x00\x01\x2f\x01\x01"
        "\x10\x01\xff\x00\x01\x01\x00\x09\x03\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
        "\x40\x40\x00\x00\x00\x00\x00\x00\x00\x40\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
        "\x00\x00\x00\x00\x00\x00\x80\x3f\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00";
    const char *views = "'bufferViews': [{'buffer': 0, 'byteLength': 82}], "
                        "'accessors': [{'componentType': 5126, 'count': 4, 'type': 'VEC3'}, "
                        "{'componentType': 5123, 'count': 12, 'type': 'SCALAR'}]";
    const char *primitive = ", 'extensions': {'KHR_draco_mesh_compression': {'bufferView': 0, "
                            "'attributes': {'POSITION': 0}}}";
    assert_tetrahedron(packed_glb(views, primitive, packed, sizeof packed - 1));
    packed[0] = 'X';
    assert_rejected(packed_glb(views, primitive, packed, sizeof packed - 1),
                    ": it is damaged: a mesh under Draco compression does not unpack");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantized_positions_of_every_type_have_the_values_that_the_format_defines),
        cmocka_unit_test(the_buffer_may_be_a_file_of_any_name_or_lie_in_the_json),
        cmocka_unit_test(quantized_weights_share_a_vertex_between_its_joints),
        cmocka_unit_test(instances_are_placed_within_their_node_face_out_and_are_each_a_part),
        cmocka_unit_test(numbers_that_do_not_add_up_are_rejected_with_their_cause),
        cmocka_unit_test(meshopt_is_unpacked_in_each_mode_and_with_a_filter),
        cmocka_unit_test(draco_is_unpacked),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
