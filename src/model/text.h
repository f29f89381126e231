// Reads words and numbers from a text file, however it was saved, without regard to the locale.
//
// A line ends with LF, CRLF or CR. `#` at the start of a word or after a number starts a comment,
// and a backslash at the end of a line continues it.
#pragma once
#include "model/source.h"

typedef struct {
    const char *start;
    size_t length;
} carom_word;

typedef struct {
    const char *path;
    const char *at, *end; ///< A zero lies at `end` or beyond it.
    size_t line;          ///< Of `at`, from 1.
    carom_error *error;
} carom_text;

/// A word made fit to show in a message.
typedef struct {
    char text[48];
} carom_shown_word;

/// Fails with a cause at the current line.
#define CAROM_TEXT_FAIL(text, ...)                                                                 \
    CAROM_FAIL_AT((text)->error, (text)->path, (text)->line, __VA_ARGS__)

/// Turns UTF-16 into UTF-8, and leaves anything else alone. False when out of memory.
bool carom_text_decode(carom_bytes *bytes);
carom_text carom_text_from(const char *path, carom_bytes bytes, carom_error *error);

/// The slow halves of `carom_text_more` and `carom_text_at_break`.
bool carom_text_skip_blanks(carom_text *text);
bool carom_text_at_rare_break(const carom_text *text);

/// Skips blanks, and says whether the line has another word.
static inline bool carom_text_more(carom_text *text) {
    text->at += *text->at == ' ';
    char next = *text->at;
    if (next > '#' && next <= '~' && next != '\\') return true;
    return next != '\n' && carom_text_skip_blanks(text);
}

/// Whether `at` is just past the end of a number.
static inline bool carom_text_at_break(const carom_text *text) {
    return *text->at == ' ' || *text->at == '\n' || carom_text_at_rare_break(text);
}

/// Moves to the start of the next line, or to the end.
void carom_text_skip_line(carom_text *text);
/// Skips blanks, comments and line ends, and says whether the file has another word.
bool carom_text_more_lines(carom_text *text);
/// The next word of the line, which is empty if there is none.
carom_word carom_text_word(carom_text *text);
/// All the words left on the line, as one.
carom_word carom_text_rest(carom_text *text);
/// The next word of the line, as the nearest double to a finite decimal number.
carom_status carom_text_number(carom_text *text, double *number);
carom_status carom_text_vec(carom_text *text, carom_vec *vec);
/// "; the file seems to be cut off" on a last line that has no line end, or else "".
const char *carom_text_cut_hint(const carom_text *text);

/// The length of the UTF-8 byte-order mark that `at` starts with, or 0.
size_t carom_mark_length(const char *at);
/// Writes the path of the file that the one at `path` calls `name`. False if it does not fit.
bool carom_path_beside(const char *path, carom_word name, char *beside, size_t capacity);

/// In any letter case. `lower` has no capital.
bool carom_word_is(carom_word word, const char *lower);
carom_shown_word carom_word_show(carom_word word);
