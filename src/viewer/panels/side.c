// Two pages of the side panel: the overlays and camera, and the script's params.
#include "viewer/panels/app.h"
#include <string.h>

bool carom_show_toggle(carom_app *app, carom_overlay overlay, const char *label, carom_ink ink) {
    float scale = app->scale;
    carom_rect line = carom_ui_room();
    bool clicked = carom_ui_checkbox(label, &app->view.shows[overlay]);
    const carom_binding *binding = carom_binding_for(
        overlay == CAROM_SHOW_SECTION ? (carom_request){CAROM_DO_SECTION, 0}
                                      : (carom_request){CAROM_DO_TOGGLE, overlay});
    float right = line.x + line.width - 30 * scale;
    if (binding)
        carom_paint_text((carom_xy){right, line.y + scale}, CAROM_INK_DIM,
                         carom_key_label(binding->key).text);
    carom_paint_rect((carom_rect){right - 34 * scale, line.y + 8 * scale, 22 * scale, 2 * scale},
                     ink, 0);
    return clicked;
}

static void show_tree_depth(carom_app *app) {
    carom_view *view = &app->view;
    int deepest = -1;
    if (view->shows[CAROM_SHOW_STATIC_TREE]) deepest = view->trees[CAROM_TREE_STATIC].depth;
    if (view->shows[CAROM_SHOW_DYNAMIC_TREE] && view->trees[CAROM_TREE_DYNAMIC].depth > deepest)
        deepest = view->trees[CAROM_TREE_DYNAMIC].depth;
    if (deepest < 0) return;
    double depth = view->tree_depth;
    carom_ui_slider("##depth", &depth, CAROM_ALL_DEPTHS, deepest,
                    depth < 0 ? "every depth" : "depth %.0f");
    view->tree_depth = (int)round(depth);
}

static void show_camera_buttons(carom_app *app) {
    const carom_camera *camera = &app->view.camera;
    float width = (carom_ui_room().width / app->scale - 18) / 4;
    carom_app_button(app, "Frame", width, (carom_request){CAROM_DO_FIT, 0}, false, true);
    carom_ui_same_line(0);
    carom_app_button(app, "Follow", width, (carom_request){CAROM_DO_FOLLOW, 0}, camera->follow != 0,
                     camera->follow || app->view.selected[0]);
    carom_ui_same_line(0);
    carom_app_button(app, "Fly", width, (carom_request){CAROM_DO_FLY, 0}, app->flying, true);
    carom_ui_same_line(0);
    carom_app_button(app, "Reset", width, (carom_request){CAROM_DO_RESET_CAMERA, 0}, false, true);
    for (int axis = 0; axis < CAROM_AXIS_COUNT; axis++) {
        if (axis > 0) carom_ui_same_line(0);
        carom_app_button(app, carom_axis_names[axis], width,
                         (carom_request){CAROM_DO_AXIS, (uint64_t)axis},
                         camera->orthographic && app->axis == axis, true);
    }
}

void carom_show_view_options(carom_app *app) {
    carom_ui_caption(CAROM_INK_DIM, "Camera");
    show_camera_buttons(app);
    carom_ui_caption(CAROM_INK_DIM, "Scenery");
    carom_show_scenery_options(app);
    carom_show_layers(app);
    carom_ui_caption(CAROM_INK_DIM, "Volumes");
    carom_show_toggle(app, CAROM_SHOW_SPHERES, "Spheres", CAROM_INK_SPHERE);
    carom_show_toggle(app, CAROM_SHOW_ORIENTED_BOXES, "Oriented boxes", CAROM_INK_ORIENTED_BOX);
    carom_show_toggle(app, CAROM_SHOW_WORLD_BOXES, "World boxes", CAROM_INK_WORLD_BOX);
    carom_show_toggle(app, CAROM_SHOW_SHAPES, "True shapes", CAROM_INK_SHAPE);
    carom_show_toggle(app, CAROM_SHOW_STATIC_TREE, "Static tree", 0);
    carom_show_toggle(app, CAROM_SHOW_DYNAMIC_TREE, "Dynamic tree", 0);
    show_tree_depth(app);
    carom_ui_caption(CAROM_INK_DIM, "Motion");
    carom_show_toggle(app, CAROM_SHOW_CONTACTS, "Contacts and normals",
                      carom_event_ink(CAROM_EVENT_HIT));
    carom_show_toggle(app, CAROM_SHOW_TRIANGLES, "Touched triangles", CAROM_INK_TRIANGLE);
    carom_show_toggle(app, CAROM_SHOW_PATHS, "Path within the tick", CAROM_INK_ACCENT);
    carom_show_toggle(app, CAROM_SHOW_VELOCITIES, "Velocities", CAROM_INK_WHITE);
    carom_show_toggle(app, CAROM_SHOW_TRAILS, "Trails", 0);
    if (app->view.shows[CAROM_SHOW_TRAILS])
        carom_ui_slider("##trail", &app->view.trail_seconds, 0.5, 20, "%.1f s of trail");
    carom_ui_caption(CAROM_INK_DIM, "Script");
    carom_show_toggle(app, CAROM_SHOW_QUERIES, "Queries", 0);
    carom_show_toggle(app, CAROM_SHOW_DRAWS, "carom.draw", 0);
    carom_show_toggle(app, CAROM_SHOW_FLASHES, "Event flashes", 0);
    carom_show_toggle(app, CAROM_SHOW_NAMES, "Names", 0);
}

