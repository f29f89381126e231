// Shared libraries that are opened while the program runs.
#pragma once
#include <stdbool.h>

typedef struct carom_library carom_library;

/// Opens a library by its file name or path, for the life of the process; or returns NULL.
carom_library *carom_library_open(const char *name);
/// Sets the function pointer whose address is `function`. False if the library lacks it.
bool carom_library_find(carom_library *library, const char *name, void *function);
/// Why one of those has just failed. Borrowed until the next call.
const char *carom_library_error(void);
