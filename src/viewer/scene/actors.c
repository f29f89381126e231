// How an actor is drawn. Statics are matt and ruled, with dark edges; dynamics shine, with light
// edges; triggers are striped glass; decor, which collides with nothing, is a dotted veil. So the
// four differ whatever colours a script gives them.
#include "math/linear.h"
#include "viewer/scene/view.h"

#define MOST_MARKERS 24 ///< With more static pivots than this, they do not show through walls.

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

/// Decor that flies about, and is too small to be seen as a veil.
static bool is_spark(const carom_view *view, const carom_frame_actor *actor) {
    if (actor->type != CAROM_DYNAMIC || carom_actor_collides(actor)) return false;
    carom_bounds extent = carom_actor_extent(actor);
    return carom_distance(extent.min, extent.max) < view->sketch.lens.reach / 25;
}

static carom_brush face_brush(carom_view *view, const carom_frame_actor *actor,
                              const carom_drawn_actor *drawn, bool crowded) {
    carom_brush brush = {
        .ink = carom_actor_ink(actor), .style = drawn->style, .cuttable = drawn->cuttable};
    brush.own_color = carom_rgba_word(actor->color) ? 0 : 1;
    if (drawn->colored) {
        brush.materials = view->coloring == CAROM_COLOR_BY_MATERIAL;
        brush.ink = brush.materials
                        ? carom_palette_ink(&view->sketch.palette, carom_actor_material(actor))
                        : 0;
        if (!brush.ink) brush.ink = CAROM_INK_WALL;
        brush.style = brush.materials ? CAROM_STYLE_KEYED : CAROM_STYLE_SLOPES;
        brush.own_color = 1;
    } else if (carom_view_is_map(view) && brush.style == CAROM_STYLE_STATIC) {
        brush.ink = carom_ink_mix(CAROM_INK_WALL, CAROM_INK_PANEL, 0.45);
        brush.own_color = 0;
    }
    // In a crowd small triggers are opaque, since thousands of translucent ones would blur.
    if (brush.style == CAROM_STYLE_TRIGGER && !(crowded && is_speck(view, actor)))
        brush.ink = carom_ink_fade(brush.ink, actor->look ? 0.55 : 0.2);
    brush.pass = carom_actor_is_scenery(actor) ? CAROM_PASS_SCENERY : CAROM_PASS_SOLID;
    if (brush.ink >> 24 != 0xff) brush.pass = CAROM_PASS_GLASS;
    if (brush.style == CAROM_STYLE_DECOR && !is_spark(view, actor)) {
        brush.ink = carom_ink_fade(brush.ink, actor->look ? 0.6 : 0.34);
        brush.pass = CAROM_PASS_VEIL;
    }
    return brush;
}

static carom_brush edge_brush(const carom_frame_actor *actor, double glow) {
    carom_ink ink = carom_actor_ink(actor) | CAROM_INK_BLACK;
    carom_brush brush = carom_wire(carom_ink_mix(ink, CAROM_INK_WHITE, 0.2), 1.3F);
    if (carom_actor_style(actor) == CAROM_STYLE_STATIC)
        brush = carom_wire(carom_ink_fade(carom_ink_mix(ink, CAROM_INK_BLACK, 0.6), 0.6), 1);
    if (carom_actor_style(actor) == CAROM_STYLE_DYNAMIC)
        brush = carom_wire(carom_ink_fade(carom_ink_mix(ink, CAROM_INK_WHITE, 0.65), 0.7), 1.2F);
    if (carom_actor_style(actor) == CAROM_STYLE_DECOR)
        brush = carom_wire(carom_ink_fade(ink, 0.45), 1);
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
    // The outline of a child that is only for looks would spoil them.
    return (carom_actor_collides(actor) || !actor->parent) && !info->surface &&
           info->triangle_count <= most_triangles && info->part_count <= CAROM_CROWD;
}

/// Chevrons on its top, which run at the speed of its surface.
static void add_belt(carom_view *view, const carom_frame_actor *actor, carom_vec velocity) {
    const int most_chevrons = 24;
    carom_bounds box = carom_shape_describe(actor->shape)->bounds;
    carom_transform transform = carom_frame_transform(actor);
    carom_vec size = carom_vec_abs(carom_mul(carom_bounds_size(box), actor->scale));
    carom_vec top = carom_bounds_center(box),
              along = carom_normalized((carom_vec){velocity.x, 0, velocity.z});
    top.y = actor->scale.y > 0 ? box.max.y : box.min.y;
    top = carom_transform_point(&transform, top);
    double length = fmin(size.x / fabs(along.x), size.z / fabs(along.z));
    double arm = fmin(fmin(size.x, size.z), length) / 4,
           step = fmax(3 * arm, length / most_chevrons);
    if (carom_is_zero(along) || !(arm > 0)) return;
    carom_vec aside = carom_quat_rotate(transform.rotation, (carom_vec){-along.z, 0, along.x});
    along = carom_quat_rotate(transform.rotation, along);
    carom_brush brush = carom_wire(carom_ink_fade(CAROM_INK_WHITE, 0.75), 2);
    brush.cuttable = true;
    double first = arm + fmod(view->frame->time * hypot(velocity.x, velocity.z), step);
    for (int i = 0; i < most_chevrons && first + i * step < length; i++) {
        carom_vec tip = carom_add_scaled(top, along, first + i * step - length / 2);
        for (int side = -1; side <= 1; side += 2)
            carom_sketch_line(
                &view->sketch, tip,
                carom_add_scaled(carom_add_scaled(tip, along, -arm), aside, side * arm), brush);
    }
}

