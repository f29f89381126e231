// One shape of every kind, for tests of code that must handle them all.
#pragma once
#include "carom/shape.h"

enum { TEST_SHAPE_KINDS = CAROM_SHAPE_COMPOUND + 1 };

/// Fills `shapes`, by kind, with lopsided ones about 2 m across. The caller releases each.
void test_shapes_of_every_kind(carom_shape *shapes[TEST_SHAPE_KINDS]);
