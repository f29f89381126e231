// Seeing into levels: scenes written in Lua, and what is drawn and picked in them.
#include "cli/program.h"
#include "host/run.h"
#include "math/linear.h"
#include "viewer/render/surface.h"
#include "viewer/scene/sight.h"
#include "viewer/screenshot.h"
#include "viewer/viewer.h"
#include <stb_image.h>
#include <string.h>

enum { WIDTH = 400, HEIGHT = 260 };
enum { RED, GREEN, BLUE };

static const carom_rect whole = {0, 0, WIDTH, HEIGHT};

static carom_run *run;
static carom_cursor *cursor;
static carom_view view;
static uint8_t picture[HEIGHT][WIDTH][3];

/// A red player on a green floor, in a closed blue room of 12 by 3 by 12 m. Their ids are 1 to 3.
#define ROOM                                                                                       \
    PRELUDE                                                                                        \
    "local player = world:spawn { name = 'player', type = 'dynamic', movement = 'walk', "          \
    "  shape = shape.capsule(0.4, 1.8), position = { 0, 0.9, 0 }, color = '#ff0000', "             \
    "  acceleration = { 0, -20, 0 } } "                                                            \
    "world:spawn { name = 'floor', shape = shape.box { 12, 1, 12 }, "                              \
    "  position = { 0, -0.5, 0 }, color = '#00ff00' } "                                            \
    "local parts = { { shape = shape.box { 12.4, 0.2, 12.4 }, position = { 0, 3.1, 0 } } } "       \
    "for side = -6.1, 6.1, 12.2 do "                                                               \
    "  parts[#parts + 1] = { shape = shape.box { 0.2, 3, 12 }, position = { side, 1.5, 0 } } "     \
    "  parts[#parts + 1] = { shape = shape.box { 12, 3, 0.2 }, position = { 0, 1.5, side } } "     \
    "end "                                                                                         \
    "world:spawn { name = 'room', shape = shape.compound(parts), color = '#0000ff', "              \
    "  layer = 'walls' } "
#define FOLLOWED "carom.camera { follow = player, offset = { 2, 7, 8 } } "

static carom_run *play(const char *script, uint64_t ticks, const char *test) {
    save("a.lua", "%s", script);
    carom_run_def def = carom_run_def_default();
    def.script = "a.lua";
    def.test = test;
    def.history = true;
    carom_run *played = carom_run_create(&def);
    while (carom_run_tick(played) < ticks && carom_run_step(played) == CAROM_RUN_PLAYING) continue;
    if (!test && carom_run_error(played)) fail_msg("%s", carom_run_error(played));
    return played;
}

static void look_at(const char *script, uint64_t ticks, const char *test) {
    run = play(script, ticks, test);
    cursor = carom_cursor_create(carom_run_history(run));
    view = carom_view_default(1);
    assert_ok(carom_cursor_seek(cursor, carom_run_tick(run), &view.frame, NULL));
    carom_view_compose(&view, whole);
}

static int look_away(void **state) {
    carom_view_release(&view);
    carom_cursor_destroy(cursor);
    carom_run_destroy(run);
    view = (carom_view){0}, cursor = NULL, run = NULL;
    return leave_scratch(state);
}

static void load_picture(carom_status status, const carom_error *error) {
    if (status != CAROM_OK && strstr(error->message, "OpenGL 3.3 is not available")) skip();
    if (status != CAROM_OK) fail_msg("%s", error->message);
    int width = 0, height = 0;
    uint8_t *pixels = stbi_load("a.png", &width, &height, &(int){0}, 3);
    assert_true(pixels && width == WIDTH && height == HEIGHT);
    memcpy(picture, pixels, sizeof picture);
    stbi_image_free(pixels);
}

static void take_picture(void) {
    carom_surface surface;
    carom_renderer renderer;
    carom_error error;
    carom_sketch_release(&view.sketch); // Its meshes were in a context that is gone.
    carom_status status = carom_surface_open_hidden(&surface, WIDTH, HEIGHT, &error);
    if (status == CAROM_OK) {
        assert_ok(carom_renderer_start(&renderer, true, &error));
        status = carom_screenshot_view(&renderer, &view, WIDTH, HEIGHT, NULL, "a.png", &error);
        carom_surface_close(&surface);
    }
    load_picture(status, &error);
}

