// Finding the test files under the paths named.
#include "base/error.h"
#include "testing/suite.h"
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    dev_t device;
    ino_t inode;
} identity;

typedef struct {
    carom_suite *suite;
    CAROM_ARRAY(carom_test_file *) found;
    CAROM_ARRAY(identity) seen; ///< So that no link leads in a circle, or to a file twice.
    carom_buffer path;
    carom_error *error;
} search;

static carom_status fail_to_read(const search *state) {
    return CAROM_FAIL(state->error, CAROM_INVALID, "cannot read %.400s: %s",
                      carom_buffer_string(&state->path), strerror(errno));
}

static bool seen_before(search *state, const struct stat *status) {
    for (size_t i = 0; i < state->seen.count; i++)
        if (state->seen.items[i].inode == status->st_ino &&
            state->seen.items[i].device == status->st_dev)
            return true;
    (void)CAROM_APPEND(NULL, &state->seen, (identity){status->st_dev, status->st_ino});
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

static int may_hold_tests(const struct dirent *entry) {
    return entry->d_name[0] != '.' && (entry->d_type != DT_REG || is_test_name(entry->d_name));
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static carom_status search_folder(search *state);

static carom_status search_entry(search *state, const char *name) {
    carom_buffer *path = &state->path;
    if (path->length > 0 && path->bytes[path->length - 1] != '/') carom_buffer_add(path, "/");
    carom_buffer_add(path, name);
    if (path->failed) return CAROM_FAIL_MEMORY(state->error);
    struct stat status;
    if (stat(path->bytes, &status) != 0) return CAROM_OK; // A broken link, or it has just gone.
    bool folder = S_ISDIR(status.st_mode);
    if (!folder && !(S_ISREG(status.st_mode) && is_test_name(name))) return CAROM_OK;
    if (seen_before(state, &status)) return CAROM_OK;
    return folder ? search_folder(state) : add_file(state);
}

/// The working folder is the empty path, so that its files are shown with no "./".
static carom_status search_folder(search *state) {
    size_t length = state->path.length;
    struct dirent **entries = NULL;
    int count = scandir(length ? state->path.bytes : ".", &entries, may_hold_tests, by_bytes);
    if (count < 0) return fail_to_read(state);
    carom_status status = CAROM_OK;
    for (int i = 0; i < count; i++) {
        if (status == CAROM_OK) status = search_entry(state, entries[i]->d_name);
        if (state->path.bytes) state->path.bytes[state->path.length = length] = '\0';
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

static carom_status search_named(search *state, const char *path) {
    carom_buffer_clear(&state->path);
    carom_buffer_add(&state->path, path);
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0) return fail_to_read(state);
    if (seen_before(state, &status)) return CAROM_OK;
    if (strcmp(path, ".") == 0) carom_buffer_clear(&state->path);
    return S_ISDIR(status.st_mode) ? search_folder(state) : add_file(state);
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
