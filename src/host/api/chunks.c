// Compiled scripts, kept between runs. A file of 1,000 tests is run 1,000 times, and parsed once.
#include "host/api/api.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    carom_buffer name, source, code;
} chunk;

struct carom_chunk_cache {
    CAROM_ARRAY(chunk) chunks; ///< One for each name: the latest.
};

carom_chunk_cache *carom_chunk_cache_create(void) {
    return calloc(1, sizeof(carom_chunk_cache));
}

static chunk *find_or_add(carom_chunk_cache *cache, const char *name) {
    for (size_t i = 0; i < cache->chunks.count; i++)
        if (strcmp(carom_buffer_string(&cache->chunks.items[i].name), name) == 0)
            return &cache->chunks.items[i];
    if (!CAROM_APPEND(NULL, &cache->chunks, (chunk){0})) return NULL;
    chunk *added = &cache->chunks.items[cache->chunks.count - 1];
    carom_buffer_add(&added->name, name);
    return added;
}

static int write_code(lua_State *L, const void *bytes, size_t length, void *code) {
    (void)L;
    carom_buffer_add_bytes(code, bytes, length);
    return 0;
}

int carom_load_chunk(lua_State *L, const char *text, size_t length, const char *name) {
    const carom_run_def *def = &carom_run_of(L)->def;
    chunk *kept = def->chunks && length > 0 ? find_or_add(def->chunks, name) : NULL;
    if (kept && !kept->code.failed && kept->source.length == length &&
        memcmp(kept->source.bytes, text, length) == 0)
        return luaL_loadbufferx(L, kept->code.bytes, kept->code.length, name, "b");
    int status = luaL_loadbufferx(L, text, length, name, def->unsafe ? "bt" : "t");
    if (!kept || status != LUA_OK) return status;
    carom_buffer_clear(&kept->source);
    carom_buffer_clear(&kept->code);
    carom_buffer_add_bytes(&kept->source, text, length);
    lua_dump(L, write_code, &kept->code, false);
    return LUA_OK;
}

void carom_load_library(lua_State *L, const char *const (*files)[2]) {
    int parts = lua_gettop(L);
    for (; files[0][0]; files++) {
        lua_settop(L, parts);
        const char *file = files[0][0], *text = files[0][1];
        const char *name = lua_pushfstring(L, "=[carom]%s", file);
        if (carom_load_chunk(L, text, strlen(text), name) != LUA_OK) lua_error(L);
        lua_pushvalue(L, parts);
        lua_call(L, 1, 1);
        lua_pushlstring(L, file, strcspn(file, "."));
        lua_pushvalue(L, -2);
        lua_rawset(L, parts);
    }
    lua_replace(L, parts);
    lua_settop(L, parts);
}

int carom_library_fail(lua_State *L) {
    carom_lua_fail(L, "%s", luaL_checkstring(L, 1));
}
