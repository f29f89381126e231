// Making a prism of an outline, as convex parts that share whole edges.
//
// Ears are clipped, the one with the shortest diagonal first. Each is merged with the parts across
// its edges wherever the result stays convex, which is Hertel and Mehlhorn's method.
#include "math/tolerance.h"
#include "shape/kinds/layout.h"

/// A point of the outline. Those not yet clipped form a ring, anticlockwise once it is checked.
typedef struct corner corner;
/// An edge of a part. Each part is an anticlockwise ring of them.
typedef struct half_edge half_edge;

struct corner {
    carom_vec at;
    size_t number; ///< In the caller's list, from 1.
    corner *previous, *next;
    half_edge *beyond; ///< Of the part across its edge to `next`; NULL for the outline's own.
    double diagonal;   ///< The squared length of the cut that clips it; INFINITY if it is no ear.
};

struct half_edge {
    carom_vec from;
    half_edge *previous, *next;
    bool done; ///< It was merged away, or its part has been made.
};

typedef struct {
    const carom_allocator *allocator;
    corner *corners, *ring;
    size_t ring_count;
    half_edge *edges;
    size_t edge_count;
    carom_vec *vertices; ///< Room for those of any one part.
    carom_part *parts;
    size_t part_count;
} polygon;

/// 1 if `point` is left of the line from `a` to `b`, -1 if it is right, and 0 if it is on it.
static int side(carom_vec a, carom_vec b, carom_vec point) {
    carom_vec along = carom_sub(b, a);
    double area = carom_cross(along, carom_sub(point, a)).z;
    if (area * area <= CAROM_PRECISION * CAROM_PRECISION * carom_square(along)) return 0;
    return area > 0 ? 1 : -1;
}

static bool on_segment(carom_vec a, carom_vec b, carom_vec point) {
    return side(a, b, point) == 0 && carom_dot(carom_sub(point, a), carom_sub(point, b)) <= 0;
}

static void unlink_corner(polygon *p, corner *c) {
    c->previous->next = c->next;
    c->next->previous = c->previous;
    p->ring = c->next;
    p->ring_count--;
}

/// Leaves out each point that repeats a neighbour, or lies on the way between its two.
static carom_status read_outline(polygon *p, carom_points outline, carom_error *error) {
    size_t count = outline.count;
    for (size_t i = 0; i < count; i++) {
        carom_vec at = carom_points_at(outline, i);
        carom_line field = carom_format("points[%zu]", i + 1);
        CAROM_TRY(carom_check_vec(at, CAROM_MAX_COORDINATE, field.text, error));
        if (at.z != 0)
            return CAROM_FAIL(error, CAROM_INVALID,
                              "%s.z is %.14g; an outline lies in X and Y, so leave z out, and turn "
                              "or move the actor instead",
                              field.text, at.z);
        p->corners[i] = (corner){
            at, i + 1, &p->corners[(i + count - 1) % count], &p->corners[(i + 1) % count], NULL, 0};
    }
    p->ring = p->corners;
    p->ring_count = count;
    for (size_t i = count; i-- > 0 && p->ring_count >= 3;) {
        corner *c = &p->corners[i];
        if (carom_distance(c->previous->at, c->at) <= CAROM_PRECISION ||
            on_segment(c->previous->at, c->next->at, c->at))
            unlink_corner(p, c);
    }
    if (p->ring_count >= 3) return CAROM_OK;
    return CAROM_FAIL(error, CAROM_INVALID,
                      "the polygon has no area; give it three points that are not in line");
}

/// Whether the edges that leave two corners have more in common than a corner between them.
static bool edges_meet(const corner *a, const corner *b) {
    const corner *const ends[2][2] = {{a, a->next}, {b, b->next}};
    bool straddle = true;
    for (int i = 0; i < 2; i++) {
        const corner *from = ends[i][0];
        const corner *to = ends[i][1];
        const corner *const *other = ends[1 - i];
        for (int j = 0; j < 2; j++)
            if (other[j] != from && other[j] != to && on_segment(from->at, to->at, other[j]->at))
                return true;
        straddle &= side(from->at, to->at, other[0]->at) * side(from->at, to->at, other[1]->at) < 0;
    }
    return straddle;
}

static carom_bounds edge_bounds(const corner *c) {
    return (carom_bounds){carom_vec_least(c->at, c->next->at), carom_vec_most(c->at, c->next->at)};
}

static carom_status check_simple(polygon *p, carom_error *error) {
    while (p->ring->previous->number < p->ring->number) p->ring = p->ring->previous;
    for (const corner *a = p->ring; a->next != p->ring; a = a->next) {
        carom_bounds near = carom_bounds_grown(edge_bounds(a), CAROM_PRECISION);
        for (const corner *b = a->next; b != p->ring; b = b->next)
            if (carom_bounds_overlap(near, edge_bounds(b)) && edges_meet(a, b))
                return CAROM_FAIL(error, CAROM_INVALID,
                                  "the polygon crosses itself: the edge from point %zu to %zu "
                                  "meets the edge from point %zu to %zu; list the points in order "
                                  "round the outline, or make it two polygons",
                                  a->number, a->next->number, b->number, b->next->number);
    }
    return CAROM_OK;
}

