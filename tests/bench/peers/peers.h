// The interfaces through which a peer finds the pairs among boxes, or plays a copy of a scene.
#pragma once
#ifdef __cplusplus
extern "C" {
#endif
#include "../boxes.h"
#include "../scene.h"
#include "../terrain.h"

/// Adds a candidate pair if its boxes touch.
static inline void pair_list_test(pair_list *pairs, const boxes *scene, uint32_t a, uint32_t b) {
    const float_box *p = &scene->bounds[a], *q = &scene->bounds[b];
    int touch = 1;
    for (int axis = 0; axis < 3; axis++)
        touch &= (p->min[axis] <= q->max[axis]) & (q->min[axis] <= p->max[axis]);
    if (touch) pair_list_add(pairs, a, b);
}

typedef struct {
    const char *name;
    /// The scene outlives the state.
    void *(*create)(const boxes *scene);
    void (*destroy)(void *state);
    /// Takes in the movers' new bounds, and adds once each touching pair that has a mover.
    void (*find)(void *state, pair_list *pairs);
} pair_finder;

extern const pair_finder pairs_embree, pairs_jolt, pairs_bullet, pairs_fcl;

// For a state of `pairs_jolt`: its SaveState and RestoreState, with a buffer that is reused.
void jolt_save(void *state);
void jolt_restore(void *state);
carom_vec jolt_position(void *state, uint32_t mover);

typedef struct {
    const char *name;
    /// Copies the scene as it stands. Its walkers will head for the origin at `speed`.
    void *(*create)(const scene *from, double speed);
    void (*destroy)(void *state);
    void (*tick)(void *state);
    carom_vec (*position)(void *state, size_t actor);
    /// Notes the scene's poses of children and velocities of walkers, for a later tick to follow.
    void (*cue)(void *state, const scene *from);
    /// Adds the children that overlapped in the last tick, numbered as the scene's actors.
    void (*list_pairs)(void *state, pair_list *pairs);
} scene_player;

extern const scene_player scene_jolt;

#ifdef __cplusplus
}
#endif
