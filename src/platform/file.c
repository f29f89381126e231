#include "platform/file.h"
#include "base/error.h"
#include "base/hash.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NOT_A_FILE = ESPIPE, BLOCK_SIZE = 16384 };

static carom_file_kind kind_of(mode_t mode) {
    if (S_ISREG(mode)) return CAROM_FILE_REGULAR;
    if (S_ISDIR(mode)) return CAROM_FILE_FOLDER;
    return S_ISFIFO(mode) || S_ISSOCK(mode) ? CAROM_FILE_PIPE : CAROM_FILE_DEVICE;
}

static carom_file_info describe(const struct stat *status) {
    const int64_t facts[] = {(int64_t)status->st_dev, (int64_t)status->st_ino,
                             status->st_size,         status->st_mtim.tv_sec,
                             status->st_mtim.tv_nsec, status->st_ctim.tv_sec,
                             status->st_ctim.tv_nsec};
    uint64_t digest = 0;
    for (size_t i = 0; i < CAROM_COUNT_OF(facts); i++)
        digest = carom_hash_word(digest, (uint64_t)facts[i]);
    return (carom_file_info){.kind = kind_of(status->st_mode),
                             .volume = status->st_dev,
                             .number = status->st_ino,
                             .stamp = {digest | 1, (uint64_t)status->st_size}};
}

carom_file_info carom_file_examine(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? describe(&status) : (carom_file_info){.fault = errno};
}

carom_file_info carom_stream_examine(FILE *stream) {
    struct stat status;
    return fstat(fileno(stream), &status) == 0 ? describe(&status)
                                               : (carom_file_info){.fault = errno};
}

bool carom_file_same(carom_file_info a, carom_file_info b) {
    return a.kind != CAROM_FILE_MISSING && a.kind == b.kind && a.volume == b.volume &&
           a.number == b.number;
}

bool carom_path_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool carom_stream_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

int carom_file_open(const char *path, FILE **file) {
    *file = NULL;
    // Looked at first, because merely opening a pipe or a device has effects.
    carom_file_info info = carom_file_examine(path);
    if (info.kind == CAROM_FILE_MISSING) return info.fault;
    if (info.kind != CAROM_FILE_REGULAR)
        return info.kind == CAROM_FILE_FOLDER ? EISDIR : NOT_A_FILE;
    *file = fopen(path, "rbe");
    return *file ? 0 : errno;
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
    *file = fopen(path, "wbxe");
    return *file ? 0 : errno;
}

int carom_file_write_new(const char *path, const char *text) {
    FILE *file = NULL;
    int fault = carom_file_create(path, &file);
    if (!file) return fault;
    if (fputs(text, file) < 0) fault = errno;
    if (fclose(file) != 0 && !fault) fault = errno;
    if (fault) (void)remove(path);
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
    char name[32]; // The stream may be open for writing alone.
    (void)snprintf(name, sizeof name, "/dev/fd/%d", fileno(stream));
    int reader = open(name, O_RDONLY | O_CLOEXEC);
    if (reader < 0) return fault;
    off_t end = (off_t)info.stamp.size;
    char last = 0;
    while (end > (off_t)start && pread(reader, &last, 1, end - 1) == 1 && last != '\n') end--;
    (void)close(reader);
    if (ftruncate(fileno(stream), end) == 0) (void)fseeko(stream, end, SEEK_SET);
    return fault;
}

void carom_survive_file_limit(void) {
    (void)signal(SIGXFSZ, SIG_IGN);
}

const char *carom_file_explain(int fault) {
    if (fault == EISDIR) return "it is a folder, not a file";
    return fault == NOT_A_FILE ? "it is a device or pipe, not a file" : strerror(fault);
}

carom_status carom_fail_to_write(const char *path, int fault, carom_error *error) {
    return CAROM_FAIL(error, CAROM_INVALID, "cannot write %s: %s", path, strerror(fault));
}
