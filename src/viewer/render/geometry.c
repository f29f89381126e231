#include "viewer/render/geometry.h"
#include "math/linear.h"
#include "record/containers/map.h"

#define FACE_CELLS 1024 ///< A heightfield with more cells a side is drawn from some of its samples.
#define EDGE_CELLS 128
#define BOX_TRIANGLES 12
#define ONE_FACE (1 - 1e-6) ///< The least cosine between two triangles of one face.
#define SOFT_EDGE 0.85      ///< Likewise, across an edge that is part of a curve: about 32 degrees.

typedef struct {
    carom_vertices *out;
    carom_vec center;
    carom_ink color;
    const carom_part *part; ///< Whose frame the points are in, or NULL.
} pen;

static void put(const pen *to, carom_vec point) {
    if (to->part)
        point = carom_add(carom_quat_rotate(to->part->rotation, point), to->part->position);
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

/// Two for each face: the low one of an axis, and then the high.
static void box_triangle(size_t index, carom_vec corners[3]) {
    unsigned axis = (unsigned)index / 4;
    unsigned out = 1U << axis, u = 1U << (axis + 1) % 3, v = 1U << (axis + 2) % 3;
    const unsigned faces[2][4] = {{0, v, u | v, u}, {out, out | u, 7, out | v}};
    for (size_t k = 0; k < 3; k++)
        corners[k] = box_corner(faces[index / 2 % 2][k ? k + index % 2 : 0]);
}

static void put_triangle(const pen *to, const carom_vec corners[3]) {
    for (int k = 0; k < 3; k++) put(to, corners[k]);
}

static void box_faces(const pen *to) {
    carom_vec corners[3];
    for (size_t i = 0; i < BOX_TRIANGLES; i++) {
        box_triangle(i, corners);
        put_triangle(to, corners);
    }
}

static void box_edges(const pen *to, carom_bounds box) {
    carom_vec center = carom_bounds_center(box), half = carom_scale(carom_bounds_size(box), 0.5);
    for (unsigned corner = 0; corner < 8; corner++)
        for (unsigned axis = 1; axis < 8; axis *= 2)
            if (!(corner & axis))
                put_line(to, carom_add(center, carom_mul(box_corner(corner), half)),
                         carom_add(center, carom_mul(box_corner(corner | axis), half)));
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

size_t carom_piece_triangle_count(const carom_shape_info *piece) {
    if (piece->kind == CAROM_SHAPE_BOX) return BOX_TRIANGLES;
    if (piece->kind == CAROM_SHAPE_HEIGHTFIELD) return 2 * (piece->columns - 1) * (piece->rows - 1);
    return piece->triangles ? piece->triangle_count : 0;
}

void carom_piece_triangle(const carom_shape_info *piece, size_t index, carom_vec corners[3]) {
    if (piece->kind == CAROM_SHAPE_BOX) {
        carom_vec half = carom_scale(carom_bounds_size(piece->bounds), 0.5);
        box_triangle(index, corners);
        for (int k = 0; k < 3; k++)
            corners[k] = carom_add(carom_bounds_center(piece->bounds), carom_mul(corners[k], half));
    } else if (piece->kind == CAROM_SHAPE_HEIGHTFIELD) {
        size_t half = index % 2, column = index / 2 % (piece->columns - 1);
        size_t row = index / 2 / (piece->columns - 1);
        corners[0] = sample(piece, column + half, row + half);
        corners[1] = sample(piece, column + half, row + 1 - half);
        corners[2] = sample(piece, column + 1 - half, row + half);
    } else {
        for (size_t k = 0; k < 3; k++)
            corners[k] = piece->vertices[piece->triangles[3 * index + k]];
    }
}

carom_vec carom_triangle_normal(const carom_vec corners[3]) {
    return carom_normalized(
        carom_cross(carom_sub(corners[1], corners[0]), carom_sub(corners[2], corners[0])));
}

static carom_vec normal_of(const carom_shape_info *info, size_t triangle) {
    carom_vec corners[3];
    carom_piece_triangle(info, triangle, corners);
    return carom_triangle_normal(corners);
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

static void put_look(pen *to, const carom_look *look) {
    for (size_t i = 0; i < look->triangle_count * 3; i++) {
        if (look->colors) to->color = carom_rgba_word(look->colors[i / 3]);
        put(to, look->vertices[look->triangles[i]]);
    }
}

/// The shape of a mesh, or with a `part` other than CAROM_NO_INDEX that part of it.
static void put_piece(pen *to, const carom_drawn_mesh *mesh, uint32_t part, bool edges,
                      carom_palette *palette) {
    const carom_shape_info *piece = carom_shape_describe(to->part ? to->part->shape : mesh->shape);
    if (piece->kind == CAROM_SHAPE_HEIGHTFIELD) {
        heightfield(to, piece, edges);
    } else if (edges && piece->kind == CAROM_SHAPE_BOX) {
        box_edges(to, piece->bounds);
    } else if (edges) {
        triangle_edges(to, piece, mesh->kind == CAROM_MESH_CREASES ? SOFT_EDGE : ONE_FACE);
    } else {
        const carom_transform unmoved = CAROM_TRANSFORM_IDENTITY;
        for (uint32_t i = 0; i < carom_piece_triangle_count(piece); i++) {
            carom_vec corners[3];
            carom_piece_triangle(piece, i, corners);
            if (mesh->kind == CAROM_MESH_MATERIALS) {
                carom_vec normal = carom_triangle_normal(corners);
                if (to->part) normal = carom_quat_rotate(to->part->rotation, normal);
                to->color = carom_palette_ink(
                    palette, carom_shape_material_facing(mesh->shape, part,
                                                         piece->convex ? CAROM_NO_INDEX : i,
                                                         &unmoved, normal));
            }
            put_triangle(to, corners);
        }
    }
}

bool carom_part_is_merged(const carom_part *part) {
    carom_shape_kind kind = carom_shape_describe(part->shape)->kind;
    return kind == CAROM_SHAPE_HULL || (kind == CAROM_SHAPE_BOX && part->face_count > 0);
}

carom_vec carom_mesh_center(const carom_drawn_mesh *mesh) {
    carom_bounds bounds = {0};
    if (mesh->look) bounds = mesh->look->bounds;
    if (mesh->shape) bounds = carom_shape_describe(mesh->shape)->bounds;
    return carom_bounds_center(bounds);
}

void carom_mesh_vertices(const carom_drawn_mesh *mesh, bool edges, carom_palette *palette,
                         carom_vertices *out) {
    static const carom_vec unit[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    static const carom_bounds cube = {{-1, -1, -1}, {1, 1, 1}};
    pen to = {out, .center = carom_mesh_center(mesh)};
    if (mesh->kind == CAROM_MESH_LINE) put_line(&to, unit[0], unit[1]);
    if (mesh->kind == CAROM_MESH_TRIANGLE && !edges) put_triangle(&to, unit);
    if (mesh->kind == CAROM_MESH_BOX) edges ? box_edges(&to, cube) : box_faces(&to);
    if (mesh->kind == CAROM_MESH_BALL) edges ? ball_edges(&to, 48) : ball_faces(&to, 36);
    if (mesh->kind == CAROM_MESH_SMALL_BALL) edges ? ball_edges(&to, 12) : ball_faces(&to, 8);
    if (mesh->look && !edges) put_look(&to, mesh->look);
    if (!mesh->shape) return;
    const carom_shape_info *info = carom_shape_describe(mesh->shape);
    if (info->kind != CAROM_SHAPE_COMPOUND) put_piece(&to, mesh, CAROM_NO_INDEX, edges, palette);
    for (uint32_t i = 0; i < info->part_count; i++) {
        to.part = &info->parts[i];
        if (carom_part_is_merged(to.part)) put_piece(&to, mesh, i, edges, palette);
    }
}
