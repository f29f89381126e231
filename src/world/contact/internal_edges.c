#include "world/contact/internal_edges.h"

/// A mover thinner than this is padded out to it. That keeps a point on its own side of a
/// triangle, and out of the crack between two flush boxes. Less the depth that it may brush past,
/// it is still too thick for the slit at a seam between two flat meshes.
static const double LEAST_INRADIUS = 0.65 * CAROM_SEAM;

// Cosines between a face and the gap's normal, under which the face is not tried.
static const double FINE_HULL_LEAN = CAROM_NEAR_FACE, ANY_LEAN = -0.5;
enum { FINE_HULL_FACES = 64 }; ///< A hull with more has too many to try them all.

double carom_seam_padding(const carom_obstacle *obstacle) {
    return carom_most(0, LEAST_INRADIUS - obstacle->inradius);
}

double carom_seam_depth(const carom_obstacle *obstacle) {
    return carom_clamp(obstacle->inradius / 2, LEAST_INRADIUS / 2, CAROM_SEAM);
}

/// How far the mover's piece is clear of the other along `normal`, which faces the mover.
static double clearance(const carom_candidate *candidate, carom_vec normal) {
    return carom_convex_clearance(&candidate->own, &candidate->piece, normal);
}

static bool separates(const carom_candidate *candidate, carom_vec normal) {
    return clearance(candidate, normal) >= -candidate->separators.seam;
}

static bool has_normal(const carom_vec *normals, size_t count, carom_vec normal, double cosine) {
    for (size_t i = 0; i < count; i++)
        if (carom_dot(normals[i], normal) > cosine) return true;
    return false;
}

static void try_plane(carom_candidate *candidate, carom_vec normal, double lean) {
    carom_separators *planes = &candidate->separators;
    if (planes->count < CAROM_MOST_SEPARATORS && !carom_is_zero(normal) &&
        carom_dot(normal, candidate->gap.normal) >= lean &&
        !has_normal(planes->normals, planes->count, normal, 1 - 1e-14) &&
        separates(candidate, normal))
        planes->normals[planes->count++] = normal;
}

/// A face that separates the two leans their way, and passes near the piece's nearest point.
static carom_shortlist likely_faces(const carom_candidate *candidate, const carom_convex *piece,
                                    double side) {
    const carom_gap *gap = &candidate->gap;
    carom_shortlist leaning = carom_convex_faces_near(piece, carom_times_sign(gap->normal, side));
    carom_shortlist passing =
        carom_convex_faces_at(piece, side > 0 ? gap->point_b : gap->point_a,
                              fabs(gap->distance) + 2 * candidate->separators.seam);
    return leaning.count < passing.count ? leaning : passing;
}

/// `side` turns the piece's faces toward the mover.
static void try_faces(carom_candidate *candidate, const carom_convex *piece, double side) {
    size_t count = carom_convex_face_count(piece);
    double lean = count > FINE_HULL_FACES ? FINE_HULL_LEAN : ANY_LEAN;
    // The faces of a box or a triangle come in opposite pairs.
    bool paired = piece->core != CAROM_CORE_HULL;
    unsigned near = piece->core == CAROM_CORE_BOX
                        ? carom_box_faces_near(piece, candidate->gap.point_b, 4 * CAROM_SEAM)
                        : ~0U;
    carom_shortlist faces = {NULL, count};
    if (count > FINE_HULL_FACES) faces = likely_faces(candidate, piece, side);
    for (size_t i = 0; i < faces.count; i += paired ? 2 : 1) {
        unsigned sides = paired ? near >> i & 3 : 1;
        if (sides == 0) continue;
        carom_vec normal =
            carom_times_sign(carom_convex_face_normal(piece, carom_shortlist_at(faces, i)), side);
        if (sides & 1) try_plane(candidate, normal, lean);
        if (sides & 2) try_plane(candidate, carom_negate(normal), lean);
    }
}

static void borrow_plane(carom_candidate *candidate, carom_vec normal) {
    const carom_separators *planes = &candidate->separators;
    if (!has_normal(planes->normals, planes->faces, normal, CAROM_PARALLEL))
        try_plane(candidate, normal, ANY_LEAN);
}

/// The normal of the gap, if the mover were a seam farther in, against the direction `back`.
static carom_vec normal_beyond(const carom_candidate *candidate, carom_vec back) {
    double way = candidate->separators.seam + carom_most(candidate->gap.distance, 0);
    carom_convex ahead = carom_convex_moved(&candidate->own, carom_normalized(back), -way);
    return carom_convex_gap(&ahead, &candidate->piece).normal;
}

