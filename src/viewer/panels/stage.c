// The part of the window that shows the scene, and what the mouse does there.
#include "viewer/panels/app.h"
#include "viewer/scene/sight.h"

enum { LEFT = 1, RIGHT = 2, MIDDLE = 4 };

static void steer(carom_app *app, const carom_pointer *pointer) {
    carom_camera *camera = &app->view.camera;
    carom_xy drag = {pointer->moved.x / app->stage.height, pointer->moved.y / app->stage.height};
    if (drag.x != 0 || drag.y != 0) {
        if (pointer->held & (RIGHT | MIDDLE))
            carom_camera_pan(camera, drag);
        else if (pointer->dragging)
            (app->flying ? carom_camera_turn : carom_camera_orbit)(camera, drag);
    }
    if (pointer->wheel != 0)
        (app->flying && !camera->orthographic ? carom_camera_fly
                                              : carom_camera_zoom)(camera, pointer->wheel);
}

static void tell_script(carom_app *app, const carom_pointer *pointer) {
    // SDL's numbers: the middle button is 2 and the right is 3.
    static const char *const names[] = {"mouse1", "mouse3", "mouse2"};
    carom_session *session = app->player.session;
    if (!session) return;
    app->over_scene = pointer->hovered && !pointer->held;
    if (pointer->hovered || pointer->held) app->pointer = pointer->at;
    if (app->pointer_owner == CAROM_POINTER_TAKEN)
        app->pointer = (carom_xy){app->stage.width / 2, app->stage.height / 2};
    carom_vec from, to;
    carom_lens_ray(&app->view.sketch.lens, app->pointer, &from, &to);
    carom_session_pointer(session, from, to);
    for (unsigned i = 0; i < CAROM_COUNT_OF(names); i++)
        if ((app->buttons ^ pointer->held) >> i & 1)
            carom_session_key(session, names[i], pointer->held >> i & 1);
    app->buttons = pointer->held;
}

static void pick(carom_app *app, const carom_pointer *pointer) {
    size_t mark = carom_view_pin_at(&app->view, pointer->at);
    uint64_t current = app->view.selected[pointer->extending];
    if (mark)
        carom_app_ask(app, CAROM_DO_FINDING, mark);
    else
        carom_app_select(app, carom_view_pick(&app->view, pointer->at, current),
                         pointer->extending);
}

static void take_pointer(carom_app *app) {
    app->pointer_owner = CAROM_POINTER_TAKEN;
    app->view.camera.steered = app->view.camera.orthographic = app->view.reveals = false;
    app->view.camera.follow = app->view.frame->camera.follow;
}

static const char *hint_of(const carom_app *app) {
    if (app->pointer_owner == CAROM_POINTER_TAKEN) return "Esc frees the pointer      F1  keys";
    if (app->view.mark) return "Esc  back to the map      F1  keys";
    return "F1  keys";
}

static void paint_invitation(const carom_app *app) {
    const char *text = "Click to play with the mouse";
    float scale = app->scale;
    carom_xy size = carom_ui_measure(text);
    carom_xy at = {floorf((app->stage.width - size.x) / 2),
                   app->stage.height - size.y - 48 * scale};
    carom_paint_rect(
        (carom_rect){at.x - 12 * scale, at.y - 6 * scale, size.x + 24 * scale, size.y + 12 * scale},
        carom_ink_fade(CAROM_INK_CHOSEN, 0.92), 6 * scale);
    carom_paint_text(at, CAROM_INK_WHITE, text);
}

/// Beside the pointer: the slope or the material of what is under it.
static void paint_readout(carom_app *app, carom_xy at) {
    carom_view *view = &app->view;
    carom_seen seen = carom_view_surface_at(view, at);
    if (!seen.actor) return;
    carom_line text = carom_format("%s", *seen.material ? seen.material : "no material");
    if (view->coloring == CAROM_COLOR_BY_SLOPE)
        text = carom_format("%.1f°", carom_angle(seen.normal, view->sketch.up));
    float scale = app->scale;
    carom_xy size = carom_ui_measure(text.text);
    at = (carom_xy){fminf(at.x + 18 * scale, app->stage.width - size.x - 6 * scale),
                    at.y + 14 * scale};
    carom_paint_rect(
        (carom_rect){at.x - 5 * scale, at.y - 2 * scale, size.x + 10 * scale, size.y + 4 * scale},
        CAROM_INK_WELL, 4 * scale);
    carom_paint_text(at, CAROM_INK_WHITE, text.text);
}

