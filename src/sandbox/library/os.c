// `os`: arithmetic on dates, with UTC as the local time. There is no clock to read.
#include "sandbox/library/library.h"
#include <limits.h>
#include <lualib.h>

static const char clock_advice[] = "use world.time";

static int date(lua_State *L) {
    if (lua_isnoneornil(L, 2)) carom_sandbox_refuse(L, "os.date with no time", clock_advice);
    lua_settop(L, 2);
    const char *format = luaL_optstring(L, 1, "%c");
    lua_pushfstring(L, "!%s", format + (format[0] == '!'));
    lua_replace(L, 1);
    return carom_sandbox_original(L);
}

/// A field of the date at index 1. It must be given if `otherwise` is negative.
static lua_Integer field(lua_State *L, const char *name, int otherwise) {
    if (lua_getfield(L, 1, name) == LUA_TNIL)
        return otherwise >= 0 ? otherwise : luaL_error(L, "field '%s' missing in date table", name);
    int whole = 0;
    lua_Integer value = lua_tointegerx(L, -1, &whole);
    if (!whole) luaL_error(L, "field '%s' is not an integer", name);
    if (value < INT_MIN || value > INT_MAX) luaL_error(L, "field '%s' is out-of-bound", name);
    return value;
}

static lua_Integer floor_divide(lua_Integer a, lua_Integer b) {
    return a / b - (a % b < 0);
}

/// From 1970 to the start of a month, which may be outside 1 to 12.
static lua_Integer days_until(lua_Integer year, lua_Integer month) {
    // Years are counted from March, which puts the leap day last. Each five months then have 153.
    enum { DAYS_BEFORE_1970 = 719468 };
    lua_Integer years = year + floor_divide(month - 3, 12);
    lua_Integer months = month - 3 - 12 * (years - year);
    lua_Integer leaps =
        floor_divide(years, 4) - floor_divide(years, 100) + floor_divide(years, 400);
    return 365 * years + leaps + (153 * months + 2) / 5 - DAYS_BEFORE_1970;
}

/// Its upvalue is `os.date`.
static int time_of_date(lua_State *L) {
    if (lua_isnoneornil(L, 1)) carom_sandbox_refuse(L, "os.time with no date", clock_advice);
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer year = field(L, "year", -1);
    lua_Integer time = days_until(year, field(L, "month", -1));
    time = (time + field(L, "day", -1) - 1) * 24;
    time = (time + field(L, "hour", 12)) * 60;
    time = (time + field(L, "min", 0)) * 60;
    time += field(L, "sec", 0);

    // As Lua's own does, it brings each field into its range.
    static const char *const fields[] = {"year", "month", "day",  "hour", "min",
                                         "sec",  "yday",  "wday", "isdst"};
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushliteral(L, "!*t");
    lua_pushinteger(L, time);
    lua_call(L, 2, 1);
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
        lua_getfield(L, -1, fields[i]);
        lua_setfield(L, 1, fields[i]);
    }
    lua_pushinteger(L, time);
    return 1;
}

void carom_sandbox_open_os(lua_State *L) {
    static const luaL_Reg wrappers[] = {{"date", date}, {"difftime", NULL}, {NULL, NULL}};
    carom_sandbox_push_library(L, "os");
    carom_sandbox_add_wrappers(L, luaopen_os, wrappers);
    lua_getfield(L, -1, "date");
    lua_pushcclosure(L, time_of_date, 1);
    lua_setfield(L, -2, "time");
    carom_sandbox_add_refused(L, "os.", "clock", clock_advice);
    carom_sandbox_add_refused(L, "os.", "exit", "use carom.quit");
    carom_sandbox_add_refused(L, "os.", "getenv", "use carom.param");
    carom_sandbox_add_refused(L, "os.", "execute remove rename setlocale tmpname", NULL);
    lua_pop(L, 1);
}