/// The cosine between a plane and the most nearly parallel of the mover's contacts.
static double likeness(const carom_persistent_contacts *contacts, carom_vec normal) {
    double most = -1;
    for (size_t i = 0; i < contacts->count; i++)
        most = carom_most(most, carom_dot(contacts->items[i].contact.normal, normal));
    return most;
}

// Where a flat mover's rim comes to the foot of a slope, however gentle, it may be that no face
// separates them, or only a side. That must not be what stops it: a seam farther on, it would be on
// the plane through an edge of each.

static void try_plane_past_sides(carom_candidate *candidate,
                                 const carom_persistent_contacts *contacts) {
    const carom_separators *planes = &candidate->separators;
    // A face of the piece is in doubt only if it is the side of a solid, which the mover has come
    // to on another surface.
    bool on_face = planes->faces > 0;
    if (on_face && (candidate->piece.core == CAROM_CORE_TRIANGLE || contacts->count == 0)) return;
    carom_vec back = CAROM_VEC_ZERO;
    for (size_t i = 0; i < planes->count; i++) {
        if (on_face && likeness(contacts, planes->normals[i]) > CAROM_PARALLEL) return;
        back = carom_add(back, planes->normals[i]);
    }
    carom_vec normal = normal_beyond(candidate, back);
    if (!has_normal(planes->normals, planes->count, normal, CAROM_PARALLEL) &&
        (!on_face || likeness(contacts, normal) >= CAROM_SAME_FACE))
        try_plane(candidate, normal, ANY_LEAN);
}

static void try_plane_past_gap(carom_candidate *candidate,
                               const carom_persistent_contacts *contacts) {
    carom_vec gap = candidate->gap.normal;
    for (size_t i = 0; candidate->separators.count == 0 && i < contacts->count; i++) {
        carom_vec surface = contacts->items[i].contact.normal;
        if (fabs(carom_dot(gap, surface)) > CAROM_PARALLEL) continue;
        carom_vec normal = normal_beyond(candidate, carom_without(gap, surface));
        if (carom_dot(normal, surface) > carom_dot(gap, surface) &&
            carom_dot(normal, gap) < CAROM_PARALLEL)
            try_plane(candidate, normal, ANY_LEAN);
    }
}

/// Holds only the plane nearest to `surface`. A side of the mover that is nearly parallel to a wall
/// separates it from the next tile as well, but would steer it off the wall.
static void hold_nearest(carom_separators *planes, carom_vec surface) {
    double nearest = CAROM_PARALLEL;
    unsigned bit = 0;
    for (size_t i = 0; i < planes->count; i++) {
        double agreement = carom_dot(planes->normals[i], surface);
        if (agreement <= nearest) continue;
        nearest = agreement;
        bit = 1U << i;
    }
    planes->held |= bit;
}

void carom_find_separators(carom_candidate *candidate, const carom_obstacle *obstacle, uint64_t id,
                           const carom_persistent_contacts *contacts) {
    carom_separators *planes = &candidate->separators;
    planes->count = planes->faces = planes->held = 0;
    planes->seam = carom_seam_depth(obstacle);
    if (carom_is_embedded(candidate) || !carom_is_touching(candidate)) return;
    // Two movers must list their planes alike, or a tie could let each pass by a different one.
    bool own_first = obstacle->mover && id < obstacle->id;
    bool round = candidate->own.core < CAROM_CORE_TRIANGLE;
    if (own_first && !round) try_faces(candidate, &candidate->own, -1);
    try_faces(candidate, &candidate->piece, 1);
    if (!obstacle->mover) planes->faces = planes->count;
    if (!obstacle->mover && candidate->piece.core == CAROM_CORE_TRIANGLE)
        for (size_t i = 0; i < contacts->count; i++)
            borrow_plane(candidate, contacts->items[i].contact.normal);
    if (!own_first && !round) try_faces(candidate, &candidate->own, -1);
    if (!round && !obstacle->mover)
        (planes->count > 0 ? try_plane_past_sides : try_plane_past_gap)(candidate, contacts);
    for (size_t i = 0; !obstacle->mover && i < contacts->count; i++)
        hold_nearest(planes, contacts->items[i].contact.normal);
}

static bool can_borrow(const carom_candidate *candidate, const carom_obstacle *obstacle) {
    return candidate->piece.core == CAROM_CORE_TRIANGLE && carom_is_touching(candidate) &&
           !carom_is_embedded(candidate) && !obstacle->mover && !obstacle->one_way;
}

