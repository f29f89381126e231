#include "sandbox/limits/regions.h"
#include "base/memory.h"
#include "platform/system.h"
#include <stdlib.h>

typedef struct {
    carom_region *region;
    const carom_allocator *allocator;
    size_t images; ///< How many share it.
    char bytes[];
} copy;

struct carom_region {
    carom_region *next, **before; ///< `before` is NULL once it has left the set.
    copy *likely;                 ///< The copy that its bytes last equalled, or NULL.
    size_t size;                  ///< Of the part that is saved.
    size_t copies;
    bool aligned;
};

struct carom_regions_image {
    const carom_allocator *allocator;
    size_t count;
    copy *copies[];
};

_Static_assert(sizeof(carom_region) <= CAROM_REGION_HEADER, "the header fits");

static carom_region *region_of(void *block) {
    return (carom_region *)((char *)block - CAROM_REGION_HEADER);
}

static void *block_of(carom_region *region) {
    return (char *)region + CAROM_REGION_HEADER;
}

static void *join(carom_regions *regions, carom_region *region) {
    region->before = &regions->first;
    region->next = regions->first;
    if (region->next) region->next->before = &region->next;
    regions->first = region;
    return block_of(region);
}

static void leave(carom_region *region) {
    *region->before = region->next;
    if (region->next) region->next->before = region->before;
    region->before = NULL;
}

static void free_if_unused(carom_region *region) {
    if (region->before || region->copies > 0) return;
    if (region->aligned)
        carom_free_aligned(region);
    else
        free(region);
}

void *carom_regions_take(carom_regions *regions, size_t size, size_t alignment) {
    size_t whole = CAROM_REGION_HEADER + size;
    if (whole < size) return NULL;
    carom_region *region = alignment ? carom_allocate_aligned(alignment, whole) : malloc(whole);
    if (!region) return NULL;
    *region = (carom_region){.size = size, .aligned = alignment > 0};
    return join(regions, region);
}

void *carom_regions_resize(carom_regions *regions, void *block, size_t size) {
    carom_region *region = region_of(block);
    if (region->copies > 0) {
        void *moved = carom_regions_take(regions, size, 0);
        if (!moved) return NULL;
        memcpy(moved, block, size < region->size ? size : region->size);
        leave(region);
        return moved;
    }
    if (size > SIZE_MAX - CAROM_REGION_HEADER) return NULL;
    leave(region);
    carom_region *moved = realloc(region, CAROM_REGION_HEADER + size);
    if (!moved) {
        join(regions, region);
        return NULL;
    }
    moved->size = size;
    return join(regions, moved);
}

void carom_regions_give_back(void *block) {
    leave(region_of(block));
    free_if_unused(region_of(block));
}

void carom_regions_save_only(void *block, size_t size) {
    if (size < region_of(block)->size) region_of(block)->size = size;
}

static copy *copy_region(carom_region *region, const carom_allocator *allocator) {
    copy *made = region->likely;
    if (!made || memcmp(made->bytes, block_of(region), region->size) != 0) {
        carom_allocator source = carom_allocator_or_default(allocator);
        made = source.resize(source.context, NULL, sizeof *made + region->size);
        if (!made) return NULL;
        *made = (copy){region, allocator, 0};
        memcpy(made->bytes, block_of(region), region->size);
        region->likely = made;
        region->copies++;
    }
    made->images++;
    return made;
}

carom_regions_image *carom_regions_save(carom_regions *regions, const carom_allocator *allocator) {
    size_t count = 0;
    for (const carom_region *region = regions->first; region; region = region->next) count++;
    carom_regions_image *image =
        carom_allocate(allocator, 1, sizeof *image + count * sizeof(copy *));
    if (!image) return NULL;
    image->allocator = allocator;
    for (carom_region *region = regions->first; region; region = region->next, image->count++) {
        image->copies[image->count] = copy_region(region, allocator);
        if (image->copies[image->count]) continue;
        carom_regions_image_destroy(image);
        return NULL;
    }
    return image;
}

void carom_regions_restore(carom_regions *regions, const carom_regions_image *image) {
    for (carom_region *region = regions->first, *next = NULL; region; region = next) {
        next = region->next;
        region->before = NULL;
        free_if_unused(region);
    }
    regions->first = NULL;
    for (size_t i = 0; i < image->count; i++) {
        copy *saved = image->copies[i];
        memcpy(join(regions, saved->region), saved->bytes, saved->region->size);
        saved->region->likely = saved;
    }
}

void carom_regions_image_destroy(carom_regions_image *image) {
    if (!image) return;
    for (size_t i = 0; i < image->count; i++) {
        copy *saved = image->copies[i];
        if (--saved->images > 0) continue;
        carom_region *region = saved->region;
        if (region->likely == saved) region->likely = NULL;
        region->copies--;
        carom_free(saved->allocator, saved);
        free_if_unused(region);
    }
    carom_free(image->allocator, image);
}
