// What POSIX leaves to each kernel. linux.c and macos.c define it.
#pragma once
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/// In bytes, and 0 if unknown.
typedef struct {
    uint64_t addresses, resident;
} carom_memory_use;

/// This process's. A signal handler may call it.
carom_memory_use carom_kernel_memory(void);
/// The processor time that this thread has used outside the kernel. A signal handler may call it.
int64_t carom_kernel_thread_milliseconds(void);
/// NaN if the system will not say.
double carom_kernel_process_seconds(pid_t pid);

typedef struct carom_ticker carom_ticker;

/// Sends this thread SIGVTALRM whenever it has used so much more processor time. NULL, with `errno`
/// set, if it cannot.
carom_ticker *carom_kernel_start_ticking(int milliseconds);
void carom_kernel_stop_ticking(carom_ticker *ticker);

void carom_kernel_end_with_parent(pid_t parent);
char **carom_kernel_environment(void);

/// Opens a new file with no name, or returns -1.
int carom_kernel_scratch_file(void);
/// Frees the first `size` bytes of one, and leaves the rest where they are.
void carom_kernel_free_start(int file, off_t size);