// As a mover lands it has no contact to borrow from yet. So a triangle that may be the side of a
// tile borrows the face that it is landing on.
void carom_lend_landings(carom_candidate *candidate, const carom_obstacle *obstacle,
                         const carom_landings *landings) {
    const double upright = 0.1; // A cosine.
    if (landings->count == 0 || !can_borrow(candidate, obstacle)) return;
    carom_vec normal = carom_convex_face_normal(&candidate->piece, 0);
    for (size_t i = 0; i < landings->count; i++)
        if (fabs(carom_dot(normal, landings->normals[i])) < upright)
            borrow_plane(candidate, landings->normals[i]);
}

void carom_find_landings(carom_contact_set *set, carom_landings *landings) {
    landings->count = 0;
    if (set->count < 2) return;
    for (size_t i = 0; i < set->count && landings->count < CAROM_MOST_LANDINGS; i++) {
        const carom_separators *planes = &set->items[i].separators;
        if (planes->faces > 0 && !planes->held &&
            !has_normal(landings->normals, landings->count, planes->normals[0], CAROM_PARALLEL))
            landings->normals[landings->count++] = planes->normals[0];
    }
    for (size_t i = 0; i < set->count; i++)
        carom_lend_landings(&set->items[i], carom_obstacle_at(set, &set->items[i]), landings);
}

void carom_hold_plane(carom_contact_set *set, const carom_candidate *blocked, carom_vec normal) {
    if (blocked->separators.held) return;
    for (carom_candidate *each = set->items; each < set->items + set->count; each++) {
        const carom_obstacle *obstacle = carom_obstacle_at(set, each);
        if (obstacle->mover) continue;
        // Looking ahead will lend it the new contact's plane, and must find nothing new by that.
        if (can_borrow(each, obstacle)) borrow_plane(each, normal);
        hold_nearest(&each->separators, normal);
    }
}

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
    return carom_may_be_hidden(candidate) && separates(candidate, direction)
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
            has_normal(planes->normals, own, normal, CAROM_SAME_FACE))
            return true;
    }
    return false;
}

bool carom_is_only_borrowed(const carom_contact_set *set, carom_vec normal) {
    if (is_own_plane(set, normal)) return false;
    for (size_t i = 0; i < set->count; i++) {
        const carom_separators *planes = &set->items[i].separators;
        if (has_normal(planes->normals, planes->count, normal, 1 - 1e-14)) return true;
    }
    return false;
}

/// Whether the mover only clips the piece, by less than a seam, if it goes straight on.
static bool grazes(const carom_candidate *candidate, carom_vec relative) {
    carom_vec normal = candidate->gap.normal;
    double along = carom_dot(normal, relative) / carom_dot(relative, relative);
    carom_vec aside = carom_add_scaled(normal, relative, -along);
    // Head on, what is left of the normal is rounding.
    return carom_length(aside) > 1e-6 && separates(candidate, carom_normalized(aside));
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
    bool above = clearance(flat, face) > 0;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *next = &set->items[i];
        // Below the top of the higher of two tiles, it is already on the lower.
        bool awaits =
            above ? !carom_is_touching(next)
                  : next->gap.distance > 0 && carom_dot(next->gap.normal, face) > CAROM_PARALLEL;
        if (awaits && !next->passable && next->gap.distance < CAROM_SEAM &&
            !carom_obstacle_at(set, next)->mover && carom_dot(velocity, next->gap.normal) < 0 &&
            fabs(clearance(next, face)) < CAROM_SEAM)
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
        if (carom_is_zero(surface) || !separates(near, surface) || separates(candidate, surface))
            continue;
        double gap = carom_least(clearance(near, surface), CAROM_SKIN),
               clear = clearance(candidate, surface);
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

carom_vec carom_way_over_lip(const carom_contact_set *set) {
    for (const carom_candidate *lip = set->items; lip < set->items + set->count; lip++) {
        if (!carom_is_touching(lip) || carom_obstacle_at(set, lip)->dynamic) continue;
        for (const carom_candidate *side = set->items; side < set->items + set->count; side++) {
            if (!carom_is_touching(side) ||
                carom_distance(side->gap.point_b, lip->gap.point_b) > CAROM_SEAM ||
                carom_dot(side->gap.normal, lip->gap.normal) >= CAROM_SAME_FACE)
                continue;
            carom_vec way = carom_scale(side->gap.normal, lip->separators.seam / 2);
            carom_convex past = carom_convex_moved(
                &lip->own, carom_add_scaled(way, lip->gap.normal, -lip->separators.seam / 4), 1);
            if (carom_convex_gap(&past, &lip->piece).distance > 0) return way;
        }
    }
    return CAROM_VEC_ZERO;
}
