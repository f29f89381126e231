#include "testing/workers/protocol.h"
#include <stdlib.h>
#include <string.h>

void carom_put_run_def(carom_message *message, const carom_run_def *def) {
    carom_put_bytes(message, def, sizeof *def);
    for (size_t i = 0; i < def->setting_count; i++) {
        carom_put_text(message, def->settings[i].name);
        carom_put_text(message, def->settings[i].text);
    }
    for (size_t i = 0; i < def->allowed_count; i++) carom_put_text(message, def->allowed[i]);
    for (size_t i = 0; i < CAROM_OUTPUT_COUNT; i++)
        carom_put_text(message, def->outputs ? def->outputs->paths[i] : NULL);
}

bool carom_get_run_def(carom_message *message, carom_run_def *def) {
    memcpy(def, carom_get_bytes(message, sizeof *def), sizeof *def);
    carom_setting *settings = calloc(def->setting_count + 1, sizeof *settings);
    const char **allowed = (const char **)calloc(def->allowed_count + 1, sizeof *allowed);
    for (size_t i = 0; settings && i < def->setting_count; i++) {
        settings[i].name = carom_get_text(message);
        settings[i].text = carom_get_text(message);
    }
    for (size_t i = 0; allowed && i < def->allowed_count; i++) allowed[i] = carom_get_text(message);
    carom_outputs *outputs = calloc(1, sizeof *outputs);
    for (size_t i = 0; outputs && i < CAROM_OUTPUT_COUNT; i++)
        outputs->paths[i] = carom_get_text(message);
    def->outputs = outputs;
    def->settings = settings;
    def->allowed = allowed;
    def->script = def->test = NULL;
    def->declared = NULL;
    def->stalled = NULL;
    def->output = def->events = NULL;
    def->mid_line = NULL;
    return settings && allowed && outputs;
}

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
