// Convex geometry by brute force in extended precision. It shares no code with what it checks.
#pragma once
#include "support/test.h"

typedef struct {
    long double x, y, z;
} wide;

enum { BODY_VERTICES = 16, BODY_DIRECTIONS = 16 };

/// The hull of some vertices, grown by a radius.
typedef struct {
    wide vertices[BODY_VERTICES];
    wide directions[BODY_DIRECTIONS]; ///< At least those of its edges.
    int vertex_count, direction_count;
    double radius;
} body;

wide widen(carom_vec v);
/// `a + b * factor`.
wide wide_step(wide a, wide b, long double factor);
wide wide_turn(carom_quat rotation, wide v);

/// The hull of up to six points.
body body_of_points(const wide *points, int count);
/// `center` plus or minus each of three axes.
body body_of_box(wide center, const wide axes[3]);
/// The axis-aligned box round a body from `body_of_box`.
body body_round_box(const body *box);
body body_moved(body shape, carom_vec delta, double fraction);
/// All that a body of up to eight vertices covers on the way.
body body_swept(body shape, carom_vec delta, double fraction);

double oracle_extent(const body *shape, carom_vec direction);
/// How far `a` lies beyond `b` along `normal`.
double oracle_separation(const body *a, const body *b, carom_vec normal);
/// The greatest separation along any direction that a pair of features defines.
double oracle_gap(const body *a, const body *b);
double oracle_point_gap(carom_vec point, const body *shape);
