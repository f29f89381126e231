#include "world/sensors/narrow_phase.h"
#include "world/actors/filter.h"
#include "world/sensors/bounding_capsule.h"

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

/// Raises what the intervals of one leg, from `from` to `to` seconds, call for.
static void report(carom_overlap_test *test, const carom_interval *intervals, size_t count,
                   double from, double to) {
    if (test->overlapping && (count == 0 || !intervals[0].open_at_start)) toggle(test, from, NULL);
    for (size_t i = 0; i < count; i++) {
        const carom_interval *interval = &intervals[i];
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

/// Whether the two sweeps, of actors at these places, are more than a straight line apart.
static bool is_curved(const carom_leg *leg, const carom_placed *a, const carom_placed *b) {
    double seconds = leg->to - leg->from;
    const carom_sweep *first = &leg->a.sweep, *second = &leg->b.sweep;
    if (seconds == 0) return false;
    return carom_distance(first->acceleration, second->acceleration) * seconds * seconds >
               CAROM_PRECISION ||
           (!carom_is_zero(first->spin) && carom_placed_turns(a, first)) ||
           (!carom_is_zero(second->spin) && carom_placed_turns(b, second));
}

/// A leg with no motion in it is tested only if `even_if_still`.
static void test_leg(carom_overlap_test *test, const carom_leg *leg, bool even_if_still) {
    const carom_allocator *memory = test->worker->allocator;
    carom_intervals *intervals = test->intervals;
    carom_placed a = carom_posed(test->paths->actors, test->a, leg->a.position, leg->a.rotation);
    carom_placed b = carom_posed(test->paths->actors, test->b, leg->b.position, leg->b.rotation);
    carom_mark_volumes(test->paths->actors, test->a, test->b, &a, &b);
    carom_vec delta = carom_sub(leg->delta_a, leg->delta_b);
    double seconds = leg->to - leg->from;
    bool curved = is_curved(leg, &a, &b);
    if (!curved && !even_if_still && carom_is_zero(delta)) return;
    test->worker->pairs_tested++;
    if (!curved && test->overlapping && stays_overlapping(a, delta, &b)) return;
    if (curved ? !carom_pair_intervals_swept(memory, &a, &leg->a.sweep, &b, &leg->b.sweep, seconds,
                                             intervals)
               : !carom_pair_intervals(memory, &a, delta, &b, intervals)) {
        test->worker->out_of_memory = true;
        return;
    }
    // A straight leg is tested with `b` still, so its points have yet to be moved with that.
    for (size_t i = 0; !curved && i < intervals->count; i++) {
        carom_interval *interval = &intervals->items[i];
        carom_vec travel = seconds > 0
                               ? carom_sweep_travel(&leg->b.sweep, interval->enter * seconds)
                               : carom_scale(leg->delta_b, interval->enter);
        interval->point = carom_add(interval->point, travel);
    }
    report(test, intervals->items, intervals->count, leg->from, leg->to);
}

static void test_paths(carom_overlap_test *test) {
    carom_path a;
    carom_path b;
    carom_path_of(test->paths, test->a, &a);
    carom_path_of(test->paths, test->b, &b);
    carom_legs legs = carom_legs_of(&a, &b);
    for (carom_leg leg; carom_legs_next(&legs, &leg);)
        if (carom_prove_leg(test->paths->actors, test->a, test->b, &leg) !=
            (test->overlapping ? CAROM_PROVED_OVERLAPPING : CAROM_PROVED_APART))
            test_leg(test, &leg, false);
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

    double seconds = test->paths->pass->duration, share = interval.enter;
    interval.point =
        carom_add_scaled(shared_point(a, b, carom_scale(delta, share)), b->delta, share);
    interval.point = carom_add_scaled(
        interval.point, carom_sag(test->paths->actors, test->b, seconds), 4 * share * (1 - share));
    report(test, &interval, meets, 0, seconds);
}

static inline bool all_below(carom_vec a, carom_vec b) {
    return (a.x < b.x) & (a.y < b.y) & (a.z < b.z);
}

/// Two actors in free flight.
static void test_unblocked(carom_overlap_test *test) {
    const carom_actors *actors = test->paths->actors;
    const carom_body *a = carom_body_at(actors, test->a), *b = carom_body_at(actors, test->b);
    bool boxes = a->flags & b->flags & CAROM_IS_ALIGNED_BOX, straight = true;
    carom_bounds inside = meeting_offsets(a, b, boxes ? CAROM_OVERLAP_DEPTH : -CAROM_NOISE);
    carom_vec delta = carom_sub(a->delta, b->delta);
    carom_bounds travel = {carom_vec_least(delta, CAROM_VEC_ZERO),
                           carom_vec_most(delta, CAROM_VEC_ZERO)};
    if ((a->flags | b->flags) & CAROM_IS_ACCELERATED) {
        double seconds = test->paths->pass->duration;
        carom_vec sag =
            carom_sub(carom_sag(actors, test->a, seconds), carom_sag(actors, test->b, seconds));
        straight = carom_is_zero(sag);
        travel = carom_bounds_swept(travel, sag);
    }
    bool meet = all_below(inside.min, travel.max) && all_below(travel.min, inside.max);
    bool stay = boxes && all_below(inside.min, travel.min) && all_below(travel.max, inside.max);
    if ((test->overlapping & stay) | !(test->overlapping | meet) ||
        (straight && carom_is_zero(delta)))
        return;
    test->worker->pairs_tested += meet & boxes & straight;
    if (!meet)
        toggle(test, 0, NULL);
    else if (boxes && straight)
        test_boxes(test);
    else
        test_paths(test);
}

/// Whether a quick look proves that the pair raises nothing on its paths.
static bool keeps_its_state(const carom_overlap_test *test) {
    const carom_paths *paths = test->paths;
    carom_sway a = carom_path_sway(paths, test->a), b = carom_path_sway(paths, test->b);
    carom_sway sway = {
        {carom_sub(a.travel.min, b.travel.max), carom_sub(a.travel.max, b.travel.min)},
        a.turning + b.turning};
    carom_proof proof = carom_prove_by_capsules(paths->actors, test->a, test->b, &sway);
    if (test->overlapping) return proof == CAROM_PROVED_OVERLAPPING;
    return proof == CAROM_PROVED_APART || !carom_bounds_overlap(carom_path_bounds(paths, test->a),
                                                                carom_path_bounds(paths, test->b));
}

void carom_overlap_test_paths(carom_overlap_test *test) {
    const carom_actors *actors = test->paths->actors;
    const carom_body *a = carom_body_at(actors, test->a);
    const carom_body *b = carom_body_at(actors, test->b);
    if (!((a->flags | b->flags) & CAROM_IS_MOVING) || !(a->flags & b->flags & CAROM_IS_ALIVE))
        return;
    if (carom_has_plain_path(a) && carom_has_plain_path(b))
        test_unblocked(test);
    else if (!keeps_its_state(test))
        test_paths(test);
}

void carom_overlap_test_still(carom_overlap_test *test) {
    const carom_body *a = carom_body_at(test->paths->actors, test->a);
    const carom_body *b = carom_body_at(test->paths->actors, test->b);
    bool boxes = a->flags & b->flags & CAROM_IS_ALIGNED_BOX;
    carom_bounds inside = meeting_offsets(a, b, boxes ? CAROM_OVERLAP_DEPTH : -CAROM_NOISE);
    carom_proof proof = CAROM_PROVED_APART;
    if (all_below(inside.min, CAROM_VEC_ZERO) && all_below(CAROM_VEC_ZERO, inside.max))
        proof = boxes ? CAROM_PROVED_OVERLAPPING
                      : carom_prove_by_capsules(test->paths->actors, test->a, test->b,
                                                &(carom_sway){0});
    if (proof == CAROM_PROVED_APART) {
        carom_overlap_end(test);
    } else if (boxes) {
        test->worker->pairs_tested++;
        carom_interval interval = {.point = shared_point(a, b, CAROM_VEC_ZERO),
                                   .part_a = CAROM_NO_INDEX,
                                   .part_b = CAROM_NO_INDEX};
        if (!test->overlapping) toggle(test, 0, &interval);
    } else if (proof == CAROM_UNPROVED || !test->overlapping) {
        carom_leg still = {
            .a = {.position = a->position, carom_detail_at(test->paths->actors, test->a)->rotation},
            .b = {.position = b->position,
                  carom_detail_at(test->paths->actors, test->b)->rotation}};
        test_leg(test, &still, true);
    }
}

void carom_overlap_end(carom_overlap_test *test) {
    if (test->overlapping) toggle(test, 0, NULL);
}
