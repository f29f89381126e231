// The window's events: which go to the viewer's keys, which to the panels, and which to the script.
#pragma once
#include "viewer/panels/app.h"
#include <SDL_events.h>

/// All zero is empty.
typedef struct {
    SDL_Event waiting; ///< Taken from SDL's queue but left for later, unless its type is 0.
    bool just_clicked;
    bool closed;      ///< The user has closed the window.
    bool has_pointer; ///< SDL is in its relative mode.
} carom_events;

/// Takes as many events as one picture can answer, and returns whether there were any. A key may
/// run the script, and if that stalls this is called again from within.
bool carom_events_take(carom_events *events, carom_app *app, float pixel_ratio);
