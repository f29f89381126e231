// `carom new`.
#include "cli/commands/new_level.h"
#include "cli/options/level_options.h"
#include "cli/options/results.h"
#include "platform/folder.h"
#include "project_files.h"
#include <errno.h>
#include <string.h>

/// What a project on a level says in place of its template's options and path.
typedef struct {
    carom_buffer options, level;
} blanks;

static void fill_in(carom_buffer *text, const char *template, const blanks *values) {
    const char *options = strstr(template, "= {}"), *level = strstr(template, "(\"level.map\"");
    if (options && level) {
        carom_buffer_format(text, "%.*s= %s", (int)(options - template), template,
                            carom_buffer_string(&values->options));
        template = options + strlen("= {}");
        carom_buffer_format(text, "%.*s(", (int)(level - template), template);
        carom_add_lua_string(text, carom_buffer_string(&values->level));
        template = level + strlen("(\"level.map\"");
    }
    carom_buffer_add(text, template);
}

/// Built-in files that are not named here are the editor's definitions.
static bool add_built_in(carom_project_files *files, const blanks *values) {
    bool on_level = values->level.length > 0;
    const char *const places[][2] = {{"main.lua", on_level ? NULL : "main.lua"},
                                     {"main_test.lua", on_level ? NULL : "main_test.lua"},
                                     {"level_main.lua", on_level ? "main.lua" : NULL},
                                     {"level_main_test.lua", on_level ? "main_test.lua" : NULL},
                                     {"luarc.json", ".luarc.json"},
                                     {"test.yml", ".github/workflows/test.yml"}};
    for (size_t i = 0; embedded_files[i][0]; i++) {
        const char *folder = ".carom-types/", *name = embedded_files[i][0];
        for (size_t k = 0; k < CAROM_COUNT_OF(places); k++)
            if (strcmp(places[k][0], embedded_files[i][0]) == 0) folder = "", name = places[k][1];
        if (!name) continue;
        if (!CAROM_APPEND(NULL, files, (carom_project_file){0})) return false;
        carom_buffer_format(&files->items[files->count - 1].path, "%s%s", folder, name);
        fill_in(&files->items[files->count - 1].bytes, embedded_files[i][1], values);
    }
    return true;
}

static const char *place(carom_buffer *path, const char *folder, const carom_project_file *file) {
    carom_buffer_clear(path);
    carom_add_folder(path, folder);
    carom_buffer_add(path, carom_buffer_string(&file->path));
    return carom_buffer_string(path);
}

/// Returns 0 or an `errno`. A fault leaves no file.
static int write_with_folders(carom_buffer *path, const carom_project_file *from) {
    char *slash = path->failed ? NULL : strrchr(path->bytes, '/');
    if (!slash || from->path.failed || from->bytes.failed) return ENOMEM;
    *slash = '\0';
    int fault = slash == path->bytes ? 0 : carom_folder_make(path->bytes);
    *slash = '/';
    if (fault) return fault;
    return carom_file_write_new(path->bytes, carom_buffer_string(&from->bytes), from->bytes.length);
}

/// Writes every file or none.
static int write_project(const char *folder, const carom_project_files *files, carom_buffer *path) {
    int fault = carom_folder_make(folder);
    if (fault)
        return carom_complain(CAROM_EXIT_USAGE, "cannot make the folder '%s': %s", folder,
                              strerror(fault));
    for (size_t i = 0; i < files->count; i++)
        if (carom_path_taken(place(path, folder, &files->items[i])))
            return carom_complain(CAROM_EXIT_USAGE, "%s already exists, so nothing was written",
                                  path->bytes);
    for (size_t i = 0; i < files->count; i++) {
        place(path, folder, &files->items[i]);
        fault = write_with_folders(path, &files->items[i]);
        if (!fault) continue;
        carom_complain(0, "cannot write %s: %s", carom_buffer_string(path), strerror(fault));
        while (i-- > 0) (void)remove(place(path, folder, &files->items[i]));
        return CAROM_EXIT_FAILED;
    }
    return CAROM_EXIT_OK;
}

static int start_project(const carom_arguments *arguments) {
    const char *folder = arguments->operands[0], *level = carom_option_text(arguments, "level");
    carom_project_files files = {0};
    blanks values = {0};
    int status = carom_level_options_read(arguments, level, &values.options);
    if (status == CAROM_EXIT_OK && level)
        status = carom_project_take_level(arguments, &files, &values.level);
    size_t copies = files.count;
    if (status == CAROM_EXIT_OK && !add_built_in(&files, &values))
        status = carom_complain(CAROM_EXIT_FAILED, "out of memory");
    carom_buffer text = {0};
    if (status == CAROM_EXIT_OK) status = write_project(folder, &files, &text);
    for (size_t i = 0; status == CAROM_EXIT_OK && i < copies; i++)
        printf("%s  %s\n", i == 0 ? "Copied the level. Edit these from now on:\n" : "",
               place(&text, folder, &files.items[i]));
    carom_buffer_clear(&text);
    carom_buffer_add_quoted(&text, folder);
    if (status == CAROM_EXIT_OK)
        printf("Started a project in %s. Next:\n  cd %s\n  carom main.lua\n  carom test --watch\n",
               folder, carom_buffer_string(&text));
    for (size_t i = 0; i < files.count; i++) {
        carom_buffer_free(&files.items[i].path);
        carom_buffer_free(&files.items[i].bytes);
    }
    CAROM_RELEASE(NULL, &files);
    carom_buffer_free(&values.options);
    carom_buffer_free(&values.level);
    carom_buffer_free(&text);
    return status;
}

static const carom_option options[] = {
    {"level", CAROM_OPTION_PATH, "FILE",
     "Start on this level. Unless it is in DIR, it is copied there with the files that it names.",
     0, 0},
    CAROM_LEVEL_OPTIONS,
    {0},
};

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
    .examples = "carom new game\ncarom new keep --level keep.map --without func_door",
    .options = options,
    .run = start_project,
};
