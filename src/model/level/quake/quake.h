// Quake's .map, as TrenchBroom saves it, with standard or Valve faces.
#pragma once
#include "model/level/draft/draft.h"

carom_status carom_quake_read(carom_level_draft *draft);
