// What is drawn of an actor, and in which style: by its own fields, and by what the view asks.
#include "viewer/scene/view.h"
#include <string.h>

bool carom_actor_collides(const carom_frame_actor *actor) {
    return actor->shape && (actor->collision.block | actor->collision.overlap);
}

carom_style carom_actor_style(const carom_frame_actor *actor) {
    // A child that is no pusher only overlaps, but is drawn solid if it has a model or ignores
    // every layer: it is then a part of its parent's looks.
    bool overlaps =
        actor->parent && actor->movement != CAROM_PUSH ? !actor->look : actor->collision.block == 0;
    if (carom_actor_collides(actor) && overlaps) return CAROM_STYLE_TRIGGER;
    if (!carom_actor_collides(actor) && !actor->parent && (actor->shape || actor->look))
        return CAROM_STYLE_DECOR;
    if (!actor->shape && !actor->look) return CAROM_STYLE_PLAIN;
    return actor->type == CAROM_STATIC ? CAROM_STYLE_STATIC : CAROM_STYLE_DYNAMIC;
}

bool carom_actor_is_scenery(const carom_frame_actor *actor) {
    return actor->type == CAROM_STATIC || actor->movement == CAROM_PUSH;
}

static const carom_frame_field *field_of(const carom_frame_actor *actor, const char *name) {
    for (size_t i = 0; actor && i < actor->other_fields.count; i++)
        if (strcmp(carom_frame_text(actor->other_fields.items[i].name), name) == 0)
            return &actor->other_fields.items[i];
    return NULL;
}

carom_vec carom_actor_vector(const carom_frame_actor *actor, const char *name, carom_vec usual) {
    const carom_frame_field *field = field_of(actor, name);
    if (!field || field->numbers.count != 3) return usual;
    return (carom_vec){field->numbers.items[0], field->numbers.items[1], field->numbers.items[2]};
}

const char *carom_actor_material(const carom_frame_actor *actor) {
    const carom_frame_field *material = field_of(actor, "material");
    return material ? carom_frame_text(material->word) : "";
}

static bool walks(const carom_frame_actor *actor) {
    return actor && actor->type == CAROM_DYNAMIC && actor->movement == CAROM_WALK;
}

const carom_frame_actor *carom_view_walker(const carom_view *view) {
    const uint64_t likeliest[] = {view->selected[0], view->selected[1], view->camera.follow};
    for (size_t i = 0; i < CAROM_COUNT_OF(likeliest); i++)
        if (walks(carom_frame_find(view->frame, likeliest[i])))
            return carom_frame_find(view->frame, likeliest[i]);
    for (size_t i = 0; i < view->frame->actors.count; i++)
        if (walks(&view->frame->actors.items[i])) return &view->frame->actors.items[i];
    return NULL;
}

/// Whether it is drawn as the shape that blocks, in the colours of an overlay.
static bool is_colored(const carom_view *view, const carom_frame_actor *actor, carom_style style) {
    if (view->coloring == CAROM_COLOR_BY_LOOKS || !carom_actor_collides(actor) ||
        style == CAROM_STYLE_TRIGGER)
        return false;
    return carom_actor_is_scenery(actor) ||
           (view->coloring == CAROM_COLOR_BY_MATERIAL && *carom_actor_material(actor));
}

carom_drawn_actor carom_view_appearance(const carom_view *view, const carom_frame_actor *actor) {
    uint64_t id = actor->motion.id;
    carom_style style = carom_actor_style(actor);
    bool colored = is_colored(view, actor, style), scenery = carom_actor_is_scenery(actor);
    bool watched = id == view->camera.follow || carom_view_selects(view, id);
    bool left_out = style == CAROM_STYLE_DECOR && view->coloring != CAROM_COLOR_BY_LOOKS;
    bool revealed = view->reveals ? carom_view_selects(view, id) : id == view->camera.follow;
    carom_look *look = colored ? NULL : actor->look;
    return (carom_drawn_actor){
        .shown = (actor->visible || colored) && !left_out && id != view->wearer &&
                 !carom_hiding_hides(&view->hiding, view->frame, actor),
        .style = style,
        .look = look,
        .shape = look ? NULL : actor->shape,
        .cuttable = (scenery && !(revealed && carom_view_is_small(view, actor))) ||
                    id == view->in_the_way[0] || id == view->in_the_way[1],
        .colored = colored,
        .has_silhouette = !scenery && !actor->parent && actor->enabled &&
                          carom_actor_collides(actor) &&
                          (watched || view->mover_count <= CAROM_CROWD),
    };
}

carom_ink carom_actor_ink(const carom_frame_actor *actor) {
    if (carom_rgba_word(actor->color)) return carom_rgba_word(actor->color);
    if (actor->type == CAROM_DYNAMIC) return CAROM_INK_DYNAMIC;
    return carom_actor_style(actor) == CAROM_STYLE_TRIGGER ? CAROM_INK_TRIGGER : CAROM_INK_STATIC;
}
