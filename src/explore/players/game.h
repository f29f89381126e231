// A script's game, as its host lends it to a search: it can be ticked, saved and restored.
#pragma once
#include "explore/players/player.h"

#define CAROM_RESTLESS_STATE                                                                       \
    "state is hardly ever the same twice, so every moment would count as new; have it return "     \
    "only "                                                                                        \
    "what opens or shuts a way, such as keys held and doors opened, and no time, position or "     \
    "random number"

#define CAROM_SETTLING_SECONDS 5 ///< The longest wait for the actor to land, once input has ended.

/// What one tick came to. It lasts until the game is next used.
typedef struct {
    carom_referee *referee;
    uint64_t state;     ///< A digest of what `state` returned.
    const char *broken; ///< What `always` or an error said, or NULL.
    bool hung;          ///< That was a limit on time.
    bool over;          ///< It has quit, or the actor is gone.
} carom_turn;

typedef struct carom_game carom_game;

/// Each function but `open` is called by one thread at a time for each game.
typedef struct {
    void *context;
    /// A game whose snapshots may take `bytes`, and that must be restarted; or NULL.
    carom_game *(*open)(void *context, size_t bytes);
    /// Runs the script afresh. Here and in `close`, its snapshots have been dropped.
    bool (*restart)(carom_game *game);
    /// Only the thread that explores calls this.
    void (*close)(carom_game *game);
    /// The game as it stands, with no tick played.
    carom_turn (*look)(carom_game *game);
    carom_turn (*tick)(carom_game *game, uint32_t keys);
    /// NULL if there is no room.
    void *(*save)(carom_game *game);
    /// NULL is the start. False when out of memory.
    bool (*restore)(carom_game *game, void *snapshot);
    void (*drop)(void *snapshot);
    double tick_rate;
} carom_game_class;

/// Borrows both. Returns NULL when out of memory.
carom_player *carom_key_player_create(const carom_game_class *class, const carom_rules *rules,
                                      size_t bytes);
/// Fails if the game cannot be explored: with no input it falls from the start, or its `state`
/// never repeats.
carom_status carom_key_player_check(carom_player *player, carom_error *error);
