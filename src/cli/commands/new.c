// `carom new`.
#include "cli/arguments/command.h"
#include "platform/folder.h"
#include "project_files.h"
#include <errno.h>
#include <string.h>

/// Sets `path` to where a built-in file goes. Those not named here are the editor's definitions.
static void place(carom_buffer *path, const char *folder, const char *name) {
    static const char *const places[][2] = {{"main.lua", "main.lua"},
                                            {"main_test.lua", "main_test.lua"},
                                            {"luarc.json", ".luarc.json"},
                                            {"test.yml", ".github/workflows/test.yml"}};
    carom_buffer_clear(path);
    carom_buffer_format(path, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
    for (size_t i = 0; i < CAROM_COUNT_OF(places); i++) {
        if (strcmp(places[i][0], name) != 0) continue;
        carom_buffer_add(path, places[i][1]);
        return;
    }
    carom_buffer_format(path, ".carom-types/%s", name);
}

/// Returns 0 or an `errno`.
static int write_with_folders(carom_buffer *path, const char *text) {
    char *slash = path->failed ? NULL : strrchr(path->bytes, '/');
    if (!slash) return ENOMEM;
    *slash = '\0';
    int fault = slash == path->bytes ? 0 : carom_folder_make(path->bytes);
    *slash = '/';
    return fault ? fault : carom_file_write_new(path->bytes, text);
}

/// Writes every file or none.
static int write_project(const char *folder, carom_buffer *path) {
    for (size_t i = 0; i < CAROM_COUNT_OF(embedded_files); i++) {
        place(path, folder, embedded_files[i].name);
        if (carom_path_taken(carom_buffer_string(path)))
            return carom_complain(CAROM_EXIT_USAGE, "%s already exists, so nothing was written",
                                  path->bytes);
    }
    for (size_t i = 0; i < CAROM_COUNT_OF(embedded_files); i++) {
        place(path, folder, embedded_files[i].name);
        int fault = write_with_folders(path, embedded_files[i].text);
        if (!fault) continue;
        carom_complain(0, "cannot write %s: %s", carom_buffer_string(path), strerror(fault));
        while (i-- > 0) {
            place(path, folder, embedded_files[i].name);
            (void)remove(carom_buffer_string(path));
        }
        return CAROM_EXIT_FAILED;
    }
    return CAROM_EXIT_OK;
}

static int start_project(const carom_arguments *arguments) {
    const char *folder = arguments->operands[0];
    int fault = carom_folder_make(folder);
    if (fault)
        return carom_complain(CAROM_EXIT_USAGE, "cannot make the folder '%s': %s", folder,
                              strerror(fault));
    carom_buffer text = {0};
    int status = write_project(folder, &text);
    carom_buffer_clear(&text);
    carom_buffer_add_quoted(&text, folder);
    if (status == CAROM_EXIT_OK)
        printf("Started a project in %s. Next:\n  cd %s\n  carom main.lua\n  carom test --watch\n",
               folder, carom_buffer_string(&text));
    carom_buffer_free(&text);
    return status;
}

const carom_command carom_new_command = {
    .name = "new",
    .operands = "DIR",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Start a project",
    .description =
        "Writes a scenario (main.lua), a test of it (main_test.lua), settings and definitions for "
        "lua-language-server, and a CI example that shares the tests among four machines. If any "
        "of those files exists, it writes nothing.",
    .examples = "carom new game",
    .run = start_project,
};
