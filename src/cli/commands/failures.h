// What a failed test leaves behind: a recording, and a picture of the failing tick.
#pragma once
#include "cli/arguments/command.h"
#include "testing/report/report.h"

#define CAROM_DEFAULT_OUT "carom-failures"

/// A failed test whose recording is to be kept.
typedef struct {
    const carom_test *test;
    bool pictured;
} carom_failure;

typedef struct {
    const char *folder;
    CAROM_ARRAY(carom_failure) kept;
} carom_failures;

/// Names in the report the files that the round's failures will leave, and removes those of tests
/// that now pass. That is quick, so the report can end before they are written.
carom_failures carom_name_failures(const carom_arguments *arguments, const carom_suite *suite,
                                   const carom_report *report);
/// Writes those files, and frees the list. The path of the first recording is added to `first`.
void carom_write_failures(carom_failures *failures, carom_suite *suite, carom_buffer *first);
/// Shows a recording at its last tick, until the window is closed.
void carom_open_failure(const char *path);
