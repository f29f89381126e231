#include "levels.h"
#include "model/input/json.h"
#include "platform/folder.h"

#define V(x, y, z) ((carom_vec){x, y, z})
#define MAP "<map orientation='orthogonal' tilewidth='10' tileheight='10'>\n"
/// Tile 2 fills only the left fifth of its top half.
#define TILESET                                                                                    \
    "<tileset firstgid='1' tilewidth='10' tileheight='10'><tile id='1' class='moss'><objectgroup>" \
    "<object width='2' height='5'/></objectgroup></tile></tileset>\n"
#define SOLID "<properties><property name='collidable' type='bool' value='true'/></properties>"
#define OPEN "<properties><property name='collidable' type='bool' value='false'/></properties>"

static const char *saved(const char *name, const char *text) {
    draft file = {0};
    draft_print(&file, "%s", text);
    draft_double_quotes(&file);
    return scratch_text(name, file.data);
}

/// Tiled 1.8.2 wrote each of those files from the same map, with `tiled --export-map`.
TEST(every_encoding_that_tiled_saves_gives_the_same_level) {
    carom_folder_names names = {0};
    assert_int_equal(carom_folder_list("tests/model/level/saved", &names), 0);
    assert_int_equal(names.count, 13);
    for (size_t i = 0; i < names.count; i++) {
        char path[128];
        (void)snprintf(path, sizeof path, "tests/model/level/saved/%s", names.items[i]);
        const carom_level_info *want = load_level("assets/yard.tmx", NULL);
        assert_same_level(load_level(path, NULL), want);
    }
    carom_folder_names_free(&names);
}

TEST(a_tile_is_a_part_named_by_its_cell_and_made_of_its_class) {
    const carom_level_info *level = load_level("assets/yard.tmx", NULL);
    assert_string_equal(list_actors(level), "ground:block start:marker coin:overlap coin:overlap "
                                            "exit:overlap boulder:block things:ignore");
    assert_bounds(bounds_of_actor(level->actors), (carom_bounds){{0, -6, -0.5}, {16, 0, 0.5}}, 0);
    const struct {
        double x, y;
        const char *part, *material;
    } cases[] = {{2.5, -5, "2,5", "earth"},
                 {4.25, -4.75, "4,4", "ice"},
                 {7.25, -4.25, "7,4", "ice"},
                 {9.5, -2, "9,2", "plank"},
                 {5.5, -4, "5,4", "earth"}};
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++) {
        carom_hit hit = cast_at(level, V(cases[i].x, 1, 0), V(cases[i].x, -9, 0));
        assert_near(hit.point.y, cases[i].y, 1e-9);
        assert_string_equal(hit.material, cases[i].material);
        assert_string_equal(carom_shape_describe(level->actors[0].shape)->parts[hit.part].name,
                            cases[i].part);
    }
    assert_color(carom_model_describe(level->actors[0].model)->colors[0],
                 (carom_model_color){140, 100, 60, 255});
}

TEST(templates_lend_their_fields_and_properties_keep_their_types) {
    const carom_level_info *level = load_level("assets/yard.tmx", NULL);
    const carom_level_actor *coin = actor_named(level, "coin"), *door = actor_named(level, "exit");
    assert_vec_near(coin->transform.position, 8.5, -1.25, 0, 0);
    assert_ptr_equal(coin[0].shape, coin[1].shape);
    assert_string_equal(coin->parent, "things");
    assert_near(json_number_value(json_object_get(coin[0].data, "worth")), 5, 0);
    assert_near(json_number_value(json_object_get(coin[1].data, "worth")), 20, 0);
    assert_string_equal(carom_json_member_text(coin[1].data, "metal"), "gold");
    assert_true(json_is_false(json_object_get(door->data, "locked")));
    assert_near(json_number_value(json_object_get(door->data, "key")), coin[1].id, 0);
    assert_string_equal(carom_json_member_text(door->data, "note"),
                        "Well done.\nGo on to the \"caf\xc3\xa9\" & rest.");

    saved("set.tsj",
          "{'type': 'tileset', 'tilewidth': 10, 'tileheight': 20, 'tiles': [{'id': 0, 'type': "
          "'barrel', 'properties': [{'name': 'hp', 'type': 'int', 'value': 3}]}]}");
    saved("thing.tj", "{'type': 'template', 'tileset': {'firstgid': 5, 'source': 'set.tsj'}, "
                      "'object': {'gid': 5}}");
    level = level_from("a.tmx",
                       MAP "<objectgroup><object template='thing.tj'><properties><property "
                           "name='loot' type='class'><properties><property name='id' value='007'/>"
                           "</properties></property></properties></object></objectgroup></map>");
    assert_string_equal(list_actors(level), "barrel:overlap");
    assert_bounds(bounds_of_actor(level->actors), (carom_bounds){{0, 0, -0.5}, {1, 2, 0.5}}, 0);
    assert_near(json_number_value(json_object_get(level->actors[0].data, "hp")), 3, 0);
    assert_string_equal(
        carom_json_member_text(json_object_get(level->actors[0].data, "loot"), "id"), "007");
}

