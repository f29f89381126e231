#include "explore/archive/archive.h"
#include "math/linear.h"

void carom_archive_open(carom_archive *archive, const carom_rules *rules, carom_world *still) {
    *archive = (carom_archive){rules, still, .failed = false};
    archive->failed = !CAROM_APPEND(NULL, &archive->trajectories, (carom_trajectory){0});
}

void carom_archive_close(carom_archive *archive) {
    CAROM_RELEASE(NULL, &archive->cells);
    CAROM_RELEASE(NULL, &archive->links);
    CAROM_RELEASE(NULL, &archive->trajectories);
    carom_map_clear(&archive->squares);
}

size_t carom_archive_bytes(const carom_archive *archive) {
    enum { WORKING_BYTES = 64 }; // For each cell: queues, finding traps, and the map.
    return archive->cells.count * (sizeof(carom_cell) + WORKING_BYTES) +
           archive->links.count * (sizeof(carom_link) + sizeof(uint32_t)) +
           archive->trajectories.count * sizeof(carom_trajectory) +
           archive->squares.capacity * sizeof(carom_map_slot) * 3 / 2;
}

double carom_place_height(const carom_rules *rules, bool airborne) {
    const double least = 0.1;
    if (airborne) return rules->cell / 2;
    // A level's search keeps one way into a place, so a ledge must not pass for the floor by it.
    return carom_most(
        rules->key_count ? carom_least(rules->cell, rules->size.y) / 2 : rules->step_height, least);
}

static bool is_same_floor(const carom_archive *archive, carom_vec a, carom_vec b, bool airborne) {
    const carom_rules *rules = archive->rules;
    if (fabs(a.y - b.y) > carom_place_height(rules, airborne)) return false;
    // The actor keeps half its width from each side of a wall.
    if (carom_level_distance(a, b) < 0.9 * carom_least(rules->size.x, rules->size.z)) return true;
    double knee = carom_least(rules->step_height + 0.1, rules->size.y / 2);
    return !carom_probe(archive->still, rules, (carom_actor){0}, NULL, carom_raised_by(a, knee),
                        carom_raised_by(b, knee), NULL);
}

bool carom_archive_same_place(const carom_archive *archive, carom_vec a, carom_vec b,
                              bool airborne) {
    carom_square_index one = carom_square_at(a, archive->rules->cell);
    carom_square_index other = carom_square_at(b, archive->rules->cell);
    return one.x == other.x && one.z == other.z && is_same_floor(archive, a, b, airborne);
}

static uint32_t first_place(const carom_archive *archive, carom_square_index square) {
    return (uint32_t)(carom_map_get(&archive->squares, (uint64_t)square.x, (uint64_t)square.z) - 1);
}

uint32_t carom_archive_near(const carom_archive *archive, carom_vec point, double height,
                            bool clear) {
    uint32_t place = first_place(archive, carom_square_at(point, archive->rules->cell));
    for (; place != CAROM_NO_CELL; place = archive->cells.items[place].next_place) {
        const carom_cell *cell = &archive->cells.items[place];
        if (!cell->airborne && fabs(cell->feet.y - point.y) <= height && !(clear && cell->suspect))
            break;
    }
    return place;
}

uint32_t carom_archive_enter(carom_archive *archive, carom_vec feet, bool airborne,
                             uint64_t state) {
    carom_square_index square = carom_square_at(feet, archive->rules->cell);
    uint32_t first = first_place(archive, square), place = first;
    const carom_cell *cells = archive->cells.items;
    while (place != CAROM_NO_CELL && (cells[place].airborne != airborne ||
                                      !is_same_floor(archive, cells[place].feet, feet, airborne)))
        place = cells[place].next_place;
    for (uint32_t cell = place; cell != CAROM_NO_CELL; cell = cells[cell].next_state)
        if (cells[cell].state == state) return cell;

    uint32_t index = (uint32_t)archive->cells.count;
    bool is_new = place == CAROM_NO_CELL;
    carom_cell added = {feet,
                        state,
                        .place = is_new ? index : place,
                        .next_state = is_new ? CAROM_NO_CELL : cells[place].next_state,
                        .next_place = first,
                        .origin = CAROM_NO_CELL,
                        .floor = UINT8_MAX,
                        .airborne = airborne};
    if (!CAROM_RESERVE(NULL, &archive->cells, archive->cells.count + 1) ||
        (is_new &&
         !carom_map_put(&archive->squares, (uint64_t)square.x, (uint64_t)square.z, index + 1))) {
        archive->failed = true;
        return CAROM_NO_CELL;
    }
    archive->cells.items[archive->cells.count++] = added;
    if (!is_new) archive->cells.items[place].next_state = index;
    archive->place_count += is_new && !airborne;
    return index;
}

void carom_archive_link(carom_archive *archive, uint32_t from, uint32_t to) {
    if (from == to) return;
    uint32_t *first = &archive->cells.items[from].first_link;
    for (uint32_t link = *first; link; link = archive->links.items[link - 1].next)
        if (archive->links.items[link - 1].to == to) return;
    if (CAROM_APPEND(NULL, &archive->links, (carom_link){to, *first}))
        *first = (uint32_t)archive->links.count;
    else
        archive->failed = true;
}

uint32_t carom_archive_extend(carom_archive *archive, uint32_t parent, carom_action action,
                              uint32_t ticks) {
    if (CAROM_APPEND(NULL, &archive->trajectories, (carom_trajectory){action, parent, ticks}))
        return (uint32_t)archive->trajectories.count - 1;
    archive->failed = true;
    return parent;
}

bool carom_archive_route(const carom_archive *archive, uint32_t ancestor, uint32_t node,
                         carom_route *route) {
    const carom_trajectory *nodes = archive->trajectories.items;
    size_t count = 0;
    for (uint32_t at = node; at != ancestor; at = nodes[at].parent) count++;
    if (!CAROM_RESERVE(NULL, route, count)) return false;
    route->count = count;
    for (uint32_t at = node; at != ancestor; at = nodes[at].parent)
        route->items[--count] = nodes[at].action;
    return true;
}
