// The window's loop: take events, play, and draw when something has changed.
#include "base/error.h"
#include "platform/clock.h"
#include "platform/folder.h"
#include "platform/interrupt.h"
#include "viewer/events.h"
#include "viewer/render/surface.h"
#include "viewer/screenshot.h"
#include "viewer/viewer.h"
#include <SDL.h>

#define REPLAY_SECONDS 0.05  ///< Spent on a reload between two pictures.
#define JOURNAL_SECONDS 0.02 ///< Spent on indexing the history, likewise.
#define IDLE_MILLISECONDS 15 ///< Between looks for a saved file.
#define REST_SECONDS 0.4     ///< With no change for this long, the picture is at rest.
#define SETTLING_PICTURES 3  ///< ImGui needs this many after a change to come to rest.

struct carom_viewer {
    carom_surface surface;
    carom_renderer renderer;
    carom_app app;
    carom_viewer_options options;
    int pictures_owed;
    double drawn; ///< When the last picture was, by `carom_now`; 0 before the first.
    carom_events events;
    carom_line title;
    uint64_t seen_tick, seen_generation; ///< As of the last picture.
    carom_run_state seen_state;
    carom_line seen_error;
};

static void take_events(carom_viewer *self) {
    if (carom_events_take(&self->events, &self->app, self->surface.pixel_ratio))
        self->pictures_owed = SETTLING_PICTURES;
}

/// Such as "door.lua - paused at tick 42 - door - carom".
static void set_title(carom_viewer *self) {
    const carom_app *app = &self->app;
    const carom_player *player = &app->player;
    carom_session_status status = carom_player_status(player);
    const char *script = self->options.script;
    if (!script) script = carom_frame_text(carom_player_summary(player).info.script);
    carom_line title = carom_format("%s", carom_path_name(script));
    if (app->stall.active)
        title = carom_format("%s - busy", title.text);
    else if (status.replaying || status.error)
        title = carom_format("%s - %s", title.text, status.replaying ? "replaying" : "error");
    if (player->paused)
        title = carom_format("%s - paused at tick %" PRIu64, title.text, player->tick);
    for (int i = 0; i < 2 && app->view.selected[i]; i++)
        title = carom_format("%s%s%s", title.text, i == 0 ? " - " : ", ",
                             carom_name_of(player->frame, app->view.selected[i]).text);
    title = carom_format("%s - carom", title.text);
    if (strcmp(title.text, self->title.text) != 0)
        SDL_SetWindowTitle(self->surface.window, title.text);
    self->title = title;
}

static void draw(carom_viewer *self, bool at_rest) {
    carom_surface *surface = &self->surface;
    if (self->drawn == 0) SDL_ShowWindow(surface->window);
    carom_surface_measure(surface);
    if (surface->width < 1 || surface->height < 1) return;
    carom_ui_begin(surface->width, surface->height, (float)(carom_now() - self->drawn));
    carom_app_show(&self->app, (float)surface->width, (float)surface->height);
    // Without a graphics card, smooth edges wait until nothing is moving.
    carom_renderer_draw(&self->renderer, &self->app.view.sketch, surface->width, surface->height,
                        !surface->software || at_rest);
    self->app.draw_calls = self->renderer.draw_calls;
    carom_ui_end();
    carom_renderer_show(&self->renderer);
    SDL_GL_SwapWindow(surface->window);
    set_title(self);
    self->drawn = carom_now();
}

/// Returns false if the picture is up to date.
static bool draw_if_due(carom_viewer *self) {
    bool at_rest = self->pictures_owed == 0 && carom_now() - self->drawn > REST_SECONDS;
    if (self->pictures_owed == 0 && (!at_rest || self->renderer.is_smooth)) return false;
    self->pictures_owed -= !at_rest;
    draw(self, at_rest);
    return true;
}

static bool update_journal(carom_app *app) {
    return app->player.history &&
           carom_journal_update(&app->journal, app->player.history, &app->filter, JOURNAL_SECONDS);
}

const char *carom_viewer_wait(void *viewer, const char *where, int seconds) {
    carom_viewer *self = viewer;
    carom_app *app = &self->app;
    // The line is shown afresh once a second, which leaves time to read it.
    bool is_news = seconds != app->stall.seconds;
    if (app->stall.seconds == 0) self->pictures_owed = SETTLING_PICTURES;
    if (is_news) app->stall = (carom_stall){.seconds = seconds, .where = carom_format("%s", where)};
    app->stall.active = true;
    app->stall.stopped = false;
    carom_app_sync(app); // A test that steps the world itself has added to the history.
    take_events(self);
    // Indexing and drawing each tick that the script adds would leave it next to no time.
    if (is_news || self->pictures_owed > 0) update_journal(app);
    if (!draw_if_due(self) && is_news) draw(self, self->renderer.is_smooth);
    if (carom_app_answer(app)) self->pictures_owed = SETTLING_PICTURES;
    app->stall.active = false;
    if (self->events.closed) return "the window was closed";
    return app->stall.stopped ? "you stopped it" : NULL;
}

