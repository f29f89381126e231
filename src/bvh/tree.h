// A wide tree over a fixed set of boxes, built by the surface area heuristic. Searches only read,
// allocate nothing, and may run on any number of threads. Touching a box counts.
#pragma once
#include "bvh/visit.h"

typedef struct carom_tree carom_tree;

/// Item `i`, for `i` below `count`, has the box `box_of(context, i)`. NULL when out of memory.
carom_tree *carom_tree_build(const carom_allocator *allocator, size_t count,
                             carom_bounds (*box_of)(const void *context, uint32_t item),
                             const void *context);
/// Accepts NULL.
void carom_tree_destroy(carom_tree *tree);

/// Returns false if `visit` ended the search.
bool carom_tree_query(const carom_tree *tree, carom_bounds box, carom_visit_item visit,
                      void *context);
/// Reports what `box`, which may be a point, meets as it moves by up to `limit` times `delta`.
/// Returns the last limit.
double carom_tree_cast(const carom_tree *tree, const carom_bounds *box, const carom_vec *delta,
                       double limit, carom_visit_nearer visit, void *context);
/// Reports the items within `limit`, which may be INFINITY, of `box`. Returns the last limit.
double carom_tree_nearest(const carom_tree *tree, carom_bounds box, double limit,
                          carom_visit_nearer visit, void *context);
/// Reports the items whose boxes, and all the boxes above them, rank within `limit`. Unlike that of
/// other searches, the order is fixed: the same on every machine, with low ranks first in each
/// node.
double carom_tree_descend(const carom_tree *tree, double limit, carom_rank_box rank,
                          carom_visit_nearer visit, void *context);
/// Names the first broken invariant, or returns NULL.
const char *carom_tree_validate(const carom_tree *tree);
