// What a command declares, and how it reads its arguments.
//
// One declaration drives parsing, spelling hints, `--help`, the man page and shell completion. A
// command's `run` is called only when every option is well formed and the operands are in number.
#pragma once
#include "base/format.h"
#include "platform/interrupt.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    CAROM_EXIT_OK = 0,
    CAROM_EXIT_FAILED = 1, ///< A script error, a failed test, a difference or a failed write.
    CAROM_EXIT_USAGE = 2,  ///< A wrong call, or an unreadable file named on the command line.
} carom_exit;

typedef enum {
    CAROM_OPTION_FLAG,   ///< Takes no value.
    CAROM_OPTION_TEXT,   ///< Any text. It may be given more than once.
    CAROM_OPTION_PATH,   ///< Text that is not empty, and that the shell completes as a file.
    CAROM_OPTION_CHOICE, ///< One of the words in `value`, which are separated by `|`.
    CAROM_OPTION_WHOLE,  ///< A whole number from `least` to `most`.
    CAROM_OPTION_NUMBER, ///< A finite number from `least` to `most`.
} carom_option_kind;

typedef struct {
    const char *name; ///< Without its dashes.
    carom_option_kind kind;
    const char *value; ///< What help calls the value, such as "FILE"; NULL for a flag.
    const char *help;  ///< One sentence. Help wraps it.
    double least, most;
} carom_option;

typedef struct carom_command carom_command;

typedef struct {
    const carom_option *option;
    const char *text; ///< NULL for a flag.
} carom_given_option;

/// A parsed command line. Its text is borrowed from `argv`.
typedef struct {
    const carom_command *command;
    const char **operands;
    size_t operand_count;
    carom_given_option *options; ///< In the order given.
    size_t option_count;
} carom_arguments;

struct carom_command {
    const char *name;
    const char *operands; ///< As help shows them, such as "A B" or "[PATH...]".
    size_t least_operands, most_operands;
    const char *summary;         ///< One short line, with no full stop.
    const char *description;     ///< Paragraphs, separated by a newline. Help wraps them.
    const char *examples;        ///< Lines that help shows as they are. May be NULL.
    const carom_option *options; ///< Ends with an entry of zeros. May be NULL.
    int (*run)(const carom_arguments *arguments); ///< Returns the exit status.
};

/// Parses `words`, which follow the command's name, and runs it. Returns the exit status.
int carom_command_call(const carom_command *command, int count, char **words);
void carom_write_help(FILE *file, const carom_command *command);
/// `commands` ends with NULL.
void carom_write_overview(FILE *file, const carom_command *const *commands);

bool carom_option_declared(const carom_command *command, const char *name);
/// Whether the option was given. Here and below, the command must have declared `name`.
bool carom_option_given(const carom_arguments *arguments, const char *name);
/// The value given last, or NULL.
const char *carom_option_text(const carom_arguments *arguments, const char *name);
int64_t carom_option_whole(const carom_arguments *arguments, const char *name, int64_t otherwise);
double carom_option_number(const carom_arguments *arguments, const char *name, double otherwise);

/// Writes "carom: MESSAGE" as a line on stderr, and returns `status`.
CAROM_PRINTF(2, 3) int carom_complain(int status, const char *format, ...);
/// As `carom_complain`, then points to the command's help. Returns CAROM_EXIT_USAGE.
CAROM_PRINTF(2, 3) int carom_wrong_call(const carom_command *command, const char *format, ...);
