// Rays, sweeps and heights.
#include "base/sort.h"
#include "shape/query/caster.h"
#include "world/actors/filter.h"
#include "world/query/queries.h"

/// A height is found by a ray from this far above an actor, so that it starts well clear.
static const double HEADROOM = 1;

typedef struct {
    carom_queries *queries;
    const carom_cast *cast;
    carom_caster *caster;    ///< NULL for a height.
    const carom_placed *own; ///< The shape that is swept; NULL for a ray.
    bool out_of_memory;
} search;

static bool comes_first(const carom_queries *queries, double fraction, carom_actor actor,
                        const carom_hit *other) {
    if (fraction != other->fraction) return fraction < other->fraction;
    return carom_id_of(queries->actors, actor) < carom_id_of(queries->actors, other->actor);
}

static bool is_nearer(const void *context, const void *first, const void *second) {
    const carom_hit *hit = first;
    return comes_first(context, hit->fraction, hit->actor, second);
}

static void keep_hit(search *c, uint32_t slot, const carom_impact *impact, double length) {
    carom_queries *queries = c->queries;
    carom_actor actor = carom_handle_at(queries->actors, slot);
    double fraction = impact->fraction + 0.0; // Never -0.
    size_t at = c->cast->all ? queries->found_hits.count : 0;
    if (at < queries->found_hits.count &&
        !comes_first(queries, fraction, actor, queries->found_hits.items))
        return;
    if (!CAROM_RESERVE(queries->actors->allocator, &queries->found_hits, at + 1)) {
        c->out_of_memory = true;
        return;
    }
    queries->found_hits.items[at] =
        (carom_hit){actor,    impact->point, impact->normal,   fraction * length,
                    fraction, impact->part,  impact->triangle, impact->inside,
                    NULL};
    queries->found_hits.count = at + 1;
}

/// A one-way actor stops only a cast that comes from its side, and starts clear of it.
static bool passes_one_way(const carom_queries *queries, uint32_t slot, const carom_placed *placed,
                           const carom_impact *impact, carom_vec delta) {
    if (!carom_is(carom_body_at(queries->actors, slot), CAROM_IS_ONE_WAY)) return false;
    carom_vec one_way = carom_extras_at(queries->actors, slot)->traits.one_way;
    carom_vec front = carom_normalized(carom_mat_apply(&placed->basis, one_way));
    return impact->inside || carom_dot(delta, front) >= 0 ||
           carom_dot(impact->normal, front) <= CAROM_ONE_WAY_LEAN;
}

/// Casts what is left after the fraction `start`. The impact's fraction is of the whole cast.
static bool cast_rest(const carom_caster *caster, const carom_placed *placed, double start,
                      carom_impact *impact) {
    carom_caster rest = *caster;
    rest.from = carom_add_scaled(caster->from, caster->delta, start);
    rest.delta = carom_scale(caster->delta, 1 - start);
    if (start >= 1 || !carom_caster_cast(&rest, placed, 1, impact)) return false;
    impact->fraction = start + impact->fraction * (1 - start);
    return true;
}

/// The intervals over which the cast is inside the actor, or crosses its surface.
static bool find_intervals(const search *c, const carom_placed *placed,
                           carom_intervals *intervals) {
    const carom_allocator *allocator = c->queries->actors->allocator;
    if (c->own) return carom_pair_intervals(allocator, c->own, c->caster->delta, placed, intervals);
    carom_shape *point = NULL;
    if (carom_shape_sphere(allocator, 0, &point, NULL) != CAROM_OK) return false;
    carom_placed own = {.shape = point, .position = c->cast->from, .basis = CAROM_MAT_IDENTITY};
    bool found = carom_pair_intervals(allocator, &own, c->caster->delta, placed, intervals);
    carom_shape_release(point);
    return found;
}

