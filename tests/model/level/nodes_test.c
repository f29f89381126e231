#include "levels.h"
#include "math/linear.h"
#include "model/input/json.h"

#define V(x, y, z) ((carom_vec){x, y, z})

/// Meshes 0 and 1 are each the tetrahedron from the origin to 1, 2 and 3 along the axes.
static const char *gltf(const char *roots, const char *nodes, const char *shapes) {
    static const struct {
        float corners[12];
        uint8_t indices[12];
    } data = {{0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3}, {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3}};
    scratch_bytes("a.bin", &data, sizeof data);
    draft file = {0};
    draft_print(
        &file,
        "{'asset': {}, 'buffers': [{'uri': 'a.bin'}], 'bufferViews': [{'buffer': 0}], 'accessors': "
        "["
        "{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'}, {'bufferView': 0, "
        "'byteOffset': 48, 'componentType': 5121, 'count': 12, 'type': 'SCALAR'}], 'materials': "
        "[{'name': 'oak'}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': "
        "1, "
        "'material': 0}]}, {'name': 'rock-convcol', 'extras': {'a': 1, 'b': 1}, 'primitives': "
        "[{'attributes': {'POSITION': 0}, 'indices': 1}]}], 'scenes': [{'nodes': [%s]}],\n"
        "'nodes': [%s],\n'extensions': {'OMI_physics_shape': {'shapes': [%s]}}}",
        roots, nodes, shapes);
    draft_double_quotes(&file);
    return scratch_text("a.gltf", file.data);
}

static const carom_shape_info *info_of(const carom_level_info *level, const char *name) {
    return carom_shape_describe(actor_named(level, name)->shape);
}

TEST(each_mesh_and_each_empty_leaf_is_an_actor_and_instances_share_a_shape) {
    const carom_level_info *level =
        load_level(gltf("0, 4, 5, 7, 8",
                        "{'name': 'yard', 'translation': [10, 0, 0], 'children': [1, 2, 3]}, "
                        "{'name': 'a', 'mesh': 0},"
                        "{'name': 'b-col.001', 'mesh': 0, 'scale': [2, -1, 1]},"
                        "{'name': 'spawn', 'translation': [0, 1, 0], 'extras': {'classname': "
                        "'start', 'team': [2]}},"
                        "{'name': 'c', 'mesh': 1, 'extras': {'b': 2}}, {'name': 'x-noimp', "
                        "'children': [6]}, {'mesh': 0},"
                        "{'name': 'y-navmesh', 'mesh': 0}, {'name': 'd-colonly', 'mesh': 0}",
                        ""),
                   NULL);
    assert_string_equal(list_actors(level), "a:block b.001:block spawn:marker c:block d:block");
    const carom_level_actor *a = level->actors;
    assert_true(a[0].shape == a[1].shape && a[0].model == a[1].model && a[0].shape == a[4].shape);
    assert_bounds(bounds_of_actor(&a[1]), (carom_bounds){{10, -2, 0}, {12, 0, 3}}, 1e-12);
    assert_string_equal(cast_at(level, V(10.1, 9, 0.1), V(10.1, 0, 0.1)).material, "oak");
    assert_vec_near(a[2].transform.position, 10, 1, 0, 0);
    assert_string_equal(a[2].parent, "yard");
    assert_string_equal(a[2].class_name, "start");
    assert_int_equal(json_array_size(json_object_get(a[2].data, "team")), 1);
    assert_near(json_number_value(json_object_get(a[3].data, "a")), 1, 0);
    assert_near(json_number_value(json_object_get(a[3].data, "b")), 2, 0);
    assert_int_equal(info_of(level, "c")->kind, CAROM_SHAPE_HULL);
    assert_true(a[4].hidden && !a[4].model);
}

