// In a large world nearly every actor and link that this reads is a cache miss. So each step is
// done for a batch of actors at once, and asks for the memory that the next step will need.
#include "world/survey.h"
#include "base/aligned.h"
#include "world/broad.h"
#include "world/couples.h"
#include "world/links.h"
#include "world/roam.h"
#include "world/scratch.h"

enum {
    BATCH = 32, ///< One for each bit of the scratch's `seen`.
    SEARCHES_PER_SHARE = 4 * BATCH,
    AHEAD = 8, ///< How many changes lie between one step of fetching and the next.
};

typedef struct {
    const carom_world *world;
    carom_scratch *scratch;
    const uint32_t *slots;
    size_t count;
    uint32_t searchers[BATCH]; ///< Which of `slots` has each box of the search under way.
} batch;

/// Crosses off the pairs that have a link, and lists the rest.
static bool note_met(void *context, const uint32_t *boxes, const uint32_t *items, size_t count) {
    const batch *b = context;
    carom_meetings *meetings = &b->scratch->meetings;
    if (!CAROM_RESERVE(&b->world->allocator, meetings, meetings->count + count)) return false;
    uint32_t *seen = b->scratch->seen.items;
    carom_meeting *next = meetings->items + meetings->count;
    for (size_t i = 0; i < count; i++) {
        uint32_t searcher = b->searchers[boxes[i]];
        uint32_t slot = b->slots[searcher], other = items[i], bit = 1U << searcher;
        *next = (carom_meeting){.a = slot, .b = other};
        next += !(seen[other] & bit) & (other != slot);
        seen[other] &= ~bit;
    }
    meetings->count = (size_t)(next - meetings->items);
    return true;
}

static bool searches(const carom_body *body, int index) {
    if (!carom_is(body, CAROM_IS_FILED)) return false;
    if (index == CAROM_INDEX_STATIC) return carom_is(body, CAROM_IS_DYNAMIC);
    return index == CAROM_INDEX_DYNAMIC || !carom_is(body, CAROM_IS_ROAMING);
}

static bool search(batch *b) {
    for (int index = 0; index < CAROM_INDEXES; index++) {
        if (carom_dynamic_tree_count(b->world->indexes[index]) == 0) continue;
        carom_bounds boxes[BATCH];
        size_t count = 0;
        for (uint32_t i = 0; i < b->count; i++) {
            if (!searches(carom_body_at(b->world, b->slots[i]), index)) continue;
            b->searchers[count] = i;
            boxes[count++] = carom_broad_fat(b->world, b->slots[i]);
        }
        if (count > 0 &&
            !carom_dynamic_tree_query_many(b->world->indexes[index], boxes, count, note_met, b))
            return false;
    }
    return true;
}

/// Lists the actor's links that were not crossed off or do nothing, and clears its bit.
static bool note_parted(const batch *b, size_t index) {
    const carom_links *links = &carom_body_at(b->world, b->slots[index])->links;
    carom_meetings *partings = &b->scratch->partings;
    uint32_t *seen = b->scratch->seen.items;
    bool room = CAROM_RESERVE(&b->world->allocator, partings, partings->count + links->count);
    size_t count = partings->count;
    for (size_t i = 0; i < links->count; i++) {
        carom_link link = links->items[i];
        if (room) {
            partings->items[count] =
                (carom_meeting){b->slots[index], link.other, .couple = link.couple};
            count += (seen[link.other] >> index & 1) | (link.response == CAROM_IGNORE);
        }
        seen[link.other] &= ~(1U << index);
    }
    partings->count = count;
    return room;
}

/// Keeps, of the meetings and partings from these on, those that are to be acted on.
static void sift(const batch *b, size_t first_meeting, size_t first_parting) {
    const carom_world *world = b->world;
    carom_meetings *meetings = &b->scratch->meetings, *partings = &b->scratch->partings;
    for (size_t i = first_meeting; i < meetings->count; i++) {
        __builtin_prefetch(&carom_body_at(world, meetings->items[i].b)->flags);
        __builtin_prefetch(&carom_body_at(world, meetings->items[i].b)->collision);
    }
    for (size_t i = first_parting; i < partings->count; i++)
        __builtin_prefetch(&world->couples.items[partings->items[i].couple]);
    size_t kept = first_meeting;
    for (size_t i = first_meeting; i < meetings->count; i++) {
        carom_meeting meeting = meetings->items[i];
        // When both search, the pair is the lower slot's to find.
        bool theirs =
            (meeting.b < meeting.a) & carom_is(carom_body_at(world, meeting.b), CAROM_IS_UNLINKED);
        meeting.response = carom_pair_response(world, meeting.a, meeting.b, NULL);
        meetings->items[kept] = meeting;
        kept += !theirs & (meeting.response != CAROM_IGNORE);
    }
    meetings->count = kept;
    kept = first_parting;
    for (size_t i = first_parting; i < partings->count && !world->pass.manual; i++)
        if (!carom_couple_is_needed(world, &world->couples.items[partings->items[i].couple]))
            partings->items[kept++] = partings->items[i];
    partings->count = kept;
}

