// What exploring found, over the level: the floor reached and not reached.
#include "math/linear.h"
#include "viewer/scene/view.h"
#include <stdlib.h>

#define MOST_TILES 150000 ///< With more cells than this, several make one tile.

typedef struct {
    CAROM_ARRAY(carom_vec) vertices;
    CAROM_ARRAY(uint32_t) triangles;
    CAROM_ARRAY(carom_rgba) colors;
    bool failed;
} mosaic;

static carom_bounds bounds_of_cells(carom_floor_cells cells) {
    carom_bounds bounds = CAROM_NO_BOUNDS;
    for (size_t i = 0; i < cells.count; i++)
        bounds = carom_bounds_union(bounds, (carom_bounds){cells.items[i], cells.items[i]});
    return bounds;
}

/// `across` and `along` reach from its middle to two of its sides.
static void add_tile(mosaic *tiles, carom_vec middle, carom_vec across, carom_vec along,
                     carom_ink ink) {
    static const uint32_t halves[] = {0, 1, 2, 2, 1, 3};
    carom_rgba color = {(uint8_t)ink, (uint8_t)(ink >> 8), (uint8_t)(ink >> 16), UINT8_MAX};
    uint32_t first = (uint32_t)tiles->vertices.count;
    for (int k = 0; k < 4; k++) {
        carom_vec corner = carom_add_scaled(middle, across, k & 1 ? 1 : -1);
        tiles->failed |=
            !CAROM_APPEND(NULL, &tiles->vertices, carom_add_scaled(corner, along, k & 2 ? 1 : -1));
    }
    for (size_t k = 0; k < CAROM_COUNT_OF(halves); k++)
        tiles->failed |= !CAROM_APPEND(NULL, &tiles->triangles, first + halves[k]);
    for (int k = 0; k < 2; k++) tiles->failed |= !CAROM_APPEND(NULL, &tiles->colors, color);
}

static int by_height(const void *a, const void *b) {
    double first = ((const carom_vec *)a)->y, second = ((const carom_vec *)b)->y;
    return (first > second) - (first < second);
}

/// From the lowest up, and the higher the lighter, so that storeys can be told apart from above.
static void add_floor(mosaic *tiles, const carom_coverage *coverage, carom_floor_cells cells,
                      double side, carom_ink ink) {
    carom_bounds bounds = bounds_of_cells(cells);
    CAROM_ARRAY(carom_vec) middles = {0};
    carom_map taken = {0};
    for (size_t i = 0; i < cells.count; i++) {
        carom_vec middle = cells.items[i];
        if (side > coverage->cell) {
            carom_vec steps = carom_scale(carom_sub(middle, bounds.min), 1 / side);
            steps = (carom_vec){floor(steps.x + 1e-6), floor(steps.y / 2), floor(steps.z + 1e-6)};
            uint64_t column = (uint64_t)steps.x << 32 | (uint32_t)steps.z;
            if (carom_map_get(&taken, column, (uint64_t)steps.y)) continue;
            tiles->failed |= !carom_map_put(&taken, column, (uint64_t)steps.y, 1);
            middle.x = bounds.min.x + steps.x * side + (side - coverage->cell) / 2;
            middle.z = bounds.min.z + steps.z * side + (side - coverage->cell) / 2;
        }
        tiles->failed |= !CAROM_APPEND(NULL, &middles, middle);
    }
    if (middles.count > 0) qsort(middles.items, middles.count, sizeof *middles.items, by_height);
    double rise = fmax(bounds.max.y - bounds.min.y, 4);
    carom_vec along = coverage->side_on ? (carom_vec){0, side / 4, 0} : (carom_vec){0, 0, side / 2};
    for (size_t i = 0; i < middles.count; i++) {
        double share = coverage->side_on
                           ? 0.5
                           : 0.5 + (middles.items[i].y - (bounds.min.y + bounds.max.y) / 2) / rise;
        add_tile(tiles, coverage->side_on ? carom_add(middles.items[i], along) : middles.items[i],
                 (carom_vec){side / 2, 0, 0}, along,
                 carom_ink_mix(ink, share < 0.5 ? CAROM_INK_BLACK : CAROM_INK_WHITE,
                               fabs(share - 0.5) * 0.8));
    }
    carom_map_clear(&taken);
    CAROM_RELEASE(NULL, &middles);
}

/// What was reached comes last, and so shows through any roof that was not.
static carom_look *make_floors(const carom_coverage *coverage) {
    double count = (double)(coverage->reached.count + coverage->unreached.count);
    double side = coverage->cell * ceil(sqrt(count / MOST_TILES));
    mosaic tiles = {0};
    add_floor(&tiles, coverage, coverage->unreached, side, CAROM_INK_UNREACHED);
    add_floor(&tiles, coverage, coverage->reached, side, CAROM_INK_REACHED);
    carom_look *look = NULL;
    if (!tiles.failed)
        (void)carom_look_create(carom_points_from(tiles.vertices.items, tiles.vertices.count),
                                tiles.triangles.items, tiles.colors.items, tiles.colors.count,
                                &look, NULL);
    CAROM_RELEASE(NULL, &tiles.vertices);
    CAROM_RELEASE(NULL, &tiles.triangles);
    CAROM_RELEASE(NULL, &tiles.colors);
    return look;
}

void carom_view_add_map(carom_view *view) {
    if (!view->coverage || !view->shows[CAROM_SHOW_MAP]) return;
    if (!view->floors) view->floors = make_floors(view->coverage);
    // The whole map shows through everything. Under a finding it lies faintly on the floor.
    bool whole = carom_view_is_map(view);
    carom_brush brush = {whole ? CAROM_PASS_PAINT : CAROM_PASS_GLASS,
                         carom_ink_fade(CAROM_INK_WHITE, whole ? 0.88 : 0.3),
                         .style = CAROM_STYLE_SHADE,
                         .own_color = 1,
                         .cuttable = true,
                         .lift = (float)view->coverage->cell};
    if (view->floors) carom_sketch_look(&view->sketch, view->floors, NULL, brush);
}

void carom_view_fit_map(carom_view *view, carom_rect rect) {
    const carom_coverage *coverage = view->coverage;
    carom_bounds bounds = carom_bounds_union(bounds_of_cells(coverage->reached),
                                             bounds_of_cells(coverage->unreached));
    bounds = carom_bounds_union(bounds, (carom_bounds){coverage->start, coverage->start});
    for (size_t i = 0; i < coverage->marks.count; i++) {
        carom_vec at = coverage->marks.items[i].position;
        bounds = carom_bounds_union(bounds, (carom_bounds){at, at});
    }
    view->camera = carom_camera_default();
    carom_view_fit(view, rect); // For the height of the grid.
    view->camera.orthographic = view->camera.steered = true;
    carom_camera_look_along(&view->camera,
                            coverage->side_on ? (carom_vec){0, 0, -1} : (carom_vec){0, -1, 0});
    carom_camera_fit(&view->camera, carom_bounds_grown(bounds, coverage->cell), rect);
}
