// Hiding internal edges: the seams between flush tiles, triangles or actors, which must catch
// nothing. This module turns each contact candidate into the one plane that it asks a mover to keep
// out of. The solver sees only those planes.
//
//              mover -->             The mover has just reached tile B. Their nearest points give a
//            +-------+               normal that leans back, or is B's side, and would stop it. But
//            |       |               B's top separates the two as well, to within a seam.
//     =======+=======+=========      Keeping out of any one separating plane is enough, so it
//        tile A      |  tile B       takes the one that it heads into least: here the top.
//
// The separating planes are the faces of either piece that the other clears to within a seam. A
// triangle has no face for the floor that its edge is flush with, so it borrows the planes of the
// mover's other contacts. A mover that sinks into a piece by less than a seam is lifted out when
// the pass ends.
#pragma once
#include "world/contact/contact_set.h"

enum { CAROM_MOST_LANDINGS = 3 };

/// The faces that a mover touched, with no contact yet, when its contact set was last filled.
typedef struct {
    carom_vec normals[CAROM_MOST_LANDINGS];
    size_t count;
} carom_landings;

/// Added to the radius of a mover's pieces, so that even a point is too thick to slip into a seam.
double carom_seam_padding(const carom_obstacle *obstacle);
/// How deep a mover may be in the obstacle and still only be passing a seam.
double carom_seam_depth(const carom_obstacle *obstacle);

/// Whether the pieces are deeper in each other than that.
static inline bool carom_is_embedded(const carom_candidate *candidate) {
    return candidate->gap.distance < -candidate->separators.seam;
}

/// Fills in the separators of a candidate that has its pieces and gap. `id` and `contacts` are the
/// mover's.
void carom_find_separators(carom_candidate *candidate, const carom_obstacle *obstacle, uint64_t id,
                           const carom_persistent_contacts *contacts);
/// Finds the landings of a whole set, and lends them to its triangles.
void carom_find_landings(carom_contact_set *set, carom_landings *landings);
/// Lends them to one more, which a cast has met.
void carom_lend_landings(carom_candidate *candidate, const carom_obstacle *obstacle,
                         const carom_landings *landings);
/// Has every candidate prefer this plane, which the mover has just been blocked by at `blocked`.
void carom_hold_plane(carom_contact_set *set, const carom_candidate *blocked, carom_vec normal);
/// Leaves the candidate no other plane.
void carom_keep_only_plane(carom_candidate *candidate, carom_vec normal);

/// How fast the two close, by the plane that they close least by.
double carom_closing_speed(const carom_candidate *candidate, carom_vec relative, carom_vec *normal);
/// The candidate's plane that is nearest to `direction`.
carom_vec carom_plane_toward(const carom_candidate *candidate, carom_vec direction);
/// The normal of the surface that a mover has just come out of by `way`.
carom_vec carom_plane_left_by(const carom_candidate *candidate, carom_vec way);
/// Whether the mover lies square on a face of the piece with this normal.
bool carom_is_on_face(const carom_candidate *candidate, carom_vec normal);
/// Whether a contact's plane belongs to no candidate, and is there only because they borrow it.
bool carom_is_only_borrowed(const carom_contact_set *set, carom_vec normal);

/// Whether it is rounding an edge or a corner of the piece, and is on none of its faces.
static inline bool carom_is_on_edge(const carom_candidate *candidate) {
    return candidate->separators.faces == 0 && candidate->piece.core >= CAROM_CORE_TRIANGLE;
}

/// Whether `other` touches the mover too, with a surface that carries on the candidate's.
bool carom_is_flush_with(const carom_candidate *candidate, const carom_candidate *other,
                         carom_vec normal);
/// Of the candidate and those flush with it, the one nearest to the mover's `middle`; of two as
/// near, the lower id. Other dynamic actors count only if `dynamic`.
const carom_candidate *carom_nearest_flush(const carom_contact_set *set,
                                           const carom_candidate *candidate, carom_vec normal,
                                           carom_vec middle, bool dynamic);

// The solver takes one plane at a time, and the first decides which edges the rest hide. These say
// what to take first, and when another start is worth a try.

/// Whether it may be only an edge under a face, and so should wait for the others.
static inline bool carom_may_be_hidden(const carom_candidate *candidate) {
    return candidate->piece.core == CAROM_CORE_TRIANGLE && candidate->separators.faces == 0;
}
/// Whether `velocity` heads as squarely into a plane of the candidate's like `other` as into the
/// plane `taken`, so that the choice between them was a toss-up.
bool carom_planes_tie(const carom_candidate *candidate, carom_vec taken, carom_vec other,
                      carom_vec velocity);
/// A tip that lands on a seam could slip past either tile alone, by one of its own faces. What
/// stops it is not the wedge of those faces, but the tiles' top. If `taken` may be such a face,
/// this gives a copy of the candidate with only the piece's own face, which is its gap's normal.
bool carom_restrict_to_face(const carom_candidate *candidate, carom_vec taken,
                            carom_candidate *flat);
/// Whether `velocity` takes the mover off that face only to put it, within a seam, on a flush
/// piece.
bool carom_lands_across_seam(const carom_contact_set *set, const carom_candidate *flat,
                             carom_vec velocity);

enum { CAROM_RELAXATIONS = 2 };
/// A copy to ask before finding that there is no room. The first relaxation asks for the plane of
/// the nearest points: that may snag on a seam, but among the edges of a rough surface it can leave
/// room where the faces leave none. The second keeps to none of the mover's contacts, and so asks
/// for its easiest plane.
carom_candidate carom_relaxed(const carom_candidate *candidate, int relaxation);

/// A mover thinner than a seam would be wholly under the next tile by the end of the pass, so it
/// must go over the seam instead. Returns the move that takes it over those in its way, or zero.
carom_vec carom_way_over_seams(const carom_contact_set *set, carom_vec velocity);
/// The way off one surface that clears a lip of under a millimetre on it, or zero. That is too low
/// to crush a mover against.
carom_vec carom_way_over_lip(const carom_contact_set *set);
