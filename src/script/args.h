// Moving values between Lua and C, for every binding.
//
// A `check` function returns the value at `index`, or raises an error that calls it `what` and
// shows the fix. It leaves the stack as it was, and accepts no NaN or infinity.
#pragma once
#include "base/format.h"
#include "script/script.h"

/// The nearest line of script on the call stack. Chunks named "=[carom]..." are passed over, so
/// that a host's own Lua is never blamed. `file` lasts until the state is closed.
carom_source carom_lua_source(lua_State *L);
/// The same, but it allocates nothing and cannot fail. `file` lasts as long as `frame` and that
/// call.
carom_source carom_lua_peek_source(lua_State *L, lua_Debug *frame);
/// Raises an error at that line. The format is printf's, not Lua's.
CAROM_PRINTF(2, 3) _Noreturn void carom_lua_fail(lua_State *L, const char *format, ...);
/// Raises "<what> must be <wanted>, not <the value at index>".
_Noreturn void carom_lua_fail_type(lua_State *L, int index, const char *what, const char *wanted);

/// The index of `name` in `names`, which ends with NULL; or -1.
int carom_lua_find_name(const char *const *names, const char *name);
/// The one of `names` that `name` is a near miss of; or NULL.
const char *carom_lua_suggestion(const char *const *names, const char *name);
/// What to put after a name that is unknown.
typedef struct {
    char text[512];
} carom_hint;
/// "; did you mean 'push'?" for a near miss; or else ". The choices are ..." if they are few.
carom_hint carom_lua_hint(const char *const *names, const char *name);
/// Raises "unknown <what> 'psuh'; did you mean 'push'?".
_Noreturn void carom_lua_fail_name(lua_State *L, const char *what, const char *name,
                                   const char *const *names);
/// The index in `names` of the string at `index`.
int carom_lua_check_name(lua_State *L, int index, const char *what, const char *const *names);
/// Makes reading a missing key of the table at `index` an error, with a hint from the keys that it
/// has by then. `what` is as in "unknown <what> 'x'".
void carom_lua_hint_missing_keys(lua_State *L, int index, const char *what);

/// Checks that the value is nil, absent or a table whose keys are all in `names`, and says whether
/// it is a table. `what` is the call's name, as in "unknown raycast option 'x'".
bool carom_lua_check_options(lua_State *L, int index, const char *what, const char *const *names);
/// The same for a table, in one pass that also pushes the value, or nil, for each name in turn.
void carom_lua_spread_options(lua_State *L, int index, const char *what, const char *const *names);
/// If the value at `index` is a table that has `key`, pushes that field and returns true.
bool carom_lua_push_option(lua_State *L, int index, const char *key);

double carom_lua_check_number(lua_State *L, int index, const char *what);
/// From `least` to `most`, either of which may be infinite.
double carom_lua_check_range(lua_State *L, int index, const char *what, double least, double most);
lua_Integer carom_lua_check_integer(lua_State *L, int index, const char *what, lua_Integer least,
                                    lua_Integer most);
bool carom_lua_check_boolean(lua_State *L, int index, const char *what);
/// A string with no zero byte. It lasts as long as the value does.
const char *carom_lua_check_text(lua_State *L, int index, const char *what);
void carom_lua_check_function(lua_State *L, int index, const char *what);

/// Checks a path, makes it relative to the script that is running, and pushes and returns the
/// result. A script's own path is its chunk name, less the "@".
const char *carom_lua_push_path(lua_State *L, int index, const char *what);

/// A vec, `{1, 2, 3}` or `{x = 1, y = 2, z = 3}`. A table may leave out a z of 0.
carom_vec carom_lua_check_vec(lua_State *L, int index, const char *what);
/// Reads any of those forms, finite or not, or returns false.
bool carom_lua_to_vec(lua_State *L, int index, carom_vec *vec);
void carom_lua_push_vec(lua_State *L, carom_vec vec);
/// A quat, or a vector of degrees.
carom_quat carom_lua_check_rotation(lua_State *L, int index, const char *what);
void carom_lua_push_quat(lua_State *L, carom_quat quat);
/// `{position =, rotation =, scale =}`. Nil or absent is the identity.
carom_transform carom_lua_check_transform(lua_State *L, int index, const char *what);
/// A name, "#rrggbb" or `{r, g, b[, a]}`.
carom_color carom_lua_check_color(lua_State *L, int index, const char *what);
/// Borrowed from the Lua value: retain it to keep it.
carom_shape *carom_lua_check_shape(lua_State *L, int index, const char *what);

/// What a value is made of, for a host that compares values. All of it is borrowed.
typedef struct {
    const char *kind;  ///< Its class's name, such as "quat", or else its Lua type's.
    const void *bytes; ///< Of a value that is only numbers: a vec, quat, bounds, sphere or event.
    size_t size;
    const carom_shape *shape; ///< If it is one.
    const carom_model *model;
} carom_lua_contents;
/// It makes no Lua value, so the collector cannot run.
carom_lua_contents carom_lua_contents_of(lua_State *L, int index);

/// An actor of any world, destroyed or not. The result lasts as long as the Lua value.
const carom_looks *carom_lua_check_actor(lua_State *L, int index, const char *what);
/// The same, or NULL for any other value.
const carom_looks *carom_lua_to_actor(lua_State *L, int index);
/// The world that such an actor was spawned in.
carom_world *carom_lua_actor_world(const carom_looks *looks);

/// The kinds of event that actors get, by `carom_event_kind`, then NULL.
extern const char *const carom_lua_event_kinds[];
