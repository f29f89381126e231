#include "model/scene/scene.h"
#include <string.h>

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

/// The two words as one string, for the caller to free; NULL when out of memory.
static char *joined(carom_word first, carom_word second) {
    char *text = carom_allocate(NULL, first.length + second.length + 1, 1);
    if (!text) return NULL;
    memcpy(text, first.start, first.length);
    memcpy(text + first.length, second.start, second.length);
    return text;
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
    *name = joined(role.name, CAROM_NO_NAME);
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
    *part = (carom_scene_part){joined(role.name, CAROM_NO_NAME), joined(role.stem, role.number),
                               .volume = role.volume};
    return part->node && part->name;
}

carom_status carom_scene_begin(carom_scene *scene, carom_role role, bool rejoin) {
    scene->drawn = role.drawn;
    scene->part = CAROM_NO_INDEX;
    bool begun = (!role.drawn || begin_mesh(scene, role)) &&
                 (!role.collides || begin_part(scene, role, rejoin));
    return begun ? CAROM_OK : CAROM_NO_MEMORY;
}

static carom_model_color color_of(const carom_scene *scene, const uint32_t corners[3]) {
    carom_vec sum = CAROM_VEC_ZERO;
    for (int i = 0; i < 3; i++) {
        if (corners[i] >= scene->vertex_colors.count) return scene->color;
        carom_model_color color = scene->vertex_colors.items[corners[i]];
        if (color.alpha == 0) return scene->color;
        sum = carom_add(sum, (carom_vec){color.red, color.green, color.blue});
    }
    carom_model_color base =
        scene->color.alpha > 0 ? scene->color : carom_color_from(carom_splat(1), 1);
    carom_vec tinted = carom_mul(sum, (carom_vec){base.red, base.green, base.blue});
    return carom_color_from(carom_scale(tinted, 1 / (3.0 * 255 * 255)), base.alpha / 255.0);
}

static bool append_triangle(carom_indices *indices, const uint32_t corners[3], bool mirrored) {
    if (!CAROM_RESERVE(NULL, indices, indices->count + 3)) return false;
    indices->items[indices->count++] = corners[0];
    indices->items[indices->count++] = corners[1 + mirrored];
    indices->items[indices->count++] = corners[2 - mirrored];
    return true;
}

static bool add_triangle(carom_scene *scene, const uint32_t corners[3]) {
    if (scene->part != CAROM_NO_INDEX &&
        !append_triangle(&scene->parts.items[scene->part].geometry.corners, corners,
                         scene->mirrored))
        return false;
    if (!scene->drawn) return true;
    scene->meshes.items[scene->meshes.count - 1].triangle_count++;
    carom_model_color color = color_of(scene, corners);
    size_t index = scene->looks.corners.count / 3;
    return (color.alpha == 0 || SET_COLOR(&scene->colors, index, color)) &&
           append_triangle(&scene->looks.corners, corners, scene->mirrored);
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
    for (size_t i = 0; i + 2 < count; i++)
        if (!add_triangle(scene, triangles + 3 * i)) return CAROM_NO_MEMORY;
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
}

bool carom_scene_finish(carom_scene *scene) {
    drop_empty_mesh(scene);
    carom_indices *looks = &scene->looks.corners;
    uint32_t *numbers = carom_allocate(NULL, scene->vertices.count, sizeof *numbers), last = 0;
    bool done = numbers && (scene->colors.count == 0 ||
                            CAROM_RESERVE_ZEROED(NULL, &scene->colors, looks->count / 3));
    size_t kept = 0;
    for (size_t i = 0; i < scene->parts.count; i++) {
        carom_scene_part part = scene->parts.items[i];
        const carom_indices *corners = &part.geometry.corners;
        for (size_t k = 0; scene->meshes.count == 0 && k < corners->count; k++)
            done = done && CAROM_APPEND(NULL, looks, corners->items[k]);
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
    carom_input_free(&scene->input);
    carom_geometry_free(&scene->looks);
    CAROM_RELEASE(NULL, &scene->colors);
    CAROM_RELEASE(NULL, &scene->meshes);
    CAROM_RELEASE(NULL, &scene->parts);
    free_scratch(scene);
}
