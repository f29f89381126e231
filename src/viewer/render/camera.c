#include "viewer/render/camera.h"
#include "math/linear.h"

#define USUAL_FOV 45
#define NEAREST 1e-3 ///< Metres to the target.
#define FURTHEST 1e8

static carom_vec forward_of(const carom_camera *camera) {
    double level = cos(camera->pitch);
    return (carom_vec){-sin(camera->yaw) * level, -sin(camera->pitch), -cos(camera->yaw) * level};
}

/// Of the view, at one metre away.
static double half_height_of(const carom_camera *camera) {
    return tan(camera->fov * CAROM_PI / 360);
}

static carom_vec eye_of(const carom_camera *camera) {
    return carom_add_scaled(camera->target, forward_of(camera), -camera->distance);
}

carom_camera carom_camera_default(void) {
    return (carom_camera){.yaw = 0.45, .pitch = 0.55, .distance = 12, .fov = USUAL_FOV};
}

carom_lens carom_camera_lens(const carom_camera *camera, carom_rect view) {
    carom_vec forward = forward_of(camera), right = {cos(camera->yaw), 0, -sin(camera->yaw)};
    return (carom_lens){
        .view = view,
        .eye = eye_of(camera),
        .right = right,
        .up = carom_cross(right, forward),
        .forward = forward,
        .reach = camera->distance,
        .half_height = half_height_of(camera) * (camera->orthographic ? camera->distance : 1),
        .orthographic = camera->orthographic,
    };
}

void carom_camera_look_along(carom_camera *camera, carom_vec direction) {
    double level = hypot(direction.x, direction.z);
    if (carom_is_zero(direction)) return;
    camera->yaw = level > 0 ? atan2(-direction.x, -direction.z) : 0;
    camera->pitch = atan2(-direction.y, level);
}

void carom_camera_fit(carom_camera *camera, carom_bounds bounds, carom_rect view) {
    const double margin = 1.12, smallest = 0.05;
    carom_lens lens = carom_camera_lens(camera, view);
    carom_vec corners[8];
    carom_bounds_corners(bounds, NULL, corners);
    camera->target = carom_bounds_center(bounds);
    double distance = 0;
    for (int i = 0; i < 8; i++) {
        carom_vec out = carom_sub(corners[i], camera->target);
        double aside = fmax(fabs(carom_dot(out, lens.up)),
                            fabs(carom_dot(out, lens.right)) * view.height / view.width);
        double beyond = camera->orthographic ? 0 : carom_dot(out, lens.forward);
        distance = fmax(distance, aside * margin / half_height_of(camera) - beyond);
    }
    camera->distance = distance > 0 ? carom_clamp(distance, smallest, FURTHEST) : 5;
}

static void place_eye(carom_camera *camera, carom_vec offset) {
    if (carom_is_zero(offset)) return;
    carom_camera_look_along(camera, carom_negate(offset));
    camera->distance = carom_clamp(carom_length(offset), NEAREST, FURTHEST);
}

void carom_camera_track(carom_camera *camera, const carom_frame *frame) {
    const carom_frame_camera *wish = &frame->camera;
    if (wish->follow != camera->wished.follow &&
        (!camera->steered || camera->follow == camera->wished.follow))
        camera->follow = wish->follow;
    camera->wished = *wish;

    const carom_frame_actor *followed = carom_frame_find(frame, camera->follow);
    if (followed) camera->target = followed->motion.position;
    if (camera->steered) return;
    camera->fov = wish->fov > 0 && wish->fov < 180 ? wish->fov : USUAL_FOV;
    if (wish->has_target && !camera->follow) camera->target = wish->target;
    if (wish->has_offset)
        place_eye(camera, wish->offset);
    else if (wish->has_position)
        place_eye(camera, carom_sub(wish->position, camera->target));
}

void carom_camera_orbit(carom_camera *camera, carom_xy drag) {
    camera->yaw -= drag.x * CAROM_PI;
    camera->pitch = carom_clamp(camera->pitch + drag.y * CAROM_PI, -CAROM_PI / 2, CAROM_PI / 2);
    camera->orthographic = false;
    camera->steered = true;
}

