#include "model/fit/axis_search.h"
#include "base/memory.h"

#define MOST_FOR_HULL 20000 ///< Of more points than this, the whole hull may take seconds.
#define SPREAD_AXES 64      ///< Over a hemisphere, about 18 degrees apart.
#define REFINED_AXES 3
#define FIRST_STEP 0.125
#define LAST_STEP 1e-5
#define MAX_MOVES 60
/// A cost must fall by this factor to count, so that rounding never displaces an exact answer.
#define CLEARLY_LESS (1 - 1e-7)

typedef struct {
    carom_vec axis;
    double cost;
} candidate;

/// One of `count` directions spread evenly over a sphere. The first half lie above the equator.
static carom_vec spread(size_t index, size_t count) {
    const double golden_angle = 137.50776405003785;
    double y = 1 - (2 * (double)index + 1) / (double)count;
    double sine = 0;
    double cosine = 0;
    carom_sin_cos_degrees(golden_angle * (double)index, &sine, &cosine);
    return (carom_vec){cosine * sqrt(1 - y * y), y, sine * sqrt(1 - y * y)};
}

static carom_vec extreme(const carom_vec *points, size_t count, carom_vec direction) {
    size_t found = 0;
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double along = carom_dot(points[i], direction);
        if (along <= most) continue;
        most = along;
        found = i;
    }
    return points[found];
}

/// Takes the hull of the extremes in directions all round. Half of the directions are scaled by the
/// bounds, since otherwise a long, thin model would give only points at its two ends.
static bool thin_out(const carom_vec *points, size_t count, carom_vec size, carom_hull *hull) {
    const size_t half = CAROM_ENVELOPE_MOST / 2;
    carom_vec stretch = {size.y * size.z, size.z * size.x, size.x * size.y};
    carom_vec kept[CAROM_ENVELOPE_MOST];
    for (size_t i = 0; i < half; i++) {
        carom_vec direction = spread(i, half);
        kept[i] = extreme(points, count, direction);
        kept[half + i] = extreme(points, count, carom_negate(carom_mul(direction, stretch)));
    }
    return carom_hull_build(NULL, carom_points_from(kept, CAROM_ENVELOPE_MOST), hull, NULL) ==
           CAROM_OK;
}

bool carom_envelope_of(const carom_vec *points, size_t count, carom_envelope *envelope) {
    carom_bounds bounds;
    carom_hull hull = {0};
    carom_points all = carom_points_from(points, count);
    if (carom_bounds_of(all, &bounds, NULL) != CAROM_OK) return false;
    if (count <= MOST_FOR_HULL && carom_hull_build(NULL, all, &hull, NULL) != CAROM_OK)
        return false;
    if (count > MOST_FOR_HULL || hull.vertex_count > CAROM_ENVELOPE_MOST) {
        carom_hull_free(NULL, &hull);
        if (!thin_out(points, count, carom_bounds_size(bounds), &hull)) return false;
    }
    *envelope = (carom_envelope){carom_bounds_center(bounds), hull,
                                 carom_length(carom_bounds_size(bounds))};
    for (size_t i = 0; i < hull.vertex_count; i++)
        hull.vertices[i] = carom_sub(hull.vertices[i], envelope->origin);
    return true;
}

carom_mat carom_axes_round(carom_vec y) {
    carom_vec other = fabs(y.z) < 0.9 ? (carom_vec){0, 0, 1} : (carom_vec){1, 0, 0};
    carom_vec x = carom_normalized(carom_cross(y, other));
    return (carom_mat){x, y, carom_cross(x, y)};
}

/// Moves while a neighbour costs less, in ever smaller steps.
static candidate refine(const carom_envelope *envelope, carom_axis_cost cost, candidate best) {
    static const double ring[][2] = {{1, 0},  {0.7, 0.7},   {0, 1},  {-0.7, 0.7},
                                     {-1, 0}, {-0.7, -0.7}, {0, -1}, {0.7, -0.7}};
    double step = FIRST_STEP;
    for (int move = 0; move < MAX_MOVES && step > LAST_STEP; move++) {
        carom_mat round = carom_axes_round(best.axis);
        double before = best.cost;
        for (size_t i = 0; i < CAROM_COUNT_OF(ring); i++) {
            carom_vec axis = carom_normalized(
                carom_mat_apply(&round, (carom_vec){ring[i][0] * step, 1, ring[i][1] * step}));
            double tried = cost(envelope, axis);
            if (tried < best.cost * CLEARLY_LESS) best = (candidate){axis, tried};
        }
        if (best.cost == before) step /= 3;
    }
    return best;
}

/// Puts an axis in its place among the best. Of two that are close together, one is kept.
static void consider(candidate best[REFINED_AXES], candidate tried) {
    for (size_t i = 0; i < REFINED_AXES; i++) {
        bool close = fabs(carom_dot(tried.axis, best[i].axis)) > 0.99;
        if (tried.cost < best[i].cost * CLEARLY_LESS) {
            candidate displaced = best[i];
            best[i] = tried;
            tried = displaced;
        }
        if (close) return;
    }
}

carom_vec carom_axis_search(const carom_envelope *envelope, carom_axis_cost cost,
                            const carom_vec *hints, size_t hint_count) {
    candidate best[REFINED_AXES];
    for (size_t i = 0; i < REFINED_AXES; i++) best[i] = (candidate){CAROM_VEC_ZERO, INFINITY};
    size_t faces_end = hint_count + envelope->hull.face_count;
    for (size_t i = 0; i < faces_end + SPREAD_AXES; i++) {
        carom_vec axis = i < hint_count  ? hints[i]
                         : i < faces_end ? envelope->hull.normals[i - hint_count]
                                         : spread(i - faces_end, 2 * (size_t)SPREAD_AXES);
        if (!carom_is_zero(axis)) consider(best, (candidate){axis, cost(envelope, axis)});
    }
    candidate winner = {{0, 1, 0}, INFINITY};
    for (size_t i = 0; i < REFINED_AXES && isfinite(best[i].cost); i++) {
        candidate refined = refine(envelope, cost, best[i]);
        if (refined.cost < winner.cost * CLEARLY_LESS) winner = refined;
    }
    return winner.axis;
}
