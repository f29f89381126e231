// The files of a new project, and bringing a level into one.
#pragma once
#include "base/buffer.h"
#include "cli/arguments/command.h"

typedef struct {
    carom_buffer path; ///< Within the project.
    carom_buffer bytes;
} carom_project_file;

typedef CAROM_ARRAY(carom_project_file) carom_project_files;

/// Sets `path` to where the level will be within the project. Unless it is there already, with all
/// that it names, adds copies to `files`. Returns an exit status.
int carom_project_take_level(const carom_arguments *arguments, carom_project_files *files,
                             carom_buffer *path);
