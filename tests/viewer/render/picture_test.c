// Pictures of frames built by hand.
#include "cli/program.h"
#include "record/rebuild.h"
#include "support/shapes.h"
#include "viewer/scene/view.h"
#include "viewer/viewer.h"
#include <stb_image.h>
#include <string.h>

enum { WIDTH = 480, HEIGHT = 240, KINDS = TEST_SHAPE_KINDS };

static const carom_rect whole = {0, 0, WIDTH, HEIGHT};
static const carom_rgba red = {255, 0, 0, 255};

typedef struct {
    uint8_t rgb[HEIGHT][WIDTH][3];
} picture;

static void take_picture(const carom_frame *frame, picture *taken) {
    carom_error error;
    carom_picture_options options = {.width = WIDTH, .height = HEIGHT};
    if (carom_viewer_screenshot(frame, &options, "a.png", &error) != CAROM_OK) {
        if (strstr(error.message, "OpenGL 3.3 is not available")) skip();
        fail_msg("%s", error.message);
    }
    int width = 0, height = 0;
    uint8_t *pixels = stbi_load("a.png", &width, &height, &(int){0}, 3);
    assert_true(pixels && width == WIDTH && height == HEIGHT);
    memcpy(taken, pixels, sizeof *taken);
    stbi_image_free(pixels);
}

static bool leans_to(const uint8_t rgb[3], int channel) {
    return rgb[channel] > 30 + rgb[(channel + 1) % 3] && rgb[channel] > 30 + rgb[(channel + 2) % 3];
}

/// One actor of each kind of shape, turned and, where it may be, stretched and mirrored.
static void line_up(carom_frame_actor actors[KINDS], carom_vec origin) {
    carom_shape *shapes[KINDS];
    test_shapes_of_every_kind(shapes);
    for (int i = 0; i < KINDS; i++) {
        actors[i] = carom_frame_actor_default((uint64_t)i + 1);
        actors[i].shape = shapes[i];
        actors[i].color = red;
        actors[i].motion.position =
            carom_add(origin, (carom_vec){i % 4 * 3 - 4.5, i < 4 ? 1.5 : -1.5, 0});
        if (i == CAROM_SHAPE_HEIGHTFIELD) continue;
        actors[i].motion.rotation = carom_quat_from_euler((carom_vec){20, 35, 10.0 * i});
        if (!carom_shape_describe(shapes[i])->round) actors[i].scale = (carom_vec){-1.2, 0.8, 1};
    }
}

static void release_all(carom_frame_actor actors[KINDS]) {
    for (int i = 0; i < KINDS; i++) carom_shape_release(actors[i].shape);
}

static carom_frame_camera camera_on(carom_vec origin) {
    return (carom_frame_camera){true, true, .position = carom_add(origin, (carom_vec){0, 3, 9}),
                                .target = origin};
}

/// 1 if the ray through a pixel meets a surface that is drawn, 0 if it meets none, and -1 if it
/// meets the flank of the heightfield, which is solid but is not drawn.
static int trace(const carom_rebuilt *rebuilt, const carom_lens *lens, int x, int y) {
    carom_cast ray = {0};
    carom_hit_list hits;
    carom_lens_ray(lens, (carom_xy){(float)x + 0.5F, (float)y + 0.5F}, &ray.from, &ray.to);
    assert_ok(carom_world_cast(rebuilt->world, &ray, &hits, NULL));
    if (hits.count == 0) return 0;
    const carom_frame_actor *first = carom_actor_user(rebuilt->world, hits.items[0].actor);
    bool is_terrain = first->motion.id == CAROM_SHAPE_HEIGHTFIELD + 1;
    return is_terrain && hits.items[0].normal.y <= 0 ? -1 : 1;
}

TEST(every_kind_of_shape_covers_the_pixels_whose_rays_hit_it_even_far_from_the_origin) {
    const carom_vec far = {9e6, -9e6, 9e6};
    carom_frame_actor actors[KINDS];
    line_up(actors, far);
    carom_frame frame = {.actors = {actors, KINDS}, .camera = camera_on(far)};
    static picture taken;
    take_picture(&frame, &taken);

    carom_camera camera = carom_camera_default();
    carom_camera_track(&camera, &frame);
    carom_lens lens = carom_camera_lens(&camera, whole);
    carom_rebuilt rebuilt;
    assert_ok(carom_rebuild(&frame, NULL, NULL, &rebuilt, NULL));
    static int hit[HEIGHT][WIDTH];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        hit[i / WIDTH][i % WIDTH] = trace(&rebuilt, &lens, i % WIDTH, i / WIDTH);
    int covered = 0;
    for (int y = 2; y < HEIGHT - 2; y++) {
        for (int x = 2; x < WIDTH - 2; x++) {
            bool is_clear = hit[y][x] >= 0; // Of any outline, where a pixel is a blend.
            for (int i = 0; i < 25; i++) is_clear &= hit[y + i / 5 - 2][x + i % 5 - 2] == hit[y][x];
            if (is_clear && leans_to(taken.rgb[y][x], 0) != hit[y][x])
                fail_msg("pixel %d, %d", x, y);
            covered += is_clear && hit[y][x];
        }
    }
    assert_in_range(covered, 5000, WIDTH * HEIGHT / 2);
    carom_rebuilt_release(&rebuilt);
    release_all(actors);
}

