// Spelling hints for the names that a run is given.
#pragma once
#include "base/buffer.h"

/// Adds the `carom_lua_hint` for `name` among `count` names that are `stride` bytes apart.
void carom_suggest(carom_buffer *text, const char *name, const void *names, size_t count,
                   size_t stride);
