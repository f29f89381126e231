#include "world/watch.h"
#include "world/path.h"

/// Raises a begin from `span`, or an end if it is NULL.
static void toggle(carom_watch *w, double time, const carom_interval *span) {
    if (!CAROM_RESERVE(&w->world->allocator, w->raised, w->raised->count + 1)) {
        w->scratch->out_of_memory = true;
        return;
    }
    carom_raised *raised = &w->raised->items[w->raised->count++];
    *raised = carom_raise(w->world, span ? CAROM_EVENT_OVERLAP_BEGIN : CAROM_EVENT_OVERLAP_END,
                          w->a, w->b, time);
    raised->order = w->order++;
    raised->couple = w->couple;
    w->open = span != NULL;
    if (!span) {
        raised->event.reason = w->reason;
        return;
    }
    raised->event.point = span->point;
    raised->event.part_a = span->part_a;
    raised->event.part_b = span->part_b;
}

/// Raises what the spans of one straight leg, from `from` to `to` seconds, call for.
static void report(carom_watch *w, carom_interval *spans, size_t count, double from, double to,
                   carom_vec delta_b) {
    if (w->open && (count == 0 || !spans[0].open_at_start)) toggle(w, from, NULL);
    for (size_t i = 0; i < count; i++) {
        carom_interval *span = &spans[i];
        span->point = carom_add_scaled(span->point, delta_b, span->enter);
        if (!w->open) toggle(w, carom_least(from + (to - from) * span->enter, to), span);
        if (!span->open_at_end) toggle(w, carom_least(from + (to - from) * span->leave, to), NULL);
    }
}

/// Convex shapes overlap for one stretch of a straight path, so an open pair that ends the path
/// overlapping has no event on it.
static bool stays_open(carom_placed a, carom_vec delta, const carom_placed *b) {
    if (!carom_shape_describe(a.shape)->convex || !carom_shape_describe(b->shape)->convex)
        return false;
    a.position = carom_add(a.position, delta);
    return carom_pair_overlaps(&a, b);
}

static void follow_leg(carom_watch *w, const carom_leg *leg) {
    carom_scratch *scratch = w->scratch;
    carom_placed a = carom_posed(w->world, w->a, leg->a.position, leg->a.rotation);
    carom_placed b = carom_posed(w->world, w->b, leg->b.position, leg->b.rotation);
    carom_vec delta = carom_sub(leg->delta_a, leg->delta_b);
    scratch->pairs_tested++;
    if (w->open && stays_open(a, delta, &b)) return;
    if (carom_pair_intervals(&w->world->allocator, &a, delta, &b, &scratch->spans))
        report(w, scratch->spans.items, scratch->spans.count, leg->from, leg->to, leg->delta_b);
    else
        scratch->out_of_memory = true;
}

static void follow_paths(carom_watch *w) {
    carom_path a;
    carom_path b;
    carom_path_of(w->world, w->a, &a);
    carom_path_of(w->world, w->b, &b);
    carom_legs legs = carom_legs_of(&a, &b);
    for (carom_leg leg; carom_legs_next(&legs, &leg);)
        if (leg.leap || !carom_equal(leg.delta_a, leg.delta_b)) follow_leg(w, &leg);
}

/// Narrows `span` to where an offset that starts at 0 and grows by `delta` is strictly between
/// `low` and `high`.
static void clip(carom_interval *span, double low, double high, double delta) {
    span->open_at_start &= (low < 0) & (0 < high);
    span->open_at_end &= (low < delta) & (delta < high);
    if (delta == 0) return;
    span->enter = carom_most(span->enter, carom_least(low / delta, high / delta));
    span->leave = carom_least(span->leave, carom_most(low / delta, high / delta));
}

/// The offsets of `a`, from where it is, at which its box is deeper than `depth` in that of `b`.
static inline carom_bounds meeting_offsets(const carom_body *a, const carom_body *b, double depth) {
    carom_vec apart = carom_sub(b->position, a->position);
    carom_bounds offsets = {carom_sub(b->box.min, a->box.max), carom_sub(b->box.max, a->box.min)};
    return carom_bounds_grown(carom_bounds_moved(offsets, apart), -depth);
}

