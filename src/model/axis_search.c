#include "model/axis_search.h"
#include "base/memory.h"

#define SPREAD_AXES 64 ///< Over a hemisphere, about 18 degrees apart.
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

/// Keeps the hull's extremes in directions all round. Half of those are spread as if the hull were
/// as wide as it is long, or a pole would give only points of its two ends' middles.
static size_t thin_out(const carom_hull *hull, carom_vec size, carom_vec kept[CAROM_OUTLINE_MOST]) {
    const size_t half = CAROM_OUTLINE_MOST / 2;
    carom_vec stretch = {size.y * size.z, size.z * size.x, size.x * size.y};
    for (size_t i = 0; i < half; i++) {
        carom_vec direction = spread(i, half);
        kept[i] = extreme(hull->vertices, hull->vertex_count, direction);
        kept[half + i] = extreme(hull->vertices, hull->vertex_count,
                                 carom_negate(carom_mul(direction, stretch)));
    }
    return 2 * half;
}

bool carom_outline_of(const carom_vec *points, size_t count, carom_outline *outline) {
    carom_bounds bounds;
    carom_hull whole;
    if (carom_bounds_of(carom_points_from(points, count), &bounds, NULL) != CAROM_OK ||
        carom_hull_build(NULL, carom_points_from(points, count), &whole, NULL) != CAROM_OK)
        return false;
    *outline = (carom_outline){carom_bounds_center(bounds), whole,
                               carom_length(carom_bounds_size(bounds))};
    for (size_t i = 0; i < whole.vertex_count; i++)
        whole.vertices[i] = carom_sub(whole.vertices[i], outline->origin);
    if (whole.vertex_count <= CAROM_OUTLINE_MOST) return true;
    carom_vec kept[CAROM_OUTLINE_MOST];
    size_t kept_count = thin_out(&whole, carom_bounds_size(bounds), kept);
    carom_hull_free(NULL, &whole);
    return carom_hull_build(NULL, carom_points_from(kept, kept_count), &outline->hull, NULL) ==
           CAROM_OK;
}

carom_mat carom_axes_round(carom_vec y) {
    carom_vec other = fabs(y.z) < 0.9 ? (carom_vec){0, 0, 1} : (carom_vec){1, 0, 0};
    carom_vec x = carom_normalized(carom_cross(y, other));
    return (carom_mat){x, y, carom_cross(x, y)};
}

/// Moves while a neighbour costs less, in ever smaller steps.
static candidate refine(const carom_outline *outline, carom_axis_cost cost, candidate best) {
    static const double ring[][2] = {{1, 0},  {0.7, 0.7},   {0, 1},  {-0.7, 0.7},
                                     {-1, 0}, {-0.7, -0.7}, {0, -1}, {0.7, -0.7}};
    double step = FIRST_STEP;
    for (int move = 0; move < MAX_MOVES && step > LAST_STEP; move++) {
        carom_mat round = carom_axes_round(best.axis);
        double before = best.cost;
        for (size_t i = 0; i < CAROM_COUNT_OF(ring); i++) {
            carom_vec axis = carom_normalized(
                carom_mat_apply(&round, (carom_vec){ring[i][0] * step, 1, ring[i][1] * step}));
            double tried = cost(outline, axis);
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

carom_vec carom_axis_search(const carom_outline *outline, carom_axis_cost cost,
                            const carom_vec *hints, size_t hint_count) {
    candidate best[REFINED_AXES];
    for (size_t i = 0; i < REFINED_AXES; i++) best[i] = (candidate){CAROM_VEC_ZERO, INFINITY};
    size_t faces_end = hint_count + outline->hull.face_count;
    for (size_t i = 0; i < faces_end + SPREAD_AXES; i++) {
        carom_vec axis = i < hint_count  ? hints[i]
                         : i < faces_end ? outline->hull.normals[i - hint_count]
                                         : spread(i - faces_end, 2 * (size_t)SPREAD_AXES);
        if (!carom_is_zero(axis)) consider(best, (candidate){axis, cost(outline, axis)});
    }
    candidate winner = {{0, 1, 0}, INFINITY};
    for (size_t i = 0; i < REFINED_AXES && isfinite(best[i].cost); i++) {
        candidate refined = refine(outline, cost, best[i]);
        if (refined.cost < winner.cost * CLEARLY_LESS) winner = refined;
    }
    return winner.axis;
}
