#include "bvh/sweep_prune.h"
#include "base/aligned.h"
#include "bvh/slab.h"

enum {
    RUN = 2048, ///< Items that are sorted by slab together.
    /// A slab has two groups: the boxes within it, and those that also reach the next. The last
    /// group is of those that reach farther.
    LONG_GROUP = 2 * CAROM_MOST_STRIPS,
    SMALLEST_SLAB = 1024,
    AHEAD = 48,
};

/// A slab is no thinner than this many boxes, or too many would be in two.
static const float THINNEST = 5;

/// Where each group of a run starts, and the last one ends.
typedef struct {
    uint16_t starts[LONG_GROUP + 2];
} run_groups;

struct carom_sap {
    carom_allocator allocator;
    carom_workers *workers;
    CAROM_ARRAY(carom_swept_box) copies; ///< Run by run, and group by group within a run.
    CAROM_ARRAY(run_groups) runs;

    // Of the call under way.
    const carom_swept_box_line *outlines;
    const uint32_t *items;
    carom_cuts cuts;
    carom_join_job job;

    uint32_t threads;
    carom_slab slabs[]; ///< One for each thread.
};

carom_sap *carom_sap_create(const carom_allocator *allocator, carom_workers *workers,
                            uint32_t threads) {
    carom_sap *join = carom_allocate(allocator, 1, sizeof *join + threads * sizeof(carom_slab));
    if (!join) return NULL;
    join->allocator = carom_allocator_or_default(allocator);
    join->workers = workers;
    join->threads = threads;
    return join;
}

void carom_sap_destroy(carom_sap *join) {
    if (!join) return;
    carom_allocator allocator = join->allocator;
    for (uint32_t i = 0; i < join->threads; i++) carom_slab_free(&join->slabs[i], &allocator);
    carom_free(&allocator, join->copies.items);
    carom_free(&allocator, join->runs.items);
    carom_free(&allocator, join);
}

static void cut_slabs(carom_sap *join) {
    size_t count = join->copies.count;
    carom_sample sample;
    // Weighing a sample takes the square of its size.
    sample.count = (size_t)carom_least(0.75 * sqrt((double)count), CAROM_MOST_SAMPLES);
    for (size_t i = 0; i < sample.count; i++) {
        sample.outlines[i] =
            &join->outlines[join->items[carom_sample_pick(&sample, i, count)]].outline;
        __builtin_prefetch(sample.outlines[i]);
    }
    carom_sample_weigh(&sample);
    float most = (float)count / SMALLEST_SLAB;
    float possible = 2 / (THINNEST * sample.crowding[sample.axes[0]]);
    carom_cuts_choose(&join->cuts, &sample, sample.axes[0], possible < most ? possible : most);
}

typedef struct {
    uint32_t first, last;
} slab_range;

static inline slab_range slabs_of(const carom_cuts *cuts, const carom_swept_box *outline) {
    carom_float2 near =
        __builtin_convertvector(carom_faces_on(outline, cuts->axis, cuts->origin), carom_float2);
    carom_int4 cells =
        carom_ruler_read(&cuts->ruler, __builtin_shufflevector(near, near, 0, 1, 0, 1));
    return (slab_range){cuts->strip_of[(uint32_t)cells[0]], cuts->strip_of[(uint32_t)cells[1]]};
}

static void sort_run(const carom_sap *join, size_t run) {
    const uint32_t *items = join->items + run * RUN;
    const carom_swept_box_line *outlines = join->outlines;
    size_t count = join->copies.count - run * RUN < RUN ? join->copies.count - run * RUN : RUN;
    const carom_cuts cuts = join->cuts;
    carom_swept_box *copies = join->copies.items + run * RUN;
    uint16_t groups[RUN];
    uint32_t next[LONG_GROUP + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count) carom_fetch_far(&outlines[items[i + AHEAD]], 1);
        carom_fetch_far(&copies[i], 1);
        slab_range slabs = slabs_of(&cuts, &outlines[items[i]].outline);
        uint32_t group = slabs.last - slabs.first > 1 ? LONG_GROUP : slabs.first + slabs.last;
        groups[i] = (uint16_t)group;
        next[group]++;
    }
    uint16_t *starts = join->runs.items[run].starts;
    starts[0] = 0;
    for (size_t group = 0; group <= LONG_GROUP; group++) {
        starts[group + 1] = (uint16_t)(starts[group] + next[group]);
        next[group] = starts[group];
    }
    for (size_t i = 0; i < count; i++) copies[next[groups[i]]++] = outlines[items[i]].outline;
}

