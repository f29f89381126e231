// Structs to bytes and back, by their schemas.
//
// A struct is its length, a mask of the fields that differ from their defaults, and those fields in
// order. So a reader passes over any fields that were added after it was written.
//
// The loops over the fields are inline. Given a table that the compiler can see, they unroll into
// code for that one struct, which is several times as fast.
#pragma once
#include "record/format/schema.h"

#define CAROM_UNROLLED static inline __attribute__((always_inline))

void carom_put_list(carom_buffer *out, const carom_schema_field *field, const void *member,
                    carom_assets *assets);
void carom_get_list(carom_reader *in, const carom_schema_field *field, void *member,
                    const carom_decoding *decoding);
const char *carom_read_text(carom_reader *in);
/// `words`, unless NULL, names every value that it may have.
uint32_t carom_get_u32(carom_reader *in, const char *const *words);
void carom_get_asset(carom_reader *in, carom_field_type type, void *value,
                     const carom_assets *assets);

CAROM_UNROLLED const void *carom_default_of(const carom_schema *schema,
                                            const carom_schema_field *field) {
    static const carom_quat zero; // No field is larger.
    return schema->defaults ? (const void *)((const uint8_t *)schema->defaults + field->offset)
                            : &zero;
}

CAROM_UNROLLED carom_any_span carom_span_at(const void *member) {
    carom_any_span span;
    memcpy(&span, member, sizeof span);
    return span;
}

CAROM_UNROLLED bool carom_is_default(const carom_schema_field *field, const void *member,
                                     const void *initial) {
    if (field->list) return carom_span_at(member).count == 0;
    if (field->type == CAROM_TYPE_TEXT)
        return *carom_frame_text(*(const char *const *)member) == '\0';
    size_t size = carom_field_size(field);
    if (size < sizeof(uint64_t)) return memcmp(member, initial, size) == 0;
    uint64_t differences = 0;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0, usual = 0;
        memcpy(&word, (const uint8_t *)member + at, sizeof word);
        memcpy(&usual, (const uint8_t *)initial + at, sizeof usual);
        differences |= word ^ usual;
    }
    return differences == 0;
}

CAROM_UNROLLED void carom_put_numbers(carom_buffer *out, const uint8_t *numbers, size_t size) {
    uint8_t *to = carom_buffer_room(out, size);
    if (!to) return;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, numbers + at, sizeof word);
        word = carom_little_endian(word);
        memcpy(to + at, &word, sizeof word);
    }
    out->length += size;
}

/// Any value but a struct, which only a list holds.
CAROM_UNROLLED void carom_put_value(carom_buffer *out, const carom_schema_field *field,
                                    const void *value, carom_assets *assets) {
    uint64_t whole = 0;
    switch (field->type) {
    case CAROM_TYPE_NUMBER:
    case CAROM_TYPE_VEC:
    case CAROM_TYPE_QUAT: carom_put_numbers(out, value, carom_field_size(field)); return;
    case CAROM_TYPE_TEXT: {
        const char *text = carom_frame_text(*(const char *const *)value);
        carom_buffer_add_bytes(out, text, strlen(text) + 1);
        return;
    }
    case CAROM_TYPE_STRUCT: return;
    case CAROM_TYPE_FLAG: whole = *(const bool *)value; break;
    case CAROM_TYPE_U32: whole = *(const uint32_t *)value; break;
    case CAROM_TYPE_U64: whole = *(const uint64_t *)value; break;
    case CAROM_TYPE_SIZE: whole = *(const size_t *)value; break;
    case CAROM_TYPE_COLOR: whole = carom_rgba_word(*(const carom_rgba *)value); break;
    case CAROM_TYPE_SHAPE:
        whole = carom_assets_add(assets, *(carom_shape *const *)value, NULL);
        break;
    case CAROM_TYPE_LOOK:
        whole = carom_assets_add(assets, NULL, *(carom_look *const *)value);
        break;
    }
    carom_put_varint(out, whole);
}

