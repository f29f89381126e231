// What posix/ and windows/ each give to the code that they share. They also define whatever in this
// layer's other headers that code does not. An `int` result is a fault, as in file.h.
#pragma once
#include "platform/folder.h"
#include "platform/process.h"

#ifdef _WIN32
#define CAROM_SEPARATORS "/\\"
#define CAROM_PROGRAM_SUFFIX ".exe"
#else
#define CAROM_SEPARATORS "/"
#define CAROM_PROGRAM_SUFFIX ""
#endif

/// In the order of `fopen`'s "r", "wx" and "w".
typedef enum { CAROM_OPEN_READ, CAROM_OPEN_CREATE, CAROM_OPEN_OVERWRITE } carom_open_mode;

void carom_native_prepare_streams(void);
/// No child inherits the file, and others may write, rename or delete it meanwhile.
int carom_native_open(const char *path, carom_open_mode mode, FILE **file);
/// Opens, to read, the file that a stream writes; or returns NULL.
FILE *carom_native_reopen(FILE *stream);
/// Another stream that writes at the same place; or NULL, with `errno` set.
FILE *carom_native_duplicate(FILE *stream);
/// For a file, or for a folder that one is to be made in.
int carom_native_check_writable(const char *path);
void carom_native_copy_permissions(const char *from, FILE *to);
/// Replaces any file at `to`.
int carom_native_rename(const char *from, const char *to);
int carom_native_remove(const char *path);

/// How much of a path names its root, with any separator after that; 0 if it is relative.
size_t carom_native_root_length(const char *path);
/// Whether the system takes two resolved paths for one.
bool carom_native_same_spelling(const char *a, const char *b);
/// Adds the home folder that the user's account gives, if any.
void carom_native_account_home(carom_buffer *home);
/// Stops at the first fault that `visit` returns.
int carom_native_read_folder(const char *path, int (*visit)(void *context, const char *name),
                             void *context);
int carom_native_make_folder(const char *path);

/// Each adds a path: of the running program, and of the library that holds this code.
void carom_native_own_program(carom_buffer *path);
void carom_native_own_library(carom_buffer *path);

/// A child's arguments are `flag`, `role` and its link: the numbers by which it finds its parent,
/// joined by commas.
typedef struct {
    carom_child_kind kind;
    const char *program, *flag, *role;
} carom_launch;

#define CAROM_LINK_COUNT 4

/// Returns NULL, with `errno` set, if it cannot.
carom_process *carom_native_spawn(const carom_launch *launch);
/// Makes this process a child, and returns its parent; or NULL if the link is false.
carom_process *carom_native_join(carom_child_kind kind, const uint64_t link[CAROM_LINK_COUNT]);
/// False if the other end has gone.
bool carom_native_write(carom_process *to, const char *bytes, size_t size);
/// Waits for at least one byte. Returns 0 if the other end has gone.
size_t carom_native_read(carom_process *from, char *bytes, size_t most);
