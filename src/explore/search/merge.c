// Reads a visit's log into the archive. A trajectory is made only for a mark that is worth keeping.
#include "explore/search/search.h"

enum {
    ALTERNATIVE_ODDS = 8,    ///< One arrival in this many becomes a cell's alternative way in.
    ALTERNATIVE_SLACK = 600, ///< Ticks by which that may pass twice the quickest.
    CELLS_PER_NEWS = 32,
};

typedef struct {
    carom_search *search;
    const carom_visit *visit;
    uint32_t node, actions; ///< The trajectory through so many of the log's actions.
    uint32_t stood;         ///< The cell that it last stood in, or CAROM_NO_CELL.
} reader;

static uint32_t ticks_at(const reader *r, uint32_t into_play) {
    return carom_trajectory_at(&r->search->archive, r->visit->trajectory)->ticks + into_play;
}

static uint32_t trajectory_to(reader *r, const carom_mark *mark) {
    carom_archive *archive = &r->search->archive;
    const carom_logged_action *log = r->visit->actions.items;
    for (; r->actions + 1 < mark->actions; r->actions++)
        r->node = carom_archive_extend(archive, r->node, log[r->actions].action,
                                       ticks_at(r, log[r->actions + 1].began));
    if (r->actions == mark->actions) return r->node;
    carom_action last = log[r->actions].action;
    if (archive->rules->key_count > 0) last.ticks = mark->ticks - log[r->actions].began;
    return carom_archive_extend(archive, r->node, last, ticks_at(r, mark->ticks));
}

static bool is_quicker(const reader *r, const carom_mark *mark, uint32_t trajectory) {
    return ticks_at(r, mark->ticks) < carom_trajectory_at(&r->search->archive, trajectory)->ticks;
}

/// A game may have more to it than a cell tells, so it keeps better and other ways in. A level's
/// cell keeps its first, since that is the one that ends at its `feet`.
static void improve(reader *r, const carom_mark *mark, uint32_t index) {
    carom_archive *archive = &r->search->archive;
    carom_cell *cell = carom_cell_at(archive, index);
    uint32_t best = carom_trajectory_at(archive, cell->trajectory)->ticks;
    uint32_t ticks = ticks_at(r, mark->ticks);
    if (ticks + ticks / 8 < best) {
        cell->trajectory = trajectory_to(r, mark);
        cell->origin = r->stood;
    } else if (!cell->airborne && ticks <= 2 * best + ALTERNATIVE_SLACK &&
               carom_hash_word(r->visit->random, mark->ticks) % ALTERNATIVE_ODDS == 0) {
        cell->alternative = trajectory_to(r, mark);
    }
}

static void add_cell(reader *r, const carom_mark *mark, uint32_t index) {
    carom_search *search = r->search;
    carom_cell *cell = carom_cell_at(&search->archive, index);
    cell->trajectory = cell->alternative = trajectory_to(r, mark);
    cell->origin = r->stood;
    carom_search_enqueue(search, index, cell->airborne ? CAROM_AIRBORNE_STAGE : 0);
    size_t states = search->states.count;
    if (!carom_map_put(&search->states, mark->value, 0, 1)) search->archive.failed = true;
    if (search->states.count > states) search->last_news = search->ticks;
    // Slivers of floor along walls and edges trickle in for ever, so it takes some to be news.
    if (index >= search->cells_at_news + search->cells_at_news / CELLS_PER_NEWS) {
        search->cells_at_news = index + 1;
        search->last_news = search->ticks;
    }
    if (search->start == CAROM_NO_CELL && !cell->airborne) search->start = cell->place;
}

