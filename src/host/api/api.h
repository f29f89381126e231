// What a run adds to the Lua module. Each `open` function adds to the table on top of the stack.
// Call all that take a `lua_State` in protected mode.
#pragma once
#include "host/state.h"

/// `carom.input`.
void carom_open_input(lua_State *L);
/// `carom.draw`, `carom.hud`, `carom.plot`, `carom.camera` and `print`.
void carom_open_display(lua_State *L);
/// `carom.param`.
void carom_open_params(lua_State *L);
/// `carom.read`.
void carom_open_files(lua_State *L);
/// `require` and `package.searchpath`.
void carom_open_modules(lua_State *L);
/// `carom.test`.
void carom_open_tests(lua_State *L);

/// Why the script may not read a file; or else NULL, and the file is watched.
const char *carom_refuse_reading(carom_run *run, const char *path, bool as_module);
/// Compiles a module that is not refused, and pushes it.
void carom_load_module(lua_State *L, const char *path);
/// Compiles the run's script and pushes it.
void carom_load_script(lua_State *L);
/// As `luaL_loadbufferx`, through the def's chunk cache.
int carom_load_chunk(lua_State *L, const char *text, size_t length, const char *name);

/// If the test's options set a param that the script has not declared, adds why to `text`.
bool carom_find_stray_test_param(const carom_run *run, carom_buffer *text);
