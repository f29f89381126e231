// A message between a process and its child. Both are one program, so no byte order is set.
#pragma once
#include "base/buffer.h"

/// Values are read in the order in which they were put. All zero is empty. Reading past the end
/// gives zero or NULL, so a damaged message is safe to read.
typedef struct {
    carom_buffer bytes;
    size_t read;
} carom_message;

void carom_put_bytes(carom_message *message, const void *bytes, size_t size);
void carom_put_number(carom_message *message, uint64_t number);
/// `text` may be NULL.
void carom_put_text(carom_message *message, const char *text);

/// Borrowed from the message, and not aligned. NULL if fewer are left, or if `size` is 0.
const void *carom_get_bytes(carom_message *message, size_t size);
uint64_t carom_get_number(carom_message *message);
/// Borrowed from the message.
const char *carom_get_text(carom_message *message);
