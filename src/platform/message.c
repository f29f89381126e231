#include "platform/message.h"
#include <string.h>

void carom_put_bytes(carom_message *message, const void *bytes, size_t size) {
    carom_buffer_add_bytes(&message->bytes, bytes, size);
}

void carom_put_number(carom_message *message, uint64_t number) {
    carom_put_bytes(message, &number, sizeof number);
}

void carom_put_text(carom_message *message, const char *text) {
    size_t size = text ? strlen(text) + 1 : 0;
    carom_put_number(message, size);
    carom_put_bytes(message, text, size);
}

const void *carom_get_bytes(carom_message *message, size_t size) {
    if (size == 0 || size > message->bytes.length - message->read) return NULL;
    message->read += size;
    return message->bytes.bytes + message->read - size;
}

uint64_t carom_get_number(carom_message *message) {
    uint64_t number = 0;
    const void *bytes = carom_get_bytes(message, sizeof number);
    if (bytes) memcpy(&number, bytes, sizeof number);
    return number;
}

const char *carom_get_text(carom_message *message) {
    size_t size = carom_get_number(message);
    const char *text = carom_get_bytes(message, size);
    return text && text[size - 1] == '\0' ? text : NULL;
}
