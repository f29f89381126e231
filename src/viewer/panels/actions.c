// What each key and button does.
#include "platform/clock.h"
#include "viewer/panels/app.h"
#include "viewer/playback/test_writer.h"
#include "viewer/scene/sight.h"
#include <SDL_keyboard.h>

#define NOTICE_SECONDS 3
#define SLOWEST (1.0 / 32)
#define FASTEST 8.0

const carom_binding carom_bindings[] = {
    {SDL_SCANCODE_F5, {CAROM_DO_PLAY, 0}, "Play or pause", .repeats = false},
    {SDL_SCANCODE_PERIOD, {CAROM_DO_STEP, 0}, "Next tick", .repeats = true},
    {SDL_SCANCODE_COMMA, {CAROM_DO_STEP_BACK, 0}, "Previous tick", .repeats = true},
    {SDL_SCANCODE_RIGHTBRACKET, {CAROM_DO_NEXT_EVENT, 0}, "Next event", .repeats = true},
    {SDL_SCANCODE_LEFTBRACKET, {CAROM_DO_PREVIOUS_EVENT, 0}, "Previous event", .repeats = true},
    {SDL_SCANCODE_HOME, {CAROM_DO_FIRST, 0}, "First tick", .repeats = false},
    {SDL_SCANCODE_END, {CAROM_DO_LAST, 0}, "Last tick", .repeats = false},
    {SDL_SCANCODE_MINUS, {CAROM_DO_SLOWER, 0}, "Slower", .repeats = false},
    {SDL_SCANCODE_EQUALS, {CAROM_DO_FASTER, 0}, "Faster", .repeats = false},
    {SDL_SCANCODE_F9,
     {CAROM_DO_CARRY_ON, 0},
     "Carry on from here, with new input",
     .repeats = false},
    {SDL_SCANCODE_F12, {CAROM_DO_SAVE_TEST, 0}, "Save the play so far as a test", .repeats = false},
    {SDL_SCANCODE_SLASH, {CAROM_DO_FIT, 0}, "Frame the selection, or everything", .repeats = false},
    {SDL_SCANCODE_BACKSLASH, {CAROM_DO_FOLLOW, 0}, "Follow the selected actor", .repeats = false},
    {SDL_SCANCODE_SEMICOLON,
     {CAROM_DO_NEXT_AXIS, 0},
     "Front, side and top views",
     .repeats = false},
    {SDL_SCANCODE_APOSTROPHE,
     {CAROM_DO_FLY, 0},
     "Fly, with W A S D Q E; or orbit",
     .repeats = false},
    {SDL_SCANCODE_GRAVE,
     {CAROM_DO_RESET_CAMERA, 0},
     "Give the camera back to the script",
     .repeats = false},
    {SDL_SCANCODE_H, {CAROM_DO_HIDE, 0}, "Hide the selection", .yields = true},
    {SDL_SCANCODE_I, {CAROM_DO_ISOLATE, 0}, "Isolate the selection", .yields = true},
    {SDL_SCANCODE_U, {CAROM_DO_SHOW_ALL, 0}, "Show all again", .yields = true},
    {SDL_SCANCODE_C,
     {CAROM_DO_TOGGLE, CAROM_SHOW_CUTAWAY},
     "Cut away what hides the actor followed",
     .yields = true},
    {SDL_SCANCODE_X, {CAROM_DO_SECTION, 0}, "Section plane", .yields = true},
    {SDL_SCANCODE_PAGEUP, {CAROM_DO_RAISE_SECTION, 0}, "Raise the section plane", true, true},
    {SDL_SCANCODE_PAGEDOWN, {CAROM_DO_LOWER_SECTION, 0}, "Lower the section plane", true, true},
    {SDL_SCANCODE_V,
     {CAROM_DO_NEXT_COLORING, 0},
     "Colour by looks, slope or material",
     .yields = true},
    {SDL_SCANCODE_T, {CAROM_DO_TOGGLE, CAROM_SHOW_TRIANGLES}, "Touched triangles", .yields = true},
    {SDL_SCANCODE_F2, {CAROM_DO_TOGGLE, CAROM_SHOW_SPHERES}, "Spheres", .repeats = false},
    {SDL_SCANCODE_F3,
     {CAROM_DO_TOGGLE, CAROM_SHOW_ORIENTED_BOXES},
     "Oriented boxes",
     .repeats = false},
    {SDL_SCANCODE_F4, {CAROM_DO_TOGGLE, CAROM_SHOW_WORLD_BOXES}, "World boxes", .repeats = false},
    {SDL_SCANCODE_F6, {CAROM_DO_TOGGLE, CAROM_SHOW_STATIC_TREE}, "Static tree", .repeats = false},
    {SDL_SCANCODE_F7, {CAROM_DO_TOGGLE, CAROM_SHOW_DYNAMIC_TREE}, "Dynamic tree", .repeats = false},
    {SDL_SCANCODE_F8, {CAROM_DO_TOGGLE, CAROM_SHOW_SHAPES}, "True shapes", .repeats = false},
    {SDL_SCANCODE_F10, {CAROM_DO_TOGGLE, CAROM_SHOW_QUERIES}, "Queries", .repeats = false},
    {SDL_SCANCODE_F11, {CAROM_DO_PANELS, 0}, "Show or hide the panels", .repeats = false},
    {SDL_SCANCODE_F1, {CAROM_DO_HELP, 0}, "This list", .repeats = false},
    {SDL_SCANCODE_ESCAPE,
     {CAROM_DO_DISMISS, 0},
     "Close this, stop a script or replay, deselect",
     .repeats = false},
    {0},
};

