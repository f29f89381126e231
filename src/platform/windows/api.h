// The Windows API, and the translation of its texts and errors. Paths go to it as UTF-16, since a
// game that embeds this layer may have any code page.
#pragma once
#include "base/buffer.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/// The caller frees it. NULL when out of memory.
wchar_t *carom_windows_widen(const char *text);
/// `count` may be -1, for all up to a zero.
void carom_windows_add_narrow(carom_buffer *buffer, const wchar_t *text, int count);
/// Absolute, with no "." or "..", and marked so that it may be of any length. The caller frees it.
/// NULL, with the last error set, if the path is unusable.
wchar_t *carom_windows_path(const char *path);
/// As `CreateFileW`, and others may still write, rename or delete the file. It opens folders too.
HANDLE carom_windows_open(const char *path, DWORD access, DWORD disposition, DWORD flags);
/// The last error, as an `errno`.
int carom_windows_fault(void);

static inline int64_t carom_windows_ticks(FILETIME time) {
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

#define CAROM_TICKS_A_SECOND 10000000
