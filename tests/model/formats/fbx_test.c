#include "model/formats/assimp_scene.h"
#include "scratch.h"
#include <stdarg.h>
#include <string.h>

#define FACES "0,2,-2,0,1,-4,0,3,-3,1,2,-4"

/// A tetrahedron in centimetres, 100 along X from the origin, in a file whose up axis is Z.
static const char *fbx_with(const char *polygons, const char *objects, const char *links) {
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
        " Model: 3, \"Model::UCX_rock_01\", \"Mesh\" {\n  Version: 232\n }\n%s}\n"
        "Connections: {\n C: \"OO\",2,0\n C: \"OO\",3,0\n C: \"OO\",1,2\n C: \"OO\",1,3\n%s}\n",
        polygons, objects, links);
    return scratch_text("rock.fbx", file.data);
}

TEST(the_units_and_axes_of_an_fbx_are_applied) {
    const char *path = fbx_with(FACES, "", "");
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
    // Assimp's other readers would open the files that this names.
    assert_rejected(
        scratch_text("a.fbx", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"),
        ":1: it is damaged, cut off or no FBX");
    assert_rejected(fbx_with("0,2,-2,0,1,-4,0,3,-3,1,9,-4", "", ""), ":19: a mesh is damaged");
    assert_rejected(scratch_text("cut.fbx", "; FBX 7.4.0 project file\nFBXHeaderExtension: {\n"),
                    ": it is damaged, cut off");
}

TEST(objects_that_are_no_meshes_and_nodes_tagged_noimp_are_left_out) {
    carom_model *want = load(fbx_with(FACES, "", ""), NULL);
    const char *objects =
        " NodeAttribute: 4, \"NodeAttribute::\", \"LodGroup\" {\n }\n"
        " Geometry: 5, \"Geometry::\", \"NurbsCurve\" {\n Order: 4\n }\n"
        " Model: 6, \"Model::group\", \"LodGroup\" {\n  Version: 232\n }\n"
        " Model: 7, \"Model::handle-noimp\", \"NurbsCurve\" {\n  Version: 232\n }\n"
        " Model: 8, \"Model::guide\", \"Mesh\" {\n  Version: 232\n }\n";
    const char *links = " C: \"OO\",6,0\n C: \"OO\",7,0\n C: \"OO\",4,6\n C: \"OO\",5,7\n C: "
                        "\"OO\",8,7\n C: \"OO\",1,8\n";
    assert_same_model(load(fbx_with(FACES, objects, links), NULL), want);
    carom_model_release(want);
}

TEST(a_lod_group_gives_its_finest_level_and_its_collision) {
    // Maya classes the model as a group, and Blender only its attribute. Each level has a pivot.
    static const char *const classes[][2] = {
        {"LodGroup", "Null"}, {"Null", "LodGroup"}, {"Null", "Null"}};
    for (size_t i = 0; i < CAROM_COUNT_OF(classes); i++) {
        draft objects = {0};
        draft_print(&objects,
                    " Model: 4, \"Model::group\", \"%s\" {\n  Version: 232\n }\n"
                    " NodeAttribute: 5, \"NodeAttribute::\", \"%s\" {\n }\n"
                    " Geometry: 6, \"Geometry::\", \"Mesh\" {\n  Vertices: *9 {\n   a: "
                    "0,0,0,9,0,0,0,9,0\n  }\n"
                    "  PolygonVertexIndex: *3 {\n   a: 0,1,-3\n  }\n }\n",
                    classes[i][0], classes[i][1]);
        static const char *const names[] = {"far", "near", "UCX_near"};
        for (int k = 0; k < 3; k++)
            draft_print(&objects,
                        " Model: %d, \"Model::%s\", \"Mesh\" {\n  Version: 232\n  Properties70: {\n"
                        "   P: \"RotationPivot\", \"Vector3D\", \"Vector\", \"\",1,0,0\n  }\n }\n",
                        7 + k, names[k]);
        // The group is a child of the rock, beside the rock's own hull.
        const char *links =
            " C: \"OO\",4,2\n C: \"OO\",5,4\n C: \"OO\",7,4\n C: \"OO\",8,4\n C: \"OO\",9,4\n"
            " C: \"OO\",6,7\n C: \"OO\",1,8\n C: \"OO\",1,9\n";
        carom_model *model = load(fbx_with(FACES, objects.data, links), NULL);
        assert_int_equal(carom_model_describe(model)->triangle_count, i < 2 ? 4 + 4 : 4 + 4 + 1);
        assert_int_equal(carom_model_describe(model)->authored_count, 2);
        carom_model_release(model);
    }
}

/// Appends a binary record with no child. Each letter of `types` is L for an id, or S for a length
/// and its bytes.
static void put_record(draft *file, size_t width, const char *key, const char *types, ...) {
    size_t start = file->size;
    file->size += 3 * width;
    draft_print(file, "%c%s", (int)strlen(key), key);
    va_list values;
    va_start(values, types);
    for (; *types; types++) {
        uint64_t number = (uint64_t)va_arg(values, int);
        draft_print(file, "%c", *types);
        draft_put(file, &number, *types == 'L' ? 8 : 4, false);
        if (*types == 'S') draft_put(file, va_arg(values, const char *), number, false);
    }
    va_end(values);
    memcpy(file->data + start, &(uint64_t){file->size}, width);
}

TEST(the_lod_groups_of_a_binary_file_are_found_in_both_widths_and_wherever_it_is_cut) {
    for (size_t width = 4; width <= 8; width += 4) {
        draft file = {.size = 27};
        put_record(&file, width, "Objects", "");
        put_record(&file, width, "NodeAttribute", "LSS", 1, 0, "", 8, "LodGroup");
        put_record(&file, width, "Model", "LSS", 2, 8, "a\0\1Model", 4, "Null");
        size_t group_end = file.size;
        put_record(&file, width, "Model", "LSS", 3, 8, "b\0\1Model", 4, "Mesh");
        size_t mesh_end = file.size;
        file.size += 3 * width + 1;
        put_record(&file, width, "Connections", "");
        put_record(&file, width, "C", "SLL", 2, "OO", 2, 3);
        put_record(&file, width, "C", "SLL", 2, "OO", 1, 2);
        for (size_t length = 0; length <= file.size; length++) {
            assert_true(carom_fbx_mark_lod_groups((carom_word){file.data, length}, true,
                                                  width == 4 ? 7400 : 7500));
            assert_memory_equal(file.data + group_end - 14,
                                length < file.size ? "Model" : CAROM_LOD_MARK, 5);
            assert_memory_equal(file.data + mesh_end - 14, "Model", 5);
        }
    }
}

TEST(fbx_6_is_rejected_by_its_version) {
    assert_rejected(
        scratch_text("old.fbx",
                     "; FBX 6.1.0 project file\nFBXHeaderExtension:  {\n FBXVersion: 6100\n}\n"),
        ": it is FBX 6.1, which is too old");
    assert_rejected(scratch_bytes("old.fbx", "Kaydara FBX Binary  \0\x1a\0\xd4\x17\0\0", 27),
                    ": it is FBX 6.1, which is too old");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_units_and_axes_of_an_fbx_are_applied),
        cmocka_unit_test(a_bad_fbx_is_rejected),
        cmocka_unit_test(objects_that_are_no_meshes_and_nodes_tagged_noimp_are_left_out),
        cmocka_unit_test(a_lod_group_gives_its_finest_level_and_its_collision),
        cmocka_unit_test(
            the_lod_groups_of_a_binary_file_are_found_in_both_widths_and_wherever_it_is_cut),
        cmocka_unit_test(fbx_6_is_rejected_by_its_version),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
