// Finding the test files under the paths named.
#include "base/error.h"
#include "platform/folder.h"
#include "testing/suite/jobs.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    carom_suite *suite;
    CAROM_ARRAY(carom_test_file *) found;
    CAROM_ARRAY(carom_file_info) seen; ///< So that no link leads in a circle, or to a file twice.
    carom_buffer path;
    carom_error *error;
} search;

static carom_status fail_to_read(const search *state, int fault) {
    return CAROM_FAIL(state->error, CAROM_INVALID, "cannot read %.400s: %s",
                      carom_buffer_string(&state->path), strerror(fault));
}

static bool seen_before(search *state, carom_file_info info) {
    for (size_t i = 0; i < state->seen.count; i++)
        if (carom_file_same(state->seen.items[i], info)) return true;
    (void)CAROM_APPEND(NULL, &state->seen, info);
    return false;
}

/// Moves the file at the search's path from the suite's list to the new one, or makes it.
static carom_status add_file(search *state) {
    const char *path = carom_buffer_string(&state->path);
    if (!CAROM_RESERVE(NULL, &state->found, state->found.count + 1))
        return CAROM_FAIL_MEMORY(state->error);
    carom_test_file *file = NULL;
    for (size_t i = 0; i < state->suite->files.count && !file; i++) {
        carom_test_file **old = &state->suite->files.items[i];
        if (!*old || strcmp((*old)->path, path) != 0) continue;
        file = *old;
        *old = NULL;
    }
    if (!file) {
        file = calloc(1, sizeof *file);
        if (file) *file = (carom_test_file){.path = strdup(path), .stale = true};
    }
    if (!file || !file->path) {
        free(file);
        return CAROM_FAIL_MEMORY(state->error);
    }
    state->found.items[state->found.count++] = file;
    return CAROM_OK;
}

static bool is_test_name(const char *name) {
    static const char ending[] = "_test.lua";
    size_t length = strlen(name);
    return length >= strlen(ending) && strcmp(name + length - strlen(ending), ending) == 0;
}

static carom_status search_folder(search *state);

static carom_status search_entry(search *state, const char *name) {
    carom_buffer *path = &state->path;
    if (path->length > 0 && path->bytes[path->length - 1] != '/') carom_buffer_add(path, "/");
    carom_buffer_add(path, name);
    if (path->failed) return CAROM_FAIL_MEMORY(state->error);
    carom_file_info info = carom_file_examine(path->bytes);
    bool folder = info.kind == CAROM_FILE_FOLDER;
    if (!folder && !(info.kind == CAROM_FILE_REGULAR && is_test_name(name))) return CAROM_OK;
    if (seen_before(state, info)) return CAROM_OK;
    return folder ? search_folder(state) : add_file(state);
}

/// The working folder is the empty path, so that its files are shown with no "./".
static carom_status search_folder(search *state) {
    size_t length = state->path.length;
    carom_folder_names names = {0};
    int fault = carom_folder_list(length ? state->path.bytes : ".", &names);
    carom_status status = fault ? fail_to_read(state, fault) : CAROM_OK;
    for (size_t i = 0; i < names.count && status == CAROM_OK; i++) {
        if (names.items[i][0] != '.') status = search_entry(state, names.items[i]);
        if (state->path.bytes) state->path.bytes[state->path.length = length] = '\0';
    }
    carom_folder_names_free(&names);
    return status;
}

static carom_status search_named(search *state, const char *path) {
    carom_buffer_clear(&state->path);
    carom_buffer_add(&state->path, path);
    carom_file_info info = carom_file_examine(path);
    FILE *file = NULL;
    int fault = info.kind == CAROM_FILE_REGULAR ? carom_file_open(path, &file) : info.fault;
    if (file) (void)fclose(file);
    if (fault) return fail_to_read(state, fault);
    if (seen_before(state, info)) return CAROM_OK;
    if (strcmp(path, ".") == 0) carom_buffer_clear(&state->path);
    return info.kind == CAROM_FILE_FOLDER ? search_folder(state) : add_file(state);
}

carom_status carom_suite_find(carom_suite *suite, carom_error *error) {
    search state = {.suite = suite, .error = error};
    carom_status status = CAROM_OK;
    for (size_t i = 0; i < suite->def.path_count && status == CAROM_OK; i++)
        status = search_named(&state, suite->def.paths[i]);
    suite->round.count = 0;
    for (size_t i = 0; i < suite->files.count; i++) {
        carom_test_file *left = suite->files.items[i];
        // After a failure, a file that was not reached may well be there still.
        if (left && !(status != CAROM_OK && CAROM_APPEND(NULL, &state.found, left)))
            carom_test_file_destroy(left);
    }
    CAROM_RELEASE(NULL, &suite->files);
    memcpy(&suite->files, &state.found, sizeof suite->files);
    CAROM_RELEASE(NULL, &state.seen);
    carom_buffer_free(&state.path);
    return status;
}
