#include "viewer/events.h"

/// As scripts name it.
static carom_line name_of_key(SDL_Scancode key) {
    // A US keyboard lacks the key beside the left shift of most others.
    carom_line name =
        carom_format("%s", key == SDL_SCANCODE_NONUSBACKSLASH ? "#" : SDL_GetScancodeName(key));
    SDL_strlwr(name.text);
    return name;
}

static void give_key_to_script(carom_app *app, const SDL_KeyboardEvent *event) {
    if (app->player.session && !event->repeat)
        carom_session_key(app->player.session, name_of_key(event->keysym.scancode).text,
                          event->type == SDL_KEYDOWN);
}

/// The viewer's use for a key, or NULL.
static const carom_binding *binding_of(const carom_app *app, SDL_Scancode key) {
    const carom_binding *binding = carom_bindings;
    while (binding->key && binding->key != (int32_t)key) binding++;
    const carom_session *session = app->player.session;
    bool yielded = binding->yields && session &&
                   carom_run_uses_key(carom_session_run(session), name_of_key(key).text);
    return binding->key && !yielded ? binding : NULL;
}

static void take_key(carom_app *app, const SDL_KeyboardEvent *event) {
    bool down = event->type == SDL_KEYDOWN;
    int32_t key = (int32_t)event->keysym.scancode;
    if (down && carom_ui_typing() && (key < SDL_SCANCODE_F1 || key > SDL_SCANCODE_F12)) return;
    if (down && key == SDL_SCANCODE_ESCAPE && app->pointer_owner == CAROM_POINTER_TAKEN) {
        app->pointer_owner = CAROM_POINTER_FREED;
        return;
    }
    // The script still hears of a release, since it may have had the press.
    if (carom_app_fly_key(app, key, down) && down) return;
    const carom_binding *binding = binding_of(app, event->keysym.scancode);
    if (binding && down && (binding->repeats || !event->repeat))
        carom_app_ask(app, binding->request.action, binding->request.number);
    bool shared = key == SDL_SCANCODE_ESCAPE && !(down && app->stall.active);
    if (!binding || binding->yields || shared) give_key_to_script(app, event);
    // At once, so that a key for the script that follows a step comes after that step.
    carom_app_answer(app);
}

static void give_button_to_script(carom_app *app, unsigned button, bool down) {
    carom_session_key(app->player.session, carom_format("mouse%u", button).text, down);
}

/// Returns true if the event is the script's alone.
static bool give_mouse_to_script(carom_app *app, const SDL_Event *event) {
    bool taken = app->pointer_owner == CAROM_POINTER_TAKEN;
    bool shared = app->pointer_owner == CAROM_POINTER_SHARED && app->over_scene;
    switch (event->type) {
    case SDL_MOUSEMOTION:
        if ((taken || shared) && carom_app_offers_pointer(app))
            carom_session_mouse(app->player.session, event->motion.xrel, event->motion.yrel);
        return taken;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (taken) give_button_to_script(app, event->button.button, event->button.state);
        return taken;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_LEAVE) app->over_scene = false;
        if (taken && event->window.event == SDL_WINDOWEVENT_FOCUS_LOST)
            app->pointer_owner = CAROM_POINTER_FREED;
        return false;
    default: return taken && event->type == SDL_MOUSEWHEEL;
    }
}

/// Takes the pointer from the desktop, or gives it back, as the app now calls for.
static void settle_pointer(carom_events *events, carom_app *app) {
    if (app->pointer_owner == CAROM_POINTER_TAKEN && !carom_app_offers_pointer(app))
        app->pointer_owner = CAROM_POINTER_FREED;
    bool taken = app->pointer_owner == CAROM_POINTER_TAKEN;
    if (taken == events->has_pointer) return;
    events->has_pointer = taken;
    SDL_SetRelativeMouseMode(taken ? SDL_TRUE : SDL_FALSE);
    for (unsigned button = SDL_BUTTON_LEFT; !taken && button <= SDL_BUTTON_RIGHT; button++)
        give_button_to_script(app, button, false);
}

/// ImGui sees one state of the mouse and keys for each picture, so these events each get their own.
static bool needs_own_picture(const SDL_Event *event) {
    if (event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEBUTTONUP) return true;
    // In a text field: any key but a printable one, which comes as a text event.
    bool is_key = event->type == SDL_KEYDOWN || event->type == SDL_KEYUP;
    return is_key && carom_ui_typing() &&
           (event->key.keysym.sym < SDLK_SPACE || event->key.keysym.sym >= SDLK_DELETE ||
            event->key.keysym.mod & KMOD_CTRL);
}

static bool has_event(carom_events *events) {
    // SDL may write to the event even when it has none to give.
    if (!events->waiting.type && !SDL_PollEvent(&events->waiting)) events->waiting.type = 0;
    return events->waiting.type != 0;
}

bool carom_events_take(carom_events *events, carom_app *app, float pixel_ratio) {
    settle_pointer(events, app);
    // A click on a text field takes the keyboard only in the picture after.
    if (events->just_clicked) {
        events->just_clicked = false;
        return false;
    }
    bool any = false;
    for (bool alone = false; !alone && has_event(events); any = true) {
        SDL_Event event = events->waiting;
        alone = needs_own_picture(&event);
        if (alone && any) break;
        events->waiting.type = 0;
        events->closed |= event.type == SDL_QUIT;
        events->just_clicked = event.type == SDL_MOUSEBUTTONUP;
        if (!give_mouse_to_script(app, &event)) carom_ui_take_event(&event, pixel_ratio);
        if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) take_key(app, &event.key);
        settle_pointer(events, app);
    }
    return any;
}