const char *const carom_axis_names[CAROM_AXIS_COUNT] = {"Front", "Side", "Top"};

const carom_binding *carom_binding_for(carom_request request) {
    for (const carom_binding *binding = carom_bindings; binding->key; binding++)
        if (binding->request.action == request.action && binding->request.number == request.number)
            return binding;
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): along one row of keys.
carom_line carom_key_label(int32_t key) {
    if (key == SDL_SCANCODE_ESCAPE) return carom_format("Esc");
    const char *label = SDL_GetKeyName(SDL_GetKeyFromScancode((SDL_Scancode)key));
    if (*label) return carom_format("%s", label);
    // SDL has no name for a dead key, such as the ^ of AZERTY, so it goes by the key on its left.
    static const int32_t before[SDL_SCANCODE_SLASH + 1] = {
        [SDL_SCANCODE_MINUS] = SDL_SCANCODE_0,
        [SDL_SCANCODE_EQUALS] = SDL_SCANCODE_MINUS,
        [SDL_SCANCODE_LEFTBRACKET] = SDL_SCANCODE_P,
        [SDL_SCANCODE_RIGHTBRACKET] = SDL_SCANCODE_LEFTBRACKET,
        [SDL_SCANCODE_SEMICOLON] = SDL_SCANCODE_L,
        [SDL_SCANCODE_APOSTROPHE] = SDL_SCANCODE_SEMICOLON,
        [SDL_SCANCODE_BACKSLASH] = SDL_SCANCODE_APOSTROPHE,
        [SDL_SCANCODE_COMMA] = SDL_SCANCODE_M,
        [SDL_SCANCODE_PERIOD] = SDL_SCANCODE_COMMA,
        [SDL_SCANCODE_SLASH] = SDL_SCANCODE_PERIOD};
    if (key == SDL_SCANCODE_GRAVE) return carom_format("Above Tab");
    if (key > SDL_SCANCODE_SLASH || !before[key]) return carom_format("?");
    return carom_format("After %s", carom_key_label(before[key]).text);
}

void carom_app_ask(carom_app *app, carom_action action, uint64_t number) {
    (void)CAROM_APPEND(NULL, &app->requests, (carom_request){action, number});
}

