#include "model/input/isolate.h"
#include "platform/process.h"
#include <errno.h>
#include <string.h>

// What a decoder may use: far more than a sound file needs, even a compressed one.
#define BASE_SECONDS 8
#define BYTES_PER_SECOND (256 << 10)
#define BASE_MEMORY (UINT64_C(2) << 30)
#define MEMORY_PER_BYTE 500

typedef struct {
    carom_input input;
    size_t size;
    carom_isolated_work *work;
    void *context;
} job;

/// The answer is NULL text and then the reply, or else the text of the error.
static void serve(carom_process *parent, void *context) {
    job *asked = context;
    carom_process_limit(parent, BASE_SECONDS + asked->size / BYTES_PER_SECOND,
                        BASE_MEMORY + (uint64_t)asked->size * MEMORY_PER_BYTE);
    carom_error error;
    carom_error_at(&error, asked->input.path, 0, "out of memory");
    asked->input.error = &error;
    carom_message answer = {0};
    carom_put_text(&answer, NULL);
    if (asked->work(&asked->input, asked->context, &answer) != CAROM_OK || answer.bytes.failed) {
        carom_buffer_clear(&answer.bytes);
        carom_put_text(&answer, error.message);
    }
    (void)carom_process_send(parent, &answer);
}

carom_status carom_isolate(carom_input *input, const char *library, size_t size,
                           carom_isolated_work *work, void *context, carom_message *reply) {
    carom_process *child =
        carom_process_start(CAROM_CHILD_AWAITED, serve, &(job){*input, size, work, context});
    if (!child) return CAROM_INPUT_FAIL(input, "cannot start the reader: %s", strerror(errno));
    bool answered = carom_process_receive(child, reply);
    carom_process_ending ending = carom_process_end(child);
    if (answered) {
        const char *failure = carom_get_text(reply);
        return failure ? CAROM_FAIL(input->error, CAROM_INVALID, "%s", failure) : CAROM_OK;
    }
    if (ending.cause == CAROM_ENDED_INTERRUPTED)
        return CAROM_INPUT_FAIL(input, "reading it was interrupted");
    return CAROM_INPUT_FAIL(input, "%s %s on it; the file may be damaged, so export it again",
                            library, ending.cause == CAROM_ENDED_OUT_OF_TIME ? "hung" : "crashed");
}
