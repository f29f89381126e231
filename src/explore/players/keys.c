// Returns to a cell by a snapshot, and plays short runs of sticky random keys from it.
//
// A snapshot fits only the game that it came from, and may be dropped. So a player that lacks one
// replays the input from the nearest that it has.
#include "explore/players/keys.h"
#include "base/error.h"

enum {
    PLAYS = 2,          ///< In a visit. They share the cost of returning to the cell.
    LONGEST_STRIDE = 8, ///< From the stage of one visit to that of the next.
    ARRIVALS_A_STAGE = 3,
    MEASURING_PERIOD = 4, ///< Ticks between looks at how near the targets are.
    LEAST_REPEATS = 10,   ///< Percent of idle ticks whose `state` must have been seen before.
    FIRST_CHECK_TICKS = 600,
};
static const double PLAY_SECONDS = 1.5, AIRBORNE_SECONDS = 0.3, ATTACK_SECONDS = 4;
static const double LONGEST_WAIT = 60; ///< Seconds that a trap is given to open by itself.
static const double PAUSE_ODDS = 0.2, LONGEST_PAUSE = 3; ///< Of a play beginning with one; seconds.
static const double LONGEST_HOLD = 0.7;                  ///< Seconds.

static void drop_snapshot(carom_key_player *self, size_t index) {
    carom_kept_snapshot *kept = self->kept.items;
    self->class->drop(kept[index].snapshot);
    carom_map_remove(&self->snapshots, kept[index].trajectory, 0);
    kept[index] = kept[--self->kept.count];
    if (index < self->kept.count)
        (void)carom_map_put(&self->snapshots, kept[index].trajectory, 0, index + 1);
}

static void forget(carom_player *player) {
    carom_key_player *self = (carom_key_player *)player;
    while (self->kept.count > 0) drop_snapshot(self, self->kept.count - 1);
}

/// Cells are visited in turn, so dropping the oldest would drop each just before its next use.
static void keep_snapshot(carom_key_player *self, uint32_t trajectory) {
    void *snapshot = NULL;
    while (!(snapshot = self->class->save(self->game)) && self->kept.count > 0)
        for (size_t gone = 1 + self->kept.count / 16; gone > 0; gone--)
            drop_snapshot(self, carom_random_word(&self->random) % self->kept.count);
    if (!snapshot) return;
    if (CAROM_RESERVE(NULL, &self->kept, self->kept.count + 1) &&
        carom_map_put(&self->snapshots, trajectory, 0, self->kept.count + 1))
        self->kept.items[self->kept.count++] = (carom_kept_snapshot){trajectory, snapshot};
    else
        self->class->drop(snapshot);
}

static bool return_to(carom_key_player *self, const carom_archive *archive, uint32_t trajectory) {
    uint32_t from = trajectory;
    size_t kept = 0;
    while (from != 0 && !(kept = carom_map_get(&self->snapshots, from, 0)))
        from = carom_trajectory_at(archive, from)->parent;
    if (!self->class->restore(self->game, kept ? self->kept.items[kept - 1].snapshot : NULL) ||
        !carom_archive_route(archive, from, trajectory, &self->route))
        return false;
    for (size_t i = 0; i < self->route.count; i++)
        for (uint32_t tick = 0; tick < self->route.items[i].ticks; tick++)
            if (self->class->tick(self->game, self->route.items[i].keys).broken) return true;
    self->class->look(self->game).referee->touched.count = 0;
    if (from != trajectory) keep_snapshot(self, trajectory);
    return true;
}

uint64_t carom_rule_digest(const char *message) {
    const char *text = strstr(message, ": ");
    uint64_t digest = 0;
    for (const char *at = message; *at && *at != '\n'; at++)
        if ((text && at < text) || !strchr("0123456789.-", *at))
            digest = carom_hash_word(digest, (uint8_t)*at);
    return digest;
}

