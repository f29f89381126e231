// Every field in the core's table can go through a frame, as those that are yet to be added will.
#include "carom/field.h"
#include "record/compare.h"
#include "record/frame/fields.h"
#include "story.h"
#include <string.h>

/// Gives the field a value that is not its default.
static void change(const carom_field_info *info, void *value, const carom_actor *actor,
                   carom_shape *shape) {
    static const carom_movement_rule rules[] = {{"metal", CAROM_NO_INDEX, CAROM_BOUNCE},
                                                {NULL, 2, CAROM_STOP}};
    switch (info->kind) {
    case CAROM_VALUE_FLAG: *(bool *)value = !*(bool *)value; break;
    case CAROM_VALUE_CHOICE:
    case CAROM_VALUE_LAYER: *(uint32_t *)value = !*(uint32_t *)value; break;
    case CAROM_VALUE_NAME: *(const char **)value = "café"; break;
    case CAROM_VALUE_RULES:
        *(carom_movement_rules *)value = (carom_movement_rules){rules, 2};
        break;
    case CAROM_VALUE_NUMBER:
    case CAROM_VALUE_SIGNED:
    case CAROM_VALUE_VECTOR:
    case CAROM_VALUE_ROTATION: ((double *)value)[info->size / sizeof(double) - 1] = 0.125; break;
    case CAROM_VALUE_SHAPE: *(carom_shape **)value = shape; break;
    case CAROM_VALUE_COLLISION: ((carom_collision *)value)->overlap ^= UINT64_C(1) << 63; break;
    case CAROM_VALUE_ACTOR: *(carom_actor *)value = *actor; break;
    case CAROM_VALUE_ACTORS: *(carom_actor_list *)value = (carom_actor_list){actor, 1}; break;
    case CAROM_VALUE_POINTER: break;
    }
}

TEST(any_field_is_recorded_compared_and_restored_by_its_description_alone) {
    const carom_actor_def defaults = carom_actor_def_default();
    carom_world *world = NULL;
    carom_shape *shape = NULL;
    carom_actor handle;
    assert_ok(carom_world_create(NULL, &world, NULL));
    assert_ok(carom_actor_spawn(world, &defaults, &handle, NULL));
    assert_ok(carom_shape_sphere(NULL, 1, &shape, NULL));
    size_t count = 0;
    const carom_field_info *table = carom_actor_fields(&count);
    for (const carom_field_info *info = table; info < table + count; info++) {
        if (info->kind == CAROM_VALUE_POINTER) continue;
        carom_actor_def def = defaults, restored = defaults;
        change(info, (char *)&def + info->offset, &handle, shape);
        carom_arena arena = {0};
        carom_frame_actor plain = carom_frame_actor_default(1), changed = plain;
        changed.other_fields = carom_frame_fields_from(world, &def, UINT64_MAX, &arena);
        carom_history *history = NULL;
        assert_ok(carom_history_create(&(carom_history_def){0}, &history, NULL));
        assert_ok(carom_history_append(
            history, &(carom_changes){.frame = {.has_materials = true, .actors = {&changed, 1}}},
            NULL));
        carom_arena_clear(&arena);

        carom_cursor *cursor = carom_cursor_create(history);
        const carom_frame *read = frame_at(cursor, 0);
        carom_frame_difference found;
        assert_false(carom_frames_differ(read, read, &found));
        assert_true(carom_frames_differ(
            &(carom_frame){.has_materials = true, .actors = {&plain, 1}}, read, &found));
        assert_string_equal(found.field, info->name);
        assert_string_equal(found.values[0], "its default");
        if (info->bit == CAROM_FIELD_MOVEMENT) assert_string_equal(found.values[1], "stop");
        if (info->bit == CAROM_FIELD_SPIN) assert_string_equal(found.values[1], "0, 0, 0.125");
        if (info->bit == CAROM_FIELD_MATERIAL) assert_string_equal(found.values[1], "café");
        if (info->bit == CAROM_FIELD_MOVEMENT_RULES)
            assert_string_equal(found.values[1], "metal = bounce, layer 2 = stop");
        carom_frame_fields_apply(read->actors.items->other_fields, &restored);
        if (info->kind <= CAROM_VALUE_ROTATION)
            assert_memory_equal((char *)&restored + info->offset, (char *)&def + info->offset,
                                info->size);
        carom_cursor_destroy(cursor);
        carom_history_destroy(history);
    }
    carom_shape_release(shape);
    carom_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_field_is_recorded_compared_and_restored_by_its_description_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
