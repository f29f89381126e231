// From a search to its findings. Nothing is reported that has not been played again from the start.
#include "explore/explore.h"
#include "base/error.h"
#include "explore/findings/clusters.h"
#include "explore/findings/describe.h"
#include "explore/findings/floor.h"
#include "math/linear.h"
#include "platform/interrupt.h"

enum {
    // Ticks for shrinking, as a multiple of the input's own.
    FINDING_EFFORT = 200,
    ROUTE_EFFORT = 10,
    HURRIED_EFFORT = 5,
    MOST_SHRINKING_TICKS = 200000,
    MOST_PLACES_A_RULE = 4, ///< A rule that can be broken anywhere is not listed everywhere.
};

typedef struct {
    carom_search *search;
    carom_cluster_list clusters;
    carom_finding_list drafts; ///< One for each cluster, and then for each target that was touched.
    uint32_t attempt;
} prover;

void carom_exploration_free(carom_exploration *exploration) {
    carom_finding_list *lists[] = {&exploration->findings, &exploration->routes};
    for (size_t i = 0; i < CAROM_COUNT_OF(lists); i++) {
        for (size_t at = 0; at < lists[i]->count; at++) carom_finding_free(&lists[i]->items[at]);
        CAROM_RELEASE(NULL, lists[i]);
    }
    CAROM_RELEASE(NULL, &exploration->reached);
    CAROM_RELEASE(NULL, &exploration->unreached);
}

static carom_status search_for_way_out(carom_crew *crew, const carom_route *route,
                                       const carom_vec *refuges, size_t refuge_count, bool *trapped,
                                       carom_error *error) {
    carom_search search = {crew, route, refuges, refuge_count, .ticks = 0};
    carom_status status = carom_search_run(&search, error);
    *trapped = search.end == CAROM_SEARCH_COMPLETE && search.archive.place_count > 0;
    carom_search_free(&search);
    return status;
}

carom_status carom_try_to_escape(const carom_explore_def *def, const carom_route *route,
                                 const carom_vec *refuges, size_t refuge_count, bool *trapped,
                                 carom_error *error) {
    carom_crew crew;
    carom_status status = carom_crew_open(&crew, def, error);
    if (status == CAROM_OK)
        status = search_for_way_out(&crew, route, refuges, refuge_count, trapped, error);
    carom_crew_close(&crew);
    return status;
}

/// A search that was cut short may have closed sets only for want of visits.
static bool add_suspects(carom_search *search) {
    const carom_archive *archive = &search->archive;
    bool *unvisited = carom_allocate(NULL, archive->cells.count, sizeof *unvisited);
    bool whole = unvisited != NULL;
    for (size_t i = 0; i < archive->cells.count && whole; i++)
        unvisited[search->sets[i]] |=
            search->end != CAROM_SEARCH_COMPLETE && carom_cell_at(archive, i)->stage == 0;
    for (size_t i = 0; i < archive->cells.count && whole; i++) {
        const carom_cell *cell = carom_cell_at(archive, i);
        carom_incident suspect = {CAROM_FINDING_TRAP,
                                  cell->state,
                                  search->sets[i],
                                  cell->trajectory,
                                  carom_trajectory_at(archive, cell->trajectory)->ticks,
                                  .position = cell->feet};
        if (cell->suspect && !unvisited[search->sets[i]])
            whole = CAROM_APPEND(NULL, &search->incidents, suspect);
    }
    carom_free(NULL, unvisited);
    return whole;
}

static void drop_surplus_of_rules(prover *p) {
    const carom_incident *incidents = p->search->incidents.items;
    size_t kept = 0;
    for (size_t i = 0; i < p->clusters.count; i++) {
        const carom_incident *own = &incidents[p->clusters.items[i].witnesses[0]];
        size_t alike = 0;
        for (size_t other = 0; other < kept && own->kind == CAROM_FINDING_BROKEN; other++) {
            const carom_incident *earlier = &incidents[p->clusters.items[other].witnesses[0]];
            alike += earlier->kind == own->kind && earlier->value == own->value;
        }
        if (alike < MOST_PLACES_A_RULE) p->clusters.items[kept++] = p->clusters.items[i];
    }
    p->clusters.count = kept;
}

