#include "levels.h"
#include "model/input/json.h"
#include "platform/file.h"

#define V(x, y, z) ((carom_vec){x, y, z})

/// Six lines, in units. The top has a texture of its own.
static void box(draft *map, carom_vec min, carom_vec max, const char *texture, const char *top) {
    static const int steps[6][6] = {{0, 1, 0, 0, 0, 1}, {0, 0, 1, 1, 0, 0}, {1, 0, 0, 0, 1, 0},
                                    {0, 1, 0, 1, 0, 0}, {1, 0, 0, 0, 0, 1}, {0, 0, 1, 0, 1, 0}};
    draft_print(map, "{\n");
    for (int i = 0; i < 6; i++) {
        carom_vec p = i < 3 ? min : max;
        const int *s = steps[i];
        draft_print(map, "( %g %g %g ) ( %g %g %g ) ( %g %g %g ) %s 0 0 0 1 1\n", p.x, p.y, p.z,
                    p.x + s[0], p.y + s[1], p.z + s[2], p.x + s[3], p.y + s[4], p.z + s[5],
                    i == 3 ? top : texture);
    }
    draft_print(map, "}\n");
}

static void entity(draft *map, const char *keys, const char *texture, double x) {
    draft_print(map, "{\n%s\n", keys);
    if (texture) box(map, V(x, 0, 0), V(x + 32, 64, 96), texture, texture);
    draft_print(map, "}\n");
}

TEST(brushes_are_in_metres_with_y_up_and_each_face_has_its_texture) {
    draft map = {0};
    draft_print(&map, "{\n'classname' 'worldspawn'\n");
    box(&map, V(32, 64, -32), V(96, 128, 16), "brick", "{grate");
    draft_print(&map, "}\n");
    const carom_level_info *level = level_from("a.map", map.data);
    assert_bounds(bounds_of_actor(level->actors), (carom_bounds){{1, -1, -4}, {3, 0.5, -2}}, 0);
    assert_string_equal(cast_at(level, V(2, 5, -3), V(2, -5, -3)).material, "{grate");
    assert_string_equal(cast_at(level, V(9, 0, -3), V(0, 0, -3)).material, "brick");
    level = load_level(scratch_path("a.map"), &(carom_model_options){{-2, 1, 1}, CAROM_UP_Y});
    assert_bounds(bounds_of_actor(level->actors), (carom_bounds){{-6, 2, -1}, {-2, 4, 0.5}}, 0);
    assert_string_equal(cast_at(level, V(-4, 3, 5), V(-4, 3, -5)).material, "{grate");
    assert_near(enclosed_volume(level->actors[0].model), 12, 1e-12);
}

TEST(the_class_and_the_textures_say_how_an_entity_collides) {
    draft map = {0};
    draft_print(&map, "{\n'classname' 'worldspawn'\n");
    const char *textures[] = {"*water", "stone", "CLIP", "hint", "common/clip", "sky1", "origin"};
    for (int i = 0; i < 7; i++)
        box(&map, V(64 * i, 0, 0), V(64 * i + 32, 32, 32), textures[i], textures[i]);
    draft_print(&map, "}\n");
    entity(&map, "'classname' 'trigger_once' 'targetname' 'alarm'", "trigger", 512);
    entity(&map, "'classname' 'func_detail_illusionary'", "vines", 576);
    entity(&map, "'classname' 'func_wall'", "clip", 640);
    entity(&map, "'classname' 'func_group'", "*lava", 704);
    entity(&map, "'classname' 'light'", NULL, 0);
    const carom_level_info *level = level_from("a.map", map.data);
    assert_string_equal(list_actors(level), "worldspawn:block worldspawn:overlap alarm:overlap "
                                            "func_detail_illusionary:ignore func_wall:block "
                                            "func_group:overlap light:marker");
    const char *found[] = {"nothing", "stone", "CLIP", "nothing", "common/clip", "sky1", "nothing"};
    for (int i = 0; i < 7; i++)
        assert_string_equal(
            cast_at(level, V(2 * i + 0.5, 9, -0.5), V(2 * i + 0.5, -9, -0.5)).material, found[i]);
    assert_int_equal(carom_model_describe(level->actors[0].model)->triangle_count, 12);
    assert_string_equal(carom_shape_describe(level->actors[0].shape)->parts[1].name, "brush 2");
    assert_string_equal(level->actors[1].material, "*water");
    assert_string_equal(level->actors[2].class_name, "trigger_once");
    assert_true(level->actors[4].hidden && !level->actors[2].hidden);
}

