#include "world/nearby.h"
#include "base/aligned.h"
#include "world/scratch.h"
#include <string.h>

enum {
    MOST_PIECES = 48, ///< With more, a search of the tree is the quicker way.
    USUAL_PIECES = 16,
    MOST_PASSES_AHEAD = 16,
};

/// A plane that a piece is behind.
typedef struct {
    carom_vec normal;
    double clearance; ///< Along `normal`, with the mover at the list's `origin`.
} parting;

/// The block goes on with as many pieces as it has room for planes.
struct carom_nearby {
    size_t count, capacity;
    uint64_t touched; ///< A bit for each piece whose plane is of a touch in this pass.
    bool overflowed;
    int passes_ahead;    ///< Fewer, where the level is too fine for more.
    carom_vec origin;    ///< Of the pieces, and of `region`.
    carom_bounds region; ///< Every piece that touches it is listed.
    carom_placed level;  ///< Whose pieces they are. Its shape may be gone, and counts by its hash.
    uint64_t level_hash;
    carom_convex own; ///< What the planes are for. Its hull counts by its shape's hash likewise.
    uint64_t own_hash;
    parting planes[];
};

static carom_convex *pieces_of(carom_nearby *list) {
    return (carom_convex *)(list->planes + list->capacity);
}

static uint64_t hash_of(const carom_shape *shape) {
    return carom_shape_describe(shape)->hash;
}

static bool same_mat(const carom_mat *a, const carom_mat *b) {
    return carom_equal(a->x, b->x) && carom_equal(a->y, b->y) && carom_equal(a->z, b->z);
}

void carom_nearby_start(const carom_world *world, carom_mover *mover) {
    mover->level = CAROM_NO_SLOT;
    if (mover->pieces.count != 1 || mover->turns > 0) return;
    // The oldest level is chosen, because the order of blockers is an accident.
    uint64_t oldest = UINT64_MAX;
    for (size_t i = 0; i < mover->blocker_count; i++) {
        uint32_t slot = carom_mover_blocker(world, mover, i);
        const carom_body *body = carom_body_at(world, slot);
        if (body->mover || body->id > oldest ||
            !carom_shape_describe(carom_detail_at(world, slot)->shape)->surface)
            continue;
        oldest = body->id;
        mover->level = slot;
    }
}

void carom_nearby_commit(carom_mover *mover, carom_extras *extras) {
    if (!mover->nearby || mover->nearby != mover->spare) return;
    mover->spare = extras->nearby;
    extras->nearby = mover->nearby;
}

void carom_nearby_fetch(carom_nearby *list, bool pieces) {
    if (!list) return;
    if (!pieces) carom_fetch(list, sizeof *list + USUAL_PIECES * sizeof(parting));
    for (uint64_t bits = pieces ? list->touched : 0; bits; bits &= bits - 1)
        carom_fetch(&pieces_of(list)[__builtin_ctzll(bits)],
                    sizeof(carom_convex) + CAROM_CACHE_LINE);
}

/// Where the mover is likely to look as it goes by `travel`, relative to its position.
static carom_bounds likely_region(const carom_mover *mover, carom_vec travel, double stride) {
    carom_bounds region =
        carom_bounds_grown(carom_bounds_swept(mover->box, travel), 2 * CAROM_CONTACT_RELEASE);
    region.max.y += stride;
    region.min.y -= stride;
    if (mover->movement == CAROM_WALK) region.min.y -= mover->traits->step_height + stride;
    return region;
}

typedef struct {
    carom_convex pieces[MOST_PIECES];
    size_t count;
} harvest;

static bool reap(void *context, const carom_convex *piece) {
    harvest *found = context;
    if (found->count == MOST_PIECES) return false;
    found->pieces[found->count++] = *piece;
    return true;
}

