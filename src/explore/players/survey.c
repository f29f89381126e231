#include "explore/players/survey.h"
#include "math/linear.h"
#include <stdlib.h>

static const double DEEPEST_LANDING = 8; ///< Metres below the take-off.
static const double CLEARANCE = 0.02;    ///< Metres by which a drop is to miss a hole's rim.
enum {
    MOST_SAMPLES = 8,   ///< Along a side of a square.
    MOST_NUDGES = 8,    ///< Toward the middle of a hole.
    FARTHEST_LEAP = 24, ///< Cells.
    // Goals are sought so many points to each side, and so many floors down.
    GOAL_POINTS = 8,
    GOAL_POINTS_SIDE_ON = 64,
    MOST_STOREYS = 12,
    MOST_STOREYS_SIDE_ON = 100,
};

static bool probe(const carom_walker_player *self, const carom_shape *shape, carom_vec from,
                  carom_vec to, carom_hit *hit) {
    return carom_probe(self->referee.world, self->rules, self->referee.actor, shape, from, to, hit);
}

static carom_vec level_part(carom_vec v) {
    return (carom_vec){v.x, 0, v.z};
}

bool carom_survey_wall(const carom_walker_player *self, carom_vec heading, carom_vec *normal) {
    carom_contact_list contacts = {0};
    carom_actor_contacts(self->referee.world, self->referee.actor, &contacts, NULL);
    double most = 0.1;
    bool found = false;
    for (size_t i = 0; i < contacts.count; i++) {
        double against = -carom_dot(contacts.items[i].normal, heading);
        if (against <= most) continue;
        most = against;
        *normal = carom_normalized(level_part(contacts.items[i].normal));
        found = true;
    }
    return found;
}

/// The highest edge that a jump can catch: the walker's round foot lands on one above its sole.
static double highest_edge(const carom_walker_player *self) {
    return self->jump_height + carom_most(self->radius, 1.5 * self->rules->step_height) + 0.05;
}

bool carom_survey_top(const carom_walker_player *self, carom_vec feet, carom_vec normal) {
    // An opening that the walker fits holds one of these heights.
    double spacing = 0.9 * self->rules->size.y, top = highest_edge(self);
    for (int i = 0; i * spacing < top; i++) {
        carom_vec from = carom_raised_by(feet, top - i * spacing);
        if (!probe(self, NULL, from, carom_add_scaled(from, normal, -2 * self->radius), NULL))
            return true;
    }
    return false;
}

/// Drops a ball at the point, and nudges it off each rim that stops it, until it falls clear.
static bool find_way_down(const carom_walker_player *self, carom_vec *point) {
    double above = self->radius + self->rules->step_height;
    for (int nudge = 0; nudge < MOST_NUDGES; nudge++) {
        carom_hit hit;
        if (!probe(self, self->ball, carom_raised_by(*point, above),
                   carom_raised_by(*point, -CLEARANCE), &hit))
            return true;
        carom_vec away = level_part(hit.normal);
        if (hit.inside || carom_length(away) < 1e-3) return false;
        double lacking = self->radius * (1 - carom_length(away)) + CLEARANCE;
        *point = carom_add_scaled(*point, carom_normalized(away), lacking);
    }
    return false;
}

double carom_survey_square(const carom_walker_player *self, bool *found, carom_vec *hole) {
    const carom_rules *rules = self->rules;
    carom_actor_state state;
    carom_actor_get_state(self->referee.world, self->referee.actor, &state);
    carom_vec feet = carom_feet_of(state.bounds), up = state.ground_normal;
    carom_vec middle = carom_square_middle(carom_square_at(feet, rules->cell), rules->cell, feet.y);
    // Any circle as wide as the walker holds a point of a grid this fine.
    int side = (int)carom_clamp(ceil(rules->cell / (1.4 * self->radius)), 2, MOST_SAMPLES);
    int rows = rules->gait.flat ? 1 : side, floors = 0;
    *found = false;
    for (int i = 0; i < side * rows; i++) {
        int column = i % side, row = i / side;
        carom_vec point = {middle.x + ((column + 0.5) / side - 0.5) * rules->cell, feet.y,
                           middle.z + ((row + 0.5) / side - 0.5) * rules->cell};
        if (rules->gait.flat) point.z = feet.z;
        if (up.y > 0.5) point.y -= carom_dot(level_part(carom_sub(point, feet)), up) / up.y;
        carom_hit hit;
        if (probe(self, NULL, carom_raised_by(point, rules->size.y / 2),
                  carom_raised_by(point, -rules->step_height - CLEARANCE), &hit)) {
            floors += !hit.inside;
        } else if (!*found) {
            *hole = point;
            *found = find_way_down(self, hole);
        }
    }
    return (double)floors / (side * rows);
}