void carom_app_notify(carom_app *app, carom_line notice) {
    app->notice = notice;
    app->notice_until = carom_now() + NOTICE_SECONDS;
}

void carom_app_select(carom_app *app, uint64_t id, bool second) {
    uint64_t *selected = app->view.selected;
    app->view.reveals = false;
    if (second && selected[0]) {
        selected[1] = id == selected[0] || id == selected[1] ? 0 : id;
    } else {
        selected[0] = id;
        selected[1] = 0;
    }
}

bool carom_app_offers_pointer(const carom_app *app) {
    const carom_player *player = &app->player;
    const carom_session *session = player->session;
    return session && !carom_session_run_def(session)->test && player->frame->input.uses_mouse &&
           player->at_head && !player->paused && !carom_player_status(player).error &&
           !app->flying && !app->help && !app->stall.active;
}

void carom_app_forget_history(carom_app *app) {
    carom_recent_clear(&app->view.recent);
    carom_recent_clear(&app->view.ghost);
    carom_journal_clear(&app->journal);
    carom_sight_forget(&app->view, false);
    app->revealed_event = app->revealed_line = 0;
    app->view.blame = (carom_frame_blame){0};
    app->has_shown_failure = false;
}

void carom_app_sync(carom_app *app) {
    if (carom_player_adopt(&app->player)) {
        carom_app_forget_history(app);
        if (carom_player_status(&app->player).cause == CAROM_CAUSE_SAVE)
            carom_app_notify(app, carom_format("Reloaded"));
    }
    carom_player_settle(&app->player);
    app->view.frame = app->player.frame;
}

static void seek(carom_app *app, uint64_t tick) {
    app->player.paused = true;
    app->player.tick = tick;
}

static void seek_event(carom_app *app, bool forward) {
    carom_player *player = &app->player;
    if (!player->history) return;
    carom_journal_update(&app->journal, player->history, &app->filter, 1);
    uint64_t tick = carom_journal_next_mark(&app->journal, player->tick, forward);
    if (tick == player->tick)
        carom_app_notify(app, carom_format("No %s event", forward ? "later" : "earlier"));
    seek(app, tick);
}

static void play(carom_app *app) {
    carom_player *player = &app->player;
    player->paused = !player->paused;
    if (!player->paused && !player->session && player->at_head) player->tick = 0;
}

static void carry_on(carom_app *app) {
    carom_player *player = &app->player;
    if (!player->session) return;
    carom_session_rewind(player->session, player->tick);
    player->paused = false;
}

static void save_test(carom_app *app) {
    if (!app->player.history) return;
    carom_error error;
    carom_test_path saved;
    bool done =
        carom_write_play_as_test(app->player.history, app->player.tick, &saved, &error) == CAROM_OK;
    (void)fprintf(stderr, done ? "saved %s\n" : "carom: %s\n", done ? saved.text : error.message);
    carom_app_notify(app,
                     carom_format(done ? "Saved %s" : "%s", done ? saved.text : error.message));
}

static void set_param(carom_app *app) {
    if (!app->player.session) return;
    carom_session_set_param(app->player.session, app->tuned.name.text,
                            app->tuned.restore ? NULL : app->tuned.text.text);
    app->view.shows[CAROM_SHOW_TRAILS] = true;
}

static void look_along_axis(carom_app *app, int axis) {
    static const carom_vec directions[CAROM_AXIS_COUNT] = {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}};
    carom_camera *camera = &app->view.camera;
    app->axis = axis;
    carom_camera_look_along(camera, directions[axis]);
    camera->orthographic = camera->steered = true;
}

static void dismiss(carom_app *app) {
    if (app->help)
        app->help = false;
    else if (app->stall.active)
        app->stall.stopped = true;
    else if (carom_player_status(&app->player).replaying)
        carom_session_cut_short(app->player.session);
    else if (app->view.mark)
        carom_app_play_finding(app, 0);
    else
        carom_app_select(app, 0, false);
}

