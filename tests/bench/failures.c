// What the recordings and pictures of failed tests add, in the whole program and its workers.
#include "bench.h"
#include "ground_file.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

typedef struct {
    const char *model, *out;
    double reported, ended; ///< Seconds by the wall clock to the report's last line, and in all.
} trial;

static double children_seconds(void) {
    struct rusage used;
    (void)getrusage(RUSAGE_CHILDREN, &used);
    return (double)(used.ru_utime.tv_sec + used.ru_stime.tv_sec) +
           (double)(used.ru_utime.tv_usec + used.ru_stime.tv_usec) * 1e-6;
}

static double run_tests(void *state) {
    trial *t = state;
    char line[512];
    (void)snprintf(
        line, sizeof line,
        "'%s' test tests/bench/scenes/hills_failing.lua --allow /tmp --set hills=%s --out %s",
        BENCH_PROGRAM, t->model, t->out);
    double used = children_seconds(), began = bench_wall_seconds();
    FILE *report = popen(line, "r"); // NOLINT(cert-env33-c)
    if (!report) bench_fail("cannot run %s", BENCH_PROGRAM);
    int pictures = 0;
    while (fgets(line, sizeof line, report)) {
        t->reported = bench_wall_seconds() - began;
        pictures += strstr(line, "picture:") != NULL;
    }
    (void)pclose(report);
    t->ended = bench_wall_seconds() - began;
    if (strcmp(line, "0 passed, 5 failed\n") != 0 ||
        pictures != (strcmp(t->out, "/dev/null") ? 5 : 0))
        bench_fail("five tests were to fail; the report names %d pictures, and ends: %s", pictures,
                   line);
    return children_seconds() - used;
}

BENCH(failures,
      "five failing tests on a million triangles, against the same with --out /dev/null") {
    char model[] = "/tmp/carom-bench-XXXXXX.obj", out[] = "/tmp/carom-bench-XXXXXX", command[64];
    ground_file_write(model, 1000, 500);
    if (!mkdtemp(out)) bench_fail("cannot make %s", out);
    trial bare = {model, "/dev/null"}, kept = {model, out};
    bench_side sides[] = {{"no files", run_tests, &bare},
                          {"recordings and pictures", run_tests, &kept}};
    bench_race(sides, 2, 1, "run", NULL);
    bench_at_most("by the processor time of all", sides[1].seconds / sides[0].seconds, 10);
    bench_at_most("by the wall clock", kept.ended / bare.ended, 10);
    bench_at_most("to the report's last line", kept.reported / bare.reported, 1.5);
    (void)snprintf(command, sizeof command, "rm -r %s", out);
    if (remove(model) != 0 || system(command) != 0) // NOLINT(cert-env33-c)
        bench_fail("cannot remove %s or %s", model, out);
}
