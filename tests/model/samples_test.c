// Files made by other people and tools, which lie outside the repository. The figures are those of
// Assimp and trimesh, less any meshes whose tags say that they are not drawn.
#include "model/formats/gltf/gltf.h"
#include "scratch.h"
#include "shape/pair.h"
#include <string.h>
#include <unistd.h>

#define GODOT_SCENE "32678-respect-import-hints-with-empty.gltf"

static const struct {
    const char *name;
    size_t triangles;
    carom_bounds bounds;
} samples[] = {
    {"dungeon.obj", 10133, {{-25.0152, -0.0027, -90.0413}, {49.3051, 40.1766, 8.8912}}},
    {"nav_test.obj", 1612, {{-28.8893, -4.8695, -46.3002}, {62.4948, 17.0108, 31.0531}}},
    {"undulating.obj", 5202, {{4999.1060, -4.0548, 4999.5520}, {5098.0000, 6.8138, 5098.7970}}},
    {"spot.obj", 5856, {{-0.4716, -0.7368, -0.6689}, {0.4716, 0.9536, 1.0490}}},
    {"platform-large.glb", 254, {{-2.5000, 0.0000, -2.5000}, {2.5000, 0.5500, 2.5000}}},
    {"character.glb", 550, {{-0.6000, 0.0000, -0.3238}, {0.6000, 1.1000, 0.3113}}},
    {"Box.glb", 12, {{-0.5000, -0.5000, -0.5000}, {0.5000, 0.5000, 0.5000}}},
    {"OrientationTest.glb", 524, {{-5.3307, -5.3307, -5.3307}, {5.3307, 5.3307, 5.3307}}},
    {"SimpleSparseAccessor.gltf", 12, {{0.0000, 0.0000, 0.0000}, {6.0000, 4.0000, 0.0000}}},
    {"TriangleWithoutIndices.gltf", 1, {{0.0000, 0.0000, 0.0000}, {1.0000, 1.0000, 0.0000}}},
    {"MeshPrimitiveModes.gltf", 16, {{-2.8660, -4.0000, 0.0000}, {2.8660, -2.0000, 0.0000}}},
    {"angle_block.STL", 704, {{-0.6693, 0.0000, -1.3520}, {0.6693, 1.0000, 0.0000}}},
    {"multibody.stl", 32, {{-0.5108, -0.7188, -0.0519}, {0.1252, 0.3696, 0.2880}}},
    {"octagonal_pocket.ply", 3262, {{0.0000, 0.0000, 0.0000}, {0.2286, 0.1647, 0.0159}}},
    {"blender_282_suzanne_7400_binary.fbx",
     968,
     {{-1.3672, -0.9844, -0.8516}, {1.3672, 0.9844, 0.8516}}},
    {GODOT_SCENE, 2016 - 4 * 12, {{-11.0000, -3.0000, -13.0000}, {1.0000, 11.0000, 19.0000}}},
    {"../levels/zdm2.glb", 58772, {{-33.8795, -11.9683, -29.2903}, {43.3205, 23.9838, 30.3097}}},
    {"../levels/BoxMeshopt.glb", 12, {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}},
    {"../faults/files/lod_group.fbx", 12, {{-1, -1, -1}, {1, 1, 1}}},
    {"../faults/files/z_up.fbx", 24, {{-5, -1, -5}, {5, 2, 5}}},
};

static const char *sample_path(const char *name) {
    static draft path;
    path.size = 0;
    draft_print(&path, "../shared/models/%s", name);
    if (access(path.data, R_OK) != 0) skip();
    return path.data;
}

TEST(every_sample_has_its_triangles_and_bounds) {
    for (size_t i = 0; i < CAROM_COUNT_OF(samples); i++) {
        carom_model *model = load(sample_path(samples[i].name), NULL);
        assert_int_equal(carom_model_describe(model)->triangle_count, samples[i].triangles);
        assert_bounds(carom_model_describe(model)->bounds, samples[i].bounds, 1e-4);
        carom_model_release(model);
    }
}

