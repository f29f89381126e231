// The state of the window, and the parts that show and change it.
//
// Panels only read the frame. What would move the player or replace the run is asked for with
// `carom_app_ask`, and done before the next picture, so the frame never changes under a panel.
#pragma once
#include "viewer/playback/player.h"
#include "viewer/scene/view.h"

typedef enum {
    CAROM_DO_PLAY,
    CAROM_DO_STEP,
    CAROM_DO_STEP_BACK,
    CAROM_DO_NEXT_EVENT,
    CAROM_DO_PREVIOUS_EVENT,
    CAROM_DO_FIRST,
    CAROM_DO_LAST,
    CAROM_DO_SLOWER,
    CAROM_DO_FASTER,
    CAROM_DO_CARRY_ON,
    CAROM_DO_SAVE_TEST,
    CAROM_DO_FIT,
    CAROM_DO_FOLLOW,
    CAROM_DO_NEXT_AXIS,
    CAROM_DO_FLY,
    CAROM_DO_RESET_CAMERA,
    CAROM_DO_HELP,
    CAROM_DO_PANELS,
    CAROM_DO_DISMISS,
    CAROM_DO_CUT_SHORT,
    CAROM_DO_STOP_SCRIPT,
    CAROM_DO_HIDE,
    CAROM_DO_ISOLATE,
    CAROM_DO_SHOW_ALL,
    CAROM_DO_SECTION,
    CAROM_DO_RAISE_SECTION,
    CAROM_DO_LOWER_SECTION,
    CAROM_DO_NEXT_COLORING,
    CAROM_DO_FINDING,   ///< Play the mark `number` of the coverage; with 0, go back to the map.
    CAROM_DO_TOGGLE,    ///< The overlay `number`.
    CAROM_DO_AXIS,      ///< The view `number`, of `carom_axis_names`.
    CAROM_DO_SEEK,      ///< The tick `number`.
    CAROM_DO_SET_PARAM, ///< `app->tuned`.
} carom_action;

typedef struct {
    carom_action action;
    uint64_t number;
} carom_request;

/// A key of the viewer's. Those that a game would want are left to the script.
typedef struct {
    int32_t key; ///< An SDL_Scancode: a place on the keyboard, whatever the layout.
    carom_request request;
    const char *help;
    bool repeats; ///< While it is held.
    bool yields;  ///< The script gets it too, and has it alone once it has asked about it.
} carom_binding;

/// The param that is being edited.
typedef struct {
    carom_line name, text;
    double value;
    bool held;    ///< The edit is under way, so the control shows this value and not the frame's.
    bool restore; ///< To the script's default.
} carom_tuning;

/// A script that has run for a second or more without a break.
typedef struct {
    bool active;  ///< The picture is being drawn from the watchdog's call, in mid-script.
    bool stopped; ///< The user has asked for its end.
    int seconds;
    carom_line where; ///< As "file:line: ", or empty.
} carom_stall;

/// A line of the list of actors.
typedef struct {
    size_t place;   ///< In the frame, of the actor or of the first of the group.
    size_t members; ///< Of the group that it heads; 0 if it is one actor.
    bool nested;    ///< It is under the head of its group.
} carom_actor_row;

/// Who has the pointer, in a script that reads its travel.
typedef enum {
    CAROM_POINTER_SHARED, ///< It has never been taken. The script gets its travel over the scene.
    CAROM_POINTER_TAKEN,  ///< It is hidden, and all that it does goes to the script.
    CAROM_POINTER_FREED,
} carom_pointer_owner;

