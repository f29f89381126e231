#include "viewer/screenshot.h"
#include "base/error.h"
#include "viewer/render/surface.h"
#include "viewer/viewer.h"

#define USUAL_WIDTH 1280
#define USUAL_HEIGHT 720

static void paint_caption(carom_rect rect, float scale, const char *caption) {
    float height = carom_ui_measure(caption).y + 16 * scale;
    carom_rect band = {0, rect.height - height, rect.width, height};
    carom_paint_rect(band, carom_ink_fade(CAROM_INK_WELL, 0.8), 0);
    carom_paint_text((carom_xy){12 * scale, band.y + 8 * scale}, CAROM_INK_TEXT, caption);
}

carom_status carom_screenshot_view(carom_renderer *renderer, carom_view *view, int width,
                                   int height, const char *caption, const char *path,
                                   carom_error *error) {
    carom_rect rect = {0, 0, (float)width, (float)height};
    carom_view_compose(view, rect);
    carom_ui_begin(width, height, 0);
    carom_ui_panel_begin("picture", rect, CAROM_PANEL_CLEAR);
    carom_view_annotate(view);
    if (caption && *caption) paint_caption(rect, view->sketch.scale, caption);
    carom_ui_panel_end();
    carom_renderer_draw(renderer, &view->sketch, width, height, true);
    carom_ui_end();
    return carom_renderer_save(renderer, path, error);
}

static carom_status shoot(carom_view *view, const carom_picture_options *given, const char *path,
                          carom_error *error) {
    carom_picture_options options = given ? *given : (carom_picture_options){0};
    int width = options.width > 0 ? options.width : USUAL_WIDTH;
    int height = options.height > 0 ? options.height : USUAL_HEIGHT;
    view->all_names = options.all_names;
    carom_camera_look_along(&view->camera, options.direction);
    if (!carom_is_zero(options.direction)) {
        carom_view_fit(view, (carom_rect){0, 0, (float)width, (float)height});
        view->camera.steered = true;
    }

    carom_surface surface;
    carom_renderer renderer;
    CAROM_TRY(carom_surface_open_hidden(&surface, width, height, error));
    carom_status status = carom_renderer_start(&renderer, false, error);
    if (status == CAROM_OK)
        status =
            carom_screenshot_view(&renderer, view, width, height, options.caption, path, error);
    carom_surface_close(&surface);
    return status;
}

carom_status carom_viewer_screenshot(const carom_frame *frame, const carom_picture_options *options,
                                     const char *path, carom_error *error) {
    carom_view view = carom_view_default(1);
    view.frame = frame;
    carom_recent_take(&view.recent, frame);
    carom_status status = shoot(&view, options, path, error);
    carom_view_release(&view);
    return status;
}

carom_status carom_viewer_screenshot_tick(carom_history *history, uint64_t tick,
                                          const carom_picture_options *options, const char *path,
                                          carom_error *error) {
    carom_cursor *cursor = carom_cursor_create(history);
    if (!cursor) return CAROM_FAIL_MEMORY(error);
    if (tick == CAROM_LAST_TICK) tick = carom_history_summarize(history).last;
    carom_view view = carom_view_default(1);
    carom_status status = carom_cursor_seek(cursor, tick, &view.frame, error);
    if (status == CAROM_OK) {
        carom_view_recall(&view, history, NULL);
        status = shoot(&view, options, path, error);
    }
    carom_view_release(&view);
    carom_cursor_destroy(cursor);
    return status;
}
