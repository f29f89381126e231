// The parts of the sandbox's library, and what they share. Call all of these in protected mode.
#pragma once
#include <lauxlib.h>
#include <stdbool.h>
#include <stdint.h>

/// Takes what a script writes to `io.stdout` or `io.stderr`.
typedef void carom_sandbox_writer(lua_State *L, bool to_stderr, const char *text, size_t length);

// These make a library that is open repeatable.
void carom_sandbox_open_next(lua_State *L);
void carom_sandbox_open_sort(lua_State *L);
void carom_sandbox_open_text(lua_State *L);
void carom_sandbox_open_math(lua_State *L, int64_t seed);
/// Keeps the open libraries from loading files, bytecode and C modules.
void carom_sandbox_confine_loading(lua_State *L);
// These stand in for Lua's own, which is never opened.
void carom_sandbox_open_io(lua_State *L, carom_sandbox_writer *write);
void carom_sandbox_open_os(lua_State *L);
void carom_sandbox_open_debug(lua_State *L);

/// As `luaL_tolstring`, but it shows an object by a small number, never by its address.
const char *carom_sandbox_to_text(lua_State *L, int index, size_t *length);

/// Raises the error that says `what` is not allowed in the sandbox. `instead` may be NULL.
_Noreturn void carom_sandbox_refuse(lua_State *L, const char *what, const char *instead);
/// Adds functions that raise it to the table on top of the stack. `names` has spaces between them,
/// and the error shows each after `prefix`.
void carom_sandbox_add_refused(lua_State *L, const char *prefix, const char *names,
                               const char *instead);
/// Raises it if the value at `index` is a metatable with a finalizer, which would run at no fixed
/// moment, and where no hook can stop it.
void carom_sandbox_refuse_finalizer(lua_State *L, int index);

/// Makes an empty library, as a global and a loaded module, and pushes it.
void carom_sandbox_push_library(lua_State *L, const char *name);
/// Adds to the table on top of the stack some functions of the library that `open` makes: each as
/// the upvalue of its wrapper, or as it is if that is NULL.
void carom_sandbox_add_wrappers(lua_State *L, lua_CFunction open, const luaL_Reg *wrappers);
/// Replaces a function of a library ("_G" for a global) with one that has it as its upvalue.
void carom_sandbox_wrap(lua_State *L, const char *library, const char *name, lua_CFunction wrapper);
/// In such a wrapper: runs the original on the stack as it is, so that its errors read as usual.
int carom_sandbox_original(lua_State *L);
/// As `lua_createtable`. `mode` is "k" for weak keys or "v" for weak values.
void carom_sandbox_push_weak_table(lua_State *L, const char *mode, int items, int fields);
