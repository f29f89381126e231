// The shapes and looks of a history. Each is held once, under a number that ticks refer to.
#pragma once
#include "record/containers/map.h"
#include "record/containers/roster.h"
#include "record/format/bytes.h"
#include "record/frame.h"

/// One of the two pointers is set.
typedef struct {
    carom_shape *shape;
    carom_look *look;
    uint64_t epoch;  ///< The last in which it was used.
    uint64_t source; ///< A digest of the record that it was read from.
} carom_asset;

/// Set the `size` of the roster, and leave the rest zero.
typedef struct carom_assets {
    carom_roster roster; ///< Of `carom_asset`, by number.
    carom_map numbers;   ///< By what the asset is made of, and some by address too.
    uint64_t last;       ///< Numbers run from 1 to this.
    uint64_t epoch;      ///< The owner raises it; each use of an asset is stamped with it.
    size_t cost;         ///< Rises by about the bytes that each new asset holds.
    bool failed;         ///< Memory ran out.
    const struct carom_assets *earlier; ///< What a read may share. May be NULL.
} carom_assets;

/// Of its geometry and the names of its parts.
uint64_t carom_shape_digest(const carom_shape *shape);
/// Of the materials of its parts and triangles.
uint64_t carom_materials_digest(const carom_shape *shape);

void carom_assets_release(carom_assets *assets);

/// Takes a shape or a look. Returns its number, or that of an equal one; 0 for neither, or when out
/// of memory.
uint64_t carom_assets_add(carom_assets *assets, carom_shape *shape, carom_look *look);

/// NULL if there is none.
static inline carom_asset *carom_assets_find(const carom_assets *assets, uint64_t number) {
    return carom_roster_find(&assets->roster, number);
}

/// Stamps an asset as in use. Accepts 0.
void carom_assets_touch(carom_assets *assets, uint64_t number);
/// Releases those that were last used before `epoch`.
void carom_assets_forget(carom_assets *assets, uint64_t epoch);

/// Writes a record for each asset whose number is above `after`.
void carom_assets_write(const carom_assets *assets, uint64_t after, carom_buffer *out);
/// Makes the assets that a run of records describes. Numbers must rise.
carom_status carom_assets_read(carom_assets *assets, carom_reader records, carom_error *error);
