// What `test` and `explore` leave behind: a folder of files, and a JUnit report.
#pragma once
#include "cli/options/outputs.h"
#include "testing/report/report.h"

/// Adds the folder, and a slash if it ends in none.
void carom_add_folder(carom_buffer *path, const char *folder);
/// Adds the first letters and digits of `words`, with a dash for each run of anything else and one
/// at the end.
void carom_add_slug(carom_buffer *path, const char *words, size_t length);
/// Whether the file is the JUnit report, or one of those that have been `read`.
bool carom_is_in_use(const carom_arguments *arguments, const carom_watch *read, const char *path);
/// Writes the report, if --junit asks for one. Returns an exit status.
int carom_save_junit(const carom_arguments *arguments, const carom_watch *read,
                     const carom_suite *suite);
