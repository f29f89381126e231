// Where the panels go: the stage, with a side panel to its right and the timeline and logs below.
#include "viewer/panels/app.h"

#define TIMELINE_HEIGHT 72 ///< This and the rest are in the layout's units.
#define LEAST_SIDE 240
#define LEAST_STAGE 160
#define GRIP 5

void carom_app_button(carom_app *app, const char *label, float width, carom_request request,
                      bool lit, bool enabled) {
    if (carom_ui_button(label, width * app->scale, lit, enabled))
        carom_app_ask(app, request.action, request.number);
    const carom_binding *binding = carom_binding_for(request);
    if (binding)
        carom_ui_tip(
            carom_format("%s    %s", binding->help, carom_key_label(binding->key).text).text);
}

/// Shows an edge that can be dragged, and returns how far it was, in the layout's units.
static carom_xy drag_edge(const carom_app *app, carom_rect edge) {
    carom_pointer pointer = carom_ui_area("edge", edge);
    if (pointer.hovered || pointer.held) carom_paint_rect(edge, CAROM_INK_CHOSEN, 0);
    return (carom_xy){pointer.moved.x / app->scale, pointer.moved.y / app->scale};
}

static void show_side(carom_app *app, carom_rect rect) {
    static const char *const tabs[] = {"Findings", "Actors", "View", "Tune"};
    static void (*const pages[])(carom_app *) = {carom_show_findings, carom_show_actors,
                                                 carom_show_view_options, carom_show_params};
    carom_ui_panel_begin("side", rect, CAROM_PANEL_PLAIN);
    int first = app->view.coverage ? 0 : 1;
    int tab = first + carom_ui_tabs("tabs", tabs + first, (int)CAROM_COUNT_OF(tabs) - first);
    bool inspecting = app->view.selected[0] != 0;
    carom_ui_scroll_begin(
        tabs[tab], inspecting ? rect.height * (pages[tab] == carom_show_actors ? 0.26F : 0.5F) : 0);
    pages[tab](app);
    carom_ui_scroll_end();
    if (inspecting) {
        carom_paint_rect(carom_ui_space(0, app->scale), CAROM_INK_HOVER, 0);
        carom_ui_scroll_begin("inspector", 0);
        carom_show_inspector(app);
        carom_ui_scroll_end();
    }
    carom_paint_rect((carom_rect){rect.x, rect.y, app->scale, rect.height}, CAROM_INK_CONTROL, 0);
    app->side_width -=
        drag_edge(app, (carom_rect){rect.x, rect.y, GRIP * app->scale, rect.height}).x;
    carom_ui_panel_end();
}

static void show_bottom(carom_app *app, carom_rect rect) {
    static const char *const tabs[] = {"Events", "Output", "Plots", "Stats"};
    static void (*const pages[])(carom_app *) = {carom_show_events, carom_show_output,
                                                 carom_show_plots, carom_show_stats};
    carom_ui_panel_begin("bottom", rect, CAROM_PANEL_PLAIN);
    carom_show_timeline(app);
    pages[carom_ui_tabs("tabs", tabs, CAROM_COUNT_OF(tabs))](app);
    carom_paint_rect((carom_rect){rect.x, rect.y, rect.width, app->scale}, CAROM_INK_CONTROL, 0);
    app->bottom_height -=
        drag_edge(app, (carom_rect){rect.x, rect.y, rect.width, GRIP * app->scale}).y;
    carom_ui_panel_end();
}

void carom_app_show(carom_app *app, float width, float height) {
    float scale = app->scale;
    app->side_width = fmaxf(fminf(app->side_width, width / scale - LEAST_STAGE), LEAST_SIDE);
    app->bottom_height =
        fmaxf(fminf(app->bottom_height, height / scale - LEAST_STAGE), TIMELINE_HEIGHT);
    float side = app->hide_panels ? 0 : roundf(app->side_width * scale);
    float bottom = app->hide_panels ? 0 : roundf(app->bottom_height * scale);
    app->stage = (carom_rect){0, 0, fmaxf(width - side, 1), fmaxf(height - bottom, 1)};

    carom_show_stage(app);
    if (!app->hide_panels) {
        show_side(app, (carom_rect){width - side, 0, side, height});
        show_bottom(app, (carom_rect){0, height - bottom, width - side, bottom});
    }
    carom_show_messages(app);
}
