#include "world/sensors/narrow_phase.h"
#include "world/actors/filter.h"

/// Raises a begin from `interval`, or an end if it is NULL.
static void toggle(carom_overlap_test *test, double time, const carom_interval *interval) {
    if (!CAROM_MAKE_ROOM(test->worker, test->raised, test->raised->count + 1)) return;
    carom_raised *raised = &test->raised->items[test->raised->count++];
    *raised = carom_raise(test->paths->actors, test->paths->pass,
                          interval ? CAROM_EVENT_OVERLAP_BEGIN : CAROM_EVENT_OVERLAP_END, test->a,
                          test->b, time);
    raised->order = test->order++;
    raised->pair = test->pair;
    test->overlapping = interval != NULL;
    if (!interval) {
        raised->event.reason = test->reason;
        return;
    }
    raised->event.point = interval->point;
    raised->event.part_a = interval->part_a;
    raised->event.part_b = interval->part_b;
}

/// Raises what the intervals of one straight leg, from `from` to `to` seconds, call for.
static void report(carom_overlap_test *test, carom_interval *intervals, size_t count, double from,
                   double to, carom_vec delta_b) {
    if (test->overlapping && (count == 0 || !intervals[0].open_at_start)) toggle(test, from, NULL);
    for (size_t i = 0; i < count; i++) {
        carom_interval *interval = &intervals[i];
        interval->point = carom_add_scaled(interval->point, delta_b, interval->enter);
        if (!test->overlapping)
            toggle(test, carom_least(from + (to - from) * interval->enter, to), interval);
        if (!interval->open_at_end)
            toggle(test, carom_least(from + (to - from) * interval->leave, to), NULL);
    }
}

/// Convex shapes overlap for one interval of a straight path, so an overlapping pair that ends the
/// path overlapping has no event on it.
static bool stays_overlapping(carom_placed a, carom_vec delta, const carom_placed *b) {
    if (!carom_shape_describe(a.shape)->convex || !carom_shape_describe(b->shape)->convex)
        return false;
    a.position = carom_add(a.position, delta);
    return carom_pair_overlaps(&a, b);
}

static void test_leg(carom_overlap_test *test, const carom_leg *leg) {
    carom_placed a = carom_posed(test->paths->actors, test->a, leg->a.position, leg->a.rotation);
    carom_placed b = carom_posed(test->paths->actors, test->b, leg->b.position, leg->b.rotation);
    carom_mark_volumes(test->paths->actors, test->a, test->b, &a, &b);
    carom_vec delta = carom_sub(leg->delta_a, leg->delta_b);
    test->worker->pairs_tested++;
    if (test->overlapping && stays_overlapping(a, delta, &b)) return;
    if (carom_pair_intervals(test->worker->allocator, &a, delta, &b, test->intervals))
        report(test, test->intervals->items, test->intervals->count, leg->from, leg->to,
               leg->delta_b);
    else
        test->worker->out_of_memory = true;
}

static void test_paths(carom_overlap_test *test) {
    carom_path a;
    carom_path b;
    carom_path_of(test->paths, test->a, &a);
    carom_path_of(test->paths, test->b, &b);
    carom_legs legs = carom_legs_of(&a, &b);
    for (carom_leg leg; carom_legs_next(&legs, &leg);)
        if (leg.leap || !carom_equal(leg.delta_a, leg.delta_b)) test_leg(test, &leg);
}

