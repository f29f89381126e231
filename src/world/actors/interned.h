// Values of any size that actors' fields point to: names of materials, and lists of movement rules.
// A world keeps one of each for as long as it lasts, and its copies share them.
#pragma once
#include "base/memory.h"

typedef struct carom_interned_value carom_interned_value;
/// In order of their bytes. All zero is empty.
typedef CAROM_ARRAY(carom_interned_value *) carom_interned;

/// The table's own copy of the bytes, or NULL when out of memory.
const void *carom_intern(carom_interned *table, const carom_allocator *allocator, const void *bytes,
                         size_t size);
/// `to` must have room for all of `from`.
void carom_interned_copy(carom_interned *to, const carom_interned *from);
void carom_interned_free(carom_interned *table, const carom_allocator *allocator);
