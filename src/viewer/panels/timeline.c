// The transport buttons, and the bar along which a run is scrubbed.
#include "viewer/panels/app.h"

#define BAR_HEIGHT 26 ///< In the layout's units.

static void button(carom_app *app, const char *label, float width, carom_action action,
                   bool enabled) {
    carom_app_button(app, label, width, (carom_request){action, 0}, false, enabled);
    carom_ui_same_line(0);
}

static void show_transport(carom_app *app, carom_history_summary held) {
    const carom_player *player = &app->player;
    bool back = player->tick > held.first, on = !player->at_head;
    button(app, "◀◆", 42, CAROM_DO_PREVIOUS_EVENT, back);
    button(app, "◀", 32, CAROM_DO_STEP_BACK, back);
    carom_app_button(app, player->paused ? "Play###play" : "Pause###play", 64,
                     (carom_request){CAROM_DO_PLAY, 0}, player->paused, true);
    carom_ui_same_line(0);
    button(app, "▶", 32, CAROM_DO_STEP, on || player->session);
    button(app, "◆▶", 42, CAROM_DO_NEXT_EVENT, on);

    carom_ui_same_line(262 * app->scale);
    button(app, "−", 26, CAROM_DO_SLOWER, true);
    carom_line speed = player->speed < 1 ? carom_format("1/%g×", 1 / player->speed)
                                         : carom_format("%g×", player->speed);
    carom_ui_same_line(314 * app->scale - carom_ui_measure(speed.text).x / 2);
    carom_ui_caption(player->speed == 1 ? CAROM_INK_DIM : CAROM_INK_WARNING, speed.text);
    carom_ui_same_line(340 * app->scale);
    button(app, "+", 26, CAROM_DO_FASTER, true);

    carom_ui_same_line(386 * app->scale);
    carom_ui_caption(CAROM_INK_TEXT, carom_format("tick %" PRIu64, player->tick).text);
    carom_ui_same_line(0);
    carom_line rest = carom_format("of %" PRIu64, held.last);
    carom_ui_caption(
        CAROM_INK_DIM,
        carom_format("%s%s  %.3f s", on ? rest.text : "", on ? " " : "", player->frame->time).text);

    float right = app->stage.width / app->scale - 250;
    if (!player->session || right < 590 || *carom_frame_text(held.info.test)) return;
    carom_ui_same_line(right * app->scale);
    button(app, "Carry on from here", 138, CAROM_DO_CARRY_ON, on);
    carom_app_button(app, "Save as test", 96, (carom_request){CAROM_DO_SAVE_TEST, 0}, false, true);
}

/// Kinds have lanes, so that those of one tick do not cover each other.
static void paint_marks(const carom_app *app, carom_rect bar, float x, unsigned marks) {
    static const float lanes[CAROM_EVENT_KINDS] = {[CAROM_EVENT_HIT] = 0.22F,
                                                   [CAROM_EVENT_CRUSH] = 0.22F,
                                                   [CAROM_EVENT_OVERLAP_BEGIN] = 0.5F,
                                                   [CAROM_EVENT_OVERLAP_END] = 0.78F,
                                                   [CAROM_EVENT_ARRIVE] = 0.78F};
    float scale = app->scale;
    for (carom_event_kind kind = 0; kind < CAROM_EVENT_KINDS; kind++)
        if (marks >> kind & 1)
            carom_paint_event((carom_xy){x, bar.y + bar.height * lanes[kind]}, 3.2F * scale, kind,
                              kind == CAROM_EVENT_ARRIVE ? 0.6 : 1);
    if (!(marks & CAROM_MARK_FAILURE)) return;
    float arm = 6 * scale, y = bar.y + bar.height / 2;
    carom_paint_line((carom_xy){x - arm, y - arm}, (carom_xy){x + arm, y + arm}, CAROM_INK_FAILURE,
                     3 * scale);
    carom_paint_line((carom_xy){x - arm, y + arm}, (carom_xy){x + arm, y - arm}, CAROM_INK_FAILURE,
                     3 * scale);
}

static void paint_events(const carom_app *app, carom_rect bar, double ticks) {
    const carom_journal *journal = &app->journal;
    unsigned marks = 0;
    for (size_t i = 0; i < journal->ticks.count; i++) {
        marks |= journal->ticks.items[i].marks;
        if (!marks) continue;
        // Ticks that share a pixel are painted together.
        double x = floor((double)i / ticks * bar.width);
        if (i + 1 < journal->ticks.count && floor((double)(i + 1) / ticks * bar.width) == x)
            continue;
        paint_marks(app, bar, bar.x + (float)x, marks);
        marks = 0;
    }
}

static void show_bar(carom_app *app, carom_history_summary held) {
    float scale = app->scale;
    carom_rect well = carom_ui_room();
    well.height = BAR_HEIGHT * scale;
    carom_rect bar = {well.x + 8 * scale, well.y, well.width - 16 * scale, well.height};
    carom_pointer pointer = carom_ui_area("timeline", well);
    double ticks = fmax((double)(held.last - held.first), 1);
    double share = fmin(fmax((pointer.at.x - bar.x) / bar.width, 0), 1);
    uint64_t under = held.first + (uint64_t)round(share * (double)(held.last - held.first));
    carom_ui_tip(carom_format("tick %" PRIu64, under).text);
    if (pointer.held && (under != app->player.tick || !app->player.paused))
        carom_app_ask(app, CAROM_DO_SEEK, under);
    if (pointer.wheel != 0)
        carom_app_ask(app, pointer.wheel > 0 ? CAROM_DO_STEP_BACK : CAROM_DO_STEP, 0);

    float head =
        floorf(bar.x + (float)((double)(app->player.tick - held.first) / ticks) * bar.width);
    carom_paint_rect(well, CAROM_INK_WELL, 4 * scale);
    carom_paint_rect((carom_rect){well.x, well.y, head - well.x, well.height}, CAROM_INK_CONTROL,
                     4 * scale);
    carom_paint_rect(
        (carom_rect){head - scale, bar.y - 2 * scale, 2 * scale, bar.height + 4 * scale},
        CAROM_INK_WHITE, scale);
    paint_events(app, bar, ticks);
}

void carom_show_timeline(carom_app *app) {
    carom_history_summary held = carom_player_summary(&app->player);
    show_transport(app, held);
    show_bar(app, held);
}
