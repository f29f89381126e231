#include "bvh/slab.h"

#define FROM_EARLIER_COLUMN 0x40000000U
#define INDEX_BITS (FROM_EARLIER_COLUMN - 1)

enum {
    WINDOW = 8, ///< How many boxes one is compared with at once.
    BATCH = 48,
    MOST_SAMPLES = 64,
    MEMBERS_PER_SAMPLE = 36,
    AHEAD = 32,
};

/// Columns are cut until a box has about this many to be compared with,
static const float FOLLOWERS = 3;
/// unless that would make them narrower than this many boxes.
static const float NARROWEST = 2;

typedef int16_t short4 __attribute__((vector_size(8)));
typedef int16_t short8 __attribute__((vector_size(16)));

typedef struct {
    carom_vec origin;
    carom_cuts columns;
    int along;           ///< The axis of the sort.
    uint32_t bins;       ///< In each column.
    carom_ruler section; ///< Of the low faces and then the high: on the cut axis, and on the third.
    carom_ruler keys;    ///< Of the same: to cells on the cut axis, and to bins along.
} layout;

static void draw_rulers(layout *l, const carom_sample *sample) {
    int cut = l->columns.axis, third = 3 - cut - l->along;
    carom_box extent = carom_sample_extent(sample);
    carom_float4 size = extent.max - extent.min + CAROM_LEAST_EXTENT;
    carom_float4 middle = extent.min + size / 2, fine = (INT16_MAX / 2.0F) / size;
    l->section = (carom_ruler){{middle[cut], middle[third], middle[cut], middle[third]},
                               {fine[cut], fine[third], fine[cut], fine[third]},
                               carom_float4_splat(INT16_MIN),
                               carom_float4_splat(INT16_MAX)};
    const float with_strays = 1.5F;
    float length = size[l->along] * with_strays;
    l->keys = l->columns.ruler;
    for (int i = 1; i < 4; i += 2) {
        l->keys.start[i] = middle[l->along] - length / 2;
        l->keys.scale[i] = (float)l->bins / length;
        l->keys.most[i] = (float)(l->bins - 1);
    }
}

