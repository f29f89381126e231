// Finding the planes that separate the two pieces of a candidate.
#include "world/contact/separators.h"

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

static void try_plane(carom_candidate *candidate, carom_vec normal, double lean) {
    carom_separators *planes = &candidate->separators;
    if (planes->count < CAROM_MOST_SEPARATORS && !carom_is_zero(normal) &&
        carom_dot(normal, candidate->gap.normal) >= lean &&
        !carom_has_normal(planes->normals, planes->count, normal, 1 - 1e-14) &&
        carom_separates(candidate, normal))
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
    if (!carom_has_normal(planes->normals, planes->faces, normal, CAROM_PARALLEL))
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
    if (!carom_has_normal(planes->normals, planes->count, normal, CAROM_PARALLEL) &&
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
    if (!round && !obstacle->mover) {
        if (planes->count > 0)
            try_plane_past_sides(candidate, contacts);
        else
            try_plane_past_gap(candidate, contacts);
    }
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
            !carom_has_normal(landings->normals, landings->count, planes->normals[0],
                              CAROM_PARALLEL))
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
