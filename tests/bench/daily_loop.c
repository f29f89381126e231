// From a save to its answer: the test runner and live reload, on real files.
#include "bench.h"
#include "host/session.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "scene.h"
#include "testing/suite/suite.h"
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SAVES = 15 };

static const char test_format[] =
    "carom.test('test %d', function(t)\n"
    "  t:expect(ball, 'hit', { other = wall })\n  t:wait(1 - world.time)\n"
    "  t:near(ball.position.x, 4)\nend)\n";
static const char ball_and_wall[] =
    "local carom = require 'carom'\nlocal world, shape = carom.world, carom.shape\n"
    "local wall = world:spawn { shape = shape.box(1), position = { 5, 0, 0 } }\n"
    "local ball = world:spawn { type = 'dynamic', shape = shape.sphere(0.5), velocity = { 9, 0, 0 "
    "} }\n";

typedef struct {
    const char *ending;
    char path[32];
    carom_buffer text;
} scratch_file;

static void save(scratch_file *file) {
    if (!file->path[0]) {
        (void)snprintf(file->path, sizeof file->path, "/tmp/carom-bench-XXXXXX%s", file->ending);
        close(mkstemps(file->path, (int)strlen(file->ending)));
    }
    FILE *out = fopen(file->path, "w");
    if (!out || fputs(carom_buffer_string(&file->text), out) < 0 || fclose(out) != 0)
        bench_fail("cannot write %s", file->path);
}

