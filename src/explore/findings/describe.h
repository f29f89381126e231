// A finding as a sentence, with its place and the named actors there.
#pragma once
#include "explore/findings/finding.h"
#include "explore/search/search.h"

/// Sets its `name`, `id` and `message`.
void carom_describe_finding(carom_finding *finding, const carom_search *search);
