// Rays. The edges of every piece count as part of it, so no ray slips down a join.
//
// Triangles are tested as seen down the ray. Two that share a vertex see it at the same place, and
// work out the side of a shared edge from the same two products, so they cannot both refuse.
#include "shape/aligned.h"
#include "shape/impact.h"
#include "shape/patch.h"

/// A ray in the space of the triangles that it is tested against.
typedef struct {
    carom_vec from, delta;
    double length;
    carom_vec across[2];
    double unit;   ///< About a metre of the world.
    double slack;  ///< It hits what it misses by less than this.
    carom_vec sky; ///< The world's up.
    bool solid;    ///< The back of each triangle is inside.
} sight;

typedef struct {
    carom_vec delta; ///< The ray starts at the origin.
    const carom_placed *target;
    carom_impact best;
    uint32_t touched; ///< The lowest convex part that it starts flush with, or CAROM_NO_INDEX.
    sight sight;
    const carom_mesh *mesh;
    const carom_shape *unaimed; ///< The mesh, until `sight` and `corridor` are worked out for it.
    carom_corridor corridor;
    double fraction;   ///< Of the first hit on `mesh`.
    uint32_t triangle; ///< Of that hit.
    carom_mat corners; ///< Of that triangle.
} ray;

/// `delta` is not zero.
static inline void aim(sight *view, carom_vec from, carom_vec delta, double unit) {
    double length = carom_length(delta);
    view->from = from;
    view->delta = delta;
    view->length = length;
    carom_axes_across(delta, length, view->across);
    view->unit = unit;
    // A long ray's own direction is only so exact.
    view->slack = 2 * CAROM_PRECISION * unit + CAROM_ROUNDING * length;
}

static carom_vec rolled(carom_vec v) {
    return (carom_vec){v.y, v.z, v.x};
}

/// The least of `depths` at which an edge passes within the slack of the ray, or INFINITY.
static double graze_edges(const sight *view, carom_vec xs, carom_vec ys, carom_vec depths) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        carom_vec start = {xs.x, ys.x, 0};
        carom_vec edge = {xs.y - xs.x, ys.y - ys.x, 0};
        double along = -carom_dot(start, edge);
        along = along > 0 ? carom_least(along / carom_square(edge), 1) : 0;
        if (carom_square(carom_add_scaled(start, edge, along)) <= view->slack * view->slack)
            least = carom_least(least, depths.x + along * (depths.y - depths.x));
        xs = rolled(xs);
        ys = rolled(ys);
        depths = rolled(depths);
    }
    return least;
}

/// Whether a ray `height` in front of a plane, which it nears by `closing`, may hit it. `metre` is
/// a metre in their units.
static bool faces_plane(const sight *view, carom_vec normal, double height, double closing,
                        double metre) {
    if (fabs(height) > (view->solid ? CAROM_OVERLAP_DEPTH : CAROM_NOISE) * metre)
        return height * closing > 0 && (height > 0 || !view->solid);
    // It starts on the plane. A two-sided triangle has no inside to head into, but a ray is taken
    // to be on top of one that faces the sky.
    return (view->solid || carom_dot(normal, view->sky) > 0) && closing > CAROM_NOISE * metre;
}

/// The fraction at which the ray meets a triangle, or INFINITY.
static double meet_triangle(const sight *view, carom_mat corners) {
    corners = (carom_mat){carom_sub(corners.x, view->from), carom_sub(corners.y, view->from),
                          carom_sub(corners.z, view->from)};
    carom_vec xs = carom_mat_apply_transposed(&corners, view->across[0]);
    carom_vec ys = carom_mat_apply_transposed(&corners, view->across[1]);
    carom_vec sides = carom_sub(carom_mul(xs, rolled(ys)), carom_mul(ys, rolled(xs)));
    double outside = carom_least(-carom_smallest_part(sides), carom_greatest_part(sides));
    if (outside > 4 * view->slack * carom_most(carom_largest(xs), carom_largest(ys)))
        return INFINITY;

    carom_vec normal = carom_triangle_normal(&corners);
    double metre = carom_length(normal) * view->unit;
    double height = -carom_dot(normal, corners.x);
    double closing = -carom_dot(normal, view->delta);
    if (!faces_plane(view, normal, height, closing, metre)) return INFINITY;
    double length = view->length;
    carom_vec depths =
        carom_scale(carom_mat_apply_transposed(&corners, view->delta), 1 / (length * length));
    // A sliver's plane is rough, but the hit can be no nearer or further than its corners.
    double fraction = outside < 0 ? carom_clamp(height / closing, carom_smallest_part(depths),
                                                carom_greatest_part(depths))
                                  : graze_edges(view, xs, ys, depths);
    if (fraction < 0)
        return carom_greatest_part(depths) * length < -CAROM_OVERLAP_DEPTH * view->unit ? INFINITY
                                                                                        : 0;
    bool ends_on_it = fraction > 1 && (fraction - 1) * length <= CAROM_NOISE * view->unit;
    return ends_on_it ? 1 : fraction;
}

