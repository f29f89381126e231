#include "bvh/sap/columns.h"
#include "base/aligned.h"

#define FROM_EARLIER_COLUMN (CAROM_MEMBER_BITS + 1)

enum {
    WINDOW = 8,                            ///< How many boxes one is compared with at once.
    BATCH = CAROM_MOST_SAP_PAIRS / WINDOW, ///< Windows that are reported together.
    MOST_SAMPLES = 64,
    MEMBERS_PER_SAMPLE = 36,
    AHEAD = 32,         ///< How many boxes ahead it prefetches.
    MOST_CACHED = 4096, ///< With more slots, their boxes leave the cache before they are compared.
};

/// Columns are cut until a box has about this many to be compared with,
static const float FOLLOWERS = 3;
/// unless that would make them narrower than this many boxes.
static const float NARROWEST = 2;

/// A block is uneven if a box shares its bin with more than this many, on average.
static const float MOST_IN_A_BIN = 10;

typedef int16_t short4 __attribute__((vector_size(8)));
typedef int16_t short8 __attribute__((vector_size(16)));

typedef struct {
    carom_members block;
    carom_vec origin;
    carom_cuts columns;
    int along;               ///< The axis of the sort.
    uint32_t bins;           ///< In each column.
    carom_quantizer section; ///< Low then high faces, on the cut axis and the third.
    carom_quantizer keys;    ///< The same, to cells on the cut axis and bins along the sort.
} layout;

static void set_quantizers(layout *l, const carom_sample *sample) {
    int cut = l->columns.axis, third = 3 - cut - l->along;
    carom_box extent = carom_sample_extent(sample);
    carom_float4 size = extent.max - extent.min + CAROM_LEAST_EXTENT;
    carom_float4 middle = extent.min + size / 2, fine = (INT16_MAX / 2.0F) / size;
    l->section = (carom_quantizer){{middle[cut], middle[third], middle[cut], middle[third]},
                                   {fine[cut], fine[third], fine[cut], fine[third]},
                                   carom_float4_splat(INT16_MIN),
                                   carom_float4_splat(INT16_MAX)};
    const float with_outliers = 1.5F;
    float length = size[l->along] * with_outliers;
    l->keys = l->columns.quantizer;
    for (int i = 1; i < 4; i += 2) {
        l->keys.start[i] = middle[l->along] - length / 2;
        l->keys.scale[i] = (float)l->bins / length;
        l->keys.most[i] = (float)(l->bins - 1);
    }
}

/// False if it `may_decline`, and the sample already shows that the block is uneven.
static bool lay_out(const carom_swept_box_line *boxes, layout *l, bool may_decline) {
    size_t count = l->block.count;
    carom_sample sample;
    sample.count = (size_t)carom_clamp((double)count / (double)MEMBERS_PER_SAMPLE, 2, MOST_SAMPLES);
    for (size_t i = 0; i < sample.count; i++) {
        uint32_t member = l->block.items[carom_sample_pick(&sample, i, count)];
        sample.swept[i] = &boxes[member & CAROM_MEMBER_BITS].box;
    }
    carom_sample_measure(&sample);
    l->origin = sample.origin;
    l->along = sample.axes[0];
    if (may_decline && carom_sample_is_clumped(&sample, l->along)) return false;
    float needed = (float)count * sample.overlap_chance[l->along] / (2 * FOLLOWERS);
    float possible = 2 / (NARROWEST * sample.overlap_chance[sample.axes[1]]);
    carom_cuts_choose(&l->columns, &sample, sample.axes[1], needed < possible ? needed : possible);
    l->bins = (uint32_t)(2 * count / l->columns.strips) + 1;
    set_quantizers(l, &sample);
    return true;
}

static inline carom_section section_of(carom_int4 faces) {
    faces ^= (carom_int4){0, 0, -1, -1};
    carom_section section = 0;
#ifdef __SSE2__
    _mm_storel_epi64((__m128i *)&section, _mm_packs_epi32((__m128i)faces, (__m128i)faces));
#else
    section = (carom_section) __builtin_convertvector(faces, short4);
#endif
    return section;
}

