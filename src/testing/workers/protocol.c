#include "testing/workers/protocol.h"
#include <string.h>

void carom_put_test(carom_message *message, const carom_test_info *test) {
    carom_put_text(message, test->name);
    carom_put_text(message, test->skip);
    const uint64_t numbers[] = {(uint64_t)test->line, test->seeds, test->has_seed,
                                (uint64_t)test->seed, test->params.length};
    carom_put_bytes(message, numbers, sizeof numbers);
    carom_put_bytes(message, test->params.bytes, test->params.length);
}

static char *copy_text(carom_message *message) {
    const char *text = carom_get_text(message);
    return text ? strdup(text) : NULL;
}

carom_test_info carom_get_test(carom_message *message) {
    carom_test_info test = {.name = copy_text(message)};
    test.skip = copy_text(message);
    test.line = (int)carom_get_number(message);
    test.seeds = (uint32_t)carom_get_number(message);
    test.has_seed = carom_get_number(message);
    test.seed = (int64_t)carom_get_number(message);
    size_t size = carom_get_number(message);
    const char *params = carom_get_bytes(message, size);
    if (params) carom_buffer_add_bytes(&test.params, params, size);
    return test;
}
