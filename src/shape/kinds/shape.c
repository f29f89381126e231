// The life of a shape, and the constructors of the convex kinds.
#include "base/aligned.h"
#include "base/hash.h"
#include "shape/kinds/layout.h"

enum { MOST_SIDES = 1024 };

carom_shape *carom_shape_begin(const carom_allocator *allocator, carom_shape_kind kind) {
    carom_shape *shape = carom_allocate(allocator, 1, sizeof *shape);
    if (!shape) return NULL;
    shape->allocator = carom_allocator_or_default(allocator);
    atomic_init(&shape->references, 1);
    shape->info.kind = kind;
    shape->info.surface = kind == CAROM_SHAPE_MESH || kind == CAROM_SHAPE_HEIGHTFIELD;
    shape->info.convex = !shape->info.surface && kind != CAROM_SHAPE_COMPOUND;
    shape->info.round = kind == CAROM_SHAPE_SPHERE || kind == CAROM_SHAPE_CAPSULE;
    shape->info.hash = carom_hash_word(0, kind);
    return shape;
}

carom_status carom_shape_finish(carom_shape *made, carom_status status, carom_shape **shape) {
    if (status == CAROM_OK)
        *shape = made;
    else
        carom_shape_release(made);
    return status;
}

carom_shape *carom_shape_retain(carom_shape *shape) {
    if (shape) atomic_fetch_add_explicit(&shape->references, 1, memory_order_relaxed);
    return shape;
}

static bool drop_last_reference(carom_shape *shape) {
    return atomic_fetch_sub_explicit(&shape->references, 1, memory_order_acq_rel) == 1;
}

static void destroy(carom_shape *shape) {
    carom_allocator allocator = shape->allocator;
    carom_tree_destroy(shape->tree);
    carom_tree_destroy(shape->mesh.volume.tree);
    carom_hull_free(&allocator, &shape->hull);
    carom_aligned_free(&allocator, shape->mesh.clusters);
    void *blocks[] = {shape->mesh.vertices,
                      shape->mesh.triangles,
                      shape->mesh.volume.shells,
                      shape->mesh.volume.shell_of,
                      shape->field.heights,
                      shape->field.xs,
                      shape->field.zs,
                      shape->compound.parts,
                      shape->compound.bases,
                      shape->compound.faces,
                      shape->names,
                      shape->mesh.materials,
                      shape->mesh.material_of,
                      shape->compound.terrains,
                      shape};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) carom_free(&allocator, blocks[i]);
}

void carom_shape_release(carom_shape *shape) {
    if (!shape || !drop_last_reference(shape)) return;
    for (size_t i = 0; i < shape->info.part_count; i++) {
        carom_shape *part = shape->compound.parts[i].shape; // Never itself a compound.
        if (drop_last_reference(part)) destroy(part);
    }
    destroy(shape);
}

const carom_shape_info *carom_shape_describe(const carom_shape *shape) {
    return &shape->info;
}

const char *carom_shape_material(const carom_shape *shape, uint32_t part, uint32_t triangle) {
    const carom_part *within = part < shape->info.part_count ? &shape->info.parts[part] : NULL;
    const carom_shape_info *info = within ? &within->shape->info : &shape->info;
    const carom_mesh_materials *materials = &info->materials;
    if (materials->count > 0 && triangle < info->triangle_count) {
        uint32_t index = materials->of_triangle[triangle];
        if (index != CAROM_NO_INDEX && materials->names[index]) return materials->names[index];
    }
    return within ? within->material : NULL;
}

const char *carom_shape_material_facing(const carom_shape *shape, uint32_t part, uint32_t triangle,
                                        const carom_transform *transform, carom_vec normal) {
    const carom_part *within = part < shape->info.part_count ? &shape->info.parts[part] : NULL;
    if (!within || within->face_count == 0) return carom_shape_material(shape, part, triangle);
    carom_mat placed = carom_mat_from(transform->rotation, transform->scale);
    carom_vec local = carom_mat_apply_transposed(&shape->compound.bases[part],
                                                 carom_mat_apply_transposed(&placed, normal));
    const carom_face *nearest = within->faces;
    for (const carom_face *face = nearest; face < within->faces + within->face_count; face++)
        if (carom_dot(face->normal, local) > carom_dot(nearest->normal, local)) nearest = face;
    return nearest->material ? nearest->material : within->material;
}

size_t carom_name_size(const char *name) {
    return name ? strlen(name) + 1 : 0;
}

const char *carom_name_copy(char **room, const char *name) {
    if (!name) return NULL;
    size_t size = carom_name_size(name);
    const char *copy = memcpy(*room, name, size);
    *room += size;
    return copy;
}

carom_sphere carom_sphere_round(carom_bounds box) {
    return (carom_sphere){carom_bounds_center(box), carom_length(carom_bounds_size(box)) / 2};
}

