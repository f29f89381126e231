#include "explore/archive/archive.h"
#include "math/linear.h"

void carom_archive_open(carom_archive *archive, const carom_rules *rules, carom_world *still) {
    *archive = (carom_archive){rules, still, .failed = false};
    carom_archive_extend(archive, 0, (carom_action){0}, 0);
}

void carom_archive_close(carom_archive *archive) {
    carom_pages_free(&archive->cells);
    carom_pages_free(&archive->links);
    carom_pages_free(&archive->trajectories);
    carom_grid_free(&archive->squares);
}

size_t carom_archive_bytes(const carom_archive *archive) {
    enum { WORKING_BYTES = 64 }; // For each cell: queues, finding traps, and the map.
    return archive->cells.count * (sizeof(carom_cell) + WORKING_BYTES) +
           archive->links.count * (sizeof(carom_link) + sizeof(uint32_t)) +
           archive->trajectories.count * sizeof(carom_trajectory) + archive->squares.bytes;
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
    a.y += knee, b.y += knee;
    return !carom_probe(archive->still, rules, (carom_actor){0}, NULL, a, b, NULL) &&
           !(rules->has_one_ways &&
             carom_probe(archive->still, rules, (carom_actor){0}, NULL, b, a, NULL));
}

bool carom_archive_same_place(const carom_archive *archive, carom_vec a, carom_vec b,
                              bool airborne) {
    carom_square_index one = carom_square_at(a, archive->rules->cell);
    carom_square_index other = carom_square_at(b, archive->rules->cell);
    return one.x == other.x && one.z == other.z && is_same_floor(archive, a, b, airborne);
}

bool carom_archive_has_near(const carom_archive *archive, uint32_t known, carom_vec point,
                            double height, bool clear) {
    uint32_t place =
        carom_grid_get(&archive->squares, carom_square_at(point, archive->rules->cell)) - 1;
    for (; place != CAROM_NO_CELL; place = carom_cell_at(archive, place)->next_place) {
        const carom_cell *cell = carom_cell_at(archive, place);
        if (place < known && !cell->airborne && fabs(cell->feet.y - point.y) <= height &&
            !(clear && (cell->suspect || cell->passing)))
            return true;
    }
    return false;
}

uint32_t carom_archive_enter(carom_archive *archive, carom_vec feet, bool airborne, bool passing,
                             uint64_t state) {
    carom_square_index square = carom_square_at(feet, archive->rules->cell);
    uint32_t first = carom_grid_get(&archive->squares, square) - 1, place = first;
    for (; place != CAROM_NO_CELL; place = carom_cell_at(archive, place)->next_place) {
        const carom_cell *cell = carom_cell_at(archive, place);
        if (cell->airborne == airborne && cell->passing == passing &&
            is_same_floor(archive, cell->feet, feet, airborne))
            break;
    }
    for (uint32_t cell = place; cell != CAROM_NO_CELL;
         cell = carom_cell_at(archive, cell)->next_state)
        if (carom_cell_at(archive, cell)->state == state) return cell;

    uint32_t index = archive->cells.count;
    bool is_new = place == CAROM_NO_CELL;
    carom_cell added = {feet,
                        state,
                        .place = is_new ? index : place,
                        .next_state =
                            is_new ? CAROM_NO_CELL : carom_cell_at(archive, place)->next_state,
                        .next_place = first,
                        .origin = CAROM_NO_CELL,
                        .floor = UINT8_MAX,
                        .airborne = airborne,
                        .passing = passing};
    if (!carom_pages_append(&archive->cells, &added, sizeof added) ||
        (is_new && !carom_grid_put(&archive->squares, square, index + 1))) {
        archive->failed = true;
        return CAROM_NO_CELL;
    }
    if (!is_new) carom_cell_at(archive, place)->next_state = index;
    archive->place_count += is_new && !airborne;
    return index;
}

void carom_archive_link(carom_archive *archive, uint32_t from, uint32_t to) {
    if (from == to) return;
    uint32_t *first = &carom_cell_at(archive, from)->first_link;
    for (uint32_t link = *first; link; link = carom_link_at(archive, link).next)
        if (carom_link_at(archive, link).to == to) return;
    if (carom_pages_append(&archive->links, &(carom_link){to, *first}, sizeof(carom_link)))
        *first = archive->links.count;
    else
        archive->failed = true;
}

uint32_t carom_archive_extend(carom_archive *archive, uint32_t parent, carom_action action,
                              uint32_t ticks) {
    carom_trajectory added = {action, parent, ticks};
    if (carom_pages_append(&archive->trajectories, &added, sizeof added))
        return archive->trajectories.count - 1;
    archive->failed = true;
    return parent;
}

bool carom_archive_route(const carom_archive *archive, uint32_t ancestor, uint32_t node,
                         carom_route *route) {
    size_t count = 0;
    for (uint32_t at = node; at != ancestor; at = carom_trajectory_at(archive, at)->parent) count++;
    if (!CAROM_RESERVE(NULL, route, count)) return false;
    route->count = count;
    for (uint32_t at = node; at != ancestor; at = carom_trajectory_at(archive, at)->parent)
        route->items[--count] = carom_trajectory_at(archive, at)->action;
    return true;
}
