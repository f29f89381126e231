// What the Lua module adds: to an event, to a tick, and as a script grows.
#include "bench.h"
#include "box_world.h"
#include "sandbox/limits/lua_memory.h"
#include "script/args.h"
#include <lualib.h>
#include <stdio.h>

typedef struct {
    lua_State *L;
    carom_script *script;
    double engine_seconds; ///< Spent in the core's step.
    boxes *scene;
    carom_lua_memory heap;
} lua_side;

static void time_engine(void *context, bool busy) {
    ((lua_side *)context)->engine_seconds += busy ? -bench_seconds() : bench_seconds();
}

static void call(lua_State *L, int arguments, int results) {
    if (lua_pcall(L, arguments, results, 0) != LUA_OK) bench_fail("%s", lua_tostring(L, -1));
}

/// Leaves the code's one result on the stack.
static void run(lua_State *L, const char *code) {
    if (luaL_loadstring(L, code) != LUA_OK) bench_fail("%s", lua_tostring(L, -1));
    call(L, 0, 1);
}

/// The state gets its memory as the program's do. Close it with `carom_lua_memory_close_state`.
static void open_side(lua_side *side) {
    *side = (lua_side){.heap.limit = SIZE_MAX};
    side->L = carom_lua_memory_new_state(&side->heap);
    if (!side->L) bench_fail("out of memory");
    luaL_openlibs(side->L);
    side->script = carom_script_open(side->L, &(carom_script_hooks){side, .engine = time_engine});
    lua_setglobal(side->L, "carom");
}

static int step(lua_State *L) {
    carom_script_step(L);
    return 0;
}

static void tick(const lua_side *side) {
    lua_pushcfunction(side->L, step);
    call(side->L, 0, 0);
}

enum { EVENTS_PER_TICK = 1000, TICKS_PER_ROUND = 20 };

/// Each of 1,000 balls, with a handler of its own, hits one of two walls in every tick.
/// The handler is bound to events of this `kind`.
static void open_court(lua_side *side, const char *kind, const char *handler) {
    open_side(side);
    run(side->L,
        lua_pushfstring(
            side->L,
            "local world, shape, seen = carom.world, carom.shape, 0\n"
            "local function handler(%s end\n"
            "for x = -1, 1, 2 do\n"
            "  world:spawn { shape = shape.box { 0.5, 9, 9000 }, position = { x, 0, 0 } }\n"
            "end\n"
            "for z = 1, %d do\n"
            "  world:spawn { type = 'dynamic', shape = shape.sphere(0.25), movement = 'bounce',\n"
            "    position = { 0, 0, 4 * z }, velocity = { 60, 0, 0 } }:on('%s', handler)\n"
            "end\n"
            "return handler",
            handler, EVENTS_PER_TICK, kind));
}

/// All of a tick but the core's step: reading the queue, making values, calling and collecting.
static double deliver_events(void *state) {
    lua_side *side = state;
    side->engine_seconds = 0;
    double start = bench_seconds();
    for (int i = 0; i < TICKS_PER_ROUND; i++) {
        tick(side);
        size_t events = carom_world_stats(carom_script_world(side->script)).events;
        if (events != EVENTS_PER_TICK) bench_fail("a tick had %zu events", events);
    }
    return (bench_seconds() - start - side->engine_seconds) / (EVENTS_PER_TICK * TICKS_PER_ROUND);
}

/// The least that any binding can do: a protected call of an empty handler, with three arguments.
static double call_bare(void *state) {
    lua_State *L = ((lua_side *)state)->L;
    int handler = lua_gettop(L);
    double start = bench_seconds();
    for (int i = 0; i < EVENTS_PER_TICK * TICKS_PER_ROUND; i++) {
        for (int value = 0; value < 4; value++) lua_pushvalue(L, handler);
        call(L, 3, 0);
    }
    return (bench_seconds() - start) / (EVENTS_PER_TICK * TICKS_PER_ROUND);
}

BENCH(lua_events, "an event delivered to a Lua handler, against a bare call") {
    enum { BARE, UNHEARD, UNREAD, NUMBERS, VECTORS, SIDES };
    lua_side states[SIDES];
    open_court(&states[BARE], "hit", "self, other, event)");
    open_court(&states[UNHEARD], "crush", "self, other)");
    open_court(&states[UNREAD], "hit", "self, other)");
    open_court(&states[NUMBERS], "hit", "self, other, event) seen = event.time + event.speed");
    open_court(&states[VECTORS], "hit", "self, other, event) seen = event.point and event.normal");
    bench_side sides[] = {{"bare call", call_bare, &states[BARE]},
                          {"no listener", deliver_events, &states[UNHEARD]},
                          {"no event read", deliver_events, &states[UNREAD]},
                          {"two numbers", deliver_events, &states[NUMBERS]},
                          {"two vectors", deliver_events, &states[VECTORS]}};
    bench_race(sides, SIDES, 30, "delivery", NULL);
    // The core's queue is read whether or not anyone listens, from C as from Lua.
    double bare = sides[BARE].seconds, queue = sides[UNHEARD].seconds;
    bench_at_most("two numbers read, in bare calls", (sides[NUMBERS].seconds - queue) / bare, 6);
    bench_at_most("two vectors read, in bare calls", (sides[VECTORS].seconds - queue) / bare, 6);
    for (int i = 0; i < SIDES; i++) carom_lua_memory_close_state(states[i].L);
}

