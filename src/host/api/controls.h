// The keys and the pointer, as one tick sees them.
#pragma once
#include "host/input.h"
#include <lua.h>

/// All zero: nothing is held, and the pointer has not been seen.
typedef struct {
    carom_input_log waiting; ///< Changes for the next tick.
    bool down[CAROM_MAX_KEYS], pressed[CAROM_MAX_KEYS], released[CAROM_MAX_KEYS];
    bool has_ray;
    bool ray_read; ///< The script asked for the ray in this tick.
    carom_vec from, to;
} carom_controls;

/// Starts a tick: applies the changes that are waiting.
void carom_controls_sample(carom_controls *controls);
/// The key that the value at `index` names, or an error with the nearest name.
uint32_t carom_controls_check_key(lua_State *L, int index);
