#include "viewer/scene/sight.h"
#include "math/linear.h"

#define MOST_CUT_SURFACES 200 ///< That one line of sight passes through.
#define MOST_CHOICES 16       ///< For one click.

/// The layers of a sight's world.
enum { OPAQUE, SILHOUETTED, SEE_THROUGH, DECOR };

void carom_sight_forget(carom_view *view, bool all) {
    size_t kept = 0;
    carom_map_clear(&view->look_places);
    for (size_t i = 0; i < view->look_shapes.count; i++) {
        carom_look_shape made = view->look_shapes.items[i];
        if (!all && made.look->references > 1 &&
            carom_map_put(&view->look_places, made.look->hash, 0, kept + 1)) {
            view->look_shapes.items[kept++] = made;
            continue;
        }
        carom_look_release(made.look);
        carom_shape_release(made.shape);
    }
    view->look_shapes.count = kept;
    if (all) CAROM_RELEASE(NULL, &view->look_shapes);
}

static carom_shape *shape_of_look(carom_view *view, const carom_frame_actor *actor) {
    carom_look *look = actor->look;
    const carom_shape_info *own = actor->shape ? carom_shape_describe(actor->shape) : NULL;
    if (own && own->kind == CAROM_SHAPE_MESH && own->triangle_count == look->triangle_count)
        return actor->shape;
    uint64_t place = carom_map_get(&view->look_places, look->hash, 0);
    if (place) {
        // After a reload the same triangles are another look, which is the one to outlast.
        carom_look_shape *made = &view->look_shapes.items[place - 1];
        carom_look_retain(look);
        carom_look_release(made->look);
        made->look = look;
        return made->shape;
    }
    size_t count = view->look_shapes.count;
    if (!CAROM_RESERVE(NULL, &view->look_shapes, count + 1) ||
        !carom_map_put(&view->look_places, look->hash, 0, count + 1))
        return NULL;
    carom_look_shape *made = &view->look_shapes.items[view->look_shapes.count++];
    *made = (carom_look_shape){.look = carom_look_retain(look)};
    (void)carom_shape_mesh(NULL, carom_points_from(look->vertices, look->vertex_count),
                           look->triangles, look->triangle_count, &made->shape, NULL);
    return made->shape;
}

static bool is_near_line(const carom_frame_actor *actor, const carom_drawn_actor *drawn,
                         carom_vec from, carom_vec to, double width) {
    carom_transform transform = carom_frame_transform(actor);
    carom_bounds local =
        drawn->look ? drawn->look->bounds : carom_shape_describe(drawn->shape)->bounds;
    carom_vec out = carom_sub(carom_transform_point(&transform, carom_bounds_center(local)), from);
    carom_vec along = carom_sub(to, from);
    double share = carom_clamp(carom_dot(out, along) / fmax(carom_square(along), 1e-300), 0, 1);
    return carom_distance(out, carom_scale(along, share)) <=
           width + carom_distance(local.min, local.max) * carom_largest(actor->scale);
}

static uint32_t layer_of(const carom_frame_actor *actor, const carom_drawn_actor *drawn) {
    if (drawn->style == CAROM_STYLE_DECOR) return DECOR;
    if (drawn->style == CAROM_STYLE_TRIGGER || carom_actor_ink(actor) >> 24 != 0xff)
        return SEE_THROUGH;
    return drawn->has_silhouette ? SILHOUETTED : OPAQUE;
}

carom_sight carom_sight_open(carom_view *view, carom_vec from, carom_vec to, double width) {
    carom_sight sight = {.view = view};
    if (carom_world_create(NULL, &sight.world, NULL) != CAROM_OK) return sight;
    carom_actor_def def = carom_actor_def_default();
    for (size_t i = 0; i < view->frame->actors.count; i++) {
        const carom_frame_actor *actor = &view->frame->actors.items[i];
        carom_drawn_actor drawn = carom_view_appearance(view, actor);
        if (!drawn.shown || !actor->enabled || !(drawn.look || drawn.shape) ||
            !is_near_line(actor, &drawn, from, to, width))
            continue;
        def.shape = drawn.look ? shape_of_look(view, actor) : drawn.shape;
        def.position = actor->motion.position;
        def.rotation = actor->motion.rotation;
        def.scale = actor->scale;
        def.layer = layer_of(actor, &drawn);
        def.user = (void *)actor;
        (void)carom_actor_spawn(sight.world, &def, NULL, NULL);
    }
    return sight;
}

void carom_sight_close(carom_sight *sight) {
    carom_world_destroy(sight->world);
    sight->world = NULL;
}

static carom_hit_list cast(const carom_sight *sight, carom_vec from, carom_vec to,
                           uint64_t layers) {
    carom_cast ray = {from, to, .all = true, .filter = {.by_layers = true, .layers = layers}};
    carom_hit_list hits = {0};
    if (sight->world) (void)carom_world_cast(sight->world, &ray, &hits, NULL);
    return hits;
}

