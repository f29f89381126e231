// Ways that need a turn in the air are found, so they give no false trap and no false "unreached".
#include "yard.h"

#define GOAL " --reach goal0"

/// Walls are added round the boxes, since to fly out of the bounds is to fall.
static void save_level(const carom_bounds *boxes, size_t count, const carom_vec *goal) {
    yard level = {.convex = true};
    yard_enclose(&level, (carom_vec){10, 0, 10}, &(feature){0});
    level.ground.count = 0;
    for (size_t i = 0; i < count; i++) yard_add_box(&level, "box", boxes[i]);
    if (goal)
        yard_add_box(&level, "goal",
                     (carom_bounds){*goal, carom_add(*goal, (carom_vec){0.2, 0.2, 0.2})});
    yard_save(&level, "a.obj");
    yard_free(&level);
}

/// Each line is a row of tiles. The start is at S, and "goal0" at G.
static void save_map(const char *rows) {
    carom_buffer tiles = {0}, objects = {0};
    int width = (int)strcspn(rows, "\n"), count = 0;
    for (const char *at = rows; *at; at++) {
        if (*at == '\n') continue;
        carom_buffer_format(&tiles, "%s%d", count ? "," : "", *at == '#');
        if (*at == 'S' || *at == 'G')
            carom_buffer_format(&objects, "<object name='%s' x='%d' y='%d' width='8' height='8'/>",
                                *at == 'S' ? "start" : "goal0", count % width * 16 + 4,
                                count / width * 16 + 8);
        count++;
    }
    save("a.tmx",
         "<map orientation='orthogonal' width='%d' height='%d' tilewidth='16' tileheight='16'>"
         "<tileset firstgid='1' name='t' tilewidth='16' tileheight='16' tilecount='1' columns='1'/>"
         "<layer name='collision' width='%d' height='%d'><data encoding='csv'>%s</data></layer>"
         "<objectgroup name='things'>%s</objectgroup></map>",
         width, count / width, width, count / width, tiles.bytes, objects.bytes);
    carom_buffer_free(&tiles);
    carom_buffer_free(&objects);
}

static void check_reached(const char *arguments, bool reached) {
    assert_has(shell("carom explore %s" GOAL NO_FILES, arguments)->out,
               reached ? " reached: " : " unreached: ");
}

/// Two floors side by side over nothing, with a wall between that juts out past them.
static void save_fin(double jut) {
    const carom_bounds boxes[] = {
        {{-2, -1, -2}, {-0.1, 0, 0}}, {{0.1, -1, -2}, {2, 0, 0}}, {{-0.1, -1, -5}, {0.1, 6, jut}}};
    save_level(boxes, CAROM_COUNT_OF(boxes), &(carom_vec){1.5, 0, -1.5});
}

TEST(it_jumps_round_a_corner_if_that_is_in_range) {
    save_fin(1);
    check_reached("a.obj --from -1,0,-1", true);
    save_fin(2);
    check_reached("a.obj --from -1,0,-1", false);
}

TEST(a_way_out_round_a_corner_is_no_trap) {
    // From the high floor it can drop to either side of the fin. Only the left has a step back up.
    carom_bounds boxes[] = {{{-5, -1, -5}, {2, 2, -2}},
                            {{-5, -1, -2}, {-0.1, 0, 0}},
                            {{0.1, -1, -2}, {2, 0, 0}},
                            {{-5, 0, -2}, {-4, 1, -1}},
                            {{-0.1, -1, -2}, {0.1, 6, 0.6}}};
    for (int traps = 0; traps < 2; traps++) {
        if (traps) boxes[4].max.z = 2.5;
        save_level(boxes, CAROM_COUNT_OF(boxes), NULL);
        assert_int_equal(
            count_of(shell("carom explore a.obj --from -2,2,-3" NO_FILES)->out, " trap: "), traps);
    }
}

TEST(it_drops_and_turns_back_under_a_ledge_with_no_jump) {
    const carom_bounds boxes[] = {{{-1.5, 4.2, -1.5}, {1.5, 4.5, 1.5}},
                                  {{-1.2, -1, -1.2}, {1.2, 0, 1.2}}};
    save_level(boxes, CAROM_COUNT_OF(boxes), &(carom_vec){0, 0, 0});
    check_reached("a.obj --from 0,4.5,0 --jump 0", true);
}

TEST(it_jumps_out_and_over_a_ledge_and_the_test_of_that_route_passes) {
    save_map("#.......#\n"
             "#.G.....#\n"
             "###.....#\n"
             "#.......#\n"
             "#.S.....#\n"
             "###.....#\n");
    check_reached("a.tmx --jump 2.2", false);
    assert_has(shell("carom explore a.tmx --jump 3.3" GOAL)->out, " reached: ");
    assert_status(shell("grep 'turn = true' carom-findings/*route*"), 0);
    assert_status(shell("carom test carom-findings/*route*" NO_FILES), 0);
}

TEST(it_steers_through_a_long_drop) {
    carom_buffer rows = {0};
    carom_buffer_add(&rows, "#S............#\n##............#\n");
    for (int i = 0; i < 25; i++) carom_buffer_add(&rows, "#.............#\n");
    carom_buffer_add(&rows, "#...........G.#\n#.........#####\n");
    save_map(rows.bytes);
    carom_buffer_free(&rows);
    check_reached("a.tmx", true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(it_jumps_round_a_corner_if_that_is_in_range),
        IN_SCRATCH(a_way_out_round_a_corner_is_no_trap),
        IN_SCRATCH(it_drops_and_turns_back_under_a_ledge_with_no_jump),
        IN_SCRATCH(it_jumps_out_and_over_a_ledge_and_the_test_of_that_route_passes),
        IN_SCRATCH(it_steers_through_a_long_drop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
