#include "world/contact/triangle_cache.h"
#include "base/aligned.h"

enum {
    MOST_PIECES = 48, ///< With more, a search of the level's tree is the quicker way.
    USUAL_PIECES = 16,
    MOST_PASSES_AHEAD = 16,
};

void carom_triangle_cache_free(carom_triangle_cache *cache, const carom_allocator *allocator) {
    CAROM_RELEASE(allocator, &cache->planes);
    CAROM_RELEASE(allocator, &cache->pieces);
}

static bool reserve(carom_triangle_cache *cache, const carom_allocator *allocator, size_t count) {
    // Room comes in two sizes, so that it soon stops growing.
    size_t room = count == 0 ? 0 : count <= USUAL_PIECES ? USUAL_PIECES : MOST_PIECES;
    return CAROM_RESERVE(allocator, &cache->planes, room) &&
           CAROM_RESERVE(allocator, &cache->pieces, room);
}

bool carom_triangle_cache_reserve_copy(carom_triangle_cache *to, const carom_allocator *allocator,
                                       const carom_triangle_cache *from) {
    return reserve(to, allocator, from->pieces.count);
}

void carom_triangle_cache_copy(carom_triangle_cache *to, const carom_triangle_cache *from) {
    to->key = from->key;
    CAROM_COPY(&to->planes, &from->planes);
    CAROM_COPY(&to->pieces, &from->pieces);
}

void carom_triangle_cache_fetch(const carom_triangle_cache *cache) {
    if (!cache->key.exists) return;
    carom_fetch_far(&cache->key, sizeof cache->key);
    carom_fetch_far(cache->planes.items, cache->planes.count * sizeof(carom_cached_plane));
    for (uint64_t bits = cache->key.touched | cache->key.near; bits; bits &= bits - 1)
        carom_fetch_far(&cache->pieces.items[__builtin_ctzll(bits)], sizeof(carom_convex));
}

void carom_triangle_cache_commit(carom_collider *collider) {
    if (collider->cache_in_use != CAROM_CACHE_REMADE) return;
    carom_triangle_cache old = *collider->kept;
    *collider->kept = collider->remade;
    collider->remade = old;
}

static uint64_t hash_of(const carom_shape *shape) {
    return carom_shape_describe(shape)->hash;
}

static bool same_mat(const carom_mat *a, const carom_mat *b) {
    return carom_equal(a->x, b->x) && carom_equal(a->y, b->y) && carom_equal(a->z, b->z);
}

typedef struct {
    carom_convex items[MOST_PIECES];
    size_t count;
} piece_list;

static bool list_piece(void *context, const carom_convex *piece) {
    piece_list *found = context;
    // A hull points into its shape, which the cache may outlive.
    if (found->count == MOST_PIECES || piece->core == CAROM_CORE_HULL) return false;
    found->items[found->count++] = *piece;
    return true;
}

static int passes_ahead_after(const carom_triangle_cache *old) {
    if (!old->key.exists) return MOST_PASSES_AHEAD;
    if (old->key.overflowed || old->pieces.count > USUAL_PIECES) return old->key.passes_ahead / 2;
    return old->key.passes_ahead + (old->key.passes_ahead < MOST_PASSES_AHEAD);
}

/// Lists the pieces along the mover's way for some passes, but no farther than its own `size`.
/// False when out of memory.
static bool remake(const carom_piece_query *query, double size) {
    const carom_probe *probe = query->probe;
    carom_collider *collider = probe->collider;
    carom_triangle_cache *cache = &collider->remade;
    int passes_ahead = passes_ahead_after(collider->kept);
    double stride = carom_length(probe->travel);
    double passes = stride * passes_ahead > size ? size / stride : passes_ahead;
    // It may turn, and the slope may change.
    carom_bounds region = carom_bounds_grown(
        carom_predict_footing(collider->box, carom_scale(probe->travel, 1 + passes),
                              stride * (1 + passes / 2), collider->gait),
        stride * passes / 8);
    piece_list found;
    found.count = 0;
    bool whole =
        carom_placed_pieces(&query->obstacle->placed, probe->position, region, list_piece, &found);
    if (!whole) found.count = 0;
    if (!reserve(cache, probe->worker->allocator, found.count)) {
        probe->worker->out_of_memory = true;
        return false;
    }
    CAROM_COPY(&cache->pieces, &found);
    cache->planes.count = found.count;
    cache->key = (__typeof__(cache->key)){.exists = true,
                                          .overflowed = !whole,
                                          .passes_ahead = passes_ahead,
                                          .origin = probe->position,
                                          .region = region,
                                          .level = query->obstacle->placed,
                                          .level_hash = hash_of(query->obstacle->placed.shape),
                                          .own.radius = -1};
    return true;
}

