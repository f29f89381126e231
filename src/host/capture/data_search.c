// Digesting all that can be reached from an actor's `data`.
#include "base/hash.h"
#include "host/capture/data.h"
#include "record/format/assets.h"
#include "sandbox/limits/lua_memory.h"
#include "script/args.h"
#include <stdlib.h>

enum {
    MOST_LINKS = 400000, // In one actor's data. Each takes two of the Lua stack's million slots.
    MOST_CACHED = 1 << 16,
    SMALL = 128, // Entries that are quicker to read again than to look up.
};

static uint64_t digest_bytes(uint64_t hash, const char *bytes, size_t size) {
    hash = carom_hash_word(hash, size);
    uint64_t word = 0;
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = carom_hash_word(hash, carom_little_endian(word));
    }
    for (word = 0; size > 0; size--) word = word << 8 | (uint8_t)*bytes++;
    return carom_hash_word(hash, word);
}

/// A `lua_Writer`. It leaves out the lengths and line numbers, which come as varints of their own.
static int digest_code(lua_State *L, const void *bytes, size_t size, void *digest) {
    (void)L;
    if (size >= sizeof(uint32_t) || ((const uint8_t *)bytes)[size - 1] < 0x80)
        *(uint64_t *)digest = digest_bytes(*(uint64_t *)digest, bytes, size);
    return 0;
}

/// Of the names under which the loaded modules hold the function on top of the stack, the one with
/// the greatest digest. A C function's address differs between runs.
static uint64_t digest_name(lua_State *L) {
    int function = lua_gettop(L);
    uint64_t greatest = 0;
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    for (lua_pushnil(L); lua_next(L, function + 1); lua_pop(L, 1)) {
        if (!lua_istable(L, -1)) continue;
        for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
            if (lua_type(L, -2) != LUA_TSTRING || !lua_rawequal(L, -1, function)) continue;
            uint64_t digest = digest_bytes(0, lua_tostring(L, -2), lua_rawlen(L, -2));
            if (digest > greatest) greatest = digest;
        }
    }
    lua_pop(L, 1);
    return greatest;
}

/// A function counts by its compiled code or its name, and a shape or model by its geometry.
static uint64_t digest_immutable(lua_State *L, int index, const carom_lua_contents *contents) {
    uint64_t digest = contents->shape ? carom_shape_digest(contents->shape) : 0;
    if (contents->model) {
        const carom_model_info *model = carom_model_describe(contents->model);
        for (size_t i = 0; i < 3 * model->triangle_count; i++)
            digest = carom_hash_vec(digest, model->vertices[model->triangles[i]]);
    }
    lua_pushvalue(L, index);
    if (lua_iscfunction(L, -1)) digest = digest_name(L);
    (void)lua_dump(L, digest_code, &digest, true);
    lua_pop(L, 1);
    return digest | 1;
}

static uint64_t digest_object(carom_data_search *search, lua_State *L, int index) {
    const carom_looks *actor = carom_lua_to_actor(L, index);
    if (actor) return carom_hash_word(LUA_TUSERDATA, actor->id);
    carom_lua_contents contents = carom_lua_contents_of(L, index);
    uint64_t digest = digest_bytes(LUA_TUSERDATA, contents.kind, strlen(contents.kind));
    if (contents.size > 0) return digest_bytes(digest, contents.bytes, contents.size);
    uint64_t serial = carom_lua_memory_serial(L, index),
             address = (uintptr_t)lua_topointer(L, index);
    uint64_t cached = carom_map_get(&search->digests, serial, address);
    if (!cached) {
        cached = digest_immutable(L, index, &contents);
        carom_map_put(&search->digests, serial, address, cached);
    }
    return carom_hash_word(digest, cached);
}

static inline uint64_t digest_value(carom_data_search *search, lua_State *L, int index, int type) {
    // Mixed, so that no small change of a value makes up for a change of type.
    uint64_t seed = carom_hash_word(0, (uint64_t)type);
    if (type == LUA_TSTRING) {
        size_t length = 0;
        const char *text = lua_tolstring(L, index, &length);
        return digest_bytes(seed, text, length);
    }
    if (type == LUA_TBOOLEAN) return carom_hash_word(seed, (uint64_t)lua_toboolean(L, index));
    if (type != LUA_TNUMBER) return digest_object(search, L, index);
    if (lua_isinteger(L, index)) return carom_hash_word(~seed, (uint64_t)lua_tointeger(L, index));
    double number = lua_tonumber(L, index);
    return carom_hash_number(seed, isnan(number) ? (double)NAN : number);
}

uint64_t carom_data_digest(carom_data_search *search, lua_State *L, int index) {
    return digest_value(search, L, index, lua_type(L, index));
}

static void have_memory(lua_State *L, bool got_it) {
    if (!got_it) carom_lua_fail(L, "out of memory while recording an actor's data");
}

static uint64_t address_of(lua_State *L, int index) {
    return (uintptr_t)lua_topointer(L, index);
}

/// The digest of a link's key or value. A table that is new to this tick joins the search.
static uint64_t follow(carom_data_search *search, lua_State *L, carom_data_table found) {
    if (!lua_istable(L, found.index)) return carom_data_digest(search, L, found.index);
    uint64_t address = address_of(L, found.index);
    uint64_t number = carom_map_get(&search->numbers, address, 0);
    if (number) return search->tables.items[number - 1].identity;
    have_memory(L, CAROM_APPEND(NULL, &search->tables, found) &&
                       carom_map_put(&search->numbers, address, 0, search->tables.count));
    return found.identity;
}