static carom_xy pixel_of(carom_vec point) {
    carom_xy at;
    assert_true(carom_lens_project(&view.sketch.lens, point, &at));
    assert_true(at.x >= 0 && at.x < WIDTH && at.y >= 0 && at.y < HEIGHT);
    return at;
}

static const uint8_t *color_at(double x, double y, double z) {
    carom_xy at = pixel_of((carom_vec){x, y, z});
    return picture[(int)at.y][(int)at.x];
}

/// Whether one channel is over twice each of the others.
static bool is_pure(const uint8_t rgb[3], int channel) {
    return rgb[channel] > 2 * rgb[(channel + 1) % 3] && rgb[channel] > 2 * rgb[(channel + 2) % 3];
}

/// Whether it has that hue and saturation, under any light.
static bool is_shade_of(const uint8_t rgb[3], carom_ink ink) {
    carom_vec wanted = {ink & 0xff, ink >> 8 & 0xff, ink >> 16 & 0xff};
    return carom_angle((carom_vec){rgb[0], rgb[1], rgb[2]}, wanted) < 4;
}

static uint64_t seen_at(double x, double y, double z) {
    carom_view_compose(&view, whole);
    const carom_frame_actor *actor =
        carom_view_surface_at(&view, pixel_of((carom_vec){x, y, z})).actor;
    return actor ? actor->motion.id : 0;
}

/// Wherever five lines of sight about a pixel end on one actor of ROOM, the pixel has its colour.
static void check_picture_against_sight(void) {
    carom_sight sight = carom_sight_open(&view, CAROM_VEC_ZERO, CAROM_VEC_ZERO, INFINITY);
    int counts[3] = {0}, wrong = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i += 97) {
        int x = i % WIDTH, y = i / WIDTH;
        const carom_frame_actor *seen[5];
        bool same = true;
        for (int k = 0; k < 5; k++) {
            carom_vec from, to;
            carom_xy at = {(float)(x + 8 * ((k == 1) - (k == 2))),
                           (float)(y + 8 * ((k == 3) - (k == 4)))};
            carom_lens_ray(&view.sketch.lens, at, &from, &to);
            seen[k] = carom_sight_along(&sight, from, to, 0).actor;
            same &= seen[k] == seen[0];
        }
        if (!same || !seen[0] || seen[0]->motion.id == 1) continue;
        int channel = (int)seen[0]->motion.id - 1, other = GREEN + BLUE - channel;
        wrong += is_pure(picture[y][x], other);
        counts[channel] += is_pure(picture[y][x], channel);
    }
    carom_sight_close(&sight);
    assert_in_range(wrong, 0, 3); // The edge of a wall can slip between five lines.
    assert_true(counts[GREEN] > 40 && counts[BLUE] > 40);
}

TEST(a_roof_is_cut_away_from_the_actor_followed_and_its_floor_is_not) {
    look_at(ROOM FOLLOWED, 1, NULL);
    take_picture();
    assert_true(is_pure(color_at(0.15, 0.9, 0.3), RED));
    assert_true(is_pure(color_at(1.5, 0, 1.5), GREEN));
    assert_true(is_pure(color_at(-4.5, 3.2, -2.5), BLUE));
    check_picture_against_sight();
    view.shows[CAROM_SHOW_CUTAWAY] = false;
    take_picture();
    assert_true(is_pure(color_at(1.5, 0, 1.5), BLUE));
}

TEST(nothing_is_cut_while_the_actor_is_in_plain_sight) {
    look_at(ROOM "world:spawn { shape = shape.box { 1, 3, 1 }, position = { 1.2, 1.5, 2 } } "
                 "carom.camera { follow = player, offset = { 0, 1, 5 } }",
            1, NULL);
    assert_int_equal(seen_at(1.2, 1.5, 2.5), 4);
    assert_true(view.sketch.cuts.holes[0].radius == 0);
}

TEST(a_mover_in_the_way_is_cut_too_and_an_actor_round_the_eye_is_not_drawn) {
    look_at(ROOM "world:spawn { type = 'dynamic', shape = shape.box { 3, 2.6, 0.5 }, "
                 "  position = { 0, 1.4, 2 } } "
                 "carom.camera { follow = player, offset = { 0, 0.5, 5 } }",
            1, NULL);
    assert_int_equal(seen_at(0, 0.9, 0), 1);
    view.camera.steered = true;
    view.camera.distance = 0.1;
    assert_int_equal(seen_at(0, 0.3, -6), 3);
}

