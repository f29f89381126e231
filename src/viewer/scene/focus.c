// Bringing a failure or a finding before the camera.
#include "math/linear.h"
#include "viewer/scene/sight.h"

#define LONGEST_TRAIL 20 ///< Seconds.
#define YAWS 8           ///< Ways round from which to try looking.
#define RUNAWAY 25       ///< What lies this many times as far off as the rest is left out of view.

const carom_frame_note *carom_failure_in(const carom_frame *frame) {
    for (size_t i = 0; i < frame->notes.count; i++)
        if (frame->notes.items[i].kind == CAROM_NOTE_FAILURE) return &frame->notes.items[i];
    return NULL;
}

/// For a failure that names nobody: the actor followed, or a walker, or the only mover.
static uint64_t likeliest_actor(const carom_view *view) {
    const carom_frame *frame = view->frame;
    const carom_frame_actor *found = carom_frame_find(frame, frame->camera.follow);
    if (!found) found = carom_view_walker(view);
    if (found) return found->motion.id;
    for (size_t i = 0; i < frame->actors.count; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        if (carom_actor_is_scenery(actor) || actor->parent) continue;
        if (found) return 0;
        found = actor;
    }
    return found ? found->motion.id : 0;
}

static carom_bounds with_point(carom_bounds bounds, carom_vec point) {
    return carom_bounds_union(bounds, (carom_bounds){point, point});
}

static double span_of(carom_bounds bounds) {
    return carom_distance(bounds.min, bounds.max);
}

/// Adds `more`, unless that would leave what there is as a speck.
static carom_bounds with_unless_far(carom_bounds bounds, carom_bounds more, double room) {
    carom_bounds both = carom_bounds_union(bounds, more);
    return span_of(both) <= room ? both : bounds;
}

static carom_bounds bounds_to_show(const carom_view *view, const carom_vec *place) {
    // The heart of the matter is the closest approach or the place, and else the smaller actor.
    carom_bounds extents[2] = {CAROM_NO_BOUNDS, CAROM_NO_BOUNDS};
    for (int i = 0; i < 2; i++) {
        const carom_frame_actor *actor = carom_frame_find(view->frame, view->selected[i]);
        if (actor) extents[i] = carom_actor_extent(actor);
    }
    carom_bounds smaller = extents[span_of(extents[1]) < span_of(extents[0])],
                 heart = CAROM_NO_BOUNDS;
    if (place) heart = with_point(heart, *place);
    if (view->blame.has_approach)
        heart = with_point(with_point(heart, view->blame.point_a), view->blame.point_b);
    if (!isfinite(span_of(heart))) heart = smaller;
    if (!isfinite(span_of(heart))) return heart;
    double size = isfinite(span_of(smaller)) && span_of(smaller) > 0 ? span_of(smaller) : 2;
    double room = RUNAWAY * fmax(span_of(heart), fmax(size, 2));

    carom_bounds bounds = heart;
    for (int i = 0; i < 2; i++) {
        // Of a floor or a level, the part by the other actor will do.
        bool is_backdrop = span_of(extents[i]) > 8 * fmax(size, span_of(heart));
        if (!is_backdrop)
            bounds = with_unless_far(bounds, extents[i],
                                     view->blame.has_approach || place ? room : INFINITY);
    }
    for (size_t i = 0; i < view->recent.trails.count; i++) {
        const carom_trail *trail = &view->recent.trails.items[i];
        for (size_t k = trail->points.count; carom_view_selects(view, trail->id) && k-- > 0;) {
            carom_vec point = trail->points.items[k].position;
            bounds = with_unless_far(bounds, (carom_bounds){point, point}, room / 2);
        }
    }
    return carom_bounds_grown(bounds, fmax(size * 0.6, (3 * size - span_of(bounds)) / 2));
}

static void frame_below(carom_view *view, carom_bounds bounds, carom_rect rect, float covered) {
    carom_rect lower = rect;
    covered = fminf(covered, rect.height / 2);
    lower.height -= covered;
    // Fitted as if the field of view spanned only what is left, and then raised to centre it there.
    double fov = view->camera.fov;
    view->camera.fov =
        atan(tan(fov * CAROM_PI / 360) * lower.height / rect.height) * 360 / CAROM_PI;
    carom_camera_fit(&view->camera, bounds, lower);
    view->camera.fov = fov;
    carom_camera_pan(&view->camera, (carom_xy){0, covered / 2 / rect.height});
    view->sketch.lens = carom_camera_lens(&view->camera, rect);
}