/// From far enough back to see where a ghost goes.
static void keep_to_selection(carom_app *app) {
    carom_view *view = &app->view;
    const carom_frame_actor *actor = carom_frame_find(view->frame, view->selected[0]);
    carom_view_focus(view, app->player.history, (carom_frame_blame){.a = view->selected[0]}, NULL,
                     app->stage, 0);
    view->camera.distance *= 1.3;
    if (actor && actor->type == CAROM_DYNAMIC) view->camera.follow = actor->motion.id;
}

/// What waited for the size of the stage to be known.
static void aim_camera(carom_app *app) {
    const float message_height = 170; // Of the failure that floats over the top of the stage.
    carom_view *view = &app->view;
    carom_history *history = app->player.history;
    const carom_frame_note *failure = carom_failure_in(view->frame);
    if (app->wants_map_fitted) carom_view_fit_map(view, app->stage);
    if (app->wants_focus) keep_to_selection(app);
    app->wants_map_fitted = app->wants_focus = false;
    if (!failure || app->has_shown_failure || view->rival ||
        !*carom_frame_text(carom_player_summary(&app->player).info.test))
        return;
    app->has_shown_failure = true;
    // A test that was stopped in mid-script has found nothing wrong with any actor.
    if (app->player.session && carom_run_was_stopped(carom_session_run(app->player.session)))
        return;
    carom_view_focus(view, history, failure->blame, NULL, app->stage, message_height * app->scale);
}

static void paint_axes(const carom_app *app) {
    static const char *const names[] = {"X", "Y", "Z"};
    static const carom_vec axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const carom_ink inks[] = {CAROM_INK(0xf08a8aU), CAROM_INK(0x9ad98aU), CAROM_INK_ACCENT};
    const carom_lens *lens = &app->view.sketch.lens;
    float arm = 20 * app->scale;
    carom_xy origin = {app->stage.width - 2.2F * arm, 2.2F * arm};
    carom_paint_ring(origin, 1.95F * arm, 0, carom_ink_fade(CAROM_INK_WELL, 0.72), 0);
    for (size_t i = 0; i < CAROM_COUNT_OF(axes); i++) {
        float x = (float)carom_dot(axes[i], lens->right) * arm;
        float y = (float)carom_dot(axes[i], lens->up) * -arm;
        if (hypotf(x, y) < arm / 5) continue;
        carom_xy size = carom_ui_measure(names[i]);
        float beyond = 1 + size.y * 0.6F / hypotf(x, y);
        carom_paint_line(origin, (carom_xy){origin.x + x, origin.y + y}, inks[i],
                         1.5F * app->scale);
        carom_paint_text(
            (carom_xy){origin.x + x * beyond - size.x / 2, origin.y + y * beyond - size.y / 2},
            inks[i], names[i]);
    }
}

void carom_show_stage(carom_app *app) {
    carom_ui_panel_begin("stage", app->stage, CAROM_PANEL_CLEAR);
    carom_pointer pointer = carom_ui_area("scene", app->stage);
    aim_camera(app);
    steer(app, &pointer);
    if (pointer.clicked && carom_app_offers_pointer(app))
        take_pointer(app);
    else if (pointer.clicked)
        pick(app, &pointer);
    if (app->player.history) carom_view_recall(&app->view, app->player.history, app->player.ghost);
    carom_view_compose(&app->view, app->stage);
    tell_script(app, &pointer);
    carom_view_annotate(&app->view);
    if (pointer.hovered && !pointer.held && app->view.coloring != CAROM_COLOR_BY_LOOKS &&
        app->pointer_owner != CAROM_POINTER_TAKEN)
        paint_readout(app, pointer.at);
    carom_view_paint_legend(&app->view, hint_of(app));
    paint_axes(app);
    if (carom_app_offers_pointer(app) && app->pointer_owner != CAROM_POINTER_TAKEN)
        paint_invitation(app);
    carom_ui_panel_end();
}
