#include "record/diff/structs.h"
#include "record/format/assets.h"
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void carom_text_add(char *text, const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, CAROM_DIFFERENCE_ROOM - length, format, arguments);
    va_end(arguments);
}

static carom_any_span values_of(const carom_schema_field *field, const void *owner) {
    carom_any_span span = {(const uint8_t *)owner + field->offset, 1};
    if (field->list) memcpy(&span, span.items, sizeof span);
    return span;
}

static const void *item_of(const carom_schema_field *field, carom_any_span span, size_t index) {
    return (const uint8_t *)span.items + index * carom_field_size(field);
}

static bool is_numeric(const carom_schema_field *field) {
    return field->type >= CAROM_TYPE_NUMBER && field->type <= CAROM_TYPE_QUAT;
}

/// Of a shape or a look. 0 for none.
static uint64_t digest_at(const carom_schema_field *field, const void *member) {
    if (!*(void *const *)member) return 0;
    return field->type == CAROM_TYPE_LOOK ? (*(carom_look *const *)member)->hash
                                          : carom_shape_digest(*(carom_shape *const *)member);
}

static const char *text_at(const void *member) {
    return carom_frame_text(*(const char *const *)member);
}

static const carom_schema_field *first_difference(const carom_schema *schema, const void *a,
                                                  const void *b);

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the schemas nest.
static bool same_value(const carom_schema_field *field, const void *a, const void *b) {
    if (field->type == CAROM_TYPE_STRUCT) return !first_difference(field->item, a, b);
    if (memcmp(a, b, carom_field_size(field)) == 0) return true;
    if (field->type == CAROM_TYPE_TEXT) return strcmp(text_at(a), text_at(b)) == 0;
    if (field->type == CAROM_TYPE_SHAPE || field->type == CAROM_TYPE_LOOK)
        return digest_at(field, a) == digest_at(field, b);
    // The two zeros are the same, as they are to `world:hash`.
    for (size_t i = 0; is_numeric(field) && i < carom_field_size(field) / sizeof(double); i++)
        if (((const double *)a)[i] != ((const double *)b)[i]) return false;
    return is_numeric(field);
}

// NOLINTNEXTLINE(misc-no-recursion)
static const carom_schema_field *first_difference(const carom_schema *schema, const void *a,
                                                  const void *b) {
    for (size_t i = 0; i < schema->count; i++) {
        const carom_schema_field *field = &schema->fields[i];
        if (field->incidental) continue;
        carom_any_span first = values_of(field, a), second = values_of(field, b);
        if (first.count != second.count) return field;
        for (size_t k = 0; k < first.count; k++)
            if (!same_value(field, item_of(field, first, k), item_of(field, second, k)))
                return field;
    }
    return NULL;
}

static void add_shape(char *text, const carom_shape *shape) {
    if (!shape) {
        carom_text_add(text, "none");
        return;
    }
    const carom_shape_info *info = carom_shape_describe(shape);
    carom_vec size = carom_sub(info->bounds.max, info->bounds.min);
    carom_text_add(text, "%s, %g by %g by %g (digest %08" PRIx32 ")", carom_shape_words[info->kind],
                   size.x, size.y, size.z, (uint32_t)carom_shape_digest(shape));
}

static void add_quoted(char *text, const char *value) {
    carom_text_add(text, "\"");
    for (size_t i = 0; value[i] && i < CAROM_DIFFERENCE_ROOM; i++)
        carom_text_add(text, "%s", value[i] == '\n' ? "; " : (char[]){value[i], '\0'});
    carom_text_add(text, "\"");
}

static void add_field(char *text, const carom_schema_field *field, const void *owner, size_t from);

// NOLINTNEXTLINE(misc-no-recursion)
static void add_value(char *text, const carom_schema_field *field, const void *value) {
    const carom_rgba *color = value;
    switch (field->type) {
    case CAROM_TYPE_FLAG:
        carom_text_add(text, "%s", *(const bool *)value ? "true" : "false");
        break;
    case CAROM_TYPE_U32:
        if (field->words)
            carom_text_add(text, "%s", field->words[*(const uint32_t *)value]);
        else
            carom_text_add(text, "%" PRIu32, *(const uint32_t *)value);
        break;
    case CAROM_TYPE_U64: carom_text_add(text, "%" PRIu64, *(const uint64_t *)value); break;
    case CAROM_TYPE_SIZE: carom_text_add(text, "%zu", *(const size_t *)value); break;
    case CAROM_TYPE_COLOR:
        carom_text_add(text, "#%02x%02x%02x%02x", color->r, color->g, color->b, color->a);
        break;
    case CAROM_TYPE_TEXT: add_quoted(text, text_at(value)); break;
    case CAROM_TYPE_SHAPE: add_shape(text, *(carom_shape *const *)value); break;
    case CAROM_TYPE_LOOK:
        carom_text_add(text, "digest %08" PRIx32, (uint32_t)digest_at(field, value));
        break;
    case CAROM_TYPE_STRUCT:
        for (size_t i = 0; i < field->item->count; i++) {
            if (field->item->fields[i].incidental) continue;
            carom_text_add(text, "%s%s ", i ? ", " : "", field->item->fields[i].name);
            add_field(text, &field->item->fields[i], value, 0);
        }
        break;
    default:
        for (size_t i = 0; i < carom_field_size(field) / sizeof(double); i++)
            carom_text_add(text, "%s%s", i ? ", " : "",
                           carom_number_exact(((const double *)value)[i]).text);
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void add_field(char *text, const carom_schema_field *field, const void *owner, size_t from) {
    carom_any_span span = values_of(field, owner);
    if (span.count == from) carom_text_add(text, "%s", from ? "no more" : "none");
    for (size_t i = from; i < span.count && i - from < CAROM_DIFFERENCE_ROOM; i++) {
        if (i > from) carom_text_add(text, "; ");
        add_value(text, field, item_of(field, span, i));
    }
}

bool carom_report_difference(carom_frame_difference *found, const char *field, const char *a,
                             const char *b) {
    *found = (carom_frame_difference){0};
    carom_text_add(found->field, "%s", field);
    carom_text_add(found->values[0], "%s", a);
    carom_text_add(found->values[1], "%s", b);
    return true;
}

bool carom_blame_actor(carom_frame_difference *found, const char *lead, const char *name,
                       uint64_t id) {
    carom_spare_name spare;
    if (!found->actor) found->actor = id;
    carom_text_add(found->subject, "%s %.60s (id %" PRIu64 ")", lead,
                   carom_frame_name(name, id, &spare), id);
    return true;
}

bool carom_structs_differ(const carom_schema *schema, const void *a, const void *b,
                          carom_frame_difference *found) {
    const carom_schema_field *field = first_difference(schema, a, b);
    if (!field) return false;
    carom_report_difference(found, field->name, "", "");
    // A list is shown from its first difference, so that the room does not run out before that.
    carom_any_span first = values_of(field, a), second = values_of(field, b);
    size_t from = 0;
    while (from < first.count && from < second.count &&
           same_value(field, item_of(field, first, from), item_of(field, second, from)))
        from++;
    if (from > 0) carom_text_add(found->field, ", from item %zu", from + 1);
    add_field(found->values[0], field, a, from);
    add_field(found->values[1], field, b, from);
    return true;
}
