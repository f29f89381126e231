#include "world/broad.h"
#include "world/links.h"
#include "world/scratch.h"

/// More ticks mean fewer searches but more pairs to test in each tick.
static const double TICKS_AHEAD = 12;
/// A fast actor looks ahead no farther than this many times its own size.
static const double SIZES_AHEAD = 2;
enum { SEARCHES_PER_BATCH = 64 };

static double largest(carom_vec v) {
    return carom_most(fabs(v.x), carom_most(fabs(v.y), fabs(v.z)));
}

void carom_broad_refit(carom_world *world, uint32_t slot, carom_bounds reach, carom_vec delta) {
    carom_body *body = carom_body_at(world, slot);
    double stride = largest(delta);
    double farthest = SIZES_AHEAD * largest(carom_bounds_size(body->box));
    double ticks = stride * TICKS_AHEAD > farthest ? farthest / stride : TICKS_AHEAD;
    body->fat = carom_bounds_swept(carom_bounds_grown(reach, CAROM_REACH_MARGIN),
                                   carom_scale(delta, ticks));
    carom_index_move(carom_index_of(world, carom_is(body, CAROM_IS_DYNAMIC)), slot, body->fat);
    carom_enlist(world, &world->unlinked, CAROM_IS_UNLINKED, slot);
}

static carom_bounds standing_reach(const carom_body *body) {
    return carom_bounds_grown(carom_bounds_moved(body->box, body->position), CAROM_REACH_MARGIN);
}

void carom_broad_place(carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    if (!carom_is(body, CAROM_IS_FILED)) return;
    carom_broad_refit(world, slot, standing_reach(body),
                      carom_scale(body->velocity, 1 / world->tick_rate));
}

void carom_broad_shrink(carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    double needed = largest(carom_bounds_size(standing_reach(body)));
    if (largest(carom_bounds_size(body->fat)) > (2 + 2 * SIZES_AHEAD) * needed)
        carom_broad_place(world, slot);
}

void carom_broad_unfile(carom_world *world, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    if (!carom_is(body, CAROM_IS_FILED)) return;
    carom_index_remove(carom_index_of(world, carom_is(body, CAROM_IS_DYNAMIC)), slot);
    body->flags &= ~(uint32_t)CAROM_IS_FILED;
}

typedef struct {
    const carom_world *world;
    carom_scratch *scratch;
    uint32_t slot;
} search;

static bool consider(void *context, uint32_t other) {
    const search *s = context;
    carom_scratch *scratch = s->scratch;
    if (scratch->seen.items[other] == s->slot) return true;
    const carom_body *body = carom_body_at(s->world, other);
    // When both search, the pair is the lower slot's to find.
    if (other <= s->slot && carom_is(body, CAROM_IS_UNLINKED)) return true;
    if (!carom_bounds_overlap(body->fat, carom_body_at(s->world, s->slot)->fat)) return true;
    carom_response response = carom_pair_response(s->world, s->slot, other, NULL);
    if (response == CAROM_IGNORE) return true;
    scratch->out_of_memory |= !CAROM_APPEND(&s->world->allocator, &scratch->meetings,
                                            (carom_meeting){s->slot, other, response});
    return !scratch->out_of_memory;
}

/// A link stays while an event that needs it may be unread.
static bool outlived(const carom_world *world, const carom_body *body, const carom_link *link) {
    if (link->open || link->told || world->pass.manual) return false;
    const carom_body *other = carom_body_at(world, link->other);
    if (body->flags & other->flags & CAROM_IS_HELD) return false;
    return link->response == CAROM_IGNORE || !carom_bounds_overlap(body->fat, other->fat);
}

/// Finds the links that one actor lacks, and marks those that it no longer needs.
static void survey(const carom_world *world, carom_scratch *scratch, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    for (size_t i = 0; i < body->links.count; i++) {
        carom_link *link = &body->links.items[i];
        link->stale = outlived(world, body, link);
        scratch->seen.items[link->other] = slot;
    }
    if (carom_is(body, CAROM_IS_FILED)) {
        search s = {world, scratch, slot};
        carom_index_query(carom_index_of(world, true), body->fat, consider, &s);
        if (carom_is(body, CAROM_IS_DYNAMIC))
            carom_index_query(carom_index_of(world, false), body->fat, consider, &s);
    }
    for (size_t i = 0; i < body->links.count; i++)
        scratch->seen.items[body->links.items[i].other] = CAROM_NO_SLOT;
}

static void survey_batch(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_world *world = context;
    carom_scratch *scratch = &world->scratch[worker];
    scratch->out_of_memory |=
        !CAROM_RESERVE(&world->allocator, &scratch->seen, world->bodies.count);
    if (scratch->out_of_memory) return;
    while (scratch->seen.count < world->bodies.count)
        scratch->seen.items[scratch->seen.count++] = CAROM_NO_SLOT;
    for (size_t i = begin; i < end; i++) survey(world, scratch, world->unlinked.items[i]);
}

static bool add_links(carom_world *world) {
    bool whole = carom_scratch_recover(world);
    for (uint32_t worker = 0; worker < world->threads; worker++) {
        carom_scratch *scratch = &world->scratch[worker];
        for (size_t i = 0; whole && i < scratch->meetings.count; i++) {
            carom_meeting meeting = scratch->meetings.items[i];
            whole = carom_link_add(world, meeting.a, meeting.b, meeting.response);
        }
        scratch->meetings.count = 0;
    }
    return whole;
}

bool carom_broad_link(carom_world *world) {
    if (world->unlinked.count == 0) return true;
    carom_index_tidy(carom_index_of(world, false));
    carom_index_tidy(carom_index_of(world, true));
    carom_workers_run(world->workers, world->unlinked.count, SEARCHES_PER_BATCH, survey_batch,
                      world);
    for (size_t i = 0; i < world->unlinked.count; i++) {
        uint32_t slot = world->unlinked.items[i];
        const carom_body *body = carom_body_at(world, slot);
        for (size_t k = body->links.count; k-- > 0;)
            if (body->links.items[k].stale) carom_link_remove(world, slot, k);
    }
    if (!add_links(world)) return false;
    for (size_t i = 0; i < world->unlinked.count; i++)
        carom_body_at(world, world->unlinked.items[i])->flags &= ~(uint32_t)CAROM_IS_UNLINKED;
    world->unlinked.count = 0;
    return true;
}

void carom_broad_review(carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    for (size_t i = 0; i < body->links.count; i++) {
        carom_link *link = &body->links.items[i];
        carom_link_set_response(world, link, carom_pair_response(world, slot, link->other, NULL));
    }
}
