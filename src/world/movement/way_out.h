// The search for the shortest way out of the blockers that a mover is inside.
#pragma once
#include "world/movement/obstacles.h"

/// The move that brings the mover's centre up to the terrain that it is under, of the set's
/// obstacles, and that terrain. Zero if it is under none.
carom_vec carom_buried_depth(const carom_contact_set *set, const carom_mover *mover,
                             carom_vec position, const carom_obstacle **terrain);

/// Finds a move from `position` that ends clear of every blocker and crosses none. It follows the
/// surfaces that the mover is inside; if `searching`, it is the shortest in any direction. It fills
/// the island's `entered` with the actors that the mover is inside.
bool carom_find_way_out(carom_island *island, carom_mover *mover, carom_vec position,
                        unsigned sight, bool searching, carom_vec *way);
/// Fills `entered` from a set.
void carom_note_entered(carom_island *island, const carom_contact_set *set);
bool carom_was_entered(const carom_island *island, uint32_t slot);
