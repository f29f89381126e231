#include "cli/options/results.h"
#include "platform/folder.h"

enum { MOST_NAME_BYTES = 60 };

void carom_add_folder(carom_buffer *path, const char *folder) {
    carom_buffer_format(path, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
}

void carom_add_slug(carom_buffer *path, const char *words, size_t length) {
    if (length > MOST_NAME_BYTES) length = MOST_NAME_BYTES;
    for (size_t i = 0; i <= length; i++) {
        char c = (char)(i < length ? words[i] : '-');
        if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_')
            carom_buffer_add_bytes(path, &c, 1);
        else if (path->length > 0 && !strchr("-/", path->bytes[path->length - 1]))
            carom_buffer_add(path, "-");
    }
}

bool carom_is_in_use(const carom_arguments *arguments, const carom_watch *read, const char *path) {
    const char *junit = carom_option_text(arguments, "junit");
    bool used = junit && carom_path_same(path, junit);
    for (size_t i = 0; i < read->files.count && !used; i++)
        used = carom_path_same(path, read->files.items[i].path);
    return used;
}

int carom_save_junit(const carom_arguments *arguments, const carom_watch *read,
                     const carom_suite *suite) {
    const char *path = carom_option_text(arguments, "junit");
    if (!path) return CAROM_EXIT_OK;
    for (size_t i = 0; i < read->files.count; i++)
        if (carom_check_input(arguments, read->files.items[i].path) != CAROM_EXIT_OK)
            return CAROM_EXIT_USAGE;
    carom_draft draft;
    carom_error error;
    carom_status status = carom_draft_open(&draft, path, &error);
    if (status == CAROM_OK) {
        carom_write_junit(draft.file, suite);
        status = carom_draft_close(&draft, 0, &error);
    }
    return carom_note_fault(status, &error, CAROM_EXIT_OK);
}