/// `box` is relative to the mover.
static bool covers(const carom_triangle_cache *cache, const carom_probe *probe, carom_bounds box) {
    return carom_bounds_enclose(
        cache->key.region, carom_bounds_moved(box, carom_sub(probe->position, cache->key.origin)));
}

static bool still_serves(const carom_triangle_cache *cache, const carom_piece_query *query) {
    const carom_probe *probe = query->probe;
    const carom_placed *level = &query->obstacle->placed;
    return cache->key.exists && (!cache->key.overflowed || cache->key.passes_ahead == 0) &&
           covers(cache, probe,
                  carom_predict_footing(probe->collider->box, probe->travel,
                                        carom_length(probe->travel), probe->collider->gait)) &&
           cache->key.level_hash == hash_of(level->shape) &&
           carom_equal(cache->key.level.position, level->position) &&
           same_mat(&cache->key.level.basis, &level->basis);
}

/// A triangle's own plane, which is all that a mover in the air needs.
static carom_cached_plane first_plane(const carom_convex *own, const carom_convex *piece) {
    if (piece->core != CAROM_CORE_TRIANGLE) return (carom_cached_plane){.clearance = -INFINITY};
    carom_vec normal = carom_normalized(carom_triangle_normal(&piece->axes));
    double height =
        carom_dot(carom_sub(own->center, carom_add(piece->center, piece->axes.x)), normal);
    normal = carom_times_sign(normal, height);
    return (carom_cached_plane){normal, carom_convex_clearance(own, piece, normal)};
}

/// Starts the planes afresh if they were for another shape.
static void check_planes(carom_triangle_cache *cache, const carom_convex *own, uint64_t own_hash) {
    const carom_convex *old = &cache->key.own;
    if (cache->key.own_hash == own_hash && old->radius == own->radius &&
        carom_equal(old->center, own->center) && same_mat(&old->axes, &own->axes))
        return;
    cache->key.own = *own;
    cache->key.last.piece = 0;
    cache->key.own_hash = own_hash;
    for (size_t i = 0; i < cache->planes.count; i++)
        cache->planes.items[i] = first_plane(own, &cache->pieces.items[i]);
}

static carom_triangle_cache *in_use(carom_collider *collider) {
    return collider->cache_in_use == CAROM_CACHE_KEPT ? collider->kept : &collider->remade;
}

/// Takes up the actor's list for this pass, or makes another. False if there is none, as for a
/// mover that goes farther than its own size.
static bool open_cache(const carom_piece_query *query) {
    carom_collider *collider = query->probe->collider;
    double size = carom_length(carom_bounds_size(collider->box));
    if (carom_length(query->probe->travel) > size) return false;
    bool serves = still_serves(collider->kept, query);
    if (!serves && !remake(query, size)) return false;
    collider->cache_in_use = serves ? CAROM_CACHE_KEPT : CAROM_CACHE_REMADE;
    carom_triangle_cache *cache = in_use(collider);
    if (cache->key.overflowed) return false;
    cache->key.touched = 0;
    check_planes(cache, &query->own, hash_of(collider->shape.shape));
    return true;
}

/// The cache, if it has all of the obstacle's pieces in `box`; else NULL.
static carom_triangle_cache *cache_for(const carom_piece_query *query, carom_bounds box) {
    carom_collider *collider = query->probe->collider;
    if (collider->level != query->obstacle->actor.index) return NULL;
    if (collider->cache_in_use == CAROM_CACHE_UNOPENED && !open_cache(query)) {
        collider->level = CAROM_NO_SLOT;
        return NULL;
    }
    return covers(in_use(collider), query->probe, box) ? in_use(collider) : NULL;
}

static carom_convex piece_at(const carom_triangle_cache *cache, size_t index, carom_vec offset) {
    carom_convex piece = cache->pieces.items[index];
    piece.center = carom_sub(piece.center, offset);
    return piece;
}

/// How far the mover, `offset` from the cache's origin, is surely from coming within `within`.
static double slack_of(const carom_cached_plane *plane, carom_vec offset, double within) {
    return plane->clearance + carom_dot(plane->normal, offset) - within - CAROM_NOISE;
}

typedef struct {
    const carom_piece_query *query;
    carom_visit_gap visit;
    void *context;
} gap_visitor;

