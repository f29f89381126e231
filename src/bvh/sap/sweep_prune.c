// Bins the boxes by slab, and hands the slabs to the threads. A large set is copied as it is
// binned, so that each slab reads memory in order; and so is one that must be stretched.
#include "bvh/sap/sweep_prune.h"
#include "base/aligned.h"
#include "bvh/sap/slab.h"

enum {
    CHUNK = 2048, ///< Items that are sorted by slab together.
    /// A slab has two groups: the boxes within it, and those that also reach the next. The last
    /// group is of those that reach farther.
    LONG_GROUP = 2 * CAROM_MOST_STRIPS,
    SMALLEST_SLAB = 1024,
    MOST_IN_PLACE = 16384, ///< So many boxes stay in the cache, where copies would crowd them out.
    AHEAD = 48,            ///< How many boxes ahead it prefetches.
};

/// A slab is no thinner than this many boxes, or too many would be in two.
static const float THINNEST = 5;

/// Where each group of a chunk starts, and the last one ends.
typedef struct {
    uint16_t starts[LONG_GROUP + 2];
} chunk_groups;

struct carom_sap {
    carom_allocator allocator;
    carom_workers *workers;
    /// Where each box is in the job's: chunk by chunk, and group by group within a chunk.
    CAROM_ARRAY(uint32_t) places;
    carom_swept_box_line *copies; ///< In that order, for a set that is copied and has no `places`.
    size_t copy_room;
    CAROM_ARRAY(chunk_groups) chunks;

    // Of the call under way.
    const carom_swept_box_line *swept;
    const uint32_t *items;
    size_t count;
    carom_cuts cuts;
    carom_sap_job job;

    uint32_t threads;
    carom_slab slabs[]; ///< One for each thread.
};

carom_sap *carom_sap_create(const carom_allocator *allocator, carom_workers *workers,
                            uint32_t threads) {
    carom_sap *sap = carom_allocate(allocator, 1, sizeof *sap + threads * sizeof(carom_slab));
    if (!sap) return NULL;
    sap->allocator = carom_allocator_or_default(allocator);
    sap->workers = workers;
    sap->threads = threads;
    return sap;
}

void carom_sap_destroy(carom_sap *sap) {
    if (!sap) return;
    carom_allocator allocator = sap->allocator;
    for (uint32_t i = 0; i < sap->threads; i++) carom_slab_free(&sap->slabs[i], &allocator);
    carom_free(&allocator, sap->places.items);
    carom_aligned_free(&allocator, sap->copies);
    carom_free(&allocator, sap->chunks.items);
    carom_free(&allocator, sap);
}

static bool is_in_place(const carom_sap *sap) {
    return sap->count <= MOST_IN_PLACE && sap->job.request.steps == 1;
}

static void cut_slabs(carom_sap *sap) {
    size_t count = sap->count;
    carom_sample sample;
    // Measuring a sample is quadratic in its size.
    sample.count = (size_t)carom_least(0.75 * sqrt((double)count), CAROM_MOST_SAMPLES);
    for (size_t i = 0; i < sample.count; i++) {
        sample.swept[i] = &sap->swept[sap->items[carom_sample_pick(&sample, i, count)]].box;
    }
    carom_sample_measure(&sample);
    float most = (float)count / (float)SMALLEST_SLAB;
    float possible = 2 / (THINNEST * sample.overlap_chance[sample.axes[0]]);
    carom_cuts_choose(&sap->cuts, &sample, sample.axes[0], possible < most ? possible : most);
}

typedef struct {
    uint32_t first, last;
} slab_range;

static inline slab_range slabs_of(const carom_cuts *cuts, const carom_swept_box *swept,
                                  unsigned steps) {
    carom_float2 near = __builtin_convertvector(
        carom_faces_on(swept, steps, cuts->axis, cuts->origin), carom_float2);
    carom_int4 cells =
        carom_quantize(&cuts->quantizer, __builtin_shufflevector(near, near, 0, 1, 0, 1));
    return (slab_range){cuts->strip_of[(uint32_t)cells[0]], cuts->strip_of[(uint32_t)cells[1]]};
}

static void sort_chunk(const carom_sap *sap, size_t chunk) {
    const uint32_t *items = sap->items + chunk * CHUNK;
    const carom_swept_box_line *swept = sap->swept;
    size_t count = sap->count - chunk * CHUNK < CHUNK ? sap->count - chunk * CHUNK : CHUNK;
    const carom_cuts cuts = sap->cuts;
    carom_swept_box_line *copies = is_in_place(sap) ? NULL : sap->copies + chunk * CHUNK;
    const unsigned steps = sap->job.request.steps;
    uint16_t groups[CHUNK];
    uint32_t next[LONG_GROUP + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count) carom_fetch_far(&swept[items[i + AHEAD]], 1);
        if (copies) carom_fetch_far(&copies[i], 1);
        slab_range slabs = slabs_of(&cuts, &swept[items[i]].box, steps);
        uint32_t group = slabs.last - slabs.first > 1 ? LONG_GROUP : slabs.first + slabs.last;
        groups[i] = (uint16_t)group;
        next[group]++;
    }
    uint16_t *starts = sap->chunks.items[chunk].starts;
    starts[0] = 0;
    for (size_t group = 0; group <= LONG_GROUP; group++) {
        starts[group + 1] = (uint16_t)(starts[group] + next[group]);
        next[group] = starts[group];
    }
    if (copies)
        for (size_t i = 0; i < count; i++)
            carom_swept_box_stretch(&copies[next[groups[i]]++].box, &swept[items[i]].box, steps);
    else
        for (size_t i = 0; i < count; i++)
            sap->places.items[chunk * CHUNK + next[groups[i]]++] = items[i];
}

