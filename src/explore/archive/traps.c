#include "explore/archive/traps.h"

/// A node that the search for components is in the midst of.
typedef struct {
    uint32_t node;
    uint32_t cell, link; ///< Its next link.
    uint32_t order;
} frame;

/// Tarjan's search for strongly connected components, with its recursion as a list. The nodes are
/// the cells, or else the places, each of which has the links of all its cells.
typedef struct {
    const carom_archive *archive;
    bool by_place;
    uint32_t *low; ///< The earliest node still open that each reaches, by order from 1; or 0.
    uint32_t *component;
    CAROM_ARRAY(frame) frames;
    carom_index_list open;
    uint32_t order;
} tarjan;

static bool descend(tarjan *search, uint32_t node) {
    search->low[node] = ++search->order;
    frame entered = {node, node, carom_cell_at(search->archive, node)->first_link, search->order};
    return CAROM_APPEND(NULL, &search->frames, entered) && CAROM_APPEND(NULL, &search->open, node);
}

static uint32_t next_neighbour(const tarjan *search, frame *top) {
    const carom_archive *archive = search->archive;
    while (top->link == 0) {
        if (!search->by_place || carom_cell_at(archive, top->cell)->next_state == CAROM_NO_CELL)
            return CAROM_NO_CELL;
        top->cell = carom_cell_at(archive, top->cell)->next_state;
        top->link = carom_cell_at(archive, top->cell)->first_link;
    }
    carom_link link = carom_link_at(archive, top->link);
    top->link = link.next;
    return search->by_place ? carom_cell_at(archive, link.to)->place : link.to;
}

static bool search_from(tarjan *search, uint32_t root) {
    if (!descend(search, root)) return false;
    while (search->frames.count > 0) {
        frame *top = &search->frames.items[search->frames.count - 1];
        uint32_t next = next_neighbour(search, top);
        if (next == CAROM_NO_CELL) {
            next = top->node;
            while (search->low[next] == top->order && search->component[next] == CAROM_NO_CELL)
                search->component[search->open.items[--search->open.count]] = next;
            if (--search->frames.count == 0) break;
            top--;
        } else if (search->low[next] == 0) {
            if (!descend(search, next)) return false;
            continue;
        }
        if (search->component[next] == CAROM_NO_CELL && search->low[next] < search->low[top->node])
            search->low[top->node] = search->low[next];
    }
    return true;
}

/// A component is numbered by one of its nodes. `scratch` has room for every cell.
static bool find_components(const carom_archive *archive, bool by_place, uint32_t *component,
                            uint32_t *scratch) {
    size_t count = archive->cells.count;
    memset(scratch, 0, count * sizeof *scratch);
    memset(component, 0xff, count * sizeof *component);
    tarjan search = {archive, by_place, scratch, component, .order = 0};
    bool whole = true;
    for (uint32_t node = 0; node < count && whole; node++)
        if (scratch[node] == 0 && (!by_place || carom_cell_at(archive, node)->place == node))
            whole = search_from(&search, node);
    CAROM_RELEASE(NULL, &search.frames);
    CAROM_RELEASE(NULL, &search.open);
    return whole;
}

static void mark_main_area(const carom_archive *archive, const uint32_t *component, uint32_t *sizes,
                           bool *in_main) {
    memset(sizes, 0, archive->cells.count * sizeof *sizes);
    uint32_t largest = 0;
    for (uint32_t i = 0; i < archive->cells.count; i++)
        if (carom_cell_at(archive, i)->place == i && !carom_cell_at(archive, i)->airborne &&
            ++sizes[component[i]] > sizes[largest])
            largest = component[i];
    for (uint32_t i = 0; i < archive->cells.count; i++)
        in_main[i] = component[carom_cell_at(archive, i)->place] == largest;
}

static void mark_suspects(carom_archive *archive, uint32_t start, const uint32_t *sets,
                          const bool *in_main, uint32_t *is_open) {
    memset(is_open, 0, archive->cells.count * sizeof *is_open);
    for (uint32_t i = 0; i < archive->cells.count; i++) {
        bool open = carom_cell_at(archive, i)->airborne || carom_cell_at(archive, i)->has_exit ||
                    carom_cell_at(archive, i)->place == start || in_main[i];
        for (uint32_t link = carom_cell_at(archive, i)->first_link; link && !open;
             link = carom_link_at(archive, link).next)
            open = sets[carom_link_at(archive, link).to] != sets[i];
        is_open[sets[i]] |= open;
    }
    for (uint32_t i = 0; i < archive->cells.count; i++)
        carom_cell_at(archive, i)->suspect = !is_open[sets[i]];
}

bool carom_find_closed_sets(carom_archive *archive, uint32_t start, uint32_t *sets, bool *in_main) {
    uint32_t *scratch = carom_allocate(NULL, archive->cells.count, sizeof *scratch);
    bool whole = scratch && find_components(archive, true, sets, scratch);
    if (whole) mark_main_area(archive, sets, scratch, in_main);
    whole = whole && find_components(archive, false, sets, scratch);
    if (whole) mark_suspects(archive, start, sets, in_main, scratch);
    carom_free(NULL, scratch);
    return whole;
}
