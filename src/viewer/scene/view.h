// A view of one frame: the camera, the overlays and the selection. The window and a screenshot both
// draw through it.
#pragma once
#include "viewer/coverage.h"
#include "viewer/render/sketch.h"
#include "viewer/scene/hiding.h"
#include "viewer/scene/probe.h"
#include "viewer/scene/recent.h"

#define CAROM_CROWD 2000 ///< Above this many actors, what would only be clutter is left out.
/// A compound of more is treated as a level, and not as a thing in one.
#define CAROM_MANY_PARTS 64
#define CAROM_ALL_DEPTHS (-1)
/// Bounds that hold nothing, so that a union with them is the other bounds.
#define CAROM_NO_BOUNDS                                                                            \
    ((carom_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

typedef enum {
    CAROM_SHOW_SPHERES,
    CAROM_SHOW_ORIENTED_BOXES,
    CAROM_SHOW_WORLD_BOXES,
    CAROM_SHOW_SHAPES,
    CAROM_SHOW_CUTAWAY,
    CAROM_SHOW_SECTION,
    CAROM_SHOW_INSIDES,
    CAROM_SHOW_STATIC_TREE,
    CAROM_SHOW_DYNAMIC_TREE,
    CAROM_SHOW_CONTACTS,
    CAROM_SHOW_TRIANGLES,
    CAROM_SHOW_PATHS,
    CAROM_SHOW_VELOCITIES,
    CAROM_SHOW_QUERIES,
    CAROM_SHOW_TRAILS,
    CAROM_SHOW_FLASHES,
    CAROM_SHOW_NAMES,
    CAROM_SHOW_DRAWS,
    CAROM_SHOW_MAP,
    CAROM_SHOW_COUNT,
} carom_overlay;

/// What the scenery is coloured by. With any but the first it is drawn as it collides.
typedef enum {
    CAROM_COLOR_BY_LOOKS,
    CAROM_COLOR_BY_SLOPE,
    CAROM_COLOR_BY_MATERIAL,
    CAROM_COLORING_COUNT,
} carom_coloring;

/// The section plane. It removes the side that its axis points to.
typedef struct {
    int axis; ///< 0 to 2, for X to Z.
    double at;
    bool flipped; ///< It removes the other side.
} carom_section;

/// A model's triangles as a shape, for lines of sight.
typedef struct {
    carom_look *look; ///< Both hold a reference.
    carom_shape *shape;
} carom_look_shape;

/// Start from `carom_view_default`.
typedef struct {
    const carom_frame *frame; ///< Never NULL while it is drawn.
    carom_camera camera;
    bool framed; ///< The camera and the grid have been fitted to some actors.
    bool shows[CAROM_SHOW_COUNT];
    bool all_names;
    int tree_depth; ///< The one level of the trees to draw, or CAROM_ALL_DEPTHS.
    double trail_seconds;
    uint64_t selected[2];    ///< 0 for none. There is a second only if there is a first.
    bool reveals;            ///< The cut-away is for the selection, and not for the actor followed.
    carom_frame_blame blame; ///< Its closest approach is marked while its actors are selected.
    carom_coloring coloring;
    carom_section section;
    carom_hiding hiding;
    const char *rival; ///< If the ghost is a whole run to compare with, its name; else NULL.
    const carom_coverage *coverage; ///< May be NULL.
    size_t mark;                    ///< The one of its marks that is on show, from 1; or 0.

    // Worked out for each picture.
    uint64_t wearer; ///< The actor that the eye is inside, which is not drawn; or 0.
    uint64_t in_the_way[CAROM_PEEPHOLES]; ///< A mover that each peephole goes through, or 0.
    size_t mover_count, hidden_count;

    carom_recent recent;
    carom_recent ghost;    ///< Of the run that this one replaced.
    carom_verdict verdict; ///< On the two that are selected.
    carom_tree_view trees[2];
    carom_look *floors; ///< The cells of the coverage, or NULL until they are first drawn.
    CAROM_ARRAY(carom_look_shape) look_shapes;
    carom_map look_places; ///< In `look_shapes`, from 1.
    carom_sketch sketch;
} carom_view;

carom_view carom_view_default(float scale);
void carom_view_release(carom_view *view);

/// Gathers the trails and flashes that lead up to the frame. `ghost` may be NULL.
void carom_view_recall(carom_view *view, carom_history *history, carom_history *ghost);
/// Fills the sketch, for a picture in `rect`.
void carom_view_compose(carom_view *view, carom_rect rect);
/// Points the camera at the selected actors, or with none at all of them.
void carom_view_fit(carom_view *view, carom_rect rect);

/// Selects the actors, and moves the camera to where they, their trails, their closest approach
/// and `place`, which may be NULL, are in sight. `history` may be NULL. The top `covered` pixels
/// of `rect` are left clear.
void carom_view_focus(carom_view *view, carom_history *history, carom_frame_blame blame,
                      const carom_vec *place, carom_rect rect, float covered);
/// The failure that a frame notes, or NULL.
const carom_frame_note *carom_failure_in(const carom_frame *frame);
/// Points the camera at all of the coverage.
void carom_view_fit_map(carom_view *view, carom_rect rect);
/// The mark, from 1, whose pin is at a pixel; or 0.
size_t carom_view_pin_at(const carom_view *view, carom_xy at);

// The parts of `carom_view_compose`.
void carom_view_plan_cuts(carom_view *view);
void carom_view_add_actors(carom_view *view);
void carom_view_add_overlays(carom_view *view);
void carom_view_add_triangles(carom_view *view);
void carom_view_add_motion(carom_view *view);
void carom_view_add_rival(carom_view *view);
void carom_view_add_map(carom_view *view);

// Each of these paints in the current panel.
/// Names, flashes and the script's text.
void carom_view_annotate(carom_view *view);
/// What the colours mean, in a band along the bottom of the lens's view. `hint` ends it.
void carom_view_paint_legend(const carom_view *view, const char *hint);
void carom_view_paint_pins(const carom_view *view);
/// A mark, counted from 1, as an entry of a list: its pin, kind and message.
void carom_view_paint_mark(const carom_view *view, size_t mark, carom_rect entry);
float carom_view_mark_height(const carom_view *view, size_t mark, float width);

static inline bool carom_view_selects(const carom_view *view, uint64_t id) {
    return id && (id == view->selected[0] || id == view->selected[1]);
}

/// Whether the blame's closest approach is to be marked.
static inline bool carom_view_marks_approach(const carom_view *view) {
    return view->blame.has_approach && carom_view_selects(view, view->blame.a) &&
           carom_view_selects(view, view->blame.b);
}

/// Whether the coverage is shown as a whole, through the scenery.
static inline bool carom_view_is_map(const carom_view *view) {
    return view->coverage && view->shows[CAROM_SHOW_MAP] && !view->mark;
}

/// Over a mark's own recording they would only be in the way.
static inline bool carom_view_shows_floors(const carom_view *view) {
    return view->coverage && view->shows[CAROM_SHOW_MAP] &&
           !(view->mark && view->coverage->marks.items[view->mark - 1].recording);
}

/// What is drawn of an actor. With neither a look nor a shape, it is a pivot's cross.
typedef struct {
    bool shown;
    carom_style style;
    carom_look *look;
    carom_shape *shape;
    bool colored; ///< By its slopes or materials.
    bool cuttable;
    bool has_silhouette; ///< It shows through scenery.
} carom_drawn_actor;

carom_drawn_actor carom_view_appearance(const carom_view *view, const carom_frame_actor *actor);
/// Whether it is a thing in the scene, and not a floor or a level that fills the view.
bool carom_view_is_small(const carom_view *view, const carom_frame_actor *actor);
/// The walker whose slopes are shown: the one selected, or followed, or else the first. Or NULL.
const carom_frame_actor *carom_view_walker(const carom_view *view);
/// Whether it has a shape that blocks or overlaps some layer.
bool carom_actor_collides(const carom_frame_actor *actor);
/// Whether it is a static actor or a pusher.
bool carom_actor_is_scenery(const carom_frame_actor *actor);
/// One of its `other_fields`; `usual` if that is at its default, or the actor is NULL.
carom_vec carom_actor_vector(const carom_frame_actor *actor, const char *name, carom_vec usual);
/// Its `material`, or "".
const char *carom_actor_material(const carom_frame_actor *actor);
/// The world-space bounds of what is drawn of it.
carom_bounds carom_actor_extent(const carom_frame_actor *actor);
/// Of all the actors; empty, with its `min` above its `max`, if there are none.
carom_bounds carom_frame_extent(const carom_frame *frame);
carom_style carom_actor_style(const carom_frame_actor *actor);
carom_ink carom_actor_ink(const carom_frame_actor *actor);
/// Its edges, or where those would be too many its box, as if it were at `transform`.
void carom_sketch_outline(carom_sketch *sketch, const carom_frame_actor *actor,
                          const carom_transform *transform, carom_brush brush);
/// The mark of a style, which also tells it by shape. CAROM_STYLE_PLAIN is a pivot's.
void carom_paint_style(carom_xy center, float radius, carom_style style, carom_ink ink);
carom_ink carom_event_ink(carom_event_kind kind);
/// The mark of a kind of event, which also tells it by shape.
void carom_paint_event(carom_xy center, float radius, carom_event_kind kind, double strength);
