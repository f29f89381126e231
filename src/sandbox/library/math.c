// `math`, with the same bits on every machine: carom's own functions, and seeded random numbers.
#include "carom/math.h"
#include "sandbox/library/library.h"
#include "sandbox/library/powers.h"

static int push(lua_State *L, double number) {
    lua_pushnumber(L, number);
    return 1;
}

#define OF_ONE_NUMBER(name)                                                                        \
    static int math_##name(lua_State *L) {                                                         \
        return push(L, carom_##name(luaL_checknumber(L, 1)));                                      \
    }
OF_ONE_NUMBER(sin)
OF_ONE_NUMBER(cos)
OF_ONE_NUMBER(tan)
OF_ONE_NUMBER(asin)
OF_ONE_NUMBER(acos)
OF_ONE_NUMBER(exp)
OF_ONE_NUMBER(log10)
OF_ONE_NUMBER(sinh)
OF_ONE_NUMBER(cosh)
OF_ONE_NUMBER(tanh)

static int math_atan(lua_State *L) {
    double y = luaL_checknumber(L, 1);
    return push(L, carom_atan2(y, luaL_optnumber(L, 2, 1)));
}

static int math_pow(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    return push(L, carom_pow(x, luaL_checknumber(L, 2)));
}

/// Exact at the powers of 2 and 10, as Lua's own is: scripts count digits and bits with it.
static int math_log(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    if (lua_isnoneornil(L, 2)) return push(L, carom_log(x));
    double base = luaL_checknumber(L, 2);
    if (base == 2) return push(L, carom_log2(x));
    return push(L, base == 10 ? carom_log10(x) : carom_log(x) / carom_log(base));
}

static int math_frexp(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    int exponent = 0;
    lua_pushnumber(L, isfinite(x) ? frexp(x, &exponent) : x);
    lua_pushinteger(L, exponent);
    return 2;
}

static int math_ldexp(lua_State *L) {
    double x = luaL_checknumber(L, 1);
    return push(L, ldexp(x, (int)fmax(-1e4, fmin((double)luaL_checkinteger(L, 2), 1e4))));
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
    // From `atan2` on they are from older versions, which only some builds of Lua 5.4 keep.
    static const luaL_Reg functions[] = {
        {"sin", math_sin},    {"cos", math_cos},     {"tan", math_tan},     {"asin", math_asin},
        {"acos", math_acos},  {"atan", math_atan},   {"exp", math_exp},     {"log", math_log},
        {"atan2", math_atan}, {"log10", math_log10}, {"pow", math_pow},     {"sinh", math_sinh},
        {"cosh", math_cosh},  {"tanh", math_tanh},   {"frexp", math_frexp}, {"ldexp", math_ldexp},
        {NULL, NULL},
    };
    lua_getglobal(L, "math");
    luaL_setfuncs(L, functions, 0);
    lua_getfield(L, -1, "randomseed");
    lua_pushinteger(L, seed);
    lua_pushcclosure(L, math_randomseed, 2);
    lua_pushvalue(L, -1);
    lua_call(L, 0, 0);
    lua_setfield(L, -2, "randomseed");
    lua_pop(L, 1);
}
