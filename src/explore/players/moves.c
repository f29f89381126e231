// The moves that a walker tries from a cell. Open floor costs four short walks. All else is spent
// at walls, edges and holes, jumps wait until walking finds nothing new, and flights that turn
// wait for the jumps.
#include "explore/players/flights.h"
#include "explore/players/survey.h"
#include "explore/rules/pilot.h"
#include "math/linear.h"

enum { WALKING, JUMPING, WANDERING }; // The stages.
enum { DIRECTIONS = 8, RANDOM_PLAYS = 2, ATTACKING_PLAYS = 8, MOST_AIMS = 3 };
/// A cell's notes. Each of the lowest bits is a direction in which there is a wall to jump at.
enum { AT_RIM = 1 << DIRECTIONS, AT_EDGE = AT_RIM << 1 };

static const double STEADY = 1e-3; ///< Metres that a walker may shift on being put back.
static const int steps[DIRECTIONS][2] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                         {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};

static carom_vec home(const carom_walker_player *self) {
    return self->visit->feet;
}

static carom_walk_result walk_on(carom_walker_player *self, carom_vec goal, bool jump) {
    return carom_walker_act(self, carom_action_toward(goal, jump), false);
}

/// Begins a new play.
static carom_walk_result walk(carom_walker_player *self, carom_vec goal, bool jump) {
    carom_walker_place(self, home(self));
    return walk_on(self, goal, jump);
}

static carom_vec neighbour(const carom_walker_player *self, int direction) {
    carom_vec from = home(self);
    carom_square_index square = carom_square_at(from, self->rules->cell);
    square.x += steps[direction][0];
    square.z += steps[direction][1];
    carom_vec middle = carom_square_middle(square, self->rules->cell, from.y);
    if (self->rules->gait.flat) middle.z = from.z;
    return middle;
}

static int direction_count(const carom_walker_player *self) {
    return self->rules->gait.flat ? 2 : DIRECTIONS;
}

/// Pressing on a wall while it slides along takes a round walker into any gap that it fits.
static void slide_along(carom_walker_player *self, carom_vec contact, carom_vec normal) {
    double length = 1.5 * carom_most(self->rules->cell, 2 * self->radius);
    carom_vec within = carom_add_scaled(contact, normal, -length), along = {normal.z, 0, -normal.x};
    walk(self, carom_add_scaled(within, along, length), false);
    walk(self, carom_add_scaled(within, along, -length), false);
}

static void walk_all_ways(carom_walker_player *self) {
    carom_visit *visit = self->visit;
    carom_vec walls[DIRECTIONS];
    int wall_count = 0;
    for (int way = 0; way < direction_count(self) && (way < 4 || visit->notes); way++) {
        carom_vec goal = neighbour(self, way), normal;
        carom_walk_result result = walk(self, goal, false);
        if (result.left_ground) visit->notes |= AT_RIM | AT_EDGE;
        if (result.arrived || !result.stands) continue;
        visit->notes |= AT_RIM;
        bool is_new = carom_survey_wall(self, carom_heading_to(result.end, goal), &normal);
        for (int i = 0; i < wall_count && is_new; i++) is_new = carom_dot(walls[i], normal) < 0.9;
        if (!is_new) continue;
        walls[wall_count++] = normal;
        if (carom_survey_top(self, result.end, normal)) visit->notes |= (uint16_t)(1 << way);
        if (!self->rules->gait.flat) slide_along(self, result.end, normal);
    }
}

static void look_round(carom_walker_player *self) {
    carom_walker_place(self, home(self));
    carom_referee_focus(&self->referee, CAROM_VEC_ZERO, INFINITY);
    carom_visit_measure(self->visit, &self->referee);
    // What it could do from a place that it cannot be put back in is unknown, so that is no trap.
    if (carom_distance(self->referee.seen.feet, home(self)) > STEADY)
        carom_visit_mark(self->visit, (carom_mark){.kind = CAROM_MARK_END});
    bool has_hole = false;
    carom_vec hole;
    self->visit->floor = (uint8_t)(UINT8_MAX * carom_survey_square(self, &has_hole, &hole));
    if (has_hole && walk_on(self, hole, false).left_ground) self->visit->notes |= AT_RIM | AT_EDGE;
}

/// Jumps onto the top of a wall, and then over it.
static void climb(carom_walker_player *self, int way) {
    for (int far = 0; far < 2; far++) {
        carom_vec goal = neighbour(self, way), normal;
        carom_walk_result result = walk(self, goal, false);
        if (!result.stands || !carom_survey_wall(self, carom_heading_to(result.end, goal), &normal))
            return;
        double depth = far ? carom_jump_range(self, self->jump_height) : self->radius + 0.05;
        walk_on(self, carom_add_scaled(result.end, normal, -depth), true);
    }
}

/// Runs toward the goal, and jumps at the last moment if there is an edge close by.
static void leap(carom_walker_player *self, carom_vec goal) {
    carom_vec from = home(self), heading = carom_heading_to(from, goal);
    double run = carom_least(1.5 * self->rules->cell, carom_level_distance(from, goal));
    carom_vec takeoff;
    if (!carom_walker_find_takeoff(self, from, carom_add_scaled(from, heading, run), &takeoff))
        walk(self, goal, true);
    else if (walk(self, takeoff, false).stands)
        walk_on(self, goal, true);
    if (goal.y - from.y < self->rules->size.y / 2) return;
    // Heading for a high ledge at once may take the walker's head under it.
    carom_action rise_first = carom_action_toward(goal, true);
    rise_first.ticks =
        (uint32_t)(0.7 * self->rules->gait.jump_speed / self->gravity * self->tick_rate);
    carom_walker_place(self, from);
    carom_walker_act(self, rise_first, false);
}