double carom_jump_range(const carom_walker_player *self, double rise) {
    double fall = carom_most(self->jump_height - rise, 0);
    double seconds = self->rules->gait.jump_speed / self->gravity + sqrt(2 * fall / self->gravity);
    return self->rules->gait.speed * seconds;
}

bool carom_is_standing_room(carom_world *world, const carom_rules *rules, carom_actor actor,
                            const carom_shape *shape, const carom_hit *hit) {
    double sine = 0, cosine = 0;
    carom_sin_cos_degrees(rules->max_slope, &sine, &cosine);
    if (hit->inside || hit->normal.y < cosine - 1e-6) return false;
    // A round foot rests above the point of a slope that is under its middle.
    double lift = carom_actor_width(rules) / 2 * (1 / hit->normal.y - 1) + CLEARANCE;
    carom_filter blockers = {.as = rules->layer, .ignore = {&actor, 1}};
    carom_actor_list others = {0};
    carom_world_query_shape(world, shape, carom_raised_by(hit->point, rules->size.y / 2 + lift),
                            CAROM_QUAT_IDENTITY, &blockers, &others, NULL);
    return others.count == 0;
}

bool carom_is_worth_landing_on(const carom_walker_player *self, carom_vec floor, bool clear) {
    double near = carom_most(self->rules->cell, self->rules->step_height);
    uint32_t known = self->visit->known;
    return !carom_archive_has_near(self->archive, known, floor, near, false) ||
           (clear && carom_archive_has_near(self->archive, known, floor, near, true));
}

static bool is_in_sight(const carom_walker_player *self, carom_vec feet, carom_vec landing) {
    carom_vec eye = carom_add(feet, self->middle), goal = carom_add(landing, self->middle);
    carom_vec apex = carom_raised_by(eye, self->jump_height);
    return !probe(self, NULL, eye, goal, NULL) ||
           (!probe(self, NULL, eye, apex, NULL) && !probe(self, NULL, apex, goal, NULL));
}

static bool find_landing(const carom_walker_player *self, carom_vec feet, bool clear,
                         carom_vec *point) {
    const carom_rules *rules = self->rules;
    carom_hit hit;
    if (!probe(self, NULL, carom_raised_by(*point, highest_edge(self)),
               carom_raised_by(*point, -DEEPEST_LANDING), &hit))
        return false;
    *point = hit.point;
    if (!carom_is_worth_landing_on(self, hit.point, clear)) return false;
    double range = carom_jump_range(self, hit.point.y - feet.y) + rules->cell + 2 * self->radius;
    return carom_level_distance(feet, hit.point) <= range &&
           carom_is_standing_room(self->referee.world, rules, self->referee.actor, self->def.shape,
                                  &hit) &&
           is_in_sight(self, feet, hit.point);
}

size_t carom_survey_landings(const carom_walker_player *self, carom_vec feet, bool clear,
                             carom_vec landings[CAROM_MOST_LANDINGS]) {
    const carom_rules *rules = self->rules;
    double spacing = rules->cell / 2, level_range = carom_jump_range(self, 0) + 2 * rules->cell;
    int most =
        (int)carom_least(carom_jump_range(self, -DEEPEST_LANDING) / spacing + 4, 2 * FARTHEST_LEAP);
    size_t count = 0;
    bool taken[CAROM_MOST_LANDINGS] = {false};
    // Square rings, from the inside out. Beyond a level jump they take every other point.
    for (int ring = 1; ring <= most; ring++) {
        int stride = ring * spacing > level_range ? 2 : 1;
        for (int i = 0; i < 8 * ring && ring % stride == 0; i += stride) {
            int side = i / (2 * ring), along = i % (2 * ring) - ring, sign = side < 2 ? 1 : -1;
            int x = sign * (side % 2 ? -along : ring), z = sign * (side % 2 ? ring : along);
            int direction = i * CAROM_MOST_LANDINGS / (8 * ring);
            carom_vec point = {feet.x + x * spacing, feet.y, feet.z + z * spacing};
            if (taken[direction] || (rules->gait.flat && z != 0) || x * x + z * z > most * most)
                continue;
            taken[direction] = find_landing(self, feet, clear, &point);
            if (taken[direction]) landings[count++] = point;
        }
    }
    return count;
}

