// Exploring: the share of its time that is the game's own, its use of two jobs, and large levels.
#include "host/exploring.h"
#include "bench.h"
#include "host/state/state.h"
#include "platform/folder.h"
#include "support/test.h"
#include <execinfo.h>
#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unwind.h>

static const double BLOCK = 50; ///< Metres from one street of the town to the next.

/// What an exploration cost.
typedef struct {
    double seconds, processor_seconds;
    double bytes; ///< The most that the heap grew by.
    double share; ///< Of the samples, those that fell in the game's ticks.
    size_t base, reports;
    uint64_t ticks;
    double area;
} cost;

static struct {
    void *tick; ///< The function that is one tick of the game.
    volatile sig_atomic_t all, in_tick;
} samples;

static void take_sample(int number) {
    (void)number;
    void *frames[256];
    int count = backtrace(frames, (int)CAROM_COUNT_OF(frames)), at = 0;
    while (at < count && _Unwind_FindEnclosingFunction(frames[at]) != samples.tick) at++;
    samples.all++;
    samples.in_tick += at < count;
}

static void sample(void *tick) {
    samples.tick = tick;
    take_sample(0); // The first backtrace loads a library, which a handler must not.
    samples.all = samples.in_tick = 0;
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = take_sample, .sa_flags = SA_RESTART},
              NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 4000}, {0, 4000}}, NULL);
}

static double end_sampling(void) {
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    return (double)samples.in_tick / samples.all;
}

static size_t heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void note_memory(void *context, carom_explore_progress progress) {
    cost *spent = context;
    if (progress.proving || spent->reports++ % 256 == 0)
        spent->bytes = fmax(spent->bytes, (double)heap_bytes() - (double)spent->base);
}

static cost begin_cost(void) {
    return (cost){-bench_wall_seconds(), -(double)clock() / CLOCKS_PER_SEC, .base = heap_bytes()};
}

static void end_cost(cost *spent, carom_exploration *result) {
    spent->seconds += bench_wall_seconds();
    spent->processor_seconds += (double)clock() / CLOCKS_PER_SEC;
    spent->ticks = result->ticks;
    spent->area = result->area;
    carom_exploration_free(result);
}

static void add_box(carom_world *world, carom_vec feet, carom_vec size, carom_vec degrees) {
    carom_actor_def def = carom_actor_def_default();
    carom_vec half = carom_scale(size, 0.5);
    BENCH_OK(carom_shape_box(NULL, (carom_bounds){carom_negate(half), half}, &def.shape, &error));
    def.position = carom_raised_by(feet, half.y);
    def.rotation = carom_quat_from_euler(degrees);
    BENCH_OK(carom_actor_spawn(world, &def, NULL, &error));
    carom_shape_release(def.shape);
}

/// A pavement with four turned houses, each with a crate and a low wall; and a terrace with a ramp.
static void add_block(carom_world *world, carom_vec middle, test_rng *rng) {
    add_box(world, carom_raised_by(middle, -1), (carom_vec){BLOCK, 1, BLOCK}, CAROM_VEC_ZERO);
    add_box(world, middle, (carom_vec){BLOCK - 8, 0.15, BLOCK - 8}, CAROM_VEC_ZERO);
    for (int i = 0; i < 4; i++) {
        carom_vec way = {i % 2 ? 1 : -1, 0, i / 2 ? 1 : -1},
                  lot = carom_add_scaled(middle, way, 12);
        carom_vec turn = {0, test_between(rng, 0, 90), 0};
        add_box(world, lot, (carom_vec){test_between(rng, 7, 11), 7, test_between(rng, 7, 11)},
                turn);
        add_box(world, carom_add(lot, (carom_vec){-9 * way.x, 0, 0}), (carom_vec){1.2, 1, 1.2},
                turn);
        add_box(world, carom_add(lot, (carom_vec){0, 0, -9.5 * way.z}), (carom_vec){5, 0.9, 0.3},
                CAROM_VEC_ZERO);
    }
    add_box(world, middle, (carom_vec){5, 2, 5}, CAROM_VEC_ZERO);
    add_box(world, carom_add(middle, (carom_vec){0, 0.8, 4.9}), (carom_vec){2, 0.2, 5.3},
            (carom_vec){22, 0, 0});
}

static const char *no_name(void *context, carom_actor actor) {
    (void)context, (void)actor;
    return NULL;
}

