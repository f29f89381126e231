// The files that a model is read from: their bytes, and stamps that tell when they have changed.
#pragma once
#include "base/memory.h"
#include "model/model.h"

/// A whole file, with a zero after its last byte.
typedef struct {
    char *data;
    size_t size;
} carom_bytes;

/// All zero for a file that is not there.
typedef struct {
    uint64_t device, inode, size, modified, changed;
} carom_stamp;

typedef struct {
    char *path;
    carom_stamp stamp;
} carom_source;

typedef CAROM_ARRAY(carom_source) carom_sources;

/// Fills `error` with `path:line: cause`, or `path: cause` if `line` is 0.
__attribute__((format(printf, 4, 5))) void carom_error_at(carom_error *error, const char *path,
                                                          size_t line, const char *format, ...);
#define CAROM_FAIL_AT(error, path, line, ...)                                                      \
    (carom_error_at(error, path, line, __VA_ARGS__), (carom_status)CAROM_INVALID)

/// Fails for a file that is unreadable or empty, or that only stands for the real one: an archive
/// or a Git LFS pointer. The caller frees `bytes->data`.
carom_status carom_bytes_read(const char *path, carom_bytes *bytes, carom_error *error);

/// Lists and stamps a file that is about to be read, unless it is listed already. `observer` may be
/// NULL. False when out of memory.
bool carom_sources_add(carom_sources *sources, const char *path,
                       const carom_file_observer *observer);
bool carom_sources_unchanged(const carom_sources *sources);
void carom_sources_free(carom_sources *sources);
