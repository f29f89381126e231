// One overlapping pair, tested where it stands or along its two paths.
#pragma once
#include "world/sensors/sensors.h"

typedef struct {
    const carom_paths *paths;
    carom_worker *worker;
    carom_intervals *intervals; ///< Working memory.
    carom_raised_list *raised;  ///< Takes its events.
    uint32_t a, b;              ///< `a` has the lower id, so no bit depends on who found the pair.
    uint32_t pair;              ///< Its number in the cache, or CAROM_NO_PAIR.
    uint32_t order;             ///< Of its next event.
    bool overlapping;
    carom_end_reason reason; ///< For an end.
} carom_overlap_test;

static inline carom_overlap_test carom_overlap_test_of(const carom_sensor_pass *pass,
                                                       uint32_t thread, uint32_t a, uint32_t b,
                                                       uint32_t number) {
    return (carom_overlap_test){&pass->paths,
                                &pass->threads->workers[thread],
                                &pass->sensors->scratch[thread].intervals,
                                &pass->queue->outboxes[thread].list,
                                a,
                                b,
                                number,
                                CAROM_ORDER_MOVEMENT,
                                number != CAROM_NO_PAIR &&
                                    pass->broad->cache.pairs.items[number].overlapping,
                                CAROM_END_MOVED};
}

// Each of these raises what it finds. The worker notes if memory runs out.
void carom_overlap_test_paths(carom_overlap_test *test);
void carom_overlap_test_still(carom_overlap_test *test);
/// Ends the overlap, if there is one.
void carom_overlap_end(carom_overlap_test *test);

/// Gives the actor the swept box of its straight path.
static inline void carom_sensors_sweep_box(const carom_sensor_pass *pass, uint32_t slot) {
    const carom_body *body = carom_body_at(pass->paths.actors, slot);
    // Swept boxes alone can prove that two boxes overlap all tick, and the pair is then skipped.
    // That must not happen to a moving sensor that has just changed: its begins are yet to be
    // found.
    bool exact = carom_is(body, CAROM_IS_ALIGNED_BOX) &&
                 !(carom_is(body, CAROM_IS_FRESH) && carom_is_moving_sensor(pass->broad, slot));
    carom_swept_box *box = &pass->sensors->swept_boxes[slot].box;
    carom_swept_box_set(box, &body->position, &body->box, &body->delta, exact);
}

/// Raises the begins and ends between moving sensors, and caches each pair that has one. They must
/// have their swept boxes. False when out of memory.
bool carom_sensors_test_moving_pairs(const carom_sensor_pass *pass);
