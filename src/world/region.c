// The queries that list the actors at a place.
#include "world/filter.h"
#include "world/slots.h"

typedef struct region region;

struct region {
    carom_world *world;
    const carom_filter *filter;
    bool (*holds)(const region *r, uint32_t slot);
    carom_placed probe; ///< For a point, only its position is set.
    bool out_of_memory;
};

static bool consider(void *context, uint32_t slot) {
    region *r = context;
    carom_world *world = r->world;
    if (carom_filter_sees(world, r->filter, slot) && r->holds(r, slot))
        r->out_of_memory |=
            !CAROM_APPEND(&world->allocator, &world->found_actors, carom_handle_at(world, slot));
    return true;
}

static carom_status search(region *r, carom_bounds box, carom_actor_list *actors,
                           carom_error *error) {
    carom_world *world = r->world;
    CAROM_TRY(carom_check_vec(r->probe.position, CAROM_MAX_COORDINATE, "point", error));
    CAROM_TRY(carom_query_begin(world, r->filter, error));
    world->found_actors.count = 0;
    for (int i = 0; i < carom_filter_indexes(r->filter); i++)
        carom_dynamic_tree_query(world->indexes[i], box, consider, r);
    if (r->out_of_memory) return CAROM_FAIL_MEMORY(error);
    *actors = carom_lend_actors(world);
    return CAROM_OK;
}

static bool overlaps_probe(const region *r, uint32_t slot) {
    carom_placed placed = carom_placed_at(r->world, slot);
    return carom_shapes_can_meet(r->probe.shape, placed.shape) &&
           carom_pair_overlaps(&r->probe, &placed);
}

carom_status carom_world_query_shape(carom_world *world, const carom_shape *shape,
                                     carom_vec position, carom_quat rotation,
                                     const carom_filter *filter, carom_actor_list *actors,
                                     carom_error *error) {
    region r = {.world = world, .filter = filter, .holds = overlaps_probe};
    CAROM_TRY(carom_query_place(shape, position, rotation, &r.probe, error));
    return search(&r, carom_bounds_moved(carom_placed_reach(&r.probe), position), actors, error);
}

static bool holds_point(const region *r, uint32_t slot) {
    carom_placed placed = carom_placed_at(r->world, slot);
    return carom_placed_holds(&placed, r->probe.position);
}

carom_status carom_world_query_point(carom_world *world, carom_vec point,
                                     const carom_filter *filter, carom_actor_list *actors,
                                     carom_error *error) {
    region r = {world, filter, holds_point, .probe.position = point};
    return search(&r, (carom_bounds){point, point}, actors, error);
}

static bool spans_point(const region *r, uint32_t slot) {
    carom_actor_state state;
    carom_actor_get_state(r->world, carom_handle_at(r->world, slot), &state);
    return carom_bounds_contain_xz(state.bounds, r->probe.position);
}

carom_status carom_world_query_floor(carom_world *world, carom_vec point,
                                     const carom_filter *filter, carom_actor_list *actors,
                                     carom_error *error) {
    region r = {world, filter, spans_point, .probe.position = point};
    carom_bounds column = {{point.x, -INFINITY, point.z}, {point.x, INFINITY, point.z}};
    return search(&r, column, actors, error);
}
