// Choosing among the planes that separate the two pieces of a candidate.
#include "world/contact/separators.h"

void carom_keep_only_plane(carom_candidate *candidate, carom_vec normal) {
    candidate->separators.normals[0] = normal;
    candidate->separators.count = 1;
    candidate->separators.faces = 0;
}

carom_candidate carom_relaxed(const carom_candidate *candidate, int relaxation) {
    carom_candidate plain = *candidate;
    plain.separators.held = 0;
    if (relaxation == 1) plain.separators.count = plain.separators.faces = 0;
    return plain;
}

/// Ties go by axis, which is the same from both sides of a pair and whichever was spawned first.
static bool is_nearer(carom_vec a, carom_vec b, carom_vec direction) {
    double lead = carom_dot(a, direction) - carom_dot(b, direction);
    if (lead != 0) return lead > 0;
    return fabs(a.y) != fabs(b.y) ? fabs(a.y) > fabs(b.y) : fabs(a.x) > fabs(b.x);
}

carom_vec carom_plane_toward(const carom_candidate *candidate, carom_vec direction) {
    const carom_separators *planes = &candidate->separators;
    carom_vec best = planes->count > 0 ? planes->normals[0] : candidate->gap.normal;
    for (size_t i = 1; i < planes->count; i++)
        if (is_nearer(planes->normals[i], best, direction)) best = planes->normals[i];
    return best;
}

carom_vec carom_plane_left_by(const carom_candidate *candidate, carom_vec way) {
    // An edge under that surface has no face of its own to show.
    carom_vec direction = carom_normalized(way);
    return carom_may_be_hidden(candidate) && carom_separates(candidate, direction)
               ? direction
               : carom_plane_toward(candidate, way);
}

bool carom_is_on_face(const carom_candidate *candidate, carom_vec normal) {
    return candidate->separators.faces > 0 && carom_equal(normal, candidate->separators.normals[0]);
}

static bool is_own_plane(const carom_contact_set *set, carom_vec normal) {
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        const carom_separators *planes = &candidate->separators;
        size_t own = candidate->piece.core == CAROM_CORE_TRIANGLE ? planes->faces : planes->count;
        if (carom_dot(candidate->gap.normal, normal) >= CAROM_SAME_FACE ||
            carom_has_normal(planes->normals, own, normal, CAROM_SAME_FACE))
            return true;
    }
    return false;
}

bool carom_is_only_borrowed(const carom_contact_set *set, carom_vec normal) {
    if (is_own_plane(set, normal)) return false;
    for (size_t i = 0; i < set->count; i++) {
        const carom_separators *planes = &set->items[i].separators;
        if (carom_has_normal(planes->normals, planes->count, normal, 1 - 1e-14)) return true;
    }
    return false;
}

/// Whether the mover only clips the piece, by less than a seam, if it goes straight on.
static bool grazes(const carom_candidate *candidate, carom_vec relative) {
    carom_vec normal = candidate->gap.normal;
    double along = carom_dot(normal, relative) / carom_dot(relative, relative);
    carom_vec aside = carom_add_scaled(normal, relative, -along);
    // Head on, what is left of the normal is rounding.
    return carom_length(aside) > 1e-6 && carom_separates(candidate, carom_normalized(aside));
}

double carom_closing_speed(const carom_candidate *candidate, carom_vec relative,
                           carom_vec *normal) {
    // The gap's normal can let a mover pass, but a face is what stops it: near a seam the gap's
    // normal leans, and would deflect it.
    const carom_separators *planes = &candidate->separators;
    double rounding = carom_speed_rounding(relative);
    *normal = candidate->gap.normal;
    double closing = -carom_dot(relative, *normal);
    if (closing <= rounding) return closing;
    *normal = carom_plane_toward(candidate, relative);
    closing = -carom_dot(relative, *normal);
    if (closing <= rounding) return closing;
    if (!planes->held)
        return carom_is_zero(candidate->swing) && grazes(candidate, relative) ? 0 : closing;
    // A mover that is stopped anyway keeps to the surface that it is on.
    closing = INFINITY;
    for (size_t i = 0; i < planes->count; i++) {
        if (!(planes->held >> i & 1) || -carom_dot(relative, planes->normals[i]) >= closing)
            continue;
        *normal = planes->normals[i];
        closing = -carom_dot(relative, *normal);
    }
    return closing;
}

bool carom_planes_tie(const carom_candidate *candidate, carom_vec taken, carom_vec other,
                      carom_vec velocity) {
    carom_vec shared = carom_plane_toward(candidate, other);
    return carom_dot(shared, other) >= CAROM_PARALLEL &&
           fabs(carom_dot(carom_sub(shared, taken), velocity)) <= carom_speed_rounding(velocity);
}

bool carom_restrict_to_face(const carom_candidate *candidate, carom_vec taken,
                            carom_candidate *flat) {
    const carom_separators *planes = &candidate->separators;
    if (planes->faces == 0 || planes->faces == planes->count || planes->held) return false;
    *flat = *candidate;
    flat->separators.count = planes->faces;
    flat->separators.normals[0] = flat->gap.normal = carom_plane_toward(flat, taken);
    flat->separators.count = 1;
    flat->separators.held = 1; // So that it is not grazed past instead.
    return !carom_equal(flat->gap.normal, taken);
}