static bool has_moved_on(const carom_rules *rules, const carom_mark *last, const carom_mark *now) {
    carom_square_index from = carom_square_at(last->position, rules->cell);
    carom_square_index to = carom_square_at(now->position, rules->cell);
    return now->kind != last->kind || now->value != last->value || from.x != to.x ||
           from.z != to.z ||
           fabs(now->position.y - last->position.y) >
               carom_place_height(rules, now->kind == CAROM_MARK_FLY);
}

/// One play of a visit.
typedef struct {
    carom_key_player *self;
    carom_visit *visit;
    carom_mark last; ///< Of a cell.
    bool ended;
} play;

static void note_cell(play *p, const carom_turn *turn) {
    const carom_sighting *seen = &turn->referee->seen;
    carom_mark now = {seen->stands ? CAROM_MARK_STAND : CAROM_MARK_FLY, .value = turn->state,
                      .position = seen->feet};
    // What has sunk below every static has nothing left to land on.
    if (!has_moved_on(p->self->rules, &p->last, &now) ||
        (!seen->stands && p->visit->play_ticks > 0 && seen->feet.y < p->self->rules->bounds.min.y))
        return;
    now.passing = seen->stands && carom_is_passing_through(turn->referee);
    carom_visit_mark(p->visit, now);
    p->last = now;
}

static void hold(play *p, uint32_t keys, uint32_t ticks, bool until_it_stands) {
    carom_visit *visit = p->visit;
    if (!p->ended) carom_visit_act(visit, (carom_action){.keys = keys, .ticks = ticks});
    for (uint32_t tick = 0; tick < ticks && !p->ended; tick++) {
        carom_turn turn = p->self->class->tick(p->self->game, keys);
        if (turn.broken) turn.referee->touched.count = 0; // No route may break a rule.
        carom_visit_tick(visit, turn.referee);
        carom_mark ending = {turn.broken ? CAROM_MARK_BREAK : CAROM_MARK_END,
                             .value = turn.broken ? carom_rule_digest(turn.broken) : 0,
                             .position = turn.referee->seen.feet};
        if (turn.broken || turn.over) carom_visit_mark(visit, ending);
        visit->hung |= turn.hung;
        p->ended = carom_turn_is_last(&turn);
        if (p->ended) break;
        note_cell(p, &turn);
        if (visit->ticks % MEASURING_PERIOD == 0) carom_visit_measure(visit, turn.referee);
        p->ended = until_it_stands && turn.referee->seen.stands;
    }
}

static uint32_t ticks_in(const carom_key_player *self, double seconds) {
    return 1 + (uint32_t)(seconds * self->class->tick_rate);
}

/// A few keys at a time, however many the game has.
static uint32_t random_keys(uint32_t count, uint64_t *random) {
    double chance = count <= 4 ? 0.5 : 2.0 / count;
    uint32_t keys = 0;
    for (uint32_t key = 0; key < count; key++)
        keys |= (uint32_t)(carom_random_fraction(random) < chance) << key;
    return keys;
}

static void play_at_random(play *p, double seconds) {
    uint64_t *random = &p->visit->random;
    uint32_t count = p->self->rules->key_count, keys = random_keys(count, random);
    // Lifts and doors take their time, and random keys seldom keep still for that long.
    if (carom_random_fraction(random) < PAUSE_ODDS)
        hold(p, 0, ticks_in(p->self, LONGEST_PAUSE * carom_random_fraction(random)), false);
    for (uint32_t end = p->visit->play_ticks + ticks_in(p->self, seconds);
         !p->ended && p->visit->play_ticks < end;) {
        hold(p, keys, ticks_in(p->self, LONGEST_HOLD * carom_random_fraction(random)), false);
        // Changing one key keeps a run going through a jump.
        if (carom_random_fraction(random) < 0.5)
            keys ^= 1U << carom_random_word(random) % count;
        else
            keys = random_keys(count, random);
    }
    if (p->last.kind == CAROM_MARK_FLY)
        hold(p, keys, ticks_in(p->self, CAROM_SETTLING_SECONDS), true);
}

