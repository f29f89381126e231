#include "world/overlaps.h"
#include "base/aligned.h"
#include "world/broad.h"
#include "world/coast.h"
#include "world/couples.h"
#include "world/path.h"
#include "world/queue.h"
#include "world/scratch.h"

enum {
    ACTORS_PER_SHARE = 256,
    COUPLES_PER_SHARE = 2048,
    BATCH = 512, ///< Couples that are sifted together.
    /// Reading every couple in order beats following links, up to this many for each moving actor.
    MOST_COUPLES_TO_SCAN = 6,
};

/// One pair, followed through a pass. `a` has the lower id, so no bit depends on who found it.
typedef struct {
    const carom_world *world;
    carom_scratch *scratch;
    carom_raised_list *raised;
    uint32_t a, b, couple;
    uint32_t order;
    bool open;
    carom_end_reason reason;
} watch;

static watch watch_couple(const carom_world *world, carom_scratch *scratch, uint32_t number) {
    const carom_couple *couple = &world->couples.items[number];
    return (watch){.world = world,
                   .scratch = scratch,
                   .raised = &scratch->raised,
                   .a = couple->slots[0],
                   .b = couple->slots[1],
                   .couple = number,
                   .order = CAROM_ORDER_MOVEMENT,
                   .open = couple->open};
}

/// Raises a begin from `span`, or an end if it is NULL.
static void toggle(watch *w, double time, const carom_span *span) {
    if (!CAROM_RESERVE(&w->world->allocator, w->raised, w->raised->count + 1)) {
        w->scratch->out_of_memory = true;
        return;
    }
    carom_raised *raised = &w->raised->items[w->raised->count++];
    *raised = carom_raise(w->world, span ? CAROM_EVENT_OVERLAP_BEGIN : CAROM_EVENT_OVERLAP_END,
                          w->a, w->b, time);
    raised->order = w->order++;
    raised->couple = w->couple;
    w->open = span != NULL;
    if (!span) {
        raised->event.reason = w->reason;
        return;
    }
    raised->event.point = span->point;
    raised->event.part_a = span->part_a;
    raised->event.part_b = span->part_b;
}

/// Raises what the spans of one straight leg, from `from` to `to` seconds, call for.
static void report(watch *w, carom_span *spans, size_t count, double from, double to,
                   carom_vec delta_b) {
    if (w->open && (count == 0 || !spans[0].open_at_start)) toggle(w, from, NULL);
    for (size_t i = 0; i < count; i++) {
        carom_span *span = &spans[i];
        span->point = carom_add_scaled(span->point, delta_b, span->enter);
        if (!w->open) toggle(w, carom_least(from + (to - from) * span->enter, to), span);
        if (!span->open_at_end) toggle(w, carom_least(from + (to - from) * span->leave, to), NULL);
    }
}

/// Convex shapes overlap for one stretch of a straight path, so an open pair that ends the path
/// overlapping has no event on it.
static bool stays_open(carom_placed a, carom_vec delta, const carom_placed *b) {
    if (!carom_shape_describe(a.shape)->convex || !carom_shape_describe(b->shape)->convex)
        return false;
    a.position = carom_add(a.position, delta);
    return carom_pair_overlaps(&a, b);
}

static void follow_leg(watch *w, const carom_leg *leg) {
    carom_scratch *scratch = w->scratch;
    carom_placed a = carom_posed(w->world, w->a, leg->a.position, leg->a.rotation);
    carom_placed b = carom_posed(w->world, w->b, leg->b.position, leg->b.rotation);
    carom_vec delta = carom_sub(leg->delta_a, leg->delta_b);
    scratch->pairs_tested++;
    if (w->open && stays_open(a, delta, &b)) return;
    if (carom_pair_spans(&w->world->allocator, &a, delta, &b, &scratch->spans))
        report(w, scratch->spans.items, scratch->spans.count, leg->from, leg->to, leg->delta_b);
    else
        scratch->out_of_memory = true;
}

static void follow_paths(watch *w) {
    carom_path a;
    carom_path b;
    carom_path_of(w->world, w->a, &a);
    carom_path_of(w->world, w->b, &b);
    carom_legs legs = carom_legs_of(&a, &b);
    for (carom_leg leg; carom_legs_next(&legs, &leg);)
        if (leg.leap || !carom_equal(leg.delta_a, leg.delta_b)) follow_leg(w, &leg);
}

/// Narrows `span` to where an offset that starts at 0 and grows by `delta` is strictly between
/// `low` and `high`.
static void clip(carom_span *span, double low, double high, double delta) {
    span->open_at_start &= (low < 0) & (0 < high);
    span->open_at_end &= (low < delta) & (delta < high);
    if (delta == 0) return;
    span->enter = carom_most(span->enter, carom_least(low / delta, high / delta));
    span->leave = carom_least(span->leave, carom_most(low / delta, high / delta));
}

