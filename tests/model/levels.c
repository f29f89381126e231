#include "levels.h"
#include "base/buffer.h"

static carom_level *kept[2];

const carom_level_info *load_level(const char *path, const carom_model_options *options) {
    carom_level_release(kept[1]);
    kept[1] = kept[0], kept[0] = NULL;
    carom_error error;
    if (carom_level_load(NULL, path, options, NULL, &kept[0], &error) != CAROM_OK)
        fail_msg("%s", error.message);
    return carom_level_describe(kept[0]);
}

const carom_level_info *level_from(const char *name, const char *text) {
    draft file = {0};
    draft_print(&file, "%s", text);
    draft_double_quotes(&file);
    return load_level(scratch_text(name, file.data), NULL);
}

int levels_remove(void **state) {
    carom_level_release(kept[0]);
    carom_level_release(kept[1]);
    return scratch_remove(state);
}

const carom_level_actor *actor_named(const carom_level_info *level, const char *name) {
    for (size_t i = 0; i < level->actor_count; i++)
        if (strcmp(level->actors[i].name, name) == 0) return &level->actors[i];
    fail_msg("there is no %s among %s", name, list_actors(level));
    return level->actors;
}

size_t count_named(const carom_level_info *level, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < level->actor_count; i++)
        count += strcmp(level->actors[i].name, name) == 0;
    return count;
}

carom_bounds bounds_of_actor(const carom_level_actor *actor) {
    assert_non_null(actor->shape);
    return carom_shape_bounds(actor->shape, &actor->transform);
}

carom_hit cast_at(const carom_level_info *level, carom_vec from, carom_vec to) {
    carom_world *world = NULL;
    carom_world_def settings = carom_world_def_default();
    assert_ok(carom_world_create(&settings, &world, NULL));
    for (const carom_level_actor *at = level->actors; at < level->actors + level->actor_count;
         at++) {
        carom_actor_def def = carom_actor_def_default();
        def.shape = at->collision == CAROM_BLOCK ? at->shape : NULL;
        def.position = at->transform.position, def.rotation = at->transform.rotation;
        def.scale = at->transform.scale;
        assert_ok(carom_actor_spawn(world, &def, &(carom_actor){0}, NULL));
    }
    carom_hit_list hits;
    assert_ok(carom_world_cast(world, &(carom_cast){.from = from, .to = to}, &hits, NULL));
    carom_hit hit = hits.count > 0 ? hits.items[0] : (carom_hit){.material = "nothing"};
    carom_world_destroy(world);
    return hit;
}

const char *list_actors(const carom_level_info *level) {
    static draft list;
    list.size = 0;
    for (size_t i = 0; i < level->actor_count; i++)
        draft_print(&list, "%s%s:%s", i > 0 ? " " : "", level->actors[i].name,
                    level->actors[i].shape || level->actors[i].model
                        ? carom_level_collision_name(&level->actors[i])
                        : "marker");
    return list.data;
}

void assert_level_rejected(const char *path, const char *rest) {
    carom_level *level = NULL;
    carom_error error = {0};
    assert_int_equal(carom_level_load(NULL, path, NULL, NULL, &level, &error), CAROM_INVALID);
    carom_buffer wanted = {0};
    carom_buffer_format(&wanted, "%s%s", path, rest);
    if (strncmp(error.message, wanted.bytes, wanted.length) != 0)
        fail_msg("the error is '%s', but wanted '%s'", error.message, wanted.bytes);
    carom_buffer_free(&wanted);
}

static void assert_same_text(const char *got, const char *want) {
    assert_string_equal(got ? got : "(none)", want ? want : "(none)");
}

void assert_same_level(const carom_level_info *got, const carom_level_info *want) {
    assert_int_equal(got->actor_count, want->actor_count);
    assert_int_equal(got->warning_count, want->warning_count);
    for (size_t i = 0; i < want->actor_count; i++) {
        const carom_level_actor *a = &got->actors[i], *b = &want->actors[i];
        assert_same_text(a->name, b->name);
        assert_same_text(a->class_name, b->class_name);
        assert_same_text(a->parent, b->parent);
        assert_int_equal(a->collision, b->collision);
        assert_memory_equal(&a->transform, &b->transform, sizeof a->transform);
        assert_true(b->data ? json_equal(a->data, b->data) : !a->data);
        assert_int_equal(!a->shape, !b->shape);
        if (!b->shape) continue;
        const carom_shape_info *p = carom_shape_describe(a->shape),
                               *q = carom_shape_describe(b->shape);
        assert_int_equal(p->hash, q->hash);
        for (size_t k = 0; k < q->part_count; k++) {
            assert_same_text(p->parts[k].name, q->parts[k].name);
            assert_same_text(p->parts[k].material, q->parts[k].material);
        }
    }
}
