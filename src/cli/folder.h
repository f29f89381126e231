// Making folders and files without touching any that exist. After a failure `errno` says why.
#pragma once
#include <stdbool.h>

/// Makes a folder and those that lead to it. One that is there already is no failure.
bool carom_make_folders(const char *path);
/// Fails if the path is taken. A failure leaves no file.
bool carom_write_new_file(const char *path, const char *text);
