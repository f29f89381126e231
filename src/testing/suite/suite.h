// The tests in a set of files: finding them, and running them in worker processes.
//
// The process that holds a suite runs no script itself, so no test can crash it or hang it.
#pragma once
#include "testing/workers/pool.h"

typedef enum {
    CAROM_TEST_WAITING,
    CAROM_TEST_PASSED,
    CAROM_TEST_FAILED,
    CAROM_TEST_SKIPPED,
} carom_outcome;

typedef struct carom_test_file carom_test_file;

/// One test and its latest result. A file whose top level fails has a single one, which says so.
typedef struct {
    carom_test_file *file;
    carom_test_info info;
    bool is_load; ///< It stands for the file's top level.
    bool chosen;  ///< It passes the filter, and is in the shard.
    bool failed_before;
    const char *repeat; ///< The command that repeats it, if it is not one of `carom test`.

    carom_outcome outcome;
    carom_buffer message; ///< Why it failed.
    carom_buffer output;  ///< What it printed.
    int64_t seed;         ///< Under which it failed.
    uint64_t tick;        ///< At which it failed.
    bool repeatable;      ///< It failed of itself: not by a crash, a hang or the time limit.
    double seconds;
} carom_test;

struct carom_test_file {
    char *path;
    bool stale; ///< It is new, or something that it read has been saved, since it last ran.
    CAROM_ARRAY(carom_test) tests;
    CAROM_ARRAY(char *) params; ///< The names of those that its runs have declared.
    CAROM_ARRAY(char *) reads;  ///< The paths that its runs read, borrowed from the suite's watch.
};

typedef struct {
    const char *const *paths; ///< Files, and folders to search for *_test.lua.
    size_t path_count;
    const char *filter;     ///< Text that a test's name must hold, or NULL.
    uint32_t shard, shards; ///< From 1; or both 0.
    uint32_t jobs;          ///< From 1 to CAROM_MOST_WORKERS.
    bool watching;          ///< A save ends a round that is waiting for a slow script.
    carom_run_def run;      ///< The seed, settings and limits.
} carom_suite_def;

typedef CAROM_ARRAY(carom_test *) carom_test_list;

/// Zero it, and set `def`.
typedef struct {
    carom_suite_def def;
    CAROM_ARRAY(carom_test_file *) files; ///< In the order named, and by name within a folder.
    carom_test_list round; ///< The tests of the latest `carom_suite_plan`, in the order to report.
    size_t found;          ///< The tests that pass the filter, in any shard.
    /// The file whose save ended the latest round early, or NULL. What was left is stale again.
    const char *overtaken_by;
    carom_watch watch;
    carom_pool *pool;
} carom_suite;

/// How a round of tests is followed.
typedef struct {
    void *context;
    /// Is given each test of the round in order, as soon as it and those before it are done.
    void (*report)(void *context, const carom_test *test);
    void (*progress)(void *context, size_t done, size_t count);
} carom_suite_listener;

void carom_suite_free(carom_suite *suite);
/// Searches the def's paths, adding the files that are new and dropping those that have gone.
/// Fails, naming the path, if one cannot be read.
carom_status carom_suite_find(carom_suite *suite, carom_error *error);
/// Marks as stale the files that depend on one that has been saved, and returns its path; or NULL.
const char *carom_suite_poll(carom_suite *suite);
/// Lists the tests of the stale files, and makes the chosen ones the round: those that failed
/// last time first.
carom_status carom_suite_plan(carom_suite *suite, carom_error *error);
/// Runs the round. Ctrl-C ends it early, and leaves the rest waiting.
carom_status carom_suite_run(carom_suite *suite, const carom_suite_listener *listener,
                             carom_error *error);
/// After a round: if a setting names a param that no file declares, adds why to `text`. False if a
/// file did not load, since that may declare any.
bool carom_suite_find_stray_setting(carom_suite *suite, carom_buffer *text);
/// Plays a failed test again and saves it as a recording.
carom_status carom_suite_record(carom_suite *suite, const carom_test *test, const char *path,
                                carom_error *error);
