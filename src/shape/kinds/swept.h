// Placed shapes on curved paths. The pivot of a sweep is in the same space as the shape's position.
// Nothing here allocates or keeps state.
#pragma once
#include "shape/convex/moving.h"
#include "shape/kinds/placed.h"

/// A piece that may be met from `from` to `to` seconds. It lasts only for the call. Returns the
/// latest time that is still of interest: INFINITY to go on, a time of impact, or -1 to stop.
typedef double (*carom_visit_moving)(void *context, const carom_moving *piece, double from,
                                     double to);

carom_placed carom_placed_after(const carom_placed *placed, const carom_sweep *sweep, double time);

/// False if the spin makes no difference, as for a sphere about its centre or a capsule about its
/// axis.
bool carom_placed_turns(const carom_placed *placed, const carom_sweep *sweep);

/// As `carom_placed_reach`, for all that it covers from time 0 to `seconds`: relative to where its
/// position starts. It is tight for the turning and for the travel, and their sum if there is both.
carom_bounds carom_placed_swept_reach(const carom_placed *placed, const carom_sweep *sweep,
                                      double seconds);

/// The leaf numbered `index`, from 0, of a shape with no surface, relative to `origin`.
carom_moving carom_placed_moving_piece(const carom_placed *placed, const carom_sweep *sweep,
                                       carom_vec origin, size_t index);

/// Reports, relative to `origin`, at least the pieces that `probe` touches from `from` to `to`
/// seconds, as `carom_placed_pieces` would. The probe is relative to `origin` too; add to its
/// radius for a margin. A path that curves much is searched in slices of time, in order, so a piece
/// may come once for each, and the slices do not depend on what `visit` returns. Returns the least
/// of `to` and all that `visit` returned.
double carom_placed_pieces_swept(const carom_placed *placed, const carom_sweep *sweep,
                                 carom_vec origin, const carom_moving *probe, double from,
                                 double to, carom_visit_moving visit, void *context);
