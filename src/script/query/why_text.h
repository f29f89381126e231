// Why a pair does or does not collide, in words. It needs no Lua, so a viewer can use it too.
#pragma once
#include "carom/query.h"

/// By `carom_why_reason`, as scripts name them.
extern const char *const carom_why_reasons[];

/// Puts `why`, which the world gave for `pair`, into one sentence with no full stop. `layers` holds
/// the name of each actor's layer. The text is cut to fit `size`.
void carom_why_text(const carom_world *world, const carom_actor pair[2], const char *const names[2],
                    const char *const layers[2], const carom_why *why, char *text, size_t size);
