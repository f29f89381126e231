// What the process has used of the machine. A signal handler may call all but the first of these.
#pragma once
#include <stddef.h>

/// Call it once in each process: a forked child would go on reading its parent's figures.
void carom_usage_open(void);
/// Milliseconds of this thread's own code so far, or -1. The kernel's time is left out: most of it
/// goes on giving the engine memory.
long carom_usage_milliseconds(void);
/// Bytes of memory that it holds now, or 0 if the system will not say.
size_t carom_usage_resident(void);
