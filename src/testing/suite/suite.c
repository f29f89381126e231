#include "base/error.h"
#include "platform/interrupt.h"
#include "testing/suite/jobs.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void free_tests(carom_test_file *file) {
    for (size_t i = 0; i < file->tests.count; i++) {
        carom_test_info_free(&file->tests.items[i].info);
        carom_buffer_free(&file->tests.items[i].message);
        carom_buffer_free(&file->tests.items[i].output);
    }
    CAROM_RELEASE(NULL, &file->tests);
    for (size_t i = 0; i < file->params.count; i++) free(file->params.items[i]);
    CAROM_RELEASE(NULL, &file->params);
}

void carom_test_file_destroy(carom_test_file *file) {
    free_tests(file);
    CAROM_RELEASE(NULL, &file->reads);
    free(file->path);
    free(file);
}

void carom_suite_free(carom_suite *suite) {
    carom_pool_destroy(suite->pool);
    for (size_t i = 0; i < suite->files.count; i++) carom_test_file_destroy(suite->files.items[i]);
    CAROM_RELEASE(NULL, &suite->files);
    CAROM_RELEASE(NULL, &suite->round);
    carom_watch_free(&suite->watch);
}

const char *carom_suite_poll(carom_suite *suite) {
    if (!carom_watch_poll(&suite->watch)) return NULL;
    const char *saved = NULL;
    for (size_t i = 0; i < suite->files.count; i++) {
        carom_test_file *file = suite->files.items[i];
        for (size_t read = 0; read < file->reads.count; read++) {
            if (!carom_watch_find(&suite->watch, file->reads.items[read])->saved) continue;
            file->stale = true;
            saved = file->reads.items[read];
        }
    }
    return saved;
}

static void set_result(carom_test *test, const carom_job_result *result, const char *error) {
    test->outcome = result->reply && !error ? CAROM_TEST_PASSED : CAROM_TEST_FAILED;
    test->seconds = result->seconds;
    if (result->left_out)
        carom_buffer_format(&test->output, "(%" PRIu64 " bytes left out)\n", result->left_out);
    carom_buffer_add_bytes(&test->output, result->output->bytes, result->output->length);
    if (error)
        carom_buffer_add(&test->message, error);
    else if (!result->reply && test->is_load)
        carom_buffer_format(&test->message, "%s: the script %s", test->file->path,
                            result->fault.text);
    else if (!result->reply)
        carom_buffer_format(&test->message, "%s:%d: the test %s", test->file->path, test->info.line,
                            result->fault.text);
}

static bool failed_in(const carom_test_file *old, const char *name) {
    for (size_t i = 0; i < old->tests.count; i++) {
        const carom_test *test = &old->tests.items[i];
        bool failed = test->outcome == CAROM_TEST_FAILED ||
                      (test->outcome == CAROM_TEST_WAITING && test->failed_before);
        if (failed && strcmp(test->info.name, name) == 0) return true;
    }
    return false;
}

static carom_status take_listing(carom_suite *suite, const carom_job_result *result,
                                 carom_error *error) {
    carom_test_file *file = result->job;
    carom_test_file old = *file;
    memset(&file->tests, 0, sizeof file->tests);
    memset(&file->params, 0, sizeof file->params);
    // Until now the files that it read last time stood in, so that saving one could end a hang.
    if (result->reply) file->reads.count = 0;
    carom_suite_note_read(suite, file, file->path);
    const char *fault = result->reply ? carom_suite_read_reply(suite, file, result->reply) : NULL;
    bool loaded = result->reply && !fault;
    bool whole = true;
    for (uint64_t count = loaded ? carom_get_number(result->reply) : 1; count > 0 && whole;
         count--) {
        carom_test test = {.file = file, .is_load = !loaded, .seed = suite->def.run.seed};
        test.info =
            loaded ? carom_get_test(result->reply) : (carom_test_info){.name = strdup("(loading)")};
        test.failed_before = test.info.name && failed_in(&old, test.info.name);
        if (test.info.skip) test.outcome = CAROM_TEST_SKIPPED;
        whole = test.info.name && CAROM_APPEND(NULL, &file->tests, test);
        if (!whole) carom_test_info_free(&test.info);
    }
    if (whole && !loaded) set_result(file->tests.items, result, fault);
    free_tests(&old);
    return whole ? CAROM_OK : CAROM_FAIL_MEMORY(error);
}

static carom_status list_stale_files(carom_suite *suite, carom_error *error) {
    carom_job_result result;
    for (size_t next = 0;;) {
        for (; next < suite->files.count && carom_suite_has_room(suite); next++) {
            carom_test_file *file = suite->files.items[next];
            if (!file->stale) continue;
            carom_watch_note(&suite->watch, file->path); // Even if it crashes its worker.
            carom_suite_note_read(suite, file, file->path);
            CAROM_TRY(
                carom_suite_start_job(suite, (carom_job){CAROM_JOB_LIST, .file = file}, error));
        }
        if (!carom_suite_next_result(suite, suite->def.watching, &result)) return CAROM_OK;
        CAROM_TRY(take_listing(suite, &result, error));
    }
}

