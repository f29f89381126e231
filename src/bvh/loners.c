#include "bvh/loners.h"

enum {
    PASSES_A_RANGE = 20,
    PASSES_TO_PAY = 5, ///< Ranges that last fewer have cost more than they saved.
    FEWEST = 64,       ///< A smaller crowd is as quickly joined.
    MOST_STRAYS = 12,  ///< In one pass. Each is compared with every range.
    PASSES_OFF = 200,
};

static void add_company(carom_loners *loners, uint32_t place) {
    if (!loners->met.items[place]) loners->company.items[loners->company.count++] = place;
    loners->met.items[place] = true;
}

static carom_box range_of(const carom_loners *loners, const carom_swept_box *outline) {
    carom_box box = carom_swept_box_box(outline, &loners->origin);
    carom_float4 travel = CAROM_OUTLINE(outline, drift) * (2 * (float)loners->passes_left);
    carom_float4 none = {0}, spare = (box.max - box.min) * 0x1p-6F;
    return (carom_box){box.min + carom_float4_least(travel, none) - spare,
                       box.max + carom_float4_most(travel, none) + spare};
}

/// Gives a new range to one that has left its own.
static void place_stray(carom_loners *loners, uint32_t place, const carom_swept_box *outline) {
    carom_box *ranges = loners->ranges.items, range = ranges[place] = range_of(loners, outline);
    for (uint32_t other = 0; other < loners->ranges.count; other++) {
        if (!carom_boxes_touch(range, ranges[other]) || other == place) continue;
        add_company(loners, place);
        add_company(loners, other);
    }
}

/// False if too many have left their ranges.
static bool place_strays(carom_loners *loners, carom_crowd crowd) {
    const carom_vec origin = loners->origin;
    const carom_box *ranges = loners->ranges.items;
    size_t strays = 0;
    for (uint32_t place = 0; place < crowd.count; place++) {
        const carom_swept_box *outline = &crowd.outlines[crowd.items[place]].outline;
        carom_box box = carom_swept_box_box(outline, &origin);
        if (carom_on_every_axis((ranges[place].min <= box.min) & (box.max <= ranges[place].max)))
            continue;
        if (++strays > MOST_STRAYS) return false;
        place_stray(loners, place, outline);
    }
    return true;
}

/// Those that have come get an empty range, and those that have gone leave the company.
static void resize(carom_loners *loners, size_t count) {
    for (size_t place = loners->ranges.count; place < count; place++) {
        loners->ranges.items[place] = carom_box_empty();
        loners->met.items[place] = false;
    }
    loners->ranges.count = count;
    size_t kept = 0;
    for (size_t i = 0; i < loners->company.count; i++)
        if (loners->company.items[i] < count)
            loners->company.items[kept++] = loners->company.items[i];
    loners->company.count = kept;
}

static void draw_ranges(carom_loners *loners, carom_crowd crowd, carom_swept_box *outlines) {
    loners->origin = crowd.outlines[crowd.items[crowd.count / 2]].outline.middle;
    loners->passes_left = PASSES_A_RANGE;
    loners->company.count = 0;
    memset(loners->met.items, 0, crowd.count * sizeof *loners->met.items);
    for (uint32_t place = 0; place < crowd.count; place++) {
        carom_box range = range_of(loners, &crowd.outlines[crowd.items[place]].outline);
        carom_bounds bounds = carom_box_bounds(loners->ranges.items[place] = range);
        carom_swept_box_set(&outlines[place], &CAROM_VEC_ZERO, &bounds, &CAROM_VEC_ZERO, false);
        outlines[place].item = place;
    }
}

bool carom_loners_reserve(carom_loners *loners, const carom_allocator *allocator, size_t count) {
    return count < FEWEST || (CAROM_RESERVE(allocator, &loners->ranges, count) &&
                              CAROM_RESERVE(allocator, &loners->met, count) &&
                              CAROM_RESERVE(allocator, &loners->company, count));
}

carom_loners_advice carom_loners_review(carom_loners *loners, carom_crowd crowd,
                                        carom_swept_box *ranges) {
    loners->passes_off -= loners->passes_off > 0;
    if (loners->passes_off > 0 || crowd.count < FEWEST) return CAROM_JOIN_ALL;
    resize(loners, crowd.count);
    if (loners->passes_left > 0) {
        loners->passes_left--;
        if (loners->company.count < crowd.count / 2 && place_strays(loners, crowd))
            return CAROM_JOIN_COMPANY;
        if (loners->passes_left > PASSES_A_RANGE - PASSES_TO_PAY) {
            carom_loners_forget(loners);
            return CAROM_JOIN_ALL;
        }
    }
    draw_ranges(loners, crowd, ranges);
    return CAROM_JOIN_RANGES;
}

void carom_loners_meet(void *loners, uint32_t worker, const carom_item_pair *pairs, size_t count) {
    (void)worker;
    for (size_t i = 0; i < count; i++) {
        add_company(loners, pairs[i].a);
        add_company(loners, pairs[i].b);
    }
}

void carom_loners_forget(carom_loners *loners) {
    loners->passes_left = 0;
    loners->passes_off = PASSES_OFF;
}

void carom_loners_free(carom_loners *loners, const carom_allocator *allocator) {
    CAROM_RELEASE(allocator, &loners->ranges);
    CAROM_RELEASE(allocator, &loners->met);
    CAROM_RELEASE(allocator, &loners->company);
}
