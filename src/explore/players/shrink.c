// Shrinks the keys of a claim as property testers shrink a case: it cuts out stretches, lets go of
// keys and shortens holds, and keeps each change after which the play still ends the same way.
#include "explore/players/keys.h"

static const double ENDING_SECONDS = 1.5;  ///< For a game to bring the actor to rest, at a target.
static const double LEAST_RESPONSE = 1e-3; ///< Metres by which keys must move the actor, to count.

typedef struct {
    carom_key_player *self;
    const carom_archive *archive;
    carom_claim *claim;
    carom_vec first_position, first_drop; ///< Shrinking must not stray from these, step by step.
    int64_t ticks_left;
    uint32_t goal_tick; ///< The claim's last in which something in `reach` is touched, or 0.
} shrinker;

static uint32_t ending_ticks(const carom_key_player *self) {
    return 1 + (uint32_t)(ENDING_SECONDS * self->class->tick_rate);
}

static bool bears_out(const shrinker *s, const carom_turn *turn, bool input_is_over) {
    const carom_sighting *seen = &turn->referee->seen;
    carom_claim first = {.position = s->first_position, .drop = s->first_drop};
    switch (s->claim->kind) {
    case CAROM_FINDING_FALL: return seen->out && carom_is_same_fall(&first, seen, s->self->rules);
    case CAROM_FINDING_BROKEN:
        return turn->broken && carom_rule_digest(turn->broken) == s->claim->value;
    case CAROM_FINDING_TRAP: {
        double height = carom_place_height(s->self->rules, false);
        return input_is_over && seen->stands && !carom_turn_is_last(turn) &&
               !carom_is_passing_through(turn->referee) && turn->state == s->claim->value &&
               carom_distance(seen->feet, s->first_position) < 4 * s->self->rules->cell &&
               carom_archive_has_near(s->archive, CAROM_NO_CELL, seen->feet, height, false) &&
               !carom_archive_has_near(s->archive, CAROM_NO_CELL, seen->feet, height, true);
    }
    default: return !turn->broken && carom_has_touched(turn->referee, s->claim->value);
    }
}

static bool has_reached_any(const carom_referee *referee) {
    for (size_t i = 0; i < referee->touched.count; i++)
        if (!referee->rules->targets.items[referee->touched.items[i]].avoid) return true;
    return false;
}

/// Drops empty actions, and joins neighbours that hold the same keys.
static void tidy(carom_route *route) {
    size_t count = 0;
    for (size_t i = 0; i < route->count; i++) {
        if (count > 0 && route->items[count - 1].keys == route->items[i].keys)
            route->items[count - 1].ticks += route->items[i].ticks;
        else if (route->items[i].ticks > 0)
            route->items[count++] = route->items[i];
    }
    route->count = count;
}

static void accept(shrinker *s, const carom_turn *turn, uint32_t ticks) {
    carom_claim *claim = s->claim;
    const carom_sighting *seen = &turn->referee->seen;
    tidy(&s->self->route);
    carom_route old = claim->route;
    claim->route = s->self->route;
    s->self->route = old;
    claim->holds = true;
    claim->ticks = ticks;
    claim->position = claim->kind == CAROM_FINDING_FALL ? seen->stood : seen->feet;
    claim->touched_id = turn->referee->touched_id;
    carom_buffer_clear(&claim->rule);
    if (turn->broken) carom_buffer_add(&claim->rule, turn->broken);
}

/// Plays the player's own route, and makes it the claim's if it bears that out. After a fall or a
/// trap the actor is left to land, as the test will leave it.
static bool try_route(shrinker *s) {
    carom_key_player *self = s->self;
    carom_route *route = &self->route;
    if (!self->class->restore(self->game, NULL)) return false;
    bool settles = s->claim->kind == CAROM_FINDING_FALL || s->claim->kind == CAROM_FINDING_TRAP;
    uint32_t goal_tick = 0;
    carom_vec touched_from = {INFINITY, 0, 0};
    uint32_t ticks = 0, patience = (uint32_t)(CAROM_SETTLING_SECONDS * self->class->tick_rate);
    for (size_t i = 0; i < route->count + settles; i++) {
        carom_action action =
            i < route->count ? route->items[i] : (carom_action){.ticks = patience};
        for (uint32_t tick = 1; tick <= action.ticks; tick++) {
            carom_turn turn = self->class->tick(self->game, action.keys);
            s->ticks_left--;
            ticks++;
            if (has_reached_any(turn.referee)) {
                goal_tick = ticks;
                touched_from = turn.referee->seen.feet;
            }
            // A pit that held a goal is no trap, though the goal is now gone.
            bool held_a_goal =
                ticks <= goal_tick + ending_ticks(self) &&
                carom_distance(touched_from, turn.referee->seen.feet) < self->rules->size.y;
            if (bears_out(s, &turn, i == route->count && !held_a_goal)) {
                s->goal_tick = goal_tick;
                if (i < route->count) route->items[(route->count = i + 1) - 1].ticks = tick;
                accept(s, &turn, ticks);
                return true;
            }
            turn.referee->touched.count = 0;
            if (turn.hung) s->ticks_left = 0;
            if (carom_turn_is_last(&turn) || (i == route->count && turn.referee->seen.stands))
                return false;
        }
    }
    return false;
}

/// Tries the claim's route with `count` actions from `first` replaced by one, which may be empty.
static bool try_change(shrinker *s, size_t first, size_t count, carom_action action) {
    const carom_route *old = &s->claim->route;
    carom_route *route = &s->self->route;
    if (s->ticks_left <= 0 || !CAROM_RESERVE(NULL, route, old->count)) return false;
    route->count = 0;
    for (size_t i = 0; i < old->count; i++)
        if (i <= first || i >= first + count)
            route->items[route->count++] = i == first ? action : old->items[i];
    return try_route(s);
}

