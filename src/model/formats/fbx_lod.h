// Finds the LOD groups of an FBX, whose children are one object at several levels of detail. Assimp
// gives such a group as a plain node.
#pragma once
#include "model/input/input.h"

/// Starts the name of Assimp's node for a marked group.
#define CAROM_LOD_MARK "Level::"

/// Marks each group in place. An object is named "Model::name", and Assimp drops the prefix only
/// if it is that one. `version` is as in 7400 for FBX 7.4. False when out of memory.
bool carom_fbx_mark_lod_groups(carom_word file, bool binary, unsigned long version);
