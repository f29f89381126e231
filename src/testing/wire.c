#include "testing/wire.h"
#include "model/channel.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

void carom_put_number(carom_message *message, uint64_t number) {
    carom_buffer_add_bytes(&message->bytes, &number, sizeof number);
}

void carom_put_text(carom_message *message, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    carom_put_number(message, size);
    carom_buffer_add_bytes(&message->bytes, text, size);
}

void carom_put_test(carom_message *message, const carom_test_info *test) {
    carom_put_text(message, test->name);
    carom_put_text(message, test->skip);
    const uint64_t numbers[] = {(uint64_t)test->line, test->seeds, test->has_seed,
                                (uint64_t)test->seed, test->params.length};
    carom_buffer_add_bytes(&message->bytes, numbers, sizeof numbers);
    carom_buffer_add_bytes(&message->bytes, test->params.bytes, test->params.length);
}

static const char *take(carom_message *message, size_t size) {
    if (size == 0 || size > message->bytes.length - message->read) return NULL;
    message->read += size;
    return message->bytes.bytes + message->read - size;
}

uint64_t carom_get_number(carom_message *message) {
    uint64_t number = 0;
    const char *bytes = take(message, sizeof number);
    if (bytes) memcpy(&number, bytes, sizeof number);
    return number;
}

const char *carom_get_text(carom_message *message) {
    return take(message, carom_get_number(message));
}

static char *copy_text(carom_message *message) {
    const char *text = carom_get_text(message);
    return text ? strdup(text) : NULL;
}

carom_test_info carom_get_test(carom_message *message) {
    carom_test_info test = {.name = copy_text(message)};
    test.skip = copy_text(message);
    test.line = (int)carom_get_number(message);
    test.seeds = (uint32_t)carom_get_number(message);
    test.has_seed = carom_get_number(message);
    test.seed = (int64_t)carom_get_number(message);
    size_t size = carom_get_number(message);
    const char *params = take(message, size);
    if (params) carom_buffer_add_bytes(&test.params, params, size);
    return test;
}

bool carom_message_send(carom_message *message, int socket) {
    // The length goes in front, in the same write, so that the other end wakes once.
    carom_buffer *bytes = &message->bytes;
    uint64_t size = bytes->length;
    carom_put_number(message, 0);
    if (bytes->failed) return false;
    memmove(bytes->bytes + sizeof size, bytes->bytes, size);
    memcpy(bytes->bytes, &size, sizeof size);
    bool sent = carom_send_all(socket, bytes->bytes, bytes->length);
    carom_buffer_clear(bytes);
    return sent;
}

bool carom_message_receive(carom_message *message, int socket) {
    // Each end waits for an answer before it sends again, so no read takes part of the next.
    carom_buffer_clear(&message->bytes);
    for (;;) {
        char block[16384];
        ssize_t got = recv(socket, block, sizeof block, 0);
        if (got < 0 && errno == EINTR) continue;
        if (got <= 0) return false;
        carom_buffer_add_bytes(&message->bytes, block, (size_t)got);
        if (message->bytes.failed) return false;
        message->read = 0;
        uint64_t size = carom_get_number(message);
        if (message->read > 0 && size <= message->bytes.length - message->read) return true;
    }
}
