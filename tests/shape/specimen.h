// Random placed shapes, each with the convex bodies that the oracle takes it to be.
#pragma once
#include "oracle.h"
#include "shape/pair.h"

enum { SPECIMEN_KINDS = 8, SPECIMEN_BODIES = 64 };

typedef struct {
    carom_shape *shape;
    carom_transform transform;
    carom_placed placed;
    body bodies[SPECIMEN_BODIES]; ///< Relative to the origin that it was made at.
    uint32_t parts[SPECIMEN_BODIES], triangles[SPECIMEN_BODIES];
    bool aligned[SPECIMEN_BODIES];   ///< The body is of an `aabb`,
    body unaligned[SPECIMEN_BODIES]; ///< and so is the box round this one.
    int count;
    bool terrain; ///< Some bodies are the columns of a heightfield.
} specimen;

/// Within a few metres of `origin`. A compound has a mesh or heightfield only if `surfaces`.
void specimen_make(test_rng *rng, carom_shape_kind kind, bool surfaces, carom_vec origin,
                   specimen *made);
/// Puts a solid mesh of its triangles, wound at random, in place of a hull that is not flat.
void specimen_make_volume(test_rng *rng, specimen *made);
/// Moves it by as nearly `delta` as its position can hold.
void specimen_move(specimen *made, carom_vec delta);
/// The least gap between any two of their bodies, with `a` moved by `fraction` of `delta`.
double specimen_gap(const specimen *a, carom_vec delta, double fraction, const specimen *b);
/// The least gap between `shape` and the bodies of `b`, or `enough` if that is less.
double specimen_body_gap(const body *shape, const specimen *b, double enough);