static void wind_anticlockwise(polygon *p) {
    double area = 0;
    carom_vec origin = p->ring->at;
    for (const corner *c = p->ring->next; c != p->ring; c = c->next)
        area += carom_cross(carom_sub(c->at, origin), carom_sub(c->next->at, origin)).z;
    corner *c = p->ring;
    for (size_t i = 0; area < 0 && i < p->ring_count; i++) {
        corner *next = c->next;
        c->next = c->previous;
        c = c->previous = next;
    }
}

static void judge_ear(corner *c) {
    carom_vec a = c->previous->at;
    carom_vec b = c->next->at;
    c->diagonal = INFINITY;
    if (side(b, a, c->at) <= 0) return;
    for (const corner *other = c->next->next; other != c->previous; other = other->next)
        if (side(b, a, other->at) >= 0 && side(a, c->at, other->at) >= 0 &&
            side(c->at, b, other->at) >= 0)
            return;
    c->diagonal = carom_square(carom_sub(b, a));
}

/// Joins the parts on the two sides of an edge, if they make a convex one.
static void merge(half_edge *edge, half_edge *twin) {
    half_edge *const sides[] = {edge, twin};
    for (int i = 0; i < 2; i++)
        if (side(sides[1 - i]->next->next->from, sides[i]->previous->from, sides[i]->from) < 0)
            return;
    for (int i = 0; i < 2; i++) {
        sides[i]->previous->next = sides[1 - i]->next;
        sides[1 - i]->next->previous = sides[i]->previous;
        sides[i]->done = true;
    }
}

static void clip(polygon *p, corner *ear) {
    corner *const tips[] = {ear->previous, ear, ear->next};
    half_edge *edges = &p->edges[p->edge_count];
    p->edge_count += 3;
    for (int i = 0; i < 3; i++)
        edges[i] = (half_edge){tips[i]->at, &edges[(i + 2) % 3], &edges[(i + 1) % 3], false};
    for (int i = 0; i < (p->ring_count == 3 ? 3 : 2); i++)
        if (tips[i]->beyond) merge(&edges[i], tips[i]->beyond);
    tips[0]->beyond = &edges[2];
    unlink_corner(p, ear);
}

static carom_status cut(polygon *p, carom_error *error) {
    corner *c = p->ring;
    for (size_t i = 0; i < p->ring_count; i++, c = c->next) judge_ear(c);
    while (p->ring_count > 3) {
        corner *ear = p->ring;
        for (c = ear->next; c != p->ring; c = c->next)
            if (c->diagonal < ear->diagonal) ear = c;
        if (isinf(ear->diagonal))
            return CAROM_FAIL(error, CAROM_INVALID,
                              "the polygon has no width near point %zu; widen it there",
                              ear->number);
        clip(p, ear);
        judge_ear(ear->previous);
        judge_ear(ear->next);
    }
    clip(p, p->ring);
    return CAROM_OK;
}

static carom_status add_part(polygon *p, half_edge *edge, double depth, carom_error *error) {
    size_t count = 0;
    for (; !edge->done; edge = edge->next) {
        edge->done = true;
        p->vertices[count++] = (carom_vec){edge->from.x, edge->from.y, -depth / 2};
        p->vertices[count++] = (carom_vec){edge->from.x, edge->from.y, depth / 2};
    }
    carom_part *part = &p->parts[p->part_count++];
    part->rotation = CAROM_QUAT_IDENTITY;
    return carom_shape_hull(p->allocator, carom_points_from(p->vertices, count), &part->shape,
                            error);
}

static carom_status make(polygon *p, carom_points outline, double depth, carom_shape **shape,
                         carom_error *error) {
    if (!p->corners || !p->edges || !p->vertices || !p->parts) return CAROM_FAIL_MEMORY(error);
    CAROM_TRY(read_outline(p, outline, error));
    CAROM_TRY(check_simple(p, error));
    wind_anticlockwise(p);
    CAROM_TRY(cut(p, error));
    for (size_t i = 0; i < p->edge_count; i++)
        if (!p->edges[i].done) CAROM_TRY(add_part(p, &p->edges[i], depth, error));
    if (p->part_count > 1)
        return carom_shape_compound(p->allocator, p->parts, p->part_count, shape, error);
    *shape = carom_shape_retain(p->parts[0].shape);
    return CAROM_OK;
}

carom_status carom_shape_polygon(const carom_allocator *allocator, carom_points outline,
                                 double depth, carom_shape **shape, carom_error *error) {
    size_t count = outline.count;
    CAROM_TRY(carom_check_number((double)count, 3, CAROM_MAX_POLYGON_POINTS, "the number of points",
                                 error));
    CAROM_TRY(carom_check_number(depth, 0, CAROM_MAX_COORDINATE, "depth", error));
    if (!outline.data) return CAROM_FAIL(error, CAROM_INVALID, "points is NULL");
    polygon p = {.allocator = allocator,
                 .corners = carom_allocate(allocator, count, sizeof *p.corners),
                 .edges = carom_allocate(allocator, 3 * count, sizeof *p.edges),
                 .vertices = carom_allocate(allocator, 2 * count, sizeof *p.vertices),
                 .parts = carom_allocate(allocator, count, sizeof *p.parts)};
    carom_status status = make(&p, outline, depth, shape, error);
    for (size_t i = 0; i < p.part_count; i++) carom_shape_release(p.parts[i].shape);
    void *blocks[] = {p.corners, p.edges, p.vertices, p.parts};
    for (size_t i = 0; i < CAROM_COUNT_OF(blocks); i++) carom_free(allocator, blocks[i]);
    return status;
}
