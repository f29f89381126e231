// Questions about one pair of actors.
#include "world/links.h"
#include "world/slots.h"

/// False if the two cannot be measured against each other.
static bool place_pair(const carom_world *world, carom_actor a, carom_actor b, carom_placed *first,
                       carom_placed *second) {
    if (!carom_body_of(world, a) || !carom_body_of(world, b)) return false;
    *first = carom_placed_at(world, a.index);
    *second = carom_placed_at(world, b.index);
    return carom_shapes_can_meet(first->shape, second->shape);
}

carom_status carom_world_distance(const carom_world *world, carom_actor a, carom_actor b,
                                  carom_separation *separation, carom_error *error) {
    CAROM_TRY(carom_check_handle(world, a, error));
    CAROM_TRY(carom_check_handle(world, b, error));
    carom_placed first = {0};
    carom_placed second = {0};
    if (!place_pair(world, a, b, &first, &second))
        return CAROM_FAIL(error, CAROM_INVALID, "there is no distance %s",
                          first.shape && second.shape ? "between two meshes or heightfields"
                                                      : "to an actor that has no shape");
    carom_gap gap = carom_pair_gap(&first, &second);
    *separation = (carom_separation){gap.distance, gap.point_a, gap.point_b};
    return CAROM_OK;
}

bool carom_actor_overlaps(const carom_world *world, carom_actor a, carom_actor b) {
    carom_placed first;
    carom_placed second;
    return carom_actor_alive(world, a) && carom_actor_alive(world, b) &&
           place_pair(world, a, b, &first, &second) && carom_pair_overlaps(&first, &second);
}

carom_why carom_world_why(const carom_world *world, carom_actor a, carom_actor b) {
    carom_why why = {.reason = CAROM_WHY_DESTROYED};
    const carom_body *first = carom_body_of(world, a);
    const carom_body *second = carom_body_of(world, b);
    if (!first || !second) return why;
    why.response = carom_pair_response(world, a.index, b.index, &why.reason);
    why.a_response = carom_response_to(first->collision, second->layer);
    why.b_response = carom_response_to(second->collision, first->layer);
    why.a_ignores = carom_ignores(world, a.index, b.index);
    why.b_ignores = carom_ignores(world, b.index, a.index);
    why.measured = carom_world_distance(world, a, b, &why.separation, NULL) == CAROM_OK;
    if (why.reason != CAROM_WHY_APART) return why;
    if (carom_actor_equal(a, b))
        why.reason = CAROM_WHY_FAMILY;
    else if (carom_actor_overlaps(world, a, b))
        why.reason = CAROM_WHY_OVERLAPPING;
    else if (why.separation.distance <= CAROM_SEAM)
        why.reason = CAROM_WHY_TOUCHING;
    return why;
}