static int compare_links(const void *a, const void *b) {
    const carom_data_link *x = a, *y = b;
    if (x->key_digest != y->key_digest) return x->key_digest < y->key_digest ? -1 : 1;
    return (x->key_serial > y->key_serial) - (x->key_serial < y->key_serial);
}

/// In the order of their keys; and for keys that digest alike, as all tables do, the order made.
static uint64_t follow_links(carom_data_search *search, lua_State *L, size_t parent) {
    const carom_data_link *links = search->links.items;
    qsort(search->links.items, search->links.count, sizeof *links, compare_links);
    const carom_data_table from = search->tables.items[parent];
    uint64_t sum = 0, identity = 0;
    for (size_t i = 0; i < search->links.count; i++) {
        bool tied = i > 0 && links[i].key_digest == links[i - 1].key_digest;
        identity = carom_hash_word(tied ? identity : from.identity, links[i].key_digest);
        carom_data_table found = {~identity, .parent = parent, .depth = from.depth + 1,
                                  .index = links[i].key, .key = links[i].key};
        uint64_t key = follow(search, L, found);
        found.identity = identity;
        found.index++;
        sum += carom_hash_word(3 * key, follow(search, L, found));
    }
    return sum;
}

/// Its digest is a sum, so that the order of the entries does not matter.
static void read_table(carom_data_search *search, lua_State *L, size_t number) {
    int table = search->tables.items[number].index;
    uint64_t sum = 0;
    size_t count = 0;
    search->links.count = 0;
    for (lua_pushnil(L); carom_data_next(L, table); count++) {
        int key_type = lua_type(L, -2), type = lua_type(L, -1);
        uint64_t key = key_type == LUA_TTABLE ? 0 : digest_value(search, L, -2, key_type);
        if (key_type != LUA_TTABLE && type != LUA_TTABLE) {
            sum += carom_hash_word(3 * key, digest_value(search, L, -1, type));
            lua_pop(L, 1);
            continue;
        }
        int top = lua_gettop(L);
        if (top - search->tables.items[search->root].index > 2 * MOST_LINKS)
            carom_lua_fail(L, "an actor's data holds over %d tables, the limit for a recording",
                           MOST_LINKS);
        carom_data_link link = {key, key_type > LUA_TSTRING ? carom_lua_memory_serial(L, -2) : 0,
                                top - 1};
        have_memory(L, lua_checkstack(L, LUA_MINSTACK) && CAROM_APPEND(NULL, &search->links, link));
        lua_pushvalue(L, -2);
    }
    if (search->links.count > 0) sum += follow_links(search, L, number);
    carom_data_table *read = &search->tables.items[number];
    read->total = read->own = sum;
    read->entry_count = count;
}

/// The summary shows one level of the root's tables, even those that belong to an earlier actor.
static uint64_t digest_children(const carom_data_search *search, lua_State *L) {
    uint64_t sum = 0;
    for (size_t i = 0; i < search->links.count; i++) {
        uint64_t address = address_of(L, search->links.items[i].key + 1);
        uint64_t number = carom_map_get(&search->numbers, address, 0);
        if (number) sum += search->tables.items[number - 1].own;
    }
    return sum;
}

uint64_t carom_data_search_actor(carom_data_search *search, lua_State *L, uint64_t id) {
    size_t root = search->root = search->tables.count;
    uint64_t address = address_of(L, -1), earlier = carom_map_get(&search->numbers, address, 0);
    carom_data_table first = {carom_hash_word(0, id), .index = lua_gettop(L)};
    have_memory(L, CAROM_APPEND(NULL, &search->tables, first));
    if (earlier && search->tables.items[earlier - 1].entry_count > SMALL) {
        carom_data_table *tables = search->tables.items;
        tables[root].entry_count = SIZE_MAX;
        return tables[root].total = tables[earlier - 1].identity;
    }
    // A small, flat table is the usual kind, and is spared the map.
    read_table(search, L, root);
    if (search->links.count == 0 && search->tables.items[root].entry_count <= SMALL)
        return search->tables.items[root].total;
    uint64_t children = digest_children(search, L);
    if (!carom_map_get(&search->numbers, address, 0))
        have_memory(L, carom_map_put(&search->numbers, address, 0, root + 1));
    for (size_t i = root + 1; i < search->tables.count; i++) read_table(search, L, i);
    carom_data_table *tables = search->tables.items;
    for (size_t i = search->tables.count - 1; i > root; i--)
        tables[tables[i].parent].total += carom_hash_word(3 * tables[i].identity, tables[i].total);
    return tables[root].total + children;
}

void carom_data_begin_tick(carom_data_search *search) {
    search->tables.count = 0;
    carom_map_empty(&search->numbers);
    if (search->digests.count > MOST_CACHED) carom_map_empty(&search->digests);
}

void carom_data_search_release(carom_data_search *search) {
    CAROM_RELEASE(NULL, &search->tables);
    CAROM_RELEASE(NULL, &search->links);
    carom_map_clear(&search->numbers);
    carom_map_clear(&search->digests);
    carom_buffer_free(&search->places);
}
