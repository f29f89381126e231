#include "viewer/playback/journal.h"
#include "platform/clock.h"
#include "platform/folder.h"
#include <string.h>

bool carom_filter_passes(const carom_event_filter *filter, const carom_frame_event *event) {
    if (event->kind >= CAROM_EVENT_KINDS || filter->hidden_kinds >> event->kind & 1) return false;
    for (int i = 0; i < 2; i++) {
        uint64_t id = filter->actors[i];
        if (id && id != event->a && id != event->b) return false;
    }
    if (!*filter->name) return true;
    carom_spare_name spare;
    return carom_search_finds(carom_frame_name(event->a_name, event->a, &spare), filter->name) ||
           (event->b &&
            carom_search_finds(carom_frame_name(event->b_name, event->b, &spare), filter->name));
}

static bool same_filter(const carom_event_filter *a, const carom_event_filter *b) {
    return a->hidden_kinds == b->hidden_kinds && strcmp(a->name, b->name) == 0 &&
           a->actors[0] == b->actors[0] && a->actors[1] == b->actors[1];
}

/// The start of the line after the one at `line`, or NULL.
static const char *next_line(const char *line) {
    const char *end = strchr(line, '\n');
    return end && end[1] ? end + 1 : NULL;
}

static void take_point(carom_journal *journal, const carom_frame_number *point) {
    carom_line name = carom_format("%s", carom_frame_text(point->name));
    size_t at = 0;
    while (at < journal->plots.count && strcmp(journal->plots.items[at].name.text, name.text) != 0)
        at++;
    if (at == journal->plots.count &&
        (at == CAROM_MOST_PLOTS ||
         !CAROM_APPEND(NULL, &journal->plots, (carom_plot){.name = name})))
        return;
    carom_plot *plot = &journal->plots.items[at];
    size_t place = journal->ticks.count;
    if (!CAROM_RESERVE(NULL, &plot->values, place + 1)) return;
    while (plot->values.count <= place) plot->values.items[plot->values.count++] = NAN;
    plot->values.items[place] = (float)point->value;
}

static void take_frame(carom_journal *journal, const carom_frame *frame,
                       carom_journal_tick *entry) {
    for (size_t i = 0; i < frame->events.count; i++) {
        if (!carom_filter_passes(&journal->filter, &frame->events.items[i])) continue;
        entry->events++;
        entry->marks |= 1U << frame->events.items[i].kind;
    }
    for (size_t i = 0; i < frame->notes.count; i++) {
        const carom_frame_note *note = &frame->notes.items[i];
        if (note->kind == CAROM_NOTE_FAILURE) entry->marks |= CAROM_MARK_FAILURE;
        for (const char *line = carom_frame_text(note->text); line; line = next_line(line))
            entry->lines++;
    }
    for (size_t i = 0; i < frame->plots.count; i++) take_point(journal, &frame->plots.items[i]);
}

static bool read_next_tick(carom_journal *journal) {
    carom_journal_tick entry = carom_journal_through(journal, UINT64_MAX);
    const carom_frame *frame = NULL;
    entry.marks = 0;
    if (carom_cursor_seek(journal->scanner, journal->first + journal->ticks.count, &frame,
                          &journal->trouble) == CAROM_OK)
        take_frame(journal, frame, &entry);
    return CAROM_APPEND(NULL, &journal->ticks, entry);
}

static void forget_until(carom_journal *journal, uint64_t first) {
    if (first <= journal->first) return;
    uint64_t gone = first - journal->first;
    journal->before = carom_journal_through(journal, first - 1);
    journal->first = first;
    CAROM_DROP_FIRST(&journal->ticks, gone);
    for (size_t i = 0; i < journal->plots.count; i++)
        CAROM_DROP_FIRST(&journal->plots.items[i].values, gone);
}

bool carom_journal_update(carom_journal *journal, carom_history *history,
                          const carom_event_filter *filter, double seconds) {
    if (!same_filter(&journal->filter, filter)) carom_journal_clear(journal);
    journal->history = history;
    journal->filter = *filter;
    if (!journal->scanner) journal->scanner = carom_cursor_create_light(history);
    if (!journal->reader) journal->reader = carom_cursor_create_light(history);
    carom_history_summary held = carom_history_summarize(history);
    if (held.empty || !journal->scanner || !journal->reader) return false;

    forget_until(journal, held.first);
    // The last tick read may have been added to since.
    if (held.memory != journal->memory && journal->ticks.count > 0) journal->ticks.count--;
    journal->memory = held.memory;
    size_t had = journal->ticks.count;
    double deadline = carom_now() + seconds;
    while (journal->first + journal->ticks.count <= held.last && read_next_tick(journal) &&
           carom_now() < deadline) {
    }
    return journal->ticks.count != had;
}

void carom_journal_clear(carom_journal *journal) {
    carom_cursor_destroy(journal->scanner);
    carom_cursor_destroy(journal->reader);
    for (size_t i = 0; i < journal->plots.count; i++)
        CAROM_RELEASE(NULL, &journal->plots.items[i].values);
    CAROM_RELEASE(NULL, &journal->plots);
    CAROM_RELEASE(NULL, &journal->ticks);
    memset(journal, 0, sizeof *journal);
}