void carom_camera_turn(carom_camera *camera, carom_xy drag) {
    carom_vec eye = eye_of(camera);
    carom_camera_orbit(camera, (carom_xy){drag.x / 2, drag.y / 2});
    camera->target = carom_add_scaled(eye, forward_of(camera), camera->distance);
    camera->follow = 0;
}

static void shift(carom_camera *camera, carom_vec by) {
    camera->target = carom_add_scaled(camera->target, by, camera->distance);
    camera->follow = 0;
    camera->steered = true;
}

void carom_camera_pan(carom_camera *camera, carom_xy drag) {
    carom_lens lens = carom_camera_lens(camera, (carom_rect){0});
    carom_vec by = carom_add_scaled(carom_scale(lens.right, -drag.x), lens.up, drag.y);
    shift(camera, carom_scale(by, 2 * half_height_of(camera)));
}

void carom_camera_zoom(carom_camera *camera, double notches) {
    camera->distance = carom_clamp(camera->distance * pow(0.85, notches), NEAREST, FURTHEST);
    camera->steered = true;
}

void carom_camera_fly(carom_camera *camera, double notches) {
    shift(camera, carom_scale(forward_of(camera), notches / 12));
}

void carom_camera_travel(carom_camera *camera, carom_vec way) {
    carom_lens lens = carom_camera_lens(camera, (carom_rect){0});
    carom_vec by = carom_add_scaled(carom_scale(lens.right, way.x), lens.forward, way.z);
    by.y += way.y;
    shift(camera, by);
}

void carom_camera_refocus(carom_camera *camera, double distance) {
    carom_vec eye = eye_of(camera);
    camera->distance = carom_clamp(distance, NEAREST, FURTHEST);
    camera->target = carom_add_scaled(eye, forward_of(camera), camera->distance);
}

carom_vec carom_lens_sight(const carom_lens *lens, carom_vec point) {
    return lens->orthographic ? lens->forward : carom_normalized(carom_sub(point, lens->eye));
}

double carom_lens_pixel(const carom_lens *lens, carom_vec point) {
    double depth = lens->orthographic ? 1 : carom_dot(carom_sub(point, lens->eye), lens->forward);
    return depth * lens->half_height * 2 / lens->view.height;
}

bool carom_lens_project(const carom_lens *lens, carom_vec point, carom_xy *at) {
    const double far_off = 1e6; // Pixels.
    double pixel = carom_lens_pixel(lens, point);
    carom_vec out = carom_sub(point, lens->eye);
    double x = carom_dot(out, lens->right) / pixel, y = carom_dot(out, lens->up) / pixel;
    if (!(pixel > 0 && fabs(x) < far_off && fabs(y) < far_off)) return false;
    *at = (carom_xy){lens->view.x + lens->view.width / 2 + (float)x,
                     lens->view.y + lens->view.height / 2 - (float)y};
    return true;
}

static carom_vec within_limits(carom_vec point) {
    const double most = CAROM_MAX_COORDINATE;
    return (carom_vec){carom_clamp(point.x, -most, most), carom_clamp(point.y, -most, most),
                       carom_clamp(point.z, -most, most)};
}

/// Of the rays that stand for lines of sight.
static double ray_length(const carom_lens *lens) {
    return fmax(lens->reach * 20, 1000);
}

carom_vec carom_lens_eye_for(const carom_lens *lens, carom_vec point) {
    carom_vec behind = carom_add_scaled(point, lens->forward, -ray_length(lens) / 2);
    return within_limits(lens->orthographic ? behind : lens->eye);
}

void carom_lens_ray(const carom_lens *lens, carom_xy at, carom_vec *from, carom_vec *to) {
    const carom_rect *view = &lens->view;
    double step = lens->half_height * 2 / view->height, length = ray_length(lens);
    carom_vec aside = carom_scale(lens->right, (at.x - view->x - view->width / 2) * step);
    aside = carom_add_scaled(aside, lens->up, (view->y + view->height / 2 - at.y) * step);
    carom_vec along = lens->forward, start = lens->eye;
    if (lens->orthographic)
        start = carom_add_scaled(carom_add(start, aside), along, -length / 2);
    else
        along = carom_normalized(carom_add(along, aside));
    *from = within_limits(start);
    *to = within_limits(carom_add_scaled(start, along, length));
}
