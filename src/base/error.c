#include "base/error.h"
#include <stdarg.h>
#include <stdio.h>

void carom_error_set(carom_error *error, carom_status status, const char *format, ...) {
    if (!error) return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

/// Checks the number called `field` followed by `suffix`.
static carom_status check(double value, double least, double most, const char *field,
                          const char *suffix, carom_error *error) {
    if (value >= least && value <= most && isfinite(value)) return CAROM_OK;
    // printf gives NaN a sign that differs between machines.
    if (isnan(value))
        return CAROM_FAIL(error, CAROM_INVALID, "%s%s is NaN; it must be a finite number", field,
                          suffix);
    if (isinf(value))
        return CAROM_FAIL(error, CAROM_INVALID, "%s%s is %sinfinity; it must be a finite number",
                          field, suffix, value < 0 ? "-" : "");
    return CAROM_FAIL(error, CAROM_INVALID, "%s%s is %.14g; it must be at %s %.14g", field, suffix,
                      value, value < least ? "least" : "most", value < least ? least : most);
}

carom_status carom_check_number(double value, double least, double most, const char *field,
                                carom_error *error) {
    return check(value, least, most, field, "", error);
}

carom_status carom_check_components(const carom_vec *value, double most, const char *field,
                                    carom_error *error) {
    CAROM_TRY(check(value->x, -most, most, field, ".x", error));
    CAROM_TRY(check(value->y, -most, most, field, ".y", error));
    return check(value->z, -most, most, field, ".z", error);
}
