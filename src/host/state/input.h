// The input of a run: a log of changes, each stamped with the tick that first sees it. Feeding
// the same log to a new run repeats the play.
#pragma once
#include "base/memory.h"
#include "carom/vec.h"

typedef enum {
    CAROM_INPUT_PRESS,
    CAROM_INPUT_RELEASE,
    CAROM_INPUT_POINTER,
    CAROM_INPUT_MOUSE,
} carom_input_kind;

typedef struct {
    uint64_t tick; ///< From 1.
    carom_input_kind kind;
    uint32_t key;       ///< Press and release: from `carom_key_find`.
    carom_vec from, to; ///< Pointer: the ray under it, in world space.
    double dx, dy;      ///< Mouse: its travel, rightward and downward.
} carom_input_change;

static inline bool carom_input_is_key(const carom_input_change *change) {
    return change->kind == CAROM_INPUT_PRESS || change->kind == CAROM_INPUT_RELEASE;
}

/// In the order in which the changes came.
typedef CAROM_ARRAY(carom_input_change) carom_input_log;

#define CAROM_MAX_KEYS 128
#define CAROM_NO_KEY UINT32_MAX

/// The key with this name, which is SDL's in lower case or "mouse1" to "mouse3"; or CAROM_NO_KEY.
uint32_t carom_key_find(const char *name);
/// Every key's name, by key, and then NULL.
extern const char *const carom_key_names[];

/// The keys and the pointer, as one tick sees them. All zero: nothing is held or pointed at.
typedef struct {
    carom_input_log waiting; ///< Changes for the next tick.
    bool down[CAROM_MAX_KEYS], pressed[CAROM_MAX_KEYS], released[CAROM_MAX_KEYS];
    bool asked[CAROM_MAX_KEYS]; ///< The script has asked about it, in this tick or an earlier.
    bool has_ray;
    bool ray_read; ///< The script asked for the ray in this tick.
    carom_vec from, to;
    bool uses_mouse; ///< The script has asked for the mouse's travel, in this tick or an earlier.
    double dx, dy;
} carom_controls;

/// Starts a tick: applies the changes that are waiting.
void carom_controls_sample(carom_controls *controls);
