// Faults that are planted in levels are found, and nothing else is.
#include "math/linear.h"
#include "model/model.h"
#include "yard.h"

enum { COLUMNS = 3, ROWS = 2, SITES = COLUMNS * ROWS, FAULTS_A_YARD = 5, FAULTS_A_REAL_LEVEL = 10 };
static const double PITCH = 8.5; ///< Metres. No jump goes from one feature to the next.

typedef struct {
    int planted, found;
} score;

static bool is_known(const carom_finding *finding, const carom_exploration *unharmed) {
    for (size_t i = 0; unharmed && i < unharmed->findings.count; i++) {
        const carom_finding *old = &unharmed->findings.items[i];
        if (old->claim.kind == finding->claim.kind &&
            carom_bounds_contain(carom_bounds_grown(old->range, 2), finding->claim.position))
            return true;
    }
    return false;
}

static void judge(const yard *level, carom_vec start, int seed, const carom_exploration *unharmed,
                  score *sum) {
    char options[128];
    (void)snprintf(options, sizeof options, "{ from = { %.9g, %.9g, %.9g } }", start.x, start.y,
                   start.z);
    yard_save(level, "level.obj");
    expedition done = explore_level("level.obj", options, yard_rules(level, false), seed);
    assert_int_equal(done.result.end, CAROM_SEARCH_COMPLETE);
    int times[2 * FAULTS_A_REAL_LEVEL] = {0};
    for (size_t i = 0; i < done.result.findings.count; i++) {
        const carom_finding *finding = &done.result.findings.items[i];
        size_t site = 0;
        while (site < level->features.count &&
               !is_finding_of(finding, &level->features.items[site], site))
            site++;
        if (site < level->features.count ? ++times[site] > 1 : !is_known(finding, unharmed))
            fail_msg("seed %d: false, or a repeat: %s", seed, finding->message.bytes);
    }
    for (size_t i = 0; i < level->features.count; i++) {
        const feature *site = &level->features.items[i];
        sum->planted += site->faulty;
        sum->found += times[i];
        if (site->faulty && !times[i])
            print_message("seed %d: missed the %s\n", seed, feature_names[site->kind]);
    }
    end_expedition(&done);
}

/// The yard lies askew to the grid, and so does each feature. The first `faults` are faulty.
static void try_yard(int seed, int faults, score *sum) {
    test_rng rng = test_rng_from((uint64_t)seed);
    feature frame = {.at = test_vec(&rng, 50),
                     .degrees = seed % 4 ? test_between(&rng, 0, 360) : 0};
    yard level = {.convex = seed % 2};
    yard_enclose(&level, (carom_vec){COLUMNS * PITCH - 2, 0, ROWS * PITCH - 2}, &frame);
    for (int i = 0; i < SITES; i++) {
        int row = i / COLUMNS;
        carom_vec site = {(i % COLUMNS - 1) * PITCH, 0, (row - 0.5) * PITCH};
        yard_add(&level,
                 (feature){(feature_kind)((seed * FAULTS_A_YARD + i) % FEATURE_KINDS), i < faults,
                           feature_point(&frame, site), seed % 4 ? test_between(&rng, 0, 360) : 0});
    }
    judge(&level, frame.at, seed, NULL, sum);
    yard_free(&level);
}

/// Whether all round the point is level floor with room above; and if the feature cuts it, that
/// nothing lies under it.
static bool is_open_site(carom_world *world, carom_vec at, feature_kind kind) {
    // A ledge must be out of a jump's reach of all else, and so must the top of a low wall.
    double radius = kind == LEDGE || kind == LOW_WALL ? 5.5 : kind > LEDGE ? 3 : 2;
    carom_hit_list hits;
    carom_cast cast = {carom_raised_by(at, -0.3), carom_raised_by(at, -1000)};
    assert_ok(carom_world_cast(world, &cast, &hits, NULL));
    bool open = hits.count == 0 || kind > PIT;
    for (int i = 0; i < 120 && open; i++) {
        carom_vec point = feature_point(&(feature){.at = at, .degrees = i * 137.5},
                                        (carom_vec){radius * sqrt((i + 1) / 120.0), 0, 0});
        cast = (carom_cast){carom_raised_by(point, 3.2), carom_raised_by(point, -0.01)};
        assert_ok(carom_world_cast(world, &cast, &hits, NULL));
        open = hits.count > 0 && hits.items[0].point.y < at.y + 0.01;
    }
    return open;
}

