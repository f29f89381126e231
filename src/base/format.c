#include "base/format.h"
#include "base/utf8.h"
#include <float.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

carom_line carom_format(const char *format, ...) {
    carom_line line;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line.text, sizeof line.text, format, arguments);
    va_end(arguments);
    if (length < (int)sizeof line.text) return line;
    size_t last = sizeof line.text - 2;
    while (last > 0 && ((unsigned char)line.text[last] & 0xc0) == 0x80) last--;
    if (carom_utf8_length(line.text + last) == 0) line.text[last] = '\0';
    return line;
}

carom_line carom_number_exact(double number) {
    carom_line out;
    number += 0.0;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(out.text, sizeof out.text, "%.*g", digits, number);
        if (strtod(out.text, NULL) == number) break;
    }
    char *comma = strchr(out.text, ',');
    if (comma) *comma = '.';
    return out;
}
