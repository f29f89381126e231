// Turns a run into a history: it gathers what happens during a tick, and commits it as a frame.
//
// It only reads the run, and calls no script, so a run plays alike with or without it. Its cost
// follows what changed, and the size of `data`. If memory runs out, things are missing from
// the picture and that is all.
#pragma once
#include "host/state/def.h"
#include "host/state/input.h"
#include "record/history.h"
#include "script/script.h"

typedef struct carom_capture carom_capture;

/// What a capture reads of its run. All of it is borrowed.
typedef struct {
    carom_script *script;
    const carom_controls *controls;
    const carom_param_list *params;
    volatile sig_atomic_t *paused; ///< It is raised while the time is not the script's.
} carom_capture_sources;

/// `brief_data` is as in `carom_run_def`.
carom_status carom_capture_create(carom_history_info info, bool brief_data, carom_capture **capture,
                                  carom_error *error);
/// Call it once, before any of the calls that add to a frame.
void carom_capture_attach(carom_capture *capture, carom_capture_sources sources);
/// Keeps no frame before this tick, and of those ticks only what lasts. Call it before the first
/// commit, or with 0 to have the next commit keep one.
void carom_capture_skip_to(carom_capture *capture, uint64_t tick);
/// For one that is attached in the midst of a run. `frame` is of this tick, from another history.
void carom_capture_resume(carom_capture *capture, const carom_frame *frame);
/// Accepts NULL.
void carom_capture_destroy(carom_capture *capture);
carom_history *carom_capture_history(const carom_capture *capture);

void carom_capture_before_tick(carom_capture *capture, lua_State *L);
/// Adds all that has changed to the frame of the world's tick. `L` is the running thread, in
/// protected mode; or NULL, which leaves each actor's `data` as it was last seen.
void carom_capture_commit(carom_capture *capture, lua_State *L);

// Each of these copies what it is given.
void carom_capture_event(carom_capture *capture, const carom_delivery *delivery);
/// Takes an event straight from the core. False if it must come as a delivery, to name its parts.
bool carom_capture_unheard(carom_capture *capture, const carom_event *event);
void carom_capture_query(carom_capture *capture, const carom_query *query);
void carom_capture_gone(carom_capture *capture, const carom_looks *looks);
void carom_capture_note(carom_capture *capture, carom_note_kind kind, const char *text);
/// Goes with a failure that is noted before the next commit.
void carom_capture_blame(carom_capture *capture, carom_frame_blame blame);
void carom_capture_draw(carom_capture *capture, carom_frame_draw drawing);
void carom_capture_plot(carom_capture *capture, const char *name, double value);
/// The lines given in one tick show together, until a later tick gives others. NULL clears them.
void carom_capture_hud(carom_capture *capture, const char *text);
/// The field of view stays until another is given, and giving it alone changes nothing else.
void carom_capture_camera(carom_capture *capture, carom_frame_camera camera);
/// Marks the start and the end of the core's work, for the time per phase.
void carom_capture_engine(carom_capture *capture, bool busy);

carom_rgba carom_capture_color(carom_color color);

/// Gives the caller one reference, or leaves `look` alone if the model has nothing to draw.
static inline carom_status carom_look_of_model(const carom_model_info *model, carom_look **look,
                                               carom_error *error) {
    _Static_assert(sizeof(carom_rgba) == sizeof(carom_model_color), "both are four bytes of sRGB");
    if (model->triangle_count == 0) return CAROM_OK;
    return carom_look_create(carom_points_from(model->vertices, model->vertex_count),
                             model->triangles, (const carom_rgba *)model->colors,
                             model->triangle_count, look, error);
}