static bool measure_piece(void *context, const carom_convex *piece) {
    const gap_visitor *visitor = context;
    carom_gap gap = carom_convex_gap(&visitor->query->own, piece);
    if (gap.distance <= visitor->query->within)
        visitor->visit(visitor->context, visitor->query, piece, &gap);
    return true;
}

void carom_query_gaps(const carom_piece_query *query, carom_visit_gap visit, void *context) {
    carom_triangle_cache *cache = cache_for(query, query->box);
    if (!cache) {
        carom_placed_pieces(&query->obstacle->placed, query->probe->position, query->box,
                            measure_piece, &(gap_visitor){query, visit, context});
        return;
    }
    carom_vec offset = carom_sub(query->probe->position, cache->key.origin);
    cache->key.touched = 0;
    for (size_t i = 0; i < cache->pieces.count; i++) {
        if (slack_of(&cache->planes.items[i], offset, query->within) > 0) continue;
        carom_convex piece = piece_at(cache, i, offset);
        uint64_t bit = (uint64_t)1 << i;
        carom_gap gap = cache->key.last.piece == bit && carom_equal(cache->key.last.offset, offset)
                            ? cache->key.last.gap
                            : carom_convex_gap(&query->own, &piece);
        cache->planes.items[i] =
            (carom_cached_plane){gap.normal, gap.distance - carom_dot(gap.normal, offset)};
        if (gap.distance > query->within) continue;
        cache->key.touched |= bit;
        cache->key.last.piece = bit;
        cache->key.last.offset = offset;
        cache->key.last.gap = gap;
        visit(context, query, &piece, &gap);
    }
}

/// A piece that cannot be met before some fraction of a path.
typedef struct {
    double fraction;
    size_t index;
} prospect;

/// Lists the pieces that the path may meet, soonest first.
static size_t find_prospects(carom_triangle_cache *cache, carom_vec offset, carom_vec delta,
                             carom_vec sag, double within, prospect *prospects) {
    size_t count = 0;
    double bow = carom_length(sag), reach = carom_length(delta) + bow;
    uint64_t near = 0, met = 0;
    // Which planes these are is too hard to foresee for a branch.
    for (size_t i = cache->pieces.count; i-- > 0;) {
        const carom_cached_plane *plane = &cache->planes.items[i];
        double slack = slack_of(plane, offset, within);
        near = 2 * near + (slack <= 2 * reach);
        met = 2 * met + (slack <= bow + carom_most(0, -carom_dot(plane->normal, delta)));
    }
    for (; met; met &= met - 1) {
        size_t i = (size_t)__builtin_ctzll(met);
        const carom_cached_plane *plane = &cache->planes.items[i];
        double dip = carom_most(0, -carom_dot(plane->normal, sag));
        double slack = slack_of(plane, offset, within) - dip;
        double closing = -carom_dot(plane->normal, delta);
        if (slack > carom_most(closing, 0)) continue;
        // Skipping a piece that is this near changes what is grazed, so it goes only by a plane
        // that was found just now, and not by one that happens to be remembered.
        if ((cache->key.touched >> i & 1) && slack_of(plane, offset, 0) > 0 &&
            closing + 4 * dip < CAROM_PRECISION / 1000)
            continue;
        prospect next = {slack > 0 ? slack / closing : 0, i};
        size_t at = count++;
        for (; at > 0 && prospects[at - 1].fraction > next.fraction; at--)
            prospects[at] = prospects[at - 1];
        prospects[at] = next;
    }
    cache->key.near = near;
    return count;
}

void carom_query_along(const carom_piece_query *query, carom_vec delta, carom_vec sag,
                       carom_visit_piece_along visit, void *context) {
    carom_bounds box = carom_bounds_swept(query->box, sag);
    carom_triangle_cache *cache = cache_for(query, carom_bounds_swept(box, delta));
    if (!cache) {
        carom_placed_pieces_along(&query->obstacle->placed, query->probe->position, box, delta, 1,
                                  visit, context);
        return;
    }
    carom_vec offset = carom_sub(query->probe->position, cache->key.origin);
    prospect prospects[MOST_PIECES];
    size_t count = find_prospects(cache, offset, delta, sag, query->within, prospects);
    double limit = 1;
    for (size_t i = 0; i < count && prospects[i].fraction <= limit; i++) {
        carom_convex piece = piece_at(cache, prospects[i].index, offset);
        limit = visit(context, &piece, limit);
    }
}
