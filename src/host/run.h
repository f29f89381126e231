// A run: one script in its own sandboxed Lua state, with its world, input and history.
//
// A run is a function of its files, seed, params and input. Nothing patches a live run: to show an
// edit, make a new one and give it the old input, as host/session.h does.
#pragma once
#include "host/input.h"
#include <stdio.h>

typedef struct carom_run carom_run;
typedef struct carom_history carom_history;
typedef struct carom_model_cache carom_model_cache;

#define CAROM_DEFAULT_TIME_LIMIT 10.0   ///< Seconds.
#define CAROM_DEFAULT_MEMORY_LIMIT 2048 ///< MiB.

/// Overrides a `carom.param`. The text is read as the type of the param's default.
typedef struct {
    const char *name, *text;
} carom_setting;

/// Start from `carom_run_def_default`. All that it points to must outlast the run.
typedef struct {
    const char *script; ///< Its path.
    const char *test;   ///< The name of a test to play, or NULL to run the scenario alone.
    int64_t seed;
    const carom_setting *settings; ///< Of two with one name, the later counts.
    size_t setting_count;

    uint32_t threads;
    bool unsafe;         ///< Lifts the sandbox.
    double time_limit;   ///< Seconds of uninterrupted script.
    size_t memory_limit; ///< MiB.

    FILE *output;              ///< Takes what the script prints. NULL drops it.
    FILE *events;              ///< Takes each event as a line of JSON. May be NULL.
    bool history;              ///< Keep a frame of each tick. Without this none is built.
    carom_model_cache *models; ///< Shared between runs. NULL gives the run its own.
} carom_run_def;

typedef enum {
    CAROM_RUN_PLAYING,
    CAROM_RUN_ENDED,  ///< The script called `carom.quit`, or its test passed.
    CAROM_RUN_FAILED, ///< The script raised an error, or its test failed.
} carom_run_state;

typedef enum { CAROM_PARAM_NUMBER, CAROM_PARAM_BOOLEAN, CAROM_PARAM_TEXT } carom_param_kind;

/// A `carom.param` that the script has declared.
typedef struct {
    char *name;
    carom_param_kind kind;
    double value, initial; ///< Now, and the script's default. A boolean is 0 or 1.
    double min, max;       ///< Infinite where the script gave none.
    bool whole;            ///< The default is an integer.
    char *text;            ///< CAROM_PARAM_TEXT: the value.
} carom_param;

/// A `carom.test` that the script has declared.
typedef struct {
    char *name;
    char *skip;     ///< The reason, or NULL.
    uint32_t seeds; ///< How many seeds it runs under: at least 1.
} carom_test_info;

/// Seed 0, one thread, the sandbox and its default limits; printing to stdout.
carom_run_def carom_run_def_default(void);
/// Runs the script's top level. A run whose script fails is still made, in CAROM_RUN_FAILED.
/// Returns NULL only when out of memory.
carom_run *carom_run_create(const carom_run_def *def);
/// Accepts NULL.
void carom_run_destroy(carom_run *run);

/// Gives the next tick a change of input, whatever `change.tick` says. False when out of memory.
bool carom_run_input(carom_run *run, carom_input_change change);
/// Plays one tick, if the run is playing. A test that steps the world itself may play several.
carom_run_state carom_run_step(carom_run *run);

carom_run_state carom_run_state_of(const carom_run *run);
/// Ticks done.
uint64_t carom_run_tick(const carom_run *run);
double carom_run_tick_rate(const carom_run *run);
uint64_t carom_run_hash(const carom_run *run);
/// Why it failed, starting with "file:line: " where there is one, on one or more lines; or NULL.
const char *carom_run_error(const carom_run *run);
/// What `carom.quit` was given, 1 if the run failed, and otherwise 0.
int carom_run_exit_code(const carom_run *run);

/// The frames from tick 0 on, or NULL if the def asked for none. The run owns it.
carom_history *carom_run_history(const carom_run *run);
/// Both lists are in the order declared, and are borrowed until the next step.
const carom_param *carom_run_params(const carom_run *run, size_t *count);
const carom_test_info *carom_run_tests(const carom_run *run, size_t *count);
