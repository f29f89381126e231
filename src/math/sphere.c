// The smallest sphere round a set of points.
//
// At most four points hold the sphere up. Each pass finds the point farthest from the centre and
// solves exactly for it and those four, so the radius only grows. Whatever rounding does to a
// centre, the radius is measured to the farthest point, so the result holds them all.
#include "base/error.h"
#include "carom/math.h"
#include "math/linear.h"

/// A squared distance that exceeds another by this factor does so by more than rounding.
#define CLEARLY_MORE (1 + 1e-14)
/// Real input needs a few dozen passes at most. The limit ends a cycle that rounding might cause.
#define MAX_PASSES 200

typedef struct {
    carom_vec support[5];
    unsigned count;
    carom_vec center;
    double squared_radius;
} ball;

static double squared_distance(carom_vec a, carom_vec b) {
    return carom_square(carom_sub(a, b));
}

/// The centre of the smallest sphere through 2 to 4 points. False if they are degenerate.
static bool circumcenter(const carom_vec *points, unsigned count, carom_vec *center) {
    carom_vec a = carom_sub(points[1], points[0]);
    carom_vec offset = a;
    double divisor = 2;
    if (count > 2) {
        carom_vec b = carom_sub(points[2], points[0]);
        carom_vec normal = carom_cross(a, b);
        // Three points are four with one more constraint: no offset along their normal.
        carom_vec c = count == 4 ? carom_sub(points[3], points[0]) : normal;
        offset = carom_scale(normal, count == 4 ? carom_dot(c, c) : 0);
        offset = carom_add_scaled(offset, carom_cross(b, c), carom_dot(a, a));
        offset = carom_add_scaled(offset, carom_cross(c, a), carom_dot(b, b));
        divisor = 2 * carom_dot(normal, c);
    }
    if (divisor == 0) return false;
    *center = carom_add(points[0],
                        (carom_vec){offset.x / divisor, offset.y / divisor, offset.z / divisor});
    return isfinite(center->x + center->y + center->z);
}

/// The smallest ball round `old`'s support and a point outside it, which must lie on the new ball.
static ball grown_to(const ball *old, carom_vec outside) {
    ball best = *old;
    double best_reach = INFINITY;
    for (unsigned chosen = 1; chosen < 1U << old->count && chosen < 15; chosen++) {
        ball trial = {.support = {outside}, .count = 1};
        for (unsigned i = 0; i < old->count; i++)
            if (chosen >> i & 1) trial.support[trial.count++] = old->support[i];
        if (!circumcenter(trial.support, trial.count, &trial.center)) continue;
        trial.squared_radius = squared_distance(outside, trial.center);
        for (unsigned i = 0; i < old->count; i++)
            trial.squared_radius =
                carom_most(trial.squared_radius, squared_distance(old->support[i], trial.center));
        // Of two that differ only by rounding, the one with fewer supports is better conditioned.
        double reach = trial.squared_radius * (1 + 1e-15 * trial.count);
        if (reach >= best_reach) continue;
        best = trial;
        best_reach = reach;
    }
    return best;
}

/// The point farthest from `center`. Both are relative to `origin`.
static carom_vec farthest_from(carom_points points, carom_vec origin, carom_vec center) {
    carom_vec farthest = center;
    double most = -1;
    for (size_t i = 0; i < points.count; i++) {
        carom_vec point = carom_sub(carom_points_at(points, i), origin);
        double squared = squared_distance(point, center);
        if (squared <= most) continue;
        most = squared;
        farthest = point;
    }
    return farthest;
}

carom_status carom_sphere_of(carom_points points, carom_sphere *sphere, carom_error *error) {
    carom_bounds bounds;
    CAROM_TRY(carom_bounds_of(points, &bounds, error));
    carom_vec origin = carom_bounds_center(bounds);
    carom_vec first = farthest_from(points, origin, CAROM_VEC_ZERO);
    ball current = {.support = {first}, .count = 1, .center = first};
    // The middle of the bounds is the first candidate, so symmetrical input gets an exact centre.
    carom_vec best = CAROM_VEC_ZERO;
    double best_squared = carom_dot(first, first) / CLEARLY_MORE;
    for (int pass = 0; pass < MAX_PASSES; pass++) {
        carom_vec farthest = farthest_from(points, origin, current.center);
        double squared = squared_distance(farthest, current.center);
        if (squared < best_squared) {
            best = current.center;
            best_squared = squared;
        }
        if (best_squared <= current.squared_radius * CLEARLY_MORE) break;
        current = grown_to(&current, farthest);
    }
    carom_vec center = carom_add(origin, best);
    *sphere = (carom_sphere){center,
                             carom_distance(farthest_from(points, CAROM_VEC_ZERO, center), center)};
    return CAROM_OK;
}

bool carom_spheres_overlap(carom_sphere a, carom_sphere b) {
    return carom_distance(a.center, b.center) < a.radius + b.radius;
}
