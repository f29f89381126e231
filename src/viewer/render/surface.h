// Somewhere to draw: an OpenGL 3.3 context, in a window or with none. One exists at a time.
#pragma once
#include "carom/base.h"

typedef struct SDL_Window SDL_Window;

typedef struct {
    SDL_Window *window;
    void *context;
    bool has_ui;
    bool software;     ///< OpenGL is rendered in software, so pixels are costly.
    int width, height; ///< Pixels.
    float pixel_ratio; ///< Pixels in one of the window's units.
    float scale;       ///< Pixels in one of the layout's units.
} carom_surface;

/// A window, of a size that suits the display. It is hidden until `SDL_ShowWindow`.
carom_status carom_surface_open_window(carom_surface *surface, carom_error *error);
/// Needs no display.
carom_status carom_surface_open_hidden(carom_surface *surface, int width, int height,
                                       carom_error *error);
void carom_surface_close(carom_surface *surface);
/// Reads the window's size again.
void carom_surface_measure(carom_surface *surface);
