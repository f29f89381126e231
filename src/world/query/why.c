// Questions about one pair of actors.
#include "shape/query/depth.h"
#include "world/actors/filter.h"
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
    return why;
}

carom_status carom_world_distance(const carom_world *world, carom_actor a, carom_actor b,
                                  carom_separation *separation, carom_error *error) {
    return measure(carom_view_of(world)->actors, a, b, separation, error);
}