/// The offsets of `a`, from where it is, at which its box is deeper than `depth` in that of `b`.
static inline carom_bounds meeting_offsets(const carom_body *a, const carom_body *b, double depth) {
    carom_vec apart = carom_sub(b->position, a->position);
    carom_bounds offsets = {carom_sub(b->box.min, a->box.max), carom_sub(b->box.max, a->box.min)};
    return carom_bounds_grown(carom_bounds_moved(offsets, apart), -depth);
}

/// Two axis-aligned boxes on straight paths, whose swept boxes are known to meet.
static void follow_boxes(watch *w) {
    const carom_body *a = carom_body_at(w->world, w->a);
    const carom_body *b = carom_body_at(w->world, w->b);
    carom_bounds inside = meeting_offsets(a, b, CAROM_OVERLAP_DEPTH);
    carom_vec delta = carom_sub(a->delta, b->delta);
    carom_span span = {0, 1, true, true, .part_a = CAROM_NO_INDEX, .part_b = CAROM_NO_INDEX};
    clip(&span, inside.min.x, inside.max.x, delta.x);
    clip(&span, inside.min.y, inside.max.y, delta.y);
    clip(&span, inside.min.z, inside.max.z, delta.z);
    bool meets = span.open_at_start | span.open_at_end | (span.enter < span.leave);
    span.leave = carom_most(span.leave, span.enter);

    carom_vec offset = carom_add_scaled(carom_sub(a->position, b->position), delta, span.enter);
    carom_bounds moved = carom_bounds_moved(a->box, offset);
    carom_bounds shared = {carom_vec_most(moved.min, b->box.min),
                           carom_vec_least(moved.max, b->box.max)};
    span.point = carom_add(b->position, carom_bounds_center(shared));
    report(w, &span, meets, 0, w->world->pass.duration, b->delta);
}

static inline bool all_below(carom_vec a, carom_vec b) {
    return (a.x < b.x) & (a.y < b.y) & (a.z < b.z);
}

static void follow_straight(watch *w) {
    const carom_body *a = carom_body_at(w->world, w->a);
    const carom_body *b = carom_body_at(w->world, w->b);
    bool boxes = a->flags & b->flags & CAROM_IS_BOXY;
    carom_bounds inside = meeting_offsets(a, b, boxes ? CAROM_OVERLAP_DEPTH : -CAROM_NOISE);
    carom_vec delta = carom_sub(a->delta, b->delta);
    carom_vec least = carom_vec_least(delta, CAROM_VEC_ZERO);
    carom_vec most = carom_vec_most(delta, CAROM_VEC_ZERO);
    bool meet = all_below(inside.min, most) && all_below(least, inside.max);
    bool stay = boxes && all_below(inside.min, least) && all_below(most, inside.max);
    if ((w->open & stay) | !(w->open | meet) || carom_is_zero(delta)) return;
    w->scratch->pairs_tested += meet & boxes;
    if (!meet)
        toggle(w, 0, NULL);
    else if (boxes)
        follow_boxes(w);
    else
        follow_paths(w);
}

static void follow_couple(const carom_world *world, carom_scratch *scratch, uint32_t number) {
    watch w = watch_couple(world, scratch, number);
    const carom_body *a = carom_body_at(world, w.a);
    const carom_body *b = carom_body_at(world, w.b);
    if (!((a->flags | b->flags) & CAROM_IS_MOVING)) return;
    if (!(a->mover | b->mover))
        follow_straight(&w);
    else if (w.open ||
             carom_bounds_overlap(carom_path_bounds(world, w.a), carom_path_bounds(world, w.b)))
        follow_paths(&w);
}

static void follow_couples(const carom_world *world, carom_scratch *scratch,
                           const uint32_t *numbers, size_t count) {
    const size_t ahead = 6;
    for (size_t i = 0; i < count + ahead; i++) {
        for (int side = 0; i < count && side < 2; side++)
            carom_fetch(carom_body_at(world, world->couples.items[numbers[i]].slots[side]),
                        sizeof(carom_body));
        if (i >= ahead) follow_couple(world, scratch, numbers[i - ahead]);
    }
}

static void scan_share(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_world *world = context;
    const carom_couple *couples = world->couples.items;
    const carom_outline *outlines = world->outlines;
    const size_t ahead = 32;
    for (size_t first = begin; first < end; first += BATCH) {
        uint32_t doubts[BATCH], in_doubt[BATCH];
        size_t count = 0, last = end - first < BATCH ? end : first + BATCH;
        size_t lead = last + ahead <= world->couples.count ? ahead : 0;
        for (size_t i = first; i < last; i++) {
            __builtin_prefetch(&outlines[couples[i + lead].slots[0]]);
            __builtin_prefetch(&outlines[couples[i + lead].slots[1]]);
            in_doubt[i - first] =
                couples[i].watched & !carom_outlines_stay(&outlines[couples[i].slots[0]],
                                                          &outlines[couples[i].slots[1]]);
        }
        for (size_t i = first; i < last; i++) {
            doubts[count] = (uint32_t)i;
            count += in_doubt[i - first];
        }
        follow_couples(world, &world->scratch[worker], doubts, count);
    }
}