bool carom_lands_across_seam(const carom_contact_set *set, const carom_candidate *flat,
                             carom_vec velocity) {
    carom_vec face = flat->gap.normal;
    if (carom_dot(velocity, face) >= 0) return false;
    bool above = carom_clearance(flat, face) > 0;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *next = &set->items[i];
        // Below the top of the higher of two tiles, it is already on the lower.
        bool awaits =
            above ? !carom_is_touching(next)
                  : next->gap.distance > 0 && carom_dot(next->gap.normal, face) > CAROM_PARALLEL;
        if (awaits && !next->passable && next->gap.distance < CAROM_SEAM &&
            !carom_obstacle_at(set, next)->mover && carom_dot(velocity, next->gap.normal) < 0 &&
            fabs(carom_clearance(next, face)) < CAROM_SEAM)
            return true;
    }
    return false;
}

bool carom_is_flush_with(const carom_candidate *candidate, const carom_candidate *other,
                         carom_vec normal) {
    if (!carom_is_touching(other) || carom_is_embedded(other) ||
        carom_dot(carom_plane_toward(other, normal), normal) < CAROM_PARALLEL)
        return false;
    return fabs(carom_convex_extent(&candidate->piece, normal) -
                carom_convex_extent(&other->piece, normal)) <= CAROM_SEAM;
}

static double distance_to(const carom_candidate *candidate, carom_vec point) {
    return carom_convex_gap(&(carom_convex){.core = CAROM_CORE_POINT, .center = point},
                            &candidate->piece)
        .distance;
}

__attribute__((noinline)) static const carom_candidate *
nearest_of_flush(const carom_contact_set *set, const carom_candidate *candidate, carom_vec normal,
                 carom_vec middle, bool dynamic) {
    const carom_candidate *nearest = candidate;
    double least = INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *other = &set->items[i];
        if (other != candidate && ((!dynamic && other->obstacle != candidate->obstacle &&
                                    (carom_obstacle_at(set, other)->dynamic ||
                                     carom_obstacle_at(set, candidate)->dynamic)) ||
                                   !carom_is_flush_with(candidate, other, normal)))
            continue;
        // Along the surface, so that a tile that is higher by a seam is no nearer.
        double height = carom_dot(middle, normal) - carom_convex_extent(&other->piece, normal);
        double distance = distance_to(other, carom_add_scaled(middle, normal, -height));
        if (distance >= least - CAROM_NOISE) continue;
        least = carom_most(distance, 0);
        nearest = other;
    }
    return nearest;
}

const carom_candidate *carom_nearest_flush(const carom_contact_set *set,
                                           const carom_candidate *candidate, carom_vec normal,
                                           carom_vec middle, bool dynamic) {
    bool tied = false;
    for (const carom_candidate *other = set->items; other < set->items + set->count; other++)
        tied |=
            (other->obstacle != candidate->obstacle || other->piece.part != candidate->piece.part ||
             other->piece.triangle != candidate->piece.triangle) &&
            carom_is_flush_with(candidate, other, normal);
    return tied ? nearest_of_flush(set, candidate, normal, middle, dynamic) : candidate;
}

/// The way over one candidate, off a surface that the mover is at. Zero if it is no seam in the
/// way.
static carom_vec way_over(const carom_contact_set *set, const carom_candidate *candidate,
                          carom_vec velocity) {
    const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
    if (candidate->separators.seam == CAROM_SEAM || obstacle->mover ||
        !carom_is_touching(candidate))
        return CAROM_VEC_ZERO;
    carom_vec relative =
        carom_sub(velocity, carom_surface_velocity(candidate, obstacle, CAROM_AT_NOW));
    carom_vec normal;
    if (carom_closing_speed(candidate, relative, &normal) <= carom_speed_rounding(relative))
        return CAROM_VEC_ZERO;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *near = &set->items[i];
        carom_vec surface = carom_convex_nearest_face(&near->piece, near->gap.normal);
        if (carom_is_zero(surface) || !carom_separates(near, surface) ||
            carom_separates(candidate, surface))
            continue;
        double gap = carom_least(carom_clearance(near, surface), CAROM_SKIN),
               clear = carom_clearance(candidate, surface);
        if (gap - clear < CAROM_SEAM) return carom_scale(surface, CAROM_SKIN - clear);
    }
    return CAROM_VEC_ZERO;
}

carom_vec carom_way_over_seams(const carom_contact_set *set, carom_vec velocity) {
    carom_vec longest = CAROM_VEC_ZERO;
    for (size_t i = 0; i < set->count; i++) {
        carom_vec way = way_over(set, &set->items[i], velocity);
        if (carom_square(way) > carom_square(longest)) longest = way;
    }
    return longest;
}

/// The short way along `aside` after which the mover could go on over the lip, or zero.
static carom_vec way_past(const carom_candidate *lip, carom_vec aside) {
    double seam = lip->separators.seam;
    for (int doublings = 0; ldexp(seam / 2, doublings) < CAROM_CONTACT_RELEASE; doublings++) {
        carom_vec way = carom_scale(aside, ldexp(seam / 2, doublings));
        carom_convex past =
            carom_convex_moved(&lip->own, carom_add_scaled(way, lip->gap.normal, -seam / 4), 1);
        carom_gap gap = carom_convex_gap(&past, &lip->piece);
        if (gap.distance > 0 && carom_dot(gap.normal, lip->gap.normal) < CAROM_SAME_FACE)
            return way;
    }
    return CAROM_VEC_ZERO;
}

carom_vec carom_way_over_lip(const carom_contact_set *set) {
    for (const carom_candidate *lip = set->items; lip < set->items + set->count; lip++) {
        if (!carom_is_touching(lip) || carom_obstacle_at(set, lip)->dynamic) continue;
        for (const carom_candidate *side = set->items; side < set->items + set->count; side++) {
            if (fabs(carom_dot(side->gap.normal, lip->gap.normal)) >= CAROM_SAME_FACE) continue;
            carom_vec way = way_past(lip, side->gap.normal);
            if (!carom_is_zero(way)) return way;
        }
    }
    return CAROM_VEC_ZERO;
}
