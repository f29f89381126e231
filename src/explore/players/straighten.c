// Shrinks a walker's route by pulling it tight: from each point it walks straight for the farthest
// later one that it can. Each try starts where the walker stood, so the cost follows the length of
// the route, and not its square. The whole is then played from the start.
#include "explore/players/walker.h"
#include "explore/rules/pilot.h"

static const double SAME_POINT = 0.02; ///< Metres.

typedef CAROM_ARRAY(carom_vec) point_list;

/// Plays the route from the start, and cuts it at the action that bears the claim out. `ends`, if
/// it is not NULL, has room for where each action ends.
static bool replay(carom_walker_player *self, carom_claim *claim, carom_route *route,
                   carom_vec *ends) {
    const carom_referee *referee = &self->referee;
    const carom_sighting *seen = &referee->seen;
    carom_walker_restart(self);
    uint32_t ticks = 0;
    for (size_t i = 0; i < route->count && !seen->out; i++) {
        self->referee.touched.count = 0;
        ticks += carom_walker_act(self, route->items[i], false).ticks;
        if (ends) ends[i] = seen->feet;
        bool holds = carom_has_touched(referee, claim->value);
        if (claim->kind == CAROM_FINDING_FALL)
            holds = seen->out && carom_is_same_fall(claim, seen, self->rules);
        if (claim->kind == CAROM_FINDING_TRAP)
            holds = i + 1 == route->count && seen->stands &&
                    carom_distance(seen->feet, claim->position) < self->rules->cell;
        if (!holds) continue;
        route->count = i + 1;
        claim->ticks = ticks;
        if (claim->kind == CAROM_FINDING_FALL) claim->position = seen->stood;
        if (claim->kind == CAROM_FINDING_TRAP) claim->position = seen->feet;
        return true;
    }
    return false;
}

static bool walks_straight(carom_walker_player *self, carom_vec from, carom_vec to) {
    carom_walker_place(self, from);
    carom_walk_result result = carom_walker_act(self, carom_action_toward(to, false), true);
    return result.stands && carom_distance(result.end, to) < SAME_POINT;
}

/// The farthest action after `from`, and up to `last`, whose end can be walked to; or `from`.
static size_t farthest_in_line(carom_walker_player *self, const carom_vec *ends, size_t from,
                               size_t last) {
    enum { MOST_MISSES = 3 }; // A route that doubles back is in line again later.
    size_t best = from;
    for (size_t stride = 1, misses = 0; best < last && misses < MOST_MISSES; stride *= 2) {
        size_t next = from + stride < last ? from + stride : last;
        if (walks_straight(self, ends[from], ends[next]))
            best = next, misses = 0;
        else
            misses = next == last ? MOST_MISSES : misses + 1;
    }
    for (size_t stride = (best - from) / 2; stride > 0; stride /= 2)
        if (best + stride <= last && walks_straight(self, ends[from], ends[best + stride]))
            best += stride;
    return best;
}

/// The first action comes to rest at the start, and the last is the one that does the deed.
static void straighten(carom_walker_player *self, const carom_route *old, const carom_vec *ends,
                       carom_route *route) {
    route->count = 0;
    route->items[route->count++] = old->items[0];
    for (size_t done = 0; done + 1 < old->count;) {
        size_t next = farthest_in_line(self, ends, done, old->count - 2);
        route->items[route->count++] =
            next > done ? carom_action_toward(ends[next], false) : old->items[done + 1];
        done = next > done ? next : done + 1;
    }
}

void carom_walker_prove(carom_player *player, const carom_archive *archive, carom_claim *claim,
                        uint64_t ticks) {
    (void)archive;
    enum { MOST_PASSES = 2 };
    carom_walker_player *self = (carom_walker_player *)player;
    carom_referee_focus(&self->referee, CAROM_VEC_ZERO, INFINITY);
    point_list ends = {0};
    carom_route tight = {0};
    claim->holds = CAROM_RESERVE(NULL, &ends, claim->route.count) &&
                   CAROM_RESERVE(NULL, &tight, claim->route.count) &&
                   replay(self, claim, &claim->route, ends.items);
    for (int pass = 0; pass < MOST_PASSES && claim->holds && ticks > 0; pass++) {
        straighten(self, &claim->route, ends.items, &tight);
        if (!replay(self, claim, &tight, ends.items)) break;
        CAROM_COPY(&claim->route, &tight);
    }
    CAROM_RELEASE(NULL, &ends);
    CAROM_RELEASE(NULL, &tight);
}
