// What exploring a level found, as plain values for the viewer to show. It owns nothing.
#pragma once
#include "record/frame.h"

/// A finding, or a route to something that was reached.
typedef struct {
    const char *kind; ///< Such as "fall".
    const char *message;
    carom_vec position;
    const char *recording; ///< Its path, or NULL.
    uint64_t actor;        ///< The one that explores in that recording, or 0.
    bool passed;           ///< It is no fault.
} carom_coverage_mark;

typedef CAROM_SPAN(carom_vec) carom_floor_cells;

typedef struct {
    double cell; ///< The side of one, in metres.
    /// For each cell of walkable floor, the point on it that is at its middle in X and Z.
    carom_floor_cells reached, unreached;
    carom_vec start;
    bool side_on;                          ///< The level lies in X and Y.
    CAROM_SPAN(carom_coverage_mark) marks; ///< They are numbered from 1.
} carom_coverage;
