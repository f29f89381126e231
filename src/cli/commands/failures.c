#include "cli/commands/failures.h"
#include "base/error.h"
#include "base/hash.h"
#include "cli/options/results.h"
#include "platform/folder.h"
#include <string.h>

enum {
    MOST_UNASKED = 5, ///< Each costs a second play of the test, and a picture.
};

/// The digest keeps apart the tests whose names come out alike.
static const char *name_file(carom_buffer *path, const char *folder, const carom_test *test,
                             const char *ending) {
    const char *file = carom_path_name(test->file->path);
    carom_buffer_clear(path);
    carom_add_folder(path, folder);
    carom_add_slug(path, file, strcspn(file, "."));
    carom_add_slug(path, test->info.name, strlen(test->info.name));
    uint64_t digest = carom_hash_word(carom_text_digest(0, test->file->path), 0);
    digest = carom_hash_word(carom_text_digest(digest, test->info.name), 0);
    carom_buffer_format(path, "%06x%s", (unsigned)(digest >> 40), ending);
    return carom_buffer_string(path);
}

/// `*history` is the recording of the last picture, or NULL, and is replaced by this one.
static carom_status take_picture(const char *recording, const carom_test *test, const char *path,
                                 carom_history **history, carom_error *error) {
    carom_history *earlier = *history;
    CAROM_TRY(carom_history_open_after(earlier, recording, history, error));
    carom_history_destroy(earlier);
    carom_picture_options options = {.caption = test->info.name};
    return carom_viewer_screenshot_tick(*history, CAROM_LAST_TICK, &options, path, error);
}

/// The default folder was not asked for, so it keeps itself out of version control.
static bool make_folder(const char *folder, bool asked) {
    bool is_new = !carom_path_taken(folder);
    int fault = carom_folder_make(folder);
    if (fault) carom_complain(0, "cannot make the folder %s: %s", folder, strerror(fault));
    if (!fault && is_new && !asked) carom_file_write_new(CAROM_DEFAULT_OUT "/.gitignore", "*\n", 2);
    return !fault;
}

static bool may_write(const carom_arguments *arguments, const carom_suite *suite,
                      const char *path) {
    if (!carom_is_in_use(arguments, &suite->watch, path)) return true;
    carom_complain(0, "%s is left as it is, since the tests read it or --junit names it", path);
    return false;
}

static bool remove_unused(const carom_arguments *arguments, const carom_suite *suite,
                          const char *path) {
    return carom_path_taken(path) && !carom_is_in_use(arguments, &suite->watch, path) &&
           remove(path) == 0;
}

static void remove_old_files(const carom_arguments *arguments, const carom_suite *suite,
                             const char *folder) {
    if (!carom_path_taken(folder)) return;
    carom_buffer path = {0};
    for (size_t i = 0; i < suite->round.count; i++) {
        const carom_test *test = suite->round.items[i];
        if (test->outcome == CAROM_TEST_PASSED &&
            remove_unused(arguments, suite, name_file(&path, folder, test, ".carom")))
            remove_unused(arguments, suite, name_file(&path, folder, test, ".png"));
    }
    carom_buffer_free(&path);
}

static bool can_draw(void) {
    carom_error error;
    if (carom_viewer_check_drawing(&error) == CAROM_OK) return true;
    carom_complain(0, "no picture: %s", error.message);
    return false;
}

carom_failures carom_name_failures(const carom_arguments *arguments, const carom_suite *suite,
                                   const carom_report *report) {
    const char *asked = carom_option_text(arguments, "out");
    const char *folder = asked ? asked : CAROM_DEFAULT_OUT;
    carom_failures failures = {.folder = folder};
    if (strcmp(folder, "/dev/null") == 0 || carom_file_examine(folder).kind == CAROM_FILE_DEVICE)
        return failures;
    remove_old_files(arguments, suite, folder);
    // Each file costs a second play, which would slow a watch down.
    if (!asked && carom_option_given(arguments, "watch") && !carom_option_given(arguments, "open"))
        return failures;
    carom_buffer path = {0};
    bool draws = false;
    for (size_t i = 0, seen = 0; i < suite->round.count && !carom_interrupted(); i++) {
        const carom_test *test = suite->round.items[i];
        if (test->outcome != CAROM_TEST_FAILED || !test->repeatable) continue;
        if ((!asked && seen == MOST_UNASKED) || !make_folder(folder, asked)) break;
        if (seen++ == 0) {
            if (!report->tap) carom_report_remark(report, "", "");
            draws = can_draw();
        }
        if (!may_write(arguments, suite, name_file(&path, folder, test, ".carom")) ||
            !CAROM_RESERVE(NULL, &failures.kept, seen))
            continue;
        carom_report_remark(report, "recording: ", path.bytes);
        bool pictured =
            draws && may_write(arguments, suite, name_file(&path, folder, test, ".png"));
        if (pictured) carom_report_remark(report, "picture:   ", path.bytes);
        failures.kept.items[failures.kept.count++] = (carom_failure){test, pictured};
    }
    carom_buffer_free(&path);
    return failures;
}

void carom_write_failures(carom_failures *failures, carom_suite *suite, carom_buffer *first) {
    carom_buffer recording = {0}, picture = {0};
    carom_history *history = NULL;
    for (size_t i = 0; i < failures->kept.count && !carom_interrupted(); i++) {
        const carom_test *test = failures->kept.items[i].test;
        name_file(&recording, failures->folder, test, ".carom");
        name_file(&picture, failures->folder, test, ".png");
        carom_error error;
        if (carom_suite_record(suite, test, recording.bytes, &error) != CAROM_OK) {
            carom_complain(0, "no recording of '%s': %s", test->info.name, error.message);
            continue;
        }
        if (first->length == 0) carom_buffer_add(first, recording.bytes);
        if (failures->kept.items[i].pictured &&
            take_picture(recording.bytes, test, picture.bytes, &history, &error) != CAROM_OK)
            carom_complain(0, "no picture: %s", error.message);
    }
    carom_history_destroy(history);
    carom_buffer_free(&recording);
    carom_buffer_free(&picture);
    CAROM_RELEASE(NULL, &failures->kept);
}

void carom_open_failure(const char *path) {
    carom_history *history = carom_open_recording(path);
    if (history)
        carom_show(history, &(carom_viewer_options){.tick = CAROM_LAST_TICK, .paused = true}, path);
    carom_history_destroy(history);
}
