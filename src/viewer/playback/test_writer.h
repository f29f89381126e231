// Play to test: writes a Lua test that repeats the input of a play and expects its events.
#pragma once
#include "record/history.h"
#include <limits.h>

typedef struct {
    char text[PATH_MAX];
} carom_test_path;

/// Covers the ticks up to `last`. The file goes beside the script, under a name that no file has.
carom_status carom_write_play_as_test(carom_history *history, uint64_t last, carom_test_path *saved,
                                      carom_error *error);
