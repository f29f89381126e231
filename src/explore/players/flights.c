// Each way that a flood finds is pulled tight into a few straight legs, and flown with the mover.
#include "explore/players/flights.h"
#include "explore/players/flood.h"
#include "explore/rules/pilot.h"
#include "math/linear.h"

enum {
    DIRECTIONS = 8,
    MOST_LEGS = 6,
    TIGHTENINGS = 6,
    MOST_WAYS = 6,    ///< That are flown from one flood.
    MOST_TIMINGS = 8, ///< That one way is flown with.
};

typedef struct {
    carom_vec takeoff;
    bool jumps;
    const carom_goal *goal;
    struct {
        carom_vec end;
        double seconds; ///< At which the flood was there.
    } legs[MOST_LEGS];  ///< The last is first.
    int leg_count;
} flight;

static bool lay_out(const carom_flood *flood, uint32_t node, flight *way) {
    const carom_air_node *nodes = flood->nodes.items;
    for (; nodes[node].parent != CAROM_NO_NODE; node = carom_flood_last_turn(flood, node)) {
        if (way->leg_count == MOST_LEGS) return false;
        way->legs[way->leg_count].end = nodes[node].feet;
        way->legs[way->leg_count++].seconds = nodes[node].seconds;
    }
    way->takeoff = nodes[node].feet;
    return true;
}

static bool is_clear(const carom_walker_player *self, carom_vec from, carom_vec to) {
    from.y = to.y = carom_most(from.y, to.y);
    return !carom_probe(self->referee.world, self->rules, self->referee.actor, self->def.shape,
                        carom_add(from, self->middle), carom_add(to, self->middle), NULL);
}

/// Moves each turn toward the line between its neighbours, for as long as both of its legs are
/// clear.
static void tighten(const carom_walker_player *self, flight *way) {
    for (int round = 0; round < TIGHTENINGS; round++)
        for (int leg = 1; leg < way->leg_count; leg++) {
            carom_vec *turn = &way->legs[leg].end, after = way->legs[leg - 1].end;
            carom_vec before = leg + 1 < way->leg_count ? way->legs[leg + 1].end : way->takeoff;
            carom_vec inward =
                carom_add(carom_heading_to(*turn, before), carom_heading_to(*turn, after));
            carom_vec moved = carom_add_scaled(*turn, inward, self->radius / 2 / (1 + round));
            if (is_clear(self, before, moved) && is_clear(self, moved, after)) *turn = moved;
        }
}

/// Ticks that a leg can wait, and still end when the flood's did.
static uint32_t spare_ticks(const carom_walker_player *self, const flight *way, int leg,
                            carom_vec from, double now) {
    double needed = carom_level_distance(from, way->legs[leg].end) / self->rules->gait.speed;
    return (uint32_t)(carom_most(way->legs[leg].seconds - now - needed, 0) * self->tick_rate);
}

/// Each bit of `waits` is a leg that waits for as long as it can before it sets off. Returns
/// whether the flight has come to its goal; and in `could_wait`, the legs that had time to spare.
static bool fly(carom_walker_player *self, const flight *way, unsigned waits,
                unsigned *could_wait) {
    carom_walker_place(self, self->visit->feet);
    carom_walk_result result =
        carom_walker_act(self, carom_action_toward(way->takeoff, false), false);
    uint32_t ticks = 0;
    for (int leg = way->leg_count; leg-- > 0 && !self->referee.seen.out; ticks += result.ticks) {
        carom_action action = carom_action_toward(leg > 0 ? way->legs[leg].end : way->goal->point,
                                                  way->jumps && ticks == 0);
        uint32_t spare = spare_ticks(self, way, leg, result.end, ticks / self->tick_rate);
        *could_wait |= (unsigned)(spare > 1) << leg;
        if (waits >> leg & 1) action.ticks = spare;
        if (leg > 0) action.keys |= CAROM_TURNS;
        result = carom_walker_act(self, action, false);
    }
    return result.stands && carom_distance(result.end, way->goal->point) < self->rules->cell;
}

static bool fly_with_each_timing(carom_walker_player *self, const flight *way) {
    self->measuring = !way->goal->is_floor;
    unsigned could_wait = 0;
    bool arrived = fly(self, way, 0, &could_wait);
    // Each subset of those legs, from all of them down.
    unsigned legs = could_wait;
    for (unsigned waits = legs, tries = 1; waits > 0 && !arrived && tries < MOST_TIMINGS;
         waits = (waits - 1) & legs, tries++)
        arrived = fly(self, way, waits, &could_wait);
    self->measuring = false;
    return arrived;
}

static void flood_from(carom_walker_player *self, const carom_vec *takeoffs, int count, bool jumps,
                       carom_goal_list *goals) {
    carom_flood flood = {self, goals, .failed = false};
    for (int i = 0; i < count; i++)
        flood.failed |=
            !CAROM_APPEND(NULL, &flood.nodes,
                          (carom_air_node){takeoffs[i], jumps ? self->rules->gait.jump_speed : 0,
                                           .parent = CAROM_NO_NODE});
    for (size_t i = 0; i < goals->count; i++) goals->items[i].tried = false;
    uint32_t last = 0;
    carom_goal *goal = NULL;
    for (int ways = 0; ways < MOST_WAYS && (goal = carom_flood_spread(&flood, &last)); ways++) {
        flight way = {.jumps = jumps, .goal = goal};
        if (lay_out(&flood, last, &way) && !fly_with_each_timing(self, &way) && way.leg_count > 1 &&
            !self->rules->gait.flat) {
            tighten(self, &way);
            fly(self, &way, 0, &(unsigned){0});
        }
        for (carom_goal *near = goals->items; near < goals->items + goals->count; near++)
            near->tried |= near == goal ||
                           (near->is_floor && goal->is_floor &&
                            carom_distance(near->point, goal->point) < 1.5 * self->rules->cell);
    }
    self->visit->failed |= flood.failed;
    carom_flood_free(&flood);
}

void carom_walker_fly(carom_walker_player *self) {
    carom_goal_list goals = {0};
    carom_vec home = self->visit->feet, takeoffs[DIRECTIONS + 1];
    carom_walker_place(self, home);
    self->visit->failed |= !carom_survey_goals(self, &goals);
    int brinks = 0;
    for (int way = 0; way < DIRECTIONS && goals.count > 0;
         way += self->rules->gait.flat ? DIRECTIONS / 2 : 1) {
        carom_vec heading = {0}, takeoff;
        carom_sin_cos_degrees(360.0 * way / DIRECTIONS, &heading.z, &heading.x);
        if (!carom_walker_find_takeoff(
                self, home, carom_add_scaled(home, heading, 1.5 * self->rules->cell), &takeoff))
            continue;
        carom_walker_place(self, home);
        carom_walk_result result =
            carom_walker_act(self, carom_action_toward(takeoff, false), true);
        if (result.stands) takeoffs[brinks++] = result.end;
    }
    takeoffs[brinks] = home;
    if (goals.count > 0 && self->jump_height > 0)
        flood_from(self, takeoffs, brinks + 1, true, &goals);
    if (brinks > 0) flood_from(self, takeoffs, brinks, false, &goals);
    CAROM_RELEASE(NULL, &goals);
}
