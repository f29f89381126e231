#include "host/internal.h"
#include "host/state/names.h"
#include "sandbox/sandbox.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

void carom_run_attach_capture(carom_run *run) {
    carom_capture_attach(run->capture,
                         (carom_capture_sources){run->script, &run->controls, &run->api->params,
                                                 &run->watchdog.paused});
}

static int open_libraries(lua_State *L) {
    carom_run *run = carom_run_of(L);
    carom_sandbox_open(L, run->def.seed, run->def.unsafe, carom_run_write);
    carom_watchdog_follow_coroutines(&run->watchdog, L);
    carom_script_hooks hooks = carom_run_hooks(run);
    run->script = carom_script_open(L, &hooks);
    if (run->capture) carom_run_attach_capture(run);
    carom_open_input(L);
    carom_open_display(L);
    carom_open_console(L);
    carom_open_params(L);
    carom_open_files(L);
    carom_open_modules(L);
    carom_open_tests(L);
    carom_open_explore(L);
    lua_pushcfunction(L, carom_run_quit);
    lua_setfield(L, -2, "quit");
    if (run->def.test) carom_play_open(L);
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_insert(L, -2);
    lua_setfield(L, -2, "carom");
    return 0;
}

static int run_top_level(lua_State *L) {
    carom_load_script(L);
    lua_call(L, 0, 0);
    return 0;
}

static int commit(lua_State *L) {
    carom_run_end_line(carom_run_of(L));
    carom_capture_commit(carom_run_of(L)->capture, L);
    return 0;
}

static void fail_to_start(carom_run *run, bool wrong_call, const char *message) {
    run->state = CAROM_RUN_FAILED;
    run->wrong_call = wrong_call;
    carom_buffer_add(&run->error, message);
}

void carom_run_commit_pending(carom_run *run) {
    if (!run->capture || run->state == CAROM_RUN_FAILED) return;
    carom_run_state state = run->state;
    run->state = CAROM_RUN_PLAYING;
    carom_run_guard(run, commit);
    if (run->state == CAROM_RUN_PLAYING) run->state = state;
}

carom_run *carom_run_allocate(void) {
    struct {
        carom_run run;
        carom_api api;
        carom_playing_test test;
        carom_trial trial;
    } *all = calloc(1, sizeof *all);
    if (all) all->run = (carom_run){.api = &all->api, .test = &all->test, .trial = &all->trial};
    return (carom_run *)all;
}

/// Makes a run that has not yet read its script.
static carom_run *prepare(const carom_run_def *def) {
    carom_run *run = carom_run_allocate();
    if (!run) return NULL;
    run->def = *def;
    run->api->project =
        (carom_project){def->script, def->allowed, def->allowed_count, .found = false};
    run->names.bounded = !def->test;
    run->watchdog.limit = def->time_limit;
    run->watchdog.engine_limit =
        fmax(CAROM_ENGINE_TIME_FACTOR * def->time_limit, def->least_engine_limit);
    run->watchdog.stalled = def->stalled;
    run->watchdog.context = def->stalled_context;
    run->watchdog.lua_memory = &run->lua_memory;
    if (carom_memory_limit(run))
        run->watchdog.running = run->L = carom_lua_memory_new_state(&run->lua_memory);
    if (run->L) return run;
    carom_run_destroy(run);
    return NULL;
}

static void start(carom_run *run) {
    carom_error error;
    carom_history_info info = {run->def.script, run->def.test, (uint64_t)run->def.seed};
    if (run->def.history &&
        carom_capture_create(info, run->def.brief_data, &run->capture, &error) != CAROM_OK) {
        fail_to_start(run, false, error.message);
        return;
    }
    if (run->capture) carom_capture_skip_to(run->capture, run->def.history_from);
    carom_run_guard(run, open_libraries);
    carom_run_guard(run, run_top_level);
    run->set_up = true;
    carom_run_commit_pending(run);
    if (!run->def.test || run->state == CAROM_RUN_FAILED) return;
    if (run->quit)
        fail_to_start(run, false, "the script called carom.quit before the test began");
    else if (!run->test->found)
        fail_to_start(run, false,
                      "the script did not declare the test under this seed and these params");
}

/// Runs the top level on its own, to learn the options of the test that the def names.
static void look_up_test(carom_run *run) {
    carom_run_def def = run->def;
    def.test = NULL;
    def.output = def.events = NULL;
    def.history = false;
    def.provisional = true;
    run->listing = prepare(&def);
    if (!run->listing) return;
    start(run->listing);
    if (run->listing->state == CAROM_RUN_FAILED) return; // The run itself will say why.
    size_t count = 0;
    const carom_test_info *tests = carom_run_tests(run->listing, &count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(tests[i].name, run->def.test) != 0) continue;
        run->def.declared = &tests[i];
        if (tests[i].has_seed) run->def.seed = tests[i].seed;
        return;
    }
    fail_to_start(run, true, run->def.script);
    carom_buffer_format(&run->error, " has no test '%s'", run->def.test);
    _Static_assert(offsetof(carom_test_info, name) == 0, "the list is read as one of names");
    carom_suggest(&run->error, run->def.test, tests, count, sizeof *tests);
}