/// Finds the links that the actors lack, and those that they no longer need.
static bool survey_batch(batch *b) {
    const carom_world *world = b->world;
    for (size_t i = 0; i < b->count; i++) {
        __builtin_prefetch(carom_body_at(world, b->slots[i])->links.items);
        __builtin_prefetch(&world->fat_boxes[b->slots[i]]);
    }
    for (size_t i = 0; i < b->count; i++) {
        const carom_links *links = &carom_body_at(world, b->slots[i])->links;
        for (size_t k = 0; k < links->count; k++)
            b->scratch->seen.items[links->items[k].other] |= 1U << i;
    }
    size_t first_meeting = b->scratch->meetings.count, first_parting = b->scratch->partings.count;
    bool whole = search(b);
    for (size_t i = 0; i < b->count; i++) whole &= note_parted(b, i);
    sift(b, first_meeting, first_parting);
    return whole;
}

static void survey_share(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_world *world = context;
    carom_scratch *scratch = &world->scratch[worker];
    carom_slots *seen = &scratch->seen;
    scratch->out_of_memory |= !CAROM_RESERVE(&world->allocator, seen, world->bodies.count);
    if (scratch->out_of_memory) return;
    while (seen->count < world->bodies.count) seen->items[seen->count++] = 0;
    for (size_t i = begin; i < end; i += BATCH) {
        for (size_t next = i + BATCH; next < end && next < i + 2 * (size_t)BATCH; next++)
            carom_fetch(carom_body_at(world, world->unlinked.items[next]), sizeof(carom_body));
        batch b = {
            world, scratch, world->unlinked.items + i, end - i < BATCH ? end - i : BATCH, {0}};
        scratch->out_of_memory |= !survey_batch(&b);
    }
}

/// Asks for what the changes after the one at `index` will touch.
static void fetch_ahead(const carom_world *world, const carom_meetings *changes, size_t index) {
    if (index + 2 * (size_t)AHEAD >= changes->count) return;
    const carom_meeting *near = &changes->items[index + AHEAD], *far = near + AHEAD;
    carom_fetch(&carom_body_at(world, far->a)->links, 1);
    carom_fetch(&carom_body_at(world, far->b)->links, 1);
    carom_fetch(carom_body_at(world, near->a)->links.items, 1);
    carom_fetch(carom_body_at(world, near->b)->links.items, 1);
}

static void remove_links(carom_world *world, const carom_meetings *partings) {
    for (size_t i = 0; i < partings->count; i++) {
        fetch_ahead(world, partings, i);
        if (i + AHEAD < partings->count)
            __builtin_prefetch(&world->couples.items[partings->items[i + AHEAD].couple]);
        // Both of its actors may have listed it.
        uint32_t number = partings->items[i].couple;
        const carom_couple *couple = &world->couples.items[number];
        if (couple->slots[0] != couple->slots[1]) carom_couple_remove(world, number);
    }
}

static bool add_links(carom_world *world, const carom_meetings *meetings) {
    for (size_t i = 0; i < meetings->count; i++) {
        fetch_ahead(world, meetings, i);
        carom_meeting meeting = meetings->items[i];
        uint32_t number = carom_couple_add(world, meeting.a, meeting.b, meeting.response);
        if (number == CAROM_NO_COUPLE) return false;
        carom_couple_chase_if_due(world, &world->couples.items[number], meeting.response);
    }
    return true;
}

bool carom_survey(carom_world *world) {
    if (world->unlinked.count == 0) return true;
    carom_dynamic_tree_tidy(world->indexes[CAROM_INDEX_STATIC]);
    carom_dynamic_tree_tidy(world->indexes[CAROM_INDEX_DYNAMIC]);
    carom_roam_expect(world, world->unlinked.count - world->unlinked_roamers);
    world->unlinked_roamers = 0;
    carom_workers_run(world->workers, world->unlinked.count, SEARCHES_PER_SHARE, survey_share,
                      world);
    bool whole = carom_scratch_recover(world);
    for (uint32_t i = 0; whole && i < world->threads; i++)
        remove_links(world, &world->scratch[i].partings);
    for (uint32_t i = 0; i < world->threads; i++) {
        whole = whole && add_links(world, &world->scratch[i].meetings);
        // Linking every actor at once, as after spawning them, takes far more room than a tick
        // does.
        CAROM_SHED(&world->allocator, &world->scratch[i].meetings, world->couples.count / 8);
        world->scratch[i].meetings.count = world->scratch[i].partings.count = 0;
    }
    if (!whole) return false;
    for (size_t i = 0; i < world->unlinked.count; i++)
        carom_body_at(world, world->unlinked.items[i])->flags &= ~(uint32_t)CAROM_IS_UNLINKED;
    world->unlinked.count = 0;
    return true;
}
