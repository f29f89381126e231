// The gap between any two cores, by the Gilbert-Johnson-Keerthi search.
//
// The next direction is the normal of the simplex's nearest feature, never the way to its nearest
// point. The newest corner always stays in the simplex, as it would in exact arithmetic, so the
// search still turns toward a flush face when its gain in distance is too small to measure.
#include "shape/convex/minkowski.h"

enum { MOST_STEPS = 96 };

/// The feature of a simplex that is nearest the origin. A triangle is wound to face the origin.
typedef struct {
    const carom_support *corners[3];
    int count;
    carom_vec normal; ///< From the origin toward the feature.
    double distance;
} nearest;

carom_vec carom_supports_normal(const carom_support *p, const carom_support *q,
                                const carom_support *r) {
    carom_vec pq = carom_support_edge(p, q);
    carom_vec qr = carom_support_edge(q, r);
    carom_vec rp = carom_support_edge(r, p);
    // The longest edge has the most rounding in it, so it is left out.
    double longest = carom_most(carom_most(carom_square(pq), carom_square(qr)), carom_square(rp));
    if (longest == carom_square(pq)) return carom_normalized(carom_true_cross(qr, rp));
    if (longest == carom_square(qr)) return carom_normalized(carom_true_cross(rp, pq));
    return carom_normalized(carom_true_cross(pq, qr));
}

static carom_support blend(const carom_support *from, const carom_support *to, double share) {
    return (carom_support){carom_lerp(from->a, to->a, share), carom_lerp(from->b, to->b, share),
                           carom_lerp(from->at, to->at, share)};
}

static carom_support nearest_on_edge(const carom_support *from, const carom_support *to,
                                     carom_vec target) {
    carom_vec edge = carom_support_edge(from, to);
    double along = carom_dot(carom_sub(target, from->at), edge);
    return along > 0 ? blend(from, to, carom_least(along / carom_square(edge), 1)) : *from;
}

carom_support carom_simplex_nearest(const carom_simplex *simplex, carom_vec target) {
    const carom_support *c = simplex->corners;
    if (simplex->count < 3) return nearest_on_edge(&c[0], &c[simplex->count - 1], target);
    carom_vec normal = carom_supports_normal(&c[0], &c[1], &c[2]);
    double weights[3];
    for (int i = 0; i < 3; i++) {
        const carom_support *from = &c[(i + 1) % 3];
        carom_vec inward = carom_cross(normal, carom_support_edge(from, &c[(i + 2) % 3]));
        weights[i] = carom_dot(carom_sub(target, from->at), inward);
    }
    if (weights[0] > 0 && weights[1] > 0 && weights[2] > 0) {
        // A sliver's weights are rough, but sliding along the line through them removes the error.
        carom_support foot = blend(&c[1], &c[2], weights[2] / (weights[1] + weights[2]));
        return nearest_on_edge(&c[0], &foot, target);
    }
    carom_support best = nearest_on_edge(&c[0], &c[1], target);
    for (int i = 1; i < 3; i++) {
        carom_support other = nearest_on_edge(&c[i], &c[(i + 1) % 3], target);
        carom_vec sum = carom_add(carom_sub(other.at, target), carom_sub(best.at, target));
        if (carom_dot(carom_sub(other.at, best.at), sum) < 0) best = other;
    }
    return best;
}

static nearest of_corner(const carom_support *newest) {
    return (nearest){{newest}, 1, carom_normalized(newest->at), carom_length(newest->at)};
}

static nearest of_edge(const carom_support *newest, const carom_support *old) {
    carom_vec edge = carom_support_edge(newest, old);
    if (carom_dot(newest->at, edge) >= 0) return of_corner(newest);
    const carom_support *near = carom_square(old->at) < carom_square(newest->at) ? old : newest;
    carom_vec apart = carom_across(near->at, edge);
    return (nearest){{newest, old}, 2, carom_normalized(apart), carom_length(apart)};
}

static nearest nearer(nearest first, nearest second) {
    if (first.count != second.count) return first.count > second.count ? first : second;
    return first.distance <= second.distance ? first : second;
}

/// `normal` is that of the three corners, in the order given.
static nearest of_triangle(const carom_support *newest, const carom_support *p,
                           const carom_support *q, carom_vec normal) {
    bool past_p = carom_dot(p->at, carom_cross(carom_support_edge(newest, p), normal)) < 0;
    bool past_q = carom_dot(q->at, carom_cross(carom_support_edge(q, newest), normal)) < 0;
    if ((past_p && past_q) || carom_is_zero(normal))
        return nearer(of_edge(newest, p), of_edge(newest, q));
    if (past_p || past_q) return of_edge(newest, past_p ? p : q);
    double height = carom_dot(p->at, normal);
    if (height > 0) return (nearest){{newest, q, p}, 3, normal, height};
    return (nearest){{newest, p, q}, 3, carom_negate(normal), -height};
}

