// Levels to plant faults in, as OBJ files: a floor that can be cut, and features made of boxes.
//
// Each feature has a faulty form and a sound one, which differ by 10 or 20 cm.
#pragma once
#include "base/buffer.h"
#include "expedition.h"

typedef enum {
    HOLE,     ///< Faulty: 10 cm wider than the walker. A fall.
    SLOT,     ///< The same, and long.
    PIT,      ///< Just too deep. A trap.
    LEDGE,    ///< Just too high, with "goalN" on it.
    DOORWAY,  ///< Just too low, with "goalN" behind it.
    LOW_WALL, ///< Just low enough, round "secretN".
    GAP,      ///< In a high wall round "secretN", and 10 cm wider than the walker.
    FEATURE_KINDS,
} feature_kind;

typedef struct {
    feature_kind kind;
    bool faulty;
    carom_vec at; ///< On the floor.
    double degrees;
} feature;

typedef struct {
    carom_vec corners[3];
} triangle;

/// All zero is empty.
typedef struct {
    CAROM_ARRAY(triangle) ground;
    CAROM_ARRAY(feature) features; ///< N counts them from 0.
    carom_buffer boxes;
    bool convex; ///< Its boxes are solids, not meshes.
} yard;

extern const char *const feature_names[FEATURE_KINDS];

/// A floor within walls that cannot be jumped, `size` across, about the origin of `frame`.
void yard_enclose(yard *level, carom_vec size, const feature *frame);
void yard_add(yard *level, feature added);
/// One that is no feature. Name it "box", or else it gets the count of features after its name.
void yard_add_box(yard *level, const char *name, carom_bounds box);
void yard_save(const yard *level, const char *path);
/// Its `reach` and `avoid` as a Lua table; or with `as_flags`, for the command line.
const char *yard_rules(const yard *level, bool as_flags);
void yard_free(yard *level);

/// From the frame of a feature to the world's.
carom_vec feature_point(const feature *frame, carom_vec local);
/// Whether it is the finding that the faulty feature with that number should give.
bool is_finding_of(const carom_finding *finding, const feature *fault, size_t number);
