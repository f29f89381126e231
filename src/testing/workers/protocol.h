// The messages between a suite and its workers.
#pragma once
#include "host/run.h"
#include "platform/message.h"

/// A request is its kind and the file's path; then, but for a listing, the test, the seed under
/// which it last ran, and the path of any recording.
typedef enum {
    CAROM_JOB_LIST,   ///< Reply: the error, or the count of tests and each test.
    CAROM_JOB_TEST,   ///< Reply: the error, the seed, the tick and whether it was stopped.
    CAROM_JOB_RECORD, ///< Reply: the error.
} carom_job_kind;
// Every reply starts with the files that were read: their count, then each path and stamp. Then
// come the params that were declared: their count, and each name.

/// Sends the plain members, the settings, the allowed folders and the paths of the outputs.
void carom_put_run_def(carom_message *message, const carom_run_def *def);
/// The def borrows from the message, and its lists last until the process ends. Its other pointers
/// are NULL. False when out of memory.
bool carom_get_run_def(carom_message *message, carom_run_def *def);

void carom_put_test(carom_message *message, const carom_test_info *test);
/// The caller frees it. Its name is NULL when out of memory.
carom_test_info carom_get_test(carom_message *message);