static bool draft_all(prover *p) {
    carom_search *search = p->search;
    const carom_rules *rules = search->archive.rules;
    bool hurried = search->end == CAROM_SEARCH_INTERRUPTED || search->end == CAROM_SEARCH_HUNG;
    if ((!hurried && !add_suspects(search)) ||
        !carom_find_clusters(&search->incidents, rules, &p->clusters) ||
        !CAROM_RESERVE_ZEROED(NULL, &p->drafts, p->clusters.count + rules->targets.count))
        return false;
    drop_surplus_of_rules(p);
    for (size_t i = 0; i < p->clusters.count; i++)
        p->drafts.items[p->drafts.count++].range = p->clusters.items[i].bounds;
    for (size_t i = 0; i < rules->targets.count; i++) {
        const carom_target *target = &rules->targets.items[i];
        bool wanted = target->avoid || (target->required && search->crew->def->full_report);
        if (wanted && search->pursuits[i].touched)
            p->drafts.items[p->drafts.count++].claim =
                (carom_claim){target->avoid ? CAROM_FINDING_TOUCHED : CAROM_FINDING_REACHED, i,
                              .position = search->pursuits[i].from};
    }
    return true;
}

static void prove(void *context, carom_player *player, size_t index) {
    const prover *p = context;
    const carom_search *search = p->search;
    carom_claim *claim = &p->drafts.items[index].claim;
    bool of_cluster = index < p->clusters.count;
    if (claim->holds || p->attempt >= (of_cluster ? p->clusters.items[index].witness_count : 1))
        return;
    const carom_incident *witness =
        of_cluster ? &search->incidents.items[p->clusters.items[index].witnesses[p->attempt]]
                   : NULL;
    if (witness)
        *claim = (carom_claim){witness->kind, witness->value, witness->position,
                               witness->drop, claim->route,   .rule = claim->rule};
    uint32_t trajectory = witness ? witness->trajectory : search->pursuits[claim->value].trajectory;
    uint64_t effort = claim->kind == CAROM_FINDING_REACHED ? ROUTE_EFFORT : FINDING_EFFORT;
    if (search->end == CAROM_SEARCH_INTERRUPTED) effort = HURRIED_EFFORT;
    effort *= 1 + carom_trajectory_at(&search->archive, trajectory)->ticks;
    if (search->end == CAROM_SEARCH_HUNG) effort = 0;
    if (carom_archive_route(&search->archive, 0, trajectory, &claim->route))
        player->prove(player, &search->archive, claim,
                      effort < MOST_SHRINKING_TICKS ? effort : MOST_SHRINKING_TICKS);
}

/// The start, and the places of the main area that are near the trap, and farther, and farther. The
/// mend may well build over the nearest.
static void choose_refuges(carom_finding *trap, const carom_search *search) {
    const carom_archive *archive = &search->archive;
    trap->refuges[trap->refuge_count++] = carom_cell_at(archive, search->start)->feet;
    double beyond = archive->rules->cell;
    while (trap->refuge_count < CAROM_MOST_REFUGES) {
        double nearest = INFINITY;
        for (size_t i = 0; i < archive->cells.count; i++) {
            double distance = carom_distance(carom_cell_at(archive, i)->feet, trap->claim.position);
            if (!search->in_main[i] || carom_cell_at(archive, i)->passing || distance < beyond ||
                distance >= nearest)
                continue;
            nearest = distance;
            trap->refuges[trap->refuge_count] = carom_cell_at(archive, i)->feet;
        }
        if (nearest == INFINITY) break;
        trap->refuge_count++;
        beyond = nearest + 3 * archive->rules->cell * (double)(trap->refuge_count - 1);
    }
    // A test spells them to the centimetre, which must not take one over a line of the grid.
    for (size_t i = 0; i < trap->refuge_count; i++) {
        carom_vec *at = &trap->refuges[i];
        double cell = archive->rules->cell;
        carom_vec inward =
            carom_sub(carom_square_middle(carom_square_at(*at, cell), cell, at->y), *at);
        *at = carom_add(
            *at, carom_vec_least(carom_vec_most(inward, carom_splat(-0.01)), carom_splat(0.01)));
        *at = (carom_vec){round(at->x * 100) / 100, round(at->y * 100) / 100,
                          round(at->z * 100) / 100};
    }
}

static carom_status check_trap(carom_finding *trap, const carom_search *search,
                               carom_error *error) {
    if (!trap->claim.holds) return CAROM_OK;
    trap->refuge_count = 0;
    choose_refuges(trap, search);
    return search_for_way_out(search->crew, &trap->claim.route, trap->refuges, trap->refuge_count,
                              &trap->claim.holds, error);
}

