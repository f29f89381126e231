// The map, a picture of each finding, and the window.
#include "cli/explore/session.h"
#include "cli/options/outputs.h"

/// Free its `marks`. They are NULL when out of memory.
static carom_coverage coverage_of(const carom_explore_session *session) {
    const carom_exploration *result = &session->result;
    size_t count = carom_outcome_count(session);
    carom_coverage_mark *marks = carom_allocate(NULL, count, sizeof *marks);
    for (size_t i = 0; i < count && marks; i++) {
        const carom_finding *finding = carom_outcome_at(session, i);
        const carom_buffer *recording = &session->files[i].recording;
        marks[i] = (carom_coverage_mark){carom_finding_words[finding->claim.kind],
                                         carom_buffer_string(&finding->message),
                                         finding->claim.position,
                                         recording->length > 0 ? recording->bytes : NULL,
                                         carom_run_explorer(session->run),
                                         finding->claim.kind == CAROM_FINDING_REACHED};
    }
    return (carom_coverage){result->cell,
                            {result->reached.items, result->reached.count},
                            {result->unreached.items, result->unreached.count},
                            result->start,
                            result->side_on,
                            {marks, marks ? count : 0}};
}

/// `mark` counts from 1, and 0 is the map.
static carom_status draw(const carom_explore_session *session, const carom_coverage *coverage,
                         size_t mark, const char *path, carom_error *error) {
    const char *recording = mark ? coverage->marks.items[mark - 1].recording : NULL;
    carom_picture_options options = {.coverage = coverage, .mark = mark};
    options.caption = mark            ? coverage->marks.items[mark - 1].message
                      : session->name ? session->name
                                      : session->def.script;
    carom_history *opened = NULL;
    carom_status status = recording ? carom_history_open(recording, &opened, error) : CAROM_OK;
    if (status == CAROM_OK)
        status = carom_viewer_screenshot_tick(opened ? opened : carom_run_history(session->run),
                                              CAROM_LAST_TICK, &options, path, error);
    carom_history_destroy(opened);
    return status;
}

void carom_draw_findings(carom_explore_session *session) {
    carom_coverage coverage = coverage_of(session);
    bool can_draw = coverage.marks.items != NULL;
    for (size_t mark = 0; mark <= session->result.findings.count; mark++) {
        carom_buffer *path = mark ? &session->files[mark - 1].picture : &session->map;
        carom_error error;
        can_draw = can_draw && !carom_interrupted();
        if (can_draw && path->length > 0 &&
            draw(session, &coverage, mark, path->bytes, &error) != CAROM_OK)
            can_draw = carom_complain(false, "no picture: %s", error.message);
        if (!can_draw) carom_buffer_clear(path);
    }
    carom_free(NULL, (void *)coverage.marks.items);
}

void carom_open_findings(const carom_explore_session *session) {
    carom_coverage coverage = coverage_of(session);
    carom_viewer_options options = {session->def.script, .paused = true, .coverage = &coverage};
    carom_show(carom_run_history(session->run), &options, "the map");
    carom_free(NULL, (void *)coverage.marks.items);
}
