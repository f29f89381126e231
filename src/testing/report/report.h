// Writing test results: for people, as TAP, and as JUnit XML. Check `ferror` for a failed write.
#pragma once
#include "testing/suite/suite.h"

/// The chosen tests of a suite, by their latest outcome.
typedef struct {
    size_t count[CAROM_TEST_SKIPPED + 1];
    double seconds;
} carom_tally;

typedef struct {
    const carom_suite *suite;
    FILE *file;
    bool tap, color;
    const carom_test_file *heading; ///< The file whose name was written last.
    size_t written;                 ///< Tests.
} carom_report;

/// Counts one file's tests or, if `file` is NULL, the suite's.
carom_tally carom_suite_tally(const carom_suite *suite, const carom_test_file *file);
/// Adds the command that runs this one test again.
void carom_suite_add_repeat(const carom_suite *suite, const carom_test *test, carom_buffer *text);

void carom_report_begin(carom_report *report);
void carom_report_test(carom_report *report, const carom_test *test);
/// A remark between the tests and the end.
void carom_report_remark(const carom_report *report, const char *label, const char *text);
/// Ends with the line "N passed, N failed", which counts the round.
void carom_report_end(const carom_report *report);

/// The whole suite, as it stands.
void carom_write_junit(FILE *file, const carom_suite *suite);

/// Writes text that must not move a terminal's cursor, or pass for another line. Any of `special`
/// gets a backslash too.
void carom_write_name(FILE *file, const char *name, const char *special);
