// The script's plots, and the numbers of the tick: its work, its time and its trees.
#include "viewer/panels/app.h"

#define PLOT_SECONDS 10 ///< Across a plot.

/// Which of the journal's ticks a plot spans.
typedef struct {
    size_t first, count, now;
} plot_window;

static plot_window window_of(const carom_app *app) {
    const carom_journal *journal = &app->journal;
    size_t count = (size_t)fmin(fmax(PLOT_SECONDS * app->view.frame->tick_rate, 2), 10000);
    size_t now =
        app->player.tick > journal->first ? (size_t)(app->player.tick - journal->first) : 0;
    // It shows what follows the present too, where there is any.
    size_t end = now + count / 4 < journal->ticks.count ? now + count / 4 : journal->ticks.count;
    if (end <= now) end = now + 1;
    return (plot_window){end > count ? end - count : 0, count, now};
}

static float value_at(const carom_plot *plot, size_t place) {
    return place < plot->values.count && isfinite(plot->values.items[place])
               ? plot->values.items[place]
               : NAN;
}

static void paint_curve(const carom_app *app, const carom_plot *plot, plot_window window,
                        carom_rect rect, carom_ink ink) {
    float least = INFINITY, most = -INFINITY, step = rect.width / (float)(window.count - 1);
    for (size_t i = 0; i < window.count; i++) {
        least = fminf(least, value_at(plot, window.first + i));
        most = fmaxf(most, value_at(plot, window.first + i));
    }
    if (least > most) return;
    carom_xy last = {NAN, NAN};
    for (size_t i = 0; i < window.count; i++) {
        float value = value_at(plot, window.first + i);
        if (isnan(value)) continue;
        float height = most > least ? (value / 2 - least / 2) / (most / 2 - least / 2) : 0.5F;
        carom_xy at = {rect.x + (float)i * step, rect.y + rect.height * (1 - height)};
        if (!isnan(last.x)) carom_paint_line(last, at, ink, 1.5F * app->scale);
        if (window.first + i == window.now)
            carom_paint_ring(at, 3.5F * app->scale, 0, CAROM_INK_WHITE, 0);
        last = at;
    }
    float right = rect.x + rect.width + 10 * app->scale, line = carom_ui_measure("").y;
    carom_paint_text((carom_xy){right, rect.y - line / 4}, CAROM_INK_DIM,
                     carom_format("%.4g", most).text);
    carom_paint_text((carom_xy){right, rect.y + rect.height - line * 3 / 4}, CAROM_INK_DIM,
                     carom_format("%.4g", least).text);
}

static void show_plot(carom_app *app, size_t index, float height) {
    static const carom_ink inks[] = {CAROM_INK_ACCENT, CAROM_INK_WARNING, CAROM_INK_SHAPE,
                                     CAROM_INK_ORIENTED_BOX};
    const carom_plot *plot = &app->journal.plots.items[index];
    float scale = app->scale, names = 130 * scale, line = carom_ui_measure("").y;
    carom_ink ink = inks[index % CAROM_COUNT_OF(inks)];
    plot_window window = window_of(app);
    carom_rect row = carom_ui_space(0, height);
    carom_rect well = {row.x + names, row.y, row.width - names - 70 * scale, row.height};
    carom_paint_cell((carom_rect){row.x, row.y + 2 * scale, names - 8 * scale, line}, ink,
                     plot->name.text);
    float now = value_at(plot, window.now);
    if (!isnan(now))
        carom_paint_text((carom_xy){row.x, row.y + line + 5 * scale}, CAROM_INK_TEXT,
                         carom_format("%.6g", now).text);
    carom_paint_rect(well, CAROM_INK_WELL, 4 * scale);
    paint_curve(app, plot, window,
                (carom_rect){well.x + 5 * scale, well.y + 5 * scale, well.width - 10 * scale,
                             well.height - 10 * scale},
                ink);
}

