// The narrow phase for blocking: what a mover touches where it is, and what it meets next.
#pragma once
#include "world/contact/triangle_cache.h"
#include "world/contact/velocity_solver.h"

/// Gives the collider its shape, with the pieces of that in order.
void carom_collider_take_pieces(carom_collider *collider, carom_worker *worker);

/// Fills a set that has only its obstacles with the candidates within CAROM_CONTACT_RELEASE.
void carom_find_candidates(const carom_probe *probe, carom_contact_set *set);
/// Reports each pair of pieces whose gap is at most `within`, in no fixed order.
void carom_find_gaps(const carom_probe *probe, const carom_obstacle *obstacle, double within,
                     carom_visit_gap visit, void *context);
/// How long the mover can go at the probe's velocity before the obstacle blocks it on these terms,
/// or INFINITY if that is over `seconds`. It stops `gap` short.
double carom_time_of_impact(const carom_probe *probe, const carom_obstacle *obstacle,
                            carom_terms terms, double seconds, double gap);
