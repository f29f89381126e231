// Questions about one pair of actors.
#include "shape/query/depth.h"
#include "world/actors/filter.h"
#include "world/actors/path.h"
#include "world/query/queries.h"

/// False if either is gone or has no shape.
static bool place_pair(const carom_actors *actors, carom_actor a, carom_actor b,
                       carom_placed *first, carom_placed *second) {
    if (!carom_body_of(actors, a) || !carom_body_of(actors, b)) return false;
    *first = carom_placed_at(actors, a.index);
    *second = carom_placed_at(actors, b.index);
    carom_mark_volumes(actors, a.index, b.index, first, second);
    return first->shape && second->shape;
}

static carom_status measure(const carom_actors *actors, carom_actor a, carom_actor b,
                            carom_separation *separation, carom_error *error) {
    CAROM_TRY(carom_check_handle(actors, a, error));
    CAROM_TRY(carom_check_handle(actors, b, error));
    carom_placed first = {0};
    carom_placed second = {0};
    if (!place_pair(actors, a, b, &first, &second))
        return CAROM_FAIL(error, CAROM_INVALID,
                          "there is no distance to an actor that has no shape");
    carom_gap gap = carom_pair_distance(&first, &second);
    *separation = (carom_separation){gap.distance, gap.point_a, gap.point_b};
    return CAROM_OK;
}

static bool overlap(const carom_actors *actors, carom_actor a, carom_actor b) {
    carom_placed first, second;
    return carom_is_alive(actors, a) && carom_is_alive(actors, b) &&
           place_pair(actors, a, b, &first, &second) && carom_pair_overlaps(&first, &second);
}

bool carom_actor_overlaps(const carom_world *world, carom_actor a, carom_actor b) {
    return overlap(carom_view_of(world)->actors, a, b);
}

double carom_blocking_gap(const carom_actors *actors, uint32_t a, uint32_t b) {
    if (carom_pair_response(actors, a, b, &(carom_why_reason){0}) != CAROM_BLOCK) return INFINITY;
    carom_placed first = carom_placed_at(actors, a), second = carom_placed_at(actors, b);
    return carom_pair_gap(&first, &second).distance;
}

/// Whether the actor's one-way rule does not block what it is parted from along `normal`.
static bool lets_through(const carom_actors *actors, uint32_t slot, carom_vec normal, double gap) {
    carom_placed placed = carom_placed_at(actors, slot);
    carom_vec front = carom_mat_apply(&placed.basis, carom_traits_at(actors, slot)->one_way);
    return !carom_is_zero(front) &&
           (gap < -CAROM_SEAM || carom_dot(carom_normalized(front), normal) <= CAROM_ONE_WAY_LEAN);
}

static void explain_blocking(const carom_actors *actors, uint32_t a, uint32_t b, carom_why *why) {
    const carom_body *first = carom_body_at(actors, a), *second = carom_body_at(actors, b);
    if (carom_can_be_blocked(first) && carom_can_be_blocked(second)) {
        why->a_shoves = carom_traits_at(actors, a)->priority > carom_traits_at(actors, b)->priority;
        why->b_shoves = carom_traits_at(actors, a)->priority < carom_traits_at(actors, b)->priority;
    }
    if (!((first->flags | second->flags) & CAROM_IS_ONE_WAY)) return;
    carom_placed placed_a = carom_placed_at(actors, a), placed_b = carom_placed_at(actors, b);
    carom_gap gap = carom_pair_gap(&placed_a, &placed_b);
    why->a_lets_through = lets_through(actors, a, carom_negate(gap.normal), gap.distance);
    why->b_lets_through = lets_through(actors, b, gap.normal, gap.distance);
}

/// The tick of the last teleport of `a`, if a sweep between its two ends passes through `b`; or 0.
static uint64_t jumped_across(const carom_actors *actors, uint32_t a, uint32_t b) {
    const carom_teleport *last = &carom_extras_at(actors, a)->teleport;
    if (last->tick == 0) return 0;
    carom_placed jumper = carom_posed(actors, a, last->from, last->from_rotation),
                 other = carom_placed_at(actors, b);
    carom_mark_volumes(actors, a, b, &jumper, &other);
    const carom_sweep sweep = {
        carom_sub(last->to, last->from),
        .spin = carom_spin_between(last->from_rotation, last->to_rotation, 1), .pivot = last->from};
    carom_intervals met = {0};
    bool across = carom_pair_intervals_swept(actors->allocator, &jumper, &sweep, &other,
                                             &(carom_sweep){0}, 1, &met) &&
                  met.count > 0 && met.items[0].enter > 0 && met.items[met.count - 1].leave < 1;
    CAROM_RELEASE(actors->allocator, &met);
    return across ? last->tick : 0;
}

carom_why carom_world_why(const carom_world *world, carom_actor a, carom_actor b) {
    const carom_actors *actors = carom_view_of(world)->actors;
    carom_why why = {.reason = CAROM_WHY_DESTROYED};
    const carom_body *first = carom_body_of(actors, a), *second = carom_body_of(actors, b);
    if (!first || !second) return why;
    why.response = carom_pair_response(actors, a.index, b.index, &why.reason);
    why.a_response = carom_response_to(first->collision, second->layer);
    why.b_response = carom_response_to(second->collision, first->layer);
    why.a_ignores = carom_ignores(actors, a.index, b.index);
    why.b_ignores = carom_ignores(actors, b.index, a.index);
    why.measured = measure(actors, a, b, &why.separation, NULL) == CAROM_OK;
    if (why.reason != CAROM_WHY_APART) return why;
    if (carom_actor_equal(a, b))
        why.reason = CAROM_WHY_FAMILY;
    else if (overlap(actors, a, b))
        why.reason = CAROM_WHY_OVERLAPPING;
    else if (why.separation.distance <= CAROM_SLOP)
        why.reason = CAROM_WHY_TOUCHING;
    if (why.reason == CAROM_WHY_FAMILY) return why;
    why.child_rule = why.response == CAROM_OVERLAP && why.a_response == CAROM_BLOCK &&
                     why.b_response == CAROM_BLOCK;
    if (why.response == CAROM_BLOCK) explain_blocking(actors, a.index, b.index, &why);
    if (why.reason == CAROM_WHY_OVERLAPPING) return why;
    why.a_jumped = jumped_across(actors, a.index, b.index);
    why.b_jumped = jumped_across(actors, b.index, a.index);
    return why;
}

carom_status carom_world_distance(const carom_world *world, carom_actor a, carom_actor b,
                                  carom_separation *separation, carom_error *error) {
    return measure(carom_view_of(world)->actors, a, b, separation, error);
}
