#include "explore/players/flood.h"
#include "math/linear.h"

enum {
    // After so many steps, each few are twice as long as those before, so a long fall costs little.
    FINE_STEPS = 12,
    FINE_STEPS_SIDE_ON = 64,
    MOST_STEPS = 200,
    MOST_NODES = 12000,
};
/// Steps along the axes take turns with steps that may be diagonal. That makes an octagon, which
/// is never smaller than the true circle, and at most this much larger.
static const double OCTAGON = 1.12;
/// The flood is this much faster than the walker, since its steps take no corner tightly.
static const double HASTE = 1.2;
static const double LEAST_FOOTING =
    0.1; ///< The Y of a normal: a round foot may catch such an edge.

static const double SQUARELY = 0.7; ///< Likewise, of a floor or a ceiling.

static double speed_of(const carom_walker_player *walker) {
    return walker->rules->gait.speed * (walker->rules->gait.flat ? 1 : HASTE);
}

/// In metres.
static double step_length(const carom_walker_player *walker, uint32_t steps) {
    double arc_seconds =
        sqrt(2 * carom_most(walker->jump_height, walker->rules->size.y) / walker->gravity);
    double fine = carom_least(walker->radius, walker->rules->gait.speed * arc_seconds / 4);
    uint32_t count = walker->rules->gait.flat ? FINE_STEPS_SIDE_ON : FINE_STEPS;
    return steps < count ? fine : ldexp(fine, (int)(2 * steps / count) - 1);
}

static bool is_blocked(const carom_walker_player *walker, carom_vec from, carom_vec to,
                       carom_hit *hit) {
    double middle = CAROM_SLIMMING * walker->middle.y + (1 - CAROM_SLIMMING) * walker->radius;
    return carom_probe(walker->referee.world, walker->rules, walker->referee.actor, walker->slim,
                       carom_raised_by(from, middle), carom_raised_by(to, middle), hit);
}

/// How far from a goal a flight may end.
static double margin_of(const carom_flood *flood, const carom_goal *goal, double step) {
    const carom_walker_player *walker = flood->walker;
    return walker->radius +
           (goal->is_floor ? carom_most(walker->rules->cell, 2 * step) : goal->reach + 0.75 * step);
}

static bool has_goal_in_range(const carom_flood *flood, const carom_air_node *node, double step) {
    const carom_walker_player *walker = flood->walker;
    for (const carom_goal *goal = flood->goals->items;
         goal < flood->goals->items + flood->goals->count; goal++) {
        double lowest =
            goal->point.y - (goal->is_floor ? walker->radius : walker->rules->size.y + goal->reach);
        double square = node->rise * node->rise + 2 * walker->gravity * (node->feet.y - lowest);
        double seconds = square < 0 ? -1 : (node->rise + sqrt(square)) / walker->gravity;
        if (!goal->tried && seconds >= 0 &&
            carom_level_distance(node->feet, goal->point) <=
                OCTAGON * speed_of(walker) * seconds + margin_of(flood, goal, step))
            return true;
    }
    return false;
}

/// The nearest goal that is passed on the way between the two; or with `lands`, is by the second.
static carom_goal *goal_at(const carom_flood *flood, carom_vec from, carom_vec to, bool lands,
                           double step) {
    const carom_walker_player *walker = flood->walker;
    double height = walker->rules->size.y, least = INFINITY;
    carom_goal *nearest = NULL;
    for (carom_goal *goal = flood->goals->items; goal < flood->goals->items + flood->goals->count;
         goal++) {
        if (goal->tried || (goal->is_floor && !lands)) continue;
        double distance = carom_level_distance(to, goal->point), y = goal->point.y;
        bool level = goal->is_floor ? fabs(y - to.y) < walker->radius + distance / 2
                                    : y > carom_least(from.y, to.y) - goal->reach &&
                                          y < carom_most(from.y, to.y) + height + goal->reach;
        if (!level || distance >= least || distance > margin_of(flood, goal, step)) continue;
        carom_vec eye = carom_add(to, walker->middle),
                  seen = goal->is_floor ? carom_add(goal->point, walker->middle)
                                        : carom_lerp(eye, goal->point, 0.9);
        if (goal->reach == 0 && carom_probe(walker->referee.world, walker->rules,
                                            walker->referee.actor, NULL, eye, seen, NULL))
            continue;
        least = distance;
        nearest = goal;
    }
    return nearest;
}

