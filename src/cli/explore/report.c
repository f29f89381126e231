// What exploring found: for people, as JSON, and as JUnit XML.
#include "cli/explore/session.h"
#include "cli/options/results.h"
#include "record/json.h"
#include <inttypes.h>

static const char *const endings[] = {
    [CAROM_SEARCH_COMPLETE] = "nothing new turns up",
    [CAROM_SEARCH_OUT_OF_TICKS] = "the budget ran out, and --ticks N gives more",
    [CAROM_SEARCH_OUT_OF_MEMORY] =
        "memory ran out, and --memory-limit MIB or a larger --cell helps",
    [CAROM_SEARCH_INTERRUPTED] = "it was interrupted",
    [CAROM_SEARCH_HUNG] = "the script ran past a limit",
};

static void write_path(FILE *file, const char *label, const carom_buffer *path) {
    if (path->length > 0) (void)fprintf(file, "%s%s\n", label, path->bytes);
}

void carom_report_exploration(FILE *file, const carom_explore_session *session) {
    const carom_exploration *result = &session->result;
    carom_write_name(file, session->name ? session->name : session->def.script, "");
    (void)fprintf(file, ": stood on %.0f square metres, in %zu cells and %" PRIu64 " ticks; %s\n",
                  result->area, result->cells, result->ticks, endings[result->end]);
    bool has_tests = false;
    for (size_t i = 0; i < carom_outcome_count(session); i++) {
        const carom_finding *finding = carom_outcome_at(session, i);
        const carom_finding_files *files = &session->files[i];
        (void)fprintf(file, "%s%2zu  %s: ", i <= result->findings.count ? "\n" : "", i + 1,
                      carom_finding_words[finding->claim.kind]);
        carom_write_name(file, carom_buffer_string(&finding->message), "");
        (void)fputc('\n', file);
        write_path(file, "    test:      ", &files->test);
        write_path(file, "    recording: ", &files->recording);
        write_path(file, "    picture:   ", &files->picture);
        has_tests |= files->test.length > 0;
    }
    (void)fputc('\n', file);
    write_path(file, "map: ", &session->map);
    if (!has_tests) return;
    carom_buffer command = {0};
    carom_buffer_add(&command, session->folder[0] == '-' ? "carom test ./" : "carom test ");
    carom_buffer_add_quoted(&command, session->folder);
    carom_buffer_add(&command, carom_buffer_string(&session->flags));
    write_path(file, "run the tests with: ", &command);
    carom_buffer_free(&command);
}

static void write_text_or_null(FILE *file, const char *key, const carom_buffer *text) {
    carom_json_text(file, key, text->length > 0 ? text->bytes : NULL);
}

static void write_json_list(FILE *file, const carom_explore_session *sessions, size_t count,
                            bool routes) {
    const char *separator = "";
    for (const carom_explore_session *session = sessions; session < sessions + count; session++) {
        size_t findings = session->result.findings.count;
        for (size_t i = routes ? findings : 0;
             i < (routes ? carom_outcome_count(session) : findings); i++) {
            const carom_finding *finding = carom_outcome_at(session, i);
            if (routes) {
                (void)fprintf(file, "%s\n{\"id\":%" PRIu64, separator, finding->id);
            } else {
                (void)fprintf(file, "%s\n{\"kind\":\"%s\"", separator,
                              carom_finding_words[finding->claim.kind]);
                carom_json_vec(file, "position", finding->claim.position);
                carom_json_text(file, "message", carom_buffer_string(&finding->message));
                write_text_or_null(file, "recording", &session->files[i].recording);
                write_text_or_null(file, "picture", &session->files[i].picture);
            }
            write_text_or_null(file, "name", &finding->name);
            write_text_or_null(file, "test", &session->files[i].test);
            (void)fputc('}', file);
            separator = ",";
        }
    }
}

void carom_write_explorations_json(FILE *file, const carom_explore_session *sessions,
                                   size_t count) {
    carom_exploration all = {0};
    bool complete = true;
    for (size_t i = 0; i < count; i++) {
        all.ticks += sessions[i].result.ticks;
        all.cells += sessions[i].result.cells;
        all.area += sessions[i].result.area;
        complete &= sessions[i].result.end == CAROM_SEARCH_COMPLETE;
    }
    (void)fprintf(file, "{\"ticks\":%" PRIu64 ",\"cells\":%zu", all.ticks, all.cells);
    carom_json_number(file, "area", round(all.area * 100) / 100);
    (void)fprintf(file, ",\"complete\":%s,\"reached\":[", complete ? "true" : "false");
    write_json_list(file, sessions, count, true);
    (void)fputs("],\"findings\":[", file);
    write_json_list(file, sessions, count, false);
    (void)fputs("]}\n", file);
}

static void add_repeat(carom_buffer *command, const carom_arguments *arguments) {
    carom_buffer_add(command, "carom explore");
    for (size_t i = 0; i < arguments->option_count; i++) {
        const carom_given_option *given = &arguments->options[i];
        carom_buffer_format(command, " --%s%s", given->option->name, given->text ? "=" : "");
        if (given->text) carom_buffer_add_quoted(command, given->text);
    }
    carom_buffer_add(command, arguments->operands[0][0] == '-' ? " -- " : " ");
    carom_buffer_add_quoted(command, arguments->operands[0]);
}

/// Each finding is a failed test, and each route a passed one. So is an exploration with no
/// finding.
int carom_save_explorations_junit(const carom_explore_session *sessions, size_t count) {
    carom_buffer repeat = {0};
    add_repeat(&repeat, sessions->arguments);
    carom_test_file tests = {.path = (char *)sessions->def.script}, *list = &tests;
    carom_test passed = {&tests, .chosen = true, .repeat = carom_buffer_string(&repeat),
                         .outcome = CAROM_TEST_PASSED};
    bool whole = true;
    for (const carom_explore_session *session = sessions; session < sessions + count; session++) {
        carom_test test = passed;
        test.info.name = (char *)(session->name ? session->name : "exploring finds nothing");
        if (session->result.end == CAROM_SEARCH_INTERRUPTED) test.outcome = CAROM_TEST_WAITING;
        if (session->result.findings.count == 0) whole &= CAROM_APPEND(NULL, &tests.tests, test);
        for (size_t i = 0; i < carom_outcome_count(session); i++) {
            test = passed;
            test.info.name = (char *)carom_buffer_string(&session->files[i].title);
            test.message = carom_outcome_at(session, i)->message;
            if (i < session->result.findings.count) test.outcome = CAROM_TEST_FAILED;
            whole &= CAROM_APPEND(NULL, &tests.tests, test);
        }
    }
    int status = whole ? carom_save_junit(sessions->arguments, sessions->def.watch,
                                          &(carom_suite){.files = {&list, 1, 1}})
                       : carom_complain(CAROM_EXIT_FAILED, "out of memory");
    CAROM_RELEASE(NULL, &tests.tests);
    carom_buffer_free(&repeat);
    return status;
}
