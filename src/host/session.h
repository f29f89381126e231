// A run that follows its files: what the viewer drives.
//
// A save, a new param or a rewind starts a second run, which silently replays the recorded input
// in slices. It takes the place of the first only once it has caught up; if it fails, the first
// stays. So `carom_session_run` always has something to show.
//
// A long replay keeps only its last ticks in its history, since that is much of its cost. A third
// run then plays it all again in small slices, and takes over with the whole history.
//
// A rewind goes back to a snapshot of the current run instead, if there is one shortly before, and
// then its history is filled likewise.
//
// While a script is stalled, the def's `run.stalled` is called from inside whichever function ran
// it, and may use the session, but for `update` and `destroy`. Input then waits for the next tick,
// and a save, a new param or a rewind stops the script.
#pragma once
#include "host/run.h"

typedef struct carom_session carom_session;

typedef struct {
    carom_run_def run;
    bool restart; ///< A reload starts from tick 0, and replays nothing.
    FILE *log;    ///< Takes errors, and a line for each reload. May be NULL.
} carom_session_def;

/// Why the current run took the place of the one before.
typedef enum {
    CAROM_CAUSE_START,
    CAROM_CAUSE_SAVE,
    CAROM_CAUSE_PARAM,
    CAROM_CAUSE_REWIND,
    CAROM_CAUSE_HISTORY, ///< It is the same run, with the earlier ticks in its history.
} carom_cause;

typedef struct {
    /// Rises each time the run is replaced, which ends the life of all that was borrowed from it.
    uint64_t generation;
    carom_cause cause;
    bool replaying;
    bool filling;              ///< The history lacks earlier ticks, which are on their way.
    uint64_t replayed, target; ///< While replaying: ticks done, and to do in all.
    /// Why the last reload failed, or else why the current run did; or NULL. Borrowed until the
    /// next call that changes the session.
    const char *error;
    const char *unwritten; ///< Why the outputs are not being written, or NULL. Borrowed likewise.
} carom_session_status;

/// Starts the first run, which may have failed. Returns NULL only when out of memory.
carom_session *carom_session_create(const carom_session_def *def);
/// Accepts NULL.
void carom_session_destroy(carom_session *session);

/// Call once a picture. Looks for saved files, and spends about `seconds` on any replay.
void carom_session_update(carom_session *session, double seconds);
/// Plays one tick with the input given since the last. Returns false, and does nothing, while
/// replaying or stalled, or if the run is not playing.
bool carom_session_step(carom_session *session);

/// Input for the next tick. A name that is no key, and a change to what already holds, are ignored.
void carom_session_key(carom_session *session, const char *name, bool down);
void carom_session_pointer(carom_session *session, carom_vec from, carom_vec to);
void carom_session_mouse(carom_session *session, double dx, double dy);

/// Carries on from an earlier tick: replays up to it, and forgets the input after it.
void carom_session_rewind(carom_session *session, uint64_t tick);
/// Overrides a param, as `--set` does, and replays to the current tick. NULL restores the default.
void carom_session_set_param(carom_session *session, const char *name, const char *text);
/// Cuts a replay short: the new run takes over at the tick that it has reached.
void carom_session_cut_short(carom_session *session);

carom_session_status carom_session_status_of(const carom_session *session);
/// Whether a run has been let read the file, under this very path.
bool carom_session_has_read(const carom_session *session, const char *path);
/// The current run; never NULL. Read it, but step it only through the session.
const carom_run *carom_session_run(const carom_session *session);
/// As it was given.
const carom_run_def *carom_session_run_def(const carom_session *session);
/// The run that the current one replaced, kept for its history until the next is replaced; or NULL.
const carom_run *carom_session_previous_run(const carom_session *session);