/// Takes a step from a node. It leaves a node where that ends in the air, or at a goal.
static carom_goal *take_step(carom_flood *flood, uint32_t index, carom_vec way) {
    const carom_walker_player *walker = flood->walker;
    carom_air_node from = flood->nodes.items[index];
    double step = step_length(walker, from.steps), seconds = step / speed_of(walker);
    carom_air_node to = {carom_add_scaled(from.feet, way, step),
                         from.rise - walker->gravity * seconds,
                         from.seconds + seconds,
                         index,
                         (uint16_t)(from.steps + 1),
                         from.bumped};
    to.feet.y += (from.rise + to.rise) / 2 * seconds;
    carom_square_index square = carom_square_at(to.feet, step);
    uint64_t place = (uint64_t)square.x << 32 ^ (uint32_t)square.z,
             moment = 2U * to.steps + to.bumped;
    if (carom_map_get(&flood->filled, place, moment)) return NULL;
    carom_hit hit;
    bool blocked = is_blocked(walker, from.feet, to.feet, &hit);
    if (blocked && !hit.inside && to.feet.y > from.feet.y && hit.normal.y < -SQUARELY) {
        to.feet.y = from.feet.y + (to.feet.y - from.feet.y) * hit.fraction * 0.9;
        to.rise = 0;
        to.bumped = true;
        moment |= 1;
        blocked = carom_map_get(&flood->filled, place, moment) ||
                  is_blocked(walker, from.feet, to.feet, &hit);
    }
    bool lands = blocked && !hit.inside && hit.normal.y >= LEAST_FOOTING;
    if (lands) to.feet = carom_lerp(from.feet, to.feet, hit.fraction);
    carom_goal *goal = blocked && !lands ? NULL : goal_at(flood, from.feet, to.feet, lands, step);
    // Another step may get round a corner into that square, but not through a floor.
    if (!blocked || (!goal && hit.normal.y > SQUARELY) || (!goal && step > walker->radius))
        flood->failed |= !carom_map_put(&flood->filled, place, moment, 1);
    if (blocked && !goal) return NULL;
    if (blocked) to.steps = MOST_STEPS;
    flood->failed |= !CAROM_APPEND(NULL, &flood->nodes, to);
    return flood->failed ? NULL : goal;
}

carom_goal *carom_flood_spread(carom_flood *flood, uint32_t *last) {
    static const carom_vec ways[] = {{0, 0, 0}, {1, 0, 0},  {-1, 0, 0}, {0, 0, 1},  {0, 0, -1},
                                     {1, 0, 1}, {-1, 0, 1}, {1, 0, -1}, {-1, 0, -1}};
    for (; flood->spread < flood->nodes.count && flood->nodes.count < MOST_NODES && !flood->failed;
         flood->spread++) {
        carom_air_node node = flood->nodes.items[flood->spread];
        if (node.steps == MOST_STEPS ||
            !has_goal_in_range(flood, &node, step_length(flood->walker, node.steps)))
            continue;
        size_t count = flood->walker->rules->gait.flat ? 3 : node.steps % 2 ? 5 : 9;
        for (size_t way = 0; way < count; way++) {
            carom_goal *goal = take_step(flood, (uint32_t)flood->spread, ways[way]);
            if (!goal) continue;
            *last = (uint32_t)flood->nodes.count - 1;
            return goal;
        }
    }
    return NULL;
}

/// At an even speed, and with the heights of the nodes between.
static bool is_straight(const carom_flood *flood, const carom_air_node *first,
                        const carom_air_node *last) {
    carom_vec to = last->feet;
    for (const carom_air_node *node = last; node != first;) {
        node = &flood->nodes.items[node->parent];
        carom_vec from =
            carom_lerp(first->feet, last->feet,
                       (node->seconds - first->seconds) / (last->seconds - first->seconds));
        from.y = node->feet.y;
        carom_hit hit;
        bool lands = last->steps == MOST_STEPS && node == &flood->nodes.items[last->parent];
        if (is_blocked(flood->walker, from, to, &hit) && !(lands && hit.normal.y >= LEAST_FOOTING))
            return false;
        to = from;
    }
    return true;
}

uint32_t carom_flood_last_turn(const carom_flood *flood, uint32_t last) {
    const carom_air_node *nodes = flood->nodes.items;
    uint32_t turn = nodes[last].parent;
    for (uint32_t at = nodes[turn].parent; at != CAROM_NO_NODE; at = nodes[at].parent)
        if (is_straight(flood, &nodes[at], &nodes[last])) turn = at;
    return turn;
}

void carom_flood_free(carom_flood *flood) {
    CAROM_RELEASE(NULL, &flood->nodes);
    carom_map_clear(&flood->filled);
}
