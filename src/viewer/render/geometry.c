#include "viewer/render/geometry.h"
#include "math/linear.h"
#include "record/containers/map.h"

#define FACE_CELLS 1024 ///< A heightfield with more cells a side is drawn from some of its samples.
#define EDGE_CELLS 128
#define ONE_FACE (1 - 1e-6) ///< The least cosine between two triangles of one face.
#define SOFT_EDGE 0.85      ///< Likewise, across an edge that is part of a curve: about 32 degrees.

typedef struct {
    carom_vertices *out;
    carom_vec center;
    carom_ink color;
} pen;

static void put(const pen *to, carom_vec point) {
    point = carom_sub(point, to->center);
    carom_vertex vertex = {{(float)point.x, (float)point.y, (float)point.z}, to->color};
    (void)CAROM_APPEND(NULL, to->out, vertex);
}

static void put_line(const pen *to, carom_vec a, carom_vec b) {
    put(to, a);
    put(to, b);
}

/// Split from `a` to `c`.
static void put_quad(const pen *to, carom_vec a, carom_vec b, carom_vec c, carom_vec d) {
    const carom_vec corners[] = {a, b, c, a, c, d};
    for (size_t i = 0; i < CAROM_COUNT_OF(corners); i++) put(to, corners[i]);
}

static carom_vec box_corner(unsigned bits) {
    return (carom_vec){bits & 1 ? 1 : -1, bits & 2 ? 1 : -1, bits & 4 ? 1 : -1};
}

static void box_faces(const pen *to) {
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned out = 1U << axis, u = 1U << (axis + 1) % 3, v = 1U << (axis + 2) % 3;
        put_quad(to, box_corner(0), box_corner(v), box_corner(u | v), box_corner(u));
        put_quad(to, box_corner(out), box_corner(out | u), box_corner(7), box_corner(out | v));
    }
}

static void box_edges(const pen *to) {
    for (unsigned corner = 0; corner < 8; corner++)
        for (unsigned axis = 1; axis < 8; axis *= 2)
            if (!(corner & axis)) put_line(to, box_corner(corner), box_corner(corner | axis));
}

/// Rings run from pole to pole, from 0 to `sides / 2 + 1`, with two at the equator.
static carom_vec ball_point(int ring, int side, int sides) {
    const double off_equator = 1e-6;
    bool lower = ring > sides / 4;
    double down = 2 * CAROM_PI * (ring - lower) / sides, round = 2 * CAROM_PI * side / sides;
    return (carom_vec){sin(down) * cos(round), cos(down) + (lower ? -off_equator : off_equator),
                       sin(down) * sin(round)};
}

static void ball_faces(const pen *to, int sides) {
    for (int ring = 0; ring <= sides / 2; ring++)
        for (int side = 0; side < sides; side++)
            put_quad(to, ball_point(ring, side, sides), ball_point(ring, side + 1, sides),
                     ball_point(ring + 1, side + 1, sides), ball_point(ring + 1, side, sides));
}

static void ball_edges(const pen *to, int sides) {
    for (int ring = sides / 4; ring <= sides / 4 + 1; ring++)
        for (int side = 0; side < sides; side++)
            put_line(to, ball_point(ring, side, sides), ball_point(ring, side + 1, sides));
    for (int side = 0; side < sides; side += sides / 4)
        for (int ring = 0; ring <= sides / 2; ring++)
            put_line(to, ball_point(ring, side, sides), ball_point(ring + 1, side, sides));
}

static carom_vec sample(const carom_shape_info *field, size_t column, size_t row) {
    column = column < field->columns ? column : field->columns - 1;
    row = row < field->rows ? row : field->rows - 1;
    carom_vec unit = {(double)column / (double)(field->columns - 1) - 0.5,
                      field->heights[row * field->columns + column],
                      (double)row / (double)(field->rows - 1) - 0.5};
    return carom_mul(unit, field->size);
}

