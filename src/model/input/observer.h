// A host's view of, and say over, the files that a load reads.
#pragma once

/// Is told the path of each file that a load reads or looks for, before it does, whether or not the
/// load succeeds: a change to any of them may change the result. The path lasts for the call.
typedef struct {
    void (*visit)(void *context, const char *path); ///< May be NULL.
    void *context;
    /// May be NULL. Is asked first, and returns NULL or why the file may not be read. That text
    /// lasts until the next call, and fails the load as `path: text`, with the file untouched.
    const char *(*refuse)(void *context, const char *path);
} carom_file_observer;