/// Leaves the list of actors on top of the stack.
static void spawn_swarm(lua_side *side, boxes_def def) {
    open_side(side);
    side->scene = boxes_create(def);
    run(side->L,
        "local cube = carom.shape.aabb(1)\n"
        "movers = {}\n"
        "return function(position, scale, velocity)\n"
        "  movers[#movers + 1] = carom.world:spawn { type = 'dynamic', shape = cube,\n"
        "    collision = 'overlap', position = position, scale = scale, velocity = velocity }\n"
        "end");
    for (uint32_t i = 0; i < side->scene->count; i++) {
        lua_pushvalue(side->L, -1);
        carom_lua_push_vec(side->L, side->scene->centers[i]);
        carom_lua_push_vec(side->L, side->scene->sizes[i]);
        carom_lua_push_vec(side->L, side->scene->velocities[i]);
        call(side->L, 3, 0);
    }
    lua_getglobal(side->L, "movers");
}

/// The boxes are turned round through Lua too.
static double tick_lua_swarm(void *state) {
    const lua_side *side = state;
    double seconds = 0;
    for (int i = 0; i < TICKS_PER_ROUND; i++) {
        boxes_advance(side->scene);
        double start = bench_seconds();
        for (size_t k = 0; k < side->scene->turned_count; k++) {
            uint32_t box = side->scene->turned[k];
            lua_rawgeti(side->L, -1, box + 1);
            carom_lua_push_vec(side->L, side->scene->velocities[box]);
            lua_setfield(side->L, -2, "velocity");
            lua_pop(side->L, 1);
        }
        tick(side);
        seconds += bench_seconds() - start;
    }
    return seconds / TICKS_PER_ROUND;
}

static double tick_c_swarm(void *state) {
    return box_world_ticks(state, TICKS_PER_ROUND);
}

BENCH(lua_swarm, "the swarm of 10,000 spawned from Lua, against the same from C") {
    box_world_def def = box_world_def_swarm(10000);
    box_world *in_c = box_world_create(def);
    lua_side in_lua;
    spawn_swarm(&in_lua, def.boxes);
    bench_side sides[] = {{"from Lua", tick_lua_swarm, &in_lua}, {"from C", tick_c_swarm, in_c}};
    bench_race(sides, 2, 15, "tick", NULL);
    if (carom_world_hash(in_c->world) != carom_world_hash(carom_script_world(in_lua.script)))
        bench_fail("the two swarms ended with different hashes");
    bench_at_most("a tick from Lua, in ticks from C", sides[0].seconds / sides[1].seconds, 1.1);
    carom_lua_memory_close_state(in_lua.L);
    boxes_destroy(in_lua.scene);
    box_world_destroy(in_c);
}

typedef struct {
    const char *code;
    int count, repeats;
} script_side;

/// Each run is in a new state.
static double time_script(void *state) {
    const script_side *script = state;
    double seconds = 0;
    for (int i = 0; i < script->repeats; i++) {
        lua_side side;
        open_side(&side);
        lua_pushinteger(side.L, script->count);
        lua_setglobal(side.L, "count");
        double start = bench_seconds();
        run(side.L, script->code);
        seconds += bench_seconds() - start;
        carom_lua_memory_close_state(side.L);
    }
    return seconds / script->repeats;
}

BENCH(lua_growth, "scripts that make ten times as many actors, timers and handlers") {
    static const struct {
        const char *name;
        int count, rounds;
        const char *code;
    } scripts[] = {
        {"actors spawned", 1000000, 2,
         "local cube = carom.shape.box(1)\n"
         "for i = 1, count do\n"
         "  carom.world:spawn { shape = cube, position = { i % 1000 * 2, 0, i // 1000 * 2 } }\n"
         "end"},
        {"namesakes found and destroyed", 100000, 8,
         "for _ = 1, count do carom.world:spawn { name = 'coin' } end\n"
         "for _ = 1, count do carom.world:find('coin'):destroy() end\n"
         "carom.world:step()"},
        {"timers set and fired", 100000, 8,
         "for _ = 1, count do carom.world:after(math.random(), function() end) end\n"
         "carom.world:step(61)"},
        {"handlers bound and cancelled", 100000, 8,
         "local all = {}\n"
         "for i = 1, count do all[i] = carom.world:on('tick', type) end\n"
         "for i = 1, count do all[i]:cancel() end"},
    };
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        script_side few = {scripts[i].code, scripts[i].count / 10, 5};
        script_side many = {scripts[i].code, scripts[i].count, 1};
        char label[64];
        (void)snprintf(label, sizeof label, "%d %s", many.count, scripts[i].name);
        bench_side sides[] = {{"a tenth as many", time_script, &few}, {label, time_script, &many}};
        bench_race(sides, 2, scripts[i].rounds, "run", NULL);
        bench_at_most("ten times as many, in times", sides[1].seconds / sides[0].seconds, 15);
    }
}
