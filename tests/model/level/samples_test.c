// Levels made by other people, which lie outside the repository. The figures are those of
// glTF-Transform and of a separate reader.
#include "levels.h"
#include "model/input/json.h"
#include "platform/file.h"

#define V(x, y, z) ((carom_vec){x, y, z})

static const carom_level_info *sample(const char *name) {
    char path[128];
    (void)snprintf(path, sizeof path, "../shared/levels/%s", name);
    if (carom_file_examine(path).kind != CAROM_FILE_REGULAR) skip();
    const carom_level_info *level = load_level(path, NULL);
    assert_int_equal(level->warning_count, 0);
    return level;
}

static size_t drawn_triangles(const carom_level_info *level) {
    size_t count = 0;
    for (size_t i = 0; i < level->actor_count; i++)
        if (level->actors[i].model)
            count += carom_model_describe(level->actors[i].model)->triangle_count;
    return count;
}

static size_t count_with(const carom_level_info *level, const char *key, const char *value) {
    size_t count = 0;
    for (size_t i = 0; i < level->actor_count; i++)
        count += strcmp(carom_json_member_text(level->actors[i].data, key), value) == 0;
    return count;
}

static size_t count_parts(const carom_level_info *level) {
    size_t count = 0;
    for (size_t i = 0; i < level->actor_count; i++)
        if (level->actors[i].shape)
            count += carom_shape_describe(level->actors[i].shape)->part_count;
    return count;
}

TEST(a_godot_town_has_its_bodies_and_its_marker) {
    const carom_level_info *level = sample("town_model.gltf");
    assert_int_equal(level->actor_count, 18 + 1);
    assert_int_equal(drawn_triangles(level), 30477);
    for (int i = 1; i < 5; i++)
        assert_ptr_equal(actor_named(level, "Ramp1")[i].shape, actor_named(level, "Ramp1")->shape);
    assert_null(actor_named(level, "InstancePos")->shape);
    assert_vec_near(actor_named(level, "InstancePos")->transform.position, 35.48, 8.724, 14.335,
                    1e-3);
    assert_vec_near(actor_named(level, "House04")->transform.position, 42.165, 8.751, 14.287, 1e-3);
}

TEST(plain_models_load_as_levels) {
    const carom_level_info *level = sample("zdm2.glb");
    assert_int_equal(level->actor_count, 1);
    assert_int_equal(drawn_triangles(level), 58772);
    assert_bounds(bounds_of_actor(level->actors),
                  (carom_bounds){{-33.880, -11.968, -29.290}, {43.321, 23.984, 30.310}}, 1e-3);
    level = sample("car.glb");
    assert_int_equal(drawn_triangles(level), 13278);
    assert_string_equal(carom_json_member_text(actor_named(level, "seat_1")->data, "seat_type"),
                        "driver");
    assert_non_null(carom_model_describe(actor_named(level, "body")->model)->colors);
    level = sample("BoxMeshopt.glb");
    assert_int_equal(drawn_triangles(level), 12);
    assert_bounds(bounds_of_actor(level->actors),
                  (carom_bounds){{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}}, 1e-6);
}

TEST(the_examples_of_the_physics_extension_give_their_bodies) {
    const carom_level_info *level = sample("omi/two_boxes.gltf");
    assert_string_equal(list_actors(level), "StaticBody:block TriggerBody:overlap");
    assert_bounds(bounds_of_actor(&level->actors[0]),
                  (carom_bounds){{-1.5, -0.5, -0.5}, {-0.5, 0.5, 0.5}}, 0);
    assert_bounds(bounds_of_actor(&level->actors[1]),
                  (carom_bounds){{0.5, -0.5, -0.5}, {1.5, 0.5, 0.5}}, 0);
    assert_string_equal(list_actors(sample("omi/compound_trigger.gltf")),
                        "CompoundTriggerL:overlap SeparateTrigger:overlap");
    assert_string_equal(list_actors(sample("omi/indirect_children.gltf")),
                        "KinematicDirect:block TriggerDirect:overlap KinematicIndirect:block "
                        "TriggerIndirect:overlap KinematicSameNode:block TriggerSameNode:overlap");
}

TEST(quake_maps_have_every_entity_and_brush) {
    const carom_level_info *level = sample("lq_e0m1.map");
    assert_int_equal(level->actor_count, 357 + 1); // The world's liquids are apart.
    assert_int_equal(count_parts(level), 841);
    assert_int_equal(count_with(level, "classname", "func_door"), 6);
    assert_vec_near(actor_named(level, "info_player_start")->transform.position, 16, 9.5, -64, 0);
    carom_hit floor = cast_at(level, V(16, 9.5, -64), V(16, -99, -64));
    assert_string_equal(floor.material, "med_bigdirt3");
    assert_near(floor.point.y, -3.5, 0.25);
    level = sample("lqdm13.map");
    assert_int_equal(level->actor_count, 143 + 1);
    assert_int_equal(count_parts(level), 246);
    assert_vec_near(actor_named(level, "info_player_start")->transform.position, -12, 4.75, -34, 0);
    floor = cast_at(level, V(-12, 4.75, -34), V(-12, -99, -34));
    assert_string_equal(floor.material, "floor_red_c");
    assert_near(floor.point.y, 4, 1e-9);
}

TEST(tiled_maps_have_every_object_and_chunk) {
    const carom_level_info *level = sample("tiled/sandbox.tmx");
    assert_int_equal(level->actor_count, 114);
    assert_vec_near(actor_named(level, "hero")->transform.position, 3.406, -28.109, 0, 1e-3);
    assert_int_equal(count_named(level, "coin"), 6);
    assert_int_equal(count_with(level, "bodyType", "static"), 18);
    level = sample("sti/tmx/objects.tmx");
    assert_int_equal(level->actor_count, 1 + 38);
    for (size_t i = 1; i <= 38; i++) assert_int_equal(level->actors[i].collision, CAROM_BLOCK);
    assert_bounds(bounds_of_actor(&level->actors[1]), (carom_bounds){{1, -4, -0.5}, {4, -1, 0.5}},
                  0);
    level = sample("sti/tmx/ortho-inf.tmx");
    assert_int_equal(count_parts(level), 9 * 16 * 16);
    assert_string_equal(carom_shape_describe(level->actors[0].shape)->parts[0].name, "-16,-16");
    assert_bounds(bounds_of_actor(level->actors), (carom_bounds){{-16, -32, -0.5}, {32, 16, 0.5}},
                  0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_godot_town_has_its_bodies_and_its_marker),
        cmocka_unit_test(plain_models_load_as_levels),
        cmocka_unit_test(the_examples_of_the_physics_extension_give_their_bodies),
        cmocka_unit_test(quake_maps_have_every_entity_and_brush),
        cmocka_unit_test(tiled_maps_have_every_object_and_chunk),
    };
    return cmocka_run_group_tests(tests, scratch_create, levels_remove);
}
