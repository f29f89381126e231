// Telling UTF-8 from other bytes, which a Lua string may also hold.
#pragma once
#include "base/buffer.h"

/// The length of the character that starts `text`, or 0 if that is not well-formed UTF-8.
static inline size_t carom_utf8_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    unsigned lead = bytes[0];
    if (lead < 0x80) return 1;
    if (lead < 0xc2 || lead > 0xf4) return 0;
    // These leads narrow the second byte, to rule out long forms, surrogates and too high a value.
    if ((lead == 0xe0 && bytes[1] < 0xa0) || (lead == 0xed && bytes[1] > 0x9f)) return 0;
    if ((lead == 0xf0 && bytes[1] < 0x90) || (lead == 0xf4 && bytes[1] > 0x8f)) return 0;
    size_t length = 2 + (size_t)(lead >= 0xe0) + (size_t)(lead >= 0xf0);
    for (size_t i = 1; i < length; i++)
        if ((bytes[i] & 0xc0) != 0x80) return 0;
    return length;
}

/// Adds any text as a Lua string, which is itself well-formed UTF-8.
static inline void carom_add_lua_string(carom_buffer *lua, const char *text) {
    carom_buffer_add(lua, "\"");
    for (size_t length = 0; *text; text += length > 0 ? length : 1) {
        length = carom_utf8_length(text);
        unsigned char first = (unsigned char)*text;
        if (length == 0 || first < ' ' || first == 0x7f)
            carom_buffer_format(lua, "\\%03u", first);
        else
            carom_buffer_format(lua, "%s%.*s", strchr("\"\\", first) ? "\\" : "", (int)length,
                                text);
    }
    carom_buffer_add(lua, "\"");
}
