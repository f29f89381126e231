// The viewer: a window on a run or a recording, and pictures made without one.
//
// It draws frames, never a live world. Call it from the main thread.
#pragma once
#include "record/history.h"
#include "viewer/coverage.h"

typedef struct carom_session carom_session;
typedef struct carom_viewer carom_viewer;

#define CAROM_LAST_TICK UINT64_MAX

/// All zero is the default.
typedef struct {
    const char *script; ///< For the title. If NULL, the recording names it.
    uint64_t tick;      ///< A recording opens here; CAROM_LAST_TICK is its end.
    bool paused;        ///< Open without playing.
    bool limited;       ///< The window closes once a session has failed, or has run for `ticks`.
    uint64_t ticks;
    const char *screenshot; ///< If set, a PNG of the last tick shown is written here on closing.
    const carom_coverage *coverage; ///< Shown over the recording. It must outlast the viewer.
    carom_history *rival;           ///< Another run, to show as a ghost. Likewise.
    const char *rival_name;
    uint64_t actor; ///< A recording opens with this one selected and in sight, unless it is 0.
} carom_viewer_options;

/// All zero is the default: 1280 by 720, as the frame's camera asks or else with all in view.
typedef struct {
    int width, height;
    carom_vec direction; ///< If not zero, the camera looks this way.
    bool all_names;      ///< Name static actors too, however many there are.
    const char *caption; ///< Shown along the bottom.
    /// Makes it a map of the whole level; or with a `mark`, counted from 1, a picture of that.
    const carom_coverage *coverage;
    size_t mark;
} carom_picture_options;

/// Makes a window, which stays out of sight until it has a picture. Fails if there is no display,
/// or no OpenGL 3.3. One exists at a time.
carom_status carom_viewer_open(const carom_viewer_options *options, carom_viewer **viewer,
                               carom_error *error);
void carom_viewer_close(carom_viewer *viewer);

/// The `stalled` of a session's def, with the viewer as its context. It keeps the window alive
/// while a script holds up the loop, or the making of the session, and lets the user stop it.
const char *carom_viewer_wait(void *viewer, const char *where, int seconds);
/// Plays the session until the window is closed, the script quits or Ctrl-C comes. Fails if a file
/// that the options name cannot be written.
carom_status carom_viewer_run(carom_viewer *viewer, carom_session *session, carom_error *error);
/// Shows a recording until the window is closed. Fails as `carom_viewer_run` does.
carom_status carom_viewer_replay(carom_viewer *viewer, carom_history *history, carom_error *error);

/// Fails as the next two would for lack of OpenGL, and draws nothing.
carom_status carom_viewer_check_drawing(carom_error *error);
/// Writes a PNG of a frame, with no window and no need of a display. Without OpenGL, the error
/// says so and what to install. `options` may be NULL.
carom_status carom_viewer_screenshot(const carom_frame *frame, const carom_picture_options *options,
                                     const char *path, carom_error *error);
/// As `carom_viewer_screenshot`, for a tick of a history (or CAROM_LAST_TICK), with the trails and
/// events that led up to it. If a test failed there, its actors are selected and in sight.
carom_status carom_viewer_screenshot_tick(carom_history *history, uint64_t tick,
                                          const carom_picture_options *options, const char *path,
                                          carom_error *error);
