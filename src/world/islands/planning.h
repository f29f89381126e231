// The steps of planning a pass, for the files of this folder.
#pragma once
#include "world/islands/islands.h"

enum { CAROM_SMALLEST_JAM = 16 }; ///< In movers.

static inline carom_member *carom_member_of(const carom_island_solver *solver,
                                            const carom_mover *mover) {
    return &solver->members[mover - solver->island.movers->items];
}

static inline carom_walker carom_walker_of(carom_island_solver *solver, carom_mover *mover) {
    return (carom_walker){&solver->island, mover, &carom_member_of(solver, mover)->character,
                          &solver->set};
}

/// Where an actor that has its `delta` is likely to look, carried and shoved as it last was.
carom_bounds carom_claim_of(const carom_planner *p, uint32_t slot);
/// Gives it a mover, which may move every mover and member in memory. False when out of memory.
bool carom_add_member(const carom_planner *planner, uint32_t slot, carom_bounds claim);
/// A thread's solver, made ready for this pass.
carom_island_solver *carom_solver_for(const carom_planner *planner, uint32_t thread);
/// Empties `marked`, and takes the mark off each actor in it.
void carom_unmark_all(const carom_planner *planner);

/// Moves each island that has a mover without a sound path: of pushers, or else of all the rest.
/// If that moves any proxy, it must be called again once pairs have been updated. False when out of
/// memory.
bool carom_move_islands(const carom_planner *planner, bool pushers);
/// Puts the mover at this index where its actor is.
void carom_start_member(carom_island_solver *solver, uint32_t index);
/// Takes the started movers at these indices, which are in order of id, through the pass.
void carom_move_island(carom_island_solver *solver, const uint32_t *indices, size_t count);
/// Does both that and the next, if those movers are a jam. If not, it leaves them started.
bool carom_move_jam(carom_island_solver *solver, const uint32_t *indices, size_t count);
/// Ends those paths: each mover is lifted out of what it has grazed and put down on its ground, and
/// its contacts are brought up to date.
void carom_finish_island(carom_island_solver *solver, const uint32_t *indices, size_t count);
/// Gives a mover and a path to each child that moves, or whose parent does: in the families whose
/// root is `blockable`, or else in the rest. Those roots' paths must be final. False when out of
/// memory.
bool carom_plan_children(const carom_planner *planner, bool blockable);
