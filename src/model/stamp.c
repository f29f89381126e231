#include "model/stamp.h"
#include "base/hash.h"
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

carom_stamp carom_stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (carom_stamp){0};
    const int64_t facts[] = {(int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
                             status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                             status.st_ctim.tv_nsec};
    uint64_t digest = 0;
    for (size_t i = 0; i < CAROM_COUNT_OF(facts); i++)
        digest = carom_hash_word(digest, (uint64_t)facts[i]);
    return (carom_stamp){digest | 1, (uint64_t)status.st_size};
}

bool carom_stamped_files_add(carom_stamped_files *files, const char *path) {
    for (size_t i = 0; i < files->count; i++)
        if (strcmp(files->items[i].path, path) == 0) return true;
    if (!CAROM_RESERVE(NULL, files, files->count + 1)) return false;
    char *copy = strdup(path);
    if (copy) files->items[files->count++] = (carom_stamped_file){copy, carom_stamp_of(path)};
    return copy != NULL;
}

bool carom_stamped_files_unchanged(const carom_stamped_files *files) {
    for (size_t i = 0; i < files->count; i++)
        if (carom_stamp_of(files->items[i].path).digest != files->items[i].stamp.digest)
            return false;
    return true;
}

void carom_stamped_files_free(carom_stamped_files *files) {
    for (size_t i = 0; i < files->count; i++) free(files->items[i].path);
    CAROM_RELEASE(NULL, files);
}