static const carom_frame_actor *actor_of(const carom_sight *sight, const carom_hit *hit) {
    return carom_actor_user(sight->world, hit->actor);
}

static bool is_cut_out(const carom_sight *sight, const carom_hit *hit) {
    const carom_sketch *sketch = &sight->view->sketch;
    return carom_view_appearance(sight->view, actor_of(sight, hit)).cuttable &&
           carom_cuts_remove(&sketch->cuts, &sketch->lens, hit->point, hit->normal);
}

static carom_seen seen_at(const carom_sight *sight, const carom_hit *hit, carom_vec from) {
    const carom_frame_actor *actor = actor_of(sight, hit);
    carom_shape *shape = carom_view_appearance(sight->view, actor).shape;
    carom_transform transform = carom_frame_transform(actor);
    const char *material = shape ? carom_shape_material_facing(shape, hit->part, hit->triangle,
                                                               &transform, hit->normal)
                                 : NULL;
    return (carom_seen){actor, hit->point, hit->normal, carom_distance(from, hit->point),
                        material && *material ? material : carom_actor_material(actor)};
}

carom_seen carom_sight_along(const carom_sight *sight, carom_vec from, carom_vec to, uint64_t but) {
    carom_vec along = carom_normalized(carom_sub(to, from));
    double reach = sight->view->sketch.lens.reach, length = carom_distance(from, to), gone = 0;
    // A cast gives one hit for each actor, so it goes on from behind each that is cut out.
    for (int i = 0; i < MOST_CUT_SURFACES && gone < length; i++) {
        carom_hit_list hits =
            cast(sight, carom_add_scaled(from, along, gone), to, 1U << OPAQUE | 1U << SILHOUETTED);
        const carom_hit *hit = hits.items, *end = hit ? hit + hits.count : NULL;
        while (hit != end && actor_of(sight, hit)->motion.id == but) hit++;
        if (hit == end) break;
        if (!hit->inside && !is_cut_out(sight, hit)) return seen_at(sight, hit, from);
        // From inside a solid, its far side is in the way unless that is cut out.
        if (hit->inside && gone == 0 && !is_cut_out(sight, hit)) return seen_at(sight, hit, from);
        gone += hit->distance + reach * (hit->inside ? 0.02 : 1e-4);
    }
    return (carom_seen){0};
}

carom_seen carom_view_surface_at(carom_view *view, carom_xy at) {
    carom_vec from, to;
    carom_lens_ray(&view->sketch.lens, at, &from, &to);
    carom_sight sight = carom_sight_open(view, from, to, 0);
    carom_seen seen = carom_sight_along(&sight, from, to, 0);
    carom_sight_close(&sight);
    return seen;
}

/// What a click may mean, the likeliest first.
typedef struct {
    uint64_t ids[MOST_CHOICES];
    size_t count;
} choices;

static void offer(choices *offered, const carom_frame_actor *actor) {
    for (size_t i = 0; actor && i < offered->count; i++)
        if (offered->ids[i] == actor->motion.id) return;
    if (actor && offered->count < MOST_CHOICES) offered->ids[offered->count++] = actor->motion.id;
}

static void offer_all(choices *offered, const carom_sight *sight, carom_hit_list hits) {
    for (size_t i = 0; i < hits.count; i++)
        if (!hits.items[i].inside && !is_cut_out(sight, &hits.items[i]))
            offer(offered, actor_of(sight, &hits.items[i]));
}

uint64_t carom_view_pick(carom_view *view, carom_xy at, uint64_t current) {
    carom_vec from, to;
    carom_lens_ray(&view->sketch.lens, at, &from, &to);
    carom_sight sight = carom_sight_open(view, from, to, 0);
    carom_seen seen = carom_sight_along(&sight, from, to, 0);
    carom_vec end = seen.actor ? seen.point : to;
    choices offered = {0};
    if (seen.actor && seen.actor->motion.id == view->camera.follow) offer(&offered, seen.actor);
    if (seen.actor && carom_actor_is_scenery(seen.actor))
        offer_all(&offered, &sight, cast(&sight, end, to, 1U << SILHOUETTED));
    offer_all(&offered, &sight, cast(&sight, from, end, 1U << SEE_THROUGH));
    if (seen.actor && !carom_actor_is_scenery(seen.actor)) offer(&offered, seen.actor);
    offer_all(&offered, &sight, cast(&sight, from, end, 1U << DECOR));
    offer(&offered, seen.actor);
    carom_sight_close(&sight);
    for (size_t i = 0; i + 1 < offered.count; i++)
        if (offered.ids[i] == current) return offered.ids[i + 1];
    return offered.ids[0];
}
