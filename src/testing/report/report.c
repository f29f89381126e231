#include "testing/report/report.h"
#include "base/utf8.h"
#include <inttypes.h>
#include <string.h>

static const char red[] = "\033[1;31m", green[] = "\033[32m", yellow[] = "\033[33m";

static void add_to_tally(carom_tally *tally, const carom_test *test) {
    tally->count[test->outcome]++;
    tally->seconds += test->seconds;
}

carom_tally carom_suite_tally(const carom_suite *suite, const carom_test_file *file) {
    carom_tally tally = {0};
    for (size_t i = 0; i < suite->files.count; i++) {
        const carom_test_file *each = suite->files.items[i];
        for (size_t at = 0; at < each->tests.count && (!file || each == file); at++)
            if (each->tests.items[at].chosen) add_to_tally(&tally, &each->tests.items[at]);
    }
    return tally;
}

void carom_suite_add_repeat(const carom_suite *suite, const carom_test *test, carom_buffer *text) {
    const carom_run_def *def = &suite->def.run;
    if (test->repeat) {
        carom_buffer_add(text, test->repeat);
        return;
    }
    carom_buffer_add(text, test->file->path[0] == '-' ? "carom test ./" : "carom test ");
    carom_buffer_add_quoted(text, test->file->path);
    if (!test->is_load) {
        carom_buffer_add(text,
                         strncmp(test->info.name, "--", 2) == 0 ? " --filter=" : " --filter ");
        carom_buffer_add_quoted(text, test->info.name);
    }
    int64_t seed = test->info.has_seed ? def->seed : test->seed;
    if (seed != 0 || test->info.seeds > 1) carom_buffer_format(text, " --seed %" PRId64, seed);
    for (size_t i = 0; i < def->setting_count; i++) {
        carom_buffer_add(text, " --set ");
        carom_buffer_add_quoted(text, def->settings[i].name);
        carom_buffer_add(text, "=");
        carom_buffer_add_quoted(text, def->settings[i].text);
    }
    for (size_t i = 0; i < def->allowed_count; i++) {
        carom_buffer_add(text, def->allowed[i][0] == '-' ? " --allow=" : " --allow ");
        carom_buffer_add_quoted(text, def->allowed[i]);
    }
    if (def->unsafe) carom_buffer_add(text, " --unsafe");
    if (def->time_limit != CAROM_DEFAULT_TIME_LIMIT)
        carom_buffer_format(text, " --time-limit %.14g", def->time_limit);
    if (def->memory_limit != CAROM_DEFAULT_MEMORY_LIMIT)
        carom_buffer_format(text, " --memory-limit %zu", def->memory_limit);
}

/// The length of the character at `text`, or 0 if it could end a line or is not UTF-8.
static size_t plain_length(const char *text) {
    static const char *const breaks[] = {"\xE2\x80\xA8", "\xE2\x80\xA9", "\xEF\xBF\xBE",
                                         "\xEF\xBF\xBF"};
    size_t length = carom_utf8_length(text);
    unsigned char lead = (unsigned char)text[0];
    if ((lead < ' ' && lead != '\t') || lead == 0x7f) return 0;
    if (length == 2 && lead == 0xc2 && (unsigned char)text[1] < 0xa0) return 0;
    for (size_t i = 0; length == 3 && i < CAROM_COUNT_OF(breaks); i++)
        if (memcmp(text, breaks[i], 3) == 0) return 0;
    return length;
}

/// Writes text on one line, with a backslash before any of `special` and for all that is not plain.
static void write_line_safe(FILE *file, const char *text, size_t size, const char *special) {
    for (const char *end = text + size; text < end;) {
        size_t length = plain_length(text);
        if (length == 0 && *text == '\n')
            (void)fputs("\\n", file);
        else if (length == 0)
            (void)fprintf(file, "\\x%02X", (unsigned char)*text);
        else
            (void)fprintf(file, "%s%.*s", strchr(special, *text) ? "\\" : "", (int)length, text);
        text += length ? length : 1;
    }
}

void carom_write_name(FILE *file, const char *name, const char *special) {
    write_line_safe(file, name, strlen(name), special);
}

static void write_lines(FILE *file, const char *prefix, const carom_buffer *text) {
    const char *line = carom_buffer_string(text);
    for (const char *end = line + text->length; line < end;) {
        const char *stop = memchr(line, '\n', (size_t)(end - line));
        size_t length = (size_t)((stop ? stop : end) - line);
        (void)fputs(prefix, file);
        write_line_safe(file, line, length, "");
        (void)fputc('\n', file);
        line += length + 1;
    }
}

