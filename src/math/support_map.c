// Cells are quartered again and again, and each quarter filters its parent's list. Height along a
// direction is linear, so a point that one rival beats at a cell's four corners is beaten all over
// it. That needs no edges, so it holds for any points, however they were rounded.
#include "math/support_map.h"
#include "base/memory.h"
#include <float.h>

enum {
    FEW_POINTS = 24,    ///< So many are searched as fast as a cell is found.
    MOST_SIDE = 64,     ///< Bounds the time to build.
    MOST_LISTINGS = 12, ///< Of the mean point. Past this, smaller cells no longer part the points.
};

typedef struct {
    const carom_allocator *allocator;
    const carom_vec *points;
    size_t count;
    double margin;
    CAROM_ARRAY(uint32_t) items;
} builder;

/// The direction through a place on a face of the cube, given in cells from its corner.
static carom_vec direction_at(uint32_t side, size_t face, double row, double column) {
    double parts[3];
    parts[face / 2] = face % 2 ? -1 : 1;
    parts[(face / 2 + 1) % 3] = 2 * row / side - 1;
    parts[(face / 2 + 2) % 3] = 2 * column / side - 1;
    return (carom_vec){parts[0], parts[1], parts[2]};
}

/// Appends those of `list` that may be furthest within a cell. `probes` has its corners and middle,
/// and the rivals are the points that are furthest along those.
static void filter(builder *b, carom_shortlist list, const carom_vec probes[5]) {
    carom_vec rivals[5] = {0};
    double furthest[5] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < list.count; i++) {
        for (int r = 0; r < 5; r++) {
            double height = carom_dot(b->points[carom_shortlist_at(list, i)], probes[r]);
            if (height <= furthest[r]) continue;
            furthest[r] = height;
            rivals[r] = b->points[carom_shortlist_at(list, i)];
        }
    }
    double bars[5][4];
    for (int k = 0; k < 4; k++)
        for (int r = 0; r < 5; r++)
            bars[r][k] = carom_dot(rivals[r], probes[k]) - b->margin * carom_length(probes[k]);
    for (size_t i = 0; i < list.count; i++) {
        size_t index = carom_shortlist_at(list, i);
        double heights[4];
        for (int k = 0; k < 4; k++) heights[k] = carom_dot(b->points[index], probes[k]);
        bool beaten = false;
        for (int r = 0; r < 5; r++)
            beaten |= (heights[0] < bars[r][0]) & (heights[1] < bars[r][1]) &
                      (heights[2] < bars[r][2]) & (heights[3] < bars[r][3]);
        b->items.items[b->items.count] = (uint32_t)index;
        b->items.count += !beaten;
    }
}

static size_t cells_of(uint32_t side) {
    return (size_t)6 * side * side;
}

/// Replaces the map with one of twice the side.
static bool refine(builder *b, carom_support_map *map) {
    uint32_t side = map->side ? 2 * map->side : 2;
    size_t *starts = carom_allocate(b->allocator, cells_of(side) + 1, sizeof *starts);
    bool whole = starts != NULL;
    for (size_t cell = 0; whole && cell < cells_of(side); cell++) {
        size_t face = cell / side / side, row = cell / side % side, column = cell % side;
        carom_vec probes[5];
        for (size_t k = 0; k < 4; k++)
            probes[k] = direction_at(side, face, (double)(row + k % 2), (double)(column + (k > 1)));
        probes[4] = direction_at(side, face, (double)row + 0.5, (double)column + 0.5);
        carom_shortlist list = carom_support_map_find(map, b->count, probes[4]);
        whole = CAROM_RESERVE(b->allocator, &b->items, b->items.count + list.count);
        if (whole) filter(b, list, probes);
        starts[cell + 1] = b->items.count;
    }
    carom_support_map_free(b->allocator, map);
    *map = (carom_support_map){side, starts, b->items.items};
    memset(&b->items, 0, sizeof b->items);
    return whole;
}

bool carom_support_map_build(const carom_allocator *allocator, const carom_vec *points,
                             size_t count, double margin, carom_support_map *map) {
    *map = (carom_support_map){0};
    if (count <= FEW_POINTS) return true;
    double largest = 0;
    for (size_t i = 0; i < count; i++) largest = carom_most(largest, carom_largest(points[i]));
    // The rest is for the rounding of heights, and of a direction into its cell.
    builder b = {allocator, points, count, margin + 256 * DBL_EPSILON * largest, {0}};
    do {
        if (!refine(&b, map)) return false;
    } while (cells_of(map->side) < count && map->side < MOST_SIDE &&
             map->starts[cells_of(map->side)] <= MOST_LISTINGS * count);
    return true;
}

void carom_support_map_free(const carom_allocator *allocator, carom_support_map *map) {
    carom_free(allocator, map->starts);
    carom_free(allocator, map->items);
    *map = (carom_support_map){0};
}
