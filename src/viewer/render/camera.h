// The camera, which orbits a target, and its lens: the view and projection for one picture.
#pragma once
#include "record/frame.h"
#include "viewer/ui/ui.h"

typedef struct {
    carom_vec target;
    double yaw, pitch; ///< Radians. At zero it looks along -Z; more pitch looks further down.
    double distance;
    double fov; ///< Degrees from the top of the view to its bottom.
    bool orthographic;
    uint64_t follow;           ///< The actor that the target keeps to, or 0.
    bool steered;              ///< The user has moved it, which overrides the script's requests.
    carom_frame_camera wished; ///< What the script asked for last.
} carom_camera;

typedef struct {
    carom_rect view;
    carom_vec eye, right, up, forward;
    double reach;       ///< From the eye to the target.
    double half_height; ///< Of the view: in metres if orthographic, else at one metre away.
    bool orthographic;
} carom_lens;

/// Looks down at the origin, from the front and a little to the right.
carom_camera carom_camera_default(void);
carom_lens carom_camera_lens(const carom_camera *camera, carom_rect view);

void carom_camera_look_along(carom_camera *camera, carom_vec direction);
/// Keeps the direction, and moves so that `bounds` just fills a view of this shape.
void carom_camera_fit(carom_camera *camera, carom_bounds bounds, carom_rect view);
/// Takes up what the script asks, unless the user has steered, and keeps to any actor followed.
void carom_camera_track(carom_camera *camera, const carom_frame *frame);

// Drags are in heights of the view.
void carom_camera_orbit(carom_camera *camera, carom_xy drag);
/// Turns about the eye.
void carom_camera_turn(carom_camera *camera, carom_xy drag);
void carom_camera_pan(carom_camera *camera, carom_xy drag);
void carom_camera_zoom(carom_camera *camera, double notches);
/// Moves the eye and the target forward together.
void carom_camera_fly(carom_camera *camera, double notches);
/// Likewise, by a share of the distance between them: rightward, up the world's Y, and forward.
void carom_camera_travel(carom_camera *camera, carom_vec way);
/// Moves the target along the line of sight, to this distance from the eye.
void carom_camera_refocus(carom_camera *camera, double distance);

/// False if the point is behind the eye.
bool carom_lens_project(const carom_lens *lens, carom_vec point, carom_xy *at);
/// The direction in which the eye sees a point.
carom_vec carom_lens_sight(const carom_lens *lens, carom_vec point);
/// Where the line of sight to a point starts.
carom_vec carom_lens_eye_for(const carom_lens *lens, carom_vec point);
/// The width of one pixel at a point, in metres.
double carom_lens_pixel(const carom_lens *lens, carom_vec point);
/// The ray through a pixel, kept within the world's limits.
void carom_lens_ray(const carom_lens *lens, carom_xy at, carom_vec *from, carom_vec *to);
