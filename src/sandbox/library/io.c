// `io`, with the three standard files and no others. What is written goes to the host, as what is
// printed does, and nothing can be read.
#include "sandbox/library/library.h"
#include <string.h>

static const char file_class[] = "carom.file";
static const char output_key; ///< In the registry: the file of `io.write`.
static const char *const names[] = {"stdin", "stderr", "stdout"};

typedef struct {
    enum { STDIN, STDERR, STDOUT } stream;
    carom_sandbox_writer *write;
} file;

static int file_write(lua_State *L) {
    const file *self = luaL_checkudata(L, 1, file_class);
    if (self->stream == STDIN) carom_sandbox_refuse(L, "writing to io.stdin", NULL);
    int count = lua_gettop(L);
    luaL_Buffer text;
    luaL_buffinit(L, &text);
    for (int i = 2; i <= count; i++) {
        luaL_argexpected(L, lua_isstring(L, i), i, "string");
        size_t length = 0;
        const char *piece = carom_sandbox_to_text(L, i, &length);
        // Lua 5.4 writes a whole float with no ".0".
        if (lua_type(L, i) == LUA_TNUMBER && length > 2 && strcmp(piece + length - 2, ".0") == 0) {
            lua_pushlstring(L, piece, length - 2);
            lua_remove(L, -2);
        }
        luaL_addvalue(&text);
    }
    luaL_pushresult(&text);
    self->write(L, self->stream == STDERR, lua_tostring(L, -1), lua_rawlen(L, -1));
    lua_settop(L, 1);
    return 1;
}

/// Nothing is held back, so there is no buffer to flush or to set.
static int succeed(lua_State *L) {
    lua_pushboolean(L, true);
    return 1;
}

static int file_close(lua_State *L) {
    luaL_pushfail(L);
    lua_pushliteral(L, "cannot close standard file");
    return 2;
}

static int file_to_text(lua_State *L) {
    lua_pushfstring(L, "file (%s)", names[((file *)luaL_checkudata(L, 1, file_class))->stream]);
    return 1;
}

static int io_output(lua_State *L) {
    if (!lua_isnoneornil(L, 1)) {
        if (lua_isstring(L, 1)) carom_sandbox_refuse(L, "io.output to a file", NULL);
        luaL_checkudata(L, 1, file_class);
        lua_settop(L, 1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, &output_key);
    }
    lua_rawgetp(L, LUA_REGISTRYINDEX, &output_key);
    return 1;
}

static int io_write(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &output_key);
    lua_insert(L, 1);
    return file_write(L);
}

static int io_type(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushstring(L, luaL_testudata(L, 1, file_class) ? "file" : NULL);
    return 1;
}

void carom_sandbox_open_io(lua_State *L, carom_sandbox_writer *write) {
    static const luaL_Reg methods[] = {{"write", file_write}, {"close", file_close},
                                       {"flush", succeed},    {"setvbuf", succeed},
                                       {"__close", succeed},  {"__tostring", file_to_text},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {{"write", io_write}, {"close", file_close},
                                         {"flush", succeed},  {"output", io_output},
                                         {"type", io_type},   {NULL, NULL}};
    luaL_newmetatable(L, file_class);
    luaL_setfuncs(L, methods, 0);
    carom_sandbox_add_refused(L, "file:", "lines read seek", NULL);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_pop(L, 1);

    carom_sandbox_push_library(L, "io");
    luaL_setfuncs(L, functions, 0);
    carom_sandbox_add_refused(L, "io.", "input lines open", "read a file with carom.read");
    carom_sandbox_add_refused(L, "io.", "popen read tmpfile", NULL);
    for (unsigned stream = STDIN; stream <= STDOUT; stream++) {
        *(file *)lua_newuserdatauv(L, sizeof(file), 0) = (file){stream, write};
        luaL_setmetatable(L, file_class);
        lua_setfield(L, -2, names[stream]);
    }
    lua_getfield(L, -1, "stdout");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &output_key);
    lua_pop(L, 1);
}
