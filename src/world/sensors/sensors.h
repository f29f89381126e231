// Overlaps: where each pair begins and ceases to overlap, along both actors' whole paths.
//
// Each actor has a swept box, on one cache line, which settles most pairs without a look at either
// shape. Pairs of two moving sensors come from a sweep and prune of those boxes, which serves
// several ticks while few change course. All others come from the pair cache.
//
// A moving sensor with no spin, goal or child coasts while no blocker is near: it gets no mover,
// and at a steady velocity it is not even awake until its fat box runs out or it nears a wall. Each
// tick only adds its travel to its position. An actor that spins in place with nothing near coasts
// likewise. A coasting actor has no blocking pair with a dynamic one.
#pragma once
#include "bvh/forecast.h"
#include "world/actors/path.h"
#include "world/broadphase/broadphase.h"
#include "world/events/queue.h"

typedef struct {
    carom_quat turn; ///< In one tick.
    uint32_t slot;
} carom_spinner;

enum { CAROM_PAIR_PIPELINE = 16 };

/// One thread's working memory.
typedef struct {
    carom_slots fattened; ///< Coasting actors that have a new fat box.
    carom_intervals intervals;
    struct {
        carom_item_pair slots;
        uint32_t number;
    } pipeline[CAROM_PAIR_PIPELINE]; ///< The latest pairs from the sweep and prune,
    size_t pipelined;                ///< of this many in the pass.
    char gap[64];                    ///< Keeps two threads off one cache line.
} carom_sensor_scratch;

typedef struct {
    const carom_allocator *allocator;
    size_t capacity; ///< Of the arrays that go by slot.
    carom_swept_box_line *swept_boxes;
    /// 0 unless the actor is in `moving`. While it coasts, 1 more than the ticks that it has left.
    uint8_t *coasts;
    bool *swerved;      ///< See forecast.h.
    carom_slots moving; ///< The moving sensors of the last tick. It has room for every slot.
    size_t latecomers;  ///< Added to that list since it was last in order of slot.
    CAROM_ARRAY(carom_spinner) spinners; ///< Some may have been woken since.

    carom_forecast *forecast;
    carom_sensor_scratch *scratch;
    uint32_t threads;
} carom_sensors;

/// All that a pass of the sensors works on.
typedef struct {
    carom_sensors *sensors;
    carom_paths paths;
    carom_broadphase *broad;
    carom_queue *queue;
    carom_threads *threads;
} carom_sensor_pass;

/// False when out of memory. It may be freed either way.
bool carom_sensors_init(carom_sensors *sensors, const carom_allocator *allocator,
                        const carom_threads *threads);
void carom_sensors_free(carom_sensors *sensors);
/// Makes room for so many slots. False when out of memory.
bool carom_sensors_grow(carom_sensors *sensors, size_t slots);
bool carom_sensors_reserve_copy(carom_sensors *to, const carom_sensors *from);
/// The source has `slots` in use, and `to` had `old_slots`.
void carom_sensors_copy(carom_sensors *to, const carom_sensors *from, size_t slots,
                        size_t old_slots);
const char *carom_sensors_validate(const carom_sensors *sensors, const carom_actors *actors,
                                   const carom_broadphase *broad);

/// Stages a begin or an end for each of a changed actor's pairs whose state is out of date. Its
/// pairs must have been updated. Out of memory, it returns false and may be called again.
bool carom_sensors_test_changed(const carom_sensor_pass *pass, uint32_t slot);
/// Empties `changed` once a tick's paths are planned, and gives a swept box to each of those that
/// has no path. The others get theirs as the next call begins.
void carom_sensors_close_changes(const carom_sensor_pass *pass, carom_actors *actors);
/// Raises the begins and ends of every pair with a moving actor. False when out of memory.
bool carom_sensors_find_overlaps(const carom_sensor_pass *pass);
/// Records those events in their pairs, once the pass is sure to be committed.
void carom_sensors_commit_pairs(const carom_sensor_pass *pass);

/// Starts each awake actor that can coast, covers its travel with its fat box, and takes it out of
/// `awake`. If the tick is abandoned, they stay started for the next. False when out of memory.
bool carom_coast_begin(const carom_sensor_pass *pass, carom_actors *actors);
/// Takes them to the ends of their paths, leaves in `awake` just those whose coast is over, and
/// returns how many moved. Other threads do that while this one does `meanwhile`, which must touch
/// no `carom_body`.
size_t carom_coast_commit(const carom_sensor_pass *pass, carom_actors *actors,
                          void (*meanwhile)(const carom_sensor_pass *));

/// Makes this tick the last of the actor's coast, if it is on one.
static inline void carom_coast_cut_short(const carom_sensors *sensors, uint32_t slot) {
    if (sensors->coasts[slot] > 2) sensors->coasts[slot] = 2;
}

// The same two steps for the actors that spin in place.
bool carom_spinners_begin(const carom_sensor_pass *pass, carom_actors *actors);
size_t carom_spinners_commit(const carom_sensors *sensors, carom_actors *actors);
