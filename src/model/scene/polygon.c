// Ear clipping: a convex corner whose triangle holds no reflex corner can be cut off.
#include "model/scene/polygon.h"
#include "math/linear.h"

#define MAX_STEPS 200000000

typedef carom_polygon_corner corner;

static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const corner *corners, uint32_t index) {
    return turn(&corners[corners[index].before], &corners[index], &corners[corners[index].after]);
}

/// Views the face along the axis that it most nearly faces, which rounds nothing.
static void flatten(corner *corners, const carom_vec *vertices, const uint32_t *indices,
                    uint32_t count) {
    carom_vec origin = vertices[indices[0]];
    carom_vec area = CAROM_VEC_ZERO;
    for (uint32_t i = 2; i < count; i++)
        area = carom_add(area, carom_cross(carom_sub(vertices[indices[i - 1]], origin),
                                           carom_sub(vertices[indices[i]], origin)));
    double largest = carom_largest(area);
    for (uint32_t i = 0; i < count; i++) {
        carom_vec v = vertices[indices[i]];
        carom_vec seen = {v.x, v.y, area.z};
        if (fabs(area.x) == largest) seen = (carom_vec){v.y, v.z, area.x};
        if (fabs(area.y) == largest) seen = (carom_vec){v.z, v.x, area.y};
        corners[i] = (corner){seen.x,
                              seen.z < 0 ? -seen.y : seen.y,
                              indices[i],
                              (i > 0 ? i : count) - 1,
                              i + 1 < count ? i + 1 : 0,
                              false};
    }
}

static bool same_place(const corner *a, const corner *b) {
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(const carom_polygon *polygon, uint32_t index, size_t *steps) {
    const corner *corners = polygon->corners.items;
    const corner *b = &corners[index];
    const corner *a = &corners[b->before];
    const corner *c = &corners[b->after];
    if (same_place(a, b) || same_place(b, c) || same_place(c, a)) return true;
    if (turn(a, b, c) <= 0) return false;
    for (size_t i = 0; i < polygon->reflex.count; i++, ++*steps) {
        const corner *other = &corners[polygon->reflex.items[i]];
        if (other->clipped || turn(c, a, other) < 0 || turn(a, b, other) < 0 ||
            turn(b, c, other) < 0)
            continue;
        // The two sides of a slit share their ends, and neither is in the other's way.
        if (!same_place(other, a) && !same_place(other, b) && !same_place(other, c)) return false;
    }
    return true;
}

static void clip(carom_polygon *polygon, uint32_t index) {
    corner *corners = polygon->corners.items;
    corner *ear = &corners[index];
    uint32_t *triangle = polygon->triangles.items + polygon->triangles.count;
    triangle[0] = corners[ear->before].vertex;
    triangle[1] = ear->vertex;
    triangle[2] = corners[ear->after].vertex;
    polygon->triangles.count += 3;
    corners[ear->before].after = ear->after;
    corners[ear->after].before = ear->before;
    ear->clipped = true;
}

carom_status carom_polygon_split(carom_polygon *polygon, const carom_vec *vertices,
                                 const uint32_t *indices, size_t count) {
    if (!CAROM_RESERVE(NULL, &polygon->triangles, 3 * count) ||
        !CAROM_RESERVE(NULL, &polygon->corners, count) ||
        !CAROM_RESERVE(NULL, &polygon->reflex, count))
        return CAROM_NO_MEMORY;
    corner *corners = polygon->corners.items;
    flatten(corners, vertices, indices, (uint32_t)count);
    polygon->triangles.count = polygon->reflex.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (turn_at(corners, i) <= 0) polygon->reflex.items[polygon->reflex.count++] = i;

    size_t passed = 0;
    size_t steps = 0;
    for (uint32_t at = 1; count >= 3; at = corners[at].after) {
        if (++steps > MAX_STEPS) return CAROM_INVALID;
        // A face that crosses itself, or has no area, may have no ear. Any corner will do then.
        if (count > 3 && passed++ < count && !is_ear(polygon, at, &steps)) continue;
        clip(polygon, at);
        count--;
        passed = 0;
    }
    return CAROM_OK;
}

void carom_polygon_free(carom_polygon *polygon) {
    CAROM_RELEASE(NULL, &polygon->triangles);
    CAROM_RELEASE(NULL, &polygon->corners);
    CAROM_RELEASE(NULL, &polygon->reflex);
}
