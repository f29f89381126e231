// The floor of the map: what was stood on, and what looks walkable and was not.
#pragma once
#include "explore/findings/finding.h"
#include "explore/search/search.h"

/// Sets `cells`, `area` and `side_on`; and for a full report, `reached` and `unreached`. False when
/// out of memory.
bool carom_survey_floor(carom_exploration *result, const carom_search *search);
