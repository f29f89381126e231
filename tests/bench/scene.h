// A Lua script of scenes/, run as `carom run --headless` runs it.
#pragma once
#include "carom/carom.h"
#include "pair_list.h"

enum { SCENE_TICKS_A_ROUND = 30 };

typedef struct {
    struct carom_run *run;
    carom_world *world;
    carom_actor *actors; ///< Those that its top level spawned, by id.
    size_t count;
    struct scene_settings *settings;
} scene;

/// `call` is a name and then params, as in "bin count=100 friction=0.5", and is a printf format.
__attribute__((format(printf, 1, 2))) scene *scene_open(const char *call, ...);
void scene_close(scene *s);
/// Plays one tick, and returns the seconds that it took.
double scene_tick(scene *s);
/// A scene's round in a race: returns the mean seconds of its ticks.
double scene_round(void *s);
/// Adds the overlaps that are open, by the actors' places in `actors`.
void scene_list_pairs(const scene *s, pair_list *pairs);
carom_actor_def scene_def(const scene *s, size_t actor);
/// In world space.
carom_transform scene_transform(const scene *s, size_t actor);
