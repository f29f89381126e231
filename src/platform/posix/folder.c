#include "platform/native.h"
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; // As many as Linux follows.

size_t carom_native_root_length(const char *path) {
    return path[0] == '/';
}

bool carom_native_same_spelling(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

bool carom_path_is_foreign(const char *path, const char *folder) {
    (void)path, (void)folder;
    return false;
}

/// Moves `real` along `path`. `realpath` would not do, as it stops at the first missing name.
static int walk(carom_buffer *real, const char *path, int *links) {
    if (carom_path_is_absolute(path)) {
        carom_buffer_clear(real);
        carom_buffer_add(real, "/");
    }
    for (size_t length = 0; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length <= 2 && strspn(path, ".") == length) {
            if (length == 2) carom_path_go_up(real);
            continue;
        }
        carom_buffer_format(real, "%s%.*s", real->length > 1 ? "/" : "", (int)length, path);
        if (real->failed) return ENOMEM;
        char target[PATH_MAX];
        ssize_t size = readlink(real->bytes, target, sizeof target - 1);
        if (size < 0 && errno == ENAMETOOLONG) return errno; // It may yet be a link.
        if (size < 0) continue;
        if (++*links > MOST_LINKS) return ELOOP;
        target[size] = '\0';
        carom_path_go_up(real);
        int fault = walk(real, target, links);
        if (fault) return fault;
    }
    return real->failed ? ENOMEM : 0;
}

int carom_path_resolve(const char *path, carom_buffer *real) {
    carom_buffer_clear(real);
    if (strlen(path) >= PATH_MAX) return ENAMETOOLONG;
    char here[PATH_MAX] = "";
    if (!carom_path_is_absolute(path) && !getcwd(here, sizeof here)) return errno;
    carom_buffer_add(real, here);
    return walk(real, path, &(int){0});
}

const char *carom_home_folder(void) {
    const char *home = getenv("HOME");
    return home && *home ? home : NULL;
}

void carom_native_account_home(carom_buffer *home) {
    const struct passwd *account = getpwuid(getuid());
    if (account) carom_buffer_add(home, account->pw_dir);
}

int carom_native_read_folder(const char *path, int (*visit)(void *context, const char *name),
                             void *context) {
    DIR *folder = opendir(path);
    if (!folder) return errno;
    int fault = 0;
    for (const struct dirent *entry = NULL; !fault && (entry = readdir(folder));)
        fault = visit(context, entry->d_name);
    (void)closedir(folder);
    return fault;
}

int carom_native_make_folder(const char *path) {
    return mkdir(path, 0777) == 0 ? 0 : errno;
}
