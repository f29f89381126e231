// Names for files that are made from users' text.
#pragma once
#include "base/buffer.h"

/// Adds the first letters and digits of `words`, with a dash for each run of anything else and one
/// at the end.
void carom_add_slug(carom_buffer *path, const char *words, size_t length);
