// Models as levels: a file's tree of nodes, grouped into actors.
#pragma once
#include "model/level/draft/draft.h"

/// The draft's scene has been read with a tree.
carom_status carom_nodes_to_actors(carom_level_draft *draft);