static void heightfield(const pen *to, const carom_shape_info *field, bool edges) {
    size_t most = edges ? EDGE_CELLS : FACE_CELLS;
    size_t across = (field->columns - 2) / most + 1, along = (field->rows - 2) / most + 1;
    for (size_t row = 0; row + 1 < field->rows; row += along) {
        for (size_t column = 0; column + 1 < field->columns; column += across) {
            carom_vec a = sample(field, column, row), b = sample(field, column, row + along);
            carom_vec c = sample(field, column + across, row + along);
            carom_vec d = sample(field, column + across, row);
            if (!edges) put_quad(to, b, c, d, a); // Split as the shape splits it.
            if (edges) put_line(to, a, b);
            if (edges) put_line(to, a, d);
            if (edges && row + along + 1 >= field->rows) put_line(to, b, c);
            if (edges && column + across + 1 >= field->columns) put_line(to, d, c);
        }
    }
}

static carom_vec normal_of(const carom_shape_info *info, size_t triangle) {
    const uint32_t *corners = &info->triangles[3 * triangle];
    carom_vec first = info->vertices[corners[0]];
    return carom_normalized(carom_cross(carom_sub(info->vertices[corners[1]], first),
                                        carom_sub(info->vertices[corners[2]], first)));
}

/// Each edge once; but for a hull, only those whose two normals have a cosine under `flat`.
static void triangle_edges(const pen *to, const carom_shape_info *info, double flat) {
    carom_map seen = {0};
    for (size_t i = 0; i < info->triangle_count * 3; i++) {
        uint32_t a = info->triangles[i], b = info->triangles[i % 3 == 2 ? i - 2 : i + 1];
        uint64_t twin = carom_map_remove(&seen, b, a);
        if (!twin) (void)carom_map_put(&seen, a, b, i / 3 + 1);
        bool crease = twin && carom_dot(normal_of(info, i / 3), normal_of(info, twin - 1)) < flat;
        if (info->kind == CAROM_SHAPE_HULL ? crease : !twin)
            put_line(to, info->vertices[a], info->vertices[b]);
    }
    for (size_t i = 0; info->kind == CAROM_SHAPE_HULL && i < seen.capacity; i++)
        if (seen.slots[i].value)
            put_line(to, info->vertices[seen.slots[i].a], info->vertices[seen.slots[i].b]);
    carom_map_clear(&seen);
}

static void put_triangles(pen *to, const carom_vec *vertices, const uint32_t *triangles,
                          const carom_rgba *colors, size_t count) {
    for (size_t i = 0; i < count * 3; i++) {
        if (colors) to->color = carom_rgba_word(colors[i / 3]);
        put(to, vertices[triangles[i]]);
    }
}

carom_vec carom_mesh_center(const carom_drawn_mesh *mesh) {
    carom_bounds bounds = {0};
    if (mesh->look) bounds = mesh->look->bounds;
    if (mesh->shape) bounds = carom_shape_describe(mesh->shape)->bounds;
    return carom_bounds_center(bounds);
}

void carom_mesh_vertices(const carom_drawn_mesh *mesh, bool edges, carom_vertices *out) {
    pen to = {out, carom_mesh_center(mesh), 0};
    const carom_shape_info *info = mesh->shape ? carom_shape_describe(mesh->shape) : NULL;
    if (mesh->kind == CAROM_MESH_LINE) put_line(&to, CAROM_VEC_ZERO, (carom_vec){1, 0, 0});
    if (mesh->kind == CAROM_MESH_BOX) (edges ? box_edges : box_faces)(&to);
    if (mesh->kind == CAROM_MESH_BALL) edges ? ball_edges(&to, 48) : ball_faces(&to, 36);
    if (mesh->kind == CAROM_MESH_SMALL_BALL) edges ? ball_edges(&to, 12) : ball_faces(&to, 8);
    if (info && info->kind == CAROM_SHAPE_HEIGHTFIELD)
        heightfield(&to, info, edges);
    else if (info && edges)
        triangle_edges(&to, info, mesh->kind == CAROM_MESH_CREASES ? SOFT_EDGE : ONE_FACE);
    else if (info)
        put_triangles(&to, info->vertices, info->triangles, NULL, info->triangle_count);
    const carom_look *look = mesh->look;
    if (look && !edges)
        put_triangles(&to, look->vertices, look->triangles, look->colors, look->triangle_count);
}
