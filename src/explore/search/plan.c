// Chooses the search's next visits.
#include "explore/search/search.h"

enum {
    // As many visits are under way as can be, while they are still led by what the others found.
    LEAST_UNDER_WAY = 8,
    CELLS_PER_VISIT = 100,
    // While a target is missing, a share of them goes after it.
    VISITS_PER_PURSUIT = 3,
    ADVANCES_A_PURSUIT = 3,
    LOTS = 10,

    // A game has been searched once each cell has come to that stage, and it has been so long since
    // anything new: half as long again as it took to find, and longer if a target is still missing.
    LEAST_STAGE = CAROM_AIRBORNE_STAGE + 1,
    LEAST_QUIET_TICKS = 15000,
    MISSING_TARGET_FACTOR = 4,
    ALTERNATIVE_PERIOD = 3, ///< Of a cell's visits, one in this many goes by its other way in.
};

static void copy_gaps(carom_search *search, carom_visit *visit) {
    size_t count = search->archive.rules->targets.count;
    if (!visit->gaps) visit->gaps = carom_allocate(NULL, count, sizeof *visit->gaps);
    if (!visit->gaps) {
        search->archive.failed = true;
        carom_search_stop(search, CAROM_SEARCH_OUT_OF_MEMORY);
        return;
    }
    for (size_t i = 0; i < count && visit->gaps_version != search->pursuits_version; i++)
        visit->gaps[i] = search->pursuits[i].touched ? -1 : search->pursuits[i].gap;
    visit->gaps_version = search->pursuits_version;
}

/// A visit that is `extra` leaves its cell where it is in the queues.
static carom_visit *plan(carom_search *search, uint32_t index, uint8_t stage, bool extra) {
    carom_visit *visit = carom_search_visit(search, search->planned++);
    uint64_t random = carom_hash_word(search->crew->def->seed, 0);
    *visit = (carom_visit){index,
                           .stage = stage,
                           .extra = extra,
                           .random = carom_hash_word(random, ++search->visit_count),
                           .known = search->archive.cells.count,
                           .gaps = visit->gaps,
                           .gaps_version = visit->gaps_version,
                           .actions = visit->actions,
                           .marks = visit->marks};
    visit->actions.count = visit->marks.count = 0;
    copy_gaps(search, visit);
    if (index == CAROM_NO_CELL) return visit;
    const carom_cell *cell = carom_cell_at(&search->archive, index);
    bool varies = !cell->airborne && carom_random_word(&visit->random) % ALTERNATIVE_PERIOD == 0;
    visit->trajectory = varies ? cell->alternative : cell->trajectory;
    visit->origin = cell->origin;
    visit->feet = cell->feet;
    visit->arrivals = cell->arrivals;
    visit->airborne = cell->airborne;
    visit->notes = cell->notes;
    visit->floor = cell->floor;
    return visit;
}

void carom_search_plan_first(carom_search *search) {
    uint32_t *root = &plan(search, CAROM_NO_CELL, 0, true)->trajectory;
    for (size_t i = 0; search->prefix && i < search->prefix->count; i++)
        *root = carom_archive_extend(&search->archive, *root, search->prefix->items[i], 0);
}

/// Of the cells that wait; and with `or_under_way`, of those that are being visited.
static uint8_t lowest_stage(const carom_search *search, bool or_under_way) {
    for (uint8_t stage = 0; stage <= CAROM_LAST_STAGE; stage++) {
        const carom_cell_queue *queue = &search->queues[stage];
        if (queue->taken < queue->cells.count || (or_under_way && queue->under_way > 0))
            return stage;
    }
    return CAROM_NO_STAGE;
}

static bool misses_a_target(const carom_search *search) {
    return search->reached < search->required && search->refuge_count == 0;
}

/// Sends a visit to where a missing target has been nearest. They take turns.
static bool plan_pursuit(carom_search *search) {
    size_t count = search->archive.rules->targets.count;
    uint64_t first = carom_hash_word(search->visit_count, 0);
    for (size_t i = 0; i < count; i++) {
        const carom_pursuit *pursuit = &search->pursuits[(first + i) % count];
        if (!pursuit->touched && pursuit->cell != CAROM_NO_CELL)
            return plan(search, pursuit->cell, 0, true);
    }
    return false;
}

/// Sends a visit to a cell that takes long to get to: the slowest of a few that are drawn by lot.
static bool plan_advance(carom_search *search) {
    const carom_archive *archive = &search->archive;
    uint64_t random = carom_hash_word(search->visit_count, search->crew->def->seed);
    uint32_t farthest = CAROM_NO_CELL, most = 0;
    for (int lot = 0; lot < LOTS; lot++) {
        uint32_t index = (uint32_t)(carom_random_word(&random) % archive->cells.count);
        if (carom_cell_at(archive, index)->airborne) index = carom_cell_at(archive, index)->origin;
        if (index == CAROM_NO_CELL) continue;
        uint32_t ticks =
            carom_trajectory_at(archive, carom_cell_at(archive, index)->trajectory)->ticks;
        if (ticks >= most) farthest = index, most = ticks;
    }
    return farthest != CAROM_NO_CELL && plan(search, farthest, 0, true);
}

static bool plan_from_queue(carom_search *search, uint8_t stage) {
    carom_cell_queue *queue = &search->queues[stage];
    if (queue->taken == queue->cells.count) return false;
    plan(search, queue->cells.items[queue->taken++], stage, false)->queue = stage;
    queue->under_way++;
    if (2 * queue->taken >= queue->cells.count) {
        CAROM_DROP_FIRST(&queue->cells, queue->taken);
        queue->taken = 0;
    }
    return true;
}

static bool has_room(const carom_search *search) {
    return search->planned - search->merged <
           LEAST_UNDER_WAY + search->archive.cells.count / CELLS_PER_VISIT;
}

/// A stage waits until those before it are over. Walks cannot learn from each other, so all go at
/// once.
static bool plan_in_level(carom_search *search) {
    uint8_t stage = lowest_stage(search, true);
    return stage != CAROM_NO_STAGE && (stage == 0 || has_room(search)) &&
           plan_from_queue(search, stage);
}

static bool plan_in_game(carom_search *search) {
    uint8_t stage = lowest_stage(search, false);
    uint64_t quiet = LEAST_QUIET_TICKS + search->last_news / 2;
    if (misses_a_target(search)) quiet *= MISSING_TARGET_FACTOR;
    if (stage == CAROM_NO_STAGE || !has_room(search) ||
        (stage >= LEAST_STAGE && search->ticks - search->last_news >= quiet))
        return false;
    if (misses_a_target(search) && search->visit_count % VISITS_PER_PURSUIT == 0 &&
        (search->visit_count / VISITS_PER_PURSUIT % ADVANCES_A_PURSUIT == 0 ? plan_pursuit(search)
                                                                            : plan_advance(search)))
        return true;
    return plan_from_queue(search, stage);
}

static bool plan_one(carom_search *search) {
    if (search->attacks.count == 0)
        return search->archive.rules->key_count > 0 ? plan_in_game(search) : plan_in_level(search);
    carom_attack attack = search->attacks.items[--search->attacks.count];
    plan(search, attack.cell, attack.stage, true)->attack = true;
    return true;
}

void carom_search_plan(carom_search *search) {
    while (!search->over && search->planned - search->merged < CAROM_PIPELINE_DEPTH &&
           plan_one(search))
        continue;
}
