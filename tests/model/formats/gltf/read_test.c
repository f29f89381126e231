#include "model/formats/gltf/gltf.h"
#include "scratch.h"
#include <stdio.h>
#include <string.h>

/// A tetrahedron of volume 1, then what a skin needs to bind all of it to one joint.
typedef struct {
    float vertices[12];
    uint8_t indices[12], joints[16];
    float weights[16], unbind[16];
} buffer;

static const buffer tetrahedron = {{0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3},
                                   {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3},
                                   {0},
                                   {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
                                   {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1}};

/// Writes a glTF whose scene is node 0. Mesh 0 is plain, 1 is painted, 2 is textured, 3 is skinned.
static void write_json(draft *file, const char *uri, const char *rest) {
    draft_print(
        file,
        "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],\n"
        "'buffers': [{%s'byteLength': 204}], 'bufferViews': [{'buffer': 0, 'byteLength': 204}],\n"
        "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},\n"
        " {'bufferView': 0, 'byteOffset': 48, 'componentType': 5121, 'count': 12, 'type': "
        "'SCALAR'},\n"
        " {'bufferView': 0, 'byteOffset': 60, 'componentType': 5121, 'count': 4, 'type': 'VEC4'},\n"
        " {'bufferView': 0, 'byteOffset': 76, 'componentType': 5126, 'count': 4, 'type': "
        "'VEC4'},"
        " {'bufferView': 0, 'byteOffset': 140, 'componentType': 5126, 'count': 1, 'type': "
        "'MAT4'}],\n"
        "'images': [{'uri': 'absent.png'}], 'textures': [{'source': 0}],\n"
        "'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [1, 0.2158605, 0, 0.5]}},\n"
        " {'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}],\n"
        "'meshes': [{'name': 'UCX_inner', 'primitives': [{'attributes': {'POSITION': 0}, "
        "'indices': 1}]},\n"
        " {'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 0}]},\n"
        " {'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1, 'material': 1}]},\n"
        " {'primitives': [{'attributes': {'POSITION': 0, 'JOINTS_0': 2, 'WEIGHTS_0': 3}, "
        "'indices': 1}]}],\n"
        "%s}",
        uri, rest);
    draft_double_quotes(file);
}

static const char *gltf_with(const buffer *data, const char *rest) {
    draft file = {0};
    write_json(&file, "'uri': 'the%20data.bin', ", rest);
    scratch_bytes("the data.bin", data, sizeof *data);
    return scratch_text("model.gltf", file.data);
}

#define ONE_NODE "'nodes': [{'name': 'a', 'mesh': 0}]"

TEST(instances_are_placed_by_their_nodes_and_keep_facing_out) {
    carom_model *model =
        load(gltf_with(
                 &tetrahedron,
                 "'nodes': [{'translation': [10, 0, 0], 'scale': [2, 2, 2], 'children': [1, 2, 3]},"
                 "{'name': 'a', 'mesh': 0, 'rotation': [0, 1, 0, 0]}, {'mesh': 1, 'scale': [1, -1, "
                 "1]}, {'mesh': 2}]"),
             NULL);
    const carom_model_info *info = carom_model_describe(model);
    assert_int_equal(info->triangle_count, 12);
    assert_bounds(info->bounds, (carom_bounds){{8, -4, -6}, {12, 4, 6}}, 1e-6);
    assert_near(enclosed_volume(model), 24, 1e-5);
    assert_color(info->colors[0], (carom_model_color){0});
    assert_color(info->colors[4], (carom_model_color){255, 128, 0, 255});
    assert_color(info->colors[8], (carom_model_color){0});
    assert_string_equal(carom_model_describe(model)->files.items[1].path,
                        scratch_path("the data.bin"));
    assert_string_equal(carom_model_describe(model)->files.items[2].path,
                        scratch_path("absent.png"));
    assert_int_equal(carom_model_describe(model)->files.count, 3);
    carom_model_release(model);
}

TEST(a_part_is_named_by_its_node_or_else_by_its_mesh) {
    carom_model *model = load(
        gltf_with(&tetrahedron,
                  "'nodes': [{'children': [1, 2, 3]}, {'name': 'body', 'mesh': 0}, {'mesh': 0},"
                  "{'name': 'arm-convcolonly', 'mesh': 1, 'translation': [0, 5, 0]}]"),
        NULL);
    const carom_shape_info *authored = shape_of(model, CAROM_VOLUME_AUTHORED);
    assert_int_equal(carom_model_describe(model)->triangle_count, 4);
    assert_int_equal(authored->part_count, 2);
    assert_string_equal(authored->parts[0].name, "inner");
    assert_string_equal(authored->parts[1].name, "arm");
    assert_bounds(authored->bounds, (carom_bounds){{0, 0, 0}, {1, 7, 3}}, 0);
    carom_model_release(model);
}

TEST(a_skinned_mesh_is_placed_by_its_joints) {
    carom_model *model = load(
        gltf_with(
            &tetrahedron,
            "'skins': [{'joints': [2], 'inverseBindMatrices': 4}], 'nodes': [{'children': [1, 2]}, "
            "{'mesh': 3, 'skin': 0, 'scale': [9, 9, 9]},"
            "{'name': 'hip', 'translation': [0, 1, 0]}]"),
        NULL);
    assert_bounds(carom_model_describe(model)->bounds, (carom_bounds){{0, 1, 5}, {1, 3, 8}}, 0);
    carom_model_release(model);
}

TEST(each_of_two_characters_follows_its_own_joints_whatever_their_names) {
    const char *const names[] = {"'name': 'hip', ", "", "'name': '', ", "'name': '1:', "};
    for (size_t i = 0; i < CAROM_COUNT_OF(names); i++) {
        draft rest = {0};
        draft_print(&rest,
                    "'skins': [{'joints': [3], 'inverseBindMatrices': 4}, {'joints': [4], "
                    "'inverseBindMatrices': 4}], "
                    "'nodes': [{'children': [1, 2, 3, 4, 5]}, {'mesh': 3, 'skin': 0}, {'mesh': 3, "
                    "'skin': 1}, "
                    "{%s'translation': [0, 1, 0]}, {%s'translation': [7, 1, 0]}, { }]",
                    names[i], names[i]);
        carom_model *model = load(gltf_with(&tetrahedron, rest.data), NULL);
        assert_bounds(carom_model_describe(model)->bounds, (carom_bounds){{0, 1, 5}, {8, 3, 8}}, 0);
        carom_model_release(model);
    }
}

TEST(a_skin_with_no_inverse_bind_matrices_has_its_vertices_in_the_space_of_its_joints) {
    carom_model *model =
        load(gltf_with(&tetrahedron,
                       "'skins': [{'joints': [2, 0]}], 'nodes': [{'children': [1, 2]}, "
                       "{'mesh': 3, 'skin': 0, 'scale': [9, 9, 9]}, {'translation': [0, 1, 0]}]"),
             NULL);
    assert_bounds(carom_model_describe(model)->bounds, (carom_bounds){{0, 1, 0}, {1, 3, 3}}, 0);
    carom_model_release(model);
}

TEST(a_glb_reads_as_its_gltf_and_any_cut_is_rejected) {
    draft json = {0};
    write_json(&json, "", ONE_NODE);
    draft file = {0};
    draft_glb(&file, &json, &tetrahedron, sizeof tetrahedron);
    carom_model *want = load(gltf_with(&tetrahedron, ONE_NODE), NULL);
    assert_same_model(load(scratch_bytes("100% é.GLB", file.data, file.size), NULL), want);
    carom_model_release(want);
    for (size_t kept = 4; kept < file.size; kept += 7)
        assert_rejected(scratch_bytes("cut.glb", file.data, kept), ": it is cut off");
}

TEST(a_bad_gltf_is_rejected_with_its_cause) {
    static const char *const cases[][2] = {
        {"'extensionsRequired': ['ACME_mesh_compression']",
         ": the compression ACME_mesh_compression is not supported"},
        {"'extensionsRequired': ['KHR_texture_basisu', 'ACME_hollow']",
         ": the extension ACME_hollow is not"},
        {"\n'nodes': [{'scale': [NaN, 1, 1]}]",
         ":15: the JSON is broken: invalid token near 'NaN'"},
        {ONE_NODE ", 'accessors': [{'count': 4000000000}, {'count': 4000000000}]",
         ":3: an accessor has 4000000000 items; the limit"},
        {"'nodes': [{}],", ":14: the JSON is broken: string or '}' expected near '}'"},
        {"'nodes': [{", ":14: the file is cut off inside its JSON"},
        {"'nodes': [{'mesh': 0.5}]", ":14: it is damaged"},
        {"'nodes': [{'mesh': 0, 'scale': [2, 2]}]",
         ":14: it is damaged: a 'scale' is not a list of 3 numbers"},
        {"'nodes': [{'mesh': 0, 'translation': ['1', 0, 0]}]",
         ":14: it is damaged: a 'translation' is not"},
        {ONE_NODE ", 'asset': {'version': '3.0'}", ": glTF version 3.0 is not supported"},
        {"'nodes': [{'name': 'a',\n'mesh': 9}]",
         ":15: it is damaged: it refers to one of its meshes"},
        {"'nodes': [{'children': [1]},\n{'mesh': 0, 'translation': [1e12, 0, 0]}]",
         ":15: a vertex.x is 1000000000000"},
        {"'nodes': [{'children': [0]}]", ":14: it is damaged: a node is below itself, in a cycle"},
        {"'nodes': [{}]", ": it has no triangles"},
    };
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++)
        assert_rejected(gltf_with(&tetrahedron, cases[i][0]), cases[i][1]);
    buffer bad = tetrahedron;
    bad.indices[5] = 4;
    assert_rejected(gltf_with(&bad, ONE_NODE), ":10: a vertex index is out of range");
    bad = tetrahedron;
    bad.vertices[3] = NAN;
    assert_rejected(gltf_with(&bad, ONE_NODE), ":14: a vertex.x is NaN");
    scratch_bytes("the data.bin", &tetrahedron, 50);
    assert_rejected(scratch_path("model.gltf"), ":2: it is damaged, cut off");
    assert_int_equal(remove(scratch_path("the data.bin")), 0);
    assert_rejected(scratch_path("model.gltf"), ":2: it needs ");
}