static bool cut_stretches(shrinker *s) {
    const carom_route *route = &s->claim->route;
    bool shrunk = false;
    for (size_t length = route->count; length > 0; length /= 2) {
        for (size_t first = 0; first + length <= route->count && s->ticks_left > 0;) {
            bool cut = try_change(s, first, length, (carom_action){0});
            shrunk |= cut;
            first += cut ? 0 : length;
        }
    }
    return shrunk;
}

/// Lets each action run on through the next, or the next start in its place.
static bool join_neighbours(shrinker *s) {
    const carom_route *route = &s->claim->route;
    bool shrunk = false;
    for (size_t i = 0; i + 1 < route->count && s->ticks_left > 0;) {
        carom_action one = route->items[i], other = route->items[i + 1];
        one.ticks = other.ticks = one.ticks + other.ticks;
        bool joined = try_change(s, i, 2, one) || try_change(s, i, 2, other);
        shrunk |= joined;
        i += !joined;
    }
    return shrunk;
}

static bool release_keys(shrinker *s) {
    const carom_route *route = &s->claim->route;
    bool shrunk = false;
    for (size_t i = route->count; i-- > 0;) {
        // Two keys that cancel each other can go only together.
        for (uint32_t a = 0; a < s->self->rules->key_count; a++)
            for (uint32_t b = a; b < s->self->rules->key_count && i < route->count; b++) {
                carom_action action = route->items[i];
                uint32_t pair = 1U << a | 1U << b;
                if ((action.keys & pair) != pair) continue;
                action.keys &= ~pair;
                shrunk |= try_change(s, i, 1, action);
            }
    }
    return shrunk;
}

static bool shorten_holds(shrinker *s) {
    const carom_route *route = &s->claim->route;
    bool shrunk = false;
    for (size_t i = 0; i < route->count; i++)
        for (uint32_t cut = route->items[i].ticks / 2; cut > 0 && i < route->count; cut /= 2) {
            carom_action action = route->items[i];
            if (cut >= action.ticks) continue;
            action.ticks -= cut;
            shrunk |= try_change(s, i, 1, action);
        }
    return shrunk;
}

/// Plays so many ticks of the route, which is followed by no keys. Then it holds each of `keys` in
/// turn, and returns a digest of where the actor goes.
static uint64_t path_after(carom_key_player *self, const carom_route *route, uint32_t ticks,
                           uint32_t keys) {
    if (!self->class->restore(self->game, NULL)) return 0;
    carom_turn turn = self->class->look(self->game);
    for (size_t i = 0; i <= route->count; i++) {
        carom_action action = i < route->count ? route->items[i] : (carom_action){.ticks = ticks};
        for (; action.ticks > 0 && ticks > 0 && !carom_turn_is_last(&turn); action.ticks--, ticks--)
            turn = self->class->tick(self->game, action.keys);
    }
    uint64_t digest = 0;
    uint32_t hold = ending_ticks(self);
    for (uint32_t tick = 0; tick < self->rules->key_count * hold && !carom_turn_is_last(&turn);
         tick++) {
        turn = self->class->tick(self->game, keys & 1U << tick / hold);
        carom_vec at = carom_scale(turn.referee->seen.feet, 1 / LEAST_RESPONSE);
        digest = carom_hash_vec(digest, (carom_vec){round(at.x), round(at.y), round(at.z)});
    }
    return digest;
}

static bool heeds_keys_after(carom_key_player *self, const carom_route *route, uint32_t ticks) {
    return path_after(self, route, ticks, UINT32_MAX) != path_after(self, route, ticks, 0);
}

/// Many games end by ignoring the keys once a goal has been touched, though they may go on moving
/// the actor. That is no trap. If the keys work after the goal, what stops them later is one.
static bool has_ended_at_a_goal(const shrinker *s) {
    const carom_claim *claim = s->claim;
    uint32_t ended = s->goal_tick + ending_ticks(s->self);
    return s->goal_tick > 0 && !heeds_keys_after(s->self, &claim->route, ended) &&
           (claim->ticks <= ended || !heeds_keys_after(s->self, &claim->route, claim->ticks));
}

void carom_key_player_prove(carom_player *player, const carom_archive *archive, carom_claim *claim,
                            uint64_t ticks) {
    carom_key_player *self = (carom_key_player *)player;
    shrinker s = {self, archive, claim, claim->position, claim->drop, .ticks_left = (int64_t)ticks};
    if (claim->kind != CAROM_FINDING_REACHED) {
        player->forget(player);
        self->ready = self->class->restart(self->game);
    }
    claim->holds = false;
    if (!self->ready || !CAROM_RESERVE(NULL, &self->route, claim->route.count)) return;
    CAROM_COPY(&self->route, &claim->route);
    for (bool shrunk = try_route(&s); shrunk;) {
        shrunk = cut_stretches(&s);
        shrunk |= join_neighbours(&s);
        shrunk |= release_keys(&s);
        shrunk |= shorten_holds(&s);
    }
    // A way out is sought from where the actor has landed, not from the air above it.
    carom_action landing = {.ticks = claim->ticks};
    for (size_t i = 0; i < claim->route.count; i++) landing.ticks -= claim->route.items[i].ticks;
    if (claim->holds && claim->kind == CAROM_FINDING_TRAP)
        claim->holds = CAROM_APPEND(NULL, &claim->route, landing) && !has_ended_at_a_goal(&s);
    tidy(&claim->route);
}
