// `--help`, written from the commands' declarations.
#include "cli/arguments/command.h"
#include <string.h>

enum { WIDTH = 80, HELP_COLUMN = 26 };

/// Writes words from column `at`, wrapping back to `indent`. A newline starts a paragraph.
static void write_wrapped(FILE *file, const char *text, int at, int indent) {
    if (at >= indent && at > 0) at = fprintf(file, "\n") - 1;
    at += fprintf(file, "%*s", indent - at, "");
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (at > indent && at + 1 + length > WIDTH) at = fprintf(file, "\n%*s", indent, "") - 1;
        at += fprintf(file, "%s%.*s", at > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n') at = fprintf(file, "\n\n%*s", indent, "") - 2;
        text += *text != '\0';
    }
    (void)fputc('\n', file);
}

void carom_write_help(FILE *file, const carom_command *command) {
    bool has_options = command->options && command->options->name;
    (void)fprintf(file, "Usage: carom %s %s%s\n\n", command->name, command->operands,
                  has_options ? " [OPTIONS]" : "");
    write_wrapped(file, command->description, 0, 0);
    (void)fputs("\nOptions:\n", file);
    for (const carom_option *option = command->options; has_options && option->name; option++) {
        int at = fprintf(file, "  --%s %s", option->name, option->value ? option->value : "");
        write_wrapped(file, option->help, at, HELP_COLUMN);
    }
    write_wrapped(file, "Show this text.", fprintf(file, "  --help"), HELP_COLUMN);
    if (!command->examples) return;
    (void)fputs("\nExamples:\n", file);
    for (const char *line = command->examples; *line; line += *line == '\n') {
        line += strspn(line, " ");
        int length = (int)strcspn(line, "\n");
        (void)fprintf(file, "  %.*s\n", length, line);
        line += length;
    }
}

void carom_write_overview(FILE *file, const carom_command *const *commands) {
    (void)fputs("carom is a collision sandbox that you script in Lua: what touches what, when,\n"
                "and where it stops.\n\n"
                "Usage: carom COMMAND [ARGUMENTS]\n"
                "       carom SCRIPT [OPTIONS]     the same as 'carom run'\n"
                "       carom --version\n\nCommands:\n",
                file);
    for (const carom_command *const *command = commands; *command; command++) {
        int at = fprintf(file, "  %s %s", (*command)->name, (*command)->operands);
        write_wrapped(file, (*command)->summary, at, HELP_COLUMN - 6);
    }
    (void)fputs("\nTo start:\n"
                "  carom new game && cd game\n"
                "  carom main.lua\n"
                "  carom main.lua --headless --ticks 120 --events -\n"
                "  carom test --watch\n\n"
                "'carom COMMAND --help' lists a command's options. The exit status is 0 for\n"
                "success, 1 for a script error, a failed test, a finding or a difference, and 2\n"
                "for a wrong call or an unreadable file.\n",
                file);
}
