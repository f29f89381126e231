// The files of one load: which may be read, their bytes, and errors that name a place in them.
#pragma once
#include "base/error.h"
#include "platform/file.h"

/// Some bytes of a file, with no zero after them.
typedef struct {
    const char *start;
    size_t length;
} carom_word;

/// A host's view of, and say over, the files that a load reads.
typedef struct {
    /// Is given the path of each file that a load reads or looks for, before it does: a change to
    /// any of them may change the result. Returns NULL, or why the file may not be read, and then
    /// the file is not touched. That text lasts until the next call. May be NULL.
    const char *(*refuse)(void *context, const char *path);
    void *context;
} carom_file_observer;

typedef struct {
    char *path;
    char *refusal;          ///< Why the observer forbade it, or NULL.
    carom_file_stamp stamp; ///< From just before it was read.
    bool pinned; ///< It is reached by a full path, so it does not move with the main file.
} carom_input_file;

typedef CAROM_ARRAY(carom_input_file) carom_input_files;

typedef struct {
    const char *path;                    ///< Of the main file.
    const carom_file_observer *observer; ///< May be NULL.
    carom_error *error;                  ///< May be NULL.
    size_t line;                         ///< Where a text reader is, for errors; or 0.
    carom_input_files files;             ///< Each that was read or looked for, in order.
} carom_input;

/// Fills `error` with `path:line: cause`, or `path: cause` if `line` is 0.
CAROM_PRINTF(4, 5)
void carom_error_at(carom_error *error, const char *path, size_t line, const char *format, ...);
#define CAROM_FAIL_AT(error, path, line, ...)                                                      \
    (carom_error_at(error, path, line, __VA_ARGS__), (carom_status)CAROM_INVALID)
#define CAROM_INPUT_FAIL(input, ...)                                                               \
    CAROM_FAIL_AT((input)->error, (input)->path, (input)->line, __VA_ARGS__)
/// Puts a line into the error, if that is about the main file and names none.
void carom_input_add_line(const carom_input *input, size_t line);

/// Finds a file in `files`, or asks the observer about it and adds it. The result lasts until the
/// next call, and is NULL when out of memory.
const carom_input_file *carom_input_add(carom_input *input, const char *path);
/// The same for the file that the one at the path `owner` calls `name`.
const carom_input_file *carom_input_add_beside(carom_input *input, const char *owner,
                                               carom_word name);
/// Reads what either of those returned into an empty buffer. Fails for a file that is refused,
/// unreadable or empty, or that only stands for the real one: an archive or a Git LFS pointer.
carom_status carom_input_load(const carom_input_file *file, carom_buffer *bytes,
                              carom_error *error);
/// Whether the file is unchanged, and `observer`, which may be NULL, judges it as before.
bool carom_input_is_current(const carom_input_file *file, const carom_file_observer *observer);
void carom_input_free(carom_input *input);

/// Turns UTF-16, which a byte-order mark announces, into UTF-8.
carom_status carom_input_decode(carom_buffer *file);

/// A copy with a zero after it, for the caller to free; NULL when out of memory.
char *carom_word_copy(carom_word word);

/// The length of the UTF-8 byte-order mark that `at` starts with, or 0.
static inline size_t carom_mark_length(const char *at) {
    return at[0] == '\xef' && at[1] == '\xbb' && at[2] == '\xbf' ? 3 : 0;
}

/// All of a file but any such mark.
static inline carom_word carom_past_mark(const carom_buffer *file) {
    size_t mark = carom_mark_length(file->bytes);
    return (carom_word){file->bytes + mark, file->length - mark};
}
