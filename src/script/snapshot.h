// Saving what the module keeps outside Lua's memory: it copies the worlds, and keeps the shapes and
// models alive. A host that saves and restores Lua's memory beside it has the whole of a game.
#pragma once
#include "script/script.h"

typedef struct carom_script_snapshot carom_script_snapshot;

/// Call it while no Lua is running. It borrows the allocator, and returns NULL if that refuses.
carom_script_snapshot *carom_script_save(carom_script *script, const carom_allocator *allocator);
/// Restore Lua's memory next. After a failure, for want of memory, the state is fit only to be
/// closed or restored again.
bool carom_script_restore(carom_script *script, const carom_script_snapshot *snapshot);
/// Accepts NULL.
void carom_script_snapshot_destroy(carom_script_snapshot *snapshot);
