#include "model/scene/scene.h"
#include <string.h>

carom_scene carom_scene_for(const char *path, const carom_model_options *options,
                            const carom_file_observer *observer, carom_error *error) {
    carom_scene scene = {.input = {.path = path, .observer = observer, .error = error},
                         .options = options ? *options : CAROM_MODEL_OPTIONS_DEFAULT,
                         .part = CAROM_NO_INDEX,
                         .material = CAROM_NO_INDEX};
    carom_scene_place(&scene, 1, NULL);
    return scene;
}

carom_status carom_scene_open(carom_scene *scene, carom_buffer *file) {
    carom_error cause;
    carom_vec scale = scene->options.scale;
    if (carom_check_vec(scale, INFINITY, "scale", &cause) != CAROM_OK)
        return CAROM_SCENE_FAIL(scene, "%s", cause.message);
    if (scale.x == 0 || scale.y == 0 || scale.z == 0)
        return CAROM_SCENE_FAIL(scene, "scale is 0; it must not be zero on any axis");
    return carom_input_load(carom_input_add(&scene->input, scene->input.path), file,
                            scene->input.error);
}

void carom_scene_place(carom_scene *scene, double metres_per_unit, const carom_mat *axes) {
    carom_mat m = CAROM_MAT_IDENTITY;
    if (scene->options.up == CAROM_UP_Z) m = (carom_mat){{1, 0, 0}, {0, 0, -1}, {0, 1, 0}};
    if (scene->options.up == CAROM_UP_FILE && axes) m = *axes;
    carom_vec scale = carom_scale(scene->options.scale, metres_per_unit);
    scene->placement =
        (carom_mat){carom_mul(m.x, scale), carom_mul(m.y, scale), carom_mul(m.z, scale)};
    scene->mirrored =
        (carom_dot(carom_cross(m.x, m.y), m.z) < 0) ^ (scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0);
}

carom_status carom_scene_check_count(carom_scene *scene, double count, size_t limit,
                                     const char *things) {
    if (count <= (double)limit) return CAROM_OK;
    return CAROM_SCENE_FAIL(scene, "it has %.15g %s; the limit is %zu", count, things, limit);
}

static uint8_t channel(double value) {
    return (uint8_t)(carom_clamp(value, 0, 1) * 255 + 0.5);
}

carom_model_color carom_color_from(carom_vec rgb, double alpha) {
    return (carom_model_color){channel(rgb.x), channel(rgb.y), channel(rgb.z),
                               channel(carom_most(alpha, 1 / 255.0))};
}

/// Stores a colour past the end of an array. The items in between are left with no colour.
#define SET_COLOR(array, index, color)                                                             \
    (CAROM_RESERVE_ZEROED(NULL, array, (index) + 1) &&                                             \
     ((array)->items[index] = (color), (array)->count = (index) + 1, true))

static carom_status reject_vertex(carom_scene *scene, carom_vec read, carom_vec placed) {
    carom_error cause;
    bool finite = carom_check_vec(read, INFINITY, "a vertex", &cause) == CAROM_OK;
    if (finite) (void)carom_check_vec(placed, CAROM_MAX_COORDINATE, "a vertex", &cause);
    return CAROM_SCENE_FAIL(scene, "%s%s", cause.message,
                            finite ? " (metres; the 'scale' option converts other units)" : "");
}

carom_status carom_scene_add_vertex(carom_scene *scene, carom_vec position,
                                    carom_model_color color) {
    carom_vec placed = carom_add(carom_mat_apply(&scene->placement, position), CAROM_VEC_ZERO);
    if (!carom_in_range(placed)) return reject_vertex(scene, position, placed);
    size_t index = scene->vertices.count;
    if (index == CAROM_MAX_VERTICES)
        return CAROM_SCENE_FAIL(scene, "it has more vertices than the limit of %zu",
                                CAROM_MAX_VERTICES);
    if (color.alpha > 0 && !SET_COLOR(&scene->vertex_colors, index, color)) return CAROM_NO_MEMORY;
    return CAROM_APPEND(NULL, &scene->vertices, placed) ? CAROM_OK : CAROM_NO_MEMORY;
}

carom_status carom_scene_set_uv(carom_scene *scene, size_t vertex, carom_uv uv) {
    if (!CAROM_RESERVE_ZEROED(NULL, &scene->uvs, scene->vertices.count)) return CAROM_NO_MEMORY;
    scene->uvs.items[vertex] = uv;
    return CAROM_OK;
}

carom_status carom_scene_set_material(carom_scene *scene, carom_word name) {
    scene->material = CAROM_NO_INDEX;
    if (name.length == 0) return CAROM_OK;
    size_t index = carom_table_find(&scene->material_indices, name);
    if (index == CAROM_ABSENT) {
        index = scene->materials.count;
        if (!CAROM_APPEND(NULL, &scene->materials, carom_word_copy(name)) ||
            !scene->materials.items[index])
            return CAROM_NO_MEMORY;
        CAROM_TRY(carom_table_set(&scene->material_indices, name, index));
    }
    scene->material = (uint32_t)index;
    return CAROM_OK;
}

