#include "model/level/nodes/assembly.h"

/// Transforms come as floats, so a relative error this small is only rounding.
#define FLOAT_SLACK 1e-6

static double snapped(double value, double to) {
    return fabs(value - to) <= FLOAT_SLACK * fabs(to) ? to : value;
}

bool carom_affine_split(const carom_affine *whole, carom_transform *parts) {
    *parts = CAROM_TRANSFORM_IDENTITY;
    parts->position = whole->offset;
    const carom_mat *m = &whole->linear;
    double sign = carom_affine_mirrors(whole) ? -1 : 1;
    carom_mat axes = {carom_scale(carom_normalized(m->x), sign), carom_normalized(m->y),
                      carom_normalized(m->z)};
    double shear = fabs(carom_dot(axes.x, axes.y)) + fabs(carom_dot(axes.y, axes.z)) +
                   fabs(carom_dot(axes.z, axes.x));
    if (!(shear < 10 * FLOAT_SLACK && carom_determinant(&axes) > 0.5)) return false;
    double x = snapped(carom_length(m->x), 1);
    parts->scale = (carom_vec){sign * x, snapped(snapped(carom_length(m->y), 1), x),
                               snapped(snapped(carom_length(m->z), 1), x)};
    parts->rotation = carom_quat_normalized(carom_quat_from_axes(&axes));
    return true;
}

static size_t end_of_run(const carom_scene *scene, size_t run) {
    return run + 1 < scene->tree->runs.count ? scene->tree->runs.items[run + 1].first_triangle
                                             : scene->looks.corners.count / 3;
}

carom_status carom_assembly_open(carom_assembly *assembly, carom_level_draft *draft) {
    const carom_scene *scene = draft->scene;
    const carom_node_tree *tree = scene->tree;
    *assembly = (carom_assembly){
        .draft = draft,
        .pieces = carom_allocate(NULL, tree->piece_count, sizeof *assembly->pieces),
        .next_run = carom_allocate(NULL, tree->runs.count, sizeof *assembly->next_run),
        .numbers = carom_allocate(NULL, scene->vertices.count, sizeof *assembly->numbers)};
    if (!assembly->pieces || !assembly->next_run || !assembly->numbers) return CAROM_NO_MEMORY;
    for (size_t i = 0; i < tree->piece_count; i++)
        assembly->pieces[i] =
            (carom_piece){0, SIZE_MAX, {carom_splat(INFINITY), carom_splat(-INFINITY)}};
    for (size_t run = tree->runs.count; run-- > 0;) {
        carom_piece *piece = &assembly->pieces[tree->runs.items[run].piece];
        size_t first = tree->runs.items[run].first_triangle, end = end_of_run(scene, run);
        if (first == end) continue;
        assembly->next_run[run] = piece->first_run;
        piece->first_run = run;
        piece->triangle_count += end - first;
        for (size_t i = 3 * first; i < 3 * end; i++) {
            carom_vec vertex = scene->vertices.items[scene->looks.corners.items[i]];
            piece->bounds = carom_bounds_union(piece->bounds, (carom_bounds){vertex, vertex});
        }
    }
    return CAROM_OK;
}

void carom_assembly_close(carom_assembly *assembly) {
    carom_free(NULL, assembly->pieces);
    carom_free(NULL, assembly->next_run);
    carom_free(NULL, assembly->numbers);
    carom_shared_free(&assembly->models);
    carom_shared_free(&assembly->parts);
    carom_shared_free(&assembly->compounds);
    CAROM_RELEASE(NULL, &assembly->listed);
}

static void add_to_key(carom_buffer *key, const carom_member *member) {
    carom_buffer_add_bytes(key, &member->what.piece, sizeof member->what.piece);
    const carom_vec vectors[] = {member->place.linear.x, member->place.linear.y,
                                 member->place.linear.z, member->place.offset};
    for (size_t i = 0; i < CAROM_COUNT_OF(vectors); i++) carom_key_add_vec(key, vectors[i]);
}

