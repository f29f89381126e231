// Refuses each allocation in turn, Lua's and the core's: the script gets an error, its world stays
// whole, and nothing leaks.
#include "script/script.h"
#include "support/test.h"
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

static const char scene[] =
    "local carom = ...\n"
    "local world, shape = carom.world, carom.shape\n"
    "local function play()\n"
    "  local parts = shape.compound { { shape = shape.box(1), name = 'lid' } }\n"
    "  local wall = world:spawn { name = 'wall', shape = parts, position = { 4, 0, 0 } }\n"
    "  local gate = world:spawn { shape = shape.cylinder(1, 2, 4), position = { 2, 0, 0 },\n"
    "    collision = { hero = 'overlap' }, color = { 1, 0, 0 } }\n"
    "  local ball = world:spawn { name = 'ball', type = 'dynamic', shape = shape.sphere(0.1),\n"
    "    layer = 'hero', velocity = { 600, 0, 0 }, ignore = { world:spawn {} } }\n"
    "  world:spawn { parent = ball, lifetime = 0.01 }\n"
    "  gate:on('overlap_begin', function(self, _, event) self.data.at = event.point end)\n"
    "  wall:once('hit', function(_, other, event) other.name = event.part; other:destroy() end)\n"
    "  world:task(function() carom.wait(0); gate.name = 'gate' end)\n"
    "  world:every(0.01, function() return world:find 'actor2', world:find 'ball' end)\n"
    "  world:raycast_all({ -1, 0, 0 }, { 9, 0, 0 }, { filter = tostring, ignore = ball })\n"
    "  world:why(ball, wall); ball:move { 0.1, 0, 0 }\n"
    "  world:step(3)\n"
    "  assert(world:find 'gate' == gate and not ball.alive and ball.name == 'lid')\n"
    "end\n"
    "local function check()\n"
    "  world:step(2)\n"
    "  for _, actor in ipairs(world:actors()) do\n"
    "    assert(world:find(actor.name).id <= actor.id)\n"
    "    for _ in pairs(actor) do end\n"
    "    actor:destroy()\n"
    "  end\n"
    "  world:step()\n"
    "  assert(#world:actors() == 0 and not world:find 'wall')\n"
    "end\n"
    "return check, play";

typedef struct {
    size_t requests;
    size_t first, last; ///< The requests to refuse.
} lua_memory;

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    lua_memory *memory = context;
    if (size == 0) {
        free(block);
        return NULL;
    }
    bool grows = !block || size > old_size;
    if (grows && ++memory->requests >= memory->first && memory->requests <= memory->last)
        return NULL;
    return realloc(block, size);
}

/// Refuses request `n` of the core, or else `span` requests of Lua from `n` on. Says whether there
/// were as many as `n`.
static bool play_refusing(size_t n, size_t span) {
    lua_memory lua = {0};
    test_memory core = {0};
    carom_allocator allocator = test_allocator(&core);
    lua_State *L = lua_newstate(allocate, &lua);
    luaL_requiref(L, "_G", luaopen_base, true);
    assert_int_equal(luaL_loadstring(L, scene), LUA_OK);
    carom_script *script = carom_script_open(L, &(carom_script_hooks){.allocator = &allocator});
    lua_call(L, 1, 2);

    if (span) lua = (lua_memory){0, n, n + span - 1};
    if (!span) core.refuse = core.requests + n;
    if (lua_pcall(L, 0, 0, 0) != LUA_OK) {
        if (!strstr(lua_tostring(L, -1), "memory")) fail_msg("%zu: %s", n, lua_tostring(L, -1));
        lua_pop(L, 1);
    }
    bool reached = span ? lua.requests >= n : core.requests >= core.refuse;
    lua.last = core.refuse = 0;

    const char *fault = carom_world_validate(carom_script_world(script));
    if (fault) fail_msg("%zu: %s", n, fault);
    if (lua_pcall(L, 0, 0, 0) != LUA_OK) fail_msg("%zu: %s", n, lua_tostring(L, -1));
    lua_close(L);
    assert_int_equal(core.live, 0);
    return reached;
}

static void refuse_each(size_t span) {
    size_t n = 1;
    while (play_refusing(n, span)) n++;
    assert_true(n > 20);
}

TEST(any_allocation_of_the_core_may_fail) {
    refuse_each(0);
}

TEST(any_allocation_of_lua_may_fail) {
    refuse_each(2); // Lua collects garbage and asks again before it gives up.
}

TEST(lua_may_run_out_of_memory_for_good_at_any_point) {
    refuse_each(1000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_of_the_core_may_fail),
        cmocka_unit_test(any_allocation_of_lua_may_fail),
        cmocka_unit_test(lua_may_run_out_of_memory_for_good_at_any_point),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
