// What a failed test leaves behind: a recording, and a picture of the failing tick.
#pragma once
#include "cli/arguments/command.h"
#include "testing/report/report.h"

#define CAROM_DEFAULT_OUT "carom-failures"

/// Writes the files of the round's failures and names them in the report; removes those of tests
/// that now pass. The path of the first recording is added to `first`.
void carom_keep_failures(const carom_arguments *arguments, carom_suite *suite,
                         const carom_report *report, carom_buffer *first);
/// Shows a recording at its last tick, until the window is closed.
void carom_open_failure(const char *path);
