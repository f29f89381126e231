// Making a mesh: its vertices and triangles as given, and the clusters that searches read.
#include "base/hash.h"
#include "shape/kinds/cluster.h"
#include "shape/kinds/volume.h"

static carom_status copy_vertices(carom_shape *made, carom_points vertices, carom_error *error) {
    carom_vec *copy = carom_allocate(&made->allocator, vertices.count, sizeof *copy);
    if (!copy) return CAROM_FAIL_MEMORY(error);
    carom_shape_info *info = &made->info;
    info->vertices = made->mesh.vertices = copy;
    info->vertex_count = vertices.count;
    carom_bounds box = {carom_splat(INFINITY), carom_splat(-INFINITY)};
    for (size_t i = 0; i < vertices.count; i++) {
        carom_vec v = copy[i] = carom_points_at(vertices, i);
        if (!carom_in_range(v)) {
            carom_line field = carom_format("vertices[%zu]", i + 1);
            CAROM_TRY(carom_check_vec(v, CAROM_MAX_COORDINATE, field.text, error));
        }
        carom_vec rounded = {(float)v.x, (float)v.y, (float)v.z};
        made->mesh.rounding = carom_most(made->mesh.rounding, carom_largest(carom_sub(rounded, v)));
        box = carom_bounds_union(box, (carom_bounds){v, v});
        info->hash = carom_hash_word(info->hash, carom_hash_vec(0, v));
    }
    carom_vec center = carom_bounds_center(box);
    double furthest = 0;
    for (size_t i = 0; i < vertices.count; i++)
        furthest = carom_most(furthest, carom_square(carom_sub(copy[i], center)));
    made->mesh.largest = carom_most(carom_largest(box.min), carom_largest(box.max));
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

static carom_status copy_materials(carom_shape *made, carom_mesh_materials given,
                                   carom_error *error) {
    if (given.count == 0) return CAROM_OK;
    if (!given.names || !given.of_triangle)
        return CAROM_FAIL(error, CAROM_INVALID, "materials.%s is NULL",
                          given.names ? "of_triangle" : "names");
    const carom_allocator *allocator = &made->allocator;
    carom_mesh *mesh = &made->mesh;
    size_t total = 0;
    for (size_t i = 0; i < given.count; i++) total += carom_name_size(given.names[i]);
    char *next = made->names = carom_allocate(allocator, total, 1);
    mesh->materials = carom_allocate(allocator, given.count, sizeof *mesh->materials);
    mesh->material_of = carom_allocate(allocator, made->info.triangle_count, sizeof(uint32_t));
    if (!next || !mesh->materials || !mesh->material_of) return CAROM_FAIL_MEMORY(error);
    for (size_t i = 0; i < given.count; i++)
        mesh->materials[i] = carom_name_copy(&next, given.names[i]);
    for (size_t i = 0; i < made->info.triangle_count; i++) {
        uint32_t index = mesh->material_of[i] = given.of_triangle[i];
        if (index >= given.count && index != CAROM_NO_INDEX)
            return CAROM_FAIL(error, CAROM_INVALID,
                              "triangle %zu names material %zu, counting from 1; there are only "
                              "%zu materials",
                              i + 1, (size_t)index + 1, given.count);
    }
    made->info.materials = (carom_mesh_materials){mesh->materials, given.count, mesh->material_of};
    return CAROM_OK;
}

carom_status carom_shape_mesh(const carom_allocator *allocator, carom_points vertices,
                              const uint32_t *triangles, size_t triangle_count, carom_shape **shape,
                              carom_error *error) {
    return carom_shape_mesh_with_materials(allocator, vertices, triangles, triangle_count,
                                           (carom_mesh_materials){0}, shape, error);
}

carom_status carom_shape_mesh_with_materials(const carom_allocator *allocator,
                                             carom_points vertices, const uint32_t *triangles,
                                             size_t triangle_count, carom_mesh_materials materials,
                                             carom_shape **shape, carom_error *error) {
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
    if (status == CAROM_OK) status = copy_materials(made, materials, error);
    if (status == CAROM_OK) status = carom_clusters_build(made, error);
    if (status == CAROM_OK) status = carom_volume_build(made, error);
    return carom_shape_finish(made, status, shape);
}
