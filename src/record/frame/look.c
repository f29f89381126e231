#include "record/look.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"

static uint64_t hash_look(const carom_look *look) {
    uint64_t hash = carom_hash_word(look->vertex_count, look->triangle_count);
    for (size_t i = 0; i < look->vertex_count; i++) hash = carom_hash_vec(hash, look->vertices[i]);
    for (size_t i = 0; i < look->triangle_count * 3; i++)
        hash = carom_hash_word(hash, look->triangles[i]);
    for (size_t i = 0; look->colors && i < look->triangle_count; i++)
        hash = carom_hash_word(hash, carom_rgba_word(look->colors[i]));
    return hash;
}

carom_status carom_look_create(carom_points vertices, const uint32_t *triangles,
                               const carom_rgba *colors, size_t triangle_count, carom_look **look,
                               carom_error *error) {
    carom_bounds bounds = {0};
    if (vertices.count > 0) CAROM_TRY(carom_bounds_of(vertices, &bounds, error));
    for (size_t i = 0; i < triangle_count * 3; i++)
        if (triangles[i] >= vertices.count)
            return CAROM_FAIL(error, CAROM_INVALID, "triangle %zu names a vertex that is not there",
                              i / 3 + 1);

    size_t color_count = colors ? triangle_count : 0;
    carom_look *made =
        carom_allocate(NULL, 1,
                       sizeof *made + vertices.count * sizeof(carom_vec) +
                           triangle_count * 3 * sizeof *triangles + color_count * sizeof *colors);
    if (!made) return CAROM_FAIL_MEMORY(error);
    *made = (carom_look){(carom_vec *)(made + 1), .vertex_count = vertices.count,
                         .triangle_count = triangle_count, .bounds = bounds, .references = 1};
    made->triangles = (uint32_t *)(made->vertices + vertices.count);
    if (colors) made->colors = (carom_rgba *)(made->triangles + triangle_count * 3);
    for (size_t i = 0; i < vertices.count; i++) made->vertices[i] = carom_points_at(vertices, i);
    for (size_t i = 0; i < triangle_count * 3; i++) made->triangles[i] = triangles[i];
    if (colors) memcpy(made->colors, colors, triangle_count * sizeof *colors);
    made->hash = hash_look(made);
    *look = made;
    return CAROM_OK;
}

carom_look *carom_look_retain(carom_look *look) {
    if (look) look->references++;
    return look;
}

void carom_look_release(carom_look *look) {
    if (look && --look->references == 0) carom_free(NULL, look);
}