void carom_show_plots(carom_app *app) {
    size_t count = app->journal.plots.count;
    carom_ui_scroll_begin("plots", 0);
    if (count == 0)
        carom_ui_text(CAROM_INK_DIM, "Each carom.plot(name, number) in the script is drawn here.");
    float height = carom_ui_room().height / fmaxf((float)count, 1) - 5 * app->scale;
    for (size_t i = 0; i < count; i++) show_plot(app, i, floorf(fmaxf(height, 42 * app->scale)));
    carom_ui_scroll_end();
}

/// Paints one line of a column of figures, and moves `at` down.
static void figure(const carom_app *app, carom_rect *at, const char *name, carom_line value) {
    carom_paint_cell(*at, CAROM_INK_DIM, name);
    carom_paint_text((carom_xy){at->x + 104 * app->scale, at->y}, CAROM_INK_TEXT, value.text);
    at->y += at->height;
}

static void paint_work(const carom_app *app, carom_rect at) {
    const carom_frame *frame = app->view.frame;
    figure(app, &at, "actors", carom_format("%zu", frame->actors.count));
    figure(app, &at, "moved", carom_format("%zu", frame->stats.moved));
    figure(app, &at, "pairs tested", carom_format("%zu", frame->stats.pairs_tested));
    figure(app, &at, "events", carom_format("%zu", frame->events.count));
    figure(app, &at, "overlaps", carom_format("%zu", frame->overlaps.count));
    figure(app, &at, "queries", carom_format("%zu", frame->queries.count));
}

static void paint_phases(const carom_app *app, carom_rect at) {
    const carom_frame *frame = app->view.frame;
    double total = 0;
    for (size_t i = 0; i < frame->phases.count; i++) total += frame->phases.items[i].value;
    for (size_t i = 0; i < frame->phases.count; i++) {
        const carom_frame_number *phase = &frame->phases.items[i];
        float share = (float)fmin(fmax(phase->value / total, 0), 1), start = 186 * app->scale;
        carom_paint_rect((carom_rect){at.x + start, at.y + at.height * 0.2F,
                                      (at.width - start) * share, at.height * 0.4F},
                         CAROM_INK_CHOSEN, 2 * app->scale);
        figure(app, &at, carom_frame_text(phase->name),
               carom_format("%.3f ms", phase->value * 1e3));
    }
    figure(app, &at, "whole tick", carom_format("%.3f ms", total * 1e3));
}

static carom_line describe_tree(carom_app *app, carom_tree_kind kind) {
    carom_tree_view *tree = &app->view.trees[kind];
    carom_probe_tree(app->view.frame, kind, tree);
    if (tree->boxes.count == 0) return carom_format("empty");
    return carom_format("%zu %s, %d deep", tree->boxes.count,
                        tree->boxes.count == 1 ? "node" : "nodes", tree->depth + 1);
}

static void paint_sizes(carom_app *app, carom_rect at) {
    figure(app, &at, "static tree", describe_tree(app, CAROM_TREE_STATIC));
    figure(app, &at, "dynamic tree", describe_tree(app, CAROM_TREE_DYNAMIC));
    figure(app, &at, "draw calls", carom_format("%zu", app->draw_calls));
    if (app->player.session)
        figure(
            app, &at, "history",
            carom_format("%.1f MiB", (double)carom_player_summary(&app->player).memory / 0x100000));
}

void carom_show_stats(carom_app *app) {
    float line = carom_ui_measure("").y + 4 * app->scale;
    carom_ui_scroll_begin("stats", 0);
    carom_rect page = carom_ui_space(0, line * fmaxf(6, (float)app->view.frame->phases.count + 1));
    paint_work(app, (carom_rect){page.x, page.y, page.width * 0.22F, line});
    paint_phases(app, (carom_rect){page.x + page.width * 0.24F, page.y, page.width * 0.36F, line});
    paint_sizes(app, (carom_rect){page.x + page.width * 0.64F, page.y, page.width * 0.36F, line});
    carom_ui_scroll_end();
}
