// A short cut to the pieces of a level that are round a mover.
//
// A mover looks round and ahead several times in a pass, nearly always at the same few triangles.
// So they are listed once, and each remembers the last plane that parted it from the mover: while
// the mover stays clear of that plane, the triangle needs no second look.
#pragma once
#include "world/obstacle.h"

typedef struct {
    carom_convex piece; ///< Relative to the list's `origin`, as `box` is.
    carom_bounds box;
    carom_vec normal;
    double clearance; ///< Along `normal`, with the mover at `origin`.
} carom_near_piece;

typedef struct {
    const carom_mover *owner; ///< The only mover that may use it, or NULL.
    uint32_t slot;            ///< Whose pieces are listed.
    bool filled, overflowed;
    carom_vec origin;
    carom_bounds region; ///< Relative to `origin`. Every piece that touches it is listed.
    CAROM_ARRAY(carom_near_piece) pieces;
    carom_near_piece *visited; ///< During a visit, the piece's entry if it has one.
    carom_vec offset;          ///< During a visit, the mover's position from `origin`.
} carom_nearby;

/// Starts a list for a mover that is alone on its island, if one would help it. NULL: for no one.
void carom_nearby_start(carom_scratch *scratch, const carom_mover *mover);

/// As `carom_placed_pieces_along`, for the box of one of the mover's pieces, with `position` as the
/// origin. It may leave out pieces that are known to stay farther away than `within`, or that the
/// mover is outside and heading no nearer to.
void carom_nearby_visit(carom_scratch *scratch, const carom_mover *mover,
                        const carom_obstacle *obstacle, carom_vec position, carom_bounds box,
                        carom_vec delta, double within, carom_visit_piece_along visit,
                        void *context);

/// Notes the gap to the piece being visited. Only a visit that sees every piece may call it, or
/// what is remembered would depend on their order.
static inline void carom_nearby_note(carom_nearby *nearby, const carom_gap *gap) {
    if (!nearby->visited) return;
    nearby->visited->normal = gap->normal;
    nearby->visited->clearance = gap->distance - carom_dot(gap->normal, nearby->offset);
}
