// The benchmark program: picks workloads from the command line, and prints their figures.
#include "bench.h"
#include "platform/process.h"
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static bench_workload *workloads; ///< By name.
static const char *only_side;
static double patience = 10;
static int limits_met, limits_missed, wrong_answers;

void bench_register(bench_workload *workload) {
    bench_workload **link = &workloads;
    while (*link && strcmp((*link)->name, workload->name) < 0) link = &(*link)->next;
    workload->next = *link;
    *link = workload;
}

void bench_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void *bench_allocate(size_t count, size_t size) {
    void *block = calloc(count > 0 ? count : 1, size);
    if (!block) bench_fail("out of memory");
    return block;
}

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

double bench_wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

bool bench_wants(const char *side) {
    return !only_side || strcasecmp(side, only_side) == 0;
}

static void print_side(const bench_side *side, const bench_side *first, const char *unit) {
    const char *const units[] = {"s", "ms", "us", "ns"};
    double time = side->seconds;
    int scale = 0;
    for (; scale < 3 && time < 1; scale++) time *= 1000;
    printf("  %-40s %8.3g %-2s a %s", side->name, time, units[scale], unit);
    if (side != first) printf("  %6.2f x", side->seconds / first->seconds);
    putchar('\n');
}

double bench_patience(void) {
    return patience;
}

void bench_report(const bench_side *sides, size_t count, const char *unit) {
    for (size_t i = 0; i < count; i++) print_side(&sides[i], &sides[0], unit);
}

void bench_race(bench_side *sides, size_t count, int rounds, const char *unit,
                void (*check)(const void *first, const void *state, const char *name)) {
    for (size_t i = 0; i < count; i++) sides[i].seconds = 0;
    for (int round = 0; round <= rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            double seconds = sides[i].round(sides[i].state);
            if (round > 0) sides[i].seconds += seconds / rounds;
        }
        for (size_t i = 0; check && i < count; i++)
            check(sides[0].state, sides[i].state, sides[i].name);
    }
    bench_report(sides, count, unit);
}

static void print_limit(const char *label, double value, const char *kind, double limit, bool met) {
    printf("  %-40s %8.3g    %s %g: %s\n", label, value, kind, limit, met ? "met" : "MISSED");
    limits_met += met;
    limits_missed += !met;
}

void bench_at_least(const char *label, double value, double least) {
    print_limit(label, value, "at least", least, value >= least);
}

void bench_at_most(const char *label, double value, double most) {
    print_limit(label, value, "at most", most, value <= most);
}

void bench_require(const char *label, double value, double most) {
    printf("  %-40s %8.3g    at most %g: %s\n", label, value, most,
           value <= most ? "right" : "WRONG");
    wrong_answers += !(value <= most);
}

/// Infinite if the peer did not run.
static double speed_against(const bench_side *sides, size_t count, const char *peer) {
    double fastest = INFINITY;
    for (size_t i = 1; i < count; i++)
        if (!peer || strcmp(sides[i].name, peer) == 0) fastest = fmin(fastest, sides[i].seconds);
    return fastest == INFINITY ? INFINITY : fastest / sides[0].seconds;
}

void bench_floor(const bench_side *sides, size_t count, const char *peer, double floor) {
    double speed = speed_against(sides, count, peer);
    char label[80];
    snprintf(label, sizeof label, "speed against %s", peer ? peer : "the fastest peer");
    if (speed < INFINITY) bench_at_least(label, speed, floor);
}

void bench_goal(const bench_side *sides, size_t count, const char *peer, double goal) {
    double speed = speed_against(sides, count, peer);
    if (speed < INFINITY)
        printf("  %-52s goal %g: %s\n", "", goal, speed >= goal ? "reached" : "not reached");
}

static void list(FILE *to) {
    fputs("usage: ./dev bench [--only SIDE] [--patience SECONDS] [WORKLOAD...]\n\n"
          "Runs the workloads named, or all. --only carom leaves out the peers, for a profile.\n"
          "A crowd or a heap is cut short after --patience seconds of carom's time: 10.\n\n",
          to);
    for (const bench_workload *w = workloads; w; w = w->next)
        fprintf(to, "  %-18s %s\n", w->name, w->summary);
}

static const bench_workload *find(const char *name) {
    for (const bench_workload *w = workloads; w; w = w->next)
        if (strcmp(w->name, name) == 0) return w;
    return NULL;
}

static void run(const bench_workload *workload) {
    printf("%s: %s\n", workload->name, workload->summary);
    workload->run();
    putchar('\n');
}

int main(int argc, char **argv) {
    carom_process_begin(argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    int first = 1;
    for (; first + 1 < argc; first += 2) {
        if (strcmp(argv[first], "--only") == 0)
            only_side = argv[first + 1];
        else if (strcmp(argv[first], "--patience") == 0)
            patience = strtod(argv[first + 1], NULL);
        else
            break;
    }
    if (!(patience > 0)) bench_fail("--patience takes a number of seconds over 0");
    for (int i = first; i < argc; i++) {
        if (find(argv[i])) continue;
        bool asked = strcmp(argv[i], "--list") == 0 || strcmp(argv[i], "--help") == 0;
        if (!asked) fprintf(stderr, "bench: there is no workload '%s'\n", argv[i]);
        list(asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    for (int i = first; i < argc; i++) run(find(argv[i]));
    for (const bench_workload *w = workloads; w && first == argc; w = w->next) run(w);
    printf("%d limits met, %d missed\n", limits_met, limits_missed);
    if (wrong_answers > 0) bench_fail("%d answers were wrong", wrong_answers);
    return 0;
}
