// The broad phase. Each collidable actor has a proxy in a tree: a fat box that holds its travel for
// some ticks. Two actors whose fat boxes meet are in the pair cache, so only a proxy that has been
// moved has to search the trees.
//
// A moving sensor is an actor that moves, has no parent and can block no other moving sensor,
// though it may bounce off walls. Those have a tree of their own, which none of them searches:
// sensors/ finds their pairs with each other by sweep and prune, and caches a pair only while it
// overlaps. That tree is kept up only while other actors or queries search it often enough to pay
// for that. The rest of the time it is a plain list.
#pragma once
#include "bvh/dynamic_tree.h"
#include "world/broadphase/pair_cache.h"

/// Covers the distance at which contacts are kept, with room for rounding.
#define CAROM_REACH_MARGIN (2 * CAROM_CONTACT_RELEASE)

typedef enum {
    CAROM_NO_TREE,
    CAROM_STATICS,
    CAROM_DYNAMICS,
    CAROM_MOVING_SENSORS,
    CAROM_TREE_END
} carom_proxy_tree;

typedef struct {
    float min[3], max[3];
    uint8_t tree;     ///< A carom_proxy_tree.
    bool moved;       ///< It is in the move buffer. This outlives the proxy.
    uint8_t solitude; ///< How many of a moving sensor's fat boxes in a row have met nothing.
} carom_proxy;

/// What is known of a moving sensor's pairs with actors that are not.
typedef enum {
    CAROM_NO_TREE_PAIRS,
    CAROM_ANY_TREE_PAIRS,
    CAROM_ONLY_WALLS, ///< All block it. Whoever sets this must undo it when its coast ends.
} carom_tree_pairs;

/// What the moving sensors have blocked, since there were none.
typedef struct {
    uint64_t used;                         ///< The layers of those that block any.
    uint64_t blocked;                      ///< The layers that any has blocked,
    uint64_t blocked_by[CAROM_MAX_LAYERS]; ///< and those that any on each layer has.
} carom_sensor_layers;

typedef struct carom_pair_search carom_pair_search;

typedef struct {
    const carom_allocator *allocator;
    carom_dynamic_tree *trees[CAROM_TREE_END];
    size_t capacity;      ///< Of the arrays that go by slot.
    carom_proxy *proxies; ///< By slot.
    uint8_t *tree_pairs;  ///< By slot: a carom_tree_pairs.
    carom_pair_cache cache;

    carom_slots move_buffer; ///< Whose pairs must be updated. It has room for every slot.
    size_t moved_sensors;    ///< At least this many of those are moving sensors.
    bool sensors_in_tree;    ///< Their tree is kept up,
    double tree_saving;      ///< which has saved this much work lately, or would have.
    carom_sensor_layers sensor_layers;

    carom_pair_search *searches; ///< Each thread's working memory.
    uint32_t threads;
} carom_broadphase;

/// False when out of memory. It may be freed either way.
bool carom_broadphase_init(carom_broadphase *broad, const carom_allocator *allocator,
                           uint32_t threads);
void carom_broadphase_free(carom_broadphase *broad);
/// Makes room for so many slots. False when out of memory.
bool carom_broadphase_grow(carom_broadphase *broad, size_t slots);
bool carom_broadphase_reserve_copy(carom_broadphase *to, const carom_broadphase *from);
/// The source has `slots` in use, and `to` had `old_slots`.
void carom_broadphase_copy(carom_broadphase *to, const carom_broadphase *from, size_t slots,
                           size_t old_slots);
const char *carom_broadphase_validate(const carom_broadphase *broad, const carom_actors *actors);

static inline bool carom_is_moving_sensor(const carom_broadphase *broad, uint32_t slot) {
    return broad->proxies[slot].tree == CAROM_MOVING_SENSORS;
}

static inline carom_bounds carom_fat_box(const carom_broadphase *broad, uint32_t slot) {
    const carom_proxy *p = &broad->proxies[slot];
    return (carom_bounds){{p->min[0], p->min[1], p->min[2]}, {p->max[0], p->max[1], p->max[2]}};
}

/// Whether it has so many pairs that a look at them all is to be avoided.
static inline bool carom_has_many_pairs(const carom_broadphase *broad, uint32_t slot) {
    return broad->cache.lists[slot].count >= 512;
}

/// Whether a moving sensor that looked far ahead has met so much that a smaller fat box would pay.
static inline bool carom_proxy_overreaches(const carom_broadphase *broad, uint32_t slot) {
    return broad->tree_pairs[slot] && broad->proxies[slot].solitude > 1 &&
           broad->cache.lists[slot].count > 2;
}