static void leap_to_landings(carom_walker_player *self) {
    carom_vec landings[CAROM_MOST_LANDINGS];
    size_t count = carom_survey_landings(self, home(self), self->visit->attack, landings);
    for (size_t i = 0; i < count; i++) leap(self, landings[i]);
}

/// Goes for the targets close by.
static void aim(carom_walker_player *self) {
    const carom_index_list *watched = &self->referee.watched;
    double range = carom_jump_range(self, 0) + self->jump_height;
    bool placed = false;
    for (size_t i = 0, aims = 0; i < watched->count && aims < MOST_AIMS; i++) {
        const carom_target *target = &self->rules->targets.items[watched->items[i]];
        if (!carom_is_worth_aiming_at(self, watched->items[i])) continue;
        if (!placed) carom_walker_place(self, home(self));
        carom_vec nearest;
        placed = carom_referee_gap(&self->referee, target, range, &nearest) == INFINITY;
        if (placed) continue;
        aims++;
        self->measuring = true;
        if (walk_on(self, nearest, false).stands && self->jump_height > 0)
            walk_on(self, nearest, true);
        if (self->jump_height > 0) leap(self, nearest);
        self->measuring = false;
    }
}

/// Whether a jump may land on what the walker can walk under.
static bool reaches_overhead(const carom_walker_player *self) {
    return self->jump_height + self->radius > self->rules->size.y;
}

static void jump_all_ways(carom_walker_player *self) {
    carom_visit *visit = self->visit;
    for (int way = 0; way < direction_count(self); way++)
        if (visit->notes >> way & 1 || (visit->attack && visit->notes)) climb(self, way);
    if ((visit->notes & ~AT_RIM) || reaches_overhead(self) || (visit->attack && visit->notes))
        leap_to_landings(self);
}

static void wander(carom_walker_player *self, int plays) {
    uint64_t *random = &self->visit->random;
    double range = carom_most(carom_jump_range(self, 0), 3 * self->rules->cell);
    for (int play = 0; play < plays; play++) {
        carom_walker_place(self, home(self));
        for (int moves = 1 + (self->visit->attack && play % 2); moves > 0; moves--) {
            carom_vec heading = {0};
            carom_sin_cos_degrees(360 * carom_random_fraction(random), &heading.z, &heading.x);
            if (self->rules->gait.flat) heading.z = 0;
            double distance = range * (0.2 + carom_random_fraction(random));
            carom_action action =
                carom_action_toward(carom_add_scaled(self->referee.seen.feet, heading, distance),
                                    self->jump_height > 0 && carom_random_fraction(random) < 0.6);
            if (!carom_walker_act(self, action, false).stands) break;
        }
    }
}

static bool has_untouched_target(const carom_walker_player *self) {
    for (size_t i = 0; i < self->referee.watched.count; i++)
        if (!carom_visit_knows_touched(self->visit, self->referee.watched.items[i])) return true;
    return false;
}

static void visit_cell(carom_walker_player *self) {
    carom_visit *visit = self->visit;
    bool first = visit->stage == WALKING && !visit->attack;
    if (first) look_round(self);
    double range = 3 * carom_jump_range(self, 0) + 4 * self->rules->cell + CAROM_PIVOT_REACH;
    carom_referee_focus(&self->referee, home(self), range);
    if (first) {
        walk_all_ways(self);
        bool more = visit->notes || reaches_overhead(self) || has_untouched_target(self);
        visit->stage = more ? JUMPING : CAROM_NO_STAGE;
        return;
    }
    if (visit->attack ? visit->stage == 0 : visit->stage == JUMPING) {
        if (self->jump_height > 0) jump_all_ways(self);
        aim(self);
        if (visit->attack && visit->notes) carom_walker_fly(self);
        visit->stage = visit->notes ? WANDERING : CAROM_NO_STAGE;
        return;
    }
    if (!visit->attack && (visit->notes & AT_EDGE || reaches_overhead(self)))
        carom_walker_fly(self);
    if (visit->notes) wander(self, visit->attack ? ATTACKING_PLAYS : RANDOM_PLAYS);
    visit->stage = CAROM_NO_STAGE;
}

static void come_to_rest(carom_walker_player *self, carom_visit *visit) {
    carom_route route = {0};
    visit->failed = !carom_archive_route(self->archive, 0, visit->trajectory, &route);
    carom_referee_focus(&self->referee, CAROM_VEC_ZERO, INFINITY);
    carom_walker_restart(self);
    for (size_t i = 0; i < route.count; i++) carom_walker_act(self, route.items[i], false);
    CAROM_RELEASE(NULL, &route);
    self->referee.touched.count = 0;
    self->visit = visit;
    carom_visit_mark(visit, (carom_mark){.kind = CAROM_MARK_RETURN});
    walk_on(self, self->referee.seen.feet, false);
}

void carom_walker_visit(carom_player *player, const carom_archive *archive, carom_visit *visit) {
    carom_walker_player *self = (carom_walker_player *)player;
    self->archive = archive;
    if (visit->cell == CAROM_NO_CELL) {
        come_to_rest(self, visit);
    } else {
        self->visit = visit;
        visit_cell(self);
    }
    self->archive = NULL;
    self->visit = NULL;
}