/// A file that did not load may hold any test, so no filter hides it.
static bool passes_filter(const carom_suite *suite, const carom_test *test) {
    const char *filter = suite->def.filter;
    return !filter || test->is_load || strstr(test->info.name, filter);
}

static void choose(carom_suite *suite) {
    const carom_suite_def *def = &suite->def;
    suite->found = 0;
    for (size_t i = 0; i < suite->files.count; i++) {
        carom_test_file *file = suite->files.items[i];
        for (size_t at = 0; at < file->tests.count; at++) {
            carom_test *test = &file->tests.items[at];
            test->chosen = passes_filter(suite, test);
            suite->found += test->chosen;
            if (test->chosen && def->shards)
                test->chosen = (suite->found - 1) % def->shards + 1 == def->shard;
        }
    }
}

carom_status carom_suite_plan(carom_suite *suite, carom_error *error) {
    suite->round.count = 0;
    CAROM_TRY(list_stale_files(suite, error));
    if (suite->overtaken_by) return CAROM_OK;
    choose(suite);
    for (int failed_before = 1; failed_before >= 0; failed_before--) {
        for (size_t i = 0; i < suite->files.count; i++) {
            carom_test_file *file = suite->files.items[i];
            for (size_t at = 0; at < file->tests.count && file->stale; at++) {
                carom_test *test = &file->tests.items[at];
                if (test->chosen && test->failed_before == failed_before &&
                    !CAROM_APPEND(NULL, &suite->round, test))
                    return CAROM_FAIL_MEMORY(error);
            }
        }
    }
    for (size_t i = 0; i < suite->files.count; i++) suite->files.items[i]->stale = false;
    return CAROM_OK;
}

static void take_result(carom_suite *suite, const carom_job_result *result) {
    carom_test *test = result->job;
    carom_message *reply = result->reply;
    set_result(test, result, reply ? carom_suite_read_reply(suite, test->file, reply) : NULL);
    if (!reply) return;
    test->seed = (int64_t)carom_get_number(reply);
    test->tick = carom_get_number(reply);
    test->repeatable = !carom_get_number(reply);
    if (test->outcome == CAROM_TEST_FAILED && test->info.seeds > 1)
        carom_buffer_format(&test->message,
                            "\nseed %" PRId64 " is the first of its %" PRIu32 " seeds to fail",
                            test->seed, test->info.seeds);
}

carom_status carom_suite_run(carom_suite *suite, const carom_suite_listener *listener,
                             carom_error *error) {
    carom_test **tests = suite->round.items;
    size_t count = suite->round.count;
    size_t next = 0;
    size_t reported = 0;
    carom_job_result result;
    for (size_t done = 0;; done++) {
        for (; next < count && carom_suite_has_room(suite) && !carom_interrupted(); next++) {
            done += tests[next]->outcome != CAROM_TEST_WAITING;
            if (tests[next]->outcome != CAROM_TEST_WAITING) continue;
            carom_job job = {CAROM_JOB_TEST, tests[next]->file, .test = tests[next]};
            CAROM_TRY(carom_suite_start_job(suite, job, error));
        }
        for (; reported < count && tests[reported]->outcome != CAROM_TEST_WAITING; reported++)
            listener->report(listener->context, tests[reported]);
        listener->progress(listener->context, done, count);
        if (!carom_suite_next_result(suite, suite->def.watching, &result)) break;
        take_result(suite, &result);
    }
    for (; reported < count; reported++) {
        if (tests[reported]->outcome != CAROM_TEST_WAITING)
            listener->report(listener->context, tests[reported]);
        else if (suite->overtaken_by)
            tests[reported]->file->stale = true;
    }
    return CAROM_OK;
}

carom_status carom_suite_record(carom_suite *suite, const carom_test *test, const char *path,
                                carom_error *error) {
    CAROM_TRY(
        carom_suite_start_job(suite, (carom_job){CAROM_JOB_RECORD, test->file, test, path}, error));
    carom_job_result result;
    if (!carom_suite_next_result(suite, false, &result))
        return CAROM_FAIL(error, CAROM_INVALID, "interrupted");
    if (!result.reply) return CAROM_FAIL(error, CAROM_INVALID, "the test %s", result.fault.text);
    const char *fault = carom_suite_read_reply(suite, test->file, result.reply);
    return fault ? CAROM_FAIL(error, CAROM_INVALID, "%.500s", fault) : CAROM_OK;
}
