// The machine's processors and memory.
#pragma once
#include <stddef.h>
#include <stdint.h>

/// How many this process may run on.
uint32_t carom_processor_count(void);
/// As `malloc`, at a multiple of `alignment`, which is a power of two. `size` need not be one.
void *carom_allocate_aligned(size_t alignment, size_t size);
void carom_free_aligned(void *block);
/// The bytes that a block from `malloc` really holds. 0 for NULL.
size_t carom_allocation_size(void *block);
/// A hint that all of a large block is about to be written: the system then provides its pages at
/// once, not with a fault for each.
void carom_prefault(void *block, size_t size);
