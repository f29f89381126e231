#include "platform/native.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

void carom_path_tidy(char *path) {
    for (; (path = strpbrk(path, CAROM_SEPARATORS)); path++)
        if (*path != '/') *path = '/';
}

const char *carom_path_name(const char *path) {
    const char *root_end = path + carom_native_root_length(path), *name = path + strlen(path);
    while (name > root_end && !strchr(CAROM_SEPARATORS, name[-1])) name--;
    return name;
}

bool carom_path_is_absolute(const char *path) {
    return carom_native_root_length(path) > 0;
}

bool carom_path_go_up(carom_buffer *real) {
    size_t root = carom_native_root_length(carom_buffer_string(real));
    if (real->length <= root) return false;
    size_t length = (size_t)(carom_path_name(real->bytes) - real->bytes);
    real->length = length > root ? length - 1 : root;
    real->bytes[real->length] = '\0';
    return true;
}

const char *carom_path_below(const char *path, const char *folder) {
    size_t length = strlen(folder);
    if (length > 0 && folder[length - 1] == '/') length--; // It is a root.
    if (strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/')) return NULL;
    return path + length + (path[length] == '/');
}

bool carom_path_same(const char *a, const char *b) {
    carom_file_info first = carom_file_examine(a), second = carom_file_examine(b);
    if (first.kind != CAROM_FILE_MISSING || second.kind != CAROM_FILE_MISSING)
        return carom_file_same(first, second);
    carom_buffer real_a = {0}, real_b = {0};
    bool same = !carom_path_resolve(a, &real_a) && !carom_path_resolve(b, &real_b) &&
                carom_native_same_spelling(real_a.bytes, real_b.bytes);
    carom_buffer_free(&real_a);
    carom_buffer_free(&real_b);
    return same;
}

bool carom_folder_holds_home(const char *real) {
    carom_buffer account = {0}, home = {0};
    carom_native_account_home(&account);
    const char *const homes[] = {carom_home_folder(), account.bytes};
    bool holds = !real[carom_native_root_length(real)];
    for (size_t i = 0; i < CAROM_COUNT_OF(homes) && !holds; i++)
        holds = homes[i] && !carom_path_resolve(homes[i], &home) &&
                carom_path_below(carom_buffer_string(&home), real);
    carom_buffer_free(&account);
    carom_buffer_free(&home);
    return holds;
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static int add_name(void *context, const char *name) {
    carom_folder_names *names = context;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) return 0;
    char *copy = strdup(name);
    if (copy && CAROM_APPEND(NULL, names, copy)) return 0;
    free(copy);
    return ENOMEM;
}

int carom_folder_list(const char *path, carom_folder_names *names) {
    *names = (carom_folder_names){0};
    int fault = carom_native_read_folder(path, add_name, names);
    if (names->count > 0) qsort((void *)names->items, names->count, sizeof(char *), by_bytes);
    return fault;
}

void carom_folder_names_free(carom_folder_names *names) {
    for (size_t i = 0; i < names->count; i++) free(names->items[i]);
    carom_free(NULL, (void *)names->items);
    *names = (carom_folder_names){0};
}

int carom_folder_make(const char *path) {
    char *part = strdup(path);
    int fault = !part ? ENOMEM : !*path ? ENOENT : 0;
    for (size_t end = carom_native_root_length(path); !fault && path[end];) {
        end += strspn(path + end, CAROM_SEPARATORS);
        end += strcspn(path + end, CAROM_SEPARATORS);
        part[end] = '\0';
        fault = carom_native_make_folder(part);
        if (fault == EEXIST) fault = 0;
        part[end] = path[end];
    }
    free(part);
    return fault || carom_file_examine(path).kind == CAROM_FILE_FOLDER ? fault : ENOTDIR;
}