TEST(each_flip_of_a_tile_takes_its_collision_along) {
    // By the three top bits of the gid: X, Y and diagonal.
    static const carom_bounds wanted[] = {{{0, -0.5}, {0.2, 0}},  {{0, -0.2}, {0.5, 0}},
                                          {{0, -1}, {0.2, -0.5}}, {{0, -1}, {0.5, -0.8}},
                                          {{0.8, -0.5}, {1, 0}},  {{0.5, -0.2}, {1, 0}},
                                          {{0.8, -1}, {1, -0.5}}, {{0.5, -1}, {1, -0.8}}};
    for (unsigned flips = 0; flips < 8; flips++) {
        draft map = {0};
        draft_print(
            &map,
            MAP TILESET
            "<layer width='1' height='1'><data encoding='csv'>%u</data></layer>"
            "<objectgroup><object gid='%u' y='20' width='20' height='20'/></objectgroup></map>",
            flips << 29 | 2, (flips & 6) << 29 | 2);
        const carom_level_info *level = level_from("a.tmx", map.data);
        assert_string_equal(list_actors(level), "tiles:block moss:block");
        carom_bounds tile = wanted[flips], object = wanted[flips & 6];
        tile.min.z = object.min.z = -0.5, tile.max.z = object.max.z = 0.5;
        assert_bounds(bounds_of_actor(&level->actors[0]), tile, 1e-12);
        assert_bounds(
            bounds_of_actor(&level->actors[1]),
            (carom_bounds){carom_mul(object.min, V(2, 2, 1)), carom_mul(object.max, V(2, 2, 1))},
            1e-12);
    }
}

TEST(an_object_turns_about_its_anchor_and_stands_at_the_middle_of_its_bounds) {
    const char *text = MAP TILESET
        "<tileset firstgid='9' objectalignment='center' tilewidth='10' tileheight='10'/>"
        "<objectgroup offsetx='100'><object width='40' height='20' rotation='90'/>"
        "<object gid='1' width='40' height='20' rotation='90'/><object gid='9' width='40' "
        "height='20'/>"
        "<object rotation='45'><polygon points='0,0 10,10 -10,10 0,5'/></object>"
        "<object y='10' width='40' height='20'><ellipse/></object>"
        "<object><polyline points='0,0 10,0 10,-30'/></object><object "
        "width='30'/></objectgroup></map>";
    const double root = sqrt(2);
    const double wanted[][4] = {
        {8, -4, 10, 0},   {10, -4, 12, 0}, {8, -1, 12, 1}, {10 - root, -root, 10, 0},
        {10, -3, 14, -1}, {10, 0, 11, 3},  {10, 0, 13, 0}};
    const carom_model_options options[] = {
        {{1, 1, 1}, CAROM_UP_Y}, {{2, 3, 4}, CAROM_UP_Y}, {{2, 3, 2}, CAROM_UP_Z}};
    for (const carom_model_options *chosen = options; chosen < options + 3; chosen++) {
        const carom_level_info *level = load_level(saved("a.tmx", text), chosen);
        assert_int_equal(level->actor_count, CAROM_COUNT_OF(wanted));
        for (size_t i = 0; i < CAROM_COUNT_OF(wanted); i++) {
            const double *w = wanted[i];
            carom_bounds box = {{w[0], w[1], -0.5}, {w[2], w[3], 0.5}};
            if (chosen->up == CAROM_UP_Z)
                box = (carom_bounds){{w[0], -0.5, -w[3]}, {w[2], 0.5, -w[1]}};
            box = (carom_bounds){carom_mul(box.min, chosen->scale),
                                 carom_mul(box.max, chosen->scale)};
            assert_bounds(bounds_of_actor(&level->actors[i]), box, 1e-9);
            assert_near(carom_distance(level->actors[i].transform.position,
                                       carom_lerp(box.min, box.max, 0.5)),
                        0, 1e-9);
        }
    }
}

