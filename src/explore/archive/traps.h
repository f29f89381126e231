// Finds the closed sets of the archive: cells that all reach each other, that lead nowhere else,
// and that hold no exit, not the start, and no part of the main area.
//
// The main area is the largest set of places that all reach each other, whatever the state. A
// closed set is only a suspect, since a link may be missing that has yet to be tried.
#pragma once
#include "explore/archive/archive.h"

/// Sets `suspect` on the cells of the closed sets, and clears it on all others. It fills `sets`
/// with a number for each cell's set, and `in_main` with whether each cell's place is in the main
/// area. Both have room for every cell. False when out of memory.
bool carom_find_closed_sets(carom_archive *archive, uint32_t start, uint32_t *sets, bool *in_main);