/// What the fat box of an actor at rest must hold.
static inline carom_bounds carom_standing_reach(const carom_actors *actors, uint32_t slot) {
    return carom_bounds_grown(carom_body_bounds(carom_body_at(actors, slot)), CAROM_REACH_MARGIN);
}

/// Whether the actor has a proxy whose fat box does not hold `reach`.
static inline bool carom_proxy_misses(const carom_broadphase *broad, uint32_t slot,
                                      carom_bounds reach) {
    return broad->proxies[slot].tree != CAROM_NO_TREE &&
           !carom_bounds_enclose(carom_fat_box(broad, slot), reach);
}

/// Puts the actor's proxy in another tree, under `box`, or in none. That one cannot fail; else it
/// returns false, with nothing changed, when out of memory.
bool carom_proxy_set_tree(carom_broadphase *broad, uint32_t slot, carom_proxy_tree tree,
                          carom_bounds box);
/// Gives it a new fat box, which holds `reach` and goes on by `delta` each tick.
void carom_proxy_move(carom_broadphase *broad, const carom_actors *actors, carom_clock clock,
                      uint32_t slot, carom_bounds reach, carom_vec delta);
/// The same in two halves, for moving sensors. Any thread may do the first for an actor of its own.
void carom_proxy_fatten(carom_broadphase *broad, const carom_actors *actors, carom_clock clock,
                        uint32_t slot, carom_bounds reach, carom_vec delta);
void carom_proxies_move_fattened(carom_broadphase *broad, const carom_slots *slots);
/// Moves it to where the actor stands, if the actor has one.
void carom_proxy_reset(carom_broadphase *broad, const carom_actors *actors, carom_clock clock,
                       uint32_t slot);
/// The same for one that a pose has just moved by `swing`, and may go on moving.
void carom_proxy_follow_pose(carom_broadphase *broad, const carom_actors *actors, carom_clock clock,
                             uint32_t slot, carom_vec swing);
/// A child's `reach`, with room for more poses that each move it by `swing`.
carom_bounds carom_room_for_swings(carom_bounds reach, carom_vec swing);
/// Resets it if its fat box is far too large for an actor at rest.
void carom_proxy_shrink(carom_broadphase *broad, const carom_actors *actors, carom_clock clock,
                        uint32_t slot);

/// Whether the actor belongs among the moving sensors, unless it and one of them block each other.
/// One that blocks a layer must have a velocity, so that it can sleep where it lands.
static inline bool carom_moves_as_sensor(const carom_actors *actors, uint32_t slot) {
    const carom_body *body = carom_body_at(actors, slot);
    const carom_detail *detail = carom_detail_at(actors, slot);
    const uint32_t needed = CAROM_IS_COLLIDABLE | CAROM_IS_DYNAMIC;
    if ((body->flags & (needed | CAROM_IS_CHILD)) != needed) return false;
    if (!carom_is(body, CAROM_IS_SOLID))
        return carom_is(body, CAROM_IS_ACCELERATED) || !carom_is_zero(detail->velocity);
    return !(body->collision.block >> body->layer & 1) && detail->movement <= CAROM_BOUNCE &&
           !carom_is_zero(detail->velocity);
}

/// Puts the actor among the other dynamic ones, if it is a moving sensor. False when out of memory.
bool carom_proxy_leave_sensors(carom_broadphase *broad, uint32_t slot);
/// Has the next pass look at the actor's tree, if it has started or stopped being a moving sensor.
void carom_proxy_review(carom_broadphase *broad, const carom_actors *actors, uint32_t slot);
/// Puts each moved proxy in its right tree. An actor that is moved manually is no moving sensor,
/// because that pass has no sweep and prune. False when out of memory.
bool carom_broadphase_sort_proxies(carom_broadphase *broad, const carom_actors *actors,
                                   const carom_pass *pass);

/// Readies the trees to be searched; that of the moving sensors, so many times.
void carom_broadphase_prepare(carom_broadphase *broad, size_t sensor_searches);
/// Adds and removes the pairs of every moved proxy, and empties the move buffer. A new pair may end
/// a coast. Out of memory, it returns false and may be called again.
bool carom_broadphase_update_pairs(carom_broadphase *broad, carom_actors *actors,
                                   const carom_pass *pass, carom_threads *threads);

/// A pair to add, or to remove.
typedef struct {
    uint32_t a, b;
    union {
        carom_response response; ///< Of one to add.
        uint32_t pair;           ///< The number of one to remove.
    };
} carom_pair_change;

typedef CAROM_ARRAY(carom_pair_change) carom_pair_changes;

struct carom_pair_search {
    carom_slots paired; ///< By slot: a bit for each actor in a batch that has a pair with it.
    carom_pair_changes additions, removals;
    char gap[64]; ///< Keeps two threads off one cache line.
};
