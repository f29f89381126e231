// Loading levels, and asking where their actors are.
#pragma once
#include "carom/carom.h"
#include "model/level.h"
#include "scratch.h"

/// Fails the test if it does not load. It lasts until the next but one is loaded.
const carom_level_info *load_level(const char *path, const carom_model_options *options);
/// Saves the text, with each single quote as a double one, and loads it.
const carom_level_info *level_from(const char *name, const char *text);
/// The group's tear-down, in place of `scratch_remove`.
int levels_remove(void **state);

/// The first of that name. Fails the test if there is none.
const carom_level_actor *actor_named(const carom_level_info *level, const char *name);
size_t count_named(const carom_level_info *level, const char *name);
carom_bounds bounds_of_actor(const carom_level_actor *actor);
/// The first hit of a ray among those that block. Its `material` is "nothing" if it misses.
carom_hit cast_at(const carom_level_info *level, carom_vec from, carom_vec to);
/// Each actor's name and collision, as in "floor:block coin:overlap". It lasts until the next call.
const char *list_actors(const carom_level_info *level);

/// Asserts that the error is the path, then `rest`, then anything.
void assert_level_rejected(const char *path, const char *rest);
/// Asserts that they have the same actors, shapes, parts, materials and properties.
void assert_same_level(const carom_level_info *got, const carom_level_info *want);
