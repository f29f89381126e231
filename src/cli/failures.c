#include "cli/failures.h"
#include "base/hash.h"
#include "cli/folder.h"
#include "viewer/viewer.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_UNASKED = 5, ///< Each costs a second play of the test, and a picture.
    MOST_NAME_BYTES = 60,
};

/// Adds the letters and digits of `words`, with a dash for each run of anything else.
static void add_slug(carom_buffer *path, const char *words, size_t length) {
    for (size_t i = 0; i < length && i < MOST_NAME_BYTES; i++) {
        char c = words[i];
        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_')
            carom_buffer_add_bytes(path, &c, 1);
        else if (path->length > 0 && !strchr("-/", path->bytes[path->length - 1]))
            carom_buffer_add(path, "-");
    }
    if (path->length > 0 && !strchr("-/", path->bytes[path->length - 1]))
        carom_buffer_add(path, "-");
}

static uint64_t hash_text(uint64_t hash, const char *text) {
    for (; *text; text++) hash = carom_hash_word(hash, (unsigned char)*text);
    return carom_hash_word(hash, 0);
}

/// The digest keeps apart the tests whose names come out alike.
static const char *name_file(carom_buffer *path, const char *folder, const carom_test *test,
                             const char *ending) {
    const char *slash = strrchr(test->file->path, '/');
    const char *file = slash ? slash + 1 : test->file->path;
    carom_buffer_clear(path);
    carom_buffer_format(path, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
    add_slug(path, file, strcspn(file, "."));
    add_slug(path, test->info.name, strlen(test->info.name));
    uint64_t digest = hash_text(hash_text(0, test->file->path), test->info.name);
    carom_buffer_format(path, "%06x%s", (unsigned)(digest >> 40), ending);
    return carom_buffer_string(path);
}

static carom_status take_picture(const char *recording, const carom_test *test, const char *path,
                                 carom_error *error) {
    carom_history *history = NULL;
    carom_status status = carom_history_open(recording, &history, error);
    carom_picture_options options = {.caption = test->info.name};
    if (status == CAROM_OK)
        status = carom_viewer_screenshot_tick(history, CAROM_LAST_TICK, &options, path, error);
    carom_history_destroy(history);
    return status;
}

static void remark(const carom_report *report, const char *label, const char *path) {
    carom_buffer line = {0};
    carom_buffer_format(&line, "%s %s", label, path);
    carom_report_remark(report, carom_buffer_string(&line));
    carom_buffer_free(&line);
}

/// The default folder was not asked for, so it keeps itself out of version control.
static bool make_folder(const char *folder, bool asked) {
    bool is_new = access(folder, F_OK) != 0;
    if (!carom_make_folders(folder)) {
        carom_complain(0, "cannot make the folder %s: %s", folder, strerror(errno));
        return false;
    }
    if (is_new && !asked) carom_write_new_file(CAROM_DEFAULT_OUT "/.gitignore", "*\n");
    return true;
}

static void remove_old_files(const carom_suite *suite, const char *folder) {
    if (access(folder, F_OK) != 0) return;
    carom_buffer path = {0};
    for (size_t i = 0; i < suite->round.count; i++) {
        const carom_test *test = suite->round.items[i];
        if (test->outcome != CAROM_TEST_PASSED) continue;
        if (unlink(name_file(&path, folder, test, ".carom")) == 0)
            unlink(name_file(&path, folder, test, ".png"));
    }
    carom_buffer_free(&path);
}

void carom_keep_failures(const carom_arguments *arguments, carom_suite *suite,
                         const carom_report *report, carom_buffer *first) {
    const char *asked = carom_option_text(arguments, "out");
    const char *folder = asked ? asked : CAROM_DEFAULT_OUT;
    if (strcmp(folder, "/dev/null") == 0) return;
    remove_old_files(suite, folder);
    // Watching is for quick answers.
    if (!asked && carom_option_given(arguments, "watch") && !carom_option_given(arguments, "open"))
        return;
    carom_buffer recording = {0};
    carom_buffer picture = {0};
    bool can_draw = true;
    for (size_t i = 0, kept = 0; i < suite->round.count && !carom_interrupted(); i++) {
        const carom_test *test = suite->round.items[i];
        if (test->outcome != CAROM_TEST_FAILED || !test->repeatable) continue;
        if ((!asked && kept == MOST_UNASKED) || !make_folder(folder, asked)) break;
        if (kept++ == 0 && !report->tap) carom_report_remark(report, "");
        carom_error error;
        if (carom_suite_record(suite, test, name_file(&recording, folder, test, ".carom"),
                               &error) != CAROM_OK) {
            carom_complain(0, "no recording of '%s': %s", test->info.name, error.message);
            continue;
        }
        remark(report, "recording:", recording.bytes);
        if (first->length == 0) carom_buffer_add(first, recording.bytes);
        if (!can_draw) continue;
        can_draw = take_picture(recording.bytes, test, name_file(&picture, folder, test, ".png"),
                                &error) == CAROM_OK;
        if (can_draw)
            remark(report, "picture:  ", picture.bytes);
        else
            carom_complain(0, "no picture: %s", error.message);
    }
    carom_buffer_free(&recording);
    carom_buffer_free(&picture);
}

void carom_open_failure(const char *path) {
    carom_viewer *viewer = NULL;
    carom_error error;
    carom_viewer_options options = {.tick = CAROM_LAST_TICK, .paused = true};
    if (carom_viewer_open(&options, &viewer, &error) != CAROM_OK) {
        carom_complain(0, "%s, so --open cannot show %s", error.message, path);
        return;
    }
    carom_history *history = NULL;
    if (carom_history_open(path, &history, &error) != CAROM_OK ||
        carom_viewer_replay(viewer, history, &error) != CAROM_OK)
        carom_complain(0, "%s", error.message);
    carom_viewer_close(viewer);
    carom_history_destroy(history);
}