/// The first pass of a counting sort: makes the entries, and counts those in each bin. It is
/// inlined once for each choice of axes.
static inline __attribute__((always_inline)) void enter_on(carom_columns *room,
                                                           const carom_swept_box_line *boxes,
                                                           const layout *l, int cut, int along) {
    const uint32_t *members = l->block.items, bins = l->bins;
    const carom_quantizer section = l->section, keys = l->keys;
    const carom_vec origin = l->origin;
    const int third = 3 - cut - along;
    carom_column_entry *entries = room->entries.items;
    carom_straddler *straddler = room->straddlers.items;
    uint32_t *sizes = room->bin_ends.items;
    for (uint32_t i = 0, count = (uint32_t)l->block.count; i < count; i++) {
        if (i + AHEAD < count) __builtin_prefetch(&boxes[members[i + AHEAD] & CAROM_MEMBER_BITS]);
        carom_box box = carom_swept_box_box(&boxes[members[i] & CAROM_MEMBER_BITS].box, &origin);
        carom_int4 marks = carom_quantize(
            &keys, (carom_float4){box.min[cut], box.min[along], box.max[cut], box.max[along]});
        carom_int4 faces = carom_quantize(
            &section, (carom_float4){box.min[cut], box.min[third], box.max[cut], box.max[third]});
        uint32_t column = l->columns.strip_of[(uint32_t)marks[0]];
        uint32_t more = l->columns.strip_of[(uint32_t)marks[2]] - column;
        uint32_t key = column * bins + (uint32_t)marks[1];
        entries[i] =
            (carom_column_entry){section_of(faces), key, column * bins + (uint32_t)marks[3]};
        sizes[key]++;
        *straddler = (carom_straddler){i, more};
        straddler += more != 0;
    }
    room->straddlers.count = (size_t)(straddler - room->straddlers.items);
}

/// Returns how many slots the members need.
static size_t enter(carom_columns *room, const carom_swept_box_line *boxes, const layout *l) {
    uint32_t *sizes = room->bin_ends.items;
    memset(sizes, 0, ((size_t)l->bins * l->columns.strips + 3) * sizeof *sizes);
    switch (3 * l->columns.axis + l->along) {
    case 1: enter_on(room, boxes, l, 0, 1); break;
    case 2: enter_on(room, boxes, l, 0, 2); break;
    case 3: enter_on(room, boxes, l, 1, 0); break;
    case 5: enter_on(room, boxes, l, 1, 2); break;
    case 6: enter_on(room, boxes, l, 2, 0); break;
    default: enter_on(room, boxes, l, 2, 1);
    }
    size_t slots = l->block.count;
    for (size_t i = 0; i < room->straddlers.count; i++) {
        carom_straddler straddler = room->straddlers.items[i];
        uint32_t key = room->entries.items[straddler.entry].first_key;
        for (uint32_t k = 1; k <= straddler.more; k++) sizes[key + k * l->bins]++;
        slots += straddler.more;
    }
    return slots;
}

/// Turns sizes into their exclusive prefix sums, four at a time, and returns the sum of their
/// squares.
static float accumulate(uint32_t *sizes, size_t count) {
    const carom_int4 none = {0};
    carom_int4 before = none;
    carom_float4 squares = {0};
    for (size_t i = 0; i < count; i += 4) {
        carom_int4 own = (carom_int4)carom_float4_at(sizes, i * sizeof *sizes);
        carom_float4 size = __builtin_convertvector(own, carom_float4);
        squares += size * size;
        carom_int4 sums = own + __builtin_shufflevector(none, own, 3, 4, 5, 6);
        sums += __builtin_shufflevector(none, sums, 2, 3, 4, 5);
        carom_int4 starts = before + sums - own;
        memcpy(sizes + i, &starts, sizeof starts);
        before += __builtin_shufflevector(sums, sums, 3, 3, 3, 3);
    }
    return (squares[0] + squares[1]) + (squares[2] + squares[3]);
}

