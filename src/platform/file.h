// Files and folders.
#pragma once
#include "base/buffer.h"

/// Adds all that is left to read from a descriptor. Returns 0 or an `errno`, which is EFBIG once
/// the buffer is longer than `limit`.
int carom_buffer_add_file(carom_buffer *buffer, int descriptor, size_t limit);