/// The highest that a flight can catch an edge, so far from its cell.
static double highest_catch(const carom_walker_player *self, double distance) {
    const carom_gait *gait = &self->rules->gait;
    double seconds = (distance - 1.5 * self->rules->cell - 2 * self->radius) / gait->speed;
    double falling = carom_most(seconds - gait->jump_speed / self->gravity, 0);
    return highest_edge(self) - self->gravity * falling * falling / 2;
}

static bool add_floors_below(const carom_walker_player *self, carom_vec point, double bottom,
                             carom_goal_list *goals) {
    const carom_rules *rules = self->rules;
    carom_hit hit;
    for (int storey = 0;
         storey < (rules->gait.flat ? MOST_STOREYS_SIDE_ON : MOST_STOREYS) && point.y > bottom &&
         probe(self, NULL, point, (carom_vec){point.x, bottom, point.z}, &hit);
         storey++) {
        if (carom_is_worth_landing_on(self, hit.point, self->visit->attack) &&
            carom_is_standing_room(self->referee.world, rules, self->referee.actor, self->def.shape,
                                   &hit) &&
            !CAROM_APPEND(NULL, goals, (carom_goal){hit.point, .is_floor = true}))
            return false;
        point.y = hit.point.y - 0.9 * rules->size.y; // The next has that much air above it.
    }
    return true;
}

bool carom_is_worth_aiming_at(const carom_walker_player *self, uint32_t target) {
    return self->visit->attack ? !self->rules->targets.items[target].avoid
                               : !carom_visit_knows_touched(self->visit, target);
}

bool carom_survey_goals(const carom_walker_player *self, carom_goal_list *goals) {
    const carom_rules *rules = self->rules;
    carom_vec feet = self->visit->feet;
    double bottom = rules->bounds.min.y - CLEARANCE,
           spacing = rules->gait.flat ? rules->cell / 2 : rules->cell;
    double range = carom_jump_range(self, bottom - feet.y) + 1.5 * rules->cell + 2 * self->radius;
    bool whole = true;
    // Squares of points, each twice as wide and as coarse as the one within it.
    int half = rules->gait.flat ? GOAL_POINTS_SIDE_ON : GOAL_POINTS,
        rows = rules->gait.flat ? 0 : half;
    for (int inner = -1; inner * spacing < range; inner = half / 2) {
        for (int z = -rows; z <= rows; z++)
            for (int x = -half; x <= half && whole; x++) {
                carom_vec point = {feet.x + x * spacing, feet.y, feet.z + z * spacing};
                if (abs(x) <= inner && abs(z) <= inner) continue;
                point.y += highest_catch(self, carom_level_distance(point, feet));
                whole = add_floors_below(self, point, bottom, goals);
            }
        spacing *= 2;
    }
    for (size_t i = 0; i < self->referee.watched.count && whole; i++) {
        const carom_target *target = &rules->targets.items[self->referee.watched.items[i]];
        carom_goal goal = {.reach = target->pivot ? CAROM_PIVOT_REACH : 0};
        if (carom_is_worth_aiming_at(self, self->referee.watched.items[i]) &&
            carom_referee_gap(&self->referee, target, INFINITY, &goal.point) < INFINITY &&
            goal.point.y - goal.reach - rules->size.y <
                feet.y + highest_catch(self, carom_level_distance(goal.point, feet) - goal.reach))
            whole = CAROM_APPEND(NULL, goals, goal);
    }
    return whole;
}
