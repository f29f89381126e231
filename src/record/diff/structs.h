// Comparing two structs by their schema, and putting a difference into words.
#pragma once
#include "base/format.h"
#include "record/compare.h"
#include "record/format/schema.h"

/// Adds to one of the texts of a difference, as far as there is room.
CAROM_PRINTF(2, 3) void carom_text_add(char *text, const char *format, ...);
/// Fills in all of a difference but its subject, and returns true.
bool carom_report_difference(carom_frame_difference *found, const char *field, const char *a,
                             const char *b);
/// Adds to the subject of a difference. Returns true.
bool carom_blame_actor(carom_frame_difference *found, const char *lead, const char *name,
                       uint64_t id);
/// Reports the first field that differs and is not incidental.
bool carom_structs_differ(const carom_schema *schema, const void *a, const void *b,
                          carom_frame_difference *found);
