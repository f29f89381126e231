#include "model/input/json.h"
#include "platform/text.h"

carom_status carom_json_parse(carom_word text, const char *path, bool has_lines, json_t **root,
                              carom_error *error) {
    while (text.length > 1 && strchr(" \t\r\n\x1a", text.start[text.length - 1])) text.length--;
    carom_buffer valid = {0};
    carom_buffer_add_bytes(&valid, text.start, text.length);
    bool decoded = !valid.failed && carom_text_decode(&valid, CAROM_UTF8);
    json_error_t fault;
    if (decoded)
        *root =
            json_loadb(valid.bytes, valid.length, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    size_t length = valid.length;
    carom_buffer_free(&valid);
    if (!decoded) return CAROM_NO_MEMORY;
    if (*root) return CAROM_OK;
    size_t line = has_lines && fault.line > 0 ? (size_t)fault.line : 0;
    if (json_error_code(&fault) == json_error_premature_end_of_input ||
        ((size_t)fault.position == length && text.start[text.length - 1] != '}'))
        return CAROM_FAIL_AT(error, path, line, "the file is cut off inside its JSON");
    return CAROM_FAIL_AT(error, path, line, "the JSON is broken: %s", fault.text);
}

/// Counts the values that start before `wanted` does. The parser has limited the depth.
static bool count_before(json_t *at, const json_t *wanted, size_t *count) {
    if (at == wanted) return true;
    ++*count;
    for (size_t i = 0; i < json_array_size(at); i++)
        if (count_before(json_array_get(at, i), wanted, count)) return true;
    for (void *member = json_object_iter(at); member; member = json_object_iter_next(at, member))
        if (count_before(json_object_iter_value(member), wanted, count)) return true;
    return false;
}

size_t carom_json_line(carom_word text, const json_t *root, const json_t *value) {
    size_t before = 0, line = 1;
    // True, false and null are each one value, wherever they stand.
    if (json_is_boolean(value) || json_is_null(value) ||
        !count_before((json_t *)root, value, &before))
        return 0;
    // Each value but the root, or its key, comes straight after a comma or an opening bracket.
    bool quoted = false, expected = true;
    for (size_t i = 0; i < text.length; i++) {
        char next = text.start[i];
        line += next == '\n';
        if (quoted) {
            i += next == '\\';
            quoted = next != '"';
        } else if ((unsigned char)next > ' ') {
            if (expected && next != ']' && next != '}' && before-- == 0) return line;
            expected = next == ',' || next == '[' || next == '{';
            quoted = next == '"';
        }
    }
    return 0;
}

const char *carom_json_member_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
