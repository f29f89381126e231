#include "world/overlaps.h"
#include "base/aligned.h"
#include "world/broad.h"
#include "world/chase.h"
#include "world/couples.h"
#include "world/joined.h"
#include "world/watch.h"

enum {
    ACTORS_PER_SHARE = 256,
    BATCH = 512, ///< Couples that are sifted together.
};

typedef struct {
    uint32_t slot;
    carom_link link;
} own_link;

/// Follows those of the links that the outlines leave in doubt. A manual move outlines nothing.
static void sift_links(const carom_world *world, carom_scratch *scratch, own_link *links,
                       size_t count) {
    const carom_swept_box_line *outlines = world->outlines;
    size_t doubts = 0;
    uint32_t in_doubt[BATCH], manual = world->pass.manual;
    for (size_t i = 0; i < count; i++) __builtin_prefetch(&outlines[links[i].link.other]);
    for (size_t i = 0; i < count; i++)
        in_doubt[i] = manual | !carom_swept_boxes_stay(&outlines[links[i].slot].outline,
                                                       &outlines[links[i].link.other].outline);
    for (size_t i = 0; i < count; i++) {
        links[doubts] = links[i];
        doubts += in_doubt[i];
    }
    for (size_t i = 0; i < doubts; i++) {
        carom_fetch(carom_couple_of(world, &links[i].link), 1);
        carom_fetch(carom_body_at(world, links[i].link.other), sizeof(carom_body));
    }
    for (size_t i = 0; i < doubts; i++) {
        const carom_body *other = carom_body_at(world, links[i].link.other);
        // When both move, and neither roams, the pair is the lower id's.
        bool theirs = links[i].link.side &&
                      (other->flags & (CAROM_IS_MOVING | CAROM_IS_ROAMING)) == CAROM_IS_MOVING;
        if (theirs) continue;
        carom_watch w = carom_watch_couple(world, scratch, links[i].link.couple);
        carom_watch_follow(&w);
    }
}

static void walk_share(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_world *world = context;
    const uint32_t *moving = world->moving.items;
    const size_t ahead = 8;
    own_link batch[BATCH];
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        if (i + 2 * ahead < end) {
            carom_fetch(carom_body_at(world, moving[i + 2 * ahead]), sizeof(carom_body));
            carom_fetch(carom_body_at(world, moving[i + ahead])->links.items, 1);
        }
        const carom_body *body = carom_body_at(world, moving[i]);
        if (carom_is(body, CAROM_IS_ROAMING)) continue;
        for (size_t k = 0; k < body->links.count; k++) {
            batch[count] = (own_link){moving[i], body->links.items[k]};
            count += body->links.items[k].response == CAROM_OVERLAP;
            if (count < BATCH) continue;
            sift_links(world, &world->scratch[worker], batch, count);
            count = 0;
        }
    }
    sift_links(world, &world->scratch[worker], batch, count);
}

static void outline_paths(const carom_world *world) {
    for (size_t i = 0; i < world->moving.count; i++) {
        uint32_t slot = world->moving.items[i];
        const carom_mover *mover = carom_mover_of(world, slot);
        if (mover)
            carom_swept_box_set(&world->outlines[slot].outline, &CAROM_VEC_ZERO, &mover->covered,
                                &CAROM_VEC_ZERO, false);
        else
            carom_broad_outline(world, slot);
    }
}

bool carom_overlaps_follow(carom_world *world) {
    if (!world->pass.manual) {
        outline_paths(world);
        if (!carom_join_roamers(world)) return false;
        carom_chases_follow(world);
    }
    carom_workers_run(world->workers, world->moving.count, ACTORS_PER_SHARE, walk_share, world);
    return carom_scratch_recover(world);
}

static void settle_link(carom_world *world, const carom_link *link) {
    carom_watch w = carom_watch_couple(world, world->scratch, link->couple);
    const carom_body *a = carom_body_at(world, w.a);
    const carom_body *b = carom_body_at(world, w.b);
    w.raised = &world->queue.staged;
    w.order = (uint32_t)w.raised->count;
    w.reason = CAROM_END_CHANGED;
    bool overlaps = link->response == CAROM_OVERLAP && (a->flags & b->flags & CAROM_IS_ALIVE);
    if (overlaps && ((a->flags | b->flags) & CAROM_IS_TELEPORTED)) w.reason = CAROM_END_MOVED;

    if (overlaps)
        carom_watch_still(&w);
    else
        carom_watch_close(&w);
    carom_couple_of(world, link)->open = w.open;
}

bool carom_overlaps_settle(carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    for (size_t i = 0; i < body->links.count; i++) {
        const carom_link *link = &body->links.items[i];
        if (link->response == CAROM_OVERLAP || carom_couple_of(world, link)->open)
            settle_link(world, link);
    }
    return carom_scratch_recover(world);
}