TEST(properties_and_the_names_of_layers_say_what_blocks) {
#define TILE "width='1' height='1'><data encoding='csv'>1</data>"
    const char *text = MAP TILESET
        "<layer name='sky' " TILE "</layer><layer name='Collisions' " TILE "</layer>"
        "<layer name='rock' " TILE SOLID "</layer><layer name='mist' " TILE OPEN "</layer>"
        "<group name='collision'><objectgroup name='walls'><object width='5'/>"
        "<object name='gap' width='5'>" OPEN "</object></objectgroup></group>"
        "<imagelayer name='picture'/><objectgroup name='things'><object width='5'/>"
        "<object class='coin' width='5'/><object width='5'>" SOLID "</object>"
        "<object name='spot'/></objectgroup></map>";
    const carom_level_info *level = level_from("a.tmx", text);
    assert_string_equal(list_actors(level),
                        "sky:ignore Collisions:block rock:block mist:ignore walls:block "
                        "gap:overlap things:ignore coin:overlap things:block spot:marker");
}

TEST(a_polygon_that_crosses_itself_keeps_its_edges_with_a_warning) {
    const carom_level_info *level =
        level_from("a.tmx", MAP
                   "<objectgroup name='collision'>\n<object><polygon points='0,0 20,10 20,0 0,20'/>"
                   "</object></objectgroup></map>");
    assert_int_equal(level->warning_count, 1);
    assert_non_null(strstr(level->warnings[0], "a.tmx:3: only the edges of a polygon collide"));
    assert_near(cast_at(level, V(-1, -1, 0), V(1, -1, 0)).distance, 1, 1e-9);
}

TEST(a_bad_tiled_map_is_rejected_with_its_line_and_cause) {
#define LAYER(data) MAP TILESET "<layer width='2' height='1'>\n<data " data "</data></layer></map>"
#define JSON "{'type': 'map', 'tilewidth': 8, 'tileheight': 8, 'properties': [], 'x': '{,[',\n"
    static const char *const cases[][2] = {
        {MAP "<objectgroup>\n<object x='1", ":3: the file is cut off inside its XML"},
        {MAP "<objectgroup>\n</layer></map>", ":3: the XML is broken: mismatched tag"},
        {JSON "'layers': [{'a'", ":2: the file is cut off inside its JSON"},
        {"<?xml version='1.0'?>\n<map orientation='isometric'/>", ":2: the map is isometric"},
        {JSON "'layers': [],\n'orientation': 'hexagonal'}", ":3: the map is hexagonal"},
        {MAP "<tileset firstgid='1' source='absent.tsx'/></map>", ":2: it needs the tileset "},
        {JSON "'tilesets': [\n{'source': 'absent.tsj'}]}", ":3: it needs the tileset "},
        {MAP "<objectgroup><object template='absent.tx'/></objectgroup></map>",
         ":2: it needs the template "},
        {MAP "<objectgroup><object gid='3'/></objectgroup></map>", ":2: no tileset has the tile 3"},
        {MAP "<objectgroup><object x='1,5'/></objectgroup></map>", ":2: '1,5' is not a number"},
        {MAP "<objectgroup><object x='1e30'/></objectgroup></map>", ":2: object: position.x is"},
        {MAP "<layer width='99999' height='99999'/></map>",
         ":2: the layers so far have 9999800001 cells; the limit is"},
        {LAYER("encoding='csv'>1,1,1"), ":4: this data has 3 tiles, and 2 by 1 needs 2"},
        {LAYER("encoding='csv'>1,x"), ":4: tile 2 of this data is not a tile's number"},
        {LAYER("encoding='base64'>?"), ":4: this data is not base64"},
        {LAYER("encoding='base64' compression='zlib'>AAAA"), ":4: this zlib data is damaged"},
        {LAYER("encoding='base64' compression='zstd'>AAAA"), ":4: this zstd data is damaged"},
        {LAYER("encoding='base64' compression='lzma'>AAAA"),
         ":4: the compression 'lzma' is not supported"},
        {"<map/>", ":1: the map needs a 'tilewidth'"},
        {"<tileset/>", ":1: this is not a Tiled map"},
        {"root:x:0:0", ":1: this is not a Tiled map"}};
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++)
        assert_level_rejected(saved("a.tmx", cases[i][0]), cases[i][1]);

    draft map = {0};
    draft_print(&map, MAP "<tileset firstgid='1'><tile id='0'><objectgroup>");
    for (int i = 0; i < 1001; i++) draft_print(&map, "<object width='1' height='1'/>");
    draft_print(
        &map,
        "</objectgroup></tile></tileset><layer width='1000' height='1'><data encoding='csv'>");
    for (int i = 0; i < 1000; i++) draft_print(&map, "1,");
    draft_print(&map, "</data></layer></map>");
    assert_level_rejected(saved("a.tmx", map.data),
                          ":2: the layer's tiles have 1001000 convex shapes");

    saved("loop.tx", "<template>\n<object template='loop.tx'/></template>");
    carom_error error;
    const char *path =
        saved("a.tmx", MAP "<objectgroup><object template='loop.tx'/></objectgroup></map>");
    assert_int_equal(carom_level_load(NULL, path, NULL, NULL, &(carom_level *){0}, &error),
                     CAROM_INVALID);
    assert_non_null(
        strstr(error.message, "loop.tx:2: this template is made from itself, in a cycle"));
}

