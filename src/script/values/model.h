// What `world:load` shares with `carom.model`.
#pragma once
#include "script/values/values.h"

/// Reads `scale` and `up` from the table at `index`, if there is one.
carom_model_options carom_lua_model_options(lua_State *L, int index);
/// Pushes a model value that holds nothing yet, and returns the place for its one reference.
carom_model **carom_lua_new_model(lua_State *L);

static inline carom_file_observer carom_script_observer(const carom_script *script) {
    return (carom_file_observer){script->hooks.refuse_reading, script->hooks.context};
}
