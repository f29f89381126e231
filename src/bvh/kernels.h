// The loops that test all of a node's lanes at once, compiled once for each instruction set.
// Searches start at `top`, which need not be one of `nodes`, and are otherwise as in tree.h.
#pragma once
#include "bvh/nodes.h"

struct carom_kernels {
    const char *name;
    bool (*query)(const carom_node *nodes, const carom_node *top, const carom_bounds *box,
                  carom_visit_item visit, void *context);
    double (*cast)(const carom_node *nodes, const carom_node *top, const carom_bounds *box,
                   const carom_vec *delta, double limit, carom_visit_nearer visit, void *context);
    double (*nearest)(const carom_node *nodes, const carom_node *top, const carom_bounds *box,
                      double limit, carom_visit_nearer visit, void *context);
    /// The node at or below `top` that should take a new box.
    uint32_t (*choose)(const carom_node *nodes, uint32_t top, const carom_box *box);
};

const carom_kernels *carom_kernels_portable(void);
/// NULL if this processor or this build lacks AVX2.
const carom_kernels *carom_kernels_avx2(void);

static inline const carom_kernels *carom_kernels_best(void) {
    const carom_kernels *avx2 = carom_kernels_avx2();
    return avx2 ? avx2 : carom_kernels_portable();
}
