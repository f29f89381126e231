#include "base/hash.h"
#include "platform/native.h"
#include "platform/windows/api.h"
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static bool is_console(HANDLE file) {
    DWORD mode = 0;
    return GetConsoleMode(file, &mode);
}

/// The system gives a pipe or device no identity, so each counts apart, but for the console.
static carom_file_info describe(HANDLE file) {
    DWORD type = GetFileType(file);
    if (type == FILE_TYPE_PIPE || type == FILE_TYPE_CHAR)
        return (carom_file_info){type == FILE_TYPE_PIPE ? CAROM_FILE_PIPE : CAROM_FILE_DEVICE,
                                 .number = is_console(file) ? 0 : (uintptr_t)file,
                                 .stamp.digest = 1};
    BY_HANDLE_FILE_INFORMATION facts;
    FILE_BASIC_INFO times;
    if (!GetFileInformationByHandle(file, &facts) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times))
        return (carom_file_info){.fault = carom_windows_fault()};
    bool folder = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
    carom_file_info info = {folder ? CAROM_FILE_FOLDER : CAROM_FILE_REGULAR,
                            .volume = facts.dwVolumeSerialNumber,
                            .number = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow,
                            .stamp.size = (uint64_t)facts.nFileSizeHigh << 32 | facts.nFileSizeLow};
    const uint64_t words[] = {info.volume, info.number, info.stamp.size,
                              (uint64_t)times.LastWriteTime.QuadPart,
                              (uint64_t)times.ChangeTime.QuadPart};
    for (size_t i = 0; i < CAROM_COUNT_OF(words); i++)
        info.stamp.digest = carom_hash_word(info.stamp.digest, words[i]);
    info.stamp.digest |= 1;
    return info;
}

/// As "NUL" and "//./pipe/name" do. Merely opening one has effects.
static bool names_device(const char *path, uint64_t *digest) {
    wchar_t *wide = carom_windows_path(path);
    bool device = wide && wide[2] == '.';
    for (const wchar_t *at = wide; device && *at; at++)
        *digest = carom_hash_word(*digest, *at | 0x20U);
    free(wide);
    return device;
}

carom_file_info carom_file_examine(const char *path) {
    carom_file_info info = {CAROM_FILE_DEVICE, .volume = 1, .stamp.digest = 1};
    if (names_device(path, &info.number)) return info;
    HANDLE file = carom_windows_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) return (carom_file_info){.fault = carom_windows_fault()};
    info = describe(file);
    CloseHandle(file);
    return info;
}

carom_file_info carom_stream_examine(FILE *stream) {
    return describe(handle_of(stream));
}

static DWORD attributes_of(const char *path) {
    wchar_t *wide = carom_windows_path(path);
    DWORD attributes = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    free(wide);
    return attributes;
}

bool carom_path_taken(const char *path) {
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

bool carom_stream_is_terminal(FILE *stream) {
    HANDLE file = handle_of(stream);
    DWORD mode = 0;
    // Whoever asks means to write escape codes.
    return GetConsoleMode(file, &mode) &&
           SetConsoleMode(file, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static UINT shell_code_page; ///< The console is the shell's too, and gets this back.

static void restore_console(void) {
    (void)fflush(stdout);
    SetConsoleOutputCP(shell_code_page);
}

void carom_native_prepare_streams(void) {
    FILE *streams[] = {stdin, stdout, stderr};
    for (size_t i = 0; i < CAROM_COUNT_OF(streams); i++)
        (void)_setmode(_fileno(streams[i]), _O_BINARY);
    (void)setvbuf(stderr, NULL, _IONBF, 0);
    if (!is_console(handle_of(stdout)) && !is_console(handle_of(stderr))) return;
    shell_code_page = GetConsoleOutputCP();
    if (SetConsoleOutputCP(CP_UTF8)) (void)atexit(restore_console);
}

/// Takes the handle over.
static FILE *stream_of(HANDLE file, const char *mode) {
    int descriptor = _open_osfhandle((intptr_t)file, _O_BINARY);
    FILE *stream = descriptor >= 0 ? _fdopen(descriptor, mode) : NULL;
    if (!stream) (void)(descriptor >= 0 ? _close(descriptor) : CloseHandle(file));
    return stream;
}

int carom_native_open(const char *path, carom_open_mode mode, FILE **file) {
    DWORD dispositions[] = {OPEN_EXISTING, CREATE_NEW, CREATE_ALWAYS};
    if (names_device(path, &(uint64_t){0})) dispositions[mode] = OPEN_EXISTING;
    bool reads = mode == CAROM_OPEN_READ;
    HANDLE opened = carom_windows_open(
        path, reads ? GENERIC_READ : GENERIC_WRITE | FILE_READ_ATTRIBUTES, dispositions[mode], 0);
    *file = NULL;
    if (opened == INVALID_HANDLE_VALUE) return carom_windows_fault();
    *file = stream_of(opened, reads ? "rb" : "wb");
    return *file ? 0 : EMFILE;
}

FILE *carom_native_reopen(FILE *stream) {
    HANDLE file = ReOpenFile(handle_of(stream), GENERIC_READ,
                             FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, 0);
    return file == INVALID_HANDLE_VALUE ? NULL : stream_of(file, "rb");
}

FILE *carom_native_duplicate(FILE *stream) {
    int descriptor = _dup(_fileno(stream));
    return descriptor >= 0 ? _fdopen(descriptor, "wb") : NULL;
}

int carom_native_check_writable(const char *path) {
    if (names_device(path, &(uint64_t){0})) return 0;
    // For a folder, the same bit is the right to add a file.
    HANDLE file = carom_windows_open(path, FILE_WRITE_DATA, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) return carom_windows_fault();
    CloseHandle(file);
    return 0;
}

void carom_native_copy_permissions(const char *from, FILE *to) {
    (void)from, (void)to; // A file takes its folder's.
}

int carom_native_rename(const char *from, const char *to) {
    wchar_t *old = carom_windows_path(from), *new = carom_windows_path(to);
    int fault =
        old && new &&MoveFileExW(old, new, MOVEFILE_REPLACE_EXISTING) ? 0 : carom_windows_fault();
    free(old);
    free(new);
    return fault;
}

int carom_native_remove(const char *path) {
    wchar_t *wide = carom_windows_path(path);
    int fault = wide && DeleteFileW(wide) ? 0 : carom_windows_fault();
    free(wide);
    return fault;
}