carom_run *carom_run_create(const carom_run_def *def) {
    carom_run *run = prepare(def);
    if (!run) return NULL;
    if (def->test && !def->declared) look_up_test(run);
    start(run);
    if (run->state != CAROM_RUN_FAILED) carom_run_start_outputs(run);
    return run;
}

static void destroy_alone(carom_run *run) {
    if (!run) return;
    // A stopped script is still hooked, so no `__close` of its own can run on.
    if (run->L) carom_lua_memory_close_state(run->L);
    carom_capture_destroy(run->capture);
    carom_budget_release(run->memory.budget);
    CAROM_RELEASE(NULL, &run->api->params);
    carom_arena_clear(&run->api->texts);
    for (size_t i = 0; i < run->tests.count; i++) carom_test_info_free(&run->tests.items[i]);
    CAROM_RELEASE(NULL, &run->tests);
    CAROM_RELEASE(NULL, &run->controls.waiting);
    carom_project_free(&run->api->project);
    carom_trial_free(run->trial);
    carom_names_free(&run->names);
    carom_buffer_free(&run->api->line);
    carom_buffer_free(&run->error);
    carom_buffer_free(&run->scratch);
    free(run);
}

void carom_run_destroy(carom_run *run) {
    if (run) destroy_alone(run->listing);
    destroy_alone(run);
}

void carom_run_adopt(carom_run *run, FILE *output, FILE *events) {
    run->def.output = output;
    run->def.events = events;
    run->def.provisional = false;
    if (run->capture && carom_history_summarize(carom_run_history(run)).empty) {
        carom_capture_skip_to(run->capture, 0);
        carom_run_commit_pending(run);
    }
    carom_run_start_outputs(run);
}

bool carom_run_may_write(const carom_run *run) {
    if (run->def.outputs && run->def.outputs->clash.status) return false;
    return run->state != CAROM_RUN_FAILED || carom_run_tick(run) > 0;
}

bool carom_run_input(carom_run *run, carom_input_change change) {
    return CAROM_APPEND(NULL, &run->controls.waiting, change);
}

bool carom_run_uses_key(const carom_run *run, const char *name) {
    uint32_t key = carom_key_find(name);
    return key != CAROM_NO_KEY && run->controls.asked[key];
}

static int resume_test(lua_State *L) {
    if (carom_play_resume(L)) carom_run_of(L)->state = CAROM_RUN_ENDED;
    return 0;
}

carom_run_state carom_run_step(carom_run *run) {
    if (run->state != CAROM_RUN_PLAYING) return run->state;
    if (run->trial->request) carom_run_serve_search(run);
    carom_run_guard(run, run->def.test ? resume_test : carom_run_step_world);
    if (run->state == CAROM_RUN_ENDED && run->def.test) carom_run_commit_pending(run);
    return run->state;
}

void carom_run_warn_of_misspelling(carom_run *run) {
    carom_buffer text = {0};
    for (; !run->def.test && carom_names_report(&run->names, "", &text); carom_buffer_clear(&text))
        carom_run_note(run, CAROM_NOTE_WARNING, carom_buffer_string(&text), text.length);
    carom_buffer_free(&text);
}

carom_run_state carom_run_state_of(const carom_run *run) {
    return run->state;
}

uint64_t carom_run_tick(const carom_run *run) {
    return run->script ? carom_world_tick(carom_run_world(run)) : 0;
}

uint64_t carom_run_hash(const carom_run *run) {
    return run->script ? carom_world_hash(carom_run_world(run)) : 0;
}

const char *carom_run_error(const carom_run *run) {
    if (run->state != CAROM_RUN_FAILED) return NULL;
    return run->error.length > 0 ? run->error.bytes : "out of memory";
}

int carom_run_exit_code(const carom_run *run) {
    if (run->state != CAROM_RUN_FAILED) return run->exit_code;
    return run->wrong_call ? 2 : 1;
}

bool carom_run_was_stopped(const carom_run *run) {
    return run->watchdog.overdue > 0;
}

carom_history *carom_run_history(const carom_run *run) {
    return run->capture ? carom_capture_history(run->capture) : NULL;
}

const carom_test_info *carom_run_tests(const carom_run *run, size_t *count) {
    *count = run->tests.count;
    return run->tests.items;
}

const carom_frame_param *carom_run_params(const carom_run *run, size_t *count) {
    *count = run->api->params.count;
    return run->api->params.items;
}

bool carom_run_find_stray_setting(const carom_run *run, carom_buffer *text) {
    for (size_t i = 0; i < run->def.setting_count; i++)
        if (carom_param_is_stray(run, run->def.settings[i].name, text)) return true;
    return false;
}
