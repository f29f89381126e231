// The standard library that a script gets: Lua's own, less what reaches outside the run, and with
// whatever varies between runs or machines replaced. Call all of these in protected mode.
#pragma once
#include <lauxlib.h>
#include <stdbool.h>
#include <stdint.h>

/// Opens the libraries in a state from `carom_heap_new_state`. `unsafe` keeps `io`, `os`, `debug`,
/// C modules, bytecode and `__gc`. `print` and the finding of modules are left to the caller.
void carom_sandbox_open(lua_State *L, int64_t seed, bool unsafe);

/// As `luaL_tolstring`, but it shows an object by a small number, never by its address.
const char *carom_sandbox_to_text(lua_State *L, int index, size_t *length);

// The parts of `carom_sandbox_open`.
void carom_sandbox_open_next(lua_State *L);
void carom_sandbox_open_sort(lua_State *L);
void carom_sandbox_open_text(lua_State *L);
void carom_sandbox_open_math(lua_State *L, int64_t seed);

/// Replaces a function of a library ("_G" for a global) with one that has it as its upvalue.
void carom_sandbox_wrap(lua_State *L, const char *library, const char *name, lua_CFunction wrapper);
/// In such a wrapper: runs the original on the stack as it is, so that its errors read as usual.
int carom_sandbox_original(lua_State *L);
/// As `lua_createtable`. `mode` is "k" for weak keys or "v" for weak values.
void carom_sandbox_push_weak_table(lua_State *L, const char *mode, int items, int fields);
