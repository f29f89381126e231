// Keeping the links in step with the fat boxes.
#pragma once
#include "world/state.h"

/// Brings the links of every refitted actor up to date. Out of memory, it returns false and may be
/// called again.
bool carom_survey(carom_world *world);
