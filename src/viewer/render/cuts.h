// What is cut out of the scenery, so that a camera outside can see in.
#pragma once
#include "viewer/render/camera.h"

#define CAROM_PEEPHOLES 2

/// A shaft from the eye to an actor. All zero is none.
typedef struct {
    carom_vec center; ///< Of the actor. What lies beyond that is kept.
    double radius;
    double sill; ///< From above this height, what is under it is kept: the feet of walls.
} carom_peephole;

/// All zero cuts nothing.
typedef struct {
    carom_vec normal; ///< Of the section plane, toward the side that is removed; or zero.
    double offset;    ///< Of that plane from the origin, along its normal.
    carom_peephole holes[CAROM_PEEPHOLES];
} carom_cuts;

/// Whether a point on a surface is cut out, as shaders/cuts.glsl decides for a pixel. `normal`
/// points to the side that the eye is on.
bool carom_cuts_remove(const carom_cuts *cuts, const carom_lens *lens, carom_vec point,
                       carom_vec normal);