/// A cast that has passed into a one-way actor may come out, and arrive at another of its pieces.
/// Replaces `impact` with the first that stops it, or returns false.
static __attribute__((noinline)) bool cast_on(search *c, uint32_t slot, const carom_placed *placed,
                                              carom_impact *impact) {
    double length = carom_length(c->caster->delta);
    if (carom_shape_describe(placed->shape)->convex || length < CAROM_SLOP) return false;
    carom_intervals intervals = {0};
    bool stopped = false;
    if (!find_intervals(c, placed, &intervals)) c->out_of_memory = true;
    for (size_t i = 0; i < intervals.count && !stopped && !c->out_of_memory; i++) {
        double clear = intervals.items[i].leave + CAROM_SKIN / length;
        if (clear < impact->fraction) continue;
        if (!cast_rest(c->caster, placed, clear, impact)) break;
        stopped = !passes_one_way(c->queries, slot, placed, impact, c->caster->delta);
    }
    CAROM_RELEASE(c->queries->actors->allocator, &intervals);
    return stopped;
}

static double cast_at(void *context, uint32_t slot, double limit) {
    search *c = context;
    if (!carom_filter_sees(c->queries->actors, &c->cast->filter, slot, true)) return limit;
    carom_placed placed = carom_placed_at(c->queries->actors, slot);
    carom_impact impact;
    if (!carom_caster_cast(c->caster, &placed, limit, &impact) ||
        (passes_one_way(c->queries, slot, &placed, &impact, c->caster->delta) &&
         !cast_on(c, slot, &placed, &impact)))
        return limit;
    keep_hit(c, slot, &impact, carom_length(c->caster->delta));
    return c->cast->all ? limit : carom_least(limit, impact.fraction);
}

static carom_status lend_hits(const search *c, carom_hit_list *hits, carom_error *error) {
    carom_queries *queries = c->queries;
    if (c->out_of_memory) return CAROM_FAIL_MEMORY(error);
    if (c->cast->all)
        carom_sort(queries->found_hits.items, queries->found_hits.count, sizeof(carom_hit),
                   is_nearer, queries);
    for (size_t i = 0; i < queries->found_hits.count; i++) {
        carom_hit *hit = &queries->found_hits.items[i];
        hit->material = carom_present_material(queries->actors, hit->actor.index,
                                               (carom_spot){hit->part, hit->triangle, hit->normal});
    }
    *hits = (carom_hit_list){queries->found_hits.items, queries->found_hits.count};
    return CAROM_OK;
}

static double cast_at_tree(search *c, const carom_dynamic_tree *tree, double limit) {
    size_t count = carom_dynamic_tree_count(tree);
    if (count == 0) return limit;
    // A level is often one mesh, whose own tree does all that a search for it would.
    uint32_t slot = count == 1 ? carom_dynamic_tree_only_item(tree) : CAROM_NO_SLOT;
    if (slot != CAROM_NO_SLOT &&
        carom_shape_describe(carom_detail_at(c->queries->actors, slot)->shape)->kind ==
            CAROM_SHAPE_MESH)
        return cast_at(c, slot, limit);
    const carom_caster *caster = c->caster;
    carom_bounds box = {caster->from, caster->from};
    if (!caster->ray) box = carom_bounds_moved(caster->box, caster->from);
    box = carom_bounds_grown(box, CAROM_OVERLAP_DEPTH);
    return carom_dynamic_tree_cast(tree, box, caster->delta, limit, cast_at, c);
}

static void cast_at_all(search *c) {
    c->queries->found_hits.count = 0;
    double limit = 1;
    for (int i = CAROM_STATICS; i < carom_trees_seen(c->queries, &c->cast->filter); i++)
        limit = cast_at_tree(c, c->queries->broad->trees[i], limit);
}

static carom_status load_shape(const carom_cast *cast, carom_placed *placed, carom_caster *caster,
                               carom_error *error) {
    if (!carom_shape_describe(cast->shape)->convex)
        return CAROM_FAIL(error, CAROM_INVALID,
                          "a sweep needs a convex shape: a box, sphere, capsule or hull");
    CAROM_TRY(carom_query_place(cast->shape, cast->from, cast->rotation, placed, error));
    carom_caster_of_shape(caster, placed, carom_sub(cast->to, cast->from));
    return CAROM_OK;
}

