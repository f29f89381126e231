#include "model/level/draft/draft.h"
#include "base/hash.h"
#include <stdarg.h>

#define KEY_STEPS_PER_METRE 0x1p24

/// Spawning would fail likewise, but could not name the file.
static carom_status check_place(const carom_level_actor *actor, carom_error *error) {
    const carom_transform *at = &actor->transform;
    CAROM_TRY(carom_check_vec(at->position, CAROM_MAX_COORDINATE, "position", error));
    CAROM_TRY(carom_check_vec(at->scale, CAROM_MAX_COORDINATE, "scale", error));
    if (!actor->shape) return CAROM_OK;
    carom_bounds reach =
        carom_bounds_union(carom_shape_describe(actor->shape)->bounds, (carom_bounds){0});
    return carom_check_vec(carom_mul(carom_bounds_size(reach), at->scale), CAROM_MAX_COORDINATE,
                           "size", error);
}

carom_status carom_level_add(carom_level_draft *draft, carom_level_actor actor) {
    carom_error cause;
    if (draft->actors.count == CAROM_MAX_NODES)
        return CAROM_SCENE_FAIL(draft->scene, "it has more objects than the limit of %d",
                                CAROM_MAX_NODES);
    actor.transform.position = carom_add(actor.transform.position, CAROM_VEC_ZERO); // Never -0.
    if (check_place(&actor, &cause) != CAROM_OK)
        return CAROM_SCENE_FAIL(draft->scene, "%.80s: %s", actor.name, cause.message);
    if (!CAROM_RESERVE(NULL, &draft->actors, draft->actors.count + 1)) return CAROM_NO_MEMORY;
    const char **texts[] = {&actor.name, &actor.class_name, &actor.parent, &actor.material};
    for (size_t i = 0; i < CAROM_COUNT_OF(texts); i++)
        *texts[i] = *texts[i] && **texts[i] ? carom_arena_text(&draft->texts, *texts[i]) : NULL;
    carom_shape_retain(actor.shape);
    carom_model_retain(actor.model);
    actor.data = json_object_size(actor.data) > 0 ? json_incref(actor.data) : NULL;
    draft->actors.items[draft->actors.count++] = actor;
    return CAROM_OK;
}

carom_status carom_level_warn(carom_level_draft *draft, const char *path, size_t line,
                              const char *format, ...) {
    if (draft->warnings.count > CAROM_MAX_WARNINGS) return CAROM_OK;
    carom_error cause, warning;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    carom_error_at(&warning, path, line, "%s", cause.message);
    if (draft->warnings.count == CAROM_MAX_WARNINGS)
        carom_error_at(&warning, draft->scene->input.path, 0, "it has more warnings than these %d",
                       CAROM_MAX_WARNINGS);
    const char *text = carom_arena_text(&draft->texts, warning.message);
    return CAROM_APPEND(NULL, &draft->warnings, text) ? CAROM_OK : CAROM_NO_MEMORY;
}

void carom_level_draft_free(carom_level_draft *draft) {
    for (size_t i = 0; i < draft->actors.count; i++) {
        const carom_level_actor *actor = &draft->actors.items[i];
        carom_shape_release(actor->shape);
        carom_model_release(actor->model);
        json_decref(actor->data);
    }
    carom_arena_clear(&draft->texts);
    CAROM_RELEASE(NULL, &draft->actors);
    CAROM_RELEASE(NULL, &draft->warnings);
}

carom_status carom_level_check(const carom_level_draft *draft, carom_status status,
                               const carom_error *cause) {
    return status == CAROM_INVALID ? CAROM_SCENE_FAIL(draft->scene, "%s", cause->message) : status;
}

carom_status carom_level_begin_model(const carom_level_draft *draft, carom_scene *looks) {
    const carom_input *input = &draft->scene->input;
    *looks = carom_scene_for(input->path, NULL, NULL, input->error);
    looks->input.line = input->line;
    return carom_scene_begin(looks, carom_role_of(CAROM_NO_NAME, CAROM_NO_NAME), false);
}

carom_status carom_level_end_model(const carom_level_draft *draft, carom_scene *looks,
                                   carom_status status, carom_model **model) {
    if (status == CAROM_OK && looks->looks.corners.count > 0)
        status = carom_model_create(looks, draft->format, model);
    carom_scene_free(looks);
    return status;
}

carom_model_color carom_material_tint(carom_word name) {
    uint64_t hash = 0;
    for (size_t i = 0; i < name.length; i++) hash = carom_hash_word(hash, (uint8_t)name.start[i]);
    carom_vec hue = {(double)(hash & 255), (double)(hash >> 8 & 255), (double)(hash >> 16 & 255)};
    return carom_color_from(
        carom_add_scaled(carom_splat(0.38 + (double)(hash >> 24 & 255) / 1700), hue, 0.2 / 255), 1);
}

void carom_key_add_vec(carom_buffer *key, carom_vec vec) {
    vec = carom_scale(vec, KEY_STEPS_PER_METRE);
    vec = (carom_vec){round(vec.x) + 0.0, round(vec.y) + 0.0, round(vec.z) + 0.0};
    carom_buffer_add_bytes(key, &vec, sizeof vec);
}

carom_status carom_shared_find(carom_shared *shared, carom_made **made) {
    if (shared->key.failed) return CAROM_NO_MEMORY;
    carom_word key = {carom_buffer_string(&shared->key), shared->key.length};
    size_t index = carom_table_find(&shared->by_key, key);
    bool known = index != CAROM_ABSENT;
    if (!known) {
        index = shared->made.count;
        if (!CAROM_APPEND(NULL, &shared->made, (carom_made){0})) return CAROM_NO_MEMORY;
        CAROM_TRY(carom_table_set(&shared->by_key, key, index));
    }
    carom_buffer_clear(&shared->key);
    *made = &shared->made.items[index];
    (*made)->known = known;
    return CAROM_OK;
}

void carom_shared_free(carom_shared *shared) {
    for (size_t i = 0; i < shared->made.count; i++) {
        carom_shape_release(shared->made.items[i].part.shape);
        carom_model_release(shared->made.items[i].model);
    }
    CAROM_RELEASE(NULL, &shared->made);
    carom_table_free(&shared->by_key);
    carom_buffer_free(&shared->key);
}
