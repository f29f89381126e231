// Fitting a velocity to a contact set. Each candidate asks for one plane, which depends on the
// velocity. So they are taken one at a time, the worst failed first, and asked again after each:
// the floor is dealt with before the side of the next tile is looked at, and by then that asks
// nothing.
#pragma once
#include "math/plane_solver.h"
#include "world/contact/contact_set.h"

/// How moving obstacles constrain a velocity.
typedef struct {
    carom_moment moment;
    carom_vec frame; ///< The velocity is relative to this one, and so are the rules.
    bool frozen;     ///< Every obstacle counts as still.
    bool forced;     ///< Pushers, and the movers that they shove, make it get out of their way.
    carom_vec shove; ///< To this extent, it need not mind movers that can be shoved in turn.
    carom_vec carry,
        borne;        ///< As an obstacle's. Two walkers meet in the frame that both are carried in.
    bool overbearing; ///< It need not mind those at all.
    bool quiet;       ///< It marks no candidate.
    bool only_pushes; ///< It minds only what makes it get out of the way.
    bool only_dull;   ///< It minds only the candidates that are `dull`.
} carom_terms;

/// By how much `velocity` fails the candidate, or 0 if it does not. If it does, `plane` is what the
/// candidate asks for.
double carom_violation(const carom_candidate *candidate, const carom_obstacle *obstacle,
                       const carom_terms *terms, carom_vec velocity, carom_plane *plane);
/// Whether it fails any that constrains it.
bool carom_is_blocked(const carom_contact_set *set, const carom_terms *terms, carom_vec velocity);
/// Marks the candidates that the mover is `leaving` at this velocity, which is relative to `frame`.
void carom_mark_leaving(carom_contact_set *set, carom_vec frame, carom_vec velocity);
/// Whether turning at `spin` about `center` takes the mover into the candidate, faster than it is
/// leaving by its `relative` velocity.
bool carom_blocks_spin(const carom_candidate *candidate, carom_vec relative, carom_vec spin,
                       carom_vec center);

/// Changes `*velocity` to the nearest that suits every candidate, and marks those that hold it back
/// as `blocking`. If none suits, it gives zero and returns false; unless the terms are `forced`,
/// zero always suits.
bool carom_solve(carom_contact_set *set, const carom_terms *terms, carom_vec *velocity);
/// The same for a walker's level velocity, as it follows a slope with the normal `ground`.
/// Candidates marked `underfoot` are left out.
bool carom_solve_level(carom_contact_set *set, const carom_terms *terms, carom_vec ground,
                       carom_vec *velocity);
/// The same for a walker that keeps its vertical velocity, and is only turned aside.
bool carom_solve_aside(carom_contact_set *set, const carom_terms *terms, carom_vec *velocity);
