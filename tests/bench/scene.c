#include "scene.h"
#include "bench.h"
#include "host/run.h"
#include "host/state/state.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SETTINGS = 8 };

/// What a run's def points to.
struct scene_settings {
    char path[160], words[128];
    carom_setting items[MOST_SETTINGS];
};

static carom_run_def def_of(struct scene_settings *settings) {
    carom_run_def def = carom_run_def_default();
    (void)snprintf(settings->path, sizeof settings->path, "tests/bench/scenes/%s.lua",
                   strtok(settings->words, " "));
    def.script = settings->path;
    def.settings = settings->items;
    def.time_limit = 3600;
    for (char *name; def.setting_count < MOST_SETTINGS && (name = strtok(NULL, "="));)
        settings->items[def.setting_count++] = (carom_setting){name, strtok(NULL, " ")};
    return def;
}

scene *scene_open(const char *call, ...) {
    scene *s = bench_allocate(1, sizeof *s);
    s->settings = bench_allocate(1, sizeof *s->settings);
    va_list arguments;
    va_start(arguments, call);
    (void)vsnprintf(s->settings->words, sizeof s->settings->words, call, arguments);
    va_end(arguments);
    carom_run_def def = def_of(s->settings);
    s->run = carom_run_create(&def);
    if (!s->run) bench_fail("out of memory");
    if (carom_run_error(s->run)) bench_fail("%s", carom_run_error(s->run));
    carom_buffer stray = {0};
    if (carom_run_find_stray_setting(s->run, &stray)) bench_fail("%s", carom_buffer_string(&stray));
    s->world = carom_run_world(s->run);
    carom_actor_list all;
    BENCH_OK(carom_world_actors(s->world, &all, &error));
    s->count = all.count;
    s->actors = bench_allocate(all.count, sizeof *s->actors);
    memcpy(s->actors, all.items, all.count * sizeof *s->actors);
    return s;
}

void scene_close(scene *s) {
    carom_run_destroy(s->run);
    free(s->settings);
    free(s->actors);
    free(s);
}

double scene_tick(scene *s) {
    double start = bench_seconds();
    if (carom_run_step(s->run) == CAROM_RUN_FAILED) bench_fail("%s", carom_run_error(s->run));
    return bench_seconds() - start;
}

double scene_round(void *s) {
    double seconds = 0;
    for (int tick = 0; tick < SCENE_TICKS_A_ROUND; tick++) seconds += scene_tick(s);
    return seconds / SCENE_TICKS_A_ROUND;
}

void scene_list_pairs(const scene *s, pair_list *pairs) {
    for (uint32_t i = 0; i < s->count; i++) {
        carom_actor_list others;
        BENCH_OK(carom_actor_overlapping(s->world, s->actors[i], &others, &error));
        for (size_t k = 0; k < others.count; k++) {
            uint32_t other = (uint32_t)carom_actor_id(s->world, others.items[k]) - 1;
            if (other > i) pair_list_add(pairs, i, other);
        }
    }
}

carom_actor_def scene_def(const scene *s, size_t actor) {
    carom_actor_def def;
    if (!carom_actor_get(s->world, s->actors[actor], &def)) bench_fail("an actor is gone");
    return def;
}

carom_transform scene_transform(const scene *s, size_t actor) {
    carom_actor_state state;
    if (!carom_actor_get_state(s->world, s->actors[actor], &state)) bench_fail("an actor is gone");
    return state.transform;
}