static void answer(carom_app *app, carom_request request) {
    carom_player *player = &app->player;
    carom_camera *camera = &app->view.camera;
    uint64_t selected = app->view.selected[0];
    switch (request.action) {
    case CAROM_DO_PLAY: play(app); break;
    case CAROM_DO_STEP:
        player->paused = true;
        carom_player_step(player);
        break;
    case CAROM_DO_STEP_BACK: seek(app, player->tick > 0 ? player->tick - 1 : 0); break;
    case CAROM_DO_NEXT_EVENT: seek_event(app, true); break;
    case CAROM_DO_PREVIOUS_EVENT: seek_event(app, false); break;
    case CAROM_DO_FIRST: seek(app, 0); break;
    case CAROM_DO_LAST: seek(app, UINT64_MAX); break;
    case CAROM_DO_SEEK: seek(app, request.number); break;
    case CAROM_DO_SLOWER: player->speed = fmax(player->speed / 2, SLOWEST); break;
    case CAROM_DO_FASTER: player->speed = fmin(player->speed * 2, FASTEST); break;
    case CAROM_DO_CARRY_ON: carry_on(app); break;
    case CAROM_DO_SAVE_TEST: save_test(app); break;
    case CAROM_DO_SET_PARAM: set_param(app); break;
    case CAROM_DO_HELP: app->help = !app->help; break;
    case CAROM_DO_PANELS: app->hide_panels = !app->hide_panels; break;
    case CAROM_DO_DISMISS: dismiss(app); break;
    case CAROM_DO_CUT_SHORT: carom_session_cut_short(player->session); break;
    case CAROM_DO_STOP_SCRIPT: app->stall.stopped = true; break;
    case CAROM_DO_TOGGLE: app->view.shows[request.number] = !app->view.shows[request.number]; break;
    case CAROM_DO_HIDE:
    case CAROM_DO_ISOLATE:
    case CAROM_DO_SHOW_ALL:
    case CAROM_DO_SECTION:
    case CAROM_DO_RAISE_SECTION:
    case CAROM_DO_LOWER_SECTION:
    case CAROM_DO_NEXT_COLORING: carom_app_change_scenery(app, request.action); break;
    case CAROM_DO_FINDING: carom_app_play_finding(app, (size_t)request.number); break;
    case CAROM_DO_FIT:
        app->view.reveals = selected != 0;
        carom_view_fit(&app->view, app->stage);
        if (camera->follow != selected) camera->follow = 0;
        camera->steered = true;
        break;
    case CAROM_DO_FOLLOW:
        camera->follow = camera->follow == selected ? 0 : selected;
        app->view.reveals = false;
        camera->steered = true;
        break;
    case CAROM_DO_NEXT_AXIS:
        look_along_axis(app, camera->orthographic ? (app->axis + 1) % CAROM_AXIS_COUNT : 0);
        break;
    case CAROM_DO_AXIS: look_along_axis(app, (int)request.number); break;
    case CAROM_DO_FLY:
        app->flying = !app->flying;
        if (app->flying && app->view.wearer)
            carom_camera_refocus(camera, app->view.sketch.lens.reach);
        if (app->flying)
            carom_app_notify(
                app, carom_format("Flying: W A S D, Q down, E up, Shift for speed; drag to look"));
        break;
    case CAROM_DO_RESET_CAMERA:
        *camera = carom_camera_default();
        app->view.framed = app->view.reveals = app->flying = false;
        app->wants_map_fitted = carom_view_is_map(&app->view);
        break;
    }
}

bool carom_app_answer(carom_app *app) {
    bool any = app->requests.count > 0;
    // Each leaves the list first: if it runs a script that stalls, this is called again within it.
    while (app->requests.count > 0) {
        carom_request first = app->requests.items[0];
        CAROM_DROP_FIRST(&app->requests, 1);
        answer(app, first);
        carom_app_sync(app);
    }
    return any;
}