static void lay_out(const carom_slab *slab, const carom_outline *copies, layout *l) {
    size_t count = slab->members.count;
    carom_sample sample;
    sample.count = (size_t)carom_clamp((double)count / MEMBERS_PER_SAMPLE, 2, MOST_SAMPLES);
    for (size_t i = 0; i < sample.count; i++) {
        uint32_t member = slab->members.items[carom_sample_pick(&sample, i, count)];
        sample.outlines[i] = &copies[member & INDEX_BITS];
    }
    carom_sample_weigh(&sample);
    l->origin = sample.origin;
    l->along = sample.axes[0];
    float needed = (float)count * sample.crowding[l->along] / (2 * FOLLOWERS);
    float possible = 2 / (NARROWEST * sample.crowding[sample.axes[1]]);
    carom_cuts_choose(&l->columns, &sample, sample.axes[1], needed < possible ? needed : possible);
    l->bins = (uint32_t)(2 * count / l->columns.strips) + 1;
    draw_rulers(l, &sample);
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

/// Makes the entries, and counts those in each bin. The axes are constants in each use.
static inline __attribute__((always_inline)) void
enter_on(carom_slab *slab, const carom_outline *copies, const layout *l, int cut, int along) {
    const uint32_t *members = slab->members.items, bins = l->bins;
    const carom_ruler section = l->section, keys = l->keys;
    const carom_vec origin = l->origin;
    const int third = 3 - cut - along;
    carom_slab_entry *entries = slab->entries.items;
    carom_slab_straddler *straddler = slab->straddlers.items;
    uint32_t *sizes = slab->bin_ends.items;
    for (uint32_t i = 0, count = (uint32_t)slab->members.count; i < count; i++) {
        if (i + AHEAD < count) __builtin_prefetch(&copies[members[i + AHEAD] & INDEX_BITS]);
        carom_box box = carom_outline_box(&copies[members[i] & INDEX_BITS], &origin);
        carom_int4 marks = carom_ruler_read(
            &keys, (carom_float4){box.min[cut], box.min[along], box.max[cut], box.max[along]});
        carom_int4 faces = carom_ruler_read(
            &section, (carom_float4){box.min[cut], box.min[third], box.max[cut], box.max[third]});
        uint32_t column = l->columns.strip_of[(uint32_t)marks[0]];
        uint32_t more = l->columns.strip_of[(uint32_t)marks[2]] - column;
        uint32_t key = column * bins + (uint32_t)marks[1];
        entries[i] = (carom_slab_entry){section_of(faces), key, column * bins + (uint32_t)marks[3]};
        sizes[key]++;
        *straddler = (carom_slab_straddler){i, more};
        straddler += more != 0;
    }
    slab->straddlers.count = (size_t)(straddler - slab->straddlers.items);
}

/// Returns how many places the members need.
static size_t enter(carom_slab *slab, const carom_outline *copies, const layout *l) {
    uint32_t *sizes = slab->bin_ends.items;
    memset(sizes, 0, (size_t)l->bins * l->columns.strips * sizeof *sizes);
    switch (3 * l->columns.axis + l->along) {
    case 1: enter_on(slab, copies, l, 0, 1); break;
    case 2: enter_on(slab, copies, l, 0, 2); break;
    case 3: enter_on(slab, copies, l, 1, 0); break;
    case 5: enter_on(slab, copies, l, 1, 2); break;
    case 6: enter_on(slab, copies, l, 2, 0); break;
    default: enter_on(slab, copies, l, 2, 1);
    }
    size_t places = slab->members.count;
    for (size_t i = 0; i < slab->straddlers.count; i++) {
        carom_slab_straddler straddler = slab->straddlers.items[i];
        uint32_t key = slab->entries.items[straddler.entry].first_key;
        for (uint32_t k = 1; k <= straddler.more; k++) sizes[key + k * l->bins]++;
        places += straddler.more;
    }
    return places;
}

/// Turns sizes into the sums of those before them. It goes on to a multiple of four.
static void accumulate(uint32_t *sizes, size_t count) {
    const carom_int4 none = {0};
    carom_int4 before = none;
    for (size_t i = 0; i < count; i += 4) {
        carom_int4 own = (carom_int4)carom_float4_at(sizes, i * sizeof *sizes);
        carom_int4 sums = own + __builtin_shufflevector(none, own, 3, 4, 5, 6);
        sums += __builtin_shufflevector(none, sums, 2, 3, 4, 5);
        carom_int4 starts = before + sums - own;
        memcpy(sizes + i, &starts, sizeof starts);
        before += __builtin_shufflevector(sums, sums, 3, 3, 3, 3);
    }
}

static void place(carom_slab *slab, const layout *l) {
    const carom_slab_entry *entries = slab->entries.items;
    const uint32_t *members = slab->members.items, bins = l->bins;
    uint32_t *next = slab->bin_ends.items;
    carom_slab_place *places = slab->places.items;
    carom_section *sections = slab->sections.items;
    accumulate(next, (size_t)bins * l->columns.strips);
    for (size_t i = 0, count = slab->members.count; i < count; i++) {
        uint32_t at = next[entries[i].first_key]++;
        places[at] = (carom_slab_place){members[i], entries[i].last_key};
        sections[at] = entries[i].section;
    }
    for (size_t i = 0; i < slab->straddlers.count; i++) {
        carom_slab_straddler straddler = slab->straddlers.items[i];
        carom_slab_entry entry = entries[straddler.entry];
        uint32_t member = members[straddler.entry] | FROM_EARLIER_COLUMN;
        for (uint32_t k = 1; k <= straddler.more; k++) {
            uint32_t at = next[entry.first_key + k * bins]++;
            places[at] = (carom_slab_place){member, entry.last_key + k * bins};
            sections[at] = entry.section;
        }
    }
    memset(sections + slab->places.count, 0, WINDOW * sizeof *sections);
}

/// Those of a window of places whose cross-sections meet that of `member`.
typedef struct {
    uint32_t member, first;
    uint32_t lanes;
} window;

static void report(const carom_slab *slab, const carom_slab_job *job, uint32_t worker,
                   window *windows, size_t count) {
    const carom_slab_place *places = slab->places.items;
    const carom_outline *copies = job->copies;
    carom_item_pair pairs[BATCH * WINDOW];
    size_t found = 0;
    // Each round takes one lane of every window, so that no branch depends on how many it has.
    for (size_t left = 0; count > 0; count = left, left = 0) {
        for (size_t i = 0; i < count; i++) {
            window w = windows[i];
            uint32_t a = w.member;
            uint32_t b = places[w.first + (uint32_t)__builtin_ctz(w.lanes)].member;
            const carom_outline *first = &copies[a & INDEX_BITS];
            const carom_outline *second = &copies[b & INDEX_BITS];
            pairs[found] = (carom_item_pair){first->item, second->item};
            found += !(a & b & ~INDEX_BITS) & !carom_outlines_stay(first, second);
            w.lanes &= w.lanes - 1;
            windows[left] = w;
            left += w.lanes != 0;
        }
    }
    if (found > 0) job->visit(job->context, worker, pairs, found);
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

static void compare(const carom_slab *slab, const carom_slab_job *job, uint32_t worker) {
    const carom_section *sections = slab->sections.items;
    const carom_slab_place *places = slab->places.items;
    const uint32_t *ends = slab->bin_ends.items;
    window windows[BATCH], *next = windows;
    for (uint32_t own = 0, total = (uint32_t)slab->places.count; own < total; own++) {
        carom_int4 halves = (carom_int4)carom_float4_at(sections + own, 0);
        short8 limits = ~(short8)__builtin_shufflevector(halves, halves, 1, 0, 1, 0);
        uint32_t first = own + 1, left = ends[places[own].last_key] - first;
        for (;; first += WINDOW, left -= WINDOW) {
            unsigned lanes = within(sections + first, limits) | within(sections + first + 4, limits)
                                                                    << 4;
            lanes &= (1U << (left < WINDOW ? left : WINDOW)) - 1;
            *next = (window){places[own].member, first, lanes};
            next += lanes != 0;
            if (next == windows + BATCH) {
                report(slab, job, worker, windows, BATCH);
                next = windows;
            }
            if (left <= WINDOW) break;
        }
    }
    report(slab, job, worker, windows, (size_t)(next - windows));
}

bool carom_slab_join(carom_slab *slab, const carom_slab_job *job, uint32_t worker) {
    if (slab->members.count < 2) return true;
    layout l;
    lay_out(slab, job->copies, &l);
    // Room follows the members' room and not their count, which differs from slab to slab.
    const carom_allocator *memory = job->allocator;
    size_t room = slab->members.capacity + CAROM_MOST_STRIPS;
    if (!CAROM_RESERVE(memory, &slab->entries, room) ||
        !CAROM_RESERVE(memory, &slab->straddlers, room) ||
        !CAROM_RESERVE(memory, &slab->bin_ends, 2 * room))
        return false;
    size_t places = enter(slab, job->copies, &l);
    room = places + WINDOW > 2 * room ? places + WINDOW : 2 * room;
    if (!CAROM_RESERVE(memory, &slab->places, room) ||
        !CAROM_RESERVE(memory, &slab->sections, room))
        return false;
    slab->places.count = places;
    place(slab, &l);
    compare(slab, job, worker);
    return true;
}

void carom_slab_free(carom_slab *slab, const carom_allocator *allocator) {
    void *blocks[] = {slab->members.items,  slab->entries.items, slab->straddlers.items,
                      slab->bin_ends.items, slab->places.items,  slab->sections.items};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) carom_free(allocator, blocks[i]);
}
