// The part of the window that shows the scene, and what the mouse does there.
#include "viewer/panels/app.h"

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
    carom_vec from, to;
    carom_lens_ray(&app->view.sketch.lens, pointer->at, &from, &to);
    uint64_t current = app->view.selected[pointer->extending];
    carom_app_select(app, carom_probe_pick(app->view.frame, from, to, current), pointer->extending);
}

static void take_pointer(carom_app *app) {
    app->pointer_owner = CAROM_POINTER_TAKEN;
    app->view.camera.steered = app->view.camera.orthographic = false;
    app->view.camera.follow = app->view.frame->camera.follow;
}

static const char *hint_of(const carom_app *app) {
    if (app->pointer_owner == CAROM_POINTER_TAKEN) return "Esc frees the pointer      F1  keys";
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

static void paint_legend(const carom_app *app) {
    static const struct {
        const char *name;
        carom_style style;
        carom_ink ink;
    } styles[] = {{"static", CAROM_STYLE_STATIC, CAROM_INK_STATIC},
                  {"dynamic", CAROM_STYLE_DYNAMIC, CAROM_INK_DYNAMIC},
                  {"trigger", CAROM_STYLE_TRIGGER, CAROM_INK_TRIGGER}};
    float scale = app->scale, line = carom_ui_measure("").y;
    carom_xy at = {14 * scale, app->stage.height - line - 5 * scale};
    carom_paint_rect((carom_rect){0, at.y - 5 * scale, app->stage.width, line + 10 * scale},
                     carom_ink_fade(CAROM_INK_PANEL, 0.7), 0);
    for (size_t i = 0; i < CAROM_COUNT_OF(styles); i++) {
        carom_paint_style((carom_xy){at.x + 5 * scale, at.y + line / 2}, 5 * scale, styles[i].style,
                          styles[i].ink);
        carom_paint_text((carom_xy){at.x + 16 * scale, at.y}, CAROM_INK_DIM, styles[i].name);
        at.x += carom_ui_measure(styles[i].name).x + 32 * scale;
    }
    const char *hint = hint_of(app);
    at.x = app->stage.width - carom_ui_measure(hint).x - 14 * scale;
    carom_paint_text(at, CAROM_INK_DIM, hint);
}

static void paint_axes(const carom_app *app) {
    static const char *const names[] = {"X", "Y", "Z"};
    static const carom_vec axes[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    static const carom_ink inks[] = {CAROM_INK(0xf08a8aU), CAROM_INK(0x9ad98aU), CAROM_INK_ACCENT};
    const carom_lens *lens = &app->view.sketch.lens;
    float arm = 20 * app->scale;
    carom_xy origin = {app->stage.width - 2.2F * arm, 2.2F * arm};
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
    steer(app, &pointer);
    if (pointer.clicked && carom_app_offers_pointer(app))
        take_pointer(app);
    else if (pointer.clicked)
        pick(app, &pointer);
    if (app->player.history) carom_view_recall(&app->view, app->player.history, app->player.ghost);
    carom_view_compose(&app->view, app->stage);
    tell_script(app, &pointer);
    carom_view_annotate(&app->view);
    paint_legend(app);
    paint_axes(app);
    if (carom_app_offers_pointer(app) && app->pointer_owner != CAROM_POINTER_TAKEN)
        paint_invitation(app);
    carom_ui_panel_end();
}
