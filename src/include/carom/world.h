// A world holds actors and steps them, one tick at a time. It calls no user code: a step fills a
// queue, which the caller then reads with `carom_world_next_event`.
#pragma once
#include "carom/math.h"

CAROM_BEGIN_C

typedef struct carom_world carom_world;

typedef struct {
    double tick_rate; ///< Ticks a second.
    uint32_t threads; ///< How many a step may use, the caller's included. Results never differ.
    const carom_allocator *allocator;
} carom_world_def;

/// The work of the last tick.
typedef struct {
    size_t actors;       ///< Alive, enabled or not.
    size_t moved;        ///< Whose position or rotation changed in it.
    size_t pairs_tested; ///< Pairs whose shapes were compared.
    size_t events;
} carom_stats;

typedef enum { CAROM_TREE_STATIC, CAROM_TREE_DYNAMIC } carom_tree_kind;

/// 60 ticks a second, on one thread.
carom_world_def carom_world_def_default(void);
/// `def` may be NULL, for the defaults.
carom_status carom_world_create(const carom_world_def *def, carom_world **world,
                                carom_error *error);
/// Accepts NULL.
void carom_world_destroy(carom_world *world);

/// Makes `to` the same as `from`, with the same handles and unread events, so that both give the
/// same bits and events from then on. `to` keeps its own allocator and threads, and reuses its
/// memory: this is for rollback. The two share their shapes, and each actor's `user` is copied as
/// it is. What was borrowed from `to` is void afterwards, even if the call fails.
carom_status carom_world_copy(carom_world *to, const carom_world *from, carom_error *error);

/// Applies the changes made since the last tick, moves every dynamic actor and queues the events.
/// Events of the last tick that were left unread are dropped first. If memory runs out, no actor
/// has moved, no time has passed, and the call may be made again.
carom_status carom_world_step(carom_world *world, carom_error *error);

/// Ticks done.
uint64_t carom_world_tick(const carom_world *world);
double carom_world_time(const carom_world *world);
double carom_world_tick_rate(const carom_world *world);
/// Fails after the first step.
carom_status carom_world_set_tick_rate(carom_world *world, double tick_rate, carom_error *error);

/// A digest of the tick, every live actor's state and every event raised so far.
uint64_t carom_world_hash(const carom_world *world);
carom_stats carom_world_stats(const carom_world *world);

/// Reports each box of a broad-phase tree, for drawing. The root's depth is 0. `visit` must not
/// use the world.
void carom_world_walk_tree(const carom_world *world, carom_tree_kind tree,
                           void (*visit)(void *context, carom_bounds box, int depth),
                           void *context);
/// Names the first broken invariant, or returns NULL. Slow: it visits everything.
const char *carom_world_validate(const carom_world *world);

CAROM_END_C