/// Has no corners if the tetrahedron holds the origin.
static nearest of_tetrahedron(const carom_support *newest, const carom_support base[3]) {
    nearest best = {.count = 0};
    for (int i = 0; i < 3; i++) {
        const carom_support *p = &base[i];
        const carom_support *q = &base[(i + 1) % 3];
        carom_vec outward = carom_supports_normal(newest, p, q);
        if (carom_dot(p->at, outward) < 0) best = nearer(best, of_triangle(newest, p, q, outward));
    }
    return best;
}

static nearest of_simplex(const carom_support *newest, const carom_simplex *old) {
    const carom_support *c = old->corners;
    if (old->count == 0) return of_corner(newest);
    if (old->count == 1) return of_edge(newest, &c[0]);
    if (old->count == 3) return of_tetrahedron(newest, c);
    return of_triangle(newest, &c[0], &c[1], carom_supports_normal(newest, &c[0], &c[1]));
}

/// Returns the point of the boundary that is nearest the origin, and leaves its normal in `set`.
static carom_support search(carom_minkowski *set, carom_support newest) {
    carom_simplex simplex = {.count = 0};
    for (int step = 0; step < MOST_STEPS; step++) {
        nearest found = of_simplex(&newest, &simplex);
        if (found.count == 0) {
            simplex.corners[simplex.count++] = newest;
            return carom_minkowski_expand(set, &simplex);
        }
        carom_support kept[3];
        for (int i = 0; i < found.count; i++) kept[i] = *found.corners[i];
        for (int i = 0; i < found.count; i++) simplex.corners[i] = kept[i];
        simplex.count = found.count;
        if (found.count < 3 && found.distance <= CAROM_FLUSH / 2)
            return carom_minkowski_expand(set, &simplex);
        newest = carom_minkowski_lowest(set, found.normal);
        carom_vec gain = carom_support_edge(&newest, &simplex.corners[0]);
        if (carom_dot(gain, found.normal) <= set->tolerance) break;
        if (set->early_out && (set->separation >= set->level || found.distance < set->level)) break;
    }
    return carom_simplex_nearest(&simplex, CAROM_VEC_ZERO);
}

/// Cores that touch at an edge or corner are parted by many normals. A face's is the most use.
static void prefer_a_face(carom_minkowski *set) {
    const carom_vec faces[2] = {
        carom_convex_nearest_face(set->b, set->normal),
        carom_negate(carom_convex_nearest_face(set->a, carom_negate(set->normal)))};
    for (int i = 0; i < 2; i++) {
        double separation = carom_core_separation(set->a, set->b, faces[i]);
        if (carom_is_zero(faces[i]) || separation < set->separation - CAROM_FLUSH) continue;
        set->separation = separation;
        set->normal = faces[i];
        return;
    }
}

static carom_support explore(carom_minkowski *set) {
    const double fine_enough = CAROM_PRECISION / 1000;
    set->offset = carom_sub(set->a->center, set->b->center);
    set->separation = -INFINITY;
    carom_vec start = carom_normalized(set->offset);
    if (carom_square(start) < 0.5) start = (carom_vec){0, 1, 0};
    carom_support first = carom_minkowski_lowest(set, start);
    set->tolerance =
        fine_enough + CAROM_ROUNDING * (carom_largest(first.a) + carom_largest(first.b) +
                                        carom_largest(set->path));
    return search(set, first);
}

carom_gap carom_core_gap_by_gjk(const carom_convex *a, const carom_convex *b) {
    carom_minkowski set = {.a = a, .b = b};
    carom_support found = explore(&set);
    if (fabs(set.separation) <= CAROM_FLUSH) prefer_a_face(&set);
    return (carom_gap){set.separation, set.normal, carom_add(a->center, found.a),
                       carom_add(b->center, found.b)};
}

double carom_core_swept_gap(const carom_convex *a, carom_vec path, const carom_convex *b,
                            carom_vec *normal) {
    carom_minkowski set = {.a = a, .b = b, .path = path};
    explore(&set);
    *normal = set.normal;
    return set.separation;
}

bool carom_core_nearer_by_gjk(const carom_convex *a, const carom_convex *b, double level) {
    carom_minkowski set = {.a = a, .b = b, .early_out = true, .level = level};
    explore(&set);
    return set.separation < level;
}