TEST(a_marker_has_its_origin_its_facing_its_group_and_its_keys_as_text) {
    const carom_level_info *level = level_from(
        "a.map", "{\n'classname' 'func_group'\n'_tb_id' '7'\n'_tb_name' 'Cellar'\n}\n"
                 "{\n'classname' 'a'\n'origin' '32 64 96'\n'angle' '90'\n'_tb_group' '7'\n"
                 "'message' 'say \\'hi\\' // { caf\xe9'\n'wad' 'c:\\quake\\'\n}\n"
                 "{\n'classname' 'b'\n}\n{\n'classname' 'c'\n'angle' '-1'\n}\n"
                 "{\n'classname' 'd'\n'angles' '90 0 0'\n}\n");
    const carom_level_actor *a = actor_named(level, "a");
    assert_vec_near(a->transform.position, 1, 3, -2, 0);
    assert_string_equal(a->parent, "Cellar");
    assert_string_equal(carom_json_member_text(a->data, "angle"), "90");
    assert_string_equal(carom_json_member_text(a->data, "message"),
                        "say \"hi\" // { caf\xef\xbf\xbd");
    assert_string_equal(carom_json_member_text(a->data, "wad"), "c:\\quake\\");
    const carom_vec facings[] = {{0, 0, -1}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    for (size_t i = 0; i < 4; i++)
        assert_vec_near(carom_quat_rotate(a[i].transform.rotation, V(0, 0, -1)), facings[i].x,
                        facings[i].y, facings[i].z, 1e-12);
}

/// A ray from the inside leaves through the nearest plane, which needs no corners to find.
TEST(a_brush_is_the_space_behind_all_its_planes) {
    for (unsigned seed = 0; seed < 60; seed++) {
        test_rng rng = test_rng_from(seed);
        enum { FACES = 20 };
        carom_vec normals[FACES], middle = test_vec(&rng, 4000);
        double distances[FACES];
        draft map = {0};
        draft_print(&map, "{\n{\n");
        for (int i = 0; i < FACES; i++) {
            carom_vec axis = V(i % 3 == 0, i % 3 == 1, i % 3 == 2);
            normals[i] = i < 6 ? carom_scale(axis, i < 3 ? 1 : -1) : test_direction(&rng);
            distances[i] = test_between(&rng, 20, 90);
            carom_vec u = carom_cross(normals[i], test_direction(&rng)),
                      v = carom_cross(normals[i], u);
            carom_vec on = carom_add_scaled(middle, normals[i], distances[i]);
            const carom_vec points[] = {carom_add_scaled(on, u, 64), on,
                                        carom_add_scaled(on, v, 64)};
            for (int k = 0; k < 3; k++)
                draft_print(&map, "( %.17g %.17g %.17g ) ", points[k].x, points[k].y, points[k].z);
            draft_print(&map, "t%d [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1\n", i);
        }
        draft_print(&map, "}\n}\n");
        const carom_level_info *level = load_level(
            scratch_text("a.map", map.data), &(carom_model_options){{32, 32, 32}, CAROM_UP_Y});
        for (int ray = 0; ray < 20; ray++) {
            carom_vec way = test_direction(&rng);
            double nearest = INFINITY, second = INFINITY;
            char face[8] = "";
            for (int i = 0; i < FACES; i++) {
                double along = carom_dot(way, normals[i]) > 0
                                   ? distances[i] / carom_dot(way, normals[i])
                                   : INFINITY;
                second = fmin(second, fmax(along, nearest));
                if (along < nearest) nearest = along, (void)snprintf(face, sizeof face, "t%d", i);
            }
            carom_hit hit = cast_at(level, carom_add_scaled(middle, way, 500), middle);
            if (fabs(500 - hit.distance - nearest) > 0.01 ||
                (second - nearest > 0.1 && strcmp(hit.material, face) != 0))
                fail_msg("seed %u: %s at %g, not %s at %g", seed, hit.material, 500 - hit.distance,
                         face, nearest);
        }
    }
}

TEST(a_map_loads_the_same_however_it_was_saved) {
    carom_buffer clean = {0};
    assert_int_equal(carom_file_read("assets/keep.map", SIZE_MAX, &clean), 0);
    static const char *const changes[][3] = {
        {"\xef\xbb\xbf", "\n", "\r\n"},
        {"", "\n", "\r"},
        {"", "1 1\n", "1 1 0 8 0 // { flags\n"},
        {"; QuArK\n", "( ", "("},
        {"", " )", ")\t"},
        {"", "\n{\n", "\n\n\t{ "},
        {"", " 0 0 0 1 1", " [ 1 0 -0 0 ] [0 -1 0 1e-05] 0 .5 +1"}};
    for (size_t i = 0; i < CAROM_COUNT_OF(changes); i++) {
        draft map = {0};
        draft_print(&map, "%s", changes[i][0]);
        const char *at = clean.bytes;
        for (const char *next = NULL; (next = strstr(at, changes[i][1]));
             at = next + strlen(changes[i][1]))
            draft_print(&map, "%.*s%s", (int)(next - at), at, changes[i][2]);
        draft_print(&map, "%s", at);
        const carom_level_info *want = load_level("assets/keep.map", NULL);
        assert_same_level(load_level(scratch_text("a.MAP", map.data), NULL), want);
    }
    carom_buffer_free(&clean);
}

TEST(a_degenerate_brush_is_left_out_with_a_warning_that_names_its_line) {
    draft map = {0};
    draft_print(&map, "{\n");
    box(&map, V(0, 0, 0), V(32, 32, 0), "flat", "flat");
    box(&map, V(0, 0, 0), V(32, 32, 32), "sound", "sound");
    box(&map, V(0, 0, 0), V(-32, 32, 32), "inverted", "inverted");
    draft_print(&map, "{\n( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) open 0 0 0 1 1\n}\n"
                      "{\n( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) line 0 0 0 1 1\n}\n{\n}\n}\n");
    const carom_level_info *level = level_from("a.map", map.data);
    assert_int_equal(carom_shape_describe(level->actors[0].shape)->part_count, 1);
    const char *wanted[] = {":2: a brush is left out: it has no volume",
                            ":18: a brush is left out: it has no volume",
                            ":26: a brush is left out: its faces do not close it",
                            ":29: a brush is left out: the three points of a face are in line",
                            ":32: a brush is left out: it has no faces"};
    assert_int_equal(level->warning_count, CAROM_COUNT_OF(wanted));
    for (size_t i = 0; i < CAROM_COUNT_OF(wanted); i++)
        assert_string_equal(level->warnings[i] + strlen(level->path), wanted[i]);
}

TEST(a_bad_map_is_rejected_with_its_line_and_cause) {
    static const char *const cases[][2] = {
        {"{\n{\n( 0 0 0 ) ( 0 1", ":3: the file is cut off inside the entity of line 1"},
        {"{\n}\n{\n\"a\" \"b\"\n", ":4: the file is cut off inside the entity of line 3"},
        {"{\n\"a\" \"b", ":2: the file is cut off"},
        {"{\n{\npatchDef2\n{\n", ":3: Quake 3 patches are not supported"},
        {"{\n{\nbrushDef\n{\n", ":3: Quake 3 brush primitives are not supported"},
        {"{\n{\n( 0 0,5 0 )\n}\n}\n", ":3: there is '0,5' where a number should be"},
        {"{\n{\n( 0 nan 0 )\n}\n}\n", ":3: there is 'nan' where a number should be"},
        {"{\n{\n( 0 1e30 0 )\n}\n}\n", ":3: a point is farther out than the limit"},
        {"\n{\n\"origin\" \"1 2\"\n}\n", ":2: this entity's origin, '1 2', is not three numbers"},
        {"{\n\"origin\" \"1 2 1e12\"\n}\n", ":1: entity: position.y is"},
        {"{\n}\n}\n", ":3: there is stray text here"},
        {"Memory Configuration\n", ":1: this is not a Quake map"},
        {"// Game: Quake\n", ": it has no objects"}};
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++)
        assert_level_rejected(scratch_text("a.map", cases[i][0]), cases[i][1]);
    draft map = {0};
    draft_print(&map, "{\n{\n");
    for (int i = 0; i < 1025; i++) draft_print(&map, "(0 0 0)(0 1 0)(0 0 1) a 0 0 0 1 1\n");
    assert_level_rejected(scratch_text("a.map", map.data),
                          ":2: a brush has more faces than the limit of 1024");
}

