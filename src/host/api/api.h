// What a run adds to the Lua module. Each `open` function adds to the table on top of the stack.
// Call all that take a `lua_State` in protected mode.
#pragma once
#include "host/capture/capture.h"
#include "host/state/state.h"

/// `carom.input`.
void carom_open_input(lua_State *L);
/// `carom.draw`, `carom.hud`, `carom.plot` and `carom.camera`.
void carom_open_display(lua_State *L);
/// `print` and `warn`.
void carom_open_console(lua_State *L);
/// `carom.param`.
void carom_open_params(lua_State *L);
/// `carom.read`.
void carom_open_files(lua_State *L);
/// `require` and `package.searchpath`.
void carom_open_modules(lua_State *L);
/// The module "carom.walk". `carom_open_modules` calls this.
void carom_open_walk(lua_State *L);

/// Shows a piece of the script's output, and keeps it in the history.
void carom_run_note(carom_run *run, carom_note_kind kind, const char *text, size_t length);
/// The run's `carom_sandbox_writer`.
void carom_run_write(lua_State *L, bool to_stderr, const char *text, size_t length);
/// Keeps in the history a line that the script has begun to write.
void carom_run_end_line(carom_run *run);
/// The key that the value at `index` names, or an error with the nearest name.
uint32_t carom_controls_check_key(lua_State *L, int index);

/// Why the script may not read a file; or else NULL, and the file is watched.
const char *carom_refuse_reading(carom_run *run, const char *path, bool as_module);
/// Compiles a module that is not refused, and pushes it.
void carom_load_module(lua_State *L, const char *path);
/// Compiles the run's script and pushes it.
void carom_load_script(lua_State *L);
/// As `luaL_loadbufferx`, through the def's chunk cache.
int carom_load_chunk(lua_State *L, const char *text, size_t length, const char *name);

/// Runs the files that `carom_embed` lists. Each is given the table on top of the stack, to which
/// its result is added under its name. The last result then takes the table's place.
void carom_load_library(lua_State *L, const char *const (*files)[2]);
/// For such files: raises its argument as an error, at the line of script that called them.
int carom_library_fail(lua_State *L);

/// If the script has declared no param of that name, adds why to `text`.
bool carom_param_is_stray(const carom_run *run, const char *name, carom_buffer *text);
/// If the test's options set a param that the script has not declared, adds why to `text`.
bool carom_find_stray_test_param(const carom_run *run, carom_buffer *text);