carom_journal_tick carom_journal_through(const carom_journal *journal, uint64_t tick) {
    size_t count = journal->ticks.count;
    if (count == 0 || tick < journal->first) return journal->before;
    return journal->ticks.items[tick - journal->first < count ? tick - journal->first : count - 1];
}

uint64_t carom_journal_next_mark(const carom_journal *journal, uint64_t tick, bool forward) {
    uint64_t step = forward ? 1 : UINT64_MAX;
    for (uint64_t at = tick - journal->first + step; at < journal->ticks.count; at += step)
        if (journal->ticks.items[at].marks) return journal->first + at;
    return tick;
}

/// The frame that holds a row, or NULL. `number` becomes the row's place in it, from 1.
static const carom_frame *frame_of(carom_journal *journal, bool lines, uint64_t *number) {
    size_t low = 0, high = journal->ticks.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const carom_journal_tick *entry = &journal->ticks.items[middle];
        if ((lines ? entry->lines : entry->events) < *number)
            low = middle + 1;
        else
            high = middle;
    }
    carom_journal_tick earlier = low > 0 ? journal->ticks.items[low - 1] : journal->before;
    *number -= lines ? earlier.lines : earlier.events;
    const carom_frame *frame = NULL;
    carom_cursor_seek(journal->reader, journal->first + low, &frame, NULL);
    return frame;
}

static carom_line side_of(const char *name, uint64_t id, const char *part) {
    carom_spare_name spare;
    name = carom_frame_name(name, id, &spare);
    return part && *part ? carom_format("%s (%s)", name, part) : carom_format("%s", name);
}

/// Such as " on stone" or " on stone and rubber"; or empty.
static carom_line materials_of(const carom_frame_event *event) {
    const char *a = carom_frame_text(event->a_surface.material);
    const char *b = carom_frame_text(event->b_surface.material);
    return carom_format("%s%s%s%s", *a || *b ? " on " : "", a, *a && *b ? " and " : "", b);
}

static carom_line details_of(const carom_frame_event *event) {
    carom_line point = carom_format_vec(event->point), depth = carom_format_number(event->depth);
    switch (event->kind) {
    case CAROM_EVENT_OVERLAP_END: return carom_format("%s", carom_reason_words[event->reason]);
    case CAROM_EVENT_OVERLAP_BEGIN: return carom_format("at %s", point.text);
    case CAROM_EVENT_HIT:
    case CAROM_EVENT_CRUSH:
        if (event->depth > 0)
            return carom_format("%s m deep%s at %s", depth.text, materials_of(event).text,
                                point.text);
        return carom_format("%s m/s%s at %s", carom_format_number(event->speed).text,
                            materials_of(event).text, point.text);
    default: return (carom_line){0};
    }
}

static void describe(const carom_frame_event *event, carom_event_row *row) {
    carom_line a = side_of(event->a_name, event->a, event->a_part);
    carom_line b = side_of(event->b_name, event->b, event->b_part);
    row->a = event->a;
    row->b = event->b;
    row->time = event->time;
    row->kind = event->kind;
    row->actors = event->b ? carom_format("%s  ·  %s", a.text, b.text) : a;
    row->details = details_of(event);
    const char *handlers = carom_frame_text(event->handlers);
    for (const char *line = *handlers ? handlers : NULL; line; line = next_line(line)) {
        carom_line place = carom_format("%.*s", (int)strcspn(line, "\n"), line);
        row->handlers = carom_format("%s%s%s", row->handlers.text, line == handlers ? "" : ", ",
                                     carom_path_name(place.text));
    }
}

const carom_event_row *carom_journal_event(carom_journal *journal, uint64_t number) {
    carom_event_row *row = &journal->event_rows[number % CAROM_KEPT_ROWS];
    if (row->number == number) return row;
    *row = (carom_event_row){.number = number};
    const carom_frame *frame = frame_of(journal, false, &number);
    for (size_t i = 0; frame && number > 0 && i < frame->events.count; i++) {
        row->tick = frame->tick;
        if (carom_filter_passes(&journal->filter, &frame->events.items[i]) && --number == 0)
            describe(&frame->events.items[i], row);
    }
    return row;
}

const carom_output_row *carom_journal_line(carom_journal *journal, uint64_t number) {
    carom_output_row *row = &journal->output_rows[number % CAROM_KEPT_ROWS];
    if (row->number == number) return row;
    *row = (carom_output_row){.number = number};
    const carom_frame *frame = frame_of(journal, true, &number);
    for (size_t i = 0; frame && i < frame->notes.count; i++) {
        const carom_frame_note *note = &frame->notes.items[i];
        for (const char *line = carom_frame_text(note->text); line; line = next_line(line)) {
            if (--number > 0) continue;
            row->tick = frame->tick;
            row->kind = note->kind;
            row->line = carom_format("%.*s", (int)strcspn(line, "\n"), line);
            return row;
        }
    }
    return row;
}
