// Overlays of motion: velocities, the swept path within the tick, trails and their ghosts.
#include "math/linear.h"
#include "viewer/scene/view.h"

#define ARROW_SECONDS 0.25 ///< A velocity's arrow is as long as the travel in this time.
#define CHORD_ERROR 1e-3 ///< Metres: the most that the line through `bends` is from a curved path.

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

static void add_outline(carom_view *view, const carom_frame_actor *actor, carom_transform at,
                        carom_brush brush) {
    if (actor->shape && !carom_shape_describe(actor->shape)->surface)
        carom_sketch_shape(&view->sketch, actor->shape, &at, brush);
}

/// An actor's way through the tick.
typedef struct {
    const carom_frame *frame;
    const carom_frame_actor *actor;
    carom_vec start;
    carom_vec turn; ///< An axis whose length is the degrees turned.
} path;

/// The start, the bends, and then the end.
static carom_vec point_of(const path *way, size_t index) {
    const carom_frame_motion *motion = &way->actor->motion;
    if (index == 0) return way->start;
    return index <= motion->bends.count ? motion->bends.items[index - 1] : motion->position;
}

/// For an actor that the frame before does not have: where free flight would have begun.
static carom_vec estimate_start(const carom_frame *frame, const carom_frame_actor *actor) {
    const carom_frame_motion *motion = &actor->motion;
    if (motion->bends.count > 0) return motion->bends.items[0];
    if (actor->parent) return motion->position;
    double seconds = 1 / frame->tick_rate;
    carom_vec mean = carom_add_scaled(motion->velocity, actor->acceleration,
                                      motion->contacts.count ? 0 : -seconds / 2);
    return carom_add_scaled(motion->position, mean, -seconds);
}

/// Its rotation when `fraction` of the tick had passed.
static carom_quat rotation_at(const path *way, double fraction) {
    carom_quat back = carom_quat_from_axis(way->turn, (fraction - 1) * carom_length(way->turn));
    return carom_quat_multiply(back, way->actor->motion.rotation);
}

/// The shortest turn from one rotation to another.
static carom_vec turn_between(carom_quat from, carom_quat to) {
    carom_quat turn = carom_quat_multiply(to, carom_quat_inverse(from));
    carom_vec axis = carom_times_sign((carom_vec){turn.x, turn.y, turn.z}, turn.w);
    return carom_scale(carom_normalized(axis),
                       atan2(carom_length(axis), fabs(turn.w)) * 360 / CAROM_PI);
}

/// Its `spin` tells the turn, even past half a circle, unless a parent or a blocker had a part in
/// it. With no spin and no parent, a new rotation is one that the script set.
static path path_of(const carom_view *view, const carom_frame_actor *actor) {
    const double same_degrees = 1e-3;
    const carom_frame *frame = view->frame, *earlier = view->recent.before;
    const carom_frame_actor *before = earlier ? carom_frame_find(earlier, actor->motion.id) : NULL;
    path way = {frame, actor, before ? before->motion.position : estimate_start(frame, actor),
                carom_scale(actor->spin, actor->parent ? 0 : 1 / frame->tick_rate)};
    if (before && (actor->parent || !carom_is_zero(actor->spin)) &&
        carom_length(turn_between(before->motion.rotation, rotation_at(&way, 0))) > same_degrees)
        way.turn = turn_between(before->motion.rotation, actor->motion.rotation);
    return way;
}

/// Chords that keep within CHORD_ERROR of a smooth curve meet at no more than 8 CHORD_ERROR /
/// length radians. A bend that is well over that, or is sharp however short its sides, is a corner.
static bool is_corner(carom_vec from, carom_vec at, carom_vec to) {
    carom_vec in = carom_sub(at, from), out = carom_sub(to, at);
    double radians = atan2(carom_length(carom_cross(in, out)), carom_dot(in, out));
    return radians > 1 || radians * fmax(carom_length(in), carom_length(out)) > 12 * CHORD_ERROR;
}

