// What lines from outside do not show: the rooms in a model, and meshes that its collision misses.
#include "base/error.h"
#include "cli/inspect/inspect.h"
#include "cli/inspect/lines.h"
#include <stdlib.h>
#include <string.h>

#define ROOM_POINTS 300 ///< Sampled within the hull,
#define MOST_TRIES 3000 ///< out of at most this many within the bounds.
#define ROOM_RAYS 64    ///< Cast from each.
#define ROOM_SHARE 0.1  ///< The least share of the points that is a room, and not a nook.
#define ENCLOSED 0.4 ///< The least share of its rays that the model stops, for a point in a room.
#define ELBOW_ROOM 0.25   ///< In metres: the radius of a ball that fits there.
#define STANDING_ROOM 0.9 ///< The same, for a ball as tall as a person.
#define MESH_POINTS 32    ///< Sampled on each mesh.
#define NEAR_SHARE 0.05   ///< Collision this near, for the mesh's length, stands for it.

/// Whether a ball at `center` meets the shape.
static bool meets(const carom_shape *ball, carom_vec center, double scale,
                  const carom_shape *shape) {
    carom_placed probe =
        carom_place(ball, &(carom_transform){center, CAROM_QUAT_IDENTITY, carom_splat(scale)});
    carom_placed still = carom_place(shape, &CAROM_TRANSFORM_IDENTITY);
    return carom_pair_overlaps(&probe, &still);
}

static carom_vec area_vector(const carom_vec *vertices, const uint32_t corners[3]) {
    return carom_cross(carom_sub(vertices[corners[1]], vertices[corners[0]]),
                       carom_sub(vertices[corners[2]], vertices[corners[0]]));
}

/// Whether a point is in the air over a floor, with the model round it. From inside a solid, rays
/// meet the backs of faces. So they do in a room whose walls face out, which is known by an opening
/// or by being large and having things in it.
static bool is_in_room(const carom_shape *mesh, const carom_shape *ball, carom_vec point,
                       uint64_t *drawn) {
    const carom_shape_info *info = carom_shape_describe(mesh);
    double reach = 2 * info->sphere.radius;
    carom_impact impact;
    if (!carom_line_hits(mesh, point, (carom_vec){0, -reach, 0}, &impact) ||
        meets(ball, point, ELBOW_ROOM, mesh))
        return false;
    size_t fronts = 0, backs = 0, openings = 0;
    for (size_t i = 0; i < ROOM_RAYS; i++) {
        carom_vec way = carom_draw_direction(drawn);
        if (!carom_line_hits(mesh, point, carom_scale(way, reach), &impact))
            openings += way.y > -0.1; // Props are often left open below.
        else if (carom_dot(way, area_vector(info->vertices,
                                            &info->triangles[3 * (size_t)impact.triangle])) < 0)
            fronts++;
        else
            backs++;
    }
    if ((double)(fronts + backs) < ENCLOSED * ROOM_RAYS) return false;
    return fronts > backs || openings > 0 ||
           (fronts > 0 && !meets(ball, point, STANDING_ROOM, mesh));
}

static void find_room(carom_inspection *inspection, const carom_shape *hull,
                      const carom_shape *ball) {
    const carom_shape *mesh = inspection->fits[CAROM_VOLUME_MESH].shape;
    const carom_shape *authored = inspection->fits[CAROM_VOLUME_AUTHORED].shape;
    carom_vec center = carom_bounds_center(inspection->model->bounds);
    carom_vec size = carom_bounds_size(inspection->model->bounds);
    size_t points = 0, in_room = 0, filled = 0;
    uint64_t drawn = 0;
    for (size_t tries = 0; mesh && tries < MOST_TRIES && points < ROOM_POINTS; tries++) {
        carom_vec point = center;
        point.x += size.x / 2 * carom_draw_number(&drawn);
        point.y += size.y / 2 * carom_draw_number(&drawn);
        point.z += size.z / 2 * carom_draw_number(&drawn);
        carom_impact impact;
        if (!carom_line_hits(hull, point, (carom_vec){0, size.y, 0}, &impact) ||
            !carom_line_hits(hull, point, (carom_vec){0, -size.y, 0}, &impact))
            continue;
        points++;
        if (!is_in_room(mesh, ball, point, &drawn)) continue;
        in_room++;
        filled += authored &&
                  carom_line_hits(authored, point, (carom_vec){0, size.y, 0}, &impact) &&
                  impact.inside;
    }
    inspection->has_room = (double)in_room > ROOM_SHARE * (double)points;
    inspection->room_is_filled = inspection->has_room && 2 * filled > in_room;
}

