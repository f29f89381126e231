// Picks the command, and makes sure that its output was written.
#include "cli/commands.h"
#include "platform/file.h"
#include "platform/process.h"
#include "script/args.h"
#include <string.h>

static const carom_command *find_command(const char *name) {
    for (const carom_command *const *command = carom_commands; *command; command++)
        if (strcmp((*command)->name, name) == 0) return *command;
    return NULL;
}

static int reject_command(const char *name) {
    const char *names[CAROM_COUNT_OF(carom_commands)] = {0};
    for (int i = 0; carom_commands[i]; i++) names[i] = carom_commands[i]->name;
    return carom_complain(CAROM_EXIT_USAGE,
                          "there is no command or script '%s'%s\nSee 'carom --help'.", name,
                          carom_lua_hint(names, name).text);
}

static bool asks_for_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static int help(const char *topic) {
    const carom_command *command = topic ? find_command(topic) : NULL;
    if (topic && !command && !asks_for_help(topic)) return reject_command(topic);
    if (command)
        carom_write_help(stdout, command);
    else
        carom_write_overview(stdout, carom_commands);
    return CAROM_EXIT_OK;
}

static int dispatch(int count, char **words) {
    if (count == 0) {
        carom_write_overview(stderr, carom_commands);
        return CAROM_EXIT_USAGE;
    }
    const char *first = words[0];
    if (asks_for_help(first)) return help(words[1]);
    if (strcmp(first, "--version") == 0) {
        (void)puts("carom " CAROM_VERSION);
        return CAROM_EXIT_OK;
    }
    const carom_command *command = find_command(first);
    if (command) return carom_command_call(command, count - 1, words + 1);
    if (first[0] != '-' && !strpbrk(first, "./\\") && !carom_path_taken(first))
        return reject_command(first);
    return carom_command_call(find_command("run"), count, words);
}

int main(int argc, char **argv) {
    carom_process_begin(argv);
    carom_interrupt_catch();
    uint64_t start = carom_stream_examine(stdout).stamp.size;
    int status = dispatch(argc - 1, argv + 1);
    int fault = carom_stream_flush_lines(stdout, start);
    if (fault)
        status = carom_complain(status ? status : CAROM_EXIT_FAILED, "cannot write to stdout: %s",
                                strerror(fault));
    carom_interrupt_finish();
    return status;
}
