// Tiled's orthogonal maps, as XML or as JSON, with their tilesets and templates.
#pragma once
#include "model/level/draft/draft.h"

carom_status carom_tiled_read(carom_level_draft *draft);
