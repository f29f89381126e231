// A player: one thread's copy of the game, and its way of choosing input. There is one kind for
// the keys of a script's game, and one for the walker of a still level.
#pragma once
#include "base/buffer.h"
#include "explore/archive/visit.h"

typedef enum {
    CAROM_FINDING_FALL,
    CAROM_FINDING_TRAP,
    CAROM_FINDING_UNREACHED,
    CAROM_FINDING_TOUCHED,
    CAROM_FINDING_BROKEN,
    CAROM_FINDING_REACHED, ///< No fault: the route to a target.
} carom_finding_kind;

/// That some input, from the start, ends in a certain way.
typedef struct {
    carom_finding_kind kind;
    uint64_t value;     ///< The target, or the digest of the broken rule.
    carom_vec position; ///< The actor's feet; for a fall, where it last stood.
    carom_vec drop;     ///< Of a fall.
    carom_route route;

    // From the last play that bore it out.
    bool holds;
    uint32_t ticks;
    uint64_t touched_id;
    carom_buffer rule; ///< What the broken rule said.
} carom_claim;

typedef struct carom_player carom_player;

struct carom_player {
    /// Each call has the same result in any player, whatever it has played before.
    void (*visit)(carom_player *player, const carom_archive *archive, carom_visit *visit);
    /// Checks the claim from a fresh start. If it holds, shrinks its route for about `ticks`.
    void (*prove)(carom_player *player, const carom_archive *archive, carom_claim *claim,
                  uint64_t ticks);
    /// The next visits are to another archive. May be NULL.
    void (*forget)(carom_player *player);
    void (*destroy)(carom_player *player);
};

/// Whether a fall is the one claimed.
static inline bool carom_is_same_fall(const carom_claim *claim, const carom_sighting *seen,
                                      const carom_rules *rules) {
    double near = rules->cell + carom_actor_width(rules);
    return carom_distance(seen->stood, claim->position) < near ||
           carom_distance(seen->drop, claim->drop) < near;
}

static inline bool carom_has_touched(const carom_referee *referee, uint64_t target) {
    for (size_t i = 0; i < referee->touched.count; i++)
        if (referee->touched.items[i] == target) return true;
    return false;
}
