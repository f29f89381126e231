// What floats over the scene: errors, a busy script, a reload's progress, notices and the keys.
#include "platform/file.h"
#include "viewer/panels/app.h"
#include <SDL_scancode.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DETAIL_LINES 4
#define MOST_QUOTED_BYTES ((size_t)16 << 20) ///< Of a file that a line is quoted from.

/// The line that a text starting with "file:line:" names, if the script was let read that file.
static carom_line read_named_line(const carom_session *session, const char *place) {
    carom_line path = carom_format("%.*s", (int)strcspn(place, ":"), place), line = {0};
    const char *colon = strchr(place, ':');
    long wanted = colon ? strtol(colon + 1, NULL, 10) : 0;
    if (wanted < 1 || !session || !carom_session_has_read(session, path.text)) return line;
    carom_buffer file = {0};
    const char *start = carom_file_read(path.text, MOST_QUOTED_BYTES, &file) ? NULL : file.bytes;
    for (long number = 1; start && number < wanted; number++)
        if ((start = strchr(start, '\n'))) start++;
    if (start && *start) {
        start += strspn(start, " \t");
        line = carom_format("%ld    %.*s", wanted, (int)strcspn(start, "\r\n"), start);
    }
    carom_buffer_free(&file);
    return line;
}

static void quote_line(carom_app *app, const char *error) {
    carom_line place = carom_format("%s", error);
    if (strcmp(place.text, app->quoted_place.text) != 0)
        app->quoted_line = read_named_line(app->player.session, error);
    app->quoted_place = place;
    if (!*app->quoted_line.text) return;
    carom_rect box = carom_ui_space(0, carom_ui_measure("").y + 10 * app->scale);
    carom_paint_rect(box, CAROM_INK_WELL, 4 * app->scale);
    carom_paint_cell((carom_rect){box.x + 8 * app->scale, box.y + 5 * app->scale,
                                  box.width - 16 * app->scale, box.height},
                     CAROM_INK_WARNING, app->quoted_line.text);
}

static carom_rect centered(const carom_app *app, float width, float top) {
    width = fminf(width * app->scale, app->stage.width - 24 * app->scale);
    return (carom_rect){floorf((app->stage.width - width) / 2), floorf(top), width, 0};
}

/// The lines that follow the first, up to a traceback and as far as they leave the scene in sight.
static void show_details(const char *error) {
    const char *start = error + strcspn(error, "\n"), *end = start;
    for (int count = 0; *end && count < MOST_DETAIL_LINES; count++) {
        if (strncmp(end + 1, "stack traceback", strlen("stack traceback")) == 0) break;
        end += 1 + strcspn(end + 1, "\n");
    }
    char text[1024];
    if (end == start) return;
    (void)snprintf(text, sizeof text, "%.*s", (int)(end - start - 1), start + 1);
    carom_ui_text(CAROM_INK_DIM, text);
}

static void show_error(carom_app *app, const char *title, const char *error) {
    char text[1024];
    (void)snprintf(text, sizeof text, "%.*s", (int)strcspn(error, "\n"), error);
    carom_ui_panel_begin("error", centered(app, 620, 12 * app->scale), CAROM_PANEL_FLOATING);
    carom_ui_text(CAROM_INK_FAILURE, title);
    carom_ui_text(CAROM_INK_TEXT, text);
    quote_line(app, error);
    show_details(error);
    carom_ui_panel_end();
}

static void show_stall(carom_app *app) {
    const char *where = app->stall.where.text;
    carom_rect rect = centered(app, 620, 12 * app->scale);
    carom_ui_panel_begin("stall", rect, CAROM_PANEL_FLOATING);
    carom_ui_caption(
        CAROM_INK_WARNING,
        carom_format("The script has run for %d s without a break", app->stall.seconds).text);
    carom_ui_same_line(rect.width - 110 * app->scale);
    carom_app_button(app, "Stop it   Esc", 100, (carom_request){CAROM_DO_STOP_SCRIPT, 0}, false,
                     true);
    const char *colon = strrchr(where, ':');
    if (colon) {
        carom_ui_text(CAROM_INK_TEXT,
                      carom_format("It is at %.*s", (int)(colon - where), where).text);
        quote_line(app, where);
    }
    carom_ui_panel_end();
}

static void show_any_error(carom_app *app) {
    const carom_player *player = &app->player;
    const char *error = carom_player_status(player).error;
    bool is_own = error && error == carom_run_error(carom_session_run(player->session));
    const char *test = carom_frame_text(carom_player_summary(player).info.test);
    carom_line failed =
        *test ? carom_format("✗  Test failed: %s", test) : carom_format("✗  The script failed");
    if (error && !is_own) {
        show_error(app, "✗  Reload failed; the old run stays", error);
        return;
    }
    if (player->trouble.status != CAROM_OK) {
        show_error(app, "✗  This tick cannot be shown", player->trouble.message);
        return;
    }
    if (!player->at_head) error = NULL;
    const carom_frame_note *failure = carom_failure_in(player->frame);
    if (!error && failure) error = carom_frame_text(failure->text);
    if (error)
        show_error(app, failed.text, error);
    else
        app->quoted_place = (carom_line){0};
}