TEST(a_player_is_not_cut_away_from_a_pivot_that_is_followed_inside_it) {
    look_at(ROOM "local rig = world:spawn { position = { 0, 1, 0 } } "
                 "carom.camera { follow = rig, offset = { 0, 1, 4 } }",
            1, NULL);
    assert_int_equal(seen_at(0, 1, 0), 1);
    assert_true(view.sketch.cuts.holes[0].radius == 0);
}

TEST(a_section_plane_opens_a_building_along_any_axis) {
    look_at(ROOM "carom.camera { position = { 3, 14, 12 }, target = { 0, 0, 0 } }", 1, NULL);
    assert_int_equal(seen_at(2, 0, 2), 3);
    view.shows[CAROM_SHOW_SECTION] = true;
    view.section.at = 2.5;
    take_picture();
    assert_true(is_pure(color_at(2, 0, 2), GREEN));
    assert_true(is_pure(color_at(2, 1.5, -6), BLUE));
    check_picture_against_sight();
    view.section = (carom_section){.axis = 0, .at = -1, .flipped = true};
    assert_int_equal(seen_at(3, 3.2, 0), 3);
    assert_int_equal(seen_at(-5, 3.2, 0), 0);
}

TEST(actors_are_hidden_and_isolated_by_id_name_or_layer_with_their_children) {
    look_at(ROOM "world:spawn { parent = player, shape = shape.box(0.6), position = { 2, 0, 0 }, "
                 "  collision = 'ignore' } "
                 "carom.camera { position = { 3, 14, 12 }, target = { 0, 0, 0 } }",
            1, NULL);
    carom_groups_toggle(&view.hiding.hidden, carom_group_of_layer("walls"));
    assert_int_equal(seen_at(2, 0.9, 0), 4);
    carom_groups_toggle(&view.hiding.hidden, carom_group_of_name("player"));
    assert_int_equal(seen_at(2, 0.9, 0), 2);
    assert_int_equal(view.hidden_count, 3);
    carom_hiding_clear(&view.hiding);
    carom_groups_toggle(&view.hiding.isolated, carom_group_of_actor(1));
    assert_int_equal(seen_at(2, 0.9, 0), 4);
    assert_int_equal(seen_at(-3, 0, 3), 0);
}

TEST(among_thousands_of_statics_the_player_keeps_its_label_and_a_click_finds_its_silhouette) {
    look_at(ROOM
            "for i = 1, 2500 do "
            "  world:spawn { name = 'rock' .. i, shape = shape.box(1), position = { i, -9, 900 } } "
            "end carom.camera { position = { 2, 8, 8 }, target = { 0, 1, 0 } }",
            1, NULL);
    carom_xy middle = pixel_of((carom_vec){0, 0.9, 0}), head = pixel_of((carom_vec){0, 1.8, 0});
    assert_int_equal(carom_view_pick(&view, middle, 0), 1);
    assert_int_equal(carom_view_pick(&view, middle, 1), 3);
    take_picture();
    assert_in_range(color_at(0, 0.9, 0)[RED], 60, 160);
    int letters = 0;
    for (int i = 0; i < 60 * 30; i++)
        letters += picture[(int)head.y - 32 + i / 60][(int)head.x - 30 + i % 60][GREEN] > 160;
    assert_in_range(letters, 40, 400);
}

/// Slopes that face the camera, at 30, 50 and 90 degrees, with their middles at x = -3, 0 and 3.
#define RAMPS                                                                                      \
    PRELUDE "local parts = {} "                                                                    \
            "for i, degrees in ipairs { 30, 50, 90 } do "                                          \
            "  parts[i] = { shape = shape.box { 2, 0.02, 2 }, position = { 3 * i - 6, 0, 0 }, "    \
            "    rotation = { degrees, 0, 0 }, material = ({ 'ice', 'mud' })[i] } "                \
            "end "                                                                                 \
            "world:spawn { shape = shape.compound(parts), material = 'ice', visible = false } "    \
            "carom.camera { position = { 0.3, 5, 6 }, target = { 0.3, 0, 0 } } "

