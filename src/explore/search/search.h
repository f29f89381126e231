// The search: visits to the cells that have been tried least, until nothing new turns up. Then it
// attacks each closed set, and goes on from wherever that leads.
//
// Some visits are always under way. As the oldest is merged, more are planned; so each is planned
// from the same archive on any number of threads.
#pragma once
#include "explore/search/crew.h"
#include "record/containers/map.h"

/// A fall, a broken rule or a suspect cell, with the quickest input that is known to lead to it.
typedef struct {
    carom_finding_kind kind;
    uint64_t value; ///< The digest of the rule, or the suspect's state.
    uint32_t set;   ///< The suspect's closed set.
    uint32_t trajectory, ticks;
    carom_vec position, drop, exit;
} carom_incident;

typedef CAROM_ARRAY(carom_incident) carom_incident_list;

/// How far the search has got with a target.
typedef struct {
    uint32_t trajectory; ///< The quickest that touches it, if `touched`.
    bool touched;
    double gap; ///< The closest approach, or INFINITY.
    carom_vec from;
    uint32_t cell; ///< The last that was stood in before that.
} carom_pursuit;

/// The cells whose next visit is of one stage.
typedef struct {
    carom_index_list cells;
    size_t taken;
    uint32_t under_way; ///< Of those that were taken.
} carom_cell_queue;

typedef struct {
    uint32_t cell;
    uint8_t stage;
} carom_attack;

/// Zero it, and set the first group of members.
typedef struct {
    carom_crew *crew;
    const carom_route *prefix; ///< Input to play before it begins. May be NULL.
    /// If there are any, it looks for a way out: it ends on coming to one of these, or to an exit.
    const carom_vec *refuges;
    size_t refuge_count;

    carom_archive archive;
    carom_pursuit *pursuits;   ///< By target.
    uint64_t pursuits_version; ///< Rises with each first touch, or closer approach.
    size_t required, reached;  ///< Targets.
    carom_incident_list incidents;
    carom_map incident_index; ///< From where each was to one more than its index.
    carom_map states;         ///< Each that has been seen.
    uint32_t start;           ///< The first place that was stood in.
    uint32_t *sets;           ///< By cell, once it has ended: as in traps.h.
    bool *in_main;

    carom_cell_queue queues[CAROM_LAST_STAGE + 1];
    CAROM_ARRAY(carom_attack) attacks;
    carom_visit *visits; ///< A ring of CAROM_PIPELINE_DEPTH. Each keeps its lists for the next.
    uint64_t planned, merged; ///< Visits, since the ring was last empty.
    uint64_t ticks, visit_count;
    uint64_t last_news; ///< The tick count at which it last found something new.
    size_t cells_at_news;
    _Atomic bool hung, over;
    carom_search_end end;
} carom_search;

/// Fails only when out of memory, or if a player cannot be made.
carom_status carom_search_run(carom_search *search, carom_error *error);
void carom_search_free(carom_search *search);
/// Tells the def's `progress`.
void carom_search_report(const carom_search *search, bool proving);

/// Plans as many visits as may be under way, in plan.c. With none, nothing new turns up.
void carom_search_plan(carom_search *search);
/// Plans the one that comes to rest at the start.
void carom_search_plan_first(carom_search *search);
/// Takes a visit's log into the archive, in merge.c.
void carom_search_merge(carom_search *search, const carom_visit *visit);

static inline carom_visit *carom_search_visit(const carom_search *search, uint64_t number) {
    return &search->visits[number % CAROM_PIPELINE_DEPTH];
}

static inline void carom_search_stop(carom_search *search, carom_search_end end) {
    if (!search->over) search->end = end;
    search->over = true;
}

static inline void carom_search_enqueue(carom_search *search, uint32_t cell, uint8_t stage) {
    carom_cell_at(&search->archive, cell)->stage = stage;
    if (stage != CAROM_NO_STAGE && !CAROM_APPEND(NULL, &search->queues[stage].cells, cell))
        search->archive.failed = true;
}
