#include "explore/search/search.h"
#include "base/error.h"
#include "explore/archive/traps.h"
#include "platform/interrupt.h"

enum {
    // A round is as large as it can be and still be led by what the last one found.
    LEAST_ROUND = 8,
    MOST_ROUND = 2048,
    CELLS_PER_VISIT = 100,
    // While a target is missing, a share of each round goes after it.
    VISITS_PER_PURSUIT = 3,
    ADVANCES_A_PURSUIT = 3,
    LOTS = 10,

    // A game has been searched once each cell has come to that stage, and it has been so long since
    // anything new: half as long again as it took to find, and longer if a target is still missing.
    LEAST_STAGE = CAROM_AIRBORNE_STAGE + 1,
    LEAST_QUIET_TICKS = 15000,
    MISSING_TARGET_FACTOR = 4,
    ALTERNATIVE_PERIOD = 3, ///< Of a cell's visits, one in this many goes by its other way in.

    ATTACKS_ON_A_SET = 24, ///< At least. Each of its cells gets some.
    MOST_STATES = 1000,    ///< Past this many, a state is restless if it changes every few ticks.
    LEAST_TICKS_A_STATE = 20,

    BASE_BUDGET = 500000,
    BUDGET_PER_PLACE = 5000,
};

static bool has_keys(const carom_search *search) {
    return search->archive.rules->key_count > 0;
}

/// Neither a state that counts up for ever nor a flight up out of the level makes it endless.
static uint64_t budget(const carom_search *search) {
    enum { MOST_PLACES_A_SQUARE = 16, MOST_STATES_COUNTED = 8 };
    if (search->crew->def->ticks && search->refuge_count == 0) return search->crew->def->ticks;
    size_t places = search->archive.place_count, states = search->states.count;
    if (places > MOST_PLACES_A_SQUARE * search->archive.squares.count)
        places = MOST_PLACES_A_SQUARE * search->archive.squares.count;
    if (states > MOST_STATES_COUNTED) states = MOST_STATES_COUNTED;
    return BASE_BUDGET + (uint64_t)BUDGET_PER_PLACE * places * states;
}

static carom_explore_progress progress_of(const carom_search *search) {
    const carom_rules *rules = search->archive.rules;
    carom_explore_progress progress = {search->ticks, search->archive.place_count,
                                       .proving = false};
    for (size_t i = 0; i < rules->targets.count; i++) {
        progress.required += rules->targets.items[i].required;
        progress.reached += rules->targets.items[i].required && search->pursuits[i].touched;
    }
    return progress;
}

void carom_search_report(const carom_search *search, bool proving) {
    const carom_explore_def *def = search->crew->def;
    if (!def->progress || search->refuge_count > 0) return;
    carom_explore_progress progress = progress_of(search);
    progress.proving = proving;
    def->progress(def->progress_context, progress);
}

/// A visit that is `extra` leaves its cell where it is in the queues.
static void plan(carom_search *search, uint32_t index, uint8_t stage, bool extra) {
    carom_visit *visit = &search->visits.items[search->visits.count++];
    uint64_t random = carom_hash_word(search->crew->def->seed, 0);
    *visit = (carom_visit){index,
                           .stage = stage,
                           .extra = extra,
                           .random = carom_hash_word(random, ++search->visit_count),
                           .pursuits = search->pursuits,
                           .actions = visit->actions,
                           .marks = visit->marks};
    visit->actions.count = visit->marks.count = 0;
    if (index == CAROM_NO_CELL) return;
    const carom_cell *cell = &search->archive.cells.items[index];
    bool varies = !cell->airborne && carom_random_word(&visit->random) % ALTERNATIVE_PERIOD == 0;
    visit->trajectory = varies ? cell->alternative : cell->trajectory;
    visit->origin = cell->origin;
    visit->notes = cell->notes;
    visit->floor = cell->floor;
}

static uint8_t lowest_stage(const carom_search *search) {
    for (uint8_t stage = 0; stage <= CAROM_LAST_STAGE; stage++)
        if (search->queues[stage].taken < search->queues[stage].cells.count) return stage;
    return CAROM_NO_STAGE;
}

static bool misses_a_target(const carom_search *search) {
    carom_explore_progress progress = progress_of(search);
    return progress.reached < progress.required && search->refuge_count == 0;
}

static bool is_searched(const carom_search *search) {
    uint8_t stage = lowest_stage(search);
    if (stage == CAROM_NO_STAGE || !has_keys(search)) return stage == CAROM_NO_STAGE;
    uint64_t quiet = LEAST_QUIET_TICKS + search->last_news / 2;
    if (misses_a_target(search)) quiet *= MISSING_TARGET_FACTOR;
    return stage >= LEAST_STAGE && search->ticks - search->last_news >= quiet;
}

