// `os`: arithmetic on dates, with UTC as the local time. There is no clock to read.
#include "sandbox/library/library.h"
#include <limits.h>
#include <lualib.h>
#include <string.h>

#define DAY_SECONDS 86400LL
#define CYCLE_SECONDS (146097 * DAY_SECONDS)

static const char clock_advice[] = "use world.time";

static lua_Integer floor_divide(lua_Integer a, lua_Integer b) {
    return a / b - (a % b < 0);
}

typedef struct {
    lua_Integer year, day, yday, wday;
} calendar_day;

/// The calendar repeats every 400 years, weekdays too. Windows knows no date before 1970 or after
/// 3000, so the C library is asked only about the first such cycle.
static lua_Integer within_cycle(lua_Integer time) {
    return (time % CYCLE_SECONDS + CYCLE_SECONDS) % CYCLE_SECONDS;
}

/// Pushes the table that "*t" gives, by way of Lua's own `os.date`, which is the first upvalue.
static calendar_day push_fields(lua_State *L, lua_Integer time) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushliteral(L, "!*t");
    lua_pushinteger(L, within_cycle(time));
    lua_call(L, 2, 1);
    static const char *const names[] = {"year", "day", "yday", "wday"};
    lua_Integer values[4];
    for (size_t i = 0; i < 4; i++) {
        lua_getfield(L, -1, names[i]);
        values[i] = lua_tointeger(L, -1);
        lua_pop(L, 1);
    }
    calendar_day found = {values[0] + 400 * floor_divide(time, CYCLE_SECONDS), values[1], values[2],
                          values[3]};
    if (found.year < INT_MIN || found.year > INT_MAX)
        luaL_error(L, "date result cannot be represented in this installation");
    lua_pushinteger(L, found.year);
    lua_setfield(L, -2, "year");
    return found;
}

/// What a conversion stands for in the "C" locale, if it stands for others; or NULL.
static const char *longhand_of(char letter) {
    static const char *const rules[] = {
        "c%a %b %e %H:%M:%S %Y", "D%m/%d/%y", "x%m/%d/%y", "F%Y-%m-%d", "h%b",    "n\n", "t\t",
        "r%I:%M:%S %p",          "R%H:%M",    "T%H:%M:%S", "X%H:%M:%S", "z+0000", "ZGMT"};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i][0] == letter) return rules[i] + 1;
    return NULL;
}

/// Adds a format with only the conversions that every C library has, and none that gives the year.
/// `thursday` is that of the same week, whose year the week belongs to.
static void simplify(luaL_Buffer *out, const char *format, calendar_day day,
                     calendar_day thursday) {
    for (; *format; format++) {
        if (*format != '%' || !format[1]) {
            luaL_addchar(out, *format);
            continue;
        }
        const char *modified = format[1] == 'E'   ? "cCxXyY"
                               : format[1] == 'O' ? "deHImMSuUVwWy"
                                                  : "";
        format += *modified && format[2] && strchr(modified, format[2]) ? 2 : 1;
        char text[32] = {'%', *format};
        const char *longhand = longhand_of(*format), *letters = "YGCgVeu",
                   *at = strchr(letters, *format);
        const lua_Integer numbers[] = {day.year,
                                       thursday.year,
                                       floor_divide(day.year, 100),
                                       (thursday.year % 100 + 100) % 100,
                                       (thursday.yday + 6) / 7,
                                       day.day,
                                       (day.wday + 5) % 7 + 1};
        if (at && strchr("CgV", *at))
            (void)snprintf(text, sizeof text, "%02lld", numbers[at - letters]);
        else if (at)
            (void)snprintf(text, sizeof text, "%*lld", *at == 'e' ? 2 : 1, numbers[at - letters]);
        if (longhand)
            simplify(out, longhand, day, thursday);
        else
            luaL_addstring(out, text);
    }
}

static int date(lua_State *L) {
    if (lua_isnoneornil(L, 2)) carom_sandbox_refuse(L, "os.date with no time", clock_advice);
    const char *format = luaL_optstring(L, 1, "%c");
    format += format[0] == '!';
    lua_Integer time = luaL_checkinteger(L, 2);
    calendar_day day = push_fields(L, time);
    if (strcmp(format, "*t") == 0) return 1;
    calendar_day thursday = push_fields(L, time + (3 - (day.wday + 5) % 7) * DAY_SECONDS);
    luaL_Buffer simple;
    luaL_buffinit(L, &simple);
    luaL_addchar(&simple, '!');
    simplify(&simple, format, day, thursday);
    luaL_pushresult(&simple);
    lua_replace(L, 1);
    lua_pushinteger(L, within_cycle(time));
    lua_replace(L, 2);
    lua_settop(L, 2);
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