/// `carom.model` applies each node's whole matrix to each vertex, with no transform to split.
TEST(however_nodes_turn_stretch_and_mirror_the_actor_is_where_the_model_is) {
    for (unsigned seed = 0; seed < 200; seed++) {
        test_rng rng = test_rng_from(seed);
        draft nodes = {0};
        for (int i = 0; i < 2; i++) {
            carom_quat q = test_rotation(&rng);
            carom_vec at = test_vec(&rng, 9),
                      s = test_below(&rng, 2) ? test_vec(&rng, 3) : V(2, 2, 2);
            draft_print(&nodes,
                        "{'translation': [%f, %f, %f], 'rotation': [%f, %f, %f, %f], 'scale': [%f, "
                        "%f, %f], %s",
                        at.x, at.y, at.z, q.x, q.y, q.z, q.w, s.x, s.y, s.z,
                        i ? "'mesh': 0}" : "'children': [1]},");
        }
        carom_model_options options = {seed % 2 ? test_vec(&rng, 3) : V(1, 1, 1), seed % 3};
        const char *path = gltf("0", nodes.data, "");
        carom_model *model = load(path, &options);
        const carom_level_actor *actor = load_level(path, &options)->actors;
        const carom_model_info *want = carom_model_describe(model);
        const carom_shape_info *got = carom_shape_describe(actor->shape);
        for (size_t i = 0; i < 4; i++) {
            double nearest = INFINITY;
            for (size_t k = 0; k < 4; k++)
                nearest = fmin(nearest, carom_distance(want->vertices[i],
                                                       carom_transform_point(&actor->transform,
                                                                             got->vertices[k])));
            if (nearest > 1e-6) fail_msg("seed %u: a vertex is off by %g", seed, nearest);
        }
        assert_true(enclosed_volume(actor->model) > 0);
        carom_model_release(model);
    }
}

TEST(unreal_collision_joins_its_actor_and_replaces_only_that_collision) {
    draft file = {0};
    const char *names[] = {"o UBX_Crate_02", "o Crate",       "o UCX_Crate_01",
                           "o floor",        "o Crate.001",   "o USP_Crate_01.001",
                           "o UCX_Ghost_01", "o UCX_Ghost_02"};
    for (int i = 0; i < 8; i++)
        draft_box(&file, names[i], (carom_bounds){{2 * i, 0, 0}, {2 * i + 1, 1, 1}},
                  &CAROM_TRANSFORM_IDENTITY);
    const carom_level_info *level = level_from("a.obj", file.data);
    assert_string_equal(list_actors(level), "Crate:block floor:block Crate.001:block Ghost:block");
    assert_vec_near(level->actors[0].transform.position, 2.5, 0.5, 0.5, 0);
    assert_bounds(bounds_of_actor(level->actors), (carom_bounds){{0, 0, 0}, {5, 1, 1}}, 1e-9);
    assert_string_equal(cast_at(level, V(2.5, 9, 0.5), V(2.5, -9, 0.5)).material, "nothing");
    assert_string_equal(info_of(level, "Crate")->parts[1].name, "Crate_01");
    assert_int_equal(carom_model_describe(level->actors[0].model)->triangle_count, 12);
    assert_int_equal(info_of(level, "floor")->kind, CAROM_SHAPE_MESH);
    assert_true(info_of(level, "Crate.001")->round);
    assert_int_equal(info_of(level, "Ghost")->part_count, 2);

    level = load_level(
        gltf("0, 2",
             "{'name': 'Box', 'mesh': 0, 'children': [1]}, {'name': 'UCX_Box', 'mesh': 0},"
             "{'name': 'Box', 'mesh': 0, 'children': [3], 'translation': [0.1, 7, 0], "
             "'rotation': [0, 0.6, 0, 0.8]}, {'name': 'UCX_Box', 'mesh': 0}",
             ""),
        NULL);
    assert_string_equal(list_actors(level), "Box:block Box:block");
    assert_ptr_equal(level->actors[0].shape, level->actors[1].shape);
}

