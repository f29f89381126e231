// Allocation through a `carom_allocator`, and growing arrays.
#pragma once
#include "carom/base.h"
#include <string.h>

/// A copy of `allocator`, or the C library's if it is NULL.
carom_allocator carom_allocator_or_default(const carom_allocator *allocator);

/// Zeroed room for `count` items, or NULL when out of memory. A count of 0 is not a failure.
void *carom_allocate(const carom_allocator *allocator, size_t count, size_t size);
/// Accepts NULL.
void carom_free(const carom_allocator *allocator, void *block);

/// An array that grows. All zero is empty. Growth moves the items, so hold indices, not pointers.
#define CAROM_ARRAY(type)                                                                          \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/// Makes room for `wanted` items in all. False, with nothing changed, when out of memory.
#define CAROM_RESERVE(allocator, array, wanted)                                                    \
    ((wanted) <= (array)->capacity ||                                                              \
     carom_grow(allocator, &(array)->items, &(array)->capacity, wanted, sizeof *(array)->items))

/// The same, and the new room is zeroed. So items past `count` may own memory, kept for reuse.
#define CAROM_RESERVE_ZEROED(allocator, array, wanted)                                             \
    ((wanted) <= (array)->capacity ||                                                              \
     carom_grow_zeroed(allocator, &(array)->items, &(array)->capacity, wanted,                     \
                       sizeof *(array)->items))

/// Gives one array the items of another. It must have room for them.
#define CAROM_COPY(to, from)                                                                       \
    ((to)->count = (from)->count, CAROM_COPY_ITEMS((to)->items, (from)->items, (from)->count))
/// Either pointer may be NULL if `count` is 0.
#define CAROM_COPY_ITEMS(to, from, count)                                                          \
    ((count) > 0 ? (void)memmove(to, from, (count) * sizeof *(to)) : (void)0)

/// Appends an item. False, with nothing changed, when out of memory.
#define CAROM_APPEND(allocator, array, ...)                                                        \
    (CAROM_RESERVE(allocator, array, (array)->count + 1) &&                                        \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

/// Removes the first `gone` items, or all if there are fewer. The rest keep their order.
#define CAROM_DROP_FIRST(array, gone)                                                              \
    ((array)->count = (array)->count > (gone) ? (array)->count - (gone) : 0,                       \
     CAROM_COPY_ITEMS((array)->items, (array)->items + (gone), (array)->count))

/// Frees the items and leaves the array empty.
#define CAROM_RELEASE(allocator, array)                                                            \
    (carom_free(allocator, (array)->items), (array)->items = NULL,                                 \
     (array)->count = (array)->capacity = 0)

/// Frees an array whose items are done with, if a burst has left it far larger than the `used`
/// items that it has just held.
#define CAROM_SHED(allocator, array, used)                                                         \
    ((array)->capacity > 4 * (size_t)(used) + 16384 ? (void)CAROM_RELEASE(allocator, array)        \
                                                    : (void)0)

#define CAROM_COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

/// The slow half of CAROM_RESERVE. `items` is the address of the array's pointer.
bool carom_grow(const carom_allocator *allocator, void *items, size_t *capacity, size_t wanted,
                size_t size);
bool carom_grow_zeroed(const carom_allocator *allocator, void *items, size_t *capacity,
                       size_t wanted, size_t size);
