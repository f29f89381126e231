// A tool of the build: writes the man page or the bash completion from the table of commands.
#include "carom/base.h"
#include "cli/commands.h"

/// A newline becomes `line_break`.
static void write_roff(const char *text, const char *line_break) {
    (void)fputs("\\&", stdout); // So that a leading dot or quote is no request.
    for (; *text; text++) {
        if (*text == '\n')
            printf("\n%s\\&", line_break);
        else if (*text == '\\')
            (void)fputs("\\e", stdout);
        else if (*text == '\'')
            (void)fputs("\\(aq", stdout);
        else
            printf("%s%c", *text == '-' ? "\\" : "", *text);
    }
    putchar('\n');
}

static void write_section(const carom_command *command) {
    printf(".SS carom %s %s\n", command->name, command->operands);
    write_roff(command->description, ".PP\n");
    for (const carom_option *option = command->options; option && option->name; option++) {
        (void)fputs(".TP\n.B ", stdout);
        write_roff(carom_format("--%s %s", option->name, option->value ? option->value : "").text,
                   "");
        write_roff(option->help, "");
    }
    if (!command->examples) return;
    puts(".PP\n.EX");
    write_roff(command->examples, "");
    puts(".EE");
}

static void write_man_page(void) {
    puts(".TH CAROM 1 \"\" \"carom " CAROM_VERSION "\"\n"
         ".SH NAME\ncarom \\- a collision sandbox that you script in Lua\n"
         ".SH SYNOPSIS\n.B carom\n.I COMMAND\n.RI [ ARGUMENTS ]\n.br\n"
         ".B carom\n.I SCRIPT\n.RI [ OPTIONS ]\n.br\n.B carom \\-\\-version\n"
         ".SH COMMANDS");
    for (const carom_command *const *command = carom_commands; *command; command++)
        write_section(*command);
    puts(
        ".SH EXIT STATUS\n0 for success, 1 for a script error or a failed test, and 2 for a wrong\n"
        "call or an unreadable file named on the command line.\n"
        ".SH SEE ALSO\nThe manual, in share/doc/carom under the same prefix as this page.");
}

static void write_option_names(const carom_command *command) {
    printf("  %s) options='--help", command->name);
    for (const carom_option *option = command->options; option && option->name; option++)
        printf(" --%s", option->name);
    puts("' ;;");
}

static void write_option_values(const carom_command *command) {
    for (const carom_option *option = command->options; option && option->name; option++) {
        if (option->kind == CAROM_OPTION_FLAG || option->kind == CAROM_OPTION_PATH) continue;
        printf("  %s--%s) words='", command->name, option->name);
        for (const char *c = option->kind == CAROM_OPTION_CHOICE ? option->value : ""; *c; c++)
            putchar(*c == '|' ? ' ' : *c);
        puts("' files= ;;");
    }
}

static void write_completion(void) {
    (void)fputs(
        "# Completion of carom, for bash.\n_carom() {\n"
        "  local word=${COMP_WORDS[COMP_CWORD]} command=run options words= files=yes commands='",
        stdout);
    const carom_command *const *command = NULL;
    for (command = carom_commands; *command; command++) printf(" %s ", (*command)->name);
    puts("'\n  [[ $commands != *\" ${COMP_WORDS[1]} \"* || ! ${COMP_WORDS[1]} ]] || "
         "command=${COMP_WORDS[1]}\n"
         "  case $command in");
    for (command = carom_commands; *command; command++) write_option_names(*command);
    puts("  esac\n  ((COMP_CWORD > 1)) || words=$commands options+=' --version'\n"
         "  [[ $word != -* ]] || words=$options files=\n"
         "  case $command${COMP_WORDS[COMP_CWORD - 1]} in");
    for (command = carom_commands; *command; command++) write_option_values(*command);
    puts("  esac\n"
         "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\"; [[ ! $files ]] || compgen "
         "-f -- \"$word\")\n"
         "}\ncomplete -o filenames -F _carom carom");
}

/// Takes the path of the man page, and that of the completion.
int main(int argc, char **argv) {
    if (argc != 3 || !freopen(argv[1], "w", stdout)) return CAROM_EXIT_USAGE;
    write_man_page();
    if (fflush(stdout) != 0 || !freopen(argv[2], "w", stdout)) return CAROM_EXIT_FAILED;
    write_completion();
    return fflush(stdout) == 0 ? CAROM_EXIT_OK : CAROM_EXIT_FAILED;
}
