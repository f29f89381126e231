#include "shape/kinds/terrain.h"
#include "shape/kinds/heightfield.h"

/// A search over fewer cells than this scans them all, and a larger one asks the tree for blocks.
enum { FEW_CELLS = 4 * CAROM_BLOCK_SIDE * CAROM_BLOCK_SIDE };

typedef struct scan scan;
typedef void (*visit_cell)(scan *self, uint32_t column, uint32_t row);

/// A search of a heightfield's cells, in its own space. A visit may lower `local.limit`.
struct scan {
    const carom_placed *leaf;
    carom_search local;
    double stretch;
    visit_cell visit;
    uint32_t part;
    carom_visit_piece_along visit_piece;
    carom_visit_interval visit_interval;
    void *context;
    carom_vec buried;    ///< The start of a point's path, raised by the depth asked of it.
    double enter, leave; ///< The part of that path within the walls.
};

/// The cell, from `first` to `end` - 1, that is nearest to a coordinate.
static uint32_t cell_at(double place, double size, size_t samples, uint32_t first, uint32_t end) {
    double cell = (place / size + 0.5) * (double)(samples - 1);
    return (uint32_t)carom_clamp(cell, first, end - 1);
}

static carom_cells cells_under(const carom_shape *field, carom_bounds box, carom_cells in) {
    const carom_shape_info *info = &field->info;
    return (carom_cells){
        cell_at(box.min.x, info->size.x, info->columns, in.first_column, in.end_column),
        cell_at(box.max.x, info->size.x, info->columns, in.first_column, in.end_column) + 1,
        cell_at(box.min.z, info->size.z, info->rows, in.first_row, in.end_row),
        cell_at(box.max.z, info->size.z, info->rows, in.first_row, in.end_row) + 1};
}

/// All that the search covers while it is over `region`, at any height. False if it never is.
static bool covered_over(const scan *self, carom_bounds region, carom_bounds *covered) {
    carom_bounds box = self->local.box;
    carom_vec delta = self->local.delta;
    if (self->local.limit < 0) return false;
    if (self->local.nearest) box = carom_bounds_grown(box, self->local.limit * self->stretch);
    double enter = 0;
    double leave = carom_least(self->local.limit, 1 / DBL_EPSILON);
    carom_keep_below(box.min.x - region.max.x, delta.x, &enter, &leave);
    carom_keep_below(region.min.x - box.max.x, -delta.x, &enter, &leave);
    carom_keep_below(box.min.z - region.max.z, delta.z, &enter, &leave);
    carom_keep_below(region.min.z - box.max.z, -delta.z, &enter, &leave);
    if (enter > leave) return false;
    *covered = carom_bounds_union(carom_bounds_moved(box, carom_scale(delta, enter)),
                                  carom_bounds_moved(box, carom_scale(delta, leave)));
    return true;
}

static carom_bounds footprint(const carom_shape *field, carom_cells cells) {
    const carom_heightfield *grid = &field->field;
    return (carom_bounds){{grid->xs[cells.first_column], 0, grid->zs[cells.first_row]},
                          {grid->xs[cells.end_column], 0, grid->zs[cells.end_row]}};
}

static bool reaches_cell(const carom_shape *field, uint32_t column, uint32_t row,
                         carom_bounds box) {
    const double *near = &field->field.heights[row * field->info.columns + column];
    const double *far = near + field->info.columns;
    double top = carom_most(carom_most(near[0], near[1]), carom_most(far[0], far[1]));
    double bottom = carom_least(carom_least(near[0], near[1]), carom_least(far[0], far[1]));
    return box.min.y <= top * field->info.size.y && box.max.y >= bottom * field->info.size.y;
}

static void scan_row(scan *self, carom_cells strip) {
    const carom_shape *field = self->leaf->shape;
    carom_bounds covered;
    if (!covered_over(self, footprint(field, strip), &covered)) return;
    strip = cells_under(field, covered, strip);
    for (uint32_t i = 0; i < strip.end_column - strip.first_column && self->local.limit >= 0; i++) {
        uint32_t column =
            self->local.delta.x < 0 ? strip.end_column - 1 - i : strip.first_column + i;
        if (reaches_cell(field, column, strip.first_row, covered))
            self->visit(self, column, strip.first_row);
    }
}

static void scan_cells(scan *self, carom_cells cells) {
    for (uint32_t i = 0; i < cells.end_row - cells.first_row; i++) {
        uint32_t row = self->local.delta.z < 0 ? cells.end_row - 1 - i : cells.first_row + i;
        scan_row(self, (carom_cells){cells.first_column, cells.end_column, row, row + 1});
    }
}

static double scan_block(void *context, uint32_t block, double limit) {
    scan *self = context;
    self->local.limit = limit;
    scan_cells(self, carom_field_block(self->leaf->shape, block));
    return self->local.limit;
}

