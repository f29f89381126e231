// Reads words and numbers from a text file, however it was saved, without regard to the locale.
//
// A line ends with LF, CRLF or CR. `#` at the start of a word or after a number starts a comment,
// and a backslash at the end of a line continues it.
#pragma once
#include "model/input/input.h"

typedef struct {
    const char *path;
    const char *at, *end; ///< A zero lies at `end` or beyond it.
    size_t line;          ///< Of `at`, from 1.
    carom_error *error;
} carom_scanner;

/// Fails with a cause at the current line.
#define CAROM_SCANNER_FAIL(text, ...)                                                              \
    CAROM_FAIL_AT((text)->error, (text)->path, (text)->line, __VA_ARGS__)

/// Leaves out the zeros that some exporters end their text with.
carom_scanner carom_scanner_from(const char *path, carom_buffer file, carom_error *error);

/// The slow halves of `carom_scanner_more` and `carom_scanner_at_break`.
bool carom_scanner_skip_blanks(carom_scanner *text);
bool carom_scanner_at_rare_break(const carom_scanner *text);

/// Skips blanks, and says whether the line has another word.
static inline bool carom_scanner_more(carom_scanner *text) {
    text->at += *text->at == ' ';
    char next = *text->at;
    if (next > '#' && next <= '~' && next != '\\') return true;
    return next != '\n' && carom_scanner_skip_blanks(text);
}

/// Whether `at` is just past the end of a number.
static inline bool carom_scanner_at_break(const carom_scanner *text) {
    return *text->at == ' ' || *text->at == '\n' || carom_scanner_at_rare_break(text);
}

/// Moves to the start of the next line, or to the end.
void carom_scanner_skip_line(carom_scanner *text);
/// Skips blanks, comments and line ends, and says whether the file has another word.
bool carom_scanner_more_lines(carom_scanner *text);
/// The next word of the line, which is empty if there is none.
carom_word carom_scanner_word(carom_scanner *text);
/// All the words left on the line, as one.
carom_word carom_scanner_rest(carom_scanner *text);
/// The next word of the line, as the nearest double to a finite decimal number.
carom_status carom_scanner_number(carom_scanner *text, double *number);
carom_status carom_scanner_vec(carom_scanner *text, carom_vec *vec);
/// "; the file seems to be cut off" on a last line that has no line end, or else "".
const char *carom_scanner_cut_hint(const carom_scanner *text);

/// Whether the whole word is such a number. It must lie in text that ends with a zero.
bool carom_word_number(carom_word word, double *number);
/// NULL gives an empty word.
carom_word carom_word_of(const char *text);
/// In any letter case. `lower` has no capital.
bool carom_word_is(carom_word word, const char *lower);
/// The same, for the part of the word that starts at `at`, which is within it or at its end.
bool carom_word_has(carom_word word, size_t at, const char *lower);
/// In any letter case. `lower` starts with its dot.
bool carom_has_extension(const char *path, const char *lower);
/// A word made fit to show in a message.
carom_line carom_word_show(carom_word word);
