// Random sweeps, and where the oracle takes a specimen's bodies to be along one.
#pragma once
#include "specimen.h"

/// Lasts about a tick, and favours round numbers and spins about an axis. Its pivot is at or near
/// `position`. It makes up to `most_turns` in `seconds`.
carom_sweep some_sweep(test_rng *rng, carom_vec position, double seconds, double most_turns);
/// As that, but often a motion that is related to `other`: the same, or with a parallel spin.
carom_sweep some_sweep_beside(test_rng *rng, const carom_sweep *other, carom_vec position,
                              double seconds, double most_turns);

/// `point` is relative to `origin`, and so is the result. The pivot is not.
wide oracle_sweep_point(const carom_sweep *sweep, carom_vec origin, wide point, double time);
/// One of the bodies of a specimen that was made at `origin`.
body specimen_body_at(const specimen *made, int index, const carom_sweep *sweep, carom_vec origin,
                      double time);

/// Two specimens on their sweeps.
typedef struct {
    test_rng rng;
    carom_vec origin;
    double seconds;
    specimen a, b;
    carom_sweep sweep_a, sweep_b;
} encounter;

/// They are within a few metres of each other at some moment. Some are 9,000 km out.
void encounter_make(unsigned seed, carom_shape_kind kind_a, carom_shape_kind kind_b,
                    double most_turns, encounter *e);
void encounter_free(encounter *e);
/// Moves `a`, and its pivot with it.
void encounter_shift(encounter *e, carom_vec delta);
/// The least gap between any two of their bodies, or `enough` if that is less.
double encounter_gap(const encounter *e, double time, double enough);
/// The time of the least of so many evenly spaced gaps, refined to the bottom of its dip.
double encounter_nearest(const encounter *e, int samples);
