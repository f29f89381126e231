// The triangle cull for any processor. Each vertex gets an outcode, with a bit for each side of a
// region that it is beyond, and a triangle is out if its corners share one. The loops have a fixed
// length, so that they vectorise.
#include "shape/kinds/cluster.h"

#define CULL static
#define CULL_INLINE static inline __attribute__((always_inline))

CULL_INLINE uint64_t not_culled(const carom_cluster *cluster,
                                const int32_t sides[CAROM_CLUSTER_VERTICES]) {
    uint64_t kept = 0;
#pragma GCC unroll 4
    for (uint32_t i = cluster->triangle_count; i-- > 0;) {
        int32_t shared = sides[cluster->corners[0][i]] & sides[cluster->corners[1][i]] &
                         sides[cluster->corners[2][i]];
        kept = 2 * kept + (shared == 0);
    }
    return kept;
}

CULL_INLINE int32_t beyond(float place, float low, float high, int32_t bit) {
    return (-(place < low) & bit) | (-(place > high) & 2 * bit);
}

CULL_INLINE float along(const carom_cluster *cluster, int vertex, const float axis[3]) {
    return cluster->places[0][vertex] * axis[0] + cluster->places[1][vertex] * axis[1] +
           cluster->places[2][vertex] * axis[2];
}

CULL uint64_t in_corridor(const carom_cluster *cluster, const carom_corridor *corridor) {
    const float *low = corridor->low;
    const float *high = corridor->high;
    int32_t sides[CAROM_CLUSTER_VERTICES];
    for (int i = 0; i < CAROM_CLUSTER_VERTICES; i++)
        sides[i] = beyond(along(cluster, i, corridor->axes[0]), low[0], high[0], 1) |
                   beyond(along(cluster, i, corridor->axes[1]), low[1], high[1], 4);
    return not_culled(cluster, sides);
}

CULL uint64_t in_box(const carom_cluster *cluster, const float low[3], const float high[3]) {
    int32_t sides[CAROM_CLUSTER_VERTICES];
    for (int i = 0; i < CAROM_CLUSTER_VERTICES; i++)
        sides[i] = beyond(cluster->places[0][i], low[0], high[0], 1) |
                   beyond(cluster->places[1][i], low[1], high[1], 4) |
                   beyond(cluster->places[2][i], low[2], high[2], 16);
    return not_culled(cluster, sides);
}

#include "shape/kinds/cull_cast.inc"

const carom_cull *carom_cull_portable(void) {
    static const carom_cull cull = {in_corridor, in_box, along_cast};
    return &cull;
}