TEST(the_brushes_of_a_group_have_that_group_as_their_parent) {
    draft map = {0};
    entity(&map, "'classname' 'func_group' '_tb_name' 'Upstairs' '_tb_id' '1'", "wall", 0);
    entity(&map, "'classname' 'func_group' '_tb_name' 'Roof' '_tb_id' '2' '_tb_layer' '1'", "tile",
           64);
    entity(&map, "'classname' 'func_wall' '_tb_layer' '1'", "wall", 128);
    const carom_level_actor *actors = level_from("a.map", map.data)->actors;
    assert_string_equal(actors[0].parent, "Upstairs");
    assert_string_equal(actors[1].parent, "Roof");
    assert_string_equal(actors[2].parent, "Upstairs");
}

TEST(an_entity_stands_at_its_origin_brush_which_does_not_collide) {
    draft map = {0};
    draft_print(&map, "{\n'classname' 'func_door_rotating'\n");
    box(&map, V(0, 0, 0), V(64, 8, 96), "oak", "oak");
    box(&map, V(-8, -8, 24), V(8, 8, 40), "ORIGIN", "ORIGIN");
    draft_print(&map, "}\n");
    const carom_level_actor *door = level_from("a.map", map.data)->actors;
    assert_vec_near(door->transform.position, 0, 1, 0, 0);
    assert_bounds(bounds_of_actor(door), (carom_bounds){{0, 0, -0.25}, {2, 3, 0}}, 0);
}

