#include "platform/folder.h"
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 }; // As many as Linux follows.

const char *carom_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool carom_path_is_absolute(const char *path) {
    return path[0] == '/';
}

bool carom_path_go_up(carom_buffer *real) {
    if (real->length <= 1) return false;
    size_t length = (size_t)(carom_path_name(real->bytes) - real->bytes);
    real->length = length > 1 ? length - 1 : 1;
    real->bytes[real->length] = '\0';
    return true;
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

const char *carom_path_below(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/')) return NULL;
    return path + length + (path[length] == '/');
}

bool carom_path_same(const char *a, const char *b) {
    carom_file_info first = carom_file_examine(a), second = carom_file_examine(b);
    if (first.kind != CAROM_FILE_MISSING || second.kind != CAROM_FILE_MISSING)
        return carom_file_same(first, second);
    carom_buffer real_a = {0}, real_b = {0};
    bool same = !carom_path_resolve(a, &real_a) && !carom_path_resolve(b, &real_b) &&
                strcmp(carom_buffer_string(&real_a), carom_buffer_string(&real_b)) == 0;
    carom_buffer_free(&real_a);
    carom_buffer_free(&real_b);
    return same;
}

const char *carom_home_folder(void) {
    const char *home = getenv("HOME");
    return home && *home ? home : NULL;
}

bool carom_folder_holds_home(const char *real) {
    const struct passwd *account = getpwuid(getuid());
    const char *const homes[] = {"/", carom_home_folder(), account ? account->pw_dir : NULL};
    carom_buffer home = {0};
    bool holds = false;
    for (size_t i = 0; i < CAROM_COUNT_OF(homes) && !holds; i++)
        holds = homes[i] && !carom_path_resolve(homes[i], &home) &&
                carom_path_below(carom_buffer_string(&home), real);
    carom_buffer_free(&home);
    return holds;
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

int carom_folder_list(const char *path, carom_folder_names *names) {
    *names = (carom_folder_names){0};
    DIR *folder = opendir(path);
    if (!folder) return errno;
    int fault = 0;
    for (const struct dirent *entry = NULL; !fault && (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        char *name = strdup(entry->d_name);
        if (name && CAROM_APPEND(NULL, names, name)) continue;
        free(name);
        fault = ENOMEM;
    }
    (void)closedir(folder);
    if (names->count > 0) qsort((void *)names->items, names->count, sizeof(char *), by_bytes);
    return fault;
}

void carom_folder_names_free(carom_folder_names *names) {
    for (size_t i = 0; i < names->count; i++) free(names->items[i]);
    carom_free(NULL, (void *)names->items);
    *names = (carom_folder_names){0};
}

int carom_folder_make(const char *path) {
    char part[PATH_MAX];
    size_t size = strlen(path);
    if (size == 0 || size >= sizeof part) return size == 0 ? ENOENT : ENAMETOOLONG;
    for (size_t length = 1; length <= size; length++) {
        if (path[length] != '/' && path[length] != '\0') continue;
        memcpy(part, path, length);
        part[length] = '\0';
        if (mkdir(part, 0777) != 0 && errno != EEXIST) return errno;
    }
    return carom_file_examine(path).kind == CAROM_FILE_FOLDER ? 0 : ENOTDIR;
}
