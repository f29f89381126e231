// Grouping movers into islands, and moving those in parallel: see islands.h.
#include "base/sort.h"
#include "world/islands/planning.h"

enum { ISLANDS_PER_BATCH = 64, ISLANDS_PER_STAGE = 8 };

bool carom_islands_init(carom_islands *islands, const carom_allocator *allocator,
                        uint32_t threads) {
    *islands =
        (carom_islands){.allocator = allocator,
                        .solvers = carom_allocate(allocator, threads, sizeof(carom_island_solver))};
    islands->threads = islands->solvers ? threads : 0;
    return islands->solvers;
}

void carom_islands_free(carom_islands *islands) {
    const carom_allocator *memory = islands->allocator;
    for (uint32_t i = 0; i < islands->threads; i++) {
        carom_island_solver *s = &islands->solvers[i];
        carom_contact_set_free(&s->set, memory);
        carom_contact_set_free(&s->island.trial, memory);
        carom_huddle_free(&s->huddle, memory);
        carom_jam_free(&s->jam, memory);
        void *blocks[] = {s->events.items,
                          s->plans.items,
                          s->round.items,
                          s->waypoints.items,
                          s->island.disturbed.items,
                          s->island.entered.items,
                          s->island.shoved.items,
                          s->island.shifts.items};
        for (size_t k = 0; k < CAROM_COUNT_OF(blocks); k++) carom_free(memory, blocks[k]);
    }
    void *blocks[] = {islands->solvers, islands->members.items, islands->order.items,
                      islands->ends.items, islands->marked.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) carom_free(memory, blocks[i]);
}

carom_island_solver *carom_solver_for(const carom_planner *planner, uint32_t thread) {
    carom_island_solver *solver = &planner->islands->solvers[thread];
    solver->members = planner->islands->members.items;
    solver->island.worker = &planner->threads->workers[thread];
    solver->island.actors = planner->actors;
    solver->island.pass = planner->pass;
    solver->island.movers = planner->movers;
    return solver;
}

static void enrol(carom_islands *islands, size_t index) {
    islands->members.items[index].grouped = true;
    islands->order.items[islands->order.count++] = (uint32_t)index;
}

/// Whether a blocker is in the claim. If so and it can be blocked in turn, it comes onto the
/// island.
/// `*whole` is cleared when out of memory.
static bool meets(const carom_planner *p, carom_bounds claim, uint32_t slot, bool *whole) {
    const carom_body *body = carom_body_at(p->actors, slot);
    if (!carom_is(body, CAROM_HAS_MOVER)) {
        if (!carom_is(body, CAROM_IS_MOVING) || !carom_pass_is_tick(p->pass))
            return carom_bounds_overlap(claim, carom_body_bounds(body));
        carom_bounds theirs = carom_claim_of(p, slot);
        if (!carom_bounds_overlap(claim, theirs)) return false;
        *whole = carom_add_member(p, slot, theirs);
        if (!*whole) return false;
    }
    uint32_t index = carom_detail_at(p->actors, slot)->mover;
    if (carom_is(body, CAROM_IS_PUSHER))
        return carom_bounds_overlap(claim, p->movers->tracks.items[index].covered);
    if (!carom_bounds_overlap(claim, p->islands->members.items[index].claim)) return false;
    if (!p->islands->members.items[index].grouped) enrol(p->islands, index);
    return true;
}

static bool list_blockers(const carom_planner *p, size_t index) {
    carom_edges edges = carom_edges_of(&p->broad->cache, p->movers->items[index].slot);
    carom_slots *blockers = &p->movers->blockers;
    size_t first = blockers->count;
    bool whole = CAROM_RESERVE(p->movers->allocator, blockers, first + edges.count);
    const carom_bounds claim = p->islands->members.items[index].claim;
    for (size_t i = 0; whole && i < edges.count; i++)
        if (edges.items[i].response == CAROM_BLOCK && meets(p, claim, edges.items[i].other, &whole))
            blockers->items[blockers->count++] = edges.items[i].other;
    p->movers->items[index].first_blocker = first;
    p->movers->items[index].blocker_count = blockers->count - first;
    return whole;
}

static bool has_lower_id(const void *context, const void *a, const void *b) {
    const carom_track *tracks = context;
    return tracks[*(const uint32_t *)a].id < tracks[*(const uint32_t *)b].id;
}

/// Lists the island of a mover. A pusher is an island of its own, and on no other.
static bool flood(const carom_planner *p, size_t first) {
    carom_slots *order = &p->islands->order;
    size_t begin = order->count;
    enrol(p->islands, first);
    for (size_t next = begin; next < order->count && !p->islands->members.items[first].pusher;
         next++)
        if (!list_blockers(p, order->items[next])) return false;
    carom_sort(order->items + begin, order->count - begin, sizeof(uint32_t), has_lower_id,
               p->movers->tracks.items);
    p->islands->ends.items[p->islands->ends.count++] = (uint32_t)order->count;
    return true;
}

