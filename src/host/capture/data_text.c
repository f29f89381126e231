// An actor's `data` as text: a summary for the inspector, and the detail that `carom diff`
// compares.
#include "base/utf8.h"
#include "host/capture/data.h"
#include "script/args.h"
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STRING_BYTES = 120, SUMMARY_DEPTH = 2, DETAIL_DEPTH = 16, DETAIL_LINES = 1024 };

/// How many entries a table at each depth may have and still be summarised. `carom diff` compares
/// summaries with those in older recordings, so they must stay as they are.
static const size_t most_entries[SUMMARY_DEPTH] = {128, 12};

/// Returns whether the text tells this string from every other.
static bool write_string(const char *string, size_t size, bool quoted, carom_buffer *text) {
    if (quoted) carom_buffer_add(text, "\"");
    size_t at = 0;
    bool plain = true;
    while (string[at] && at < MOST_STRING_BYTES) {
        size_t length = carom_utf8_length(string + at);
        if (length == 0 || (unsigned char)string[at] < ' ')
            carom_buffer_format(text, "\\%03d", (unsigned char)string[at]);
        else
            carom_buffer_add_bytes(text, string + at, length);
        plain &= string[at] != '\\';
        at += length ? length : 1;
    }
    if (string[at]) carom_buffer_add(text, "...");
    if (quoted) carom_buffer_add(text, "\"");
    return plain && at == size;
}

/// Any value, in brief. Returns whether the text tells it from every other.
static bool write_value(lua_State *L, int index, bool quoted, carom_buffer *text) {
    if (lua_type(L, index) == LUA_TSTRING)
        return write_string(lua_tostring(L, index), lua_rawlen(L, index), quoted, text);
    const carom_looks *actor = carom_lua_to_actor(L, index);
    carom_vec vec;
    if (lua_isinteger(L, index)) {
        carom_buffer_add_integer(text, lua_tointeger(L, index));
    } else if (lua_type(L, index) == LUA_TNUMBER) {
        double number = lua_tonumber(L, index);
        carom_buffer_format(text, "%.14g", isnan(number) ? (double)NAN : number);
    } else if (lua_isboolean(L, index)) {
        carom_buffer_add(text, lua_toboolean(L, index) ? "true" : "false");
    } else if (actor) {
        write_string(actor->name, 0, false, text);
    } else if (lua_isuserdata(L, index) && carom_lua_to_vec(L, index, &vec)) {
        carom_buffer_format(text, "(%.9g, %.9g, %.9g)", vec.x, vec.y, vec.z);
    } else {
        carom_buffer_add(text, lua_istable(L, index) ? "{...}" : luaL_typename(L, index));
    }
    return lua_isinteger(L, index) || lua_isboolean(L, index);
}

/// By their bytes, but "2" goes before "10", and "01" before "0".
static int compare_lines(const void *first, const void *second) {
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    size_t at = 0, number = 0; // Where the run of digits that reaches `at` starts.
    for (; a[at] && a[at] == b[at]; at++)
        if (!isdigit((unsigned char)a[at])) number = at + 1;
    size_t left = strspn(a + number, "0123456789"), right = strspn(b + number, "0123456789");
    if (left && right && left != right && a[number] != '0' && b[number] != '0')
        return left < right ? -1 : 1;
    bool zeros = at > number && strspn(a + number, "0") >= at - number;
    if (zeros && (left == at - number) != (right == at - number)) return left < right ? 1 : -1;
    return (unsigned char)a[at] - (unsigned char)b[at];
}

/// Adds the `count` strings in `lines`, in order, and frees them.
static void add_sorted(carom_buffer *lines, size_t count, const char *joint, carom_buffer *text) {
    const char **starts = lines->failed ? NULL : carom_allocate(NULL, count, sizeof *starts);
    if (starts) {
        for (size_t i = 0; i < count; i++)
            starts[i] = i == 0 ? lines->bytes : starts[i - 1] + strlen(starts[i - 1]) + 1;
        qsort((void *)starts, count, sizeof *starts, compare_lines);
        for (size_t i = 0; i < count; i++) {
            if (i > 0) carom_buffer_add(text, joint);
            carom_buffer_add(text, starts[i]);
        }
    }
    text->failed |= !starts;
    carom_free(NULL, (void *)starts);
    carom_buffer_free(lines);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than SUMMARY_DEPTH.
static void summarize(lua_State *L, int table, int depth, carom_buffer *text) {
    carom_buffer lines = {0};
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (count++ == most_entries[depth]) {
            lua_pop(L, 2);
            carom_buffer_format(text, "over %zu entries", most_entries[depth]);
            carom_buffer_free(&lines);
            return;
        }
        write_value(L, -2, false, &lines);
        carom_buffer_add(&lines, " = ");
        if (lua_istable(L, -1) && depth + 1 < SUMMARY_DEPTH) {
            carom_buffer_add(&lines, "{");
            summarize(L, lua_gettop(L), depth + 1, &lines);
            carom_buffer_add(&lines, "}");
        } else {
            write_value(L, -1, true, &lines);
        }
        carom_buffer_add_bytes(&lines, "", 1);
    }
    add_sorted(&lines, count, depth == 0 ? "\n" : ", ", text);
}

void carom_data_write_summary(lua_State *L, int index, carom_buffer *text) {
    summarize(L, index, 0, text);
}

