// Opening up a level: hiding actors, the section plane, and what the scenery is coloured by.
#include "math/linear.h"
#include "viewer/panels/app.h"

static double along(carom_vec v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

/// The least and the most that the section plane may be at.
static void find_range(const carom_view *view, double *least, double *most) {
    carom_bounds all = carom_frame_extent(view->frame);
    bool any = all.min.x <= all.max.x;
    *least = any ? along(all.min, view->section.axis) : 0;
    *most = any ? along(all.max, view->section.axis) : 1;
}

/// Just past the selected or followed actor, or else through the middle; open toward the eye.
static void place_section(carom_view *view) {
    carom_section *section = &view->section;
    const carom_frame_actor *actor =
        carom_frame_find(view->frame, view->selected[0] ? view->selected[0] : view->camera.follow);
    double least = 0, most = 0;
    find_range(view, &least, &most);
    section->flipped = section->axis != 1 && along(view->sketch.lens.forward, section->axis) > 0;
    section->at = (least + most) / 2;
    if (actor) {
        carom_bounds extent = carom_actor_extent(actor);
        section->at = along(carom_bounds_center(extent), section->axis);
        if (!carom_actor_is_scenery(actor))
            section->at +=
                (section->flipped ? -0.6 : 0.6) * along(carom_bounds_size(extent), section->axis);
    }
    // Off the round numbers that floors lie at, where it would flicker through them.
    section->at = floor(section->at * 100) / 100 + 0.005;
    view->shows[CAROM_SHOW_SECTION] = true;
}

static void move_section(carom_view *view, double way) {
    if (!view->shows[CAROM_SHOW_SECTION]) {
        place_section(view);
        return;
    }
    double least = 0, most = 0;
    find_range(view, &least, &most);
    double step = pow(2, floor(log2(fmin(view->camera.distance / 16, (most - least) / 12 + 1e-3))));
    double at = view->section.at + way * step;
    if (way > 0 ? at < most + step : at > least - step) view->section.at = at;
}

static void hide_selection(carom_app *app, bool isolate) {
    carom_view *view = &app->view;
    if (isolate && view->hiding.isolated.count > 0) {
        carom_map_clear(&view->hiding.isolated);
        return;
    }
    if (!view->selected[0]) carom_app_notify(app, carom_format("Select an actor first"));
    for (int i = 0; i < 2 && view->selected[i]; i++)
        carom_groups_toggle(isolate ? &view->hiding.isolated : &view->hiding.hidden,
                            carom_group_of_actor(view->selected[i]));
    if (!isolate) carom_app_select(app, 0, false);
}

void carom_app_change_scenery(carom_app *app, carom_action action) {
    carom_view *view = &app->view;
    if (action == CAROM_DO_HIDE || action == CAROM_DO_ISOLATE)
        hide_selection(app, action == CAROM_DO_ISOLATE);
    else if (action == CAROM_DO_SHOW_ALL)
        carom_hiding_clear(&view->hiding);
    else if (action == CAROM_DO_NEXT_COLORING)
        view->coloring = (carom_coloring)((view->coloring + 1) % CAROM_COLORING_COUNT);
    else if (action == CAROM_DO_SECTION && view->shows[CAROM_SHOW_SECTION])
        view->shows[CAROM_SHOW_SECTION] = false;
    else
        move_section(view, action == CAROM_DO_RAISE_SECTION ? 1 : -1);
}

static void show_section(carom_app *app, float width) {
    static const char *const axes[] = {"X", "Y", "Z"};
    carom_view *view = &app->view;
    if (carom_show_toggle(app, CAROM_SHOW_SECTION, "Section plane", 0) &&
        view->shows[CAROM_SHOW_SECTION])
        place_section(view);
    if (!view->shows[CAROM_SHOW_SECTION]) return;
    for (int axis = 0; axis < 3; axis++) {
        if (carom_ui_button(axes[axis], width, view->section.axis == axis, true)) {
            view->section.axis = axis;
            place_section(view);
        }
        carom_ui_same_line(0);
    }
    if (carom_ui_button("Flip", width, view->section.flipped, true))
        view->section.flipped = !view->section.flipped;
    double least = 0, most = 0;
    find_range(view, &least, &most);
    carom_ui_slider("##section", &view->section.at, least, most, "%.2f m");
}

void carom_show_group_buttons(carom_app *app, carom_group group) {
    carom_map *const sets[] = {&app->view.hiding.hidden, &app->view.hiding.isolated};
    static const char *const labels[] = {"Hide", "Isolate"};
    float width = 60 * app->scale;
    carom_ui_same_line(0);
    carom_rect room = carom_ui_room();
    carom_ui_space(fmaxf(room.width - 2 * width - 12 * app->scale, 1), 1);
    for (int i = 0; i < 2; i++) {
        carom_ui_same_line(0);
        if (carom_ui_button(labels[i], width, carom_groups_have(sets[i], group), true))
            carom_groups_toggle(sets[i], group);
    }
}

void carom_show_layers(carom_app *app) {
    const carom_frame *frame = app->view.frame;
    if (frame->layers.count > 1) carom_ui_caption(CAROM_INK_DIM, "Layers");
    for (uint32_t layer = 0; frame->layers.count > 1 && layer < frame->layers.count; layer++) {
        const char *name = carom_frame_layer_name(frame, layer);
        carom_ui_push_id((int)layer);
        carom_ui_caption(CAROM_INK_TEXT, carom_format("%s", name).text);
        carom_show_group_buttons(app, carom_group_of_layer(name));
        carom_ui_pop_id();
    }
}

void carom_show_scenery_options(carom_app *app) {
    static const char *const colorings[CAROM_COLORING_COUNT] = {"Looks", "Slopes", "Materials"};
    float room = carom_ui_room().width, gap = 6 * app->scale;
    for (carom_coloring coloring = 0; coloring < CAROM_COLORING_COUNT; coloring++) {
        if (coloring > 0) carom_ui_same_line(0);
        if (carom_ui_button(colorings[coloring], (room - 2 * gap) / 3,
                            app->view.coloring == coloring, true))
            app->view.coloring = coloring;
    }
    carom_show_toggle(app, CAROM_SHOW_CUTAWAY, "Cut away what is in the way", 0);
    show_section(app, (room - 3 * gap) / 4);
    carom_show_toggle(app, CAROM_SHOW_INSIDES, "No backs of triangles", 0);
}
