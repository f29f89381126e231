#include "bvh/sap/slab.h"
#include "base/aligned.h"

enum { FEWEST_TO_HALVE = 64, SAMPLES = 24, AHEAD = 32 };

/// A cut is kept if it leaves under this share of the pairs that brute force would test.
static const double WORTHWHILE = 0.9;

static __attribute__((noinline)) carom_plane_cut choose_cut(const carom_swept_box_line *boxes,
                                                            carom_members block) {
    carom_sample sample;
    sample.count = SAMPLES;
    for (size_t i = 0; i < SAMPLES; i++)
        sample.swept[i] =
            &boxes[block.items[carom_sample_pick(&sample, i, block.count)] & CAROM_MEMBER_BITS].box;
    carom_sample_measure(&sample);
    return carom_sample_halve(&sample);
}

/// Writes the members that begin below the cut from `halves` on, and those that reach it from
/// `block.count` further on. Leaves in `counts` how many each has.
static void halve(const carom_swept_box_line *boxes, carom_members block, uint32_t *halves,
                  size_t counts[2]) {
    carom_plane_cut cut = choose_cut(boxes, block);
    size_t below = 0, above = 0;
    for (size_t i = 0; i < block.count; i++) {
        if (i + AHEAD < block.count)
            carom_fetch_far(&boxes[block.items[i + AHEAD] & CAROM_MEMBER_BITS], 1);
        uint32_t member = block.items[i];
        carom_double2 faces =
            carom_faces_on(&boxes[member & CAROM_MEMBER_BITS].box, 1, cut.axis, 0);
        uint32_t earlier = faces[0] < cut.at;
        halves[below] = member;
        halves[block.count + above] = member | (-earlier & CAROM_BEGINS_EARLIER(cut.axis));
        below += earlier;
        above += faces[1] >= cut.at;
    }
    counts[0] = below;
    counts[1] = above;
}

static carom_members block_at(const carom_slab *slab, size_t first, size_t count) {
    return (carom_members){slab->members.items + first, count};
}

/// The members from `unused` on are free for it to use.
static bool sweep_block(carom_slab *slab, const carom_sap_job *job, uint32_t worker, size_t first,
                        size_t count, size_t unused) {
    carom_columns_result result = carom_columns_find_pairs(
        &slab->columns, job, worker, block_at(slab, first, count), count >= FEWEST_TO_HALVE);
    if (result != CAROM_TOO_UNEVEN) return result == CAROM_PAIRS_FOUND;

    if (!CAROM_RESERVE(job->allocator, &slab->members, unused + 2 * count)) return false;
    size_t counts[2];
    halve(job->boxes, block_at(slab, first, count), slab->members.items + unused, counts);
    double below = (double)counts[0] / (double)count, above = (double)counts[1] / (double)count;
    if (below * below + above * above > WORTHWHILE)
        return carom_columns_find_pairs(&slab->columns, job, worker, block_at(slab, first, count),
                                        false) == CAROM_PAIRS_FOUND;
    return sweep_block(slab, job, worker, unused + count, counts[1], unused + count + counts[1]) &&
           sweep_block(slab, job, worker, unused, counts[0], unused + counts[0]);
}

bool carom_slab_reserve(carom_slab *slab, const carom_allocator *allocator, size_t members) {
    return CAROM_RESERVE(allocator, &slab->members, members) &&
           carom_columns_reserve(&slab->columns, allocator, members);
}

bool carom_slab_find_pairs(carom_slab *slab, const carom_sap_job *job, uint32_t worker) {
    return sweep_block(slab, job, worker, 0, slab->members.count, slab->members.count);
}

void carom_slab_free(carom_slab *slab, const carom_allocator *allocator) {
    carom_free(allocator, slab->members.items);
    carom_columns_free(&slab->columns, allocator);
}
