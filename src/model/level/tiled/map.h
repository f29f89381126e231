// A map while it is read: its files, its tiles, its objects and their shapes. Lengths are pixels,
// with Y down, unless a comment says otherwise.
#pragma once
#include "model/level/draft/draft.h"
#include "model/level/tiled/document.h"

// The top bits of a gid. The diagonal flip comes first, and the fourth bit is for hexagons.
#define CAROM_TILED_FLIP_X 0x80000000U
#define CAROM_TILED_FLIP_Y 0x40000000U
#define CAROM_TILED_FLIP_DIAGONAL 0x20000000U
#define CAROM_TILED_FLAGS 0xf0000000U

typedef struct carom_tiled_file carom_tiled_file;

typedef struct {
    const carom_tiled_file *file;
    const json_t *json;
    carom_table tiles; ///< By id: the place in its "tiles".
    carom_vec offset;
    carom_vec anchor; ///< Of a tile object, as a share of its size from its top left.
} carom_tileset;

typedef struct {
    uint32_t first_gid;
    const carom_tileset *tileset;
} carom_tileset_use;

/// A map, a tileset or a template.
struct carom_tiled_file {
    carom_tiled_document document;
    CAROM_ARRAY(carom_tileset_use) uses; ///< What its gids refer to.
    const carom_tileset *tileset;        ///< If it is one.
};

typedef struct {
    const carom_tileset *tileset;
    const json_t *shapes; ///< Its own collision, as a list of objects; or NULL.
    const char *class_name;
    json_t *data;
    carom_vec size;
    carom_model_color color;
} carom_tile;

typedef enum {
    CAROM_TILED_RECTANGLE,
    CAROM_TILED_ELLIPSE,
    CAROM_TILED_CAPSULE,
    CAROM_TILED_POLYGON,
    CAROM_TILED_POLYLINE,
    CAROM_TILED_POINT,
} carom_tiled_form;

/// With its template applied.
typedef struct {
    const char *name, *class_name;
    carom_vec position, size;
    double rotation; ///< Degrees, clockwise about `position`.
    bool visible;
    carom_tiled_form form;
    const carom_tiled_document *document; ///< Has `outlined`.
    const json_t *outlined;               ///< The object that gave its form.
    const carom_tile *tile;               ///< May be NULL.
    uint32_t flips;
} carom_tiled_object;

typedef struct {
    carom_tiled_form form;
    size_t first, count;
} carom_outline;

typedef struct {
    carom_level_draft *draft;
    const carom_tiled_file *main;
    CAROM_ARRAY(carom_tiled_file *) files;
    CAROM_ARRAY(carom_tileset *) tilesets;
    CAROM_ARRAY(carom_tile *) tiles;
    carom_arena arena; ///< Holds what those three point to.
    carom_table files_by_path, tiles_by_id;

    carom_vec cell;
    carom_vec scale;   ///< Metres for a pixel along X and Y, which turns Y up; and the depth.
    carom_quat turn;   ///< From the map's plane to the world.
    size_t part_count; ///< Of the tile layers so far.

    CAROM_ARRAY(carom_outline) outlines; ///< Of the next shape.
    CAROM_ARRAY(carom_vec) points;
    carom_shared shapes;
} carom_tiled_map;

/// What a layer has from itself and from the groups that it is in.
typedef struct {
    const char *name, *class_name, *group;
    carom_vec offset;
    bool visible, collidable;
    json_t *data; ///< Its own properties.
} carom_tiled_layer;

// files.c: each result lasts until the map is freed.

/// Reads the map's own file and its tilesets.
carom_status carom_tiled_open(carom_tiled_map *map);
void carom_tiled_map_free(carom_tiled_map *map);
/// Reads the template that `object`, which is in `owner`, names.
carom_status carom_tiled_template(carom_tiled_map *map, const carom_tiled_file *owner,
                                  const json_t *object, const carom_tiled_file **file);
/// The tile that `file` calls `gid`. `user` is the object or layer to blame if there is none.
carom_status carom_tiled_tile(carom_tiled_map *map, const carom_tiled_file *file,
                              const json_t *user, uint32_t gid, const carom_tile **tile);
/// Warns at the line of `user`, which is in `file`. A line is slow to find, so not if that is in
/// vain.
#define CAROM_TILED_WARN(map, file, user, ...)                                                     \
    ((map)->draft->warnings.count > CAROM_MAX_WARNINGS                                             \
         ? CAROM_OK                                                                                \
         : carom_level_warn((map)->draft, (file)->document.path,                                   \
                            carom_tiled_line(&(file)->document, user, NULL), __VA_ARGS__))

// objects.c

/// Adds the properties of its templates and then its own to `data`, unless that is NULL.
carom_status carom_tiled_object_read(carom_tiled_map *map, const carom_tiled_file *file,
                                     const json_t *json, carom_tiled_object *object, json_t *data);
carom_status carom_tiled_add_object(carom_tiled_map *map, const carom_tiled_layer *layer,
                                    const json_t *json);

// outlines.c

/// Adds an outline to the next shape, if the object has any size. `to` takes it there from its own
/// space, which has its origin at its position and is not yet turned.
carom_status carom_tiled_outline(carom_tiled_map *map, const carom_tiled_object *object,
                                 const carom_affine *to);
/// How a tile's picture and offset are scaled when it is drawn in a box of that size.
carom_vec carom_tiled_stretch(const carom_tile *tile, carom_vec box);
/// Adds a tile's own collision, as it is drawn in `box`. `to` starts from the top left of that box
/// once it is flipped.
carom_status carom_tiled_outline_tile(carom_tiled_map *map, const carom_tile *tile, carom_vec box,
                                      uint32_t flips, const carom_affine *to);
/// Lends the shape of the outlines, which are in metres, or gives NULL if there is none; and clears
/// them. `user` is the object or layer to blame.
carom_status carom_tiled_shape(carom_tiled_map *map, const json_t *user, carom_shape **shape);
/// Where a point of the map's plane is in the world, in metres.
carom_vec carom_tiled_place(const carom_tiled_map *map, carom_vec point);
/// Adds an actor, and blames `user` for any fault.
carom_status carom_tiled_add(carom_tiled_map *map, const json_t *user, carom_level_actor actor);

// cells.c: the cells of a tile layer, however they are encoded.

#define CAROM_MAX_MAP_TILES 4000000

typedef struct {
    int32_t column, row;
    uint32_t gid; ///< With its flips.
} carom_tiled_cell;

typedef CAROM_ARRAY(carom_tiled_cell) carom_tiled_cells;

/// Refuses a map that has too many cells or tiles, before anything is built of them.
carom_status carom_tiled_cells_check(const carom_tiled_document *document);
/// Lists those that are not empty, row by row, whatever chunks they are in.
carom_status carom_tiled_cells_read(const carom_tiled_document *document, const json_t *layer,
                                    carom_tiled_cells *cells);

// tiles.c

carom_status carom_tiled_add_tiles(carom_tiled_map *map, const carom_tiled_layer *layer,
                                   const json_t *json);