/// When it reached a corner: at the one of its hits that is nearest to `estimate`, if it had any.
static double fraction_at_corner(const path *way, double estimate) {
    const carom_frame *frame = way->frame;
    uint64_t id = way->actor->motion.id;
    double nearest = INFINITY;
    for (size_t i = 0; !carom_is_zero(way->turn) && i < frame->events.count; i++) {
        const carom_frame_event *event = &frame->events.items[i];
        double fraction = 1 - (frame->time - event->time) * frame->tick_rate;
        if (event->kind == CAROM_EVENT_HIT && (event->a == id || event->b == id) &&
            fabs(fraction - estimate) < fabs(nearest - estimate))
            nearest = fraction;
    }
    return isfinite(nearest) ? nearest : estimate;
}

static void add_path(carom_view *view, const carom_frame_actor *actor) {
    path way = path_of(view, actor);
    size_t legs = actor->motion.bends.count + 1;
    double length = 0, gone = 0;
    for (size_t i = 0; i < legs; i++)
        length += carom_distance(point_of(&way, i), point_of(&way, i + 1));
    carom_brush faint = carom_xray(carom_ink_fade(CAROM_INK_ACCENT, 0.55), 1);
    if (length > 0 || !carom_is_zero(way.turn))
        add_outline(view, actor, (carom_transform){way.start, rotation_at(&way, 0), actor->scale},
                    faint);
    carom_vec last = way.start; // The start of the leg before.
    for (size_t i = 0; i < legs; i++) {
        carom_vec from = point_of(&way, i), to = point_of(&way, i + 1);
        if (carom_equal(from, to)) continue;
        if (gone > 0 && is_corner(last, from, to)) {
            carom_quat rotation = rotation_at(&way, fraction_at_corner(&way, gone / length));
            add_outline(view, actor, (carom_transform){from, rotation, actor->scale}, faint);
        }
        carom_sketch_line(&view->sketch, from, to, carom_xray(CAROM_INK_ACCENT, 3));
        gone += carom_distance(from, to);
        last = from;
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
        if (old && !view->rival && then->tick == view->frame->tick &&
            !(now && carom_equal(now->motion.position, old->motion.position)))
            add_outline(view, old, carom_frame_transform(old), carom_xray(CAROM_INK_GHOST, 1.2F));
    }
    for (size_t i = 0; i < view->recent.trails.count; i++) {
        const carom_trail *trail = &view->recent.trails.items[i];
        const carom_frame_actor *actor = carom_frame_find(view->frame, trail->id);
        if (actor &&
            (trail->id == view->wearer || carom_hiding_hides(&view->hiding, view->frame, actor)))
            continue;
        carom_ink ink = actor ? carom_actor_ink(actor) | CAROM_INK_BLACK : CAROM_INK_DIM;
        add_trail(view, trail, carom_ink_mix(ink, CAROM_INK_WHITE, 0.2), false);
    }
}

/// Each of the two that moves, as it was then.
static void add_approach(carom_view *view) {
    const carom_frame_blame *blame = &view->blame;
    for (int i = 0; i < 2; i++) {
        const carom_frame_actor *actor = carom_frame_find(view->frame, i ? blame->b : blame->a);
        if (!actor || actor->type == CAROM_STATIC) continue;
        carom_transform then = {i ? blame->position_b : blame->position_a,
                                carom_quat_normalized(i ? blame->rotation_b : blame->rotation_a),
                                actor->scale};
        add_outline(view, actor, then, carom_xray(CAROM_INK_APPROACH, 1.4F));
    }
}

void carom_view_add_motion(carom_view *view) {
    if (carom_view_marks_approach(view)) add_approach(view);
    if (view->shows[CAROM_SHOW_TRAILS]) add_trails(view);
    for (size_t i = 0; i < view->frame->actors.count; i++) {
        const carom_frame_actor *actor = &view->frame->actors.items[i];
        if (actor->type != CAROM_DYNAMIC || !actor->enabled ||
            carom_hiding_hides(&view->hiding, view->frame, actor))
            continue;
        if (view->shows[CAROM_SHOW_PATHS] && view->frame->tick > 0) add_path(view, actor);
        if (view->shows[CAROM_SHOW_VELOCITIES] && !carom_is_zero(actor->motion.velocity))
            add_velocity(view, actor);
    }
}
