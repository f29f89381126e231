// Which of many points can be the furthest along a direction. Directions fall into the cells of a
// cube map, and each cell lists the few points that may be furthest along some direction in it. A
// search of that list gives what a search of all would, ties included.
#pragma once
#include "math/linear.h"

/// Indices in rising order. NULL `items` stands for all from 0 to `count` - 1.
typedef struct {
    const uint32_t *items;
    size_t count;
} carom_shortlist;

static inline size_t carom_shortlist_at(carom_shortlist list, size_t place) {
    return list.items ? list.items[place] : place;
}

/// All zero has no cells, which is best for a few points.
typedef struct {
    uint32_t side;  ///< Cells along an edge of the cube.
    size_t *starts; ///< Of each cell's list, and then the end of the last.
    uint32_t *items;
} carom_support_map;

/// Each list also has the points that fall short of the furthest by up to `margin`. False when out
/// of memory; the map must be freed either way.
bool carom_support_map_build(const carom_allocator *allocator, const carom_vec *points,
                             size_t count, double margin, carom_support_map *map);
void carom_support_map_free(const carom_allocator *allocator, carom_support_map *map);

/// The list for a direction of any length. `count` is that of all the points.
static inline carom_shortlist carom_support_map_find(const carom_support_map *map, size_t count,
                                                     carom_vec direction) {
    if (map->side == 0) return (carom_shortlist){NULL, count};
    const double parts[5] = {direction.x, direction.y, direction.z, direction.x, direction.y};
    size_t axis = fabs(parts[1]) > fabs(parts[0]);
    axis = fabs(parts[2]) > fabs(parts[axis]) ? 2 : axis;
    if (!(fabs(parts[axis]) > 0x1p-500)) return (carom_shortlist){NULL, count};
    double half = map->side / 2.0, scale = half / fabs(parts[axis]), last = map->side - 1;
    size_t row = (uint32_t)carom_clamp(parts[axis + 1] * scale + half, 0, last);
    size_t column = (uint32_t)carom_clamp(parts[axis + 2] * scale + half, 0, last);
    size_t cell = ((2 * axis + (parts[axis] < 0)) * map->side + row) * map->side + column;
    return (carom_shortlist){map->items + map->starts[cell],
                             map->starts[cell + 1] - map->starts[cell]};
}
