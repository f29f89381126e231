// Stamps that tell when a file has changed, however it was saved.
#pragma once
#include "base/memory.h"
#include "model/model.h"

/// What `stat` said of a file. All zero: it was missing.
typedef struct {
    uint64_t digest; ///< Of its device, inode, size and times.
    uint64_t size;
} carom_stamp;

typedef struct {
    char *path;
    carom_stamp stamp;
} carom_stamped_file;

typedef CAROM_ARRAY(carom_stamped_file) carom_stamped_files;

carom_stamp carom_stamp_of(const char *path);

/// Lists and stamps a file that is about to be read, unless it is listed already. False when out of
/// memory.
bool carom_stamped_files_add(carom_stamped_files *files, const char *path);
bool carom_stamped_files_unchanged(const carom_stamped_files *files);
void carom_stamped_files_free(carom_stamped_files *files);