static void sort_runs(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_sap *join = context;
    (void)worker;
    for (size_t run = begin; run < end; run++) sort_run(join, run);
}

/// Lists those of a run that reach the slab.
static bool gather(const carom_sap *join, size_t run, size_t index, carom_slab *slab) {
    const uint16_t *starts = join->runs.items[run].starts;
    size_t count = slab->members.count;
    if (!CAROM_RESERVE(&join->allocator, &slab->members, count + starts[LONG_GROUP + 1]))
        return false;
    uint32_t *members = slab->members.items, base = (uint32_t)(run * RUN);
    uint32_t earlier = CAROM_BEGINS_EARLIER(join->cuts.axis);
    uint32_t i = base + starts[index > 0 ? 2 * index - 1 : 0];
    for (; i < base + starts[2 * index]; i++) members[count++] = i | earlier;
    for (; i < base + starts[2 * index + 2]; i++) members[count++] = i;
    for (i = base + starts[LONG_GROUP]; i < base + starts[LONG_GROUP + 1]; i++) {
        slab_range slabs = slabs_of(&join->cuts, &join->copies.items[i]);
        members[count] = i | (slabs.first < index ? earlier : 0);
        count += (slabs.first <= index) & (index <= slabs.last);
    }
    slab->members.count = count;
    return true;
}

static void join_slabs(void *context, uint32_t worker, size_t begin, size_t end) {
    carom_sap *join = context;
    carom_slab *slab = &join->slabs[worker];
    // Room for a slab well above the mean, so that a steady crowd allocates nothing.
    size_t total = join->copies.count, likely = 3 * total / join->cuts.strips;
    bool whole = carom_slab_reserve(slab, &join->allocator, likely < total ? likely : total);
    for (size_t index = begin; whole && index < end; index++) {
        slab->members.count = 0;
        for (size_t run = 0; whole && run < join->runs.count; run++)
            whole = gather(join, run, index, slab);
        whole = whole && carom_slab_join(slab, &join->job, worker);
    }
    slab->out_of_memory |= !whole;
}

/// A small crowd is one slab.
static bool join_whole(carom_sap *join) {
    carom_slab *slab = join->slabs;
    if (!carom_slab_reserve(slab, &join->allocator, join->copies.count)) return false;
    for (uint32_t i = 0; i < join->copies.count; i++) {
        join->copies.items[i] = join->outlines[join->items[i]].outline;
        slab->members.items[i] = i;
    }
    slab->members.count = join->copies.count;
    return carom_slab_join(slab, &join->job, 0);
}

bool carom_sap_run(carom_sap *join, const carom_swept_box_line *outlines, const uint32_t *items,
                   size_t count, carom_visit_sap_pairs visit, void *context) {
    if (count < 2) return true;
    size_t runs = (count + RUN - 1) / RUN;
    if (!CAROM_RESERVE(&join->allocator, &join->copies, count) ||
        !CAROM_RESERVE(&join->allocator, &join->runs, runs))
        return false;
    join->copies.count = count;
    join->runs.count = runs;
    join->outlines = outlines;
    join->items = items;
    join->job = (carom_join_job){&join->allocator, join->copies.items, visit, context};
    if (count < 2 * (size_t)SMALLEST_SLAB) return join_whole(join);
    cut_slabs(join);
    carom_workers_run(join->workers, runs, 1, sort_runs, join);
    carom_workers_run(join->workers, join->cuts.strips, 1, join_slabs, join);
    bool whole = true;
    for (uint32_t i = 0; i < join->threads; i++) {
        whole &= !join->slabs[i].out_of_memory;
        join->slabs[i].out_of_memory = false;
    }
    return whole;
}
