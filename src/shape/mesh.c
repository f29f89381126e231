// Making a mesh: its vertices and triangles as they were given, and a tree of those with area.
#include "shape/mesh.h"
#include "base/hash.h"
#include "shape/core.h"
#include <stdio.h>

static carom_status copy_vertices(carom_shape *made, carom_points vertices, carom_error *error) {
    carom_vec *copy = carom_allocate(&made->allocator, vertices.count, sizeof *copy);
    if (!copy) return CAROM_FAIL_MEMORY(error);
    carom_shape_info *info = &made->info;
    info->vertices = made->mesh.vertices = copy;
    info->vertex_count = vertices.count;
    carom_bounds box = {carom_splat(INFINITY), carom_splat(-INFINITY)};
    for (size_t i = 0; i < vertices.count; i++) {
        carom_vec v = copy[i] = carom_points_at(vertices, i);
        if (isnan(v.x + v.y + v.z) || carom_largest(v) > CAROM_MAX_COORDINATE) {
            char field[48];
            (void)snprintf(field, sizeof field, "vertices[%zu]", i + 1);
            CAROM_TRY(carom_check_vec(v, CAROM_MAX_COORDINATE, field, error));
        }
        box = carom_bounds_union(box, (carom_bounds){v, v});
        info->hash = carom_hash_word(info->hash, carom_hash_vec(0, v));
    }
    carom_vec center = carom_bounds_center(box);
    double furthest = 0;
    for (size_t i = 0; i < vertices.count; i++)
        furthest = carom_most(furthest, carom_square(carom_sub(copy[i], center)));
    info->bounds = box;
    info->sphere = (carom_sphere){center, sqrt(furthest)};
    return CAROM_OK;
}

static carom_status copy_triangles(carom_shape *made, const uint32_t *triangles, size_t count,
                                   carom_error *error) {
    uint32_t *copy = carom_allocate(&made->allocator, 3 * count, sizeof *copy);
    if (!copy) return CAROM_FAIL_MEMORY(error);
    carom_shape_info *info = &made->info;
    info->triangles = made->mesh.triangles = copy;
    info->triangle_count = count;
    for (size_t i = 0; i < 3 * count; i++) {
        if (triangles[i] >= info->vertex_count)
            return CAROM_FAIL(error, CAROM_INVALID,
                              "triangle %zu names vertex %zu, counting from 1; there are only %zu "
                              "vertices",
                              i / 3 + 1, (size_t)triangles[i] + 1, info->vertex_count);
        copy[i] = triangles[i];
    }
    for (const uint32_t *t = copy; t < copy + 3 * count; t += 3)
        info->hash =
            carom_hash_word(info->hash, carom_hash_word(t[0], (uint64_t)t[1] << 32 | t[2]));
    return CAROM_OK;
}

static carom_status pack(carom_shape *made, carom_error *error) {
    carom_mesh *mesh = &made->mesh;
    for (size_t i = 0; i < made->info.vertex_count; i++) {
        carom_vec v = mesh->vertices[i];
        if ((float)v.x != v.x || (float)v.y != v.y || (float)v.z != v.z) return CAROM_OK;
    }
    mesh->packed =
        carom_allocate(&made->allocator, made->info.triangle_count, sizeof *mesh->packed);
    if (!mesh->packed) return CAROM_FAIL_MEMORY(error);
    for (size_t i = 0; i < made->info.triangle_count; i++) {
        for (size_t j = 0; j < 3; j++) {
            carom_vec v = mesh->vertices[mesh->triangles[3 * i + j]];
            float *corner = &mesh->packed[i][3 * j];
            corner[0] = (float)v.x;
            corner[1] = (float)v.y;
            corner[2] = (float)v.z;
        }
    }
    return CAROM_OK;
}

/// Whether the triangle is wider than the rounding of its own coordinates.
static bool has_area(const carom_mesh *mesh, uint32_t triangle) {
    carom_mat corners = carom_mesh_corners(mesh, triangle);
    carom_vec u = carom_sub(corners.y, corners.x);
    carom_vec v = carom_sub(corners.z, corners.x);
    double length = carom_most(carom_largest(u), carom_largest(v));
    double rounding = CAROM_ROUNDING * (carom_largest(corners.x) + length);
    return carom_largest(carom_cross(u, v)) > carom_most(rounding * length, sqrt(DBL_MIN));
}

static carom_bounds triangle_bounds(const void *context, uint32_t item) {
    const carom_mesh *mesh = context;
    carom_mat corners = carom_mesh_corners(mesh, carom_mesh_triangle(mesh, item));
    return carom_triangle_bounds(&corners);
}

static carom_status build_tree(carom_shape *made, carom_error *error) {
    carom_mesh *mesh = &made->mesh;
    uint32_t count = (uint32_t)made->info.triangle_count;
    uint32_t kept = 0;
    while (kept < count && has_area(mesh, kept)) kept++;
    if (kept < count) {
        mesh->kept = carom_allocate(&made->allocator, count, sizeof *mesh->kept);
        if (!mesh->kept) return CAROM_FAIL_MEMORY(error);
        kept = 0;
        for (uint32_t triangle = 0; triangle < count; triangle++)
            if (has_area(mesh, triangle)) mesh->kept[kept++] = triangle;
    }
    if (kept == 0)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "none of the %u triangles has any area; a mesh needs at least 1 that has",
                          count);
    made->tree = carom_tree_build(&made->allocator, kept, triangle_bounds, mesh);
    return made->tree ? CAROM_OK : CAROM_FAIL_MEMORY(error);
}

carom_status carom_shape_mesh(const carom_allocator *allocator, carom_points vertices,
                              const uint32_t *triangles, size_t triangle_count, carom_shape **shape,
                              carom_error *error) {
    CAROM_TRY(carom_check_number((double)triangle_count, 1, CAROM_MAX_TRIANGLES,
                                 "the number of triangles", error));
    CAROM_TRY(carom_check_number((double)vertices.count, 3, 3.0 * CAROM_MAX_TRIANGLES,
                                 "the number of vertices", error));
    if (!vertices.data || !triangles)
        return CAROM_FAIL(error, CAROM_INVALID, "%s is NULL", triangles ? "vertices" : "triangles");
    carom_shape *made = carom_shape_begin(allocator, CAROM_SHAPE_MESH);
    if (!made) return CAROM_FAIL_MEMORY(error);
    carom_status status = copy_vertices(made, vertices, error);
    if (status == CAROM_OK) status = copy_triangles(made, triangles, triangle_count, error);
    if (status == CAROM_OK) status = pack(made, error);
    if (status == CAROM_OK) status = build_tree(made, error);
    return carom_shape_finish(made, status, shape);
}
