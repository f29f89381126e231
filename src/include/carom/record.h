// Records a world for `carom replay` and `carom diff`. It is the library `carom::record`, which
// lies beside the core and is not part of <carom/carom.h>.
//
// A recording changes nothing in the game. It belongs to the thread that uses its world, and it is
// the one caller of `carom_world_changed` there.
#pragma once
#include "carom/event.h"
#include "carom/query.h"

CAROM_BEGIN_C

typedef struct carom_recording carom_recording;

/// How an actor is shown. Its texts are copied. All zero: as "actor<id>", in the viewer's colours.
typedef struct {
    const char *name;
    const char *data; ///< The game's own state, for the inspector and `diff`: "key = value" lines.
    uint32_t color;   ///< Here and below, 0xRRGGBBAA in sRGB, with 0 for the viewer's choice.
    bool hidden;
} carom_appearance;

/// Start from `carom_recording_def_default`.
typedef struct {
    const char *path;  ///< UTF-8.
    const char *title; ///< For the viewer's window. May be NULL.
    /// Fills in an appearance, which starts as zero. It is asked whenever an actor has changed or
    /// is in an event, so names roll back with the rest of the game. It must not change the world
    /// or ask it for a list. May be NULL.
    void (*describe)(void *context, carom_actor actor, carom_appearance *appearance);
    void *context;
    const char *const *layers; ///< The names of the first layers, and then NULL. May be NULL.
    uint32_t rollback_ticks;   ///< How many of the latest ticks can be captured again.
} carom_recording_def;

/// Allows a rollback of 120 ticks.
carom_recording_def carom_recording_def_default(const char *path);
/// Starts the file, which grows as the game runs. What `def` points to is copied, but for
/// `context`.
carom_status carom_recording_create(const carom_recording_def *def, carom_world *world,
                                    carom_recording **recording, carom_error *error);
/// Completes the file, frees the recording, and reports any write that failed. Accepts NULL.
carom_status carom_recording_close(carom_recording *recording, carom_error *error);

/// Makes a frame of the world as it is, with all that has been added since the last. Call it once
/// after each step, when its events have been read; and before the first, to have the opening
/// scene. After a rollback, capturing a tick again replaces it and all that followed.
///
/// It fails if a tick was left out or is too old to replace, or if something added was not finite.
/// Only after the last of those does it take more frames. Accepts NULL.
carom_status carom_recording_capture(carom_recording *recording, carom_error *error);

// Each of these adds to the next frame, and does nothing if `recording` is NULL.

/// Give it every event, as soon as it is read.
void carom_recording_event(carom_recording *recording, const carom_event *event);
/// Shows a cast, with what it found.
void carom_recording_cast(carom_recording *recording, const carom_cast *cast, carom_hit_list hits);
/// Has `describe` asked again, for an actor whose appearance has changed while it was at rest.
void carom_recording_refresh(carom_recording *recording, carom_actor actor);
void carom_recording_line(carom_recording *recording, carom_vec from, carom_vec to, uint32_t color);
void carom_recording_arrow(carom_recording *recording, carom_vec from, carom_vec to,
                           uint32_t color);
void carom_recording_point(carom_recording *recording, carom_vec point, uint32_t color);
void carom_recording_shape(carom_recording *recording, carom_shape *shape,
                           const carom_transform *at, uint32_t color);
void carom_recording_text(carom_recording *recording, carom_vec point, const char *text,
                          uint32_t color);
void carom_recording_plot(carom_recording *recording, const char *name, double value);
/// A line for the viewer's console.
void carom_recording_print(carom_recording *recording, const char *text);

CAROM_END_C
