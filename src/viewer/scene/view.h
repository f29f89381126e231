// A view of one frame: the camera, the overlays and the selection. The window and a screenshot both
// draw through it.
#pragma once
#include "viewer/render/sketch.h"
#include "viewer/scene/probe.h"
#include "viewer/scene/recent.h"

#define CAROM_CROWD 2000 ///< Above this many actors, what would only be clutter is left out.
#define CAROM_ALL_DEPTHS (-1)

typedef enum {
    CAROM_SHOW_SPHERES,
    CAROM_SHOW_ORIENTED_BOXES,
    CAROM_SHOW_WORLD_BOXES,
    CAROM_SHOW_SHAPES,
    CAROM_SHOW_CUTAWAY,
    CAROM_SHOW_STATIC_TREE,
    CAROM_SHOW_DYNAMIC_TREE,
    CAROM_SHOW_CONTACTS,
    CAROM_SHOW_PATHS,
    CAROM_SHOW_VELOCITIES,
    CAROM_SHOW_QUERIES,
    CAROM_SHOW_TRAILS,
    CAROM_SHOW_FLASHES,
    CAROM_SHOW_NAMES,
    CAROM_SHOW_DRAWS,
    CAROM_SHOW_COUNT,
} carom_overlay;

/// Start from `carom_view_default`.
typedef struct {
    const carom_frame *frame; ///< Never NULL while it is drawn.
    carom_camera camera;
    bool framed; ///< The camera and the grid have been fitted to some actors.
    bool shows[CAROM_SHOW_COUNT];
    bool all_names;
    int tree_depth; ///< The one level of the trees to draw, or CAROM_ALL_DEPTHS.
    double trail_seconds;
    uint64_t selected[2]; ///< 0 for none. There is a second only if there is a first.

    carom_recent recent;
    carom_recent ghost;    ///< Of the run that this one replaced.
    carom_verdict verdict; ///< On the two that are selected.
    carom_tree_view trees[2];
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

// The parts of `carom_view_compose`.
void carom_view_add_actors(carom_view *view);
void carom_view_add_overlays(carom_view *view);
void carom_view_add_motion(carom_view *view);

/// Paints names, flashes and the script's text, in the current panel.
void carom_view_annotate(const carom_view *view);

static inline bool carom_view_selects(const carom_view *view, uint64_t id) {
    return id && (id == view->selected[0] || id == view->selected[1]);
}

/// The world-space bounds of what is drawn of it.
carom_bounds carom_actor_extent(const carom_frame_actor *actor);
carom_style carom_actor_style(const carom_frame_actor *actor);
carom_ink carom_actor_ink(const carom_frame_actor *actor);
/// The mark of a style, which also tells it by shape.
void carom_paint_style(carom_xy center, float radius, carom_style style, carom_ink ink);
carom_ink carom_event_ink(carom_event_kind kind);
/// The mark of a kind of event, which also tells it by shape.
void carom_paint_event(carom_xy center, float radius, carom_event_kind kind, double strength);
