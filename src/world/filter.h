// Which actors a query sees.
#pragma once
#include "world/state.h"

/// How many of the world's indexes can hold an actor that the filter sees. Roamers block nothing.
static inline int carom_filter_indexes(const carom_filter *filter) {
    return filter && (filter->triggers || filter->by_layers) ? CAROM_INDEXES : CAROM_INDEX_ROAMING;
}

/// Checks the filter, which may be NULL, and readies the trees for a search.
carom_status carom_query_begin(carom_world *world, const carom_filter *filter, carom_error *error);
/// For an actor that is filed.
bool carom_filter_sees(const carom_world *world, const carom_filter *filter, uint32_t slot);
/// Checks a query's shape, position and rotation, and places the shape.
carom_status carom_query_place(const carom_shape *shape, carom_vec position, carom_quat rotation,
                               carom_placed *placed, carom_error *error);
