#include "model/fit/geometry.h"
#include "base/error.h"
#include "base/memory.h"
#include "model/fit/fit.h"

bool carom_geometry_gather(const carom_vec *vertices, uint32_t *triangles, size_t triangle_count,
                           uint32_t *spare, carom_geometry *geometry) {
    uint32_t used = 0;
    for (size_t i = 0; i < 3 * triangle_count; i++)
        if (spare[triangles[i]] == 0) spare[triangles[i]] = ++used;
    uint32_t *origins = carom_allocate(NULL, used, sizeof *origins);
    *geometry = (carom_geometry){carom_allocate(NULL, used, sizeof *vertices), triangles, used,
                                 triangle_count};
    bool room = origins && geometry->vertices;
    for (size_t i = 0; room && i < 3 * triangle_count; i++) {
        uint32_t index = spare[triangles[i]] - 1;
        origins[index] = triangles[i];
        triangles[i] = index;
    }
    for (size_t i = 0; room && i < used; i++) {
        geometry->vertices[i] = vertices[origins[i]];
        spare[origins[i]] = 0;
    }
    carom_free(NULL, origins);
    return room;
}

void carom_geometry_free(carom_geometry *geometry) {
    carom_free(NULL, geometry->vertices);
    carom_free(NULL, geometry->triangles);
    *geometry = (carom_geometry){0};
}

carom_status carom_geometry_fit(const carom_geometry *geometry, carom_volume volume,
                                carom_part *part, carom_error *error) {
    carom_points points = carom_points_from(geometry->vertices, geometry->vertex_count);
    *part = (carom_part){.rotation = CAROM_QUAT_IDENTITY};
    switch (volume) {
    case CAROM_VOLUME_AABB: {
        carom_bounds bounds;
        CAROM_TRY(carom_bounds_of(points, &bounds, error));
        return carom_shape_aabb(NULL, bounds, &part->shape, error);
    }
    case CAROM_VOLUME_BOX: {
        carom_fitted_box fitted;
        if (!carom_fit_box(geometry->vertices, points.count, &fitted))
            return CAROM_FAIL_MEMORY(error);
        *part = (carom_part){.position = fitted.position, .rotation = fitted.rotation};
        return carom_shape_box(NULL, fitted.box, &part->shape, error);
    }
    case CAROM_VOLUME_SPHERE: {
        carom_sphere sphere;
        CAROM_TRY(carom_sphere_of(points, &sphere, error));
        part->position = sphere.center;
        return carom_shape_sphere(NULL, sphere.radius, &part->shape, error);
    }
    case CAROM_VOLUME_CAPSULE: {
        carom_fitted_capsule fitted;
        if (!carom_fit_capsule(geometry->vertices, points.count, &fitted))
            return CAROM_FAIL_MEMORY(error);
        *part = (carom_part){.position = fitted.position, .rotation = fitted.rotation};
        return carom_shape_capsule(NULL, fitted.radius, fitted.height, &part->shape, error);
    }
    case CAROM_VOLUME_HULL: return carom_shape_hull(NULL, points, &part->shape, error);
    default:
        return carom_shape_mesh(NULL, points, geometry->triangles, geometry->triangle_count,
                                &part->shape, error);
    }
}
