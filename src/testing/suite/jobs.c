#include "testing/suite/jobs.h"
#include "base/error.h"
#include "platform/interrupt.h"
#include <stdlib.h>
#include <string.h>

carom_status carom_suite_start_job(carom_suite *suite, carom_job job, carom_error *error) {
    if (!suite->pool) suite->pool = carom_pool_create(&suite->def.run, suite->def.jobs);
    if (!suite->pool) return CAROM_FAIL_MEMORY(error);
    carom_message request = {0};
    carom_put_number(&request, job.kind);
    carom_put_text(&request, job.file->path);
    if (job.test) carom_put_test(&request, &job.test->info);
    if (job.test) carom_put_number(&request, (uint64_t)job.test->seed);
    carom_put_text(&request, job.recording);
    void *subject = job.test ? (void *)job.test : job.file;
    carom_status status = carom_pool_start(suite->pool, &request, subject, error);
    carom_buffer_free(&request.bytes);
    return status;
}

bool carom_suite_has_room(const carom_suite *suite) {
    return !suite->pool || carom_pool_has_room(suite->pool);
}

bool carom_suite_next_result(carom_suite *suite, bool heeds_saves, carom_job_result *result) {
    while (suite->pool && carom_pool_is_busy(suite->pool) && !carom_interrupted()) {
        if (carom_pool_wait(suite->pool, result)) return true;
        if (!heeds_saves) continue;
        suite->overtaken_by = carom_suite_poll(suite);
        if (!suite->overtaken_by) continue;
        carom_pool_destroy(suite->pool);
        suite->pool = NULL;
    }
    return false;
}

void carom_suite_note_read(carom_suite *suite, carom_test_file *file, const char *path) {
    const carom_watched_file *watched = carom_watch_find(&suite->watch, path);
    if (!watched) return;
    for (size_t i = 0; i < file->reads.count; i++)
        if (file->reads.items[i] == watched->path) return;
    (void)CAROM_APPEND(NULL, &file->reads, watched->path);
}

bool carom_test_file_declares(const carom_test_file *file, const char *param) {
    for (size_t i = 0; i < file->params.count; i++)
        if (strcmp(file->params.items[i], param) == 0) return true;
    return false;
}

static void note_param(carom_test_file *file, const char *param) {
    char *copy = param && !carom_test_file_declares(file, param) ? strdup(param) : NULL;
    if (copy && !CAROM_APPEND(NULL, &file->params, copy)) free(copy);
}

const char *carom_suite_read_reply(carom_suite *suite, carom_test_file *file,
                                   carom_message *reply) {
    for (uint64_t count = carom_get_number(reply); count > 0; count--) {
        const char *path = carom_get_text(reply);
        if (!path) break;
        carom_file_stamp stamp = {.digest = carom_get_number(reply)};
        stamp.size = carom_get_number(reply);
        carom_watch_note_stamp(&suite->watch, path, stamp);
        carom_suite_note_read(suite, file, path);
    }
    for (uint64_t count = carom_get_number(reply); count > 0; count--)
        note_param(file, carom_get_text(reply));
    return carom_get_text(reply);
}
