// Introsort: quicksort, which falls back on heapsort if its pivots keep going wrong.
#include "base/sort.h"

enum { DEEPEST = 48 };

typedef struct {
    unsigned char *items;
    size_t size;
    carom_precedes precedes;
    const void *context;
} sorter;

static bool before(const sorter *s, size_t i, size_t j) {
    return s->precedes(s->context, s->items + i * s->size, s->items + j * s->size);
}

static void swap(const sorter *s, size_t i, size_t j) {
    if (i != j) carom_swap_bytes(s->items + i * s->size, s->items + j * s->size, s->size);
}

static void sift_down(const sorter *s, size_t parent, size_t count) {
    for (size_t child = 2 * parent + 1; child < count; child = 2 * parent + 1) {
        if (child + 1 < count && before(s, child, child + 1)) child++;
        if (!before(s, parent, child)) return;
        swap(s, parent, child);
        parent = child;
    }
}

static void heapsort_all(const sorter *s, size_t count) {
    for (size_t i = count / 2; i-- > 0;) sift_down(s, i, count);
    for (size_t last = count - 1; last > 0; last--) {
        swap(s, 0, last);
        sift_down(s, 0, last);
    }
}

/// Parts the items round the median of three, and returns where that ends up.
static size_t partition(const sorter *s, size_t count) {
    size_t low = 0, high = count, middle = count / 2, last = count - 1;
    if (before(s, last, middle)) swap(s, last, middle);
    if (before(s, last, 0)) swap(s, last, 0);
    if (before(s, 0, middle)) swap(s, 0, middle);
    for (;;) {
        while (++low < last && before(s, low, 0)) {
        }
        while (--high > 0 && before(s, 0, high)) {
        }
        if (low >= high) break;
        swap(s, low, high);
    }
    swap(s, 0, high);
    return high;
}

static void introsort(sorter s, size_t count, int depth) {
    for (; count > CAROM_SHORT_RUN; depth++) {
        if (depth == DEEPEST) {
            heapsort_all(&s, count);
            return;
        }
        size_t pivot = partition(&s, count);
        introsort(s, pivot, depth + 1);
        s.items += (pivot + 1) * s.size;
        count -= pivot + 1;
    }
    carom_sort(s.items, count, s.size, s.precedes, s.context);
}

void carom_sort_many(void *items, size_t count, size_t size, carom_precedes precedes,
                     const void *context) {
    const sorter s = {items, size, precedes, context};
    size_t ordered = 1;
    while (ordered < count && !before(&s, ordered, ordered - 1)) ordered++;
    if (ordered < count) introsort(s, count, 0);
}