/// The mover's spare list, with room for `count` pieces. NULL when out of memory.
static carom_nearby *spare_list(carom_scratch *scratch, carom_mover *mover, size_t count) {
    if (mover->spare && mover->spare->capacity >= count) return mover->spare;
    const carom_allocator *memory = &scratch->world->allocator;
    size_t capacity = count <= USUAL_PIECES ? USUAL_PIECES : MOST_PIECES;
    carom_free(memory, mover->spare);
    mover->spare = carom_allocate(
        memory, 1, sizeof(carom_nearby) + capacity * (sizeof(parting) + sizeof(carom_convex)));
    scratch->out_of_memory |= !mover->spare;
    if (mover->spare) mover->spare->capacity = capacity;
    return mover->spare;
}

static int passes_ahead_after(const carom_nearby *old) {
    if (!old) return MOST_PASSES_AHEAD;
    if (old->overflowed || old->count > USUAL_PIECES) return old->passes_ahead / 2;
    return old->passes_ahead + (old->passes_ahead < MOST_PASSES_AHEAD);
}

/// Lists the pieces along the next stretch of the mover's way, which is no longer than the mover.
static carom_nearby *make_list(carom_scratch *scratch, carom_mover *mover, const carom_vicinity *v,
                               carom_vec travel, double size) {
    int passes_ahead = passes_ahead_after(mover->traits->nearby);
    double stride = carom_length(travel);
    double passes = stride * passes_ahead > size ? size / stride : passes_ahead;
    // It may turn, and the slope may change.
    carom_bounds region = carom_bounds_grown(
        likely_region(mover, carom_scale(travel, 1 + passes), stride * (1 + passes / 2)),
        stride * passes / 8);
    harvest found;
    found.count = 0;
    bool whole = carom_placed_pieces(&v->obstacle->placed, v->position, region, reap, &found);
    size_t count = whole ? found.count : 0;
    carom_nearby *list = spare_list(scratch, mover, count);
    if (!list) return NULL;
    *list = (carom_nearby){.count = count,
                           .capacity = list->capacity,
                           .overflowed = !whole,
                           .passes_ahead = passes_ahead,
                           .origin = v->position,
                           .region = region,
                           .level = v->obstacle->placed,
                           .level_hash = hash_of(v->obstacle->placed.shape),
                           .own.radius = -1};
    memcpy(pieces_of(list), found.pieces, count * sizeof(carom_convex));
    return list;
}

static bool still_serves(const carom_nearby *list, const carom_vicinity *v, carom_bounds region) {
    const carom_placed *level = &v->obstacle->placed;
    return list && (!list->overflowed || list->passes_ahead == 0) &&
           carom_bounds_enclose(list->region,
                                carom_bounds_moved(region, carom_sub(v->position, list->origin))) &&
           list->level_hash == hash_of(level->shape) &&
           carom_equal(list->level.position, level->position) &&
           same_mat(&list->level.basis, &level->basis);
}

/// Forgets the planes if they were for another shape.
static void check_planes(carom_nearby *list, const carom_convex *own, uint64_t own_hash) {
    if (list->own_hash == own_hash && list->own.radius == own->radius &&
        carom_equal(list->own.center, own->center) && same_mat(&list->own.axes, &own->axes))
        return;
    list->own = *own;
    list->own_hash = own_hash;
    for (size_t i = 0; i < list->count; i++) list->planes[i] = (parting){.clearance = -INFINITY};
}

/// Takes up the actor's list for this pass, or makes another. One that goes farther than its own
/// size has none.
static void take_up(carom_scratch *scratch, carom_mover *mover, const carom_vicinity *v) {
    carom_vec travel =
        carom_scale(mover->plan.motion.travel, scratch->world->pass.duration - scratch->now);
    double stride = carom_length(travel);
    double size = carom_length(carom_bounds_size(mover->box));
    carom_nearby *list = mover->traits->nearby;
    if (stride > size)
        list = NULL;
    else if (!still_serves(list, v, likely_region(mover, travel, stride)))
        list = make_list(scratch, mover, v, travel, size);
    mover->nearby = list;
    if (!list || list->overflowed) {
        mover->level = CAROM_NO_SLOT;
        return;
    }
    list->touched = 0;
    check_planes(list, v->own, hash_of(carom_detail_at(scratch->world, mover->slot)->shape));
}