/// Whether most of the mesh's area is in or near the shape. The points are evenly spread by area.
static bool is_covered(const carom_model_info *model, const carom_model_mesh *mesh,
                       const carom_shape *ball, const carom_shape *shape) {
    const uint32_t *triangles = &model->triangles[3 * mesh->first_triangle];
    carom_bounds bounds = {model->vertices[triangles[0]], model->vertices[triangles[0]]};
    double area = 0, passed = 0;
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        carom_vec v = model->vertices[triangles[i]];
        bounds = carom_bounds_union(bounds, (carom_bounds){v, v});
        if (i % 3 == 0) area += carom_length(area_vector(model->vertices, &triangles[i]));
    }
    double near = NEAR_SHARE * carom_largest(carom_bounds_size(bounds));
    size_t points = 0, covered = 0;
    uint64_t drawn = 0;
    for (const uint32_t *at = triangles; at < triangles + 3 * mesh->triangle_count; at += 3) {
        passed += carom_length(area_vector(model->vertices, at));
        for (; ((double)points + 0.5) * area < passed * MESH_POINTS; points++) {
            carom_vec on_edge = carom_lerp(model->vertices[at[1]], model->vertices[at[2]],
                                           fabs(carom_draw_number(&drawn)));
            carom_vec point =
                carom_lerp(model->vertices[at[0]], on_edge, sqrt(fabs(carom_draw_number(&drawn))));
            covered += meets(ball, point, near, shape);
        }
    }
    return 2 * covered >= points;
}

/// Whether a part is named for the mesh, as UCX_Crate_01 is for Crate, however small it is.
static bool has_own_part(const char *mesh, const carom_shape *shape) {
    const carom_shape_info *info = carom_shape_describe(shape);
    size_t length = strlen(mesh);
    for (size_t i = 0; length > 0 && i < info->part_count; i++) {
        const char *part = info->parts[i].name;
        if (part && strncmp(part, mesh, length) == 0 &&
            (part[length] == '\0' ||
             (part[length] == '_' && !part[length + strspn(part + length, "_0123456789")])))
            return true;
    }
    return false;
}

static int compare_names(const void *first, const void *second) {
    return strcmp(((const carom_model_mesh *)first)->name,
                  ((const carom_model_mesh *)second)->name);
}

static bool find_uncovered(carom_inspection *inspection, const carom_shape *ball) {
    const carom_model_info *model = inspection->model;
    const carom_shape *authored = inspection->fits[CAROM_VOLUME_AUTHORED].shape;
    if (!authored) return true;
    carom_model_mesh *found = inspection->uncovered =
        carom_allocate(NULL, model->mesh_count, sizeof *found);
    if (!found) return false;
    size_t count = 0;
    for (size_t i = 0; i < model->mesh_count; i++) {
        const carom_model_mesh *mesh = &model->meshes[i];
        if (!mesh->collides && !is_covered(model, mesh, ball, authored) &&
            !has_own_part(mesh->name, authored))
            found[count++] = *mesh;
    }
    qsort(found, count, sizeof *found, compare_names);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && compare_names(&found[i], &found[kept - 1]) == 0)
            found[kept - 1].triangle_count += found[i].triangle_count;
        else
            found[kept++] = found[i];
    }
    inspection->uncovered_count = kept;
    return true;
}

carom_status carom_inspect_space(carom_inspection *inspection, const carom_shape *hull,
                                 carom_error *error) {
    carom_shape *ball = NULL;
    CAROM_TRY(carom_shape_sphere(NULL, 1, &ball, error));
    find_room(inspection, hull, ball);
    bool listed = find_uncovered(inspection, ball);
    carom_shape_release(ball);
    return listed ? CAROM_OK : CAROM_FAIL_MEMORY(error);
}