static carom_impact on_triangle(const carom_convex *piece, carom_vec delta, double fraction) {
    carom_vec normal = carom_normalized(carom_triangle_normal(&piece->axes));
    normal = carom_add(carom_times_sign(normal, -carom_dot(normal, delta)), CAROM_VEC_ZERO);
    carom_vec point = carom_scale(delta, fraction);
    point = carom_add_scaled(point, normal, carom_dot(carom_sub(piece->axes.x, point), normal));
    return (carom_impact){fraction, point, normal, piece->part, piece->triangle, false};
}

static double cast_at_patch(void *context, uint32_t item, double limit) {
    ray *self = context;
    const carom_patch *patch = &self->mesh->patches[item];
    carom_patch_prefetch(patch);
    // Many rays meet no patch, and the others have time for this while they wait for their first.
    if (self->unaimed) {
        aim(&self->sight, self->sight.from, self->sight.delta, self->sight.unit);
        self->corridor = carom_corridor_of(self->unaimed, self->sight.from,
                                           carom_splat(self->sight.slack), self->sight.across);
        self->unaimed = NULL;
    }
    for (uint32_t left = carom_patch_in_corridor(patch, &self->corridor); left; left &= left - 1) {
        int i = __builtin_ctz(left);
        carom_mat corners = carom_patch_corners(self->mesh, patch, i);
        double fraction = meet_triangle(&self->sight, corners);
        if (fraction > limit || isinf(fraction)) continue;
        if (fraction == self->fraction && patch->triangles[i] > self->triangle) continue;
        self->fraction = limit = fraction;
        self->triangle = patch->triangles[i];
        self->corners = corners;
    }
    return limit;
}

static double cast_at_mesh(ray *self, const carom_placed *leaf, uint32_t part, double limit) {
    const carom_mat *basis = &leaf->basis;
    carom_vec from = carom_negate(leaf->position);
    carom_vec delta = self->delta;
    carom_vec sky = {0, 1, 0};
    double unit = 1;
    if (!carom_is_identity(basis)) {
        carom_mat inverse = carom_mat_inverse(basis);
        from = carom_mat_apply(&inverse, from);
        delta = carom_mat_apply(&inverse, delta);
        sky = inverse.y;
        unit = 1 / carom_largest(carom_half_size(basis));
    }
    self->sight.from = from;
    self->sight.delta = delta;
    self->sight.unit = unit;
    self->unaimed = leaf->shape;
    self->sight.solid = false;
    self->sight.sky = sky;
    self->mesh = &leaf->shape->mesh;
    self->fraction = INFINITY;
    self->triangle = CAROM_NO_INDEX;
    carom_bounds start = carom_bounds_grown((carom_bounds){from, from}, CAROM_NOISE * unit);
    carom_tree_cast(leaf->shape->tree, start, delta, limit, cast_at_patch, self);
    if (isinf(self->fraction)) return limit;
    carom_convex piece = carom_leaf_triangle(leaf, &self->corners, part, self->triangle);
    return carom_impact_offer(&self->best, on_triangle(&piece, self->delta, self->fraction), limit);
}

static double cast_at_terrain_piece(void *context, const carom_convex *piece, double limit) {
    ray *self = context;
    double fraction = meet_triangle(&self->sight, piece->axes);
    if (fraction > limit || isinf(fraction)) return limit;
    return carom_impact_offer(&self->best, on_triangle(piece, self->delta, fraction), limit);
}

static carom_impact inside(uint32_t part) {
    return (carom_impact){.part = part, .triangle = CAROM_NO_INDEX, .inside = true};
}

static double cast_at_terrain(ray *self, const carom_placed *leaf, uint32_t part, double limit) {
    aim(&self->sight, CAROM_VEC_ZERO, self->delta, 1);
    self->sight.solid = true;
    carom_bounds start = {carom_splat(-CAROM_OVERLAP_DEPTH), carom_splat(CAROM_OVERLAP_DEPTH)};
    return carom_terrain_pieces(leaf, part, &(carom_search){start, self->delta, limit, false},
                                cast_at_terrain_piece, self);
}