TEST(liquids_of_several_kinds_leave_the_material_to_each_brush) {
    draft map = {0};
    draft_print(&map, "{\n'classname' 'worldspawn'\n");
    box(&map, V(0, 0, 0), V(32, 32, 32), "*water", "*water");
    box(&map, V(64, 0, 0), V(96, 32, 32), "*lava", "*lava");
    draft_print(&map, "}\n");
    const carom_level_actor *liquids = level_from("a.map", map.data)->actors;
    assert_null(liquids->material);
    assert_string_equal(carom_shape_describe(liquids->shape)->parts[1].material, "*lava");
}

/// A metre's cube at `x` metres, with `flags` after the numbers of each face.
static void flagged(draft *map, double x, const char *texture, const char *flags) {
    draft plain = {0};
    box(&plain, V(32 * x, 0, 0), V(32 * x + 32, 32, 32), texture, texture);
    for (const char *line = plain.data; *line; line += strcspn(line, "\n") + 1)
        draft_print(map, "%.*s %s\n", (int)strcspn(line, "\n"), line, *line == '(' ? flags : "");
}

TEST(the_flags_of_quake_2_say_what_a_brush_holds) {
    static const char *const cases[][3] = {{"0 0 0", "block"},
                                           {"134217728 0 0", "block"}, // Detail.
                                           {"2 32 0", "block"},        // A window.
                                           {"33 0 0", "block"},        // Water that is solid too.
                                           {"32", "block"},            // Hexen 2's one number.
                                           {"196608 128 0", "block", "unseen"},
                                           {"65536 0 0", "block", "unseen"},
                                           {"1 4 0", "block", "unseen"}, // Sky.
                                           {"32 8 0", "overlap"},
                                           {"8 1 200", "overlap"},
                                           {"268435472 40 0 255 0 0", "overlap"},
                                           {"64 0 0", "ignore"},
                                           {"131072 128 0", "marker"},
                                           {"0 256 0", "marker"},
                                           {"16777216 0 0", "marker"}};
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++) {
        draft map = {0};
        draft_print(&map, "{\n'classname' 'a'\n");
        flagged(&map, 0, "e1u1/any", cases[i][0]);
        draft_print(&map, "}\n");
        const carom_level_info *level = level_from("a.map", map.data);
        assert_string_equal(list_actors(level) + strlen("a:"), cases[i][1]);
        assert_int_equal(level->actors->hidden, cases[i][2] != NULL);
    }
    draft map = {0};
    draft_print(&map, "{\n'classname' 'worldspawn'\n");
    flagged(&map, 0, "e1u1/water4", "32 8 0");
    flagged(&map, 2, "e1u1/floor", "");
    flagged(&map, 4, "e1u1/fog", "64 0 0");
    draft_print(&map, "}\n");
    entity(&map, "'classname' 'func_areaportal'", "e1u1/trigger", 256);
    const carom_level_info *level = level_from("a.map", map.data);
    assert_string_equal(
        list_actors(level),
        "worldspawn:block worldspawn:ignore worldspawn:overlap func_areaportal:marker");
    assert_bounds(bounds_of_actor(level->actors), (carom_bounds){{2, 0, -1}, {3, 1, 0}}, 0);
    assert_near(enclosed_volume(level->actors[1].model), 1, 1e-12);
    assert_string_equal(level->actors[2].material, "e1u1/water4");
}

