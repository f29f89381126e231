// Characters. On the ground a walker feels no gravity: it keeps its level speed and follows the
// slope, steps up what is low enough, and is put back on the ground when that falls away. Up is its
// `walk_up`.
#pragma once
#include "world/movement/mover.h"

/// What a walker keeps through one pass, besides its mover. It starts all zero.
typedef struct {
    int steps;          ///< How often it has stepped up.
    double sunk;        ///< How far one that stands on an edge is below the face of that edge.
    double lifted;      ///< How far it is above the ground, in the middle of a step.
    carom_vec steering; ///< The level velocity that it began the pass with, if that is steady.
    carom_vec belt;     ///< The part of its carry that is its ground's `surface_velocity`.
    double shove_speed; ///< A measure of how hard it is being shoved.
    unsigned sight;     ///< How it looks at its blockers while it tries a step.
} carom_character;

/// A walker at the island's `now`.
typedef struct {
    carom_island *island;
    carom_mover *mover;
    carom_character *character;
    carom_contact_set *set; ///< Where it is. Whatever moves it fills this again.
} carom_walker;

/// The terms of the walker's own velocity: those of the frame of its ground.
static inline carom_terms carom_ground_terms(const carom_walker *w, carom_moment moment) {
    return (carom_terms){.moment = moment,
                         .frame = carom_motion_at(&w->mover->next->carry, moment)};
}

/// Writes the walker's `next` plan. It may step up or down first.
void carom_walk(const carom_walker *w);
/// Whether its only contact and candidate is a still face, that it stands square on.
bool carom_is_on_plain_ground(const carom_walker *w);
/// Writes the `next` plan that `carom_walk` would, for a walker that ended the last pass on plain
/// ground, with no look round. False if it does not simply walk on.
bool carom_walk_on_plain_ground(const carom_walker *w);
/// At the end of a pass, puts the walker back on the ground that it had, or lets that go.
void carom_walk_finish(const carom_walker *w);
/// At the end of a pass, gives a mover that is not walking the ground that its contacts show.
void carom_name_ground(const carom_actors *actors, carom_mover *mover);
