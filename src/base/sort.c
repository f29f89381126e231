#include "base/sort.h"
#include <stdint.h>
#include <string.h>

enum { SHORT_RUN = 12 };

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
    unsigned char *a = s->items + i * s->size;
    unsigned char *b = s->items + j * s->size;
    size_t done = 0;
    for (uint64_t word = 0; done + sizeof word <= s->size; done += sizeof word) {
        memcpy(&word, a + done, sizeof word);
        memcpy(a + done, b + done, sizeof word);
        memcpy(b + done, &word, sizeof word);
    }
    for (; done < s->size; done++) {
        unsigned char byte = a[done];
        a[done] = b[done];
        b[done] = byte;
    }
}

static void sift_down(const sorter *s, size_t parent, size_t count) {
    for (size_t child = 2 * parent + 1; child < count; child = 2 * parent + 1) {
        if (child + 1 < count && before(s, child, child + 1)) child++;
        if (!before(s, parent, child)) return;
        swap(s, parent, child);
        parent = child;
    }
}

void carom_sort(void *items, size_t count, size_t size, carom_precedes precedes,
                const void *context) {
    sorter s = {items, size, precedes, context};
    if (count <= SHORT_RUN) {
        for (size_t i = 1; i < count; i++)
            for (size_t j = i; j > 0 && before(&s, j, j - 1); j--) swap(&s, j, j - 1);
        return;
    }
    size_t ordered = 1;
    while (ordered < count && !before(&s, ordered, ordered - 1)) ordered++;
    if (ordered == count) return;

    for (size_t i = count / 2; i-- > 0;) sift_down(&s, i, count);
    for (size_t last = count - 1; last > 0; last--) {
        swap(&s, 0, last);
        sift_down(&s, 0, last);
    }
}