static void add_actor(carom_view *view, const carom_frame_actor *actor,
                      const carom_drawn_actor *drawn, bool crowded, size_t markers) {
    carom_sketch *sketch = &view->sketch;
    carom_transform transform = carom_frame_transform(actor);
    carom_brush line = carom_xray(carom_actor_ink(actor), 1.5F);
    if (!actor->enabled) {
        line = carom_wire(carom_ink_fade(line.ink, 0.3), 1);
        line.cuttable = drawn->cuttable;
        if (!crowded) carom_sketch_shape(sketch, actor->shape, &transform, line);
    } else if (drawn->look) {
        carom_sketch_look(sketch, drawn->look, &transform, face_brush(view, actor, drawn, crowded));
    } else if (drawn->shape) {
        carom_sketch_shape(sketch, drawn->shape, &transform,
                           face_brush(view, actor, drawn, crowded));
        if (crowded || !has_outline(actor) || is_spark(view, actor)) return;
        line = edge_brush(actor, glow_of(view, actor));
        line.cuttable = drawn->cuttable;
        carom_sketch_shape(sketch, drawn->shape, &transform, line);
    } else {
        line.cuttable = actor->type == CAROM_STATIC && markers > MOST_MARKERS;
        if (line.cuttable) line.pass = CAROM_PASS_WIRE;
        if (line.ink == CAROM_INK_STATIC) line.ink = CAROM_INK_TEXT;
        carom_sketch_cross(sketch, transform.position, line);
    }
}

/// A silhouette keeps a mover in sight behind a wall, or inside a closed level.
static void add_silhouette(carom_view *view, const carom_frame_actor *actor) {
    carom_transform transform = carom_frame_transform(actor);
    carom_brush shade = {CAROM_PASS_HIDDEN, carom_ink_fade(carom_actor_ink(actor), 0.3),
                         .style = CAROM_STYLE_SHADE};
    carom_sketch_shape(&view->sketch, actor->shape, &transform, shade);
}

void carom_sketch_outline(carom_sketch *sketch, const carom_frame_actor *actor,
                          const carom_transform *transform, carom_brush brush) {
    const carom_shape_info *info = actor->shape ? carom_shape_describe(actor->shape) : NULL;
    if (!info && actor->look)
        carom_sketch_box(sketch, actor->look->bounds, transform, brush);
    else if (!info)
        carom_sketch_cross(sketch, transform->position, brush);
    else if (info->surface || info->part_count > CAROM_MANY_PARTS)
        carom_sketch_box(sketch, info->bounds, transform, brush);
    else
        carom_sketch_shape(sketch, actor->shape, transform, brush);
}

void carom_view_add_actors(carom_view *view) {
    const carom_frame *frame = view->frame;
    const carom_frame_actor *walker =
        view->coloring == CAROM_COLOR_BY_SLOPE ? carom_view_walker(view) : NULL;
    view->sketch.up = carom_normalized(carom_actor_vector(walker, "walk_up", (carom_vec){0, 1, 0}));
    view->sketch.max_slope = walker ? walker->max_slope : carom_frame_actor_default(0).max_slope;
    view->sketch.culls_backs = view->shows[CAROM_SHOW_INSIDES];
    size_t markers = 0;
    view->mover_count = view->hidden_count = 0;
    for (size_t i = 0; i < frame->actors.count; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        markers += actor->type == CAROM_STATIC && !actor->shape && !actor->look;
        view->mover_count += actor->type == CAROM_DYNAMIC;
        view->hidden_count += carom_hiding_hides(&view->hiding, frame, actor);
    }
    for (size_t i = 0; i < frame->actors.count; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        carom_drawn_actor drawn = carom_view_appearance(view, actor);
        size_t peers = actor->type == CAROM_STATIC ? frame->actors.count : view->mover_count;
        if (drawn.shown) add_actor(view, actor, &drawn, peers > CAROM_CROWD, markers);
        carom_vec belt = carom_actor_vector(actor, "surface_velocity", CAROM_VEC_ZERO);
        if (drawn.shown && actor->shape && !carom_is_zero(belt)) add_belt(view, actor, belt);
        if (drawn.shown && drawn.has_silhouette) add_silhouette(view, actor);
        if (!carom_view_selects(view, actor->motion.id) || actor->motion.id == view->wearer)
            continue;
        carom_transform transform = carom_frame_transform(actor);
        carom_sketch_outline(&view->sketch, actor, &transform, carom_xray(CAROM_INK_SELECTED, 2));
    }
}