TEST(every_fitted_volume_holds_every_vertex) {
    carom_shape *point = NULL;
    for (size_t i = 0; i < CAROM_COUNT_OF(samples); i++) {
        carom_model *model = load(sample_path(samples[i].name), NULL);
        const carom_model_info *info = carom_model_describe(model);
        assert_ok(carom_shape_sphere(NULL, 0, &point, NULL));
        carom_placed probe = carom_place(point, &CAROM_TRANSFORM_IDENTITY);
        for (carom_volume volume = 0; volume <= CAROM_VOLUME_HULL; volume++) {
            carom_shape *shape = NULL;
            assert_ok(carom_model_shape(model, volume, &shape, NULL));
            carom_placed placed = carom_place(shape, &CAROM_TRANSFORM_IDENTITY);
            for (size_t k = 0; k < info->vertex_count; k++) {
                probe.position = info->vertices[k];
                double gap = carom_pair_gap(&probe, &placed).distance;
                if (!(gap < 1e-7))
                    fail_msg("%s: vertex %zu is %g outside its %s", info->path, k, gap,
                             carom_volume_names[volume]);
            }
        }
        carom_shape_release(point);
        carom_model_release(model);
    }
}

TEST(a_scene_made_for_godot_has_its_four_collision_cubes) {
    carom_model *model = load(sample_path(GODOT_SCENE), NULL);
    const carom_shape_info *authored = shape_of(model, CAROM_VOLUME_AUTHORED);
    assert_int_equal(authored->part_count, 4);
    for (size_t i = 0; i < 4; i++) {
        const carom_shape_info *part = carom_shape_describe(authored->parts[i].shape);
        assert_string_equal(authored->parts[i].name, "cube");
        assert_int_equal(part->kind, i < 2 ? CAROM_SHAPE_MESH : CAROM_SHAPE_HULL);
        assert_vec_near(carom_bounds_center(part->bounds), 0, 0, -4.0 * (i < 2 ? i + 1 : 3), 1e-6);
    }
    carom_model_release(model);
}

TEST(a_town_has_its_triangles_and_its_nodes_in_their_places) {
    carom_input input = {.path = sample_path("../levels/town_model.gltf")};
    carom_model *model = load(input.path, NULL);
    assert_int_equal(carom_model_describe(model)->triangle_count, 30477);
    carom_model_release(model);
    carom_buffer file = {0};
    carom_gltf gltf;
    carom_gltf_tree tree = {0};
    assert_int_equal(carom_file_read(input.path, SIZE_MAX, &file), 0);
    assert_ok(carom_gltf_open(&gltf, &input, &file));
    assert_ok(carom_gltf_tree_read(&gltf, &tree));
    carom_vec marker = CAROM_VEC_ZERO, house = CAROM_VEC_ZERO;
    size_t bodies = 0;
    for (size_t i = 0; i < tree.nodes.count; i++) {
        const carom_gltf_node *node = &tree.nodes.items[i];
        if (strcmp(node->name, "InstancePos") == 0) marker = node->world.offset;
        if (strcmp(node->name, "House04") == 0) house = node->world.offset;
        bodies += carom_gltf_member(carom_gltf_extension(node->json, "OMI_physics_body"),
                                    "motion") != NULL;
    }
    assert_vec_near(marker, 35.48, 8.724, 14.335, 1e-3);
    assert_vec_near(house, 42.165, 8.751, 14.287, 1e-3);
    assert_int_equal(bodies, 18);
    carom_gltf_tree_free(&tree);
    carom_gltf_close(&gltf);
    carom_buffer_free(&file);
}

TEST(a_grey_image_stored_as_colour_keeps_its_values) {
    carom_height_image image;
    assert_ok(carom_height_image_load(sample_path("heightmap.png"), NULL, NULL, &image, NULL));
    assert_true(image.columns == 128 && image.rows == 128);
    const size_t known[][3] = {
        {0, 0, 5}, {64, 64, 196}, {32, 96, 135}, {96, 32, 124}, {127, 127, 0}};
    for (size_t i = 0; i < CAROM_COUNT_OF(known); i++)
        assert_near(image.heights[128 * known[i][1] + known[i][0]], known[i][2] / 255.0, 0);
    carom_height_image_free(&image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_has_its_triangles_and_bounds),
        cmocka_unit_test(every_fitted_volume_holds_every_vertex),
        cmocka_unit_test(a_scene_made_for_godot_has_its_four_collision_cubes),
        cmocka_unit_test(a_town_has_its_triangles_and_its_nodes_in_their_places),
        cmocka_unit_test(a_grey_image_stored_as_colour_keeps_its_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
