// A pass is one movement of the world: a tick's, or one actor's by `carom_actor_move`. Its work may
// be shared between threads.
#pragma once
#include "base/memory.h"
#include "carom/vec.h"
#include "platform/workers.h"

#define CAROM_NO_SLOT UINT32_MAX

typedef struct {
    uint64_t tick; ///< Ticks done.
    double rate;   ///< Ticks a second.
} carom_clock;

static inline double carom_clock_time(carom_clock clock) {
    return (double)clock.tick / clock.rate;
}

typedef struct {
    carom_clock clock;
    /// Seconds. A manual move takes no time, so it runs on a clock of its own, from 0 to 1.
    double duration;
    double start, end; ///< The times of its first and last moments.
    uint32_t slot;     ///< Who is moved manually, or CAROM_NO_SLOT in a tick.
    carom_vec delta;   ///< By how much.
} carom_pass;

static inline carom_pass carom_tick_pass(carom_clock clock) {
    return (carom_pass){clock,
                        1 / clock.rate,
                        carom_clock_time(clock),
                        (double)(clock.tick + 1) / clock.rate,
                        CAROM_NO_SLOT,
                        {0, 0, 0}};
}

static inline carom_pass carom_manual_pass(carom_clock clock, uint32_t slot, carom_vec delta) {
    return (carom_pass){clock, 1, 0, 1, slot, delta};
}

static inline bool carom_pass_is_tick(const carom_pass *pass) {
    return pass->slot == CAROM_NO_SLOT;
}

/// Where one thread gets memory, and what it has to report.
typedef struct {
    const carom_allocator *allocator;
    /// Work goes on without the item that did not fit, and the whole pass is then abandoned.
    bool out_of_memory;
    size_t pairs_tested;
    char gap[64]; ///< Keeps two threads off one cache line.
} carom_worker;

typedef struct {
    carom_workers *pool;
    carom_worker *workers;
    uint32_t count;
} carom_threads;

/// As CAROM_RESERVE and CAROM_APPEND, and the worker notes a failure.
#define CAROM_MAKE_ROOM(worker, array, wanted)                                                     \
    (CAROM_RESERVE((worker)->allocator, array, wanted) || ((worker)->out_of_memory = true, false))
#define CAROM_KEEP(worker, array, ...)                                                             \
    (CAROM_APPEND((worker)->allocator, array, __VA_ARGS__) ||                                      \
     ((worker)->out_of_memory = true, false))

/// Whether every thread has had the memory it asked for since the last call.
static inline bool carom_threads_succeeded(carom_threads *threads) {
    bool whole = true;
    for (uint32_t i = 0; i < threads->count; i++) {
        whole &= !threads->workers[i].out_of_memory;
        threads->workers[i].out_of_memory = false;
    }
    return whole;
}
