// Lists of links come from a pool, in sizes that double, and go back as they empty. So a steady
// world allocates nothing, though each actor's list is always changing.
#include "world/couples.h"
#include "base/aligned.h"
#include "base/sort.h"

enum {
    FEWEST_LINKS = 4,
    SMALLEST_CHUNK = 16 * CAROM_CACHE_LINE,
    COUPLE_MASK = (1 << 29) - 1,
};

/// A free list, or the first line of a chunk.
struct carom_spare {
    carom_spare *next;
};

static carom_spare **spares_of(carom_link_pool *pool, uint32_t capacity) {
    return &pool->spares[__builtin_ctz(capacity / FEWEST_LINKS)];
}

static carom_link *take_list(carom_world *world, uint32_t capacity) {
    carom_link_pool *pool = &world->link_pool;
    carom_spare **spares = spares_of(pool, capacity);
    void *list = *spares;
    if (list) {
        *spares = (*spares)->next;
        return list;
    }
    size_t size = capacity * sizeof(carom_link);
    if (size > pool->left) {
        size_t room = size + SMALLEST_CHUNK + pool->total / 8;
        carom_spare *chunk =
            carom_aligned_resize(&world->allocator, NULL, 0, CAROM_CACHE_LINE + room);
        if (!chunk) return NULL;
        chunk->next = pool->chunks;
        pool->chunks = chunk;
        pool->unused = (char *)chunk + CAROM_CACHE_LINE;
        pool->left = room;
        pool->total += room;
    }
    list = pool->unused;
    pool->unused += size;
    pool->left -= size;
    return list;
}

/// Moves the links to a list of another capacity, which may be 0.
static bool resize(carom_world *world, carom_links *links, uint32_t capacity) {
    carom_link *items = capacity > 0 ? take_list(world, capacity) : NULL;
    if (capacity > 0 && !items) return false;
    if (items && links->items) memcpy(items, links->items, links->count * sizeof *items);
    if (links->items) {
        carom_spare **spares = spares_of(&world->link_pool, links->capacity);
        memcpy(links->items, &(carom_spare){*spares}, sizeof(carom_spare));
        *spares = (carom_spare *)links->items;
    }
    links->items = items;
    links->capacity = capacity;
    return true;
}

static bool make_room(carom_world *world, carom_links *links) {
    return links->count < links->capacity ||
           resize(world, links, links->capacity > 0 ? 2 * links->capacity : FEWEST_LINKS);
}

static void append(carom_links *links, uint32_t other, uint32_t number, unsigned side,
                   carom_response response) {
    links->items[links->count++] =
        (carom_link){other, number & COUPLE_MASK, side & 1U, response & 3U};
}

bool carom_couple_add(carom_world *world, uint32_t a, uint32_t b, carom_response response) {
    bool ordered = carom_body_at(world, a)->id < carom_body_at(world, b)->id;
    uint32_t lower = ordered ? a : b, higher = a ^ b ^ lower;
    carom_links *first = &carom_body_at(world, lower)->links;
    carom_links *second = &carom_body_at(world, higher)->links;
    if (!make_room(world, first) || !make_room(world, second)) return false;
    uint32_t number = world->free_couple - 1;
    if (world->free_couple > 0) {
        world->free_couple = world->couples.items[number].places[0];
    } else {
        number = (uint32_t)world->couples.count;
        if (number > COUPLE_MASK ||
            !CAROM_APPEND(&world->allocator, &world->couples, (carom_couple){0}))
            return false;
    }
    world->couples.items[number] = (carom_couple){.slots = {lower, higher},
                                                  .places = {first->count, second->count},
                                                  .watched = response == CAROM_OVERLAP};
    append(first, higher, number, 0, response);
    append(second, lower, number, 1, response);
    return true;
}

static void remove_link(carom_world *world, uint32_t slot, uint32_t place) {
    carom_links *links = &carom_body_at(world, slot)->links;
    carom_link last = links->items[--links->count];
    links->items[place] = last;
    carom_couple_of(world, &last)->places[last.side] = place;
    // Shrinking takes only a list that is spare, so it cannot fail.
    uint32_t half = links->capacity / 2;
    if (links->count == 0)
        resize(world, links, 0);
    else if (half >= FEWEST_LINKS && links->count <= half / 2 &&
             *spares_of(&world->link_pool, half))
        resize(world, links, half);
}

void carom_couple_remove(carom_world *world, uint32_t number) {
    carom_couple couple = world->couples.items[number];
    remove_link(world, couple.slots[0], couple.places[0]);
    remove_link(world, couple.slots[1], couple.places[1]);
    world->couples.items[number] = (carom_couple){.places = {world->free_couple}};
    world->free_couple = number + 1;
}

void carom_couple_set_response(carom_world *world, carom_couple *couple, carom_response response) {
    couple->watched = response == CAROM_OVERLAP;
    for (int side = 0; side < 2; side++)
        carom_body_at(world, couple->slots[side])->links.items[couple->places[side]].response =
            response & 3U;
}

carom_couple *carom_couple_find(const carom_world *world, uint32_t a, uint32_t b, uint32_t hint) {
    carom_couple *couples = world->couples.items;
    if (hint < world->couples.count && couples[hint].slots[0] == a && couples[hint].slots[1] == b)
        return &couples[hint];
    bool fewer = carom_body_at(world, a)->links.count <= carom_body_at(world, b)->links.count;
    const carom_links *links = &carom_body_at(world, fewer ? a : b)->links;
    for (size_t i = 0; i < links->count; i++)
        if (links->items[i].other == (fewer ? b : a)) return &couples[links->items[i].couple];
    return NULL;
}

static bool leads_to_lower_id(const void *world, const void *a, const void *b) {
    return carom_body_at(world, ((const carom_link *)a)->other)->id <
           carom_body_at(world, ((const carom_link *)b)->other)->id;
}

void carom_links_sort(carom_world *world, uint32_t slot) {
    const carom_links *links = &carom_body_at(world, slot)->links;
    carom_sort(links->items, links->count, sizeof(carom_link), leads_to_lower_id, world);
    for (uint32_t i = 0; i < links->count; i++)
        carom_couple_of(world, &links->items[i])->places[links->items[i].side] = i;
}

void carom_couples_free(carom_world *world) {
    for (carom_spare *chunk = world->link_pool.chunks, *next = NULL; chunk; chunk = next) {
        next = chunk->next;
        carom_aligned_free(&world->allocator, chunk);
    }
    CAROM_RELEASE(&world->allocator, &world->couples);
}
