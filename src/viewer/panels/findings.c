// What exploring found: the list, and playing one of its entries in place of the map.
#include "viewer/panels/app.h"

#define WATCHING_PITCH 0.7
#define WATCHING_SIZES 7 ///< The camera keeps this many of its sizes from the actor.

static void switch_history(carom_app *app, carom_history *finding) {
    carom_player *player = &app->player;
    if (!app->finding) app->level = player->history;
    carom_app_forget_history(app);
    carom_player_release(player);
    carom_history_destroy(app->finding);
    app->finding = finding;
    player->history = finding ? finding : app->level;
    player->tick = 0;
    player->paused = !finding;
    app->has_shown_failure = true; // The camera is to stay with the actor.
    carom_app_sync(app);
}

static void watch(carom_view *view, const carom_coverage_mark *mark) {
    const carom_frame_actor *actor =
        mark->recording ? carom_frame_find(view->frame, mark->actor) : NULL;
    carom_camera *camera = &view->camera;
    *camera = carom_camera_default();
    camera->steered = true;
    camera->wished = view->frame->camera;
    camera->target = mark->position;
    camera->pitch = view->coverage->side_on ? 0.15 : WATCHING_PITCH;
    if (view->coverage->side_on) camera->yaw = 0;
    if (!actor) return;
    carom_bounds extent = carom_actor_extent(actor);
    double size = carom_distance(extent.min, extent.max);
    if (size > 0) camera->distance = WATCHING_SIZES * size;
    camera->follow = actor->motion.id;
}

void carom_app_play_finding(carom_app *app, size_t mark) {
    carom_view *view = &app->view;
    const carom_coverage_mark *chosen = mark ? &view->coverage->marks.items[mark - 1] : NULL;
    carom_history *recording = NULL;
    carom_error error;
    if (chosen && chosen->recording &&
        carom_history_open(chosen->recording, &recording, &error) != CAROM_OK) {
        carom_app_notify(app, carom_format("%s", error.message));
        return;
    }
    switch_history(app, recording);
    carom_app_select(app, 0, false);
    view->mark = mark;
    app->flying = false;
    app->wants_map_fitted = !chosen;
    if (chosen) watch(view, chosen);
}

void carom_show_findings(carom_app *app) {
    carom_view *view = &app->view;
    carom_app_button(app, "Back to the map", 130, (carom_request){CAROM_DO_FINDING, 0}, false,
                     view->mark != 0);
    carom_ui_same_line(0);
    carom_ui_checkbox("Overlay", &view->shows[CAROM_SHOW_MAP]);
    carom_ui_text(CAROM_INK_DIM, view->coverage->marks.count > 0
                                     ? "Click one, here or on the map, to play it."
                                     : "Nothing was found.");
    carom_ui_scroll_begin("marks", 0);
    for (size_t mark = 1; mark <= view->coverage->marks.count; mark++) {
        carom_rect entry;
        carom_ui_push_id((int)mark);
        if (carom_ui_row(mark == view->mark,
                         carom_view_mark_height(view, mark, carom_ui_room().width), &entry))
            carom_app_ask(app, CAROM_DO_FINDING, mark);
        carom_ui_pop_id();
        carom_view_paint_mark(view, mark, entry);
    }
    carom_ui_scroll_end();
}
