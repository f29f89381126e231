#include "platform/windows/api.h"
#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

wchar_t *carom_windows_widen(const char *text) {
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)count + 1, sizeof *wide);
    if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

void carom_windows_add_narrow(carom_buffer *buffer, const wchar_t *text, int count) {
    if (count < 0) count = (int)wcslen(text);
    int size = WideCharToMultiByte(CP_UTF8, 0, text, count, NULL, 0, NULL, NULL);
    char *end = (char *)carom_buffer_room(buffer, (size_t)size);
    if (!end) return;
    WideCharToMultiByte(CP_UTF8, 0, text, count, end, size, NULL, NULL);
    end[size] = '\0';
    buffer->length += (size_t)size;
}

wchar_t *carom_windows_path(const char *path) {
    static const wchar_t drive_mark[] = L"\\\\?\\", share_mark[] = L"\\\\?\\UNC";
    SetLastError(*path ? ERROR_NOT_ENOUGH_MEMORY : ERROR_PATH_NOT_FOUND);
    wchar_t *wide = *path ? carom_windows_widen(path) : NULL;
    DWORD room = wide ? GetFullPathNameW(wide, 0, NULL, NULL) : 0;
    wchar_t *marked = room ? calloc(room + CAROM_COUNT_OF(share_mark), sizeof *marked) : NULL;
    if (marked) {
        wchar_t *full = marked + CAROM_COUNT_OF(share_mark);
        GetFullPathNameW(wide, room, full, NULL);
        bool device = full[0] == '\\' && (full[2] == '.' || full[2] == '?') && full[3] == '\\';
        bool share = full[0] == '\\' && !device;
        wcscpy(marked, device ? L"" : share ? share_mark : drive_mark);
        wmemmove(marked + wcslen(marked), full + share, wcslen(full + share) + 1);
    }
    free(wide);
    return marked;
}

HANDLE carom_windows_open(const char *path, DWORD access, DWORD disposition, DWORD flags) {
    wchar_t *wide = carom_windows_path(path);
    if (!wide) return INVALID_HANDLE_VALUE;
    HANDLE file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, disposition, flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    DWORD error = GetLastError();
    free(wide);
    SetLastError(error);
    return file;
}

int carom_windows_fault(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING: return ENOENT;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS: return EEXIST;
    case ERROR_ACCESS_DENIED:
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION: return EACCES;
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_INVALID_PARAMETER: return EINVAL;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY: return ENOMEM;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: return ENOSPC;
    case ERROR_WRITE_PROTECT: return EROFS;
    case ERROR_DIRECTORY: return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE: return ENAMETOOLONG;
    case ERROR_TOO_MANY_OPEN_FILES: return EMFILE;
    default: return EIO;
    }
}