static void sort_into_bins(carom_columns *room, const layout *l) {
    const carom_column_entry *entries = room->entries.items;
    const uint32_t *members = l->block.items, bins = l->bins;
    uint32_t *next = room->bin_ends.items;
    carom_column_slot *slots = room->slots.items;
    carom_section *sections = room->sections.items;
    for (size_t i = 0, count = l->block.count; i < count; i++) {
        uint32_t at = next[entries[i].first_key]++;
        slots[at] = (carom_column_slot){members[i], entries[i].last_key};
        sections[at] = entries[i].section;
    }
    for (size_t i = 0; i < room->straddlers.count; i++) {
        carom_straddler straddler = room->straddlers.items[i];
        carom_column_entry entry = entries[straddler.entry];
        uint32_t member = members[straddler.entry] | FROM_EARLIER_COLUMN;
        for (uint32_t k = 1; k <= straddler.more; k++) {
            uint32_t at = next[entry.first_key + k * bins]++;
            slots[at] = (carom_column_slot){member, entry.last_key + k * bins};
            sections[at] = entry.section;
        }
    }
    memset(sections + room->slots.count, 0, WINDOW * sizeof *sections);
}

/// Those of a window of slots whose cross-sections meet that of `member`.
typedef struct {
    uint32_t member, first;
    uint32_t lanes;
} window;

static void report(const carom_columns *room, const carom_sap_job *job, uint32_t worker,
                   window *windows, size_t count) {
    const carom_column_slot *slots = room->slots.items;
    const carom_swept_box_line *boxes = job->boxes;
    carom_box_pair pairs[CAROM_MOST_SAP_PAIRS];
    size_t found = 0;
    // Each round takes one lane of every window, so that no branch depends on how many it has.
    for (size_t left = 0; count > 0; count = left, left = 0) {
        for (size_t i = 0; i < count; i++) {
            window w = windows[i];
            uint32_t a = w.member;
            uint32_t b = slots[w.first + (uint32_t)__builtin_ctz(w.lanes)].member;
            const carom_swept_box *first = &boxes[a & CAROM_MEMBER_BITS].box;
            const carom_swept_box *second = &boxes[b & CAROM_MEMBER_BITS].box;
            pairs[found] = (carom_box_pair){first, second};
            found += !(a & b & ~CAROM_MEMBER_BITS) & !carom_swept_boxes_stay(first, second);
            w.lanes &= w.lanes - 1;
            windows[left] = w;
            left += w.lanes != 0;
        }
    }
    if (found > 0) job->request.pairs(job->request.context, worker, pairs, found);
}

/// A bit for each of four sections that nowhere exceeds `limits`.
static inline unsigned within(const carom_section *four, short8 limits) {
    short8 first = (short8)carom_float4_at(four, 0) > limits;
    short8 second = (short8)carom_float4_at(four + 2, 0) > limits;
#ifdef __SSE2__
    return carom_int4_signs((carom_int4)_mm_packs_epi16((__m128i)first, (__m128i)second) == 0);
#else
    carom_int4 a = (carom_int4)first, b = (carom_int4)second;
    return carom_int4_signs((__builtin_shufflevector(a, b, 0, 2, 4, 6) |
                             __builtin_shufflevector(a, b, 1, 3, 5, 7)) == 0);
#endif
}

