// Another run of the same scene, as a ghost: each of its actors that this run has no double of.
#include "viewer/scene/view.h"

static void add_ghost(carom_view *view, const carom_frame_actor *actor) {
    carom_transform transform = carom_frame_transform(actor);
    carom_brush veil = {CAROM_PASS_VEIL, carom_ink_fade(CAROM_INK_GHOST, 0.4),
                        .style = CAROM_STYLE_PLAIN};
    if (actor->look)
        carom_sketch_look(&view->sketch, actor->look, &transform, veil);
    else
        carom_sketch_shape(&view->sketch, actor->shape, &transform, veil);
    carom_sketch_outline(&view->sketch, actor, &transform, carom_xray(CAROM_INK_GHOST, 1.4F));
}

void carom_view_add_rival(carom_view *view) {
    const carom_frame *frame = view->frame, *rival = view->ghost.frame;
    if (!view->rival || !rival || rival->tick != frame->tick) return;
    carom_map doubles = {0};
    for (size_t i = 0; i < frame->actors.count; i++)
        (void)carom_map_put(&doubles, carom_likeness_of(&frame->actors.items[i]), 0, 1);
    for (size_t i = 0; i < rival->actors.count; i++) {
        const carom_frame_actor *actor = &rival->actors.items[i];
        if (!carom_map_get(&doubles, carom_likeness_of(actor), 0) &&
            !carom_hiding_hides(&view->hiding, rival, actor))
            add_ghost(view, actor);
    }
    carom_map_clear(&doubles);
}