/// Whether something that it did not know of could have blocked it.
static bool may_be_wrong(const carom_planner *p, const carom_mover *mover) {
    const carom_body *body = carom_body_at(p->actors, mover->slot);
    return carom_is(body, CAROM_IS_COLLIDABLE | CAROM_IS_SOLID) && !carom_is(body, CAROM_IS_PUSHER);
}

/// Where an island starts in `order`.
static size_t start_of(const carom_islands *islands, size_t island) {
    return island == 0 ? 0 : islands->ends.items[island - 1];
}

/// Each stage runs over several islands, since the code of all three does not fit in the
/// processor's first cache. The thread's own movers go on to `limit` in `order`.
static void move_several(const carom_planner *p, carom_island_solver *solver, size_t begin,
                         size_t end, size_t limit) {
    const carom_islands *islands = p->islands;
    const uint32_t *order = islands->order.items, *ends = islands->ends.items;
    size_t first = start_of(islands, begin), last = ends[end - 1];
    for (size_t k = first; k < last; k++) {
        if (k + 4 <= limit) carom_movers_fetch(p->movers, p->actors, order + k + 1);
        carom_start_member(solver, order[k]);
        carom_triangle_cache_fetch(p->movers->items[order[k]].collider.kept);
    }
    bool jams[ISLANDS_PER_STAGE];
    for (size_t i = begin; i < end; i++) {
        const uint32_t *indices = order + start_of(islands, i);
        jams[i - begin] = carom_move_jam(solver, indices, ends[i] - start_of(islands, i));
        if (!jams[i - begin]) carom_move_island(solver, indices, ends[i] - start_of(islands, i));
    }
    for (size_t i = begin; i < end; i++)
        if (!jams[i - begin])
            carom_finish_island(solver, order + start_of(islands, i),
                                ends[i] - start_of(islands, i));
    for (size_t k = first; k < last; k++) {
        const carom_mover *mover = &p->movers->items[order[k]];
        carom_member *member = &solver->members[order[k]];
        member->grouped = false;
        member->done =
            !carom_proxy_misses(p->broad, mover->slot, mover->reach) &&
            (!may_be_wrong(p, mover) || carom_bounds_enclose(member->claim, mover->reach));
    }
}

static void move_batch(void *context, uint32_t thread, size_t begin, size_t end) {
    const carom_planner *p = context;
    carom_island_solver *solver = carom_solver_for(p, thread);
    for (size_t i = begin; i < end; i += ISLANDS_PER_STAGE)
        move_several(p, solver, i, i + ISLANDS_PER_STAGE < end ? i + ISLANDS_PER_STAGE : end,
                     start_of(p->islands, end));
}

/// Makes room for all that the mover has looked at, and to spare if it must move again, since what
/// it finds there may send it anywhere.
static void widen(const carom_planner *p, const carom_mover *mover, carom_member *member) {
    member->done = !may_be_wrong(p, mover);
    double stride = carom_length(carom_body_at(p->actors, mover->slot)->delta);
    if (!member->done && !carom_bounds_enclose(member->claim, mover->reach))
        member->claim = carom_bounds_union(member->claim, carom_bounds_grown(mover->reach, stride));
    // What is carried or shoved goes on that way, which its own velocity does not show.
    carom_vec borne = mover->plan.borne.end;
    // With its whole claim in its fat box, a mover's blockers do not depend on how fat that is.
    carom_bounds needed = member->done ? mover->reach : member->claim;
    if (carom_proxy_misses(p->broad, mover->slot, needed))
        carom_proxy_move(p->broad, p->actors, p->pass->clock, mover->slot, needed,
                         carom_scale(borne, 1 / p->pass->clock.rate));
}

bool carom_move_islands(const carom_planner *planner, bool pushers) {
    carom_planner p = *planner;
    carom_islands *islands = p.islands;
    if (!CAROM_RESERVE(islands->allocator, &islands->order, p.actors->moving.count) ||
        !CAROM_RESERVE(islands->allocator, &islands->ends, p.actors->moving.count))
        return false;
    for (bool again = true; again && p.broad->move_buffer.count == 0;) {
        islands->order.count = islands->ends.count = p.movers->blockers.count = 0;
        for (size_t i = 0; i < p.movers->count; i++) {
            const carom_member *member = &islands->members.items[i];
            if (!member->done && !member->grouped && member->pusher == pushers && !flood(&p, i))
                return false;
        }
        carom_workers_run(p.threads->pool, islands->ends.count, ISLANDS_PER_BATCH, move_batch, &p);
        if (!carom_threads_succeeded(p.threads)) return false;
        again = false;
        for (size_t i = 0; i < islands->order.count; i++) {
            carom_member *member = &islands->members.items[islands->order.items[i]];
            if (!member->done) widen(&p, &p.movers->items[islands->order.items[i]], member);
            again |= !member->done;
        }
    }
    return true;
}
