// The storage of movers, and of what their actors remember between passes.
#include "base/aligned.h"
#include "world/movement/mover.h"

static const carom_mover_memory NO_MEMORIES;

static carom_mover_memory *memory_at(const carom_movers *movers, size_t slot) {
    return slot < movers->memories.capacity ? movers->memories.items[slot] : NULL;
}

/// NULL when out of memory.
static carom_mover_memory *make_memory(carom_movers *movers, size_t slot) {
    if (!CAROM_RESERVE_ZEROED(movers->allocator, &movers->memories, slot + 1)) return NULL;
    carom_mover_memory **memory = &movers->memories.items[slot];
    if (!*memory) *memory = carom_allocate(movers->allocator, 1, sizeof **memory);
    return *memory;
}

const carom_mover_memory *carom_memory_of(const carom_movers *movers, uint32_t slot) {
    const carom_mover_memory *memory = memory_at(movers, slot);
    return memory ? memory : &NO_MEMORIES;
}

bool carom_memory_reserve(carom_movers *movers, uint32_t slot) {
    return make_memory(movers, slot);
}

void carom_memory_set_carry(carom_movers *movers, uint32_t slot, carom_vec carry) {
    carom_mover_memory *memory = memory_at(movers, slot);
    if (memory) memory->carry = carry;
}

/// All but the triangle cache.
static void assign(carom_mover_memory *to, const carom_mover_memory *from) {
    to->ground = from->ground;
    to->up = from->up;
    to->carry = from->carry;
    to->drift = from->drift;
    to->shove = from->shove;
    to->heaped_until = from->heaped_until;
    to->entrapment = from->entrapment;
    CAROM_COPY(&to->contacts, &from->contacts);
}

void carom_memory_clear(carom_movers *movers, uint32_t slot) {
    carom_mover_memory *memory = memory_at(movers, slot);
    if (memory) assign(memory, &NO_MEMORIES);
}

void carom_memory_free(carom_movers *movers, uint32_t slot) {
    carom_mover_memory *memory = memory_at(movers, slot);
    if (!memory) return;
    carom_free(movers->allocator, memory->contacts.items);
    carom_triangle_cache_free(&memory->triangles, movers->allocator);
    carom_free(movers->allocator, memory);
    movers->memories.items[slot] = NULL;
}

void carom_movers_free(carom_movers *movers) {
    const carom_allocator *allocator = movers->allocator;
    for (size_t i = 0; i < movers->capacity; i++) {
        carom_mover *mover = &movers->items[i];
        carom_free(allocator, mover->collider.pieces.items);
        carom_free(allocator, mover->collider.contacts.items);
        carom_free(allocator, mover->raised.items);
        carom_triangle_cache_free(&mover->collider.remade, allocator);
    }
    for (uint32_t slot = 0; slot < movers->memories.capacity; slot++)
        carom_memory_free(movers, slot);
    carom_tracks_free(&movers->tracks, allocator);
    carom_free(allocator, movers->memories.items);
    carom_free(allocator, movers->blockers.items);
    carom_free(allocator, movers->items);
}

bool carom_movers_reserve_copy(carom_movers *to, const carom_movers *from) {
    for (size_t slot = 0; slot < from->memories.capacity; slot++) {
        const carom_mover_memory *source = from->memories.items[slot];
        if (!source) continue;
        carom_mover_memory *memory = make_memory(to, slot);
        if (!memory || !CAROM_RESERVE(to->allocator, &memory->contacts, source->contacts.count) ||
            !carom_triangle_cache_reserve_copy(&memory->triangles, to->allocator,
                                               &source->triangles))
            return false;
    }
    return carom_tracks_reserve_copy(&to->tracks, to->allocator, &from->tracks);
}

void carom_movers_copy(carom_movers *to, const carom_movers *from) {
    for (uint32_t slot = 0; slot < to->memories.capacity; slot++) {
        carom_mover_memory *memory = to->memories.items[slot];
        if (!memory) continue;
        assign(memory, carom_memory_of(from, slot));
        carom_triangle_cache_copy(&memory->triangles, &carom_memory_of(from, slot)->triangles);
    }
    carom_tracks_copy(&to->tracks, &from->tracks);
    to->flight_time = from->flight_time;
}

