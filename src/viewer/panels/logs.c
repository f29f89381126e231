// The event log and the script's output. A row jumps to its tick.
#include "viewer/panels/app.h"

/// ImGui scrolls in floats, which limits a list to this many rows, around the current tick's.
#define MOST_ROWS 100000U

typedef struct {
    carom_app *app;
    uint64_t before; ///< How many rows come before the first in the list.
} log_page;

/// Rows are numbered from 1: the list could hold those after `gone`, up to `total`, and `now` is
/// the last that has happened. It scrolls to that one whenever it changes.
static void show_log(carom_app *app, uint64_t gone, uint64_t now, uint64_t total,
                     uint64_t *revealed, void (*row)(void *context, size_t index)) {
    const uint64_t step = MOST_ROWS / 2;
    uint64_t steps = (now - gone + step / 2) / step;
    log_page page = {app, gone + (steps > 0 ? steps - 1 : 0) * step};
    uint64_t count = total - page.before < MOST_ROWS ? total - page.before : MOST_ROWS;
    // ImGui scrolls only to rows that the list had in the picture before, so it is asked to in two
    // pictures running. `*revealed` is twice the row, plus 1 after the second.
    bool told_twice = *revealed == 2 * now + 1;
    *revealed = *revealed / 2 == now ? 2 * now + 1 : 2 * now;
    size_t reveal = now > page.before ? (size_t)(now - page.before - 1) : 0;
    carom_ui_rows((size_t)count, told_twice ? SIZE_MAX : reveal, row, &page);
}

/// A whole number of rows, so that none is cut through when the list follows the newest.
static float list_height(const carom_app *app) {
    float step = carom_ui_measure("").y + floorf(5 * app->scale);
    return fmaxf(floorf(carom_ui_room().height / step + 0.25F), 1) * step - floorf(5 * app->scale);
}

/// Shows a row's background and its tick, and returns whether it was clicked.
static bool begin_row(carom_app *app, uint64_t tick, carom_rect *row) {
    bool clicked = carom_ui_row(tick == app->player.tick && app->player.paused, 0, row);
    if (clicked) carom_app_ask(app, CAROM_DO_SEEK, tick);
    carom_line number = carom_format("%" PRIu64, tick);
    carom_paint_text((carom_xy){row->x + 48 * app->scale - carom_ui_measure(number.text).x, row->y},
                     CAROM_INK_DIM, number.text);
    return clicked;
}

/// From `left` to `right`, which are from the start of the row.
static void paint_column(carom_rect row, float left, float right, carom_ink ink, const char *text) {
    carom_paint_cell((carom_rect){row.x + left, row.y, right - left, row.height}, ink, text);
}

static void show_event_row(void *context, size_t index) {
    const log_page *page = context;
    carom_app *app = page->app;
    const carom_event_row *event = carom_journal_event(&app->journal, page->before + index + 1);
    carom_rect row;
    if (begin_row(app, event->tick, &row)) {
        carom_app_select(app, event->a, false);
        carom_app_select(app, event->b, true);
    }
    carom_ui_tip(carom_format("at %.6f s\n%s\n%s", event->time, event->details.text,
                              *event->handlers.text ? event->handlers.text : "no handler ran")
                     .text);

    float scale = app->scale, gap = 10 * scale, start = 182 * scale, rest = row.width - start;
    double strength = event->tick > app->player.tick ? 0.5 : 1;
    carom_paint_event((carom_xy){row.x + 66 * scale, row.y + row.height / 2}, 4 * scale,
                      event->kind, strength);
    paint_column(row, 78 * scale, start, carom_ink_fade(carom_event_ink(event->kind), strength),
                 carom_event_words[event->kind]);
    paint_column(row, start, start + rest * 0.33F - gap, carom_ink_fade(CAROM_INK_TEXT, strength),
                 event->actors.text);
    paint_column(row, start + rest * 0.33F,
                 *event->handlers.text ? start + rest * 0.68F - gap : row.width,
                 carom_ink_fade(CAROM_INK_DIM, strength), event->details.text);
    paint_column(row, start + rest * 0.68F, row.width, carom_ink_fade(CAROM_INK_ACCENT, strength),
                 event->handlers.text);
}

static void show_filter(carom_app *app) {
    static const struct {
        const char *label;
        carom_event_kind kind;
    } kinds[] = {{"hit", CAROM_EVENT_HIT},
                 {"begin", CAROM_EVENT_OVERLAP_BEGIN},
                 {"end", CAROM_EVENT_OVERLAP_END},
                 {"crush", CAROM_EVENT_CRUSH},
                 {"arrive", CAROM_EVENT_ARRIVE}};
    carom_event_filter *filter = &app->filter;
    carom_ui_field("##name", "Filter by name", filter->name, sizeof filter->name, 170 * app->scale);
    for (size_t i = 0; i < CAROM_COUNT_OF(kinds); i++) {
        unsigned bit = 1U << kinds[i].kind;
        carom_ui_same_line(0);
        if (carom_ui_button(kinds[i].label, 54 * app->scale, !(filter->hidden_kinds & bit), true))
            filter->hidden_kinds ^= bit;
    }
    carom_ui_same_line(500 * app->scale);
    app->only_selected ^=
        carom_ui_button("Selection only", 112 * app->scale, app->only_selected, true);
    carom_ui_tip("Show only the events of the selected actor, or pair");
    carom_ui_same_line(0);
    app->pause_on_match ^=
        carom_ui_button("Pause on these", 116 * app->scale, app->pause_on_match, true);
    carom_ui_tip("Pause at each event that passes this filter");
    for (int i = 0; i < 2; i++) filter->actors[i] = app->only_selected ? app->view.selected[i] : 0;
}

void carom_show_events(carom_app *app) {
    const carom_journal *journal = &app->journal;
    show_filter(app);
    uint64_t total = carom_journal_through(journal, UINT64_MAX).events;
    carom_ui_scroll_begin("events", list_height(app));
    if (total == journal->before.events) carom_ui_text(CAROM_INK_DIM, "No events to show.");
    show_log(app, journal->before.events, carom_journal_through(journal, app->player.tick).events,
             total, &app->revealed_event, show_event_row);
    carom_ui_scroll_end();
}

static void show_output_row(void *context, size_t index) {
    static const carom_ink inks[] = {[CAROM_NOTE_PRINT] = CAROM_INK_TEXT,
                                     [CAROM_NOTE_WARNING] = CAROM_INK_WARNING,
                                     [CAROM_NOTE_FAILURE] = CAROM_INK_FAILURE};
    const log_page *page = context;
    carom_app *app = page->app;
    const carom_output_row *output = carom_journal_line(&app->journal, page->before + index + 1);
    carom_rect row;
    begin_row(app, output->tick, &row);
    paint_column(row, 62 * app->scale, row.width,
                 carom_ink_fade(inks[output->kind], output->tick > app->player.tick ? 0.5 : 1),
                 output->line.text);
}

void carom_show_output(carom_app *app) {
    const carom_journal *journal = &app->journal;
    uint64_t total = carom_journal_through(journal, UINT64_MAX).lines;
    carom_ui_scroll_begin("output", list_height(app));
    if (total == journal->before.lines)
        carom_ui_text(CAROM_INK_DIM, "What the script prints shows here.");
    show_log(app, journal->before.lines, carom_journal_through(journal, app->player.tick).lines,
             total, &app->revealed_line, show_output_row);
    carom_ui_scroll_end();
}
