// JUnit XML, as continuous-integration services read it: a suite for each file.
#include "base/utf8.h"
#include "testing/report/report.h"
#include <string.h>

/// XML has no way to hold most control characters, or bytes that are not UTF-8. Those are shown as
/// Lua would write them.
static void write_escaped(FILE *file, const char *text, size_t size, bool in_attribute) {
    for (const char *end = text + size; text < end;) {
        unsigned char lead = (unsigned char)*text;
        size_t length = carom_utf8_length(text);
        bool space = lead == '\t' || lead == '\n' || lead == '\r';
        bool no_character =
            length == 3 && memcmp(text, "\xEF\xBF", 2) == 0 && (unsigned char)text[2] >= 0xbe;
        if (length == 0 || no_character || (lead < ' ' && !space)) {
            (void)fprintf(file, "\\x%02X", lead);
            length = 1;
        } else if (strchr(in_attribute ? "<>&\"\t\n\r" : "<>&\r", lead)) {
            (void)fprintf(file, "&#%d;", lead);
        } else {
            (void)fwrite(text, 1, length, file);
        }
        text += length;
    }
}

static void write_attribute(FILE *file, const char *name, const char *value, size_t size) {
    (void)fprintf(file, " %s=\"", name);
    write_escaped(file, value, size, true);
    (void)fputc('"', file);
}

static void write_counts(FILE *file, carom_tally tally) {
    size_t skipped = tally.count[CAROM_TEST_SKIPPED] + tally.count[CAROM_TEST_WAITING];
    size_t failed = tally.count[CAROM_TEST_FAILED];
    (void)fprintf(
        file, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\" time=\"%.3f\">\n",
        tally.count[CAROM_TEST_PASSED] + failed + skipped, failed, skipped, tally.seconds);
}

static void write_failure(FILE *file, const carom_suite *suite, const carom_test *test) {
    const char *message = carom_buffer_string(&test->message);
    carom_buffer repeat = {0};
    carom_suite_add_repeat(suite, test, &repeat);
    (void)fputs("      <failure", file);
    write_attribute(file, "message", message, strcspn(message, "\n"));
    (void)fputc('>', file);
    write_escaped(file, message, test->message.length, false);
    (void)fputs("\nrepeat with: ", file);
    write_escaped(file, carom_buffer_string(&repeat), repeat.length, false);
    (void)fputs("</failure>\n", file);
    carom_buffer_free(&repeat);
}

static void write_case(FILE *file, const carom_suite *suite, const carom_test *test) {
    const char *path = test->file->path;
    (void)fputs("    <testcase", file);
    write_attribute(file, "name", test->info.name, strlen(test->info.name));
    write_attribute(file, "classname", path, strlen(path));
    write_attribute(file, "file", path, strlen(path));
    (void)fprintf(file, " line=\"%d\" time=\"%.3f\">\n", test->info.line, test->seconds);
    if (test->outcome == CAROM_TEST_FAILED) write_failure(file, suite, test);
    if (test->outcome == CAROM_TEST_SKIPPED || test->outcome == CAROM_TEST_WAITING) {
        const char *reason = test->info.skip ? test->info.skip : "interrupted";
        (void)fputs("      <skipped", file);
        write_attribute(file, "message", reason, strlen(reason));
        (void)fputs("/>\n", file);
    }
    if (test->output.length > 0) {
        (void)fputs("      <system-out>", file);
        write_escaped(file, test->output.bytes, test->output.length, false);
        (void)fputs("</system-out>\n", file);
    }
    (void)fputs("    </testcase>\n", file);
}

void carom_write_junit(FILE *file, const carom_suite *suite) {
    (void)fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"carom\"", file);
    write_counts(file, carom_suite_tally(suite, NULL));
    for (size_t i = 0; i < suite->files.count; i++) {
        const carom_test_file *each = suite->files.items[i];
        bool open = false;
        for (size_t at = 0; at < each->tests.count; at++) {
            if (!each->tests.items[at].chosen) continue;
            if (!open) {
                (void)fputs("  <testsuite", file);
                write_attribute(file, "name", each->path, strlen(each->path));
                write_counts(file, carom_suite_tally(suite, each));
            }
            open = true;
            write_case(file, suite, &each->tests.items[at]);
        }
        if (open) (void)fputs("  </testsuite>\n", file);
    }
    (void)fputs("</testsuites>\n", file);
}
