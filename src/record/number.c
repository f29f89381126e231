#include "record/number.h"
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

carom_number_text carom_number_exact(double number) {
    carom_number_text out;
    number += 0.0;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(out.text, sizeof out.text, "%.*g", digits, number);
        if (strtod(out.text, NULL) == number) break;
    }
    char *comma = strchr(out.text, ',');
    if (comma) *comma = '.';
    return out;
}
