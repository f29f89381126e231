// Whether still shapes overlap, and whether one holds a point.
#include "shape/query/overlap.h"
#include "shape/kinds/descend.h"

typedef struct {
    carom_vec point;
    double depth;
    bool buried;
    uint32_t part;
} burial;

static double stop_if_near(void *context, const carom_convex *triangle, double limit) {
    const burial *self = context;
    carom_convex point = {.core = CAROM_CORE_POINT, .center = self->point};
    return carom_convex_gap(&point, triangle).distance <= self->depth ? -1 : limit;
}

/// Whether a point is more than `depth` from every triangle of a leaf.
static bool is_clear_of(const carom_placed *leaf, carom_vec point, double depth) {
    carom_search search = {.box = carom_bounds_grown((carom_bounds){point, point}, depth),
                           .limit = 1};
    return depth <= 0 || carom_search_leaf(leaf, CAROM_NO_INDEX, &search, stop_if_near,
                                           &(burial){.point = point, depth}) >= 0;
}

static double bury_in_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    burial *self = context;
    if (carom_terrain_covers(leaf, self->point, self->depth, NULL) ||
        (carom_volume_holds(leaf, self->point) && is_clear_of(leaf, self->point, self->depth))) {
        self->buried = true;
        if (part < self->part) self->part = part;
    }
    return limit;
}

bool carom_placed_buries(const carom_placed *shape, carom_vec point, double depth, uint32_t *part) {
    if (!carom_placed_has_interior(shape)) return false;
    burial self = {point, depth, false, CAROM_NO_INDEX};
    carom_search_leaves(shape, &(carom_search){.box = {point, point}, .limit = 1}, bury_in_leaf,
                        &self);
    if (part) *part = self.part;
    return self.buried;
}

/// A search for anything in a shape whose gap to `piece` is under `level`.
typedef struct {
    const carom_convex *piece;
    double level;
    carom_search search;
    const carom_placed *whole; ///< The compound that `piece` is of, whose seams count; or NULL.
    bool touched;              ///< Some piece is at least flush with it.
} probe;

static double probe_piece(void *context, const carom_convex *other, double limit) {
    probe *self = context;
    double distance = carom_convex_gap(self->piece, other).distance;
    if (distance < self->level) return -1;
    if (distance > CAROM_ABUTTING) return limit;
    self->touched = true;
    return self->whole && carom_convex_in_seam(other, self->whole) ? -1 : limit;
}

static double probe_leaf(void *context, const carom_placed *leaf, uint32_t part, double limit) {
    probe *self = context;
    if (leaf->shape->info.kind == CAROM_SHAPE_HEIGHTFIELD &&
        carom_terrain_covers(leaf, carom_convex_middle(self->piece), -self->level, NULL))
        return -1;
    limit = carom_search_leaf(leaf, part, &self->search, probe_piece, self);
    if (limit < 0 || !carom_has_volume(leaf)) return limit;
    carom_vec middle = carom_convex_middle(self->piece);
    if (!carom_volume_holds(leaf, middle)) return limit;
    self->touched = true; // The triangle that it is near may be between two flush shells.
    return is_clear_of(leaf, middle, -self->level) ? -1 : limit;
}

static bool finds(probe *self, const carom_placed *shape) {
    self->search = (carom_search){.box = carom_convex_bounds(self->piece), .limit = 1};
    return carom_search_leaves(shape, &self->search, probe_leaf, self) < 0;
}

bool carom_convex_in_seam(const carom_convex *piece, const carom_placed *shape) {
    if (carom_is_piece(shape->shape) || !carom_convex_is_thin(piece)) return false;
    for (int corner = 0; corner < CAROM_NUDGES; corner++) {
        carom_convex nudged = carom_convex_moved(piece, carom_nudge(corner), 1);
        if (!finds(&(probe){.piece = &nudged, .level = CAROM_NOISE}, shape)) return false;
    }
    return true;
}

