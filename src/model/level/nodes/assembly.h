// The model and the shape of an actor, put together from the pieces of a scene. The same pieces in
// the same places give the very same model and shape.
#pragma once
#include "model/level/draft/draft.h"

/// A mesh or a collider, within an actor.
typedef struct {
    carom_collider what;
    carom_affine place; ///< From its own space to the actor's, both in carom's units and axes.
    const char *name;   ///< Of its part; may be NULL.
} carom_member;

typedef CAROM_ARRAY(carom_member) carom_members;

typedef struct {
    size_t triangle_count;
    size_t first_run; ///< Or SIZE_MAX.
    carom_bounds bounds;
} carom_piece;

typedef struct {
    carom_level_draft *draft;
    carom_piece *pieces;
    size_t *next_run;  ///< For each run: the next of its piece, or SIZE_MAX.
    uint64_t *numbers; ///< For each of the scene's vertices: which of all the copies was its last.
    uint64_t copied_vertices;
    size_t copied_triangles;
    carom_shared models, parts, compounds;
    CAROM_ARRAY(carom_part) listed;
} carom_assembly;

/// Close it even after a failure.
carom_status carom_assembly_open(carom_assembly *assembly, carom_level_draft *draft);
void carom_assembly_close(carom_assembly *assembly);

// Each lends its result until the assembly is closed, and needs at least one member.
carom_status carom_assemble_model(carom_assembly *assembly, const carom_member *members,
                                  size_t count, carom_model **model);
/// Sets the actor's shape. A lone member with no name gives a plain one where it can, and then
/// perhaps a material. A mesh with no area is left out with a warning, which may leave no shape.
carom_status carom_assemble_shape(carom_assembly *assembly, const carom_member *members,
                                  size_t count, carom_level_actor *actor);

/// Splits a transform into position, rotation and scale. If it shears or flattens, gives only the
/// position and returns false.
bool carom_affine_split(const carom_affine *whole, carom_transform *parts);