static void arrive(reader *r, const carom_mark *mark) {
    carom_search *search = r->search;
    carom_archive *archive = &search->archive;
    size_t count = archive->cells.count;
    bool airborne = mark->kind == CAROM_MARK_FLY;
    uint32_t index =
        carom_archive_enter(archive, mark->position, airborne, mark->passing, mark->value);
    if (index == CAROM_NO_CELL) return;
    if (index == count)
        add_cell(r, mark, index);
    else if (archive->rules->key_count > 0)
        improve(r, mark, index);
    if (airborne) return;
    if (carom_cell_at(archive, index)->arrivals < UINT16_MAX)
        carom_cell_at(archive, index)->arrivals++;
    // Two flights through one cell may go different ways, so links pass over the air.
    if (r->stood != CAROM_NO_CELL) carom_archive_link(archive, r->stood, index);
    r->stood = index;
    for (size_t i = 0; i < search->refuge_count; i++)
        if (carom_archive_same_place(archive, search->refuges[i], mark->position, false))
            carom_search_stop(search, CAROM_SEARCH_ESCAPED);
}

static void note_exit(const reader *r) {
    if (r->stood != CAROM_NO_CELL) carom_cell_at(&r->search->archive, r->stood)->has_exit = true;
    if (r->search->refuge_count > 0) carom_search_stop(r->search, CAROM_SEARCH_ESCAPED);
}

static void touch(reader *r, const carom_mark *mark) {
    carom_pursuit *pursuit = &r->search->pursuits[mark->value];
    const carom_target *target = &r->search->archive.rules->targets.items[mark->value];
    if (!target->avoid) note_exit(r);
    if (!pursuit->touched) {
        r->search->last_news = r->search->ticks;
        r->search->reached += target->required;
        r->search->pursuits_version++;
    }
    if (!pursuit->touched || is_quicker(r, mark, pursuit->trajectory))
        *pursuit = (carom_pursuit){trajectory_to(r, mark), true, .from = mark->position};
}

static void approach(const reader *r, const carom_mark *mark) {
    carom_pursuit *pursuit = &r->search->pursuits[mark->value];
    if (pursuit->touched || mark->gap >= pursuit->gap) return;
    *pursuit = (carom_pursuit){.gap = mark->gap, .from = mark->position, .cell = r->stood};
    r->search->pursuits_version++;
}

static uint64_t hash_place(uint64_t hash, carom_vec point, double cell) {
    carom_square_index square = carom_square_at(point, cell);
    hash = carom_hash_word(carom_hash_word(hash, (uint64_t)square.x), (uint64_t)square.z);
    return carom_hash_number(hash, round(point.y / cell));
}

static void note_incident(reader *r, const carom_mark *mark, carom_finding_kind kind) {
    carom_search *search = r->search;
    double cell = search->archive.rules->cell;
    uint64_t here = hash_place(mark->value, mark->position, cell);
    uint64_t there = hash_place(kind, mark->drop, cell);
    size_t index = carom_map_get(&search->incident_index, here, there);
    if (index && !is_quicker(r, mark, search->incidents.items[index - 1].trajectory)) return;
    carom_incident incident = {kind,
                               mark->value,
                               .trajectory = trajectory_to(r, mark),
                               .ticks = ticks_at(r, mark->ticks),
                               .position = mark->position,
                               .drop = mark->drop,
                               .exit = mark->exit};
    if (index)
        search->incidents.items[index - 1] = incident;
    else if (!CAROM_APPEND(NULL, &search->incidents, incident) ||
             !carom_map_put(&search->incident_index, here, there, search->incidents.count))
        search->archive.failed = true;
}

void carom_search_merge(carom_search *search, const carom_visit *visit) {
    uint32_t home = visit->airborne ? visit->origin : visit->cell;
    reader r = {search, visit, .stood = home};
    for (size_t i = 0; i < visit->marks.count; i++) {
        const carom_mark *mark = &visit->marks.items[i];
        switch (mark->kind) {
        case CAROM_MARK_RETURN:
            r = (reader){search, visit, visit->trajectory, mark->actions, home};
            break;
        case CAROM_MARK_STAND:
        case CAROM_MARK_FLY: arrive(&r, mark); break;
        case CAROM_MARK_TOUCH: touch(&r, mark); break;
        case CAROM_MARK_NEAR: approach(&r, mark); break;
        case CAROM_MARK_FALL: note_incident(&r, mark, CAROM_FINDING_FALL); break;
        case CAROM_MARK_BREAK: note_incident(&r, mark, CAROM_FINDING_BROKEN); break;
        case CAROM_MARK_END: note_exit(&r); break;
        }
    }
}
