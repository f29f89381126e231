// Checking names, and finding the one that a misspelling was meant to be.
#include "script/bind/state.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COMPARED = 40, MAX_LISTED = 10 };

/// The start of a name, in lower case.
typedef struct {
    char letters[MAX_COMPARED + 1];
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

/// Any two names of one or two letters are close, so between those only the case may differ.
static bool is_slip(const word *name, const word *typed, int edits) {
    if (name->length > 5 && typed->length > 4) return edits <= 2;
    return edits <= (name->length > 2 || typed->length > 2 ? 1 : 0);
}

/// Whether `part` starts as `whole` does, and has the rest of its letters in order: "verts".
static bool abbreviates(const word *part, const word *whole) {
    enum { STEM = 3 };
    if (part->length < STEM || memcmp(part->letters, whole->letters, STEM) != 0) return false;
    int found = 0;
    for (int i = 0; i < whole->length && found < part->length; i++)
        found += whole->letters[i] == part->letters[found];
    return found == part->length;
}

/// Whether each word of `part` is in `whole`, as for "hull" in "convex_hull", or words out of
/// order.
static bool is_contained(const word *part, const word *whole) {
    const char *start = part->letters;
    for (size_t length; (length = strcspn(start, "_ -")) > 0; start += length + !!start[length]) {
        const char *at = whole->letters;
        while (*at && strncmp(at, start, length) != 0) at++;
        if (!*at) return false;
    }
    return part->length > 3 && !*start;
}

int carom_lua_find_name(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++)
        if (names[i][0] == name[0] && strcmp(names[i], name) == 0) return i;
    return -1;
}

bool carom_lua_near_miss(const char *name, const char *typed) {
    word a = word_of(name), b = word_of(typed);
    return is_slip(&a, &b, count_edits(&a, &b));
}

/// Lower is more alike, and INT_MAX is not alike at all. Slips come first, and then abbreviations.
static int unlikeness(const word *name, const word *typed) {
    int edits = count_edits(name, typed);
    if (is_slip(name, typed, edits)) return edits;
    if (abbreviates(typed, name)) return MAX_COMPARED;
    return is_contained(name, typed) || is_contained(typed, name) ? MAX_COMPARED + edits : INT_MAX;
}

const char *carom_lua_suggestion(const char *const *names, const char *name) {
    word typed = word_of(name);
    const char *nearest = NULL;
    for (int best = INT_MAX; *names; names++) {
        word candidate = word_of(*names);
        int score = unlikeness(&candidate, &typed);
        if (score >= best) continue;
        best = score;
        nearest = *names;
    }
    return nearest;
}

carom_hint carom_lua_hint(const char *const *names, const char *name) {
    carom_hint hint = {""};
    const char *meant = carom_lua_suggestion(names, name);
    if (meant) (void)snprintf(hint.text, sizeof hint.text, "; did you mean '%.400s'?", meant);
    for (size_t i = 0, used = 0; !meant && names[i]; i++) {
        const char *joint = names[i + 1] ? ", " : " and ";
        if (i == 0) joint = names[1] ? ". The choices are " : ". The only choice is ";
        used += (size_t)snprintf(hint.text + used, sizeof hint.text - used, "%s'%s'%s", joint,
                                 names[i], names[i + 1] ? "" : ".");
        if (i == MAX_LISTED || used >= sizeof hint.text) return (carom_hint){""};
    }
    return hint;
}

void carom_lua_fail_name(lua_State *L, const char *what, const char *name,
                         const char *const *names) {
    carom_lua_fail(L, "unknown %s '%.80s'%s", what, name, carom_lua_hint(names, name).text);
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

void carom_lua_spread_options(lua_State *L, int index, const char *what, const char *const *names) {
    index = lua_absindex(L, index);
    int first = lua_gettop(L) + 1, count = 0;
    while (names[count]) count++;
    lua_settop(L, first + count); // The last nil starts the traversal.
    while (lua_next(L, index)) {
        int place =
            lua_type(L, -2) == LUA_TSTRING ? carom_lua_find_name(names, lua_tostring(L, -2)) : -1;
        if (place < 0) carom_lua_check_options(L, index, what, names); // It raises the error.
        lua_replace(L, first + place);
    }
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
