// Deciding what to cut out of a picture: the section, and what hides the actors being watched.
#include "math/linear.h"
#include "viewer/scene/sight.h"

#define RING_POINTS 5        ///< Lines of sight that pass beside and above an actor.
#define FIRST_PERSON_REACH 8 ///< In heights of the actor: what shadows and the grid are scaled for.

/// The mover that the eye is inside, as in a first-person game.
static const carom_frame_actor *find_wearer(const carom_view *view) {
    const carom_lens *lens = &view->sketch.lens;
    for (size_t i = 0; !lens->orthographic && i < view->frame->actors.count; i++) {
        const carom_frame_actor *actor = &view->frame->actors.items[i];
        if (carom_actor_is_scenery(actor) || !actor->shape || !actor->collision.block ||
            actor->parent)
            continue;
        carom_transform transform = carom_frame_transform(actor);
        const carom_shape_info *info = carom_shape_describe(actor->shape);
        if (info->convex &&
            carom_bounds_contain(info->bounds, carom_transform_to_local(&transform, lens->eye)))
            return actor;
    }
    return NULL;
}

static bool is_family(const carom_frame *frame, uint64_t a, uint64_t b) {
    return carom_is_or_carries(frame, a, b) || carom_is_or_carries(frame, b, a);
}

/// Whether the cut-away could bring a point by the actor into sight. It notes a mover in the way.
static bool is_hidden(const carom_sight *sight, const carom_frame_actor *actor, carom_vec point,
                      uint64_t *mover) {
    const carom_view *view = sight->view;
    carom_vec eye = carom_lens_eye_for(&view->sketch.lens, point);
    carom_seen seen = carom_sight_along(sight, eye, point, actor->motion.id);
    if (!seen.actor || is_family(view->frame, actor->motion.id, seen.actor->motion.id))
        return false;
    if (carom_actor_is_scenery(seen.actor)) return true;
    // A camera may follow a pivot that a script keeps inside the player.
    if (carom_bounds_contain(carom_actor_extent(seen.actor), actor->motion.position)) return false;
    if (mover) *mover = seen.actor->motion.id;
    return true;
}

/// None if the actor can be seen. Otherwise it is the wider, the more is hidden round the actor: a
/// post loses a bite, and a roof comes off the whole room.
static carom_peephole peephole_for(carom_view *view, const carom_frame_actor *actor,
                                   uint64_t *mover) {
    const carom_lens *lens = &view->sketch.lens;
    carom_bounds extent = carom_actor_extent(actor);
    carom_vec center = carom_bounds_center(extent);
    double height = extent.max.y - extent.min.y;
    double size = fmax(carom_largest(carom_bounds_size(extent)) / 2, lens->reach / 40);
    carom_sight sight = carom_sight_open(view, carom_lens_eye_for(lens, center), center, 2 * size);
    carom_vec head = {center.x, center.y + height * 0.3, center.z};
    bool hidden = is_hidden(&sight, actor, head, NULL) && is_hidden(&sight, actor, center, mover);
    double covered = 0;
    for (int i = 0; hidden && i < RING_POINTS; i++) {
        double angle = CAROM_PI * (i + 0.5) / RING_POINTS;
        carom_vec aside =
            carom_add_scaled(carom_scale(lens->right, cos(angle)), lens->up, sin(angle));
        covered += is_hidden(&sight, actor, carom_add_scaled(center, aside, 1.5 * size), NULL);
    }
    carom_sight_close(&sight);
    if (!hidden) return (carom_peephole){0};
    double least = 1.5 * size, most = fmax(4 * size, lens->reach * 0.3);
    return (carom_peephole){center, least + (most - least) * pow(covered / RING_POINTS, 2),
                            extent.min.y + height * 0.15};
}

/// What a mark is about is its place, even when its actor has since fallen far under the floor.
/// `actor` may be NULL.
static carom_frame_actor stand_at_mark(const carom_view *view, const carom_frame_actor *actor) {
    carom_frame_actor moved = actor ? *actor : carom_frame_actor_default(0);
    double above_feet = actor ? actor->motion.position.y - carom_actor_extent(actor).min.y
                              : view->camera.distance / 20;
    moved.motion.position = view->coverage->marks.items[view->mark - 1].position;
    moved.motion.position.y += above_feet;
    return moved;
}

void carom_view_plan_cuts(carom_view *view) {
    carom_cuts *cuts = &view->sketch.cuts;
    *cuts = (carom_cuts){0};
    memset(view->in_the_way, 0, sizeof view->in_the_way);
    if (view->shows[CAROM_SHOW_SECTION]) {
        const carom_section *section = &view->section;
        double sign = section->flipped ? -1 : 1;
        cuts->normal = carom_scale(
            (carom_vec){section->axis == 0, section->axis == 1, section->axis == 2}, sign);
        cuts->offset = sign * section->at;
    }
    const carom_frame_actor *wearer = find_wearer(view);
    view->wearer = wearer ? wearer->motion.id : 0;
    if (wearer) {
        double height = carom_bounds_size(carom_actor_extent(wearer)).y;
        view->sketch.lens.reach = fmax(view->sketch.lens.reach, FIRST_PERSON_REACH * height / 2);
    }
    if (wearer || !view->shows[CAROM_SHOW_CUTAWAY] || carom_view_is_map(view)) return;

    carom_peephole holes[CAROM_PEEPHOLES] = {0};
    uint64_t movers[CAROM_PEEPHOLES] = {0};
    for (int i = 0; i < CAROM_PEEPHOLES; i++) {
        uint64_t id = view->reveals ? view->selected[i] : i == 0 ? view->camera.follow : 0;
        const carom_frame_actor *actor = carom_frame_find(view->frame, id);
        carom_frame_actor at_mark;
        if (i == 0 && view->mark && (view->reveals || !actor)) {
            at_mark = stand_at_mark(view, actor);
            actor = &at_mark;
        }
        if (actor && carom_view_is_small(view, actor))
            holes[i] = peephole_for(view, actor, &movers[i]);
    }
    memcpy(cuts->holes, holes, sizeof holes);
    memcpy(view->in_the_way, movers, sizeof movers);
}
