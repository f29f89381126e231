// A short cut to the pieces of a level that are round a mover.
//
// A mover looks round and ahead several times in a pass, and from pass to pass, nearly always at
// the same few triangles. So they are listed once for a stretch of its way, and each remembers the
// last plane that parted it from the mover: while the mover stays clear of that plane, the triangle
// needs no second look.
//
// Where a list was made decides how its pieces are rounded, so a new list takes the old one's place
// only when the pass commits. The planes only save work, and change at once.
#pragma once
#include "world/obstacle.h"

/// Picks the level whose pieces are listed, if a list would help the mover.
void carom_nearby_start(const carom_world *world, carom_mover *mover);
/// Leaves the actor the list that its mover made in this pass, if it made one.
void carom_nearby_commit(carom_mover *mover, carom_extras *extras);
/// Asks for the memory of a list, which may be NULL; or, once that has come, of its nearest
/// `pieces`.
void carom_nearby_fetch(carom_nearby *list, bool pieces);

/// One piece of a mover, and the pieces of an obstacle that it may come near.
typedef struct {
    const carom_obstacle *obstacle;
    carom_vec position; ///< The origin of all the pieces.
    const carom_convex *own;
    carom_bounds box; ///< Round `own`, with room to spare for `within`.
    double within;
} carom_vicinity;

typedef void (*carom_visit_gap)(void *context, const carom_convex *piece, const carom_gap *gap);

/// Reports each piece whose gap is at most `within`, in no fixed order.
void carom_nearby_gaps(carom_scratch *scratch, carom_mover *mover, const carom_vicinity *vicinity,
                       carom_visit_gap visit, void *context);
/// As `carom_placed_pieces_along`. It may leave out pieces that stay farther away than `within`, or
/// that the mover is outside and heading no nearer to.
void carom_nearby_along(carom_scratch *scratch, carom_mover *mover, const carom_vicinity *vicinity,
                        carom_vec delta, carom_visit_piece_along visit, void *context);