TEST(slopes_are_judged_by_the_walkers_own_limit_even_on_what_is_not_drawn) {
    look_at(RAMPS "local walker = world:spawn { type = 'dynamic', movement = 'walk', "
                  "  position = { 0, 50, 0 } } "
                  "world:after(0.01, function() walker.max_slope = 55 end)",
            2, NULL);
    view.coloring = CAROM_COLOR_BY_SLOPE;
    take_picture();
    assert_true(is_shade_of(color_at(0.3, 0, 0), CAROM_INK_WALKABLE));
    assert_ok(carom_cursor_seek(cursor, 0, &view.frame, NULL));
    take_picture();
    assert_true(is_shade_of(color_at(-3.3, 0, 0), CAROM_INK_WALKABLE));
    assert_true(is_shade_of(color_at(0.3, 0, 0), CAROM_INK_STEEP));
    assert_true(is_shade_of(color_at(3.3, 0.3, 0), CAROM_INK_WALL));
}

TEST(each_material_has_the_colour_that_the_legend_gives_it) {
    save("m.obj", "v 0 2 -2\nv 2 2 -2\nv 0 2 -4\nv -2 2 -2\n"
                  "usemtl mud\nf 1 2 3\nusemtl tin\nf 1 3 4\n");
    look_at(RAMPS
            "local model = carom.model 'm.obj' "
            "world:spawn { model = model, shape = model:shape 'mesh', position = { 0, -1, 0 } }",
            0, NULL);
    view.coloring = CAROM_COLOR_BY_MATERIAL;
    take_picture();
    carom_palette *palette = &view.sketch.palette;
    assert_int_equal(palette->names.count, 3);
    assert_true(is_shade_of(color_at(-3.3, 0, 0), carom_palette_ink(palette, "ice")));
    assert_true(is_shade_of(color_at(0.3, 0, 0), carom_palette_ink(palette, "mud")));
    assert_true(is_shade_of(color_at(3.3, 0.3, 0), carom_palette_ink(palette, "ice")));
    assert_true(is_shade_of(color_at(0.5, 1, -2.5), carom_palette_ink(palette, "mud")));
    assert_true(is_shade_of(color_at(-0.5, 1, -2.5), carom_palette_ink(palette, "tin")));
    assert_string_equal(carom_view_surface_at(&view, pixel_of((carom_vec){-0.5, 1, -2.5})).material,
                        "tin");
}

TEST(walls_out_of_the_sun_differ_and_decor_can_be_seen_through_however_many_are_flush) {
    look_at(ROOM "for i = 1, 9 do "
                 "  world:spawn { shape = shape.box { 1, 1, 0.1 }, position = { -3.2, 1, -2 }, "
                 "    collision = 'ignore', color = '#ff0000' } "
                 "end carom.camera { position = { 0.6, 1.5, 3 }, target = { -5, 1.5, -6 } }",
            1, NULL);
    take_picture();
    assert_in_range(color_at(-5.5, 2.5, -6)[BLUE] - color_at(-6, 2.5, -5.5)[BLUE], 15, 99);
    assert_true(color_at(-3.2, 1, -2)[BLUE] > 50 && color_at(-3.2, 1, -2)[RED] > 40);
}

/// Whether one of the triangles that are marked has the point on it. Returns how many are.
static size_t count_marked(carom_vec point) {
    size_t count = 0;
    bool holds = false;
    for (size_t i = 0; i < view.sketch.batches.count; i++) {
        const carom_batch *batch = &view.sketch.batches.items[i];
        for (size_t k = 0; batch->mesh.kind == CAROM_MESH_TRIANGLE &&
                           k < batch->instances[CAROM_PASS_GLASS].count;
             k++) {
            const carom_instance *marked = &batch->instances[CAROM_PASS_GLASS].items[k];
            carom_vec columns[4];
            for (int c = 0; c < 4; c++)
                columns[c] =
                    (carom_vec){marked->rows[0][c], marked->rows[1][c], marked->rows[2][c]};
            carom_mat axes = {columns[0], columns[1],
                              carom_normalized(carom_cross(columns[0], columns[1]))};
            carom_mat inverse = carom_mat_inverse(&axes);
            carom_vec local = carom_mat_apply(
                &inverse, carom_sub(point, carom_add(columns[3], view.sketch.lens.eye)));
            holds |= local.x > -1e-3 && local.y > -1e-3 && local.x + local.y < 1.001 &&
                     fabs(local.z) < 2e-3;
            count++;
        }
    }
    return holds ? count : 0;
}

