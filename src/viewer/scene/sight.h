// Lines of sight: what the picture shows along a ray, with hidden actors and cuts left out.
#pragma once
#include "viewer/scene/view.h"

/// What a line of sight ends on.
typedef struct {
    const carom_frame_actor *actor; ///< NULL for nothing.
    carom_vec point, normal;
    double distance;
    const char *material; ///< Of the shape there, if that is what is drawn; or else of the actor.
} carom_seen;

/// A world of what is drawn. It borrows the view, whose frame must not change meanwhile.
typedef struct {
    carom_view *view;
    carom_world *world; ///< NULL if memory ran out, and then nothing is seen.
} carom_sight;

/// For lines that keep within `width`, which may be INFINITY, of the one given.
carom_sight carom_sight_open(carom_view *view, carom_vec from, carom_vec to, double width);
void carom_sight_close(carom_sight *sight);
/// The first opaque surface that is not cut out, of any actor but `but`, which may be 0.
carom_seen carom_sight_along(const carom_sight *sight, carom_vec from, carom_vec to, uint64_t but);
/// Lets go of the shapes that it has made for models: all, or those of models no longer in use.
void carom_sight_forget(carom_view *view, bool all);

/// The opaque surface at a pixel.
carom_seen carom_view_surface_at(carom_view *view, carom_xy at);
/// The actor to select for a click at a pixel, or 0. If that would be `current`, the next there, so
/// that clicking again reaches into a trigger or past a silhouette.
uint64_t carom_view_pick(carom_view *view, carom_xy at, uint64_t current);
