#include "record/codec.h"

/// Stands for the defaults of a schema that gives none. No field is larger.
static const carom_quat zero;

static const void *default_of(const carom_schema *schema, const carom_schema_field *field) {
    return schema->defaults ? (const void *)((const uint8_t *)schema->defaults + field->offset)
                            : &zero;
}

static carom_any_span span_at(const void *member) {
    carom_any_span span;
    memcpy(&span, member, sizeof span);
    return span;
}

static bool is_default(const carom_schema_field *field, const void *member, const void *initial) {
    if (field->list) return span_at(member).count == 0;
    // Each size is a constant here, so that the comparison is made in line.
    switch (field->type) {
    case CAROM_TYPE_TEXT: return *carom_frame_text(*(const char *const *)member) == '\0';
    case CAROM_TYPE_FLAG: return memcmp(member, initial, sizeof(bool)) == 0;
    case CAROM_TYPE_U32:
    case CAROM_TYPE_COLOR: return memcmp(member, initial, sizeof(uint32_t)) == 0;
    case CAROM_TYPE_U64:
    case CAROM_TYPE_NUMBER: return memcmp(member, initial, sizeof(uint64_t)) == 0;
    case CAROM_TYPE_VEC: return memcmp(member, initial, sizeof(carom_vec)) == 0;
    case CAROM_TYPE_QUAT: return memcmp(member, initial, sizeof(carom_quat)) == 0;
    default: return memcmp(member, initial, sizeof(void *)) == 0;
    }
}

static void put_numbers(carom_bytes *out, const uint8_t *numbers, size_t size) {
    uint8_t *to = carom_bytes_room(out, size);
    if (!to) return;
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, numbers + at, sizeof word);
        word = carom_little_endian(word);
        memcpy(to + at, &word, sizeof word);
    }
    out->count += size;
}

static void put_text(carom_bytes *out, const char *text) {
    carom_put_bytes(out, text, strlen(text) + 1);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the schemas nest.
static void put_value(carom_bytes *out, const carom_schema_field *field, const void *value,
                      carom_assets *assets) {
    uint64_t whole = 0;
    switch (field->type) {
    case CAROM_TYPE_NUMBER:
    case CAROM_TYPE_VEC:
    case CAROM_TYPE_QUAT: put_numbers(out, value, carom_field_size(field)); return;
    case CAROM_TYPE_TEXT: put_text(out, carom_frame_text(*(const char *const *)value)); return;
    case CAROM_TYPE_STRUCT: carom_put_struct(out, field->item, value, assets); return;
    case CAROM_TYPE_FLAG: whole = *(const bool *)value; break;
    case CAROM_TYPE_U32: whole = *(const uint32_t *)value; break;
    case CAROM_TYPE_U64: whole = *(const uint64_t *)value; break;
    case CAROM_TYPE_SIZE: whole = *(const size_t *)value; break;
    case CAROM_TYPE_COLOR: whole = carom_rgba_word(*(const carom_rgba *)value); break;
    case CAROM_TYPE_SHAPE:
        whole = carom_assets_add_shape(assets, *(carom_shape *const *)value);
        break;
    case CAROM_TYPE_LOOK: whole = carom_assets_add_look(assets, *(carom_look *const *)value); break;
    }
    carom_put_varint(out, whole);
}

// NOLINTNEXTLINE(misc-no-recursion)
void carom_put_struct(carom_bytes *out, const carom_schema *schema, const void *value,
                      carom_assets *assets) {
    const uint8_t *base = value;
    uint64_t mask = 0;
    for (size_t i = 0; i < schema->count; i++) {
        const carom_schema_field *field = &schema->fields[i];
        mask |= (uint64_t)!is_default(field, base + field->offset, default_of(schema, field)) << i;
    }
    size_t start = carom_begin_sized(out);
    carom_put_varint(out, mask);
    for (; mask; mask &= mask - 1) {
        const carom_schema_field *field = &schema->fields[__builtin_ctzll(mask)];
        carom_any_span values = {base + field->offset, 1};
        if (field->list) {
            values = span_at(base + field->offset);
            carom_put_varint(out, values.count);
        }
        for (size_t i = 0; i < values.count; i++)
            put_value(out, field, (const uint8_t *)values.items + i * carom_field_size(field),
                      assets);
    }
    carom_end_sized(out, start);
}

void carom_put_record(carom_bytes *out, carom_record_tag tag, const carom_schema *schema,
                      const void *value, carom_assets *assets) {
    carom_put_varint(out, tag);
    carom_put_struct(out, schema, value, assets);
}

static void get_numbers(carom_reader *in, uint8_t *numbers, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = carom_get_word(in);
        memcpy(numbers + at, &word, sizeof word);
    }
}

