// What a run is made from, and the types in which it reports.
#pragma once
#include "host/files/outputs.h"
#include "host/files/watch.h"
#include "record/frame.h"

typedef struct carom_run carom_run;
typedef struct carom_model_cache carom_model_cache;
typedef struct carom_chunk_cache carom_chunk_cache;

#define CAROM_MAX_SEED 9000000000000000000 ///< Leaves room to count seeds up from it.
#define CAROM_DEFAULT_TIME_LIMIT 10.0      ///< Seconds.
#define CAROM_DEFAULT_MEMORY_LIMIT 2048    ///< MiB.
#define CAROM_ENGINE_MEMORY_FACTOR 3       ///< Worlds and shapes get this many memory limits.
#define CAROM_ENGINE_TIME_FACTOR 6         ///< The engine gets this many time limits in one run.

typedef CAROM_ARRAY(carom_frame_param) carom_param_list;

/// Overrides a `carom.param`. The text is read as the type of the param's default.
typedef struct {
    const char *name, *text;
} carom_setting;

/// A `carom.test` that a script has declared. It owns its text.
typedef struct {
    char *name;
    char *skip; ///< The reason, or NULL.
    int line;
    uint32_t seeds; ///< How many seeds it runs under: at least 1.
    bool explores;  ///< `carom.explore` declared it.
    bool has_seed;  ///< It starts from `seed`, whatever the run was given.
    int64_t seed;
    carom_buffer params; ///< Each name and value, ended by a zero byte.
} carom_test_info;

/// Start from `carom_run_def_default`. All that it points to must outlast the run.
typedef struct {
    const char *script; ///< Its path.
    /// Lua to run in place of that file, which is then a level that the user named; or NULL. It is
    /// given the path as `...`, may read any regular file, and fails as a wrong call does.
    const char *source;
    const char *test;        ///< The name of a test to play, or NULL to run the scenario alone.
    const char *exploration; ///< The name of one that the run is to be searched for, or NULL.
    /// That test or exploration, from a run of the same files; the seed is then used as it is.
    /// Without this, the top level is run an extra time to learn the test's options.
    const carom_test_info *declared;
    int64_t seed;
    const carom_setting *settings; ///< Of two with one name, the later counts.
    size_t setting_count;

    uint32_t threads;
    bool unsafe;                ///< Lifts the sandbox.
    const char *const *allowed; ///< Folders that it may read besides its project.
    size_t allowed_count;
    double time_limit;         ///< Seconds of uninterrupted script.
    double least_engine_limit; ///< Seconds that the engine gets however low `time_limit` is.
    size_t memory_limit;       ///< MiB of Lua's own.
    size_t other_memory; ///< MiB for models, history and the like, however low `memory_limit` is.
    /// Asked often once the script has run for a second without a break, and told where it is, as
    /// "file:line: " or "". It may fail the run, by returning a lasting text such as "the window
    /// was closed". May be NULL.
    const char *(*stalled)(void *context, const char *where, int seconds);
    void *stalled_context;

    FILE *output;   ///< Takes what the script prints. NULL drops it.
    bool *mid_line; ///< Is true while `output` lacks its last newline. May be NULL.
    FILE *events;   ///< Takes each event as a line of JSON. May be NULL.
    bool history;   ///< Keep a frame of each tick. Without this none is built.
    /// The history starts at this tick, or when the run is adopted. Until then it costs little.
    uint64_t history_from;
    bool brief_data; ///< The history is only to be looked at, so a summary of `data` will do.
    /// The run fails if it reads one of these. It starts them, with its history, once its top level
    /// has succeeded or steps the world. Close them before it is destroyed. May be NULL.
    carom_outputs *outputs;
    bool provisional;   ///< It starts no outputs until `carom_run_adopt`.
    carom_watch *watch; ///< Is told of each file that the run reads or looks for. May be NULL.
    /// If not NULL, counts each start and each end of the engine's work: it is odd meanwhile.
    volatile uint32_t *engine_marks;

    // Each may be NULL. They spare a later run the parsing of files that have not changed.
    carom_model_cache *models;
    carom_chunk_cache *chunks;
} carom_run_def;

typedef enum {
    CAROM_RUN_PLAYING,
    CAROM_RUN_ENDED,  ///< The script called `carom.quit`, or its test passed.
    CAROM_RUN_FAILED, ///< The script raised an error, or its test failed.
} carom_run_state;

/// Seed 0, one thread, the sandbox and its default limits; printing to stdout.
carom_run_def carom_run_def_default(void);
/// Frees the text of a test.
void carom_test_info_free(carom_test_info *test);
/// Keeps compiled scripts between runs, until the process ends. Returns NULL when out of memory.
carom_chunk_cache *carom_chunk_cache_create(void);