TEST(a_model_shows_its_own_colours_unless_the_actor_has_one) {
    const carom_vec square[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    carom_frame_actor actors[] = {carom_frame_actor_default(1), carom_frame_actor_default(2)};
    assert_ok(carom_look_create(carom_points_from(square, 4), (uint32_t[]){0, 1, 2, 0, 2, 3},
                                (carom_rgba[]){{0, 255, 0, 255}, {0, 0, 255, 255}}, 2,
                                &actors[0].look, NULL));
    assert_ok(carom_shape_sphere(NULL, 1, &actors[0].shape, NULL));
    actors[1].shape = actors[0].shape;
    actors[1].look = actors[0].look;
    actors[1].color = red;
    actors[1].motion.position.x = 3;
    static picture taken;
    take_picture(&(carom_frame){.actors = {actors, 2}, .camera = camera_on(CAROM_VEC_ZERO)},
                 &taken);
    assert_true(leans_to(taken.rgb[HEIGHT / 2 + 12][WIDTH / 2 + 12], 1));
    assert_true(leans_to(taken.rgb[HEIGHT / 2 - 12][WIDTH / 2 - 12], 2));
    assert_true(leans_to(taken.rgb[HEIGHT / 2][WIDTH / 2 + 92], 0));
    carom_look_release(actors[0].look);
    carom_shape_release(actors[0].shape);
}

TEST(without_opengl_a_test_still_runs_and_says_why_there_is_no_picture) {
    save("a_test.lua", SCENE "carom.test('fails', function(t) t:ok(false) end)");
    process *ended = assert_status(shell("SDL_VIDEO_EGL_DRIVER=no-such-library carom test"), 1);
    assert_has(ended->err, "no picture: OpenGL 3.3 is not available");
    assert_has(ended->out, "0 passed, 1 failed");
}

static int brightness_at(const picture *taken, const carom_lens *lens, carom_vec point) {
    carom_xy at;
    assert_true(carom_lens_project(lens, point, &at));
    return taken->rgb[(int)at.y][(int)at.x][0];
}

TEST(a_shadow_falls_in_the_same_place_in_a_scene_of_any_size) {
    carom_frame_actor actors[] = {carom_frame_actor_default(1), carom_frame_actor_default(2)};
    assert_ok(
        carom_shape_box(NULL, (carom_bounds){{-6, -1, -6}, {6, 0, 6}}, &actors[0].shape, NULL));
    assert_ok(carom_shape_sphere(NULL, 0.5, &actors[1].shape, NULL));
    actors[0].type = actors[1].type = CAROM_DYNAMIC; // A static floor would be ruled.
    const double sizes[] = {1e-2, 1, 1e6};
    for (size_t i = 0; i < CAROM_COUNT_OF(sizes); i++) {
        double size = sizes[i];
        actors[0].scale = actors[1].scale = (carom_vec){size, size, size};
        actors[1].motion.position.y = 3 * size;
        carom_frame frame = {.actors = {actors, 2},
                             .camera = {true, true, .position = {0, 9 * size, 9 * size}}};
        static picture taken;
        take_picture(&frame, &taken);
        carom_camera camera = carom_camera_default();
        carom_camera_track(&camera, &frame);
        carom_lens lens = carom_camera_lens(&camera, whole);
        // The sun lies toward (-0.42, 0.82, 0.4).
        int shaded = brightness_at(&taken, &lens, (carom_vec){1.54 * size, 0, -1.46 * size});
        int lit = brightness_at(&taken, &lens, (carom_vec){-1.54 * size, 0, -1.46 * size});
        if (shaded > lit * 3 / 4)
            fail_msg("at size %g: %d in the shadow, %d beside", size, shaded, lit);
    }
    for (int i = 0; i < 2; i++) carom_shape_release(actors[i].shape);
}

TEST(a_text_of_more_characters_than_16_bit_indices_reach_is_painted_to_its_end) {
    enum { LINES = 16, LINE = 5000 };
    static char text[LINES * LINE];
    // Accents take no room, so all of them are in sight. The last line is cut short.
    for (size_t at = 0; at + 2 < sizeof text; at++) text[at] = "\xcc\x81"[at % 2];
    for (size_t line = 0; line < 8; line++) {
        text[line * LINE] = '\n';
        text[line * LINE + 1] = ' ';
    }
    static picture taken;
    take_picture(&(carom_frame){.hud = text}, &taken);
    int lowest = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        if (taken.rgb[i / WIDTH][i % WIDTH][0] > 200) lowest = i / WIDTH;
    assert_in_range(lowest, 14 + 8 * 15, 14 + 9 * 15); // Eight lines of 15 pixels below the first.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(
            every_kind_of_shape_covers_the_pixels_whose_rays_hit_it_even_far_from_the_origin),
        IN_SCRATCH(a_model_shows_its_own_colours_unless_the_actor_has_one),
        IN_SCRATCH(without_opengl_a_test_still_runs_and_says_why_there_is_no_picture),
        IN_SCRATCH(a_shadow_falls_in_the_same_place_in_a_scene_of_any_size),
        IN_SCRATCH(a_text_of_more_characters_than_16_bit_indices_reach_is_painted_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
