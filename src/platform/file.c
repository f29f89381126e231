#include "platform/file.h"
#include "base/error.h"
#include "platform/native.h"
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { NOT_A_FILE = ESPIPE, BLOCK_SIZE = 16384 };

bool carom_file_same(carom_file_info a, carom_file_info b) {
    return a.kind != CAROM_FILE_MISSING && a.kind == b.kind && a.volume == b.volume &&
           a.number == b.number;
}

int carom_file_open(const char *path, FILE **file) {
    *file = NULL;
    // Looked at first, because merely opening a pipe or a device has effects.
    carom_file_info info = carom_file_examine(path);
    if (info.kind == CAROM_FILE_MISSING) return info.fault;
    if (info.kind != CAROM_FILE_REGULAR)
        return info.kind == CAROM_FILE_FOLDER ? EISDIR : NOT_A_FILE;
    return carom_native_open(path, CAROM_OPEN_READ, file);
}

int carom_stream_seek(FILE *stream, uint64_t offset) {
    return fseeko(stream, (off_t)offset, SEEK_SET) == 0 ? 0 : errno;
}

int carom_stream_read(FILE *stream, size_t limit, carom_buffer *buffer) {
    uint64_t size = carom_stream_examine(stream).stamp.size;
    if (size > limit) return EFBIG;
    size_t start = buffer->length;
    // The size is only a guess: a pipe has none, and an editor may be writing the file.
    for (size_t wanted = (size_t)size + 1;; wanted = BLOCK_SIZE) {
        size_t room = buffer->length + wanted + 1;
        if (room > buffer->capacity &&
            !carom_grow(NULL, (void *)&buffer->bytes, &buffer->capacity, room, 1))
            return ENOMEM;
        size_t got = fread(buffer->bytes + buffer->length, 1, wanted, stream);
        buffer->length += got;
        buffer->bytes[buffer->length] = '\0';
        if (buffer->length - start > limit) return EFBIG;
        if (got < wanted) return ferror(stream) ? errno : 0;
    }
}

int carom_file_read(const char *path, size_t limit, carom_buffer *buffer) {
    FILE *file = NULL;
    int fault = carom_file_open(path, &file);
    if (!file) return fault;
    fault = carom_stream_read(file, limit, buffer);
    (void)fclose(file);
    return fault;
}

int carom_file_create(const char *path, FILE **file) {
    return carom_native_open(path, CAROM_OPEN_CREATE, file);
}

int carom_file_overwrite(const char *path, FILE **file) {
    return carom_native_open(path, CAROM_OPEN_OVERWRITE, file);
}

int carom_file_write_new(const char *path, const char *bytes, size_t length) {
    FILE *file = NULL;
    int fault = carom_file_create(path, &file);
    if (!file) return fault;
    if (fwrite(bytes, 1, length, file) < length) fault = errno;
    if (fclose(file) != 0 && !fault) fault = errno;
    if (fault) (void)carom_native_remove(path);
    return fault;
}

int carom_stream_flush(FILE *stream) {
    if (fflush(stream) != 0) return errno;
    if (!ferror(stream)) return 0;
    // A stream forgets why it failed, so one more byte is offered to learn that. It is no newline,
    // so that a line which was cut short never looks whole.
    return write(fileno(stream), " ", 1) < 0 ? errno : EIO;
}

int carom_stream_flush_lines(FILE *stream, uint64_t start) {
    int fault = carom_stream_flush(stream);
    carom_file_info info = carom_stream_examine(stream);
    if (!fault || info.kind != CAROM_FILE_REGULAR) return fault;
    FILE *reader = carom_native_reopen(stream);
    if (!reader) return fault;
    off_t end = (off_t)info.stamp.size;
    while (end > (off_t)start && fseeko(reader, end - 1, SEEK_SET) == 0 && fgetc(reader) != '\n')
        end--;
    (void)fclose(reader);
    if (ftruncate(fileno(stream), end) == 0) (void)fseeko(stream, end, SEEK_SET);
    return fault;
}

const char *carom_file_explain(int fault) {
    if (fault == EISDIR) return "it is a folder, not a file";
    return fault == NOT_A_FILE ? "it is a device or pipe, not a file" : strerror(fault);
}

carom_status carom_fail_to_write(const char *path, int fault, carom_error *error) {
    return CAROM_FAIL(error, CAROM_INVALID, "cannot write %s: %s", path, strerror(fault));
}
