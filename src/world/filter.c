#include "world/filter.h"
#include "world/links.h"
#include "world/roam.h"
#include "world/rules.h"

carom_status carom_query_begin(carom_world *world, const carom_filter *filter, carom_error *error) {
    if (filter && filter->as >= CAROM_MAX_LAYERS)
        CAROM_TRY(carom_check_number(filter->as, 0, CAROM_MAX_LAYERS - 1, "as", error));
    carom_dynamic_tree_tidy(world->indexes[CAROM_INDEX_STATIC]);
    carom_dynamic_tree_tidy(world->indexes[CAROM_INDEX_DYNAMIC]);
    if (carom_filter_indexes(filter) > CAROM_INDEX_ROAMING) carom_roam_expect(world, 1);
    return CAROM_OK;
}

bool carom_filter_sees(const carom_world *world, const carom_filter *filter, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    static const carom_filter blockers = {0};
    if (!filter) filter = &blockers;
    if (filter->ignore.count > 0 && carom_list_covers(world, filter->ignore, slot)) return false;
    if (filter->by_layers) return filter->layers >> body->layer & 1;
    carom_response response = carom_response_to(body->collision, filter->as);
    // A child overlaps where it would block.
    if (response == CAROM_BLOCK && !carom_is(body, CAROM_IS_CHILD)) return true;
    return response != CAROM_IGNORE && filter->triggers;
}

carom_status carom_query_place(const carom_shape *shape, carom_vec position, carom_quat rotation,
                               carom_placed *placed, carom_error *error) {
    CAROM_TRY(carom_check_vec(position, CAROM_MAX_COORDINATE, "position", error));
    if (!shape) return CAROM_FAIL(error, CAROM_INVALID, "the query has no shape");
    *placed = (carom_placed){shape, position, CAROM_MAT_IDENTITY};
    if (fabs(rotation.x) + fabs(rotation.y) + fabs(rotation.z) == 0 && fabs(rotation.w) <= 1)
        return CAROM_OK;
    CAROM_TRY(carom_check_rotation(rotation, error));
    placed->basis = carom_mat_from(carom_quat_normalized(rotation), carom_splat(1));
    return CAROM_OK;
}
