// The convex hull of any points. They are snapped to a fine grid, on which the hull is exact. Then
// vertices that only rounding put on it are dropped, and coplanar triangles are merged into faces.
// No point ends up more than a few tolerances outside.
#include "math/hull.h"
#include "base/error.h"
#include "math/linear.h"
#include "math/polytope.h"
#include <float.h>

/// The least tolerance, in grid steps: about 1e-11 of the hull's size.
#define GRID_TOLERANCE 8
/// Merging lets a vertex lie this many tolerances off its face, whose plane is itself inexact.
#define FACE_SLACK 4

typedef struct {
    const carom_allocator *allocator;
    carom_points input;
    carom_vec *grid;  ///< The snapped points, with room for an apex.
    uint32_t *source; ///< For each of those, its index in the input.
    bool *doubtful;   ///< NULL until the exact hull is known.
    size_t count;
    double tolerance; ///< In grid steps.
    uint32_t seed[4]; ///< Points that span the rest.
    bool flat;        ///< The last point is an apex, added to make a pyramid of a polygon.
    carom_vec plane;  ///< The normal of that polygon, on the apex's side.
    carom_polytope polytope;
} builder;

static void snap_to_grid(builder *b, carom_bounds bounds) {
    carom_vec origin = carom_bounds_center(bounds);
    double reach = carom_largest(carom_bounds_size(bounds));
    double scale = 1; // A power of two, so that round numbers land on the grid exactly.
    while (reach * scale < CAROM_GRID_REACH / 2 && scale < 0x1p200) scale *= 2;
    double farthest = carom_most(carom_largest(bounds.min), carom_largest(bounds.max));
    b->tolerance = GRID_TOLERANCE + 2 * DBL_EPSILON * farthest * scale;
    for (uint32_t i = 0; i < b->count; i++) {
        carom_vec v = carom_scale(carom_sub(carom_points_at(b->input, i), origin), scale);
        b->grid[i] = (carom_vec){(double)(int64_t)v.x, (double)(int64_t)v.y, (double)(int64_t)v.z};
        b->source[i] = i;
    }
}

static carom_vec without(carom_vec v, const carom_vec *axes, int count) {
    for (int i = 0; i < count; i++) v = carom_add_scaled(v, axes[i], -carom_dot(v, axes[i]));
    return v;
}

/// The sure point farthest from the line, plane or point through `origin` along `axes`.
static uint32_t farthest(const builder *b, carom_vec origin, const carom_vec *axes, int count) {
    uint32_t found = 0;
    double most = -1;
    for (uint32_t i = 0; i < b->count; i++) {
        if (b->doubtful && b->doubtful[i]) continue;
        carom_vec away = without(carom_sub(b->grid[i], origin), axes, count);
        if (carom_dot(away, away) <= most) continue;
        most = carom_dot(away, away);
        found = i;
    }
    return found;
}

/// Returns how many dimensions the sure points span, and fills that many `axes` and one more
/// `seed`.
static int span(const builder *b, uint32_t seed[4], carom_vec axes[3]) {
    seed[0] = farthest(b, b->grid[farthest(b, CAROM_VEC_ZERO, axes, 0)], axes, 0);
    carom_vec origin = b->grid[seed[0]];
    for (int found = 0; found < 3; found++) {
        seed[found + 1] = farthest(b, origin, axes, found);
        carom_vec away = without(carom_sub(b->grid[seed[found + 1]], origin), axes, found);
        if (carom_length(away) <= b->tolerance) return found;
        // Again, because a small remainder of a long vector is not quite square to the axes.
        axes[found] = carom_normalized(without(away, axes, found));
    }
    return 3;
}

