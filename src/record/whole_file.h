// Writing a file so that it is either whole or as it was: under another name, and then renamed.
#pragma once
#include "platform/file.h"
#include <limits.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    const char *path;
    char draft[PATH_MAX]; ///< Empty for a device, pipe or link, which is written in place.
} carom_whole_file;

/// Borrows `path` until the file is closed.
carom_status carom_whole_file_open(carom_whole_file *whole, const char *path, carom_error *error);
/// Puts the file in its place, unless a write failed or `fault`, an `errno`, is not 0.
carom_status carom_whole_file_close(carom_whole_file *whole, int fault, carom_error *error);
