#include "platform/draft.h"
#include "platform/native.h"
#include <errno.h>

enum { MOST_TRIES = 1000 };

/// stdout or stderr, if that is the file; or NULL.
static FILE *standard_stream(carom_file_info info) {
    if (carom_file_same(info, carom_stream_examine(stdout))) return stdout;
    return carom_file_same(info, carom_stream_examine(stderr)) ? stderr : NULL;
}

/// Sets `real`, or empties it if the path is written in place.
static int find_place(const char *path, carom_buffer *real) {
    carom_file_info old = carom_file_examine(path);
    bool exists = old.kind != CAROM_FILE_MISSING;
    if (!exists && old.fault != ENOENT) return old.fault;
    if (old.kind == CAROM_FILE_FOLDER || !*carom_path_name(path)) return EISDIR;
    if (standard_stream(old)) return 0;
    int fault = exists ? carom_native_check_writable(path) : 0;
    if (fault || (exists && old.kind != CAROM_FILE_REGULAR)) return fault;
    fault = carom_path_resolve(path, real);
    if (fault || carom_path_same(path, real->bytes)) return fault;
    // Either /dev/fd/3 is a file that has no name, or "missing/../a" has led to another.
    carom_buffer_clear(real);
    return exists ? 0 : ENOENT;
}

int carom_draft_check(const char *path) {
    carom_buffer real = {0};
    int fault = find_place(path, &real);
    if (!fault && carom_path_go_up(&real)) fault = carom_native_check_writable(real.bytes);
    carom_buffer_free(&real);
    return fault;
}

/// Makes the draft's own file, such as ".run.carom.1.new".
static int create_hidden(carom_draft *draft) {
    const char *real = draft->real.bytes, *name = carom_path_name(real);
    carom_buffer *hidden = &draft->hidden;
    int fault = EEXIST;
    for (int number = 1; fault == EEXIST && number <= MOST_TRIES; number++) {
        carom_buffer_clear(hidden);
        carom_buffer_format(hidden, "%.*s.%.200s.%d.new", (int)(name - real), real, name, number);
        fault = hidden->failed ? ENOMEM : carom_file_create(hidden->bytes, &draft->file);
    }
    if (fault)
        carom_buffer_clear(hidden);
    else
        carom_native_copy_permissions(real, draft->file);
    return fault;
}

static int open_in_place(carom_draft *draft) {
    FILE *standard = standard_stream(carom_file_examine(draft->path));
    if (!standard) return carom_file_overwrite(draft->path, &draft->file);
    draft->file = carom_native_duplicate(standard);
    return draft->file ? 0 : errno;
}

carom_status carom_draft_open(carom_draft *draft, const char *path, carom_error *error) {
    *draft = (carom_draft){.path = path};
    int fault = find_place(path, &draft->real);
    if (!fault) fault = draft->real.length > 0 ? create_hidden(draft) : open_in_place(draft);
    if (!fault) return CAROM_OK;
    carom_draft_discard(draft);
    return carom_fail_to_write(path, fault, error);
}

/// The name is always the same, so that the next run clears away what a kill has left.
static int set_aside(carom_draft *draft) {
    const char *real = draft->real.bytes, *name = carom_path_name(real);
    carom_buffer_format(&draft->aside, "%.*s.%s.carom-old", (int)(name - real), real, name);
    if (draft->aside.failed) return ENOMEM;
    int fault = carom_native_rename(real, draft->aside.bytes);
    if (fault) carom_buffer_clear(&draft->aside);
    return fault;
}

int carom_draft_publish(carom_draft *draft) {
    if (draft->hidden.length == 0) return 0;
    int fault = carom_path_taken(draft->real.bytes) ? set_aside(draft) : 0;
    if (!fault) fault = carom_native_rename(draft->hidden.bytes, draft->real.bytes);
    draft->published = !fault;
    if (draft->published) carom_buffer_clear(&draft->hidden);
    return fault;
}

const char *carom_draft_location(const carom_draft *draft) {
    return draft->hidden.length > 0 ? draft->hidden.bytes : draft->path;
}

carom_status carom_draft_close(carom_draft *draft, int fault, carom_error *error) {
    if (!fault) fault = carom_stream_flush(draft->file);
    if (fclose(draft->file) != 0 && !fault) fault = errno;
    draft->file = NULL;
    if (!fault && draft->hidden.length > 0)
        fault = carom_native_rename(draft->hidden.bytes, draft->real.bytes);
    if (!fault || draft->published) {
        if (draft->aside.length > 0) (void)carom_native_remove(draft->aside.bytes);
        carom_buffer_clear(&draft->aside);
        carom_buffer_clear(&draft->hidden);
        draft->published = false;
    }
    const char *path = draft->path;
    carom_draft_discard(draft);
    return fault ? carom_fail_to_write(path, fault, error) : CAROM_OK;
}

void carom_draft_discard(carom_draft *draft) {
    if (draft->file) (void)fclose(draft->file);
    if (draft->hidden.length > 0) (void)carom_native_remove(draft->hidden.bytes);
    if (draft->aside.length > 0)
        (void)carom_native_rename(draft->aside.bytes, draft->real.bytes);
    else if (draft->published)
        (void)carom_native_remove(draft->real.bytes);
    carom_buffer_free(&draft->real);
    carom_buffer_free(&draft->hidden);
    carom_buffer_free(&draft->aside);
    *draft = (carom_draft){0};
}
