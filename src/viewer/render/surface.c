#include "viewer/render/surface.h"
#include "base/error.h"
#include "platform/leaks.h"
#include "viewer/ui/ui.h"
#include <SDL.h>
#include <glad/gl.h>
#include <string.h>

#define WINDOW_WIDTH 1280
#define WINDOW_HEIGHT 800

static bool is_set(const char *name) {
    const char *value = SDL_getenv(name);
    return value && *value;
}

static bool is_linux(void) {
    return strcmp(SDL_GetPlatform(), "Linux") == 0;
}

/// Elsewhere than on Linux, no variable says.
static bool may_have_display(void) {
    return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY") || !is_linux();
}

/// NULL leaves the choice to SDL, which would try Wayland, and complain, even where there is none.
static const char *display_driver(void) {
    return is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("SDL_VIDEODRIVER") &&
                   is_linux()
               ? "x11"
               : NULL;
}

static int ignore_x_error(void *display, void *event) {
    (void)display, (void)event;
    return 0;
}

/// Xlib ends the program at an error, and a missing OpenGL driver causes one. With this handler
/// in its place, the call that SDL made just fails.
static void survive_x_errors(void) {
    void *xlib = is_set("DISPLAY") ? SDL_LoadObject("libX11.so.6") : NULL;
    void *(*set_handler)(int (*)(void *, void *)) = NULL;
    void *symbol = xlib ? SDL_LoadFunction(xlib, "XSetErrorHandler") : NULL;
    memcpy(&set_handler, &symbol, sizeof symbol);
    if (set_handler) set_handler(ignore_x_error);
}

static bool start_video(const char *driver) {
    survive_x_errors();
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint("SDL_WINDOWS_DPI_SCALING", "1"); // By name, since SDL before 2.24 lacks it.
    carom_leaks_excuse(true);
    bool started = SDL_VideoInit(driver) == 0;
    carom_leaks_excuse(false);
    return started;
}

static void stop_video(void) {
    SDL_VideoQuit();
    SDL_Quit();
}

/// An X server with no other client resets when one leaves, and turns away the next meanwhile. So
/// this keeps a connection that it has, and otherwise tries more than once.
static bool reach_display(void) {
    const Uint32 pause_milliseconds = 100;
    for (int tries = 1; !SDL_GetCurrentVideoDriver() && !start_video(display_driver()); tries++) {
        if (tries == 3) return false;
        SDL_Delay(pause_milliseconds);
    }
    return true;
}

/// Whether a window could be seen. If so, it keeps the connection for the window that follows.
static bool has_display(void) {
    if (!may_have_display()) return false;
    // With no display to reach, SDL falls back on a driver that shows nothing.
    const char *driver = reach_display() ? SDL_GetCurrentVideoDriver() : "dummy";
    bool shows = strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0;
    if (!shows) stop_video();
    return shows;
}

/// CAROM_SCALE if that is a number above 0, and otherwise what the display's density calls for.
static float display_scale(void) {
    const float usual_dpi = 96;
    float dpi = usual_dpi;
    double asked = is_set("CAROM_SCALE") ? SDL_atof(SDL_getenv("CAROM_SCALE")) : 0;
    if (asked > 0) return (float)SDL_clamp(asked, 0.75, 4);
    if (SDL_GetDisplayDPI(0, NULL, &dpi, NULL) != 0) return 1;
    return SDL_clamp(floorf(dpi / usual_dpi * 2 + 0.25F) / 2, 1, 3);
}

static GLADapiproc find_function(const char *name) {
    return (GLADapiproc)SDL_GL_GetProcAddress(name);
}

static bool make_context(carom_surface *surface, int width, int height, Uint32 flags) {
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    carom_leaks_excuse(true);
    surface->window = SDL_CreateWindow("carom", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                       width, height, SDL_WINDOW_OPENGL | flags);
    if (surface->window) surface->context = SDL_GL_CreateContext(surface->window);
    carom_leaks_excuse(false);
    if (!surface->context || !gladLoadGL(find_function) || !GLAD_GL_VERSION_3_3) return false;
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    surface->software = renderer && (strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe"));
    return true;
}

static carom_status finish_opening(carom_surface *surface, bool has_context, carom_error *error) {
    surface->has_ui = has_context && carom_ui_create(surface->scale);
    if (surface->has_ui) return CAROM_OK;
    carom_error_set(error, CAROM_INVALID, "OpenGL 3.3 is not available (%s); %s",
                    has_context ? "libGL did not load" : SDL_GetError(),
                    is_linux() ? "on Debian or Ubuntu, install libgl1, libegl1 and libgl1-mesa-dri"
                               : "install the graphics card's driver");
    carom_surface_close(surface);
    return CAROM_INVALID;
}

static bool make_window(carom_surface *surface) {
    // Elsewhere than on X11 the system scales a window, and its pixel ratio tells by how much.
    bool unscaled = strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0 || is_set("CAROM_SCALE");
    float scale = unscaled ? display_scale() : 1;
    SDL_Rect room = {.w = WINDOW_WIDTH, .h = WINDOW_HEIGHT};
    SDL_GetDisplayUsableBounds(0, &room);
    if (!make_context(surface, SDL_min((int)(WINDOW_WIDTH * scale), room.w),
                      SDL_min((int)(WINDOW_HEIGHT * scale), room.h),
                      SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN))
        return false;
    SDL_SetWindowMinimumSize(surface->window, WINDOW_WIDTH / 2, WINDOW_HEIGHT / 2);
    SDL_GL_SetSwapInterval(1);
    carom_surface_measure(surface);
    surface->scale = scale * surface->pixel_ratio;
    return true;
}

carom_status carom_surface_open_window(carom_surface *surface, carom_error *error) {
    *surface = (carom_surface){0};
    if (!has_display()) return CAROM_FAIL(error, CAROM_INVALID, "no display");
    return finish_opening(surface, make_window(surface), error);
}

carom_status carom_surface_open_hidden(carom_surface *surface, int width, int height,
                                       carom_error *error) {
    const carom_surface blank = {.width = width, .height = height, .pixel_ratio = 1, .scale = 1};
    *surface = blank;
    bool made = start_video("offscreen") && make_context(surface, 1, 1, SDL_WINDOW_HIDDEN);
    // That driver needs EGL. Where there is none, a display may still give a hidden window.
    if (!made && may_have_display()) {
        carom_surface_close(surface);
        *surface = blank;
        made = reach_display() && make_context(surface, 1, 1, SDL_WINDOW_HIDDEN);
    }
    return finish_opening(surface, made, error);
}

void carom_surface_close(carom_surface *surface) {
    carom_leaks_pin_libraries();
    if (surface->has_ui) carom_ui_destroy();
    if (surface->context) SDL_GL_DeleteContext(surface->context);
    if (surface->window) SDL_DestroyWindow(surface->window);
    stop_video();
    *surface = (carom_surface){0};
}

void carom_surface_measure(carom_surface *surface) {
    int units = 1;
    SDL_GetWindowSize(surface->window, &units, NULL);
    SDL_GL_GetDrawableSize(surface->window, &surface->width, &surface->height);
    surface->pixel_ratio = (float)surface->width / (float)SDL_max(units, 1);
}
