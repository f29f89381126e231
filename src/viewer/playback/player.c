#include "viewer/playback/player.h"
#include "platform/clock.h"

#define MOST_OWED_SECONDS 0.25 ///< A machine that falls further behind than this plays slower.
#define STEPPING_SECONDS 0.05  ///< The longest between two pictures, if ticks are slow.

static const carom_frame empty_frame = {.tick_rate = 60};

carom_history_summary carom_player_summary(const carom_player *player) {
    return player->history ? carom_history_summarize(player->history)
                           : (carom_history_summary){.empty = true};
}

carom_session_status carom_player_status(const carom_player *player) {
    return player->session ? carom_session_status_of(player->session) : (carom_session_status){0};
}

bool carom_player_adopt(carom_player *player) {
    if (!player->session) return false;
    uint64_t generation = carom_player_status(player).generation;
    if (player->frame && generation == player->generation) return false;
    const carom_run *previous = carom_session_previous_run(player->session);
    player->generation = generation;
    player->ghost = previous ? carom_run_history(previous) : NULL;
    player->history = carom_run_history(carom_session_run(player->session));
    carom_cursor_destroy(player->cursor);
    player->cursor = NULL;
    if (player->at_head) player->tick = UINT64_MAX;
    carom_player_settle(player);
    return true;
}

void carom_player_settle(carom_player *player) {
    carom_history_summary held = carom_player_summary(player);
    if (player->tick > held.last) player->tick = held.last;
    if (player->tick < held.first) player->tick = held.first;
    player->at_head = player->tick == held.last;
    player->frame = &empty_frame;
    player->trouble.status = CAROM_OK;
    if (held.empty) return;
    if (!player->cursor) player->cursor = carom_cursor_create(player->history);
    if (player->cursor)
        carom_cursor_seek(player->cursor, player->tick, &player->frame, &player->trouble);
}

bool carom_player_step(carom_player *player) {
    uint64_t from = player->tick; // While a script stalls, the user may scrub away from it.
    if (from >= carom_player_summary(player).last) {
        bool may_step = player->session && from < player->stop_at;
        if (!may_step || !carom_session_step(player->session)) return false;
    }
    player->tick = from + 1;
    carom_player_settle(player);
    return true;
}

static bool has_match(const carom_frame *frame, const carom_event_filter *watch) {
    for (size_t i = 0; watch && i < frame->events.count; i++)
        if (carom_filter_passes(watch, &frame->events.items[i])) return true;
    return false;
}

void carom_player_play(carom_player *player, double seconds, const carom_event_filter *watch) {
    if (player->paused || carom_player_status(player).replaying) {
        player->owed = 0;
        return;
    }
    double rate = player->frame->tick_rate * player->speed;
    player->owed = fmin(player->owed + seconds * rate, fmax(MOST_OWED_SECONDS * rate, 1));
    double deadline = carom_now() + STEPPING_SECONDS;
    while (player->owed >= 1 && !player->paused) {
        player->owed--;
        if (!carom_player_step(player)) {
            player->paused = !player->session;
            player->owed = 0;
        } else if (has_match(player->frame, watch) || player->trouble.status != CAROM_OK) {
            player->paused = true;
        }
        if (carom_now() > deadline) break;
    }
}

void carom_player_release(carom_player *player) {
    carom_cursor_destroy(player->cursor);
    player->cursor = NULL;
}
