// Making a compound: a flat list of parts, none of them a compound, and a tree of their boxes.
#include "base/hash.h"
#include "shape/kinds/search.h"

enum { MOST_PARTS = 1000000 };

static carom_status check_part(const carom_part *part, size_t index, carom_error *error) {
    if (!part->shape) return CAROM_FAIL(error, CAROM_INVALID, "part %zu has no shape", index + 1);
    if (part->face_count > 0 && (!part->faces || part->shape->info.kind == CAROM_SHAPE_COMPOUND))
        return CAROM_FAIL(error, CAROM_INVALID, "part %zu has a face_count, but %s", index + 1,
                          part->faces ? "is a compound" : "no faces");
    carom_line field = carom_format("parts[%zu].position", index + 1);
    CAROM_TRY(carom_check_vec(part->position, CAROM_MAX_COORDINATE, field.text, error));
    field = carom_format("parts[%zu].rotation", index + 1);
    carom_quat q = part->rotation;
    CAROM_TRY(carom_check_vec((carom_vec){q.x, q.y, q.z}, CAROM_MAX_COORDINATE, field.text, error));
    return carom_check_number(q.w, -CAROM_MAX_COORDINATE, CAROM_MAX_COORDINATE, field.text, error);
}

static size_t flat_count(const carom_part *part) {
    return part->shape->info.kind == CAROM_SHAPE_COMPOUND ? part->shape->info.part_count : 1;
}

/// One of the parts that `part` flattens to. A name or material that it lacks is that of `part`.
static carom_part flat_part(const carom_part *part, size_t index) {
    carom_quat rotation = carom_quat_normalized(part->rotation);
    carom_part flat = *part;
    flat.rotation = rotation;
    if (part->shape->info.kind != CAROM_SHAPE_COMPOUND) return flat;
    flat = part->shape->info.parts[index];
    carom_mat basis = carom_mat_from(rotation, carom_splat(1));
    flat.position = carom_add(part->position, carom_mat_apply(&basis, flat.position));
    flat.rotation = carom_quat_normalized(carom_quat_multiply(rotation, flat.rotation));
    if (!flat.name) flat.name = part->name;
    if (!flat.material) flat.material = part->material;
    return flat;
}

static void add_part(carom_shape *made, carom_part part) {
    carom_shape_info *info = &made->info;
    carom_compound *compound = &made->compound;
    const carom_shape_info *added = &carom_shape_retain(part.shape)->info;
    uint32_t index = (uint32_t)info->part_count++;
    compound->parts[index] = part;
    compound->bases[index] = carom_mat_from(part.rotation, carom_splat(1));
    if (added->kind == CAROM_SHAPE_HEIGHTFIELD)
        compound->terrains[compound->terrain_count++] = index;
    if (added->kind == CAROM_SHAPE_AABB)
        compound->aabb_radius = carom_most(compound->aabb_radius, added->sphere.radius);
    info->surface = info->surface || added->surface;
    info->closed = info->closed || added->closed;
    info->round = info->round || added->round;
    const carom_mat *basis = &compound->bases[index];
    info->hash = carom_hash_vec(carom_hash_word(info->hash, added->hash), part.position);
    info->hash = carom_hash_vec(carom_hash_vec(info->hash, basis->x), basis->y);
}

/// Makes the compound the owner of its parts' names, materials and faces.
static bool copy_names(carom_shape *made) {
    carom_part *parts = made->compound.parts;
    carom_part *end = parts + made->info.part_count;
    size_t bytes = 0;
    size_t face_count = 0;
    for (const carom_part *part = parts; part < end; part++) {
        bytes += carom_name_size(part->name) + carom_name_size(part->material);
        for (size_t i = 0; i < part->face_count; i++)
            bytes += carom_name_size(part->faces[i].material);
        face_count += part->face_count;
    }
    char *next = made->names = carom_allocate(&made->allocator, bytes, 1);
    carom_face *faces = carom_allocate(&made->allocator, face_count, sizeof *faces);
    made->compound.faces = faces;
    if (!next || !faces) return false;
    for (carom_part *part = parts; part < end; faces += part++->face_count) {
        part->name = carom_name_copy(&next, part->name);
        part->material = carom_name_copy(&next, part->material);
        for (size_t i = 0; i < part->face_count; i++)
            faces[i] = (carom_face){part->faces[i].normal,
                                    carom_name_copy(&next, part->faces[i].material)};
        part->faces = faces;
    }
    return true;
}

static carom_placed part_in_place(const carom_shape *made, size_t index) {
    const carom_part *part = &made->compound.parts[index];
    return (carom_placed){part->shape, part->position, made->compound.bases[index], false};
}

static carom_bounds part_bounds(const void *context, uint32_t index) {
    carom_placed part = part_in_place(context, index);
    return carom_leaf_bounds(&part);
}

static void measure(carom_shape *made) {
    carom_shape_info *info = &made->info;
    info->bounds = part_bounds(made, 0);
    for (uint32_t i = 1; i < info->part_count; i++)
        info->bounds = carom_bounds_union(info->bounds, part_bounds(made, i));
    info->sphere.center = carom_bounds_center(info->bounds);
    for (size_t i = 0; i < info->part_count; i++) {
        carom_placed part = part_in_place(made, i);
        carom_sphere sphere = part.shape->info.sphere;
        if (part.shape->info.kind == CAROM_SHAPE_AABB) sphere.radius *= sqrt(3); // However turned.
        double reach =
            carom_distance(carom_placed_point(&part, sphere.center), info->sphere.center);
        info->sphere.radius = carom_most(info->sphere.radius, reach + sphere.radius);
    }
}

static carom_status fill(carom_shape *made, const carom_part *parts, size_t count, size_t total,
                         carom_error *error) {
    const carom_allocator *allocator = &made->allocator;
    carom_compound *compound = &made->compound;
    made->info.parts = compound->parts = carom_allocate(allocator, total, sizeof *compound->parts);
    compound->bases = carom_allocate(allocator, total, sizeof *compound->bases);
    compound->terrains = carom_allocate(allocator, total, sizeof *compound->terrains);
    if (!compound->parts || !compound->bases || !compound->terrains)
        return CAROM_FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < flat_count(&parts[i]); j++) {
            carom_part part = flat_part(&parts[i], j);
            if (carom_largest(part.position) > CAROM_MAX_COORDINATE)
                CAROM_TRY(check_part(&part, i, error));
            add_part(made, part);
        }
    }
    if (!copy_names(made)) return CAROM_FAIL_MEMORY(error);
    made->info.convex = total == 1 && !made->info.surface;
    measure(made);
    made->tree = carom_tree_build(allocator, total, part_bounds, made);
    return made->tree ? CAROM_OK : CAROM_FAIL_MEMORY(error);
}

carom_status carom_shape_compound(const carom_allocator *allocator, const carom_part *parts,
                                  size_t count, carom_shape **shape, carom_error *error) {
    const char *field = "the number of parts";
    CAROM_TRY(carom_check_number((double)count, 1, MOST_PARTS, field, error));
    if (!parts) return CAROM_FAIL(error, CAROM_INVALID, "parts is NULL");
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        CAROM_TRY(check_part(&parts[i], i, error));
        total += flat_count(&parts[i]);
    }
    CAROM_TRY(carom_check_number((double)total, 1, MOST_PARTS, field, error));
    carom_shape *made = carom_shape_begin(allocator, CAROM_SHAPE_COMPOUND);
    if (!made) return CAROM_FAIL_MEMORY(error);
    return carom_shape_finish(made, fill(made, parts, count, total, error), shape);
}
