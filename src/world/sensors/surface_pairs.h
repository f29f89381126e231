// The pairs near the surface of a convex actor that holds many statics. Those deep inside it, or
// far outside, are passed over a branch of their tree at a time.
#pragma once
#include "world/broadphase/broadphase.h"

typedef void (*carom_visit_edge)(void *context, carom_contact_edge edge);

/// Visits at least those of the actor's pairs whose overlap can change, if no point of it strays
/// farther than this from where it stands. False, with none visited, if it is better to visit all.
bool carom_visit_surface_pairs(const carom_broadphase *broad, const carom_actors *actors,
                               uint32_t slot, double stray, carom_visit_edge visit, void *context);