TEST(all_that_the_format_allows_reads_as_the_plain_file) {
    static const char *const cases[] = {
        "'scene': 0.0, 'nodes': [{'name': 'a', 'mesh': 0e0}]",
        "'extras': 7, 'nodes': [{'name': 'a', 'mesh': 0, 'extras': [1, 99999999999999999999]}]",
        "'nodes': [{'name': 'caf\xe9 \\u0000', 'mesh': 0, 'children': [], 'skin': null}]",
        ONE_NODE
        ", 'meshes': [{'primitives': [{'attributes': {'NORMAL': 0}, 'indices': 1}, "
        "{'attributes': {'POSITION': 0, 'NORMAL': 2}, 'indices': 1.0, 'mode': 4.0}]}], "
        "'accessors': [{'bufferView': 0, 'componentType': 5126.0, 'count': 4.0, 'type': 'VEC3'}, "
        "{'bufferView': 0, 'byteOffset': 4.8e1, 'componentType': 5121, 'count': 12, 'type': "
        "'SCALAR'}, "
        "{'componentType': 5126, 'count': 4, 'type': 'VEC3'}]",
        "'asset': {'version': '1.0'}, 'scene': 's', 'scenes': {'s': {'nodes': ['n']}}, "
        "'nodes': {'unused': {}, 'n': {'name': 'a', 'meshes': ['m']}}, "
        "'meshes': {'m': {'primitives': [{'attributes': {'POSITION': 'p'}, 'indices': 'i'}]}}, "
        "'accessors': {'i': {'bufferView': 'v', 'byteOffset': 48, 'byteStride': 0, "
        "'componentType': 5121, 'count': 12, 'type': 'SCALAR'}, "
        "'p': {'bufferView': 'v', 'byteStride': 12, 'componentType': 5126, 'count': 4, 'type': "
        "'VEC3'}}, "
        "'bufferViews': {'v': {'buffer': 'b'}}, 'buffers': {'b': {'uri': 'the data.bin'}}",
    };
    carom_model *want = load(gltf_with(&tetrahedron, ONE_NODE), NULL);
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++)
        assert_same_model(load(gltf_with(&tetrahedron, cases[i]), NULL), want);
    carom_model_release(want);
}