static cost explore_town(double side, uint32_t jobs) {
    carom_world *world = NULL;
    BENCH_OK(carom_world_create(NULL, &world, &error));
    test_rng rng = test_rng_from(1);
    for (int i = 0, blocks = (int)(side / BLOCK); i < blocks * blocks; i++) {
        int row = i / blocks;
        add_block(world, (carom_vec){(i % blocks + 0.5) * BLOCK, 0, (row + 0.5) * BLOCK}, &rng);
    }
    for (int i = 0; i < 4; i++) {
        double end = i % 2 * side;
        add_box(world, i < 2 ? (carom_vec){end, 0, side / 2} : (carom_vec){side / 2, 0, end},
                (carom_vec){1, 9, side}, (carom_vec){0, i < 2 ? 0 : 90, 0});
    }
    carom_actor_def walker = carom_actor_def_default();
    walker.type = CAROM_DYNAMIC;
    walker.movement = CAROM_WALK;
    walker.position = (carom_vec){side / 2, 0.9, BLOCK};
    walker.acceleration.y = -20;
    BENCH_OK(carom_shape_capsule(NULL, 0.4, 1.8, &walker.shape, &error));
    carom_rules rules = {.cell = 1, .gait = {5, sqrt(2 * 20 * 1.2)}};
    cost spent = begin_cost();
    carom_explore_def def = {&rules,
                             world,
                             .name_of = no_name,
                             .jobs = jobs,
                             .memory = (size_t)4 << 30,
                             .full_report = true,
                             .progress = note_memory,
                             .progress_context = &spent};
    BENCH_OK(carom_actor_spawn(world, &walker, &def.actor, &error));
    BENCH_OK(carom_rules_measure(&rules, world, def.actor, &error));
    carom_exploration result;
    BENCH_OK(carom_explore(&def, &result, &error));
    if (result.end != CAROM_SEARCH_COMPLETE || result.area < 0.8 * side * side)
        bench_fail("it stood on only %.0f square metres", result.area);
    printf("  %g m on %u job%s: %zu findings, ", side, jobs, jobs == 1 ? "" : "s",
           result.findings.count);
    end_cost(&spent, &result);
    printf("%.0f square metres, %.2f million ticks, %.1f s (%.1f s of processor), %.0f MiB\n",
           spent.area, (double)spent.ticks / 1e6, spent.seconds, spent.processor_seconds,
           spent.bytes / (1 << 20));
    carom_shape_release(walker.shape);
    carom_world_destroy(world);
    return spent;
}

static cost explore_file(carom_run_def def, uint32_t jobs, void *tick) {
    def.output = NULL;
    carom_run *run = carom_run_create(&def);
    if (carom_run_error(run)) bench_fail("%s", carom_run_error(run));
    carom_exploration result;
    cost spent = begin_cost();
    if (tick) sample(tick);
    BENCH_OK(carom_run_explore(run, &(carom_exploring_options){.jobs = jobs}, &result, &error));
    if (tick) spent.share = end_sampling();
    if (result.end != CAROM_SEARCH_COMPLETE) bench_fail("%s was not finished", def.script);
    end_cost(&spent, &result);
    carom_run_destroy(run);
    return spent;
}

static void measure_file(carom_run_def def, void *tick, double most_ticks) {
    cost one = explore_file(def, 1, tick), two = explore_file(def, 2, NULL);
    if (one.ticks != two.ticks || one.area != two.area) bench_fail("two jobs gave another result");
    printf("  %.0f square metres, in %.2f s on one job; two took %.2f s, and %.2f s of processor\n",
           one.area, one.seconds, two.seconds, two.processor_seconds);
    bench_at_most("million ticks", (double)one.ticks / 1e6, most_ticks / 1e6);
    bench_at_least("percent of the time in the game's ticks", 100 * one.share, 60);
    bench_at_least("two jobs against one", one.seconds / two.seconds, 1.7);
}

BENCH(explore_script, "exploring scripts/heist.lua, on one job and on two") {
    carom_run_def def = carom_run_def_default();
    def.script = "scripts/heist.lua";
    def.exploration = "the vault needs the key";
    measure_file(def, (void *)carom_run_step_world, 2e6);
}

BENCH(explore_dungeon, "exploring dungeon.obj from inside, on one job and on two") {
    carom_run_def def = carom_run_def_default();
    def.script = "../shared/models/dungeon.obj";
    def.source = "require('carom.playthrough').of_level(..., { from = { 12, 10.1, -40 } })";
    if (carom_path_taken(def.script))
        measure_file(def, (void *)carom_world_step, 2e6);
    else
        printf("  there is no %s\n", def.script);
}

BENCH(explore_town, "exploring towns of 250 and 500 m; CAROM_TOWN_METRES adds one of that size") {
    sample((void *)carom_world_step);
    cost alone = explore_town(250, 1);
    bench_at_least("percent of the time in the game's ticks", 100 * end_sampling(), 60);
    cost small = explore_town(250, 2), large = explore_town(500, 2);
    bench_at_least("two jobs against one", alone.seconds / small.seconds, 1.7);
    bench_at_most("million ticks for 500 m", (double)large.ticks / 1e6, 40);
    // A tenth is left for the noise of the clock.
    bench_at_most("time for 4 times the area", large.processor_seconds / small.processor_seconds,
                  4.4);
    bench_at_most("memory for 4 times the area", large.bytes / small.bytes, 4);
    const char *metres = getenv("CAROM_TOWN_METRES");
    if (metres) explore_town(strtod(metres, NULL), 2);
}