TEST(the_triangle_that_is_marked_is_the_one_that_holds_the_contact) {
    look_at(
        PRELUDE
        "local grounds = { "
        "  shape.heightfield { heights = { { 0, 0.1, 0, 0 }, { 0.1, 0, 0.2, 0 }, { 0, 0.2, 0, 0.1 "
        "} }, "
        "    size = { 4, 1, 4 } }, "
        "  shape.mesh { vertices = { { -2, 0, -2 }, { 2, 0, -2 }, { 2, 0.3, 2 }, { -2, 0, 2 } }, "
        "    triangles = { { 1, 2, 3 }, { 1, 3, 4 } } }, "
        "  shape.compound { { shape = shape.box(0.1), position = { 0, -3, 0 } }, "
        "    { shape = shape.box { 4, 0.2, 4 }, rotation = { 5, 30, 0 } } } } "
        "local ground = world:spawn { type = 'dynamic', movement = 'push', position = { 0.1, 0, 0 "
        "} } "
        "local ball = world:spawn { type = 'dynamic', movement = 'stop', shape = "
        "shape.sphere(0.05) } "
        "world:on('tick', function() "
        "  ground.scale = { 1, 1, 1 } "
        "  ground.shape = grounds[world.tick % 3 + 1] "
        "  if world.tick % 3 == 1 then ground.scale = { -1.5, 1, 1 } end "
        "  ball.position = { math.random() * 2 - 1, 2, math.random() * 2 - 1 } "
        "  ball.velocity = { 0, -300, 0 } "
        "end)",
        60, NULL);
    view.shows[CAROM_SHOW_TRIANGLES] = true;
    for (uint64_t tick = 1; tick <= 60; tick++) {
        assert_ok(carom_cursor_seek(cursor, tick, &view.frame, NULL));
        carom_frame frame = *view.frame;
        frame.events.count = 0; // The hit would mark it a second time.
        view.frame = &frame;
        carom_view_compose(&view, whole);
        const carom_frame_motion *ball = &carom_frame_find(&frame, 2)->motion;
        assert_true(ball->contacts.count > 0);
        bool is_box = ball->contacts.items[0].surface.part == 2;
        assert_int_equal(count_marked(ball->contacts.items[0].point),
                         is_box ? 2 : ball->contacts.count);
    }
}

TEST(a_failed_test_has_its_actors_and_their_closest_approach_in_sight_even_indoors) {
    look_at(ROOM "local coin = world:spawn { name = 'coin', shape = shape.sphere(0.3), "
                 "  position = { 2, 0.9, 1.5 }, collision = 'overlap' } "
                 "player.velocity = { 2, 0, 0 } "
                 "carom.camera { position = { 90, 9, 0 }, target = { 99, 0, 0 } } "
                 "carom.test('t', function(t) "
                 "  t:expect(player, 'overlap_begin', { other = coin, within = 2 }) end)",
            999, "t");
    const carom_frame_note *failure = carom_failure_in(view.frame);
    assert_non_null(failure);
    assert_near(failure->blame.gap, 1.5 - 0.4 - 0.3, 1e-3);
    carom_view_focus(&view, carom_run_history(run), failure->blame, NULL, whole, 0);
    assert_true(view.selected[0] == 1 && view.selected[1] == 4);
    assert_int_equal(seen_at(4, 0.9, 0), 1);
    assert_int_equal(carom_view_pick(&view, pixel_of((carom_vec){2, 0.9, 1.5}), 0), 4);
    (void)pixel_of((carom_vec){0, 0.9, 0}); // Where its trail begins.

    carom_error error;
    carom_picture_options options = {.width = WIDTH, .height = HEIGHT};
    load_picture(carom_viewer_screenshot_tick(carom_run_history(run), CAROM_LAST_TICK, &options,
                                              "a.png", &error),
                 &error);
    assert_true(is_shade_of(color_at(2, 0.9, 0.4), CAROM_INK_APPROACH));
    assert_true(is_shade_of(color_at(2, 0.9, 1.2), CAROM_INK_APPROACH));
}

TEST(only_what_differs_has_a_ghost_even_when_an_added_actor_shifts_the_ids) {
    carom_run *other =
        play(PRELUDE "world:spawn { shape = shape.box(1), position = { 0, 9, 0 } } " SCENE
                     "ball.velocity = { 5, 0, 0 }",
             9, NULL);
    look_at(SCENE, 9, NULL);
    view.rival = "b.carom";
    carom_view_recall(&view, carom_run_history(run), carom_run_history(other));
    carom_view_compose(&view, whole);
    size_t ghosts = 0;
    for (size_t i = 0; i < view.sketch.batches.count; i++)
        ghosts += view.sketch.batches.items[i].instances[CAROM_PASS_VEIL].count;
    assert_int_equal(ghosts, 2);
    carom_recent_clear(&view.ghost);
    carom_run_destroy(other);
}

