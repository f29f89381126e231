// Dear ImGui, as much of it as the viewer uses, for C. Sizes are in the pixels of the picture.
//
// A `label` or `id` is ours, and ImGui reads "##" in it. A `text` may be the user's, and shows as
// it is.
#pragma once
#include "viewer/ui/theme.h"
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef union SDL_Event SDL_Event;

typedef struct {
    float x, y;
} carom_xy;

typedef struct {
    float x, y, width, height;
} carom_rect;

typedef enum {
    CAROM_PANEL_PLAIN,    ///< Opaque, and it does not scroll.
    CAROM_PANEL_CLEAR,    ///< Unseen, and behind the rest: for painting over the scene.
    CAROM_PANEL_FLOATING, ///< In front of the rest. A height of 0 fits what it holds.
} carom_panel_kind;

/// What the mouse is doing to an area. Buttons are bits: left, right, middle.
typedef struct {
    bool hovered;
    unsigned held;  ///< Pressed in the area, and still down.
    bool dragging;  ///< The left has moved too far, while down, to be a click.
    bool clicked;   ///< The left was let go without a drag.
    bool extending; ///< Shift or Ctrl is down.
    carom_xy at, moved;
    float wheel;
} carom_pointer;

/// Needs a current OpenGL context. False if ImGui cannot use it.
bool carom_ui_create(float scale);
void carom_ui_destroy(void);
/// `pixel_ratio` is the pixels in one of the window's units.
void carom_ui_take_event(const SDL_Event *event, float pixel_ratio);
/// Whether a text field has the keyboard.
bool carom_ui_typing(void);
void carom_ui_begin(int width, int height, float seconds);
/// Draws all that was asked for since `carom_ui_begin`.
void carom_ui_end(void);

void carom_ui_panel_begin(const char *id, carom_rect rect, carom_panel_kind kind);
void carom_ui_panel_end(void);
/// A part of a panel that scrolls. A height of 0 takes the rest.
void carom_ui_scroll_begin(const char *id, float height);
void carom_ui_scroll_end(void);
/// Shows a row of tabs, and returns the one chosen.
int carom_ui_tabs(const char *id, const char *const *labels, int count);
void carom_ui_push_id(int id);
void carom_ui_pop_id(void);

/// What is left of the panel, from where the next item would go.
carom_rect carom_ui_room(void);
/// Takes up the next item's place, to paint in. A width of 0 takes the rest.
carom_rect carom_ui_space(float width, float height);
/// Puts the next item beside the last, or at `x` from the panel's edge if that is not 0.
void carom_ui_same_line(float x);
/// Wraps at the panel's edge.
void carom_ui_text(carom_ink ink, const char *text);
/// One line, level with the controls beside it.
void carom_ui_caption(carom_ink ink, const char *text);
/// Explains the last item while the mouse rests on it.
void carom_ui_tip(const char *text);

/// A width of 0 fits the label.
bool carom_ui_button(const char *label, float width, bool lit, bool enabled);
bool carom_ui_checkbox(const char *label, bool *value);
/// Each of these returns true once an edit is complete. A width of 0 takes the rest.
bool carom_ui_field(const char *id, const char *hint, char *text, size_t size, float width);
/// With a limit that is not finite, the value is dragged instead of slid.
bool carom_ui_slider(const char *id, double *value, double least, double most, const char *format);
/// Whether the last item is being edited.
bool carom_ui_editing(void);
/// Makes a rectangle answer the mouse.
carom_pointer carom_ui_area(const char *id, carom_rect rect);

/// Fills the rest of a scrolling part with rows, calling `row` only for those in sight. It brings
/// the row `reveal` into sight, unless that is SIZE_MAX.
void carom_ui_rows(size_t count, size_t reveal, void (*row)(void *context, size_t index),
                   void *context);
/// Takes up a row that can be clicked, to paint in. A height of 0 is that of a line of text.
bool carom_ui_row(bool chosen, float height, carom_rect *rect);
/// Whether the mouse is on the last item.
bool carom_ui_hovered(void);
carom_xy carom_ui_mouse(void);
/// Whether Shift or Ctrl is down.
bool carom_ui_extending(void);

carom_xy carom_ui_measure(const char *text);
void carom_paint_text(carom_xy at, carom_ink ink, const char *text);
/// The height of a text that wraps at `width`.
float carom_ui_wrapped_height(const char *text, float width);
/// It wraps at the width of `cell`, and is cut off at its bottom.
void carom_paint_wrapped(carom_rect cell, carom_ink ink, const char *text);
/// One line, cut off at the edge of `cell`.
void carom_paint_cell(carom_rect cell, carom_ink ink, const char *text);
void carom_paint_rect(carom_rect rect, carom_ink ink, float rounding);
void carom_paint_line(carom_xy from, carom_xy to, carom_ink ink, float width);
/// A regular polygon, or with 0 sides a circle. A line `width` of 0 fills it.
void carom_paint_ring(carom_xy center, float radius, int sides, carom_ink ink, float width);

#ifdef __cplusplus
}
#endif
