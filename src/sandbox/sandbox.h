// The standard library that a script gets. It is Lua's own, with whatever varies between runs or
// machines replaced; what would reach outside the run raises an error when it is called.
#pragma once
#include "sandbox/library/library.h"

/// Opens the libraries in a state from `carom_lua_memory_new_state`, in protected mode. `unsafe`
/// keeps Lua's own `io`, `os`, `debug`, C modules, bytecode and `__gc`. `print` is left to the
/// caller, and so is the search for Lua modules, which is the second of `package.searchers`.
void carom_sandbox_open(lua_State *L, int64_t seed, bool unsafe, carom_sandbox_writer *write);
