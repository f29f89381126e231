// Overlays of the frame itself: volumes, trees, contacts, queries and what the script drew.
#include "math/linear.h"
#include "viewer/scene/view.h"

#define MOST_QUERIES 20000 ///< Drawn in one picture.

static void add_volumes(carom_view *view, const carom_frame_actor *actor) {
    carom_sketch *sketch = &view->sketch;
    const carom_shape_info *info = carom_shape_describe(actor->shape);
    carom_transform transform = carom_frame_transform(actor);
    if (view->shows[CAROM_SHOW_SPHERES]) {
        carom_sphere sphere = {carom_transform_point(&transform, info->sphere.center),
                               info->sphere.radius * carom_largest(transform.scale)};
        carom_sketch_sphere(sketch, sphere, carom_wire(CAROM_INK_SPHERE, 1.2F));
    }
    if (view->shows[CAROM_SHOW_WORLD_BOXES])
        carom_sketch_box(sketch, carom_shape_bounds(actor->shape, &transform), NULL,
                         carom_wire(CAROM_INK_WORLD_BOX, 1.2F));
    if (view->shows[CAROM_SHOW_ORIENTED_BOXES])
        carom_sketch_box(sketch, info->bounds, &transform,
                         carom_wire(CAROM_INK_ORIENTED_BOX, 1.2F));
    if (!view->shows[CAROM_SHOW_SHAPES]) return;
    // A mesh's hidden edges would be clutter. A volume's must show, being often inside its model.
    bool intricate = info->surface || info->part_count > CAROM_MANY_PARTS;
    carom_brush brush = intricate ? carom_wire(carom_ink_fade(CAROM_INK_SHAPE, 0.6), 1)
                                  : carom_xray(CAROM_INK_SHAPE, 1.4F);
    brush.cuttable = carom_actor_is_scenery(actor);
    carom_sketch_shape(sketch, actor->shape, &transform, brush);
}

static void add_tree(carom_view *view, carom_tree_kind kind) {
    // From warm at the root to cool at the leaves.
    static const carom_ink inks[] = {CAROM_INK(0xfff3b0U), CAROM_INK(0xffb454U),
                                     CAROM_INK(0xff7aa8U), CAROM_INK(0xb78cffU),
                                     CAROM_INK(0x6cb0ffU), CAROM_INK(0x5fe0d0U)};
    carom_tree_view *tree = &view->trees[kind];
    carom_probe_tree(view->frame, kind, tree);
    for (size_t i = 0; i < tree->boxes.count; i++) {
        int depth = tree->boxes.items[i].depth;
        if (view->tree_depth != CAROM_ALL_DEPTHS && depth != view->tree_depth) continue;
        carom_ink ink = inks[(size_t)depth % CAROM_COUNT_OF(inks)];
        carom_sketch_box(&view->sketch, tree->boxes.items[i].box, NULL,
                         carom_wire(ink, depth < 2 ? 1.6F : 1));
    }
}

static void add_normal(carom_view *view, carom_vec point, carom_vec normal, carom_ink ink) {
    double length = 36 * view->sketch.scale * fabs(carom_lens_pixel(&view->sketch.lens, point));
    carom_sketch_cross(&view->sketch, point, carom_xray(ink, 1.5F));
    if (!carom_is_zero(normal))
        carom_sketch_arrow(&view->sketch, point, carom_add_scaled(point, normal, length),
                           carom_xray(ink, 2));
}

static void add_contacts(carom_view *view, const carom_frame_actor *actor) {
    bool wanted = view->shows[CAROM_SHOW_CONTACTS] || carom_view_selects(view, actor->motion.id);
    for (size_t i = 0; i < actor->motion.contacts.count; i++) {
        const carom_frame_contact *contact = &actor->motion.contacts.items[i];
        if (wanted || carom_view_selects(view, contact->other))
            add_normal(view, contact->point, contact->normal, carom_event_ink(CAROM_EVENT_HIT));
    }
}

/// A bounce leaves no contact, so the tick's hits show as well.
static void add_hits(carom_view *view) {
    for (size_t i = 0; i < view->frame->events.count; i++) {
        const carom_frame_event *event = &view->frame->events.items[i];
        if (event->kind != CAROM_EVENT_HIT && event->kind != CAROM_EVENT_CRUSH) continue;
        const carom_frame_actor *a = carom_frame_find(view->frame, event->a);
        bool toward_b = a && a->type == CAROM_STATIC;
        if (view->shows[CAROM_SHOW_CONTACTS] || carom_view_selects(view, event->a) ||
            carom_view_selects(view, event->b))
            add_normal(view, event->point, toward_b ? carom_negate(event->normal) : event->normal,
                       carom_event_ink(event->kind));
    }
}

