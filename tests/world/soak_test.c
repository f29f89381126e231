// Random walkers, sliders and bouncers among pushers, in generated and real levels, watched by a
// judge that shares no geometry with the core. A round is 9,000 actor-ticks, and is set by its
// scene and number alone. These variables steer a run:
//
//   CAROM_SOAK_SCENE    only this scene: wedges, rough, dungeon, course, hills, arena or town
//   CAROM_SOAK_FIRST    the number of the first round
//   CAROM_SOAK_ROUNDS   how many rounds of each scene
//   CAROM_SOAK_COUNT    go on after a fault, count them by kind, and print this many of each
//   CAROM_SOAK_REPLAYS  a folder in which to save a Lua script for each fault that is printed
#include "model/model.h"
#include "soak/judge.h"
#include "soak/movers.h"
#include "soak/report.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TICKS = 300, GENERATED_ROUNDS = 18, REAL_ROUNDS = 3 };

typedef level (*generator)(scene *s, test_rng *rng);

/// Rounds in which something rare happens, which the short form plays too. A change to movement
/// may take a round another way.
static const struct {
    const char *scene;
    unsigned number;
} RARE[] = {
    {"rough", 4},     // A huddle shoves a walker that had stalled on a one-way deck.
    {"course", 733},  // A walker grows under a lower mover.
    {"dungeon", 250}, // A shoved prism catches on a lip of 0.2 mm.
    {"wedges", 564},  // A walker steps over a mover that flies past.
    {"town", 142},    // A shoved slider runs into its own rider.
    // More rounds, with no one event to name.
    {"dungeon", 447},
    {"course", 588},
    {"hills", 838},
    {"rough", 457},
    {"hills", 988},
    {"hills", 1420},
    {"hills", 2817},
    {"town", 1173},
};

static unsigned setting(const char *name, unsigned otherwise) {
    const char *text = getenv(name);
    return text ? (unsigned)strtoul(text, NULL, 10) : otherwise;
}

static bool is_wanted(const char *name) {
    const char *only = getenv("CAROM_SOAK_SCENE");
    return !only || strcmp(only, name) == 0;
}

static void play(unsigned number, const level *given, generator generate, tally *sums) {
    const double rates[] = {60, 30, 240};
    carom_vec origin = number % 2 ? V(9e6, 0, -9e6) : CAROM_VEC_ZERO;
    soak_round k = {scene_open(rates[number % 3], origin), test_rng_from(number), number,
                    .throng = number % 17 == 6, .tally = sums};
    level made = generate ? generate(&k.scene, &k.rng) : (level){0};
    k.level = generate ? &made : given;
    movers_spawn(&k);
    for (int i = 0; i < TICKS; i++) {
        movers_steer(&k);
        assert_ok(carom_world_step(k.scene.world, NULL));
        judge_tick(&k);
    }
    level_free(&made);
    scene_close(&k.scene);
}

/// Plays rounds in the level, or else each in a new one from the generator.
static void soak(const char *name, const level *given, generator generate) {
    if (!is_wanted(name)) skip();
    unsigned first = setting("CAROM_SOAK_FIRST", 0);
    unsigned rounds = setting("CAROM_SOAK_ROUNDS", generate ? GENERATED_ROUNDS : REAL_ROUNDS);
    tally sums = {name};
    for (unsigned i = 0; i < rounds; i++) play(first + i, given, generate, &sums);
    for (size_t i = 0; !getenv("CAROM_SOAK_ROUNDS") && i < CAROM_COUNT_OF(RARE); i++)
        if (strcmp(RARE[i].scene, name) == 0) play(RARE[i].number, given, generate, &sums);
    assert_int_equal(report_tally(&sums), 0);
    assert_true(sums.hits > 0 && sums.overlaps > 0 && sums.paces > 0);
}

static void soak_in_model(const char *name, const char *path) {
    FILE *file = is_wanted(name) ? fopen(path, "rb") : NULL;
    if (!file) {
        skip();
        return;
    }
    fclose(file);
    carom_model *model = NULL;
    carom_shape *shape = NULL;
    assert_ok(carom_model_load(NULL, path, NULL, NULL, &model, NULL));
    assert_ok(carom_model_shape(model, CAROM_VOLUME_MESH, &shape, NULL));
    level real = level_of_shape(shape);
    soak(name, &real, NULL);
    level_free(&real);
    carom_model_release(model);
}

TEST(nothing_goes_wrong_among_wedges) {
    soak("wedges", NULL, level_of_wedges);
}

TEST(nothing_goes_wrong_on_rough_ground) {
    soak("rough", NULL, level_of_rough_ground);
}

TEST(nothing_goes_wrong_in_a_dungeon) {
    soak_in_model("dungeon", "../shared/models/dungeon.obj");
}

TEST(nothing_goes_wrong_on_a_navigation_course) {
    soak_in_model("course", "../shared/models/nav_test.obj");
}

TEST(nothing_goes_wrong_on_rolling_hills) {
    soak_in_model("hills", "../shared/models/undulating.obj");
}

TEST(nothing_goes_wrong_in_a_rocky_arena) {
    soak_in_model("arena", "../shared/levels/zdm2.glb");
}

TEST(nothing_goes_wrong_in_a_town) {
    soak_in_model("town", "../shared/levels/town_model.gltf");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_goes_wrong_among_wedges),
        cmocka_unit_test(nothing_goes_wrong_on_rough_ground),
        cmocka_unit_test(nothing_goes_wrong_in_a_dungeon),
        cmocka_unit_test(nothing_goes_wrong_on_a_navigation_course),
        cmocka_unit_test(nothing_goes_wrong_on_rolling_hills),
        cmocka_unit_test(nothing_goes_wrong_in_a_rocky_arena),
        cmocka_unit_test(nothing_goes_wrong_in_a_town),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
