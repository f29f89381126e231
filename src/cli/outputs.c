#include "cli/outputs.h"
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/// NULL if the option is not given, or sends its text to stdout.
static const char *path_of(const carom_arguments *arguments, const char *name) {
    const char *path = carom_option_text(arguments, name);
    return path && strcmp(name, "events") == 0 && strcmp(path, "-") == 0 ? NULL : path;
}

/// Writing to a device or a pipe replaces nothing.
static bool replaces(const char *path, const char *other) {
    struct stat first, second;
    if (stat(path, &first) != 0) return strcmp(path, other) == 0;
    return S_ISREG(first.st_mode) && stat(other, &second) == 0 && first.st_ino == second.st_ino &&
           first.st_dev == second.st_dev;
}

/// Returns 0, or the `errno` that opening the file to write would give.
static int find_fault(const char *path) {
    struct stat old;
    if (stat(path, &old) == 0) {
        if (S_ISDIR(old.st_mode)) return EISDIR;
        return access(path, W_OK) == 0 ? 0 : errno;
    }
    if (errno != ENOENT) return errno;
    const char *slash = strrchr(path, '/');
    char folder[PATH_MAX + 1];
    (void)snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - path) + 1 : 0, path);
    return access(folder, W_OK | X_OK) == 0 ? 0 : errno;
}

static int check_output(const carom_arguments *arguments, const char *name, const char *path,
                        const char *operand) {
    const carom_command *command = arguments->command;
    bool exists = access(path, F_OK) == 0;
    for (size_t i = 0; exists && i < arguments->operand_count; i++)
        if (replaces(path, arguments->operands[i]))
            return carom_wrong_call(command, "--%s %s would overwrite the %s", name, path, operand);
    // As in `carom test --junit *_test.lua`, where the option takes the first script for its value.
    const char *dot = strrchr(path, '.');
    if (exists && dot && strcmp(dot, ".lua") == 0)
        return carom_wrong_call(command, "--%s %s would overwrite a script", name, path);
    int fault = find_fault(path);
    if (!fault) return CAROM_EXIT_OK;
    return carom_complain(CAROM_EXIT_USAGE, "cannot write %s: %s", path, strerror(fault));
}

int carom_check_outputs(const carom_arguments *arguments, const char *const *names,
                        const char *operand) {
    for (size_t i = 0; names[i]; i++) {
        const char *path = path_of(arguments, names[i]);
        if (!path) continue;
        int status = check_output(arguments, names[i], path, operand);
        if (status != CAROM_EXIT_OK) return status;
        for (size_t before = 0; before < i; before++) {
            const char *other = path_of(arguments, names[before]);
            if (other && replaces(path, other))
                return carom_wrong_call(arguments->command, "--%s and --%s would both write %s",
                                        names[before], names[i], path);
        }
    }
    return CAROM_EXIT_OK;
}

int carom_open_events(const carom_arguments *arguments, FILE **events) {
    if (!carom_option_given(arguments, "events")) return CAROM_EXIT_OK;
    const char *path = path_of(arguments, "events");
    *events = path ? fopen(path, "we") : stdout;
    if (*events) return CAROM_EXIT_OK;
    return carom_complain(CAROM_EXIT_USAGE, "cannot write %s: %s", path, strerror(errno));
}

int carom_close_events(const carom_arguments *arguments, FILE *events, int status) {
    if (!events || events == stdout) return status;
    errno = 0;
    bool failed = ferror(events);
    if (failed) (void)fputc('\n', events); // Fails again, and so gives the reason.
    if (fclose(events) == 0 && !failed) return status;
    return carom_complain(status ? status : CAROM_EXIT_FAILED, "cannot write %s: %s",
                          carom_option_text(arguments, "events"), strerror(errno ? errno : EIO));
}

carom_viewer *carom_open_window(const carom_arguments *arguments,
                                const carom_viewer_options *options) {
    carom_viewer *viewer = NULL;
    carom_error error;
    if (!carom_option_given(arguments, "headless") &&
        carom_viewer_open(options, &viewer, &error) != CAROM_OK)
        carom_complain(0, "%s; running headless", error.message);
    return viewer;
}

int carom_note_fault(carom_status result, const carom_error *error, int status) {
    if (result == CAROM_OK) return status;
    return carom_complain(status ? status : CAROM_EXIT_FAILED, "%s", error->message);
}