/// A ledge that can be leapt onto from above is no fault.
static bool is_overlooked(carom_vec at, const carom_exploration *unharmed) {
    for (size_t i = 0; i < unharmed->reached.count; i++) {
        carom_vec floor = unharmed->reached.items[i];
        if (floor.y > at.y + 0.1 && carom_level_distance(floor, at) < 6 + floor.y - at.y)
            return true;
    }
    return false;
}

static void plant(yard *level, carom_model *model, const carom_exploration *unharmed, int seed) {
    carom_world *world = NULL;
    carom_actor_def def = carom_actor_def_default();
    assert_ok(carom_world_create(NULL, &world, NULL));
    assert_ok(carom_model_shape(model, CAROM_VOLUME_MESH, &def.shape, NULL));
    assert_ok(carom_actor_spawn(world, &def, NULL, NULL));
    test_rng rng = test_rng_from((uint64_t)seed);
    for (int tries = 0; tries < 100000 && level->features.count < FAULTS_A_REAL_LEVEL; tries++) {
        carom_vec at = unharmed->reached.items[test_below(&rng, (uint32_t)unharmed->reached.count)];
        // The kinds take turns, and one for which there is no site is passed over.
        feature_kind kind =
            (feature_kind)((size_t)(seed + tries / 2000) % FEATURE_KINDS + level->features.count) %
            FEATURE_KINDS;
        bool apart = carom_level_distance(at, unharmed->start) > 3;
        for (size_t i = 0; i < level->features.count; i++)
            apart &= carom_level_distance(at, level->features.items[i].at) > PITCH;
        if (apart && is_open_site(world, at, kind) &&
            !(kind == LEDGE && is_overlooked(at, unharmed)))
            yard_add(level, (feature){kind, true, at, test_between(&rng, 0, 360)});
    }
    carom_world_destroy(world);
    assert_int_equal(level->features.count, FAULTS_A_REAL_LEVEL);
}

static void try_real_level(const char *name, carom_vec start, int seed, score *sum) {
    carom_model *model = NULL;
    assert_ok(carom_model_load(NULL, shared_file(name), NULL, NULL, &model, NULL));
    const carom_model_info *info = carom_model_describe(model);
    yard level = {0};
    for (const uint32_t *at = info->triangles; at < info->triangles + 3 * info->triangle_count;
         at += 3)
        assert_true(CAROM_APPEND(
            NULL, &level.ground,
            (triangle){{info->vertices[at[0]], info->vertices[at[1]], info->vertices[at[2]]}}));
    char options[128];
    (void)snprintf(options, sizeof options, "{ from = { %g, %g, %g } }", start.x, start.y, start.z);
    expedition unharmed = explore_level(shared_file(name), options, "{}", seed);
    plant(&level, model, &unharmed.result, seed);
    judge(&level, start, seed, &unharmed.result, sum);
    end_expedition(&unharmed);
    yard_free(&level);
    carom_model_release(model);
}

/// In full it plants 100: 20 of them in real levels, if those are there.
TEST(at_least_95_in_100_are_found_and_nothing_false) {
    score sum = {0};
    if (is_long_run() && shared_file("models/dungeon.obj") && shared_file("models/nav_test.obj")) {
        try_real_level("models/dungeon.obj", (carom_vec){12, 10.1, -40}, 1000, &sum);
        try_real_level("models/nav_test.obj", (carom_vec){-10, -2.3, -15}, 1001, &sum);
    }
    for (int seed = 0; sum.planted < case_count(100, 25, 5); seed++)
        try_yard(seed, FAULTS_A_YARD, &sum);
    print_message("found %d of %d\n", sum.found, sum.planted);
    assert_true(sum.found * 100 >= sum.planted * 95);
}

TEST(a_sound_level_gives_no_finding) {
    score sum = {0};
    if (case_count(1, 1, 0) == 0) skip();
    for (int seed = 100; seed < 100 + case_count(10, 1, 0); seed++) try_yard(seed, 0, &sum);
    assert_int_equal(sum.planted, 0);
}

int main(void) {
    shared_file("");
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(at_least_95_in_100_are_found_and_nothing_false),
        IN_SCRATCH(a_sound_level_gives_no_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
