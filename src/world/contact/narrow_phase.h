// The narrow phase for blocking: what a mover touches where it is.
#pragma once
#include "world/contact/triangle_cache.h"
#include "world/contact/velocity_solver.h"

/// Gives the collider its shape, with the pieces of that in order.
void carom_collider_take_pieces(carom_collider *collider, carom_worker *worker);

/// Whether one of its lasting contacts is with the actor in that slot.
bool carom_has_contact_with(const carom_collider *collider, uint32_t slot);

/// Fills a set that has only its obstacles with the candidates within CAROM_CONTACT_RELEASE.
void carom_find_candidates(const carom_probe *probe, carom_contact_set *set);
/// Reports each pair of pieces whose gap is at most `within`, in no fixed order.
void carom_find_gaps(const carom_probe *probe, const carom_obstacle *obstacle, double within,
                     carom_visit_gap visit, void *context);

/// Sets a query up for one of the mover's pieces.
void carom_query_own_piece(carom_piece_query *query, size_t index);
/// Fills in a candidate that has its pieces and gap, with the mover `offset` from the probe. False
/// if it blocks nothing, because of a one-way rule.
bool carom_complete_candidate(const carom_probe *probe, const carom_obstacle *obstacle,
                              carom_vec offset, carom_candidate *candidate);

/// A mover goes on a parabola, and a turning surface does not, so they drift together or apart.
/// This has each such candidate's `swing` push out again what has drifted in, and returns for how
/// long a plan that is fitted to them holds: INFINITY if none turns.
double carom_follow_turning(carom_contact_set *set, const carom_collider *collider,
                            carom_vec position, carom_vec velocity);
