// Draws a sketch with OpenGL. Its context must be current; closing that frees all that it made.
#pragma once
#include "viewer/render/sketch.h"

/// Pixels to draw into.
typedef struct {
    unsigned framebuffer, color, depth;
    int width, height, samples;
} carom_canvas;

typedef struct {
    unsigned shadow_program, solid_program, wire_program, ground_program;
    unsigned layout, empty_layout, uniforms, instances;
    unsigned shadow_map, shadow_framebuffer;
    int shadow_size;
    carom_canvas smooth; ///< Multisampled, and resolved into `stage`.
    carom_canvas stage;  ///< The last sketch, which is drawn again only if it changes.
    uint64_t digest;     ///< Of that sketch.
    bool is_smooth;
    carom_canvas canvas; ///< The whole picture.
    size_t draw_calls;   ///< In the last sketch.
} carom_renderer;

/// `frugal` makes shadows coarser, for a window with no graphics card behind it.
carom_status carom_renderer_start(carom_renderer *renderer, bool frugal, carom_error *error);
/// The part of that which compiles the shaders.
carom_status carom_programs_build(carom_renderer *renderer, carom_error *error);
/// Starts a picture of this size, with the sketch in its lens's view. The rest is drawn over that.
void carom_renderer_draw(carom_renderer *renderer, carom_sketch *sketch, int width, int height,
                         bool smooth);
/// Copies the picture to the window.
void carom_renderer_show(const carom_renderer *renderer);
/// Writes the picture as a PNG. A failure leaves any old file as it was.
carom_status carom_renderer_save(const carom_renderer *renderer, const char *path,
                                 carom_error *error);