static void scan_surface(scan *self) {
    const carom_shape *field = self->leaf->shape;
    carom_bounds covered;
    if (!covered_over(self, field->info.bounds, &covered)) return;
    carom_cells cells = cells_under(field, covered, carom_field_cells(field));
    carom_search start = self->local;
    if ((cells.end_column - cells.first_column) * (cells.end_row - cells.first_row) < FEW_CELLS)
        scan_cells(self, cells);
    else
        carom_search_tree(field->tree, &start, self->stretch, scan_block, self);
}

static void report(scan *self, carom_mat corners, uint32_t triangle) {
    if (self->local.limit < 0) return;
    if (carom_determinant(&self->leaf->basis) < 0)
        corners = (carom_mat){corners.x, corners.z, corners.y};
    carom_convex piece = {CAROM_CORE_TRIANGLE, .axes = carom_placed_corners(self->leaf, &corners),
                          .part = self->part, .triangle = triangle};
    self->local.limit = self->visit_piece(self->context, &piece, self->local.limit);
}

static void report_cell(scan *self, uint32_t column, uint32_t row) {
    const carom_shape *field = self->leaf->shape;
    uint32_t first = carom_field_first_triangle(field, column, row);
    for (uint32_t half = 0; half < 2; half++)
        report(self, carom_field_corners(field, column, row, half), first + half);
}

/// `wall` is a line of samples along one edge. `reversed` if they run right to left from outside.
static void report_wall(scan *self, carom_cells wall, bool reversed, uint32_t first, double floor) {
    const carom_shape *field = self->leaf->shape;
    carom_bounds covered;
    if (!covered_over(self, footprint(field, wall), &covered)) return;
    carom_cells near = cells_under(field, covered, carom_field_cells(field));
    bool along_x = wall.first_row == wall.end_row;
    uint32_t end = along_x ? near.end_column : near.end_row;
    for (uint32_t i = along_x ? near.first_column : near.first_row; i < end; i++) {
        carom_vec top[2];
        for (uint32_t j = 0; j < 2; j++)
            top[reversed ? 1 - j : j] = along_x
                                            ? carom_field_sample(field, i + j, wall.first_row)
                                            : carom_field_sample(field, wall.first_column, i + j);
        if (covered.min.y > carom_most(top[0].y, top[1].y)) continue;
        carom_vec foot = {top[1].x, floor, top[1].z};
        report(self, (carom_mat){top[0], foot, top[1]}, first + 2 * i);
        report(self, (carom_mat){top[0], {top[0].x, floor, top[0].z}, foot}, first + 2 * i + 1);
    }
}

/// How low the walls go: far enough past the search that under them is never the shortest way out.
/// A limit of under 1 makes no difference, since it may depend on the order of other searches.
static double wall_floor(const scan *self) {
    const carom_search *local = &self->local;
    double lowest = local->box.min.y;
    if (local->delta.y < 0) lowest += local->delta.y * carom_most(local->limit, 1);
    double bottom = self->leaf->shape->info.bounds.min.y;
    lowest = carom_least(lowest, bottom) - carom_largest(carom_bounds_size(local->box)) - 1;
    return carom_most(lowest, bottom - CAROM_TERRAIN_DEPTH / carom_length(self->leaf->basis.y));
}

double carom_terrain_pieces(const carom_placed *leaf, uint32_t part, const carom_search *search,
                            carom_visit_piece_along visit, void *context) {
    scan self = {leaf, .visit = report_cell, .part = part, .visit_piece = visit,
                 .context = context};
    self.local = carom_search_within(leaf, search, &self.stretch);
    double floor = wall_floor(&self);
    scan_surface(&self);
    carom_cells all = carom_field_cells(leaf->shape);
    uint32_t columns = all.end_column;
    uint32_t rows = all.end_row;
    uint32_t first = carom_field_triangle_count(leaf->shape);
    report_wall(&self, (carom_cells){0, columns, 0, 0}, true, first, floor);
    report_wall(&self, (carom_cells){0, columns, rows, rows}, false, first + 2 * columns, floor);
    first += 4 * columns;
    report_wall(&self, (carom_cells){0, 0, 0, rows}, false, first, floor);
    report_wall(&self, (carom_cells){columns, columns, 0, rows}, true, first + 2 * rows, floor);
    return self.local.limit;
}

carom_convex carom_terrain_base(const carom_placed *leaf, double depth) {
    carom_bounds box = leaf->shape->info.bounds;
    box.max.y = box.min.y;
    box.min.y -= depth / carom_length(leaf->basis.y);
    return carom_placed_box(leaf, box);
}

/// The normal of half of a cell, scaled so that its Y is 1.
static carom_vec slope_of(const carom_mat *corners) {
    return (carom_vec){(corners->x.y - corners->z.y) / (corners->z.x - corners->x.x), 1,
                       (corners->x.y - corners->y.y) / (corners->y.z - corners->x.z)};
}

/// Has a positive product with the way from a cell's diagonal into its second half.
static carom_vec across_diagonal(const carom_mat *first_half) {
    return (carom_vec){first_half->y.z - first_half->x.z, 0, first_half->z.x - first_half->x.x};
}

