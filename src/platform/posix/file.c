#include "base/hash.h"
#include "platform/native.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define MODIFIED st_mtimespec
#define CHANGED st_ctimespec
#else
#define MODIFIED st_mtim
#define CHANGED st_ctim
#endif

static carom_file_kind kind_of(mode_t mode) {
    if (S_ISREG(mode)) return CAROM_FILE_REGULAR;
    if (S_ISDIR(mode)) return CAROM_FILE_FOLDER;
    return S_ISFIFO(mode) || S_ISSOCK(mode) ? CAROM_FILE_PIPE : CAROM_FILE_DEVICE;
}

static carom_file_info describe(const struct stat *status) {
    const int64_t facts[] = {(int64_t)status->st_dev,  (int64_t)status->st_ino,
                             status->st_size,          status->MODIFIED.tv_sec,
                             status->MODIFIED.tv_nsec, status->CHANGED.tv_sec,
                             status->CHANGED.tv_nsec};
    uint64_t digest = 0;
    for (size_t i = 0; i < CAROM_COUNT_OF(facts); i++)
        digest = carom_hash_word(digest, (uint64_t)facts[i]);
    return (carom_file_info){.kind = kind_of(status->st_mode),
                             .volume = (uint64_t)status->st_dev,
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

bool carom_path_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool carom_stream_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

void carom_native_prepare_streams(void) {
    (void)signal(SIGXFSZ, SIG_IGN);
}

int carom_native_open(const char *path, carom_open_mode mode, FILE **file) {
    const char *const modes[] = {"rbe", "wbxe", "wbe"};
    *file = fopen(path, modes[mode]);
    return *file ? 0 : errno;
}

FILE *carom_native_reopen(FILE *stream) {
    char name[32];
    (void)snprintf(name, sizeof name, "/dev/fd/%d", fileno(stream));
    return fopen(name, "rbe");
}

FILE *carom_native_duplicate(FILE *stream) {
    return fdopen(fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0), "wb");
}

int carom_native_check_writable(const char *path) {
    bool folder = carom_file_examine(path).kind == CAROM_FILE_FOLDER;
    return access(path, folder ? W_OK | X_OK : W_OK) == 0 ? 0 : errno;
}

void carom_native_copy_permissions(const char *from, FILE *to) {
    struct stat old;
    if (stat(from, &old) == 0) (void)fchmod(fileno(to), old.st_mode & 0777);
}

int carom_native_rename(const char *from, const char *to) {
    return rename(from, to) == 0 ? 0 : errno;
}

int carom_native_remove(const char *path) {
    return remove(path) == 0 ? 0 : errno;
}
