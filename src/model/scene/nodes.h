// A file's tree of nodes, which a scene keeps when it is read as a level. Each distinct mesh is
// then read once, in its own space, as a *piece*: some runs of the scene's triangles.
#pragma once
#include "model/fit/geometry.h"
#include "model/input/table.h"
#include "model/scene/affine.h"

/// A shape that a file gives as physics, not as a mesh to draw.
typedef struct {
    carom_volume volume;
    uint32_t piece; ///< For a hull or a mesh; otherwise CAROM_NO_INDEX.
    /// In the file's units: a box's, or the diameter, full height and diameter of the others.
    carom_vec size;
} carom_collider;

typedef struct {
    char *name, *mesh_name; ///< Either may be empty.
    uint32_t parent;        ///< An earlier node, or CAROM_NO_INDEX.
    uint32_t piece;         ///< What it draws, or CAROM_NO_INDEX.
    carom_affine world;     ///< From its own space to the file's.
    json_t *data;           ///< Its custom properties, or NULL.
    bool placeless;         ///< The format gives nodes no place, so `world` means nothing.
    bool is_group;          ///< As of an OBJ, whose name may list several.

    /// The physics body that it is part of, or CAROM_NO_INDEX: itself or an earlier node.
    uint32_t body;
    bool trigger; ///< For a body: it only overlaps.
    bool has_collider;
    carom_collider collider;

    size_t line; ///< For an error about its actor, or 0.
} carom_scene_node;

typedef struct {
    uint32_t piece;
    size_t first_triangle; ///< It ends where the next run starts.
} carom_run_of_triangles;

typedef struct {
    CAROM_ARRAY(carom_scene_node) nodes;
    CAROM_ARRAY(carom_run_of_triangles) runs;
    uint32_t piece_count;
    carom_table by_name; ///< Nodes that a later group of that name goes on with.
} carom_node_tree;

#define CAROM_MAX_NODES 1000000
