// Rays against the triangles of meshes and heightfields.
//
// Triangles are tested as seen down the ray. Two that share a vertex see it at the same place, and
// work out the side of a shared edge from the same two products, so they cannot both refuse.
#include "shape/kinds/cluster.h"
#include "shape/query/impact.h"

/// A ray in the space of the triangles that it is tested against.
typedef struct {
    carom_caster *caster;
    const carom_mat *inverse; ///< From the world's space to this one; NULL if they are the same.
    carom_vec from, delta;
    double unit;              ///< About a metre of the world.
    bool solid;               ///< The back of each triangle is inside.
    const carom_placed *mesh; ///< Unless it is solid.

    // Set by `aim`.
    double length;
    carom_vec across[2];
    double slack; ///< It hits what it misses by less than this.
} ray_space;

static inline void aim(ray_space *view) {
    view->length = carom_length(view->delta);
    carom_axes_across(view->delta, view->length, view->across);
    // A long ray's own direction is only so exact.
    view->slack = 2 * CAROM_PRECISION * view->unit + CAROM_ROUNDING * view->length;
}

static carom_vec rolled(carom_vec v) {
    return (carom_vec){v.y, v.z, v.x};
}

/// The least of `depths` at which an edge passes within the slack of the ray, or INFINITY.
static double graze_edges(const ray_space *view, carom_vec xs, carom_vec ys, carom_vec depths) {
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

/// A ray that starts this near a triangle starts on it.
static double flush(const ray_space *view) {
    return view->solid ? CAROM_OVERLAP_DEPTH : CAROM_NOISE;
}

carom_vec carom_mesh_outside(const carom_placed *leaf, uint32_t triangle) {
    const carom_shape *shape = leaf->shape;
    carom_mat corners = carom_mesh_corners(&shape->mesh, triangle);
    carom_vec front = carom_normalized(carom_triangle_normal(&corners));
    if (carom_is_zero(front)) return front;
    carom_vec middle = carom_mat_apply(&corners, carom_splat(1.0 / 3));
    carom_caster caster;
    carom_caster_of_ray(&caster, carom_add_scaled(middle, front, -CAROM_OVERLAP_DEPTH),
                        carom_scale(front, -carom_length(carom_bounds_size(shape->info.bounds))));
    caster.lifted = true; // So that it does not ask the same in turn.
    carom_placed unplaced = {shape, CAROM_VEC_ZERO, CAROM_MAT_IDENTITY, false};
    carom_impact behind;
    if (!carom_ray_at_mesh(&caster, &unplaced, &caster.from, 1, &behind)) return CAROM_VEC_ZERO;
    corners = carom_mesh_corners(&shape->mesh, behind.triangle);
    if (carom_dot(carom_triangle_normal(&corners), front) >= 0) return CAROM_VEC_ZERO;
    carom_mat inverse = carom_mat_inverse(&leaf->basis);
    return carom_normalized(carom_mat_apply_transposed(&inverse, front));
}

/// How much of the plane round the origin a triangle that holds it fills: half for each edge that
/// it is on. So the faces at a corner count alike, however they are cut into triangles.
static double share_of(const carom_mat *corners, double within) {
    const carom_vec points[] = {corners->x, corners->y, corners->z, corners->x};
    double share = 1;
    for (int i = 0; i < 3; i++)
        if (carom_length(carom_cross(points[i], points[i + 1])) <=
            within * carom_distance(points[i], points[i + 1]))
            share /= 2;
    return share;
}

/// Whether a ray that starts on a triangle's plane heads into it. `closing` is how much it gains on
/// the front, and `metre` is a metre in that unit. A two-sided triangle has no inside, but a ray is
/// taken to be on top of one that faces the sky.
static __attribute__((noinline)) bool heads_in(const ray_space *view, const carom_mat *corners,
                                               uint32_t index, carom_vec normal, double closing,
                                               double metre) {
    if (view->inverse) normal = carom_mat_apply_transposed(view->inverse, normal);
    if (fabs(closing) > CAROM_NOISE * metre) return closing > 0 && (view->solid || normal.y > 0);
    carom_convex start = {.core = CAROM_CORE_POINT};
    carom_convex triangle = {CAROM_CORE_TRIANGLE, .axes = *corners};
    normal = carom_normalized(normal);
    double within = flush(view) * view->unit;
    if (view->caster->lifted || carom_convex_gap(&start, &triangle).distance > within) return false;
    if (!view->solid) {
        if (normal.y <= CAROM_SAME_SLOPE && carom_is_zero(carom_mesh_outside(view->mesh, index)))
            normal = carom_top_side(normal);
        normal = carom_scale(normal, share_of(corners, within));
    }
    carom_caster_runs_along(view->caster, normal);
    return false;
}

/// The fraction at which the ray meets a triangle, or INFINITY. The corners are relative to its
/// start.
static inline double meet_triangle(const ray_space *view, const carom_mat *corners,
                                   const uint32_t *triangle) {
    carom_vec xs = carom_mat_apply_transposed(corners, view->across[0]);
    carom_vec ys = carom_mat_apply_transposed(corners, view->across[1]);
    carom_vec sides = carom_sub(carom_mul(xs, rolled(ys)), carom_mul(ys, rolled(xs)));
    double outside = carom_least(-carom_smallest_part(sides), carom_greatest_part(sides));
    if (outside > 4 * view->slack * carom_most(carom_largest(xs), carom_largest(ys)))
        return INFINITY;

    carom_vec normal = carom_triangle_normal(corners);
    double metre = carom_length(normal) * view->unit;
    double height = -carom_dot(normal, corners->x);
    double closing = -carom_dot(normal, view->delta);
    if (fabs(height) > flush(view) * metre) {
        if (height * closing <= 0 || (view->solid && height < 0)) return INFINITY;
    } else if (!heads_in(view, corners, *triangle, normal, closing, metre)) {
        return INFINITY;
    }
    double length = view->length;
    carom_vec depths =
        carom_scale(carom_mat_apply_transposed(corners, view->delta), 1 / (length * length));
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

/// The first triangle that a ray has met so far.
typedef struct {
    double fraction;
    uint32_t triangle;
    carom_mat corners; ///< Relative to its start.
} first_met;

static inline double offer(first_met *first, const ray_space *view, const carom_mat *corners,
                           const uint32_t *triangle, double limit) {
    double fraction = meet_triangle(view, corners, triangle);
    if (fraction > limit || fraction == INFINITY) return limit;
    if (fraction == first->fraction && *triangle > first->triangle) return limit;
    *first = (first_met){fraction, *triangle, *corners};
    return fraction;
}

static inline void describe(const first_met *first, carom_vec start, carom_vec delta,
                            carom_impact *impact) {
    carom_vec normal = carom_normalized(carom_triangle_normal(&first->corners));
    normal = carom_add(carom_times_sign(normal, -carom_dot(normal, delta)), CAROM_VEC_ZERO);
    carom_vec point = carom_scale(delta, first->fraction);
    point = carom_add_scaled(point, normal, carom_dot(carom_sub(first->corners.x, point), normal));
    *impact = (carom_impact){first->fraction, carom_add(start, point), normal,
                             CAROM_NO_INDEX,  first->triangle,         false};
}

typedef struct {
    ray_space view;
    first_met first;
    const carom_mesh *mesh;
    bool aimed; ///< `view` is whole, and `corridor` is set.
    carom_corridor corridor;
} mesh_ray;

static double cast_at_cluster(void *context, uint32_t item, double limit) {
    mesh_ray *self = context;
    const carom_mesh *mesh = self->mesh;
    const carom_cluster *cluster = &mesh->clusters[item];
    ray_space *view = &self->view;
    carom_cluster_prefetch(cluster);
    // Many rays meet no cluster, and the others have time for this while they wait for their first.
    if (!self->aimed) {
        aim(view);
        self->corridor =
            carom_corridor_of(mesh, view->from, carom_splat(view->slack), view->across);
        self->aimed = true;
    }
    for (uint64_t left = mesh->cull->in_corridor(cluster, &self->corridor); left;
         left &= left - 1) {
        int i = __builtin_ctzll(left);
        carom_mat corners = carom_cluster_corners(mesh, cluster, i);
        corners = carom_corners_moved(&corners, carom_negate(view->from));
        limit = offer(&self->first, view, &corners, &cluster->triangles[i], limit);
    }
    return limit;
}

bool carom_ray_at_mesh(carom_caster *caster, const carom_placed *leaf, const carom_vec *start,
                       double limit, carom_impact *impact) {
    mesh_ray self;
    ray_space *view = &self.view;
    view->caster = caster;
    view->inverse = NULL;
    view->from = carom_sub(*start, leaf->position);
    view->delta = caster->delta;
    view->unit = 1;
    view->solid = false;
    view->mesh = leaf;
    carom_mat inverse;
    if (!carom_is_identity(&leaf->basis)) {
        inverse = carom_mat_inverse(&leaf->basis);
        view->inverse = &inverse;
        view->from = carom_mat_apply(&inverse, view->from);
        view->delta = carom_mat_apply(&inverse, view->delta);
        view->unit = 1 / carom_largest(carom_half_size(&leaf->basis));
    }
    self.mesh = &leaf->shape->mesh;
    self.aimed = false;
    self.first.fraction = INFINITY;
    carom_bounds box =
        carom_bounds_grown((carom_bounds){view->from, view->from}, CAROM_NOISE * view->unit);
    carom_tree_cast(leaf->shape->tree, &box, &view->delta, limit, cast_at_cluster, &self);
    if (self.first.fraction == INFINITY) return false;
    if (view->inverse) {
        // From the mesh's own corners again, so that a level floor stays exactly level.
        carom_mat corners = carom_mesh_corners(self.mesh, self.first.triangle);
        carom_placed near = carom_placed_from(leaf, *start);
        self.first.corners = carom_placed_corners(&near, &corners);
    }
    describe(&self.first, *start, caster->delta, impact);
    return true;
}

typedef struct {
    ray_space view;
    first_met first;
} terrain_ray;

static double cast_at_piece(void *context, const carom_convex *piece, double limit) {
    terrain_ray *self = context;
    return offer(&self->first, &self->view, &piece->axes, &piece->triangle, limit);
}

bool carom_ray_at_terrain(carom_caster *caster, const carom_placed *leaf, double limit,
                          carom_impact *impact) {
    terrain_ray self = {{caster, .delta = caster->delta, .unit = 1, .solid = true},
                        {.fraction = INFINITY}};
    aim(&self.view);
    carom_bounds start = {carom_splat(-CAROM_OVERLAP_DEPTH), carom_splat(CAROM_OVERLAP_DEPTH)};
    carom_terrain_pieces(leaf, CAROM_NO_INDEX,
                         &(carom_search){start, caster->delta, limit, false, NULL}, cast_at_piece,
                         &self);
    if (self.first.fraction == INFINITY) return false;
    describe(&self.first, CAROM_VEC_ZERO, caster->delta, impact);
    return true;
}
