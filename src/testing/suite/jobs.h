// A suite's side of the protocol: the jobs that it sends, and what every reply tells it of a file.
#pragma once
#include "testing/suite/suite.h"

typedef struct {
    carom_job_kind kind;
    carom_test_file *file;
    const carom_test *test; ///< NULL for a listing.
    const char *recording;  ///< The path for CAROM_JOB_RECORD.
} carom_job;

bool carom_suite_has_room(const carom_suite *suite);
/// The `job` of its result is the test, or else the file.
carom_status carom_suite_start_job(carom_suite *suite, carom_job job, carom_error *error);
/// Waits for a job to end. False if none is running, on Ctrl-C, or if a save has ended them all.
bool carom_suite_next_result(carom_suite *suite, bool heeds_saves, carom_job_result *result);
/// Takes in the files that the job read and the params that it declared. Returns its error, or
/// NULL.
const char *carom_suite_read_reply(carom_suite *suite, carom_test_file *file, carom_message *reply);

/// Makes the file depend on a path that the suite watches.
void carom_suite_note_read(carom_suite *suite, carom_test_file *file, const char *path);
bool carom_test_file_declares(const carom_test_file *file, const char *param);
/// Frees a file and its tests.
void carom_test_file_destroy(carom_test_file *file);
