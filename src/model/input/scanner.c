#include "model/input/scanner.h"
#include <string.h>

/// Some exporters end a file with a few zero bytes. A longer run means that a write was lost.
#define MAX_PADDING 16

carom_scanner carom_scanner_from(const char *path, carom_buffer file, carom_error *error) {
    size_t length = file.length, zeros = 0, end = length;
    for (; length > 0 && strchr(" \t\r\n\x1a", file.bytes[length - 1]); length--) {
        if (file.bytes[length - 1] != '\0') continue;
        zeros++;
        end = length - 1;
    }
    // Several zeros are padding only after a line end; elsewhere they have replaced lost text.
    bool padded =
        zeros == 1 || (zeros < MAX_PADDING && end > 0 && strchr("\r\n", file.bytes[end - 1]));
    return (carom_scanner){path, file.bytes, file.bytes + (padded ? end : file.length), 1, error};
}

static bool ends_line(const carom_scanner *text, const char *at) {
    return *at == '\n' || *at == '\r' || at == text->end;
}

/// The length of the line end at `at`. CR CR LF is CRLF that was converted once too often.
static size_t line_end_length(const char *at) {
    if (at[0] == '\r' && at[1] == '\r' && at[2] == '\n') return 3;
    if (at[0] == '\r' && at[1] == '\n') return 2;
    return at[0] == '\r' || at[0] == '\n';
}

/// The length of the blank at `at`, or 0. A byte-order mark is one wherever joining files left it.
static size_t blank_length(const char *at) {
    switch (*at) {
    case ' ':
    case '\t':
    case '\v':
    case '\f':
    case '\x1a': return 1;
    case '\xc2': return at[1] == '\xa0' ? 2 : 0;
    case '\xef': return carom_mark_length(at);
    default: return 0;
    }
}

/// If the line is continued at `at`, the start of the next; else NULL.
static const char *continuation(const carom_scanner *text, const char *at) {
    if (*at != '\\') return NULL;
    at += 1 + strspn(at + 1, " \t");
    return ends_line(text, at) ? at + line_end_length(at) : NULL;
}

static bool ends_word(const carom_scanner *text, const char *at) {
    return blank_length(at) > 0 || ends_line(text, at) || continuation(text, at);
}

bool carom_scanner_skip_blanks(carom_scanner *text) {
    for (;;) {
        size_t blank = blank_length(text->at);
        text->at += blank;
        if (blank > 0) continue;
        const char *next = continuation(text, text->at);
        if (!next) return !ends_line(text, text->at) && *text->at != '#';
        text->at = next;
        text->line++;
    }
}

void carom_scanner_skip_line(carom_scanner *text) {
    while (carom_scanner_more(text)) {
        text->at += strcspn(text->at, "\\#\r\n");
        if (*text->at != '#' && !ends_word(text, text->at)) text->at++;
    }
    while (!ends_line(text, text->at)) text->at++;
    text->line += text->at < text->end;
    text->at += line_end_length(text->at);
}

bool carom_scanner_more_lines(carom_scanner *text) {
    while (!carom_scanner_more(text) && text->at < text->end) carom_scanner_skip_line(text);
    return text->at < text->end;
}

carom_word carom_scanner_word(carom_scanner *text) {
    if (!carom_scanner_more(text)) return (carom_word){text->at, 0};
    const char *start = text->at;
    while (!ends_word(text, text->at)) text->at++;
    return (carom_word){start, (size_t)(text->at - start)};
}

carom_word carom_scanner_rest(carom_scanner *text) {
    carom_word all = carom_scanner_word(text);
    while (carom_scanner_more(text)) {
        carom_word word = carom_scanner_word(text);
        all.length = (size_t)(word.start - all.start) + word.length;
    }
    return all;
}

bool carom_scanner_at_rare_break(const carom_scanner *text) {
    return ends_word(text, text->at) || *text->at == '#';
}

const char *carom_scanner_cut_hint(const carom_scanner *text) {
    const char *at = text->at;
    while (!ends_line(text, at)) at++;
    return at == text->end ? "; the file seems to be cut off" : "";
}

carom_word carom_word_of(const char *text) {
    return text ? (carom_word){text, strlen(text)} : (carom_word){"", 0};
}

bool carom_word_is(carom_word word, const char *lower) {
    for (size_t i = 0; i < word.length; i++) {
        char letter = word.start[i];
        if (letter >= 'A' && letter <= 'Z') letter = (char)(letter - 'A' + 'a');
        if (lower[i] == '\0' || letter != lower[i]) return false;
    }
    return lower[word.length] == '\0';
}

bool carom_word_has(carom_word word, size_t at, const char *lower) {
    size_t length = strlen(lower);
    return length <= word.length - at &&
           carom_word_is((carom_word){word.start + at, length}, lower);
}

bool carom_has_extension(const char *path, const char *lower) {
    const char *dot = strrchr(path, '.');
    return dot && carom_word_is((carom_word){dot, strlen(dot)}, lower);
}

carom_line carom_word_show(carom_word word) {
    carom_line shown = {{0}};
    const size_t most = 44;
    for (size_t i = 0; i < word.length && i < most; i++)
        shown.text[i] = word.start[i] >= ' ' && word.start[i] <= '~' ? word.start[i] : '?';
    if (word.length > most) memcpy(shown.text + most, "...", sizeof "...");
    return shown;
}