static void drop_empty_mesh(carom_scene *scene) {
    if (scene->meshes.count > 0 && scene->meshes.items[scene->meshes.count - 1].triangle_count == 0)
        carom_free(NULL, scene->meshes.items[--scene->meshes.count].name);
}

static bool begin_mesh(carom_scene *scene, carom_role role) {
    drop_empty_mesh(scene);
    if (!CAROM_APPEND(NULL, &scene->meshes,
                      (carom_model_mesh){NULL, scene->looks.corners.count / 3, 0, role.collides}))
        return false;
    char **name = &scene->meshes.items[scene->meshes.count - 1].name;
    *name = carom_word_copy(role.name);
    return *name != NULL;
}

static bool begin_part(carom_scene *scene, carom_role role, bool rejoin) {
    for (size_t i = scene->parts.count; rejoin && i-- > 0;) {
        const char *node = scene->parts.items[i].node;
        if (strlen(node) != role.name.length ||
            memcmp(node, role.name.start, role.name.length) != 0)
            continue;
        scene->part = (uint32_t)i;
        return true;
    }
    if (!CAROM_RESERVE(NULL, &scene->parts, scene->parts.count + 1)) return false;
    scene->part = (uint32_t)scene->parts.count++;
    carom_scene_part *part = &scene->parts.items[scene->part];
    *part = (carom_scene_part){carom_word_copy(role.name), carom_role_name(role),
                               .volume = role.volume};
    return part->node && part->name;
}

/// For a format that has no tree, and gives every vertex in the file's space.
static carom_status begin_placeless_node(carom_scene *scene, carom_word name, bool rejoin) {
    carom_node_tree *tree = scene->tree;
    size_t known = rejoin ? carom_table_find(&tree->by_name, name) : CAROM_ABSENT;
    if (known != CAROM_ABSENT)
        return carom_scene_begin_piece(scene, &tree->nodes.items[known].piece);
    carom_scene_node *node = NULL;
    CAROM_TRY(carom_table_set(&tree->by_name, name, tree->nodes.count));
    CAROM_TRY(carom_scene_add_node(scene, name, CAROM_NO_NAME, CAROM_NO_INDEX, &node));
    node->placeless = true;
    node->is_group = rejoin;
    return carom_scene_begin_piece(scene, &node->piece);
}

carom_status carom_scene_begin(carom_scene *scene, carom_role role, bool rejoin) {
    if (scene->tree) return begin_placeless_node(scene, role.name, rejoin);
    scene->drawn = role.drawn;
    scene->part = CAROM_NO_INDEX;
    bool begun = (!role.drawn || begin_mesh(scene, role)) &&
                 (!role.collides || begin_part(scene, role, rejoin));
    return begun ? CAROM_OK : CAROM_NO_MEMORY;
}

/// The mean of a triangle's vertex colours, from 0 to 1; false unless each has one.
static bool vertex_tint(const carom_scene *scene, const uint32_t corners[3], carom_vec *tint) {
    carom_vec sum = CAROM_VEC_ZERO;
    for (int i = 0; i < 3; i++) {
        if (corners[i] >= scene->vertex_colors.count) return false;
        carom_model_color color = scene->vertex_colors.items[corners[i]];
        if (color.alpha == 0) return false;
        sum = carom_add(sum, (carom_vec){color.red, color.green, color.blue});
    }
    *tint = carom_scale(sum, 1 / (3.0 * 255));
    return true;
}

static carom_model_color color_of(const carom_scene *scene, const uint32_t corners[3]) {
    carom_vec tint = carom_splat(1), texel = tint;
    bool tinted = vertex_tint(scene, corners, &tint);
    if (scene->texture && scene->drawn) {
        const carom_uv *uvs = scene->uvs.items;
        carom_uv mapped[3] = {uvs[corners[0]], uvs[corners[1]], uvs[corners[2]]};
        tinted |= carom_texture_mean(scene->texture, mapped, &texel);
    }
    if (!tinted) return scene->color;
    carom_model_color base =
        scene->color.alpha > 0 ? scene->color : carom_color_from(carom_splat(1), 1);
    tint = carom_mul(carom_mul(tint, texel), (carom_vec){base.red, base.green, base.blue});
    return carom_color_from(carom_scale(tint, 1 / 255.0), base.alpha / 255.0);
}

static bool append_triangle(const carom_scene *scene, carom_geometry *geometry,
                            const uint32_t corners[3]) {
    carom_indices *indices = &geometry->corners, *materials = &geometry->materials;
    if (scene->material != CAROM_NO_INDEX || materials->count > 0) {
        if (!CAROM_RESERVE(NULL, materials, indices->count / 3 + 1)) return false;
        while (materials->count < indices->count / 3)
            materials->items[materials->count++] = CAROM_NO_INDEX;
        materials->items[materials->count++] = scene->material;
    }
    if (!CAROM_RESERVE(NULL, indices, indices->count + 3)) return false;
    indices->items[indices->count++] = corners[0];
    indices->items[indices->count++] = corners[1 + scene->mirrored];
    indices->items[indices->count++] = corners[2 - scene->mirrored];
    return true;
}