/// The centre of what two boxes share, once `a` has gone `travel` and `b` has stayed.
static inline carom_vec shared_point(const carom_body *a, const carom_body *b, carom_vec travel) {
    carom_bounds moved =
        carom_bounds_moved(a->box, carom_add(carom_sub(a->position, b->position), travel));
    carom_bounds shared = {carom_vec_most(moved.min, b->box.min),
                           carom_vec_least(moved.max, b->box.max)};
    return carom_add(b->position, carom_bounds_center(shared));
}

/// Two axis-aligned boxes on straight paths, whose swept boxes are known to meet.
static void follow_boxes(carom_watch *w) {
    const carom_body *a = carom_body_at(w->world, w->a);
    const carom_body *b = carom_body_at(w->world, w->b);
    carom_bounds inside = meeting_offsets(a, b, CAROM_OVERLAP_DEPTH);
    carom_vec delta = carom_sub(a->delta, b->delta);
    carom_interval span = {0, 1, true, true, .part_a = CAROM_NO_INDEX, .part_b = CAROM_NO_INDEX};
    clip(&span, inside.min.x, inside.max.x, delta.x);
    clip(&span, inside.min.y, inside.max.y, delta.y);
    clip(&span, inside.min.z, inside.max.z, delta.z);
    bool meets = span.open_at_start | span.open_at_end | (span.enter < span.leave);
    span.leave = carom_most(span.leave, span.enter);

    span.point = shared_point(a, b, carom_scale(delta, span.enter));
    report(w, &span, meets, 0, w->world->pass.duration, b->delta);
}

static inline bool all_below(carom_vec a, carom_vec b) {
    return (a.x < b.x) & (a.y < b.y) & (a.z < b.z);
}

static void follow_straight(carom_watch *w) {
    const carom_body *a = carom_body_at(w->world, w->a);
    const carom_body *b = carom_body_at(w->world, w->b);
    bool boxes = a->flags & b->flags & CAROM_IS_BOXY;
    carom_bounds inside = meeting_offsets(a, b, boxes ? CAROM_OVERLAP_DEPTH : -CAROM_NOISE);
    carom_vec delta = carom_sub(a->delta, b->delta);
    carom_vec least = carom_vec_least(delta, CAROM_VEC_ZERO);
    carom_vec most = carom_vec_most(delta, CAROM_VEC_ZERO);
    bool meet = all_below(inside.min, most) && all_below(least, inside.max);
    bool stay = boxes && all_below(inside.min, least) && all_below(most, inside.max);
    if ((w->open & stay) | !(w->open | meet) || carom_is_zero(delta)) return;
    w->scratch->pairs_tested += meet & boxes;
    if (!meet)
        toggle(w, 0, NULL);
    else if (boxes)
        follow_boxes(w);
    else
        follow_paths(w);
}

void carom_watch_follow(carom_watch *w) {
    const carom_world *world = w->world;
    const carom_body *a = carom_body_at(world, w->a);
    const carom_body *b = carom_body_at(world, w->b);
    if (!((a->flags | b->flags) & CAROM_IS_MOVING) || !(a->flags & b->flags & CAROM_IS_ALIVE))
        return;
    if (!(a->mover | b->mover))
        follow_straight(w);
    else if (w->open ||
             carom_bounds_overlap(carom_path_bounds(world, w->a), carom_path_bounds(world, w->b)))
        follow_paths(w);
}

void carom_watch_still(carom_watch *w) {
    const carom_body *a = carom_body_at(w->world, w->a);
    const carom_body *b = carom_body_at(w->world, w->b);
    bool boxes = a->flags & b->flags & CAROM_IS_BOXY;
    carom_bounds inside = meeting_offsets(a, b, boxes ? CAROM_OVERLAP_DEPTH : -CAROM_NOISE);
    if (!all_below(inside.min, CAROM_VEC_ZERO) || !all_below(CAROM_VEC_ZERO, inside.max)) {
        carom_watch_close(w);
    } else if (boxes) {
        w->scratch->pairs_tested++;
        carom_interval span = {.point = shared_point(a, b, CAROM_VEC_ZERO),
                               .part_a = CAROM_NO_INDEX,
                               .part_b = CAROM_NO_INDEX};
        if (!w->open) toggle(w, 0, &span);
    } else {
        carom_leg still = {
            .a = {.position = a->position, carom_detail_at(w->world, w->a)->rotation},
            .b = {.position = b->position, carom_detail_at(w->world, w->b)->rotation}};
        follow_leg(w, &still);
    }
}

void carom_watch_close(carom_watch *w) {
    if (w->open) toggle(w, 0, NULL);
}
