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

typedef struct {
    carom_vec middle;
    double order; ///< The greater is drawn over the less.
} tile;

/// The tiles of one kind of floor, and where each is.
typedef struct {
    double side;
    carom_vec origin;
    CAROM_ARRAY(tile) tiles;
    carom_map places; ///< In `tiles`, from 1, by column and by storey of one `side`.
} tiling;

static uint64_t column_of(const tiling *floor, carom_vec point) {
    carom_vec steps = carom_scale(carom_sub(point, floor->origin), 1 / floor->side);
    return (uint64_t)(steps.x + 2) << 32 | (uint32_t)(steps.z + 2);
}

static uint64_t storey_of(const tiling *floor, carom_vec point) {
    return (uint64_t)((point.y - floor->origin.y) / floor->side + 2);
}

/// Whether a tile in the column of `point` is no further above or below it than a tile is wide.
static bool has_tile_near(const tiling *floor, carom_vec point) {
    for (uint64_t i = 0; i < 3; i++) {
        uint64_t place =
            carom_map_get(&floor->places, column_of(floor, point), storey_of(floor, point) + i - 1);
        if (place > 0 && place <= floor->tiles.count &&
            fabs(floor->tiles.items[place - 1].middle.y - point.y) <= floor->side * 1.05)
            return true;
    }
    return false;
}

static void lay_tiles(tiling *floor, carom_floor_cells cells, double cell) {
    for (size_t i = 0; i < cells.count; i++) {
        carom_vec middle = cells.items[i];
        uint64_t column = column_of(floor, middle), storey = storey_of(floor, middle);
        if (carom_map_get(&floor->places, column, storey)) continue;
        if (floor->side > cell) {
            middle.x = floor->origin.x + ((double)(column >> 32) - 1.5) * floor->side;
            middle.z = floor->origin.z + ((double)(uint32_t)column - 1.5) * floor->side;
        }
        if (CAROM_APPEND(NULL, &floor->tiles, (tile){.middle = middle}))
            (void)carom_map_put(&floor->places, column, storey, floor->tiles.count);
    }
}

/// A dark line along each side where the floor ends or steps, which draws the walls.
static void add_borders(mosaic *out, const tiling *floor, carom_vec middle, carom_ink ink) {
    static const carom_vec ways[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    double side = floor->side,
           half_width = side * fmin(0.04 + sqrt((double)floor->tiles.count) / 2000, 0.25);
    for (size_t i = 0; i < CAROM_COUNT_OF(ways); i++)
        if (!has_tile_near(floor, carom_add_scaled(middle, ways[i], side)))
            add_tile(out, carom_add_scaled(middle, ways[i], side / 2 - half_width),
                     carom_scale(ways[i], half_width),
                     carom_scale((carom_vec){ways[i].z, 0, ways[i].x}, side / 2),
                     carom_ink_mix(ink, CAROM_INK_BLACK, 0.65));
}

static int by_order(const void *a, const void *b) {
    double first = ((const tile *)a)->order, second = ((const tile *)b)->order;
    return (first > second) - (first < second);
}

/// The higher is the lighter, so that storeys can be told apart from above. Of floor that was
/// reached the highest shows. Of the rest, that nearest the start's height does, and so not a roof.
static void add_floor(mosaic *out, const carom_coverage *coverage, bool reached, double side) {
    carom_floor_cells cells = reached ? coverage->reached : coverage->unreached;
    carom_bounds bounds = bounds_of_cells(cells);
    tiling floor = {side, .origin = carom_sub(bounds.min, carom_splat(coverage->cell / 2))};
    lay_tiles(&floor, cells, coverage->cell);
    size_t count = floor.tiles.count;
    tile *sorted = carom_allocate(NULL, count, sizeof *sorted);
    for (size_t i = 0; sorted && i < count; i++) {
        carom_vec middle = floor.tiles.items[i].middle;
        sorted[i] = (tile){middle, reached ? middle.y : -fabs(middle.y - coverage->start.y)};
    }
    if (sorted) qsort(sorted, count, sizeof *sorted, by_order);
    double rise = fmax(bounds.max.y - bounds.min.y, 4), halfway = (bounds.min.y + bounds.max.y) / 2;
    const carom_vec across = {side / 2, 0, 0}, upward = {0, side / 8, 0};
    for (size_t i = 0; sorted && i < count; i++) {
        carom_vec middle = sorted[i].middle;
        carom_ink ink = reached ? CAROM_INK_REACHED : CAROM_INK_UNREACHED;
        if (coverage->side_on) {
            add_tile(out, carom_add(middle, upward), across, upward, ink);
            continue;
        }
        ink = carom_ink_mix(ink, middle.y < halfway ? CAROM_INK_BLACK : CAROM_INK_WHITE,
                            0.8 * fabs(middle.y - halfway) / rise);
        add_tile(out, middle, across, (carom_vec){0, 0, side / 2}, ink);
        add_borders(out, &floor, middle, ink);
    }
    carom_free(NULL, sorted);
    carom_map_clear(&floor.places);
    CAROM_RELEASE(NULL, &floor.tiles);
}

/// What was reached comes last, and so shows through any roof that was not.
static carom_look *make_floors(const carom_coverage *coverage) {
    double count = (double)(coverage->reached.count + coverage->unreached.count);
    double side = coverage->cell * fmax(ceil(sqrt(count / MOST_TILES)), 1);
    mosaic tiles = {0};
    add_floor(&tiles, coverage, false, side);
    add_floor(&tiles, coverage, true, side);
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
    view->sketch.shadowless = carom_view_is_map(view);
    if (!carom_view_shows_floors(view)) return;
    if (!view->floors) view->floors = make_floors(view->coverage);
    // The whole map shows through everything. Round a mark it lies faintly on the floor.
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
    carom_view_fit(view, rect);                // For the height of the grid.
    view->camera.wished = view->frame->camera; // It is not to take up following an actor.
    view->camera.orthographic = view->camera.steered = true;
    carom_camera_look_along(&view->camera,
                            coverage->side_on ? (carom_vec){0, 0, -1} : (carom_vec){0, -1, 0});
    carom_camera_fit(&view->camera, carom_bounds_grown(bounds, coverage->cell), rect);
}