static carom_status copy_member(carom_assembly *assembly, const carom_member *member,
                                carom_scene *to) {
    const carom_scene *from = assembly->draft->scene;
    const carom_indices *materials = &from->looks.materials;
    uint64_t before = assembly->copied_vertices;
    size_t first_vertex = to->vertices.count;
    uint32_t material = CAROM_NO_INDEX;
    to->material = CAROM_NO_INDEX;
    to->color = CAROM_NO_COLOR;
    to->mirrored = carom_affine_mirrors(&member->place);
    for (size_t run = assembly->pieces[member->what.piece].first_run; run != SIZE_MAX;
         run = assembly->next_run[run]) {
        for (size_t i = from->tree->runs.items[run].first_triangle; i < end_of_run(from, run);
             i++) {
            uint32_t corners[3];
            for (size_t k = 0; k < 3; k++) {
                uint32_t vertex = from->looks.corners.items[3 * i + k];
                if (assembly->numbers[vertex] <= before) {
                    assembly->numbers[vertex] = ++assembly->copied_vertices;
                    CAROM_TRY(carom_scene_add_vertex(
                        to, carom_affine_apply(&member->place, from->vertices.items[vertex]),
                        CAROM_NO_COLOR));
                }
                corners[k] = (uint32_t)(first_vertex + assembly->numbers[vertex] - before - 1);
            }
            if (i < materials->count && materials->items[i] != material) {
                material = materials->items[i];
                const char *name =
                    material < from->materials.count ? from->materials.items[material] : NULL;
                CAROM_TRY(carom_scene_set_material(to, carom_word_of(name)));
                to->color = name ? carom_material_tint(carom_word_of(name)) : CAROM_NO_COLOR;
            }
            bool colored = i < from->colors.count && from->colors.items[i].alpha > 0;
            CAROM_TRY(
                carom_scene_add_triangle(to, corners, colored ? from->colors.items[i] : to->color));
        }
    }
    return CAROM_OK;
}

static carom_status make_model(carom_assembly *assembly, const carom_member *members, size_t count,
                               carom_model **model) {
    for (size_t i = 0; i < count; i++)
        assembly->copied_triangles += assembly->pieces[members[i].what.piece].triangle_count;
    CAROM_TRY(carom_scene_check_count(assembly->draft->scene, (double)assembly->copied_triangles,
                                      CAROM_MAX_TRIANGLES, "triangles that no instances share"));
    carom_scene looks;
    carom_status status = carom_level_begin_model(assembly->draft, &looks);
    for (size_t i = 0; i < count && status == CAROM_OK; i++)
        status = copy_member(assembly, &members[i], &looks);
    return carom_level_end_model(assembly->draft, &looks, status, model);
}

carom_status carom_assemble_model(carom_assembly *assembly, const carom_member *members,
                                  size_t count, carom_model **model) {
    for (size_t i = 0; i < count; i++) add_to_key(&assembly->models.key, &members[i]);
    carom_made *made = NULL;
    CAROM_TRY(carom_shared_find(&assembly->models, &made));
    if (!made->known) CAROM_TRY(make_model(assembly, members, count, &made->model));
    *model = made->model;
    return CAROM_OK;
}

/// A sphere or a capsule keeps its form, however it is stretched, and holds the stretched one.
static carom_status make_primitive(const carom_member *member, carom_part *part,
                                   carom_error *error) {
    const carom_mat *m = &member->place.linear;
    carom_vec size = carom_mul(
        member->what.size, (carom_vec){carom_length(m->x), carom_length(m->y), carom_length(m->z)});
    carom_bounds box = {carom_scale(member->what.size, -0.5), carom_scale(member->what.size, 0.5)};
    carom_transform at;
    bool square = carom_affine_split(&member->place, &at);
    if (square) size = carom_mul(member->what.size, carom_vec_abs(at.scale));
    *part = (carom_part){.position = at.position, .rotation = at.rotation};
    if (member->what.volume == CAROM_VOLUME_SPHERE)
        return carom_shape_sphere(NULL, carom_largest(size) / 2, &part->shape, error);
    if (member->what.volume == CAROM_VOLUME_CAPSULE) {
        double width = carom_most(size.x, size.z);
        if (!square)
            part->rotation = carom_quat_multiply(carom_quat_look(m->y, m->x),
                                                 carom_quat_from_axis((carom_vec){1, 0, 0}, -90));
        return carom_shape_capsule(NULL, width / 2, carom_most(size.y, width), &part->shape, error);
    }
    if (square)
        return carom_shape_box(NULL,
                               (carom_bounds){carom_scale(size, -0.5), carom_scale(size, 0.5)},
                               &part->shape, error);
    carom_vec corners[8];
    carom_bounds_corners(box, NULL, corners);
    for (size_t i = 0; i < 8; i++) corners[i] = carom_mat_apply(m, corners[i]);
    return carom_shape_hull(NULL, carom_points_from(corners, 8), &part->shape, error);
}

