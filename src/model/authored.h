// The names by which artists mark collision in a model: Unreal's prefixes and Godot's suffixes.
#pragma once
#include "model/scanner.h"

/// What a node's name says that it is for.
typedef struct {
    bool collides, drawn;
    carom_volume volume;    ///< The one to fit to it, if it collides.
    size_t tag, tag_length; ///< Where in the name the prefix or suffix is.
} carom_role;

carom_role carom_role_of(carom_word name);
/// The name less its prefix or suffix, for the caller to free; NULL when out of memory.
char *carom_part_name(const char *node, carom_role role);
