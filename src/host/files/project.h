// The files that a sandboxed script may read: those in its project, with links resolved.
//
// The answer for a path outside does not depend on whether a file is there, and names nothing but
// the path as the script gave it.
#pragma once
#include "base/buffer.h"

typedef struct {
    carom_buffer real;
    bool shallow; ///< Its subfolders are left out.
    bool library; ///< It holds installed Lua libraries, and is for `require` alone.
} carom_project_folder;

/// Zero it, and set the first three members, which it borrows.
typedef struct {
    const char *script;
    const char *const *allowed; ///< The folders that --allow adds.
    size_t allowed_count;

    bool found; ///< The folders are looked for at the first need.
    CAROM_ARRAY(carom_project_folder) folders;
    carom_buffer real;
} carom_project;

/// Whether it is on a server or device that none of the folders is on. Such a path must not even be
/// looked at, since Windows would give that server the user's credentials.
bool carom_project_is_foreign(carom_project *project, const char *path);
/// Why the file may not be read, or NULL. `as_module` lets in installed Lua libraries too.
const char *carom_project_refuse(carom_project *project, const char *path, bool as_module);
void carom_project_free(carom_project *project);
/// Whether any name in a relative path starts with a dot, which puts it outside a project.
bool carom_is_hidden(const char *rest);
