// A script reads only its project, so a level from elsewhere is copied in, with the tilesets,
// templates, buffers and images that it names, and with the same paths between them.
#include "cli/commands/new_level.h"
#include "cli/options/level_options.h"
#include "host/files/project.h"
#include "platform/folder.h"

/// Lists, by their real paths, the files that are there. One that is named by its full path is read
/// where it is, so it is only reported, unless it is in the `project`, which may be NULL.
static bool list_files(carom_input_files read, const char *project, carom_project_files *found) {
    for (size_t i = 0; i < read.count; i++) {
        const char *path = read.items[i].path;
        carom_project_file file = {0};
        bool wanted =
            carom_file_examine(path).kind == CAROM_FILE_REGULAR && carom_locate(path, &file.path);
        if (wanted && i > 0 && read.items[i].pinned) {
            if (!project || !carom_path_below(file.path.bytes, project))
                carom_complain(0,
                               "%s is not copied, since it is named by a full path; make that path "
                               "relative, or run with --allow",
                               path);
            wanted = false;
        }
        for (size_t k = 0; wanted && k < found->count; k++)
            wanted = strcmp(found->items[k].path.bytes, file.path.bytes) != 0;
        if (wanted && CAROM_APPEND(NULL, found, file)) continue;
        carom_buffer_free(&file.path);
        if (wanted || i == 0) return false;
    }
    return found->count > 0;
}

static bool holds_all(const carom_buffer *folder, const carom_project_files *found) {
    for (size_t i = 0; i < found->count; i++)
        if (!carom_path_below(found->items[i].path.bytes, carom_buffer_string(folder)))
            return false;
    return true;
}

static int copy_in(const carom_project_files *found, carom_buffer *root, carom_project_files *files,
                   carom_buffer *path) {
    carom_buffer_clear(root);
    carom_buffer_add(root, found->items[0].path.bytes);
    while (carom_path_go_up(root) && !holds_all(root, found)) continue;
    for (size_t i = 0; i < found->count; i++) {
        const char *from = found->items[i].path.bytes;
        const char *rest = carom_path_below(from, carom_buffer_string(root));
        if (!rest || carom_is_hidden(rest)) {
            carom_complain(i == 0 ? CAROM_EXIT_USAGE : 0,
                           "%s is not copied: a project may not read a name that starts with a dot",
                           from);
            if (i == 0) return CAROM_EXIT_USAGE;
            continue;
        }
        if (!CAROM_APPEND(NULL, files, (carom_project_file){0}))
            return carom_complain(CAROM_EXIT_FAILED, "out of memory");
        carom_project_file *copy = &files->items[files->count - 1];
        carom_buffer_format(&copy->path, "levels/%s", rest);
        if (i == 0) carom_buffer_add(path, carom_buffer_string(&copy->path));
        int fault = carom_file_read(from, SIZE_MAX, &copy->bytes);
        if (fault)
            return carom_complain(CAROM_EXIT_USAGE, "cannot read %s: %s", from,
                                  carom_file_explain(fault));
    }
    return CAROM_EXIT_OK;
}

int carom_project_take_level(const carom_arguments *arguments, carom_project_files *files,
                             carom_buffer *path) {
    carom_level *level = NULL;
    carom_error error;
    carom_model_options options = carom_model_options_given(arguments);
    if (carom_level_load(NULL, carom_option_text(arguments, "level"), &options, NULL, &level,
                         &error) != CAROM_OK)
        return carom_complain(error.status == CAROM_INVALID ? CAROM_EXIT_USAGE : CAROM_EXIT_FAILED,
                              "%s", error.message);
    carom_project_files found = {0};
    carom_buffer root = {0};
    int status = CAROM_EXIT_OK;
    bool exists = carom_path_resolve(arguments->operands[0], &root) == 0;
    if (!list_files(carom_level_describe(level)->files, exists ? root.bytes : NULL, &found)) {
        status = carom_complain(CAROM_EXIT_FAILED, "cannot tell where %s is",
                                carom_level_describe(level)->path);
    } else if (exists && holds_all(&root, &found) &&
               !carom_is_hidden(carom_path_below(found.items[0].path.bytes, root.bytes))) {
        carom_buffer_add(path, carom_path_below(found.items[0].path.bytes, root.bytes));
    } else {
        status = copy_in(&found, &root, files, path);
    }
    for (size_t i = 0; i < found.count; i++) carom_buffer_free(&found.items[i].path);
    CAROM_RELEASE(NULL, &found);
    carom_buffer_free(&root);
    carom_level_release(level);
    return status;
}
