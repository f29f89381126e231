#include "platform/system.h"
#include "platform/windows/api.h"
#include <malloc.h>

uint32_t carom_processor_count(void) {
    DWORD_PTR allowed = 0, all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    // A process that spans groups of processors has no mask.
    return allowed ? (uint32_t)__builtin_popcountll(allowed)
                   : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void *carom_allocate_aligned(size_t alignment, size_t size) {
    return _aligned_malloc(size, alignment);
}

void carom_free_aligned(void *block) {
    _aligned_free(block);
}

size_t carom_allocation_size(void *block) {
    return block ? _msize(block) : 0;
}

void carom_prefault(void *block, size_t size) {
    (void)block, (void)size;
}
