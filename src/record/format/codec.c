#include "record/format/codec.h"

void carom_put_list(carom_buffer *out, const carom_schema_field *field, const void *member,
                    carom_assets *assets) {
    carom_any_span values = carom_span_at(member);
    carom_put_varint(out, values.count);
    for (size_t i = 0; i < values.count; i++) {
        const uint8_t *item = (const uint8_t *)values.items + i * carom_field_size(field);
        if (field->type == CAROM_TYPE_STRUCT)
            field->item->put(out, item, assets);
        else
            carom_put_value(out, field, item, assets);
    }
}

void carom_get_list(carom_reader *in, const carom_schema_field *field, void *member,
                    const carom_decoding *decoding) {
    size_t count = carom_get_count(in), size = carom_field_size(field);
    uint8_t *items = carom_arena_take(decoding->arena, count, size);
    if (!items) carom_reader_fail(in);
    for (size_t i = 0; items && i < count && !in->failed; i++) {
        if (field->type != CAROM_TYPE_STRUCT)
            carom_get_value(in, field, items + i * size, decoding);
        else if (!field->item->get(carom_get_sized(in), items + i * size, decoding))
            carom_reader_fail(in);
    }
    memcpy(member, &(carom_any_span){items, in->failed ? 0 : count}, sizeof(carom_any_span));
}

const char *carom_read_text(carom_reader *in) {
    const uint8_t *text = in->at;
    const uint8_t *end = text == in->end ? NULL : memchr(text, '\0', carom_reader_left(in));
    if (!end) {
        carom_reader_fail(in);
        return "";
    }
    in->at = end + 1;
    return (const char *)text;
}

uint32_t carom_get_u32(carom_reader *in, const char *const *words) {
    uint64_t value = carom_get_varint(in);
    bool known = value <= UINT32_MAX;
    for (size_t i = 0; words && known && i <= value; i++) known = words[i] != NULL;
    if (!known) carom_reader_fail(in);
    return known ? (uint32_t)value : 0;
}

void carom_get_asset(carom_reader *in, carom_field_type type, void *value,
                     const carom_assets *assets) {
    const carom_asset *asset = carom_assets_find(assets, carom_get_varint(in));
    if (asset && type == CAROM_TYPE_SHAPE && asset->shape)
        *(carom_shape **)value = asset->shape;
    else if (asset && type == CAROM_TYPE_LOOK && asset->look)
        *(carom_look **)value = asset->look;
    else
        carom_reader_fail(in);
}
