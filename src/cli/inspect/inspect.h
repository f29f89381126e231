// What `carom inspect` finds out about a model or a level, and the three ways in which it shows it.
#pragma once
#include "model/level.h"

/// Vertices at the same place count as one.
typedef struct {
    size_t degenerate;   ///< Triangles with no area.
    size_t duplicate;    ///< Triangles with the corners of an earlier one, either way round.
    size_t open_edges;   ///< With a triangle on one side only.
    size_t branch_edges; ///< Shared by more than two triangles.
    const char *unit;    ///< Why the size suggests the wrong unit, or NULL.
} carom_model_faults;

/// How well a volume stands in for the model, judged by lines through both from all round.
typedef struct {
    carom_shape *shape; ///< Lent by the model; NULL if it has no such volume.
    double false_hits;  ///< Of the lines that hit the volume, the share that miss the model.
    double misses;      ///< Of the lines that hit the model, the share that miss the volume.
    double volume;      ///< The sum of its parts, in cubic metres; NaN if one is a surface.
    double cost;        ///< The time to sweep a ball against it, over that for the sphere.
} carom_volume_fit;

typedef struct {
    const carom_model_info *model;
    carom_sphere sphere;
    carom_model_faults faults;
    carom_volume_fit fits[CAROM_VOLUME_COUNT];
    bool has_room;       ///< A good part of its hull is air that an actor could be in.
    bool room_is_filled; ///< By solid parts of the authored collision.
    /// The drawn meshes that the authored collision leaves out, one for each name, sorted.
    carom_model_mesh *uncovered;
    size_t uncovered_count;
    carom_volume recommended;
    char reason[200];
} carom_inspection;

/// False when out of memory.
bool carom_inspect_faults(const carom_model_info *model, carom_model_faults *faults);
/// Fills all from `fits` on, given `model` and `sphere`. The caller frees `uncovered`.
carom_status carom_inspect_fits(carom_model *model, carom_inspection *inspection,
                                carom_error *error);
/// The part of that which fills `has_room` to `uncovered_count`, given the shapes in `fits`. `hull`
/// is the hull's surface as a mesh, or NULL if it has no area.
carom_status carom_inspect_space(carom_inspection *inspection, const carom_shape *hull,
                                 carom_error *error);

void carom_inspect_print(const carom_inspection *inspection);
/// Leaves its object open.
void carom_inspect_print_json(const carom_inspection *inspection);
carom_status carom_inspect_picture(const carom_inspection *inspection, const char *path,
                                   carom_error *error);
/// To a tenth of a millimetre, so that rounding shows as 0.
void carom_inspect_print_point(const char *before, carom_vec v);

/// With `?` for a control character, which would break the line or command the terminal. Accepts
/// NULL.
void carom_inspect_print_name(const char *name);
void carom_inspect_print_actors(const carom_level_info *level);
/// As a member of an open object. NULL gives an empty list.
void carom_inspect_print_actors_json(const carom_level_info *level);
carom_status carom_inspect_level_picture(const carom_level_info *level, const char *path,
                                         carom_error *error);
