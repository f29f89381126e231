// Spelling hints for the names that a run is given.
#pragma once
#include "base/buffer.h"

/// Adds "; did you mean 'x'?" for the one of `count` names, `stride` bytes apart, most like `name`.
void carom_suggest(carom_buffer *text, const char *name, const void *names, size_t count,
                   size_t stride);
