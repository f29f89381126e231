// Sets of swept boxes in awkward layouts, and their pairs by brute force.
#pragma once
#include "base/hash.h"
#include "bvh/swept_box.h"
#include "platform/system.h"
#include "support/test.h"
#include <stdlib.h>

enum { MOST_THREADS = 3 };

typedef enum {
    CUBE,
    PLANE,
    LINE,
    LATTICE,
    CLUSTERS,
    OUTLIERS,
    MIXED,
    RODS,
    FAR,
    HEAP,
    CROSS,
    LAYOUTS
} layout;

typedef struct {
    uint64_t count, sum;
} digest;

static inline void note(digest *d, uint32_t a, uint32_t b) {
    d->count++;
    d->sum += carom_hash_word(carom_hash_word(0, a < b ? a : b), a < b ? b : a);
}

static inline carom_vec place(test_rng *rng, layout kind, uint32_t count) {
    carom_vec at = test_vec(rng, cbrt(count));
    switch (kind) {
    case PLANE: return carom_mul(test_vec(rng, sqrt(count)), (carom_vec){1, 0, 1});
    case LINE: return (carom_vec){0, test_between(rng, 0, count), 0};
    case LATTICE: return (carom_vec){floor(at.x), floor(at.y), floor(at.z)};
    case CLUSTERS: return carom_add(at, carom_splat(5000.0 * test_below(rng, 3)));
    case OUTLIERS: return test_below(rng, 4) ? at : test_vec(rng, pow(10, test_between(rng, 1, 7)));
    case FAR: return carom_add(at, (carom_vec){9e6, -9e6, 0});
    case HEAP: return test_below(rng, count) < 200 ? CAROM_VEC_ZERO : at;
    case CROSS: {
        double along = test_between(rng, -1, 1) * count / 3;
        uint32_t axis = test_below(rng, 3);
        return (carom_vec){axis == 0 ? along : 0, axis == 1 ? along : 0, axis == 2 ? along : 0};
    }
    default: return at;
    }
}

static inline carom_swept_box random_swept_box(test_rng *rng, layout kind, uint32_t count) {
    carom_vec at = place(rng, kind, count), delta = test_vec(rng, 0.1);
    carom_vec half = carom_add(test_vec(rng, 0.25), carom_splat(0.5));
    if (kind == LATTICE) half = carom_splat(0.5);
    if (kind == MIXED) half = carom_scale(half, pow(10, test_between(rng, -2, 0.5)));
    if (kind == MIXED && test_below(rng, 200) == 0) half = carom_splat(500);
    if (kind == RODS) delta = test_vec(rng, test_below(rng, 4) ? 0 : 30);
    carom_swept_box swept = {0};
    carom_swept_box_set(&swept, &at, &(carom_bounds){carom_negate(half), half}, &delta,
                        test_below(rng, 4));
    return swept;
}

typedef struct {
    carom_swept_box_line *swept;
    uint32_t *items; ///< Every second box, from the last.
    uint32_t count;
    digest wanted;
} box_set;

static inline void compare_all(box_set *c) {
    c->wanted = (digest){0};
    for (uint32_t i = 0; i < c->count; i++)
        for (uint32_t k = 0; k < i; k++)
            if (!carom_swept_boxes_stay(&c->swept[c->items[i]].box, &c->swept[c->items[k]].box))
                note(&c->wanted, c->items[i], c->items[k]);
}

static inline box_set box_set_of(uint32_t seed, layout kind, uint32_t count) {
    test_rng rng = test_rng_from(seed);
    box_set c = {carom_allocate_aligned(64, (2 * (size_t)count + 1) * sizeof(carom_swept_box_line)),
                 calloc(count + 1, sizeof(uint32_t)),
                 count,
                 {0}};
    for (uint32_t i = 0; i < count; i++) {
        c.items[i] = 2 * (count - i);
        carom_swept_box *a = &c.swept[c.items[i]].box;
        *a = random_swept_box(&rng, kind, count);
        a->item = c.items[i];
    }
    compare_all(&c);
    return c;
}

static inline void box_set_free(box_set *c) {
    carom_free_aligned(c->swept);
    free(c->items);
}

/// `found` has each thread's.
static inline void assert_all_found(const box_set *c, const digest *found, uint32_t seed) {
    digest all = {0};
    for (int i = 0; i < MOST_THREADS; i++) {
        all.count += found[i].count;
        all.sum += found[i].sum;
    }
    if (all.count != c->wanted.count || all.sum != c->wanted.sum)
        fail_msg("seed %u: %u pairs, not the %u wanted", seed, (unsigned)all.count,
                 (unsigned)c->wanted.count);
}