/// Presses flat points onto the nearest plane of the grid, and adds an apex above it.
static void raise_pyramid(builder *b, carom_vec normal) {
    carom_vec size = carom_vec_abs(normal);
    carom_vec up = {0, 0, 1};
    if (size.y >= size.z) up = (carom_vec){0, 1, 0};
    if (size.x >= size.y && size.x >= size.z) up = (carom_vec){1, 0, 0};
    for (size_t i = 0; i < b->count; i++) b->grid[i] = without(b->grid[i], &up, 1);
    b->seed[3] = (uint32_t)b->count;
    b->source[b->count] = CAROM_POLYTOPE_NONE;
    b->grid[b->count++] = carom_scale(up, CAROM_GRID_REACH);
    b->flat = true;
    b->plane = carom_normalized(carom_dot(normal, up) < 0 ? carom_negate(normal) : normal);
}

static bool grow_polytope(builder *b) {
    carom_polytope_free(&b->polytope);
    b->polytope = (carom_polytope){.allocator = b->allocator,
                                   .points = b->grid,
                                   .point_count = b->count,
                                   .doubtful = b->doubtful,
                                   .tolerance = b->tolerance};
    return carom_polytope_build(&b->polytope, b->seed);
}

/// Drops the points that are not vertices of the polytope, keeping the order of the rest.
static void keep_vertices(builder *b) {
    carom_polytope *polytope = &b->polytope;
    uint32_t *renamed = polytope->next; // Its lists are all empty by now.
    CAROM_ASSERT(renamed);
    for (size_t i = 0; i < b->count; i++) renamed[i] = 0;
    for (size_t i = 0; i < polytope->facets.count; i++)
        for (int k = 0; k < 3 && !polytope->facets.items[i].removed; k++)
            renamed[polytope->facets.items[i].corners[k]] = 1;
    uint32_t kept = 0;
    for (size_t i = 0; i < b->count; i++) {
        if (!renamed[i]) continue;
        b->grid[kept] = b->grid[i];
        b->source[kept] = b->source[i];
        renamed[i] = kept++;
    }
    b->count = kept;
    for (size_t i = 0; i < polytope->facets.count; i++)
        for (int k = 0; k < 3 && !polytope->facets.items[i].removed; k++)
            polytope->facets.items[i].corners[k] = renamed[polytope->facets.items[i].corners[k]];
}

/// Doubts each vertex that does not stand clear of all its neighbours along its mean normal.
static bool mark_doubtful(builder *b, bool *any) {
    carom_vec *outward = carom_allocate(b->allocator, b->count, sizeof *outward);
    b->doubtful = outward ? carom_allocate(b->allocator, b->count, sizeof *b->doubtful) : NULL;
    const carom_facet *facets = b->polytope.facets.items;
    size_t count = b->doubtful ? b->polytope.facets.count : 0;
    for (size_t i = 0; i < count; i++)
        for (int k = 0; k < 3 && !facets[i].removed; k++)
            outward[facets[i].corners[k]] =
                carom_add(outward[facets[i].corners[k]], facets[i].normal);
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < 3 && !facets[i].removed; k++) {
            uint32_t vertex = facets[i].corners[k];
            carom_vec rise = carom_sub(b->grid[vertex], b->grid[facets[i].corners[(k + 1) % 3]]);
            if (carom_dot(rise, carom_normalized(outward[vertex])) <= b->tolerance)
                *any = b->doubtful[vertex] = true;
        }
    }
    carom_free(b->allocator, outward);
    return b->doubtful != NULL;
}

/// Builds the polytope again from its clear corners, and those other vertices that it then needs.
static bool drop_needless_vertices(builder *b) {
    bool any = false;
    if (!mark_doubtful(b, &any)) return false;
    if (!any) return true;
    carom_vec axes[3];
    if (span(b, b->seed, axes) < 3) {
        bool *doubtful = b->doubtful;
        b->doubtful = NULL;
        bool solid = span(b, b->seed, axes) == 3;
        b->doubtful = doubtful;
        if (!solid) return true;
    }
    if (!grow_polytope(b)) return false;
    keep_vertices(b);
    return true;
}

