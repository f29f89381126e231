// Overlays of motion: velocities, the swept path within the tick, trails and their ghosts.
#include "viewer/scene/view.h"

#define ARROW_SECONDS 0.25 ///< A velocity's arrow is as long as the travel in this time.

static void add_velocity(carom_view *view, const carom_frame_actor *actor) {
    const carom_frame_motion *motion = &actor->motion;
    const carom_frame_actor *parent = carom_frame_find(view->frame, actor->parent);
    carom_vec velocity =
        parent ? carom_quat_rotate(parent->motion.rotation, motion->velocity) : motion->velocity;
    double seconds = fmin(ARROW_SECONDS, view->sketch.lens.reach / 4 / carom_length(velocity));
    carom_sketch_arrow(&view->sketch, motion->position,
                       carom_add_scaled(motion->position, velocity, seconds),
                       carom_xray(CAROM_INK_WHITE, 1.8F));
}

static void add_outline(carom_view *view, const carom_frame_actor *actor, carom_vec position,
                        carom_brush brush) {
    carom_transform at = carom_frame_transform(actor);
    at.position = position;
    if (actor->shape && !carom_shape_describe(actor->shape)->surface)
        carom_sketch_shape(&view->sketch, actor->shape, &at, brush);
}

/// Where the tick began: the trail knows, and otherwise a straight flight tells.
static carom_vec start_of(const carom_view *view, const carom_frame_actor *actor) {
    const carom_frame_motion *motion = &actor->motion;
    for (size_t i = 0; i < view->recent.trails.count; i++) {
        const carom_trail *trail = &view->recent.trails.items[i];
        for (size_t at = trail->points.count; trail->id == motion->id && at-- > 0;)
            if (trail->points.items[at].tick < view->frame->tick)
                return trail->points.items[at].position;
    }
    if (motion->bends.count > 0) return motion->bends.items[0];
    if (actor->parent || view->frame->tick == 0) return motion->position;
    double seconds = 1 / view->frame->tick_rate;
    carom_vec mean = carom_add_scaled(motion->velocity, actor->acceleration,
                                      motion->contacts.count ? 0 : -seconds / 2);
    return carom_add_scaled(motion->position, mean, -seconds);
}

static void add_path(carom_view *view, const carom_frame_actor *actor) {
    const carom_frame_motion *motion = &actor->motion;
    carom_brush faint = carom_xray(carom_ink_fade(CAROM_INK_ACCENT, 0.55), 1);
    carom_vec from = start_of(view, actor);
    for (size_t i = 0; i <= motion->bends.count; i++) {
        carom_vec to = i < motion->bends.count ? motion->bends.items[i] : motion->position;
        if (carom_equal(from, to)) continue;
        add_outline(view, actor, from, faint);
        carom_sketch_line(&view->sketch, from, to, carom_xray(CAROM_INK_ACCENT, 3));
        from = to;
    }
}

static void add_trail(carom_view *view, const carom_trail *trail, carom_ink ink, bool dashed) {
    double span = fmax(view->trail_seconds * view->frame->tick_rate, 1);
    for (size_t i = 1; i < trail->points.count; i++) {
        const carom_trail_point *from = &trail->points.items[i - 1], *to = from + 1;
        if (carom_equal(from->position, to->position) || (dashed && to->tick % 3 == 0)) continue;
        double left = 1 - fmin((double)(view->frame->tick - to->tick) / span, 1);
        carom_sketch_line(&view->sketch, from->position, to->position,
                          carom_xray(carom_ink_fade(ink, fmin(left * 2, 0.9)), 2));
    }
}

static void add_trails(carom_view *view) {
    for (size_t i = 0; i < view->ghost.trails.count; i++) {
        const carom_trail *trail = &view->ghost.trails.items[i];
        add_trail(view, trail, CAROM_INK_GHOST, true);
        const carom_frame *then = view->ghost.frame;
        const carom_frame_actor *old = then ? carom_frame_find(then, trail->id) : NULL;
        const carom_frame_actor *now = carom_frame_find(view->frame, trail->id);
        if (old && then->tick == view->frame->tick &&
            !(now && carom_equal(now->motion.position, old->motion.position)))
            add_outline(view, old, old->motion.position, carom_xray(CAROM_INK_GHOST, 1.2F));
    }
    for (size_t i = 0; i < view->recent.trails.count; i++) {
        const carom_trail *trail = &view->recent.trails.items[i];
        const carom_frame_actor *actor = carom_frame_find(view->frame, trail->id);
        carom_ink ink = actor ? carom_actor_ink(actor) | CAROM_INK_BLACK : CAROM_INK_DIM;
        add_trail(view, trail, carom_ink_mix(ink, CAROM_INK_WHITE, 0.2), false);
    }
}

void carom_view_add_motion(carom_view *view) {
    if (view->shows[CAROM_SHOW_TRAILS]) add_trails(view);
    for (size_t i = 0; i < view->frame->actors.count; i++) {
        const carom_frame_actor *actor = &view->frame->actors.items[i];
        if (actor->type != CAROM_DYNAMIC || !actor->enabled) continue;
        if (view->shows[CAROM_SHOW_PATHS]) add_path(view, actor);
        if (view->shows[CAROM_SHOW_VELOCITIES] && !carom_is_zero(actor->motion.velocity))
            add_velocity(view, actor);
    }
}