static const char *get_text(carom_reader *in) {
    const uint8_t *text = in->at;
    const uint8_t *end = text == in->end ? NULL : memchr(text, '\0', carom_reader_left(in));
    if (!end) {
        carom_reader_fail(in);
        return "";
    }
    in->at = end + 1;
    return (const char *)text;
}

static uint32_t get_u32(carom_reader *in, const char *const *words) {
    uint64_t value = carom_get_varint(in);
    bool known = value <= UINT32_MAX;
    for (size_t i = 0; words && known && i <= value; i++) known = words[i] != NULL;
    if (!known) carom_reader_fail(in);
    return known ? (uint32_t)value : 0;
}

static carom_rgba get_color(carom_reader *in) {
    uint32_t word = get_u32(in, NULL);
    return (carom_rgba){(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                        (uint8_t)(word >> 24)};
}

static void get_asset(carom_reader *in, carom_field_type type, void *value,
                      const carom_assets *assets) {
    const carom_asset *asset = carom_assets_find(assets, carom_get_varint(in));
    if (asset && type == CAROM_TYPE_SHAPE && asset->shape)
        *(carom_shape **)value = asset->shape;
    else if (asset && type == CAROM_TYPE_LOOK && asset->look)
        *(carom_look **)value = asset->look;
    else
        carom_reader_fail(in);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void get_value(carom_reader *in, const carom_schema_field *field, void *value,
                      const carom_decoding *decoding) {
    switch (field->type) {
    case CAROM_TYPE_NUMBER:
    case CAROM_TYPE_VEC:
    case CAROM_TYPE_QUAT: get_numbers(in, value, carom_field_size(field)); break;
    case CAROM_TYPE_TEXT: *(const char **)value = get_text(in); break;
    case CAROM_TYPE_FLAG: *(bool *)value = carom_get_varint(in) != 0; break;
    case CAROM_TYPE_U32: *(uint32_t *)value = get_u32(in, field->words); break;
    case CAROM_TYPE_U64: *(uint64_t *)value = carom_get_varint(in); break;
    case CAROM_TYPE_SIZE: *(size_t *)value = (size_t)carom_get_varint(in); break;
    case CAROM_TYPE_COLOR: *(carom_rgba *)value = get_color(in); break;
    case CAROM_TYPE_SHAPE:
    case CAROM_TYPE_LOOK: get_asset(in, field->type, value, decoding->assets); break;
    case CAROM_TYPE_STRUCT:
        if (!carom_get_fields(carom_get_sized(in), field->item, value, decoding))
            carom_reader_fail(in);
        break;
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void get_list(carom_reader *in, const carom_schema_field *field, void *member,
                     const carom_decoding *decoding) {
    size_t count = carom_get_count(in), size = carom_field_size(field);
    uint8_t *items = carom_arena_take(decoding->arena, count, size);
    if (!items) carom_reader_fail(in);
    for (size_t i = 0; items && i < count && !in->failed; i++)
        get_value(in, field, items + i * size, decoding);
    memcpy(member, &(carom_any_span){items, in->failed ? 0 : count}, sizeof(carom_any_span));
}

static void set_default(const carom_schema_field *field, void *member, const void *initial) {
    size_t size = field->list ? sizeof(carom_any_span) : carom_field_size(field);
    // The common sizes are constants here, so that they are copied in line.
    if (size == sizeof(uint64_t))
        memcpy(member, initial, sizeof(uint64_t));
    else if (size == sizeof(carom_vec))
        memcpy(member, initial, sizeof(carom_vec));
    else
        memcpy(member, initial, size);
}

// NOLINTNEXTLINE(misc-no-recursion)
bool carom_get_fields(carom_reader body, const carom_schema *schema, void *value,
                      const carom_decoding *decoding) {
    uint64_t mask = carom_get_varint(&body);
    for (size_t i = 0; i < schema->count; i++) {
        const carom_schema_field *field = &schema->fields[i];
        void *member = (uint8_t *)value + field->offset;
        if (!(mask >> i & 1))
            set_default(field, member, default_of(schema, field));
        else if (field->list)
            get_list(&body, field, member, decoding);
        else
            get_value(&body, field, member, decoding);
    }
    return !body.failed;
}
