// The messages between a suite and its workers. Both ends are one program, so no byte order is set.
#pragma once
#include "host/run.h"

typedef enum {
    CAROM_JOB_LIST,   ///< The path. Reply: the error, or the count of tests and each test.
    CAROM_JOB_TEST,   ///< The path and the test. Reply: the error, seed, tick and whether stopped.
    CAROM_JOB_RECORD, ///< The path, test, seed and the recording's path. Reply: the error.
} carom_job_kind;
// Every reply starts with the files that were read: their count, then each path and stamp.

/// A message that is being written or read. All zero is empty. Reading past the end gives zeros.
typedef struct {
    carom_buffer bytes;
    size_t read;
} carom_message;

void carom_put_number(carom_message *message, uint64_t number);
/// `text` may be NULL.
void carom_put_text(carom_message *message, const char *text);
void carom_put_test(carom_message *message, const carom_test_info *test);

uint64_t carom_get_number(carom_message *message);
/// Borrowed from the message.
const char *carom_get_text(carom_message *message);
/// The caller frees it. Its name is NULL when out of memory.
carom_test_info carom_get_test(carom_message *message);

/// Sends a message and empties it. False if the other end has gone.
bool carom_message_send(carom_message *message, int socket);
/// Waits for a whole message. False if the other end has gone.
bool carom_message_receive(carom_message *message, int socket);
