// What a history costs a run, how fast a recording opens, and how a large scene is drawn.
#include "bench.h"
#include "host/run.h"
#include "support/test.h"
#include "viewer/render/renderer.h"
#include "viewer/render/surface.h"
#include "viewer/scene/view.h"
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { TEN_MINUTES = 36000, ROUNDS = 19, ROUND_TICKS = TEN_MINUTES / (ROUNDS + 1), SEEKS = 40 };

/// The level of the other benchmarks, as a script: its harness turns movers round at the walls.
static const char level[] =
    "local carom = require 'carom'\n"
    "local world, vec, random = carom.world, carom.vec, math.random\n"
    "local half, movers, shapes = 110000 ^ (1 / 3), {}, {}\n"
    "local function within(most)\n"
    "  return vec(random() * 2 - 1, random() * 2 - 1, random() * 2 - 1) * most\n"
    "end\n"
    "for i = 1, 256 do shapes[i] = carom.shape.aabb(within(0.5) + vec(1, 1, 1)) end\n"
    "for i = 1, 110000 do\n"
    "  local actor = world:spawn { type = i > 100000 and 'dynamic' or 'static',\n"
    "    shape = shapes[i % 256 + 1], position = within(half), collision = 'overlap' }\n"
    "  if i > 109000 then actor.velocity, movers[#movers + 1] = within(5), actor end\n"
    "end\n"
    "local function turn(p, v) return p * v > 0 and math.abs(p) > half and -v or v end\n"
    "world:on('tick', function()\n"
    "  for i = world.tick % 10 + 1, #movers, 10 do\n"
    "    local p, v = movers[i].position, movers[i].velocity\n"
    "    local turned = vec(turn(p.x, v.x), turn(p.y, v.y), turn(p.z, v.z))\n"
    "    if turned ~= v then movers[i].velocity = turned end\n"
    "  end\n"
    "end)\n";

typedef struct {
    char text[32];
} scratch_path;

static scratch_path new_file(const char *text) {
    scratch_path path = {"/tmp/carom-bench-XXXXXX"};
    FILE *file = fdopen(mkstemp(path.text), "w");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        bench_fail("cannot write %s", path.text);
    return path;
}

static carom_run *start_run(const char *script, const char *record) {
    carom_run_def def = carom_run_def_default();
    def.script = script;
    def.output = NULL;
    def.history = record != NULL;
    carom_run *run = carom_run_create(&def);
    if (!run || carom_run_error(run))
        bench_fail("%s", run ? carom_run_error(run) : "out of memory");
    if (record) BENCH_OK(carom_history_record(carom_run_history(run), record, record, &error));
    return run;
}

static void hold(carom_run *run, const char *key, uint64_t period, uint64_t ticks) {
    uint64_t phase = carom_run_tick(run) % period;
    if (phase == 0 || phase == ticks)
        carom_run_input(
            run, (carom_input_change){.kind = phase ? CAROM_INPUT_RELEASE : CAROM_INPUT_PRESS,
                                      .key = carom_key_find(key)});
}

static double play_round(void *run) {
    double began = bench_seconds();
    for (int tick = 0; tick < ROUND_TICKS; tick++) {
        hold(run, "d", 300, 240);
        hold(run, "space", 50, 20);
        if (carom_run_step(run) != CAROM_RUN_PLAYING) bench_fail("%s", carom_run_error(run));
    }
    return (bench_seconds() - began) / ROUND_TICKS;
}

static void check_same_play(const void *first, const void *run, const char *name) {
    if (carom_run_hash(first) != carom_run_hash(run)) bench_fail("%s played differently", name);
}

/// Each time from the closed file, as `carom replay --tick` does.
static double slowest_opening(const char *path) {
    test_rng rng = test_rng_from(1);
    double slowest = 0;
    for (int i = 0; i < SEEKS; i++) {
        double began = bench_seconds();
        carom_history *history = NULL;
        const carom_frame *frame = NULL;
        BENCH_OK(carom_history_open(path, &history, &error));
        carom_cursor *cursor = carom_cursor_create(history);
        BENCH_OK(carom_cursor_seek(cursor, i ? test_below(&rng, TEN_MINUTES) : TEN_MINUTES, &frame,
                                   &error));
        slowest = fmax(slowest, bench_seconds() - began);
        carom_cursor_destroy(cursor);
        carom_history_destroy(history);
    }
    return slowest;
}

/// The processor time of every thread but this one, those that have ended included.
static double other_threads_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC - bench_seconds();
}

static void measure(const char *script) {
    scratch_path record = new_file("");
    carom_run *plain = start_run(script, NULL), *recorded = start_run(script, record.text);
    bench_side sides[] = {{"plain", play_round, plain}, {"recorded", play_round, recorded}};
    double packing = -other_threads_seconds();
    bench_race(sides, 2, ROUNDS, "tick", check_same_play);
    packing = (packing + other_threads_seconds()) / TEN_MINUTES;
    double added = sides[1].seconds - sides[0].seconds;
    bench_at_most("% that recording adds to a headless tick", 100 * added / sides[0].seconds, 15);
    printf("  that is %.2f %% of a tick's 1/60 s\n", 100 * added * 60);
    printf("  compressing and writing, on another thread, take %.3g us a tick: %.1f %% more\n",
           1e6 * packing, 100 * packing / sides[0].seconds);

    carom_history *history = carom_run_history(recorded);
    BENCH_OK(carom_history_finish(history, &error));
    bench_at_most("MiB of history after 10 minutes",
                  (double)carom_history_summarize(history).memory / 0x100000, 256);
    struct stat file;
    if (stat(record.text, &file) == 0)
        printf("  the recording is %.1f MiB\n", (double)file.st_size / 0x100000);
    carom_run_destroy(plain);
    carom_run_destroy(recorded);
    bench_at_most("ms to open it at the slowest of 40 ticks", 1000 * slowest_opening(record.text),
                  50);
    unlink(record.text);
}

BENCH(record_platformer, "10 minutes of the platformer, with and without --record") {
    measure("scripts/platformer.lua");
}

BENCH(record_level, "the same for 109,000 still actors and 1,000 movers") {
    scratch_path script = new_file(level);
    measure(script.text);
    unlink(script.text);
}

BENCH(drawing, "the draw calls for a picture of 110,000 boxes") {
    enum { WIDTH = 640, HEIGHT = 360 };
    scratch_path script = new_file(level);
    carom_run *run = start_run(script.text, "/dev/null");
    unlink(script.text);
    carom_cursor *cursor = carom_cursor_create(carom_run_history(run));
    carom_view view = carom_view_default(1);
    carom_surface surface;
    carom_renderer renderer;
    BENCH_OK(carom_cursor_seek(cursor, 0, &view.frame, &error));
    BENCH_OK(carom_surface_open_hidden(&surface, WIDTH, HEIGHT, &error));
    BENCH_OK(carom_renderer_start(&renderer, true, &error));
    carom_view_compose(&view, (carom_rect){0, 0, WIDTH, HEIGHT});
    double began = bench_seconds();
    carom_view_compose(&view, (carom_rect){0, 0, WIDTH, HEIGHT});
    printf("  %.1f ms to list its instances\n", 1000 * (bench_seconds() - began));
    carom_renderer_draw(&renderer, &view.sketch, WIDTH, HEIGHT, false);
    bench_at_most("draw calls, with shadows and the grid", (double)renderer.draw_calls, 10);
    carom_surface_close(&surface);
    carom_view_release(&view);
    carom_cursor_destroy(cursor);
    carom_run_destroy(run);
}
