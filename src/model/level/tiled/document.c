#include "model/level/tiled/document.h"
#include "model/input/scanner.h"
#include "platform/text.h"

carom_status carom_tiled_parse(carom_tiled_document *document, const char *kind) {
    CAROM_TRY(carom_input_decode(&document->file));
    if (!carom_text_decode(&document->file, CAROM_UTF8)) return CAROM_NO_MEMORY;
    carom_word text = carom_past_mark(&document->file);
    char first = text.start[strspn(text.start, " \t\r\n")];
    document->is_xml = first == '<';
    if (document->is_xml) CAROM_TRY(carom_tiled_parse_xml(document, text));
    if (first == '{')
        CAROM_TRY(carom_json_parse(text, document->path, true, &document->root, document->error));
    // Before version 1.0 the JSON did not say what it was.
    const char *found = json_object_get(document->root, "tilewidth") ? kind : "";
    carom_tiled_text(document->root, "type", &found);
    if (strcmp(found, kind) == 0) return CAROM_OK;
    return CAROM_FAIL_AT(document->error, document->path, 1, "this is not a Tiled %s", kind);
}

size_t carom_tiled_line(const carom_tiled_document *document, const json_t *object,
                        const char *key) {
    if (document->is_xml) return (size_t)json_integer_value(json_object_get(object, "#"));
    const json_t *member = key ? json_object_get(object, key) : NULL;
    size_t line =
        member ? carom_json_line(carom_past_mark(&document->file), document->root, member) : 0;
    return line ? line : carom_json_line(carom_past_mark(&document->file), document->root, object);
}

carom_status carom_tiled_number(const carom_tiled_document *document, const json_t *object,
                                const char *key, double *number) {
    const json_t *member = json_object_get(object, key);
    if (json_is_number(member)) *number = json_number_value(member);
    if (!member || json_is_number(member) ||
        carom_word_number(carom_word_of(json_string_value(member)), number))
        return CAROM_OK;
    return CAROM_TILED_FAIL(document, object, key, "'%s' is not a number, as this '%s' must be",
                            carom_word_show(carom_word_of(json_string_value(member))).text, key);
}

carom_status carom_tiled_whole(const carom_tiled_document *document, const json_t *object,
                               const char *key, uint32_t *number) {
    double value = *number;
    CAROM_TRY(carom_tiled_number(document, object, key, &value));
    if (value < 0 || value > UINT32_MAX || value != floor(value))
        return CAROM_TILED_FAIL(document, object, key,
                                "'%s' is %.15g; it must be a whole number from 0 to %u", key, value,
                                UINT32_MAX);
    *number = (uint32_t)value;
    return CAROM_OK;
}

void carom_tiled_text(const json_t *object, const char *key, const char **text) {
    const char *found = json_string_value(json_object_get(object, key));
    if (found) *text = found;
}

void carom_tiled_class(const json_t *object, const char **text) {
    carom_tiled_text(object, "type", text);
    carom_tiled_text(object, "class", text);
}

void carom_tiled_flag(const json_t *object, const char *key, bool *flag) {
    const json_t *member = json_object_get(object, key);
    carom_word text = carom_word_of(json_string_value(member));
    if (member)
        *flag = !json_is_false(member) &&
                !(json_is_number(member) && json_number_value(member) == 0) &&
                !carom_word_is(text, "false") && !carom_word_is(text, "0");
}

/// A value of the JSON, with each item of its lists, which has a "type" and a "value", made just
/// the latter. Gives the caller a reference, or NULL when out of memory.
static json_t *untyped(json_t *value) {
    if (!json_is_array(value) && !json_is_object(value)) return json_incref(value);
    json_t *made = json_is_array(value) ? json_array() : json_object(), *member = NULL;
    const char *key = NULL;
    int failures = 0;
    json_object_foreach(value, key, member) failures +=
        json_object_set_new(made, key, untyped(member));
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *item = json_array_get(value, i), *inner = json_object_get(item, "value");
        failures += json_array_append_new(made, untyped(inner ? inner : item));
    }
    if (failures == 0) return made;
    json_decref(made);
    return NULL;
}

/// Gives the caller a reference, even after a failure.
static carom_status read_value(const carom_tiled_document *document, const json_t *property,
                               json_t **value) {
    const char *type = carom_json_member_text(property, "type");
    json_t *given = json_object_get(property, "value");
    double number = 0;
    bool truth = false;
    if (!document->is_xml) {
        *value = given ? untyped(given) : json_string("");
    } else if (strcmp(type, "list") == 0) {
        const json_t *items = json_object_get(property, "items");
        *value = json_array();
        for (size_t i = 0; i < json_array_size(items); i++) {
            json_t *item = NULL;
            carom_status status = read_value(document, json_array_get(items, i), &item);
            int failed = json_array_append_new(*value, item);
            CAROM_TRY(status);
            if (failed) return CAROM_NO_MEMORY;
        }
    } else if (strcmp(type, "class") == 0) {
        *value = json_object();
        return carom_tiled_properties(document, property, *value);
    } else if (strcmp(type, "bool") == 0) {
        carom_tiled_flag(property, "value", &truth);
        *value = json_boolean(truth);
    } else if (strcmp(type, "int") == 0 || strcmp(type, "float") == 0 ||
               strcmp(type, "object") == 0) {
        CAROM_TRY(carom_tiled_number(document, property, "value", &number));
        *value = json_real(number);
    } else { // Text of several lines is the element's content.
        *value = given ? json_incref(given) : json_string(carom_json_member_text(property, "data"));
    }
    return CAROM_OK;
}

carom_status carom_tiled_properties(const carom_tiled_document *document, const json_t *object,
                                    json_t *data) {
    json_t *properties = json_object_get(object, "properties");
    if (json_is_object(properties)) // Before version 1.2.
        return json_object_update(data, properties) == 0 ? CAROM_OK : CAROM_NO_MEMORY;
    for (size_t i = 0; i < json_array_size(properties); i++) {
        const json_t *property = json_array_get(properties, i);
        json_t *value = NULL;
        carom_status status = read_value(document, property, &value);
        int failed = json_object_set_new(data, carom_json_member_text(property, "name"), value);
        CAROM_TRY(status);
        if (failed) return CAROM_NO_MEMORY;
    }
    return CAROM_OK;
}
