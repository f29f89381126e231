// Shoving a huddle as a whole. Each mover takes the least shove that gets it out of the way, with
// no thought for those behind it. In a huddle, that can squeeze one between two others though all
// have room, or never settle. Their shoves are then found together.
#pragma once
#include "world/contact/joint_solver.h"
#include "world/movement/mover.h"

/// What one mover of a huddle touches.
typedef struct {
    carom_candidate candidate;
    uint32_t body, other;  ///< Indices into `movers`, or CAROM_NO_INDEX.
    carom_mover *shovable; ///< The obstacle's mover, if it can give way.
    carom_motion surface;  ///< Otherwise, how the obstacle comes at it,
    carom_mover *higher;   ///< and its mover, if that outranks this one.
} carom_huddle_contact;

/// Working memory, and the answer.
typedef struct {
    carom_mover_list movers;
    CAROM_ARRAY(carom_huddle_contact) contacts;
    CAROM_ARRAY(carom_motion) shoves; ///< One for each mover.
    const carom_huddle_contact
        *refused; ///< With no room: a `higher` one that is to blame, or NULL.
    carom_joint_solver solver;
} carom_huddle;

/// Lists the huddle that `first` is in, and finds its shoves. False if there is no room for them.
/// It overwrites `set`.
bool carom_huddle_solve(carom_huddle *huddle, carom_island *island, carom_mover *first,
                        carom_contact_set *set);
void carom_huddle_free(carom_huddle *huddle, const carom_allocator *allocator);
