// `carom diff`: the first tick, actor and field at which two recordings differ.
#include "cli/options/outputs.h"
#include "record/compare.h"
#include <inttypes.h>
#include <stdio.h>

typedef struct {
    const char *path;
    carom_history *history;
    carom_cursor *cursor;
    carom_history_summary held;
    const carom_frame *frame;
} side;

static void print_difference(const side sides[2], const char *lead, uint64_t tick,
                             const carom_frame_difference *found) {
    printf("%stick %" PRIu64 ", %s, field %s\n", lead, tick, found->subject, found->field);
    for (int i = 0; i < 2; i++) printf("  %s: %s\n", sides[i].path, found->values[i]);
}

static int print_lengths(const side sides[2], uint64_t tick) {
    printf("tick %" PRIu64 " is in only one of them\n", tick);
    for (int i = 0; i < 2; i++)
        printf("  %s: ticks %" PRIu64 " to %" PRIu64 "\n", sides[i].path, sides[i].held.first,
               sides[i].held.last);
    return CAROM_EXIT_FAILED;
}

/// They were the same in the tick before, if there was one.
static bool sides_differ(const side sides[2], carom_map *lagging, carom_frame_difference *found) {
    const carom_frame *a = sides[0].frame, *b = sides[1].frame;
    carom_frame_ids changed[2];
    bool listed = carom_cursor_changed(sides[0].cursor, &changed[0]) &&
                  carom_cursor_changed(sides[1].cursor, &changed[1]);
    if (listed ? carom_frames_differ_since(a, b, changed, found) : carom_frames_differ(a, b, found))
        return true;
    return a->has_data_detail != b->has_data_detail &&
           carom_frames_differ_in_summaries(a, b, lagging, found);
}

/// Sets where the window would open, if they differ.
static int compare(side sides[2], carom_map *lagging, carom_viewer_options *window) {
    carom_history_summary a = sides[0].held, b = sides[1].held;
    if (a.first != b.first) return print_lengths(sides, a.first < b.first ? a.first : b.first);
    uint64_t last = a.last < b.last ? a.last : b.last, cause_tick = 0, newest = 0;
    carom_frame_difference found, cause;
    bool has_cause = false;
    for (uint64_t tick = a.first; tick <= last; tick++) {
        if (carom_interrupted()) return CAROM_EXIT_FAILED;
        carom_error error;
        for (int i = 0; i < 2; i++)
            if (carom_cursor_seek(sides[i].cursor, tick, &sides[i].frame, &error) != CAROM_OK)
                return carom_complain(CAROM_EXIT_USAGE, "%s", error.message);
        if (!has_cause) {
            has_cause = carom_frames_differ_in_causes(sides[0].frame, sides[1].frame, &cause);
            cause_tick = tick;
        }
        if (!sides_differ(sides, lagging, &found)) {
            const carom_frame *same = sides[0].frame;
            uint64_t id =
                same->actors.count ? same->actors.items[same->actors.count - 1].motion.id : 0;
            if (id > newest) newest = id;
            continue;
        }
        bool added = carom_frames_differ_in_spawns(sides[0].frame, sides[1].frame, newest, &found);
        window->tick = tick;
        // The id of an actor that only the second has is another's in the first.
        if (!added || sides[0].frame->actors.count > sides[1].frame->actors.count)
            window->actor = found.actor;
        print_difference(sides, "", tick, &found);
        if (has_cause) print_difference(sides, "a likely cause: ", cause_tick, &cause);
        if (a.info.seed != b.info.seed)
            printf("a likely cause: the seeds are %" PRId64 " and %" PRId64 "\n",
                   (int64_t)a.info.seed, (int64_t)b.info.seed);
        return CAROM_EXIT_FAILED;
    }
    window->tick = a.last != b.last ? last : a.first;
    if (a.last != b.last) return print_lengths(sides, last + 1);
    printf("the same actors and events in ticks %" PRIu64 " to %" PRIu64 "\n", a.first, last);
    for (int i = 0; i < 2; i++)
        if (sides[i].frame && !sides[i].frame->has_data_detail)
            carom_complain(0, "%s is from an older carom, and holds only a summary of `data`",
                           sides[i].path);
    return CAROM_EXIT_OK;
}

static int run(const carom_arguments *arguments) {
    side sides[2] = {{.path = arguments->operands[0]}, {.path = arguments->operands[1]}};
    int status = CAROM_EXIT_OK;
    for (int i = 0; i < 2 && status == CAROM_EXIT_OK; i++) {
        sides[i].history = carom_open_recording(sides[i].path);
        if (!sides[i].history) {
            status = CAROM_EXIT_USAGE;
            break;
        }
        sides[i].held = carom_history_summarize(sides[i].history);
        sides[i].cursor = carom_cursor_create(sides[i].history);
        if (!sides[i].cursor) status = carom_complain(CAROM_EXIT_FAILED, "out of memory");
    }
    carom_map lagging = {0};
    carom_viewer_options window = {sides[0].path, .paused = true, .rival = sides[1].history,
                                   .rival_name = sides[1].path};
    if (status == CAROM_EXIT_OK) {
        status = compare(sides, &lagging, &window);
        if (status != CAROM_EXIT_USAGE && carom_option_given(arguments, "open") &&
            !carom_interrupted())
            carom_show(sides[0].history, &window, "them");
    }
    carom_map_clear(&lagging);
    for (int i = 0; i < 2; i++) {
        carom_cursor_destroy(sides[i].cursor);
        carom_history_destroy(sides[i].history);
    }
    return status;
}

static const carom_option options[] = {
    {"open", CAROM_OPTION_FLAG, NULL, "Show A in the viewer, at that tick, with B as its ghost.", 0,
     0},
    {0},
};

const carom_command carom_diff_command = {
    .name = "diff",
    .operands = "A B",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "Find where two recordings first differ",
    .description =
        "Names the first tick, actor and field at which two recordings differ, and exits "
        "with 1 if they do. It compares every actor and every event exactly. Timings, "
        "output, drawings and line numbers do not count.",
    .examples = "carom diff before.carom after.carom\n"
                "carom diff before.carom after.carom --open",
    .options = options,
    .run = run,
};
