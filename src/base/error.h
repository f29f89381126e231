// Filling in errors, and the checks that every layer makes on numbers from outside.
#pragma once
#include "base/format.h"
#include "carom/base.h"
#include "carom/vec.h"
#include <assert.h>

/// Catches our own bugs. Bad input gets an error instead, in every build.
#define CAROM_ASSERT(condition) assert(condition)

/// Returns from the calling function with the status of `call`, unless that is CAROM_OK.
#define CAROM_TRY(call)                                                                            \
    do {                                                                                           \
        carom_status tried = (call);                                                               \
        if (tried != CAROM_OK) return tried;                                                       \
    } while (0)

/// Fills `error`, which may be NULL.
CAROM_PRINTF(3, 4)
void carom_error_set(carom_error *error, carom_status status, const char *format, ...);

/// Fills `error` and evaluates to `status`. A macro, so that the analyser sees the result.
#define CAROM_FAIL(error, status, ...) (carom_error_set(error, status, __VA_ARGS__), (status))
#define CAROM_FAIL_MEMORY(error) CAROM_FAIL(error, CAROM_NO_MEMORY, "out of memory")

/// Fails, naming `field`, unless `value` is finite and from `least` to `most`.
carom_status carom_check_number(double value, double least, double most, const char *field,
                                carom_error *error);
/// The slow half of `carom_check_vec`.
carom_status carom_check_components(const carom_vec *value, double most, const char *field,
                                    carom_error *error);

/// Fails, naming `field`, unless each component is finite and within `most` of zero.
static inline carom_status carom_check_vec(carom_vec value, double most, const char *field,
                                           carom_error *error) {
    if (fabs(value.x) < most && fabs(value.y) < most && fabs(value.z) < most) return CAROM_OK;
    return carom_check_components(&value, most, field, error);
}
