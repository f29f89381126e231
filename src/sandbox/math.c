// `math`, with the same bits on every machine: the core's functions, and seeded random numbers.
#include "carom/math.h"
#include "sandbox/sandbox.h"

static int push(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

#define FROM_CORE(name)                                                                            \
    static int math_##name(lua_State *L) {                                                         \
        return push(L, carom_##name(luaL_checknumber(L, 1)));                                      \
    }
FROM_CORE(sin)
FROM_CORE(cos)
FROM_CORE(tan)
FROM_CORE(asin)
FROM_CORE(acos)
FROM_CORE(exp)

static int math_atan(lua_State *L) {
    double y = luaL_checknumber(L, 1);
    return push(L, carom_atan2(y, luaL_optnumber(L, 2, 1)));
}

/// Exact at the powers of 2 and 10, as Lua's own is: scripts count digits and bits with it.
static double logarithm(double x, double base) {
    double result = carom_log(x) / carom_log(base);
    double whole = floor(result + 0.5);
    if (base == 2 && fabs(whole) < 1100 && ldexp(1, (int)whole) == x) return whole;
    if (base != 10 || !(fabs(whole) <= 22)) return result; // Higher powers of 10 are not exact.
    double power = 1;
    for (int i = 0; i < (int)fabs(whole); i++) power *= 10;
    return (whole < 0 ? 1 / power : power) == x ? whole : result;
}

static int math_log(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    return push(L, lua_isnoneornil(L, 2) ? carom_log(x) : logarithm(x, luaL_checknumber(L, 2)));
}

/// With no argument Lua would seed from the clock. This goes back to the run's seed instead.
static int math_randomseed(lua_State *L) {
    if (lua_gettop(L) == 0) lua_pushvalue(L, lua_upvalueindex(2));
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

void carom_sandbox_open_math(lua_State *L, int64_t seed) {
    static const luaL_Reg functions[] = {
        {"sin", math_sin},   {"cos", math_cos},   {"tan", math_tan},
        {"asin", math_asin}, {"acos", math_acos}, {"atan", math_atan},
        {"exp", math_exp},   {"log", math_log},   {NULL, NULL},
    };
    // Some builds of Lua 5.4 keep these from older versions, and they call the C library.
    static const char *const removed[] = {"cosh", "sinh", "tanh", "log10", "atan2"};
    lua_getglobal(L, "math");
    luaL_setfuncs(L, functions, 0);
    for (size_t i = 0; i < sizeof removed / sizeof *removed; i++) {
        lua_pushnil(L);
        lua_setfield(L, -2, removed[i]);
    }
    lua_getfield(L, -1, "randomseed");
    lua_pushinteger(L, seed);
    lua_pushcclosure(L, math_randomseed, 2);
    lua_pushvalue(L, -1);
    lua_call(L, 0, 0);
    lua_setfield(L, -2, "randomseed");
    lua_pop(L, 1);
}
