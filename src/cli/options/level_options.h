// The options of a level that is named on the command line, and of the capsule that walks in it.
#pragma once
#include "base/utf8.h"
#include "cli/arguments/command.h"
#include "model/level.h"

// clang-format off
#define CAROM_LEVEL_OPTIONS                                                                        \
    {"from", CAROM_OPTION_TEXT, "NAME|X,Y,Z", "For a level: where the capsule's feet start.", 0, 0}, \
    {"without", CAROM_OPTION_TEXT, "NAME",                                                         \
     "For a level: leave out the actors of that name, class or parent. It repeats.", 0, 0},        \
    {"solid", CAROM_OPTION_TEXT, "NAME", "For a level: make those actors block. It repeats.", 0, 0}, \
    {"radius", CAROM_OPTION_NUMBER, "METRES", "The capsule's. The default is 0.4.", 0.001, 1e4},   \
    {"height", CAROM_OPTION_NUMBER, "METRES",                                                      \
     "The capsule's. The default is 1.8, or in a .map 1.75.", 0.002, 1e5},                         \
    {"step", CAROM_OPTION_NUMBER, "METRES",                                                        \
     "The highest step that it climbs. The default is 0.3, or in a .map 0.5625.", 0, 1e5},         \
    {"slope", CAROM_OPTION_NUMBER, "DEGREES",                                                      \
     "The steepest ground that it walks on. The default is 45.", 0, 90},                           \
    {"speed", CAROM_OPTION_NUMBER, "N", "Its metres a second. The default is 5.", 0, 1e5},         \
    {"jump", CAROM_OPTION_NUMBER, "METRES",                                                        \
     "How high it jumps. The default is 1.2, or in a .map 1.4.", 0, 1e5},                          \
    {"gravity", CAROM_OPTION_NUMBER, "N", "Metres a second squared. The default is 20.", 0, 1e5},  \
    {"scale", CAROM_OPTION_NUMBER, "N", "For a level: multiply its sizes by N.", -1e9, 1e9},       \
    {"up", CAROM_OPTION_CHOICE, "y|z", "For a level: the axis that is up in the file.", 0, 0}
// clang-format on

/// Adds those that were given as the text of a Lua table, for `require("carom.walk").open`. Refuses
/// them unless `path` is a level's. Returns an exit status.
int carom_level_options_read(const carom_arguments *arguments, const char *path,
                             carom_buffer *table);
/// From --scale and --up.
carom_model_options carom_model_options_given(const carom_arguments *arguments);
/// Adds each value of an option, which was given at least once, as a Lua list of strings.
void carom_add_lua_list(carom_buffer *table, const carom_arguments *arguments, const char *name);
/// The same path with its links resolved, but for one that is the file itself: what that names is
/// beside the link.
bool carom_locate(const char *path, carom_buffer *real);
