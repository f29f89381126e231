// The module as a host sees it.
#include "script/args.h"
#include "support/test.h"
#include "world/world.h"
#include <lualib.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    lua_State *L;
    carom_script *script;
    char log[2048];
    bool stop;
} host;

#define NOTE(context, ...)                                                                         \
    do {                                                                                           \
        char *log = ((host *)(context))->log;                                                      \
        (void)snprintf(log + strlen(log), sizeof((host *)0)->log - strlen(log), __VA_ARGS__);      \
    } while (0)

static void open_host(host *h, carom_script_hooks hooks) {
    *h = (host){.L = luaL_newstate()};
    hooks.context = h;
    luaL_openlibs(h->L);
    h->script = carom_script_open(h->L, &hooks);
    lua_setglobal(h->L, "carom");
    assert_int_equal(luaL_dostring(h->L, "world, box = carom.world, carom.shape.box(1)"), LUA_OK);
}

/// Returns the error with its traceback, or NULL.
static const char *attempt(const host *h, const char *code) {
    lua_settop(h->L, 0);
    lua_pushcfunction(h->L, carom_script_traceback);
    assert_int_equal(luaL_loadbuffer(h->L, code, strlen(code), "@dir/game.lua"), LUA_OK);
    return lua_pcall(h->L, 0, 0, 1) == LUA_OK ? NULL : lua_tostring(h->L, -1);
}

static void run(const host *h, const char *code) {
    const char *error = attempt(h, code);
    if (error) fail_msg("%s", error);
}

static void assert_holds(const char *text, const char *part) {
    if (!text || !strstr(text, part)) fail_msg("'%s' is not in '%s'", part, text);
}

static void before_tick(void *context, lua_State *L) {
    (void)L;
    NOTE(context, "before ");
}

static void after_tick(void *context, lua_State *L) {
    (void)L;
    NOTE(context, "after ");
}

static void engine(void *context, bool busy) {
    NOTE(context, busy ? "[" : "] ");
}

static void delivered(void *context, lua_State *L, const carom_delivery *delivery) {
    carom_script_push_event(L, delivery, true);
    NOTE(context, "%s, part %s,", luaL_tolstring(L, -1, NULL),
         delivery->part_a ? delivery->part_a : "none");
    lua_pop(L, 2);
    for (size_t i = 0; i < delivery->handler_count; i++)
        NOTE(context, " %s:%d", delivery->handlers[i].file, delivery->handlers[i].line);
    NOTE(context, "; ");
}

static void gone(void *context, const carom_looks *looks) {
    NOTE(context, "gone %s ", looks->name);
}

static void queried(void *context, const carom_query *query) {
    NOTE(context, "%s hits %zu actors %zu; ", query->kind, query->hits.count, query->actors.count);
}

static void say(void *context, const char *text) {
    NOTE(context, "%s; ", text);
}

static bool must_stop(void *context) {
    return ((host *)context)->stop;
}

TEST(a_host_hears_of_each_part_of_its_own_worlds_tick) {
    host h;
    open_host(&h, (carom_script_hooks){.before_tick = before_tick,
                                       .after_tick = after_tick,
                                       .engine = engine,
                                       .delivered = delivered,
                                       .gone = gone});
    run(&h, "local parts = carom.shape.compound { { shape = box, name = 'lid' } }\n"
            "local a = world:spawn { name = 'a', shape = parts, collision = 'overlap' }\n"
            "local b = world:spawn { name = 'b', shape = box, type = 'dynamic' }\n"
            "world:on('overlap_begin', function() b:destroy() end)\n"
            "a:on('overlap_begin', function() end)\n"
            "world:step()\n"
            "carom.new_world():step()");
    assert_string_equal(h.log, "[] [] before [] overlap_begin of b with a in tick 1, part lid, "
                               "dir/game.lua:5 dir/game.lua:4; "
                               "overlap_end of b with a in tick 1, part none,; gone b after [] ");
    lua_close(h.L);
}

static const char *allow(void *context, const char *path) {
    say(context, path);
    return NULL;
}

TEST(a_host_hears_of_queries_files_and_warnings) {
    host h;
    open_host(&h, (carom_script_hooks){.queried = queried, .refuse_reading = allow, .warn = say});
    run(&h, "world:spawn { shape = box }\n"
            "world:raycast({ -2, 0, 0 }, { 2, 0, 0 })\n"
            "world:query_point({ 0, 0, 0 }, { filter = function() return false end })\n"
            "pcall(carom.shape.heightfield, { image = 'hill.png', size = { 1, 1, 1 } })\n"
            "world:spawn { name = 'stray', type = 'dynamic', position = { 1e7 - 1, 0, 0 },\n"
            "              velocity = { 600, 0, 0 } }\n"
            "world:step(3)");
    assert_string_equal(h.log,
                        "raycast hits 1 actors 0; query_point hits 0 actors 0; "
                        "dir/hill.png; dir/game.lua:5: stray went out of range at "
                        "(10000000, 0, 0) in tick 1, and is disabled; the limit is 10000 km; ");
    lua_close(h.L);
}

