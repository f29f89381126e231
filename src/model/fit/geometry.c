#include "model/fit/geometry.h"
#include "model/fit/axis_search.h"

bool carom_geometry_gather(const carom_vec *vertices, uint32_t *numbers, uint32_t *last,
                           carom_geometry *geometry) {
    uint32_t *corners = geometry->corners.items, before = *last;
    for (size_t i = 0; i < geometry->corners.count; i++)
        if (numbers[corners[i]] <= before) numbers[corners[i]] = ++*last;
    geometry->vertex_count = *last - before;
    geometry->vertices = carom_allocate(NULL, geometry->vertex_count, sizeof *vertices);
    for (size_t i = 0; geometry->vertices && i < geometry->corners.count; i++) {
        uint32_t index = numbers[corners[i]] - before - 1;
        geometry->vertices[index] = vertices[corners[i]];
        corners[i] = index;
    }
    return geometry->vertices != NULL;
}

void carom_geometry_free(carom_geometry *geometry) {
    carom_free(NULL, geometry->vertices);
    CAROM_RELEASE(NULL, &geometry->corners);
    CAROM_RELEASE(NULL, &geometry->materials);
}

static const char *shared_material(const carom_indices *materials,
                                   const carom_material_names *names) {
    for (size_t i = 1; i < materials->count; i++)
        if (materials->items[i] != materials->items[0]) return NULL;
    return materials->count > 0 && materials->items[0] < names->count
               ? names->items[materials->items[0]]
               : NULL;
}

static carom_status fit(const carom_geometry *geometry, carom_mesh_materials materials,
                        carom_volume volume, carom_part *part, carom_error *error) {
    carom_points points = carom_points_from(geometry->vertices, geometry->vertex_count);
    *part = (carom_part){.rotation = CAROM_QUAT_IDENTITY};
    switch (volume) {
    case CAROM_VOLUME_AABB: {
        carom_bounds bounds;
        CAROM_TRY(carom_bounds_of(points, &bounds, error));
        return carom_shape_aabb(NULL, bounds, &part->shape, error);
    }
    case CAROM_VOLUME_BOX: return carom_fit_box(geometry->vertices, points.count, part, error);
    case CAROM_VOLUME_SPHERE: {
        carom_sphere sphere;
        CAROM_TRY(carom_sphere_of(points, &sphere, error));
        part->position = sphere.center;
        return carom_shape_sphere(NULL, sphere.radius, &part->shape, error);
    }
    case CAROM_VOLUME_CAPSULE:
        return carom_fit_capsule(geometry->vertices, points.count, part, error);
    case CAROM_VOLUME_HULL: return carom_shape_hull(NULL, points, &part->shape, error);
    default:
        return carom_shape_mesh_with_materials(NULL, points, geometry->corners.items,
                                               geometry->corners.count / 3, materials, &part->shape,
                                               error);
    }
}

carom_status carom_geometry_fit(const carom_geometry *geometry, const carom_material_names *names,
                                carom_volume volume, carom_part *part, carom_error *error) {
    carom_mesh_materials materials = {0};
    if (geometry->materials.count > 0)
        materials = (carom_mesh_materials){(const char *const *)names->items, names->count,
                                           geometry->materials.items};
    CAROM_TRY(fit(geometry, materials, volume, part, error));
    part->material = shared_material(&geometry->materials, names);
    return CAROM_OK;
}