bool carom_piece_overlaps(const carom_convex *piece, const carom_placed *owner,
                          const carom_placed *shape) {
    probe self = {.piece = piece, .level = -CAROM_OVERLAP_DEPTH};
    if (finds(&self, shape)) return true;
    if (!self.touched) return false;
    if (piece->core != CAROM_CORE_TRIANGLE || !carom_part_has_interior(owner, piece->part))
        return carom_convex_in_seam(piece, shape);
    for (size_t face = 0; face < 2; face++) {
        carom_vec behind = carom_add_scaled(
            carom_convex_middle(piece), carom_convex_face_normal(piece, face), 2 * CAROM_ABUTTING);
        if (carom_placed_buries(shape, behind, CAROM_OVERLAP_DEPTH, NULL) &&
            carom_placed_buries(owner, behind, CAROM_OVERLAP_DEPTH, NULL))
            return true;
    }
    return false;
}

/// The pieces of `outer` against `inner`, passing over each branch that is wholly outside it.
typedef struct {
    const carom_placed *outer, *inner;
} surface_test;

static bool stop_at_once(__attribute__((unused)) void *context,
                         __attribute__((unused)) const carom_convex *piece) {
    return false;
}

static double rank_branch(void *context, const carom_convex *box,
                          __attribute__((unused)) double limit) {
    const carom_placed *inner = ((const surface_test *)context)->inner;
    bool matters =
        !carom_placed_pieces(inner, CAROM_VEC_ZERO, carom_convex_bounds(box), stop_at_once, NULL) ||
        carom_placed_buries(inner, box->center, 0, NULL);
    return matters ? 0 : INFINITY;
}

static double test_piece(void *context, const carom_moving *piece, double limit) {
    const surface_test *self = context;
    return carom_piece_overlaps(&piece->piece, self->outer, self->inner) ? -1 : limit;
}

static bool any_piece_overlaps(const carom_placed *outer, const carom_placed *inner) {
    carom_descent descent = {rank_branch, test_piece, &(surface_test){outer, inner},
                             .terrains = carom_both_have_terrain(outer, inner)};
    return carom_placed_descend(outer, &descent, 0) < 0;
}

bool carom_pair_overlaps(const carom_placed *a, const carom_placed *b) {
    carom_aligned first;
    carom_aligned second;
    if (carom_aligned_from_shape(a, &first) && carom_aligned_from_shape(b, &second))
        return carom_aligned_within(&first, carom_sub(a->position, b->position), &second,
                                    -CAROM_OVERLAP_DEPTH);
    carom_pairing pair = carom_pairing_of(a, b);
    if (pair.outer.shape->info.surface)
        return any_piece_overlaps(&pair.outer, &pair.inner) ||
               any_piece_overlaps(&pair.inner, &pair.outer);
    bool simple = carom_is_piece(pair.outer.shape);
    for (size_t i = 0; i < carom_leaf_count(pair.outer.shape); i++) {
        carom_convex piece = carom_piece_at(&pair.outer, i);
        if (carom_is_piece(pair.inner.shape)) {
            carom_convex other = carom_piece_at(&pair.inner, 0);
            return carom_convex_nearer(&piece, &other, -CAROM_OVERLAP_DEPTH);
        }
        probe self = {&piece, -CAROM_OVERLAP_DEPTH, .whole = simple ? NULL : &pair.outer};
        if (finds(&self, &pair.inner)) return true;
        if (self.touched && carom_convex_in_seam(&piece, &pair.inner)) return true;
    }
    return false;
}

bool carom_placed_holds(const carom_placed *placed, carom_vec point) {
    const double on_the_face = CAROM_PRECISION / 1e4; // A turned face is this rough.
    if (placed->shape->info.kind == CAROM_SHAPE_MESH && !carom_has_volume(placed)) return false;
    carom_placed near = carom_placed_from(placed, point);
    carom_convex piece = {.core = CAROM_CORE_POINT};
    probe self = {.piece = &piece, .level = -on_the_face};
    return finds(&self, &near) || (self.touched && carom_convex_in_seam(&piece, &near));
}
