// Runs the seeded cases of a property. CAROM_CASES says how many, and CAROM_FIRST_CASE the first.
#pragma once
#include "scene.h"

typedef enum { CASE_FAILED, CASE_QUIET, CASE_EVENTFUL } case_result;

/// The scene is empty, and its tick rate and origin vary with the seed.
typedef case_result (*case_function)(scene *s, test_rng *rng);

/// Fails if any case does, or if under a quarter of them were eventful.
void cases_run(case_function run_case, unsigned usual_count);
/// Fails unless that case is eventful and passes.
void cases_run_one(case_function run_case, unsigned seed);
/// Says what went wrong, for the first few cases, and returns CASE_FAILED.
__attribute__((format(printf, 1, 2))) case_result case_failed(const char *format, ...);
/// From `least` to `most`, with each power of ten as likely as another.
double case_magnitude(test_rng *rng, double least, double most);
