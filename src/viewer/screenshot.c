#include "viewer/screenshot.h"
#include "base/error.h"
#include "viewer/render/surface.h"
#include "viewer/viewer.h"

#define USUAL_WIDTH 1280
#define USUAL_HEIGHT 720
#define LIST_WIDTH 330 ///< Of the findings beside a map.

static void paint_caption(carom_rect rect, float scale, const char *caption) {
    const float most_lines = 3;
    float width = rect.width - 24 * scale;
    float height =
        fminf(carom_ui_wrapped_height(caption, width), most_lines * carom_ui_measure("").y);
    carom_rect band = {0, rect.height - height - 16 * scale, rect.width, height + 16 * scale};
    carom_paint_rect(band, carom_ink_fade(CAROM_INK_WELL, 0.9), 0);
    carom_paint_wrapped((carom_rect){12 * scale, band.y + 8 * scale, width, height}, CAROM_INK_TEXT,
                        caption);
}

/// The caption, and as many of the marks as there is room for.
static void paint_list(const carom_view *view, carom_rect rect, const char *caption) {
    float line = carom_ui_measure("").y, bottom = rect.height - line - 16;
    carom_paint_rect(rect, CAROM_INK_PANEL, 0);
    carom_rect entry = {rect.x + 12, 12, rect.width - 24, 0};
    entry.height = carom_ui_wrapped_height(caption, entry.width);
    carom_paint_wrapped(entry, CAROM_INK_WHITE, caption);
    size_t count = view->coverage->marks.count, mark = 1;
    for (; mark <= count; mark++) {
        entry.y += entry.height + 10;
        entry.height = carom_view_mark_height(view, mark, entry.width);
        if (entry.y + entry.height > bottom) break;
        carom_view_paint_mark(view, mark, entry);
    }
    if (count == 0)
        carom_paint_text((carom_xy){entry.x, entry.y + entry.height + 10}, CAROM_INK_DIM,
                         "Nothing was found.");
    if (mark <= count)
        carom_paint_text((carom_xy){entry.x, bottom + 4}, CAROM_INK_DIM,
                         carom_format("and %zu more", count - mark + 1).text);
}

/// The part of a picture that the scene has.
static carom_rect stage_of(const carom_view *view, int width, int height) {
    bool listed = carom_view_is_map(view) && width > 2 * LIST_WIDTH;
    return (carom_rect){0, 0, (float)(listed ? width - LIST_WIDTH : width), (float)height};
}

carom_status carom_screenshot_view(carom_renderer *renderer, carom_view *view, int width,
                                   int height, const char *caption, const char *path,
                                   carom_error *error) {
    carom_rect whole = {0, 0, (float)width, (float)height}, stage = stage_of(view, width, height);
    caption = carom_frame_text(caption);
    carom_view_compose(view, stage);
    carom_ui_begin(width, height, 0);
    carom_ui_panel_begin("picture", whole, CAROM_PANEL_CLEAR);
    carom_view_annotate(view);
    if (carom_view_is_map(view)) {
        carom_view_paint_legend(view, "");
        paint_list(view, (carom_rect){stage.width, 0, whole.width - stage.width, whole.height},
                   caption);
    } else if (*caption) {
        paint_caption(whole, view->sketch.scale, caption);
    }
    carom_ui_panel_end();
    carom_renderer_draw(renderer, &view->sketch, width, height, true);
    carom_ui_end();
    return carom_renderer_save(renderer, path, error);
}

/// `history` may be NULL.
static void aim(carom_view *view, carom_history *history, const carom_picture_options *options,
                carom_rect stage) {
    const carom_frame_note *failure = carom_failure_in(view->frame);
    carom_camera_look_along(&view->camera, options->direction);
    if (view->mark) {
        const carom_coverage_mark *mark = &view->coverage->marks.items[view->mark - 1];
        carom_frame_blame blame = {.a = mark->recording ? mark->actor : 0};
        carom_view_focus(view, history, blame, &mark->position, stage, 0);
    } else if (view->coverage) {
        carom_view_fit_map(view, stage);
    } else if (!carom_is_zero(options->direction)) {
        carom_view_fit(view, stage);
        view->camera.steered = true;
    } else if (failure && history &&
               *carom_frame_text(carom_history_summarize(history).info.test)) {
        carom_view_focus(view, history, failure->blame, NULL, stage, 0);
    }
}

static carom_status shoot(carom_view *view, carom_history *history,
                          const carom_picture_options *given, const char *path,
                          carom_error *error) {
    carom_picture_options options = given ? *given : (carom_picture_options){0};
    int width = options.width > 0 ? options.width : USUAL_WIDTH;
    int height = options.height > 0 ? options.height : USUAL_HEIGHT;
    view->all_names = options.all_names;
    view->coverage = options.coverage;
    view->mark = options.coverage ? options.mark : 0;
    aim(view, history, &options, stage_of(view, width, height));
    if (history) carom_view_recall(view, history, NULL);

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

carom_status carom_viewer_check_drawing(carom_error *error) {
    carom_surface surface;
    CAROM_TRY(carom_surface_open_hidden(&surface, 1, 1, error));
    carom_surface_close(&surface);
    return CAROM_OK;
}

carom_status carom_viewer_screenshot(const carom_frame *frame, const carom_picture_options *options,
                                     const char *path, carom_error *error) {
    carom_view view = carom_view_default(1);
    view.frame = frame;
    carom_recent_take(&view.recent, frame);
    carom_status status = shoot(&view, NULL, options, path, error);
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
        view.camera.follow = view.frame->camera.follow; // For its trail.
        status = shoot(&view, history, options, path, error);
    }
    carom_view_release(&view);
    carom_cursor_destroy(cursor);
    return status;
}
