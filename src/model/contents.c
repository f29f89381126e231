#include "model/contents.h"
#include "base/error.h"
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/// A longer path is shown by its end, so that the cause still fits in the message.
#define MAX_SHOWN_PATH 240

void carom_error_at(carom_error *error, const char *path, size_t line, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    char place[32] = "";
    if (line > 0) (void)snprintf(place, sizeof place, ":%zu", line);
    size_t length = strlen(path);
    size_t cut = length > MAX_SHOWN_PATH ? length - MAX_SHOWN_PATH : 0;
    carom_error_set(error, CAROM_INVALID, "%s%s%s: %s", cut ? "..." : "", path + cut, place, cause);
}

carom_status carom_file_admit(const carom_file_observer *observer, const char *path,
                              carom_error *error) {
    if (!observer) return CAROM_OK;
    const char *refusal = observer->refuse ? observer->refuse(observer->context, path) : NULL;
    if (refusal) return CAROM_FAIL_AT(error, path, 0, "%s", refusal);
    if (observer->visit) observer->visit(observer->context, path);
    return CAROM_OK;
}

/// Reads rather than maps, because an editor may shorten the file meanwhile.
static carom_status read_open_file(int file, const char *path, carom_contents *bytes,
                                   carom_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0) return CAROM_FAIL_AT(error, path, 0, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return CAROM_FAIL_AT(error, path, 0, "this is a %s, not a file",
                             S_ISDIR(status.st_mode) ? "folder" : "device or pipe");
    size_t wanted = (size_t)status.st_size;
    bytes->data = malloc(wanted + 1);
    if (!bytes->data)
        return CAROM_FAIL_AT(error, path, 0, "its %zu bytes do not fit in memory", wanted);
    while (bytes->size < wanted) {
        ssize_t got = read(file, bytes->data + bytes->size, wanted - bytes->size);
        if (got == 0) break;
        if (got > 0)
            bytes->size += (size_t)got;
        else if (errno != EINTR)
            return CAROM_FAIL_AT(error, path, 0, "%s", strerror(errno));
    }
    bytes->data[bytes->size] = '\0';
    return CAROM_OK;
}

static carom_status check_contents(carom_contents bytes, const char *path, carom_error *error) {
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
    if (bytes.size == 0) return CAROM_FAIL_AT(error, path, 0, "the file is empty");
    const char *text = bytes.data + strspn(bytes.data, "\r\n");
    for (size_t i = 0; i < CAROM_COUNT_OF(stand_ins); i++)
        if (strncmp(text, stand_ins[i].start, strlen(stand_ins[i].start)) == 0)
            return CAROM_FAIL_AT(error, path, 0, "%s", stand_ins[i].cause);
    return CAROM_OK;
}

carom_status carom_contents_read(const char *path, carom_contents *bytes, carom_error *error) {
    *bytes = (carom_contents){0};
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK); // Opening a pipe must not wait.
    if (file < 0) return CAROM_FAIL_AT(error, path, 0, "%s", strerror(errno));
    carom_status status = read_open_file(file, path, bytes, error);
    (void)close(file);
    if (status == CAROM_OK) status = check_contents(*bytes, path, error);
    if (status != CAROM_OK) {
        free(bytes->data);
        *bytes = (carom_contents){0};
    }
    return status;
}

size_t carom_write_utf8(char *out, uint32_t code) {
    static const uint32_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    size_t extra = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    out[0] = (char)(leads[extra] | code >> 6 * extra);
    for (size_t i = 1; i <= extra; i++) out[i] = (char)(0x80 | (code >> 6 * (extra - i) & 0x3f));
    return extra + 1;
}

bool carom_contents_decode(carom_contents *bytes) {
    const unsigned char *in = (const unsigned char *)bytes->data;
    bool big = bytes->size >= 2 && in[0] == 0xfe && in[1] == 0xff;
    if (!big && !(bytes->size >= 2 && in[0] == 0xff && in[1] == 0xfe)) return true;
    char *out = malloc(bytes->size / 2 * 3 + 1);
    if (!out) return false;
    size_t size = 0;
    uint32_t surrogate = 0;
    for (size_t i = 2; i + 1 < bytes->size; i += 2) {
        uint32_t code = (uint32_t)in[i + !big] << 8 | in[i + big];
        if (surrogate && code >> 10 == 0x37) code = carom_join_surrogates(surrogate, code);
        surrogate = code >> 10 == 0x36 ? code : 0;
        if (!surrogate) size += carom_write_utf8(out + size, code);
    }
    out[size] = '\0';
    free(bytes->data);
    *bytes = (carom_contents){out, size};
    return true;
}
