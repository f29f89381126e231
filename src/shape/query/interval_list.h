// Gathering the intervals of pairs of pieces into those of two whole shapes, in any order.
#pragma once
#include "shape/pair.h"

/// The tail of an array from `first` on, whose intervals are in order and apart.
typedef struct {
    const carom_allocator *allocator;
    carom_intervals *intervals;
    size_t first;
    double slack; ///< Intervals that are this near are one.
    bool *failed; ///< Out of memory.
} carom_interval_list;

/// Empties `intervals`, for a path about `length` metres long.
static inline carom_interval_list carom_interval_list_of(const carom_allocator *allocator,
                                                         carom_intervals *intervals, double length,
                                                         bool *failed) {
    intervals->count = 0;
    double slack = 2 * CAROM_NOISE / carom_most(length, 2 * CAROM_NOISE);
    return (carom_interval_list){allocator, intervals, 0, slack, failed};
}

/// Merges it with those that it meets. The point and parts are those of the one that starts first.
void carom_interval_list_add(const carom_interval_list *list, carom_interval interval);
/// Replaces the two lists that start at `first` and `second` with what they have in common.
void carom_interval_list_intersect(const carom_interval_list *list, size_t first, size_t second);

static inline bool carom_intervals_cover_path(const carom_intervals *intervals) {
    return intervals->count == 1 && intervals->items[0].enter == 0 &&
           intervals->items[0].leave == 1;
}

/// Opens the list at one end of the path, 0 or 1, where the still test finds an overlap. The
/// intervals can miss that only by rounding.
static inline void carom_interval_list_open(const carom_interval_list *list, double end,
                                            carom_vec point) {
    carom_intervals *intervals = list->intervals;
    size_t count = intervals->count;
    if (count == 0 || (end == 0 ? intervals->items[0].enter
                                : 1 - intervals->items[count - 1].leave) > list->slack) {
        carom_interval_list_add(
            list, (carom_interval){end, end, .point = point, CAROM_NO_INDEX, CAROM_NO_INDEX});
        if (*list->failed) return;
    }
    carom_interval *interval = &intervals->items[end == 0 ? 0 : intervals->count - 1];
    *(end == 0 ? &interval->enter : &interval->leave) = end;
    *(end == 0 ? &interval->open_at_start : &interval->open_at_end) = true;
}
