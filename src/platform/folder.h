// Paths and folders. An `int` result is a fault, as in file.h.
#pragma once
#include "platform/file.h"

/// Writes '/' for each separator, so that code and outputs see one spelling on every system.
void carom_path_tidy(char *path);
/// The part of a path after its folder.
const char *carom_path_name(const char *path);
/// Whether it does not start from the working folder. On Windows, "C:a" and "/a" count.
bool carom_path_is_absolute(const char *path);
/// Whether merely looking at `path` would call on a machine or device that the resolved `folder` is
/// not on, as "//server/share" does on Windows. It looks at nothing itself.
bool carom_path_is_foreign(const char *path, const char *folder);
/// Sets `real` to the absolute path with no link, "." or ".." in it. The file need not exist:
/// the result is then where it would be made. Only a root, such as "/" or "C:/", ends in a slash.
int carom_path_resolve(const char *path, carom_buffer *real);
/// Takes the last name off a resolved path. False at the root.
bool carom_path_go_up(carom_buffer *real);
/// For two resolved paths: the rest of `path` below `folder`, "" if they are equal, or else NULL.
const char *carom_path_below(const char *path, const char *folder);
/// Whether two paths name one file, under any spelling or link, or would once it was made.
bool carom_path_same(const char *a, const char *b);

/// The user's home folder as the environment gives it, or NULL.
const char *carom_home_folder(void);
/// Whether a resolved path is the root, or is or holds the home of the environment or the account.
bool carom_folder_holds_home(const char *real);

typedef CAROM_ARRAY(char *) carom_folder_names;

/// Lists all but "." and "..", sorted by their bytes. Free the list even after a fault.
int carom_folder_list(const char *path, carom_folder_names *names);
void carom_folder_names_free(carom_folder_names *names);
/// Makes a folder and those that lead to it. One that is there already is no fault.
int carom_folder_make(const char *path);