typedef struct {
    carom_player player;
    carom_stall stall;
    carom_view view;
    carom_journal journal;
    float scale;       ///< Pixels in one of the layout's units, which is a pixel at 96 dpi.
    carom_rect stage;  ///< Where the scene is drawn.
    size_t draw_calls; ///< Of the last picture.
    CAROM_ARRAY(carom_request) requests;

    bool hide_panels, help, flying;
    unsigned fly_keys;      ///< A bit for each of those that is held.
    bool wants_map_fitted;  ///< In the next picture.
    bool wants_focus;       ///< Likewise, on the selection.
    bool has_shown_failure; ///< Of this run.
    carom_history *level;   ///< What the coverage is shown over.
    carom_history *finding; ///< The recording of the mark that is playing, or NULL. It is owned.
    int axis;               ///< Of the last axis view.
    float side_width, bottom_height; ///< In the layout's units.
    unsigned buttons;                ///< The mouse's, as the script was last told.
    carom_xy pointer;
    bool over_scene; ///< The pointer is, with no button held.
    carom_pointer_owner pointer_owner;

    char search[64];
    CAROM_ARRAY(carom_actor_row) listed; ///< The actors that match it.
    carom_map unfolded;                  ///< The groups whose members are listed.
    uint64_t revealed_actor;             ///< What each list last scrolled to.
    uint64_t revealed_event, revealed_line;
    carom_event_filter filter;
    bool only_selected, pause_on_match;
    carom_tuning tuned;

    carom_line notice;                    ///< Shown for a moment, such as "Reloaded".
    double notice_until;                  ///< By `carom_now`.
    carom_line quoted_place, quoted_line; ///< The line of script that the error names.
} carom_app;

extern const carom_binding carom_bindings[]; ///< Ends with a `key` of 0.
#define CAROM_AXIS_COUNT 3
extern const char *const carom_axis_names[CAROM_AXIS_COUNT];

/// NULL if no key makes that request.
const carom_binding *carom_binding_for(carom_request request);
/// What is printed on that key in the layout in use.
carom_line carom_key_label(int32_t key);
void carom_app_ask(carom_app *app, carom_action action, uint64_t number);
/// Carries out the waiting requests, and returns whether there were any.
bool carom_app_answer(carom_app *app);
/// Brings the frame, and all that was gathered from the history, into line with the player.
void carom_app_sync(carom_app *app);
/// Whether a script that reads the mouse's travel is being played, so that it may take the pointer.
bool carom_app_offers_pointer(const carom_app *app);
/// Notes a key that moves a flying camera, and returns whether it is one.
bool carom_app_fly_key(carom_app *app, int32_t key, bool down);
/// Moves the camera as those keys ask, and returns whether it moved.
bool carom_app_fly(carom_app *app, double seconds);
/// Does what the actions from CAROM_DO_HIDE to CAROM_DO_NEXT_COLORING ask.
void carom_app_change_scenery(carom_app *app, carom_action action);
/// As CAROM_DO_FINDING.
void carom_app_play_finding(carom_app *app, size_t mark);
/// Shows a line for a moment.
void carom_app_notify(carom_app *app, carom_line notice);
/// Drops all that was gathered from a history that is about to go, or has gone.
void carom_app_forget_history(carom_app *app);
/// With `second`, as the other of a pair. An id of 0 selects nothing.
void carom_app_select(carom_app *app, uint64_t id, bool second);

/// Lays out the window, fills the sketch and shows every panel.
void carom_app_show(carom_app *app, float width, float height);
/// A button that asks for an action, and whose tip names its key.
void carom_app_button(carom_app *app, const char *label, float width, carom_request request,
                      bool lit, bool enabled);

/// A checkbox for an overlay, with its key and a line of its `ink`. Returns true if it was clicked.
bool carom_show_toggle(carom_app *app, carom_overlay overlay, const char *label, carom_ink ink);
/// Buttons that hide and isolate a group, at the right of the last item.
void carom_show_group_buttons(carom_app *app, carom_group group);

// The parts of `carom_app_show`. All but the first two go in a panel that is open.
void carom_show_stage(carom_app *app);
void carom_show_messages(carom_app *app);
void carom_show_timeline(carom_app *app);
void carom_show_actors(carom_app *app);
void carom_show_findings(carom_app *app);
void carom_show_view_options(carom_app *app);
void carom_show_scenery_options(carom_app *app);
void carom_show_layers(carom_app *app);
void carom_show_params(carom_app *app);
void carom_show_inspector(carom_app *app);
void carom_show_events(carom_app *app);
void carom_show_output(carom_app *app);
void carom_show_plots(carom_app *app);
void carom_show_stats(carom_app *app);
