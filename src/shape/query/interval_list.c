#include "shape/query/interval_list.h"
#include <string.h>

static bool starts_first(const carom_interval *a, const carom_interval *b) {
    if (a->enter != b->enter) return a->enter < b->enter;
    if (a->part_a != b->part_a) return a->part_a < b->part_a;
    if (a->part_b != b->part_b) return a->part_b < b->part_b;
    if (a->point.x != b->point.x) return a->point.x < b->point.x;
    return a->point.y != b->point.y ? a->point.y < b->point.y : a->point.z < b->point.z;
}

/// Makes `interval` the item at `at`, in place of those from there up to `end`.
static void splice(const carom_interval_list *list, size_t at, size_t end,
                   carom_interval interval) {
    carom_intervals *intervals = list->intervals;
    if (!CAROM_RESERVE(list->allocator, intervals, intervals->count + 1)) {
        *list->failed = true;
        return;
    }
    memmove(&intervals->items[at + 1], &intervals->items[end],
            (intervals->count - end) * sizeof interval);
    intervals->count = intervals->count + 1 - (end - at);
    intervals->items[at] = interval;
}

void carom_interval_list_add(const carom_interval_list *list, carom_interval interval) {
    const carom_interval *items = list->intervals->items;
    size_t end = list->intervals->count;
    while (end > list->first && items[end - 1].enter > interval.leave + list->slack) end--;
    size_t at = end;
    for (; at > list->first && items[at - 1].leave + list->slack >= interval.enter; at--) {
        double leave = carom_most(interval.leave, items[at - 1].leave);
        if (starts_first(&items[at - 1], &interval)) interval = items[at - 1];
        interval.leave = leave;
    }
    splice(list, at, end, interval);
}

void carom_interval_list_intersect(const carom_interval_list *list, size_t first, size_t second) {
    carom_intervals *intervals = list->intervals;
    size_t end = intervals->count;
    for (size_t i = first, j = second; i < second && j < end;) {
        carom_interval p = intervals->items[i];
        carom_interval q = intervals->items[j];
        carom_interval both = starts_first(&p, &q) ? q : p;
        both.leave = carom_least(p.leave, q.leave);
        if (both.enter < both.leave) splice(list, intervals->count, intervals->count, both);
        if (p.leave < q.leave)
            i++;
        else
            j++;
    }
    memmove(&intervals->items[first], &intervals->items[end],
            (intervals->count - end) * sizeof(carom_interval));
    intervals->count -= end - first;
}