static void add_query_shape(carom_view *view, const carom_frame_query *query, carom_vec position,
                            carom_ink ink) {
    carom_transform at = {position, carom_quat_normalized(query->rotation), {1, 1, 1}};
    carom_sketch_shape(&view->sketch, query->shape, &at, carom_xray(ink, 1.2F));
}

static void add_cast(carom_view *view, const carom_frame_query *query, carom_ink ink) {
    carom_vec stop =
        query->hits.count ? carom_lerp(query->from, query->to, query->fraction) : query->to;
    carom_sketch_arrow(&view->sketch, query->from, stop, carom_xray(ink, 1.5F));
    carom_sketch_line(&view->sketch, stop, query->to, carom_xray(carom_ink_fade(ink, 0.3), 1));
    add_query_shape(view, query, query->from, carom_ink_fade(ink, 0.4));
    add_query_shape(view, query, stop, ink);
}

/// The upright line that a floor or height query looks along.
static void add_plumb_line(carom_view *view, const carom_frame_query *query, carom_ink ink) {
    carom_vec top = query->from, bottom = query->from;
    bool landed = query->kind == CAROM_QUERY_HEIGHT && query->hits.count > 0;
    bottom.y = landed ? query->hits.items[0].point.y : view->sketch.ground;
    if (!isfinite(top.y)) top.y = bottom.y + view->sketch.lens.reach / 4;
    carom_sketch_arrow(&view->sketch, top, bottom, carom_xray(ink, 1.5F));
}

static void add_query(carom_view *view, const carom_frame_query *query) {
    carom_ink ink = query->hits.count ? CAROM_INK_WARNING : CAROM_INK_ACCENT;
    bool is_cast = query->kind == CAROM_QUERY_RAY || query->kind == CAROM_QUERY_SWEEP;
    if (is_cast) add_cast(view, query, ink);
    if (query->kind == CAROM_QUERY_SHAPE) add_query_shape(view, query, query->from, ink);
    if (query->kind == CAROM_QUERY_POINT || query->kind == CAROM_QUERY_FLOOR)
        carom_sketch_cross(&view->sketch, query->from, carom_xray(ink, 2));
    if (query->kind == CAROM_QUERY_FLOOR || query->kind == CAROM_QUERY_HEIGHT)
        add_plumb_line(view, query, ink);
    for (size_t i = 0; i < query->hits.count; i++) {
        const carom_frame_hit *hit = &query->hits.items[i];
        const carom_frame_actor *found = carom_frame_find(view->frame, hit->actor);
        if (is_cast || query->kind == CAROM_QUERY_HEIGHT)
            add_normal(view, hit->point, hit->normal, ink);
        else if (found)
            carom_sketch_box(&view->sketch, carom_actor_extent(found), NULL, carom_wire(ink, 1.5F));
    }
}

static void add_draw(carom_sketch *sketch, const carom_frame_draw *draw) {
    carom_ink ink = carom_rgba_word(draw->color) ? carom_rgba_word(draw->color) : CAROM_INK_TEXT;
    carom_vec from = draw->at.position;
    switch (draw->kind) {
    case CAROM_DRAW_LINE: carom_sketch_line(sketch, from, draw->to, carom_xray(ink, 1.8F)); break;
    case CAROM_DRAW_ARROW: carom_sketch_arrow(sketch, from, draw->to, carom_xray(ink, 1.8F)); break;
    case CAROM_DRAW_POINT: carom_sketch_cross(sketch, from, carom_xray(ink, 2)); break;
    case CAROM_DRAW_SHAPE:
        carom_sketch_shape(sketch, draw->shape, &draw->at, carom_xray(ink, 1.4F));
        break;
    case CAROM_DRAW_TEXT: break;
    }
}

void carom_view_add_overlays(carom_view *view) {
    const carom_frame *frame = view->frame;
    for (size_t i = 0; i < frame->actors.count; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        if (carom_hiding_hides(&view->hiding, frame, actor)) continue;
        if (actor->shape && actor->enabled) add_volumes(view, actor);
        add_contacts(view, actor);
    }
    add_hits(view);
    if (view->shows[CAROM_SHOW_STATIC_TREE]) add_tree(view, CAROM_TREE_STATIC);
    if (view->shows[CAROM_SHOW_DYNAMIC_TREE]) add_tree(view, CAROM_TREE_DYNAMIC);
    size_t queries = view->shows[CAROM_SHOW_QUERIES] ? frame->queries.count : 0;
    for (size_t i = 0; i < queries && i < MOST_QUERIES; i++)
        add_query(view, &frame->queries.items[i]);
    for (size_t i = 0; view->shows[CAROM_SHOW_DRAWS] && i < frame->draws.count; i++)
        add_draw(&view->sketch, &frame->draws.items[i]);
}
