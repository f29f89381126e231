// A scene of boxes as triggers in a carom world, driven through the public API alone.
#pragma once
#include "boxes.h"
#include "carom/carom.h"

typedef struct {
    boxes_def boxes;
    carom_world_def world;
    bool mixed;   ///< Spheres, capsules, turned boxes and hulls, from 1 cm to 1 km, for the boxes.
    bool arenas;  ///< The boxes are dealt out to 27 copies of the cube, far apart.
    double churn; ///< The share of the movers that is destroyed and spawned again each tick.
} box_world_def;

enum { BOX_WORLD_SHAPES = 5 };

typedef struct {
    box_world_def def;
    boxes *scene;
    carom_world *world;
    carom_shape *shapes[BOX_WORLD_SHAPES];
    carom_actor *actors; ///< By box. An actor's `user` points at its element.
    uint32_t next_to_churn;
    double (*clock)(void);
    /// The pair of each begin and end in the last tick, as two handles in a row.
    carom_actor *changes;
    size_t change_count, change_capacity;
} box_world;

/// A swarm of `moving` boxes in a cube, on one thread.
box_world_def box_world_def_swarm(uint32_t moving);
box_world *box_world_create(box_world_def def);
void box_world_destroy(box_world *w);
/// Turns actors round, steps and reads every event. Returns the seconds that those three took.
double box_world_tick(box_world *w);
/// The mean of `count` ticks.
double box_world_ticks(box_world *w, int count);
