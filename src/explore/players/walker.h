// The player of a still level. Its walker has no momentum on the ground, so where it stands is the
// whole state of the game, and it needs no snapshot.
#pragma once
#include "explore/players/player.h"

#define CAROM_SLIMMING 0.9

typedef struct {
    carom_player player;
    const carom_rules *rules;
    carom_referee referee; ///< It has the player's own world, and the walker.
    carom_actor_def def;   ///< Of the walker, at the start.
    carom_vec middle;      ///< From its feet to its position.
    carom_shape *ball;     ///< As wide as the walker.
    carom_shape *slim;     ///< Its capsule, scaled by CAROM_SLIMMING.
    double radius, gravity, jump_height, tick_rate;

    // During a visit; or else NULL.
    const carom_archive *archive;
    carom_visit *visit;
    bool measuring; ///< Approaches are measured in every tick.
} carom_walker_player;

/// How an action went.
typedef struct {
    carom_vec end;   ///< Its feet.
    carom_vec brink; ///< Where it stood before it first left the ground, if it did.
    uint32_t ticks;
    bool arrived, left_ground, stands;
} carom_walk_result;

/// Copies the world, in which the actor is at its start. Returns NULL when out of memory.
carom_player *carom_walker_player_create(const carom_world *world, carom_actor actor,
                                         const carom_rules *rules);

/// Begins a play with the walker's feet there. It is spawned afresh, so that nothing is left of
/// any earlier play, and it is given a tick to find its ground.
void carom_walker_place(carom_walker_player *self, carom_vec feet);
/// Begins a play at the start, with no such tick.
void carom_walker_restart(carom_walker_player *self);
/// Plays an action, and logs it if this is a visit. `to_brink` stops it if it leaves the ground.
carom_walk_result carom_walker_act(carom_walker_player *self, carom_action action, bool to_brink);
/// Plays a run from one point toward another. If that meets an edge, it gives the best place to
/// jump from.
bool carom_walker_find_takeoff(carom_walker_player *self, carom_vec from, carom_vec to,
                               carom_vec *takeoff);

/// The player's `visit`, in moves.c, and its `prove`, in straighten.c.
void carom_walker_visit(carom_player *player, const carom_archive *archive, carom_visit *visit);
void carom_walker_prove(carom_player *player, const carom_archive *archive, carom_claim *claim,
                        uint64_t ticks);
