#include "platform/system.h"
#include <stdlib.h>
#include <sys/mman.h>

void *carom_allocate_aligned(size_t alignment, size_t size) {
    void *block = NULL;
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

void carom_free_aligned(void *block) {
    free(block);
}

void carom_prefault(void *block, size_t size) {
#ifdef MADV_POPULATE_WRITE
    // Huge pages are quicker on the whole, but now and then they stall for longer than they save.
    const size_t pages = (size_t)64 << 10; // A whole number of them, whatever their size.
    size_t skip = (0 - (uintptr_t)block) % pages;
    if (size >= skip + pages)
        (void)madvise((char *)block + skip, (size - skip) / pages * pages, MADV_POPULATE_WRITE);
#else
    (void)block, (void)size;
#endif
}
