// The loops that test all of a node's lanes at once, compiled once for each instruction set.
// Searches start at `top`, which need not be one of `nodes`, and are otherwise as in tree.h.
#pragma once
#include "bvh/tree/nodes.h"

/// A point's Morton code interleaves the bits of its coordinates, so each bit is a cut that halves
/// space. This compares one point's code with those of a node's lanes, and has a bit for each lane.
typedef struct {
    uint8_t longest, shortest; ///< Those that share the longest prefix with it, and the shortest.
    uint8_t same;              ///< Those whose whole code is the same.
} carom_prefix_match;

struct carom_kernels {
    const char *name;
    /// Also searches from the node `second`, unless that is CAROM_NOWHERE.
    bool (*query)(const carom_node *nodes, const carom_node *top, uint32_t second,
                  const carom_bounds *box, carom_visit_item visit, void *context);
    /// Searches both trees.
    bool (*query_many)(const carom_node *nodes, const carom_bounds *boxes, size_t count,
                       carom_visit_pairs visit, void *context);
    double (*cast)(const carom_node *nodes, const carom_node *top, const carom_bounds *box,
                   const carom_vec *delta, double limit, carom_visit_nearer visit, void *context);
    double (*nearest)(const carom_node *nodes, const carom_node *top, const carom_bounds *box,
                      double limit, carom_visit_nearer visit, void *context);
    /// Compares the centre of `box` with those of the lanes in `lanes`.
    carom_prefix_match (*match_prefix)(const carom_node *node, unsigned lanes,
                                       const carom_box *box);
};

const carom_kernels *carom_kernels_portable(void);
/// NULL if this processor or this build lacks AVX2.
const carom_kernels *carom_kernels_avx2(void);

static inline const carom_kernels *carom_kernels_best(void) {
    const carom_kernels *avx2 = carom_kernels_avx2();
    return avx2 ? avx2 : carom_kernels_portable();
}