CAROM_UNROLLED void carom_put_fields(carom_buffer *out, const carom_schema *schema,
                                     const void *value, carom_assets *assets) {
    const uint8_t *base = value;
    uint64_t mask = 0;
#pragma GCC unroll 32
    for (size_t i = 0; i < schema->count; i++) {
        const carom_schema_field *field = &schema->fields[i];
        bool usual = carom_is_default(field, base + field->offset, carom_default_of(schema, field));
        mask |= (uint64_t)!usual << i;
    }
    size_t start = carom_begin_sized(out);
    carom_put_varint(out, mask);
#pragma GCC unroll 32
    for (size_t i = 0; i < schema->count; i++) {
        const carom_schema_field *field = &schema->fields[i];
        if (!(mask >> i & 1)) continue;
        if (field->list)
            carom_put_list(out, field, base + field->offset, assets);
        else
            carom_put_value(out, field, base + field->offset, assets);
    }
    carom_end_sized(out, start);
}

CAROM_UNROLLED void carom_get_numbers(carom_reader *in, uint8_t *numbers, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = carom_get_word(in);
        memcpy(numbers + at, &word, sizeof word);
    }
}

CAROM_UNROLLED carom_rgba carom_get_color(carom_reader *in) {
    uint32_t word = carom_get_u32(in, NULL);
    return (carom_rgba){(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                        (uint8_t)(word >> 24)};
}

/// Any value but a struct, which only a list holds.
CAROM_UNROLLED void carom_get_value(carom_reader *in, const carom_schema_field *field, void *value,
                                    const carom_decoding *decoding) {
    switch (field->type) {
    case CAROM_TYPE_NUMBER:
    case CAROM_TYPE_VEC:
    case CAROM_TYPE_QUAT: carom_get_numbers(in, value, carom_field_size(field)); break;
    case CAROM_TYPE_TEXT: *(const char **)value = carom_read_text(in); break;
    case CAROM_TYPE_FLAG: *(bool *)value = carom_get_varint(in) != 0; break;
    case CAROM_TYPE_U32: *(uint32_t *)value = carom_get_u32(in, field->words); break;
    case CAROM_TYPE_U64: *(uint64_t *)value = carom_get_varint(in); break;
    case CAROM_TYPE_SIZE: *(size_t *)value = (size_t)carom_get_varint(in); break;
    case CAROM_TYPE_COLOR: *(carom_rgba *)value = carom_get_color(in); break;
    case CAROM_TYPE_SHAPE:
    case CAROM_TYPE_LOOK: carom_get_asset(in, field->type, value, decoding->assets); break;
    case CAROM_TYPE_STRUCT: break;
    }
}

CAROM_UNROLLED bool carom_take_fields(carom_reader body, const carom_schema *schema, void *value,
                                      const carom_decoding *decoding) {
    uint64_t mask = carom_get_varint(&body);
#pragma GCC unroll 32
    for (size_t i = 0; i < schema->count; i++) {
        const carom_schema_field *field = &schema->fields[i];
        void *member = (uint8_t *)value + field->offset;
        if (!(mask >> i & 1))
            memcpy(member, carom_default_of(schema, field),
                   field->list ? sizeof(carom_any_span) : carom_field_size(field));
        else if (field->list)
            carom_get_list(&body, field, member, decoding);
        else
            carom_get_value(&body, field, member, decoding);
    }
    return !body.failed;
}

/// Defines a schema of the first `count` fields of a table, and its two functions.
#define CAROM_DEFINE_SCHEMA(name, owner, table, count, initial)                                    \
    static const carom_schema name##_known = {table, count, .defaults = (initial)};                \
    static void name##_put(carom_buffer *out, const void *value, carom_assets *assets) {           \
        carom_put_fields(out, &name##_known, value, assets);                                       \
    }                                                                                              \
    static bool name##_get(carom_reader body, void *value, const carom_decoding *decoding) {       \
        return carom_take_fields(body, &name##_known, value, decoding);                            \
    }                                                                                              \
    const carom_schema name = {table, count, sizeof(owner), initial, name##_put, name##_get}
