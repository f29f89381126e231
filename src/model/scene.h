// What every reader fills: vertices and triangles, each drawn, or part of the authored collision,
// or both. The checks that all formats share are made here, as the data arrives.
#pragma once
#include "math/linear.h"
#include "model/authored.h"
#include "model/polygon.h"
#include "model/scanner.h"
#include "model/stamp.h"

#define CAROM_MAX_VERTICES (3 * (size_t)CAROM_MAX_TRIANGLES)
#define CAROM_NO_COLOR ((carom_model_color){0})

typedef CAROM_ARRAY(uint32_t) carom_indices;

/// One part of the authored collision.
typedef struct {
    char *node; ///< Its name in the file.
    carom_role role;
    carom_indices triangles;
} carom_piece;

typedef struct {
    const char *path;
    carom_model_options options;
    const carom_file_observer *observer;
    carom_error *error;
    size_t line; ///< Where a text reader is, for errors.

    carom_stamped_files sources;
    CAROM_ARRAY(carom_vec) vertices;       ///< In carom's units and axes.
    carom_indices triangles;               ///< Those that are drawn.
    CAROM_ARRAY(carom_model_color) colors; ///< Of those; it stops at the last that has a colour.
    CAROM_ARRAY(carom_piece) pieces;
    size_t triangle_count; ///< Drawn or not.

    carom_mat placement;     ///< From the file's units and axes to carom's.
    bool mirrored;           ///< By `placement`.
    uint32_t piece;          ///< Takes the next faces; CAROM_NO_INDEX if they are only drawn.
    carom_model_color color; ///< Of the next faces; their vertices' colours tint it.
    CAROM_ARRAY(carom_model_color) vertex_colors; ///< It stops as `colors` does.
    carom_indices face;                           ///< The corners of the next face.
    carom_polygon polygon;
} carom_scene;

#define CAROM_SCENE_FAIL(scene, ...)                                                               \
    CAROM_FAIL_AT((scene)->error, (scene)->path, (scene)->line, __VA_ARGS__)

/// Call it before a file is opened. Fails if the observer refuses the file.
carom_status carom_scene_add_source(carom_scene *scene, const char *path);
/// Sets the file's units before any vertex, and the turn from its axes to carom's, or NULL.
void carom_scene_place(carom_scene *scene, double metres_per_unit, const carom_mat *axes);
/// Fails unless a count that a file declares is within `limit`.
carom_status carom_scene_check_count(carom_scene *scene, double count, size_t limit,
                                     const char *things);
carom_status carom_scene_add_vertex(carom_scene *scene, carom_vec position,
                                    carom_model_color color);
/// Starts a node: its name says what the next faces are for. With `rejoin`, a name that has been
/// seen before goes on with the same part.
carom_status carom_scene_begin(carom_scene *scene, carom_word name, bool rejoin);
/// Adds a corner to the next face. The caller has checked that there is such a vertex.
carom_status carom_scene_add_corner(carom_scene *scene, size_t vertex);
/// Ends the face. One of fewer than three corners is a point or a line, and is left out.
carom_status carom_scene_end_face(carom_scene *scene);
void carom_scene_free(carom_scene *scene);

/// From red, green, blue and alpha of 0 to 1 in sRGB.
carom_model_color carom_color_from(carom_vec rgb, double alpha);

// The readers. Each may replace `bytes` with a decoded copy.
carom_status carom_obj_read(carom_scene *scene, carom_contents *bytes);
carom_status carom_stl_read(carom_scene *scene, carom_contents *bytes);
carom_status carom_ply_read(carom_scene *scene, carom_contents *bytes);
carom_status carom_gltf_read(carom_scene *scene, carom_contents *bytes);
carom_status carom_fbx_read(carom_scene *scene, carom_contents *bytes);