TEST(each_changed_actor_is_reported_once_with_its_looks) {
    host h;
    open_host(&h, (carom_script_hooks){0});
    run(&h, "a = world:spawn {}\nb = world:spawn { color = '#ff0033', layer = 'foe' }");
    uint64_t changes = 0;
    assert_string_equal(carom_script_next_change(h.script, &changes)->name, "actor1");
    const carom_looks *b = carom_script_next_change(h.script, &changes);
    assert_true(changes & CAROM_CHANGED_SPAWNED);
    assert_true(b->has_color && b->color.r == 1 && b->color.b == 0.2F && !b->has_data);
    assert_int_equal(b->spawned.line, 2);
    assert_ptr_equal(carom_script_looks(h.script, b->actor), b);
    assert_string_equal(carom_script_layer_name(h.script, 1), "foe");
    assert_null(carom_script_layer_name(h.script, 2));
    assert_null(carom_script_next_change(h.script, &changes));

    run(&h, "a.name = 'x'; b.visible = false; b.friction = 1; b.data.mark = 1\n"
            "a:destroy(); world:step()");
    assert_ptr_equal(carom_script_next_change(h.script, &changes), b);
    assert_int_equal(changes, CAROM_CHANGED_LOOKS | CAROM_FIELD_FRICTION | CAROM_CHANGED_DATA);
    assert_null(carom_script_next_change(h.script, &changes));
    carom_script_push_data(h.L, b->actor);
    assert_int_equal(lua_getfield(h.L, -1, "mark"), LUA_TNUMBER);
    lua_close(h.L);
}

TEST(an_error_keeps_the_traceback_of_where_it_was_raised) {
    const char *const starters[] = {
        "world:on('tick', outer)", "world:after(0, outer)", "world:task(outer)",
        "local w = carom.new_world(); w:task(outer); world:on('tick', function() w:step() end)"};
    for (size_t i = 0; i < sizeof starters / sizeof *starters; i++) {
        host h;
        open_host(&h, (carom_script_hooks){0});
        run(&h, "local function inner() error('boom') end\n\nfunction outer() inner() end");
        run(&h, starters[i]);
        const char *error = attempt(&h, "world:on('after_tick', error); world:step()");
        assert_holds(error, "dir/game.lua:1: boom\nstack traceback:");
        assert_holds(error, "dir/game.lua:3: in ");
        assert_holds(error, "(and 1 more error in that tick)");
        assert_null(strstr(attempt(&h, "error({})"), "game.lua:3"));
        lua_close(h.L);
    }
}

TEST(a_host_can_have_a_failed_tick_abandoned) {
    host h;
    open_host(&h, (carom_script_hooks){.must_stop = must_stop});
    h.stop = true;
    assert_holds(attempt(&h, "world:once('tick', function() error('halt') end); world:step()"),
                 "halt");
    assert_int_equal(carom_world_tick(carom_script_world(h.script)), 0);
    run(&h, "world:step()");
    lua_close(h.L);
}

TEST(worlds_that_step_each_other_without_end_get_an_error) {
    host h;
    open_host(&h, (carom_script_hooks){0});
    const char *error = attempt(&h, "local function deeper()\n"
                                    "local w = carom.new_world(); w:on('tick', deeper); w:step()\n"
                                    "end\ndeeper()");
    assert_holds(error, "overflow");
    lua_close(h.L);
}

TEST(a_spawn_past_the_limit_names_it_and_changes_nothing) {
    host h;
    open_host(&h, (carom_script_hooks){0});
    carom_world *world = carom_script_world(h.script);
    world->actors.alive += CAROM_MAX_ACTORS - 1; // So many real ones would take gigabytes.
    run(&h, "last = world:spawn {}");
    assert_holds(attempt(&h, "world:spawn { name = 'extra' }"),
                 "game.lua:1: extra: the world has 4000000 actors; the limit is 4000000");
    run(&h, "assert(not world:find 'extra'); last:destroy(); assert(world:spawn {}.id == 2)");
    lua_close(h.L);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_hears_of_each_part_of_its_own_worlds_tick),
        cmocka_unit_test(a_host_hears_of_queries_files_and_warnings),
        cmocka_unit_test(each_changed_actor_is_reported_once_with_its_looks),
        cmocka_unit_test(an_error_keeps_the_traceback_of_where_it_was_raised),
        cmocka_unit_test(a_host_can_have_a_failed_tick_abandoned),
        cmocka_unit_test(worlds_that_step_each_other_without_end_get_an_error),
        cmocka_unit_test(a_spawn_past_the_limit_names_it_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
