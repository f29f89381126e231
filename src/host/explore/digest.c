// What `state` returns, as one number.
#include "host/explore/trial.h"

enum { MOST_DEPTH = 6 };

static uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) digest = carom_hash_word(digest, ((const uint8_t *)bytes)[i]);
    return digest;
}

static uint64_t digest_of(lua_State *L, int index, int depth);

/// A sum, since the order of a table's keys differs from one Lua state to the next.
static uint64_t digest_table(lua_State *L, int index, int depth) { // NOLINT(misc-no-recursion)
    if (depth == MOST_DEPTH)
        carom_lua_fail(
            L, "state returned tables more than %d deep; return only the values that matter",
            MOST_DEPTH);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    uint64_t sum = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        int value = lua_gettop(L);
        sum += carom_hash_word(carom_hash_word(0, digest_of(L, value - 1, depth + 1)),
                               digest_of(L, value, depth + 1));
    }
    return sum;
}

static uint64_t digest_of(lua_State *L, int index, int depth) { // NOLINT(misc-no-recursion)
    int type = lua_type(L, index);
    uint64_t digest = carom_hash_word(0, (uint64_t)type);
    if (type == LUA_TNIL || type == LUA_TBOOLEAN) return (uint64_t)lua_toboolean(L, index);
    int whole = 0;
    lua_Integer integer = type == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
    if (whole) return carom_hash_word(digest, (uint64_t)integer);
    if (type == LUA_TNUMBER) return carom_hash_number(digest + 1, lua_tonumber(L, index));
    if (type == LUA_TSTRING)
        return digest_bytes(digest, lua_tostring(L, index), lua_rawlen(L, index));
    if (type == LUA_TTABLE) return carom_hash_word(digest, digest_table(L, index, depth));
    const carom_looks *actor = carom_lua_to_actor(L, index);
    if (actor) return carom_hash_word(digest, actor->id);
    carom_lua_contents contents = carom_lua_contents_of(L, index);
    if (contents.bytes) return digest_bytes(digest, contents.bytes, contents.size);
    return carom_hash_word(digest + 1, carom_lua_memory_serial(L, index));
}

uint64_t carom_state_digest(lua_State *L, int first) {
    uint64_t digest = 0;
    for (int index = first, top = lua_gettop(L); index <= top; index++)
        digest = carom_hash_word(digest, digest_of(L, index, 0));
    return digest;
}