/// The shortest way into a trap ends at its very rim, from which there may still be a way back. So
/// if that is no trap, the longest is tried, as it is.
static carom_status confirm_trap(const prover *p, size_t index, carom_error *error) {
    const carom_search *search = p->search;
    carom_finding *trap = &p->drafts.items[index];
    CAROM_TRY(check_trap(trap, search, error));
    const carom_cluster *cluster = &p->clusters.items[index];
    if (trap->claim.holds || cluster->slowest == cluster->witnesses[0]) return CAROM_OK;
    const carom_incident *deepest = &search->incidents.items[cluster->slowest];
    carom_player *player = search->crew->players.items[0];
    trap->claim.value = deepest->value;
    trap->claim.position = deepest->position;
    if (!carom_archive_route(&search->archive, 0, deepest->trajectory, &trap->claim.route))
        return CAROM_FAIL_MEMORY(error);
    player->prove(player, &search->archive, &trap->claim, 0);
    return check_trap(trap, search, error);
}

/// Shrinking may bring two findings to one place.
static bool is_repeat(const carom_finding *draft, const carom_finding_list *kept,
                      const carom_rules *rules) {
    for (size_t i = 0; i < kept->count && draft->claim.kind == CAROM_FINDING_BROKEN; i++) {
        const carom_claim *other = &kept->items[i].claim;
        if (other->kind == draft->claim.kind && other->value == draft->claim.value &&
            carom_distance(other->position, draft->claim.position) < carom_cluster_distance(rules))
            return true;
    }
    return false;
}

static carom_status keep(carom_exploration *result, carom_search *search, carom_finding *draft,
                         carom_error *error) {
    if (!draft->claim.holds || is_repeat(draft, &result->findings, search->archive.rules))
        return CAROM_OK;
    carom_describe_finding(draft, search);
    bool is_route = draft->claim.kind == CAROM_FINDING_REACHED;
    if (!CAROM_APPEND(NULL, is_route ? &result->routes : &result->findings, *draft))
        return CAROM_FAIL_MEMORY(error);
    *draft = (carom_finding){0};
    return CAROM_OK;
}

static carom_status conclude(carom_search *search, carom_exploration *result, carom_error *error) {
    const carom_rules *rules = search->archive.rules;
    prover p = {search, .attempt = 0};
    bool whole = carom_survey_floor(result, search) && draft_all(&p);
    for (; whole && p.attempt < CAROM_MOST_WITNESSES; p.attempt++)
        whole = carom_crew_run(search->crew, p.drafts.count, prove, &p);
    carom_status status = whole ? CAROM_OK : CAROM_FAIL_MEMORY(error);
    for (size_t i = 0; i < p.drafts.count; i++) {
        if (status == CAROM_OK && p.drafts.items[i].claim.kind == CAROM_FINDING_TRAP)
            status = confirm_trap(&p, i, error);
        if (status == CAROM_OK) status = keep(result, search, &p.drafts.items[i], error);
        carom_finding_free(&p.drafts.items[i]);
    }
    for (size_t i = 0; i < rules->targets.count && status == CAROM_OK; i++) {
        const carom_target *target = &rules->targets.items[i];
        if (!target->required || search->pursuits[i].touched) continue;
        carom_finding miss = {.claim = {CAROM_FINDING_UNREACHED, i, .holds = true}};
        miss.claim.position = target->id ? carom_bounds_center(target->bounds) : result->start;
        status = keep(result, search, &miss, error);
        carom_finding_free(&miss);
    }
    CAROM_RELEASE(NULL, &p.clusters);
    CAROM_RELEASE(NULL, &p.drafts);
    return status;
}

static carom_status explore_with(carom_search *search, carom_exploration *result,
                                 carom_error *error) {
    const carom_explore_def *def = search->crew->def;
    if (def->game) CAROM_TRY(carom_key_player_check(search->crew->players.items[0], error));
    CAROM_TRY(carom_search_run(search, error));
    if (search->end == CAROM_SEARCH_RESTLESS)
        return CAROM_FAIL(error, CAROM_INVALID, CAROM_RESTLESS_STATE);
    if (search->end == CAROM_SEARCH_INTERRUPTED && !def->full_report)
        return CAROM_FAIL(error, CAROM_INVALID, "interrupted");
    if (search->end == CAROM_SEARCH_INTERRUPTED) carom_interrupt_defer();
    carom_actor_state state;
    carom_actor_get_state(def->world, def->actor, &state);
    *result = (carom_exploration){search->ticks, .end = search->end,
                                  .start = carom_feet_of(state.bounds), .cell = def->rules->cell};
    carom_search_report(search, true);
    return conclude(search, result, error);
}

carom_status carom_explore(const carom_explore_def *def, carom_exploration *result,
                           carom_error *error) {
    *result = (carom_exploration){0};
    carom_crew crew;
    carom_search search = {.crew = &crew};
    carom_status status = carom_crew_open(&crew, def, error);
    if (status == CAROM_OK) status = explore_with(&search, result, error);
    carom_search_free(&search);
    carom_crew_close(&crew);
    return status;
}
