// What finding a candidate's separating planes shares with choosing among them: see
// internal_edges.h.
#pragma once
#include "world/contact/internal_edges.h"

/// How far the mover's piece is clear of the other along `normal`, which faces the mover.
static inline double carom_clearance(const carom_candidate *candidate, carom_vec normal) {
    return carom_convex_clearance(&candidate->own, &candidate->piece, normal);
}

static inline bool carom_separates(const carom_candidate *candidate, carom_vec normal) {
    return carom_clearance(candidate, normal) >= -candidate->separators.seam;
}

static inline bool carom_has_normal(const carom_vec *normals, size_t count, carom_vec normal,
                                    double cosine) {
    for (size_t i = 0; i < count; i++)
        if (carom_dot(normals[i], normal) > cosine) return true;
    return false;
}