TEST(a_tag_may_be_on_the_mesh_and_noimp_leaves_out_all_below_it) {
    carom_model *model =
        load(gltf_with(&tetrahedron, "'nodes': [{'children': [1, 4, 5, 6]}, {'name': 'refs-noimp', "
                                     "'children': [2, 3]}, {'mesh': 0}, {'mesh': 0}, "
                                     "{'name': 'stone', 'mesh': 0}, {'name': 'rock-convcolonly', "
                                     "'mesh': 0}, {'name': 'paths_navmesh', 'mesh': 0}], "
                                     "'meshes': [{'name': 'Cube-col', 'primitives': "
                                     "[{'attributes': {'POSITION': 0}, 'indices': 1}]}]"),
             NULL);
    const carom_shape_info *authored = shape_of(model, CAROM_VOLUME_AUTHORED);
    assert_int_equal(carom_model_describe(model)->triangle_count, 4);
    assert_int_equal(authored->part_count, 2);
    assert_string_equal(authored->parts[0].name, "stone");
    assert_int_equal(carom_shape_describe(authored->parts[0].shape)->kind, CAROM_SHAPE_MESH);
    assert_int_equal(carom_shape_describe(authored->parts[1].shape)->kind, CAROM_SHAPE_HULL);
    carom_model_release(model);
}

