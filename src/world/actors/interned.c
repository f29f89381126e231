#include "world/actors/interned.h"
#include <stdatomic.h>

struct carom_interned_value {
    carom_allocator allocator;
    atomic_size_t references;
    size_t size;
    _Alignas(void *) char bytes[];
};

static int compare(const carom_interned_value *value, const void *bytes, size_t size) {
    if (value->size != size) return value->size < size ? -1 : 1;
    return memcmp(value->bytes, bytes, size);
}

const void *carom_intern(carom_interned *table, const carom_allocator *allocator, const void *bytes,
                         size_t size) {
    size_t low = 0, high = table->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        int order = compare(table->items[middle], bytes, size);
        if (order == 0) return table->items[middle]->bytes;
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    if (!CAROM_RESERVE(allocator, table, table->count + 1)) return NULL;
    carom_interned_value *value = carom_allocate(allocator, 1, sizeof *value + size);
    if (!value) return NULL;
    value->allocator = *allocator;
    atomic_init(&value->references, 1);
    value->size = size;
    memcpy(value->bytes, bytes, size);
    CAROM_COPY_ITEMS(table->items + low + 1, table->items + low, table->count - low);
    table->items[low] = value;
    table->count++;
    return value->bytes;
}

static void release_all(const carom_interned *table) {
    for (size_t i = 0; i < table->count; i++) {
        carom_allocator allocator = table->items[i]->allocator;
        if (atomic_fetch_sub(&table->items[i]->references, 1) == 1)
            carom_free(&allocator, table->items[i]);
    }
}

void carom_interned_copy(carom_interned *to, const carom_interned *from) {
    for (size_t i = 0; i < from->count; i++) atomic_fetch_add(&from->items[i]->references, 1);
    release_all(to);
    CAROM_COPY(to, from);
}

void carom_interned_free(carom_interned *table, const carom_allocator *allocator) {
    release_all(table);
    CAROM_RELEASE(allocator, table);
}
