// A resolved path is written "C:/folder/file" or "//server/share/file".
#include "platform/native.h"
#include "platform/windows/api.h"
#include <errno.h>
#include <stdlib.h>
#include <userenv.h>
#include <wchar.h>

enum { LONGEST_PATH = 32768 };

static bool is_separator(char letter) {
    return letter == '/' || letter == '\\';
}

size_t carom_native_root_length(const char *path) {
    if (is_separator(path[0]) && is_separator(path[1])) {
        size_t length = 2;
        for (int part = 0; part < 2; part++) { // The server, and then its share.
            length += strcspn(path + length, CAROM_SEPARATORS);
            length += path[length] != '\0';
        }
        return length;
    }
    size_t drive = (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':' ? 2 : 0;
    return drive + is_separator(path[drive]);
}

bool carom_native_same_spelling(const char *a, const char *b) {
    wchar_t *first = carom_windows_widen(a), *second = carom_windows_widen(b);
    bool same = first && second && CompareStringOrdinal(first, -1, second, -1, TRUE) == CSTR_EQUAL;
    free(first);
    free(second);
    return same;
}

/// Writes a path that has a mark of its length as people do.
static void spell(const wchar_t *marked, carom_buffer *path) {
    carom_buffer_clear(path);
    bool share = wcsncmp(marked, L"\\\\?\\UNC\\", 8) == 0;
    bool drive = wcsncmp(marked, L"\\\\?\\", 4) == 0 && marked[4] && marked[5] == ':';
    if (share) carom_buffer_add(path, "/");
    carom_windows_add_narrow(path, marked + (share ? 7 : drive ? 4 : 0), -1);
    if (path->failed) return;
    carom_path_tidy(path->bytes);
    if (drive) path->bytes[0] &= ~0x20;
    size_t root = carom_native_root_length(path->bytes);
    if (path->length > root && path->bytes[path->length - 1] == '/')
        path->bytes[--path->length] = '\0';
    if (path->length == root && path->bytes[root - 1] != '/') carom_buffer_add(path, "/");
}

/// Makes a path absolute, by its text alone.
static int complete(const char *path, carom_buffer *full) {
    wchar_t *marked = carom_windows_path(*path ? path : ".");
    if (!marked) return carom_windows_fault();
    spell(marked, full);
    free(marked);
    return full->failed ? ENOMEM : 0;
}

bool carom_path_is_foreign(const char *path, const char *folder) {
    carom_buffer full = {0}, root = {0};
    bool foreign = !complete(path, &full) && full.length > 0 && full.bytes[0] == '/';
    if (foreign) {
        full.bytes[carom_native_root_length(full.bytes)] = '\0';
        carom_buffer_add_bytes(&root, folder, carom_native_root_length(folder));
        foreign = !carom_native_same_spelling(full.bytes, carom_buffer_string(&root));
    }
    carom_buffer_free(&full);
    carom_buffer_free(&root);
    return foreign;
}

/// Sets `real` to what the system calls an existing file: through links and junctions, in its own
/// case, and with no short names such as "GIT~1".
static int ask_name(const char *path, carom_buffer *real) {
    HANDLE file = carom_windows_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) return carom_windows_fault();
    wchar_t *name = calloc(LONGEST_PATH, sizeof *name);
    int fault = !name ? ENOMEM : GetFinalPathNameByHandleW(file, name, LONGEST_PATH, 0) ? 0 : EIO;
    CloseHandle(file);
    if (!fault) {
        GetLongPathNameW(name, name, LONGEST_PATH);
        spell(name, real);
    }
    free(name);
    return fault;
}

int carom_path_resolve(const char *path, carom_buffer *real) {
    carom_buffer_clear(real);
    carom_buffer full = {0}, known = {0};
    int fault = complete(path, &full);
    if (!fault) carom_buffer_add(&known, carom_buffer_string(&full));
    if (!fault && carom_file_examine(full.bytes).kind != CAROM_FILE_DEVICE) {
        // A link that leads nowhere is not to be taken for a name that is free.
        while (!carom_path_taken(carom_buffer_string(&known)) && carom_path_go_up(&known)) continue;
        fault = ask_name(carom_buffer_string(&known), real);
    } else {
        carom_buffer_clear(&known);
    }
    const char *rest = fault ? "" : carom_buffer_string(&full) + known.length;
    if (*rest && real->length > 0) {
        rest += *rest == '/';
        if (real->bytes[real->length - 1] != '/') carom_buffer_add(real, "/");
    }
    carom_buffer_add(real, rest);
    carom_buffer_free(&full);
    carom_buffer_free(&known);
    return real->failed ? ENOMEM : fault;
}

const char *carom_home_folder(void) {
    const char *home = getenv("HOME"); // Git's and MSYS2's shells set this.
    if (!home || !*home) home = getenv("USERPROFILE");
    return home && *home ? home : NULL;
}

void carom_native_account_home(carom_buffer *home) {
    HANDLE token = NULL;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) return;
    wchar_t name[MAX_PATH];
    if (GetUserProfileDirectoryW(token, name, &(DWORD){MAX_PATH}))
        carom_windows_add_narrow(home, name, -1);
    CloseHandle(token);
}

int carom_native_read_folder(const char *path, int (*visit)(void *context, const char *name),
                             void *context) {
    carom_buffer text = {0};
    carom_buffer_format(&text, "%s/*", path);
    wchar_t *pattern = carom_windows_path(carom_buffer_string(&text));
    WIN32_FIND_DATAW entry;
    HANDLE search = pattern ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    bool more = search != INVALID_HANDLE_VALUE;
    // An empty root has not even "." to find.
    int fault = more || GetLastError() == ERROR_FILE_NOT_FOUND ? 0 : carom_windows_fault();
    for (; more; more = !fault && FindNextFileW(search, &entry)) {
        carom_buffer_clear(&text);
        carom_windows_add_narrow(&text, entry.cFileName, -1);
        fault = text.failed ? ENOMEM : visit(context, text.bytes);
    }
    if (search != INVALID_HANDLE_VALUE) FindClose(search);
    free(pattern);
    carom_buffer_free(&text);
    return fault;
}

int carom_native_make_folder(const char *path) {
    if (carom_path_taken(path)) return EEXIST; // Trying would say only that we may not.
    wchar_t *wide = carom_windows_path(path);
    int fault = wide && CreateDirectoryW(wide, NULL) ? 0 : carom_windows_fault();
    free(wide);
    return fault;
}