carom_status carom_world_cast(carom_world *world, const carom_cast *cast, carom_hit_list *hits,
                              carom_error *error) {
    carom_queries *queries = carom_queries_of(world);
    CAROM_TRY(carom_check_vec(cast->from, CAROM_MAX_COORDINATE, "from", error));
    CAROM_TRY(carom_check_vec(cast->to, CAROM_MAX_COORDINATE, "to", error));
    CAROM_TRY(carom_query_begin(queries, &cast->filter, error));
    carom_caster caster;
    carom_placed own;
    if (cast->shape)
        CAROM_TRY(load_shape(cast, &own, &caster, error));
    else
        carom_caster_of_ray(&caster, cast->from, carom_sub(cast->to, cast->from));
    search c = {queries, cast, &caster, cast->shape ? &own : NULL, false};
    do cast_at_all(&c);
    while (queries->found_hits.count > 0 && carom_caster_lift(&caster));
    return lend_hits(&c, hits, error);
}

static bool drop_on(void *context, uint32_t slot) {
    search *c = context;
    if (!carom_filter_sees(c->queries->actors, &c->cast->filter, slot, true)) return true;
    const carom_body *body = carom_body_at(c->queries->actors, slot);
    carom_transform transform = carom_transform_at(c->queries->actors, slot);
    carom_placed placed = carom_placed_at(c->queries->actors, slot);
    carom_vec from = c->cast->from;
    // Each actor gets a short ray of its own: one as long as the world is high would lose accuracy.
    double bottom =
        carom_bounds_transformed(carom_shape_describe(placed.shape)->bounds, &transform).min.y -
        HEADROOM;
    from.y =
        carom_least(from.y + CAROM_OVERLAP_DEPTH, body->position.y + body->box.max.y + HEADROOM);
    carom_vec delta = {0, bottom - from.y, 0};
    carom_caster caster;
    carom_caster_of_ray(&caster, from, delta);
    caster.outside = true;
    carom_impact impact;
    if (delta.y >= 0 || !carom_caster_cast_alone(&caster, &placed, 1, &impact) ||
        passes_one_way(c->queries, slot, &placed, &impact, delta))
        return true;
    impact.fraction = -impact.point.y; // It orders the hits until they are lent out.
    keep_hit(c, slot, &impact, 0);
    return true;
}

carom_status carom_world_height_at(carom_world *world, carom_vec top, bool all,
                                   const carom_filter *filter, carom_hit_list *hits,
                                   carom_error *error) {
    carom_queries *queries = carom_queries_of(world);
    CAROM_TRY(carom_check_number(top.x, -CAROM_MAX_COORDINATE, CAROM_MAX_COORDINATE, "x", error));
    CAROM_TRY(carom_check_number(top.z, -CAROM_MAX_COORDINATE, CAROM_MAX_COORDINATE, "z", error));
    if (top.y != INFINITY)
        CAROM_TRY(
            carom_check_number(top.y, -CAROM_MAX_COORDINATE, CAROM_MAX_COORDINATE, "below", error));
    CAROM_TRY(carom_query_begin(queries, filter, error));
    carom_cast cast = {.from = top, .all = all, .filter = filter ? *filter : (carom_filter){0}};
    search c = {.queries = queries, .cast = &cast};
    carom_bounds column = {{top.x, -INFINITY, top.z}, {top.x, top.y + CAROM_OVERLAP_DEPTH, top.z}};
    queries->found_hits.count = 0;
    for (int i = CAROM_STATICS; i < carom_trees_seen(queries, filter); i++)
        carom_dynamic_tree_query(queries->broad->trees[i], column, drop_on, &c);
    CAROM_TRY(lend_hits(&c, hits, error));
    for (size_t i = 0; i < hits->count; i++) {
        carom_hit *hit = &queries->found_hits.items[i];
        hit->fraction = 0;
        hit->distance = carom_most(0, top.y - hit->point.y);
    }
    return CAROM_OK;
}
