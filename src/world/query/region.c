// The queries that list the actors at a place.
#include "world/actors/filter.h"
#include "world/query/queries.h"

typedef struct region region;

struct region {
    carom_queries *queries;
    const carom_filter *filter;
    bool (*holds)(const region *r, uint32_t slot);
    carom_placed probe; ///< For a point, only its position is set.
    bool out_of_memory;
};

static bool consider(void *context, uint32_t slot) {
    region *r = context;
    carom_queries *queries = r->queries;
    if (carom_filter_sees(queries->actors, r->filter, slot, false) && r->holds(r, slot))
        r->out_of_memory |= !CAROM_APPEND(queries->actors->allocator, &queries->found_actors,
                                          carom_handle_at(queries->actors, slot));
    return true;
}

static carom_status search(region *r, carom_bounds box, carom_actor_list *actors,
                           carom_error *error) {
    carom_queries *queries = r->queries;
    CAROM_TRY(carom_check_vec(r->probe.position, CAROM_MAX_COORDINATE, "point", error));
    CAROM_TRY(carom_query_begin(queries, r->filter, error));
    queries->found_actors.count = 0;
    for (int i = CAROM_STATICS; i < carom_trees_seen(queries, r->filter); i++)
        carom_dynamic_tree_query(queries->broad->trees[i], box, consider, r);
    if (r->out_of_memory) return CAROM_FAIL_MEMORY(error);
    *actors = carom_lend_actors(queries);
    return CAROM_OK;
}

/// The actor's shape as the query's layer sees it.
static carom_placed placed_for(const region *r, uint32_t slot) {
    carom_placed placed = carom_placed_at(r->queries->actors, slot);
    placed.solid = carom_is_volume_to(r->queries->actors, slot, r->filter ? r->filter->as : 0);
    return placed;
}

static bool overlaps_probe(const region *r, uint32_t slot) {
    carom_placed placed = placed_for(r, slot);
    return carom_pair_overlaps(&r->probe, &placed);
}

carom_status carom_world_query_shape(carom_world *world, const carom_shape *shape,
                                     carom_vec position, carom_quat rotation,
                                     const carom_filter *filter, carom_actor_list *actors,
                                     carom_error *error) {
    carom_queries *queries = carom_queries_of(world);
    region r = {.queries = queries, .filter = filter, .holds = overlaps_probe};
    CAROM_TRY(carom_query_place(shape, position, rotation, &r.probe, error));
    return search(&r, carom_bounds_moved(carom_placed_reach(&r.probe), position), actors, error);
}

static bool holds_point(const region *r, uint32_t slot) {
    carom_placed placed = placed_for(r, slot);
    return carom_placed_holds(&placed, r->probe.position);
}

carom_status carom_world_query_point(carom_world *world, carom_vec point,
                                     const carom_filter *filter, carom_actor_list *actors,
                                     carom_error *error) {
    carom_queries *queries = carom_queries_of(world);
    region r = {queries, filter, holds_point, .probe.position = point};
    return search(&r, (carom_bounds){point, point}, actors, error);
}

static bool spans_point(const region *r, uint32_t slot) {
    return carom_bounds_contain_xz(carom_state_of(r->queries, slot).bounds, r->probe.position);
}

carom_status carom_world_query_floor(carom_world *world, carom_vec point,
                                     const carom_filter *filter, carom_actor_list *actors,
                                     carom_error *error) {
    carom_queries *queries = carom_queries_of(world);
    region r = {queries, filter, spans_point, .probe.position = point};
    carom_bounds column = {{point.x, -INFINITY, point.z}, {point.x, INFINITY, point.z}};
    return search(&r, column, actors, error);
}