static int count_hidden(const carom_sight *sight, const carom_vec *place) {
    const carom_view *view = sight->view;
    int hidden = 0;
    for (int i = 0; !place && i < 2; i++) {
        const carom_frame_actor *actor = carom_frame_find(view->frame, view->selected[i]);
        if (actor && carom_view_is_small(view, actor))
            hidden +=
                carom_sight_along(sight, view->sketch.lens.eye,
                                  carom_bounds_center(carom_actor_extent(actor)), actor->motion.id)
                    .actor != NULL;
    }
    carom_vec heart = carom_lerp(view->blame.point_a, view->blame.point_b, 0.5);
    if (place) heart = (carom_vec){place->x, place->y + view->camera.distance / 30, place->z};
    if (place || view->blame.has_approach) {
        carom_vec eye = view->sketch.lens.eye, before = carom_lerp(heart, eye, 0.03);
        carom_seen seen = carom_sight_along(sight, eye, before, view->selected[0]);
        hidden += seen.actor != NULL;
    }
    return hidden;
}

/// Keeps the way that the camera looks, unless from another fewer things are hidden.
static void find_viewpoint(carom_view *view, carom_bounds bounds, const carom_vec *place,
                           carom_rect rect, float covered) {
    const double pitches[] = {view->camera.pitch, 0.55, 1.05}, yaw = view->camera.yaw;
    frame_below(view, bounds, rect, covered);
    view->sketch.cuts = (carom_cuts){0};
    carom_vec center = carom_bounds_center(bounds);
    carom_sight sight = carom_sight_open(view, center, center, 2 * view->camera.distance);
    carom_camera best = view->camera;
    int fewest = count_hidden(&sight, place);
    for (size_t i = 0; fewest > 0 && i < YAWS * CAROM_COUNT_OF(pitches); i++) {
        size_t turn = i / CAROM_COUNT_OF(pitches), steps = (turn + 1) / 2;
        view->camera.yaw = yaw + (turn % 2 ? 2 : -2) * CAROM_PI * (double)steps / YAWS;
        view->camera.pitch = pitches[i % CAROM_COUNT_OF(pitches)];
        frame_below(view, bounds, rect, covered);
        int hidden = count_hidden(&sight, place);
        if (hidden < fewest) best = view->camera;
        if (hidden < fewest) fewest = hidden;
    }
    carom_sight_close(&sight);
    view->camera = best;
    if (fewest == 0) return;
    view->camera.pitch = fmax(best.pitch, 0.9); // Indoors, a cut from above shows the most.
    frame_below(view, bounds, rect, covered);
}

void carom_view_focus(carom_view *view, carom_history *history, carom_frame_blame blame,
                      const carom_vec *place, carom_rect rect, float covered) {
    const carom_frame *frame = view->frame;
    carom_camera *camera = &view->camera;
    view->selected[0] = view->selected[1] = 0;
    if (!camera->steered) carom_view_compose(view, rect); // It starts as the script would have it.
    if (!blame.a && !place) blame.a = likeliest_actor(view);
    view->blame = blame;
    view->selected[0] = blame.a;
    view->selected[1] = blame.a && blame.b != blame.a ? blame.b : 0;
    view->reveals = view->shows[CAROM_SHOW_TRAILS] = true;
    if (blame.has_approach && blame.tick <= frame->tick) {
        double since = (double)(frame->tick - blame.tick) / frame->tick_rate;
        view->trail_seconds = fmax(view->trail_seconds, fmin(2 * since + 2, LONGEST_TRAIL));
    }
    if (history) carom_view_recall(view, history, NULL);
    carom_bounds bounds = bounds_to_show(view, place);
    if (camera->steered || !isfinite(span_of(bounds))) return;
    camera->fov = fmin(camera->fov, carom_camera_default().fov);
    view->wearer = 0;
    find_viewpoint(view, bounds, place, rect, covered);
}
