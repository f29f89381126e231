// The depth of two cores in each other, by the expanding polytope algorithm, in fixed storage.
//
// The polytope lies within the difference of the cores, and grows through its face nearest the
// origin until that face is on the boundary. The origin may be on the polytope, or a rounding error
// outside it, since faces get their sides from their winding alone.
#include "shape/convex/minkowski.h"

enum { MOST_CORNERS = 384, MOST_FACES = 2 * MOST_CORNERS, NONE = -1 };

typedef struct {
    carom_vec outward;
    double depth; ///< Of the origin behind the face; infinite once the face is removed.
    int16_t corners[3];
    int16_t beside[3]; ///< The face across the edge that starts at each corner.
} face;

/// An edge round the hole that removed faces leave, and the face that remains beside it.
typedef struct {
    int16_t from, to, beside;
} horizon_edge;

typedef struct {
    carom_support corners[MOST_CORNERS];
    face faces[MOST_FACES];
    int16_t removed[MOST_FACES];
    horizon_edge horizon[MOST_CORNERS];
    int corner_count, face_count, removed_count, horizon_count;
} polytope;

/// Adds corners until there are four. False if the origin proves to be on the boundary first.
static bool fill_out(carom_minkowski *set, carom_simplex *simplex) {
    carom_support *c = simplex->corners;
    while (simplex->count < 4) {
        carom_vec normal = CAROM_VEC_ZERO;
        if (simplex->count == 3) normal = carom_supports_normal(&c[0], &c[1], &c[2]);
        if (carom_is_zero(normal))
            normal = carom_perpendicular(carom_support_edge(&c[0], &c[simplex->count - 1]));
        carom_support lowest = carom_minkowski_lowest(set, normal);
        double gain = carom_dot(carom_support_edge(&lowest, &c[0]), normal);
        if (gain <= set->tolerance + CAROM_FLUSH / 4) return false;
        c[simplex->count++] = lowest;
    }
    return true;
}

/// False if the face has no area.
static bool find_plane(const polytope *shape, face *side) {
    const carom_support *c = shape->corners;
    side->outward =
        carom_supports_normal(&c[side->corners[0]], &c[side->corners[1]], &c[side->corners[2]]);
    if (carom_is_zero(side->outward)) return false;
    side->depth = carom_dot(side->outward, c[side->corners[0]].at);
    return true;
}

static void start(polytope *shape, const carom_simplex *simplex) {
    static const face sides[4] = {{.corners = {0, 1, 2}, .beside = {1, 2, 3}},
                                  {.corners = {1, 0, 3}, .beside = {0, 3, 2}},
                                  {.corners = {2, 1, 3}, .beside = {0, 1, 3}},
                                  {.corners = {0, 2, 3}, .beside = {0, 2, 1}}};
    const carom_support *c = simplex->corners;
    bool inside_out =
        carom_dot(carom_supports_normal(&c[0], &c[1], &c[2]), carom_support_edge(&c[0], &c[3])) > 0;
    for (int i = 0; i < 4; i++) shape->corners[i] = c[inside_out && i < 2 ? 1 - i : i];
    for (int i = 0; i < 4; i++) {
        shape->faces[i] = sides[i];
        if (!find_plane(shape, &shape->faces[i])) shape->faces[i].depth = DBL_MAX;
    }
    shape->corner_count = shape->face_count = 4;
}

/// Removes the face `first` and the faces joined to it that `apex` is in front of.
static void open_hole(polytope *shape, int first, const carom_support *apex, double tolerance) {
    shape->faces[first].depth = INFINITY;
    shape->removed[0] = (int16_t)first;
    shape->removed_count = 1;
    for (int next = 0; next < shape->removed_count; next++) {
        for (int i = 0; i < 3; i++) {
            int16_t index = shape->faces[shape->removed[next]].beside[i];
            face *side = &shape->faces[index];
            carom_vec rise = carom_support_edge(&shape->corners[side->corners[0]], apex);
            if (isinf(side->depth) || carom_dot(rise, side->outward) <= tolerance) continue;
            side->depth = INFINITY;
            shape->removed[shape->removed_count++] = index;
        }
    }
}

