// What a game adds to the next frame of its recording.
#include "base/error.h"
#include "record/capture/recording.h"
#include <float.h>

static bool is_open(const carom_recording *recording) {
    return recording && !recording->fault.status;
}

/// Where a refusal goes. Only the first of a frame is kept.
static carom_error *refusal(carom_recording *recording) {
    return recording->refused.status ? NULL : &recording->refused;
}

static bool is_finite(carom_recording *recording, carom_vec value, const char *what) {
    return carom_check_vec(value, DBL_MAX, what, refusal(recording)) == CAROM_OK;
}

static bool is_rotation(carom_recording *recording, carom_quat q) {
    return is_finite(recording, (carom_vec){q.x, q.y, q.z}, "rotation") &&
           carom_check_number(q.w, -DBL_MAX, DBL_MAX, "rotation.w", refusal(recording)) == CAROM_OK;
}

static const char *name_of(carom_recording *recording, carom_actor actor) {
    return carom_frame_draft_text(&recording->next, carom_appearance_of(recording, actor).name);
}

void carom_recording_event(carom_recording *recording, const carom_event *event) {
    if (!is_open(recording)) return;
    recording->saw_gone |= event->kind == CAROM_EVENT_GONE;
    if (event->kind == CAROM_EVENT_GONE || event->kind == CAROM_EVENT_OUT_OF_RANGE) return;
    carom_frame_event *added = carom_frame_draft_event(&recording->next, event);
    if (!added) return;
    added->a_name = name_of(recording, event->a);
    added->b_name = added->b ? name_of(recording, event->b) : NULL;
}

void carom_recording_cast(carom_recording *recording, const carom_cast *cast, carom_hit_list hits) {
    if (!is_open(recording) || !is_finite(recording, cast->from, "from") ||
        !is_finite(recording, cast->to, "to") || !is_rotation(recording, cast->rotation))
        return;
    carom_frame_query query = {cast->shape ? CAROM_QUERY_SWEEP : CAROM_QUERY_RAY, cast->from,
                               cast->to, (carom_shape *)cast->shape,
                               .rotation = carom_quat_normalized(cast->rotation)};
    carom_frame_draft_query(&recording->next, query, hits, (carom_actor_list){0});
}

void carom_recording_refresh(carom_recording *recording, carom_actor actor) {
    if (is_open(recording) && !CAROM_APPEND(NULL, &recording->listed, actor))
        (void)CAROM_FAIL_MEMORY(&recording->fault);
}

static void draw(carom_recording *recording, carom_frame_draw drawing, uint32_t color) {
    if (!is_open(recording) || !is_finite(recording, drawing.at.position, "a drawing's position") ||
        !is_finite(recording, drawing.to, "a drawing's end") ||
        !is_finite(recording, drawing.at.scale, "a drawing's scale") ||
        !is_rotation(recording, drawing.at.rotation))
        return;
    drawing.at.rotation = carom_quat_normalized(drawing.at.rotation);
    drawing.color = carom_rgba_of(color);
    carom_frame_draft_draw(&recording->next, drawing);
}

static carom_transform placed(carom_vec position) {
    return (carom_transform){position, CAROM_QUAT_IDENTITY, {1, 1, 1}};
}

void carom_recording_line(carom_recording *recording, carom_vec from, carom_vec to,
                          uint32_t color) {
    draw(recording, (carom_frame_draw){CAROM_DRAW_LINE, placed(from), .to = to}, color);
}

void carom_recording_arrow(carom_recording *recording, carom_vec from, carom_vec to,
                           uint32_t color) {
    draw(recording, (carom_frame_draw){CAROM_DRAW_ARROW, placed(from), .to = to}, color);
}

void carom_recording_point(carom_recording *recording, carom_vec point, uint32_t color) {
    draw(recording, (carom_frame_draw){CAROM_DRAW_POINT, .at = placed(point)}, color);
}

void carom_recording_shape(carom_recording *recording, carom_shape *shape,
                           const carom_transform *at, uint32_t color) {
    if (shape) draw(recording, (carom_frame_draw){CAROM_DRAW_SHAPE, *at, .shape = shape}, color);
}

void carom_recording_text(carom_recording *recording, carom_vec point, const char *text,
                          uint32_t color) {
    draw(recording, (carom_frame_draw){CAROM_DRAW_TEXT, placed(point), .text = text}, color);
}

void carom_recording_plot(carom_recording *recording, const char *name, double value) {
    if (is_open(recording) && carom_check_number(value, -DBL_MAX, DBL_MAX, "a plot's value",
                                                 refusal(recording)) == CAROM_OK)
        carom_frame_draft_plot(&recording->next, name, value);
}

void carom_recording_print(carom_recording *recording, const char *text) {
    if (is_open(recording))
        carom_frame_draft_note(&recording->next,
                               (carom_frame_note){CAROM_NOTE_PRINT, .text = text});
}
