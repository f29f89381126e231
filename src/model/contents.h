// The bytes of a file that a model is read from, and errors that name a place in it.
#pragma once
#include "base/memory.h"
#include "model/model.h"

/// A whole file, with a zero after its last byte.
typedef struct {
    char *data;
    size_t size;
} carom_contents;

/// Fills `error` with `path:line: cause`, or `path: cause` if `line` is 0.
__attribute__((format(printf, 4, 5))) void carom_error_at(carom_error *error, const char *path,
                                                          size_t line, const char *format, ...);
#define CAROM_FAIL_AT(error, path, line, ...)                                                      \
    (carom_error_at(error, path, line, __VA_ARGS__), (carom_status)CAROM_INVALID)

/// Asks `observer`, which may be NULL, whether the file may be read, and if so tells it of the
/// file.
carom_status carom_file_admit(const carom_file_observer *observer, const char *path,
                              carom_error *error);
/// Fails for a file that is unreadable or empty, or that only stands for the real one: an archive
/// or a Git LFS pointer. The caller frees `bytes->data`.
carom_status carom_contents_read(const char *path, carom_contents *bytes, carom_error *error);
/// Turns UTF-16 into UTF-8, and leaves anything else alone. False when out of memory.
bool carom_contents_decode(carom_contents *bytes);

/// Writes a character in up to 4 bytes, and returns how many.
size_t carom_write_utf8(char *out, uint32_t code);

static inline uint32_t carom_join_surrogates(uint32_t first, uint32_t second) {
    return 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
}

/// The length of the UTF-8 byte-order mark that `at` starts with, or 0.
static inline size_t carom_mark_length(const char *at) {
    return at[0] == '\xef' && at[1] == '\xbb' && at[2] == '\xbf' ? 3 : 0;
}