TEST(the_groups_of_an_obj_are_actors_unless_they_only_split_an_object) {
#define FACE "\nf 1 2 3\n"
    const carom_level_info *level = level_from(
        "a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0" FACE "g left" FACE "g right" FACE "g left" FACE
                 "o Hut\ng Hut_Cube_Wood" FACE "g Hut_Cube_Stone" FACE "g door" FACE "o nothing\n");
    assert_string_equal(list_actors(level),
                        "mesh:block left:block right:block Hut:block door:block");
    assert_int_equal(info_of(level, "left")->triangle_count, 2);
    assert_int_equal(info_of(level, "Hut")->triangle_count, 2);
    assert_string_equal(actor_named(level, "door")->parent, "Hut");
}

#define BODY "'extensions': {'OMI_physics_body': "
#define COLLIDER BODY "{'collider': {'shape': 0}}}"

TEST(a_body_takes_the_colliders_and_meshes_below_it_and_other_meshes_are_looks) {
    const char *nodes =
        "{'name': 'hut', 'children': [1, 4, 5, 6], " BODY "{'motion': {}}}},"
        "{'children': [2, 3], 'translation': [5, 0, 0]}, {'name': 'wall', " COLLIDER "},"
        "{'mesh': 0}, {'name': 'roof', 'mesh': 0, " BODY "{'collider': {'shape': 1}}}},"
        "{'name': 'bell', " BODY "{'trigger': {'shape': 0}}}}, {'name': 'seat'},"
        "{'name': 'tree-col', 'mesh': 0},"
        "{'name': 'both', " BODY "{'collider': {'shape': 0}, 'trigger': {'shape': 1}}}},"
        "{'name': 'old', 'children': [10], " BODY "{'type': 'trigger'}}},"
        "{'extensions': {'OMI_physics_shape': {'shape': 0}}}";
    const char *shapes =
        "{'type': 'box', 'box': {'size': [2, 2, 2]}}, {'type': 'convex', 'convex': {'mesh': 0}}";
    const carom_level_info *level = load_level(gltf("0, 7, 8, 9", nodes, shapes), NULL);
    assert_string_equal(
        list_actors(level),
        "hut:block bell:overlap seat:marker tree:ignore both:block both:overlap old:overlap");
    assert_bounds(bounds_of_actor(level->actors), (carom_bounds){{0, -1, -1}, {6, 2, 3}}, 1e-12);
    assert_string_equal(info_of(level, "hut")->parts[0].name, "wall");
    assert_int_equal(carom_model_describe(level->actors[0].model)->triangle_count, 8);
    assert_null(actor_named(level, "tree")->shape);
}

