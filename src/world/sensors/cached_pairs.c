// Testing the overlapping pairs that are in the pair cache.
#include "base/aligned.h"
#include "world/sensors/narrow_phase.h"
#include "world/sensors/surface_pairs.h"

enum {
    ACTORS_PER_SHARE = 256,
    AHEAD = 4,  ///< How many actors ahead the others' swept boxes are prefetched.
    BATCH = 64, ///< Pairs that are tested together, so that their cache misses overlap.
};

typedef struct {
    const carom_sensor_pass *pass;
    uint32_t thread;
    uint32_t slot; ///< Whose pairs are being added.
    size_t count;
    struct {
        uint32_t slot;
        carom_contact_edge edge;
    } items[BATCH];
} batch;

static carom_overlap_test test_of(const carom_sensor_pass *pass, uint32_t thread, uint32_t slot,
                                  carom_contact_edge edge) {
    return carom_overlap_test_of(pass, thread, edge.side ? edge.other : slot,
                                 edge.side ? slot : edge.other, edge.pair);
}

/// When both actors move, only one may test their pair: the one that is no moving sensor, or else
/// the lower id. A pair of two moving sensors is left to the sweep and prune.
static bool is_tested_by_other(const carom_sensor_pass *pass, uint32_t slot,
                               carom_contact_edge edge) {
    if (!carom_is(carom_body_at(pass->paths.actors, edge.other), CAROM_IS_MOVING)) return false;
    return carom_is_moving_sensor(pass->broad, slot) ||
           (edge.side && !carom_is_moving_sensor(pass->broad, edge.other));
}

static void flush(batch *b) {
    const carom_sensor_pass *pass = b->pass;
    for (size_t i = 0; i < b->count; i++) {
        carom_fetch(&pass->broad->cache.pairs.items[b->items[i].edge.pair], 1);
        carom_fetch(carom_body_at(pass->paths.actors, b->items[i].edge.other), sizeof(carom_body));
    }
    for (size_t i = 0; i < b->count; i++) {
        if (is_tested_by_other(pass, b->items[i].slot, b->items[i].edge)) continue;
        carom_overlap_test test = test_of(pass, b->thread, b->items[i].slot, b->items[i].edge);
        carom_overlap_test_paths(&test);
    }
    b->count = 0;
}

/// Adds a pair that the swept boxes leave in doubt. A manual move makes no swept boxes.
static inline void add_pair(void *context, carom_contact_edge edge) {
    batch *b = context;
    const carom_swept_box_line *boxes = b->pass->sensors->swept_boxes;
    b->items[b->count].slot = b->slot;
    b->items[b->count].edge = edge;
    b->count += (edge.response == CAROM_OVERLAP) &
                ((int)!carom_pass_is_tick(b->pass->paths.pass) |
                 !carom_swept_boxes_stay(&boxes[b->slot].box, &boxes[edge.other].box));
    if (b->count == BATCH) flush(b);
}

static void test_pairs_of(const carom_sensor_pass *pass, uint32_t thread, const uint32_t *slots,
                          size_t count, bool sensors) {
    const carom_broadphase *broad = pass->broad;
    const carom_swept_box_line *boxes = pass->sensors->swept_boxes;
    batch b;
    b.pass = pass;
    b.thread = thread;
    b.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count && !carom_has_many_pairs(broad, slots[i + AHEAD])) {
            carom_edges later = carom_edges_of(&broad->cache, slots[i + AHEAD]);
            for (size_t k = 0; k < later.count; k++) carom_fetch(&boxes[later.items[k].other], 1);
        }
        b.slot = slots[i];
        if (sensors && carom_proxy_overreaches(broad, b.slot))
            carom_coast_cut_short(pass->sensors, b.slot);
        if (carom_has_many_pairs(broad, b.slot) &&
            carom_visit_surface_pairs(broad, pass->paths.actors, b.slot,
                                      carom_path_stray(&pass->paths, b.slot), add_pair, &b))
            continue;
        carom_edges edges = carom_edges_of(&broad->cache, b.slot);
        for (size_t k = 0; k < edges.count; k++) add_pair(&b, edges.items[k]);
    }
    flush(&b);
}

/// Picks out those with pairs to test, so that the prefetches are for them alone. The moving
/// sensors among the actors are left out, unless that is what all are.
static void test_some(const carom_sensor_pass *pass, uint32_t thread, const uint32_t *slots,
                      size_t count, bool sensors) {
    uint32_t picked[ACTORS_PER_SHARE];
    for (size_t i = 0; i < count;) {
        size_t kept = 0;
        for (; i < count && kept < ACTORS_PER_SHARE; i++) {
            picked[kept] = slots[i];
            kept += pass->broad->tree_pairs[slots[i]] == CAROM_ANY_TREE_PAIRS &&
                    (sensors || !carom_is_moving_sensor(pass->broad, slots[i]));
        }
        test_pairs_of(pass, thread, picked, kept, sensors);
    }
}

static void test_moving(void *context, uint32_t thread, size_t begin, size_t end) {
    const carom_sensor_pass *pass = context;
    test_some(pass, thread, pass->paths.actors->moving.items + begin, end - begin, false);
}

static void test_sensors(void *context, uint32_t thread, size_t begin, size_t end) {
    const carom_sensor_pass *pass = context;
    test_some(pass, thread, pass->sensors->moving.items + begin, end - begin, true);
}

