// Looking at, reading and making files. ISO C's `remove` deletes one, and draft.h replaces one.
//
// Here and in folder.h and draft.h, a path is UTF-8, and an `int` result is a fault: 0, or an
// `errno`.
#pragma once
#include "base/buffer.h"
#include <stdio.h>

typedef enum {
    CAROM_FILE_MISSING, ///< Or out of reach.
    CAROM_FILE_REGULAR,
    CAROM_FILE_FOLDER,
    CAROM_FILE_PIPE,
    CAROM_FILE_DEVICE,
} carom_file_kind;

/// Tells when a file has changed, however it was saved. All zero: it was missing.
typedef struct {
    uint64_t digest; ///< Of its identity, size and times.
    uint64_t size;
} carom_file_stamp;

typedef struct {
    carom_file_kind kind;
    int fault;               ///< Why it is missing.
    uint64_t volume, number; ///< Its identity, which is the same under all its names.
    carom_file_stamp stamp;
} carom_file_info;

/// Follows links.
carom_file_info carom_file_examine(const char *path);
carom_file_info carom_stream_examine(FILE *stream);
/// Whether both exist, and are one file.
bool carom_file_same(carom_file_info a, carom_file_info b);
/// Whether anything has that name, even a link that leads nowhere.
bool carom_path_taken(const char *path);
bool carom_stream_is_terminal(FILE *stream);

/// Opens a regular file to read its bytes. Anything else is refused, with no wait for a pipe.
int carom_file_open(const char *path, FILE **file);
/// Moves to a byte, counted from the start.
int carom_stream_seek(FILE *stream, uint64_t offset);
/// Adds the whole of a regular file. The fault is EFBIG if it has more than `limit` bytes.
int carom_file_read(const char *path, size_t limit, carom_buffer *buffer);
/// As `carom_file_read`, for all that is left of a stream.
int carom_stream_read(FILE *stream, size_t limit, carom_buffer *buffer);

/// Makes a file to write, and fails with EEXIST if the name is taken.
int carom_file_create(const char *path, FILE **file);
/// Opens a file, pipe or device to write, and empties any file. A draft is the safer way.
int carom_file_overwrite(const char *path, FILE **file);
/// As `carom_file_create`, and writes all the bytes. A fault leaves no file.
int carom_file_write_new(const char *path, const char *bytes, size_t length);
/// Flushes a stream, and gives the fault of any write to it that has failed.
int carom_stream_flush(FILE *stream);
/// The same; and after a fault, a regular file loses the part of a line that it ends in, though
/// none of its first `start` bytes.
int carom_stream_flush_lines(FILE *stream, uint64_t start);

/// A fault in words, such as "it is a folder, not a file".
const char *carom_file_explain(int fault);
/// Says that `path` cannot be written, and why.
carom_status carom_fail_to_write(const char *path, int fault, carom_error *error);
