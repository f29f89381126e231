// Text, read the same whatever the locale.
#pragma once
#include "base/buffer.h"

typedef enum {
    CAROM_UTF8,
    CAROM_UTF16, ///< In the order of its byte-order mark, which is dropped.
} carom_encoding;

/// Makes the text valid UTF-8, with U+FFFD for whatever is no character. False, with nothing
/// changed, when out of memory.
bool carom_text_decode(carom_buffer *text, carom_encoding encoding);
/// As `strtod` in the "C" locale. A script or an embedding program may have set another.
double carom_text_number(const char *text);
