#include "shape/convex/interval.h"
#include "shape/convex/aligned.h"
#include "shape/convex/cast.h"

static carom_gap gap_at(const carom_convex *a, carom_vec delta, const carom_convex *b,
                        double fraction) {
    carom_convex moved = carom_convex_moved(a, delta, fraction);
    return carom_convex_gap(&moved, b);
}

/// Advances from each end of the path in turn.
static bool from_both_ends(const carom_convex *a, carom_vec delta, const carom_convex *b,
                           double level, carom_interval *interval) {
    carom_approach in;
    if (!carom_approach_begin(a, delta, b, level, 1, &in) ||
        !carom_approach_advance(a, delta, b, level, 1, &in))
        return false;
    carom_convex end = carom_convex_moved(a, delta, 1);
    carom_vec back = carom_negate(delta);
    carom_approach out;
    if (!carom_approach_begin(&end, back, b, level, 1, &out) ||
        !carom_approach_advance(&end, back, b, level, 1, &out))
        return false;
    interval->enter = in.fraction;
    interval->leave = 1 - out.fraction;
    interval->point = in.gap.point_b;
    if (interval->enter >= interval->leave) return false;
    if (carom_least(in.gap.distance, out.gap.distance) < level - CAROM_PRECISION) return true;
    double middle = (interval->enter + interval->leave) / 2;
    return gap_at(a, delta, b, middle).distance < level; // If not, it only grazed.
}

bool carom_convex_interval(const carom_convex *a, carom_vec delta, const carom_convex *b,
                           double level, carom_interval *interval) {
    carom_aligned first;
    carom_aligned second;
    if (carom_aligned_from_piece(b, &second) && carom_aligned_from_piece(a, &first))
        return carom_aligned_interval(&first, CAROM_VEC_ZERO, delta, &second, level, interval);
    return from_both_ends(a, delta, b, level, interval);
}

carom_vec carom_convex_flat_normal(const carom_convex *a, const carom_convex *b) {
    const double thin = 2 * (CAROM_OVERLAP_DEPTH + CAROM_NOISE);
    for (int owner = 0; owner < 2; owner++) {
        const carom_convex *piece = owner == 0 ? b : a;
        if (piece->core == CAROM_CORE_HULL && carom_convex_inradius(piece) > thin) break;
        for (size_t face = 0; face < carom_convex_face_count(piece); face++) {
            carom_vec normal = carom_convex_face_normal(piece, face);
            if (!carom_is_zero(normal) &&
                carom_convex_width(a, normal) + carom_convex_width(b, normal) <= thin)
                return normal;
        }
    }
    return CAROM_VEC_ZERO;
}

bool carom_convex_crossing(const carom_convex *a, carom_vec delta, const carom_convex *b,
                           carom_interval *interval) {
    carom_vec normal = carom_convex_flat_normal(a, b);
    normal = carom_times_sign(normal, -carom_dot(normal, delta));
    double closing = -carom_dot(normal, delta);
    double height = carom_core_separation(a, b, normal) - a->radius - b->radius;
    if (height <= CAROM_NOISE || height - closing > CAROM_NOISE) return false;
    interval->enter = interval->leave = carom_least(height / closing, 1);
    carom_gap gap = gap_at(a, delta, b, interval->enter);
    interval->point = gap.point_b;
    return gap.distance <= carom_most(height - closing, 0) + CAROM_PRECISION +
                               CAROM_ROUNDING * carom_largest(delta);
}
