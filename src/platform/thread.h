// One thread, for work in the background. It never takes a signal.
#pragma once

typedef struct carom_thread carom_thread;

/// NULL if the system refuses.
carom_thread *carom_thread_start(void (*run)(void *context), void *context);
/// Waits for it to end, and frees it. Accepts NULL.
void carom_thread_join(carom_thread *thread);