TEST(each_physics_shape_has_its_size) {
    static const struct {
        const char *shape, *scale;
        carom_shape_kind kind;
        carom_vec half;
    } cases[] = {{"'box'", "1, 2, 3", CAROM_SHAPE_BOX, {0.5, 1, 1.5}},
                 {"'sphere', 'sphere': {'radius': 2}", "2, 2, 2", CAROM_SHAPE_SPHERE, {4, 4, 4}},
                 {"'sphere'", "1, -2, 3", CAROM_SHAPE_SPHERE, {1.5, 1.5, 1.5}},
                 {"'capsule', 'capsule': {'radius': 1, 'height': 5}",
                  "1, 1, 1",
                  CAROM_SHAPE_CAPSULE,
                  {1, 2.5, 1}},
                 {"'capsule', 'capsule': {'radiusTop': 1, 'radiusBottom': 1, 'height': 5}",
                  "1, 1, 1",
                  CAROM_SHAPE_CAPSULE,
                  {1, 3.5, 1}},
                 {"'capsule', 'capsule': {'radiusTop': 1, 'radiusBottom': 0, 'height': 0}",
                  "1, 1, 1",
                  CAROM_SHAPE_HULL,
                  {1, 1, 1}},
                 {"'cylinder', 'radius': 2", "1, 3, 1", CAROM_SHAPE_HULL, {2, 3, 2}}};
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++) {
        char node[200], shape[200];
        (void)snprintf(node, sizeof node, "{'scale': [%s], " COLLIDER "}", cases[i].scale);
        (void)snprintf(shape, sizeof shape, "{'type': %s}", cases[i].shape);
        const carom_level_actor *actor = load_level(gltf("0", node, shape), NULL)->actors;
        const carom_shape_info *info = carom_shape_describe(actor->shape);
        if (info->part_count == 1) info = carom_shape_describe(info->parts[0].shape);
        assert_int_equal(info->kind, cases[i].kind);
        assert_bounds(bounds_of_actor(actor),
                      (carom_bounds){carom_negate(cases[i].half), cases[i].half}, 1e-9);
    }
    const char *node = "{" COLLIDER "}";
    assert_level_rejected(gltf("0", node, ""),
                          ":2: it is damaged: it refers to a physics shape that is not there");
    assert_level_rejected(gltf("0", node, "{'type': 'torus'}"),
                          ":3: a physics shape of type 'torus' is not supported");
    assert_level_rejected(gltf("0", "{'children': [1]}, {'children': [0]}", ""),
                          ":2: it is damaged: a node is below itself");
    assert_level_rejected(gltf("0, 1", "{},\n{'name': 'far', 'translation': [1e12, 0, 0]}", ""),
                          ":3: far: position.x is");
}

TEST(each_gpu_instance_is_an_actor) {
    const carom_level_info *level =
        load_level(gltf("0",
                        "{'name': 'tree', 'mesh': 0, 'extensions': {'EXT_mesh_gpu_instancing': "
                        "{'attributes': {'TRANSLATION': 0}}}}",
                        ""),
                   NULL);
    assert_int_equal(count_named(level, "tree"), 4);
    assert_vec_near(level->actors[3].transform.position, 0, 0, 3, 0);
    assert_ptr_equal(level->actors[0].shape, level->actors[3].shape);
}

TEST(an_fbx_gives_its_empties_properties_materials_and_instances) {
    static const char *const models[][3] = {
        {"yard", "Null", "P: 'Lcl Translation', 'Lcl Translation', '', 'A',0,0,100"},
        {"a", "Mesh", "P: 'RotationPivot', 'Vector3D', 'Vector', '',5,5,5"},
        {"b", "Mesh", "P: 'Lcl Translation', 'Lcl Translation', '', 'A',500,0,0"},
        {"spawn", "Null",
         "P: 'Lcl Translation', 'Lcl Translation', '', 'A',0,200,0\n"
         "P: 'team', 'KString', '', 'U', 'red'\nP: 'InheritType', 'enum', '', '',1"}};
    draft file = {0};
    draft_print(
        &file, "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
               "GlobalSettings: {\nProperties70: {\nP: 'UpAxis', 'int', 'Integer', '',2\n"
               "P: 'FrontAxis', 'int', 'Integer', '',1\n"
               "P: 'FrontAxisSign', 'int', 'Integer', '',-1\n}\n}\n"
               "Objects: {\nGeometry: 1, 'Geometry::', 'Mesh' {\n"
               "Vertices: *9 {\na: 0,0,0,100,0,0,0,100,0\n}\n"
               "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"
               "LayerElementMaterial: 0 {\nMappingInformationType: 'AllSame'\n"
               "ReferenceInformationType: 'IndexToDirect'\nMaterials: *1 {\na: 0\n}\n}\n"
               "Layer: 0 {\nLayerElement: {\nType: 'LayerElementMaterial'\nTypedIndex: 0\n}\n}\n}\n"
               "Material: 6, 'Material::slate', '' {\nShadingModel: 'phong'\n}\n");
    for (int i = 0; i < 4; i++)
        draft_print(&file,
                    "Model: %d, 'Model::%s', '%s' {\nVersion: 232\nProperties70: {\n%s\n}\n}\n",
                    i + 2, models[i][0], models[i][1], models[i][2]);
    draft_print(&file, "}\nConnections: {\nC: 'OO',2,0\nC: 'OO',3,2\nC: 'OO',4,2\nC: 'OO',5,2\n"
                       "C: 'OO',1,3\nC: 'OO',1,4\nC: 'OO',6,3\nC: 'OO',6,4\n}\n");
    const carom_level_info *level = level_from("a.fbx", file.data);
    assert_string_equal(list_actors(level), "a:block b:block spawn:marker");
    assert_ptr_equal(level->actors[0].shape, level->actors[1].shape);
    assert_string_equal(level->actors[0].parent, "yard");
    assert_vec_near(level->actors[2].transform.position, 0, 1, -2, 1e-9);
    assert_string_equal(carom_json_member_text(level->actors[2].data, "team"), "red");
    assert_int_equal(json_object_size(level->actors[2].data), 1);
    carom_hit hit = cast_at(level, V(5.2, 9, -0.2), V(5.2, -9, -0.2));
    assert_near(hit.point.y, 1, 1e-9);
    assert_string_equal(hit.material, "slate");
}