static carom_status make_box(const carom_allocator *allocator, carom_shape_kind kind,
                             carom_bounds box, carom_shape **shape, carom_error *error) {
    CAROM_TRY(carom_check_vec(box.min, CAROM_MAX_COORDINATE, "min", error));
    CAROM_TRY(carom_check_vec(box.max, CAROM_MAX_COORDINATE, "max", error));
    carom_vec size = carom_bounds_size(box);
    CAROM_TRY(carom_check_number(size.x, 0, CAROM_MAX_COORDINATE, "size.x", error));
    CAROM_TRY(carom_check_number(size.y, 0, CAROM_MAX_COORDINATE, "size.y", error));
    CAROM_TRY(carom_check_number(size.z, 0, CAROM_MAX_COORDINATE, "size.z", error));
    carom_shape *made = carom_shape_begin(allocator, kind);
    if (!made) return CAROM_FAIL_MEMORY(error);
    made->info.bounds = box;
    made->info.sphere = carom_sphere_round(box);
    made->info.hash = carom_hash_vec(carom_hash_vec(made->info.hash, box.min), box.max);
    *shape = made;
    return CAROM_OK;
}

carom_status carom_shape_box(const carom_allocator *allocator, carom_bounds box,
                             carom_shape **shape, carom_error *error) {
    return make_box(allocator, CAROM_SHAPE_BOX, box, shape, error);
}

carom_status carom_shape_aabb(const carom_allocator *allocator, carom_bounds box,
                              carom_shape **shape, carom_error *error) {
    return make_box(allocator, CAROM_SHAPE_AABB, box, shape, error);
}

static carom_status make_round(const carom_allocator *allocator, carom_shape_kind kind,
                               double radius, double height, carom_shape **shape,
                               carom_error *error) {
    carom_shape *made = carom_shape_begin(allocator, kind);
    if (!made) return CAROM_FAIL_MEMORY(error);
    carom_vec half = {radius, height / 2, radius};
    made->info.radius = radius;
    made->info.height = height;
    made->info.bounds = (carom_bounds){carom_negate(half), half};
    made->info.sphere.radius = half.y;
    made->info.hash = carom_hash_vec(made->info.hash, half);
    *shape = made;
    return CAROM_OK;
}

carom_status carom_shape_sphere(const carom_allocator *allocator, double radius,
                                carom_shape **shape, carom_error *error) {
    CAROM_TRY(carom_check_number(radius, 0, CAROM_MAX_COORDINATE, "radius", error));
    return make_round(allocator, CAROM_SHAPE_SPHERE, radius, 2 * radius, shape, error);
}

carom_status carom_shape_capsule(const carom_allocator *allocator, double radius, double height,
                                 carom_shape **shape, carom_error *error) {
    CAROM_TRY(carom_check_number(radius, 0, CAROM_MAX_COORDINATE, "radius", error));
    CAROM_TRY(carom_check_number(height, 0, CAROM_MAX_COORDINATE, "height", error));
    if (height < 2 * radius)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "height is %.14g; it includes both caps, so it must be at least %.14g, "
                          "twice the radius",
                          height, 2 * radius);
    return make_round(allocator, CAROM_SHAPE_CAPSULE, radius, height, shape, error);
}

static carom_status fill_hull(carom_shape *made, carom_points points, carom_error *error) {
    carom_hull hull;
    CAROM_TRY(carom_hull_build(&made->allocator, points, &hull, error));
    made->hull = hull;
    carom_shape_info *info = &made->info;
    info->vertices = hull.vertices;
    info->vertex_count = hull.vertex_count;
    info->triangles = hull.triangles;
    info->triangle_count = hull.triangle_count;
    for (size_t i = 0; i < hull.vertex_count; i++)
        info->hash = carom_hash_vec(info->hash, hull.vertices[i]);
    carom_points corners = carom_points_from(hull.vertices, hull.vertex_count);
    CAROM_TRY(carom_bounds_of(corners, &info->bounds, error));
    return carom_sphere_of(corners, &info->sphere, error);
}

carom_status carom_shape_hull(const carom_allocator *allocator, carom_points points,
                              carom_shape **shape, carom_error *error) {
    carom_shape *made = carom_shape_begin(allocator, CAROM_SHAPE_HULL);
    if (!made) return CAROM_FAIL_MEMORY(error);
    return carom_shape_finish(made, fill_hull(made, points, error), shape);
}

carom_status carom_shape_cylinder(const carom_allocator *allocator, double radius, double height,
                                  uint32_t sides, carom_shape **shape, carom_error *error) {
    CAROM_TRY(carom_check_number(radius, 0, CAROM_MAX_COORDINATE, "radius", error));
    CAROM_TRY(carom_check_number(height, 0, CAROM_MAX_COORDINATE, "height", error));
    CAROM_TRY(carom_check_number(sides, 3, MOST_SIDES, "sides", error));
    size_t count = 2 * (size_t)sides;
    carom_vec *corners = carom_allocate(allocator, count, sizeof *corners);
    if (!corners) return CAROM_FAIL_MEMORY(error);
    for (size_t i = 0; i < sides; i++) {
        double sine = 0;
        double cosine = 0;
        carom_sin_cos_degrees(360 * (double)i / sides, &sine, &cosine);
        corners[2 * i] = (carom_vec){radius * cosine, -height / 2, radius * sine};
        corners[2 * i + 1] = (carom_vec){radius * cosine, height / 2, radius * sine};
    }
    carom_status status =
        carom_shape_hull(allocator, carom_points_from(corners, count), shape, error);
    carom_free(allocator, corners);
    return status;
}
