// Which tick is shown, and how it advances: through the history while there is more of it, and then
// by stepping the session, if there is one.
#pragma once
#include "host/session.h"
#include "viewer/playback/journal.h"

/// Set `history`, or `session` and `stop_at`, and set `speed`; the rest starts as zero.
typedef struct {
    carom_session *session;
    carom_history *history; ///< A recording, or that of the session's run. It may be NULL.
    uint64_t stop_at;       ///< The session is never stepped past this tick.
    bool paused;
    double speed;
    uint64_t tick; ///< To show. `carom_player_settle` brings it within the history.

    carom_history *ghost; ///< Of the run before this one, or NULL.
    uint64_t generation;
    bool at_head; ///< The tick shown was the newest, so it stays so when the run is replaced.
    double owed;  ///< Ticks that real time calls for, and that have not been played.
    carom_cursor *cursor;
    const carom_frame *frame; ///< Never NULL once settled. It lasts until the player next changes.
    carom_error trouble;      ///< Why the tick cannot be shown, if its status is not CAROM_OK.
} carom_player;

/// Switches to the session's run if a reload has replaced it, and returns whether one had.
bool carom_player_adopt(carom_player *player);
/// Fetches the frame of `tick`.
void carom_player_settle(carom_player *player);
/// Moves on by one tick. False at the end.
bool carom_player_step(carom_player *player);
/// Plays the ticks that `seconds` of real time call for, unless it is paused. It pauses at an event
/// that passes `watch`, which may be NULL.
void carom_player_play(carom_player *player, double seconds, const carom_event_filter *watch);
void carom_player_release(carom_player *player);

/// Empty if there is no history.
carom_history_summary carom_player_summary(const carom_player *player);
/// All zero for a recording.
carom_session_status carom_player_status(const carom_player *player);