TEST(a_mesh_with_no_area_is_a_warning_and_the_rest_loads) {
    const carom_level_info *level = load_level(
        gltf("0, 1", "{'name': 'gone', 'mesh': 0, 'scale': [0, 0, 0]}, {'name': 'kept', 'mesh': 0}",
             ""),
        NULL);
    assert_int_equal(level->actor_count, 2);
    assert_true(!level->actors[0].shape && level->actors[1].shape);
    assert_int_equal(level->warning_count, 1);
    assert_non_null(strstr(level->warnings[0], "a mesh of 'gone' has no area"));
}

TEST(unreal_collision_finds_its_mesh_in_a_list_of_groups) {
    const carom_level_info *level = level_from(
        "a.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\ng props Crate\nf 1 2 3\n"
        "g props UCX_Crate_01\nf 1 2 3\nf 1 2 4\no Big Rock\nf 1 2 3\no UCX_Rock\nf 1 2 3\n");
    assert_string_equal(list_actors(level), "props Crate:block Big Rock:block Rock:block");
    assert_string_equal(info_of(level, "props Crate")->parts[0].name, "Crate_01");
}

TEST(a_cycle_among_many_nodes_is_called_a_cycle) {
    draft nodes = {0};
    draft_print(&nodes, "{'children': [");
    for (int i = 1; i < 2000; i++) draft_print(&nodes, "%d, ", i);
    draft_print(&nodes, "0]}");
    for (int i = 1; i < 2000; i++) draft_print(&nodes, ", {}");
    assert_level_rejected(gltf("0", nodes.data, ""), ":2: it is damaged: a node is below itself");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mesh_and_each_empty_leaf_is_an_actor_and_instances_share_a_shape),
        cmocka_unit_test(however_nodes_turn_stretch_and_mirror_the_actor_is_where_the_model_is),
        cmocka_unit_test(unreal_collision_joins_its_actor_and_replaces_only_that_collision),
        cmocka_unit_test(the_groups_of_an_obj_are_actors_unless_they_only_split_an_object),
        cmocka_unit_test(a_body_takes_the_colliders_and_meshes_below_it_and_other_meshes_are_looks),
        cmocka_unit_test(each_physics_shape_has_its_size),
        cmocka_unit_test(each_gpu_instance_is_an_actor),
        cmocka_unit_test(an_fbx_gives_its_empties_properties_materials_and_instances),
        cmocka_unit_test(a_mesh_with_no_area_is_a_warning_and_the_rest_loads),
        cmocka_unit_test(unreal_collision_finds_its_mesh_in_a_list_of_groups),
        cmocka_unit_test(a_cycle_among_many_nodes_is_called_a_cycle),
    };
    return cmocka_run_group_tests(tests, scratch_create, levels_remove);
}