typedef struct {
    uint32_t slot;
    carom_link link;
} own_link;

/// Follows those of the links that the outlines leave in doubt. A manual move outlines nothing.
static void sift_links(const carom_world *world, carom_scratch *scratch, own_link *links,
                       size_t count) {
    const carom_outline *outlines = world->outlines;
    size_t doubts = 0;
    uint32_t in_doubt[BATCH], manual = world->pass.manual;
    for (size_t i = 0; i < count; i++) __builtin_prefetch(&outlines[links[i].link.other]);
    for (size_t i = 0; i < count; i++)
        in_doubt[i] =
            manual | !carom_outlines_stay(&outlines[links[i].slot], &outlines[links[i].link.other]);
    for (size_t i = 0; i < count; i++) {
        links[doubts] = links[i];
        doubts += in_doubt[i];
    }
    for (size_t i = 0; i < doubts; i++) {
        carom_fetch(carom_couple_of(world, &links[i].link), 1);
        carom_fetch(carom_body_at(world, links[i].link.other), sizeof(carom_body));
    }
    // When both move, the pair is the lower id's to follow.
    uint32_t numbers[BATCH];
    count = 0;
    for (size_t i = 0; i < doubts; i++) {
        numbers[count] = links[i].link.couple;
        count += !(links[i].link.side &
                   carom_is(carom_body_at(world, links[i].link.other), CAROM_IS_MOVING));
    }
    follow_couples(world, scratch, numbers, count);
}

/// Counts through `moving` and then `awake`. One in `awake` that does not coast is marked.
static uint32_t moving_at(const carom_world *world, size_t index) {
    size_t listed = world->moving.count;
    return index < listed ? world->moving.items[index]
                          : world->awake.items[index - listed] ^ CAROM_COASTING;
}

static const carom_links *links_at(const carom_world *world, size_t index) {
    return &carom_body_at(world, moving_at(world, index) & ~CAROM_COASTING)->links;
}

static void walk_share(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_world *world = context;
    const size_t ahead = 8;
    own_link batch[BATCH];
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        if (i + 2 * ahead < end) {
            carom_fetch(links_at(world, i + 2 * ahead), 1);
            carom_fetch(links_at(world, i + ahead)->items, 1);
        }
        uint32_t slot = moving_at(world, i);
        if (slot & CAROM_COASTING) continue;
        carom_links links = carom_body_at(world, slot)->links;
        for (size_t k = 0; k < links.count; k++) {
            batch[count] = (own_link){slot, links.items[k]};
            count += links.items[k].response == CAROM_OVERLAP;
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
            carom_outline_set(&world->outlines[slot], &CAROM_VEC_ZERO, &mover->covered,
                              &CAROM_VEC_ZERO, false);
        else
            carom_broad_outline(world, slot);
    }
}

bool carom_overlaps_follow(carom_world *world) {
    size_t awake = world->pass.manual ? 0 : world->awake.count;
    if (!world->pass.manual) outline_paths(world);
    if (world->couples.count < MOST_COUPLES_TO_SCAN * awake)
        carom_workers_run(world->workers, world->couples.count, COUPLES_PER_SHARE, scan_share,
                          world);
    else
        carom_workers_run(world->workers, world->moving.count + awake, ACTORS_PER_SHARE, walk_share,
                          world);
    return carom_scratch_recover(world);
}

static void settle_link(carom_world *world, const carom_link *link) {
    watch w = watch_couple(world, world->scratch, link->couple);
    const carom_body *a = carom_body_at(world, w.a);
    const carom_body *b = carom_body_at(world, w.b);
    w.raised = &world->queue.staged;
    w.order = (uint32_t)w.raised->count;
    w.reason = CAROM_END_CHANGED;
    if (link->response == CAROM_OVERLAP && ((a->flags | b->flags) & CAROM_IS_TELEPORTED))
        w.reason = CAROM_END_MOVED;

    carom_bounds near = meeting_offsets(a, b, -CAROM_NOISE);
    if (link->response == CAROM_OVERLAP && carom_bounds_contain(near, CAROM_VEC_ZERO)) {
        carom_leg still = {.a = {.position = a->position, carom_detail_at(world, w.a)->rotation},
                           .b = {.position = b->position, carom_detail_at(world, w.b)->rotation}};
        follow_leg(&w, &still);
    } else if (w.open) {
        toggle(&w, 0, NULL);
    }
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
