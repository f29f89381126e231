// The keys that move a flying camera.
#include "math/linear.h"
#include "viewer/panels/app.h"
#include "viewer/scene/sight.h"
#include <SDL_keyboard.h>

#define PACE 0.9        ///< In a second it goes this share of the way to what it looks at.
#define HASTE 4         ///< Times as fast with Shift.
#define NEAREST_FOCUS 6 ///< Metres. It slows no further than for something this near.

static const struct {
    SDL_Scancode key;
    carom_vec way;
} keys[] = {{SDL_SCANCODE_W, {0, 0, 1}}, {SDL_SCANCODE_S, {0, 0, -1}},
            {SDL_SCANCODE_D, {1, 0, 0}}, {SDL_SCANCODE_A, {-1, 0, 0}},
            {SDL_SCANCODE_E, {0, 1, 0}}, {SDL_SCANCODE_Q, {0, -1, 0}}};

bool carom_app_fly_key(carom_app *app, int32_t key, bool down) {
    for (unsigned i = 0; i < CAROM_COUNT_OF(keys); i++) {
        if ((int32_t)keys[i].key != key) continue;
        app->fly_keys = (app->fly_keys & ~(1U << i)) | (unsigned)(down && app->flying) << i;
        return app->flying;
    }
    return false;
}

/// The distance to the target sets the pace, the grid and the shadows, so it eases toward that of
/// what lies ahead: fast over a town, and slow in a room.
static void refocus(carom_app *app, double seconds) {
    carom_camera *camera = &app->view.camera;
    carom_seen ahead =
        carom_view_surface_at(&app->view, (carom_xy){app->stage.width / 2, app->stage.height / 2});
    if (!ahead.actor) return;
    double wanted = fmax(ahead.distance, fmin(camera->distance, NEAREST_FOCUS));
    double share = fmin(seconds * (wanted < camera->distance ? 6 : 1), 1);
    carom_camera_refocus(camera, camera->distance * pow(wanted / camera->distance, share));
}

bool carom_app_fly(carom_app *app, double seconds) {
    const double longest_step = 0.2;
    carom_vec way = {0};
    for (unsigned i = 0; app->flying && i < CAROM_COUNT_OF(keys); i++)
        if (app->fly_keys >> i & 1) way = carom_add(way, keys[i].way);
    if (carom_is_zero(way)) return false;
    seconds = fmin(seconds, longest_step);
    double pace = SDL_GetModState() & KMOD_SHIFT ? PACE * HASTE : PACE;
    app->view.camera.orthographic = false;
    carom_camera_travel(&app->view.camera, carom_scale(carom_normalized(way), pace * seconds));
    refocus(app, seconds);
    return true;
}