static void discard(scratch_file *file) {
    unlink(file->path);
    carom_buffer_free(&file->text);
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_milliseconds(double seconds[SAVES]) {
    qsort(seconds, SAVES, sizeof *seconds, by_size);
    return 1000 * seconds[SAVES / 2];
}

static void check_passed(void *count, const carom_test *test) {
    if (test->outcome != CAROM_TEST_PASSED) bench_fail("%s", carom_buffer_string(&test->message));
    ++*(int *)count;
}

static void ignore_progress(void *context, size_t done, size_t count) {
    (void)context, (void)done, (void)count;
}

static void run_round(carom_suite *suite, int tests) {
    int passed = 0;
    BENCH_OK(carom_suite_plan(suite, &error));
    BENCH_OK(carom_suite_run(suite, &(carom_suite_listener){&passed, check_passed, ignore_progress},
                             &error));
    if (passed != tests) bench_fail("%d tests passed, not %d", passed, tests);
}

/// Runs a file of tests, and then `saves` more times as `carom test --watch` would.
static void time_tests(int tests, int saves, double *seconds) {
    scratch_file file = {".lua"};
    carom_buffer_add(&file.text, ball_and_wall);
    for (int i = 0; i < tests; i++) carom_buffer_format(&file.text, test_format, i);
    save(&file);
    const char *path = file.path;
    carom_suite suite = {.def = {&path, 1, .jobs = (uint32_t)sysconf(_SC_NPROCESSORS_ONLN),
                                 .run = carom_run_def_default()}};
    double began = carom_now();
    BENCH_OK(carom_suite_find(&suite, &error));
    run_round(&suite, tests);
    seconds[0] = carom_now() - began;
    for (int i = 0; i < saves; i++) {
        carom_buffer_add(&file.text, "\n");
        began = carom_now();
        save(&file);
        while (!carom_suite_poll(&suite)) carom_nap(CAROM_WATCH_PERIOD);
        run_round(&suite, tests);
        seconds[i] = carom_now() - began;
    }
    carom_suite_free(&suite);
    discard(&file);
}

BENCH(test_runner, "a save under test --watch, and a file of 1,000 tests") {
    double seconds[SAVES];
    time_tests(5, SAVES, seconds);
    bench_at_most("ms from a save to the result of 5 tests", median_milliseconds(seconds), 100);
    time_tests(1000, 0, seconds);
    bench_at_most("s for 1,000 one-second tests", seconds[0], 2);
}

/// `source` is NULL for a script.
static carom_session *open_file(scratch_file *script, const char *source) {
    save(script);
    carom_session_def def = {.run = carom_run_def_default()};
    def.run.script = script->path;
    def.run.source = source;
    def.run.output = NULL;
    def.run.brief_data = source != NULL; // As in the window.
    def.run.history = true;
    carom_session *session = carom_session_create(&def);
    if (!session) bench_fail("out of memory");
    if (carom_session_status_of(session).error)
        bench_fail("%s", carom_session_status_of(session).error);
    return session;
}

static carom_session *play_platformer(scratch_file *file, int ticks) {
    if (carom_file_read("scripts/platformer.lua", SIZE_MAX, &file->text))
        bench_fail("cannot read scripts/platformer.lua");
    carom_session *session = open_file(file, NULL);
    for (int tick = 0; tick < ticks; tick++) {
        carom_session_key(session, "d", tick % 300 < 240);
        carom_session_key(session, "space", tick % 50 < 20);
        if (!carom_session_step(session)) bench_fail("%s", carom_session_status_of(session).error);
    }
    return session;
}

/// Drives the session until the reload is done, and fetches the frame that the viewer would draw.
static void await_frame(carom_session *session, uint64_t generation, uint64_t hash) {
    while (carom_session_status_of(session).generation == generation) {
        if (carom_session_status_of(session).error)
            bench_fail("%s", carom_session_status_of(session).error);
        if (!carom_session_status_of(session).replaying) carom_nap(1.0 / 60);
        carom_session_update(session, 0.05);
    }
    const carom_run *run = carom_session_run(session);
    if (carom_run_hash(run) != hash) bench_fail("the replay gave another hash");
    carom_cursor *cursor = carom_cursor_create(carom_run_history(run));
    const carom_frame *frame = NULL;
    BENCH_OK(carom_cursor_seek(cursor, carom_run_tick(run), &frame, &error));
    carom_cursor_destroy(cursor);
}

static void time_saves(scratch_file *file, carom_session *session) {
    uint64_t hash = carom_run_hash(carom_session_run(session));
    double seconds[SAVES];
    for (int i = 0; i < SAVES; i++) {
        double began = carom_now();
        save(file);
        await_frame(session, (uint64_t)i, hash);
        seconds[i] = carom_now() - began;
    }
    bench_at_most("ms from a save to its frame", median_milliseconds(seconds), 250);
    carom_session_destroy(session);
    discard(file);
}

BENCH(reload, "a save after a minute of the platformer") {
    scratch_file file = {".lua"};
    time_saves(&file, play_platformer(&file, 3600));
}

BENCH(reload_level, "a save of lq_e0m1.map after a minute's walk in it") {
    const char *path = "../shared/levels/lq_e0m1.map";
    scratch_file file = {".map"};
    if (carom_file_read(path, SIZE_MAX, &file.text)) {
        printf("  skipped: there is no %s\n", path);
        return;
    }
    carom_session *session = open_file(&file, "require('carom.walk').open(...):play()");
    for (int tick = 0; tick < 3600; tick++) {
        carom_session_key(session, "w", true);
        carom_session_key(session, "left", tick % 200 < 50);
        carom_session_key(session, "space", tick % 150 < 5);
        if (!carom_session_step(session)) bench_fail("%s", carom_session_status_of(session).error);
    }
    time_saves(&file, session);
}

/// Restoring a param that was never set reloads as a save does, with no wait for the file to
/// settle.
static void reload_at_once(carom_session *session) {
    carom_session_set_param(session, "none", NULL);
}

BENCH(reload_long, "a reload after 10 minutes of a swarm of 500, against the same ticks headless") {
    enum { TICKS = 36000 };
    static const carom_setting count = {"count", "500"};
    carom_session_def def = {.run = carom_run_def_default()};
    def.run.script = "tests/bench/scenes/swarm.lua";
    def.run.settings = &count;
    def.run.setting_count = 1;
    def.run.history = def.run.brief_data = true;
    carom_session *session = carom_session_create(&def);
    if (!session) bench_fail("out of memory");
    for (int tick = 0; tick < TICKS; tick++)
        if (!carom_session_step(session)) bench_fail("%s", carom_session_status_of(session).error);

    bench_side sides[] = {{"headless"}, {"reload"}};
    scene *headless = scene_open("swarm count=%s", count.text);
    reload_at_once(session);
    while (carom_session_status_of(session).replaying) {
        double start = bench_seconds();
        carom_session_update(session, 0.05);
        carom_session_status status = carom_session_status_of(session);
        if (!status.replaying)
            await_frame(session, 0, carom_run_hash(carom_session_previous_run(session)));
        sides[1].seconds += bench_seconds() - start;
        start = bench_seconds();
        while (carom_run_tick(headless->run) < (status.replaying ? status.replayed : TICKS))
            carom_run_step(headless->run);
        sides[0].seconds += bench_seconds() - start;
    }
    if (carom_run_hash(headless->run) != carom_run_hash(carom_session_run(session)))
        bench_fail("the replay gave another hash");
    bench_report(sides, 2, "run");
    bench_at_most("the reload against headless", sides[1].seconds / sides[0].seconds, 1.2);
    scene_close(headless);
    carom_session_destroy(session);
}

BENCH(reload_model, "a reload of a script with an unchanged OBJ of 180,000 triangles") {
    enum { SIDE = 301 };
    scratch_file model = {".obj"};
    for (int i = 0; i < SIDE * SIDE; i++)
        carom_buffer_format(&model.text, "v %d %d %d\n", i % SIDE, i % 7, i / SIDE);
    for (int i = 1; i < SIDE * (SIDE - 1); i++)
        if (i % SIDE != 0)
            carom_buffer_format(&model.text, "f %d %d %d %d\n", i, i + 1, i + SIDE + 1, i + SIDE);
    save(&model);
    scratch_file script = {".lua"};
    carom_buffer_format(&script.text, "%sworld:spawn { model = carom.model '%s' }", ball_and_wall,
                        model.path);
    double began = bench_seconds();
    carom_session *session = open_file(&script, NULL);
    double loaded = bench_seconds();
    reload_at_once(session);
    if (carom_session_status_of(session).generation != 1) bench_fail("it did not reload");
    bench_at_most("against the first load", (bench_seconds() - loaded) / (loaded - began), 0.25);
    carom_session_destroy(session);
    discard(&script);
    discard(&model);
}

/// The C library counts as in use the few freed blocks of each small size that it keeps at hand, so
/// this first gives it all that it will keep.
static double kibibytes_in_use(void) {
    for (size_t size = 8; size <= 1032; size += 16) {
        void *blocks[32];
        for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) blocks[i] = bench_allocate(1, size);
        for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) free(blocks[i]);
    }
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / 1024;
}

BENCH(reload_memory, "1,000 reloads after a second of the platformer") {
    scratch_file file = {".lua"};
    carom_session *session = play_platformer(&file, 60);
    uint64_t hash = carom_run_hash(carom_session_run(session));
    double before = 0;
    for (int i = 0; i < 1020; i++) {
        if (i == 20) before = kibibytes_in_use();
        reload_at_once(session);
        await_frame(session, (uint64_t)i, hash);
    }
    bench_at_most("KiB of growth", kibibytes_in_use() - before, 8);
    carom_session_destroy(session);
    discard(&file);
}
