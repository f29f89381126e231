// Finds a `--set` of a param that no file declares, which would otherwise change nothing.
#include "host/state/names.h"
#include "platform/interrupt.h"
#include "testing/suite/jobs.h"

/// The name of a setting that no file is known to declare, or NULL.
static const char *stray_setting(const carom_suite *suite) {
    for (size_t i = 0; i < suite->def.run.setting_count; i++) {
        const char *name = suite->def.run.settings[i].name;
        size_t at = 0;
        while (at < suite->files.count && !carom_test_file_declares(suite->files.items[at], name))
            at++;
        if (at == suite->files.count) return name;
    }
    return NULL;
}

/// Waits for a test that is played only to learn its params. False if none is running.
static bool learn_params(carom_suite *suite) {
    carom_job_result result;
    if (!carom_suite_next_result(suite, false, &result)) return false;
    if (result.reply)
        carom_suite_read_reply(suite, ((const carom_test *)result.job)->file, result.reply);
    return true;
}

/// A param may be declared inside a test that the filter or the shard has left out. So those are
/// played, unreported, until every setting has its param.
static void play_for_params(carom_suite *suite) {
    for (size_t i = 0; i < suite->files.count; i++) {
        carom_test_file *file = suite->files.items[i];
        for (size_t at = 0; at < file->tests.count && stray_setting(suite); at++) {
            const carom_test *test = &file->tests.items[at];
            if (test->outcome != CAROM_TEST_WAITING) continue;
            if (!carom_suite_has_room(suite) && !learn_params(suite)) return;
            (void)carom_suite_start_job(suite, (carom_job){CAROM_JOB_TEST, file, .test = test},
                                        NULL);
        }
    }
    while (learn_params(suite)) continue;
}

bool carom_suite_find_stray_setting(carom_suite *suite, carom_buffer *text) {
    for (size_t i = 0; i < suite->files.count; i++) {
        const carom_test_file *file = suite->files.items[i];
        if (file->tests.count > 0 && file->tests.items[0].is_load) return false;
    }
    // Outside the sandbox, a test may have been left out for what it would do.
    if (!suite->def.run.unsafe) play_for_params(suite);
    const char *name = carom_interrupted() ? NULL : stray_setting(suite);
    if (!name) return false;
    CAROM_ARRAY(char *) all = {0};
    for (size_t i = 0; i < suite->files.count; i++)
        for (size_t at = 0; at < suite->files.items[i]->params.count; at++)
            (void)CAROM_APPEND(NULL, &all, suite->files.items[i]->params.items[at]);
    carom_buffer_format(text, "no test file has a param '%s'", name);
    carom_suggest(text, name, (const void *)all.items, all.count, sizeof *all.items);
    CAROM_RELEASE(NULL, &all);
    return true;
}