/// Returns whether there is anything new to see.
static bool advance(carom_viewer *self, double seconds) {
    carom_app *app = &self->app;
    carom_player *player = &app->player;
    bool changed = carom_app_answer(app);
    if (player->session) carom_session_update(player->session, REPLAY_SECONDS);
    carom_app_sync(app);
    bool was_paused = player->paused;
    carom_player_play(player, seconds, app->pause_on_match ? &app->filter : NULL);
    bool stalled = app->stall.seconds > 0;
    if (stalled && player->session && carom_run_error(carom_session_run(player->session))) {
        player->tick = UINT64_MAX; // The error is there, however many ticks the script stepped.
        carom_player_settle(player);
    }
    app->view.frame = player->frame;
    changed |= carom_app_fly(app, seconds);
    changed |= update_journal(app) || stalled;
    app->stall.seconds = 0;
    if (*app->notice.text && carom_now() > app->notice_until) {
        app->notice = (carom_line){0};
        changed = true;
    }

    carom_session_status status = carom_player_status(player);
    carom_line error = carom_format("%s", carom_frame_text(status.error));
    changed |= status.replaying || was_paused != player->paused ||
               player->tick != self->seen_tick || status.generation != self->seen_generation ||
               strcmp(error.text, self->seen_error.text) != 0;
    if (player->session) {
        carom_run_state state = carom_run_state_of(carom_session_run(player->session));
        changed |= state != self->seen_state;
        self->seen_state = state;
    }
    self->seen_tick = player->tick;
    self->seen_generation = status.generation;
    self->seen_error = error;
    return changed;
}

/// A run that fails, or a test that ends, stays to be looked at unless the ticks were limited.
static bool is_over(const carom_viewer *self) {
    carom_session *session = self->app.player.session;
    if (self->events.closed || carom_interrupted()) return true;
    if (!session) return false;
    const carom_run *run = carom_session_run(session);
    carom_run_state state = carom_run_state_of(run);
    if (self->options.limited &&
        (state != CAROM_RUN_PLAYING || carom_run_tick(run) >= self->options.ticks))
        return true;
    return state == CAROM_RUN_ENDED && !carom_session_run_def(session)->test;
}

static void loop(carom_viewer *self) {
    carom_app_sync(&self->app);
    draw(self, false); // The first picture is slow, and that time must not count as play.
    self->pictures_owed = SETTLING_PICTURES;
    for (double before = carom_now(); !is_over(self);) {
        take_events(self);
        double now = carom_now();
        if (advance(self, now - before))
            self->pictures_owed = self->app.player.paused ? SETTLING_PICTURES : 2;
        before = now;
        if (!draw_if_due(self))
            SDL_WaitEventTimeout(NULL, self->app.player.paused ? IDLE_MILLISECONDS : 2);
    }
}

static carom_status take_screenshot(carom_viewer *self, carom_error *error) {
    carom_app *app = &self->app;
    if (app->player.history) carom_view_recall(&app->view, app->player.history, app->player.ghost);
    return carom_screenshot_view(&self->renderer, &app->view, self->surface.width,
                                 self->surface.height, NULL, self->options.screenshot, error);
}

static carom_status show(carom_viewer *self, carom_player player, carom_error *error) {
    carom_app *app = &self->app;
    player.speed = app->player.speed;
    player.paused = app->player.paused;
    player.tick = self->options.tick;
    player.stop_at = self->options.limited ? self->options.ticks : UINT64_MAX;
    app->player = player;
    loop(self);
    bool may_write = !player.session || carom_run_may_write(carom_session_run(player.session));
    carom_status status =
        self->options.screenshot && may_write ? take_screenshot(self, error) : CAROM_OK;
    carom_app_forget_history(app);
    carom_player_release(&app->player);
    carom_history_destroy(app->finding);
    app->finding = NULL;
    return status;
}

carom_status carom_viewer_run(carom_viewer *viewer, carom_session *session, carom_error *error) {
    return show(viewer, (carom_player){.session = session, .at_head = true}, error);
}

carom_status carom_viewer_replay(carom_viewer *viewer, carom_history *history, carom_error *error) {
    return show(viewer, (carom_player){.history = history, .ghost = viewer->options.rival}, error);
}

carom_status carom_viewer_open(const carom_viewer_options *options, carom_viewer **viewer,
                               carom_error *error) {
    carom_viewer *self = carom_allocate(NULL, 1, sizeof *self);
    if (!self) return CAROM_FAIL_MEMORY(error);
    carom_status status = carom_surface_open_window(&self->surface, error);
    if (status == CAROM_OK)
        status = carom_renderer_start(&self->renderer, self->surface.software, error);
    if (status != CAROM_OK) {
        carom_viewer_close(self);
        return status;
    }
    self->options = *options;
    carom_app *app = &self->app;
    app->player = (carom_player){.speed = 1, .paused = options->paused};
    app->scale = self->surface.scale;
    app->view = carom_view_default(app->scale);
    app->view.coverage = options->coverage;
    app->view.rival = options->rival ? carom_frame_text(options->rival_name) : NULL;
    app->view.selected[0] = options->actor;
    app->wants_map_fitted = options->coverage != NULL;
    app->wants_focus = options->actor != 0;
    app->side_width = 300;
    app->bottom_height = 236;
    *viewer = self;
    return CAROM_OK;
}

void carom_viewer_close(carom_viewer *viewer) {
    carom_app *app = &viewer->app;
    carom_view_release(&app->view);
    carom_journal_clear(&app->journal);
    CAROM_RELEASE(NULL, &app->requests);
    CAROM_RELEASE(NULL, &app->listed);
    carom_map_clear(&app->unfolded);
    if (viewer->surface.window) carom_surface_close(&viewer->surface);
    carom_free(NULL, viewer);
}
