#include "record/frame/fields.h"
#include "base/buffer.h"
#include "carom/field.h"
#include <string.h>

/// The largest value that is a fixed number of parts: a rotation, or two layer masks in halves.
enum { MOST_PARTS = 4 };

/// Such as "metal = bounce, layer 2 = stop".
static const char *describe_rules(const carom_movement_rules *rules, carom_arena *arena) {
    carom_buffer text = {0};
    for (size_t i = 0; i < rules->count; i++) {
        const carom_movement_rule *rule = &rules->items[i];
        carom_buffer_add(&text, i > 0 ? ", " : "");
        carom_buffer_add(&text, rule->material ? rule->material : "layer ");
        if (!rule->material) carom_buffer_add_integer(&text, rule->layer);
        carom_buffer_add(&text, " = ");
        carom_buffer_add(&text, carom_movement_words[rule->movement]);
    }
    const char *kept = carom_arena_text(arena, carom_buffer_string(&text));
    carom_buffer_free(&text);
    return kept;
}

static carom_frame_field describe(const carom_world *world, const carom_field_info *info,
                                  const void *value, carom_arena *arena) {
    carom_frame_field field = {.name = info->name};
    carom_actor_list actors = {value, 1};
    if (info->kind == CAROM_VALUE_ACTORS) actors = *(const carom_actor_list *)value;
    double *numbers = carom_arena_take(arena, actors.count + MOST_PARTS, sizeof *numbers);
    if (!numbers) return field;
    size_t count = 0;
    switch (info->kind) {
    case CAROM_VALUE_FLAG:
        field.word = *(const bool *)value ? "true" : "false";
        numbers[count++] = *(const bool *)value;
        break;
    case CAROM_VALUE_CHOICE:
    case CAROM_VALUE_LAYER:
        if (info->choices) field.word = info->choices[*(const uint32_t *)value];
        numbers[count++] = *(const uint32_t *)value;
        break;
    case CAROM_VALUE_NUMBER:
    case CAROM_VALUE_SIGNED:
    case CAROM_VALUE_VECTOR:
    case CAROM_VALUE_ROTATION:
        memcpy(numbers, value, info->size);
        count = info->size / sizeof *numbers;
        break;
    case CAROM_VALUE_ACTOR:
    case CAROM_VALUE_ACTORS:
        for (; count < actors.count; count++)
            numbers[count] = (double)carom_actor_id(world, actors.items[count]);
        break;
    case CAROM_VALUE_SHAPE:
        numbers[count++] = (uint32_t)carom_shape_describe(*(carom_shape *const *)value)->hash;
        break;
    case CAROM_VALUE_COLLISION:
        for (const carom_collision *masks = value; count < MOST_PARTS; count++)
            numbers[count] =
                (uint32_t)((count < 2 ? masks->block : masks->overlap) >> count % 2 * 32);
        break;
    case CAROM_VALUE_NAME: field.word = carom_arena_text(arena, *(const char *const *)value); break;
    case CAROM_VALUE_RULES: field.word = describe_rules(value, arena); break;
    case CAROM_VALUE_POINTER: break;
    }
    field.numbers.items = numbers;
    field.numbers.count = count;
    return field;
}

carom_frame_fields carom_frame_fields_from(const carom_world *world, const carom_actor_def *def,
                                           uint64_t fields, carom_arena *arena) {
    size_t count = 0, kept = 0;
    const carom_field_info *table = carom_actor_fields(&count);
    if (fields << (64 - count) == 0) return (carom_frame_fields){0};
    const carom_actor_def defaults = carom_actor_def_default();
    carom_frame_field *items = NULL;
    for (const carom_field_info *info = table; info < table + count; info++) {
        const char *value = (const char *)def + info->offset;
        if (!(fields & info->bit) || info->kind == CAROM_VALUE_POINTER ||
            memcmp(value, (const char *)&defaults + info->offset, info->size) == 0)
            continue;
        if (!items) items = carom_arena_take(arena, (size_t)(table + count - info), sizeof *items);
        if (items) items[kept++] = describe(world, info, value, arena);
    }
    return (carom_frame_fields){items, kept};
}

static void apply(const carom_field_info *info, const double *numbers, size_t count, void *value) {
    bool whole = info->kind == CAROM_VALUE_CHOICE || info->kind == CAROM_VALUE_LAYER;
    bool real = info->kind == CAROM_VALUE_NUMBER || info->kind == CAROM_VALUE_SIGNED ||
                info->kind == CAROM_VALUE_VECTOR || info->kind == CAROM_VALUE_ROTATION;
    if (info->kind == CAROM_VALUE_FLAG && count == 1) *(bool *)value = *numbers != 0;
    if (whole && count == 1 && *numbers >= 0 && *numbers <= info->most)
        *(uint32_t *)value = (uint32_t)*numbers;
    if (real && count * sizeof *numbers == info->size) memcpy(value, numbers, info->size);
}

void carom_frame_fields_apply(carom_frame_fields fields, carom_actor_def *def) {
    size_t count = 0;
    const carom_field_info *table = carom_actor_fields(&count);
    for (size_t i = 0; i < fields.count; i++) {
        const carom_frame_field *field = &fields.items[i];
        for (const carom_field_info *info = table; info < table + count; info++)
            if (strcmp(info->name, carom_frame_text(field->name)) == 0)
                apply(info, field->numbers.items, field->numbers.count, (char *)def + info->offset);
    }
}
