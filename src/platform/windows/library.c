#include "platform/library.h"
#include "platform/native.h"
#include "platform/windows/api.h"
#include <stdlib.h>

enum { LONGEST_PATH = 32768 };

carom_library *carom_library_open(const char *name) {
    // Only beside the program and among the system's: a project's folder may hold anything.
    return (carom_library *)LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

bool carom_library_find(carom_library *library, const char *name, void *function) {
    FARPROC address = GetProcAddress((HMODULE)library, name);
    memcpy(function, (const void *)&address, sizeof address);
    return address != NULL;
}

const char *carom_library_error(void) {
    return GetLastError() == ERROR_MOD_NOT_FOUND ? "its DLL is not beside carom.exe"
                                                 : "its DLL does not load";
}

static void add_path_of(HMODULE module, carom_buffer *path) {
    wchar_t *name = calloc(LONGEST_PATH, sizeof *name);
    if (name && GetModuleFileNameW(module, name, LONGEST_PATH))
        carom_windows_add_narrow(path, name, -1);
    free(name);
}

void carom_native_own_program(carom_buffer *path) {
    add_path_of(NULL, path);
}

void carom_native_own_library(carom_buffer *path) {
    static const wchar_t inside = 0;
    HMODULE library = NULL;
    if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, &inside, &library))
        add_path_of(library, path);
}
