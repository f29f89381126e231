#include "platform/text.h"
#include "platform/windows/api.h"
#include <limits.h>
#include <locale.h>
#include <stdlib.h>

/// Returns how many units it has written to `wide`, which has room for as many as there are bytes.
static int widen(const carom_buffer *text, carom_encoding encoding, wchar_t *wide) {
    int size = (int)text->length, count = 0;
    if (encoding == CAROM_UTF8)
        return MultiByteToWideChar(CP_UTF8, 0, text->bytes, size, wide, size);
    const uint8_t *bytes = (const uint8_t *)text->bytes;
    bool big = size >= 2 && bytes[0] == 0xfe;
    for (int at = 2; at < size; at += 2)
        wide[count++] = at + 1 < size ? (wchar_t)(bytes[at + !big] << 8 | bytes[at + big]) : 0xfffd;
    return count;
}

bool carom_text_decode(carom_buffer *text, carom_encoding encoding) {
    wchar_t *wide = text->length < INT_MAX / 3 ? calloc(text->length + 1, sizeof *wide) : NULL;
    if (!wide) return false;
    carom_buffer decoded = {0};
    carom_windows_add_narrow(&decoded, wide, widen(text, encoding, wide));
    free(wide);
    bool whole = !decoded.failed;
    carom_buffer_free(whole ? text : &decoded);
    if (whole) *text = decoded;
    return whole;
}

double carom_text_number(const char *text) {
    // The system's `_strtod_l` does not round exactly, and MinGW's `strtod` follows the locale.
    const char *point = localeconv()->decimal_point;
    if (strcmp(point, ".") == 0) return strtod(text, NULL);
    int length = (int)strspn(text, " \t+-.0123456789eE"), whole = (int)strcspn(text, ".");
    carom_buffer local = {0};
    carom_buffer_format(&local, "%.*s", whole < length ? whole : length, text);
    if (whole < length)
        carom_buffer_format(&local, "%s%.*s", point, length - whole - 1, text + whole + 1);
    double number = strtod(carom_buffer_string(&local), NULL);
    carom_buffer_free(&local);
    return number;
}
