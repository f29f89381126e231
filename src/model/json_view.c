#include "model/json_view.h"
#include <stdlib.h>
#include <string.h>

static const char *skip_blanks(const char *at) {
    return at + strspn(at, " \t\r\n");
}

static const char *end_of_string(const char *at) {
    for (at++; *at != '"'; at += 1 + (*at == '\\')) continue;
    return at + 1;
}

const char *carom_json_end(const char *value) {
    if (!strchr("\"[{", *value)) return value + strcspn(value, " \t\r\n,]}");
    int depth = 0;
    do {
        depth += (*value == '[' || *value == '{') - (*value == ']' || *value == '}');
        value = *value == '"' ? end_of_string(value) : value + 1;
    } while (depth > 0);
    return value;
}

const char *carom_json_next(const char *item) {
    const char *after = skip_blanks(carom_json_end(item));
    return *after == ',' ? skip_blanks(after + 1) : NULL;
}

const char *carom_json_first(const char *array) {
    const char *first = array && *array == '[' ? skip_blanks(array + 1) : NULL;
    return first && *first != ']' ? first : NULL;
}

const char *carom_json_member(const char *object, const char *key) {
    const char *name = object && *object == '{' ? skip_blanks(object + 1) : NULL;
    size_t length = strlen(key);
    while (name && *name == '"') {
        const char *value = skip_blanks(skip_blanks(end_of_string(name)) + 1);
        if (strncmp(name + 1, key, length) == 0 && name[length + 1] == '"') return value;
        name = carom_json_next(value);
    }
    return NULL;
}

size_t carom_json_whole(const char *object, const char *key, size_t otherwise) {
    const char *value = carom_json_member(object, key);
    if (!value) return otherwise;
    carom_scanner alone = {.path = "", .at = value, .end = carom_json_end(value)};
    double number = -1;
    (void)carom_scanner_number(&alone, &number);
    return number >= 0 && number < UINT32_MAX && number == floor(number) ? (size_t)number
                                                                         : UINT32_MAX;
}

bool carom_json_is(const char *value, const char *written) {
    return value && strncmp(value, written, strlen(written)) == 0;
}

/// Reads the escape `\uXXXX`, and moves past it.
static uint32_t read_code(const char **at) {
    char digits[5] = "";
    size_t length = strspn(*at + 2, "0123456789abcdefABCDEF");
    length = length < 4 ? length : 4;
    memcpy(digits, *at + 2, length);
    *at += 2 + length;
    return (uint32_t)strtoul(digits, NULL, 16);
}

bool carom_json_string(const char *value, char *text, size_t capacity) {
    // No escape stands for more bytes than it takes.
    if (!carom_json_is(value, "\"") || (size_t)(end_of_string(value) - value) > capacity)
        return false;
    for (const char *at = value + 1; *at != '"';) {
        if (!carom_json_is(at, "\\u")) {
            at += *at == '\\'; // A control character has no place in a name, so `\n` gives `n`.
            *text++ = *at++;
            continue;
        }
        uint32_t code = read_code(&at);
        if (code >> 10 == 0x36 && carom_json_is(at, "\\u"))
            code = carom_join_surrogates(code, read_code(&at));
        text += carom_write_utf8(text, code);
    }
    *text = '\0';
    return true;
}
