// A mover as the narrow phase sees it: its shape, and what it remembers of its surroundings.
#pragma once
#include "world/contact/internal_edges.h"
#include "world/contact/prediction.h"

/// A plane that a piece is behind.
typedef struct {
    carom_vec normal;
    double clearance; ///< Along `normal`, with the mover at the cache's `origin`.
} carom_cached_plane;

/// The pieces of one level that are round a mover: see triangle_cache.h. All zero is none.
typedef struct {
    CAROM_ARRAY(carom_cached_plane) planes;
    CAROM_ARRAY(carom_convex) pieces;
    struct {
        bool exists, overflowed;
        int passes_ahead;    ///< That it was made for. Fewer, where the level is too fine for more.
        uint64_t touched;    ///< A bit for each piece that was within reach at the last look.
        uint64_t near;       ///< Likewise for those that the next look is likely to read.
        carom_vec origin;    ///< Of the pieces, and of `region`.
        carom_bounds region; ///< Every piece that touches it is listed.
        carom_placed level;  ///< Whose they are. Its shape may be gone, and counts by its hash.
        uint64_t level_hash;
        carom_convex
            own; ///< What the planes are for. Its hull counts by its shape's hash likewise.
        uint64_t own_hash;
        struct {
            uint64_t piece; ///< Its bit, or 0.
            carom_vec offset;
            carom_gap gap;
        } last; ///< The last gap that was within reach: a pass starts where the one before ended.
    } key;
} carom_triangle_cache;

/// How a mover is caught inside blockers, if it is.
typedef struct {
    bool stuck;          ///< It has no way out.
    carom_actor crusher; ///< No actor unless it is crushed.
    carom_vec crush_normal;
} carom_entrapment;

typedef struct {
    uint64_t id;
    carom_placed shape; ///< At the origin.
    carom_bounds box;
    carom_vec front; ///< Its `one_way`.
    carom_gait gait;
    carom_entrapment entrapment;
    carom_landings landings;
    bool grazed;  ///< It may have passed over a seam.
    bool overrun; ///< It has stopped giving way in this pass, so a pusher may have come into it.

    uint32_t level;             ///< The blocker whose pieces are cached, or CAROM_NO_SLOT.
    carom_triangle_cache *kept; ///< The actor's cache, from earlier passes.
    enum { CAROM_CACHE_UNOPENED, CAROM_CACHE_KEPT, CAROM_CACHE_REMADE } cache_in_use;

    // These keep their memory from one use to the next.
    CAROM_ARRAY(carom_convex) pieces; ///< Of `shape`.
    carom_persistent_contacts contacts;
    carom_triangle_cache remade;
} carom_collider;

/// A collider at a place.
typedef struct {
    carom_worker *worker;
    carom_collider *collider;
    const carom_placed *shape; ///< The collider's, as it has turned by then.
    carom_vec position, velocity;
    carom_vec travel; ///< How far it means to go in the rest of the pass.
} carom_probe;
