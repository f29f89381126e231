#include "motion/cases.h"
#include <stdio.h>
#include <stdlib.h>

enum { MOST_SHOWN = 8 };

static char complaint[512];

static unsigned setting(const char *name, unsigned otherwise) {
    const char *text = getenv(name);
    return text ? (unsigned)strtoul(text, NULL, 10) : otherwise;
}

static case_result play(case_function run_case, unsigned seed) {
    const double rates[] = {60, 30, 240};
    scene s = scene_open(rates[seed % 3], seed % 2 ? V(9e6, -9e6, 9e6) : CAROM_VEC_ZERO);
    test_rng rng = test_rng_from(seed);
    case_result result = run_case(&s, &rng);
    const char *broken = carom_world_validate(s.world);
    if (broken) {
        // Closing the scene would end the run, and leave the other cases untried.
        result = case_failed("%s", broken);
        carom_world_destroy(s.world);
        assert_ok(carom_world_create(NULL, &s.world, NULL));
    }
    scene_close(&s);
    return result;
}

void cases_run_one(case_function run_case, unsigned seed) {
    case_result result = play(run_case, seed);
    if (result == CASE_FAILED) fail_msg("case %u: %s", seed, complaint);
    assert_int_equal(result, CASE_EVENTFUL);
}

void cases_run(case_function run_case, unsigned usual_count) {
    unsigned first = setting("CAROM_FIRST_CASE", 0), count = setting("CAROM_CASES", usual_count);
    unsigned results[CASE_EVENTFUL + 1] = {0};
    for (unsigned seed = first; seed < first + count; seed++) {
        case_result result = play(run_case, seed);
        if (results[result]++ < MOST_SHOWN && result == CASE_FAILED)
            print_message("case %u: %s\n", seed, complaint);
    }
    print_message("%u cases: %u eventful, %u failed\n", count, results[CASE_EVENTFUL],
                  results[CASE_FAILED]);
    assert_int_equal(results[CASE_FAILED], 0);
    assert_true(results[CASE_EVENTFUL] >= count / 4);
}

case_result case_failed(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(complaint, sizeof complaint, format, arguments);
    va_end(arguments);
    return CASE_FAILED;
}

double case_magnitude(test_rng *rng, double least, double most) {
    return least * carom_exp(test_between(rng, 0, carom_log(most / least)));
}
