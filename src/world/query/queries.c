#include "world/query/queries.h"
#include "base/sort.h"
#include "world/actors/filter.h"

void carom_queries_free(carom_queries *queries) {
    void *blocks[] = {queries->found_actors.items, queries->found_hits.items,
                      queries->found_contacts.items, queries->found_events.items,
                      queries->found_points.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++)
        carom_free(queries->actors->allocator, blocks[i]);
}

static bool has_lower_id(const void *actors, const void *a, const void *b) {
    return carom_body_at(actors, ((const carom_actor *)a)->index)->id <
           carom_body_at(actors, ((const carom_actor *)b)->index)->id;
}

carom_actor_list carom_lend_actors(carom_queries *queries) {
    carom_sort(queries->found_actors.items, queries->found_actors.count, sizeof(carom_actor),
               has_lower_id, queries->actors);
    return (carom_actor_list){queries->found_actors.items, queries->found_actors.count};
}

carom_status carom_query_begin(carom_queries *queries, const carom_filter *filter,
                               carom_error *error) {
    if (filter && filter->as >= CAROM_MAX_LAYERS)
        CAROM_TRY(carom_check_number(filter->as, 0, CAROM_MAX_LAYERS - 1, "as", error));
    carom_broadphase_prepare(queries->broad, carom_trees_seen(queries, filter) == CAROM_TREE_END);
    return CAROM_OK;
}

bool carom_filter_sees(const carom_actors *actors, const carom_filter *filter, uint32_t slot,
                       bool cast) {
    const carom_body *body = carom_body_at(actors, slot);
    static const carom_filter blockers = {0};
    if (!filter) filter = &blockers;
    if (filter->ignore.count > 0 && carom_list_covers(actors, filter->ignore, slot)) return false;
    if (filter->by_layers) return filter->layers >> body->layer & 1;
    carom_response response = carom_response_to(body->collision, filter->as);
    if (response == CAROM_BLOCK &&
        (!carom_is_trigger_child(body) || (cast && body->collision.overlap >> filter->as & 1)))
        return true;
    return response != CAROM_IGNORE && filter->triggers;
}

carom_status carom_query_place(const carom_shape *shape, carom_vec position, carom_quat rotation,
                               carom_placed *placed, carom_error *error) {
    CAROM_TRY(carom_check_vec(position, CAROM_MAX_COORDINATE, "position", error));
    if (!shape) return CAROM_FAIL(error, CAROM_INVALID, "the query has no shape");
    *placed = (carom_placed){
        .shape = shape, .position = position, .basis = CAROM_MAT_IDENTITY, .solid = false};
    if (fabs(rotation.x) + fabs(rotation.y) + fabs(rotation.z) == 0 && fabs(rotation.w) <= 1)
        return CAROM_OK;
    CAROM_TRY(carom_check_rotation(rotation, error));
    placed->basis = carom_mat_from(carom_quat_normalized(rotation), carom_splat(1));
    return CAROM_OK;
}