static void write_digest(uint64_t digest, carom_buffer *text) {
    carom_buffer_format(text, " (digest %016" PRIx64 ")", digest);
}

/// The table at `index` if it belongs to the entry of `parent` whose key is at `key`; or NULL.
static carom_data_table *child_at(carom_data_search *search, lua_State *L, size_t parent, int key,
                                  int index, uint64_t *identity) {
    uint64_t number = carom_map_get(&search->numbers, (uintptr_t)lua_topointer(L, index), 0);
    if (!number) return NULL;
    carom_data_table *table = &search->tables.items[number - 1];
    *identity = table->identity;
    bool owned = number - 1 > parent && table->parent == parent && lua_rawequal(L, key, table->key);
    return owned ? table : NULL;
}

static void write_table(const carom_data_table *table, carom_buffer *text) {
    carom_buffer_add(text, "a table");
    if (!table->listed) write_digest(table->total, text);
}

/// A key or value, in a text that tells it from every other. Returns it if it is a listed table.
static carom_data_table *write_exactly(carom_data_search *search, lua_State *L, size_t parent,
                                       int key, int index, carom_buffer *text) {
    const carom_looks *actor = carom_lua_to_actor(L, index);
    carom_vec vec;
    if (lua_istable(L, index)) {
        uint64_t identity = 0;
        carom_data_table *child = child_at(search, L, parent, key, index, &identity);
        if (child) write_table(child, text);
        if (child && child->listed) return child;
        if (!child) carom_buffer_add(text, "a table met before");
        if (!child || index == key) write_digest(identity, text);
    } else if (lua_type(L, index) == LUA_TNUMBER && !lua_isinteger(L, index)) {
        double number = lua_tonumber(L, index) + 0.0;
        bool whole = number == floor(number) && fabs(number) < 1e17;
        carom_buffer_format(text, whole ? "%.1f" : "%.17g", isnan(number) ? (double)NAN : number);
    } else if (actor) {
        carom_buffer_format(text, "actor %" PRIu64, actor->id);
    } else if (lua_isuserdata(L, index) && carom_lua_to_vec(L, index, &vec)) {
        carom_buffer_format(text, "(%.17g, %.17g, %.17g)", vec.x + 0.0, vec.y + 0.0, vec.z + 0.0);
    } else if (lua_type(L, index) > LUA_TTABLE) {
        carom_buffer_format(text, "a %s", carom_lua_contents_of(L, index).kind);
        write_digest(carom_data_digest(search, L, index), text);
    } else if (!write_value(L, index, true, text)) {
        write_digest(carom_data_digest(search, L, index), text);
    }
    return NULL;
}

static bool is_name(lua_State *L, int index) {
    if (lua_type(L, index) != LUA_TSTRING) return false;
    size_t length = 0, at = 0;
    const char *text = lua_tolstring(L, index, &length);
    while (at < MOST_STRING_BYTES && (isalnum((unsigned char)text[at]) || text[at] == '_')) at++;
    return at > 0 && at == length && !isdigit((unsigned char)*text);
}

static void list_entries(carom_data_search *search, lua_State *L, size_t number,
                         carom_buffer *text) {
    const carom_data_table *table = &search->tables.items[number];
    carom_buffer lines = {0}, *places = &search->places;
    size_t count = 0;
    for (lua_pushnil(L); carom_data_next(L, table->index) && !places->failed; lua_pop(L, 1)) {
        int key = lua_gettop(L) - 1;
        size_t start = lines.length;
        carom_buffer_add(&lines, places->bytes + table->place);
        if (lua_islightuserdata(L, key)) {
            carom_buffer_add(&lines, ".(metatable)");
        } else if (is_name(L, key)) {
            carom_buffer_add(&lines, ".");
            carom_buffer_add(&lines, lua_tostring(L, key));
        } else {
            carom_buffer_add(&lines, "[");
            write_exactly(search, L, number, key, key, &lines);
            carom_buffer_add(&lines, "]");
        }
        size_t length = lines.length - start;
        carom_buffer_add(&lines, "\t");
        carom_data_table *child = write_exactly(search, L, number, key, key + 1, &lines);
        if (child && !lines.failed) {
            child->place = places->length;
            carom_buffer_add_bytes(places, lines.bytes + start, length);
            carom_buffer_add_bytes(places, "", 1);
        }
        carom_buffer_add_bytes(&lines, "\n", 2);
        count++;
    }
    lines.failed |= places->failed;
    add_sorted(&lines, count, "", text);
}

void carom_data_write_detail(carom_data_search *search, lua_State *L, carom_buffer *text) {
    carom_data_table *tables = search->tables.items;
    size_t root = search->root, room = DETAIL_LINES;
    for (size_t i = root; i < search->tables.count; i++) {
        carom_data_table *table = &tables[i];
        table->listed = (i == root || tables[table->parent].listed) && table->entry_count <= room &&
                        table->depth < DETAIL_DEPTH && table->index != table->key;
        if (table->listed) room -= table->entry_count;
    }
    carom_buffer_clear(&search->places);
    carom_buffer_add_bytes(&search->places, "data", sizeof "data");
    if (!tables[root].listed) {
        carom_buffer_add(text, "data\t");
        write_table(&tables[root], text);
        carom_buffer_add(text, "\n");
    }
    for (size_t i = root; i < search->tables.count; i++)
        if (tables[i].listed) list_entries(search, L, i, text);
}
