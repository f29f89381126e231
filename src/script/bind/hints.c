// Checking names, and finding the one that a misspelling was meant to be.
#include "script/bind/state.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COMPARED = 40, MAX_LISTED = 8 };

/// The start of a name, in lower case.
typedef struct {
    char letters[MAX_COMPARED];
    int length;
} word;

static word word_of(const char *name) {
    word result = {0};
    for (; result.length < MAX_COMPARED && *name; name++)
        result.letters[result.length++] = (char)(*name >= 'A' && *name <= 'Z' ? *name + 32 : *name);
    return result;
}

static int least(int a, int b) {
    return a < b ? a : b;
}

/// How many letters must be added, dropped, changed or swapped with a neighbour.
static int count_edits(const word *a, const word *b) {
    int cost[MAX_COMPARED + 1][MAX_COMPARED + 1] = {0};
    for (int i = 0; i <= a->length; i++) cost[i][0] = i;
    for (int j = 0; j <= b->length; j++) cost[0][j] = j;
    for (int i = 1; i <= a->length; i++) {
        for (int j = 1; j <= b->length; j++) {
            const char *x = &a->letters[i - 1], *y = &b->letters[j - 1];
            int best = least(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = least(best, cost[i - 1][j - 1] + (*x != *y));
            if (i > 1 && j > 1 && x[0] == y[-1] && x[-1] == y[0])
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a->length][b->length];
}

/// How many pairs of neighbouring letters of `a` are also in `b`.
static int count_shared_pairs(const word *a, const word *b) {
    int shared = 0;
    for (int i = 0; i + 1 < a->length; i++) {
        int j = 0;
        while (j + 1 < b->length && memcmp(&a->letters[i], &b->letters[j], 2) != 0) j++;
        shared += j + 1 < b->length;
    }
    return shared;
}

static bool is_slip(const word *name, int edits) {
    return edits <= (name->length > 5 ? 2 : 1);
}

/// Lower is more alike. Slips come first. Among the rest, shared pairs of letters find what edits
/// alone miss: an abbreviation such as "pos", or words in the wrong order.
static double unlikeness(const word *name, const word *typed) {
    int edits = count_edits(name, typed);
    double letters = name->length + typed->length + 1;
    double blend = (edits - 2.0 * count_shared_pairs(typed, name)) / letters;
    return (is_slip(name, edits) ? edits : 3) * 4 + blend;
}

int carom_lua_find_name(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (names[i][0] == name[0] && strcmp(names[i], name) == 0) return i;
    return -1;
}

bool carom_lua_near_miss(const char *name, const char *typed) {
    word a = word_of(name), b = word_of(typed);
    return is_slip(&a, count_edits(&a, &b));
}

int carom_lua_nearest(const char *const *names, const char *name) {
    word typed = word_of(name);
    int nearest = 0;
    double best = INFINITY;
    for (int i = 0; names[i]; i++) {
        word candidate = word_of(names[i]);
        double score = unlikeness(&candidate, &typed);
        if (score < best) {
            best = score;
            nearest = i;
        }
    }
    return nearest;
}

void carom_lua_fail_name(lua_State *L, const char *what, const char *name,
                         const char *const *names) {
    const char *nearest = names[carom_lua_nearest(names, name)];
    int count = 0;
    while (names[count]) count++;
    luaL_Buffer choices;
    luaL_buffinit(L, &choices);
    if (count > 1 && count <= MAX_LISTED && !carom_lua_near_miss(nearest, name)) {
        for (int i = 0; i < count; i++) {
            const char *joint = i + 1 < count ? "', '" : "' and '";
            luaL_addstring(&choices, i == 0 ? " The choices are '" : joint);
            luaL_addstring(&choices, names[i]);
        }
        luaL_addstring(&choices, "'.");
    }
    luaL_pushresult(&choices);
    carom_lua_fail(L, "unknown %s '%.80s'; did you mean '%s'?%s", what, name, nearest,
                   lua_tostring(L, -1));
}

int carom_lua_check_name(lua_State *L, int index, const char *what, const char *const *names) {
    const char *name = carom_lua_check_text(L, index, what);
    int found = carom_lua_find_name(names, name);
    if (found < 0) carom_lua_fail_name(L, what, name, names);
    return found;
}

bool carom_lua_check_options(lua_State *L, int index, const char *what, const char *const *names) {
    if (lua_isnoneornil(L, index)) return false;
    index = lua_absindex(L, index);
    if (!lua_istable(L, index))
        carom_lua_fail_type(L, index, lua_pushfstring(L, "%s options", what), "a table");
    // The order of keys differs between runs, and the error must not: blame the first by spelling.
    const char *unknown = NULL;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING)
            carom_lua_fail(L, "%s options need names, as in { %s = ... }", what, names[0]);
        const char *key = lua_tostring(L, -2);
        if (carom_lua_find_name(names, key) >= 0) continue;
        if (!unknown || strcmp(key, unknown) < 0) unknown = key;
    }
    if (unknown) carom_lua_fail_name(L, lua_pushfstring(L, "%s option", what), unknown, names);
    return true;
}

int carom_lua_compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int read_missing_key(lua_State *L) {
    enum { MAX_KEYS = 128 };
    if (!lua_istable(L, 1) || lua_type(L, 2) != LUA_TSTRING) return 0;
    const char *names[MAX_KEYS + 1] = {0};
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1))
        if (count < MAX_KEYS && lua_type(L, -2) == LUA_TSTRING)
            names[count++] = lua_tostring(L, -2);
    if (count == 0) return 0;
    qsort((void *)names, count, sizeof *names, carom_lua_compare_names);
    carom_lua_fail_name(L, lua_tostring(L, lua_upvalueindex(1)), lua_tostring(L, 2), names);
}

void carom_lua_hint_missing_keys(lua_State *L, int index, const char *what) {
    index = lua_absindex(L, index);
    lua_createtable(L, 0, 1);
    lua_pushstring(L, what);
    lua_pushcclosure(L, read_missing_key, 1);
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, index);
}