/// Sends a visit to where a missing target has been nearest. They take turns.
static void plan_pursuit(carom_search *search) {
    size_t count = search->archive.rules->targets.count;
    uint64_t first = carom_hash_word(search->visit_count, 0);
    for (size_t i = 0; i < count; i++) {
        const carom_pursuit *pursuit = &search->pursuits[(first + i) % count];
        if (pursuit->touched || pursuit->cell == CAROM_NO_CELL) continue;
        plan(search, pursuit->cell, 0, true);
        return;
    }
}

/// Sends a visit to a cell that takes long to get to: the slowest of a few that are drawn by lot.
static void plan_advance(carom_search *search) {
    const carom_archive *archive = &search->archive;
    uint64_t random = carom_hash_word(search->visit_count, search->crew->def->seed);
    uint32_t farthest = CAROM_NO_CELL, most = 0;
    for (int lot = 0; lot < LOTS; lot++) {
        uint32_t index = (uint32_t)(carom_random_word(&random) % archive->cells.count);
        if (archive->cells.items[index].airborne) index = archive->cells.items[index].origin;
        if (index == CAROM_NO_CELL) continue;
        uint32_t ticks = archive->trajectories.items[archive->cells.items[index].trajectory].ticks;
        if (ticks >= most) farthest = index, most = ticks;
    }
    if (farthest != CAROM_NO_CELL) plan(search, farthest, 0, true);
}

static void plan_round(carom_search *search) {
    size_t size = LEAST_ROUND + search->archive.cells.count / CELLS_PER_VISIT;
    // A level's walks cannot learn from each other, so all that wait go at once.
    if (size > MOST_ROUND || (!has_keys(search) && lowest_stage(search) == 0)) size = MOST_ROUND;
    bool pursues = has_keys(search) && misses_a_target(search);
    for (size_t i = 0; pursues && i < size / VISITS_PER_PURSUIT; i++) {
        if (i % ADVANCES_A_PURSUIT == 0)
            plan_pursuit(search);
        else
            plan_advance(search);
    }
    for (uint8_t stage;
         search->visits.count < size && (stage = lowest_stage(search)) != CAROM_NO_STAGE;) {
        carom_cell_queue *queue = &search->queues[stage];
        while (search->visits.count < size && queue->taken < queue->cells.count)
            plan(search, queue->cells.items[queue->taken++], stage, false);
        if (2 * queue->taken >= queue->cells.count) {
            CAROM_DROP_FIRST(&queue->cells, queue->taken);
            queue->taken = 0;
        }
        if (!has_keys(search)) break;
    }
}

static void plan_attacks(carom_search *search) {
    while (search->attacks.count > 0 && search->visits.count < MOST_ROUND / 8) {
        carom_attack attack = search->attacks.items[--search->attacks.count];
        plan(search, attack.cell, attack.stage, true);
        search->visits.items[search->visits.count - 1].attack = true;
    }
}

static void make_visit(void *context, carom_player *player, size_t index) {
    carom_search *search = context;
    // Each play that hangs costs a whole time limit, and one is enough to report.
    if (search->hung || carom_interrupted()) return;
    player->visit(player, &search->archive, &search->visits.items[index]);
    if (search->visits.items[index].hung) search->hung = true;
}

static void take_in(carom_search *search, const carom_visit *visit) {
    if (visit->cell != CAROM_NO_CELL && !visit->hung &&
        search->ticks + visit->ticks > budget(search)) {
        carom_search_stop(search, CAROM_SEARCH_OUT_OF_TICKS);
        return;
    }
    search->ticks += visit->ticks;
    search->archive.failed |= visit->failed;
    carom_search_merge(search, visit);
    if (visit->cell == CAROM_NO_CELL || visit->extra) return;
    search->archive.cells.items[visit->cell].notes = visit->notes;
    search->archive.cells.items[visit->cell].floor = visit->floor;
    carom_search_enqueue(search, visit->cell, visit->stage);
}

static void play_round(carom_search *search) {
    search->archive.failed |=
        !carom_crew_run(search->crew, search->visits.count, make_visit, search);
    if (carom_interrupted()) carom_search_stop(search, CAROM_SEARCH_INTERRUPTED);
    for (size_t i = 0; i < search->visits.count && !search->over; i++)
        take_in(search, &search->visits.items[i]);
    search->visits.count = 0;
    if (search->hung) carom_search_stop(search, CAROM_SEARCH_HUNG);
    if (search->states.count > MOST_STATES &&
        search->states.count > search->ticks / LEAST_TICKS_A_STATE)
        carom_search_stop(search, CAROM_SEARCH_RESTLESS);
    size_t bytes = carom_archive_bytes(&search->archive) +
                   search->incidents.count * 4 * sizeof(carom_incident);
    if (bytes > search->crew->def->memory / 2)
        carom_search_stop(search, CAROM_SEARCH_OUT_OF_MEMORY);
    carom_search_report(search, false);
}