/// Lists the edges round the hole, in order. False if rounding has made them more than one loop.
static bool trace_horizon(polytope *shape) {
    horizon_edge *horizon = shape->horizon;
    int count = 0;
    for (int next = 0; next < shape->removed_count; next++) {
        const face *side = &shape->faces[shape->removed[next]];
        for (int i = 0; i < 3; i++) {
            if (isinf(shape->faces[side->beside[i]].depth)) continue;
            if (count == MOST_CORNERS) return false;
            horizon[count++] =
                (horizon_edge){side->corners[i], side->corners[(i + 1) % 3], side->beside[i]};
        }
    }
    for (int i = 1; i < count; i++) {
        int found = NONE;
        for (int j = i; j < count; j++) {
            if (horizon[j].from != horizon[i - 1].to) continue;
            if (found != NONE) return false;
            found = j;
        }
        if (found == NONE) return false;
        horizon_edge edge = horizon[found];
        horizon[found] = horizon[i];
        horizon[i] = edge;
    }
    shape->horizon_count = count;
    return count >= 3 && count <= shape->removed_count + 2;
}

/// Joins each edge of the horizon to `apex`, in the places of the removed faces and up to two more.
static bool close_hole(polytope *shape, const carom_support *apex) {
    int count = shape->horizon_count;
    int16_t tip = (int16_t)shape->corner_count++;
    shape->corners[tip] = *apex;
    int16_t *places = shape->removed;
    while (shape->removed_count < count)
        places[shape->removed_count++] = (int16_t)shape->face_count++;
    bool sound = true;
    for (int i = 0; i < count; i++) {
        horizon_edge edge = shape->horizon[i];
        face *side = &shape->faces[places[i]];
        *side = (face){
            .depth = INFINITY,
            .corners = {edge.from, edge.to, tip},
            .beside = {edge.beside, places[(i + 1) % count], places[(i + count - 1) % count]}};
        sound = find_plane(shape, side) && sound;
        face *kept = &shape->faces[edge.beside];
        for (int j = 0; j < 3; j++)
            if (kept->corners[j] == edge.to) kept->beside[j] = places[i];
    }
    return sound;
}

/// False if it ran out of room or precision before it reached the boundary.
static bool grow(polytope *shape, carom_minkowski *set) {
    while (shape->corner_count < MOST_CORNERS) {
        int nearest = 0;
        for (int i = 1; i < shape->face_count; i++)
            if (shape->faces[i].depth < shape->faces[nearest].depth) nearest = i;
        const face *side = &shape->faces[nearest];
        if (side->depth >= DBL_MAX) return false;
        if (set->early_out && -side->depth < set->level) return true;
        carom_support apex = carom_minkowski_lowest(set, carom_negate(side->outward));
        carom_vec rise = carom_support_edge(&shape->corners[side->corners[0]], &apex);
        if (carom_dot(rise, side->outward) <= set->tolerance) return true;
        open_hole(shape, nearest, &apex, set->tolerance / 2);
        if (!trace_horizon(shape) || !close_hole(shape, &apex)) return false;
    }
    return false;
}

/// A flat side is many triangles, and the one that ended the search need not hold the target.
static carom_support nearest_on_surface(const polytope *shape, carom_vec target) {
    carom_support best = shape->corners[0];
    double least = INFINITY;
    for (int i = 0; i < shape->face_count; i++) {
        const face *side = &shape->faces[i];
        if (fabs(side->depth - carom_dot(side->outward, target)) >= least) continue;
        carom_simplex triangle = {.count = 3};
        for (int j = 0; j < 3; j++) triangle.corners[j] = shape->corners[side->corners[j]];
        carom_support found = carom_simplex_nearest(&triangle, target);
        if (carom_distance(found.at, target) >= least) continue;
        least = carom_distance(found.at, target);
        best = found;
    }
    return best;
}

/// For round hulls that are nearly concentric, where every way out is about as deep.
static void try_every_face(carom_minkowski *set) {
    for (int owner = 0; owner < 2; owner++) {
        const carom_convex *piece = owner == 0 ? set->b : set->a;
        for (size_t i = 0; i < carom_convex_face_count(piece); i++) {
            carom_vec normal = carom_convex_face_normal(piece, i);
            if (!carom_is_zero(normal))
                carom_minkowski_lowest(set, owner == 0 ? normal : carom_negate(normal));
        }
    }
}

carom_support carom_minkowski_expand(carom_minkowski *set, carom_simplex *simplex) {
    if (!fill_out(set, simplex)) return carom_simplex_nearest(simplex, CAROM_VEC_ZERO);
    polytope shape;
    start(&shape, simplex);
    if (!grow(&shape, set)) try_every_face(set);
    if (set->early_out) return shape.corners[0];
    return nearest_on_surface(&shape, carom_scale(set->normal, set->separation));
}
