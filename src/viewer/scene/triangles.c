// The overlay of the very triangle, or the face of a box or hull, that each contact is on.
#include "math/linear.h"
#include "viewer/scene/view.h"

#define SAME_FACE 1e-6 ///< The most that a cosine differs between two triangles of one face.

/// One part of an actor's shape, or all of a shape that has none.
typedef struct {
    const carom_shape_info *info;
    const carom_part *part; ///< May be NULL.
    carom_transform transform;
    bool cuttable; ///< As its actor is.
} piece;

static void place_triangle(const piece *of, size_t index, carom_vec corners[3]) {
    carom_piece_triangle(of->info, index, corners);
    for (int k = 0; k < 3; k++) {
        if (of->part)
            corners[k] =
                carom_add(carom_quat_rotate(of->part->rotation, corners[k]), of->part->position);
        corners[k] = carom_transform_point(&of->transform, corners[k]);
    }
}

static void add_triangle(carom_view *view, const piece *of, size_t index) {
    carom_vec corners[3];
    place_triangle(of, index, corners);
    carom_brush fill = {CAROM_PASS_GLASS, carom_ink_fade(CAROM_INK_TRIANGLE, 0.4),
                        .style = CAROM_STYLE_SHADE, .cuttable = of->cuttable,
                        .lift = (float)view->sketch.lens.reach / 1000};
    carom_sketch_triangle(&view->sketch, corners, fill);
    for (int k = 0; !of->info->convex && k < 3; k++)
        carom_sketch_line(&view->sketch, corners[k], corners[(k + 1) % 3],
                          carom_xray(CAROM_INK_TRIANGLE, 2));
}

/// How far a triangle of a convex piece faces the way of `normal`, from -1 to 1.
static double facing(const piece *of, size_t index, carom_vec normal) {
    carom_vec corners[3], scale = of->transform.scale;
    place_triangle(of, index, corners);
    return copysign(1, scale.x * scale.y * scale.z) *
           carom_dot(carom_triangle_normal(corners), normal);
}

/// `normal` points out of the actor `id`.
static void add_touched(carom_view *view, uint64_t id, const carom_frame_surface *surface,
                        carom_vec normal) {
    const carom_frame_actor *actor = carom_frame_find(view->frame, id);
    if (!actor || !actor->shape || carom_hiding_hides(&view->hiding, view->frame, actor)) return;
    piece of = {carom_shape_describe(actor->shape), .transform = carom_frame_transform(actor),
                .cuttable = carom_view_appearance(view, actor).cuttable};
    if (surface->part > 0 && surface->part <= of.info->part_count) {
        of.part = &of.info->parts[surface->part - 1];
        of.info = carom_shape_describe(of.part->shape);
    }
    size_t count = carom_piece_triangle_count(of.info);
    if (!of.info->convex) {
        if (surface->triangle > 0 && surface->triangle <= count)
            add_triangle(view, &of, surface->triangle - 1);
        return;
    }
    double most = -1;
    for (size_t i = 0; i < count; i++) most = fmax(most, facing(&of, i, normal));
    for (size_t i = 0; i < count; i++)
        if (facing(&of, i, normal) >= most - SAME_FACE) add_triangle(view, &of, i);
}

void carom_view_add_triangles(carom_view *view) {
    const carom_frame *frame = view->frame;
    if (!view->shows[CAROM_SHOW_TRIANGLES]) return;
    for (size_t i = 0; i < frame->actors.count; i++) {
        const carom_frame_motion *motion = &frame->actors.items[i].motion;
        for (size_t k = 0; k < motion->contacts.count; k++) {
            const carom_frame_contact *contact = &motion->contacts.items[k];
            add_touched(view, contact->other, &contact->surface, contact->normal);
        }
    }
    // A bounce leaves no contact, so the tick's hits show as well.
    for (size_t i = 0; i < frame->events.count; i++) {
        const carom_frame_event *event = &frame->events.items[i];
        if (event->kind != CAROM_EVENT_HIT && event->kind != CAROM_EVENT_CRUSH) continue;
        add_touched(view, event->a, &event->a_surface, carom_negate(event->normal));
        add_touched(view, event->b, &event->b_surface, event->normal);
    }
}