/// Narrows `interval` to where an offset that starts at 0 and grows by `delta` is strictly between
/// `low` and `high`.
static void clip(carom_interval *interval, double low, double high, double delta) {
    interval->open_at_start &= (low < 0) & (0 < high);
    interval->open_at_end &= (low < delta) & (delta < high);
    if (delta == 0) return;
    interval->enter = carom_most(interval->enter, carom_least(low / delta, high / delta));
    interval->leave = carom_least(interval->leave, carom_most(low / delta, high / delta));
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
static void test_boxes(carom_overlap_test *test) {
    const carom_body *a = carom_body_at(test->paths->actors, test->a);
    const carom_body *b = carom_body_at(test->paths->actors, test->b);
    carom_bounds inside = meeting_offsets(a, b, CAROM_OVERLAP_DEPTH);
    carom_vec delta = carom_sub(a->delta, b->delta);
    carom_interval interval = {
        0, 1, true, true, .part_a = CAROM_NO_INDEX, .part_b = CAROM_NO_INDEX};
    clip(&interval, inside.min.x, inside.max.x, delta.x);
    clip(&interval, inside.min.y, inside.max.y, delta.y);
    clip(&interval, inside.min.z, inside.max.z, delta.z);
    bool meets = interval.open_at_start | interval.open_at_end | (interval.enter < interval.leave);
    interval.leave = carom_most(interval.leave, interval.enter);

    interval.point = shared_point(a, b, carom_scale(delta, interval.enter));
    report(test, &interval, meets, 0, test->paths->pass->duration, b->delta);
}

static inline bool all_below(carom_vec a, carom_vec b) {
    return (a.x < b.x) & (a.y < b.y) & (a.z < b.z);
}

static void test_straight(carom_overlap_test *test) {
    const carom_body *a = carom_body_at(test->paths->actors, test->a);
    const carom_body *b = carom_body_at(test->paths->actors, test->b);
    bool boxes = a->flags & b->flags & CAROM_IS_ALIGNED_BOX;
    carom_bounds inside = meeting_offsets(a, b, boxes ? CAROM_OVERLAP_DEPTH : -CAROM_NOISE);
    carom_vec delta = carom_sub(a->delta, b->delta);
    carom_vec least = carom_vec_least(delta, CAROM_VEC_ZERO);
    carom_vec most = carom_vec_most(delta, CAROM_VEC_ZERO);
    bool meet = all_below(inside.min, most) && all_below(least, inside.max);
    bool stay = boxes && all_below(inside.min, least) && all_below(most, inside.max);
    if ((test->overlapping & stay) | !(test->overlapping | meet) || carom_is_zero(delta)) return;
    test->worker->pairs_tested += meet & boxes;
    if (!meet)
        toggle(test, 0, NULL);
    else if (boxes)
        test_boxes(test);
    else
        test_paths(test);
}

void carom_overlap_test_paths(carom_overlap_test *test) {
    const carom_actors *actors = test->paths->actors;
    const carom_body *a = carom_body_at(actors, test->a);
    const carom_body *b = carom_body_at(actors, test->b);
    if (!((a->flags | b->flags) & CAROM_IS_MOVING) || !(a->flags & b->flags & CAROM_IS_ALIVE))
        return;
    if (!((a->flags | b->flags) & CAROM_HAS_MOVER))
        test_straight(test);
    else if (test->overlapping || carom_bounds_overlap(carom_path_bounds(test->paths, test->a),
                                                       carom_path_bounds(test->paths, test->b)))
        test_paths(test);
}

void carom_overlap_test_still(carom_overlap_test *test) {
    const carom_body *a = carom_body_at(test->paths->actors, test->a);
    const carom_body *b = carom_body_at(test->paths->actors, test->b);
    bool boxes = a->flags & b->flags & CAROM_IS_ALIGNED_BOX;
    carom_bounds inside = meeting_offsets(a, b, boxes ? CAROM_OVERLAP_DEPTH : -CAROM_NOISE);
    if (!all_below(inside.min, CAROM_VEC_ZERO) || !all_below(CAROM_VEC_ZERO, inside.max)) {
        carom_overlap_end(test);
    } else if (boxes) {
        test->worker->pairs_tested++;
        carom_interval interval = {.point = shared_point(a, b, CAROM_VEC_ZERO),
                                   .part_a = CAROM_NO_INDEX,
                                   .part_b = CAROM_NO_INDEX};
        if (!test->overlapping) toggle(test, 0, &interval);
    } else {
        carom_leg still = {
            .a = {.position = a->position, carom_detail_at(test->paths->actors, test->a)->rotation},
            .b = {.position = b->position,
                  carom_detail_at(test->paths->actors, test->b)->rotation}};
        test_leg(test, &still);
    }
}

void carom_overlap_end(carom_overlap_test *test) {
    if (test->overlapping) toggle(test, 0, NULL);
}
