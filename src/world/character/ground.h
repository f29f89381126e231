// What a mover can stand on.
#pragma once
#include "world/character/character.h"

/// A contact candidate, as ground.
typedef struct {
    const carom_candidate *candidate; ///< NULL: there is no ground.
    carom_vec face;                   ///< The normal of the face that is stood on.
    carom_vec slope; ///< The normal of the contact: on an edge, it leans from the face's.
    double rise;     ///< How far the face is above the walker's feet.
    bool on_slope;   ///< The walker is on a walkable slope or rounding its top, which is no step.
    bool gentle;     ///< It can be walked onto without a step.
} carom_ground;

/// The best ground within `gap`. Marks the candidates that are `underfoot`.
carom_ground carom_find_ground(const carom_mover *mover, carom_contact_set *set, double gap);
/// Whether that is only the side of a mover, which the walker has not stepped up onto.
bool carom_only_brushes(const carom_walker *w, const carom_ground *ground);
/// Whether a walker at `position`, which may hang below the edge of `ground`, can stand on top.
bool carom_has_headroom(const carom_walker *w, carom_vec position, const carom_ground *ground);
/// A round foot rides up a low edge as up a slope. This makes walls of the edges that `velocity`
/// heads into and that have no headroom: they are no longer `underfoot`.
void carom_refuse_cramped_steps(const carom_walker *w, carom_vec velocity);
/// Makes it the walker's ground, and returns how that carries it. `velocity` is the walker's as it
/// arrives.
carom_motion carom_stand_on(const carom_walker *w, const carom_ground *ground, carom_vec velocity);
/// How the obstacle carries the walker that stands on a face of it, at `point`.
carom_motion carom_carry_on(const carom_walker *w, const carom_obstacle *obstacle, carom_vec point,
                            carom_vec face);