/// Whether a ray that starts on a compound's side only runs along it, on to the flush edge of the
/// part that it has reached.
static bool runs_along(const ray *self, const carom_convex *piece, carom_approach approach) {
    const carom_convex point = {.core = CAROM_CORE_POINT};
    if (carom_is_piece(self->target->shape) || approach.fraction == 0) return false;
    carom_vec past = carom_add_scaled(carom_scale(self->delta, approach.fraction),
                                      carom_normalized(self->delta), CAROM_SEAM);
    carom_convex beyond = carom_convex_moved(&point, past, 1);
    carom_gap gap = carom_convex_gap(&beyond, piece);
    if (fabs(gap.distance) > CAROM_OVERLAP_DEPTH || carom_heads_into(self->delta, gap.normal) ||
        carom_convex_in_join(&beyond, self->target))
        return false;
    carom_shape dot = {.info = {.kind = CAROM_SHAPE_SPHERE, .convex = true, .round = true}};
    carom_placed start = {&dot, CAROM_VEC_ZERO, self->target->basis};
    return carom_pair_gap(&start, self->target).distance <= CAROM_OVERLAP_DEPTH;
}

/// Whether the ray passes through the box round a leaf's placed bounds.
static bool meets_bounds(const ray *self, const carom_placed *leaf) {
    carom_bounds box = carom_bounds_mapped(&leaf->basis, leaf->shape->info.bounds);
    carom_aligned round = {carom_add(leaf->position, carom_bounds_center(box)),
                           carom_add_scaled(carom_splat(CAROM_SEAM), carom_bounds_size(box), 0.5),
                           0};
    const carom_aligned point = {CAROM_VEC_ZERO, CAROM_VEC_ZERO, 0};
    carom_span span;
    return carom_aligned_stretch(&point, CAROM_VEC_ZERO, self->delta, &round, 0, &span);
}

static double cast_at_convex(ray *self, const carom_placed *leaf, uint32_t part, double limit) {
    const carom_convex point = {.core = CAROM_CORE_POINT};
    if (leaf->shape->info.kind == CAROM_SHAPE_HULL && limit <= 1 && !meets_bounds(self, leaf))
        return limit;
    carom_convex piece = carom_leaf_piece(leaf, part);
    carom_approach approach;
    carom_impact found;
    bool hit = carom_impact_find(&point, self->delta, &piece, limit, &approach, &found);
    if (approach.fraction == 0 && approach.gap.distance <= 2 * CAROM_OVERLAP_DEPTH &&
        part < self->touched)
        self->touched = part;
    if (!hit || runs_along(self, &piece, approach)) return limit;
    return carom_impact_offer(&self->best, found.inside ? inside(part) : found, limit);
}

static double cast_at_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    ray *self = context;
    if (carom_is_piece(leaf->shape)) return cast_at_convex(self, leaf, part, limit);
    bool mesh = leaf->shape->info.kind == CAROM_SHAPE_MESH;
    if (!mesh && carom_terrain_covers(leaf, CAROM_VEC_ZERO, CAROM_OVERLAP_DEPTH, NULL))
        return carom_impact_offer(&self->best, inside(part), limit);
    if (carom_square(self->delta) < DBL_MIN) return limit;
    return mesh ? cast_at_mesh(self, leaf, part, limit) : cast_at_terrain(self, leaf, part, limit);
}

bool carom_placed_raycast(const carom_placed *placed, carom_vec from, carom_vec delta, double limit,
                          carom_impact *impact) {
    carom_placed target = carom_placed_from(placed, from);
    ray self;
    self.delta = delta;
    self.target = &target;
    self.best = carom_no_impact();
    self.touched = CAROM_NO_INDEX;
    if (placed->shape->info.kind != CAROM_SHAPE_COMPOUND) {
        cast_at_leaf(&self, &target, CAROM_NO_INDEX, limit);
    } else {
        carom_search search = {.delta = delta, .limit = limit};
        carom_search_leaves(&target, &search, cast_at_leaf, &self);
        if (self.touched != CAROM_NO_INDEX && !self.best.inside &&
            carom_convex_in_join(&(carom_convex){.core = CAROM_CORE_POINT}, &target))
            self.best = inside(self.touched);
    }
    return carom_impact_finish(self.best, placed->shape, from, delta, impact);
}
