// How deep two whole shapes are in each other.
#pragma once
#include "shape/pair.h"

/// As `carom_pair_gap`, but if they overlap, the gap is the shortest way out of all of each other:
/// moving `a` by `point_b - point_a` leaves the two touching at `point_b`. Where it can, that way
/// keeps a shape's middle on its side of a mesh that is no volume. Two surfaces keep the gap of
/// their deepest pieces if the smaller is a heightfield or has over 256 pieces.
carom_gap carom_pair_distance(const carom_placed *a, const carom_placed *b);
