// The inside of the player that presses keys.
#pragma once
#include "explore/players/game.h"
#include "record/containers/map.h"

typedef struct {
    uint32_t trajectory;
    void *snapshot;
} carom_kept_snapshot;

typedef struct {
    carom_player player;
    const carom_game_class *class;
    const carom_rules *rules;
    carom_game *game;
    bool ready; ///< The game has started as it should.
    CAROM_ARRAY(carom_kept_snapshot) kept;
    carom_map snapshots; ///< From a trajectory to one more than its index in `kept`.
    uint64_t random;     ///< Picks those to drop, on which no result depends.
    carom_route route;   ///< Working memory.
} carom_key_player;

/// A digest of the first line of a message, less the numbers after its file and line.
uint64_t carom_rule_digest(const char *message);
/// The player's `prove`.
void carom_key_player_prove(carom_player *player, const carom_archive *archive, carom_claim *claim,
                            uint64_t ticks);

static inline bool carom_turn_is_last(const carom_turn *turn) {
    return turn->broken || turn->over || turn->referee->seen.out;
}
