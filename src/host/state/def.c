#include "host/state/def.h"
#include <stdlib.h>

carom_run_def carom_run_def_default(void) {
    return (carom_run_def){.threads = 1,
                           .time_limit = CAROM_DEFAULT_TIME_LIMIT,
                           .least_engine_limit =
                               CAROM_ENGINE_TIME_FACTOR * CAROM_DEFAULT_TIME_LIMIT,
                           .memory_limit = CAROM_DEFAULT_MEMORY_LIMIT,
                           .other_memory = 256,
                           .output = stdout};
}

void carom_test_info_free(carom_test_info *test) {
    free(test->name);
    free(test->skip);
    carom_buffer_free(&test->params);
    *test = (carom_test_info){0};
}
