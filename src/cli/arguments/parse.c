// Reading a command line against a command's declaration.
#include "base/error.h"
#include "cli/arguments/command.h"
#include "platform/folder.h"
#include "script/args.h"
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 32 };

static void write_complaint(const char *format, va_list arguments) {
    (void)fflush(stdout);
    (void)fputs("carom: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
}

int carom_complain(int status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_complaint(format, arguments);
    va_end(arguments);
    return status;
}

int carom_wrong_call(const carom_command *command, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_complaint(format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "See 'carom %s --help'.\n", command->name);
    return CAROM_EXIT_USAGE;
}

static const carom_option *find_option(const carom_command *command, const char *name,
                                       size_t length) {
    for (const carom_option *option = command->options; option && option->name; option++)
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
            return option;
    return NULL;
}

bool carom_option_declared(const carom_command *command, const char *name) {
    return find_option(command, name, strlen(name)) != NULL;
}

static const carom_given_option *last_given(const carom_arguments *arguments, const char *name) {
    const carom_option *option = find_option(arguments->command, name, strlen(name));
    CAROM_ASSERT(option);
    for (size_t i = arguments->option_count; i-- > 0;)
        if (arguments->options[i].option == option) return &arguments->options[i];
    return NULL;
}

bool carom_option_given(const carom_arguments *arguments, const char *name) {
    return last_given(arguments, name) != NULL;
}

const char *carom_option_text(const carom_arguments *arguments, const char *name) {
    const carom_given_option *given = last_given(arguments, name);
    return given ? given->text : NULL;
}

int64_t carom_option_whole(const carom_arguments *arguments, const char *name, int64_t otherwise) {
    const char *text = carom_option_text(arguments, name);
    return text ? strtoll(text, NULL, 10) : otherwise;
}

double carom_option_number(const carom_arguments *arguments, const char *name, double otherwise) {
    const char *text = carom_option_text(arguments, name);
    return text ? strtod(text, NULL) : otherwise;
}

static bool is_choice(const char *choices, const char *text) {
    for (size_t length = 0;; choices += length + 1) {
        length = strcspn(choices, "|");
        if (strlen(text) == length && strncmp(choices, text, length) == 0) return true;
        if (choices[length] == '\0') return false;
    }
}

static int check_value(const carom_command *command, const carom_option *option, const char *text) {
    const char *name = option->name;
    if (option->kind == CAROM_OPTION_PATH && !*text)
        return carom_wrong_call(command, "--%s needs a path, not empty text", name);
    if (option->kind == CAROM_OPTION_CHOICE && !is_choice(option->value, text))
        return carom_wrong_call(command, "--%s takes %s, not '%s'", name, option->value, text);
    bool whole = option->kind == CAROM_OPTION_WHOLE;
    if (!whole && option->kind != CAROM_OPTION_NUMBER) return CAROM_EXIT_OK;
    char *end = NULL;
    double value = whole ? (double)strtoll(text, &end, 10) : strtod(text, &end);
    if (end == text || *end || !isfinite(value))
        return carom_wrong_call(command, "--%s takes a %snumber, not '%s'", name,
                                whole ? "whole " : "", text);
    bool low = value < option->least;
    if (!low && value <= option->most) return CAROM_EXIT_OK;
    return carom_wrong_call(command, "--%s is %s; it must be at %s %.15g", name, text,
                            low ? "least" : "most", low ? option->least : option->most);
}

static int reject_option(const carom_command *command, const char *word) {
    const char *start = word + strspn(word, "-");
    carom_line name = carom_format("%.*s", (int)strcspn(start, "="), start);
    int shown = (int)strcspn(word, "=");
    const char *names[MOST_OPTIONS + 2] = {"help"};
    for (int i = 0; command->options && command->options[i].name && i < MOST_OPTIONS; i++)
        names[i + 1] = command->options[i].name;
    const char *meant = carom_lua_suggestion(names, name.text);
    if (!meant)
        return carom_wrong_call(command, "%s has no option '%.*s'", command->name, shown, word);
    return carom_wrong_call(command, "%s has no option '%.*s'; did you mean '--%s'?", command->name,
                            shown, word, meant);
}

/// Reads the option at `words[*at]`, and moves past its value if that is the next word.
static int read_option(carom_arguments *arguments, char **words, int count, int *at) {
    const carom_command *command = arguments->command;
    char *word = words[*at];
    size_t length = strcspn(word, "=");
    const carom_option *option = word[1] == '-' ? find_option(command, word + 2, length - 2) : NULL;
    if (!option) return reject_option(command, word);
    char *text = word[length] ? word + length + 1 : NULL;
    if (option->kind == CAROM_OPTION_FLAG && text)
        return carom_wrong_call(command, "--%s takes no value", option->name);
    if (option->kind != CAROM_OPTION_FLAG && !text) {
        if (*at + 1 == count || strncmp(words[*at + 1], "--", 2) == 0)
            return carom_wrong_call(command, "--%s needs a value: --%s %s", option->name,
                                    option->name, option->value);
        text = words[++*at];
    }
    if (option->kind == CAROM_OPTION_PATH) carom_path_tidy(text);
    arguments->options[arguments->option_count++] = (carom_given_option){option, text};
    return text ? check_value(command, option, text) : CAROM_EXIT_OK;
}

static int parse(carom_arguments *arguments, int count, char **words) {
    const carom_command *command = arguments->command;
    bool only_operands = false;
    for (int at = 0; at < count; at++) {
        int status = CAROM_EXIT_OK;
        if (only_operands || words[at][0] != '-' || words[at][1] == '\0') {
            carom_path_tidy(words[at]); // Every operand is a path.
            arguments->operands[arguments->operand_count++] = words[at];
        } else if (strcmp(words[at], "--") == 0) {
            only_operands = true;
        } else {
            status = read_option(arguments, words, count, &at);
        }
        if (status != CAROM_EXIT_OK) return status;
    }
    if (arguments->operand_count < command->least_operands)
        return carom_wrong_call(command, "%s needs %s", command->name, command->operands);
    if (arguments->operand_count > command->most_operands)
        return carom_wrong_call(command, "%s takes %s, so '%s' is one too many", command->name,
                                command->operands, arguments->operands[command->most_operands]);
    return CAROM_EXIT_OK;
}

int carom_command_call(const carom_command *command, int count, char **words) {
    for (int at = 0; at < count && strcmp(words[at], "--") != 0; at++) {
        if (strcmp(words[at], "--help") != 0 && strcmp(words[at], "-h") != 0) continue;
        carom_write_help(stdout, command);
        return CAROM_EXIT_OK;
    }
    carom_arguments arguments = {.command = command};
    arguments.operands = calloc((size_t)count + 1, sizeof *arguments.operands);
    arguments.options = calloc((size_t)count + 1, sizeof *arguments.options);
    int status = arguments.operands && arguments.options
                     ? parse(&arguments, count, words)
                     : carom_complain(CAROM_EXIT_FAILED, "out of memory");
    if (status == CAROM_EXIT_OK) status = command->run(&arguments);
    free((void *)arguments.operands);
    free(arguments.options);
    return status;
}