/// A depth along each of the leaf's axes, in its own units.
static carom_vec local_depths(const carom_placed *leaf, double depth) {
    return (carom_vec){depth / carom_length(leaf->basis.x), depth / carom_length(leaf->basis.y),
                       depth / carom_length(leaf->basis.z)};
}

bool carom_terrain_covers(const carom_placed *leaf, carom_vec point, double depth,
                          carom_overhead *overhead) {
    const carom_shape *field = leaf->shape;
    if (field->info.kind != CAROM_SHAPE_HEIGHTFIELD) return false;
    carom_mat inverse = carom_mat_inverse(&leaf->basis);
    carom_vec local = carom_mat_apply(&inverse, carom_sub(point, leaf->position));
    carom_vec depths = local_depths(leaf, depth);
    carom_vec half = field->info.bounds.max;
    if (fabs(local.x) >= half.x - depths.x || fabs(local.z) >= half.z - depths.z) return false;
    carom_cells cell = cells_under(field, (carom_bounds){local, local}, carom_field_cells(field));
    carom_mat corners = carom_field_corners(field, cell.first_column, cell.first_row, 0);
    if (carom_dot(carom_sub(local, corners.y), across_diagonal(&corners)) > 0)
        corners = carom_field_corners(field, cell.first_column, cell.first_row, 1);
    carom_vec slope = slope_of(&corners);
    double under = carom_dot(carom_sub(corners.x, local), slope);
    if (under <= depths.y) return false;
    if (overhead)
        *overhead = (carom_overhead){carom_scale(leaf->basis.y, under),
                                     carom_normalized(carom_mat_apply_transposed(&inverse, slope))};
    return true;
}

static void report_intervals(scan *self, uint32_t column, uint32_t row) {
    const carom_shape *field = self->leaf->shape;
    carom_vec point = self->buried;
    carom_vec delta = self->local.delta;
    carom_mat first = carom_field_corners(field, column, row, 0);
    carom_vec across = across_diagonal(&first);
    for (uint32_t half = 0; half < 2 && self->local.limit >= 0; half++) {
        carom_mat corners = carom_field_corners(field, column, row, half);
        carom_vec offset = carom_sub(point, corners.x);
        carom_vec slope = slope_of(&corners);
        double side = half == 0 ? 1 : -1;
        double enter = self->enter;
        double leave = self->leave;
        carom_keep_below(-side * offset.x, -side * delta.x, &enter, &leave);
        carom_keep_below(-side * offset.z, -side * delta.z, &enter, &leave);
        carom_keep_below(side * carom_dot(carom_sub(point, first.y), across),
                         side * carom_dot(delta, across), &enter, &leave);
        carom_keep_below(carom_dot(offset, slope), carom_dot(delta, slope), &enter, &leave);
        if (enter < leave && !self->visit_interval(self->context, enter, leave))
            self->local.limit = -1;
    }
}

void carom_terrain_intervals(const carom_placed *leaf, carom_vec point, carom_vec delta,
                             double depth, carom_visit_interval visit, void *context) {
    scan self = {leaf, .visit = report_intervals, .visit_interval = visit, .context = context,
                 .leave = 1};
    self.local = carom_search_within(leaf, &(carom_search){{point, point}, delta, 1, false, NULL},
                                     &self.stretch);
    carom_mat inverse = carom_mat_inverse(&leaf->basis);
    carom_vec depths = local_depths(leaf, depth);
    carom_vec start = carom_mat_apply(&inverse, carom_sub(point, leaf->position));
    carom_vec rate = self.local.delta;
    carom_vec half = carom_sub(leaf->shape->info.bounds.max, depths);
    carom_keep_below(start.x - half.x, rate.x, &self.enter, &self.leave);
    carom_keep_below(-start.x - half.x, -rate.x, &self.enter, &self.leave);
    carom_keep_below(start.z - half.z, rate.z, &self.enter, &self.leave);
    carom_keep_below(-start.z - half.z, -rate.z, &self.enter, &self.leave);
    self.buried = (carom_vec){start.x, start.y + depths.y, start.z};
    // Raised to the sky, the box meets every triangle that is over the point.
    self.local.box.max.y = carom_most(self.local.box.max.y, half.y + depths.y + fabs(rate.y) + 1);
    if (self.enter < self.leave) scan_surface(&self);
}

carom_vec carom_placed_rise(const carom_placed *placed, carom_vec point) {
    const carom_shape *shape = placed->shape;
    bool alone = shape->info.kind == CAROM_SHAPE_HEIGHTFIELD;
    carom_vec highest = CAROM_VEC_ZERO;
    for (size_t i = 0; i < (alone ? 1 : shape->compound.terrain_count); i++) {
        carom_placed near = carom_placed_from(placed, point);
        carom_placed leaf = alone ? near : carom_leaf_at(&near, shape->compound.terrains[i]);
        carom_overhead overhead;
        if (carom_terrain_covers(&leaf, CAROM_VEC_ZERO, 0, &overhead) &&
            carom_square(overhead.rise) > carom_square(highest))
            highest = overhead.rise;
    }
    return highest;
}