static void write_painted(const carom_report *report, const char *color, const char *text) {
    (void)fprintf(report->file, "%s%s%s", report->color ? color : "", text,
                  report->color ? "\033[0m" : "");
}

static void write_plain(carom_report *report, const carom_test *test, const carom_buffer *repeat) {
    FILE *file = report->file;
    if (report->heading != test->file) (void)fprintf(file, "%s\n", test->file->path);
    report->heading = test->file;
    // What a script prints is passed on as it is, as under `carom run`.
    const carom_buffer *output = &test->output;
    (void)fwrite(carom_buffer_string(output), 1, output->length, file);
    if (output->length > 0 && output->bytes[output->length - 1] != '\n') (void)fputc('\n', file);
    if (test->outcome == CAROM_TEST_PASSED) write_painted(report, green, "  ok    ");
    if (test->outcome == CAROM_TEST_SKIPPED) write_painted(report, yellow, "  skip  ");
    if (test->outcome == CAROM_TEST_FAILED) write_painted(report, red, "  FAIL  ");
    carom_write_name(file, test->info.name, "");
    if (test->outcome == CAROM_TEST_SKIPPED) {
        (void)fputs(": ", file);
        carom_write_name(file, test->info.skip, "");
    }
    (void)fputc('\n', file);
    if (test->outcome != CAROM_TEST_FAILED) return;
    write_lines(file, "        ", &test->message);
    (void)fprintf(file, "        repeat with: %s\n", carom_buffer_string(repeat));
}

static void write_yaml(FILE *file, const char *key, const carom_buffer *value) {
    (void)fprintf(file, "  %s: \"", key);
    write_line_safe(file, carom_buffer_string(value), value->length, "\\\"");
    (void)fputs("\"\n", file);
}

static void write_tap(const carom_report *report, const carom_test *test,
                      const carom_buffer *repeat) {
    FILE *file = report->file;
    write_lines(file, "# ", &test->output);
    (void)fprintf(file, "%sok %zu - ", test->outcome == CAROM_TEST_FAILED ? "not " : "",
                  report->written);
    carom_write_name(file, test->file->path, "\\#");
    (void)fputs(": ", file);
    carom_write_name(file, test->info.name, "\\#");
    if (test->outcome == CAROM_TEST_SKIPPED) {
        (void)fputs(" # SKIP ", file);
        carom_write_name(file, test->info.skip, "");
    }
    (void)fputc('\n', file);
    if (test->outcome != CAROM_TEST_FAILED) return;
    (void)fputs("  ---\n", file);
    write_yaml(file, "message", &test->message);
    write_yaml(file, "repeat", repeat);
    (void)fputs("  ...\n", file);
}

void carom_report_begin(carom_report *report) {
    report->heading = NULL;
    report->written = 0;
    if (report->tap)
        (void)fprintf(report->file, "TAP version 13\n1..%zu\n", report->suite->round.count);
}

void carom_report_test(carom_report *report, const carom_test *test) {
    carom_buffer repeat = {0};
    if (test->outcome == CAROM_TEST_FAILED) carom_suite_add_repeat(report->suite, test, &repeat);
    report->written++;
    if (report->tap)
        write_tap(report, test, &repeat);
    else
        write_plain(report, test, &repeat);
    carom_buffer_free(&repeat);
}

void carom_report_remark(const carom_report *report, const char *label, const char *text) {
    (void)fprintf(report->file, "%s%s", report->tap ? "# " : "", label);
    carom_write_name(report->file, text, "");
    (void)fputc('\n', report->file);
}

static void remark_count(const carom_report *report, size_t count, const char *what) {
    if (count > 0) carom_report_remark(report, carom_format("%zu ", count).text, what);
}

void carom_report_end(const carom_report *report) {
    carom_tally round = {0};
    for (size_t i = 0; i < report->suite->round.count; i++)
        add_to_tally(&round, report->suite->round.items[i]);
    size_t failed = round.count[CAROM_TEST_FAILED];
    size_t in_all = carom_suite_tally(report->suite, NULL).count[CAROM_TEST_FAILED];
    if (!report->tap && report->written > 0) (void)fputc('\n', report->file);
    remark_count(report, round.count[CAROM_TEST_SKIPPED], "skipped");
    remark_count(report, round.count[CAROM_TEST_WAITING], "not run");
    remark_count(report, in_all - failed, "still failing in files that this save did not touch");
    carom_line line = carom_format("%s%zu passed, %zu failed", report->tap ? "# " : "",
                                   round.count[CAROM_TEST_PASSED], failed);
    write_painted(report, failed ? red : green, line.text);
    (void)fputc('\n', report->file);
}
