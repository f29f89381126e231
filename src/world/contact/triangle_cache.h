// A cache of the pieces of a level, nearly always triangles, that are round a mover.
//
// A mover looks round and ahead several times in a pass, and from pass to pass, at the same few
// triangles. So they are listed once for some ticks of its way, and each remembers the last plane
// that separated it from the mover: while the mover stays clear of that plane, the triangle needs
// no second look.
//
// Where a list was made decides how its pieces are rounded. So it is part of a world's state, and a
// new one takes the old one's place only when the pass commits. The planes only save work, and
// change at once.
#pragma once
#include "world/contact/collider.h"

void carom_triangle_cache_free(carom_triangle_cache *cache, const carom_allocator *allocator);
bool carom_triangle_cache_reserve_copy(carom_triangle_cache *to, const carom_allocator *allocator,
                                       const carom_triangle_cache *from);
void carom_triangle_cache_copy(carom_triangle_cache *to, const carom_triangle_cache *from);
/// Asks for the memory that the next look will read.
void carom_triangle_cache_fetch(const carom_triangle_cache *cache);
/// Whether it lists any piece, in a region that holds the point.
static inline bool carom_triangle_cache_has_pieces_at(const carom_triangle_cache *cache,
                                                      carom_vec point) {
    return cache->pieces.count > 0 &&
           carom_bounds_contain(cache->key.region, carom_sub(point, cache->key.origin));
}
/// Leaves the actor the list that was made in this pass, if one was.
void carom_triangle_cache_commit(carom_collider *collider);

/// One piece of a mover, and the pieces of an obstacle that it may come near.
typedef struct {
    const carom_probe *probe; ///< Its position is the origin of all the pieces.
    const carom_obstacle *obstacle;
    carom_convex own;
    carom_bounds box; ///< Round `own`, with room to spare for `within`.
    double within;
} carom_piece_query;

typedef void (*carom_visit_gap)(void *context, const carom_piece_query *query,
                                const carom_convex *piece, const carom_gap *gap);

/// Reports each piece whose gap is at most `within`, in no fixed order.
void carom_query_gaps(const carom_piece_query *query, carom_visit_gap visit, void *context);
/// As `carom_placed_pieces_along`, for a parabola that is `sag` from its chord half way. It may
/// leave out pieces that stay farther away than `within`, or that the mover is outside and gets no
/// nearer to.
void carom_query_along(const carom_piece_query *query, carom_vec delta, carom_vec sag,
                       carom_visit_piece_along visit, void *context);
