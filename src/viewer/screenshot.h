// A picture of a view alone, with none of the window's panels.
#pragma once
#include "viewer/render/renderer.h"
#include "viewer/scene/view.h"

/// Needs a surface to be open. `caption` may be NULL.
carom_status carom_screenshot_view(carom_renderer *renderer, carom_view *view, int width,
                                   int height, const char *caption, const char *path,
                                   carom_error *error);
