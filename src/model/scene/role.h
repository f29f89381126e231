// The names by which artists mark collision in a model: Unreal's prefixes and Godot's tags.
#pragma once
#include "model/fit/geometry.h"
#include "model/input/scanner.h"

#define CAROM_NO_NAME ((carom_word){"", 0})

/// What a node's name says that it is for. One that neither collides nor is drawn is left out.
typedef struct {
    bool collides, drawn;
    bool prefixed;           ///< By Unreal's convention, so it is the collision of another node.
    carom_volume volume;     ///< The one to fit to it, if it collides.
    carom_word name;         ///< The node's, or its mesh's if it has none.
    carom_word stem, number; ///< Together, that name less its tag: "wall" and ".001".
} carom_role;

/// The node's tag comes before its mesh's. The result points into the two names.
carom_role carom_role_of(carom_word node, carom_word mesh);
/// The name less its tag, for the caller to free; NULL when out of memory.
char *carom_role_name(carom_role role);
/// Whether the name leaves out the nodes below it too.
bool carom_prunes(carom_word node);

static inline bool carom_role_is_tagged(carom_role role) {
    return role.collides || !role.drawn;
}
