#include "cli/options/script_options.h"
#include <stdlib.h>
#include <string.h>

void carom_script_options_free(carom_run_def *def) {
    for (size_t i = 0; i < def->setting_count; i++) free((char *)def->settings[i].name);
    free((carom_setting *)def->settings);
    free((void *)def->allowed);
}

/// Reads the options that may be given many times: --set and --allow.
static int read_lists(const carom_arguments *arguments, carom_run_def *def) {
    carom_setting *settings = calloc(arguments->option_count + 1, sizeof *settings);
    const char **allowed = (const char **)calloc(arguments->option_count + 1, sizeof *allowed);
    def->settings = settings;
    def->allowed = allowed;
    if (!settings || !allowed) return carom_complain(CAROM_EXIT_FAILED, "out of memory");
    for (size_t i = 0; i < arguments->option_count; i++) {
        const char *option = arguments->options[i].option->name, *text = arguments->options[i].text;
        if (strcmp(option, "allow") == 0) {
            carom_file_info folder = carom_file_examine(allowed[def->allowed_count++] = text);
            if (folder.kind != CAROM_FILE_FOLDER)
                return carom_wrong_call(arguments->command, "--allow %s: %s", text,
                                        folder.fault ? strerror(folder.fault)
                                                     : "it is not a folder");
        } else if (strcmp(option, "set") == 0) {
            size_t length = strcspn(text, "=");
            if (length == 0 || !text[length])
                return carom_wrong_call(arguments->command, "--set takes NAME=VALUE, not '%s'",
                                        text);
            char *name = strdup(text);
            if (!name) return carom_complain(CAROM_EXIT_FAILED, "out of memory");
            name[length] = '\0';
            settings[def->setting_count++] = (carom_setting){name, text + length + 1};
        }
    }
    return CAROM_EXIT_OK;
}

int carom_script_options_read(const carom_arguments *arguments, carom_run_def *def) {
    *def = carom_run_def_default();
    def->seed = carom_option_whole(arguments, "seed", def->seed);
    def->threads = (uint32_t)carom_option_whole(arguments, "threads", def->threads);
    def->time_limit = carom_option_number(arguments, "time-limit", def->time_limit);
    def->memory_limit =
        (size_t)carom_option_whole(arguments, "memory-limit", CAROM_DEFAULT_MEMORY_LIMIT);
    def->unsafe = carom_option_given(arguments, "unsafe");
    int status = read_lists(arguments, def);
    if (status != CAROM_EXIT_OK) carom_script_options_free(def);
    return status;
}

int carom_check_settings(const carom_arguments *arguments, const carom_run *run, int status) {
    carom_buffer stray = {0};
    if (carom_run_find_stray_setting(run, &stray))
        status = carom_wrong_call(arguments->command, "--set: %s", carom_buffer_string(&stray));
    carom_buffer_free(&stray);
    return status;
}
