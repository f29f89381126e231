// A host's view of, and say over, the files that a load reads.
#pragma once

typedef struct {
    /// Is given the path of each file that a load reads or looks for, before it does: a change to
    /// any of them may change the result. Returns NULL, or why the file may not be read, and then
    /// the file is not touched. That text lasts until the next call. May be NULL.
    const char *(*refuse)(void *context, const char *path);
    void *context;
} carom_file_observer;