#define LAYER "'classname' 'func_group' '_tb_type' '_tb_layer' "
#define OMITTED " '_tb_layer_omit_from_export' '1'"

TEST(a_layer_that_is_omitted_from_export_is_left_out_with_all_that_is_in_it) {
    for (int omit_default = 0; omit_default < 2; omit_default++) {
        draft map = {0};
        entity(&map, omit_default ? "'classname' 'worldspawn'" OMITTED : "'classname' 'worldspawn'",
               "wall", 0);
        entity(&map, "'classname' 'loose'", NULL, 0);
        entity(&map, LAYER "'_tb_name' 'Notes' '_tb_id' '1'" OMITTED, "wall", 64);
        entity(&map, "'classname' 'func_group' '_tb_name' 'Old' '_tb_id' '2' '_tb_layer' '1'",
               "wall", 128);
        entity(&map, "'classname' 'func_door' '_tb_group' '2'", "wall", 192);
        entity(&map, LAYER "'_tb_name' 'Yard' '_tb_id' '3'", "wall", 256);
        entity(&map, "'classname' 'light' '_tb_layer' '3'", NULL, 0);
        assert_string_equal(list_actors(level_from("a.map", map.data)),
                            omit_default
                                ? "worldspawn:marker func_group:block light:marker"
                                : "worldspawn:block loose:marker func_group:block light:marker");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(brushes_are_in_metres_with_y_up_and_each_face_has_its_texture),
        cmocka_unit_test(the_class_and_the_textures_say_how_an_entity_collides),
        cmocka_unit_test(a_marker_has_its_origin_its_facing_its_group_and_its_keys_as_text),
        cmocka_unit_test(a_brush_is_the_space_behind_all_its_planes),
        cmocka_unit_test(a_map_loads_the_same_however_it_was_saved),
        cmocka_unit_test(a_degenerate_brush_is_left_out_with_a_warning_that_names_its_line),
        cmocka_unit_test(a_bad_map_is_rejected_with_its_line_and_cause),
        cmocka_unit_test(the_brushes_of_a_group_have_that_group_as_their_parent),
        cmocka_unit_test(an_entity_stands_at_its_origin_brush_which_does_not_collide),
        cmocka_unit_test(liquids_of_several_kinds_leave_the_material_to_each_brush),
        cmocka_unit_test(the_flags_of_quake_2_say_what_a_brush_holds),
        cmocka_unit_test(a_layer_that_is_omitted_from_export_is_left_out_with_all_that_is_in_it),
    };
    return cmocka_run_group_tests(tests, scratch_create, levels_remove);
}
