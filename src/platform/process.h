// Child processes, for work that may crash or hang. A child starts as a copy of its parent, trades
// messages with it, and never outlives it.
#pragma once
#include "platform/message.h"

/// The other end: the child as its parent sees it, or the parent as the child does.
typedef struct carom_process carom_process;

typedef enum {
    /// Its parent blocks until it answers. So Ctrl-C ends it, and it prints nothing, even to crash.
    CAROM_CHILD_AWAITED,
    /// Its parent polls it, and ends it on Ctrl-C. What it prints is kept for the parent.
    CAROM_CHILD_SUPERVISED,
} carom_child_kind;

typedef struct {
    enum {
        CAROM_ENDED_EXITED,
        CAROM_ENDED_CRASHED, ///< Or was killed.
        CAROM_ENDED_INTERRUPTED,
        CAROM_ENDED_OUT_OF_TIME, ///< See `carom_process_limit`.
    } cause;
    char text[96]; ///< To follow a subject, as in "crashed: Segmentation fault (signal 11)".
} carom_process_ending;

/// Starts a child that calls `serve` and then exits. Returns NULL, with `errno` set, if it cannot.
carom_process *carom_process_start(carom_child_kind kind,
                                   void (*serve)(carom_process *parent, void *context),
                                   void *context);
/// Kills the child if it is still running, frees it, and says how it ended.
carom_process_ending carom_process_end(carom_process *child);

/// Sends a message and empties it. False if the other end has gone, or the message is not whole.
bool carom_process_send(carom_process *to, carom_message *message);
/// Waits for the next message. False if the other end has gone, or when out of memory.
bool carom_process_receive(carom_process *from, carom_message *message);
/// Waits until one of the children, of which any may be NULL, has sent a message or has gone.
/// Returns its index, or `count` once `seconds` have passed or a signal has come.
size_t carom_process_wait(carom_process *const *children, size_t count, double seconds);

/// A number that starts at 0, in memory that both ends share.
volatile uint32_t *carom_process_counter(carom_process *other);
/// The processor time that the child has used, or NaN if the system will not say.
double carom_process_seconds(const carom_process *child);
/// Frees all but the last `most` bytes that a supervised child has printed.
void carom_process_trim_output(carom_process *child, size_t most);
/// Moves those bytes to the end of `output`. Returns how many that came before them are left out.
uint64_t carom_process_take_output(carom_process *child, size_t most, carom_buffer *output);

/// In a child: holds it to `seconds` of processor time, and to `bytes` of memory more than it had
/// at the first call. A later call may raise them.
void carom_process_limit(carom_process *parent, uint64_t seconds, uint64_t bytes);
