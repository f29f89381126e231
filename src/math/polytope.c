// Quickhull: each point outside the polytope waits on one facet that it lies above. A facet's
// highest point replaces all the facets that it sees with a fan from their rim, the horizon.
#include "math/polytope.h"
#include "math/linear.h"

#define NONE CAROM_POLYTOPE_NONE
/// Rounding moves a computed height by far less than this many grid steps.
#define SURE_HEIGHT 0.0625

typedef struct {
    __int128_t x, y, z;
} exact_vec;

static __int128_t exact_product(double a, double b) {
    return (__int128_t)(int64_t)a * (int64_t)b;
}

static exact_vec exact_normal(const carom_polytope *polytope, const carom_facet *facet) {
    carom_vec origin = polytope->points[facet->corners[0]];
    carom_vec a = carom_sub(polytope->points[facet->corners[1]], origin);
    carom_vec b = carom_sub(polytope->points[facet->corners[2]], origin);
    return (exact_vec){exact_product(a.y, b.z) - exact_product(a.z, b.y),
                       exact_product(a.z, b.x) - exact_product(a.x, b.z),
                       exact_product(a.x, b.y) - exact_product(a.y, b.x)};
}

static carom_vec offset_from(const carom_polytope *polytope, const carom_facet *facet,
                             uint32_t point) {
    return carom_sub(polytope->points[point], polytope->points[facet->corners[0]]);
}

static double height_above(const carom_polytope *polytope, const carom_facet *facet,
                           uint32_t point) {
    return carom_dot(facet->normal, offset_from(polytope, facet, point));
}

/// Strictly, and exactly.
static bool is_above(const carom_polytope *polytope, const carom_facet *facet, uint32_t point) {
    double height = height_above(polytope, facet, point);
    if (fabs(height) > SURE_HEIGHT) return height > 0;
    exact_vec normal = exact_normal(polytope, facet);
    carom_vec v = offset_from(polytope, facet, point);
    return normal.x * (int64_t)v.x + normal.y * (int64_t)v.y + normal.z * (int64_t)v.z > 0;
}

static carom_facet facet_through(const carom_polytope *polytope, uint32_t a, uint32_t b,
                                 uint32_t c) {
    carom_facet facet = {.corners = {a, b, c}, .outside = {NONE, NONE}};
    exact_vec normal = exact_normal(polytope, &facet);
    facet.normal =
        carom_normalized((carom_vec){(double)normal.x, (double)normal.y, (double)normal.z});
    return facet;
}

/// Stores a facet and lists it in `created`.
static bool create(carom_polytope *polytope, carom_facet facet) {
    const carom_allocator *allocator = polytope->allocator;
    if (polytope->spare.count == 0)
        return CAROM_APPEND(allocator, &polytope->created, (uint32_t)polytope->facets.count) &&
               CAROM_APPEND(allocator, &polytope->facets, facet);
    uint32_t slot = polytope->spare.items[--polytope->spare.count];
    polytope->facets.items[slot] = facet;
    return CAROM_APPEND(allocator, &polytope->created, slot);
}

/// Files a point under a new facet that it lies above. If there is none, it is inside.
static void file_point(carom_polytope *polytope, uint32_t point) {
    for (size_t i = 0; i < polytope->created.count; i++) {
        carom_facet *facet = &polytope->facets.items[polytope->created.items[i]];
        if (!is_above(polytope, facet, point)) continue;
        uint32_t *link = &facet->outside[polytope->doubtful && polytope->doubtful[point]];
        if (*link != NONE &&
            height_above(polytope, facet, point) <= height_above(polytope, facet, *link))
            link = &polytope->next[*link];
        polytope->next[point] = *link;
        *link = point;
        return;
    }
}

/// Fills `visible` with the facets that `eye` lies above, starting from one of them.
static bool find_visible(carom_polytope *polytope, uint32_t first, uint32_t eye) {
    carom_facet *facets = polytope->facets.items;
    facets[first].seen = ++polytope->searches;
    polytope->visible.count = 0;
    if (!CAROM_APPEND(polytope->allocator, &polytope->visible, first)) return false;
    for (size_t i = 0; i < polytope->visible.count; i++) {
        for (int edge = 0; edge < 3; edge++) {
            uint32_t other = facets[polytope->visible.items[i]].neighbours[edge];
            if (facets[other].seen == polytope->searches ||
                !is_above(polytope, &facets[other], eye))
                continue;
            facets[other].seen = polytope->searches;
            if (!CAROM_APPEND(polytope->allocator, &polytope->visible, other)) return false;
        }
    }
    return true;
}

static bool is_near_facet(const carom_polytope *polytope, const carom_facet *facet,
                          uint32_t point) {
    if (height_above(polytope, facet, point) > polytope->tolerance) return false;
    bool over_facet = true;
    for (int i = 0; i < 3; i++) {
        carom_vec start = polytope->points[facet->corners[i]];
        carom_vec edge = carom_sub(polytope->points[facet->corners[(i + 1) % 3]], start);
        carom_vec offset = carom_sub(polytope->points[point], start);
        double along = carom_clamp(carom_dot(offset, edge) / carom_dot(edge, edge), 0, 1);
        if (carom_distance(offset, carom_scale(edge, along)) <= polytope->tolerance) return true;
        over_facet = over_facet && carom_dot(carom_cross(edge, offset), facet->normal) > 0;
    }
    return over_facet;
}