static void compare(const carom_columns *room, const carom_sap_job *job, uint32_t worker) {
    const carom_section *sections = room->sections.items;
    const carom_column_slot *slots = room->slots.items;
    const uint32_t *ends = room->bin_ends.items;
    window windows[BATCH], *next = windows;
    uint32_t total = (uint32_t)room->slots.count;
    uint32_t fetching = total > MOST_CACHED ? total - AHEAD : 0;
    for (uint32_t own = 0; own < total; own++) {
        if (own < fetching)
            carom_fetch_far(&job->boxes[slots[own + AHEAD].member & CAROM_MEMBER_BITS], 1);
        carom_int4 halves = (carom_int4)carom_float4_at(sections + own, 0);
        short8 limits = ~(short8)__builtin_shufflevector(halves, halves, 1, 0, 1, 0);
        uint32_t first = own + 1, left = ends[slots[own].last_key] - first;
        for (;; first += WINDOW, left -= WINDOW) {
            const carom_section *others = sections + first;
            unsigned lanes = within(others, limits) | within(others + 4, limits) << 4;
            lanes &= (1U << (left < WINDOW ? left : WINDOW)) - 1;
            *next = (window){slots[own].member, first, lanes};
            next += lanes != 0;
            if (next == windows + BATCH) {
                report(room, job, worker, windows, BATCH);
                next = windows;
            }
            if (left <= WINDOW) break;
        }
    }
    report(room, job, worker, windows, (size_t)(next - windows));
}

/// Reports the members of those slots that are in no earlier block or column.
static void report_groups(const carom_sap_job *job, uint32_t worker, const carom_column_slot *slots,
                          size_t count) {
    const carom_swept_box *group[CAROM_SAP_GROUP];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        group[found] = &job->boxes[slots[i].member & CAROM_MEMBER_BITS].box;
        found += slots[i].member <= CAROM_MEMBER_BITS;
        if (found < CAROM_SAP_GROUP) continue;
        job->request.group(job->request.context, worker, group, found);
        found = 0;
    }
    if (found > 0) job->request.group(job->request.context, worker, group, found);
}

static bool reserve_slots(carom_columns *room, const carom_allocator *allocator, size_t slots) {
    return CAROM_RESERVE(allocator, &room->slots, slots) &&
           CAROM_RESERVE(allocator, &room->sections, slots + WINDOW);
}

bool carom_columns_reserve(carom_columns *room, const carom_allocator *allocator, size_t members) {
    return CAROM_RESERVE(allocator, &room->entries, members) &&
           CAROM_RESERVE(allocator, &room->straddlers, members) &&
           CAROM_RESERVE(allocator, &room->bin_ends, 2 * members + CAROM_MOST_STRIPS + 3) &&
           reserve_slots(room, allocator, 2 * members);
}

carom_columns_result carom_columns_find_pairs(carom_columns *room, const carom_sap_job *job,
                                              uint32_t worker, carom_members block,
                                              bool may_decline) {
    if (block.count == 1 && job->request.group)
        report_groups(job, worker, &(carom_column_slot){.member = block.items[0]}, 1);
    if (block.count < 2) return CAROM_PAIRS_FOUND;
    if (!carom_columns_reserve(room, job->allocator, block.count)) return CAROM_NO_ROOM;
    layout l;
    l.block = block;
    if (!lay_out(job->boxes, &l, may_decline)) return CAROM_TOO_UNEVEN;
    size_t slots = enter(room, job->boxes, &l);
    float squares = accumulate(room->bin_ends.items, (size_t)l.bins * l.columns.strips);
    if (may_decline && squares > MOST_IN_A_BIN * (float)slots) return CAROM_TOO_UNEVEN;
    if (!reserve_slots(room, job->allocator, slots)) return CAROM_NO_ROOM;
    room->slots.count = slots;
    sort_into_bins(room, &l);
    compare(room, job, worker);
    for (uint32_t column = 0, start = 0; job->request.group && column < l.columns.strips;
         column++) {
        uint32_t end = room->bin_ends.items[(column + 1) * l.bins - 1];
        report_groups(job, worker, room->slots.items + start, end - start);
        start = end;
    }
    return CAROM_PAIRS_FOUND;
}

void carom_columns_free(carom_columns *room, const carom_allocator *allocator) {
    void *blocks[] = {room->entries.items, room->straddlers.items, room->bin_ends.items,
                      room->slots.items, room->sections.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) carom_free(allocator, blocks[i]);
}
