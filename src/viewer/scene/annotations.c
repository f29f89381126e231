// What is painted flat over the scene: names, flashes, the script's text and its hud.
#include "math/linear.h"
#include "viewer/scene/sight.h"
#include "viewer/ui/line.h"

#define MOST_LABELS 48
#define MOST_NAMED 300   ///< With more names of scenery than this none shows; likewise of movers.
#define MOST_NAMESAKES 3 ///< A name that more actors share tells none of them apart.

/// The labels so far. A later one that would cover one of them is left out.
typedef struct {
    carom_view *view;
    carom_rect taken[MOST_LABELS];
    size_t count;
} labels;

static bool rects_meet(carom_rect a, carom_rect b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

static carom_rect plate_for(const char *text, float scale) {
    carom_xy size = carom_ui_measure(text);
    return (carom_rect){0, 0, size.x + 10 * scale, size.y + 4 * scale};
}

static void paint_plate(carom_rect plate, float scale, carom_ink ink, const char *text) {
    carom_paint_rect(plate, carom_ink_fade(CAROM_INK_WELL, 0.72), 4 * scale);
    carom_paint_text((carom_xy){plate.x + 5 * scale, plate.y + 2 * scale}, ink, text);
}

/// With the middle of its bottom edge at `at`. If it would cover another it is left out, or if it
/// `insists` moved up.
static void place_label(labels *placed, carom_xy at, carom_ink ink, const char *text,
                        bool insists) {
    const carom_sketch *sketch = &placed->view->sketch;
    if (!*text) return;
    carom_rect plate = plate_for(text, sketch->scale);
    plate.x = floorf(at.x - plate.width / 2);
    plate.y = floorf(at.y - plate.height);
    if (!rects_meet(plate, sketch->lens.view)) return;
    for (size_t i = 0; i < placed->count; i++) {
        if (!rects_meet(plate, placed->taken[i])) continue;
        if (!insists) return;
        plate.y = placed->taken[i].y - plate.height - sketch->scale;
    }
    if (placed->count < MOST_LABELS)
        placed->taken[placed->count++] = plate;
    else if (!insists)
        return;
    paint_plate(plate, sketch->scale, ink, text);
}

/// Just above the point.
static void label(labels *placed, carom_vec point, carom_ink ink, const char *text, bool insists) {
    const carom_sketch *sketch = &placed->view->sketch;
    carom_xy at;
    if (carom_lens_project(&sketch->lens, point, &at))
        place_label(placed, (carom_xy){at.x, at.y - 6 * sketch->scale}, ink, text, insists);
}

/// Toward the far edge of its top, so that a name sits above the actor and not across it.
static carom_vec top_of(const carom_view *view, const carom_frame_actor *actor) {
    carom_bounds bounds = carom_actor_extent(actor);
    carom_vec top = carom_bounds_center(bounds), up = view->sketch.lens.up;
    double half = fmin(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) / 2;
    // Boxes and cylinders fill their tops; most else narrows toward it.
    carom_shape_kind kind =
        actor->shape ? carom_shape_describe(actor->shape)->kind : CAROM_SHAPE_SPHERE;
    bool round = actor->look ||
                 (kind != CAROM_SHAPE_BOX && kind != CAROM_SHAPE_AABB && kind != CAROM_SHAPE_HULL);
    top.y = bounds.max.y;
    return carom_add_scaled(top, carom_normalized((carom_vec){up.x, 0, up.z}),
                            round ? half * (1 - up.y) : half);
}

static bool is_worth_naming(const carom_view *view, const carom_frame_actor *actor,
                            uint64_t namesakes) {
    if (!actor->enabled || !carom_frame_is_named(actor) ||
        carom_view_selects(view, actor->motion.id) || !carom_view_appearance(view, actor).shown)
        return false;
    if (view->all_names || actor->motion.id == view->camera.follow) return true;
    if (actor->parent && !actor->shape && !actor->look) return false; // A joint of its parent.
    // The name of a floor or a level would hang over whatever stands in its middle.
    carom_bounds extent = carom_actor_extent(actor);
    double across = fmin(extent.max.x - extent.min.x, extent.max.z - extent.min.z);
    return namesakes <= MOST_NAMESAKES && across < view->sketch.lens.reach * 0.3;
}

/// Whether its middle or its top can be seen, so that its name does not hang on a wall before it.
static bool is_in_sight(const carom_sight *sight, const carom_frame_actor *actor) {
    const carom_sketch *sketch = &sight->view->sketch;
    const carom_vec points[] = {carom_bounds_center(carom_actor_extent(actor)),
                                top_of(sight->view, actor)};
    carom_xy at;
    if (carom_cuts_remove(&sketch->cuts, &sketch->lens, points[0], CAROM_VEC_ZERO)) return false;
    for (size_t i = 0; i < CAROM_COUNT_OF(points); i++) {
        carom_vec eye = carom_lens_eye_for(&sketch->lens, points[i]);
        if (carom_lens_project(&sketch->lens, points[i], &at) &&
            rects_meet((carom_rect){at.x, at.y, 0, 0}, sketch->lens.view) &&
            !carom_sight_along(sight, eye, carom_lerp(points[i], eye, 1e-4), actor->motion.id)
                 .actor)
            return true;
    }
    return false;
}

/// Counts the actors of each name. False if there are too many names to show.
static bool count_namesakes(const carom_view *view, bool scenery, carom_map *counts) {
    const carom_frame *frame = view->frame;
    if (scenery && frame->actors.count > CAROM_CROWD) return false;
    for (size_t i = 0; i < frame->actors.count && counts->count <= MOST_NAMED; i++) {
        const carom_frame_actor *actor = &frame->actors.items[i];
        if (carom_actor_is_scenery(actor) != scenery || !carom_frame_is_named(actor)) continue;
        uint64_t name = carom_namesakes_of(actor).key;
        (void)carom_map_put(counts, name, 0, carom_map_get(counts, name, 0) + 1);
    }
    return counts->count > 0 && counts->count <= MOST_NAMED;
}

/// The scenery, or the movers, which keep their names however much scenery there is.
static void name_actors(labels *placed, bool scenery) {
    carom_view *view = placed->view;
    carom_map namesakes = {0};
    carom_sight sight = {0};
    bool any = view->all_names || count_namesakes(view, scenery, &namesakes);
    for (size_t i = 0; any && i < view->frame->actors.count; i++) {
        const carom_frame_actor *actor = &view->frame->actors.items[i];
        if (carom_actor_is_scenery(actor) != scenery || actor->motion.id == view->camera.follow ||
            !is_worth_naming(view, actor,
                             carom_map_get(&namesakes, carom_namesakes_of(actor).key, 0)))
            continue;
        if (scenery && !view->all_names && !sight.view)
            sight = carom_sight_open(view, CAROM_VEC_ZERO, CAROM_VEC_ZERO, INFINITY);
        if (!sight.view || is_in_sight(&sight, actor))
            label(placed, top_of(view, actor), CAROM_INK_TEXT, actor->name, false);
    }
    carom_sight_close(&sight);
    carom_map_clear(&namesakes);
}

/// Names it, and keeps later labels off it.
static void name_followed(labels *placed, const carom_frame_actor *actor) {
    const carom_view *view = placed->view;
    const carom_lens *lens = &view->sketch.lens;
    if (is_worth_naming(view, actor, 1))
        label(placed, top_of(view, actor), CAROM_INK_TEXT, actor->name, false);
    carom_bounds extent = carom_actor_extent(actor);
    carom_vec center = carom_bounds_center(extent);
    carom_vec size = carom_scale(carom_bounds_size(extent), 1 / carom_lens_pixel(lens, center));
    carom_xy at;
    if (placed->count < MOST_LABELS && carom_view_is_small(view, actor) &&
        carom_lens_project(lens, center, &at))
        placed->taken[placed->count++] = (carom_rect){
            at.x - (float)size.x / 2, at.y - (float)size.y / 2, (float)size.x, (float)size.y};
}

/// What the selected or followed actor touches.
static void name_triangles(labels *placed) {
    const carom_view *view = placed->view;
    const carom_frame_actor *actor =
        carom_frame_find(view->frame, view->selected[0] ? view->selected[0] : view->camera.follow);
    for (size_t i = 0; actor && i < actor->motion.contacts.count; i++) {
        const carom_frame_contact *contact = &actor->motion.contacts.items[i];
        carom_xy at;
        if (carom_lens_project(&view->sketch.lens, contact->point, &at))
            place_label(placed, (carom_xy){at.x, at.y + 34 * view->sketch.scale},
                        carom_ink_mix(CAROM_INK_TRIANGLE, CAROM_INK_WHITE, 0.5),
                        carom_format_surface(carom_frame_find(view->frame, contact->other),
                                             &contact->surface)
                            .text,
                        false);
    }
}

static void paint_flashes(const carom_view *view) {
    float scale = view->sketch.scale;
    for (size_t i = 0; i < view->recent.flashes.count; i++) {
        const carom_flash *flash = &view->recent.flashes.items[i];
        double age = fmin(fmax((view->frame->time - flash->time) / CAROM_FLASH_SECONDS, 0), 1);
        carom_xy at;
        if (!carom_lens_project(&view->sketch.lens, flash->point, &at)) continue;
        carom_ink ink = carom_ink_fade(carom_event_ink(flash->kind), 1 - age);
        float radius = (float)(11 + 22 * sqrt(age)) * scale;
        carom_paint_ring(at, radius, 0, carom_ink_fade(ink, 0.18), 0);
        carom_paint_ring(at, radius, 0, ink, 2 * scale);
        carom_paint_event(at, 4 * scale, flash->kind, 1 - age);
    }
}

static void paint_span(labels *placed, carom_vec from, carom_vec to, carom_ink ink,
                       const char *text) {
    const carom_sketch *sketch = &placed->view->sketch;
    carom_xy a, b;
    if (!carom_lens_project(&sketch->lens, from, &a) || !carom_lens_project(&sketch->lens, to, &b))
        return;
    carom_paint_line(a, b, ink, 2 * sketch->scale);
    carom_paint_ring(a, 4 * sketch->scale, 0, ink, 0);
    carom_paint_ring(b, 4 * sketch->scale, 0, ink, 0);
    // The label goes above a long, level span, and beside any other, so as to cover neither end.
    carom_rect plate = plate_for(text, sketch->scale);
    carom_xy at = {(a.x + b.x) / 2, fminf(a.y, b.y) - 8 * sketch->scale};
    if (fabsf(a.x - b.x) < plate.width) {
        float aside = (plate.width + fabsf(a.x - b.x)) / 2 + 10 * sketch->scale;
        bool fits_right =
            at.x + aside + plate.width / 2 < sketch->lens.view.x + sketch->lens.view.width;
        at = (carom_xy){at.x + (fits_right ? aside : -aside), (a.y + b.y + plate.height) / 2};
    }
    place_label(placed, at, ink, text, true);
}

static carom_line format_gap(double gap) {
    return carom_format("%s m%s", carom_format_number(fabs(gap)).text, gap < -5e-4 ? " deep" : "");
}

/// Between the two that are selected: as it is now, or after a failure as it was at its least.
static void paint_gap(labels *placed) {
    const carom_view *view = placed->view;
    const carom_frame_blame *blame = &view->blame;
    const carom_separation *gap = &view->verdict.separation;
    if (carom_view_marks_approach(view))
        paint_span(
            placed, blame->point_a, blame->point_b, CAROM_INK_APPROACH,
            carom_format("closest: %s, tick %" PRIu64, format_gap(blame->gap).text, blame->tick)
                .text);
    else if (view->verdict.measured)
        paint_span(placed, gap->point_a, gap->point_b, CAROM_INK_WHITE,
                   format_gap(gap->distance).text);
}

static void paint_hud(labels *placed) {
    const carom_sketch *sketch = &placed->view->sketch;
    const char *hud = carom_frame_text(placed->view->frame->hud);
    if (!*hud) return;
    carom_rect plate = plate_for(hud, sketch->scale);
    plate.x = sketch->lens.view.x + 12 * sketch->scale;
    plate.y = sketch->lens.view.y + 12 * sketch->scale;
    paint_plate(plate, sketch->scale, CAROM_INK_TEXT, hud);
    placed->taken[placed->count++] = plate;
}

void carom_view_annotate(carom_view *view) {
    const carom_frame *frame = view->frame;
    labels placed = {.view = view};
    if (view->shows[CAROM_SHOW_FLASHES]) paint_flashes(view);
    if (!carom_view_is_map(view)) paint_hud(&placed);
    carom_xy pin;
    if (view->mark &&
        carom_lens_project(&view->sketch.lens, view->coverage->marks.items[view->mark - 1].position,
                           &pin)) {
        float room = 32 * view->sketch.scale; // No label is to lie under it.
        placed.taken[placed.count++] = (carom_rect){pin.x - room / 2, pin.y - room, room, room};
    }
    paint_gap(&placed);
    if (view->shows[CAROM_SHOW_TRIANGLES]) name_triangles(&placed);
    for (size_t i = 0; view->shows[CAROM_SHOW_DRAWS] && i < frame->draws.count; i++) {
        const carom_frame_draw *draw = &frame->draws.items[i];
        carom_ink ink =
            carom_rgba_word(draw->color) ? carom_rgba_word(draw->color) : CAROM_INK_TEXT;
        if (draw->kind == CAROM_DRAW_TEXT)
            label(&placed, draw->at.position, ink, carom_frame_text(draw->text), true);
    }
    for (int i = 0; i < 2; i++) {
        const carom_frame_actor *actor = carom_frame_find(frame, view->selected[i]);
        if (actor && actor->motion.id != view->wearer)
            label(&placed, top_of(view, actor), CAROM_INK_SELECTED,
                  carom_name_of(frame, actor->motion.id).text, true);
    }
    if (view->shows[CAROM_SHOW_NAMES] && !carom_view_is_map(view)) {
        const carom_frame_actor *followed = carom_frame_find(frame, view->camera.follow);
        if (followed) name_followed(&placed, followed);
        name_actors(&placed, false);
        name_actors(&placed, true);
    }
    carom_view_paint_pins(view);
}