static void show_progress(carom_app *app, carom_session_status status) {
    float scale = app->scale;
    carom_ui_panel_begin("progress", centered(app, 400, app->stage.height - 100 * scale),
                         CAROM_PANEL_FLOATING);
    carom_ui_caption(CAROM_INK_TEXT, carom_format("Replaying: tick %" PRIu64 " of %" PRIu64,
                                                  status.replayed, status.target)
                                         .text);
    carom_ui_same_line(300 * scale);
    carom_app_button(app, "Stop here", 90, (carom_request){CAROM_DO_CUT_SHORT, 0}, false, true);
    carom_rect bar = carom_ui_space(0, 6 * scale);
    carom_paint_rect(bar, CAROM_INK_WELL, 3 * scale);
    bar.width *= (float)((double)status.replayed / fmax((double)status.target, 1));
    carom_paint_rect(bar, CAROM_INK_ACCENT, 3 * scale);
    carom_ui_panel_end();
}

static void show_notice(const carom_app *app, carom_ink ink, const char *text) {
    float width = carom_ui_measure(text).x / app->scale + 22;
    carom_ui_panel_begin("notice", centered(app, width, app->stage.height - 76 * app->scale),
                         CAROM_PANEL_FLOATING);
    carom_ui_text(ink, text);
    carom_ui_panel_end();
}

static void show_any_notice(carom_app *app) {
    const carom_player *player = &app->player;
    carom_session_status status = carom_player_status(player);
    carom_history_summary held = carom_player_summary(player);
    bool ended = player->session &&
                 carom_run_state_of(carom_session_run(player->session)) == CAROM_RUN_ENDED;
    if (status.replaying && !app->stall.active)
        show_progress(app, status);
    else if (*app->notice.text)
        show_notice(app, CAROM_INK_TEXT, app->notice.text);
    else if (status.unwritten)
        show_notice(app, CAROM_INK_FAILURE, status.unwritten);
    else if (app->journal.trouble.status != CAROM_OK)
        show_notice(app, CAROM_INK_FAILURE, app->journal.trouble.message);
    else if (ended && player->at_head)
        show_notice(app, CAROM_INK_SHAPE, "✓  The test passed");
    else if (held.cut_off && player->at_head)
        show_notice(app, CAROM_INK_WARNING, "The recording is cut off here");
}

static void paint_key(const carom_app *app, carom_rect sheet, size_t place, size_t rows,
                      const char *name, const char *help) {
    size_t column = place / rows;
    float step = sheet.height / (float)rows, indent = 96 * app->scale;
    carom_xy at = {sheet.x + (float)column * sheet.width / 2,
                   sheet.y + (float)(place % rows) * step};
    carom_xy size = carom_ui_measure(name);
    float width = fmaxf(size.x + 10 * app->scale, 22 * app->scale);
    carom_paint_rect((carom_rect){at.x, at.y - 2 * app->scale, width, size.y + 4 * app->scale},
                     CAROM_INK_HOVER, 4 * app->scale);
    carom_paint_text((carom_xy){floorf(at.x + (width - size.x) / 2), at.y}, CAROM_INK_WHITE, name);
    carom_paint_cell((carom_rect){at.x + indent, at.y, sheet.width / 2 - indent, step},
                     CAROM_INK_TEXT, help);
}

static void show_keys(carom_app *app) {
    static const char *const mouse[][2] = {
        {"Click", "Select; again, for what is behind"},
        {"Shift-click", "Select a second actor, to see why"},
        {"Drag", "Orbit; when flying, look round"},
        {"Right-drag", "Pan"},
        {"Wheel", "Zoom; when flying, go forward"},
    };
    size_t keys = 0;
    while (carom_bindings[keys].key) keys++;
    size_t rows = (keys + CAROM_COUNT_OF(mouse) + 1) / 2;
    float height = (float)rows * (carom_ui_measure("").y + 7 * app->scale);
    float top = fmaxf((app->stage.height - height) / 2 - 30 * app->scale, 0);
    carom_ui_panel_begin("keys", centered(app, 780, top), CAROM_PANEL_FLOATING);
    carom_rect sheet = carom_ui_space(0, height);
    for (size_t i = 0; i < keys; i++)
        paint_key(app, sheet, i, rows, carom_key_label(carom_bindings[i].key).text,
                  carom_bindings[i].help);
    for (size_t i = 0; i < CAROM_COUNT_OF(mouse); i++)
        paint_key(app, sheet, keys + i, rows, mouse[i][0], mouse[i][1]);
    carom_line steering = carom_format(
        "%s %s %s %s", carom_key_label(SDL_SCANCODE_W).text, carom_key_label(SDL_SCANCODE_A).text,
        carom_key_label(SDL_SCANCODE_S).text, carom_key_label(SDL_SCANCODE_D).text);
    carom_ui_text(
        CAROM_INK_DIM,
        carom_format(
            "A script has every other key, and any letter or page key that it asks about. It names "
            "each by its place on a US keyboard: its w a s d are your %s.",
            steering.text)
            .text);
    carom_ui_panel_end();
}

void carom_show_messages(carom_app *app) {
    if (app->help) {
        show_keys(app);
        return;
    }
    if (app->stall.active)
        show_stall(app);
    else
        show_any_error(app);
    show_any_notice(app);
}