/// In a search for a way out, all that has been reached is one closed set.
static bool find_suspects(carom_search *search) {
    size_t count = search->archive.cells.count;
    carom_free(NULL, search->sets);
    carom_free(NULL, search->in_main);
    search->sets = carom_allocate(NULL, count, sizeof *search->sets);
    search->in_main = carom_allocate(NULL, count, sizeof *search->in_main);
    if (!search->sets || !search->in_main) return false;
    if (search->refuge_count == 0)
        return carom_find_closed_sets(&search->archive, search->start, search->sets,
                                      search->in_main);
    for (size_t i = 0; i < count; i++)
        search->archive.cells.items[i].suspect = !search->archive.cells.items[i].airborne;
    return true;
}

/// A level's cell has one systematic attack and then random ones. A game's set has one long wait.
static bool queue_attacks(carom_search *search) {
    carom_cell *cells = search->archive.cells.items;
    size_t count = search->archive.cells.count;
    uint32_t *sizes = carom_allocate(NULL, count, sizeof *sizes);
    bool *has_waited = carom_allocate(NULL, count, sizeof *has_waited), whole = sizes && has_waited;
    for (size_t i = 0; i < count && whole; i++) sizes[search->sets[i]] += cells[i].suspect;
    for (uint32_t i = 0; i < count && whole; i++) {
        if (!cells[i].suspect || cells[i].attacked) continue;
        cells[i].attacked = true;
        uint32_t set = search->sets[i], first = has_keys(search) && has_waited[set];
        has_waited[set] = true;
        for (uint32_t stage = first; stage <= 1 + ATTACKS_ON_A_SET / sizes[set] && whole; stage++)
            whole = CAROM_APPEND(NULL, &search->attacks, (carom_attack){i, (uint8_t)stage});
    }
    carom_free(NULL, sizes);
    carom_free(NULL, has_waited);
    return whole;
}

static bool begin(carom_search *search) {
    const carom_rules *rules = search->crew->def->rules;
    carom_archive_open(&search->archive, rules, search->crew->still);
    search->start = CAROM_NO_CELL;
    search->pursuits = carom_allocate(NULL, rules->targets.count, sizeof *search->pursuits);
    if (search->archive.failed || !search->pursuits ||
        !CAROM_RESERVE_ZEROED(NULL, &search->visits, MOST_ROUND))
        return false;
    for (size_t i = 0; i < rules->targets.count; i++)
        search->pursuits[i] = (carom_pursuit){.gap = INFINITY, .cell = CAROM_NO_CELL};
    carom_crew_forget(search->crew);
    plan(search, CAROM_NO_CELL, 0, true);
    uint32_t *root = &search->visits.items[0].trajectory;
    for (size_t i = 0; search->prefix && i < search->prefix->count; i++)
        *root = carom_archive_extend(&search->archive, *root, search->prefix->items[i], 0);
    return true;
}

carom_status carom_search_run(carom_search *search, carom_error *error) {
    bool whole = begin(search);
    while (whole && !search->archive.failed) {
        play_round(search);
        if (!search->over && search->attacks.count == 0 && !is_searched(search)) {
            plan_round(search);
            continue;
        }
        if (search->over || search->attacks.count == 0) whole = find_suspects(search);
        if (search->over || !whole) break;
        if (search->attacks.count == 0) whole = queue_attacks(search);
        if (search->attacks.count == 0) break;
        plan_attacks(search);
    }
    return whole && !search->archive.failed ? CAROM_OK : CAROM_FAIL_MEMORY(error);
}

void carom_search_free(carom_search *search) {
    carom_archive_close(&search->archive);
    for (size_t i = 0; i < search->visits.capacity; i++) {
        CAROM_RELEASE(NULL, &search->visits.items[i].actions);
        CAROM_RELEASE(NULL, &search->visits.items[i].marks);
    }
    for (size_t i = 0; i <= CAROM_LAST_STAGE; i++) CAROM_RELEASE(NULL, &search->queues[i].cells);
    CAROM_RELEASE(NULL, &search->visits);
    CAROM_RELEASE(NULL, &search->attacks);
    CAROM_RELEASE(NULL, &search->incidents);
    carom_map_clear(&search->incident_index);
    carom_map_clear(&search->states);
    carom_free(NULL, search->pursuits);
    carom_free(NULL, search->sets);
    carom_free(NULL, search->in_main);
}