/// Returns true once an edit is complete.
static bool show_control(const carom_frame_param *param, carom_tuning *tuning) {
    if (param->kind == CAROM_PARAM_TEXT)
        return carom_ui_field("##text", "", tuning->text.text, sizeof tuning->text.text, 0);
    if (param->kind == CAROM_PARAM_BOOLEAN) {
        bool on = tuning->value != 0, changed = carom_ui_checkbox("##flag", &on);
        tuning->value = on;
        tuning->text = carom_format("%s", on ? "true" : "false");
        return changed;
    }
    // A default written as 3 may still want 3.5, so only a wide range keeps to whole numbers.
    bool whole = param->whole && isfinite(param->max - param->min) &&
                 param->min == floor(param->min) && param->max == floor(param->max) &&
                 param->max - param->min >= 50;
    bool done = carom_ui_slider("##number", &tuning->value, param->min, param->max,
                                whole ? "%.0f" : "%.4g");
    tuning->text = carom_format("%s", carom_number_exact(tuning->value).text);
    return done;
}

static void show_param(carom_app *app, const carom_frame_param *param) {
    carom_tuning tuning = {carom_format("%s", carom_frame_text(param->name)),
                           carom_format("%s", carom_frame_text(param->text)),
                           .value = param->value};
    bool is_tuned = strcmp(tuning.name.text, app->tuned.name.text) == 0;
    bool pending = app->requests.count > 0 || carom_player_status(&app->player).replaying;
    if (is_tuned && (app->tuned.held || (pending && !app->tuned.restore))) tuning = app->tuned;
    float right = carom_ui_room().width - 56 * app->scale;
    carom_ui_caption(CAROM_INK_TEXT, tuning.name.text);
    if (!app->player.session) {
        carom_ui_same_line(0);
        carom_line value = param->kind == CAROM_PARAM_BOOLEAN
                               ? carom_format(param->value != 0 ? "true" : "false")
                               : carom_format("%g", param->value);
        carom_ui_caption(CAROM_INK_DIM,
                         param->kind == CAROM_PARAM_TEXT ? tuning.text.text : value.text);
        return;
    }
    tuning.restore = false;
    if (param->kind != CAROM_PARAM_TEXT && param->value != param->initial) {
        carom_ui_same_line(right);
        tuning.restore = carom_ui_button("Reset", 56 * app->scale, false, true);
    }
    bool done = show_control(param, &tuning) || tuning.restore;
    tuning.held = carom_ui_editing();
    if (done || tuning.held || is_tuned) app->tuned = tuning;
    if (done) carom_app_ask(app, CAROM_DO_SET_PARAM, 0);
}

void carom_show_params(carom_app *app) {
    const carom_frame *frame = app->view.frame;
    for (size_t i = 0; i < frame->params.count; i++) {
        carom_ui_push_id((int)i);
        show_param(app, &frame->params.items[i]);
        carom_ui_pop_id();
    }
    carom_ui_space(0, 4 * app->scale);
    if (frame->params.count == 0)
        carom_ui_text(CAROM_INK_DIM,
                      "Each carom.param(name, default, { min =, max = }) in the script "
                      "gets a slider here.");
    else if (app->player.session)
        carom_ui_text(CAROM_INK_DIM,
                      "A change replays the run to this tick, and the old trail stays "
                      "as a dashed ghost. Ctrl-click a slider to type.");
}