TEST(a_map_shows_through_roofs_with_any_number_of_cells_and_its_pins_can_be_clicked) {
    enum { SIDE = 500 };
    static carom_vec cells[SIDE * SIDE];
    const double cell = 12.0 / SIDE;
    for (int x = 0; x < SIDE; x++)
        for (int z = 0; z < SIDE; z++)
            cells[x * SIDE + z] = (carom_vec){(x + 0.5) * cell - 6, 0, (z + 0.5) * cell - 6};
    const carom_coverage_mark marks[] = {{"fall", "It fell.", .position = {-3, 0, 3}},
                                         {"trap", "It stuck.", .position = {-3, 0, 3}}};
    const size_t half = CAROM_COUNT_OF(cells) / 2;
    carom_coverage coverage = {cell, {cells, half}, {cells + half, half}, .marks = {marks, 2}};
    look_at(ROOM, 0, NULL);
    view.coverage = &coverage;
    carom_view_fit_map(&view, whole);
    take_picture();
    assert_true(is_shade_of(color_at(-3, 0, -3), CAROM_INK_REACHED));
    assert_true(is_shade_of(color_at(3, 0, -3), CAROM_INK_UNREACHED));
    size_t areas[3] = {0};
    for (int y = 0; y < HEIGHT; y += 2)
        for (int x = 0; x < WIDTH; x += 2)
            areas[carom_view_pin_at(&view, (carom_xy){(float)x, (float)y})]++;
    assert_in_range(areas[1], 80, 250);
    assert_in_range(areas[2], 80, 250);
}

TEST(a_touched_face_is_cut_away_with_its_wall) {
    look_at(ROOM FOLLOWED
            "player.acceleration, player.position = { 0, 0, 0 }, { 0, 1, 0 } "
            "world:spawn { type = 'dynamic', movement = 'stop', shape = shape.sphere(0.1), "
            "  position = { 5, 2.85, 5 }, acceleration = { 0, 20, 0 } }",
            10, NULL);
    assert_int_equal(carom_frame_find(view.frame, 4)->motion.contacts.count, 1);
    view.shows[CAROM_SHOW_TRIANGLES] = true;
    take_picture();
    assert_true(is_pure(color_at(0.15, 0.9, 0.3), RED));
    assert_true(is_pure(color_at(-0.9, 0, -1), GREEN));
}

#define LOOKING(test) cmocka_unit_test_setup_teardown(test, enter_scratch, look_away)

int main(void) {
    const struct CMUnitTest tests[] = {
        LOOKING(a_roof_is_cut_away_from_the_actor_followed_and_its_floor_is_not),
        LOOKING(nothing_is_cut_while_the_actor_is_in_plain_sight),
        LOOKING(a_mover_in_the_way_is_cut_too_and_an_actor_round_the_eye_is_not_drawn),
        LOOKING(a_player_is_not_cut_away_from_a_pivot_that_is_followed_inside_it),
        LOOKING(a_section_plane_opens_a_building_along_any_axis),
        LOOKING(actors_are_hidden_and_isolated_by_id_name_or_layer_with_their_children),
        LOOKING(
            among_thousands_of_statics_the_player_keeps_its_label_and_a_click_finds_its_silhouette),
        LOOKING(slopes_are_judged_by_the_walkers_own_limit_even_on_what_is_not_drawn),
        LOOKING(each_material_has_the_colour_that_the_legend_gives_it),
        LOOKING(walls_out_of_the_sun_differ_and_decor_can_be_seen_through_however_many_are_flush),
        LOOKING(the_triangle_that_is_marked_is_the_one_that_holds_the_contact),
        LOOKING(a_touched_face_is_cut_away_with_its_wall),
        LOOKING(a_failed_test_has_its_actors_and_their_closest_approach_in_sight_even_indoors),
        LOOKING(only_what_differs_has_a_ghost_even_when_an_added_actor_shifts_the_ids),
        LOOKING(a_map_shows_through_roofs_with_any_number_of_cells_and_its_pins_can_be_clicked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
