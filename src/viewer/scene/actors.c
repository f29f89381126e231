// How an actor is drawn. Statics are matt and ruled, with dark edges; dynamics shine, with light
// edges; triggers are striped glass. So the three differ whatever colours a script gives them.
#include "viewer/scene/view.h"

carom_style carom_actor_style(const carom_frame_actor *actor) {
    // A child only overlaps, but is drawn solid if it has a model or ignores every layer.
    bool overlaps = actor->parent
                        ? !actor->look && (actor->collision.block | actor->collision.overlap)
                        : actor->collision.block == 0 && actor->collision.overlap != 0;
    if (actor->shape && overlaps) return CAROM_STYLE_TRIGGER;
    return actor->type == CAROM_STATIC ? CAROM_STYLE_STATIC : CAROM_STYLE_DYNAMIC;
}

carom_ink carom_actor_ink(const carom_frame_actor *actor) {
    if (carom_rgba_word(actor->color)) return carom_rgba_word(actor->color);
    if (actor->type == CAROM_DYNAMIC) return CAROM_INK_DYNAMIC;
    return carom_actor_style(actor) == CAROM_STYLE_TRIGGER ? CAROM_INK_TRIGGER : CAROM_INK_STATIC;
}

/// From 1 at an event to 0 when its flash is over. Statics never glow, or a floor always would.
static double glow_of(const carom_view *view, const carom_frame_actor *actor) {
    if (!view->shows[CAROM_SHOW_FLASHES] || carom_actor_style(actor) == CAROM_STYLE_STATIC)
        return 0;
    uint64_t id = actor->motion.id;
    for (size_t i = view->recent.flashes.count; i-- > 0;) {
        const carom_flash *flash = &view->recent.flashes.items[i];
        if (flash->a == id || flash->b == id)
            return fmin(fmax(1 - (view->frame->time - flash->time) / CAROM_FLASH_SECONDS, 0), 1);
    }
    return 0;
}

static bool is_speck(const carom_view *view, const carom_frame_actor *actor) {
    carom_vec size = carom_scale(actor->scale, carom_shape_describe(actor->shape)->sphere.radius);
    return carom_length(size) < view->sketch.lens.reach / 10;
}

static carom_brush face_brush(const carom_view *view, const carom_frame_actor *actor,
                              bool crowded) {
    carom_brush brush = {.ink = carom_actor_ink(actor), .style = carom_actor_style(actor)};
    brush.own_color = carom_rgba_word(actor->color) ? 0 : 1;
    // In a crowd small triggers are opaque, since thousands of translucent ones would blur.
    if (brush.style == CAROM_STYLE_TRIGGER && !(crowded && is_speck(view, actor)))
        brush.ink = carom_ink_fade(brush.ink, actor->look ? 0.55 : 0.2);
    brush.pass = actor->type == CAROM_STATIC ? CAROM_PASS_SCENERY : CAROM_PASS_SOLID;
    if (brush.ink >> 24 != 0xff) brush.pass = CAROM_PASS_GLASS;
    return brush;
}

static carom_brush edge_brush(const carom_frame_actor *actor, double glow) {
    carom_ink ink = carom_actor_ink(actor) | CAROM_INK_BLACK;
    carom_brush brush = carom_wire(carom_ink_mix(ink, CAROM_INK_WHITE, 0.2), 1.3F);
    if (carom_actor_style(actor) == CAROM_STYLE_STATIC)
        brush = carom_wire(carom_ink_fade(carom_ink_mix(ink, CAROM_INK_BLACK, 0.6), 0.6), 1);
    if (carom_actor_style(actor) == CAROM_STYLE_DYNAMIC)
        brush = carom_wire(carom_ink_fade(carom_ink_mix(ink, CAROM_INK_WHITE, 0.65), 0.7), 1.2F);
    brush.ink = carom_ink_mix(brush.ink, CAROM_INK_WHITE, glow);
    brush.width += (float)glow;
    brush.creases = true;
    // A ball has no edges: its rings are there only to show it turn.
    if (carom_shape_describe(actor->shape)->round) brush.ink = carom_ink_fade(brush.ink, 0.45);
    return brush;
}

/// Whether its edges are few enough to outline it.
static bool has_outline(const carom_frame_actor *actor) {
    const size_t most_triangles = 300;
    const carom_shape_info *info = carom_shape_describe(actor->shape);
    bool is_ornament = !actor->collision.block && !actor->collision.overlap;
    return !is_ornament && !actor->look && !info->surface && info->triangle_count <= most_triangles;
}

static void add_actor(carom_view *view, const carom_frame_actor *actor, bool crowded) {
    carom_sketch *sketch = &view->sketch;
    carom_transform transform = carom_frame_transform(actor);
    if (!actor->enabled) {
        carom_brush faint = carom_wire(carom_ink_fade(carom_actor_ink(actor), 0.3), 1);
        if (!crowded) carom_sketch_shape(sketch, actor->shape, &transform, faint);
    } else if (actor->look) {
        carom_sketch_look(sketch, actor->look, &transform, face_brush(view, actor, crowded));
    } else if (actor->shape) {
        carom_sketch_shape(sketch, actor->shape, &transform, face_brush(view, actor, crowded));
        if (crowded || !has_outline(actor)) return;
        carom_sketch_shape(sketch, actor->shape, &transform,
                           edge_brush(actor, glow_of(view, actor)));
    } else {
        carom_sketch_cross(sketch, transform.position, carom_xray(carom_actor_ink(actor), 1.5F));
    }
}

/// A silhouette keeps a mover in sight behind a wall, or inside a closed level.
static void add_shade(carom_view *view, const carom_frame_actor *actor) {
    bool collides = actor->collision.block || actor->collision.overlap;
    if (actor->type != CAROM_DYNAMIC || actor->parent || !actor->enabled || !collides ||
        actor->movement == CAROM_PUSH)
        return;
    carom_transform transform = carom_frame_transform(actor);
    carom_brush shade = {CAROM_PASS_HIDDEN, carom_ink_fade(carom_actor_ink(actor), 0.3),
                         .style = CAROM_STYLE_SHADE};
    carom_sketch_shape(&view->sketch, actor->shape, &transform, shade);
}

static void add_selection(carom_view *view, const carom_frame_actor *actor) {
    carom_transform transform = carom_frame_transform(actor);
    carom_brush brush = carom_xray(CAROM_INK_SELECTED, 2);
    if (!actor->shape)
        carom_sketch_cross(&view->sketch, transform.position, brush);
    else if (carom_shape_describe(actor->shape)->surface)
        carom_sketch_box(&view->sketch, carom_shape_describe(actor->shape)->bounds, &transform,
                         brush);
    else
        carom_sketch_shape(&view->sketch, actor->shape, &transform, brush);
}

void carom_view_add_actors(carom_view *view) {
    const carom_frame *frame = view->frame;
    bool crowded = frame->actors.count > CAROM_CROWD;
    view->sketch.cutaway = view->shows[CAROM_SHOW_CUTAWAY];
    for (size_t i = 0; i < frame->actors.count; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        if (actor->visible) add_actor(view, actor, crowded);
        if (actor->visible && !crowded) add_shade(view, actor);
        if (carom_view_selects(view, actor->motion.id)) add_selection(view, actor);
    }
}
