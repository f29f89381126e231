// An actor's `data` table as text, for the inspector and for `carom diff`.
#include "base/hash.h"
#include "host/capture/draft.h"
#include "record/utf8.h"
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 2, MOST_STRING_BYTES = 120 };

/// How many entries a table at each depth may have and still be shown.
static const int most_entries[MOST_DEPTH] = {128, 12};

static uint64_t digest_table(lua_State *L, int depth);

static uint64_t digest_value(lua_State *L, int index, int depth) {
    uint64_t type = (uint64_t)lua_type(L, index);
    if (lua_isinteger(L, index)) return carom_hash_word(0, (uint64_t)lua_tointeger(L, index));
    if (type == LUA_TNUMBER) return carom_hash_number(type, lua_tonumber(L, index));
    if (type == LUA_TBOOLEAN) return carom_hash_word(type, (uint64_t)lua_toboolean(L, index));
    if (type == LUA_TTABLE && index == -1 && depth < MOST_DEPTH) return digest_table(L, depth);
    if (type != LUA_TSTRING) return carom_hash_word(type, carom_heap_serial(L, index));
    const char *text = lua_tostring(L, index);
    for (size_t i = 0; i <= MOST_STRING_BYTES && text[i]; i++) type = type * 257 + (uint8_t)text[i];
    return carom_hash_word(type, LUA_TSTRING);
}

/// A sum, so that the order of the entries does not matter.
static uint64_t digest_table(lua_State *L, int depth) {
    uint64_t sum = 1;
    int count = 0;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        if (++count > most_entries[depth]) {
            lua_pop(L, 2);
            return 2;
        }
        sum += carom_hash_word(3 * digest_value(L, -2, depth + 1), digest_value(L, -1, depth + 1));
    }
    return sum;
}

uint64_t carom_data_digest(lua_State *L) {
    return lua_istable(L, -1) ? digest_table(L, 0) : 0;
}

static void describe_string(const char *string, bool quoted, carom_buffer *text) {
    if (quoted) carom_buffer_add(text, "\"");
    size_t at = 0;
    while (string[at] && at < MOST_STRING_BYTES) {
        size_t length = carom_utf8_length(string + at);
        if (length == 0 || (unsigned char)string[at] < ' ')
            carom_buffer_format(text, "\\%03d", (unsigned char)string[at]);
        else
            carom_buffer_add_bytes(text, string + at, length);
        at += length ? length : 1;
    }
    if (string[at]) carom_buffer_add(text, "...");
    if (quoted) carom_buffer_add(text, "\"");
}

static void describe_table(lua_State *L, int depth, carom_buffer *text);

static void describe_value(lua_State *L, int index, int depth, carom_buffer *text) {
    const carom_looks *actor = carom_lua_to_actor(L, index);
    carom_vec vec;
    if (lua_isinteger(L, index)) {
        carom_buffer_format(text, LUA_INTEGER_FMT, lua_tointeger(L, index));
    } else if (lua_type(L, index) == LUA_TNUMBER) {
        double number = lua_tonumber(L, index);
        carom_buffer_format(text, "%.14g", isnan(number) ? (double)NAN : number);
    } else if (lua_isboolean(L, index)) {
        carom_buffer_add(text, lua_toboolean(L, index) ? "true" : "false");
    } else if (lua_type(L, index) == LUA_TSTRING) {
        describe_string(lua_tostring(L, index), index == -1, text);
    } else if (actor) {
        describe_string(actor->name, false, text);
    } else if (lua_istable(L, index) && index == -1 && depth < MOST_DEPTH) {
        carom_buffer_add(text, "{");
        describe_table(L, depth, text);
        carom_buffer_add(text, "}");
    } else if (lua_isuserdata(L, index) && carom_lua_to_vec(L, index, &vec)) {
        carom_buffer_format(text, "(%.9g, %.9g, %.9g)", vec.x, vec.y, vec.z);
    } else {
        carom_buffer_add(text, lua_istable(L, index) ? "{...}" : luaL_typename(L, index));
    }
}

/// Compares two entries, which are given as offsets into `entries`. "2" goes before "10".
static int compare_entries(const void *a, const void *b, void *entries) {
    return strverscmp((char *)entries + *(const size_t *)a, (char *)entries + *(const size_t *)b);
}

static void describe_table(lua_State *L, int depth, carom_buffer *text) {
    carom_buffer entries = {0};
    size_t starts[128];
    size_t count = 0;
    bool too_many = false;
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
        too_many = count == (size_t)most_entries[depth];
        if (too_many) {
            lua_pop(L, 2);
            break;
        }
        starts[count++] = entries.length;
        describe_value(L, -2, depth + 1, &entries);
        carom_buffer_add(&entries, " = ");
        describe_value(L, -1, depth + 1, &entries);
        carom_buffer_add_bytes(&entries, "", 1);
    }
    if (too_many || entries.failed) {
        carom_buffer_format(text, "over %d entries", most_entries[depth]);
        count = 0;
    }
    qsort_r(starts, count, sizeof *starts, compare_entries, entries.bytes);
    for (size_t i = 0; i < count; i++) {
        if (i > 0) carom_buffer_add(text, depth == 0 ? "\n" : ", ");
        carom_buffer_add(text, entries.bytes + starts[i]);
    }
    carom_buffer_free(&entries);
}

void carom_data_describe(lua_State *L, carom_buffer *text) {
    if (lua_istable(L, -1)) describe_table(L, 0, text);
}
