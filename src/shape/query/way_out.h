// The shortest translation that takes a shape out of a union of convex pieces.
//
// All positions are relative to where the shape starts. No answer depends on the order in which
// pairs are reported, and none depends on anything outside the paths that `each_pair` was asked
// for.
#pragma once
#include "shape/kinds/placed.h"

/// What may not pass through a piece on the way out.
typedef enum {
    CAROM_BARS_NOTHING,
    CAROM_BARS_MIDDLE, ///< The shape's middle, unless it starts on the piece.
    CAROM_BARS_ALL,    ///< Nor may any of the shape go deeper into it than CAROM_SEAM.
} carom_barrier;

/// A piece of the shape, where it starts, and a piece that it must end clear of.
typedef struct {
    const carom_convex *own, *piece;
    carom_barrier barrier;
} carom_piece_pair;

/// A request for at least the pairs that touch after the move `from`; or, if `delta` is not zero,
/// for those that bar something and touch as the shape goes on by that.
typedef struct {
    carom_vec from, delta;
    void (*visit)(void *context, const carom_piece_pair *pair);
    void *context;
} carom_pair_request;

typedef struct {
    void (*each_pair)(void *context, const carom_pair_request *request);
    bool (*accepts)(void *context, carom_vec way); ///< May be NULL.
    void *context;
    carom_vec middle;
    carom_vec hint; ///< A likely direction, of unit length, or zero.
    carom_vec
        creases[2];   ///< Of unit length, or zero: both ways along each may be too narrow to find.
    carom_vec locked; ///< X, Y or Z, of unit length, if the way may have no part along it; or zero.
    double gap;       ///< To leave, where there is room for it.
    /// It looks no farther than `near` unless there is no way so short, and never past `far`.
    double near, far;
    bool doubtful; ///< There is probably no way, so little effort goes into finding a first.
} carom_way_query;

/// What each kind of a shape's leaves bars. A mesh that is a volume counts as solid.
typedef struct {
    carom_barrier solid, mesh, terrain;
} carom_barriers;

/// Serves a request with the pairs of `own` and a shape.
void carom_report_pairs(const carom_pair_request *request, const carom_convex *own,
                        const carom_placed *shape, carom_barriers barriers);

/// The shortest way in any direction. Of equal ways, straight up comes first. If the search runs
/// out of effort it gives the best so far, which is still a way out. False if it finds none.
bool carom_shortest_way_out(const carom_way_query *query, carom_vec *way);
/// The way, up to `near`, that the surfaces lead: out of each piece by that piece's nearest side.
bool carom_local_way_out(const carom_way_query *query, carom_vec *way);
/// Slides a way out over the surfaces until it gets no shorter.
carom_vec carom_shortened_way_out(const carom_way_query *query, carom_vec way);
/// The first clear place, from `least` to `far`, along a `direction` of unit length.
bool carom_straight_way_out(const carom_way_query *query, carom_vec direction, double least,
                            carom_vec *way);
