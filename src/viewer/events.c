#include "viewer/events.h"

static void give_key_to_script(carom_app *app, const SDL_KeyboardEvent *event) {
    if (!app->player.session || event->repeat) return;
    // A US keyboard lacks the key beside the left shift of most others.
    SDL_Scancode key = event->keysym.scancode;
    carom_line name =
        carom_format("%s", key == SDL_SCANCODE_NONUSBACKSLASH ? "#" : SDL_GetScancodeName(key));
    carom_session_key(app->player.session, SDL_strlwr(name.text), event->type == SDL_KEYDOWN);
}

static void take_key(carom_app *app, const SDL_KeyboardEvent *event) {
    bool down = event->type == SDL_KEYDOWN;
    int32_t key = (int32_t)event->keysym.scancode;
    if (down && carom_ui_typing() && (key < SDL_SCANCODE_F1 || key > SDL_SCANCODE_F12)) return;
    const carom_binding *binding = carom_bindings;
    while (binding->key && binding->key != key) binding++;
    if (binding->key && down && (binding->repeats || !event->repeat))
        carom_app_ask(app, binding->request.action, binding->request.number);
    bool shared = key == SDL_SCANCODE_ESCAPE && !(down && app->stall.active);
    if (!binding->key || shared) give_key_to_script(app, event);
    // At once, so that a key for the script that follows a step comes after that step.
    carom_app_answer(app);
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
        carom_ui_take_event(&event, pixel_ratio);
        if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) take_key(app, &event.key);
    }
    return any;
}