/// Being near every plane is not enough: beyond a sharp edge, a far point is near both.
static bool is_near_visible(const carom_polytope *polytope, uint32_t point) {
    for (size_t i = 0; i < polytope->visible.count; i++)
        if (is_near_facet(polytope, &polytope->facets.items[polytope->visible.items[i]], point))
            return true;
    return false;
}

/// Joins `eye` to one edge of a visible facet, if that edge is on the horizon.
static bool raise_edge(carom_polytope *polytope, uint32_t visible, int edge, uint32_t eye) {
    const carom_facet *old = &polytope->facets.items[visible];
    uint32_t behind = old->neighbours[edge];
    if (polytope->facets.items[behind].seen == polytope->searches) return true;
    carom_facet facet =
        facet_through(polytope, old->corners[edge], old->corners[(edge + 1) % 3], eye);
    facet.neighbours[0] = behind;
    if (!create(polytope, facet)) return false;
    uint32_t slot = polytope->created.items[polytope->created.count - 1];
    polytope->starting[facet.corners[0]] = slot;
    carom_facet *kept = &polytope->facets.items[behind];
    for (int i = 0; i < 3; i++)
        if (kept->corners[i] == facet.corners[1]) kept->neighbours[i] = slot;
    return true;
}

/// Removes a facet, and hands the points that waited on it to the new ones.
static bool retire(carom_polytope *polytope, uint32_t slot) {
    carom_facet *facet = &polytope->facets.items[slot];
    for (int list = 0; list < 2; list++) {
        while (facet->outside[list] != NONE) {
            uint32_t point = facet->outside[list];
            facet->outside[list] = polytope->next[point];
            file_point(polytope, point);
        }
    }
    facet->removed = true;
    return CAROM_APPEND(polytope->allocator, &polytope->spare, slot);
}

static bool replace_visible(carom_polytope *polytope, uint32_t eye) {
    polytope->created.count = 0;
    for (size_t i = 0; i < polytope->visible.count; i++)
        for (int edge = 0; edge < 3; edge++)
            if (!raise_edge(polytope, polytope->visible.items[i], edge, eye)) return false;
    for (size_t i = 0; i < polytope->created.count; i++) {
        uint32_t slot = polytope->created.items[i];
        carom_facet *facets = polytope->facets.items;
        facets[slot].neighbours[1] = polytope->starting[facets[slot].corners[1]];
        facets[facets[slot].neighbours[1]].neighbours[2] = slot;
        if (!CAROM_APPEND(polytope->allocator, &polytope->pending, slot)) return false;
    }
    for (size_t i = 0; i < polytope->visible.count; i++)
        if (!retire(polytope, polytope->visible.items[i])) return false;
    return true;
}

/// Adds the sure points, or the doubtful ones. Facets take turns, which keeps the fans small.
static bool add_points(carom_polytope *polytope, bool doubtful) {
    polytope->pending.count = 0;
    for (uint32_t slot = 0; slot < polytope->facets.count; slot++)
        if (!CAROM_APPEND(polytope->allocator, &polytope->pending, slot)) return false;
    for (size_t i = 0; i < polytope->pending.count; i++) {
        uint32_t slot = polytope->pending.items[i];
        while (polytope->facets.items[slot].outside[doubtful] != NONE) {
            uint32_t *list = &polytope->facets.items[slot].outside[doubtful];
            uint32_t eye = *list;
            *list = polytope->next[eye];
            if (!find_visible(polytope, slot, eye)) return false;
            if (doubtful && is_near_visible(polytope, eye)) continue;
            if (!replace_visible(polytope, eye)) return false;
        }
    }
    return true;
}

static bool start_tetrahedron(carom_polytope *polytope, const uint32_t seed[4]) {
    static const uint32_t corners[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const uint32_t neighbours[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    carom_facet base = facet_through(polytope, seed[0], seed[1], seed[2]);
    bool inverted = is_above(polytope, &base, seed[3]);
    uint32_t order[4] = {seed[inverted], seed[!inverted], seed[2], seed[3]};
    for (int i = 0; i < 4; i++) {
        carom_facet facet = facet_through(polytope, order[corners[i][0]], order[corners[i][1]],
                                          order[corners[i][2]]);
        for (int edge = 0; edge < 3; edge++) facet.neighbours[edge] = neighbours[i][edge];
        if (!create(polytope, facet)) return false;
    }
    return true;
}

bool carom_polytope_build(carom_polytope *polytope, const uint32_t seed[4]) {
    polytope->next = carom_allocate(polytope->allocator, polytope->point_count, sizeof(uint32_t));
    polytope->starting =
        carom_allocate(polytope->allocator, polytope->point_count, sizeof(uint32_t));
    if (!polytope->next || !polytope->starting || !start_tetrahedron(polytope, seed)) return false;
    for (uint32_t point = 0; point < polytope->point_count; point++) file_point(polytope, point);
    return add_points(polytope, false) && add_points(polytope, true);
}

void carom_polytope_free(carom_polytope *polytope) {
    const carom_allocator *allocator = polytope->allocator;
    CAROM_RELEASE(allocator, &polytope->facets);
    CAROM_RELEASE(allocator, &polytope->visible);
    CAROM_RELEASE(allocator, &polytope->created);
    CAROM_RELEASE(allocator, &polytope->spare);
    CAROM_RELEASE(allocator, &polytope->pending);
    carom_free(allocator, polytope->next);
    carom_free(allocator, polytope->starting);
    polytope->next = polytope->starting = NULL;
}
