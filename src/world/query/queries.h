// What every query shares: its view of the world, the lists that it lends out, and its filter.
#pragma once
#include "carom/query.h"
#include "world/broadphase/changes.h"
#include "world/movement/mover.h"

/// A world begins with this, so the public queries reach it without seeing the rest.
typedef struct {
    const carom_actors *actors;
    const carom_movers *movers;
    carom_broadphase *broad; ///< Only to ready its trees for a search.
    carom_changes changes;   ///< Only to settle children.

    CAROM_ARRAY(carom_actor) found_actors;
    CAROM_ARRAY(carom_hit) found_hits;
    CAROM_ARRAY(carom_contact) found_contacts;
    CAROM_ARRAY(carom_event) found_events;
    CAROM_ARRAY(carom_vec) found_points;
} carom_queries;

/// For a question that is not about where any child is.
static inline const carom_queries *carom_unsettled_view_of(const carom_world *world) {
    return (const carom_queries *)world;
}

static inline const carom_queries *carom_view_of(const carom_world *world) {
    carom_settle_all(&carom_unsettled_view_of(world)->changes);
    return carom_unsettled_view_of(world);
}

static inline carom_queries *carom_queries_of(carom_world *world) {
    return (carom_queries *)carom_view_of(world);
}

void carom_queries_free(carom_queries *queries);
/// Sorts `found_actors` by id, and lends it out.
carom_actor_list carom_lend_actors(carom_queries *queries);

/// The end of the trees that can hold an actor that the filter sees.
static inline int carom_trees_seen(const carom_queries *queries, const carom_filter *filter) {
    bool sensors = (filter && (filter->triggers || filter->by_layers)) ||
                   (queries->broad->sensor_layers.blocked >> (filter ? filter->as : 0) & 1);
    return sensors ? CAROM_TREE_END : CAROM_MOVING_SENSORS;
}

/// Checks the filter, which may be NULL, and readies the trees for a search.
carom_status carom_query_begin(carom_queries *queries, const carom_filter *filter,
                               carom_error *error);
/// For an actor that has a proxy. A `cast` also sees the children that name its layer.
bool carom_filter_sees(const carom_actors *actors, const carom_filter *filter, uint32_t slot,
                       bool cast);
/// Checks a query's shape, position and rotation, and places the shape.
carom_status carom_query_place(const carom_shape *shape, carom_vec position, carom_quat rotation,
                               carom_placed *placed, carom_error *error);
carom_actor_state carom_state_of(const carom_queries *queries, uint32_t slot);
/// Between the nearest or deepest pieces of two actors, or INFINITY if they do not block.
double carom_blocking_gap(const carom_actors *actors, uint32_t a, uint32_t b);