bool carom_movers_add(carom_movers *movers, carom_actors *actors, uint32_t slot) {
    const carom_allocator *allocator = movers->allocator;
    size_t index = movers->count, old_room = movers->tracks.capacity;
    carom_mover_memory *memory = make_memory(movers, slot);
    if (!memory || !CAROM_RESERVE_ZEROED(allocator, movers, index + 1) ||
        !CAROM_RESERVE_ZEROED(allocator, &movers->tracks, index + 1))
        return false;
    for (size_t i = 0; movers->tracks.capacity > old_room && i < index; i++)
        movers->items[i].track = &movers->tracks.items[i];
    carom_mover *mover = &movers->items[index];
    mover->track = &movers->tracks.items[index];
    if (index + 8 < movers->capacity && index + 8 < movers->tracks.capacity) {
        carom_fetch(mover + 8, offsetof(carom_mover, next) + CAROM_CACHE_LINE);
        carom_fetch(&mover[8].collider.id, 0);
        carom_fetch(mover->track + 8, sizeof *mover->track);
    }
    // With this much room, a path has both its ends whatever fails later.
    if (!CAROM_RESERVE(allocator, &mover->track->points, 3)) return false;
    mover->slot = slot;
    mover->collider.id = mover->track->id = carom_body_at(actors, slot)->id;
    mover->extras = carom_extras_at(actors, slot);
    mover->memory = memory;
    mover->blocker_count = mover->raised.count = 0;
    carom_edit_detail(actors, slot)->mover = (uint32_t)index;
    carom_edit_body(actors, slot)->flags |= CAROM_HAS_MOVER;
    movers->tracks.count = ++movers->count;
    return true;
}

void carom_movers_fetch(const carom_movers *movers, const carom_actors *actors,
                        const uint32_t *next) {
    carom_fetch_far(&movers->items[next[2]], offsetof(carom_mover, collider.remade));
    const carom_mover *mover = &movers->items[next[1]];
    carom_fetch_far(mover->memory, offsetof(carom_mover_memory, triangles.key.origin));
    carom_fetch_far(mover->extras, offsetof(carom_extras, goal.turn.rotation));
    carom_fetch_far(carom_detail_at(actors, mover->slot), sizeof(carom_detail));
    carom_fetch(mover->track->points.items, 3 * sizeof(carom_waypoint));
    carom_fetch(mover->collider.pieces.items, mover->collider.pieces.count * sizeof(carom_convex));
    carom_fetch(mover->collider.contacts.items, 0);
    const carom_mover_memory *memory = movers->items[next[0]].memory;
    carom_fetch(memory->contacts.items, memory->contacts.count * sizeof(carom_persistent_contact));
}

void carom_mover_fetch_results(const carom_movers *movers, const carom_mover *mover) {
    if (movers->items + movers->count - mover <= 4) return;
    carom_fetch(mover + 4, 0);
    mover += 2;
    const carom_waypoints *points = &mover->track->points;
    carom_fetch(&points->items[points->count - 1], offsetof(carom_waypoint, sweep));
    carom_fetch(mover->memory, offsetof(carom_mover_memory, triangles));
    carom_fetch(&mover->extras->local, sizeof mover->extras->local);
    carom_fetch(&mover->position,
                offsetof(carom_mover, plan.carry.end) - offsetof(carom_mover, position));
    carom_fetch(&mover->collider.entrapment, 0);
    carom_fetch(&mover->collider.contacts, 0);
}

void carom_mover_commit(carom_mover *mover, const carom_pass *pass) {
    carom_mover_memory *memory = mover->memory;
    carom_persistent_contacts spare = memory->contacts;
    memory->contacts = mover->collider.contacts;
    mover->collider.contacts = spare;
    if (carom_pass_is_tick(pass)) {
        memory->carry = memory->drift = mover->plan.carry.end;
        memory->heaped_until = mover->heaped_until;
    }
    memory->up = carom_up_of(mover);
    memory->ground = mover->ground;
    memory->shove = mover->plan.shove.end;
    memory->entrapment = mover->collider.entrapment;
    carom_triangle_cache_commit(&mover->collider);
}
