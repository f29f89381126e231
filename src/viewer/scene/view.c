#include "viewer/scene/view.h"
#include "math/linear.h"
#include "viewer/scene/sight.h"

carom_view carom_view_default(float scale) {
    return (carom_view){
        .camera = carom_camera_default(),
        .shows = {[CAROM_SHOW_TRAILS] = true,
                  [CAROM_SHOW_FLASHES] = true,
                  [CAROM_SHOW_NAMES] = true,
                  [CAROM_SHOW_DRAWS] = true,
                  [CAROM_SHOW_CUTAWAY] = true,
                  [CAROM_SHOW_MAP] = true},
        .section.axis = 1,
        .tree_depth = CAROM_ALL_DEPTHS,
        .trail_seconds = 3,
        .sketch.scale = scale,
    };
}

void carom_view_release(carom_view *view) {
    carom_recent_clear(&view->recent);
    carom_recent_clear(&view->ghost);
    for (size_t i = 0; i < CAROM_COUNT_OF(view->trees); i++)
        CAROM_RELEASE(NULL, &view->trees[i].boxes);
    carom_hiding_clear(&view->hiding);
    carom_look_release(view->floors);
    carom_sight_forget(view, true);
    carom_sketch_release(&view->sketch);
}

void carom_view_recall(carom_view *view, carom_history *history, carom_history *ghost) {
    const double most_ticks = 10000;
    carom_recent_wish wish = {
        .tick = view->frame->tick,
        .span = (uint64_t)fmin(fmax(view->trail_seconds * view->frame->tick_rate, 1), most_ticks),
        .selected = {view->selected[0], view->selected[1]},
        .crowded = view->frame->actors.count > CAROM_CROWD,
        .followed = view->camera.follow,
        .whole = view->rival != NULL,
    };
    carom_recent_update(&view->recent, history, wish);
    carom_recent_look_back(&view->recent, history, view->shows[CAROM_SHOW_PATHS] ? wish.tick : 0);
    if (ghost)
        carom_recent_update(&view->ghost, ghost, wish);
    else
        carom_recent_clear(&view->ghost);
}

carom_bounds carom_actor_extent(const carom_frame_actor *actor) {
    carom_transform transform = carom_frame_transform(actor);
    const carom_shape_info *info = actor->shape ? carom_shape_describe(actor->shape) : NULL;
    if (actor->look && actor->look->triangle_count > 0)
        return carom_bounds_transformed(actor->look->bounds, &transform);
    if (!info) return (carom_bounds){transform.position, transform.position};
    return info->part_count > CAROM_MANY_PARTS ? carom_bounds_transformed(info->bounds, &transform)
                                               : carom_shape_bounds(actor->shape, &transform);
}

carom_bounds carom_frame_extent(const carom_frame *frame) {
    carom_bounds all = CAROM_NO_BOUNDS;
    for (size_t i = 0; i < frame->actors.count; i++)
        all = carom_bounds_union(all, carom_actor_extent(&frame->actors.items[i]));
    return all;
}

bool carom_view_is_small(const carom_view *view, const carom_frame_actor *actor) {
    carom_bounds extent = carom_actor_extent(actor);
    return carom_distance(extent.min, extent.max) < view->camera.distance;
}

static double span_of(carom_bounds bounds) {
    return bounds.min.x <= bounds.max.x ? carom_distance(bounds.min, bounds.max) : -1;
}

/// Terrain counts only if there is enough on it to look at.
static bool is_floor(const carom_frame *frame, const carom_frame_actor *actor,
                     carom_bounds extent) {
    const size_t enough = 8;
    carom_vec size = carom_bounds_size(extent);
    return actor->type == CAROM_STATIC && actor->shape &&
           (carom_shape_describe(actor->shape)->convex || frame->actors.count > enough) &&
           size.y * 10 < fmin(size.x, size.z);
}

/// All that shows, but for a floor so wide that it would leave the rest as specks.
static carom_bounds bounds_of_interest(const carom_view *view) {
    const carom_frame *frame = view->frame;
    const double room = 3; // Metres round what stands on such a floor.
    carom_bounds all = CAROM_NO_BOUNDS, rest = CAROM_NO_BOUNDS;
    for (size_t i = 0; i < frame->actors.count; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        if (!carom_view_appearance(view, actor).shown) continue;
        carom_bounds extent = carom_actor_extent(actor);
        all = carom_bounds_union(all, extent);
        if (!is_floor(frame, actor, extent)) rest = carom_bounds_union(rest, extent);
    }
    for (size_t i = 0; i < frame->draws.count; i++) {
        const carom_frame_draw *draw = &frame->draws.items[i];
        if (draw->kind != CAROM_DRAW_SHAPE || !draw->shape) continue;
        all = carom_bounds_union(all, carom_shape_bounds(draw->shape, &draw->at));
        rest = carom_bounds_union(rest, carom_shape_bounds(draw->shape, &draw->at));
    }
    if (span_of(rest) < 0 || (span_of(rest) + 2 * room) * 3 > span_of(all)) return all;
    return (carom_bounds){carom_sub(rest.min, (carom_vec){room, 0, room}),
                          carom_add(rest.max, (carom_vec){room, 0, room})};
}

void carom_view_fit(carom_view *view, carom_rect rect) {
    carom_bounds bounds = CAROM_NO_BOUNDS;
    for (int i = 0; i < 2; i++) {
        const carom_frame_actor *actor = carom_frame_find(view->frame, view->selected[i]);
        if (actor) bounds = carom_bounds_union(bounds, carom_actor_extent(actor));
    }
    bool selection = span_of(bounds) >= 0;
    if (!selection) bounds = bounds_of_interest(view);
    if (span_of(bounds) < 0) return;
    carom_camera_fit(&view->camera, bounds, rect);
    if (selection) view->camera.distance *= 2;
    view->sketch.ground = carom_frame_extent(view->frame).min.y;
    if (!isfinite(view->sketch.ground)) view->sketch.ground = 0;
    view->framed = true;
}

void carom_view_compose(carom_view *view, carom_rect rect) {
    if (!view->framed && !view->camera.steered) {
        carom_camera_track(&view->camera, view->frame); // For its field of view.
        carom_view_fit(view, rect);
    }
    carom_camera_track(&view->camera, view->frame);
    view->verdict = (carom_verdict){0};
    if (view->selected[1])
        view->verdict = carom_probe_why(view->frame, view->selected[0], view->selected[1]);
    carom_sketch_begin(&view->sketch, carom_camera_lens(&view->camera, rect));
    carom_view_plan_cuts(view);
    carom_view_add_actors(view);
    carom_view_add_map(view);
    carom_view_add_overlays(view);
    carom_view_add_triangles(view);
    carom_view_add_motion(view);
    carom_view_add_rival(view);
}
