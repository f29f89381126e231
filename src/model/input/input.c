#include "model/input/input.h"
#include "platform/folder.h"
#include "platform/text.h"
#include <stdarg.h>
#include <string.h>

/// A longer path is shown by its end, so that the cause still fits in the message.
#define MAX_SHOWN_PATH 240

void carom_error_at(carom_error *error, const char *path, size_t line, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    for (char *at = cause; *at; at++) // It may quote the file, and must stay one line.
        if ((unsigned char)*at < ' ') *at = ' ';
    char place[32] = "";
    if (line > 0) (void)snprintf(place, sizeof place, ":%zu", line);
    size_t length = strlen(path);
    size_t cut = length > MAX_SHOWN_PATH ? length - MAX_SHOWN_PATH : 0;
    carom_error_set(error, CAROM_INVALID, "%s%s%s: %s", cut ? "..." : "", path + cut, place, cause);
}

void carom_input_add_line(const carom_input *input, size_t line) {
    carom_error bare;
    carom_error_at(&bare, input->path, 0, "%s", "");
    size_t length = strlen(bare.message);
    if (input->error && strncmp(input->error->message, bare.message, length) == 0)
        carom_error_at(input->error, input->path, line, "%s", input->error->message + length);
}

static carom_status check_contents(const carom_buffer *file, const char *path, carom_error *error) {
    static const struct {
        const char *start, *cause;
    } stand_ins[] = {
        {"version https://git-lfs",
         "this is a Git LFS pointer, not the file itself; run 'git lfs pull'"},
        {"\x1f\x8b\x08", "gzip compression is not supported; unpack the file first"},
        {"PK\x03\x04", "zip compression is not supported; unpack the file first"},
        {"\x28\xb5\x2f\xfd", "zstd compression is not supported; unpack the file first"},
        {"\xfd\x37zXZ", "xz compression is not supported; unpack the file first"},
        {"BZh9", "bzip2 compression is not supported; unpack the file first"},
        {"7z\xbc\xaf", "7-Zip compression is not supported; unpack the file first"},
        {"<!DOCTYPE html", "this is a web page; download the raw file instead"},
    };
    if (file->length == 0) return CAROM_FAIL_AT(error, path, 0, "the file is empty");
    const char *text = file->bytes + strspn(file->bytes, "\r\n");
    for (size_t i = 0; i < CAROM_COUNT_OF(stand_ins); i++)
        if (strncmp(text, stand_ins[i].start, strlen(stand_ins[i].start)) == 0)
            return CAROM_FAIL_AT(error, path, 0, "%s", stand_ins[i].cause);
    return CAROM_OK;
}

carom_status carom_input_load(const carom_input_file *file, carom_buffer *bytes,
                              carom_error *error) {
    if (!file) return CAROM_FAIL_MEMORY(error);
    if (file->refusal) return CAROM_FAIL_AT(error, file->path, 0, "%s", file->refusal);
    int fault = carom_file_read(file->path, SIZE_MAX, bytes);
    carom_status status = fault
                              ? CAROM_FAIL_AT(error, file->path, 0, "%s", carom_file_explain(fault))
                              : check_contents(bytes, file->path, error);
    if (status != CAROM_OK) carom_buffer_free(bytes);
    return status;
}

static const char *ask(const carom_file_observer *observer, const char *path) {
    return observer && observer->refuse ? observer->refuse(observer->context, path) : NULL;
}

const carom_input_file *carom_input_add(carom_input *input, const char *path) {
    for (size_t i = 0; i < input->files.count; i++)
        if (strcmp(input->files.items[i].path, path) == 0) return &input->files.items[i];
    const char *refusal = ask(input->observer, path);
    carom_input_file file = {.path = strdup(path), .refusal = refusal ? strdup(refusal) : NULL};
    if (!refusal) file.stamp = carom_file_examine(path).stamp;
    if (file.path && (file.refusal || !refusal) && CAROM_APPEND(NULL, &input->files, file))
        return &input->files.items[input->files.count - 1];
    carom_free(NULL, file.path);
    carom_free(NULL, file.refusal);
    return NULL;
}

static bool is_pinned(const carom_input *input, const char *path) {
    for (size_t i = 0; i < input->files.count; i++)
        if (strcmp(input->files.items[i].path, path) == 0) return input->files.items[i].pinned;
    return false;
}

const carom_input_file *carom_input_add_beside(carom_input *input, const char *owner,
                                               carom_word name) {
    carom_buffer joined = {0};
    carom_buffer_add_bytes(&joined, name.start, name.length);
    bool absolute = carom_path_is_absolute(carom_buffer_string(&joined));
    carom_buffer_clear(&joined);
    if (!absolute) carom_buffer_add_bytes(&joined, owner, (size_t)(carom_path_name(owner) - owner));
    for (size_t i = 0; i < name.length; i++)
        carom_buffer_add_bytes(&joined, name.start[i] == '\\' ? "/" : &name.start[i], 1);
    const carom_input_file *file =
        joined.failed ? NULL : carom_input_add(input, carom_buffer_string(&joined));
    carom_buffer_free(&joined);
    if (file)
        input->files.items[file - input->files.items].pinned |= absolute || is_pinned(input, owner);
    return file;
}

bool carom_input_is_current(const carom_input_file *file, const carom_file_observer *observer) {
    // The observer is asked first, so that a host which watches the file misses no later change.
    if (ask(observer, file->path)) return file->refusal != NULL;
    return !file->refusal && carom_file_examine(file->path).stamp.digest == file->stamp.digest;
}

void carom_input_free(carom_input *input) {
    for (size_t i = 0; i < input->files.count; i++) {
        carom_free(NULL, input->files.items[i].path);
        carom_free(NULL, input->files.items[i].refusal);
    }
    CAROM_RELEASE(NULL, &input->files);
}

carom_status carom_input_decode(carom_buffer *file) {
    bool wide =
        strncmp(file->bytes, "\xff\xfe", 2) == 0 || strncmp(file->bytes, "\xfe\xff", 2) == 0;
    // A file of only the mark stays as it is, since readers assume that `bytes` is not NULL.
    return !wide || file->length == 2 || carom_text_decode(file, CAROM_UTF16) ? CAROM_OK
                                                                              : CAROM_NO_MEMORY;
}

char *carom_word_copy(carom_word word) {
    char *text = carom_allocate(NULL, word.length + 1, 1);
    if (text) CAROM_COPY_ITEMS(text, word.start, word.length);
    return text;
}
