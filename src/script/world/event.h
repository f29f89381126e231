// An event as one of its actors sees it: an immutable value that stays valid.
#pragma once
#include "script/values/values.h"

extern const carom_lua_class carom_lua_event_class;

/// Pushes the event as `a` sees it, or as `b` does. That actor and the other must be the top two
/// values of the stack, and stay there. The class's metatable is at the absolute index `metatable`.
void carom_lua_push_event(lua_State *L, const carom_world *core, const carom_event *event,
                          bool as_b, int metatable);
