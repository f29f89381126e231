// The archive of Go-Explore (Ecoffet and others, 2021): each cell that has been reached, with the
// input that reaches it. It adds the links between cells, from which traps are found.
//
// A place is a square of the grid in X and Z, at one height and on one side of any wall. A cell is
// a place in one `state` of the game. A place is known by the index of its first cell.
//
// One thread adds to it while others play. They may follow trajectories that they have been given,
// and ask about cells that were there when their visits were planned.
#pragma once
#include "explore/archive/grid.h"
#include "explore/archive/pages.h"
#include "explore/rules/referee.h"

#define CAROM_NO_CELL UINT32_MAX

/// Input, as the path to a node of a tree of actions. Node 0 is no input. A node never changes.
typedef struct {
    carom_action action;
    uint32_t parent;
    uint32_t ticks; ///< From the start.
} carom_trajectory;

typedef struct {
    carom_vec feet; ///< Of its first arrival.
    uint64_t state;
    uint32_t place;
    uint32_t next_state;  ///< Another cell of the place.
    uint32_t next_place;  ///< Another place in the square.
    uint32_t trajectory;  ///< The quickest that is known.
    uint32_t alternative; ///< A recent one, which may differ in what `state` does not tell.
    uint32_t origin;      ///< If it is in the air: the cell that it last stood in.
    uint32_t first_link;  ///< One more than an index of `links`, or 0.
    uint16_t arrivals;
    uint16_t notes; ///< The player's own.
    uint8_t stage;  ///< Of its next visit.
    uint8_t floor;  ///< How much of its square is floor, in 255ths.
    bool airborne;
    bool passing;  ///< Through a one-way actor. It may turn back, as one that is through may not.
    bool has_exit; ///< A target in `reach` was touched from here, or the game ended.
    bool suspect;  ///< It is in a closed set: see traps.h.
    bool attacked; ///< It has had the visits of a suspect.
} carom_cell;

typedef struct {
    uint32_t to, next;
} carom_link;

/// Zero it, and call `carom_archive_open`.
typedef struct {
    const carom_rules *rules;
    carom_world *still; ///< The level at the start, where only statics block.
    carom_pages cells, links, trajectories;
    carom_grid squares; ///< One more than the index of the newest place in each.
    size_t place_count; ///< Of those that are stood in.
    bool failed;        ///< Something was left out, for want of memory.
} carom_archive;

static inline carom_cell *carom_cell_at(const carom_archive *archive, size_t index) {
    return carom_pages_at(&archive->cells, (uint32_t)index, sizeof(carom_cell));
}

/// `link` is one more than its index.
static inline carom_link carom_link_at(const carom_archive *archive, uint32_t link) {
    return *(carom_link *)carom_pages_at(&archive->links, link - 1, sizeof(carom_link));
}

static inline const carom_trajectory *carom_trajectory_at(const carom_archive *archive,
                                                          uint32_t node) {
    return carom_pages_at(&archive->trajectories, node, sizeof(carom_trajectory));
}

void carom_archive_open(carom_archive *archive, const carom_rules *rules, carom_world *still);
void carom_archive_close(carom_archive *archive);
/// A fair count of the bytes that it needs, with its analysis. It is the same on every machine.
size_t carom_archive_bytes(const carom_archive *archive);

/// How far apart in height two points of one place may be.
double carom_place_height(const carom_rules *rules, bool airborne);
/// Whether the two are one place. It casts in `still`, so it is for one thread.
bool carom_archive_same_place(const carom_archive *archive, carom_vec a, carom_vec b,
                              bool airborne);
/// Whether one of the first `known` cells is a place that is stood in, in that square and within
/// `height` of the point. With `clear`, it must be no suspect, nor `passing`. Any thread may call
/// it.
bool carom_archive_has_near(const carom_archive *archive, uint32_t known, carom_vec point,
                            double height, bool clear);
/// Finds the cell, or adds it with no trajectory. CAROM_NO_CELL when out of memory.
uint32_t carom_archive_enter(carom_archive *archive, carom_vec feet, bool airborne, bool passing,
                             uint64_t state);
void carom_archive_link(carom_archive *archive, uint32_t from, uint32_t to);

/// Returns the new node; or `parent`, when out of memory.
uint32_t carom_archive_extend(carom_archive *archive, uint32_t parent, carom_action action,
                              uint32_t ticks);
/// Sets `route` to the actions that lead from `ancestor` to `node`. False when out of memory.
bool carom_archive_route(const carom_archive *archive, uint32_t ancestor, uint32_t node,
                         carom_route *route);