TEST(a_list_property_is_a_list_of_its_values) {
    const char *const files[][2] = {
        {"a.tmx",
         MAP "<objectgroup><object><properties><property name='loot' type='list'><item type='int' "
             "value='3'/><item value='gem'/>"
             "<item type='class'><properties><property name='in' type='list'><item type='bool' "
             "value='true'/></property></properties></item></property></properties></object></"
             "objectgroup></map>"},
        {"a.tmj", "{'type': 'map', 'tilewidth': 8, 'tileheight': 8, 'layers': [{'objects': "
                  "[{'properties': [{'name': 'loot', 'type': 'list', 'value': [{'type': 'int', "
                  "'value': 3}, {'type': 'string', 'value': 'gem'}, "
                  "{'type': 'class', 'value': {'in': [{'type': 'bool', 'value': true}]}}]}]}]}]}"}};
    json_t *want = json_pack("{s:[f,s,{s:[b]}]}", "loot", 3.0, "gem", "in", 1);
    for (size_t i = 0; i < CAROM_COUNT_OF(files); i++)
        assert_true(json_equal(level_from(files[i][0], files[i][1])->actors->data, want));
    json_decref(want);
}

TEST(a_tile_that_keeps_its_aspect_is_centred_in_its_cell_or_its_object) {
    const carom_level_info *level = level_from(
        "a.tmx",
        MAP "<tileset firstgid='1' tilewidth='40' tileheight='20' tilerendersize='grid' "
            "fillmode='preserve-aspect-fit'><tile id='0'><objectgroup><object width='40' "
            "height='20'/></objectgroup></tile></tileset>"
            "<layer width='1' height='1'><data encoding='csv'>1</data></layer><objectgroup><object "
            "gid='1' y='20' width='80' height='20'/></objectgroup></map>");
    assert_bounds(bounds_of_actor(&level->actors[0]),
                  (carom_bounds){{0, -0.75, -0.5}, {1, -0.25, 0.5}}, 1e-12);
    assert_bounds(bounds_of_actor(&level->actors[1]), (carom_bounds){{2, -2, -0.5}, {6, 0, 0.5}},
                  1e-12);
}

TEST(a_tile_that_its_tileset_lacks_is_a_warning) {
    const carom_level_info *level = level_from(
        "a.tmx",
        MAP "<tileset firstgid='1' name='sheet' tilecount='4'/><tileset firstgid='11' name='props' "
            "tilecount='1'><tile id='7'><image source='a.png'/></tile></tileset>\n"
            "<layer width='4' height='1'><data encoding='csv'>4,5,11,18</data></layer></map>");
    assert_int_equal(level->warning_count, 2);
    assert_non_null(strstr(level->warnings[0], "a.tmx:3: the tileset 'sheet' has no tile 4"));
    assert_non_null(strstr(level->warnings[1], "a.tmx:3: the tileset 'props' has no tile 0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_that_tiled_saves_gives_the_same_level),
        cmocka_unit_test(a_tile_is_a_part_named_by_its_cell_and_made_of_its_class),
        cmocka_unit_test(templates_lend_their_fields_and_properties_keep_their_types),
        cmocka_unit_test(each_flip_of_a_tile_takes_its_collision_along),
        cmocka_unit_test(an_object_turns_about_its_anchor_and_stands_at_the_middle_of_its_bounds),
        cmocka_unit_test(properties_and_the_names_of_layers_say_what_blocks),
        cmocka_unit_test(a_polygon_that_crosses_itself_keeps_its_edges_with_a_warning),
        cmocka_unit_test(a_bad_tiled_map_is_rejected_with_its_line_and_cause),
        cmocka_unit_test(a_list_property_is_a_list_of_its_values),
        cmocka_unit_test(a_tile_that_keeps_its_aspect_is_centred_in_its_cell_or_its_object),
        cmocka_unit_test(a_tile_that_its_tileset_lacks_is_a_warning),
    };
    return cmocka_run_group_tests(tests, scratch_create, levels_remove);
}
