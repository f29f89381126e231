#include "explore/findings/floor.h"
#include "explore/players/survey.h"
#include "math/linear.h"

/// Squares that are surveyed beyond four for each one reached. A wider level is left out far off.
static const double SPARE_SQUARES = 250000;

/// A slope or a step makes several places of one piece of floor. The first stands for them all.
static bool is_first_of_its_floor(const carom_archive *archive, const carom_cell *place) {
    for (uint32_t older = place->next_place; older != CAROM_NO_CELL;
         older = carom_cell_at(archive, older)->next_place)
        if (!carom_cell_at(archive, older)->airborne && carom_cell_at(archive, older)->floor > 0 &&
            fabs(carom_cell_at(archive, older)->feet.y - place->feet.y) < archive->rules->size.y)
            return false;
    return true;
}

typedef struct {
    const carom_search *search;
    carom_floor roofed, open; ///< Floor that was not reached, with something above it or nothing.
    size_t reached_open;      ///< How much that was has nothing above it.
} survey;

static bool survey_square(survey *s, carom_vec point, double bottom) {
    const carom_rules *rules = s->search->archive.rules;
    carom_actor actor = s->search->crew->def->actor;
    carom_world *world = s->search->crew->still;
    carom_actor_def def;
    carom_actor_get(world, actor, &def);
    double near = carom_most(rules->cell, rules->size.y / 2);
    carom_hit hit;
    for (carom_floor *list = &s->open;
         point.y > bottom && carom_probe(world, rules, (carom_actor){0}, NULL, point,
                                         (carom_vec){point.x, bottom, point.z}, &hit);
         list = &s->roofed) {
        if (carom_archive_has_near(&s->search->archive, CAROM_NO_CELL, hit.point, near, false))
            s->reached_open += list == &s->open;
        else if (carom_is_standing_room(world, rules, actor, def.shape, &hit) &&
                 !CAROM_APPEND(NULL, list, hit.point))
            return false;
        // The next floor down has the actor's height of air above it.
        point.y = hit.point.y - carom_most(0.9 * rules->size.y, rules->cell / 4);
    }
    return true;
}

static bool survey_the_rest(carom_exploration *result, const carom_search *search,
                            carom_bounds reached) {
    carom_bounds level;
    if (carom_bound_statics(search->crew->still, &level, NULL) != CAROM_OK) return true;
    double affordable = (double)search->crew->def->memory / 16 / sizeof(carom_vec);
    double most = carom_least(4 * (double)result->reached.count + SPARE_SQUARES, affordable);
    double cell = result->cell;
    carom_square_index low, high;
    for (int halvings = 0;; halvings++) {
        double margin = ldexp(CAROM_MAX_COORDINATE, -halvings);
        carom_bounds near = carom_bounds_grown(reached, margin);
        low = carom_square_at(carom_vec_most(level.min, near.min), cell);
        high = carom_square_at(carom_vec_least(level.max, near.max), cell);
        if (result->side_on) low.z = high.z;
        if ((double)(high.x - low.x + 1) * (double)(high.z - low.z + 1) <= most) break;
        if (margin < cell) return true;
    }
    survey s = {.search = search};
    bool whole = true;
    for (carom_square_index at = low; at.z <= high.z; at.z++)
        for (at.x = low.x; at.x <= high.x && whole; at.x++) {
            carom_vec top = carom_square_middle(at, cell, level.max.y + 1);
            if (result->side_on) top.z = result->start.z;
            whole = survey_square(&s, top, level.min.y - 1);
        }
    // If it has never been out of doors, what is open to the sky is the outside of the level.
    for (size_t i = 0; i < s.open.count && s.reached_open > 0 && whole; i++)
        whole = CAROM_APPEND(NULL, &s.roofed, s.open.items[i]);
    CAROM_RELEASE(NULL, &s.open);
    result->unreached = s.roofed;
    return whole;
}

bool carom_survey_floor(carom_exploration *result, const carom_search *search) {
    const carom_archive *archive = &search->archive;
    double cell = result->cell;
    bool listing = search->crew->def->full_report;
    carom_bounds reached = {result->start, result->start};
    uint64_t floor = 0;
    if (listing && !CAROM_RESERVE(NULL, &result->reached, archive->place_count)) return false;
    for (uint32_t i = 0; i < archive->cells.count; i++) {
        const carom_cell *each = carom_cell_at(archive, i);
        if (each->airborne) continue;
        result->cells++;
        reached = carom_bounds_union(reached, (carom_bounds){each->feet, each->feet});
        if (each->place != i || each->floor == 0 || !is_first_of_its_floor(archive, each)) continue;
        floor += each->floor;
        carom_vec middle =
            carom_square_middle(carom_square_at(each->feet, cell), cell, each->feet.y);
        if (listing) result->reached.items[result->reached.count++] = middle;
    }
    result->area = (double)floor / UINT8_MAX * cell * cell;
    result->side_on = reached.max.z - reached.min.z < 1e-3 && reached.max.x > reached.min.x;
    for (size_t i = 0; result->side_on && i < result->reached.count; i++)
        result->reached.items[i].z = result->start.z;
    return !listing || survey_the_rest(result, search, reached);
}