carom_status carom_scene_add_triangle(carom_scene *scene, const uint32_t corners[3],
                                      carom_model_color color) {
    if (scene->part != CAROM_NO_INDEX &&
        !append_triangle(scene, &scene->parts.items[scene->part].geometry, corners))
        return CAROM_NO_MEMORY;
    if (!scene->drawn) return CAROM_OK;
    if (!scene->tree) scene->meshes.items[scene->meshes.count - 1].triangle_count++;
    size_t index = scene->looks.corners.count / 3;
    bool added = (color.alpha == 0 || SET_COLOR(&scene->colors, index, color)) &&
                 append_triangle(scene, &scene->looks, corners);
    return added ? CAROM_OK : CAROM_NO_MEMORY;
}

carom_status carom_scene_add_corner(carom_scene *scene, size_t vertex) {
    CAROM_ASSERT(vertex < scene->vertices.count);
    bool kept = scene->drawn || scene->part != CAROM_NO_INDEX;
    if (kept && scene->face.count >= 2 && ++scene->triangle_count > CAROM_MAX_TRIANGLES)
        return CAROM_SCENE_FAIL(scene, "it has more triangles than the limit of %d",
                                CAROM_MAX_TRIANGLES);
    return CAROM_APPEND(NULL, &scene->face, (uint32_t)vertex) ? CAROM_OK : CAROM_NO_MEMORY;
}

carom_status carom_scene_end_face(carom_scene *scene) {
    size_t count = scene->face.count;
    const uint32_t *triangles = scene->face.items;
    scene->face.count = 0;
    if (count > 3) {
        carom_status status =
            carom_polygon_split(&scene->polygon, scene->vertices.items, triangles, count);
        if (status == CAROM_INVALID)
            return CAROM_SCENE_FAIL(
                scene, "a face of %zu corners is too intricate to split; export it as triangles",
                count);
        CAROM_TRY(status);
        triangles = scene->polygon.triangles.items;
    }
    for (size_t i = 0; i + 2 < count; i++, triangles += 3)
        CAROM_TRY(carom_scene_add_triangle(scene, triangles, color_of(scene, triangles)));
    return CAROM_OK;
}

static void free_part(carom_scene_part *part) {
    carom_free(NULL, part->node);
    carom_free(NULL, part->name);
    carom_geometry_free(&part->geometry);
}

static void free_scratch(carom_scene *scene) {
    carom_polygon_free(&scene->polygon);
    CAROM_RELEASE(NULL, &scene->vertices);
    CAROM_RELEASE(NULL, &scene->vertex_colors);
    CAROM_RELEASE(NULL, &scene->face);
    CAROM_RELEASE(NULL, &scene->uvs);
    carom_textures_free(&scene->textures);
    carom_table_free(&scene->material_indices);
}

bool carom_scene_finish(carom_scene *scene) {
    drop_empty_mesh(scene);
    carom_indices *looks = &scene->looks.corners;
    uint32_t *numbers = carom_allocate(NULL, scene->vertices.count, sizeof *numbers), last = 0;
    bool done = numbers && (scene->colors.count == 0 ||
                            CAROM_RESERVE_ZEROED(NULL, &scene->colors, looks->count / 3));
    size_t kept = 0;
    scene->mirrored = false; // The parts' triangles have been turned already.
    for (size_t i = 0; i < scene->parts.count; i++) {
        carom_scene_part part = scene->parts.items[i];
        const carom_indices *corners = &part.geometry.corners;
        for (size_t k = 0; scene->meshes.count == 0 && k < corners->count / 3; k++) {
            const carom_indices *materials = &part.geometry.materials;
            scene->material = materials->count > 0 ? materials->items[k] : CAROM_NO_INDEX;
            done = done && append_triangle(scene, &scene->looks, corners->items + 3 * k);
        }
        done = done && carom_geometry_gather(scene->vertices.items, numbers, &last, &part.geometry);
        if (corners->count > 0)
            scene->parts.items[kept++] = part;
        else
            free_part(&part);
    }
    scene->parts.count = kept;
    done = done && carom_geometry_gather(scene->vertices.items, numbers, &last, &scene->looks);
    carom_free(NULL, numbers);
    free_scratch(scene);
    return done;
}

void carom_scene_free(carom_scene *scene) {
    for (size_t i = 0; i < scene->parts.count; i++) free_part(&scene->parts.items[i]);
    for (size_t i = 0; i < scene->meshes.count; i++) carom_free(NULL, scene->meshes.items[i].name);
    for (size_t i = 0; i < scene->materials.count; i++) carom_free(NULL, scene->materials.items[i]);
    CAROM_RELEASE(NULL, &scene->materials);
    carom_input_free(&scene->input);
    carom_geometry_free(&scene->looks);
    CAROM_RELEASE(NULL, &scene->colors);
    CAROM_RELEASE(NULL, &scene->meshes);
    CAROM_RELEASE(NULL, &scene->parts);
    free_scratch(scene);
}