/// Along the normal, and twice the area long. It comes from the input, which is finer than the
/// grid.
static carom_vec area_of(const carom_hull *hull, const uint32_t corners[3]) {
    carom_vec origin = hull->vertices[corners[0]];
    return carom_cross(carom_sub(hull->vertices[corners[1]], origin),
                       carom_sub(hull->vertices[corners[2]], origin));
}

/// The direction of `area`, unless cancellation in a sliver has taken it away from `on_grid`.
static carom_vec finer_normal(carom_vec area, carom_vec on_grid) {
    carom_vec normal = carom_direction(area);
    return carom_distance(normal, on_grid) < GRID_TOLERANCE / CAROM_GRID_REACH ? normal : on_grid;
}

static bool lies_in_face(const builder *b, const carom_facet *facet, const carom_facet *face) {
    for (int k = 0; k < 3; k++) {
        carom_vec offset = carom_sub(b->grid[facet->corners[k]], b->grid[face->corners[0]]);
        if (fabs(carom_dot(offset, face->normal)) > FACE_SLACK * b->tolerance) return false;
    }
    return carom_dot(facet->normal, face->normal) > 0.5;
}

/// Removes the facets of the face that holds `first`, and returns its normal.
static carom_vec take_face(builder *b, const carom_hull *hull, uint32_t first, uint32_t *stack) {
    carom_facet *facets = b->polytope.facets.items;
    carom_vec area = CAROM_VEC_ZERO;
    size_t depth = 0;
    stack[depth++] = first;
    facets[first].removed = true;
    while (depth > 0) {
        const carom_facet *facet = &facets[stack[--depth]];
        area = carom_add(area, area_of(hull, facet->corners));
        for (int k = 0; k < 3; k++) {
            carom_facet *other = &facets[facet->neighbours[k]];
            if (other->removed || !lies_in_face(b, other, &facets[first])) continue;
            other->removed = true;
            stack[depth++] = facet->neighbours[k];
        }
    }
    return finer_normal(area, facets[first].normal);
}

/// Large triangles start faces first, because their planes are the best known.
static bool merge_faces(builder *b, carom_hull *hull) {
    const carom_facet *facets = b->polytope.facets.items;
    uint32_t *stack = carom_allocate(b->allocator, hull->triangle_count, sizeof *stack);
    if (!stack) return false;
    double wanted = INFINITY;
    for (bool any_left = true; any_left;) {
        any_left = false;
        double largest_left = 0;
        for (uint32_t i = 0; i < b->polytope.facets.count; i++) {
            if (facets[i].removed) continue;
            double area = carom_largest(area_of(hull, facets[i].corners));
            if (area >= wanted) {
                hull->normals[hull->face_count++] = take_face(b, hull, i, stack);
            } else {
                any_left = true;
                largest_left = carom_most(largest_left, area);
            }
        }
        wanted = largest_left / 2;
    }
    carom_free(b->allocator, stack);
    return true;
}

