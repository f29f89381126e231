// Groups incidents of one kind in one place, so that a long open edge is one finding.
#pragma once
#include "explore/search/search.h"

#define CAROM_MOST_WITNESSES 3

typedef struct {
    uint32_t witnesses[CAROM_MOST_WITNESSES]; ///< Indices of its incidents, the quickest first.
    uint32_t witness_count;
    uint32_t slowest;
    carom_bounds bounds; ///< Round their positions.
} carom_cluster;

typedef CAROM_ARRAY(carom_cluster) carom_cluster_list;

/// How near two incidents are if they are in one place.
double carom_cluster_distance(const carom_rules *rules);
/// Sorts the incidents, and lists their clusters. False when out of memory.
bool carom_find_clusters(carom_incident_list *incidents, const carom_rules *rules,
                         carom_cluster_list *clusters);