static void sweep_boxes(const carom_sensor_pass *pass) {
    const carom_actors *actors = pass->paths.actors;
    uint32_t carrier = CAROM_NO_SLOT;
    carom_bounds ride = {0};
    for (size_t i = 0; i < actors->moving.count; i++) {
        uint32_t slot = actors->moving.items[i];
        const carom_body *body = carom_body_at(actors, slot);
        carom_swept_box *box = &pass->sensors->swept_boxes[slot].box;
        pass->sensors->swerved[slot] = true;
        if (carom_has_plain_path(body)) {
            carom_sensors_sweep_box(pass, slot);
            continue;
        }
        if (!carom_rides(body)) {
            carom_bounds covered = carom_path_bounds(&pass->paths, slot);
            carom_swept_box_set(box, &CAROM_VEC_ZERO, &covered, &CAROM_VEC_ZERO, false);
            continue;
        }
        if (carom_detail_at(actors, slot)->carrier != carrier) {
            carrier = carom_detail_at(actors, slot)->carrier;
            ride = carom_path_travel(&pass->paths, slot);
        }
        carom_bounds covered =
            carom_bounds_sum(carom_swing_reach(body, carom_swing_of(actors, slot)), ride);
        carom_swept_box_set(box, &body->position, &covered, &CAROM_VEC_ZERO, false);
    }
}

void carom_sensors_close_changes(const carom_sensor_pass *pass, carom_actors *actors) {
    while (actors->changed.count > 0) {
        uint32_t slot = actors->changed.items[--actors->changed.count];
        carom_body *body = carom_edit_body(actors, slot);
        carom_set_flag(body, CAROM_IS_CHANGED | CAROM_IS_TELEPORTED | CAROM_IS_ONLY_POSED, false);
        if (!carom_is(body, CAROM_IS_MOVING)) carom_sensors_sweep_box(pass, slot);
    }
}

bool carom_sensors_find_overlaps(const carom_sensor_pass *pass) {
    carom_sensor_pass shared = *pass;
    carom_workers *pool = pass->threads->pool;
    if (carom_pass_is_tick(pass->paths.pass)) {
        sweep_boxes(pass);
        if (!carom_sensors_test_moving_pairs(pass)) return false;
        carom_workers_run(pool, pass->sensors->moving.count, 16 * ACTORS_PER_SHARE, test_sensors,
                          &shared);
    }
    carom_workers_run(pool, pass->paths.actors->moving.count, ACTORS_PER_SHARE, test_moving,
                      &shared);
    return carom_threads_succeeded(pass->threads);
}

void carom_sensors_commit_pairs(const carom_sensor_pass *pass) {
    for (uint32_t i = 0; i < pass->threads->count; i++) {
        const carom_raised_list *list = &pass->queue->outboxes[i].list;
        for (size_t k = 0; k < list->count; k++) {
            carom_event_kind kind = list->items[k].event.kind;
            if (kind <= CAROM_EVENT_OVERLAP_BEGIN)
                pass->broad->cache.pairs.items[list->items[k].pair].overlapping =
                    kind == CAROM_EVENT_OVERLAP_BEGIN;
        }
    }
}

typedef struct {
    const carom_sensor_pass *pass;
    uint32_t slot;
} change;

/// Before a tick, the pair of two posed actors is left to the lower id.
static bool is_left_to_other(const change *c, carom_contact_edge edge) {
    const uint32_t both = CAROM_IS_ALIVE | CAROM_IS_ONLY_POSED;
    const carom_actors *actors = c->pass->paths.actors;
    return edge.side && carom_pass_is_tick(c->pass->paths.pass) &&
           carom_is(carom_body_at(actors, c->slot), both) &&
           carom_is(carom_body_at(actors, edge.other), both) &&
           !carom_has_many_pairs(c->pass->broad, edge.other);
}

static void test_changed_pair(void *context, carom_contact_edge edge) {
    const change *c = context;
    const carom_sensor_pass *pass = c->pass;
    if (is_left_to_other(c, edge) ||
        (edge.response != CAROM_OVERLAP && !pass->broad->cache.pairs.items[edge.pair].overlapping))
        return;
    carom_overlap_test test = test_of(pass, 0, c->slot, edge);
    const carom_body *a = carom_body_at(pass->paths.actors, test.a);
    const carom_body *b = carom_body_at(pass->paths.actors, test.b);
    bool overlaps = edge.response == CAROM_OVERLAP && (a->flags & b->flags & CAROM_IS_ALIVE);
    test.raised = &pass->queue->staged;
    test.order = (uint32_t)test.raised->count;
    test.reason = overlaps && ((a->flags | b->flags) & CAROM_IS_TELEPORTED) ? CAROM_END_MOVED
                                                                            : CAROM_END_CHANGED;
    if (overlaps)
        carom_overlap_test_still(&test);
    else
        carom_overlap_end(&test);
    pass->broad->cache.pairs.items[edge.pair].overlapping = test.overlapping;
}

bool carom_sensors_test_changed(const carom_sensor_pass *pass, uint32_t slot) {
    const carom_actors *actors = pass->paths.actors;
    change c = {pass, slot};
    if (!carom_has_many_pairs(pass->broad, slot) ||
        !carom_is(carom_body_at(actors, slot), CAROM_IS_ONLY_POSED) ||
        !carom_visit_surface_pairs(pass->broad, actors, slot, carom_extras_at(actors, slot)->stray,
                                   test_changed_pair, &c)) {
        carom_edges edges = carom_edges_of(&pass->broad->cache, slot);
        for (size_t i = 0; i < edges.count; i++) test_changed_pair(&c, edges.items[i]);
    }
    return carom_threads_succeeded(pass->threads);
}