TEST(nodes_that_share_their_children_cannot_make_a_tree_of_any_size) {
    draft rest = {0};
    draft_print(&rest, "'nodes': [");
    for (int i = 1; i < 60; i++) draft_print(&rest, "{'children': [%d, %d]}, ", i, i);
    draft_print(&rest, "{}]");
    assert_rejected(gltf_with(&tetrahedron, rest.data),
                    ":14: its nodes are repeated more than the limit");
}

TEST(the_tree_gives_each_node_its_name_parent_place_extras_and_extensions) {
    carom_input input = {
        .path =
            gltf_with(&tetrahedron,
                      "'nodes': [{'name': 'car', 'scale': [2, 2, 2], 'children': [2, 1]}, "
                      "{'extensions': {'ACME_body': {'mass': 3}}}, "
                      "{'name': 'seat', 'translation': [1, 0, 0], 'extras': {'kind': 'driver'}}]")};
    carom_buffer file = {0};
    carom_gltf gltf;
    carom_gltf_tree tree = {0};
    assert_int_equal(carom_file_read(input.path, SIZE_MAX, &file), 0);
    assert_ok(carom_gltf_open(&gltf, &input, &file));
    assert_ok(carom_gltf_tree_read(&gltf, &tree));
    const carom_gltf_node *nodes = tree.nodes.items;
    assert_int_equal(tree.nodes.count, 3);
    assert_int_equal(nodes[0].parent, CAROM_NO_INDEX);
    assert_string_equal(nodes[nodes[1].parent].name, "car");
    assert_vec_near(nodes[1].world.offset, 2, 0, 0, 0);
    assert_string_equal(carom_json_member_text(carom_gltf_member(nodes[1].json, "extras"), "kind"),
                        "driver");
    assert_non_null(carom_gltf_extension(nodes[tree.by_index[1]].json, "ACME_body"));
    carom_gltf_tree_free(&tree);
    carom_gltf_close(&gltf);
    carom_buffer_free(&file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_are_placed_by_their_nodes_and_keep_facing_out),
        cmocka_unit_test(a_part_is_named_by_its_node_or_else_by_its_mesh),
        cmocka_unit_test(a_skinned_mesh_is_placed_by_its_joints),
        cmocka_unit_test(each_of_two_characters_follows_its_own_joints_whatever_their_names),
        cmocka_unit_test(
            a_skin_with_no_inverse_bind_matrices_has_its_vertices_in_the_space_of_its_joints),
        cmocka_unit_test(a_glb_reads_as_its_gltf_and_any_cut_is_rejected),
        cmocka_unit_test(a_bad_gltf_is_rejected_with_its_cause),
        cmocka_unit_test(all_that_the_format_allows_reads_as_the_plain_file),
        cmocka_unit_test(a_tag_may_be_on_the_mesh_and_noimp_leaves_out_all_below_it),
        cmocka_unit_test(nodes_that_share_their_children_cannot_make_a_tree_of_any_size),
        cmocka_unit_test(the_tree_gives_each_node_its_name_parent_place_extras_and_extensions),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
