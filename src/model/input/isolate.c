#include "model/input/isolate.h"
#include <errno.h>
#include <string.h>

// What a decoder may use: far more than a sound file needs, even a compressed one.
#define BASE_SECONDS 8
#define BYTES_PER_SECOND (256 << 10)
#define BASE_MEMORY (UINT64_C(2) << 30)
#define MEMORY_PER_BYTE 500

/// It is sent the file's path, and then the request. The answer is NULL text and then the reply, or
/// else the text of the error.
void carom_isolated_serve(carom_process *parent, carom_isolated_work *work) {
    carom_message path = {0}, request = {0}, answer = {0};
    if (!carom_process_receive(parent, &path) || !carom_process_receive(parent, &request)) return;
    uint64_t size = request.bytes.length;
    carom_process_limit(parent, BASE_SECONDS + size / BYTES_PER_SECOND,
                        BASE_MEMORY + size * MEMORY_PER_BYTE);
    carom_error error;
    carom_input input = {.path = carom_get_text(&path), .error = &error};
    carom_error_at(&error, input.path, 0, "out of memory");
    carom_put_text(&answer, NULL);
    if (work(&input, &request, &answer) != CAROM_OK || answer.bytes.failed) {
        carom_buffer_clear(&answer.bytes);
        carom_put_text(&answer, error.message);
    }
    (void)carom_process_send(parent, &answer);
}

carom_status carom_isolate(carom_input *input, const char *library, const carom_child_role *decoder,
                           carom_message *request, carom_message *reply) {
    carom_process *child = carom_process_start(CAROM_CHILD_AWAITED, decoder);
    int fault = errno;
    carom_message path = {0};
    carom_put_text(&path, input->path);
    bool sent = child && carom_process_send(child, &path) && carom_process_send(child, request);
    bool whole = !path.bytes.failed && !request->bytes.failed;
    carom_buffer_free(&path.bytes);
    carom_buffer_free(&request->bytes);
    if (!child) return CAROM_INPUT_FAIL(input, "cannot start carom-reader: %s", strerror(fault));
    bool answered = sent && carom_process_receive(child, reply);
    carom_process_ending ending = carom_process_end(child);
    if (!whole) return CAROM_NO_MEMORY;
    if (answered) {
        const char *failure = carom_get_text(reply);
        return failure ? CAROM_FAIL(input->error, CAROM_INVALID, "%s", failure) : CAROM_OK;
    }
    if (ending.cause == CAROM_ENDED_INTERRUPTED)
        return CAROM_INPUT_FAIL(input, "reading it was interrupted");
    return CAROM_INPUT_FAIL(input, "%s %s on it; the file may be damaged, so export it again",
                            library, ending.cause == CAROM_ENDED_OUT_OF_TIME ? "hung" : "crashed");
}
