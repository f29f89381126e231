// The history of a run: every tick's frame, kept as keyframes and the changes between them.
//
// A run appends to it; the viewer, `replay` and `diff` read it through cursors. A recording is a
// history on disk. A history and its cursors belong to one thread; it compresses and writes on
// another, of its own.
#pragma once
#include "record/frame.h"

typedef struct carom_history carom_history;
typedef struct carom_cursor carom_cursor;

/// What a recording starts with.
#define CAROM_RECORDING_MAGIC "\211carom\r\n"
/// The default limit, in bytes. A run and the one that it replaced stay under 256 MiB together.
#define CAROM_HISTORY_MEMORY ((size_t)120 << 20)

/// What run this is. Any text may be NULL.
typedef struct {
    const char *script; ///< Its path.
    const char *test;   ///< The name of the test that plays, if one does.
    uint64_t seed;
} carom_history_info;

typedef struct {
    carom_history_info info;
    size_t memory; ///< Past this many bytes the oldest ticks are forgotten. 0: the default.
} carom_history_def;

/// One tick, told by how it differs from the last. Its cost follows the length of these lists.
typedef struct {
    /// The tick, but `actors` need hold only those that are new or may have changed, in any order;
    /// `draws` holds only the new ones; and `overlaps` is read only in a history's first tick, as
    /// those that were open before its events. After that the events tell it.
    carom_frame frame;
    CAROM_SPAN(carom_frame_motion) moved; ///< Other actors, of which only this part changed.
    carom_frame_ids removed;              ///< An id that it never heard of is passed over.
    /// Those of the actors listed here that go on to coast: until one is next listed, each later
    /// tick adds `velocity * (1 / tick_rate)` to its position, at next to no cost.
    carom_frame_ids coasting;
} carom_changes;

/// The run so far. Its pointers last until the history next changes.
typedef struct {
    carom_history_info info;
    bool empty;
    uint64_t first, last; ///< The ticks that it holds.
    size_t memory;        ///< Bytes in use.
    bool cut_off;         ///< It was opened from a recording whose end is missing.
} carom_history_summary;

carom_status carom_history_create(const carom_history_def *def, carom_history **history,
                                  carom_error *error);
/// Opens a recording, for reading only. The error names the file.
carom_status carom_history_open(const char *path, carom_history **history, carom_error *error);
/// The same, but it shares the shapes and looks that `earlier` has too, and does not make them
/// again. That was opened likewise, or is NULL, and may be destroyed afterwards.
carom_status carom_history_open_after(const carom_history *earlier, const char *path,
                                      carom_history **history, carom_error *error);
/// Accepts NULL.
void carom_history_destroy(carom_history *history);

/// Copies the changes, and retains their shapes and looks. The first tick may be any; each later
/// one is the next, or the same again, which adds to that tick: its events, queries, notes, plots
/// and draws follow those already there. After a failure it takes no more, but can still be read.
carom_status carom_history_append(carom_history *history, const carom_changes *changes,
                                  carom_error *error);
/// Starts a recording: writes the ticks that it holds, and then each to come.
/// Errors call the file `name`.
carom_status carom_history_record(carom_history *history, const char *path, const char *name,
                                  carom_error *error);
/// Waits for the other thread, completes the recording if there is one, and reports a failed write.
carom_status carom_history_finish(carom_history *history, carom_error *error);
/// Writes the ticks that it holds as a recording. A failure leaves any old file as it was.
carom_status carom_history_save(carom_history *history, const char *path, carom_error *error);
carom_history_summary carom_history_summarize(const carom_history *history);

/// Returns NULL when out of memory.
carom_cursor *carom_cursor_create(carom_history *history);
/// As `carom_cursor_create`, but its frames have no actors or overlaps, which makes it far quicker.
carom_cursor *carom_cursor_create_light(carom_history *history);
/// Accepts NULL, and a cursor whose history is gone.
void carom_cursor_destroy(carom_cursor *cursor);
/// Gives the whole frame of a tick that the history holds. It lasts until the cursor next moves
/// or the history changes. The tick after the last one sought is the cheapest.
carom_status carom_cursor_seek(carom_cursor *cursor, uint64_t tick, const carom_frame **frame,
                               carom_error *error);
/// Lists at least the actors that the last seek changed, added or removed, in no order. False if it
/// may have been any of them.
bool carom_cursor_changed(const carom_cursor *cursor, carom_frame_ids *ids);
