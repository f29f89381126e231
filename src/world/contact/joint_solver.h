// The least velocities, by the sum of their squares, at which several bodies suit constraints on
// one body or between two. This is Goldfarb and Idnani's dual method: failed constraints are added
// one at a time, the answer is exact, and it knows when there is none.
#pragma once
#include "world/actors/actors.h"

/// Asks that `dot(normal, velocity of body) + dot(other_normal, velocity of other)` be at least
/// `least`.
typedef struct {
    uint32_t body, other; ///< `other` is CAROM_NO_INDEX for something still.
    carom_vec normal, other_normal;
    double least;
    size_t tag; ///< The caller's own.
    /// How hard it holds the answer, and how much of that it gives up to the row last added. When
    /// nothing suits them all, those that stand against that row have a `response` below 0.
    double force, response;
} carom_joint_row;

typedef struct {
    CAROM_ARRAY(carom_vec) velocities; ///< By body. To start, zero these and empty `rows`.
    CAROM_ARRAY(carom_joint_row) rows; ///< The constraints that hold the answer where it is.
    CAROM_ARRAY(double) factor;        ///< Cholesky's, of their products, row by row.
} carom_joint_solver;

/// Adds a constraint that the velocities fail, and finds them again. Those added before may then
/// fail. False if nothing suits them all, if they are too many, or when out of memory.
bool carom_joint_solver_add(carom_joint_solver *solver, carom_worker *worker, carom_joint_row row);
void carom_joint_solver_free(carom_joint_solver *solver, const carom_allocator *allocator);
