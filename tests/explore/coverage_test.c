// Exploring stands on the floor that Recast connects to the start, and finishes the platformer.
#include "expedition.h"
#include "math/linear.h"
#include "recast.h"
#include "record/containers/map.h"

typedef CAROM_ARRAY(float) corner_list;

static void add_piece(corner_list *corners, const carom_shape *shape, const carom_transform *part,
                      const carom_transform *actor) {
    const carom_shape_info *info = carom_shape_describe(shape);
    carom_shape *hull = NULL;
    if (info->kind == CAROM_SHAPE_BOX) {
        carom_vec box[8];
        carom_bounds_corners(info->bounds, NULL, box);
        assert_ok(carom_shape_hull(NULL, carom_points_from(box, 8), &hull, NULL));
        info = carom_shape_describe(hull);
    }
    assert_true(info->triangle_count > 0);
    for (size_t i = 0; i < 3 * info->triangle_count; i++) {
        carom_vec at = carom_transform_point(
            actor, carom_transform_point(part, info->vertices[info->triangles[i]]));
        const double numbers[] = {at.x, at.y, at.z};
        for (int axis = 0; axis < 3; axis++)
            assert_true(CAROM_APPEND(NULL, corners, (float)numbers[axis]));
    }
    carom_shape_release(hull);
}

/// The triangles of all that blocks, from the first frame of the level alone.
static corner_list blocking_triangles(const char *path, const char *options) {
    char source[256];
    (void)snprintf(source, sizeof source, "require('carom.walk').open(..., %s)", options);
    carom_run_def def = carom_run_def_default();
    def.script = path;
    def.source = source;
    def.history = true;
    carom_run *run = carom_run_create(&def);
    carom_cursor *cursor = carom_cursor_create(carom_run_history(run));
    const carom_frame *frame = NULL;
    assert_ok(carom_cursor_seek(cursor, 0, &frame, NULL));
    corner_list corners = {0};
    for (size_t i = 0; i < frame->actors.count; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        if (!actor->shape || actor->type != CAROM_STATIC || !(actor->collision.block & 1)) continue;
        carom_transform placed = carom_frame_transform(actor), part = CAROM_TRANSFORM_IDENTITY;
        const carom_shape_info *info = carom_shape_describe(actor->shape);
        if (info->part_count == 0) add_piece(&corners, actor->shape, &part, &placed);
        for (size_t k = 0; k < info->part_count; k++) {
            part.position = info->parts[k].position;
            part.rotation = info->parts[k].rotation;
            add_piece(&corners, info->parts[k].shape, &part, &placed);
        }
    }
    carom_cursor_destroy(cursor);
    carom_run_destroy(run);
    return corners;
}

typedef struct {
    double cell;
    carom_map stood; ///< By square and half metre of height.
    size_t points, covered;
} tally;

static uint64_t key_of(carom_vec point, double cell) {
    carom_square_index square = carom_square_at(point, cell);
    return (uint64_t)square.x << 32 ^ (uint32_t)square.z;
}

/// It must have stood in the very square, within about a metre of that height.
static void count_point(void *context, const float at[3]) {
    tally *sum = context;
    carom_vec point = {at[0], at[1], at[2]};
    bool covered = false;
    for (int64_t band = -2; band <= 2; band++)
        covered |= carom_map_get(&sum->stood, key_of(point, sum->cell),
                                 (uint64_t)((int64_t)floor(2 * point.y) + band)) != 0;
    sum->points++;
    sum->covered += covered;
}

/// With no jump, so that it has only the ways that Recast has.
static void check_coverage(const char *name, const char *options, float height, float step) {
    const char *path = shared_file(name);
#ifndef HAS_RECAST
    path = NULL;
#endif
    if (!path) skip();
    expedition done = explore_level(path, options, "{}", 0);
    assert_int_equal(done.result.end, CAROM_SEARCH_COMPLETE);
    tally sum = {done.result.cell};
    for (size_t i = 0; i < done.result.reached.count; i++) {
        carom_vec point = done.result.reached.items[i];
        assert_true(carom_map_put(&sum.stood, key_of(point, sum.cell),
                                  (uint64_t)(int64_t)floor(2 * point.y), 1));
    }
    corner_list corners = blocking_triangles(path, options);
    carom_vec start = done.result.reached.items[0]; // Where it came to rest.
    recast_walker walker = {
        0.4F, height, step, 45, {(float)start.x, (float)start.y, (float)start.z}};
#ifdef HAS_RECAST
    recast_connected_floor(corners.items, corners.count / 9, &walker, count_point, &sum);
#endif
    print_message("%s: %.2f%% of Recast's %.0f square metres, in %llu ticks\n", name,
                  100.0 * (double)sum.covered / (double)sum.points, (double)sum.points * 0.04,
                  (unsigned long long)done.result.ticks);
    CAROM_RELEASE(NULL, &corners);
    carom_map_clear(&sum.stood);
    end_expedition(&done);
    assert_true(sum.points > 2500);
    assert_true(sum.covered * 100 >= sum.points * 98);
}

TEST(it_covers_the_dungeon) {
    if (case_count(1, 1, 0) == 0) skip();
    check_coverage("models/dungeon.obj", "{ jump = 0, from = { 12, 10.1, -40 } }", 1.8F, 0.3F);
}

TEST(it_covers_the_navigation_test) {
    if (!is_long_run()) skip();
    check_coverage("models/nav_test.obj", "{ jump = 0, from = { -10, -2.3, -15 } }", 1.8F, 0.3F);
}

TEST(it_covers_the_deathmatch_map) {
    if (!is_long_run()) skip();
    check_coverage("levels/zdm2.glb", "{ jump = 0, from = { 10, -1.9, 15 } }", 1.8F, 0.3F);
}

TEST(it_covers_the_quake_map) {
    if (case_count(1, 1, 0) == 0) skip();
    check_coverage("levels/lq_e0m1.map", "{ jump = 0, without = 'func_door' }", 1.75F, 0.5625F);
}

static void note_progress(void *context, carom_explore_progress progress) {
    uint64_t *ticks = context;
    if (*ticks == 0 && progress.reached == progress.required) *ticks = progress.ticks;
}

TEST(it_reaches_the_flag_and_every_coin_of_the_platformer) {
    save("all.lua", "local carom = require 'carom' carom.explore('all', { "
                    "actor = require('platformer').player, keys = { 'a', 'd', 'space', 's' }, "
                    "reach = { 'goal', 'coin' } })");
    assert_status(shell("cp \"$ROOT/scripts/platformer.lua\" ."), 0);
    int seeds = case_count(20, 1, 0);
    if (seeds == 0) skip();
    for (int seed = 0; seed < seeds; seed++) {
        uint64_t ticks = 0;
        expedition done =
            explore_script("all.lua", "all", seed,
                           (carom_exploring_options){100000, .jobs = 2, .progress = note_progress,
                                                     .progress_context = &ticks});
        print_message("seed %d: all 13 by tick %llu\n", seed, (unsigned long long)ticks);
        if (done.result.findings.count > 0)
            fail_msg("seed %d: %s", seed, done.result.findings.items[0].message.bytes);
        assert_true(ticks > 0 && done.result.ticks <= 100000);
        end_expedition(&done);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_covers_the_dungeon),
        cmocka_unit_test(it_covers_the_navigation_test),
        cmocka_unit_test(it_covers_the_deathmatch_map),
        cmocka_unit_test(it_covers_the_quake_map),
        IN_SCRATCH(it_reaches_the_flag_and_every_coin_of_the_platformer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
