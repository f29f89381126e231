// Lists of links too long for the body come from a pool, in sizes that double, and go back as they
// empty. So a steady world allocates nothing, though each actor's list is always changing.
#include "world/couples.h"
#include "base/aligned.h"
#include "base/sort.h"

enum {
    FEWEST_LINKS = 2 * CAROM_FEW_LINKS, ///< In a list from the pool.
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
        carom_fetch(*spares, 1);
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

static bool resize(carom_world *world, carom_body *body, uint32_t capacity) {
    carom_links *links = &body->links;
    carom_link *items = capacity > CAROM_FEW_LINKS ? take_list(world, capacity) : body->few_links;
    if (!items) return false;
    memcpy(items, links->items, links->count * sizeof *items);
    if (links->capacity > CAROM_FEW_LINKS) {
        carom_spare **spares = spares_of(&world->link_pool, links->capacity);
        memcpy(links->items, &(carom_spare){*spares}, sizeof(carom_spare));
        *spares = (carom_spare *)links->items;
    }
    links->items = items;
    links->capacity = capacity;
    return true;
}

static bool make_room(carom_world *world, carom_body *body) {
    return body->links.count < body->links.capacity ||
           resize(world, body, 2 * body->links.capacity);
}

static void append(carom_links *links, uint32_t other, uint32_t number, unsigned side,
                   carom_response response) {
    links->items[links->count++] =
        (carom_link){other, number & COUPLE_MASK, side & 1U, response & 3U};
}

static void end_chase(carom_world *world, carom_couple *couple) {
    if (!couple->chase) return;
    carom_chase *chases = world->chases.items;
    carom_chase last = chases[couple->chase - 1] = chases[--world->chases.count];
    world->couples.items[last.couple].chase = couple->chase;
    couple->chase = 0;
}

void carom_couple_chase_if_due(carom_world *world, carom_couple *couple, carom_response response) {
    bool first = carom_is(carom_body_at(world, couple->slots[0]), CAROM_IS_ROAMING);
    bool second = carom_is(carom_body_at(world, couple->slots[1]), CAROM_IS_ROAMING);
    if (response != CAROM_OVERLAP || first == second) {
        end_chase(world, couple);
        return;
    }
    if (!couple->chase) couple->chase = (uint32_t)++world->chases.count;
    world->chases.items[couple->chase - 1] =
        (carom_chase){couple->slots[second], couple->slots[first],
                      (uint32_t)(couple - world->couples.items), (uint32_t)world->tick};
}

static bool add_free_couple(carom_world *world) {
    const carom_allocator *memory = &world->allocator;
    size_t number = world->couples.count;
    if (number > COUPLE_MASK || !CAROM_RESERVE(memory, &world->chases, number + 1) ||
        !CAROM_RESERVE(memory, &world->free_couples, number + 1) ||
        !CAROM_APPEND(memory, &world->couples, (carom_couple){0}))
        return false;
    world->free_couples.items[world->free_couples.count++] = (uint32_t)number;
    return true;
}

uint32_t carom_couple_add(carom_world *world, uint32_t a, uint32_t b, carom_response response) {
    bool ordered = carom_body_at(world, a)->id < carom_body_at(world, b)->id;
    uint32_t lower = ordered ? a : b, higher = a ^ b ^ lower;
    carom_links *first = &carom_body_at(world, lower)->links;
    carom_links *second = &carom_body_at(world, higher)->links;
    if (!make_room(world, carom_body_at(world, lower)) ||
        !make_room(world, carom_body_at(world, higher)))
        return CAROM_NO_COUPLE;
    if (world->free_couples.count == 0 && !add_free_couple(world)) return CAROM_NO_COUPLE;
    uint32_t number = world->free_couples.items[--world->free_couples.count];
    world->couples.items[number] =
        (carom_couple){.slots = {lower, higher}, .places = {first->count, second->count}};
    append(first, higher, number, 0, response);
    append(second, lower, number, 1, response);
    return number;
}

static void remove_link(carom_world *world, uint32_t slot, uint32_t place) {
    carom_body *body = carom_body_at(world, slot);
    carom_links *links = &body->links;
    carom_link last = links->items[--links->count];
    links->items[place] = last;
    carom_couple_of(world, &last)->places[last.side] = place;
    // Shrinking takes only a list that is spare, so it cannot fail.
    uint32_t half = links->capacity / 2;
    if (half < CAROM_FEW_LINKS) return;
    if (links->count <= CAROM_FEW_LINKS / 2)
        resize(world, body, CAROM_FEW_LINKS);
    else if (links->count <= half / 2 && *spares_of(&world->link_pool, half))
        resize(world, body, half);
}

void carom_couple_remove(carom_world *world, uint32_t number) {
    end_chase(world, &world->couples.items[number]);
    carom_couple couple = world->couples.items[number];
    remove_link(world, couple.slots[0], couple.places[0]);
    remove_link(world, couple.slots[1], couple.places[1]);
    world->couples.items[number] = (carom_couple){0};
    world->free_couples.items[world->free_couples.count++] = number;
}

void carom_couple_set_response(carom_world *world, carom_couple *couple, carom_response response) {
    carom_couple_chase_if_due(world, couple, response);
    for (int side = 0; side < 2; side++)
        carom_body_at(world, couple->slots[side])->links.items[couple->places[side]].response =
            response & 3U;
}

uint32_t carom_couple_between(const carom_world *world, uint32_t a, uint32_t b) {
    bool fewer = carom_body_at(world, a)->links.count <= carom_body_at(world, b)->links.count;
    const carom_links *links = &carom_body_at(world, fewer ? a : b)->links;
    for (size_t i = 0; i < links->count; i++)
        if (links->items[i].other == (fewer ? b : a)) return links->items[i].couple;
    return CAROM_NO_COUPLE;
}

carom_couple *carom_couple_find(const carom_world *world, uint32_t a, uint32_t b, uint32_t hint) {
    carom_couple *couples = world->couples.items;
    if (hint < world->couples.count && couples[hint].slots[0] == a && couples[hint].slots[1] == b)
        return &couples[hint];
    uint32_t number = carom_couple_between(world, a, b);
    return number == CAROM_NO_COUPLE ? NULL : &couples[number];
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

void carom_links_fetch(const carom_world *world, const uint32_t *slots, size_t count) {
    const uint32_t most = 8; // With more, an actor's own links keep the processor busy.
    for (size_t i = 0; i < count; i++)
        carom_fetch(carom_body_at(world, slots[i]), sizeof(carom_body));
    for (size_t i = 0; i < count; i++) carom_fetch(carom_body_at(world, slots[i])->links.items, 1);
    for (size_t i = 0; i < count; i++) {
        const carom_links *links = &carom_body_at(world, slots[i])->links;
        for (uint32_t k = 0; k < links->count && k < most; k++) {
            carom_fetch(carom_couple_of(world, &links->items[k]), 1);
            carom_fetch(&carom_body_at(world, links->items[k].other)->flags, 1);
            carom_fetch(&carom_body_at(world, links->items[k].other)->links, 1);
        }
    }
    for (size_t i = 0; i < count; i++) {
        const carom_links *links = &carom_body_at(world, slots[i])->links;
        for (uint32_t k = 0; k < links->count && k < most; k++)
            carom_fetch(carom_body_at(world, links->items[k].other)->links.items, 1);
    }
}

void carom_couples_free(carom_world *world) {
    for (carom_spare *chunk = world->link_pool.chunks, *next = NULL; chunk; chunk = next) {
        next = chunk->next;
        carom_aligned_free(&world->allocator, chunk);
    }
    CAROM_RELEASE(&world->allocator, &world->couples);
    CAROM_RELEASE(&world->allocator, &world->chases);
    CAROM_RELEASE(&world->allocator, &world->free_couples);
}
