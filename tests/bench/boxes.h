// A seeded scene of boxes that fly straight and turn round at its walls. The scene moves them
// itself, off the clock, so every library is shown the same boxes.
#pragma once
#include "carom/math.h"

#define BOXES_TICK (1.0 / 60)

typedef struct {
    uint32_t moving, resting, fixed; ///< Boxes are numbered in this order.
    int dimensions;                  ///< They lie in a line, a plane or a cube: 1, 2 or 3.
} boxes_def;

/// Rounded outward.
typedef struct {
    float min[3], max[3];
} float_box;

typedef struct {
    boxes_def def;
    uint32_t count;
    carom_vec wall; ///< Centres stay about this near the origin.
    carom_vec *centers, *sizes, *velocities;
    float_box *bounds;
    uint32_t *turned; ///< Those whose velocity changed at the start of the last tick.
    size_t turned_count;
} boxes;

/// One box to every 2 m of each dimension, with sides of 0.5 to 1.5 m, at up to 5 m/s on each axis.
boxes *boxes_create(boxes_def def);
void boxes_destroy(boxes *scene);
void boxes_advance(boxes *scene);
/// Puts every box somewhere else instead.
void boxes_place(boxes *scene, const carom_vec *centers);
/// How deep two boxes are in each other; negative if they are apart.
double boxes_depth(const boxes *scene, uint32_t a, uint32_t b);
