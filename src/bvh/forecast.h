// The pairs among many moving boxes, step after step. Most boxes keep their course, so one sweep
// and prune looks several steps ahead, and notes in which of them each pair needs a look. A box
// that has swerved since then loses its part in that forecast, and searches for its pairs in each
// step that is left. While many swerve, each step has a sweep and prune of its own.
#pragma once
#include "bvh/swept_box.h"
#include "platform/workers.h"

typedef struct carom_forecast carom_forecast;

typedef struct {
    uint32_t a, b;
} carom_item_pair;

typedef struct {
    const carom_swept_box_line *swept; ///< By item.
    /// By item. The caller sets it for one that joins or leaves `items`, or does not repeat the
    /// travel of the step before. The forecast clears it.
    bool *swerved;
    const uint32_t *items;
    size_t count;
    /// Takes some of the pairs, on one of the threads.
    void (*visit)(void *context, uint32_t worker, const carom_item_pair *pairs, size_t count);
    void *context;
} carom_forecast_step;

/// `workers` has `threads`, and must outlive it. NULL when out of memory.
carom_forecast *carom_forecast_create(const carom_allocator *allocator, carom_workers *workers,
                                      uint32_t threads);
/// Accepts NULL.
void carom_forecast_destroy(carom_forecast *forecast);

/// Reports once, in no order, each pair of the items whose swept boxes may begin or cease to
/// overlap in this step. False when out of memory, with some pairs left out.
bool carom_forecast_pairs(carom_forecast *forecast, const carom_forecast_step *step);
/// Says that the boxes have moved on by one step.
void carom_forecast_advance(carom_forecast *forecast);
/// Says that all of the boxes may have changed.
void carom_forecast_forget(carom_forecast *forecast);
/// Whether the last step was served by a forecast.
bool carom_forecast_is_in_use(const carom_forecast *forecast);
