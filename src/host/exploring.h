// Exploring the game that a run holds. Each job plays it in a run of its own, on its own thread.
#pragma once
#include "explore/explore.h"
#include "host/run.h"

typedef struct {
    uint64_t ticks; ///< The budget; or 0, for the exploration's own.
    double cell;    ///< Likewise.
    uint32_t jobs;
    /// As in `carom_explore_def`.
    bool full_report;
    void (*progress)(void *context, carom_explore_progress progress);
    void *progress_context;
} carom_exploring_options;

/// Takes a run that has not been stepped, whose def names an exploration or whose script has opened
/// a playthrough. The run stays at its start. Free the result even after a failure, which is
/// CAROM_INVALID if the game cannot be explored as it is.
carom_status carom_run_explore(carom_run *run, const carom_exploring_options *options,
                               carom_exploration *result, carom_error *error);

// Once it has been explored:
const carom_rules *carom_run_rules(const carom_run *run);
/// The name of the key that is that bit of an action's.
const char *carom_run_explored_key(const carom_run *run, uint32_t bit);
/// The id of the actor that explores.
uint64_t carom_run_explorer(const carom_run *run);