static void visit_cell(carom_player *player, const carom_archive *archive, carom_visit *visit) {
    carom_key_player *self = (carom_key_player *)player;
    bool first = visit->cell == CAROM_NO_CELL;
    bool airborne = visit->airborne;
    for (int turn = 0; turn < (first || airborne ? 1 : PLAYS) && !visit->hung; turn++) {
        visit->failed |= !self->ready || !return_to(self, archive, visit->trajectory);
        if (visit->failed) return;
        carom_visit_mark(visit, (carom_mark){.kind = CAROM_MARK_RETURN});
        play p = {self, visit, .ended = false};
        carom_turn now = self->class->look(self->game);
        if (first) {
            note_cell(&p, &now);
            hold(&p, 0, ticks_in(self, CAROM_SETTLING_SECONDS), true);
        } else if (visit->attack && visit->stage == 0 && turn == 0) {
            hold(&p, 0, ticks_in(self, LONGEST_WAIT), false);
        } else {
            play_at_random(&p, visit->attack ? ATTACK_SECONDS
                               : airborne    ? AIRBORNE_SECONDS
                                             : PLAY_SECONDS);
        }
    }
    if (first) return;
    // A cell that other plays often pass through needs fewer of its own, and so does one in the
    // air.
    int stride =
        airborne ? LONGEST_STRIDE : 1 + visit->arrivals / (ARRIVALS_A_STAGE * (visit->stage + 1));
    int next = visit->stage + (stride < LONGEST_STRIDE ? stride : LONGEST_STRIDE);
    visit->stage = (uint8_t)(next < CAROM_LAST_STAGE ? next : CAROM_LAST_STAGE);
}

carom_status carom_key_player_check(carom_player *player, carom_error *error) {
    carom_key_player *self = (carom_key_player *)player;
    if (!self->ready)
        return CAROM_FAIL(error, CAROM_INVALID, "the script does not start the same way twice");
    carom_turn turn = self->class->look(self->game);
    carom_vec start = turn.referee->seen.feet, below = {start.x, -CAROM_MAX_COORDINATE, start.z};
    bool over_nothing = !carom_probe(turn.referee->world, self->rules, turn.referee->actor, NULL,
                                     carom_raised_by(start, self->rules->size.y / 2), below, NULL);
    carom_map states = {0};
    bool stood = false;
    size_t ticks = 0;
    for (; ticks < FIRST_CHECK_TICKS && !carom_turn_is_last(&turn); ticks++) {
        turn = self->class->tick(self->game, 0);
        (void)carom_map_put(&states, turn.state, 0, 1);
        stood |= turn.referee->seen.stands;
    }
    size_t repeats = ticks - states.count;
    carom_map_clear(&states);
    if (turn.referee->seen.out && !stood && (over_nothing || ticks == 1))
        return CAROM_FAIL(error, CAROM_INVALID,
                          "the actor starts %s, at (%.2f, %.2f, %.2f); start it above a floor, and "
                          "within the bounds",
                          ticks == 1 ? "outside the bounds" : "over nothing", start.x + 0.0,
                          start.y + 0.0, start.z + 0.0);
    if (ticks > FIRST_CHECK_TICKS / 10 && repeats * 100 < ticks * LEAST_REPEATS)
        return CAROM_FAIL(error, CAROM_INVALID, CAROM_RESTLESS_STATE);
    return CAROM_OK;
}

static void destroy(carom_player *player) {
    carom_key_player *self = (carom_key_player *)player;
    forget(player);
    if (self->game) self->class->close(self->game);
    CAROM_RELEASE(NULL, &self->kept);
    CAROM_RELEASE(NULL, &self->route);
    carom_map_clear(&self->snapshots);
    carom_free(NULL, self);
}

carom_player *carom_key_player_create(const carom_game_class *class, const carom_rules *rules,
                                      size_t bytes) {
    carom_key_player *self = carom_allocate(NULL, 1, sizeof *self);
    if (!self) return NULL;
    *self = (carom_key_player){{visit_cell, carom_key_player_prove, forget, destroy},
                               class,
                               rules,
                               .game = class->open(class->context, bytes)};
    self->ready = self->game && class->restart(self->game);
    if (self->game) return &self->player;
    destroy(&self->player);
    return NULL;
}
