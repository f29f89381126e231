// Whether still shapes overlap, and whether one holds a point.
#include "shape/query/overlap.h"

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

static double probe_leaf(void *context, const carom_placed *leaf, uint32_t part,
                         __attribute__((unused)) double limit) {
    probe *self = context;
    if (leaf->shape->info.kind == CAROM_SHAPE_HEIGHTFIELD &&
        carom_terrain_covers(leaf, carom_convex_middle(self->piece), -self->level, NULL))
        return -1;
    return carom_search_leaf(leaf, part, &self->search, probe_piece, self);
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

bool carom_pair_overlaps(const carom_placed *a, const carom_placed *b) {
    carom_aligned first;
    carom_aligned second;
    if (carom_aligned_from_shape(a, &first) && carom_aligned_from_shape(b, &second))
        return carom_aligned_within(&first, carom_sub(a->position, b->position), &second,
                                    -CAROM_OVERLAP_DEPTH);
    carom_pairing pair = carom_pairing_of(a, b);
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
    if (placed->shape->info.kind == CAROM_SHAPE_MESH) return false;
    carom_placed near = carom_placed_from(placed, point);
    carom_convex piece = {.core = CAROM_CORE_POINT};
    probe self = {.piece = &piece, .level = -on_the_face};
    return finds(&self, &near) || (self.touched && carom_convex_in_seam(&piece, &near));
}