/// A mesh with no area, as under a scale of zero, gives a part with no shape.
static carom_status make_part(carom_assembly *assembly, carom_member member, carom_part *part) {
    carom_error cause;
    if (member.what.piece == CAROM_NO_INDEX) {
        member.place.linear =
            carom_mat_product(&member.place.linear, &assembly->draft->scene->placement);
        return carom_level_check(assembly->draft, make_primitive(&member, part, &cause), &cause);
    }
    carom_model *model = NULL;
    CAROM_TRY(carom_assemble_model(assembly, &member, 1, &model));
    const carom_scene *scene = &((carom_asset *)model)->scene;
    carom_status status =
        carom_geometry_fit(&scene->looks, &scene->materials, member.what.volume, part, &cause);
    // The model has passed every other check that a mesh makes.
    if (status == CAROM_INVALID && member.what.volume == CAROM_VOLUME_MESH) return CAROM_OK;
    return carom_level_check(assembly->draft, status, &cause);
}

/// With `movable`, a member that is only moved and turned shares the shape of one that is not.
static carom_status part_of(carom_assembly *assembly, carom_member member, bool movable,
                            carom_part *part) {
    carom_transform at;
    if (movable && carom_affine_split(&member.place, &at) && carom_equal(at.scale, carom_splat(1)))
        member.place = CAROM_AFFINE_IDENTITY;
    else
        at = CAROM_TRANSFORM_IDENTITY;
    carom_buffer *key = &assembly->parts.key;
    add_to_key(key, &member);
    carom_buffer_add_bytes(key, &member.what.volume, sizeof member.what.volume);
    carom_buffer_add_bytes(key, &member.what.size, sizeof member.what.size);
    carom_made *made = NULL;
    CAROM_TRY(carom_shared_find(&assembly->parts, &made));
    if (!made->known) CAROM_TRY(make_part(assembly, member, &made->part));
    *part = made->part;
    part->position = carom_transform_point(&at, part->position);
    part->rotation = carom_quat_multiply(at.rotation, part->rotation);
    part->name = member.name;
    return CAROM_OK;
}

static carom_status share_compound(carom_assembly *assembly, const carom_part *parts, size_t count,
                                   carom_shape **shape) {
    carom_buffer *key = &assembly->compounds.key;
    for (const carom_part *part = parts; part < parts + count; part++) {
        carom_buffer_add_bytes(key, &(uintptr_t){(uintptr_t)part->shape}, sizeof(uintptr_t));
        carom_key_add_vec(key, part->position);
        carom_key_add_vec(key, carom_quat_rotate(part->rotation, (carom_vec){1, 0, 0}));
        carom_key_add_vec(key, carom_quat_rotate(part->rotation, (carom_vec){0, 1, 0}));
        carom_word name = carom_word_of(part->name);
        carom_buffer_add_bytes(key, name.start, name.length + 1);
    }
    carom_made *made = NULL;
    carom_error cause;
    CAROM_TRY(carom_shared_find(&assembly->compounds, &made));
    carom_status status = made->known
                              ? CAROM_OK
                              : carom_shape_compound(NULL, parts, count, &made->part.shape, &cause);
    *shape = made->part.shape;
    return carom_level_check(assembly->draft, status, &cause);
}

carom_status carom_assemble_shape(carom_assembly *assembly, const carom_member *members,
                                  size_t count, carom_level_actor *actor) {
    if (!CAROM_RESERVE(NULL, &assembly->listed, count)) return CAROM_NO_MEMORY;
    carom_part *parts = assembly->listed.items;
    bool lone = count == 1 && !members[0].name;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        CAROM_TRY(part_of(assembly, members[i], !lone, &parts[kept]));
        kept += parts[kept].shape != NULL;
    }
    if (kept < count)
        CAROM_TRY(carom_level_warn(assembly->draft, assembly->draft->scene->input.path, 0,
                                   "a mesh of '%s' has no area, so it collides with nothing",
                                   carom_word_show(carom_word_of(actor->name)).text));
    if (kept == 0) return CAROM_OK;
    carom_vec turn = {parts->rotation.x, parts->rotation.y, parts->rotation.z};
    const double rounding = 1e-12;
    if (!lone || carom_largest(parts->position) > rounding || carom_largest(turn) > rounding)
        return share_compound(assembly, parts, kept, &actor->shape);
    actor->shape = parts->shape;
    actor->material = parts->material;
    return CAROM_OK;
}
