// Each face starts as a huge square in its plane, and is clipped by all the other planes.
#include "model/level/quake/brush.h"
#include "math/linear.h"

#define SQUARE_REACH                                                                               \
    0x1p20            ///< Units. A corner half as far from its face's point was never clipped.
#define ON_PLANE 1e-7 ///< Units: a little over the rounding of such a square.
/// Units; 0.03 mm. Editors save planes with few digits, so corners this near each other, or the
/// grid, were meant to be the same.
#define WELD 1e-3

carom_brush_face carom_brush_face_from(const carom_vec points[3], carom_word texture) {
    carom_vec normal =
        carom_cross(carom_sub(points[0], points[1]), carom_sub(points[2], points[1]));
    return (carom_brush_face){points[1], carom_normalized(normal), .texture = texture};
}

static double height_over(const carom_brush_face *face, carom_vec point) {
    return carom_dot(carom_sub(point, face->point), face->normal);
}

static bool start_square(const carom_brush_face *face, carom_winding *square) {
    carom_vec helper = fabs(face->normal.z) < 0.7 ? (carom_vec){0, 0, 1} : (carom_vec){1, 0, 0};
    carom_vec u = carom_scale(carom_normalized(carom_cross(helper, face->normal)), SQUARE_REACH);
    carom_vec v = carom_cross(face->normal, u);
    if (!CAROM_RESERVE(NULL, square, 4)) return false;
    for (square->count = 0; square->count < 4; square->count++) {
        square->items[square->count] = carom_add(face->point, carom_add(u, v));
        carom_vec turned = carom_negate(u);
        u = v, v = turned;
    }
    return true;
}

static bool clip(const carom_winding *from, const carom_brush_face *by, carom_winding *to) {
    if (!CAROM_RESERVE(NULL, to, 2 * from->count)) return false;
    to->count = 0;
    for (size_t i = 0; i < from->count; i++) {
        carom_vec a = from->items[i], b = from->items[(i + 1) % from->count];
        double over_a = height_over(by, a), over_b = height_over(by, b);
        if (over_a <= ON_PLANE) to->items[to->count++] = a;
        if (carom_least(over_a, over_b) >= -ON_PLANE || carom_most(over_a, over_b) <= ON_PLANE)
            continue;
        carom_vec cut = carom_lerp(a, b, over_a / (over_a - over_b));
        // This takes out the rounding of a long edge, and all of it if the plane is along an axis.
        to->items[to->count++] = carom_add_scaled(cut, by->normal, -height_over(by, cut));
    }
    return true;
}

static double on_grid(double value) {
    return fabs(value - round(value)) <= WELD ? round(value) + 0.0 : value;
}

static bool add_corner(carom_polyhedron *solid, carom_brush_face *face, carom_vec point) {
    point = (carom_vec){on_grid(point.x), on_grid(point.y), on_grid(point.z)};
    uint32_t index = 0;
    while (index < solid->vertices.count &&
           carom_largest(carom_sub(solid->vertices.items[index], point)) > WELD)
        index++;
    if (index == solid->vertices.count && !CAROM_APPEND(NULL, &solid->vertices, point))
        return false;
    for (size_t i = face->first_corner; i < solid->corners.count; i++)
        if (solid->corners.items[i] == index) return true;
    face->corner_count++;
    return CAROM_APPEND(NULL, &solid->corners, index);
}

static bool cut_face(const carom_brush_face *faces, size_t count, size_t index,
                     carom_polyhedron *solid) {
    const carom_brush_face *face = &faces[index];
    if (!start_square(face, &solid->polygon)) return false;
    for (size_t i = 0; i < count && solid->polygon.count > 0; i++) {
        if (i == index) continue;
        if (!clip(&solid->polygon, &faces[i], &solid->clipped)) return false;
        carom_winding spare = solid->polygon;
        solid->polygon = solid->clipped, solid->clipped = spare;
        bool repeats = i < index && carom_distance(faces[i].normal, face->normal) < ON_PLANE &&
                       fabs(height_over(&faces[i], face->point)) <= ON_PLANE;
        if (repeats) solid->polygon.count = 0;
    }
    return true;
}

static bool is_flat(const carom_brush_face *face, const carom_polyhedron *solid) {
    for (size_t i = 0; i < solid->vertices.count; i++)
        if (height_over(face, solid->vertices.items[i]) < -2 * WELD) return false;
    return true;
}

carom_status carom_brush_solve(carom_brush_face *faces, size_t count, carom_polyhedron *solid,
                               const char **fault) {
    solid->vertices.count = solid->corners.count = 0;
    bool open = false, flat = false, planeless = false;
    for (carom_brush_face *face = faces; face < faces + count; face++) {
        face->first_corner = solid->corners.count;
        face->corner_count = 0;
        planeless |= carom_is_zero(face->normal);
        if (carom_is_zero(face->normal)) continue;
        if (!cut_face(faces, count, (size_t)(face - faces), solid)) return CAROM_NO_MEMORY;
        for (size_t i = 0; i < solid->polygon.count; i++) {
            open |= !(carom_distance(solid->polygon.items[i], face->point) < SQUARE_REACH / 2);
            if (!add_corner(solid, face, solid->polygon.items[i])) return CAROM_NO_MEMORY;
        }
        if (face->corner_count < 3) face->corner_count = 0;
    }
    for (size_t i = 0; i < count; i++)
        flat |= faces[i].corner_count > 0 && is_flat(&faces[i], solid);
    *fault = NULL;
    if (flat || solid->vertices.count < 4) *fault = "it has no volume";
    if (open) *fault = "its faces do not close it";
    if (*fault && planeless) *fault = "the three points of a face are in line";
    return CAROM_OK;
}

void carom_polyhedron_free(carom_polyhedron *solid) {
    CAROM_RELEASE(NULL, &solid->vertices);
    CAROM_RELEASE(NULL, &solid->corners);
    CAROM_RELEASE(NULL, &solid->polygon);
    CAROM_RELEASE(NULL, &solid->clipped);
}