static void add_triangle(carom_hull *hull, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = &hull->triangles[3 * hull->triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

static bool write_vertices(const builder *b, const uint32_t *sources, size_t count,
                           carom_hull *hull) {
    size_t triangles = count < 3 ? 0 : 2 * count - 4;
    hull->vertices = carom_allocate(b->allocator, count, sizeof *hull->vertices);
    hull->triangles = carom_allocate(b->allocator, 3 * triangles, sizeof *hull->triangles);
    hull->normals = carom_allocate(b->allocator, triangles, sizeof *hull->normals);
    if (!hull->vertices || !hull->triangles || !hull->normals) return false;
    for (size_t i = 0; i < count; i++) hull->vertices[i] = carom_points_at(b->input, sources[i]);
    hull->vertex_count = count;
    return true;
}

static bool write_solid(builder *b, carom_hull *hull) {
    if (!write_vertices(b, b->source, b->count, hull)) return false;
    for (size_t i = 0; i < b->polytope.facets.count; i++) {
        const carom_facet *facet = &b->polytope.facets.items[i];
        if (!facet->removed)
            add_triangle(hull, facet->corners[0], facet->corners[1], facet->corners[2]);
    }
    return merge_faces(b, hull);
}

/// Writes the rim of the pyramid's base, in order, with a fan of triangles on each side.
static bool write_polygon(builder *b, carom_hull *hull) {
    uint32_t *following = b->polytope.next; // The polytope is done with both arrays.
    uint32_t *rim = b->polytope.starting;
    uint32_t vertex = 0;
    size_t count = 0;
    for (size_t i = 0; i < b->polytope.facets.count; i++) {
        const carom_facet *facet = &b->polytope.facets.items[i];
        for (int k = 0; k < 3 && !facet->removed; k++) {
            if (facet->corners[k] != b->count - 1) continue;
            vertex = facet->corners[(k + 1) % 3];
            following[vertex] = facet->corners[(k + 2) % 3];
            count++;
        }
    }
    for (size_t i = 0; i < count; i++, vertex = following[vertex]) rim[i] = b->source[vertex];
    if (!write_vertices(b, rim, count, hull)) return false;
    carom_vec area = CAROM_VEC_ZERO;
    for (uint32_t i = 2; i < count; i++) {
        add_triangle(hull, 0, i - 1, i);
        area = carom_add(area, area_of(hull, (uint32_t[]){0, i - 1, i}));
    }
    for (uint32_t i = 2; i < count; i++) add_triangle(hull, 0, i, i - 1);
    hull->normals[0] = finer_normal(area, b->plane);
    hull->normals[1] = carom_negate(hull->normals[0]);
    hull->face_count = 2;
    return true;
}

static bool build(builder *b, carom_bounds bounds, carom_hull *hull) {
    b->grid = carom_allocate(b->allocator, b->count + 1, sizeof *b->grid);
    b->source = carom_allocate(b->allocator, b->count + 1, sizeof *b->source);
    if (!b->grid || !b->source) return false;
    snap_to_grid(b, bounds);
    carom_vec axes[3];
    int dimensions = span(b, b->seed, axes);
    if (dimensions < 2) return write_vertices(b, b->seed, (size_t)dimensions + 1, hull);
    if (dimensions == 2) raise_pyramid(b, carom_cross(axes[0], axes[1]));
    if (!grow_polytope(b)) return false;
    keep_vertices(b);
    if (!drop_needless_vertices(b)) return false;
    return b->flat ? write_polygon(b, hull) : write_solid(b, hull);
}

carom_status carom_hull_build(const carom_allocator *allocator, carom_points points,
                              carom_hull *hull, carom_error *error) {
    carom_bounds bounds;
    CAROM_TRY(carom_check_number((double)points.count, 0, INT32_MAX / 2.0, "the number of points",
                                 error));
    CAROM_TRY(carom_bounds_of(points, &bounds, error));
    builder b = {.allocator = allocator, .input = points, .count = points.count};
    carom_hull made = {0};
    bool built = build(&b, bounds, &made) && carom_hull_measure(allocator, &made);
    carom_polytope_free(&b.polytope);
    carom_free(allocator, b.grid);
    carom_free(allocator, b.source);
    carom_free(allocator, b.doubtful);
    if (!built) {
        carom_hull_free(allocator, &made);
        return CAROM_FAIL_MEMORY(error);
    }
    *hull = made;
    return CAROM_OK;
}

void carom_hull_free(const carom_allocator *allocator, carom_hull *hull) {
    carom_free(allocator, hull->vertices);
    carom_free(allocator, hull->triangles);
    carom_free(allocator, hull->normals);
    carom_support_map_free(allocator, &hull->vertex_map);
    carom_support_map_free(allocator, &hull->face_map);
    carom_support_map_free(allocator, &hull->plane_map);
    *hull = (carom_hull){0};
}
