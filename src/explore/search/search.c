#include "explore/search/search.h"
#include "base/error.h"
#include "explore/archive/traps.h"
#include "platform/interrupt.h"

enum {
    VISITS_A_REPORT = 16,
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

void carom_search_report(const carom_search *search, bool proving) {
    const carom_explore_def *def = search->crew->def;
    carom_explore_progress progress = {search->ticks, search->archive.place_count, search->reached,
                                       search->required, proving};
    if (def->progress && search->refuge_count == 0) def->progress(def->progress_context, progress);
}

static void make_visit(void *context, uint32_t worker, uint64_t number) {
    carom_search *search = context;
    // Each play that hangs costs a whole time limit, and one is enough to report.
    if (search->over || search->hung || carom_interrupted()) return;
    carom_visit *visit = carom_search_visit(search, number);
    carom_player *player = carom_crew_player(search->crew, worker);
    visit->failed = !player;
    if (player) player->visit(player, &search->archive, visit);
    if (visit->hung) search->hung = true;
}

static void merge(carom_search *search, const carom_visit *visit) {
    if (visit->cell != CAROM_NO_CELL && !visit->hung &&
        search->ticks + visit->ticks > budget(search)) {
        carom_search_stop(search, CAROM_SEARCH_OUT_OF_TICKS);
        return;
    }
    search->ticks += visit->ticks;
    search->archive.failed |= visit->failed;
    carom_search_merge(search, visit);
    if (visit->extra) return;
    search->queues[visit->queue].under_way--;
    carom_cell_at(&search->archive, visit->cell)->notes = visit->notes;
    carom_cell_at(&search->archive, visit->cell)->floor = visit->floor;
    carom_search_enqueue(search, visit->cell, visit->stage);
}

static void check_limits(carom_search *search) {
    if (search->states.count > MOST_STATES &&
        search->states.count > search->ticks / LEAST_TICKS_A_STATE)
        carom_search_stop(search, CAROM_SEARCH_RESTLESS);
    size_t bytes = carom_archive_bytes(&search->archive) +
                   search->incidents.count * 4 * sizeof(carom_incident);
    if (bytes > search->crew->def->memory / 2 || search->archive.failed)
        carom_search_stop(search, CAROM_SEARCH_OUT_OF_MEMORY);
}

static uint64_t take_in(void *context, uint64_t number) {
    carom_search *search = context;
    const carom_visit *visit = carom_search_visit(search, number);
    if (carom_interrupted()) carom_search_stop(search, CAROM_SEARCH_INTERRUPTED);
    if (!search->over) merge(search, visit);
    if (visit->hung) carom_search_stop(search, CAROM_SEARCH_HUNG);
    check_limits(search);
    if (++search->merged % VISITS_A_REPORT == 0) carom_search_report(search, false);
    carom_search_plan(search);
    return search->planned;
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
        carom_cell_at(&search->archive, i)->suspect = !carom_cell_at(&search->archive, i)->airborne;
    return true;
}

/// A level's cell has one systematic attack and then random ones. A game's set has one long wait.
static bool queue_attacks(carom_search *search) {
    const carom_archive *archive = &search->archive;
    size_t count = search->archive.cells.count;
    uint32_t *sizes = carom_allocate(NULL, count, sizeof *sizes);
    bool *has_waited = carom_allocate(NULL, count, sizeof *has_waited), whole = sizes && has_waited;
    for (size_t i = 0; i < count && whole; i++)
        sizes[search->sets[i]] += carom_cell_at(archive, i)->suspect;
    for (uint32_t i = 0; i < count && whole; i++) {
        if (!carom_cell_at(archive, i)->suspect || carom_cell_at(archive, i)->attacked) continue;
        carom_cell_at(archive, i)->attacked = true;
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
    search->visits = carom_allocate(NULL, CAROM_PIPELINE_DEPTH, sizeof *search->visits);
    if (search->archive.failed || !search->pursuits || !search->visits) return false;
    for (size_t i = 0; i < rules->targets.count; i++) {
        search->pursuits[i] = (carom_pursuit){.gap = INFINITY, .cell = CAROM_NO_CELL};
        search->required += rules->targets.items[i].required;
    }
    search->pursuits_version = 1;
    carom_crew_forget(search->crew);
    carom_search_plan_first(search);
    return true;
}

carom_status carom_search_run(carom_search *search, carom_error *error) {
    const carom_crew *crew = search->crew;
    carom_pipeline_def pipeline = {search, make_visit, take_in};
    bool whole = begin(search);
    while (whole && search->planned > 0) {
        carom_pipeline_run(crew->threads, crew->def->jobs, &pipeline, search->planned);
        search->planned = search->merged = 0;
        whole = !search->archive.failed && find_suspects(search) &&
                (search->over || queue_attacks(search));
        if (whole) carom_search_plan(search);
    }
    return whole ? CAROM_OK : CAROM_FAIL_MEMORY(error);
}

void carom_search_free(carom_search *search) {
    carom_archive_close(&search->archive);
    for (size_t i = 0; search->visits && i < CAROM_PIPELINE_DEPTH; i++) {
        CAROM_RELEASE(NULL, &search->visits[i].actions);
        CAROM_RELEASE(NULL, &search->visits[i].marks);
        carom_free(NULL, search->visits[i].gaps);
    }
    for (size_t i = 0; i <= CAROM_LAST_STAGE; i++) CAROM_RELEASE(NULL, &search->queues[i].cells);
    carom_free(NULL, search->visits);
    CAROM_RELEASE(NULL, &search->attacks);
    CAROM_RELEASE(NULL, &search->incidents);
    carom_map_clear(&search->incident_index);
    carom_map_clear(&search->states);
    carom_free(NULL, search->pursuits);
    carom_free(NULL, search->sets);
    carom_free(NULL, search->in_main);
}
