// An index of a history: for each tick, how many events pass the filter and how many lines were
// printed, and the plots. The texts stay in the history, so a log of any length costs little.
#pragma once
#include "base/memory.h"
#include "record/history.h"
#include "viewer/ui/line.h"

#define CAROM_EVENT_KINDS 5 ///< Those that scripts see.
#define CAROM_MARK_FAILURE (1U << CAROM_EVENT_KINDS)
#define CAROM_MOST_PLOTS 16
#define CAROM_KEPT_ROWS 64

/// All zero passes every event.
typedef struct {
    unsigned hidden_kinds; ///< One bit a kind.
    char name[64];         ///< Part of either actor's name.
    uint64_t actors[2];    ///< Each that is not 0 must take part.
} carom_event_filter;

typedef struct {
    uint64_t events, lines; ///< In this tick and all before it.
    unsigned marks;         ///< A bit for each kind of event in it, and CAROM_MARK_FAILURE.
} carom_journal_tick;

typedef struct {
    carom_line name;
    CAROM_ARRAY(float) values; ///< One for each tick, or NaN.
} carom_plot;

typedef struct {
    uint64_t number; ///< From 1; 0 in an empty row.
    uint64_t tick, a, b;
    double time;
    carom_event_kind kind;
    carom_line actors, details, handlers;
} carom_event_row;

typedef struct {
    uint64_t number, tick;
    carom_note_kind kind;
    carom_line line;
} carom_output_row;

/// All zero is empty.
typedef struct {
    carom_history *history;
    carom_cursor *scanner, *reader;
    carom_event_filter filter;
    uint64_t first; ///< The tick of `ticks.items[0]`.
    CAROM_ARRAY(carom_journal_tick) ticks;
    carom_journal_tick before; ///< The counts of the ticks that the history has forgotten.
    CAROM_ARRAY(carom_plot) plots;
    size_t memory;       ///< The history's, when it was last read.
    carom_error trouble; ///< Why some ticks could not be read, if its status is not CAROM_OK.
    carom_event_row event_rows[CAROM_KEPT_ROWS];
    carom_output_row output_rows[CAROM_KEPT_ROWS];
} carom_journal;

bool carom_filter_passes(const carom_event_filter *filter, const carom_frame_event *event);

/// Reads more of the history, for about `seconds`. Returns whether anything changed. A new filter
/// starts it again; clear it before giving it another history.
bool carom_journal_update(carom_journal *journal, carom_history *history,
                          const carom_event_filter *filter, double seconds);
void carom_journal_clear(carom_journal *journal);

/// The counts up to and including a tick, or as far toward it as it has read.
carom_journal_tick carom_journal_through(const carom_journal *journal, uint64_t tick);
/// The nearest marked tick after `tick`, or before it; `tick` itself if there is none.
uint64_t carom_journal_next_mark(const carom_journal *journal, uint64_t tick, bool forward);
/// Rows count from 1, from the start of the run. A row lasts until the next is asked for.
const carom_event_row *carom_journal_event(carom_journal *journal, uint64_t number);
const carom_output_row *carom_journal_line(carom_journal *journal, uint64_t number);
