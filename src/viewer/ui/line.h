// Short texts for panels and labels, returned by value.
#pragma once
#include "base/format.h"
#include "record/frame.h"
#include <inttypes.h>
#include <stdio.h>

/// To the millimetre, with no needless zeros.
carom_line carom_format_number(double number);
carom_line carom_format_vec(carom_vec v);
/// Such as "stone, part 3, triangle 120"; empty if nothing is known. `touched` may be NULL.
carom_line carom_format_surface(const carom_frame_actor *touched,
                                const carom_frame_surface *surface);

/// Of an actor in the frame, or else "actor<id>".
carom_line carom_name_of(const carom_frame *frame, uint64_t id);
/// Whether `part` is in `text`, whatever the case of ASCII letters.
bool carom_search_finds(const char *text, const char *part);
