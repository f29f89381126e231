// What led up to a tick: the trails of actors, and the events that are still flashing.
#pragma once
#include "base/memory.h"
#include "record/history.h"

#define CAROM_FLASH_SECONDS 0.45
#define CAROM_MOST_TRAILS 32 ///< With more dynamic actors than this, only the selected leave one.

typedef struct {
    uint64_t tick;
    carom_vec position;
} carom_trail_point;

typedef struct {
    uint64_t id;
    CAROM_ARRAY(carom_trail_point) points;
} carom_trail;

typedef struct {
    carom_event_kind kind;
    double time; ///< Of the end of its tick.
    carom_vec point;
    uint64_t a, b;
} carom_flash;

/// What to gather.
typedef struct {
    uint64_t tick;
    uint64_t span; ///< How many ticks back a trail goes.
    uint64_t selected[2];
    bool crowded;      ///< There are too many actors to look through them at every tick.
    uint64_t followed; ///< It leaves a trail even in a crowd.
    bool whole;        ///< `frame` must have its actors even in a crowd.
} carom_recent_wish;

/// All zero is empty.
typedef struct {
    CAROM_ARRAY(carom_trail) trails;
    CAROM_ARRAY(carom_flash) flashes;
    carom_cursor *cursor;
    const carom_frame *frame;  ///< The last that it read, or NULL. It lasts as a cursor's does.
    carom_recent_wish wish;    ///< What it has gathered, if there is a frame.
    uint64_t first;            ///< The earliest tick that it has gathered.
    carom_cursor *lagging;     ///< For `before`.
    const carom_frame *before; ///< See `carom_recent_look_back`. It lasts as a cursor's frame does.
} carom_recent;

/// Reads only the ticks that it lacks. Clear it before giving it another history.
void carom_recent_update(carom_recent *recent, carom_history *history, carom_recent_wish wish);
/// Sets `before` to the frame of the tick before `tick`, or to NULL if the history has none.
void carom_recent_look_back(carom_recent *recent, carom_history *history, uint64_t tick);
/// Adds the frame that follows the last.
void carom_recent_take(carom_recent *recent, const carom_frame *frame);
void carom_recent_clear(carom_recent *recent);
