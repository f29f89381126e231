#include "world/sensors/surface_pairs.h"
#include "shape/convex/core.h"
#include "shape/kinds/search.h"

typedef struct {
    const carom_pair_cache *cache;
    uint32_t slot;
    carom_vec origin;
    carom_convex piece; ///< The actor's, about the origin.
    double margin;
    carom_visit_edge visit;
    void *context;
} search;

static bool holds(const carom_convex *piece, carom_vec point) {
    return carom_convex_nearer(&(carom_convex){CAROM_CORE_POINT, .center = point}, piece,
                               -CAROM_OVERLAP_DEPTH);
}

static bool is_near_surface(void *context, carom_bounds box) {
    const search *s = context;
    box = carom_bounds_grown(carom_bounds_moved(box, carom_negate(s->origin)), s->margin);
    carom_vec half = carom_scale(carom_bounds_size(box), 0.5);
    carom_convex whole = {CAROM_CORE_POINT, .center = carom_bounds_center(box)};
    // The ball round the box settles most, but a point's depth in a hull is slow to find.
    if (s->piece.core != CAROM_CORE_HULL &&
        fabs(carom_convex_gap(&whole, &s->piece).distance) > carom_length(half))
        return false;
    int inside = 0;
    while (inside < 8 && holds(&s->piece, (carom_vec){inside & 1 ? box.max.x : box.min.x,
                                                      inside & 2 ? box.max.y : box.min.y,
                                                      inside & 4 ? box.max.z : box.min.z}))
        inside++;
    if (inside > 0) return inside < 8;
    whole.core = CAROM_CORE_BOX;
    whole.axes = (carom_mat){{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
    return carom_convex_nearer(&whole, &s->piece, CAROM_OVERLAP_DEPTH);
}

static bool visit_pair(void *context, uint32_t other) {
    const search *s = context;
    uint32_t number = other == s->slot ? CAROM_NO_PAIR : carom_pair_find(s->cache, s->slot, other);
    if (number == CAROM_NO_PAIR) return true;
    const carom_pair *pair = &s->cache->pairs.items[number];
    s->visit(s->context,
             carom_edges_of(s->cache, s->slot).items[pair->places[pair->slots[1] == s->slot]]);
    return true;
}

bool carom_visit_surface_pairs(const carom_broadphase *broad, const carom_actors *actors,
                               uint32_t slot, double stray, carom_visit_edge visit, void *context) {
    const carom_body *body = carom_body_at(actors, slot);
    const carom_shape *shape = carom_detail_at(actors, slot)->shape;
    if (!carom_is(body, CAROM_IS_COLLIDABLE) || !carom_is_piece(shape) ||
        !(stray < carom_largest(carom_bounds_size(body->box)) / 8) ||
        2 * carom_dynamic_tree_count(broad->trees[CAROM_STATICS]) <
            carom_edges_of(&broad->cache, slot).count)
        return false;
    carom_placed placed =
        carom_posed(actors, slot, CAROM_VEC_ZERO, carom_detail_at(actors, slot)->rotation);
    search s = {&broad->cache,      slot,  body->position, carom_piece_at(&placed, 0),
                stray + CAROM_SLOP, visit, context};
    carom_dynamic_tree_sift(broad->trees[CAROM_STATICS], is_near_surface, visit_pair, &s);
    carom_bounds reach = carom_bounds_grown(carom_body_bounds(body), s.margin);
    for (int tree = CAROM_DYNAMICS; tree < CAROM_TREE_END; tree++)
        carom_dynamic_tree_query(broad->trees[tree], reach, visit_pair, &s);
    return true;
}
