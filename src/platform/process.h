// Child processes, for work that may crash or hang. A child is this program, started afresh in a
// role. It knows only what its parent's messages tell it, and never outlives its parent.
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

typedef struct carom_child_role {
    const char *name;
    void (*serve)(carom_process *parent); ///< The child's whole life.
    const struct carom_child_role *next;
} carom_child_role;

/// Defines a role, and lists it before `main` begins. It is for file scope.
#define CAROM_CHILD_ROLE(role, serve_function)                                                     \
    extern carom_child_role role;                                                                  \
    __attribute__((constructor)) static void role##_enlist(void) {                                 \
        carom_process_enlist(&(role));                                                             \
    }                                                                                              \
    carom_child_role role = {#role, serve_function, NULL}
void carom_process_enlist(carom_child_role *role);

/// The first call of every `main`. In a child it plays the role, and never returns. It also makes
/// the standard streams carry bytes as they are, and a write past a file's limit a mere fault.
/// Where `main` is another's, as for the Lua module, children run the `carom-reader` beside it.
void carom_process_begin(char **argv);

/// Returns NULL, with `errno` set, if it cannot.
carom_process *carom_process_start(carom_child_kind kind, const carom_child_role *role);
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