static void sort_chunks(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_sap *sap = context;
    (void)worker;
    for (size_t chunk = begin; chunk < end; chunk++) sort_chunk(sap, chunk);
}

static inline uint32_t place_at(const uint32_t *places, uint32_t rank) {
    return places ? places[rank] : rank;
}

/// Lists the boxes of a chunk that reach the slab.
static bool gather(const carom_sap *sap, size_t chunk, size_t index, carom_slab *slab) {
    const uint16_t *starts = sap->chunks.items[chunk].starts;
    size_t count = slab->members.count;
    if (!CAROM_RESERVE(&sap->allocator, &slab->members, count + starts[LONG_GROUP + 1]))
        return false;
    uint32_t *members = slab->members.items, base = (uint32_t)(chunk * CHUNK);
    const uint32_t *places = is_in_place(sap) ? sap->places.items : NULL;
    uint32_t earlier = CAROM_BEGINS_EARLIER(sap->cuts.axis);
    uint32_t i = base + starts[index > 0 ? 2 * index - 1 : 0];
    for (; i < base + starts[2 * index]; i++) members[count++] = place_at(places, i) | earlier;
    for (; i < base + starts[2 * index + 2]; i++) members[count++] = place_at(places, i);
    for (i = base + starts[LONG_GROUP]; i < base + starts[LONG_GROUP + 1]; i++) {
        slab_range slabs = slabs_of(&sap->cuts, &sap->job.boxes[place_at(places, i)].box, 1);
        members[count] = place_at(places, i) | (slabs.first < index ? earlier : 0);
        count += (slabs.first <= index) & (index <= slabs.last);
    }
    slab->members.count = count;
    return true;
}

static void sweep_slabs(void *context, uint32_t worker, size_t begin, size_t end) {
    carom_sap *sap = context;
    carom_slab *slab = &sap->slabs[worker];
    // Room for a slab well above the mean, so that a steady set of boxes allocates nothing.
    size_t total = sap->count, likely = 3 * total / sap->cuts.strips;
    bool whole = carom_slab_reserve(slab, &sap->allocator, likely < total ? likely : total);
    for (size_t index = begin; whole && index < end; index++) {
        slab->members.count = 0;
        for (size_t chunk = 0; whole && chunk < sap->chunks.count; chunk++)
            whole = gather(sap, chunk, index, slab);
        whole = whole && carom_slab_find_pairs(slab, &sap->job, worker);
    }
    slab->out_of_memory |= !whole;
}

/// A small set of boxes is one slab.
static bool sweep_whole(carom_sap *sap) {
    carom_slab *slab = sap->slabs;
    if (!carom_slab_reserve(slab, &sap->allocator, sap->count)) return false;
    for (uint32_t i = 0; i < sap->count; i++) {
        slab->members.items[i] = is_in_place(sap) ? sap->items[i] : i;
        if (!is_in_place(sap))
            carom_swept_box_stretch(&sap->copies[i].box, &sap->swept[sap->items[i]].box,
                                    sap->job.request.steps);
    }
    slab->members.count = sap->count;
    return carom_slab_find_pairs(slab, &sap->job, 0);
}

static bool reserve(carom_sap *sap, size_t chunks) {
    if (!CAROM_RESERVE(&sap->allocator, &sap->chunks, chunks)) return false;
    if (is_in_place(sap)) return CAROM_RESERVE(&sap->allocator, &sap->places, sap->count);
    if (sap->count <= sap->copy_room) return true;
    size_t room = sap->count + sap->count / 32;
    if (!CAROM_ALIGNED_GROW(&sap->allocator, sap->copies, 0, room)) return false;
    sap->copy_room = room;
    return true;
}

bool carom_sap_run(carom_sap *sap, const carom_swept_box_line *swept, const uint32_t *items,
                   size_t count, const carom_sap_request *request) {
    if (count == 0) return true;
    size_t chunks = (count + CHUNK - 1) / CHUNK;
    sap->count = count;
    sap->job = (carom_sap_job){&sap->allocator, swept, *request};
    if (!reserve(sap, chunks)) return false;
    sap->chunks.count = chunks;
    sap->swept = swept;
    sap->items = items;
    if (!is_in_place(sap)) sap->job.boxes = sap->copies;
    if (count < 2 * (size_t)SMALLEST_SLAB) return sweep_whole(sap);
    cut_slabs(sap);
    carom_workers_run(sap->workers, chunks, 1, sort_chunks, sap);
    carom_workers_run(sap->workers, sap->cuts.strips, 1, sweep_slabs, sap);
    bool whole = true;
    for (uint32_t i = 0; i < sap->threads; i++) {
        whole &= !sap->slabs[i].out_of_memory;
        sap->slabs[i].out_of_memory = false;
    }
    return whole;
}