/// The list that has all the pieces in `box`, or NULL.
static carom_nearby *list_for(carom_scratch *scratch, carom_mover *mover, const carom_vicinity *v,
                              carom_bounds box) {
    if (mover->level == v->obstacle->slot && !mover->nearby) take_up(scratch, mover, v);
    carom_nearby *list = mover->nearby;
    if (mover->level != v->obstacle->slot || !list) return NULL;
    box = carom_bounds_moved(box, carom_sub(v->position, list->origin));
    return carom_bounds_enclose(list->region, box) ? list : NULL;
}

static carom_convex piece_at(carom_nearby *list, size_t index, carom_vec offset) {
    carom_convex piece = pieces_of(list)[index];
    piece.center = carom_sub(piece.center, offset);
    return piece;
}

/// How far the mover, `offset` from the list's origin, is surely from coming within `within`.
static double slack_of(const parting *plane, carom_vec offset, double within) {
    return plane->clearance + carom_dot(plane->normal, offset) - within - CAROM_NOISE;
}

typedef struct {
    const carom_vicinity *vicinity;
    carom_visit_gap visit;
    void *context;
} gap_visitor;

static bool measure_piece(void *context, const carom_convex *piece) {
    const gap_visitor *visitor = context;
    carom_gap gap = carom_convex_gap(visitor->vicinity->own, piece);
    if (gap.distance <= visitor->vicinity->within) visitor->visit(visitor->context, piece, &gap);
    return true;
}

void carom_nearby_gaps(carom_scratch *scratch, carom_mover *mover, const carom_vicinity *v,
                       carom_visit_gap visit, void *context) {
    carom_nearby *list = list_for(scratch, mover, v, v->box);
    if (!list) {
        carom_placed_pieces(&v->obstacle->placed, v->position, v->box, measure_piece,
                            &(gap_visitor){v, visit, context});
        return;
    }
    carom_vec offset = carom_sub(v->position, list->origin);
    list->touched = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (slack_of(&list->planes[i], offset, v->within) > 0) continue;
        carom_convex piece = piece_at(list, i, offset);
        carom_gap gap = carom_convex_gap(v->own, &piece);
        list->planes[i] = (parting){gap.normal, gap.distance - carom_dot(gap.normal, offset)};
        if (gap.distance > v->within) continue;
        list->touched |= (uint64_t)1 << i;
        visit(context, &piece, &gap);
    }
}

/// A piece that cannot be met before some fraction of a path.
typedef struct {
    double fraction;
    size_t index;
} prospect;

/// Lists the pieces that the path may meet, soonest first.
static size_t find_prospects(const carom_nearby *list, carom_vec offset, carom_vec delta,
                             double within, prospect *prospects) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        double slack = slack_of(&list->planes[i], offset, within);
        double closing = -carom_dot(list->planes[i].normal, delta);
        if (slack > carom_most(closing, 0)) continue;
        // Skipping a piece that is this near changes what is grazed, so it goes only by a plane
        // that does not depend on what was remembered.
        if ((list->touched >> i & 1) && slack_of(&list->planes[i], offset, 0) > 0 &&
            closing < CAROM_PRECISION / 1000)
            continue;
        prospect next = {slack > 0 ? slack / closing : 0, i};
        size_t at = count++;
        for (; at > 0 && prospects[at - 1].fraction > next.fraction; at--)
            prospects[at] = prospects[at - 1];
        prospects[at] = next;
    }
    return count;
}

void carom_nearby_along(carom_scratch *scratch, carom_mover *mover, const carom_vicinity *v,
                        carom_vec delta, carom_visit_piece_along visit, void *context) {
    carom_nearby *list = list_for(scratch, mover, v, carom_bounds_swept(v->box, delta));
    if (!list) {
        carom_placed_pieces_along(&v->obstacle->placed, v->position, v->box, delta, 1, visit,
                                  context);
        return;
    }
    carom_vec offset = carom_sub(v->position, list->origin);
    prospect prospects[MOST_PIECES];
    size_t count = find_prospects(list, offset, delta, v->within, prospects);
    double limit = 1;
    for (size_t i = 0; i < count && prospects[i].fraction <= limit; i++) {
        carom_convex piece = piece_at(list, prospects[i].index, offset);
        limit = visit(context, &piece, limit);
    }
}
