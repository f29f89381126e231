// What every benchmark uses: registration, clocks, races against peers, and the report.
// A wrong answer gives the run exit status 1. A missed floor is only reported.
#pragma once
#include "carom/base.h"

typedef struct bench_workload {
    const char *name, *summary;
    void (*run)(void);
    struct bench_workload *next;
} bench_workload;

/// Defines a workload, which `./dev bench NAME` then runs. Its body follows, as a function's does.
#define BENCH(name, summary)                                                                       \
    static void bench_##name(void);                                                                \
    __attribute__((constructor)) static void register_##name(void) {                               \
        static bench_workload workload = {#name, summary, bench_##name, NULL};                     \
        bench_register(&workload);                                                                 \
    }                                                                                              \
    static void bench_##name(void)

/// Ends the run unless `call`, which fills the variable `error`, succeeds.
#define BENCH_OK(call)                                                                             \
    do {                                                                                           \
        carom_error error;                                                                         \
        if ((call) != CAROM_OK) bench_fail("%s", error.message);                                   \
    } while (0)

void bench_register(bench_workload *workload);
__attribute__((noreturn, format(printf, 1, 2))) void bench_fail(const char *format, ...);
/// Zeroed. Ends the run when out of memory.
void *bench_allocate(size_t count, size_t size);

/// This thread's processor time, which other programs disturb less than they do the wall clock.
double bench_seconds(void);
double bench_wall_seconds(void);

/// One runner in a race.
typedef struct {
    const char *name;
    /// Does a share of the work, and returns the seconds that one unit of it took.
    double (*round)(void *state);
    void *state;
    double seconds; ///< Set by the race: the mean over its rounds.
} bench_side;

/// Gives the sides a round each in turn, `rounds` times after one turn to warm up, and prints their
/// times for one `unit`, each against the first side's. `check`, which may be NULL, is called with
/// the first side's state and each side's after every turn.
void bench_race(bench_side *sides, size_t count, int rounds, const char *unit,
                void (*check)(const void *first, const void *state, const char *name));
/// Prints the sides' `seconds` likewise, for a workload that has taken the turns itself.
void bench_report(const bench_side *sides, size_t count, const char *unit);
/// The seconds after which a scene that is too slow is cut short: `--patience`.
double bench_patience(void);
/// Whether a side of this name takes part: all do, unless `--only` names one.
bool bench_wants(const char *side);

/// Print a figure beside its limit, and count it for the summary.
void bench_at_least(const char *label, double value, double least);
void bench_at_most(const char *label, double value, double most);
/// The same for a figure that is a wrong answer if it is over its limit. The run goes on.
void bench_require(const char *label, double value, double most);
/// Holds the first side's speed, as a multiple of a peer's, to a floor. NULL means the fastest
/// peer. Does nothing if the peer did not run.
void bench_floor(const bench_side *sides, size_t count, const char *peer, double floor);
/// Says likewise whether it has reached a goal, which is no limit.
void bench_goal(const bench_side *sides, size_t count, const char *peer, double goal);
