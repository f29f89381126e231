// Making a heightfield: its samples, and a tree of square blocks of cells for long searches.
#include "shape/kinds/heightfield.h"
#include "base/hash.h"
#include "math/tolerance.h"

static uint32_t blocks_along(uint32_t cells) {
    return (cells + CAROM_BLOCK_SIDE - 1) / CAROM_BLOCK_SIDE;
}

carom_cells carom_field_block(const carom_shape *field, uint32_t block) {
    carom_cells cells = carom_field_cells(field);
    uint32_t across = blocks_along(cells.end_column);
    cells.first_column = block % across * CAROM_BLOCK_SIDE;
    cells.first_row = block / across * CAROM_BLOCK_SIDE;
    if (cells.end_column > cells.first_column + CAROM_BLOCK_SIDE)
        cells.end_column = cells.first_column + CAROM_BLOCK_SIDE;
    if (cells.end_row > cells.first_row + CAROM_BLOCK_SIDE)
        cells.end_row = cells.first_row + CAROM_BLOCK_SIDE;
    return cells;
}

static carom_bounds cells_bounds(const carom_shape *field, carom_cells cells) {
    carom_bounds box = {carom_field_sample(field, cells.first_column, cells.first_row),
                        carom_field_sample(field, cells.end_column, cells.end_row)};
    for (uint32_t row = cells.first_row; row <= cells.end_row; row++) {
        for (uint32_t column = cells.first_column; column <= cells.end_column; column++) {
            double height = carom_field_sample(field, column, row).y;
            box.min.y = carom_least(box.min.y, height);
            box.max.y = carom_most(box.max.y, height);
        }
    }
    return box;
}

static carom_bounds block_bounds(const void *context, uint32_t block) {
    return cells_bounds(context, carom_field_block(context, block));
}

static carom_status check_heights(const double *heights, size_t columns, size_t rows, double scale,
                                  carom_error *error) {
    double most = scale > 0 ? CAROM_MAX_COORDINATE / scale : INFINITY;
    for (size_t i = 0; i < columns * rows; i++) {
        if (fabs(heights[i]) < most) continue;
        carom_line field = carom_format("heights[%zu][%zu]", i / columns + 1, i % columns + 1);
        CAROM_TRY(carom_check_number(heights[i], -most, most, field.text, error));
    }
    return CAROM_OK;
}

/// `count` places, evenly spread over `size` and centred. NULL when out of memory.
static double *spread(const carom_allocator *allocator, size_t count, double size) {
    double *places = carom_allocate(allocator, count, sizeof *places);
    if (!places) return NULL;
    for (size_t i = 0; i < count; i++)
        places[i] = (double)i * size / (double)(count - 1) - size / 2;
    places[count - 1] = size / 2;
    return places;
}

static bool fill(carom_shape *made, const double *heights) {
    carom_shape_info *info = &made->info;
    carom_heightfield *field = &made->field;
    size_t count = info->columns * info->rows;
    info->heights = field->heights = carom_allocate(&made->allocator, count, sizeof *heights);
    field->xs = spread(&made->allocator, info->columns, info->size.x);
    field->zs = spread(&made->allocator, info->rows, info->size.z);
    if (!field->heights || !field->xs || !field->zs) return false;

    info->hash = carom_hash_vec(carom_hash_word(info->hash, info->columns), info->size);
    for (size_t i = 0; i < count; i++) {
        field->heights[i] = heights[i];
        info->hash = carom_hash_number(info->hash, heights[i]);
    }
    carom_cells cells = carom_field_cells(made);
    info->bounds = cells_bounds(made, cells);
    info->sphere = carom_sphere_round(info->bounds);
    size_t blocks = (size_t)blocks_along(cells.end_column) * blocks_along(cells.end_row);
    made->tree = carom_tree_build(&made->allocator, blocks, block_bounds, made);
    return made->tree != NULL;
}

carom_status carom_shape_heightfield(const carom_allocator *allocator, const double *heights,
                                     size_t columns, size_t rows, carom_vec size,
                                     carom_shape **shape, carom_error *error) {
    CAROM_TRY(carom_check_number((double)rows, 2, CAROM_MAX_HEIGHTFIELD_SIDE,
                                 "the number of rows of heights", error));
    CAROM_TRY(carom_check_number((double)columns, 2, CAROM_MAX_HEIGHTFIELD_SIDE,
                                 "the number of heights in a row", error));
    CAROM_TRY(carom_check_number(size.x, CAROM_SEAM, CAROM_MAX_COORDINATE, "size.x", error));
    CAROM_TRY(carom_check_number(size.y, 0, CAROM_MAX_COORDINATE, "size.y", error));
    CAROM_TRY(carom_check_number(size.z, CAROM_SEAM, CAROM_MAX_COORDINATE, "size.z", error));
    if (!heights) return CAROM_FAIL(error, CAROM_INVALID, "heights is NULL");
    CAROM_TRY(check_heights(heights, columns, rows, size.y, error));
    carom_shape *made = carom_shape_begin(allocator, CAROM_SHAPE_HEIGHTFIELD);
    if (!made) return CAROM_FAIL_MEMORY(error);
    made->info.columns = columns;
    made->info.rows = rows;
    made->info.size = size;
    return carom_shape_finish(made, fill(made, heights) ? CAROM_OK : CAROM_FAIL_MEMORY(error),
                              shape);
}
