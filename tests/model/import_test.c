#include "scratch.h"
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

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
    assert_string_equal(carom_model_file(model, 1), scratch_path("the data.bin"));
    assert_null(carom_model_file(model, 2));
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
        {"'extensionsRequired': ['EXT_meshopt_compression']",
         ":14: the compression EXT_meshopt_compression is not supported"},
        {"'extensionsRequired': ['KHR_texture_basisu', 'ACME_hollow']",
         ":14: the extension ACME_hollow is not"},
        {"\n'nodes': [{'scale': [NaN, 1, 1]}]", ":15: 'NaN' is not a finite number"},
        {"'accessors': [{'count': 4000000000}]",
         ":14: an accessor has 4000000000 items; the limit"},
        {"'nodes': [{}],", ":14: the JSON is broken at '}'"},
        {"'nodes': [{", ":14: the file is cut off inside its JSON"},
        {"'nodes': [{'mesh': 9}]", ": it is damaged"},
        {"'nodes': [{'children': [0]}]", ": it is damaged"},
        {"'nodes': [{}]", ": it has no triangles"},
    };
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++)
        assert_rejected(gltf_with(&tetrahedron, cases[i][0]), cases[i][1]);
    buffer bad = tetrahedron;
    bad.indices[5] = 4;
    assert_rejected(gltf_with(&bad, ONE_NODE), ": a vertex index is out of range");
    bad = tetrahedron;
    bad.vertices[3] = NAN;
    assert_rejected(gltf_with(&bad, ONE_NODE), ": a vertex.x is NaN");
    scratch_bytes("the data.bin", &tetrahedron, 50);
    assert_rejected(scratch_path("model.gltf"), ": it is damaged, cut off");
    assert_int_equal(remove(scratch_path("the data.bin")), 0);
    assert_rejected(scratch_path("model.gltf"), ": it needs ");
}

/// A tetrahedron in centimetres, 100 along X from the origin, in a file whose up axis is Z.
static const char *fbx_with(const char *polygons) {
    draft file = {0};
    draft_print(
        &file,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n FBXVersion: 7400\n}\n"
        "GlobalSettings: {\n Properties70: {\n"
        "  P: \"UpAxis\", \"int\", \"Integer\", \"\",2\n  P: \"UpAxisSign\", \"int\", \"Integer\", "
        "\"\",1\n"
        "  P: \"FrontAxis\", \"int\", \"Integer\", \"\",1\n  P: \"FrontAxisSign\", \"int\", "
        "\"Integer\", \"\",-1\n"
        "  P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",1\n }\n}\n"
        "Objects: {\n Geometry: 1, \"Geometry::\", \"Mesh\" {\n"
        "  Vertices: *12 {\n   a: 0,0,0,100,0,0,0,200,0,0,0,300\n  }\n  PolygonVertexIndex: *12 "
        "{\n   a: %s\n  }\n }\n"
        " Model: 2, \"Model::rock\", \"Mesh\" {\n  Version: 232\n  Properties70: {\n"
        "   P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",100,0,0\n  }\n }\n"
        " Model: 3, \"Model::UCX_rock_01\", \"Mesh\" {\n  Version: 232\n }\n}\n"
        "Connections: {\n C: \"OO\",2,0\n C: \"OO\",3,0\n C: \"OO\",1,2\n C: \"OO\",1,3\n}\n",
        polygons);
    return scratch_text("rock.fbx", file.data);
}

TEST(the_units_and_axes_of_an_fbx_are_applied) {
    const char *path = fbx_with("0,2,-2,0,1,-4,0,3,-3,1,2,-4");
    carom_model *model = load(path, NULL);
    assert_bounds(carom_model_describe(model)->bounds, (carom_bounds){{1, 0, -2}, {2, 3, 0}},
                  1e-12);
    assert_near(enclosed_volume(model), 1, 1e-12);
    assert_null(carom_model_describe(model)->colors);
    assert_bounds(shape_of(model, CAROM_VOLUME_AUTHORED)->bounds,
                  (carom_bounds){{0, 0, -2}, {1, 3, 0}}, 1e-12);
    assert_string_equal(shape_of(model, CAROM_VOLUME_AUTHORED)->parts[0].name, "rock_01");
    assert_same_model(load(path, &(carom_model_options){{1, 1, 1}, CAROM_UP_Z}), model);
    carom_model_release(model);
    model = load(path, &(carom_model_options){{2, 2, 2}, CAROM_UP_Y});
    assert_bounds(carom_model_describe(model)->bounds, (carom_bounds){{2, 0, 0}, {4, 4, 6}}, 1e-12);
    carom_model_release(model);
}

TEST(a_bad_fbx_is_rejected) {
    assert_rejected(fbx_with("0,2,-2,0,1,-4,0,3,-3,1,9,-4"), ":19: a mesh is damaged");
    assert_rejected(scratch_text("cut.fbx", "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n"),
                    ": it is damaged, cut off");
}

/// The reader waits while its second file is announced, so a signal is sure to find it there.
static void signal_the_group(void *number, const char *path) {
    if (strstr(path, ".bin")) kill(0, *(int *)number);
}

/// Loads a model in a process group of its own, in which only the reader heeds the signal.
static bool signal_gives(int number, const char *cause) {
    const char *path = gltf_with(&tetrahedron, ONE_NODE);
    pid_t loader = fork();
    if (loader == 0) {
        carom_model *model = NULL;
        carom_error error = {0};
        if (setpgid(0, 0) != 0 || signal(number, SIG_IGN) == SIG_ERR) _exit(2);
        carom_model_load(path, NULL, &(carom_file_observer){signal_the_group, &number}, &model,
                         &error);
        _exit(strstr(error.message, cause) ? 0 : 1);
    }
    int ending = -1;
    return waitpid(loader, &ending, 0) == loader && ending == 0;
}

TEST(a_reader_that_crashes_hangs_or_is_interrupted_is_only_an_error_that_says_which) {
    assert_true(signal_gives(SIGSEGV, "model.gltf: Assimp crashed on it"));
    assert_true(signal_gives(SIGXCPU, "model.gltf: Assimp hung on it"));
    assert_true(signal_gives(SIGINT, "model.gltf: reading it was interrupted"));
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
        cmocka_unit_test(the_units_and_axes_of_an_fbx_are_applied),
        cmocka_unit_test(a_bad_fbx_is_rejected),
        cmocka_unit_test(
            a_reader_that_crashes_hangs_or_is_interrupted_is_only_an_error_that_says_which),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
