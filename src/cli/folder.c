#include "cli/folder.h"
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool carom_make_folders(const char *path) {
    char part[PATH_MAX];
    size_t size = strlen(path);
    errno = size == 0 ? ENOENT : ENAMETOOLONG;
    if (size == 0 || size >= sizeof part) return false;
    for (size_t length = 1; length <= size; length++) {
        if (path[length] != '/' && path[length] != '\0') continue;
        memcpy(part, path, length);
        part[length] = '\0';
        if (mkdir(part, 0777) != 0 && errno != EEXIST) return false;
    }
    struct stat status;
    errno = ENOTDIR;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool carom_write_new_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wxe");
    if (!file) return false;
    bool written = fputs(text, file) >= 0;
    if (fclose(file) == 0 && written) return true;
    int fault = errno;
    unlink(path);
    errno = fault;
    return false;
}
