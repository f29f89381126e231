// What every reader fills: vertices and triangles, each drawn, or part of the authored collision,
// or both. The checks that all formats share are made here, as the data arrives.
#pragma once
#include "carom/shape.h"
#include "math/linear.h"
#include "model/scene/nodes.h"
#include "model/scene/polygon.h"
#include "model/scene/role.h"
#include "model/scene/texture.h"
#include "model/scene/types.h"

#define CAROM_MAX_VERTICES (3 * (size_t)CAROM_MAX_TRIANGLES)
#define CAROM_NO_COLOR ((carom_model_color){0})

/// One part of the authored collision.
typedef struct {
    char *node, *name; ///< Its name in the file, and without its tag.
    carom_volume volume;
    carom_geometry geometry;
} carom_scene_part;

typedef struct {
    carom_input input;
    carom_model_options options;

    CAROM_ARRAY(carom_vec) vertices;       ///< In carom's units and axes.
    carom_geometry looks;                  ///< The triangles that are drawn.
    CAROM_ARRAY(carom_model_color) colors; ///< Of those; it stops at the last that has a colour.
    CAROM_ARRAY(carom_model_mesh) meshes;  ///< Of those.
    CAROM_ARRAY(carom_scene_part) parts;
    size_t triangle_count; ///< Drawn or not.
    carom_material_names materials;
    /// Borrowed, when the file is read as a level: every triangle is then in `looks`, and no role
    /// is applied. Otherwise NULL.
    carom_node_tree *tree;

    carom_mat placement;          ///< From the file's units and axes to carom's.
    bool mirrored;                ///< By `placement`.
    bool drawn;                   ///< The next faces are.
    uint32_t part;                ///< Takes the next faces, or is CAROM_NO_INDEX.
    carom_model_color color;      ///< Of the next faces; their vertices' colours tint it.
    uint32_t material;            ///< Of the next faces, or CAROM_NO_INDEX.
    const carom_texture *texture; ///< Tints the next faces, whose vertices have `uvs`; or NULL.
    carom_textures textures;
    carom_table material_indices;
    CAROM_ARRAY(carom_uv) uvs;
    CAROM_ARRAY(carom_model_color) vertex_colors; ///< Likewise up to the last with a colour.
    carom_indices face;                           ///< The corners of the next face.
    carom_polygon polygon;
} carom_scene;

#define CAROM_SCENE_FAIL(scene, ...) CAROM_INPUT_FAIL(&(scene)->input, __VA_ARGS__)

/// An empty scene, in metres. `options` and `observer` may be NULL.
carom_scene carom_scene_for(const char *path, const carom_model_options *options,
                            const carom_file_observer *observer, carom_error *error);
/// Checks the options, and reads the main file into an empty buffer.
carom_status carom_scene_open(carom_scene *scene, carom_buffer *file);
/// Sets the file's units before any vertex, and the turn from its axes to carom's, or NULL.
void carom_scene_place(carom_scene *scene, double metres_per_unit, const carom_mat *axes);
/// Fails unless a count that a file declares is within `limit`.
carom_status carom_scene_check_count(carom_scene *scene, double count, size_t limit,
                                     const char *things);
carom_status carom_scene_add_vertex(carom_scene *scene, carom_vec position,
                                    carom_model_color color);
/// Says where a vertex is in `texture`, until that is said again.
carom_status carom_scene_set_uv(carom_scene *scene, size_t vertex, carom_uv uv);
/// Names the material of the next faces. An empty name is none.
carom_status carom_scene_set_material(carom_scene *scene, carom_word name);
/// Starts a node: its role says what the next faces are for. With `rejoin`, a name that has been
/// seen before goes on with the same part.
carom_status carom_scene_begin(carom_scene *scene, carom_role role, bool rejoin);
/// For a level: adds a node, which has nothing but these yet. It lasts until the next is added.
carom_status carom_scene_add_node(carom_scene *scene, carom_word name, carom_word mesh_name,
                                  uint32_t parent, carom_scene_node **node);
/// For a level: the next faces belong to a piece, which is made if it is CAROM_NO_INDEX.
carom_status carom_scene_begin_piece(carom_scene *scene, uint32_t *piece);
/// Adds a corner to the next face. The caller has checked that there is such a vertex.
carom_status carom_scene_add_corner(carom_scene *scene, size_t vertex);
/// Ends the face. One of fewer than three corners is a point or a line, and is left out.
carom_status carom_scene_end_face(carom_scene *scene);
/// Adds a triangle of the current material, with exactly that colour.
carom_status carom_scene_add_triangle(carom_scene *scene, const uint32_t corners[3],
                                      carom_model_color color);
/// Drops the empty meshes and parts, gives each geometry its own vertices, and frees what only
/// reading needs. If nothing is drawn, `looks` gets all of the collision. False when out of memory.
bool carom_scene_finish(carom_scene *scene);
void carom_scene_free(carom_scene *scene);
void carom_node_tree_free(carom_node_tree *tree);

/// From red, green, blue and alpha of 0 to 1 in sRGB.
carom_model_color carom_color_from(carom_vec rgb, double alpha);
